"""Whether a symmetric function is within ε of a polynomial of some degree, by Remez's exchange in whole numbers.

By Minsky and Papert's symmetrization, the polynomial may as well be one in the number of ones.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..base.meter import Meter

_WORK_PER_POINT = 2000


class DegreeVerdict(NamedTuple):
    """A polynomial's values, or a dual polynomial that rules out its degree; each over a common denominator."""

    is_reached: bool
    numerators: Sequence[int]
    denominator: int


def decide_symmetric(values: Sequence[int], epsilon: Fraction, degree: int, meter: Meter) -> DegreeVerdict | None:
    """`values` are by count, and there are at least degree + 2. Returns None past the budget."""
    from flint import fmpz_poly  # only approximate degrees need it

    reference = _chebyshev_points(len(values), degree + 2)
    bits = len(reference) * len(values).bit_length()
    while meter.try_spend(len(values) * (_WORK_PER_POINT + len(reference) * (30 + bits // 8))):
        # The weights of the divided difference alternate in sign, and annihilate every polynomial of this degree.
        vanishing = math.prod((fmpz_poly([-point, 1]) for point in reference), start=fmpz_poly([1]))
        derivative = vanishing.derivative()
        slopes = [int(derivative(point)) for point in reference]
        multiple = math.lcm(*slopes)
        weights = {point: multiple // slope for point, slope in zip(reference, slopes, strict=True)}
        norm = sum(map(abs, weights.values()))
        correlation = sum(weight * values[point] for point, weight in weights.items())
        orientation = -1 if correlation < 0 else 1
        if abs(correlation) > epsilon * norm:
            return DegreeVerdict(False, [orientation * weights.get(count, 0) for count in range(len(values))], norm)

        # Lagrange's formula for the polynomial that misses each reference point by correlation / norm.
        polynomial = fmpz_poly([0])
        for point, weight in weights.items():
            factor = weight * norm * values[point] - abs(weight) * correlation
            polynomial += vanishing // fmpz_poly([-point, 1]) * factor
        scale = multiple * norm
        numerators = [int(polynomial(count)) for count in range(len(values))]
        errors = [value * scale - numerator for value, numerator in zip(values, numerators, strict=True)]
        if max(map(abs, errors)) <= epsilon * scale:
            return DegreeVerdict(True, numerators, scale)
        levelled = multiple * abs(correlation)
        is_positive = {count: error > 0 for count, error in enumerate(errors) if abs(error) > levelled}
        is_positive |= {point: orientation * weight > 0 for point, weight in weights.items()}
        reference = _alternating_peaks(errors, is_positive, len(reference))
    return None


def _chebyshev_points(points: int, count: int) -> list[int]:
    """So many of the first numbers, denser towards both ends."""
    spare = points - count
    return [at + round(spare * (1 - math.cos(math.pi * at / (count - 1))) / 2) for at in range(count)]


def _alternating_peaks(errors: Sequence[int], is_positive: dict[int, bool], count: int) -> list[int]:
    """So many candidates with alternating signs and large errors, the largest among them."""

    def size(point: int) -> int:
        return abs(errors[point])

    peaks: list[int] = []
    for point in sorted(is_positive):
        if peaks and is_positive[point] == is_positive[peaks[-1]]:
            peaks[-1] = max(peaks[-1], point, key=size)
        else:
            peaks.append(point)
    while len(peaks) > count:
        lowest = peaks.index(min(peaks, key=size))
        if len(peaks) == count + 1 or lowest in (0, len(peaks) - 1):
            peaks.remove(min(peaks[0], peaks[-1], key=size))
        else:
            peaks[lowest - 1 : lowest + 2] = [max(peaks[lowest - 1], peaks[lowest + 1], key=size)]
    return peaks
