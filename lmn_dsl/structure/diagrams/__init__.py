"""Binary decision diagrams of netlists: building one within a budget, and making it narrow."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ...base.budget import Budget
from ...base.caching import cached_property
from ...engine.evaluator import Evaluator
from ...engine.netlist import Subcircuit
from ...engine.stacks import with_large_stack
from .construction import NODES_PER_GATE, Attempt, attempt
from .layered import Diagram
from .ordering import candidate_orders, greedy_orders, interleaved_words, looks_hopeless, sifted
from .reduced import ReducedDiagram

MOST_VARIABLES = 1 << 13  # OxiDD recurses once for each, on the stack that `with_large_stack` gives
_FIRST_NODES = 1 << 16
_FIRST_NODES_PER_OPERAND = 4
_OPERANDS_WORTH_PROBING = 200
_GROWTH = 8
_ORDERS_PURSUED = 2
_OPTIMISM = 3  # an order is pursued if so many more gains like its last would finish it
_LATER_OPTIMISM, _NEARLY_DONE = 1.2, 0.9  # from the second raise on, where a failure takes seconds
_SAME_PROGRESS = 0.02
_NODES_PER_VARIABLE_WORTH_KEEPING = 8
_NODES_OF_QUICK_PAIRS = 3000  # whose pairs cost less than trying another order does
_SIFTABLE_WIDTH, _MOST_NODES_SIFTED = 2000, 400_000
_HEATS = (1 << 14, 1 << 18, 1 << 20, 1 << 22)  # the limits on nodes in a race, below the budget's own
_FINALIST_PROGRESS = 0.5


def find_diagram(
    gate: Subcircuit, budget: Budget, most_nodes: int, degrees: Sequence[int] = (), is_thorough: bool = False
) -> Diagram | None:
    """A narrow diagram of a gate, or None.

    For a spectrum, variable i stands for a function of degree `degrees[i]`. A thorough search tries more orders.
    """
    search = _OrderSearch(gate, replace(budget, diagram_nodes=min(budget.diagram_nodes, most_nodes)))
    small_enough = _NODES_OF_QUICK_PAIRS if degrees else 0
    found = with_large_stack(lambda: search.narrow(small_enough, is_thorough)) if search.is_possible else None
    return found and sifted(Diagram.of(found), degrees or [1] * gate.netlist.inputs, budget)


def find_any_diagram(gate: Subcircuit, budget: Budget) -> ReducedDiagram | None:
    """The first diagram that fits the budget's nodes, however wide, which is enough for one pass over it."""
    search = _OrderSearch(gate, budget)
    return with_large_stack(search.race) if search.is_possible else None


def is_constant_in_order(gate: Subcircuit, order: Sequence[int], most_nodes: int) -> bool:
    """Whether its diagram in this order can be built, and tests nothing."""
    return with_large_stack(lambda: attempt(gate.netlist, int(gate.roots[0]), order, most_nodes).nodes) == 1


