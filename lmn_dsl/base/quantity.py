"""A number that says how it is known."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, Literal, SupportsFloat, get_args

from .arguments import as_fraction, is_spelled_out
from .enclosure import UP, Enclosure, float_below, nearest_float
from .errors import ArgumentError, LmnError
from .margins import beta_quantile
from .number_like import NumberLike
from .number_text import (
    FLOAT_FORMATS,
    WHOLE_FORMATS,
    computed_text,
    digits_text,
    estimate_text,
    formatted_decimal,
    formatted_interval,
    interval_text,
    padded,
    whole_text,
)
from .roots import rational_root

Method = Literal["exact", "bounded", "sampled", "estimated"]  # from the strongest to the weakest
DEFAULT_CONFIDENCE = 0.95

_LEAST_FULL_FLOAT = 1e-307  # below this, floats have fewer digits
_CLEAR_OF_ONE = 1e-6  # from here on, a float has nine digits of its distance from 1
_MOST_POWER_BITS = 1 << 20  # a longer power is rounded


@dataclass(frozen=True, slots=True, eq=False)
class Quantity(NumberLike):
    """A number that says how it is known.

    Arithmetic, powers and comparisons work with numbers and with other quantities. Intervals carry through, a result
    has the weaker method of its operands, and a comparison that the intervals leave open raises an `LmnError`.
    `float`, `int`, `round`, a number's format and any argument that wants a number take its `value`.

    Attributes
    ----------
    value : float or None
        The number or its estimate. It is None where only an interval is known.
    low, high : float
        The ends of the interval. For an exact number they equal `value`, unless rounding or underflow may have cost
        more than nine digits of the number or of its distance from 1. Then they enclose it.
    method : {"exact", "bounded", "sampled", "estimated"}
        A bounded interval is proved. A sampled one is proved to hold with the stated confidence. An estimated one rests
        on the spread that was seen, so its coverage is tested but not proved.
    fraction : Fraction or None
        The number itself, where nothing rounded it.
    interrupted : bool
        Whether it comes from a call that a time limit or Ctrl-C cut short. The interval still holds.

    Examples
    --------
    >>> s = lmn.spectrum(lmn.parse("input x[45]  output f = OR(x)"))
    >>> print(s.probability_true)
    1 − 2.8e-14
    >>> print(sum(s.influences.values()), s.total_influence <= 2)
    2.558e-12 True
    >>> print(2**s.degree, f"{s.total_influence / s.probability_true:.1e}")
    35184372088832 2.6e-12
    """

    value: float | None
    low: float
    high: float
    method: Method
    fraction: Fraction | None = field(default=None, repr=False)
    _enclosure: Enclosure | None = field(default=None, repr=False)  # where it says more than the fields above
    interrupted: bool = field(default=False, repr=False)

    @staticmethod
    def exact(value: float | Fraction | Enclosure) -> Quantity:
        """A computed number. Pass a fraction, or an `Enclosure` of the error, for anything that a float would round."""
        if isinstance(value, Enclosure):
            return Quantity.exact(value.anchor) if value.is_exact else _rounded(value, None)
        if isinstance(value, float):
            return Quantity(value, value, value, "exact")
        if not isinstance(value, Fraction):
            whole = int(value)
            return Quantity(whole, whole, whole, "exact", Fraction(whole))
        nearest = nearest_float(value)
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
            lows, highs = zip(*(term._ends for term in terms), strict=True)  # noqa: SLF001
            return _between(math.fsum(values) if len(values) == len(terms) else None, sum(lows), sum(highs), method)
        if method == "bounded":
            return sum(terms[1:], terms[0])
        return _rounded(sum((term.enclosure for term in terms), Enclosure()), None)

    @staticmethod
    def proved(low: float, high: float) -> Quantity:
        """A number that is proved to lie in an interval."""
        if low != high:
            return Quantity(None, low, high, "bounded")
        return _as_quantity(low) if low == 0 else Quantity.exact(low)  # any other float may have been rounded

    @staticmethod
    def bounded(enclosure: Enclosure) -> Quantity:
        """Like `proved`, for ends that may be too small for floats."""
        if enclosure.is_exact:
            return Quantity.exact(enclosure)
        return Quantity(None, *enclosure.float_ends, "bounded", None, enclosure)

    @staticmethod
    def estimated(value: float, low: float, high: float) -> Quantity:
        """An estimate, with an interval from the spread that was seen."""
        return Quantity(value, low, high, "estimated")

    @staticmethod
    def proportion(hits: int, trials: int, confidence: float, undecided: int = 0) -> Quantity:
        """The Clopper-Pearson interval. `undecided` further trials may or may not have been hits."""
        risk = (1 - confidence) / 2
        most = hits + undecided
        low = beta_quantile(hits, trials - hits + 1, risk) if hits else 0.0
        high = beta_quantile(most + 1, trials - most, 1 - risk) if most < trials else 1.0
        return Quantity(hits / trials if trials and not undecided else None, low, high, "sampled")

    @property
    def number(self) -> float | Fraction:
        """The value, as an int or a fraction where it is one."""
        if self.fraction is not None:
            return self.fraction.numerator if self.fraction.denominator == 1 else self.fraction
        if self.value is None:
            raise LmnError(f"this quantity is only known to lie from {self.low} to {self.high}; use .low and .high")
        return self.value

    @property
    def enclosure(self) -> Enclosure:
        """All that is known of where the number lies, however small it is."""
        if self._enclosure is not None:
            return self._enclosure
        if self.fraction is not None:
            return Enclosure(self.fraction)
        if self.low == self.high:
            return Enclosure(as_fraction(self.low))
        return Enclosure.between(self.low, self.high)

    def scaled(self, factor: float | Fraction, offset: float | Fraction = 0) -> Quantity:
        """`factor * self + offset`."""
        return self * factor + offset

    def as_rounded(self) -> Quantity:
        """For a number that was computed from rounded floats. It has no fraction, unless it is 0."""
        return replace(self, fraction=None, _enclosure=self.enclosure) if self.fraction else self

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
            return _as_quantity(least)
        width = self.high - self.low
        low = max(most - width if self.low > most else self.low, least)
        high = min(least + width if self.high < least else self.high, most)
        if self.method == "bounded":
            return Quantity.proved(low, high)
        return Quantity(None if self.value is None else min(max(self.value, low), high), low, high, self.method)

    def sqrt(self) -> Quantity:
        """The square root, with its interval. `numpy.sqrt` calls this, where `math.sqrt` gives a plain float."""
        return self ** Fraction(1, 2)

    def exp(self) -> Quantity:
        """e to this power, with its interval."""
        return self._mapped(Context.exp, math.exp)

    def log(self) -> Quantity:
        """The natural logarithm, with its interval. It is right even for a number that is too small for a float."""
        if self.enclosure.ends[0] <= 0:
            raise ArgumentError(f"only a positive number has a logarithm, and {self} is not known to be one")
        return self._mapped(Context.ln, math.log)

    def log2(self) -> Quantity:
        """The logarithm to the base 2. See `log`."""
        if self.fraction is not None and self.fraction > 0:
            exponent = self.fraction.numerator.bit_length() - self.fraction.denominator.bit_length()
            if self.fraction == Fraction(2) ** exponent:
                return Quantity.exact(exponent)
        return self.log() / Quantity.exact(2).log()

    def __str__(self) -> str:
        if self.method == "exact":
            return whole_text(self.low) if isinstance(self.low, int) else computed_text(self.enclosure)
        has_estimate = self.value is not None and not isinstance(self.low, int)
        if has_estimate and (text := estimate_text(float(self), self.low, self.high)):
            return text
        interval = interval_text(*(self._enclosure.ends if self._enclosure else (self.low, self.high)))
        # A high end that had to be proved may lie far from the estimate, which then says more than the interval.
        return f"{digits_text(float(self), 2)} {interval}" if has_estimate and self.method == "estimated" else interval

    def __format__(self, spec: str) -> str:
        if (text := padded(str(self), spec)) is not None:
            return text
        if self.value is None:
            if isinstance(self.low, int):
                return formatted_interval(self.low, int(self.high), spec)
            return formatted_interval(*self.enclosure.ends, spec)
        if spec.endswith(WHOLE_FORMATS):
            return format(self.number, spec)
        is_past_floats = self.method == "exact" and self and not _LEAST_FULL_FLOAT < abs(self.value) < 1e308
        if is_past_floats and spec.endswith(FLOAT_FORMATS):
            return formatted_decimal(self.enclosure.ends[1], spec)
        return format(self.value, spec)

    def __add__(self, other: Quantity | float | Fraction) -> Quantity:
        return self._combined(operator.add, other)

    def __mul__(self, other: Quantity | float | Fraction) -> Quantity:
        return self._combined(operator.mul, other)

    def __sub__(self, other: Quantity | float | Fraction) -> Quantity:
        return self._combined(operator.sub, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, divisor: Quantity | float | Fraction) -> Quantity:
        return self._combined(operator.truediv, divisor)

    def __floordiv__(self, divisor: Quantity | float | Fraction) -> Quantity:
        if not isinstance(divisor, Quantity | Real):
            return NotImplemented
        quotient = self / divisor
        low, high = map(math.floor, quotient._ends)
        if quotient.method in ("exact", "bounded"):
            return Quantity.proved(low, high)
        return Quantity(None if quotient.value is None else math.floor(quotient), low, high, quotient.method)

    def __pow__(self, exponent: Quantity | float | Fraction) -> Quantity:
        return _power(self, _as_quantity(exponent)) if isinstance(exponent, Quantity | Real) else NotImplemented

    def __mod__(self, divisor: Quantity | float | Fraction) -> Quantity:
        return self - self // divisor * divisor

    def __divmod__(self, divisor: Quantity | float | Fraction) -> tuple[Quantity, Quantity]:
        return self // divisor, self % divisor

    def __rsub__(self, other: float | Fraction) -> Quantity:
        return -self + other

    def __rtruediv__(self, dividend: float | Fraction) -> Quantity:
        return _as_quantity(dividend) / self if isinstance(dividend, Real) else NotImplemented

    def __rfloordiv__(self, dividend: float | Fraction) -> Quantity:
        return _as_quantity(dividend) // self if isinstance(dividend, Real) else NotImplemented

    def __rmod__(self, dividend: float | Fraction) -> Quantity:
        return _as_quantity(dividend) % self if isinstance(dividend, Real) else NotImplemented

    def __rpow__(self, base: float | Fraction) -> Quantity:
        return _as_quantity(base) ** self if isinstance(base, Real) else NotImplemented

    def __rlshift__(self, number: int) -> Quantity:
        return 2**self * number if isinstance(self.low, int) else NotImplemented

    def __neg__(self) -> Quantity:
        return self * -1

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

    @property
    def _ends(self) -> tuple[Fraction | float, Fraction | float]:
        """The least and the most that it can be, as fractions unless they are infinite."""
        if self.fraction is not None:
            return self.fraction, self.fraction
        low, high = self._enclosure.float_ends if self._enclosure else (self.low, self.high)
        return low if low == -math.inf else Fraction(low), high if high == math.inf else Fraction(high)

    def _mapped(self, of_decimals: Callable[..., Decimal], of_floats: Callable[[float], float]) -> Quantity:
        """Under a function that rises."""
        image = Enclosure.image(of_decimals, self.enclosure)
        return _derived(image, [self], lambda: of_floats(float(self)))

    def _combined(self, operation: Callable[[Any, Any], Any], given: object) -> Quantity:
        if not isinstance(given, Quantity | Real):
            return NotImplemented  # type: ignore[no-any-return]
        other = _as_quantity(given)
        method = _weakest_method((self, other))
        is_division = operation is operator.truediv
        if is_division:
            _require_divisor(other)
        is_whole = isinstance(self.low, int) and isinstance(other.low, int) and not is_division
        if is_whole or method in ("sampled", "estimated"):
            corners = [operation(mine, its) for mine in self._ends for its in dict.fromkeys(other._ends)]  # noqa: SLF001
            values = [
                each if is_whole else nearest_float(each) for each in (self.value, other.value) if each is not None
            ]
            value = operation(*values) if len(values) == 2 else None
            if is_whole:
                low, high = int(min(corners)), int(max(corners))
                is_settled = low == high and method in ("exact", "bounded")
                return Quantity.exact(low) if is_settled else Quantity(value, low, high, method)
            return _between(value, min(corners), max(corners), method)
        if is_division:
            result = self.enclosure * other.enclosure.reciprocal()
        else:
            result = operation(self.enclosure, other.enclosure)
        if method == "bounded":
            return Quantity.bounded(result)
        if self.fraction is None or other.fraction is None:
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
    if isinstance(number, Fraction):
        return Quantity.exact(number)
    if not math.isfinite(number):
        raise ArgumentError(f"a quantity cannot be combined with {number}")
    meant = as_fraction(number)
    return Quantity.exact(meant) if is_spelled_out(number) else _rounded(Enclosure(meant), None)


def _between(value: float | None, least: Fraction | float, most: Fraction | float, method: Method) -> Quantity:
    """With the ends rounded outwards to floats, and the value between them."""
    low, high = float_below(least), 0.0 - float_below(-most)
    return Quantity(None if value is None else min(max(value + 0.0, low), high), low, high, method)


def _derived(result: Enclosure, operands: list[Quantity], estimate: Callable[[], float]) -> Quantity:
    """A function of some quantities, from its enclosure. `estimate` applies it to their values."""
    method = _weakest_method(operands)
    if method == "bounded":
        return Quantity.bounded(result)
    if method != "exact":
        has_value = all(each.value is not None for each in operands)
        return _between(estimate() if has_value else None, *result.float_ends, method)
    low, high = result.ends
    is_whole = low == high and low in (0, 1) and all(each.fraction is not None for each in operands)
    return Quantity.exact(Fraction(low)) if is_whole else _rounded(result, None)


def _require_divisor(divisor: Quantity) -> None:
    if not divisor and divisor.method == "exact":
        raise ZeroDivisionError("division by zero")
    low, high = divisor.enclosure.ends
    if low <= 0 <= high:
        raise LmnError(f"the divisor {divisor} may be 0, so nothing bounds the quotient; divide by its .value or .high")


def _power(base: Quantity, exponent: Quantity) -> Quantity:
    power = exponent.fraction
    if power == 0 or base.fraction == 1:
        return Quantity.exact(1)
    if exponent.low < 0:
        _require_divisor(base)
    if power is not None and power.denominator == 1:
        base = base if power % 2 else abs(base)  # on which the power is monotone
    elif base.enclosure.ends[0] < 0:
        raise ArgumentError(f"{base} may be negative, so its exponent must be one whole number, and not {exponent}")
    operands = [base, exponent]
    parts = (base.low, base.high) if base.fraction is None else base.fraction.as_integer_ratio()
    bits = max((part.bit_length() for part in parts if isinstance(part, int)), default=0) + 1
    is_short = max(-exponent.low, exponent.high) <= _MOST_POWER_BITS // bits
    if is_short and isinstance(base.low, int) and isinstance(exponent.low, int) and exponent.low >= 0:
        corners = [each**times for each in (base.low, base.high) for times in (exponent.low, exponent.high)]
        method = _weakest_method(operands)
        if method in ("exact", "bounded"):
            return Quantity.proved(min(corners), max(corners))
        value = None if base.value is None or exponent.value is None else base.value**exponent.value
        return Quantity(value, min(corners), max(corners), method)
    if is_short and base.fraction is not None and power is not None:
        root = rational_root(base.fraction, power.denominator)
        if root is not None:
            return Quantity.exact(root**power.numerator)

    def raised(context: Context, number: Decimal, times: Decimal) -> Decimal:
        return Decimal(1) if number == 1 or not times else context.power(number, times)

    return _derived(
        Enclosure.image(raised, base.enclosure, exponent.enclosure),
        operands,
        lambda: float(raised(UP, Decimal(float(base)), Decimal(float(exponent)))),
    )


def _weakest_method(quantities: Iterable[Quantity]) -> Method:
    return max({each.method for each in quantities}, key=get_args(Method).index)


def _keeps_its_digits(nearest: float) -> bool:
    return _LEAST_FULL_FLOAT < abs(nearest) < math.inf and abs(abs(nearest) - 1) > _CLEAR_OF_ONE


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
