"""The part of Python's protocol for numbers that follows from a value and an interval: conversions and rounding."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, Self

from .arguments import Computed


@Real.register
class NumberLike(Computed):
    __slots__ = ()

    value: float | None
    low: float
    high: float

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
