"""Finds outputs that are built on the gates of a smaller one.

A diagram is built gate by gate. Where that fails for the smaller output, it is all but sure to fail for the larger.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..base.threads import checkpoint
from ..engine.netlist import Indices

_CONTAINED_SHARE = 0.9
_TWIN_SHARE = 0.99
_CANDIDATES = 8


class Relative(NamedTuple):
    output: str
    is_twin: bool  # whether the larger output has next to no other gates


def smaller_relatives(nodes: Mapping[str, Indices]) -> dict[str, Relative]:
    """From each output's nodes in the whole netlist, the largest output before it in size that it nearly contains."""
    by_size = sorted(nodes, key=lambda name: len(nodes[name]))
    relatives = {}
    for place, name in enumerate(by_size):
        checkpoint()
        for smaller in reversed(by_size[max(place - _CANDIDATES, 0) : place]):
            shared = np.count_nonzero(np.isin(nodes[smaller], nodes[name], kind="table"))
            if shared >= _CONTAINED_SHARE * len(nodes[smaller]):
                relatives[name] = Relative(smaller, bool(shared >= _TWIN_SHARE * len(nodes[name])))
                break
    return relatives
