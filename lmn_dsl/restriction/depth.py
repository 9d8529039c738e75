"""The least depth of any decision tree for a function."""

from ..arguments import draw_count
from ..evaluation.cones import Cone
from ..fourier import EXACT_INPUTS
from ..fourier.exact import ExactSpectrum
from ..function import BooleanFunction, cone_of
from ..quantity import Quantity

# Enough for any function of 18 inputs, even as a circuit of the largest size.
DEPTH_BUDGET = 6 * 10**9


def decision_tree_depth(f: BooleanFunction, *, budget: int = DEPTH_BUDGET) -> Quantity:
    """Exact where `budget` units of work suffice, and otherwise a proved interval."""
    return Quantity.proved(*depth_bounds(cone_of(f), draw_count("budget", budget, 0)))


def depth_bounds(cone: Cone, budget: int) -> tuple[int, int]:
    low, high = cone.depth_bounds(budget)
    inputs = len(cone.inputs)
    if low < high and inputs <= EXACT_INPUTS and (cone.work_per_lane + 1024 << inputs) // 512 <= budget:
        low = max(low, int(ExactSpectrum(cone.inputs, cone).degree.low))
    return low, high
