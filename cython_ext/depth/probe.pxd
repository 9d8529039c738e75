cimport cython
from libc.stdint cimport int32_t, uint64_t

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.program cimport Program
from lmn_dsl.engine._kernels.simd cimport LANE_WORDS
from lmn_dsl.engine._kernels.table cimport Depth, SubcubeSearch
from lmn_dsl.engine._kernels.workspace cimport Buffer, Meter, Workspace


@cython.final
cdef class Prober(Workspace):
    cdef Program program
    cdef SubcubeSearch tables
    cdef Meter meter
    cdef Buffer row_buffer, point_buffer, order_buffer
    cdef uint64_t* rows
    cdef uint64_t* scratch
    cdef int32_t* order  # the inputs, nearest to the output first: those are the ones that a tree asks for
    cdef int inputs
    cdef uint64_t result[LANE_WORDS]

    cdef int raise_low(self, const Net* net, uint64_t* scratch, Depth* depth) except -1 nogil
