cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from lmn_dsl.engine._kernels.lowering cimport Code
from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.simd cimport Ports
from lmn_dsl.engine._kernels.workspace cimport Buffer


cpdef enum:
    BLOCK_INPUTS = 12  # the table of so many fills a block
    LEAST_STAGED_INPUTS = 18  # a smaller table is made sooner than its program is sorted into stages

cdef enum:
    MOST_STAGES = 64 - BLOCK_INPUTS


@cython.final
cdef class Program(Code):
    cdef int slots, lanes
    # Only after `compile_in_stages`:
    cdef Buffer stage_buffer
    cdef uint8_t* stage  # of each instruction, or null
    cdef int stages
    cdef int32_t stage_input[MOST_STAGES]
    cdef int32_t rerun_length[MOST_STAGES + 1]  # the instructions of a stage and of those that follow it

    cdef int compile(self, const Net* net, const int32_t* roots, int count, const int32_t* rows) except -1 nogil
    cdef int compile_in_stages(self, const Net* net, const int32_t* roots, int count, const int32_t* rows,
                               int inputs) except -1 nogil
    cdef size_t scratch_bytes(self) noexcept nogil
    cdef void run(self, uint64_t* scratch, const Ports* ports, size_t first, size_t last) noexcept nogil
    cdef void run_stages(self, uint64_t* scratch, const Ports* ports, size_t first, size_t last) noexcept nogil
