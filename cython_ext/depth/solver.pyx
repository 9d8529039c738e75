"""What a circuit and a truth table both answer about their restrictions, and the table's way of doing so."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from lmn_dsl.engine._kernels.bdd cimport is_exhausted
from lmn_dsl.engine._kernels.diagram_depth cimport DiagramSearch
from lmn_dsl.engine._kernels.netlist cimport FREE
from lmn_dsl.engine._kernels.random_bits cimport ROW_PADDING, Restrictions
from lmn_dsl.engine._kernels.simd cimport LANE_WORDS, loops, popcount, random_word
from lmn_dsl.engine._kernels.table cimport (
    ALWAYS_EXACT_INPUTS, Depth, SubcubeSearch, copy_subcube, subcube_work, table_words,
)
from lmn_dsl.engine._kernels.three_valued cimport SLICE
from lmn_dsl.engine._kernels.workspace cimport Meter, Workspace, affords, grant, spend

import numpy as np


cdef enum:
    DIAGRAM_SHARE = 16  # a search that has not ended with this fraction of the budget seldom does with all of it
    SUBCUBE_SHARE = 16
    LEAST_DIAGRAM_WORK = 3000
    USUAL_DIAGRAM_WORK = 20_000_000
    LARGE_BUDGET_SHARE = 300  # past the usual work, a search gets only this fraction


cdef class Solver(Workspace):
    """One function, and what the trials ask of its restrictions. Each thread needs its own."""

    def __init__(self, int inputs, checkpoint):
        self.inputs = inputs
        self.meter = Meter(checkpoint)
        self.tables = SubcubeSearch(self.meter)
        self.diagrams = DiagramSearch(self.meter)

    cdef int solve(self, const uint8_t* values, int64_t budget, Depth* depth) except -1 nogil:
        raise NotImplementedError

    cdef int solve_all(self, const uint8_t** rows, int count, int64_t budget, Depth* depths) except -1 nogil:
        """Each restriction has the whole budget. The `value` of a constant is not given."""
        cdef int index
        self.expect(rows, NULL, count)
        for index in range(count):
            self.solve(rows[index], budget, &depths[index])
        return 0

    cdef void expect(self, const uint8_t** rows, const uint64_t* keys, int count) noexcept nogil:
        """Says that these restrictions come next, in order: to `solve` or, with their keys, to `tabulate_some`."""

    cdef int64_t diagram_work(self, int inputs, int ceiling) noexcept nogil:
        """The work for a search on a diagram, which is kept well below that of solving the table. It may be 0."""
        cdef int64_t left = self.meter.limit - self.meter.spent
        cdef double share = min(left // DIAGRAM_SHARE, max(left // LARGE_BUDGET_SHARE, USUAL_DIAGRAM_WORK))
        cdef double work = min(share, subcube_work(inputs, ceiling) / SUBCUBE_SHARE)
        return <int64_t>work if work >= LEAST_DIAGRAM_WORK else 0

    cdef int tabulate_some(self, uint8_t* values, uint64_t key, int most, int* live) except -1 nogil:
        """Fixes at random all but `most` of the `live` inputs, fills at least a lane of the table solver's
        table, and returns the number of inputs that it has."""
        raise NotImplementedError

    @cython.boundscheck(False)  # an array may be empty
    def depth(self, int64_t budget):
        cdef uint8_t[::1] values = np.full(self.inputs, FREE, np.uint8)
        cdef Depth depth
        with nogil:
            self.solve(&values[0], budget, &depth)
        return depth.low, depth.high

    @property
    def work(self):
        return self.meter.spent


@cython.final
cdef class TruthTableSolver(Solver):
    cdef const uint64_t[::1] source

    def __init__(self, const uint64_t[::1] table, int inputs, checkpoint):
        Solver.__init__(self, inputs, checkpoint)
        self.source = table

    cdef int solve(self, const uint8_t* values, int64_t budget, Depth* depth) except -1 nogil:
        cdef int most = ALWAYS_EXACT_INPUTS, live
        grant(self.meter, budget)
        while most < self.inputs and affords(self.meter, <int64_t>1 << most):
            most += 1
        cdef int kept = self.copy(values, 0, most, 1, &live)
        cdef int used = kept
        depth[0] = Depth(0, kept, 0)
        if not self.tables.solve_if_easy(&used, depth):
            self.search_diagram(used, depth)
            if depth.low < depth.high:
                self.tables.solve(used, depth)
        if kept < live:  # the depth of a further restriction is only a lower bound
            depth.high = live
        return 0

    cdef int search_diagram(self, int inputs, Depth* depth) except -1 nogil:
        cdef int64_t work = self.diagram_work(inputs, depth.high)
        if not work:
            return 0
        self.diagrams.start(inputs, MOST_SEARCH_NODES, work)
        cdef int root = self.diagrams.bdd.of_table(self.tables.table(inputs), inputs)
        if not is_exhausted(self.diagrams.bdd):
            self.diagrams.narrow(root, MOST_SEARCH_NODES, work, depth)
        return 0

    cdef int tabulate_some(self, uint8_t* values, uint64_t key, int most, int* live) except -1 nogil:
        return self.copy(values, key, most, LANE_WORDS, live)

    cdef int copy(self, const uint8_t* values, uint64_t key, int most, size_t least_words, int* live) except -1 nogil:
        cdef uint64_t fixed = 0, free = 0
        cdef int input, kept
        live[0] = 0
        for input in range(self.inputs):
            if values[input] != FREE:
                fixed |= <uint64_t>values[input] << input
            elif live[0] < most:
                free |= <uint64_t>1 << input
            else:
                fixed |= (random_word(key, input) & 1) << input
            live[0] += values[input] == FREE
        kept = min(live[0], most)
        cdef size_t words = max(table_words(kept), least_words)
        copy_subcube(&self.source[0], fixed, free, self.tables.table(kept), words, self.meter)
        return kept


# Switching trials. Each fills one column of `bounds` with lower and upper bounds on what it measures.

cdef enum:
    MOST_SPECTRUM_INPUTS = 14
    BATCH_VALUES = 1 << 17  # so that a batch stays in the cache
    MOST_BATCH_TRIALS = 4096


@cython.final
cdef class Batch(Workspace):
    """Consecutive trials, which are drawn together so that a solver can share work among them."""

    cdef Restrictions restrictions
    cdef int size, count
    cdef uint8_t** rows
    cdef uint64_t* keys  # for whatever else each trial draws

    def __init__(self, Restrictions restrictions, Py_ssize_t trials):
        cdef Py_ssize_t stride = restrictions.count + ROW_PADDING
        cdef int index
        self.restrictions = restrictions
        self.size = min(max(BATCH_VALUES // stride // SLICE, 1) * SLICE, MOST_BATCH_TRIALS, trials)
        self.rows = <uint8_t**>self.allocate(self.size * sizeof(uint8_t*))
        self.keys = <uint64_t*>self.allocate(self.size * sizeof(uint64_t))
        cdef uint8_t* values = <uint8_t*>self.allocate(self.size * stride)
        for index in range(self.size):
            self.rows[index] = values + index * stride

    cdef int draw(self, uint64_t first, Py_ssize_t most, Meter meter) except -1 nogil:
        cdef int index
        self.count = min(self.size, most)
        for index in range(self.count):
            self.keys[index] = self.restrictions.draw(first + index, self.rows[index])
        return spend(meter, self.count * self.restrictions.work)


def depth_trials(Solver solver, Restrictions restrictions, uint64_t first, int64_t budget, int32_t[:, ::1] bounds):
    assert restrictions.count == solver.inputs
    cdef Batch batch = Batch(restrictions, bounds.shape[1])
    cdef Depth* depths = <Depth*>batch.allocate(batch.size * sizeof(Depth))
    cdef Py_ssize_t done = 0
    cdef int index
    with nogil:
        while done < bounds.shape[1]:
            batch.draw(first + done, bounds.shape[1] - done, solver.meter)
            solver.solve_all(<const uint8_t**>batch.rows, batch.count, budget, depths)
            for index in range(batch.count):
                bounds[0, done + index] = depths[index].low
                bounds[1, done + index] = depths[index].high
            done += batch.count


def spectrum_trials(Solver solver, Restrictions restrictions, uint64_t first, int32_t[:, ::1] bounds):
    """Rows 0 and 1 bound the degree, and rows 2 and 3 the size of a set drawn with its squared coefficient.

    Where too many inputs are live, some more are fixed. That can only lower the degree, and the drawn set is
    then distributed as a part of the true one.
    """
    assert restrictions.count == solver.inputs
    cdef Batch batch = Batch(restrictions, bounds.shape[1])
    cdef int32_t* sums = batch.integers(1 << MOST_SPECTRUM_INPUTS)
    cdef Py_ssize_t trial
    cdef int64_t weight_left
    cdef int index, inputs, live, size, members, degree, drawn
    with nogil:
        for trial in range(bounds.shape[1]):
            index = trial % batch.size
            if index == 0:
                batch.draw(first + trial, bounds.shape[1] - trial, solver.meter)
                solver.expect(<const uint8_t**>batch.rows, batch.keys, batch.count)
            inputs = solver.tabulate_some(batch.rows[index], batch.keys[index], MOST_SPECTRUM_INPUTS, &live)
            size = 1 << max(inputs, 4)
            loops.walsh_block(<const uint8_t*>solver.tables.table(inputs), sums, size)
            spend(solver.meter, 4 * size)
            weight_left = random_word(batch.keys[index], solver.inputs + 1) & (<int64_t>size * size - 1)
            degree = drawn = 0
            for members in range(size):
                if sums[members]:
                    degree = max(degree, popcount(members))
                    if weight_left >= 0:
                        drawn = popcount(members)
                        weight_left -= <int64_t>sums[members] * sums[members]
            bounds[0, trial] = degree
            bounds[1, trial] = live if live > inputs else degree
            bounds[2, trial] = drawn
            bounds[3, trial] = live if live > inputs else drawn
