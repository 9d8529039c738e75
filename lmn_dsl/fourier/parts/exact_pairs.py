"""The recurrence on pairs of nodes again, in whole numbers, for what rounding leaves in doubt.

A pair's polynomial is held as one integer, its value at a large power of two (Kronecker substitution).
"""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.threads import checkpoint
from ...engine.netlist import Indices
from .base import DIGIT_BITS, UNAFFORDABLE, Part, Ratios
from .composite import Composite, LongIntegers, shares
from .pairs import pair_count

WORK_PER_LAYER = 60_000
_WORK_PER_PAIR = 300
_WORK_PER_DIGIT = 10
MOST_DIGITS = 1 << 24  # in one layer's entries, of which about seven copies are held
_KARATSUBA = 0.585  # a factor of d digits costs d to this power, for each digit of the other


def exact_levels_work(composite: Composite, last: int | None = None) -> int:
    parts = [child.part for child in composite.children]
    slot_digits = 2 * sum(part.bits for part in parts) // DIGIT_BITS + 1
    work = sum(part.exact_work for part in set(parts))
    height = 0
    for layer, part in zip(reversed(composite.diagram.layers), reversed(parts), strict=True):
        shorter_factor = min(height + 1, part.degree) * slot_digits if part.degree > 1 else 1
        height = height + part.degree if last is None else min(height + part.degree, last)
        digits = pair_count(len(layer)) * (height + 1) * slot_digits
        if digits > MOST_DIGITS:
            return UNAFFORDABLE
        work += WORK_PER_LAYER + _WORK_PER_PAIR * pair_count(len(layer))
        work += int(_WORK_PER_DIGIT * digits * shorter_factor**_KARATSUBA)
    return work


def exact_levels(composite: Composite, last: int | None = None) -> Ratios:
    """An entry lists the inner products of two nodes level by level, from level 0. Levels past `last` are left out."""
    parts = [child.part for child in composite.children]
    scales = {part: _scale(part, part.exact_levels.denominator) for part in set(parts)}
    denominator = math.prod(scales[part] for part in parts)
    slot_bytes = denominator.bit_length() // 8 + 1
    factors = {}
    for part, scale in scales.items():
        numerators, own_denominator = part.exact_levels
        packed = b"".join(each.to_bytes(slot_bytes, "little") for each in numerators[1:])
        factors[part] = int.from_bytes(packed, "little") * (scale // (4 * own_denominator))
    mask = None if last is None else (1 << 8 * slot_bytes * (last + 1)) - 1
    count = sum(part.degree for part in parts) + 1
    packed = _at_power_of_two(composite, 8 * slot_bytes, scales, factors, mask).to_bytes(count * slot_bytes, "little")
    slots = (packed[level * slot_bytes : (level + 1) * slot_bytes] for level in range(count))
    return Ratios.reduced([int.from_bytes(slot, "little") for slot in slots], denominator)


def doubling_sum(composite: Composite, of_parts: Mapping[Part, Fraction]) -> Fraction:
    """`Part.doubling_sum`, from that of each part."""
    above_mean = {part: (total - part.mean**2) / 2 for part, total in of_parts.items()}
    scales = {part: _scale(part, weight.denominator) for part, weight in above_mean.items()}
    factors = {part: int(weight * scales[part] / 4) for part, weight in above_mean.items()}
    denominator = math.prod(scales[child.part] for child in composite.children)
    return Fraction(_at_power_of_two(composite, 1, scales, factors, None), denominator)


def _scale(part: Part, denominator: int) -> int:
    return math.lcm(shares(1, part.mean)[2] ** 2, 4 * denominator)


def _at_power_of_two(
    composite: Composite, shift: int, scales: Mapping[Part, int], factors: Mapping[Part, int], mask: int | None
) -> int:
    """The sum of W^k x^k at x = 2^shift, times each layer's scale.

    A part's factor is its own sum of W^k x^(k-1) from level 1 on, times a quarter of its scale.
    """
    parts = [child.part for child in composite.children]
    entries = np.ones(1, object)
    for layer, part in zip(reversed(composite.diagram.layers), reversed(parts), strict=True):
        both_false, false_true, true_false, both_true = halves(layer, entries, (0, 0), (0, 1), (1, 0), (1, 1))
        if_false, if_true, whole = shares(1, part.mean)
        alike = both_false + both_true
        mixed = false_true + true_false
        if if_false == if_true:
            means = alike + mixed
        else:
            means = if_false**2 * both_false + if_false * if_true * mixed + if_true**2 * both_true
        entries = _times(means, scales[part] // whole**2) + (_times(alike - mixed, factors[part]) << shift)
        if mask is not None:
            entries &= np.array(mask, object)
    return int(entries[0])


def exact_pivotal_work(composite: Composite) -> int:
    digits = sum(child.part.bits for child in composite.children) // DIGIT_BITS + 1
    pairs = [pair_count(len(layer)) for layer in composite.diagram.layers]
    if max(pairs) * digits > MOST_DIGITS:
        return UNAFFORDABLE
    return len(pairs) * (WORK_PER_LAYER + digits**2) + sum(pairs) * (_WORK_PER_PAIR + _WORK_PER_DIGIT * digits)


def exact_pivotal(composite: Composite) -> list[Fraction]:
    """For each layer, the probability that its part decides the output. An entry is the mean of two nodes' product."""
    layers = composite.diagram.layers
    chances = [shares(1, child.part.mean) for child in composite.children]
    entries = np.ones(1, object)
    scale = 1
    halves_differ = []
    for layer, (if_false, if_true, whole) in zip(reversed(layers), reversed(chances), strict=True):
        products = _gathered(entries, layer[:, 0], layer[:, 1])
        halves_differ.append(scale - products)  # twice the chance, times the scale
        both_false, both_true = halves(layer, entries, (0, 0), (1, 1))
        entries = _times(both_false, if_false) + _times(both_true, if_true)
        scale *= whole
    pivotal = []
    reach = np.ones(1, object)
    for layer, (if_false, if_true, whole), differ in zip(layers, chances, reversed(halves_differ), strict=True):
        pivotal.append(Fraction(whole * (reach * differ).sum(), 2 * scale))
        passed_on = np.multiply.outer(reach, np.array([if_false, if_true], object))
        reach = np.zeros((layer.max() >> 1) + 1, object)
        np.add.at(reach, layer >> 1, passed_on)
    return pivotal


def halves(layer: Indices, entries: LongIntegers, *sides: tuple[int, int]) -> Iterator[LongIntegers]:
    """For each pair of a layer's nodes, the entry of one child of each."""
    firsts, seconds = np.tril_indices(len(layer))
    for first_side, second_side in sides:
        checkpoint()
        yield _gathered(entries, layer[firsts, first_side], layer[seconds, second_side])


def _gathered(entries: LongIntegers, firsts: Indices, seconds: Indices) -> LongIntegers:
    """The entries for the nodes of these pairs of literals, from a layer's triangle."""
    rows = np.maximum(firsts, seconds).astype(np.int64) >> 1
    gathered: NDArray[Any] = entries[rows * (rows + 1) // 2 + (np.minimum(firsts, seconds) >> 1)]
    np.negative(gathered, out=gathered, where=(firsts ^ seconds) & 1 == 1)
    return gathered


def _times(numbers: LongIntegers, factor: int) -> LongIntegers:
    return numbers if factor == 1 else numbers * np.array(factor, object)
