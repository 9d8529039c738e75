cimport cython
from libc.stdint cimport int32_t, uint8_t

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.workspace cimport Workspace


cdef enum:
    MARKING_ROWS = 8

cdef int32_t* mark_modules(const Net* net, int root, int32_t* rows) noexcept nogil


@cython.final
cdef class Grouper(Workspace):
    cdef const Net* net
    cdef const uint8_t* is_module  # unless null, the gates that are neither opened nor walked into
    cdef int walked  # how many nodes the last `join_members` reached
    # For each node:
    cdef int32_t* uses
    cdef int32_t* owner  # 1 + the member from which `join_members` first reached it, or 0
    cdef int32_t* reached
    # For each member of the gates being split, as a stack:
    cdef int32_t* member
    cdef int32_t* leader
    cdef int32_t* next_member

    cdef void attach(self, const Net* net) noexcept nogil
    cdef int list_members(self, int node, int first, int* negated) noexcept nogil
    cdef int join_members(self, int first, int last) noexcept nogil
    cdef int copy_group(self, int index, int32_t* literals) noexcept nogil
