"""A decision tree that attains the least depth, size or average depth."""

from functools import partial
from typing import Literal

from ..base.budget import DEFAULT_BUDGET, Budget, as_budget, effort_advice
from ..base.errors import ArgumentError
from ..base.meter import TooCostly
from ..base.stopping import long_job
from ..base.text import quoted
from ..functions.circuit import Circuit
from ..functions.protocol import Function, as_boolean, cone_of
from .cheapest_trees import CheapestTrees
from .composition import composition_of
from .depth import DepthFinder, depth_advice
from .depth_tree import TABULATED_INPUTS, TreeFinder
from .tree_rules import Tree, circuit_of_trees


@long_job
def optimal_tree(
    f: Function, minimize: Literal["depth", "size", "average"] = "depth", *, budget: Budget = DEFAULT_BUDGET
) -> Circuit:
    """Find, for each output, a decision tree of the least depth, size or average depth.

    Parameters
    ----------
    f : Function
        A Boolean function with any number of outputs.
    minimize : {"depth", "size", "average"}
        The longest path, the number of leaves, or the mean length of the path that a uniformly random input takes.
    budget : Budget
        The work for each output.

    Returns
    -------
    Circuit
        It has the same inputs and outputs, and each output is a decision tree. Equal subtrees are shared.

    Raises
    ------
    LimitError
        If the budget settles only an interval for what is minimised or finds no tree that attains it, or if the trees
        have too many different subtrees.
    TimeLimitError
        At a `time_limit`, since no tree is then known to be optimal. `explain_depth` gives the best one yet.

    Examples
    --------
    >>> f = lmn.parse("input s, a, b  output f = s & a | ~s & b")
    >>> tree = lmn.optimal_tree(f)
    >>> tree.structure.trees["f"].depth
    2
    >>> tree.truth_table() == f.truth_table()
    True
    >>> lmn.optimal_tree(f, minimize="size").structure.trees["f"].leaves
    4
    """
    as_boolean(f).require_outputs()
    budget = as_budget(budget)
    if minimize not in ("depth", "size", "average"):
        raise ArgumentError(f"minimize must be 'depth', 'size' or 'average', not {quoted(str(minimize))}")
    best_tree = _shallowest_tree if minimize == "depth" else partial(_cheapest_tree, for_average=minimize == "average")
    return circuit_of_trees(f.inputs, {name: best_tree(f.select(name), budget) for name in f.outputs})


def _shallowest_tree(f: Function, budget: Budget) -> Tree:
    finder = DepthFinder(f, budget)
    depth = finder.depth()
    cone = finder.cone
    subject = f"the decision-tree depth of {quoted(f.only_output())}"
    if depth.low < depth.high:
        raise TooCostly(
            f"{subject} is only known to lie from {depth.low:,} to {depth.high:,} within the budget "
            f"({depth_advice(cone, budget)}), so no tree can be called optimal; raise the effort or fix more inputs"
        )
    part = finder.part if len(cone.inputs) > TABULATED_INPUTS else None
    try:
        return TreeFinder(budget).tree_within(cone, part, int(depth.high)).renamed(cone.positions.tolist())
    except TooCostly:
        raise TooCostly(
            f"{subject} is {depth.high:,}, but finding a tree that attains it is past the budget "
            f"({effort_advice(budget)})"
        ) from None


def _cheapest_tree(f: Function, budget: Budget, for_average: bool) -> Tree:
    cone = cone_of(f)
    trees = CheapestTrees(cone, composition_of(cone, budget), budget)
    low, high, make = trees.least(for_average)
    if make is None or low < high:
        raise TooCostly(
            f"the least {'average depth' if for_average else 'tree size'} of {quoted(f.only_output())} "
            f"{trees.obstacle}, so no tree can be called optimal; "
            "fix more of its inputs, or take the witness from complexity(f)"
        )
    return make().renamed(cone.positions.tolist())
