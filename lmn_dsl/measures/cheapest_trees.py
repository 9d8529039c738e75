"""The least size and the least average depth of a decision tree: exact where possible, and else bounded."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.budget import Budget, effort_advice, table_shortfall
from ..base.caching import cached_property
from ..base.threads import checkpoint
from ..engine.cones import Cone
from ..structure.diagrams import find_diagram
from ..structure.diagrams.layered import Diagram
from .composition import Composition, Symmetric, Tabulated, undivided
from .formulas import FormulaSearch
from .tree_bounds import fewest_leaves
from .tree_rules import (
    MOST_TABLE_INPUTS,
    SharedTests,
    Tree,
    TreeCosts,
    affords_table,
    symmetric_tree,
    table_tree,
    table_work,
)

_WORK_PER_DIAGRAM_NODE = 1000


class TreeBounds(NamedTuple):
    low: int | Fraction
    high: int | Fraction
    tree: Callable[[], Tree] | None  # makes one that attains `high`, over the cone's inputs


class CheapestTrees:
    """Keeps what the two costs share."""

    def __init__(self, cone: Cone, composition: Composition | None, budget: Budget) -> None:
        self._cone = cone
        self._composition = composition
        self._budget = budget

    def least(self, for_average: bool) -> TreeBounds:
        found = self._optimal(for_average)
        if found:
            return found
        inputs = len(self._cone.inputs)
        low = 0 if for_average else 1
        if self._composition and not for_average:
            low = fewest_leaves(self._composition, self._budget.measure_work)
        if self.diagram is None:
            return TreeBounds(low, inputs if for_average else 1 << inputs, None)
        return TreeBounds(low, _diagram_costs(self.diagram).of(for_average), partial(_diagram_tree, self.diagram))

    @property
    def obstacle(self) -> str:
        """Why the least costs are left open, and which effort to try."""
        budget, inputs = self._budget, len(self._cone.inputs)
        if inputs <= MOST_TABLE_INPUTS and budget.measure_work:
            shortfall = max(table_work(inputs) / budget.measure_work, table_shortfall(budget, inputs) or 0)
            return f"is past the budget ({effort_advice(budget, shortfall)})"
        outers = [gate.outer for gate in self._composition.gates.values()] if self._composition else []
        has_rules = outers and all(isinstance(each, Symmetric) or each.arity <= MOST_TABLE_INPUTS for each in outers)
        if has_rules or budget.effort < 1:
            return f"is past the budget ({effort_advice(budget)})"
        return f"needs a search over more than {MOST_TABLE_INPUTS} inputs, which is the limit"

    def _optimal(self, for_average: bool) -> TreeBounds | None:
        composition = self._simplest
        if composition is None:
            return None
        outer, children = composition.top
        positions = [child - 1 for child in children]
        is_flat = len(composition.gates) == 1
        if is_flat and isinstance(outer, Tabulated):
            if not affords_table(outer.arity, self._budget.measure_work):
                return None
            tree = table_tree(outer, for_average).renamed(positions)
            cost = tree.costs(composition.inputs).of(for_average)
            return TreeBounds(cost, cost, lambda: tree)
        costs = self._search.least_costs
        if costs is None:
            return None
        cost = costs.of(for_average)
        if is_flat and isinstance(outer, Symmetric):
            return TreeBounds(cost, cost, lambda: symmetric_tree(outer).renamed(positions))
        return TreeBounds(cost, cost, partial(self._search.tree, for_average))

    @cached_property
    def _simplest(self) -> Composition | None:
        """The whole table, where its search is within the budget."""
        is_divided = self._composition is None or len(self._composition.gates) > 1
        if is_divided and affords_table(len(self._cone.inputs), self._budget.measure_work):
            return undivided(self._cone, self._budget) or self._composition
        return self._composition

    @cached_property
    def _search(self) -> FormulaSearch:
        assert self._simplest
        return FormulaSearch(self._simplest, self._budget.measure_work)

    @cached_property
    def diagram(self) -> Diagram | None:
        """Asking the inputs in one order gives a tree, and so an upper bound."""
        subcircuit = self._cone.subcircuit
        if subcircuit is None or not subcircuit.netlist.gate_count:
            return None
        return find_diagram(subcircuit, self._budget, self._budget.measure_work // _WORK_PER_DIAGRAM_NODE)


def _diagram_costs(diagram: Diagram) -> TreeCosts:
    leaves = np.ones(1, object)
    depths = np.zeros(1, object)  # summed over the rows of the layers from here down
    for height, layer in enumerate(reversed(diagram.layers), 1):
        checkpoint()
        if_false, if_true = layer.T >> 1
        is_tested = layer[:, 0] != layer[:, 1]
        leaves = np.where(is_tested, leaves[if_false] + leaves[if_true], leaves[if_false])
        depths = depths[if_false] + depths[if_true]
        depths[is_tested] += 1 << height
    return TreeCosts(leaves[0], Fraction(depths[0], 1 << len(diagram.layers)))


def _diagram_tree(diagram: Diagram) -> Tree:
    reached = [np.array([diagram.root])]
    for layer in diagram.layers:
        reached.append(np.unique(layer[reached[-1] >> 1] ^ (reached[-1] & 1)[:, None]))
    tests = SharedTests()
    nodes = {0: 0, 1: 1}  # by the literals of the layer below
    for variable, layer, literals in reversed(list(zip(diagram.variables, diagram.layers, reached, strict=False))):
        above = {}
        for literal in literals.tolist():
            if_false, if_true = (nodes[child ^ literal & 1] for child in layer[literal >> 1].tolist())
            above[literal] = tests.add(variable, if_false, if_true)
        nodes = above
    return tests.tree(nodes[diagram.root])
