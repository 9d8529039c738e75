from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ._types import Int32s, Reals

def spread_over_layers(levels: Int32s, children: Int32s, root: int, used_levels: Iterable[int]) -> tuple[Int32s, ...]:
    """The layers of a `ReducedDiagram`. A layer's nodes stand in the order in which the layer above names them."""

def longest_paths(layers: Sequence[Int32s], lengths: Sequence[int]) -> list[int]:
    """For each layer, and for the constant, the longest path down, where a test in layer i counts lengths[i]."""

def reach_nodes(
    layers: Sequence[Int32s], root: int, branch_chances: Iterable[tuple[float, float]]
) -> tuple[Reals, NDArray[np.bool_]]:
    """For each node from the top, the chance of reaching it, and whether some path reaches it plain, and negated.

    Each layer has the chances that its variable is false and true.
    """
