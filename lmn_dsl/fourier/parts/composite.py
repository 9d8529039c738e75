"""A decision diagram whose variables are inputs, or parts that share no input."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.caching import cached_property
from ...base.threads import checkpoint
from ...engine.netlist import Indices
from ...engine.terms import Reals
from ...structure.diagrams.layered import Diagram, with_negations
from .base import Child

LongIntegers = NDArray[Any]  # of Python's own, which have any length


class PartLayer(NamedTuple):
    """A layer of the diagram, with the part that it tests."""

    layer: Indices
    child: Child
    chance_false: float
    chance_true: float
    slopes: Reals  # for each node, half of its mean where the part is false less its mean where it is true
    width_below: int


class Composite:
    def __init__(self, diagram: Diagram, children: Sequence[Child]) -> None:
        self.diagram = diagram
        self.children = [children[variable] for variable in diagram.variables]

    def coefficients(self, sets: Sequence[Sequence[int]]) -> list[Fraction]:
        """Each is that of the layers that it touches, times one of each of their parts. Many sets share those."""
        outer = cache(lambda layers: self.joint_coefficient(dict.fromkeys(layers, Fraction(1))))
        inner = cache(lambda part, members: part.coefficient(members))

        def coefficient(members: Sequence[int]) -> Fraction:
            checkpoint()
            inside: dict[int, list[int]] = {}
            for position in members:
                if position not in self._owners:
                    return Fraction(0)
                layer, own = self._owners[position]
                inside.setdefault(layer, []).append(own)
            factors = (inner(self.children[at].part, tuple(own)) for at, own in inside.items())
            return math.prod(factors, start=Fraction(1)) * outer(frozenset(inside))

        return list(map(coefficient, sets))

    def joint_coefficient(self, inner: Mapping[int, Fraction]) -> Fraction:
        """That of a set whose inputs lie in these layers, where they have these coefficients in their own parts."""
        for sums, denominator in self._sums(inner):  # noqa: B007 - the last is the root's
            checkpoint()
        return Fraction(sums[self.diagram.root], denominator)

    @cached_property
    def stages(self) -> list[PartLayer]:
        """From the top."""
        stages = []
        from_below = zip(reversed(self.diagram.layers), reversed(self.children), self.exact_slopes(), strict=True)
        width_below = 1
        for layer, child, (numerators, denominator) in from_below:
            slopes = (numerators / denominator).astype(np.float64)
            if_false, if_true, whole = shares(1, child.part.mean)
            stages.append(PartLayer(layer, child, if_false / whole, if_true / whole, slopes, width_below))
            width_below = len(layer)
        return stages[::-1]

    def exact_slopes(self) -> Iterator[tuple[LongIntegers, int]]:
        """From the bottom, each layer's slopes over a denominator. So the differences of means keep every digit."""
        for layer, (sums, denominator) in zip(reversed(self.diagram.layers), self._sums({}), strict=False):
            yield sums[layer[:, 0]] - sums[layer[:, 1]], 2 * denominator

    def derivatives(self) -> Iterator[Fraction]:
        """From the top, the derivative of the mean by each part's mean: the slopes, by the chances of reaching them."""
        reach = np.array([1 - 2 * self.diagram.root], object)  # signed, since an edge may negate
        scale = 1
        reduced = cache(Fraction)  # reducing is the slow step, and like parts give the same ratio
        from_top = reversed(list(self.exact_slopes()))
        for layer, child, (slopes, denominator) in zip(self.diagram.layers, self.children, from_top, strict=True):
            checkpoint()
            yield reduced(reach @ slopes, scale * denominator)
            if_false, if_true, whole = shares(1, child.part.mean)
            passed_on = np.multiply.outer(reach, np.array([if_false, if_true], object)) * (1 - 2 * (layer & 1))
            reach = np.zeros((layer.max() >> 1) + 1, object)
            np.add.at(reach, layer >> 1, passed_on)
            scale *= whole

    def path_to(self, value: bool) -> list[bool]:
        """For each layer, what its part must be on one path to a value."""
        layers = [with_negations(layer) for layer in self.diagram.layers]
        can_reach = [np.array([not value, value])]
        for layer in reversed(layers[1:]):
            can_reach.append(np.asarray(can_reach[-1][layer].any(axis=1)))
        path = []
        literal = self.diagram.root
        for layer, below in zip(layers, reversed(can_reach), strict=True):
            is_true = not below[layer[literal, 0]]
            path.append(is_true)
            literal = layer[literal, int(is_true)]
        return path

    @cached_property
    def _owners(self) -> dict[int, tuple[int, int]]:
        """For each input that matters, its layer and its position in that layer's part."""
        return {
            position: (layer, own)
            for layer, child in enumerate(self.children)
            for own, position in enumerate(child.positions.tolist())
        }

    def _sums(self, inner: Mapping[int, Fraction]) -> Iterator[tuple[LongIntegers, int]]:
        """From the constant up, each literal's coefficient of the set's lower inputs, over a denominator."""
        sums = np.array([1, -1], object)
        denominator = 1
        for at in reversed(range(len(self.children))):
            yield sums, denominator
            part = self.children[at].part
            layer = self.diagram.layers[at]
            if_false, if_true, whole = shares(0, inner[at]) if at in inner else shares(1, part.mean)
            nodes = sums[layer] @ np.array([if_false, if_true], object)
            sums = nodes.repeat(2)
            sums[1::2] = -nodes
            denominator *= whole
        yield sums, denominator


def shares(parity_mean: int, coefficient: Fraction) -> tuple[int, int, int]:
    """A parity's mean, split between where a part is false and where it is true, and their denominator.

    For the empty parity, whose mean is 1, these are the chances that the part is false and that it is true.
    """
    numerator, denominator = coefficient.as_integer_ratio()
    return parity_mean * denominator + numerator, parity_mean * denominator - numerator, 2 * denominator
