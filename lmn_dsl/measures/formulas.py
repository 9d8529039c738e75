"""The smallest and the shallowest tree of a composition, by a search over its subfunctions up to renaming.

No product rule holds here: the majority of three majorities has a tree with 116 leaves, where trees of its parts put
together have 126. But a composition has few different subfunctions once its inputs lose their names.
"""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from ..base.caching import cached_property
from ..base.meter import Meter, TooCostly
from ..base.trampoline import Steps, run_steps
from .composition import Composition, Outer, Symmetric, Tabulated
from .tree_rules import SharedTests, Tree, TreeCosts, affordable_costs, read_once_dnf_costs

_MOST_HEIGHT = 100  # walks over a formula recurse
_WORK_PER_MOVE = 6000
_WORK_PER_OPERAND = 100
_NEGATION = bytes([1, 0]) + bytes(254)
_UNNAMED = -1
_COUNTLESS = 10**12


class _Literal(NamedTuple):
    position: int
    is_negated: bool


class _FormulaGate(NamedTuple):
    values: bytes  # by the number of true children, or by row
    children: tuple[int, ...]  # sorted if the gate is symmetric
    is_symmetric: bool


class _Formulas:
    """Read-once formulas, each stored once and known by its number. 0 and 1 are the constants."""

    def __init__(self) -> None:
        self.forms: list[_Literal | _FormulaGate] = [_FormulaGate(bytes([value]), (), True) for value in (0, 1)]
        self._numbers = {form: number for number, form in enumerate(self.forms)}
        self.any_input = self.number(_Literal(_UNNAMED, False))
        self.negation = cache(self._negation)
        self.shape = cache(self._shape)
        self.moves = cache(self._moves)
        self.subfunctions = cache(self._subfunctions)

    def number(self, form: _Literal | _FormulaGate) -> int:
        number = self._numbers.setdefault(form, len(self.forms))
        if number == len(self.forms):
            self.forms.append(form)
        return number

    def of_outer(self, outer: Outer, children: Sequence[int]) -> int:
        if isinstance(outer, Tabulated):
            return self._gate(outer.values.tobytes(), children, False)
        literals = [self.negation(each) if flips else each for each, flips in zip(children, outer.negated, strict=True)]
        return self._gate(outer.values.tobytes(), literals, True)

    def _gate(self, values: bytes, children: Sequence[int], is_symmetric: bool) -> int:
        if 1 - values[0] not in values:
            return values[0]
        if len(children) == 1:
            return children[0] if values[1] else self.negation(children[0])
        return self.number(_FormulaGate(values, tuple(sorted(children) if is_symmetric else children), is_symmetric))

    def _negation(self, formula: int) -> int:
        form = self.forms[formula]
        if isinstance(form, _FormulaGate):
            return self.number(form._replace(values=form.values.translate(_NEGATION)))
        return formula if formula == self.any_input else self.number(form._replace(is_negated=not form.is_negated))

    def _shape(self, formula: int) -> int:
        """The formula with its inputs unnamed."""
        form = self.forms[formula]
        if isinstance(form, _Literal):
            return self.any_input
        return self._gate(form.values, [self.shape(child) for child in form.children], form.is_symmetric)

    def _moves(self, formula: int) -> list[tuple[int, int, int]]:
        """Each input that a tree could ask, with what its two answers leave. Of inputs that are alike, only one."""
        form = self.forms[formula]
        if isinstance(form, _Literal):
            return [(form.position, int(form.is_negated), int(not form.is_negated))]
        places: Sequence[int] = range(len(form.children))
        if form.is_symmetric:
            places = list({self.shape(child): at for at, child in enumerate(form.children)}.values())
        return [
            (position, self._replaced(form, at, if_false), self._replaced(form, at, if_true))
            for at in places
            for position, if_false, if_true in self.moves(form.children[at])
        ]

    def _replaced(self, gate: _FormulaGate, at: int, child: int) -> int:
        children = list(gate.children)
        if child > 1:
            children[at] = child
            return self._gate(gate.values, children, gate.is_symmetric)
        del children[at]
        if gate.is_symmetric:
            return self._gate(gate.values[1:] if child else gate.values[:-1], children, True)
        table = np.frombuffer(gate.values, np.uint8).reshape(-1, 2, 1 << at)[:, child].ravel()
        for other in reversed(range(len(children))):
            halves = table.reshape(-1, 2, 1 << other)
            if halves[:, 0].tobytes() == halves[:, 1].tobytes():
                table = halves[:, 0].ravel()
                del children[other]
        return self._gate(table.tobytes(), children, False)

    def _subfunctions(self, shape: int) -> int:
        """Roughly how many different ones restrictions leave."""
        form = self.forms[shape]
        if isinstance(form, _Literal):
            return 1
        if not form.is_symmetric:
            return min(math.prod(self.subfunctions(child) + 1 for child in form.children), _COUNTLESS)
        repeats = Counter(form.children).items()
        return min(
            math.prod(math.comb(self.subfunctions(child) + times, times) for child, times in repeats), _COUNTLESS
        )


