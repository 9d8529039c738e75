"""What follows from the level weights of an exact spectrum: tails, the concentration degree, and noise.

Each is first taken from the weights' enclosures. Where that leaves a digit or a comparison open, it is computed again
in whole numbers, if the budget allows.
"""

import math
import operator
from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

import numpy as np

from ..base.budget import Budget
from ..base.caching import cached_property
from ..base.enclosure import ROUNDOFF, UNDERFLOW, Enclosure, narrower
from ..base.quantity import Quantity
from ..engine.terms import Reals
from .noise import chances_of_change
from .parts.base import DIGIT_BITS, Part, Ratios, scaled_to_floats

_FOR_A_TIE = 10  # a tie changes a whole number, so it is worth this many times the budget
_SHORT_WORK = 100_000  # a sum that takes no more than this in whole numbers is never rounded


class LevelWeights:
    def __init__(self, part: Part, budget: Budget, is_boolean: bool, is_quick: bool) -> None:
        self._part = part
        self._is_quick = is_quick
        self._allowed = budget.rounding_work
        self._is_boolean = is_boolean  # then the weights add up to 1

    @cached_property
    def levels(self) -> list[Enclosure]:
        levels = list(self._own_levels)
        if self._is_boolean and not self._is_exact:
            heaviest = max(range(len(levels)), key=lambda level: levels[level].ends[1])
            others = sum(levels[:heaviest] + levels[heaviest + 1 :], Enclosure())
            levels[heaviest] = narrower(levels[heaviest], 1 - others)
        return levels

    @cached_property
    def tails(self) -> list[Enclosure]:
        """Entry d is the weight above d. It is summed from both ends, so that it keeps its digits near 0 and near 1."""
        tails = [*reversed(list(accumulate(reversed(self.levels[1:])))), Enclosure()]
        if self._is_exact or not self._is_boolean:
            return tails
        remainders = accumulate(self.levels[1:], operator.sub, initial=1 - self.levels[0])
        return list(map(narrower, tails, remainders))

    def concentration_degree(self, epsilon: Fraction) -> Quantity:
        degrees = range(len(self.tails))
        least = next(degree for degree in degrees if (self.tails[degree] - epsilon).ends[0] <= 0)
        most = next(degree for degree in degrees[least:] if (self.tails[degree] - epsilon).ends[1] <= 0)
        if least == most or self._part.exact_work > _FOR_A_TIE * self._allowed:
            return Quantity.proved(least, most)
        numerators, denominator = self._part.exact_levels
        allowed_tail = epsilon * denominator
        return Quantity.exact(bisect_left(degrees, True, key=lambda d: sum(numerators[d + 1 :]) <= allowed_tail))

    def noise_sensitivity(self, delta: Fraction) -> Enclosure:
        """Of a Boolean function."""
        rho = 1 - 2 * delta
        rounded = None if self._is_short(rho) else self._rounded_sensitivity(delta)
        if rounded is not None and (rounded.is_sharp or not self._affords(rho)):
            return rounded
        return (1 - self._exact_stability(rho)) * Fraction(1, 2)

    def noise_stability(self, rho: Fraction) -> Enclosure:
        rounded = None if self._is_short(rho) else self._rounded_stability(rho)
        if rounded is not None and (rounded.is_sharp or not self._affords(rho)):
            return rounded
        return self._exact_stability(rho)

    @property
    def _own_levels(self) -> Sequence[Enclosure]:
        return self._part.quick_levels if self._is_quick else self._part.levels

    @cached_property
    def _is_exact(self) -> bool:
        return all(level.is_exact for level in self._own_levels)

    def _is_short(self, rho: Fraction) -> bool:
        return self._is_exact and self._horner_work(rho) <= _SHORT_WORK and self._affords(rho)

    def _affords(self, rho: Fraction) -> bool:
        return self._part.exact_work + self._horner_work(rho) <= self._allowed

    def _horner_work(self, rho: Fraction) -> int:
        count = len(self.levels)
        weight_digits = 2 * self._part.bits // DIGIT_BITS + 1
        return count * weight_digits * (count * rho.denominator.bit_length() // DIGIT_BITS + 1)

    def _exact_stability(self, rho: Fraction) -> Enclosure:
        """By Horner's rule."""
        numerators, denominator = self._part.exact_levels
        total = numerators[-1]
        power = 1
        for numerator in reversed(numerators[:-1]):
            power *= rho.denominator
            total = total * rho.numerator + numerator * power
        return Ratios([total], denominator * power).enclosures()[0]

    def _rounded_sensitivity(self, delta: Fraction) -> Enclosure:
        if not delta:
            return Enclosure()
        return self._weighted_sum(chances_of_change(delta, len(self.levels))[1:]).at_least(0).at_most(1)

    def _rounded_stability(self, rho: Fraction) -> Enclosure:
        if not rho:
            return self.levels[0]
        stability = self.levels[0] + self._weighted_sum(np.float_power(float(rho), np.arange(1, len(self.levels))))
        if rho > 0:
            stability = stability.at_least(self.levels[0].anchor if self.levels[0].is_exact else 0)
        if not self._is_boolean:
            return stability
        return narrower(stability, 1 - 2 * self._rounded_sensitivity((1 - rho) / 2))

    def _weighted_sum(self, factors: Reals) -> Enclosure:
        """Over the levels from 1 on. Factor k has been rounded no more than k + 8 times."""
        weights, errors, unit = self._scaled_levels
        if not unit:
            return Enclosure()
        products = weights * factors
        roundings = np.arange(len(factors)) + 16
        error = (np.abs(factors) * (errors + ROUNDOFF * roundings * weights)).sum() + UNDERFLOW
        is_large = np.abs(products) > ROUNDOFF**2 * np.abs(products).max()  # a wide range makes an exact sum slow
        total = math.fsum(products[is_large].tolist())
        error += 2 * np.abs(products[~is_large]).sum()
        return Enclosure.around(total, error) * Enclosure.between(unit, unit)

    @cached_property
    def _scaled_levels(self) -> tuple[Reals, Reals, Decimal]:
        """The levels from 1 on and their errors, in units of the heaviest, so that floats hold them."""
        ends, unit = scaled_to_floats(self.levels[1:])
        return ends.mean(axis=1), (ends[:, 1] - ends[:, 0]) / 2, unit
