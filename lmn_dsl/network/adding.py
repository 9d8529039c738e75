"""The binary digits of a weighted sum of wires, as counting gates with small weights."""

from collections.abc import Sequence

from .builder import NetworkBuilder
from .gates import TRUE, Kind

WeightedLiterals = Sequence[tuple[int, int]]  # literals, each with its positive weight

LIMB_BITS = 12  # so that the moduli stay within limits.MODULUS for any number of operands


def sum_digits(
    builder: NetworkBuilder, terms: WeightedLiterals, constant: int, places: range, limb_bits: int = LIMB_BITS
) -> list[int]:
    """The literals of the digits at these places. The sum is added one limb at a time, with carries between them."""
    limb = 1 << limb_bits
    digits = []
    carries: list[tuple[int, int]] = []
    for shift in range(0, places.stop, limb_bits):
        column = [(literal, (weight >> shift) % limb) for literal, weight in terms] + carries
        column = [(literal, weight) for literal, weight in column if weight]
        offset = (constant >> shift) % limb
        digits += [_digit(builder, column, offset, place) for place in range(limb_bits) if shift + place in places]
        if shift + limb_bits < places.stop:
            most = offset + sum(weight for _, weight in column)
            higher = range(limb_bits, most.bit_length())
            carries = [(_digit(builder, column, offset, place), 1 << place - limb_bits) for place in higher]
    return digits


def _digit(builder: NetworkBuilder, terms: WeightedLiterals, constant: int, place: int) -> int:
    """A binary digit of a sum tells whether its remainder by the next power of two is in the upper half."""
    half = 1 << place
    if constant % half + sum(weight % half for _, weight in terms) < half:  # nothing is carried into this place
        odd = [literal for literal, weight in terms if weight & half]
        is_negated = ((constant >> place) + odd.count(TRUE)) % 2
        return builder.join(Kind.XOR, [literal for literal in odd if literal > TRUE]) ^ is_negated
    return builder.count(terms, half - constant, 2 * half - 1 - constant, 2 * half)
