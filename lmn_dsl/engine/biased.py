"""Truth tables whose rows have unequal probabilities."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.threads import checkpoint, for_each
from ._kernels.biased import biased_block, biased_pass, weigh_new_subcubes
from ._kernels.biased import biased_lane_levels as biased_lane_levels
from ._kernels.simd import TILE_INPUTS
from .bits import Bytes, Words, allocate
from .terms import Reals

_BLOCK_INPUTS = 15  # so many are transformed within the second-level cache
_ROWS_AT_ONCE = 1 << 18
_LIMB_BYTES = 4
_SUBCUBE_LIMB_BYTES = 2
_SUBCUBES_PER_WORD = 27
_TILES_AT_ONCE = 1 << 12


def biased_transform(table: Words, chances_false: Reals, chances_true: Reals) -> Reals:
    """Every coefficient of a table's 0/1 function, in the orthonormal basis of some biases. It needs an input."""
    inputs = len(chances_true)
    values = allocate((1 << inputs,), np.float64, "the Fourier transform")
    block = 1 << min(inputs, _BLOCK_INPUTS)
    firsts = range(0, len(values), block)

    def transform_block(first: int) -> None:
        biased_block(table[first // 64 :], chances_false, chances_true, values[first : first + block])

    def join_blocks(position: int, first: int) -> None:
        highs = values[first + (1 << position) :]
        biased_pass(values[first : first + block], highs[:block], chances_false[position], chances_true[position])

    for_each(transform_block, firsts)
    for position in range(_BLOCK_INPUTS, inputs):
        for_each(partial(join_blocks, position), [first for first in firsts if not first >> position & 1])
    return values


def exact_transform(values: NDArray[Any], odds: Sequence[tuple[int, int]]) -> NDArray[Any]:
    """The transform in Python's integers, without any division.

    An input outside the set weighs its two values by its odds, and one inside takes their difference.
    """
    sums = values.astype(object)
    for position, (if_false, if_true) in enumerate(odds):
        checkpoint()
        low, high = sums.reshape(-1, 2, 1 << position).transpose(1, 0, 2)
        sums = np.stack([low * if_false + high * if_true, low - high], axis=1).ravel()
    return sums


def weighted_count(table: Words, weights: Sequence[tuple[int, int]]) -> int:
    """The sum over a table's true rows of a product: for each input, its weight for the bit that it has there.

    The table is read as a matrix, whose columns are the lower inputs. Their weights are cut into limbs so short that a
    matrix product in floats rounds nothing.
    """
    lower = max((len(weights) + 1) // 2, min(len(weights), 3))  # whole bytes, unless there is only one row
    columns = row_weights(weights[:lower]).tolist()
    signs = np.array([-1.0 if column < 0 else 1.0 for column in columns])
    limbs = _limbs(list(map(abs, columns)), _LIMB_BYTES) * signs[:, None]
    total_rows = 1 << len(weights)
    sums = []
    for first in range(0, total_rows, _ROWS_AT_ONCE):
        checkpoint()
        count = min(_ROWS_AT_ONCE, total_rows - first)
        bits = np.unpackbits(table[first // 64 :].view(np.uint8), count=count, bitorder="little")
        sums.append(bits.reshape(-1, len(columns)).astype(np.float64) @ limbs)
    by_limb = row_weights(weights[lower:]) @ np.vstack(sums).astype(np.int64).astype(object)
    return _joined(by_limb.tolist(), _LIMB_BYTES)


class SubcubeScale:
    """Adds up the weights of subcubes, in whole numbers. Each input has a weight for being 0, 1 and free."""

    def __init__(self, weights: Sequence[tuple[int, int, int]]) -> None:
        self.inputs = len(weights)
        padded = [*weights, *[(1, 0, 0)] * (TILE_INPUTS - self.inputs)]
        self._inner = _subcube_limbs(padded[:TILE_INPUTS])
        self._outer = _subcube_limbs(padded[TILE_INPUTS:])
        self._seen = np.zeros((len(self._outer[1]), 3**TILE_INPUTS // _SUBCUBES_PER_WORD), np.uint32)
        self._sums = np.zeros((len(padded) + 1, self._inner[0].shape[1] + self._outer[0].shape[1]), object)

    def weigh(self, marks: NDArray[np.uint32]) -> list[int]:
        """By their number of free inputs, the total weight of the subcubes that this call or an earlier one marked."""
        limbs, free = self._outer
        for first in range(0, len(free), _TILES_AT_ONCE):  # so few that no sum overflows
            checkpoint()
            own = slice(first, first + _TILES_AT_ONCE)
            sums = np.zeros(self._sums.shape, np.int64)
            weigh_new_subcubes(marks[own], self._seen[own], *self._inner, limbs[own], free[own], sums)
            self._sums += sums.astype(object)
        return [_joined(row, _SUBCUBE_LIMB_BYTES) for row in self._sums[: self.inputs + 1].tolist()]


def _subcube_limbs(weights: Sequence[tuple[int, int, int]]) -> tuple[NDArray[np.uint32], Bytes]:
    """For each subcube of some inputs, its weight and its number of free inputs."""
    limbs = _limbs(row_weights(weights).tolist(), _SUBCUBE_LIMB_BYTES)
    return limbs.astype(np.uint32), np.bitwise_count(row_weights([(1, 1, 2)] * len(weights), int) - 1)


def _limbs(numbers: list[int], size: int) -> NDArray[np.unsignedinteger]:
    """A row for each number, with its digits of so many bytes from the lowest."""
    count = max(numbers).bit_length() // (8 * size) + 1
    digits = b"".join(number.to_bytes(count * size, "little") for number in numbers)
    return np.frombuffer(digits, f"<u{size}").reshape(-1, count)


def _joined(limbs: list[int], size: int) -> int:
    return sum(limb << 8 * size * place for place, limb in enumerate(limbs))


def row_weights(weights: Sequence[tuple[Any, ...]], dtype: type = object) -> NDArray[Any]:
    """For each row of a table, the product of each input's weight for its bit. With three weights, for each subcube."""
    products: NDArray[Any] = np.ones(1, dtype)
    for pair in weights:
        products = np.multiply.outer(np.array(pair, dtype), products).ravel()
    return products
