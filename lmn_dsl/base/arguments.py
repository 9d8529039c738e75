"""Checks on the numbers that users pass, shared by the whole API."""

import math
import reprlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Rational, Real
from typing import Any, SupportsFloat

from . import limits
from .errors import ArgumentError

# A fraction is simple if its numerator times its denominator is at most this. Few floats are that near one by chance.
_SIMPLE_IN_DOUBLE_PRECISION = 10**12
_SIMPLE_IN_SINGLE_PRECISION = 10**4


class Computed(ABC):
    """A result that may be passed wherever a number is wanted."""

    __slots__ = ()

    @property
    @abstractmethod
    def number(self) -> float | Fraction:
        """What it then stands for. A whole number is an int."""


class _RoundedFraction(float):
    """A float that remembers the fraction behind it, so that an argument stays exact through code that takes floats."""

    fraction: Fraction

    def __repr__(self) -> str:
        return str(self.fraction)

    def __format__(self, spec: str) -> str:
        """Below the normal floats, the digits come from the fraction."""
        if spec and abs(self) < sys.float_info.min:
            return format((Decimal(self.fraction.numerator) / self.fraction.denominator).normalize(), spec)
        return super().__format__(spec)


def _plain(value: Any) -> Any:
    return value.number if isinstance(value, Computed) else value


def as_float(number: Fraction) -> float:
    """The nearest float from which `as_fraction` gets the number back. It is 0 or 1 only if the number is."""
    nearest = float(number)
    if as_fraction(nearest) == number:
        return nearest
    if nearest in (0, 1):
        nearest = math.nextafter(nearest, math.inf if number > nearest else -math.inf)
    rounded = _RoundedFraction(nearest)
    rounded.fraction = number
    return rounded


def argument_text(number: float) -> str:
    """What to type after an option to get this very number back."""
    exact = as_fraction(number)
    return repr(number) if Fraction(repr(number)) == exact else str(exact)


def as_fraction(number: SupportsFloat) -> Fraction:
    """The number that was meant. A float stands for its simplest spelling, such as 1/30, 0.123456 or 2**-70.

    This is the one rule for every float that a user passes.
    """
    if type(number) is float:  # the usual case, which the checks below would slow
        return _simplest_spelling(number, _SIMPLE_IN_DOUBLE_PRECISION)
    number = _plain(number)
    if isinstance(number, _RoundedFraction):
        return number.fraction
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Decimal):
        return Fraction(number)
    if getattr(number, "itemsize", 8) < 8:  # NumPy's float32, which rounds and prints in its own precision
        return _simplest_spelling(number, _SIMPLE_IN_SINGLE_PRECISION)
    return _simplest_spelling(float(number), _SIMPLE_IN_DOUBLE_PRECISION)


@lru_cache(maxsize=256, typed=True)  # every output of a circuit asks about the same few rates
def _simplest_spelling(rounded: Any, simple_size: int) -> Fraction:
    """Of its binary value, the decimal that it prints as and a simple fraction, the one with the fewest digits."""
    binary = Fraction(float(rounded))
    decimal = Decimal(str(rounded))
    decimal_size = int("".join(map(str, decimal.as_tuple().digits)))
    if binary:
        fraction = binary.limit_denominator(max(math.isqrt(simple_size // abs(binary)), 1))
        size = abs(fraction.numerator) * fraction.denominator
        if size <= min(simple_size, decimal_size) and type(rounded)(fraction) == rounded:
            return fraction
    return binary if abs(binary.numerator) <= decimal_size else Fraction(decimal)


def is_spelled_out(number: SupportsFloat) -> bool:
    """Whether a float's spelling is short, as that of 0.1 is. One that fills the float, as √2 does, was rounded."""
    if isinstance(number, _RoundedFraction):
        return True
    numerator, denominator = as_fraction(number).as_integer_ratio()
    size = abs(numerator) * denominator
    scale = math.gcd(size, 10 ** size.bit_length())  # the powers of two and five, which only move the point
    return size <= _SIMPLE_IN_DOUBLE_PRECISION * scale


def exact_number(name: str, value: object) -> int | Fraction:
    """A weight, a threshold or a coefficient. Only a value of a whole type gives an int."""
    value = _plain(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Decimal) and value.is_finite():
        limits.require_at_most(abs(value.adjusted()), limits.INTEGER_BITS, f"digits in {name}")
        return as_fraction(value)
    if isinstance(value, Rational) or (isinstance(value, Real) and math.isfinite(value)):
        return as_fraction(value)
    raise ArgumentError(f"{name} must be a number, not {reprlib.repr(value)}")


def whole_number(name: str, value: object, least: int = 0) -> int:
    value = _plain(value)
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ArgumentError(f"{name} must be a whole number of at least {least}, not {reprlib.repr(value)}")
    return int(value)


def draw_count(name: str, value: object, least: int = 1) -> int:
    count = whole_number(name, value, least)
    limits.require_at_most(count, limits.DRAWS, name)
    return count


def probability(name: str, value: object) -> float:
    return as_float(exact_probability(name, value))


def exact_probability(name: str, value: object) -> Fraction:
    return _fraction_up_to_one(name, value, least=0)


def correlation(name: str, value: object) -> Fraction:
    return _fraction_up_to_one(name, value, least=-1)


def _fraction_up_to_one(name: str, value: object, least: int) -> Fraction:
    value = _plain(value)
    if not isinstance(value, Real) or value < least or not value <= 1:  # written so that NaN fails
        raise ArgumentError(f"{name} must be a number from {least} to 1, not {reprlib.repr(value)}")
    return as_fraction(value)


def proper_fraction(name: str, value: object) -> float:
    value = _plain(value)
    if not isinstance(value, Real) or value <= 0 or not value < 1:
        raise ArgumentError(f"{name} must be a number above 0 and below 1, not {reprlib.repr(value)}")
    return as_float(as_fraction(value))


def several(given: object) -> list[Any]:
    """A list, from one value or from an iterable of them."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
