"""The depth and degree of restrictions: of random ones in trials, and of all of them in a census."""

from ._kernels.diagram_depth import DiagramSolver
from ._kernels.random_bits import FixedCountRestrictions, IndependentRestrictions, Restrictions
from ._kernels.solver import Solver, depth_trials, spectrum_trials
from ._kernels.table import count_by_depth, count_low_degree, visit_by_depth, visit_high_degree

__all__ = [
    "DiagramSolver",
    "FixedCountRestrictions",
    "IndependentRestrictions",
    "Restrictions",
    "Solver",
    "count_by_depth",
    "count_low_degree",
    "depth_trials",
    "spectrum_trials",
    "visit_by_depth",
    "visit_high_degree",
]
