from libc.stdint cimport int32_t

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.simd cimport OP_LOAD, OP_ZERO, Instruction
from lmn_dsl.engine._kernels.workspace cimport Buffer, Workspace


cdef class Code(Workspace):
    cdef Buffer bookkeeping, key_buffer, code_buffer, value_buffer, column_buffer
    cdef Instruction* code
    cdef int length
    cdef int32_t* value  # for each node; -1 for an input that is not loaded yet
    cdef const int32_t* rows


cdef int lower(Code self, const Net* net, const int32_t* roots, int count, const int32_t* rows) except -1 nogil
cdef int32_t* sort_instructions(Code self, const int32_t* keys, int key_count) except NULL nogil


cdef inline bint has_operands(const Instruction* step) noexcept nogil:
    return step.op != OP_LOAD and step.op != OP_ZERO
