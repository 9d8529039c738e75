# Node 0 is the constant false, and literal 2 * node + 1 is the negation of literal 2 * node. Level 0 is the top.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from lmn_dsl.engine._kernels.program cimport Program
from lmn_dsl.engine._kernels.workspace cimport Buffer, Meter, Workspace


cdef struct Node:
    int32_t level
    int32_t if_false, if_true  # the first is never negated
    int32_t next_in_bucket

cdef struct Memo:  # of `choose`: three operands and the result. Of `split`: a literal, ~level and the two halves
    int32_t first, second, third, fourth

cdef struct Halves:
    int32_t if_false, if_true


@cython.final
cdef class Bdd(Workspace):
    cdef Meter meter
    cdef Buffer node_buffer, bucket_buffer, memo_buffer, slot_buffer
    cdef Node* nodes  # each after its children. They move when one is added
    cdef int32_t* buckets
    cdef Memo* memos
    cdef uint32_t mask
    cdef int count, node_limit
    cdef int64_t work_limit  # on the meter's total

    cdef int clear(self, int node_limit, int64_t work) except -1 nogil
    cdef int decision(self, int level, int if_false, int if_true) except -1 nogil
    cdef int split(self, int literal, int level, Halves* halves) except -1 nogil
    cdef int of_program(self, Program program) except -1 nogil
    cdef int of_table(self, const uint64_t* table, int inputs) except -1 nogil


cdef inline bint is_exhausted(Bdd bdd) noexcept nogil:
    """Whether a limit was passed, after which the result of an operation means nothing."""
    return bdd.meter.spent > bdd.work_limit or bdd.count > bdd.node_limit
