"""A decision tree that attains the least depth, size or average depth."""

from typing import Literal

from ..base.budget import DEFAULT_BUDGET, Budget
from ..base.errors import ArgumentError, LimitError
from ..base.meter import TooCostly
from ..base.text import quoted
from ..functions.circuit import Circuit
from ..functions.protocol import Function, as_boolean
from .cheapest_trees import CheapestTrees
from .composition import composition_of
from .depth import DepthFinder
from .depth_tree import TABULATED_INPUTS, TreeFinder
from .tree_rules import Tree, circuit_of_trees


def optimal_tree(f: Function, minimize: Literal["depth", "size", "average"] = "depth") -> Circuit:
    """Find, for each output, a decision tree of the least depth, size or average depth.

    Parameters
    ----------
    f : Function
        A Boolean function with any number of outputs.
    minimize : {"depth", "size", "average"}
        The longest path, the number of leaves, or the mean length of the path that a uniformly random input takes.

    Returns
    -------
    Circuit
        It has the same inputs and outputs, and each output is a decision tree. Equal subtrees are shared.

    Raises
    ------
    LimitError
        If the default budget settles only an interval for what is minimised or finds no tree that attains it, or if
        the trees have too many different subtrees.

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
    if minimize in ("size", "average"):
        return circuit_of_trees(f.inputs, {name: _cheapest_tree(f, name, minimize == "average") for name in f.outputs})
    if minimize != "depth":
        raise ArgumentError(f"minimize must be 'depth', 'size' or 'average', not {quoted(str(minimize))}")
    return circuit_of_trees(f.inputs, {name: _shallowest_tree(f.select(name), DEFAULT_BUDGET) for name in f.outputs})


def _shallowest_tree(f: Function, budget: Budget) -> Tree:
    finder = DepthFinder(f, budget)
    depth = finder.depth()
    if depth.low < depth.high:
        raise LimitError(
            f"the decision-tree depth of {quoted(f.only_output())} is only known to lie from {depth.low:,} to "
            f"{depth.high:,}, so no tree can be called optimal; fix more of its inputs"
        )
    cone = finder.cone
    part = finder.part if len(cone.inputs) > TABULATED_INPUTS else None
    try:
        return TreeFinder(budget).tree_within(cone, part, int(depth.high)).renamed(cone.positions.tolist())
    except TooCostly:
        raise LimitError("the depth is known, but finding a tree that attains it is past the work budget") from None


def _cheapest_tree(f: Function, output: str, for_average: bool) -> Tree:
    cone = f.output_cone(output)
    low, high, make = CheapestTrees(cone, composition_of(cone, DEFAULT_BUDGET), DEFAULT_BUDGET).least(for_average)
    if make is None or low < high:
        raise LimitError(
            f"the least {'average depth' if for_average else 'tree size'} of {quoted(output)} is past the work budget, "
            "so no tree can be called optimal; fix more of its inputs, or take the witness from complexity(f)"
        )
    return make().renamed(cone.positions.tolist())
