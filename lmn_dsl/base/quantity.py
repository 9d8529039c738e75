"""A number that says how it is known."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, Literal, SupportsFloat, get_args

from .arguments import as_fraction
from .enclosure import Enclosure
from .errors import ArgumentError, LmnError
from .number_text import computed_text, estimate_text, interval_text, whole_text

Method = Literal["exact", "bounded", "sampled", "estimated"]  # from the strongest to the weakest
DEFAULT_CONFIDENCE = 0.95

_LEAST_FULL_FLOAT = 1e-307  # below this, floats have fewer digits
_CLEAR_OF_ONE = 1e-6  # from here on, a float has nine digits of its distance from 1


@dataclass(frozen=True, slots=True, eq=False)
class Quantity:
    """A number that says how it is known.

    Quantities add, subtract, multiply and compare, with numbers and with each other. Intervals carry through, a result
    has the weaker method of its operands, and a comparison that the intervals leave open raises an `LmnError`.

    Attributes
    ----------
    value : float or None
        The number or its estimate. It is None where only an interval is known.
    low, high : float
        The ends of the interval. For an exact number they equal `value`, unless rounding or underflow may have cost
        more than nine digits of the number or of its distance from 1. Then they enclose it.
    method : {"exact", "bounded", "sampled", "estimated"}
        A bounded interval is proved. A sampled one is proved to hold with the stated confidence. An estimated one comes
        from independent repeats of an unbiased estimate, so its coverage is tested but not proved.
    fraction : Fraction or None
        The number itself, where nothing rounded it.

    Examples
    --------
    >>> s = lmn.spectrum(lmn.parse("input x[45]  output f = OR(x)"))
    >>> print(s.probability_true)
    1 − 2.8e-14
    >>> print(sum(s.influences.values()), s.total_influence <= 2)
    2.558e-12 True
    """

    value: float | None
    low: float
    high: float
    method: Method
    fraction: Fraction | None = field(default=None, repr=False)
    _enclosure: Enclosure | None = field(default=None, repr=False)  # where it says more than the fields above

    @staticmethod
    def exact(value: float | Fraction | Enclosure) -> Quantity:
        """A computed number. Pass a fraction, or an `Enclosure` of the error, for anything that a float would round."""
        if isinstance(value, Enclosure):
            return Quantity.exact(value.anchor) if value.is_exact else _rounded(value, None)
        if not isinstance(value, Fraction):
            return Quantity(value, value, value, "exact")
        nearest = float(value)
        if _keeps_its_digits(nearest) or nearest == value:
            return Quantity(nearest, nearest, nearest, "exact", value)
        return _rounded(Enclosure(value), value)

    @staticmethod
    def total(numbers: Iterable[float | Fraction | Quantity]) -> Quantity:
        """The sum, which is a fraction if they all are."""
        terms = list(map(_as_quantity, numbers))
        fractions = [term.fraction for term in terms if term.fraction is not None]
        if len(fractions) == len(terms):
            return Quantity.exact(sum(fractions, Fraction(0)))
        method = _weakest_method(terms)
        if method in ("sampled", "estimated"):
            values = [term.value for term in terms if term.value is not None]
            low = math.fsum(term.low for term in terms)
            high = math.fsum(term.high for term in terms)
            return Quantity(math.fsum(values) if len(values) == len(terms) else None, low, high, method)
        if method == "bounded":
            return sum(terms, Quantity.exact(Fraction(0)))
        total = sum((term.enclosure for term in terms), Enclosure())
        return Quantity.exact(total) if all(map(_is_rational, terms)) else _rounded(total, None)

    @staticmethod
    def proved(low: float, high: float) -> Quantity:
        """A number that is proved to lie in an interval."""
        return Quantity.exact(low) if low == high else Quantity(None, low, high, "bounded")

    @staticmethod
    def bounded(enclosure: Enclosure) -> Quantity:
        """Like `proved`, for ends that may be too small for floats."""
        if enclosure.is_exact:
            return Quantity.exact(enclosure)
        return Quantity(None, *enclosure.float_ends, "bounded", None, enclosure)

    @staticmethod
    def estimated(value: float, low: float, high: float) -> Quantity:
        """An unbiased estimate, with an interval from independent repeats."""
        return Quantity(value, low, high, "estimated")

    @staticmethod
    def proportion(hits: int, trials: int, confidence: float, undecided: int = 0) -> Quantity:
        """The Clopper-Pearson interval. `undecided` further trials may or may not have been hits."""
        risk = (1 - confidence) / 2
        most = hits + undecided
        low = _beta_quantile(hits, trials - hits + 1, risk) if hits else 0.0
        high = _beta_quantile(most + 1, trials - most, 1 - risk) if most < trials else 1.0
        return Quantity(hits / trials if trials and not undecided else None, low, high, "sampled")

    @property
    def number(self) -> float | Fraction:
        """The value, as a fraction where it has one."""
        return float(self) if self.fraction is None else self.fraction

    @property
    def enclosure(self) -> Enclosure:
        """All that is known of where the number lies, however small it is."""
        if self._enclosure is not None:
            return self._enclosure
        if self.fraction is not None:
            return Enclosure(self.fraction)
        if self.low == self.high:
            return Enclosure(as_fraction(self.low))
        return Enclosure.between(float(self.low), float(self.high))

    def scaled(self, factor: float | Fraction, offset: float | Fraction = 0) -> Quantity:
        """`factor * self + offset`."""
        return self * factor + offset

    def at_least(self, least: float) -> Quantity:
        """With what is known to be impossible cut off."""
        if self.low >= least:
            return self
        if self.method == "exact" and not isinstance(self.low, int):
            return Quantity.exact(self.enclosure.at_least(as_fraction(least)))
        value = None if self.value is None else max(self.value, least)
        return Quantity(value, least, max(self.high, least), self.method)

    def within(self, least: float, most: float) -> Quantity:
        """With the interval cut to limits that are proved. A sample that misses them altogether keeps its width."""
        if self.method == "exact" or (least <= self.low and self.high <= most):
            return self
        if least == most:
            return Quantity.exact(least)
        width = self.high - self.low
        low = max(most - width if self.low > most else self.low, least)
        high = min(least + width if self.high < least else self.high, most)
        if self.method == "bounded":
            return Quantity.proved(low, high)
        return Quantity(None if self.value is None else min(max(self.value, low), high), low, high, self.method)

    def __float__(self) -> float:
        if self.value is None:
            raise LmnError(f"this quantity is only known to lie from {self.low} to {self.high}; use .low and .high")
        return float(self.value)

    def __str__(self) -> str:
        if self.method == "exact":
            return whole_text(self.low) if isinstance(self.low, int) else computed_text(self.enclosure)
        if self.value is not None and not isinstance(self.low, int):
            return estimate_text(self.value, self.low, self.high)
        return interval_text(*(self._enclosure.ends if self._enclosure else (self.low, self.high)))

    def __add__(self, other: Quantity | float | Fraction) -> Quantity:
        return self._combined(operator.add, other)

    def __mul__(self, other: Quantity | float | Fraction) -> Quantity:
        return self._combined(operator.mul, other)

    def __sub__(self, other: Quantity | float | Fraction) -> Quantity:
        return self._combined(operator.sub, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: float | Fraction) -> Quantity:
        return -self + other

    def __neg__(self) -> Quantity:
        return self * -1

    def __truediv__(self, divisor: float | Fraction) -> Quantity:
        return self * (1 / as_fraction(divisor)) if isinstance(divisor, Real) else NotImplemented

    def __abs__(self) -> Quantity:
        if self.low >= 0:
            return self
        if self.high <= 0:
            return -self
        value = None if self.value is None else abs(self.value)
        return Quantity(value, 0 * self.high, max(-self.low, self.high), self.method)

    def __lt__(self, other: Quantity | float | Fraction) -> bool:
        return self._compared(operator.lt, other)

    def __le__(self, other: Quantity | float | Fraction) -> bool:
        return self._compared(operator.le, other)

    def __gt__(self, other: Quantity | float | Fraction) -> bool:
        return self._compared(operator.gt, other)

    def __ge__(self, other: Quantity | float | Fraction) -> bool:
        return self._compared(operator.ge, other)

    def __eq__(self, other: object) -> bool:
        """Against a number, a comparison like the others. Two quantities are equal if they state the same."""
        if not isinstance(other, Quantity):
            return self._compared(operator.eq, other)
        if self.fraction is not None and other.fraction is not None:
            return self.fraction == other.fraction
        if (self.value, self.low, self.high, self.method) != (other.value, other.low, other.high, other.method):
            return False
        low, high = (self.enclosure - other.enclosure).ends
        return self.low == self.high or low <= 0 <= high

    def __hash__(self) -> int:
        return hash(self.value)

    def _combined(self, operation: Callable[[Any, Any], Any], given: object) -> Quantity:
        if not isinstance(given, Quantity | Real):
            return NotImplemented  # type: ignore[no-any-return]
        other = _as_quantity(given)
        method = _weakest_method((self, other))
        is_whole = isinstance(self.low, int) and isinstance(other.low, int)
        if is_whole or method in ("sampled", "estimated"):
            corners = [operation(mine, its) for mine in (self.low, self.high) for its in (other.low, other.high)]
            if not is_whole:
                corners = [corner + 0.0 for corner in corners]  # neither a whole number nor -0.0
            value = None if self.value is None or other.value is None else operation(self.value, other.value)
            return Quantity(value, min(corners), max(corners), method)
        result = operation(self.enclosure, other.enclosure)
        if method == "bounded":
            return Quantity.bounded(result)
        if result.is_exact and not (_is_rational(self) and _is_rational(other)):
            return _rounded(result, None)
        return Quantity.exact(result)

    def _compared(self, relation: Callable[[Any, Any], bool], given: object) -> bool:
        if not isinstance(given, Quantity | Real):
            return NotImplemented  # type: ignore[no-any-return]
        if isinstance(given, float) and not math.isfinite(given):
            return relation(0, given)
        mine = self.enclosure
        theirs = given.enclosure if isinstance(given, Quantity) else Enclosure(as_fraction(given))
        low, high = (0, 0) if given is self else (mine - theirs).ends
        answers = {relation(low, 0), relation(high, 0), relation(min(max(low, 0), high), 0)}
        if len(answers) == 1:
            return answers.pop()
        both_exact = isinstance(given, Quantity) and self.method == given.method == "exact"
        if both_exact and mine.is_sharp and theirs.is_sharp:
            return relation(0, 0)  # they differ by rounding at most, and `max` must be able to pick one
        raise LmnError(
            f"it is open how {self} compares with {_as_quantity(given)}, since the intervals or the rounding allow "
            "either answer; compare .value, .low or .high"
        )


def _as_quantity(number: Quantity | SupportsFloat) -> Quantity:
    if isinstance(number, Quantity):
        return number
    if isinstance(number, Integral):
        return Quantity.exact(int(number))
    if not math.isfinite(number):
        raise ArgumentError(f"a quantity cannot be combined with {number}")
    return Quantity.exact(as_fraction(number))


def _weakest_method(quantities: Iterable[Quantity]) -> Method:
    return max({each.method for each in quantities}, key=get_args(Method).index)


def _is_rational(quantity: Quantity) -> bool:
    return quantity.fraction is not None or (quantity.method == "exact" and isinstance(quantity.low, int))


def _keeps_its_digits(nearest: float) -> bool:
    return abs(nearest) > _LEAST_FULL_FLOAT and abs(abs(nearest) - 1) > _CLEAR_OF_ONE


def _rounded(number: Enclosure, fraction: Fraction | None) -> Quantity:
    """The exact quantity whose floats say as much of a number as floats can."""
    value = float(number)
    if (_keeps_its_digits(value) and number.is_sharp) or (number.is_exact and value == number.anchor):
        return Quantity(value, value, value, "exact", fraction, number)
    low, high = number.float_ends
    if value in (-1, 0, 1):  # no value passes for one of these that is known to be something else
        least, most = (number - int(value)).ends
        if least > 0:
            low, value = value, math.nextafter(value, math.inf)
        elif most < 0:
            high, value = value, math.nextafter(value, -math.inf)
    return Quantity(value, min(low, value), max(high, value), "exact", fraction, number)


def _beta_quantile(a: int, b: int, chance: float) -> float:
    from scipy.special import betainc, betaincinv  # slow to import, and exact results never need it

    quantile = float(betaincinv(a, b, chance))
    if abs(betainc(a, b, quantile) - chance) <= 1e-6 * min(chance, 1 - chance):
        return quantile
    # SciPy 1.17 inverts wrongly near a = 1000 for large b. Bisection finds the end that lies further out.
    low, high = 0.0, 1.0
    while low < (middle := (low + high) / 2) < high:
        if betainc(a, b, middle) < chance:
            low = middle
        else:
            high = middle
    return low if chance < 0.5 else high


def margin_of_mean(variance: float, reach: float, count: int, risk: float) -> float:
    """For terms within `reach` of their mean, with at most this variance: Bernstein's or Chebyshev's, the smaller."""
    exponent = math.log(2 / risk)
    bernstein = math.sqrt(2 * variance * exponent / count) + 2 * reach * exponent / (3 * count)
    return min(bernstein, math.sqrt(variance / (count * risk)))


def empirical_margin(variance: float, spread: float, count: int, risk: float) -> float:
    """For terms at most `spread` apart, with this sample variance: empirical Bernstein (Maurer and Pontil)."""
    exponent = math.log(4 / risk)
    freedom = max(count - 1, 1)
    return math.sqrt(2 * variance * exponent / freedom) + 7 * spread * exponent / (3 * freedom)


def empirical_interval(total: float, squares: float, count: int, cap: float, risk: float) -> tuple[float, float]:
    """For the mean of terms from 0 to `cap`, given their sum and that of their squares."""
    mean = total / count
    margin = empirical_margin(max(squares - total * total / count, 0) / count, cap, count, risk)
    return float(min(max(mean - margin, 0), cap)), float(min(mean + margin, cap))
