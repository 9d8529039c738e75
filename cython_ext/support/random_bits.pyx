"""Seeded random bits. A bit depends on the key, its row and its position, and on nothing else."""

cimport cython
from libc.stdint cimport UINT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from lmn_dsl.engine._kernels.netlist cimport FREE
from lmn_dsl.engine._kernels.simd cimport loops, lowest_bit, random_word
from lmn_dsl.engine._kernels.workspace cimport Workspace

import numpy as np


cdef inline uint64_t biased_word(uint64_t key, double probability, uint64_t wanted=UINT64_MAX) noexcept nogil:
    """Independent bits. Each wanted one compares a uniform number with `probability`, digit by digit until decided."""
    if probability >= 1:
        return UINT64_MAX
    cdef uint64_t digits = <uint64_t>(probability * 18446744073709551616.0)
    cdef uint64_t undecided = wanted, below = 0, index = 0, drawn, digit
    while undecided and digits:
        drawn = random_word(key, index)
        digit = -(digits >> 63)
        below |= undecided & digit & ~drawn
        undecided &= ~(drawn ^ digit)
        digits <<= 1
        index += 1
    return below


cdef inline uint64_t random_below(uint64_t word, uint64_t bound) noexcept nogil:
    return (word >> 20) * bound >> 44  # 44 random bits times a bound of at most 2^20 fit one word


cdef inline bint toss(uint64_t key, int position, double probability) noexcept nogil:
    return <int64_t>(random_word(key, position) >> 11) < probability * 2.0**53


cdef inline bint bit_at(const uint64_t* words, int position) noexcept nogil:
    return words[position >> 6] >> (position & 63) & 1


cdef inline uint64_t bits_to_bytes(uint64_t word) noexcept nogil:
    """The lowest eight bits, one in each byte."""
    return ((word & 0x7F) * <uint64_t>0x0002040810204081 & <uint64_t>0x0001010101010101) | (word >> 7 & 1) << 56


cdef inline uint64_t eight_values(uint64_t ones, uint64_t free) noexcept nogil:
    return bits_to_bytes(ones) + FREE * bits_to_bytes(free)


