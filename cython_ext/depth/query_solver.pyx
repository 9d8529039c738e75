"""The restrictions of a function that can only be asked for its values. Each is tabulated, and solved as a table."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from lmn_dsl.engine._kernels.netlist cimport FREE
from lmn_dsl.engine._kernels.simd cimport random_word
from lmn_dsl.engine._kernels.solver cimport Solver
from lmn_dsl.engine._kernels.table cimport Depth, table_words
from lmn_dsl.engine._kernels.workspace cimport spend

import numpy as np

from lmn_dsl.engine._kernels.solver import TruthTableSolver


cdef enum:
    MOST_FREE = 18  # the depth of a larger table is seldom found
    ROWS_PER_BATCH = 1 << 16
    CELLS_PER_BATCH = 1 << 26  # rows times inputs


@cython.final
cdef class QuerySolver(Solver):
    cdef object tabulate
    cdef int most_free
    cdef int64_t work_per_query
    cdef uint64_t[::1] table
    cdef Solver table_solver  # reads `table`
    cdef uint8_t table_values[MOST_FREE]
    cdef dict answered  # the tables of the last batch, by their subcubes
    # As `expect` got them:
    cdef const uint8_t** expected_rows
    cdef const uint64_t* expected_keys
    cdef int expected, loaded

    def __init__(self, tabulate, int inputs, int most_free, int64_t work_per_query, checkpoint):
        self.tabulate = tabulate
        self.inputs = inputs
        self.most_free = min(most_free, MOST_FREE)
        self.work_per_query = work_per_query
        self.table = np.zeros(table_words(MOST_FREE), np.uint64)
        self.table_solver = TruthTableSolver(self.table, MOST_FREE, checkpoint)
        self.meter = self.table_solver.meter
        self.tables = self.table_solver.tables
        self.answered = {}

    cdef void expect(self, const uint8_t** rows, const uint64_t* keys, int count) noexcept nogil:
        self.expected_rows = rows
        self.expected_keys = keys
        self.expected = count
        self.loaded = 0

    cdef int solve(self, const uint8_t* values, int64_t budget, Depth* depth) except -1 nogil:
        cdef int most = 0, live
        while most < self.most_free and self.work_per_query << most + 1 <= budget:
            most += 1
        cdef int kept = self.load(values, 0, most, &live)
        self.table_solver.solve(self.table_values, budget, depth)
        if kept < live:  # the depth of a further restriction is only a lower bound
            depth.high = live
        return 0

    cdef int tabulate_some(self, uint8_t* values, uint64_t key, int most, int* live) except -1 nogil:
        cdef int unused
        self.load(values, key, min(most, self.most_free), live)
        return self.table_solver.tabulate_some(self.table_values, key, most, &unused)

    cdef int load(self, const uint8_t* values, uint64_t key, int most, int* live) except -1 with gil:
        """Fills the table for at most so many of the free inputs, and returns how many it has."""
        while most and <int64_t>self.inputs << most > 4 * CELLS_PER_BATCH:
            most -= 1
        cdef bytes subcube = self.subcube(values, key, most, live)
        cdef int input, kept = min(live[0], most)
        self.loaded += 1
        if subcube not in self.answered:
            self.ask(subcube, kept, most)
        cdef bytes table = self.answered[subcube]
        memcpy(&self.table[0], <const char*>table, len(table))
        for input in range(MOST_FREE):
            self.table_values[input] = FREE if input < kept else 0
        spend(self.meter, self.work_per_query << kept)
        return kept

    cdef int ask(self, bytes subcube, int kept, int most) except -1:
        """Asks about this subcube, and about those that are expected until the batch is full."""
        cdef int64_t rows = 1 << kept
        cdef uint64_t key
        cdef int index, live
        wanted = {subcube: None}
        for index in range(self.loaded, self.expected):
            if rows >= min(ROWS_PER_BATCH, CELLS_PER_BATCH // self.inputs):
                break
            key = self.expected_keys[index] if self.expected_keys else 0
            subcube = self.subcube(self.expected_rows[index], key, most, &live)
            if subcube not in wanted:
                wanted[subcube] = None
                rows += 1 << min(live, most)
        self.answered = dict(zip(wanted, self.tabulate(list(wanted))))
        return 0

    cdef bytes subcube(self, const uint8_t* values, uint64_t key, int most, int* live):
        """The values, with the free inputs after the first `most` fixed at random."""
        cdef bytearray narrowed = bytearray(values[: self.inputs])
        cdef int input
        live[0] = 0
        for input in range(self.inputs):
            if values[input] == FREE:
                live[0] += 1
                if live[0] > most:
                    narrowed[input] = random_word(key, input) & 1
        return bytes(narrowed)
