"""Python's way into the vector loops that need nothing but arrays."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from lmn_dsl.engine._kernels.simd cimport LANE_BITS, LANE_WORDS, WALSH_ROW, WALSH_STRIP, loops
from lmn_dsl.engine._kernels.workspace cimport Workspace

import numpy as np


@cython.boundscheck(False)  # an array may be empty
def pack_rows(const uint8_t[:, ::1] rows, uint64_t[:, ::1] sliced):
    assert sliced.shape[0] == rows.shape[1]
    assert rows.shape[0] <= 64 * sliced.shape[1]
    with nogil:
        loops.pack_rows(&rows[0, 0], rows.shape[0], rows.shape[1], <uint8_t*>&sliced[0, 0], 8 * sliced.shape[1])


@cython.boundscheck(False)  # an array may be empty
def unpack_rows(const uint64_t[:, ::1] sliced, uint8_t[:, ::1] rows):
    assert sliced.shape[0] == rows.shape[1]
    assert rows.shape[0] <= 64 * sliced.shape[1]
    with nogil:
        loops.unpack_rows(<const uint8_t*>&sliced[0, 0], 8 * sliced.shape[1], &rows[0, 0], rows.shape[0], rows.shape[1])


def transposed(const uint64_t[:, ::1] columns):
    cdef uint64_t[:, ::1] rows = np.empty((64 * columns.shape[1], max((columns.shape[0] + 63) // 64, 1)), np.uint64)
    cdef uint64_t[::1] sliced = np.empty(LANE_BITS, np.uint64), turned = np.empty(LANE_BITS, np.uint64)
    cdef Py_ssize_t lane, word, input, example
    with nogil:
        for word in range(rows.shape[1]):
            sliced[:] = 0
            for lane in range(columns.shape[1] // LANE_WORDS):
                for input in range(min(columns.shape[0] - 64 * word, 64)):
                    memcpy(&sliced[input * LANE_WORDS], &columns[64 * word + input, lane * LANE_WORDS], LANE_BITS // 8)
                loops.transpose_lane(&sliced[0], &turned[0], LANE_WORDS)
                for example in range(LANE_BITS):
                    rows[lane * LANE_BITS + example, word] = turned[example % 64 * LANE_WORDS + example // 64]
    return np.asarray(rows)


def walsh_block(const uint64_t[::1] table, int32_t[::1] sums):
    assert sums.shape[0] <= 64 * table.shape[0]
    with nogil:
        loops.walsh_block(<const uint8_t*>&table[0], &sums[0], sums.shape[0])


def walsh_pass(int32_t[::1] sums, size_t stride, size_t count, int stages):
    with nogil:
        loops.walsh_pass(&sums[0], stride, count, stages)


def transform_columns(double[:, ::1] matrix):
    assert matrix.shape[1] % LANE_WORDS == 0
    with nogil:
        loops.finish_real_walsh(&matrix[0, 0], matrix.shape[0] * matrix.shape[1], matrix.shape[1])


def walsh_strips(const uint64_t[::1] table, int16_t[:, :, ::1] halves, size_t first, size_t last):
    assert halves.shape[1] >= 8
    cdef size_t strip
    with nogil:
        for strip in range(first, last):
            loops.walsh_strip(<const uint8_t*>&table[strip * WALSH_STRIP // 64], halves.shape[1], &halves[strip, 0, 0])


def walsh_rows(const int16_t[:, :, ::1] halves, size_t first, size_t last, int32_t[::1] sums):
    cdef size_t spacing = halves.shape[1] * WALSH_STRIP, row
    with nogil:
        for row in range(first, last):
            loops.walsh_row(&halves[0, row, 0], spacing, &sums[row * WALSH_ROW], 1, NULL, NULL)


def scaled_walsh_rows(const int16_t[:, :, ::1] halves, size_t first, size_t last, cython.floating[::1] scaled):
    cdef Workspace workspace = Workspace()
    cdef int32_t* sums = workspace.integers(WALSH_ROW)
    cdef size_t spacing = halves.shape[1] * WALSH_STRIP, row
    cdef double factor = 1.0 / scaled.shape[0]
    with nogil:
        for row in range(first, last):
            if cython.floating is double:
                loops.walsh_row(&halves[0, row, 0], spacing, sums, factor, &scaled[row * WALSH_ROW], NULL)
            else:
                loops.walsh_row(&halves[0, row, 0], spacing, sums, factor, NULL, &scaled[row * WALSH_ROW])


def summarise_walsh(const int32_t[::1] sums, size_t first, size_t last, int64_t[:, ::1] squares,
                    int64_t[::1] row_squares, int64_t[::1] row_ranks):
    with nogil:
        loops.summarise_walsh(&sums[0], first, last, &squares[0, 0], &row_squares[0], &row_ranks[0])