class FormulaSearch:
    """The two least costs need not belong to one tree."""

    def __init__(self, composition: Composition, work: int) -> None:
        self._composition = composition
        self._meter = Meter(work)
        self._formulas = _Formulas()
        leaf = TreeCosts(1, Fraction(0))
        self._costs = {0: leaf, 1: leaf, self._formulas.any_input: TreeCosts(2, Fraction(1))}

    @cached_property
    def least_costs(self) -> TreeCosts | None:
        """None past the budget."""
        composition = self._composition
        if composition.solve(0, lambda _, heights: 1 + max(heights, default=0))[composition.root] > _MOST_HEIGHT:
            return None
        shape = composition.solve(self._formulas.any_input, self._formulas.of_outer)[composition.root]
        try:
            return run_steps(self._solve(shape))
        except TooCostly:
            return None

    def tree(self, for_average: bool) -> Tree:
        """One that attains a cost that `least_costs` has found."""
        self._meter = Meter(sys.maxsize)  # the limit on a tree's size bounds this
        formulas = self._formulas
        named = {at + 1: formulas.number(_Literal(at, False)) for at in range(self._composition.inputs)}
        for node, (outer, children) in self._composition.gates.items():
            named[node] = formulas.of_outer(outer, [named[child] for child in children])
        tests = SharedTests()
        grown = {0: 0, 1: 1}

        def cost(move: tuple[int, int, int]) -> Fraction | int:
            halves = [run_steps(self._solve(formulas.shape(half))) for half in move[1:]]
            return sum(half.of(for_average) for half in halves)

        def grow(formula: int) -> Steps[int]:
            if formula not in grown:
                position, if_false, if_true = min(formulas.moves(formula), key=cost)
                grown[formula] = tests.add(position, (yield grow(if_false)), (yield grow(if_true)))
            return grown[formula]

        return tests.tree(run_steps(grow(named[self._composition.root])))

    def _solve(self, shape: int) -> Steps[TreeCosts]:
        if shape in self._costs:
            return self._costs[shape]
        gate = self._formulas.forms[shape]
        assert isinstance(gate, _FormulaGate)

        arity = len(gate.children)
        values = np.frombuffer(gate.values, np.uint8)
        is_flat = gate.children.count(self._formulas.any_input) == arity
        widths = self._term_widths(gate)
        if widths:
            self._meter.spend(sum(widths) * (_WORK_PER_OPERAND + len(widths) // 8))
            costs = read_once_dnf_costs(widths)
        elif is_flat:
            outer = Symmetric(values, np.zeros(arity, np.uint8)) if gate.is_symmetric else Tabulated(values)
            found = affordable_costs(outer, self._meter)
            if found is None:
                raise TooCostly
            costs = found
        elif gate.is_symmetric and b"\0\0" not in gate.values and b"\1\1" not in gate.values:
            parts = []  # of a parity, each of which every path must settle
            for child in gate.children:
                parts.append((yield self._solve(child)))
            average = sum((part.average_depth for part in parts), Fraction(0))
            costs = TreeCosts(math.prod(part.leaves for part in parts), average)
        else:
            if self._formulas.subfunctions(shape) * _WORK_PER_MOVE > self._meter.left:
                raise TooCostly
            moves = self._formulas.moves(shape)
            self._meter.spend(len(moves) * (_WORK_PER_MOVE + _WORK_PER_OPERAND * len(gate.values)))
            for _, *halves in moves:
                for half in halves:
                    if half not in self._costs:
                        yield self._solve(half)
            costs = self._best_of(moves)
        self._costs[shape] = costs
        return costs

    def _best_of(self, moves: list[tuple[int, int, int]]) -> TreeCosts:
        halves = [(self._costs[if_false], self._costs[if_true]) for _, if_false, if_true in moves]
        leaves = min(first.leaves + second.leaves for first, second in halves)
        average = min(first.average_depth + second.average_depth for first, second in halves)
        return TreeCosts(leaves, 1 + average / 2)

    def _term_widths(self, gate: _FormulaGate) -> list[int] | None:
        """Those of a read-once DNF or CNF, or of the negation of one."""
        absorbing = _absorbing_value(gate)
        if absorbing is None:
            return None
        widths = []
        for child in gate.children:
            term = self._formulas.forms[child]
            if isinstance(term, _Literal):
                widths.append(1)
                continue
            is_flat = term.children.count(self._formulas.any_input) == len(term.children)
            if not is_flat or _absorbing_value(term) is None or term.values.count(absorbing) > 1:
                return None
            widths.append(len(term.children))
        return widths


def _absorbing_value(gate: _FormulaGate) -> int | None:
    """The value with which any single child settles the gate: 0 for an AND, and 1 for an OR."""
    if gate.is_symmetric and gate.values.count(gate.values[-1]) == 1:
        return 0
    if gate.is_symmetric and gate.values.count(gate.values[0]) == 1:
        return 1
    return None
