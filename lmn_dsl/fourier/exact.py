"""The spectrum from the whole truth table. Weights stay integers until they are reported."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from .. import _kernels
from ..evaluation.cones import Cone
from ..evaluation.parallel import add_up
from ..quantity import Method, Quantity
from .base import Spectrum, Term
from .walsh import walsh_sums

_ROW_INPUTS = 8  # the kernel reads the transform as rows of 2^8 entries
_ROW = 1 << _ROW_INPUTS
_ROWS_PER_TASK = 1 << 12


class ExactSpectrum(Spectrum):
    def __init__(self, inputs: tuple[str, ...], cone: Cone) -> None:
        super().__init__(inputs, cone)
        self._sums = walsh_sums(cone.table())
        self._scale = len(self._sums)
        rows = self._scale // _ROW
        self._row_squares, self._row_ranks = np.empty(rows, np.int64), np.empty(rows, np.int64)

        def summarise(first: int) -> NDArray[np.int64]:
            squares = np.zeros((rows.bit_length(), _ROW), np.int64)
            last = min(first + _ROWS_PER_TASK, rows)
            _kernels.summarise_walsh(self._sums, first, last, squares, self._row_squares, self._row_ranks)
            return squares

        squares = add_up(summarise, range(0, rows, _ROWS_PER_TASK), np.zeros((rows.bit_length(), _ROW), np.int64))
        levels = np.zeros(self._scale.bit_length(), np.int64)
        np.add.at(levels, np.add.outer(np.arange(len(squares)), np.bitwise_count(np.arange(_ROW))), squares)
        self._levels: list[int] = levels[: len(cone.inputs) + 1].tolist()
        self._column_squares = squares.sum(axis=0)

    @property
    def method(self) -> Method:
        return "exact"

    @property
    def probability_true(self) -> Quantity:
        return self._coefficient([]).scaled(-0.5, 0.5)

    @property
    def degree(self) -> Quantity:
        return self._concentration_degree(0)

    @property
    def total_influence(self) -> Quantity:
        return self._weight(sum(level * squares for level, squares in enumerate(self._levels)))

    @property
    def _cone_level_weights(self) -> list[Quantity]:
        return [self._weight(squares) for squares in self._levels]

    def _weight(self, squares: int) -> Quantity:
        return Quantity.exact(squares / self._scale**2)

    def _cone_influences(self) -> list[Quantity]:
        influences = []
        for position in range(len(self._cone.inputs)):
            squares = self._column_squares if position < _ROW_INPUTS else self._row_squares
            bit = position if position < _ROW_INPUTS else position - _ROW_INPUTS
            influences.append(self._weight(int(squares.reshape(-1, 2, 1 << bit)[:, 1].sum())))
        return influences

    def _coefficient(self, positions: list[int]) -> Quantity:
        return Quantity.exact(int(self._sums[sum(1 << position for position in positions)]) / self._scale)

    def _weight_above(self, degree: int) -> Quantity:
        return self._weight(sum(self._levels[degree + 1 :]))

    def _concentration_degree(self, epsilon: float) -> Quantity:
        allowed = Fraction(epsilon) * self._scale**2
        return Quantity.exact(next(d for d in range(len(self._levels)) if sum(self._levels[d + 1 :]) <= allowed))

    def _noise_sensitivity(self, delta: float) -> Quantity:
        # A parity of k inputs changes with probability `odd`. The recurrence stays accurate for tiny delta.
        odd, terms = 0.0, []
        for squares in self._levels:
            terms.append(squares / self._scale**2 * odd)
            odd += delta * (1 - 2 * odd)
        return Quantity.exact(math.fsum(terms))

    def _largest_coefficients(self, count: int) -> tuple[Term, ...]:
        rows = np.argsort(-self._row_ranks, kind="stable")[:count]  # the best entries lie in the best rows
        sets = np.add.outer(rows * _ROW, np.arange(_ROW)).ravel()
        sets = sets[self._sums[sets] != 0]
        terms = []
        for members in sets[np.lexsort((sets, np.bitwise_count(sets), -np.abs(self._sums[sets])))[:count]].tolist():
            positions = [position for position in range(members.bit_length()) if members >> position & 1]
            terms.append(
                Term(tuple(self._cone.inputs[position] for position in positions), self._coefficient(positions))
            )
        return tuple(terms)