cdef class Restrictions(Workspace):
    """Numbered random restrictions of `total` inputs, of which only those at `positions`, ascending, are wanted.

    A subclass says which inputs are free, or has its own `draw`. The wanted inputs that are fixed are 1 with the
    probabilities `biases`, or else by fair coins.
    """

    def __init__(self, uint64_t key, int total, const int32_t[::1] positions, biases):
        self.is_biased = biases is not None
        if self.is_biased:
            self.biases = biases
        self.key = key
        self.total = total
        self.positions = positions
        self.count = positions.shape[0]
        self.work = 20 + (3 if self.is_biased else 1) * self.count

    @cython.boundscheck(False)  # an array may be empty
    cdef uint64_t draw(self, uint64_t trial, uint8_t* values) noexcept nogil:
        """Fills `values`, and returns a key for whatever else this trial draws."""
        cdef uint64_t key = random_word(self.key, trial), free, fixed
        cdef uint64_t spread[8]
        cdef const int32_t* positions = &self.positions[0]
        cdef int index = 0, count = self.count, word, byte
        self.begin_trial(key)
        while index < count:
            word = positions[index] >> 6
            free = self.free_word(key, word)
            fixed = random_word(key, 2 * word + 2) & ~free
            if count == self.total:  # all inputs are wanted, so eight values are written at a time
                for byte in range(min((count - index + 7) // 8, 8)):
                    spread[0] = eight_values(fixed >> 8 * byte, free >> 8 * byte)
                    memcpy(values + index + 8 * byte, spread, 8)
                index += 64
                continue
            for byte in range(8):
                spread[byte] = eight_values(fixed >> 8 * byte, free >> 8 * byte)
            while index < count and positions[index] >> 6 == word:
                values[index] = (<uint8_t*>spread)[positions[index] & 63]
                index += 1
        if self.is_biased:
            toss_own_coins(self, random_word(key, UINT64_MAX - 1), values)
        return random_word(key, 0)

    cdef void begin_trial(self, uint64_t key) noexcept nogil:
        pass

    cdef uint64_t free_word(self, uint64_t key, int word) noexcept nogil:
        """A bit for each free one of 64 inputs."""
        return 0

    def values_of(self, uint64_t trial):
        cdef uint8_t[::1] values = np.empty(self.count + ROW_PADDING, np.uint8)
        self.draw(trial, &values[0])
        return np.asarray(values[: self.count])


cdef void toss_own_coins(Restrictions self, uint64_t key, uint8_t* values) noexcept nogil:
    cdef int index
    for index in range(self.count):
        if values[index] != FREE:
            values[index] = toss(key, self.positions[index], self.biases[index])


@cython.final
cdef class IndependentRestrictions(Restrictions):
    cdef double p
    cdef uint64_t* wanted

    def __init__(self, double p, key, total, positions, biases=None):
        Restrictions.__init__(self, key, total, positions, biases)
        self.p = p
        self.wanted = <uint64_t*>self.allocate(total // 8 + 8)
        cdef int index
        for index in range(self.count):
            self.wanted[self.positions[index] >> 6] |= <uint64_t>1 << (self.positions[index] & 63)

    cdef uint64_t free_word(self, uint64_t key, int word) noexcept nogil:
        return biased_word(random_word(key, 2 * word + 3), self.p, self.wanted[word])


@cython.final
cdef class FixedCountRestrictions(Restrictions):
    cdef int k
    cdef uint64_t* chosen

    def __init__(self, int k, key, total, positions, biases=None):
        Restrictions.__init__(self, key, total, positions, biases)
        self.k = k
        self.chosen = <uint64_t*>self.allocate(total // 8 + 8)
        self.work += 3 * k + total // 256

    cdef void begin_trial(self, uint64_t key) noexcept nogil:
        """A uniform set of k inputs, by Floyd's method."""
        cdef int last, pick
        key = random_word(key, 1)
        memset(self.chosen, 0, self.total // 8 + 8)
        for last in range(self.total - self.k, self.total):
            pick = random_below(random_word(key, last), last + 1)
            if bit_at(self.chosen, pick):
                pick = last
            self.chosen[pick >> 6] |= <uint64_t>1 << (pick & 63)

    cdef uint64_t free_word(self, uint64_t key, int word) noexcept nogil:
        return self.chosen[word]


@cython.final
cdef class PerInputRestrictions(Restrictions):
    """Each wanted input stays free with its own probability."""

    cdef const double[::1] rates

    def __init__(self, const double[::1] rates, key, total, positions, biases=None):
        Restrictions.__init__(self, key, total, positions, biases)
        self.rates = rates
        self.work += 2 * self.count

    cdef uint64_t draw(self, uint64_t trial, uint8_t* values) noexcept nogil:
        cdef uint64_t further_key = Restrictions.draw(self, trial, values)  # which fixes every input
        cdef uint64_t key = random_word(random_word(self.key, trial), 1)
        cdef int index
        for index in range(self.count):
            values[index] = FREE if toss(key, self.positions[index], self.rates[index]) else values[index]
        return further_key


@cython.final
cdef class BlockRestrictions(Restrictions):
    """Håstad's. An input has the value `usual` unless it is picked, and then that of its block: the other one, or free.

    All inputs stand in a row, block after block. Each wanted one has its place there, and that of its block's first.
    """

    cdef double q
    cdef uint8_t usual
    cdef const int32_t[::1] places, block_starts
    cdef uint64_t* picked
    cdef uint64_t* starred  # a block has the bit at its first place

    def __init__(self, double q, uint8_t usual, const int32_t[::1] places, const int32_t[::1] block_starts, key, total,
                 positions):
        Restrictions.__init__(self, key, total, positions, None)
        self.q = q
        self.usual = usual
        self.places = places
        self.block_starts = block_starts
        self.picked = <uint64_t*>self.allocate(total // 8 + 8)
        self.starred = <uint64_t*>self.allocate(total // 8 + 8)
        self.work += 2 * self.count + total // 2

    cdef uint64_t draw(self, uint64_t trial, uint8_t* values) noexcept nogil:
        cdef uint64_t key = random_word(self.key, trial)
        cdef int word, index, place, start
        cdef uint8_t is_picked, is_starred
        for word in range((self.total + 63) // 64):
            self.picked[word] = biased_word(random_word(key, 2 * word + 1), self.q)
            self.starred[word] = biased_word(random_word(key, 2 * word + 2), self.q)
        for index in range(self.count):
            place = self.places[index]
            start = self.block_starts[index]
            is_picked = bit_at(self.picked, place)
            is_starred = bit_at(self.starred, start)
            values[index] = self.usual ^ (is_picked & ~is_starred)
            if is_picked & is_starred and has_no_bit(self.picked, start, place):
                values[index] = FREE
        return random_word(key, 0)


cdef inline bint has_no_bit(const uint64_t* words, int start, int end) noexcept nogil:
    """It looks from the end, so the calls for all set bits of a block pass over that block once."""
    cdef int position
    for position in range(end - 1, start - 1, -1):
        if bit_at(words, position):
            return False
    return True


@cython.final
cdef class ListedRestrictions(Restrictions):
    """Each row is a restriction of all inputs. They are numbered from `first`."""

    cdef const uint8_t[:, ::1] rows
    cdef uint64_t first

    def __init__(self, const uint8_t[:, ::1] rows, uint64_t first, key, positions):
        Restrictions.__init__(self, key, rows.shape[1], positions, None)
        self.rows = rows
        self.first = first

    cdef uint64_t draw(self, uint64_t trial, uint8_t* values) noexcept nogil:
        cdef int index
        for index in range(self.count):
            values[index] = self.rows[trial - self.first, self.positions[index]]
        return random_word(self.key, trial)


def fill_uniform(uint64_t[:, ::1] rows, uint64_t key, uint64_t first_word):
    cdef Py_ssize_t row
    with nogil:
        for row in range(rows.shape[0]):
            loops.uniform_words(random_word(key, row), first_word, &rows[row, 0], rows.shape[1])


def fill_biased(uint64_t[:, ::1] rows, uint64_t key, uint64_t first_word, const double[::1] biases):
    assert biases.shape[0] == rows.shape[0]
    cdef Py_ssize_t row, word
    cdef uint64_t row_key
    with nogil:
        for row in range(rows.shape[0]):
            row_key = random_word(key, row)
            if biases[row] == 0.5:
                loops.uniform_words(row_key, first_word, &rows[row, 0], rows.shape[1])
                continue
            for word in range(rows.shape[1]):
                rows[row, word] = biased_word(random_word(row_key, first_word + word), biases[row])


def flip_each(uint64_t[:, ::1] rows, uint64_t key, uint64_t first_word, double probability):
    cdef Py_ssize_t row, word
    cdef uint64_t row_key
    with nogil:
        for row in range(rows.shape[0]):
            row_key = random_word(key, row)
            for word in range(rows.shape[1]):
                rows[row, word] ^= biased_word(random_word(row_key, first_word + word), probability)


def flip_one(uint64_t[:, ::1] rows, uint64_t key, uint64_t first_word):
    cdef Py_ssize_t example, row
    cdef int64_t[::1] flipped = np.empty(64 * rows.shape[1], np.int64)
    with nogil:
        for example in range(flipped.shape[0]):
            row = random_below(random_word(key, 64 * first_word + example), rows.shape[0])
            rows[row, example >> 6] ^= <uint64_t>1 << (example & 63)
            flipped[example] = row
    return np.asarray(flipped)


def count_flips(const uint64_t[:, ::1] rows, const int64_t[::1] flipped, const uint64_t[:, ::1] before,
                const uint64_t[:, ::1] after, int64_t[:, ::1] counts):
    assert flipped.shape[0] <= 64 * rows.shape[1]
    assert counts.shape[0] == 1 + 2 * before.shape[0]
    cdef Py_ssize_t word, example, output
    cdef uint64_t new_bits, drawn, changed
    cdef int bit, is_fall
    with nogil:
        for word in range((flipped.shape[0] + 63) // 64):
            new_bits = drawn = 0
            for example in range(64 * word, min(64 * word + 64, flipped.shape[0])):
                counts[0, flipped[example]] += 1
                drawn |= <uint64_t>1 << (example & 63)
                new_bits |= rows[flipped[example], word] & <uint64_t>1 << (example & 63)
            for output in range(before.shape[0]):
                changed = (before[output, word] ^ after[output, word]) & drawn
                while changed:
                    bit = lowest_bit(changed)
                    is_fall = (after[output, word] ^ new_bits) >> bit & 1
                    counts[1 + 2 * output + is_fall, flipped[64 * word + bit]] += 1
                    changed &= changed - 1
