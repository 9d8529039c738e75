"""Builds a netlist's diagram with OxiDD, in one order of the variables and within a number of nodes."""

from __future__ import annotations

import math
import mmap
import operator
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from ...base.budget import DEFAULT_BUDGET, Budget
from ...base.errors import LimitError
from ...base.meter import TooCostly
from ...base.threads import checkpoint
from ...engine import path_parities
from ...engine.bits import allocate
from ...engine.netlist import Netlist
from ...engine.stacks import STACK_BYTES
from ...network.gates import Count, Kind
from .reduced import ReducedDiagram, exported

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction, BCDDManager

NODES_PER_GATE = 100_000  # a larger diagram is mostly too wide for the pairwise recurrence at the default effort
_DECISIONS_PER_COUNT = 200_000
# An operation runs unwatched on so many pairs of nodes: it meets few enough for the cache, and ends within seconds.
_PAIRS_PER_NODE, _MOST_PAIRS = 64, 1 << 27
_MORE_PAIRS_IF_UNATE = 256  # such diagrams rise and fall together, so an operation meets far fewer of their pairs
_DEFAULT_STACK_BYTES = 1 << 30  # that OxiDD reserves for each manager's thread, and hardly touches
_BYTES_PER_NODE = 64
_ADDRESSES_FOR_THREADS = 1 << 27
_OPERATORS = {Kind.AND: operator.and_, Kind.OR: operator.or_, Kind.XOR: operator.xor}


@dataclass(frozen=True)
class Attempt:
    order: Sequence[int]
    progress: float  # the share of the operands that were read
    function: BCDDFunction | None = None
    nodes: float = math.inf
    ran_out_of_nodes: bool = False  # it failed, and a higher node limit might help

    def export(self) -> ReducedDiagram:
        assert self.function is not None
        return exported(self.function, self.order)


def attempt(
    netlist: Netlist,
    root: int,
    order: Sequence[int],
    node_limit: int,
    budget: Budget = DEFAULT_BUDGET,
    nodes_per_gate: float = NODES_PER_GATE,
) -> Attempt:
    """`nodes_per_gate` holds for the default budget, and grows with a larger one."""
    from oxidd.util import DDMemoryError  # slow to import, and a table never needs it

    generosity = max(budget.diagram_nodes / DEFAULT_BUDGET.diagram_nodes, budget.effort, 1)
    is_unate = not np.logical_and(*path_parities(netlist, root)).any()
    most_pairs = min(_PAIRS_PER_NODE * node_limit, _MOST_PAIRS) * (_MORE_PAIRS_IF_UNATE if is_unate else 1)
    builder = _Builder(order, node_limit, most_pairs, generosity * nodes_per_gate, generosity * _DECISIONS_PER_COUNT)
    starts = netlist.starts.tolist()
    nodes = [builder.false, *builder.variables]
    operands = netlist.operands.tolist()
    try:
        for node, kind in enumerate(netlist.kinds[len(nodes) :].tolist(), len(nodes)):
            checkpoint()
            own = slice(starts[node], starts[node + 1])
            read = [~nodes[each >> 1] if each & 1 else nodes[each >> 1] for each in operands[own]]
            if kind == Kind.COUNT:
                rule = Count(tuple(netlist.weights[own].tolist()), *netlist.rules[node].tolist())
                nodes.append(builder.count(read, rule))
            elif kind == Kind.MUX:
                nodes.append(builder.choose(*read))
            else:
                nodes.append(builder.fold(_OPERATORS[kind], read))
        function = ~nodes[root >> 1] if root & 1 else nodes[root >> 1]
        return Attempt(order, 1.0, function, builder.size(function))
    except (DDMemoryError, TooCostly) as failure:
        read_so_far = starts[min(len(nodes), len(starts) - 2)] + builder.operands_read
        return Attempt(order, read_so_far / len(operands), ran_out_of_nodes=isinstance(failure, DDMemoryError))


