"""The count over all restrictions, where each fixed input has its own coin."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..base import limits
from ..base.caching import cached_property
from ..base.threads import checkpoint
from ..engine import visit_by_depth, visit_high_degree
from ..engine.biased import SubcubeScale
from ..engine.bits import Words
from ..engine.cones import Cone
from ..functions.distribution import Coins
from .census import Census, CensusRow, all_restrictions


def census_of(cone: Cone, coins: Coins) -> Census:
    inputs = len(cone.inputs)
    limits.require_at_most(inputs, limits.CENSUS_INPUTS, "inputs in an exact count of all restrictions")
    table = cone.table().tobytes()
    return Census(inputs, table) if coins.is_fair else BiasedCensus(inputs, table, biases=coins.biases)


@dataclass(frozen=True, kw_only=True)
class BiasedCensus(Census):
    """A restriction counts as many times as its fixed values are likelier than under fair coins."""

    biases: tuple[Fraction, ...]

    @cached_property
    def at_least(self) -> tuple[CensusRow, ...]:
        scale = SubcubeScale(self._weights)
        rows = [all_restrictions(self.inputs)]
        visit_by_depth(
            self._words, self.inputs, lambda marks: rows.append(self._others(scale.weigh(marks))), checkpoint
        )
        return *rows, *[(0,) * (self.inputs + 1)] * (self.inputs + 2 - len(rows))

    @cached_property
    def false_row(self) -> CensusRow:
        # The AND with one more input, which stays free, has a degree above 0 unless this is false.
        scale = SubcubeScale([*self._weights, (0, 0, 1)])
        return self._others(self._high_degree_weights(self._with_one_more(), scale, 1)[1:])

    def _low_degree_row(self, t: int) -> CensusRow:
        return self._others(self._high_degree_weights(self._words, SubcubeScale(self._weights), t))

    @property
    def _weights(self) -> list[tuple[int, int, int]]:
        """For an input that is 0, 1 and free, over its bias's denominator."""
        return [(bias.denominator - bias.numerator, bias.numerator, bias.denominator) for bias in self.biases]

    @staticmethod
    def _high_degree_weights(table: Words, scale: SubcubeScale, degree: int) -> list[int]:
        weights: list[int] = []
        visit_high_degree(table, scale.inputs, degree, lambda marks: weights.extend(scale.weigh(marks)), checkpoint)
        return weights

    def _others(self, weights: Sequence[int]) -> CensusRow:
        """The row of all restrictions but those that have these weights."""
        denominator = math.prod(bias.denominator for bias in self.biases)
        totals = enumerate(zip(all_restrictions(self.inputs), weights, strict=True))
        return tuple(total - Fraction(weight << self.inputs - free, denominator) for free, (total, weight) in totals)
