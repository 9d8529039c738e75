from libc.stdint cimport int64_t, uint8_t, uint64_t

from lmn_dsl.engine._kernels.diagram_depth cimport DiagramSearch
from lmn_dsl.engine._kernels.table cimport Depth, SubcubeSearch
from lmn_dsl.engine._kernels.workspace cimport Meter, Workspace


cdef enum:
    MOST_SEARCH_NODES = 1 << 18


cdef class Solver(Workspace):
    cdef Meter meter
    cdef SubcubeSearch tables
    cdef DiagramSearch diagrams
    cdef int inputs

    cdef int solve(self, const uint8_t* values, int64_t budget, Depth* depth) except -1 nogil
    cdef int solve_all(self, const uint8_t** rows, int count, int64_t budget, Depth* depths) except -1 nogil
    cdef void expect(self, const uint8_t** rows, const uint64_t* keys, int count) noexcept nogil
    cdef int64_t diagram_work(self, int inputs, int ceiling) noexcept nogil
    cdef int tabulate_some(self, uint8_t* values, uint64_t key, int most, int* live) except -1 nogil
