"""Bit-sliced examples: one row of 64-bit words for each input, one bit for each example."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.errors import ArgumentError, LimitError
from ..base.machine import require_memory
from ..base.text import quoted, shorten
from ._kernels.arrays import pack_rows
from ._kernels.arrays import transposed as transposed
from ._kernels.arrays import unpack_rows as unpack_rows
from ._kernels.simd import LANE_BITS as LANE_BITS
from ._kernels.simd import LANE_INPUTS as LANE_INPUTS
from ._kernels.simd import LANE_WORDS as LANE_WORDS
from ._kernels.table import fill_counting

Scalar = TypeVar("Scalar", bound=np.generic)
Words = NDArray[np.uint64]
Bytes = NDArray[np.uint8]

_ALIGNMENT = 64
_HUGE_PAGE = 2 << 20


def allocate(shape: tuple[int, ...], dtype: type[Scalar], what: str) -> NDArray[Scalar]:
    """An aligned, uninitialised array, refused at once where the system would kill the process later."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    require_memory(size, what)
    # The system backs only whole, aligned huge pages with one fault each. The rest takes a fault for every 4 KiB.
    alignment = _HUGE_PAGE if size >= 8 * _HUGE_PAGE else _ALIGNMENT
    try:
        raw = np.empty(size + alignment, np.uint8)
    except MemoryError:
        raise LimitError(f"{what} would take {size / 1e9:,.1f} GB of memory, more than this process may use") from None
    start = -raw.ctypes.data % alignment
    return raw[start : start + size].view(dtype).reshape(shape)


def words_for(examples: int) -> int:
    return -(-examples // LANE_BITS) * LANE_WORDS


def chunk_size(work_per_lane: int, rows: int) -> int:
    """How many examples, in whole lanes, make a task of some milliseconds whose rows stay in cache."""
    lanes = min((1 << 22) // (work_per_lane + 1), (1 << 14) // (rows + 1), 512)
    return max(lanes, 1) * LANE_BITS


def as_array(values: ArrayLike, name: str) -> NDArray[np.generic]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ArgumentError(f"{name} must be a rectangular array, but its rows differ in length") from None
    if array.dtype.kind not in "biuf" or np.ma.is_masked(values):
        raise ArgumentError(f"{name} must hold numbers or Booleans only, with none missing")
    return array


def as_bits(
    array: NDArray[np.generic], name: str, false: int = 0, true: int = 1, columns: Sequence[str] | None = None
) -> Bytes:
    """The array as contiguous bytes of 0 and 1."""
    if array.dtype.kind != "f" and array.itemsize == 1 and (false, true) == (0, 1):
        bits = np.ascontiguousarray(array).view(np.uint8)
        if bits.max(initial=0) <= 1:
            return bits
    is_true = np.ascontiguousarray(array == true)
    is_valid = is_true | (array == false)
    if not is_valid.all():
        where = np.unravel_index(np.argmin(is_valid), array.shape)
        found = f"{name}[{', '.join(map(str, where))}] is {shorten(str(array[where]))}"
        if columns:
            found += f", in column {quoted(columns[int(where[1])])}"
        raise ArgumentError(f"{found}, but every value must be {false} or {true}")
    return is_true.view(np.uint8)


def pack(rows: Bytes) -> Words:
    """Bit-slices an (examples, width) array. The padding after the last example is 0."""
    sliced = np.zeros((rows.shape[1], words_for(len(rows))), np.uint64)
    pack_rows(rows, sliced)
    return sliced


def unpack(sliced: Words, count: int) -> Bytes:
    """The first `count` bit-sliced examples, as an (examples, width) array."""
    rows = np.empty((count, len(sliced)), np.uint8)
    unpack_rows(sliced, rows)
    return rows


def counting_examples(inputs: int, first: int, count: int) -> Words:
    """Rows `first` (a multiple of 64) onwards of a truth table's inputs, bit-sliced."""
    columns = np.empty((inputs, words_for(count)), np.uint64)
    fill_counting(columns, first // 64)
    return columns


def unpack_row(words: Words, count: int) -> Bytes:
    return np.unpackbits(words.view(np.uint8), count=count, bitorder="little")


def clear_padding(sliced: Words, count: int) -> None:
    sliced[..., count // 64 : count // 64 + 1] &= np.uint64((1 << count % 64) - 1)
    sliced[..., count // 64 + 1 :] = 0


def count_ones(words: Words) -> int:
    return int(np.bitwise_count(words).sum(dtype=np.int64))
