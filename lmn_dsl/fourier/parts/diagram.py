"""A function from its decision diagram."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, islice, repeat

import numpy as np

from ...base.budget import Budget
from ...base.caching import cached_property
from ...base.enclosure import UNDERFLOW, Enclosure, narrower
from ...engine.bits import Bytes
from ...engine.sets import coefficient_count
from ...engine.terms import Reals, Terms
from ...structure.diagrams.layered import Diagram
from .base import FALLS, RISES, Child, Members, Part, Ranked, Ratios, map_distinct, reversed_directions
from .composite import Composite
from .degree import degree_of, has_weight, has_weight_work
from .exact_pairs import doubling_sum, exact_levels, exact_levels_work, exact_pivotal, exact_pivotal_work
from .long_pairs import LongLevels, error_growth, long_levels, long_levels_work
from .pairs import Recurrence, level_errors, recurrence_work, run_recurrence
from .prefixes import draws_of, largest_of, terms_of

_AT_ONCE = 1000  # whole numbers are used from the start where they take this many times less than the budget
_FOR_UNDERFLOW = 30  # and for a few levels too light for floats, where they take this many times less
_FOR_ALL_LEVELS = 30  # and past the last level in doubt, where they take this many times less
_SHORT_BITS = 2  # for each input. Whole numbers of no more are about as short as any in fixed point
_FIRST_BITS = 60
_WORK_PER_EXACT_STATE = 400
_PIVOTALS_PER_SUM = 4  # a doubling sum has twice the terms of the exact influences, with twice the digits


class DiagramPart(Part):
    is_constant = False

    def __init__(self, diagram: Diagram, children: Sequence[Child], inputs: int, budget: Budget) -> None:
        """Variable i of the diagram is children[i]. Neither they nor the diagram are constant."""
        self.inputs = inputs
        self.composite = Composite(diagram, children)
        self.bits = sum(child.part.bits for child in self.composite.children)
        self._budget = budget
        parts = {child.part for child in self.composite.children}
        self.source = "parts" if any(part.inputs > 1 for part in parts) else "diagram"
        own_work = recurrence_work(diagram, [child.part.degree for child in children])
        self.nodes = diagram.size + sum(part.nodes for part in parts)
        self.work = own_work + sum(part.work for part in parts)

    def coefficient(self, members: Sequence[int]) -> Fraction:
        return self.coefficients([members])[0]

    def coefficients(self, sets: Sequence[Sequence[int]]) -> list[Fraction]:
        return self.composite.coefficients(sets)

    @cached_property
    def derivatives(self) -> list[Fraction]:
        derivatives = [Fraction(0)] * self.inputs
        outers = list(self.composite.derivatives())
        products: dict[tuple[int, int], Fraction] = {}  # like inputs of like parts share one
        for (part, positions), outer in zip(self.composite.children, outers, strict=True):
            for position, inner in zip(positions.tolist(), part.derivatives, strict=True):
                factors = id(outer), id(inner)
                if factors not in products:
                    products[factors] = outer * inner
                derivatives[position] = products[factors]
        return derivatives

    @cached_property
    def quick_levels(self) -> list[Enclosure]:
        """In floats, unless whole numbers cost next to nothing."""
        is_cheap = self.exact_work <= self._budget.rounding_work // _AT_ONCE
        return self.exact_levels.enclosures() if is_cheap else self._rounded_levels()

    @cached_property
    def levels(self) -> list[Enclosure]:
        """What is in doubt gets more work."""
        allowed = self._budget.rounding_work
        levels = list(self.quick_levels)
        doubtful = [level for level in levels if not level.is_sharp]
        if not doubtful:
            return levels
        if all(map(self._underflows, doubtful)) and not all(map(self._underflows, levels[1:])):
            allowed //= _FOR_UNDERFLOW
        if self.bits > _SHORT_BITS * self.inputs:
            levels = self._sharpened(levels, allowed)
            doubtful = [level for level in levels if not level.is_sharp]
            if not doubtful:
                return levels
        last = max(k for k, level in enumerate(levels) if not level.is_sharp)
        low_work = exact_levels_work(self.composite, last)
        if self.exact_work > allowed // _FOR_ALL_LEVELS and low_work <= min(allowed, self.exact_work // 2):
            low_levels = exact_levels(self.composite, last).enclosures()
            return [*low_levels, *[Enclosure()] * (last + 1 - len(low_levels)), *levels[last + 1 :]]
        may_be_empty = [not level.ends[0] for level in doubtful]
        if self.exact_work <= allowed and not all(may_be_empty):
            return self.exact_levels.enclosures()
        if any(may_be_empty) and has_weight_work(self.composite) <= min(self._budget.rounding_work, self.exact_work):
            levels = self._with_empty_levels(levels)
        if self.exact_work <= allowed and not all(level.is_sharp for level in levels):
            return self.exact_levels.enclosures()
        return levels

    @cached_property
    def float_levels(self) -> Reals:
        """The recurrence's own, where an enclosure was cut off at 0. Its middle would be off by the whole margin."""
        floats = np.array([float(level) for level in self.levels])
        doubtful = [k for k, level in enumerate(self.levels) if not level.is_sharp]
        if doubtful:
            computed = np.concatenate([[0.0], self._recurrence.levels, np.zeros(self.degree)])
            floats[doubtful] = computed[doubtful]
        return floats

    @cached_property
    def exact_work(self) -> int:
        return exact_levels_work(self.composite)

    @cached_property
    def exact_levels(self) -> Ratios:
        return exact_levels(self.composite)

    def doubling_sum(self, allowed: int) -> Fraction | None:
        parts = dict.fromkeys(child.part for child in self.composite.children)
        left = allowed - _PIVOTALS_PER_SUM * exact_pivotal_work(self.composite)
        if left < 0:
            return None
        sums = {part: total for part in parts if (total := part.doubling_sum(left // len(parts))) is not None}
        return doubling_sum(self.composite, sums) if len(sums) == len(parts) else None

    @cached_property
    def degree(self) -> int:
        return degree_of(self.composite)

    @cached_property
    def influences(self) -> list[Enclosure]:
        influences = [Enclosure()] * self.inputs
        for (part, positions), pivotal in zip(self.composite.children, self._pivotal(), strict=True):
            products = map_distinct(pivotal.__mul__, part.influences)
            for position, product in zip(positions.tolist(), products, strict=True):
                influences[position] = product
        return influences

    @cached_property
    def directions(self) -> Bytes:
        directions = np.zeros(self.inputs, np.uint8)
        for (part, positions), outer in zip(self.composite.children, self._recurrence.directions, strict=True):
            if outer & RISES:
                directions[positions] |= part.directions
            if outer & FALLS:
                directions[positions] |= reversed_directions(part.directions)
        return directions

    def largest(self, count: int) -> Ranked:
        return largest_of(self.composite, count, self._budget.search_work)

    def terms(self, degree: int, precise: bool = False) -> Terms:
        degree = min(degree, self.degree)
        if precise:
            prefixes = coefficient_count(len(self.composite.children), degree - 1)
            precise = _WORK_PER_EXACT_STATE * self.composite.diagram.size * prefixes <= self._budget.rounding_work
        return terms_of(self.composite, float(self.mean), degree, precise)

    def draw(self, random: np.random.Generator, count: int) -> list[Members]:
        return draws_of(self.composite, random, count)

    def example(self, value: bool) -> Bytes:
        row = np.zeros(self.inputs, np.uint8)
        for (part, positions), is_true in zip(self.composite.children, self.composite.path_to(value), strict=True):
            row[positions] = part.example(is_true)
        return row

    @cached_property
    def _recurrence(self) -> Recurrence:
        return run_recurrence(self.composite)

    def _rounded_levels(self) -> list[Enclosure]:
        weights = self._recurrence.levels
        errors = level_errors(self.composite, weights)

        @cache  # thousands of levels may underflow alike
        def enclosed(weight: float, error: float) -> Enclosure:
            return Enclosure.around(weight, error + UNDERFLOW * self.inputs).at_least(0)

        computed = chain(map(enclosed, weights.tolist(), errors.tolist()), repeat(enclosed(0.0, 0.0)))
        return [Enclosure(self.mean**2), *islice(computed, self.degree)]  # past the degree there is only rounding

    def _with_empty_levels(self, levels: list[Enclosure]) -> list[Enclosure]:
        weighted = zip(levels[1:], self._has_weight[1:], strict=False)
        return [levels[0], *(level if is_weighted else Enclosure() for level, is_weighted in weighted)]

    @cached_property
    def _has_weight(self) -> list[bool]:
        return list(has_weight(self.composite).tolist())

    def _sharpened(self, levels: list[Enclosure], allowed: int) -> list[Enclosure]:
        """In fixed point, with ever more bits, for as long as that costs less than whole numbers would."""
        if not all(level.is_sharp or level.ends[0] for level in levels) and has_weight_work(self.composite) <= allowed:
            levels = self._with_empty_levels(levels)
        bits = _FIRST_BITS
        while doubtful := [k for k, level in enumerate(levels) if not level.is_sharp]:
            last = doubtful[-1]
            with_guard = bits + error_growth(self.composite, last).bit_length()
            work = self._long_work(last, with_guard)
            if work > min(allowed, exact_levels_work(self.composite, last)):
                break
            levels[: last + 1] = map(narrower, levels, self._long_levels(last, with_guard).enclosures())
            allowed -= work
            bits *= 2
        return levels

    def _long_work(self, last: int, bits: int) -> int:
        parts = {child.part for child in self.composite.children}
        of_parts = (each._long_work(last, bits) if isinstance(each, DiagramPart) else each.exact_work for each in parts)  # noqa: SLF001
        return long_levels_work(self.composite, last, bits) + sum(of_parts)

    def _long_levels(self, last: int, bits: int) -> LongLevels:
        def of_part(part: Part) -> LongLevels:
            if isinstance(part, DiagramPart):
                return part._long_levels(min(last, part.degree), bits)  # noqa: SLF001
            return LongLevels.of(part.exact_levels, last, bits)

        parts = {child.part for child in self.composite.children}
        return long_levels(self.composite, last, bits, {part: of_part(part) for part in parts})

    def _underflows(self, level: Enclosure) -> bool:
        return level.ends[1] < 1e10 * UNDERFLOW * self.inputs

    def _pivotal(self) -> list[Enclosure]:
        work = exact_pivotal_work(self.composite)
        allowed = self._budget.rounding_work
        if work > allowed // _AT_ONCE:
            rounded = self._recurrence.pivotal
            if work > allowed or all(chance.is_sharp for chance in rounded):
                return rounded
        return list(map(Enclosure, exact_pivotal(self.composite)))
