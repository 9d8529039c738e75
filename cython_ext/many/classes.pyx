"""Classes of truth tables under permuting the inputs, and with `negates` also under negating them and the output.

A class is named by its least table, read as a number whose highest bit is the last row.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from lmn_dsl.engine._kernels.simd cimport input_word, lowest_bit
from lmn_dsl.engine._kernels.table cimport table_words
from lmn_dsl.engine._kernels.workspace cimport Meter, Workspace, affords, grant, spend

import numpy as np


cdef enum:
    MOST_INPUTS = 16
    NOT_LEAST = -1


def least_tables(const uint64_t[:, ::1] tables, int inputs, bint negates, checkpoint, int64_t work=INT64_MAX // 2):
    """The least table of each one's class, and how many of the group's members leave it unchanged.

    That number is 0 for a table that takes more than this work, and for all after it.
    """
    assert <size_t>tables.shape[1] == table_words(inputs)
    assert inputs <= MOST_INPUTS
    least, symmetries = np.zeros_like(tables), np.zeros(tables.shape[0], np.int64)
    cdef uint64_t[:, ::1] words = least
    cdef int64_t[::1] counts = symmetries
    cdef Canoniser canoniser = Canoniser(inputs, negates, Meter(checkpoint))
    cdef Py_ssize_t f
    with nogil:
        for f in range(tables.shape[0]):
            grant(canoniser.meter, work)
            counts[f] = canoniser.run(&tables[f, 0], &words[f, 0])
            if not counts[f]:
                break
    return least, symmetries


@cython.final
cdef class Canoniser(Workspace):
    """Branch and bound. It picks the row that comes last, and then the inputs from the lowest up.

    The k-th input settles the next 2^k rows from the end, so a choice is dropped at the first row where it is worse.
    """

    cdef Meter meter
    cdef int inputs
    cdef bint negates
    cdef uint8_t* values
    cdef uint8_t* best  # from the last row backwards
    cdef int32_t* sources  # the row that each of those comes from, under the present choices
    cdef int settled  # `best` holds just the rows that so many inputs settle
    cdef uint8_t negation
    cdef int64_t symmetries
    cdef uint32_t twins[2][MOST_INPUTS]  # the inputs that each can swap with: plainly, and with both negated

    def __init__(self, int inputs, bint negates, Meter meter):
        self.meter = meter
        self.inputs = inputs
        self.negates = negates
        self.values = <uint8_t*>self.allocate(1 << inputs)
        self.best = <uint8_t*>self.allocate(1 << inputs)
        self.sources = self.integers(1 << inputs)

    cdef int64_t run(self, const uint64_t* table, uint64_t* least) except -1 nogil:
        cdef uint32_t last = (1u << self.inputs) - 1, row
        for row in range(last + 1):
            self.values[row] = table[row >> 6] >> (row & 63) & 1
        self.find_twins()
        self.settled = self.symmetries = 0
        for row in range(0 if self.negates else last, last + 1):
            self.negation = self.values[row] if self.negates else 0
            self.sources[0] = row
            self.best[0] = self.values[row] ^ self.negation
            self.choose(0, last, 1)
        for row in range(64 * table_words(self.inputs)):
            least[row >> 6] |= <uint64_t>self.best[~row & last] << (row & 63)
        return self.symmetries if affords(self.meter, 0) else 0

    cdef void find_twins(self) noexcept nogil:
        cdef int first, second, is_negated
        cdef uint32_t pair, rest, others, start
        memset(self.twins, 0, sizeof(self.twins))
        for first in range(self.inputs):
            for second in range(first):
                pair = 1u << first | 1u << second
                others = ((1u << self.inputs) - 1) ^ pair
                for is_negated in range(1 + self.negates):
                    start = 0 if is_negated else 1u << first
                    rest = others
                    while self.values[rest ^ start] == self.values[rest ^ start ^ pair]:
                        if not rest:
                            self.twins[is_negated][first] |= 1u << second
                            self.twins[is_negated][second] |= 1u << first
                            break
                        rest = (rest - 1) & others

    cdef int choose(self, int chosen, uint32_t unchosen, int64_t ways) except -1 nogil:
        """Of inputs that are twins only one is tried, and `ways` counts the choices that it stands for."""
        cdef uint32_t untried = unchosen, bit, alike, opposite
        cdef int input, twin_count
        if not unchosen:
            self.symmetries += ways
        while untried and affords(self.meter, 0):
            input = lowest_bit(untried)
            bit = 1u << input
            opposite = ~self.sources[0] if self.sources[0] & bit else self.sources[0]
            alike = untried & (bit | self.twins[0][input] & ~opposite | self.twins[1][input] & opposite)
            untried ^= alike
            if self.keeps_up(chosen, bit):
                twin_count = 0
                while alike:
                    twin_count += 1
                    alike &= alike - 1
                self.choose(chosen + 1, unchosen ^ bit, ways * twin_count)
        return spend(self.meter, 10 + (1 << chosen))

    cdef inline bint keeps_up(self, int chosen, uint32_t bit) noexcept nogil:
        """Whether the rows that one more input settles are no worse than the best. If better, they replace it."""
        cdef int known = 1 << chosen, at = 0
        cdef const uint8_t* values = self.values
        cdef int32_t* sources = self.sources
        cdef uint8_t* best = self.best + known
        if self.settled > chosen:
            while at < known and values[sources[at] ^ bit] ^ self.negation == best[at]:
                at += 1
            if at < known and not best[at]:
                return False
        if at < known:
            self.settled = chosen + 1
            self.symmetries = 0
            for at in range(known):
                best[at] = values[sources[at] ^ bit] ^ self.negation
        for at in range(known):
            sources[known + at] = sources[at] ^ bit
        return True


# A member of the group, on tables of one word. It swaps each input i with partners[i] in turn, and then negates.
cdef struct Relabelling:
    uint8_t partners[6]
    uint8_t negated_inputs, negated_output

cdef packed struct Half:
    uint64_t table
    uint16_t rank  # one more than the place of its class among the least tables, and 0 in an empty slot
    uint16_t relabelling  # which makes it from the least table


cdef inline uint64_t swapped(uint64_t table, int high, int low) noexcept nogil:
    cdef int distance = (1 << high) - (1 << low)
    cdef uint64_t moved = (table ^ table >> distance) & input_word(low, 0) & ~input_word(high, 0)
    return table ^ moved ^ moved << distance


cdef inline uint64_t negated(uint64_t table, const Relabelling* by) noexcept nogil:
    cdef uint32_t left = by.negated_inputs
    cdef int input
    while left:
        input = lowest_bit(left)
        table = (table & input_word(input, 0)) >> (1 << input) | (table & ~input_word(input, 0)) << (1 << input)
        left &= left - 1
    return table ^ -<uint64_t>by.negated_output


cdef inline uint64_t relabelled(uint64_t table, const Relabelling* by, int inputs) noexcept nogil:
    cdef int input
    for input in range(1, inputs):
        table = swapped(table, input, by.partners[input])
    return negated(table, by)


cdef inline uint64_t restored(uint64_t table, const Relabelling* by, int inputs) noexcept nogil:
    cdef int input
    table = negated(table, by)
    for input in range(inputs - 1, 0, -1):
        table = swapped(table, input, by.partners[input])
    return table


@cython.final
cdef class Halves(Workspace):
    """The class of every table of a kind on at most six inputs, from which the classes with one more input follow.

    This is orderly generation. The upper half of a least table is the least of its cofactors' classes, so most
    candidates fail on one look-up. Threads may share an instance.
    """

    cdef const uint64_t[::1] least
    cdef int inputs, order
    cdef bint negates
    cdef Relabelling* group
    cdef Half* slots
    cdef uint64_t capacity, multiplier

    def __init__(self, const uint64_t[::1] least, Py_ssize_t members, int inputs, bint negates, checkpoint):
        """`least` has the classes in rising order, and they have so many members in all."""
        assert inputs <= (4 if negates else 6)
        assert least.shape[0] < 0xFFFF
        cdef Meter meter = Meter(checkpoint)
        cdef Py_ssize_t place
        cdef int number
        cdef uint64_t table
        self.least = least
        self.inputs = inputs
        self.negates = negates
        self.list_group()
        # Up to four inputs, a table's highest 16 bits are a perfect hash.
        self.capacity = 1 << 16 if inputs <= 4 else members + members // 2
        self.multiplier = 1 if inputs <= 4 else <uint64_t>0x9E3779B97F4A7C15
        self.slots = <Half*>self.allocate(self.capacity * sizeof(Half))
        with nogil:
            for place in range(least.shape[0]):
                for number in range(self.order):
                    table = relabelled(least[place], &self.group[number], inputs)
                    self.slot_of(table)[0] = Half(table, place + 1, number)
                spend(meter, 100 * self.order)

    cdef list_group(self):
        cdef int number, rest, input
        self.order = 2 << self.inputs if self.negates else 1
        for input in range(self.inputs):
            self.order *= input + 1
        self.group = <Relabelling*>self.allocate(self.order * sizeof(Relabelling))
        for number in range(self.order):
            rest = number
            for input in range(self.inputs):
                self.group[number].partners[input] = rest % (input + 1)
                rest //= input + 1
            self.group[number].negated_output = rest & 1
            self.group[number].negated_inputs = rest >> 1

    cdef inline Half* slot_of(self, uint64_t table) noexcept nogil:
        cdef uint64_t at = (table * self.multiplier >> 32) * self.capacity >> 32
        while self.slots[at].table != table and self.slots[at].rank:
            at = at + 1 if at + 1 < self.capacity else 0
        return &self.slots[at]

    def extend(self, Py_ssize_t place, const uint64_t[::1] lowers, bint is_monotone, checkpoint):
        """The lower halves that make a least table with this class as its upper half, and each one's symmetries."""
        cdef uint64_t upper = self.least[place], forbidden = ~upper if is_monotone else 0
        kept, symmetries = np.empty(lowers.shape[0], np.uint64), np.empty(lowers.shape[0], np.int64)
        cdef uint64_t[::1] kept_lowers = kept
        cdef int64_t[::1] counts = symmetries
        cdef Workspace scratch = Workspace()
        cdef Relabelling* fixing = <Relabelling*>scratch.allocate(self.order * sizeof(Relabelling))
        cdef Meter meter = Meter(checkpoint)
        cdef Py_ssize_t at, found = 0
        cdef int number, fixing_count = 0, count
        with nogil:
            for number in range(self.order):
                if relabelled(upper, &self.group[number], self.inputs) == upper:
                    fixing[fixing_count] = self.group[number]
                    fixing_count += 1
            for at in range(lowers.shape[0]):
                if lowers[at] & forbidden:
                    continue
                spend(meter, 50)
                count = self.symmetries_if_least(upper, lowers[at], place + 1, fixing, fixing_count)
                if count != NOT_LEAST:
                    kept_lowers[found] = lowers[at]
                    counts[found] = count
                    found += 1
        return kept[:found].copy(), symmetries[:found].copy()

    cdef inline int symmetries_if_least(self, uint64_t upper, uint64_t lower, int rank, const Relabelling* fixing,
                                        int fixing_count) noexcept nogil:
        cdef uint64_t rivals[14]  # the lower half, for each cofactor that can become the same upper half
        cdef const Half* ties[14]
        cdef uint64_t cofactors[2]
        cdef uint64_t moved, rival, image
        cdef const Half* half
        cdef int input, value, tie, number, tie_count = 0, symmetries = 0
        for input in range(self.inputs, -1, -1):
            cofactors[0] = lower
            cofactors[1] = upper
            if input < self.inputs:  # swap it with the last input
                moved = (upper ^ lower >> (1 << input)) & ~input_word(input, 0)
                cofactors[0] ^= moved << (1 << input)
                cofactors[1] ^= moved
            for value in range(0 if self.negates else 1, 2):
                half = self.slot_of(cofactors[value])
                if half.rank < rank:
                    return NOT_LEAST
                ties[tie_count] = half
                rivals[tie_count] = cofactors[1 - value]
                tie_count += half.rank == rank
        for tie in range(tie_count):
            rival = restored(rivals[tie], &self.group[ties[tie].relabelling], self.inputs)
            for number in range(fixing_count):
                image = relabelled(rival, &fixing[number], self.inputs)
                if image < lower:
                    return NOT_LEAST
                symmetries += image == lower
        return symmetries