class _OrderSearch:
    """Each order starts with a small limit on nodes, so that a hopeless circuit costs little."""

    def __init__(self, gate: Subcircuit, budget: Budget) -> None:
        self._netlist = netlist = gate.netlist
        self._root = int(gate.roots[0])
        self._budget = budget
        self._nodes_for_operands = _FIRST_NODES_PER_OPERAND * len(netlist.operands)
        self._first_limit = min(_FIRST_NODES + self._nodes_for_operands, budget.diagram_nodes)
        self._nodes_per_gate: float = NODES_PER_GATE
        # Each variable takes a node.
        self.is_possible = netlist.inputs <= MOST_VARIABLES and netlist.inputs + 1 < budget.diagram_nodes

    def narrow(self, small_enough: int, is_thorough: bool) -> ReducedDiagram | None:
        """The smallest within the first limit. Failing that, the limit is raised for the orders that came furthest."""
        netlist, root = self._netlist, self._root
        small_enough = max(small_enough, _NODES_PER_VARIABLE_WORTH_KEEPING * netlist.inputs)
        if is_thorough:
            self._nodes_per_gate = max(NODES_PER_GATE, min(_SIFTABLE_WIDTH * netlist.inputs, _MOST_NODES_SIFTED))
        attempts: list[Attempt] = []

        def orders() -> Iterator[list[int]]:
            yield from candidate_orders(netlist, root)
            if is_thorough and attempts:
                yield from greedy_orders(netlist, root)

        for order in filter(self._is_promising, orders()):
            attempts.append(self._attempt(order, self._first_limit))
            if attempts[-1].nodes <= small_enough:
                break
        attempts.sort(key=lambda each: (-each.progress, each.nodes))
        failed: dict[int, float] = {}
        for place, each in enumerate(attempts[: self._budget.scaled(_ORDERS_PURSUED)]):
            is_as_bad = place and attempts[place - 1].progress - each.progress <= _SAME_PROGRESS
            if is_as_bad and self._budget.effort <= 1:  # as the order that has just failed
                continue
            if found := self._pursued(each, failed):
                return found
        by_words = interleaved_words(netlist, root) if is_thorough else None
        if by_words is None or not self._is_promising(by_words):
            return None
        return self._pursued(self._attempt(by_words, self._first_limit), {})

    def race(self) -> ReducedDiagram | None:
        """The first that fits, as the limit rises from heat to heat and fewer orders go on."""
        self._nodes_per_gate = math.inf
        most = self._budget.diagram_nodes
        lower_limits = [limit for nodes in _HEATS if 2 * (limit := nodes + self._nodes_for_operands) <= most]
        greedy = list(greedy_orders(self._netlist, self._root))
        orders: Iterable[Sequence[int]] = chain(greedy, candidate_orders(self._netlist, self._root))
        for node_limit in (*lower_limits, most):
            failures = []
            for order in orders:
                last = self._attempt(order, node_limit)
                if last.function is not None:
                    return last.export()
                if last.ran_out_of_nodes and (node_limit < _HEATS[-2] or last.progress >= _FINALIST_PROGRESS):
                    failures.append(last)
            # Progress says little, since a bad order may fail only at the last gates. So the greedy ones all go on.
            ranked = [each.order for each in sorted(failures, key=lambda each: -each.progress)]
            best_plain = [order for order in ranked if order not in greedy][:1]
            orders = filter(self._is_promising, [order for order in ranked if order in greedy or order in best_plain])
        return None

    def _pursued(self, last: Attempt, failed: dict[int, float]) -> ReducedDiagram | None:
        """`failed` records how far earlier orders came in each raised limit. One that gets no further is dropped."""
        node_limit, most = self._first_limit, self._budget.diagram_nodes
        gain = last.progress
        optimism: float = self._budget.scaled(_OPTIMISM)
        while last.ran_out_of_nodes and node_limit < most and last.progress + optimism * gain >= 1:
            node_limit = min(_GROWTH * node_limit, most)
            before = last.progress
            last = self._attempt(last.order, node_limit)
            gain = last.progress - before
            if last.progress < _NEARLY_DONE:
                optimism = _LATER_OPTIMISM * max(self._budget.effort, 1)
            if last.progress <= failed.get(node_limit, 0) + _SAME_PROGRESS:
                break
            failed[node_limit] = last.progress
        return None if last.function is None else last.export()

    def _attempt(self, order: Sequence[int], node_limit: int) -> Attempt:
        return attempt(self._netlist, self._root, order, node_limit, self._budget, self._nodes_per_gate)

    def _is_promising(self, order: Sequence[int]) -> bool:
        return len(self._netlist.operands) <= _OPERANDS_WORTH_PROBING or not looks_hopeless(self._probe, order)

    @cached_property
    def _probe(self) -> Evaluator:
        return Evaluator(self._netlist.cone([self._root]))
