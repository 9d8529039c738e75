"""Sums over all coefficients: the spectral norm, the sparsity and the entropy."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.enclosure import ROUNDOFF, UNDERFLOW, UP, Enclosure
from ..base.quantity import Method, Quantity
from ..engine.biased import exact_transform, row_weights
from ..engine.terms import Reals
from .basis import square_root
from .parts.base import Part, binomials
from .parts.biased_table import BiasedTablePart
from .parts.composite import shares
from .parts.diagram import DiagramPart
from .parts.fold import fold
from .parts.table import TablePart

_MOST_OUTER_VARIABLES = 12
_MOST_EXACT_LOGARITHMS = 64
_LARGEST_FLOAT = Decimal("1e300")


class Norms(NamedTuple):
    spectral_norm: Quantity
    sparsity: Quantity
    entropy: Quantity


class _CoefficientSums(NamedTuple):
    """Over some coefficients c that are not 0."""

    sets: int
    magnitudes: Enclosure
    squares: Enclosure
    information: Enclosure  # the sum of -c² log2 c²

    def plus(self, other: _CoefficientSums) -> _CoefficientSums:
        return _CoefficientSums(
            self.sets + other.sets,
            self.magnitudes + other.magnitudes,
            self.squares + other.squares,
            self.information + other.information,
        )

    def times(self, other: _CoefficientSums) -> _CoefficientSums:
        """Over all products of one coefficient of each."""
        return _CoefficientSums(
            self.sets * other.sets,
            self.magnitudes * other.magnitudes,
            self.squares * other.squares,
            self.information * other.squares + other.information * self.squares,
        )


_NONE = _CoefficientSums(0, Enclosure(), Enclosure(), Enclosure())


def exact_norms(part: Part, is_boolean: bool) -> Norms | None:
    """Where all coefficients can be listed, are equal within a level, or are products of those of a few parts."""
    sums = fold(part, _of_leaf, _of_diagram)  # without the empty set
    if sums is None:
        return None
    sums = sums.plus(_of_coefficient(part.mean))
    entropy = sums.information
    if sums.sets <= 1:
        entropy = Enclosure()
    elif not is_boolean:  # its squares must be scaled to add up to 1
        entropy = sums.information * sums.squares.reciprocal() + _log2(sums.squares)
    low, high = sums.magnitudes.ends
    if high < _LARGEST_FLOAT:
        norm = Quantity.exact(sums.magnitudes)
    else:
        norm = Quantity.proved(math.floor(low), math.ceil(high))
    return Norms(norm, Quantity.exact(sums.sets), Quantity.exact(entropy.at_least(0)))


def bounded_norms(levels: Sequence[Quantity], inputs: int, energy: Quantity, largest: float, method: Method) -> Norms:
    """From the level weights, their sum, and a bound on every coefficient's magnitude.

    Each is greatest where every level's weight is spread evenly over its sets, and least where all coefficients that
    are not 0 have the largest magnitude.
    """
    most_sets = 0
    most_norm = Decimal(0)
    most_entropy = 0.0
    for sets, weight in zip(binomials(inputs), levels, strict=False):
        high = weight.enclosure.ends[1]
        if high > 0:
            most_sets += sets
            most_norm = UP.add(most_norm, UP.sqrt(UP.multiply(_leading(sets).ends[1], high)).next_plus(UP))
            share = min(max(weight.high, UNDERFLOW) / max(energy.low, UNDERFLOW), 1 if sets > 2 else sets / math.e)
            most_entropy += share * (math.log2(sets) - math.log2(share))
    least_norm = energy.low / largest * (1 - 1e-12) if largest else 0.0
    sets_by_norm = math.ceil(least_norm / largest) if largest else 0
    weighted_levels = sum(each.low > 0 for each in levels)
    least_sets = min(max(sets_by_norm, weighted_levels), most_sets)
    least_entropy = max(math.log2(least_norm / largest), 0.0) if least_norm else 0.0
    most_entropy = min(most_entropy, math.log2(max(most_sets, 1))) * (1 + 1e-9)
    if most_norm < _LARGEST_FLOAT:
        norm = Quantity(None, least_norm, float(most_norm) * (1 + 1e-12), method)
    else:
        norm = Quantity(None, math.floor(least_norm), math.ceil(most_norm), method)
    return Norms(
        norm, Quantity(None, least_sets, most_sets, method), Quantity(None, least_entropy, most_entropy, method)
    )


def _of_leaf(part: Part) -> _CoefficientSums | None:
    if isinstance(part, TablePart):
        return _of_magnitudes(*part.magnitudes(), is_rational=True)
    if part.source == "symmetry":
        levels = islice(zip(binomials(part.inputs), part.levels, strict=False), 1, None)
        return reduce(_CoefficientSums.plus, (_of_even_level(sets, weight) for sets, weight in levels), _NONE)
    if isinstance(part, BiasedTablePart) and not part.has_precise_terms:
        return None
    terms = part.terms(part.inputs, precise=True)
    weights = terms.weights[len(terms.levels[0].weights) :]
    magnitudes, counts = np.unique(np.abs(weights[weights != 0]), return_counts=True)
    return _of_magnitudes(magnitudes, counts, terms.scale, terms.is_rational)


def _of_diagram(part: DiagramPart, of_children: Iterator[_CoefficientSums | None]) -> _CoefficientSums | None:
    """A coefficient is one of the outer function, in its parts less their means, times one of each part that it has."""
    children = [child.part for child in part.composite.children]
    if len(children) > _MOST_OUTER_VARIABLES:
        return None
    inner = list(of_children)
    if None in inner:
        return None
    chances = [shares(1, child.mean) for child in reversed(children)]  # the last layer is a row's lowest bit
    signs = np.where(part.composite.diagram.values(), -1, 1)
    numerators = exact_transform(signs, [(if_false, if_true) for if_false, if_true, _ in chances])
    numerators *= row_weights([(1, whole // 2) for _, _, whole in chances])
    denominator = math.prod(whole for _, _, whole in chances)
    sums = [_NONE, *(_of_coefficient(Fraction(numerator, denominator)) for numerator in numerators[1:])]
    for own in reversed(inner):
        assert own is not None
        pairs = zip(sums[::2], sums[1::2], strict=True)
        sums = [without.plus(within.times(own)) if within.sets else without for without, within in pairs]
    return sums[0]


def _of_coefficient(coefficient: Fraction, count: int = 1) -> _CoefficientSums:
    if not coefficient:
        return _NONE
    square = Enclosure(coefficient**2)
    return _CoefficientSums(count, Enclosure(count * abs(coefficient)), square * count, -_log2(square) * square * count)


def _of_magnitudes(magnitudes: Reals, counts: NDArray[np.integer], scale: int, is_rational: bool) -> _CoefficientSums:
    """So many coefficients have each of these magnitudes, divided by the scale."""
    if not len(counts):
        return _NONE
    if is_rational and len(counts) <= _MOST_EXACT_LOGARITHMS:
        pairs = zip(magnitudes.tolist(), counts.tolist(), strict=True)
        return reduce(
            _CoefficientSums.plus, (_of_coefficient(Fraction(int(each), scale), count) for each, count in pairs)
        )
    # In units of the largest, so that no square underflows that matters.
    ratios = magnitudes / magnitudes.max()
    weights = counts * ratios**2
    totals = (math.fsum(each) for each in (counts * ratios, weights, -2 * weights * np.log2(ratios)))
    sums = _CoefficientSums(int(counts.sum()), *(Enclosure.around(total, 256 * ROUNDOFF * total) for total in totals))
    sums = sums.times(_of_coefficient(Fraction(float(magnitudes.max())) / scale))
    if is_rational:
        total = sum(int(each) * count for each, count in zip(magnitudes.tolist(), counts.tolist(), strict=True))
        return sums._replace(magnitudes=Enclosure(Fraction(total, scale)))
    return sums


def _of_even_level(sets: int, weight: Enclosure) -> _CoefficientSums:
    """All of so many sets have coefficients of one magnitude."""
    if not weight.ends[1]:
        return _NONE
    if weight.is_exact:
        magnitude = square_root(Enclosure(weight.anchor / sets))
        if magnitude.is_exact:
            return _of_coefficient(magnitude.anchor, sets)
    magnitudes = square_root(_leading(sets) * weight)
    return _CoefficientSums(sets, magnitudes, weight, -_log2(weight * _leading(sets).reciprocal()) * weight)


def _log2(number: Enclosure) -> Enclosure:
    """Of a positive number. That of a power of two is exact, and one near 0 keeps its digits."""
    numerator, denominator = number.anchor.as_integer_ratio()
    if number.is_exact and numerator.bit_count() == denominator.bit_count() == 1:
        return Enclosure(Fraction(numerator.bit_length() - denominator.bit_length()))
    if abs(number.ends[0] - 1) < Decimal("1e-12"):
        return (number - 1) * Enclosure.around(1 / math.log(2), 1e-11)
    low, high = map(_float_log2, number.ends)
    return Enclosure.between(low - 16 * ROUNDOFF * abs(low), high + 16 * ROUNDOFF * abs(high))


def _float_log2(number: Decimal) -> float:
    exponent = number.adjusted()
    if exponent in (-1, 0):
        return math.log1p(UP.subtract(number, 1)) / math.log(2)
    return math.log2(number.scaleb(-exponent, UP)) + exponent * math.log2(10)


def _leading(count: int) -> Enclosure:
    return Enclosure.of_ratio(count, 1)
