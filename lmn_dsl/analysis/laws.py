"""Names the law that a measure follows, where one clearly predicts values that it was not fitted to."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.quantity import Quantity
from ..engine.terms import Reals

LawName = Literal["power", "exponential", "affine", "logarithmic", "bounded"]

_LEAST_POINTS = 5
_MOST_ERROR = 0.03  # of a prediction, as a share of how far the measure moves over the held-out values
_CLEAR_MARGIN = 3  # every other law must miss by so many times more
_ROUNDING = 1e-9


class _Form(NamedTuple):
    """A law as a straight line, between a feature of the parameter and the measure or its logarithm."""

    name: LawName
    feature: Callable[[Reals], Reals]
    is_multiplicative: bool
    term: str  # how the feature is written, for a parameter {}


# Where several fit exactly, as a power and an affine law do for n itself, the first is named.
_FORMS = (
    _Form("power", np.log, True, "{}"),
    _Form("exponential", lambda n: n, True, "{}"),
    _Form("affine", lambda n: n, False, "·{}"),
    _Form("logarithmic", np.log, False, "·ln {}"),
    _Form("bounded", lambda n: 1 / np.sqrt(n), False, "/√{}"),
    _Form("bounded", lambda n: 1 / n, False, "/{}"),
    _Form("bounded", lambda n: 1 / n**2, False, "/{}²"),
    _Form("bounded", lambda n: np.exp2(-n), False, "/2^{}"),
)
_POWER = 0


@dataclass(frozen=True)
class Law:
    """How a measure follows a family's parameter n. It is a fit to the values swept, and no proof for larger ones.

    Attributes
    ----------
    name : {"power", "exponential", "affine", "logarithmic", "bounded"}
    constant, rate : float
        The law is `constant * n**rate`, `constant * rate**n`, `constant + rate * n` or `constant + rate * ln(n)`.
        A bounded measure tends to `constant`.

    Examples
    --------
    >>> def parity(n):
    ...     return lmn.parse(f"input x[{2 * n + 1}]  output f = XOR(x)")
    >>> law = lmn.sweep(parity, "n", range(1, 7), only="spectrum").law()
    >>> law.name, law.formula("n"), round(float(law.predict(100)))
    ('affine', '1 + 2·n', 201)
    """

    name: LawName
    constant: float
    rate: float
    _form: int  # its place among the forms

    def predict(self, values: ArrayLike) -> Reals:
        """The law at positive values of the parameter."""
        form = _FORMS[self._form]
        feature = form.feature(np.asarray(values, np.float64))
        if not form.is_multiplicative:
            return self.constant + self.rate * feature
        slope = self.rate if self.name == "power" else np.log(self.rate)
        return np.asarray(np.exp(np.log(self.constant) + slope * feature))

    def formula(self, parameter: str) -> str:
        """The law as text."""
        if self.name == "power":
            return f"{self.constant:.3g}·{parameter}^{self.rate:z.2f}"
        if self.name == "exponential":
            return f"{self.constant:.3g}·{self.rate:.3g}^{parameter}"
        constant = f"{round(self.constant, 9):z.3g}"
        if not self.rate:
            return constant
        term = f"{abs(self.rate):.3g}{_FORMS[self._form].term.format(parameter)}"
        return f"{constant} {'+' if self.rate > 0 else '−'} {term}"


def find_law(series: Mapping[int, Quantity]) -> Law | None:
    """Fits each law to the middle third of the values, and judges it on the last third.

    The first third is left out, since small members of a family rarely follow its law yet.
    """
    points = sorted(series.items())
    if len(points) < _LEAST_POINTS:
        return None
    upper_half = len(points) - len(points) // 2
    points = points[min(len(points) // 3, len(points) - 4) :]
    if any(n <= 0 or not _is_full_float(each) for n, each in points):
        return None
    ns, values, lows, highs = np.array([(n, each.value, each.low, each.high) for n, each in points], np.float64).T
    if highs.max() - lows.min() <= _ROUNDING * highs.max():
        return Law("bounded", float(values[-1]), 0.0, len(_FORMS) - 1)
    if lows.min() <= 0:
        return None

    misses = [_miss(form, ns, (values, lows, highs)) for form in range(len(_FORMS))]
    winner = min(range(len(_FORMS)), key=lambda form: max(misses[form].most, _ROUNDING))
    if misses[winner].most > _ROUNDING:
        rivals = [miss for miss, form in zip(misses, _FORMS, strict=True) if form.name != _FORMS[winner].name]
        # A power times or over a logarithm is never named, but it must not pass for a plain power.
        for factor in (np.log(ns), 1 / np.log(ns)) if ns[0] > 1 else ():
            rivals.append(_miss(_POWER, ns, (values * factor, lows * factor, highs * factor)))
        movement = abs(np.log(values[-1] / values[_fitted_count(ns) - 1]))
        if misses[winner].most > min(_MOST_ERROR * movement, *(rival.least / _CLEAR_MARGIN for rival in rivals)):
            return None
    return _fit(winner, ns[-upper_half:], values[-upper_half:])


def _is_full_float(quantity: Quantity) -> bool:
    """Whether it has a value, and one that has neither underflowed nor overflowed."""
    if quantity.value is None:
        return False
    is_zero = quantity.value == 0 and (quantity.method != "exact" or not quantity)
    return is_zero or sys.float_info.min <= abs(quantity.value) <= sys.float_info.max


class _Miss(NamedTuple):
    """The largest relative error on the held-out values, as far as their intervals tell."""

    least: float
    most: float


def _fitted_count(ns: Reals) -> int:
    return (len(ns) + 1) // 2


def _miss(form: int, ns: Reals, measured: tuple[Reals, Reals, Reals]) -> _Miss:
    """`measured` has the values, the low ends and the high ends."""
    split = _fitted_count(ns)
    law = _fit(form, ns[:split], measured[0][:split])
    if law is None:
        return _Miss(np.inf, np.inf)
    values, lows, highs = (each[split:] for each in measured)
    with np.errstate(over="ignore"):
        predicted = law.predict(ns[split:])
        above = (predicted - highs) / values
        below = (lows - predicted) / values
    return _Miss(max(above.max(), below.max(), 0), np.maximum(-above, -below).max())


def _fit(form_number: int, ns: Reals, values: Reals) -> Law | None:
    """By least squares. None where floats cannot hold the fit."""
    form = _FORMS[form_number]
    features = form.feature(ns)
    targets = np.log(values) if form.is_multiplicative else values
    centred = features - features.mean()
    with np.errstate(all="ignore"):
        rate = centred @ (targets - targets.mean()) / (centred @ centred)
        constant = targets.mean() - rate * features.mean()
        if form.is_multiplicative:
            constant = np.exp(constant)
        if form.name == "exponential":
            rate = np.exp(rate)
    if not np.isfinite([constant, rate]).all() or (form.is_multiplicative and not constant):
        return None
    return Law(form.name, float(constant), float(rate), form_number)
