"""Interval arithmetic that neither underflows nor loses the distance from 1."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal, Inexact, Overflow, Underflow
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product

from .errors import LimitError

DOWN = Context(40, ROUND_FLOOR, MIN_EMIN, MAX_EMAX)
UP = Context(40, ROUND_CEILING, MIN_EMIN, MAX_EMAX)

ROUNDOFF = 2.0**-53  # the relative error of one operation on floats
UNDERFLOW = 1e-305  # more than any computation on floats loses below 1e-308
SHARP = Decimal("1e-7")  # a number with no larger relative error has lost at most nine digits, and needs no interval

_NOTHING = Decimal(0)
_LEADING_BITS = 160  # more than 40 digits
_POWER_ERROR = Decimal("1e-38")  # Decimal's power is not always rounded correctly


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A real number that lies from `anchor + below` to `anchor + above`.

    The anchor is exact, and the offsets are decimals with an unlimited exponent, rounded outwards. So sums and products
    of fractions stay fractions, 1e-5000 stays positive, and 1 less such a number stays below 1.
    """

    anchor: Fraction = Fraction(0)
    below: Decimal = _NOTHING
    above: Decimal = _NOTHING
    _ends: tuple[Decimal, Decimal] | None = field(default=None, repr=False, compare=False)  # a long anchor's are slow

    @staticmethod
    def between(low: float | Decimal, high: float | Decimal) -> Enclosure:
        return Enclosure(below=Decimal(low), above=Decimal(high))

    @staticmethod
    def around(value: float, error: float) -> Enclosure:
        """For a float that is at most `error` from the truth."""
        centre = Decimal(value)
        radius = Decimal(error)
        return Enclosure(below=DOWN.subtract(centre, radius), above=UP.add(centre, radius))

    @staticmethod
    @lru_cache(maxsize=16)  # thousands of influences or tails may share one long anchor
    def of_ratio(numerator: int, denominator: int) -> Enclosure:
        """A ratio to 38 digits, which is quick even where reducing it to a fraction is not."""
        if max(numerator.bit_length(), denominator.bit_length()) <= 8 * _LEADING_BITS:
            return Enclosure.between(DOWN.divide(numerator, denominator), UP.divide(numerator, denominator))
        shift = _LEADING_BITS + denominator.bit_length() - numerator.bit_length()
        leading = (numerator << max(shift, 0)) // (denominator << max(-shift, 0))
        return Enclosure.between(leading, leading + bool(numerator)).times_power_of_two(-shift)

    @staticmethod
    def image(function: Callable[..., Decimal], *arguments: Enclosure) -> Enclosure:
        """Under a method of `Context`, such as `ln` or `power`, that is monotone in each argument."""
        ends = []
        for corner in product(*(set(argument.ends) for argument in arguments)):
            context = Context(UP.prec, Emin=MIN_EMIN, Emax=MAX_EMAX)
            context.traps[Underflow] = True
            try:
                result = function(context, *corner)
            except (Overflow, Underflow):
                raise LimitError(f"the exponent of this result is past the limit of ±{MAX_EMAX:.0e}") from None
            error = UP.multiply(result.copy_abs(), _POWER_ERROR) if context.flags[Inexact] else 0
            ends += [DOWN.subtract(result, error), UP.add(result, error)]
        return Enclosure.between(min(ends), max(ends))

    def times_power_of_two(self, exponent: int) -> Enclosure:
        power = UP.power(2, exponent)
        error = UP.multiply(power, _POWER_ERROR)
        return self * Enclosure.between(DOWN.subtract(power, error), UP.add(power, error))

    @property
    def is_exact(self) -> bool:
        """Whether the anchor is the number itself."""
        return not self.below and not self.above

    @property
    def width(self) -> Decimal:
        return UP.subtract(self.above, self.below)

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        """The least and the most that the number can be, to 40 digits."""
        if not self.anchor:
            return self.below, self.above
        ends = self._ends
        if ends is None:
            anchor = Enclosure.of_ratio(*self.anchor.as_integer_ratio())
            ends = DOWN.add(anchor.below, self.below), UP.add(anchor.above, self.above)
            object.__setattr__(self, "_ends", ends)
        return ends

    @property
    def float_ends(self) -> tuple[float, float]:
        """The ends, rounded outwards to floats."""
        low, high = self.ends
        return float_below(low), 0.0 - float_below(high.copy_negate())

    @property
    def is_sharp(self) -> bool:
        """Whether seven digits are known, both of the number and of its distance from 1 or -1."""
        if self.is_exact:
            return True
        low, high = self.ends
        if self.width > UP.multiply(SHARP, min(low.copy_abs(), high.copy_abs())):
            return False
        if not 0.5 < high.copy_abs() < 2:
            return True
        gaps = (self - (1 if high > 0 else -1)).ends
        return self.width <= UP.multiply(SHARP, min(gap.copy_abs() for gap in gaps))

    def at_least(self, least: int | Fraction) -> Enclosure:
        """With what is known to be impossible cut off."""
        low, high = (self - least).ends
        return self if low >= 0 else Enclosure(Fraction(least), _NOTHING, max(high, _NOTHING))

    def at_most(self, most: int | Fraction) -> Enclosure:
        return -(-self).at_least(-most)

    def reciprocal(self) -> Enclosure:
        """Of a number that cannot be 0."""
        if self.is_exact:
            return Enclosure(1 / self.anchor)
        low, high = self.ends
        return Enclosure.between(DOWN.divide(1, high), UP.divide(1, low))

    def __float__(self) -> float:
        """The float nearest to the middle."""
        return nearest_float(self.anchor) if self.is_exact else float(UP.divide(UP.add(*self.ends), 2))

    def __neg__(self) -> Enclosure:
        return Enclosure(self.anchor and -self.anchor, self.above.copy_negate(), self.below.copy_negate())

    def __add__(self, other: Enclosure | Fraction | int) -> Enclosure:
        if not isinstance(other, Enclosure):
            return Enclosure(self.anchor + other, self.below, self.above) if other else self
        anchor = self.anchor + other.anchor if self.anchor and other.anchor else self.anchor or other.anchor
        return Enclosure(anchor, DOWN.add(self.below, other.below), UP.add(self.above, other.above))

    __radd__ = __add__

    def __sub__(self, other: Enclosure | Fraction | int) -> Enclosure:
        return self + -other

    def __rsub__(self, other: Fraction | int) -> Enclosure:
        return -self + other

    def __mul__(self, other: Enclosure | Fraction | int) -> Enclosure:
        if not isinstance(other, Enclosure):
            other = Enclosure(Fraction(other))
        if self.is_exact and other.is_exact:
            return Enclosure(self.anchor * other.anchor)
        if not (self.anchor and other.anchor):  # then the product has no anchor either
            low, high = self.ends
            other_low, other_high = other.ends
            if low >= 0 and other_low >= 0:
                return Enclosure(below=DOWN.multiply(low, other_low), above=UP.multiply(high, other_high))
        # (a + x)(b + y) - ab = ay + bx + xy is linear in each offset, so its extremes lie at the corners.
        mine = Enclosure(self.anchor).ends
        theirs = Enclosure(other.anchor).ends
        corners = [(x, y) for x in {self.below, self.above} for y in {other.below, other.above}]
        ends = []
        for context, extreme in ((DOWN, min), (UP, max)):
            offsets = []
            for x, y in corners:
                first = extreme(context.multiply(a, y) for a in mine)
                second = extreme(context.multiply(b, x) for b in theirs)
                offsets.append(reduce(context.add, (first, second, context.multiply(x, y))))
            ends.append(extreme(offsets))
        return Enclosure(self.anchor * other.anchor, ends[0], ends[1])

    __rmul__ = __mul__


def narrower(first: Enclosure, second: Enclosure) -> Enclosure:
    """The better of two enclosures of one number."""
    return first if first.width <= second.width else second


def nearest_float(number: Fraction | Decimal | float) -> float:
    """It is infinite where floats end."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def float_below(number: Fraction | Decimal | float) -> float:
    nearest = nearest_float(number)
    return nearest if nearest <= number else math.nextafter(nearest, -math.inf)
