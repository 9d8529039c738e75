"""Pr[true] and its slope where all inputs have one bias, from a decomposition that was found under another."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..base.threads import checkpoint
from ..functions.distribution import Coins
from ..structure.diagrams.layered import Diagram
from .parts.base import Part, total_of
from .parts.decomposition import Decomposer
from .parts.diagram import DiagramPart
from .parts.fold import fold

_KEPT_BITS = 256
ROUNDING = Fraction(1, 2**200)  # more than keeping so many bits in each layer can move Pr[true]


class ChanceAndSlope(NamedTuple):
    chance: Fraction
    slope: Fraction


def point_at(part: Part, bias: Fraction, decomposer: Decomposer, with_slope: bool, is_rounded: bool) -> ChanceAndSlope:
    """Without `with_slope`, the slope is 0. Exact numbers grow with every input, and rounded ones stay short."""

    def of_diagram(part: DiagramPart, variables: Iterator[ChanceAndSlope]) -> ChanceAndSlope:
        return _composed(part.composite.diagram, list(variables), is_rounded)

    def of_leaf(part: Part) -> ChanceAndSlope:
        if part.gates is None:
            assert part.inputs == 1  # a diagram's own variable
            return ChanceAndSlope(bias, Fraction(with_slope))
        leaf = decomposer.part_of(part.gates, Coins((bias,) * part.inputs))
        assert leaf  # neither its degrees nor its diagrams depend on the bias
        return ChanceAndSlope((1 - leaf.mean) / 2, total_of(leaf.derivatives).anchor if with_slope else Fraction(0))

    return fold(part, of_leaf, of_diagram)


def _composed(diagram: Diagram, variables: Sequence[ChanceAndSlope], is_rounded: bool) -> ChanceAndSlope:
    """From the bottom up, each node's mean and, by the product rule, its slope. All have one denominator."""
    nodes = np.array([[1, 0]], object)
    denominator = 1
    for layer, variable in zip(reversed(diagram.layers), reversed(variables), strict=True):
        checkpoint()
        whole = math.lcm(variable.chance.denominator, variable.slope.denominator)
        chance, slope = (number.numerator * (whole // number.denominator) for number in variable)
        literals = np.stack([nodes, -nodes], axis=1).reshape(-1, 2)
        if_false = literals[layer[:, 0]]
        change = literals[layer[:, 1]] - if_false
        nodes = if_false * whole + change * chance
        nodes[:, 1] += change[:, 0] * slope
        denominator *= whole
        surplus = denominator.bit_length() - _KEPT_BITS
        if is_rounded and surplus > 0:
            nodes >>= surplus
            denominator >>= surplus
    mean, slope = nodes[0] * (1 - 2 * diagram.root)
    return ChanceAndSlope(Fraction(denominator - mean, 2 * denominator), Fraction(-slope, 2 * denominator))
