cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.three_valued cimport Simulation
from lmn_dsl.engine._kernels.workspace cimport Meter, Workspace


@cython.final
cdef class Watcher(Workspace):
    cdef Net net
    cdef int root
    cdef Meter meter
    cdef Simulation simulation
    cdef const int32_t[:, ::1] decisions  # of the diagrams: an input's literal, and the children for true and false
    cdef const int32_t[:, ::1] twins  # a gate's literal, and the equal literal of a diagram
    cdef uint64_t* possible_in_diagrams
    cdef uint64_t* allowed
    cdef uint64_t* holds  # for each state, the restrictions that have it


@cython.final
cdef class Tilt:
    cdef Watcher watcher
    cdef const int32_t[:, ::1] conditions
    cdef const double[::1] factors

    cdef int fill_boosts(self, const uint8_t[:, ::1] rows, const uint8_t* marks, double* boosts) except -1 nogil