class _Builder:
    """Operations that either end soon or raise. OxiDD's own cannot be interrupted, and can run for minutes without
    making a node. Every result is kept, so that running out of nodes does not depend on when garbage is collected.
    """

    def __init__(
        self, order: Sequence[int], node_limit: int, most_pairs: int, most_per_gate: float, most_decisions: float
    ) -> None:
        manager = _new_manager(node_limit)
        self._most_pairs = most_pairs
        self._most_per_gate = most_per_gate
        self._most_decisions = most_decisions
        manager.add_vars(len(order) + 1)
        self.false = manager.false()
        self._marker = manager.var(len(order))
        self.variables = [manager.var(level) for level in np.argsort(order).tolist()]
        self.operands_read = 0  # by the gate under construction
        self._literals = {*self.variables, *(~each for each in self.variables)}
        self._sizes: dict[BCDDFunction, int] = {}
        self._kept: list[BCDDFunction] = []

    def size(self, function: BCDDFunction) -> int:
        if function not in self._sizes:
            self._sizes[function] = function.node_count()
        if self._sizes[function] > self._most_per_gate:
            raise TooCostly
        return self._sizes[function]

    def fold(self, combine: Callable[..., BCDDFunction], operands: list[BCDDFunction]) -> BCDDFunction:
        def read(result: BCDDFunction, operand: BCDDFunction) -> BCDDFunction:
            checkpoint()
            self.operands_read += 1
            return self._apply(combine, result, operand)

        # From the bottom up, each step only adds nodes above those made before.
        result = reduce(read, sorted(operands, key=_level, reverse=True))
        self.operands_read = 0
        return result

    def choose(self, test: BCDDFunction, if_true: BCDDFunction, if_false: BCDDFunction) -> BCDDFunction:
        if test in self._literals:
            return self._keep(test.ite(if_true, if_false))
        both = partial(self._apply, operator.and_)
        return self._apply(operator.or_, both(test, if_true), both(~test, if_false))

    def count(self, operands: list[BCDDFunction], rule: Count) -> BCDDFunction:
        """One decision for each partial sum that leaves the result open. Heavy operands first leave few."""
        terms = sorted(zip(rule.weights, operands, strict=True), key=lambda term: (-term[0], _level(term[1])))
        rest = sum(rule.weights)
        sums = {0}
        steps = []
        decisions = 0
        for weight, operand in terms:
            checkpoint()
            open_sums = [each for each in sums if _settled(rule, each, rest) is None]
            steps.append((weight, operand, rest, open_sums))
            sums = {_reduced(rule, each + added) for each in open_sums for added in (0, weight)}
            rest -= weight
            decisions += len(open_sums)
            if decisions > self._most_decisions:
                raise TooCostly
        self.operands_read = len(steps)  # the decisions are few enough, so a higher node limit is worth a try
        below: dict[int, BCDDFunction] = {}

        def result(total: int, rest: int) -> BCDDFunction:
            value = _settled(rule, total, rest)
            if value is None:
                return below[_reduced(rule, total)]
            return ~self.false if value else self.false

        for weight, operand, rest, open_sums in reversed(steps):
            checkpoint()
            below = {
                each: self.choose(operand, result(each + weight, rest - weight), result(each, rest - weight))
                for each in open_sums
            }
        self.operands_read = 0
        return result(0, sum(rule.weights))

    def _apply(self, combine: Callable[..., BCDDFunction], first: BCDDFunction, second: BCDDFunction) -> BCDDFunction:
        is_linear = first in self._literals or second in self._literals
        if not is_linear and self.size(first) * self.size(second) > self._most_pairs:
            # This has a node for each pair of nodes that the operation will meet, so it runs out of nodes first.
            smaller, larger = sorted((first, second), key=self.size)
            self._keep(larger ^ self._keep(smaller & self._marker))
        return self._keep(combine(first, second))

    def _keep(self, function: BCDDFunction) -> BCDDFunction:
        self._kept.append(function)
        return function


def _new_manager(node_limit: int) -> BCDDManager:
    from oxidd.bcdd import BCDDManager

    # OxiDD aborts the process where memory or address space runs out, so make sure of both first.
    size = _BYTES_PER_NODE * node_limit
    allocate((size,), np.uint8, "a decision diagram")
    if sys.platform != "win32":  # which has no cap on address space
        _require_address_space(size + _ADDRESSES_FOR_THREADS)
    return BCDDManager(node_limit, node_limit, 1)


def _require_address_space(size: int) -> None:
    stack = os.environ.get("OXIDD_STACK_SIZE", "")
    try:
        mmap.mmap(-1, size + (int(stack) if stack.isdecimal() else _DEFAULT_STACK_BYTES), mmap.MAP_PRIVATE, 0).close()
    except OSError:
        raise LimitError(
            "a decision diagram needs more address space than this process may use; raise that limit, or make OxiDD's "
            f"stack smaller by setting OXIDD_STACK_SIZE={STACK_BYTES} in the environment"
        ) from None


def _level(function: BCDDFunction) -> float:
    level = function.node_level()
    return math.inf if level is None else level


def _reduced(rule: Count, total: int) -> int:
    return total % rule.modulus if rule.modulus else total


def _settled(rule: Count, total: int, rest: int) -> bool | None:
    """The gate's value if it is the same whatever is added to `total`, up to `rest`."""
    offset = _reduced(rule, total - rule.low)
    span = rule.high - rule.low
    if offset >= 0 and offset + rest <= span:
        return True
    if offset + rest < 0 or (offset > span and not 0 < rule.modulus <= offset + rest):
        return False
    return None
