"""Truth tables whose rows have unequal probabilities.

Exact sums need Python's integers, which are slow. So the weights are cut into *limbs*: digits so short that machine
numbers can add up many of them without loss. Only the sums are joined into long numbers again.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.threads import checkpoint, for_each
from ._kernels.biased import biased_block, biased_pass, weigh_new_subcubes
from ._kernels.biased import biased_lane_levels as biased_lane_levels
from ._kernels.simd import TILE_INPUTS
from .bits import Bytes, Words, allocate, unpack_row
from .terms import Reals

_BLOCK_INPUTS = 15  # so many are transformed within the second-level cache
_ROWS_AT_ONCE = 1 << 18
_BYTE_INPUTS = 3  # their rows fill a byte
_LIMB_BYTES = 4  # a float's 53 bits hold the sum of 2^21 such limbs
_SUBCUBE_LIMB_BYTES = 2  # shorter, since the kernel multiplies two of them
_SUBCUBES_PER_WORD = 27
_TILES_AT_ONCE = 1 << 12  # so few that no sum overflows
_ALWAYS_ZERO = (1, 0, 0)  # the weights of an input that only fills a tile


def biased_transform(table: Words, chances_false: Reals, chances_true: Reals) -> Reals:
    """Every coefficient of a table's 0/1 function, in the orthonormal basis of some biases. It needs an input.

    The lower inputs are transformed block by block. Each higher input then takes one pass over pairs of blocks.
    """
    inputs = len(chances_true)
    values = allocate((1 << inputs,), np.float64, "the Fourier transform")
    block_size = 1 << min(inputs, _BLOCK_INPUTS)
    block_starts = range(0, len(values), block_size)

    def block_at(start: int) -> Reals:
        return values[start : start + block_size]

    def transform_block(start: int) -> None:
        biased_block(table[start // 64 :], chances_false, chances_true, block_at(start))

    def transform_pair(position: int, start: int) -> None:
        where_true = block_at(start + (1 << position))
        biased_pass(block_at(start), where_true, chances_false[position], chances_true[position])

    for_each(transform_block, block_starts)
    for position in range(_BLOCK_INPUTS, inputs):
        starts_where_false = [start for start in block_starts if not start >> position & 1]
        for_each(partial(transform_pair, position), starts_where_false)
    return values


def exact_transform(values: NDArray[Any], odds: Sequence[tuple[int, int]]) -> NDArray[Any]:
    """The transform in Python's integers, without any division.

    An input outside the set weighs its two values by its odds, and one inside takes their difference.
    """
    sums = values.astype(object)
    for position, (if_false, if_true) in enumerate(odds):
        checkpoint()
        where_false, where_true = sums.reshape(-1, 2, 1 << position).transpose(1, 0, 2)
        without_input = where_false * if_false + where_true * if_true
        sums = np.stack([without_input, where_false - where_true], axis=1).ravel()
    return sums


def weighted_count(table: Words, weights: Sequence[tuple[int, int]]) -> int:
    """The sum over a table's true rows of a product: for each input, its weight for the bit that it has there.

    The table is read as a matrix, in which the lower inputs pick the column and the others the line. The sum is then
    line weights × matrix × column weights, and the large product on the right is done in floats, limb by limb.
    """
    inputs = len(weights)
    column_inputs = max((inputs + 1) // 2, min(inputs, _BYTE_INPUTS))
    column_weights = row_weights(weights[:column_inputs])
    signs = np.where(column_weights < 0, -1.0, 1.0)
    column_limbs = _limbs(np.abs(column_weights).tolist(), _LIMB_BYTES) * signs[:, None]
    line_sums = []
    for first in range(0, 1 << inputs, _ROWS_AT_ONCE):
        checkpoint()
        bits = unpack_row(table[first // 64 :], min(_ROWS_AT_ONCE, 1 << inputs))
        lines = bits.reshape(-1, len(column_weights)).astype(np.float64)
        line_sums.append(lines @ column_limbs)
    line_weights = row_weights(weights[column_inputs:])
    total_limbs = line_weights @ np.vstack(line_sums).astype(np.int64).astype(object)
    return _joined(total_limbs.tolist(), _LIMB_BYTES)


class _Subcubes(NamedTuple):
    """All those of some inputs, in the order of their ternary numbers."""

    weight_limbs: NDArray[np.uint32]
    free_counts: Bytes


class SubcubeScale:
    """Adds up the weights of subcubes, in whole numbers. Each input has a weight for being 0, 1 and free.

    The kernels mark subcubes in tiles: the first inputs pick a place in a tile, and the others pick the tile. So a
    subcube's weight is that of its place times that of its tile.
    """

    def __init__(self, weights: Sequence[tuple[int, int, int]]) -> None:
        self.inputs = len(weights)
        padded = [*weights, *[_ALWAYS_ZERO] * (TILE_INPUTS - self.inputs)]
        self._places = _subcubes(padded[:TILE_INPUTS])
        self._tiles = _subcubes(padded[TILE_INPUTS:])
        words_per_tile = 3**TILE_INPUTS // _SUBCUBES_PER_WORD
        self._weighed = np.zeros((len(self._tiles.free_counts), words_per_tile), np.uint32)
        product_limbs = self._places.weight_limbs.shape[1] + self._tiles.weight_limbs.shape[1]
        self._totals = np.zeros((len(padded) + 1, product_limbs), object)  # a row for each number of free inputs

    def weigh(self, marks: NDArray[np.uint32]) -> list[int]:
        """By their number of free inputs, the total weight of the subcubes that this call or an earlier one marked."""
        for first in range(0, len(self._weighed), _TILES_AT_ONCE):
            checkpoint()
            batch = slice(first, first + _TILES_AT_ONCE)
            tiles = _Subcubes(self._tiles.weight_limbs[batch], self._tiles.free_counts[batch])
            sums = np.zeros(self._totals.shape, np.int64)
            weigh_new_subcubes(marks[batch], self._weighed[batch], *self._places, *tiles, sums)
            self._totals += sums.astype(object)
        return [_joined(limbs, _SUBCUBE_LIMB_BYTES) for limbs in self._totals[: self.inputs + 1].tolist()]


def _subcubes(weights: Sequence[tuple[int, int, int]]) -> _Subcubes:
    limbs = _limbs(row_weights(weights).tolist(), _SUBCUBE_LIMB_BYTES)
    sizes = row_weights([(1, 1, 2)] * len(weights), int)  # each free input doubles a subcube's rows
    return _Subcubes(limbs.astype(np.uint32), np.bitwise_count(sizes - 1))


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
    for of_input in weights:
        products = np.multiply.outer(np.array(of_input, dtype), products).ravel()
    return products
