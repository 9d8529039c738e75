"""The integer Walsh-Hadamard transform, cut into tasks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.threads import for_each
from ._kernels.arrays import scaled_walsh_rows, walsh_block, walsh_pass, walsh_rows, walsh_strips
from ._kernels.arrays import summarise_walsh as summarise_walsh
from ._kernels.arrays import transform_columns as transform_columns
from ._kernels.simd import SUMMARY_ROW as SUMMARY_ROW
from ._kernels.simd import WALSH_ROW, WALSH_STRIP
from .bits import LANE_WORDS, Words, allocate

Sums = NDArray[np.int32]

_BLOCK = 1 << 17  # entries transformed within the second-level cache
_MOST_ROWS = 1 << 10  # more would overflow the 16 bits of the first stages
_STRIPS_PER_TASK = 16
_ROWS_PER_TASK = 32
_STAGES_PER_PASS = 3


def walsh_sums(table: Words) -> Sums:
    """Entry S is the sum over all rows of f times the parity of S, so coefficient S is entry S / len."""
    size = 64 * len(table)
    sums = allocate((size,), np.int32, "the Fourier transform")
    if size <= _BLOCK:
        walsh_block(table, sums)
        return sums
    stride = min(size, WALSH_ROW * _MOST_ROWS)
    for first in range(0, size, stride):
        _transform(table[first // 64 : (first + stride) // 64], walsh_rows, sums[first:])
    while stride < size:
        stages = min(_STAGES_PER_PASS, (size // stride).bit_length() - 1)
        starts = [group + column for group in range(0, size, stride << stages) for column in range(0, stride, _BLOCK)]
        for_each(partial(_pass, sums, stride, stages), starts)
        stride <<= stages
    return sums


def walsh_coefficients(table: Words, coefficients: NDArray[np.floating]) -> None:
    """Fills `coefficients`, which has an entry for each row that the table has before it repeats."""
    size = len(coefficients)
    if _BLOCK < size <= WALSH_ROW * _MOST_ROWS:  # each row is finished in the cache, so the integers are never stored
        _transform(table, scaled_walsh_rows, coefficients)
        return
    sums = walsh_sums(table)

    def scale(first: int) -> None:
        part = slice(first, min(first + _BLOCK, size))
        np.multiply(sums[part], 1 / len(sums), out=coefficients[part])

    for_each(scale, range(0, size, _BLOCK))


def _transform(table: Words, finish_rows: Callable[[NDArray[np.int16], int, int, Any], None], result: Any) -> None:
    strips = WALSH_ROW // WALSH_STRIP
    rows = 64 * len(table) // WALSH_ROW
    halves = allocate((strips, rows, WALSH_STRIP), np.int16, "the Fourier transform")

    def start(first_strip: int) -> None:
        walsh_strips(table, halves, first_strip, first_strip + _STRIPS_PER_TASK)

    def finish(first_row: int) -> None:
        finish_rows(halves, first_row, min(first_row + _ROWS_PER_TASK, rows), result)

    for_each(start, range(0, strips, _STRIPS_PER_TASK))
    for_each(finish, range(0, rows, _ROWS_PER_TASK))


def _pass(sums: Sums, stride: int, stages: int, first: int) -> None:
    walsh_pass(sums[first:], stride, _BLOCK, stages)


def real_walsh_sums(values: NDArray[np.float64], is_whole: bool) -> NDArray[np.float64]:
    """The same for real values. What is no more than rounding becomes 0, unless nothing can be rounded."""
    # The kernel's rows are whole vectors, so it does the lowest stages on the transpose. Padding changes no sum.
    padded = np.pad(values, (0, LANE_WORDS**2 - len(values))) if len(values) < LANE_WORDS**2 else values
    transposed = padded.reshape(-1, LANE_WORDS).T.copy()
    transform_columns(transposed)
    rows = transposed.T.copy()
    transform_columns(rows)
    sums = rows.ravel()[: len(values)]
    if not is_whole:
        stages = len(values).bit_length() - 1
        rounding = (stages + 1) * np.finfo(np.float64).eps * np.abs(values).sum() / 2
        sums[np.abs(sums) <= rounding] = 0
    return sums
