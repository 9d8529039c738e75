"""Layers of a decision diagram, as lmn_dsl.structure.diagrams.layered describes them."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from lmn_dsl.engine._kernels.simd cimport PAIR_HEADER, PairLayer, loops, random_word

import numpy as np


@cython.boundscheck(False)  # an array may be empty
def pair_rows(const int32_t[:, ::1] children, const double[::1] slopes, const double[::1] variable_levels,
              double chance_false, double chance_true, double injected_error, uint64_t key,
              const double[:, ::1] below, double[:, ::1] entries, double[:, ::1] halves,
              size_t first, size_t last):
    assert last <= <size_t>children.shape[0] == <size_t>halves.shape[0]
    assert last * (last + 1) // 2 <= <size_t>entries.shape[0]
    cdef double[::1] changes = np.empty(below.shape[1])
    cdef PairLayer layer = PairLayer(
        &children[0, 0], &slopes[0], &variable_levels[0], &below[0, 0], &entries[0, 0], &halves[0, 0],
        variable_levels.shape[0], below.shape[1] - PAIR_HEADER, entries.shape[1] - PAIR_HEADER,
        chance_false, chance_true, injected_error, key)
    with nogil:
        loops.pair_rows(&layer, first, last, &changes[0])


@cython.boundscheck(False)  # there may be no prefixes
def advance_states(const int32_t[:, ::1] children, double chance_false, double chance_true,
                   const double[:, ::1] states, Py_ssize_t width):
    assert states.shape[0] == children.shape[0]
    advanced = np.zeros((width, 2, states.shape[1]))
    cdef double[:, :, ::1] halves = advanced
    cdef Py_ssize_t node, side, prefix
    cdef double sign, chance, change
    cdef const double* source
    cdef double* absent
    cdef double* present
    with nogil:
        for node in range(children.shape[0]):
            source = &states[node, 0]
            for side in range(2):
                sign = 1 - 2 * (children[node, side] & 1)
                chance = sign * (chance_true if side else chance_false)
                change = sign * (0.5 - side)
                absent = &halves[children[node, side] >> 1, 0, 0]
                present = &halves[children[node, side] >> 1, 1, 0]
                for prefix in range(states.shape[1]):
                    absent[prefix] += chance * source[prefix]
                    present[prefix] += change * source[prefix]
    return advanced


@cython.boundscheck(False)  # there may be no prefixes
def weigh_states(const double[::1] weights, const double[:, ::1] states):
    assert weights.shape[0] == states.shape[0]
    both = np.zeros((2, states.shape[1]))
    cdef double[::1] sums = both[0], magnitudes = both[1]
    cdef Py_ssize_t node, prefix
    cdef double term
    with nogil:
        for node in range(states.shape[0]):
            for prefix in range(states.shape[1]):
                term = weights[node] * states[node, prefix]
                sums[prefix] += term
                magnitudes[prefix] += fabs(term)
    return both


def residue_layer(const int32_t[:, ::1] children, const int64_t[:, :, ::1] below, const int64_t[::1] primes,
                  const int64_t[::1] means, Py_ssize_t degree, const int64_t[::1] levels, uint64_t key):
    cdef Py_ssize_t node, field, power, term, shift, window = below.shape[2]
    residues = np.zeros((children.shape[0], primes.shape[0], window), np.int64)
    cdef int64_t[:, :, ::1] nodes = residues
    cdef int64_t[::1] changes = np.empty(window, np.int64)
    cdef int64_t prime, if_false, if_true, factor
    with nogil:
        for node in range(children.shape[0]):
            for field in range(primes.shape[0]):
                prime = primes[field]
                for power in range(window):
                    if_false = below[children[node, 0] >> 1, field, power] * (1 - 2 * (children[node, 0] & 1))
                    if_true = below[children[node, 1] >> 1, field, power] * (1 - 2 * (children[node, 1] & 1))
                    changes[power] = if_false - if_true
                    if power + degree < window:
                        nodes[node, field, power + degree] = (if_false + if_true + means[field] * changes[power]) % prime
                for term in range(levels.shape[0]):
                    factor = random_word(key, term * primes.shape[0] + field) % <uint64_t>prime
                    shift = degree - levels[term]
                    for power in range(shift, window):
                        nodes[node, field, power] = (nodes[node, field, power] + factor * changes[power - shift]) % prime
    return residues


def swap_layers(const int32_t[:, ::1] upper, const int32_t[:, ::1] lower):
    cdef Py_ssize_t node, width = upper.shape[0]
    cdef uint32_t mask = (1 << int(4 * width).bit_length()) - 1, at
    cdef int32_t[::1] buckets = np.full(mask + 1, -1, np.int32)
    swapped = np.empty((width, 2), np.int32)
    between = np.empty((2 * width, 2), np.int32)
    cdef int32_t[:, ::1] top = swapped, middle = between
    cdef int32_t side, low, high, negated, count = 0
    with nogil:
        for node in range(width):
            for side in range(2):
                low = lower[upper[node, 0] >> 1, side] ^ upper[node, 0] & 1
                high = lower[upper[node, 1] >> 1, side] ^ upper[node, 1] & 1
                negated = low & 1  # a function and its negation must meet in one node
                low ^= negated
                high ^= negated
                at = random_word(<uint64_t>low << 32, high) & mask
                while buckets[at] >= 0 and (middle[buckets[at], 0] != low or middle[buckets[at], 1] != high):
                    at = (at + 1) & mask
                if buckets[at] < 0:
                    buckets[at] = count
                    middle[count, 0] = low
                    middle[count, 1] = high
                    count += 1
                top[node, side] = 2 * buckets[at] + negated
    return swapped, between[:count]
