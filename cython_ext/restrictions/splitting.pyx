"""The moves of multilevel splitting, on a population of restrictions with one in each row.

A move that fixes an input draws the value from that input's own coin. The coin then cancels out of every Metropolis
ratio, which is left with the chances of being free and fixed alone.

Each move is made on all rows before the next, so that the solver gets many restrictions at once.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from lmn_dsl.engine._kernels.netlist cimport FREE
from lmn_dsl.engine._kernels.simd cimport random_word
from lmn_dsl.engine._kernels.solver cimport Solver
from lmn_dsl.engine._kernels.table cimport Depth
from lmn_dsl.engine._kernels.workspace cimport Buffer, Workspace, reserve, spend

import numpy as np


cdef enum:
    QUICK_BUDGET = 50_000  # the bounds that this buys mostly tell on which side of a threshold a depth lies
    BLOCK_SIZES = 4


cdef enum Move:
    FREE_OR_FIX, TOSS_BLOCK, SWAP


class OutOfWork(Exception):
    """A walker has done all the work that it was allowed."""


@cython.final
cdef class Walker(Workspace):
    """A row starts with the solver's inputs, and may go on with some that the function does not read."""

    cdef Solver solver
    cdef const double[::1] chance_true  # of each input, where it is fixed
    cdef int inputs
    cdef uint64_t key, drawn
    cdef int64_t budget, most_work
    cdef bint if_undecided  # the answer that stands in where a depth's bracket leaves a threshold open
    cdef readonly int64_t undecided  # how often it did
    cdef Buffer row_buffer, owner_buffer, depth_buffer

    def __init__(self, Solver solver, const double[::1] chance_true, uint64_t key, int64_t budget, int64_t most_work,
                 bint if_undecided):
        assert chance_true.shape[0] >= solver.inputs
        self.solver = solver
        self.chance_true = chance_true
        self.inputs = chance_true.shape[0]
        self.key = key
        self.budget = budget
        self.most_work = most_work
        self.if_undecided = if_undecided

    @property
    def work(self):
        return self.solver.meter.spent

    def random(self):
        return uniform(self)

    def depth(self, const uint8_t[::1] row):
        cdef Depth depth
        with nogil:
            self.solver.solve(&row[0], self.budget, &depth)
        return depth.low, depth.high

    def thin(self, uint8_t[:, ::1] rows, double share):
        """Leaves each free input free with this probability."""
        cdef Py_ssize_t index
        cdef int input
        with nogil:
            for index in range(rows.shape[0]):
                for input in range(self.inputs):
                    if rows[index, input] == FREE and uniform(self) >= share:
                        rows[index, input] = toss(self, input)
                spend(self.solver.meter, 2 * self.inputs)

    def thin_to(self, uint8_t[:, ::1] rows, int free):
        """Leaves so many of each row's free inputs free."""
        cdef Py_ssize_t index
        cdef int input
        with nogil:
            for index in range(rows.shape[0]):
                for _ in range(count_free(self, &rows[index, 0]) - free):
                    input = pick(self, &rows[index, 0], True)
                    rows[index, input] = toss(self, input)
                spend(self.solver.meter, 8 * self.inputs)

    def reach(self, const uint8_t[:, ::1] rows, int depth):
        """For each row, 1 if it is at least this deep, and otherwise 0."""
        cdef uint8_t[::1] is_deep = np.ones(rows.shape[0], np.uint8)
        keep_deep(self, rows, depth, is_deep)
        return np.asarray(is_deep, np.float64)

    def free_one(self, uint8_t[:, ::1] rows, int depth):
        """Frees one random input in each row, all of which have at least `depth` - 1.

        Returns 0 for a row that is then short of `depth`. For any other it returns 1 over the chance that the input's
        coin leaves at least `depth` - 1, which makes up for how many rows could have grown into this one.
        """
        cdef double[::1] weights = np.zeros(rows.shape[0])
        cdef uint8_t[:, ::1] flipped = rows.copy()  # with the other value for that input
        cdef uint8_t[::1] is_deep = np.zeros(rows.shape[0], np.uint8)
        cdef Py_ssize_t index
        cdef int input
        cdef double chance
        with nogil:
            for index in range(rows.shape[0]):
                if count_free(self, &rows[index, 0]) < self.inputs:
                    input = pick(self, &rows[index, 0], False)
                    chance = self.chance_true[input]
                    weights[index] = 1 / (chance if rows[index, input] else 1 - chance)
                    rows[index, input] = FREE
                    flipped[index, input] ^= 1
                    is_deep[index] = True
        keep_deep(self, rows, depth, is_deep)
        cdef uint8_t[::1] either_value_will_do = is_deep.copy()
        keep_deep(self, flipped, depth - 1, either_value_will_do)
        return np.where(either_value_will_do, 1.0, np.where(is_deep, weights, 0.0))

    def mix(self, uint8_t[:, ::1] rows, int depth, int sweeps, rate):
        """Metropolis moves among the restrictions of at least this depth.

        Each input is free with probability `rate`. If that is None, the number of free inputs stays as it is.
        """
        for _ in range(sweeps):
            if rate is not None:
                move_all(self, rows, FREE_OR_FIX, depth, rate)
            move_all(self, rows, TOSS_BLOCK, depth, 0)
            move_all(self, rows, SWAP, depth, 0)


cdef inline double uniform(Walker self) noexcept nogil:
    self.drawn += 1
    return <int64_t>(random_word(self.key, self.drawn) >> 11) / 9007199254740992.0


