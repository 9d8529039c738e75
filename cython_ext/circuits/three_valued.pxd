cimport cython
from libc.stdint cimport uint8_t, uint64_t

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.workspace cimport Workspace


cdef enum:
    SLICE = 64  # restrictions, one for each bit of a word


@cython.final
cdef class Simulation(Workspace):
    cdef const Net* net
    cdef uint8_t* planes  # scratch for transposing
    cdef uint64_t* possible  # for each literal, the restrictions under which it may be true
    cdef uint64_t* pivotal  # for a counting gate, those under which one more true operand, or one fewer, would matter

    @staticmethod
    cdef Simulation of(const Net* net)
    cdef void set_inputs(self, const uint8_t** rows, int count) noexcept nogil
    cdef void run(self, const uint64_t* allowed) noexcept nogil
