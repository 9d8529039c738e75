"""Brackets the weight above each level, from the low levels and from averages over all levels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..base.quantity import Quantity
from ..engine.terms import Reals

_ROUNDING = 1e-9  # relative to a curve's top, so that dividing by a tiny difference cannot tighten a bound


class Average(NamedTuple):
    """The sum of W^k curve[k] lies from `low` to `high`. The curve starts at 0 and never falls."""

    curve: Reals
    low: float
    high: float


def bracket_tails(inputs: int, levels: Sequence[Quantity], averages: Iterable[Average]) -> tuple[Reals, Reals]:
    """The least and the most that W^{>d} can be, for d from 0 to n, given levels 0, 1, ... and the averages.

    The weights add up to 1. So an average is least if all that is not known to lie lower sits just above the known
    levels, but for the tail, which sits just above d; it is most if the tail sits at n and the rest at d.
    """
    lows = np.array([weight.low for weight in levels])
    highs = np.array([weight.high for weight in levels])
    known = len(levels)
    least = np.zeros(inputs + 1)
    most = np.ones(inputs + 1)
    least[:known] = 1 - np.cumsum(highs)
    most[:known] = 1 - np.cumsum(lows)
    for curve, low, high in averages:
        slack = _ROUNDING * curve[-1]
        for base in range(min(known, inputs) + 1):
            spare = high - curve[base] + (highs[:base] * (curve[base] - curve[:base])).sum()
            np.minimum(most[:-1], _ratio(spare + slack, curve[1:] - curve[base], 1), out=most[:-1])
        lower = sum(weight * np.maximum(curve - curve[level], 0) for level, weight in enumerate(lows))
        np.maximum(least, _ratio(low - curve + lower - slack, curve[-1] - curve, 0), out=least)
    most[-1] = 0
    most = np.maximum(np.minimum.accumulate(most), 0)
    return np.clip(np.maximum.accumulate(least[::-1])[::-1], 0, most), most


def _ratio(numerators: Reals | float, denominators: Reals, otherwise: float) -> Reals:
    fallback = np.full(len(denominators), float(otherwise))
    return np.asarray(np.divide(numerators, denominators, out=fallback, where=denominators > _ROUNDING))


def survival_curves(inputs: int, free: int) -> Reals:
    """Row t is, for each k, the probability that t or more of `free` random inputs lie among k given ones."""
    sizes = np.arange(inputs + 1)
    chances = np.zeros((free + 1, inputs + 1))
    chances[0] = 1
    for drawn in range(free):
        moved = chances * np.maximum(sizes - np.arange(free + 1)[:, None], 0) / (inputs - drawn)
        chances -= moved
        chances[1:] += moved[:-1]
    return np.maximum.accumulate(np.clip(np.cumsum(chances[::-1], axis=0)[::-1], 0, 1), axis=1)