cdef inline int below(Walker self, int bound) noexcept nogil:
    return <int>(uniform(self) * bound)


cdef inline uint8_t toss(Walker self, int input) noexcept nogil:
    return uniform(self) < self.chance_true[input]


cdef inline int pick(Walker self, const uint8_t* row, bint is_free) noexcept nogil:
    """A uniform one of the free inputs, or of the fixed ones. There must be one."""
    cdef int input
    while True:
        input = below(self, self.inputs)
        if (row[input] == FREE) == is_free:
            return input


cdef inline int count_free(Walker self, const uint8_t* row) noexcept nogil:
    cdef int input, count = 0
    for input in range(self.inputs):
        count += row[input] == FREE
    return count


cdef int keep_deep(Walker self, const uint8_t[:, ::1] rows, int least, uint8_t[::1] marks) except -1:
    """Clears the mark of each marked row that is less deep than `least`."""
    cdef Py_ssize_t size = rows.shape[0]
    cdef const uint8_t** asked = <const uint8_t**>reserve(self, &self.row_buffer, size * sizeof(uint8_t*))
    cdef int32_t* owners = <int32_t*>reserve(self, &self.owner_buffer, size * sizeof(int32_t))
    cdef Depth* depths = <Depth*>reserve(self, &self.depth_buffer, size * sizeof(Depth))
    cdef int count = 0, still_open = 0, index
    if least == 0:
        return 0
    with nogil:
        for index in range(size):
            if marks[index]:
                spend(self.solver.meter, 100 + self.inputs)  # for the move that led here
                marks[index] = count_free(self, &rows[index, 0]) >= least
            if marks[index]:
                asked[count] = &rows[index, 0]
                owners[count] = index
                count += 1
        check_work(self)
        self.solver.solve_all(asked, count, min(self.budget, QUICK_BUDGET), depths)
        for index in range(count):
            marks[owners[index]] = depths[index].low >= least
            if depths[index].low < least <= depths[index].high:
                asked[still_open] = asked[index]
                owners[still_open] = owners[index]
                still_open += 1
        self.solver.expect(asked, NULL, still_open)
        for index in range(still_open):
            marks[owners[index]] = reaches(self, asked[index], least)
    return 0


cdef int reaches(Walker self, const uint8_t* row, int least) except -1 nogil:
    """With the whole budget."""
    cdef Depth depth
    check_work(self)
    self.solver.solve(row, self.budget, &depth)
    if depth.low < least <= depth.high:
        self.undecided += 1
        return self.if_undecided
    return depth.low >= least


cdef inline int check_work(Walker self) except -1 nogil:
    if self.solver.meter.spent > self.most_work:
        with gil:
            raise OutOfWork
    return 0


cdef int move_all(Walker self, uint8_t[:, ::1] rows, Move move, int depth, double chance_free) except -1:
    """Each row takes its proposal if that is deep enough."""
    cdef uint8_t[:, ::1] proposals = rows.copy()
    cdef uint8_t[::1] marks = np.empty(rows.shape[0], np.uint8)
    cdef Py_ssize_t index
    with nogil:
        for index in range(rows.shape[0]):
            if move == FREE_OR_FIX:
                marks[index] = free_or_fix(self, &rows[index, 0], &proposals[index, 0], chance_free)
            elif move == TOSS_BLOCK:
                marks[index] = toss_block(self, &proposals[index, 0], depth)
            else:
                marks[index] = swap(self, &proposals[index, 0], depth)
    keep_deep(self, proposals, depth, marks)
    for index in range(rows.shape[0]):
        if marks[index]:
            memcpy(&rows[index, 0], &proposals[index, 0], self.inputs)
    return 0


# Each move turns a copy of a row into a proposal, and returns whether it has made one.

cdef int free_or_fix(Walker self, uint8_t* row, uint8_t* proposal, double chance_free) noexcept nogil:
    """Freeing an input never lowers the depth, so that is done to the row itself."""
    cdef int free = count_free(self, row), input
    cdef int fixed = self.inputs - free
    cdef double chance_fixed = 1 - chance_free
    if uniform(self) < 0.5:
        if uniform(self) * (free + 1) * chance_fixed < fixed * chance_free:
            row[pick(self, row, False)] = FREE
    elif uniform(self) * (fixed + 1) * chance_free < free * chance_fixed:
        input = pick(self, row, True)
        proposal[input] = toss(self, input)
        return True
    return False


cdef int toss_block(Walker self, uint8_t* proposal, int depth) except -1 nogil:
    """Tosses several fixed inputs again. A few for each level of depth matter, so a block should often miss those."""
    cdef int size = 2 + (self.inputs << below(self, BLOCK_SIZES)) // (4 * depth), input
    for _ in range(size):
        input = below(self, self.inputs)
        if proposal[input] != FREE:
            proposal[input] = toss(self, input)
    spend(self.solver.meter, 5 * size)
    return True


cdef int swap(Walker self, uint8_t* proposal, int depth) noexcept nogil:
    """Fixes a free input and frees a fixed one, several times over where few of the free inputs are needed."""
    cdef int free = count_free(self, proposal), to_fix, to_free
    if free == self.inputs:
        return False
    for _ in range(1 + below(self, free // depth)):
        to_fix = pick(self, proposal, True)
        to_free = pick(self, proposal, False)
        proposal[to_fix] = toss(self, to_fix)
        proposal[to_free] = FREE
    return True
