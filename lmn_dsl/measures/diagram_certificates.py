"""Upper bounds on certificate complexity from the paths of a decision diagram.

The tests on an input's path are a certificate for it. A proof that the function is true can also leave out every test
whose branch taken implies the other branch, as a false input of a monotone function does.
"""

import numpy as np
from numpy.typing import NDArray

from ..base.meter import Meter
from ..structure.diagrams.layered import Diagram, with_negations

_WORK_PER_PAIR = 400
_UNREACHABLE = -(1 << 40)
_LITERAL_BITS = 32

Int64s = NDArray[np.int64]


def certificate_ceilings(diagram: Diagram, work: int) -> list[int]:
    """For the false inputs, and for the true ones."""
    layers = [with_negations(layer).astype(np.int64) for layer in diagram.layers]
    longest = np.array([_UNREACHABLE, 0])  # for each literal, the most tests that a proof of its truth needs
    for branches, implies in zip(reversed(layers), _implications(layers, Meter(work)), strict=True):
        longest = (longest[branches] + ~implies).max(axis=1)
    return [max(int(longest[diagram.root ^ 1 ^ value]), 0) for value in (0, 1)]


def _implications(layers: list[Int64s], meter: Meter) -> list[NDArray[np.bool_]]:
    """From the last layer up, whether each branch of each literal is known to imply the other.

    One function implies another if that holds for both values of the next variable. So the questions go down the
    layers, and the answers come back up. Past the budget, only equal functions are known to imply each other.
    """
    steps = []
    pairs = np.empty((0, 2), np.int64)
    for branches in layers:
        is_followed = meter.try_spend(_WORK_PER_PAIR * len(pairs))
        halves = branches[pairs if is_followed else pairs[:0]].transpose(0, 2, 1).reshape(-1, 2)
        asked = np.concatenate([branches, branches[:, ::-1], halves])
        keys, numbers = np.unique(asked[:, 0] << _LITERAL_BITS | asked[:, 1], return_inverse=True)
        steps.append((len(branches), numbers, None if is_followed else pairs[:, 0] == pairs[:, 1]))
        pairs = np.column_stack(np.divmod(keys, 1 << _LITERAL_BITS))

    found = []
    implies = pairs[:, 0] <= pairs[:, 1]  # of constants
    for literals, numbers, are_equal in reversed(steps):
        own, of_halves = np.split(implies[numbers], [2 * literals])
        found.append(own.reshape(2, -1).T)
        implies = of_halves[::2] & of_halves[1::2] if are_equal is None else are_equal
    return found
