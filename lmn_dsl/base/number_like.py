"""The part of Python's protocol for numbers that follows from a value, an interval and a few operations."""

import math
from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from numbers import Real
from typing import Any, Self

from .arguments import Computed


@Real.register
class NumberLike(Computed):
    __slots__ = ()

    value: float | None
    low: float
    high: float

    @classmethod
    @abstractmethod
    def _of(cls, number: float | Fraction) -> Self: ...

    @abstractmethod
    def __add__(self, other: Self | float | Fraction) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Self | float | Fraction) -> Self: ...

    @abstractmethod
    def __sub__(self, other: Self | float | Fraction) -> Self: ...

    @abstractmethod
    def __truediv__(self, divisor: Self | float | Fraction) -> Self: ...

    @abstractmethod
    def __floordiv__(self, divisor: Self | float | Fraction) -> Self: ...

    @abstractmethod
    def __pow__(self, exponent: Self | float | Fraction) -> Self: ...

    @property
    def real(self) -> Self:
        """Itself, as for any real number."""
        return self

    @property
    def imag(self) -> int:
        """0, as for any real number."""
        return 0

    def __pos__(self) -> Self:
        return self

    def __neg__(self) -> Self:
        return self * -1

    def __mod__(self, divisor: Self | float | Fraction) -> Self:
        return self - self // divisor * divisor

    def __divmod__(self, divisor: Self | float | Fraction) -> tuple[Self, Self]:
        return self // divisor, self % divisor

    def __rsub__(self, other: float | Fraction) -> Self:
        return -self + other

    def __rtruediv__(self, dividend: float | Fraction) -> Self:
        return self._of(dividend) / self if isinstance(dividend, Real) else NotImplemented

    def __rfloordiv__(self, dividend: float | Fraction) -> Self:
        return self._of(dividend) // self if isinstance(dividend, Real) else NotImplemented

    def __rmod__(self, dividend: float | Fraction) -> Self:
        return self._of(dividend) % self if isinstance(dividend, Real) else NotImplemented

    def __rpow__(self, base: float | Fraction) -> Self:
        return self._of(base) ** self if isinstance(base, Real) else NotImplemented

    def __rlshift__(self, number: int) -> Self:
        return self._of(2) ** self * number if isinstance(self.low, int) else NotImplemented

    def __bool__(self) -> bool:
        return not self.low == self.high == 0

    def __float__(self) -> float:
        return float(self.number if self.value is None else self.value)

    def __int__(self) -> int:
        return int(self._rounded_by(math.trunc))

    __trunc__ = __int__

    def __floor__(self) -> int:
        return int(self._rounded_by(math.floor))

    def __ceil__(self) -> int:
        return int(self._rounded_by(math.ceil))

    def __round__(self, digits: int | None = None) -> Any:
        if digits is None:
            return self._rounded_by(round)
        return self._rounded_by(lambda number: round(number if isinstance(number, int) else float(number), digits))

    def __index__(self) -> int:
        number = None if self.value is None else self.number
        if not isinstance(number, int):
            raise TypeError(f"the quantity {self} is not one whole number")
        return number

    def _rounded_by(self, rounding: Callable[[Any], Any]) -> Any:
        """The value rounded. An interval with no value serves if both its ends round alike."""
        if self.value is None and rounding(self.low) == rounding(self.high):
            return rounding(self.low)
        return rounding(self.number)
