"""A multilinear polynomial over ±1 inputs, and its sign."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _kernels
from ..evaluation.bits import LANE_BITS, Bytes, Words, allocate, chunk_size, pack
from ..evaluation.parallel import checkpoint, for_each

_TERMS_PER_CALL = 1 << 12  # so many stay in cache while all examples pass


class Level(NamedTuple):
    sets: NDArray[np.int32]  # one row of input positions for each term
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class Polynomial:
    """The sum of weight * parity over all terms, divided by `scale`.

    Keeping the scale apart lets the weights be whole numbers, so that a tie is exactly 0.
    """

    levels: tuple[Level, ...]
    scale: int

    @property
    def term_count(self) -> int:
        return sum(len(level.weights) for level in self.levels)

    def chunk_size(self, inputs: int) -> int:
        return chunk_size(LANE_BITS // 8 * self.term_count, inputs)

    def without_terms_below(self, magnitude: float) -> "Polynomial":
        kept = [np.abs(level.weights) >= magnitude * self.scale for level in self.levels]
        kept[0][:] = True  # the constant is one estimate, not the luckiest of many
        levels = (Level(level.sets[keep], level.weights[keep]) for level, keep in zip(self.levels, kept, strict=True))
        return Polynomial(tuple(levels), self.scale)

    def is_negative(self, columns: Words) -> NDArray[np.bool_]:
        """The predicted bits for bit-sliced examples: -1 is true, and sign(0) is +1."""
        totals = np.zeros(64 * columns.shape[1])
        for sets, weights in self.levels:
            for first in range(0, len(weights), _TERMS_PER_CALL):
                checkpoint()
                part = slice(first, first + _TERMS_PER_CALL)
                _kernels.add_terms(columns, sets[part], weights[part], totals)
        return totals < 0

    def predict(self, rows: Bytes) -> NDArray[np.bool_]:
        bits, step = allocate((len(rows),), np.bool_, "the predictions"), self.chunk_size(rows.shape[1])

        def predict_chunk(first: int) -> None:
            chunk = rows[first : first + step]
            bits[first : first + step] = self.is_negative(pack(chunk))[: len(chunk)]

        for_each(predict_chunk, range(0, len(rows), step))
        return bits
