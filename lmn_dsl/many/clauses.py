"""A formula for a SAT solver, built from gates that are shared where they are equal. A literal is a signed number."""

from collections.abc import Iterable

from ..base.meter import Meter
from ..structure.sat import WORK_PER_CLAUSE

TRUE = 1
FALSE = -TRUE
_CLAUSES_BETWEEN_CHARGES = 2000


class Clauses:
    def __init__(self, meter: Meter) -> None:
        self.listed: list[list[int]] = [[TRUE]]
        self._meter = meter
        self._charged = 0
        self._variables = 1
        self._gates: dict[object, int] = {}
        self._counts: dict[tuple[int, ...], list[int]] = {}

    def variable(self) -> int:
        self._variables += 1
        return self._variables

    def require_any(self, *literals: int) -> None:
        if TRUE not in literals:
            self.listed.append(list(literals) or [FALSE])
        if len(self.listed) > self._charged:
            self._charged += _CLAUSES_BETWEEN_CHARGES
            self._meter.spend(WORK_PER_CLAUSE * _CLAUSES_BETWEEN_CHARGES)

    def require_equal(self, one: int, other: int) -> None:
        self.require_any(one, -other)
        self.require_any(-one, other)

    def require_at_most(self, most: int, literals: list[int], unless: int) -> None:
        """By Sinz's sequential counter, which is smaller than `count`."""
        reached = {0: TRUE}  # by the number of literals that hold so far
        for place, literal in enumerate(literals):
            if most in reached:
                self.require_any(unless, -reached[most], -literal)
            least = max(most + place + 2 - len(literals), 1)  # a lower count can no longer pass the bound
            after = {number: self.variable() for number in range(least, min(place + 1, most) + 1)}
            for number, is_reached in after.items():
                self.require_any(-reached.get(number, FALSE), is_reached)
                self.require_any(-reached[number - 1], -literal, is_reached)
            reached = {0: TRUE} | after

    def all_of(self, literals: Iterable[int]) -> int:
        operands = frozenset(literals) - {TRUE}
        if FALSE in operands:
            return FALSE
        if len(operands) < 2:
            return min(operands, default=TRUE)
        if operands not in self._gates:
            gate = self._gates[operands] = self.variable()
            for each in sorted(operands):
                self.require_any(-gate, each)
            self.require_any(gate, *(-each for each in sorted(operands)))
        return self._gates[operands]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-each for each in literals)

    def choice(self, test: int, if_true: int, if_false: int) -> int:
        if if_true == if_false:
            return if_true
        key = test, if_true, if_false
        if key not in self._gates:
            gate = self._gates[key] = self.variable()
            for sign in (1, -1):
                self.require_any(-test, -sign * if_true, sign * gate)
                self.require_any(test, -sign * if_false, sign * gate)
        return self._gates[key]

    def differ(self, one: int, other: int) -> int:
        if abs(one) == abs(other):
            return FALSE if one == other else TRUE
        low, high = sorted((abs(one), abs(other)))
        return self.choice(low, -high, high) * (1 if one * other > 0 else -1)

    def count(self, literals: tuple[int, ...]) -> list[int]:
        """Entry k says that at least k of them hold, for k up to one more than their number. This is a totaliser."""
        if len(literals) < 2:
            return [TRUE, *literals, FALSE]
        if literals[0] < 0:
            return [-each for each in reversed(self.count(tuple(-each for each in literals)))]
        if literals not in self._counts:
            left, right = self.count(literals[: len(literals) // 2]), self.count(literals[len(literals) // 2 :])
            total = self._counts[literals] = [TRUE, *(self.variable() for _ in literals), FALSE]
            for one in range(len(left) - 1):
                for other in range(len(right) - 1):
                    self.require_any(-left[one], -right[other], total[one + other])
                    self.require_any(left[one + 1], right[other + 1], -total[one + other + 1])
        return self._counts[literals]
