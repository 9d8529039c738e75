"""A number that says how it is known."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from .errors import LmnError

Method = Literal["exact", "sampled", "bounded"]
DEFAULT_CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Quantity:
    """`exact`: low == value == high. `sampled`: [low, high] holds the truth with the stated confidence, and
    `value` is None where the samples only bracket it. `bounded`: [low, high] is proved and `value` is None.
    """

    value: float | None
    low: float
    high: float
    method: Method

    @staticmethod
    def exact(value: float) -> Quantity:
        return Quantity(value, value, value, "exact")

    @staticmethod
    def proved(low: float, high: float) -> Quantity:
        return Quantity.exact(low) if low == high else Quantity(None, low, high, "bounded")

    @staticmethod
    def proportion(hits: int, trials: int, confidence: float, undecided: int = 0) -> Quantity:
        """The Clopper-Pearson interval. `undecided` further trials may or may not have been hits."""
        from scipy.special import betaincinv  # slow to import, and exact results never need it

        error, most = (1 - confidence) / 2, hits + undecided
        low = float(betaincinv(hits, trials - hits + 1, error)) if hits else 0.0
        high = float(betaincinv(most + 1, trials - most, 1 - error)) if most < trials else 1.0
        return Quantity(hits / trials if trials and not undecided else None, low, high, "sampled")

    def scaled(self, factor: float, offset: float = 0) -> Quantity:
        low, high = sorted((offset + factor * self.low, offset + factor * self.high))
        return Quantity(None if self.value is None else offset + factor * self.value, low, high, self.method)

    def __float__(self) -> float:
        if self.value is None:
            raise LmnError(f"this quantity is only known to lie from {self.low} to {self.high}; use .low and .high")
        return float(self.value)

    def __str__(self) -> str:
        """Short text whose interval is rounded outwards, so that it still holds."""
        if self.method == "exact":
            return str(self.low) if isinstance(self.low, int) else f"{self.low:.4g}"
        if isinstance(self.low, int):
            return f"[{self.low}, {self.high}]"
        if self.value is None:
            return f"[{_outwards(self.low, up=False)}, {_outwards(self.high, up=True)}]"
        if self.value == self.low == 0:
            return f"<{_outwards(self.high, up=True)}"
        places = max(0, math.ceil(-math.log10((self.high - self.low) / 4 or 1)))
        shown = round(self.value, places)
        margin = math.ceil(max(self.high - shown, shown - self.low) * 10**places) / 10**places
        return f"{shown:.{places}f} ±{margin:.{places}f}"


def _outwards(end: float, up: bool) -> str:
    scale = 10 ** max(0, 1 - math.floor(math.log10(abs(end)))) if end else 1
    return f"{(math.ceil if up else math.floor)(end * scale) / scale:.8g}"
