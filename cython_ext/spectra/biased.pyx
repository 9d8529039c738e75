"""Truth tables under a product distribution: the Fourier transform in floats, and the weights of subcubes."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from lmn_dsl.engine._kernels.simd cimport LANE_INPUTS, LANE_WORDS, TILE_INPUTS, lowest_bit, popcount

import numpy as np


cdef inline void butterflies(double* lows, double* highs, size_t count, double chance_false,
                             double chance_true) noexcept nogil:
    """Turns the values where an input is 0 and 1 into the coefficients of the sets without it and with it."""
    cdef double half_deviation = sqrt(chance_false * chance_true), low, high
    cdef size_t at
    for at in range(count):
        low = lows[at]
        high = highs[at]
        lows[at] = chance_false * low + chance_true * high
        highs[at] = half_deviation * (low - high)


cdef void transform(double* values, int inputs, const double* chances_false, const double* chances_true) noexcept nogil:
    cdef int input
    cdef size_t first, stride
    for input in range(inputs):
        stride = <size_t>1 << input
        first = 0
        while first < <size_t>1 << inputs:
            butterflies(values + first, values + first + stride, stride, chances_false[input], chances_true[input])
            first += 2 * stride


cdef inline void unpack_values(const uint64_t* words, size_t count, double* values) noexcept nogil:
    cdef size_t row
    for row in range(count):
        values[row] = words[row >> 6] >> (row & 63) & 1


def biased_block(const uint64_t[::1] table, const double[::1] chances_false, const double[::1] chances_true,
                 double[::1] values):
    cdef int inputs = popcount(values.shape[0] - 1)
    assert 0 < inputs <= chances_true.shape[0]
    assert values.shape[0] <= 64 * table.shape[0]
    with nogil:
        unpack_values(&table[0], values.shape[0], &values[0])
        transform(&values[0], inputs, &chances_false[0], &chances_true[0])


def biased_pass(double[::1] lows, double[::1] highs, double chance_false, double chance_true):
    assert lows.shape[0] == highs.shape[0]
    with nogil:
        butterflies(&lows[0], &highs[0], lows.shape[0], chance_false, chance_true)


def biased_lane_levels(const uint64_t[::1] tables, const double[:, ::1] chances_false, const double[:, ::1] chances_true):
    assert chances_true.shape[1] == LANE_INPUTS
    cdef double[:, ::1] levels = np.zeros((tables.shape[0] // LANE_WORDS, LANE_INPUTS + 1))
    cdef double[::1] values = np.empty(1 << LANE_INPUTS)
    cdef int64_t[::1] sizes = np.bitwise_count(np.arange(1 << LANE_INPUTS)).astype(np.int64)
    cdef Py_ssize_t lane, members, own
    with nogil:
        for lane in range(levels.shape[0]):
            own = lane % chances_true.shape[0]
            unpack_values(&tables[LANE_WORDS * lane], values.shape[0], &values[0])
            transform(&values[0], LANE_INPUTS, &chances_false[own, 0], &chances_true[own, 0])
            values[0] -= 0.5  # a ±1 value is -2 (bit - 1/2)
            for members in range(values.shape[0]):
                levels[lane, sizes[members]] += 4 * values[members] * values[members]
    return np.asarray(levels)


def weigh_new_subcubes(const uint32_t[:, ::1] marks, uint32_t[:, ::1] seen, const uint32_t[:, ::1] inner_limbs,
                       const uint8_t[::1] inner_free, const uint32_t[:, ::1] outer_limbs, const uint8_t[::1] outer_free,
                       int64_t[:, ::1] sums):
    cdef Py_ssize_t inner = inner_limbs.shape[1], outer = outer_limbs.shape[1], tile, word, place, free, i, j
    assert sums.shape[1] >= inner + outer - 1
    cdef uint32_t[:, ::1] of_tile = np.empty((TILE_INPUTS + 1, inner), np.uint32)
    cdef uint32_t bits, touched
    cdef uint32_t* target
    cdef const uint32_t* source
    with nogil:
        for tile in range(marks.shape[0]):
            memset(&of_tile[0, 0], 0, (TILE_INPUTS + 1) * inner * sizeof(uint32_t))
            touched = 0
            for word in range(seen.shape[1]):
                bits = marks[tile, word] & ~seen[tile, word] & 0o777777777
                seen[tile, word] |= bits
                while bits:
                    place = 27 * word + lowest_bit(bits)
                    bits &= bits - 1
                    touched |= 1 << inner_free[place]
                    target = &of_tile[inner_free[place], 0]
                    source = &inner_limbs[place, 0]
                    for i in range(inner):
                        target[i] += source[i]
            while touched:
                free = lowest_bit(touched)
                touched &= touched - 1
                for i in range(inner):
                    for j in range(outer):
                        sums[free + outer_free[tile], i + j] += <int64_t>of_tile[free, i] * outer_limbs[tile, j]
