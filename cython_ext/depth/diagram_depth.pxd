cimport cython
from libc.stdint cimport int32_t, int64_t

from lmn_dsl.engine._kernels.bdd cimport Bdd
from lmn_dsl.engine._kernels.table cimport Depth
from lmn_dsl.engine._kernels.workspace cimport Buffer, Meter, Workspace


cdef struct Known:  # of one node's function
    int32_t low, high  # proved bounds on its depth
    int32_t test  # the level to ask first, for a tree within `high`
    int32_t height  # its longest path
    int32_t first_term, terms  # where the top of its polynomial lies. The first is -1 until that is computed
    int32_t failed_depth, failed_breadth  # the last search that ended with no answer
    int32_t visit

cdef struct Candidate:  # a first question
    int32_t level, if_false, if_true
    int64_t rank


@cython.final
cdef class DiagramSearch(Workspace):
    cdef Meter meter
    cdef Bdd bdd
    cdef Buffer cost_buffer, known_buffer, term_buffer, candidate_buffer
    cdef int32_t* costs  # of asking each level
    cdef int32_t* level_visits
    cdef Known* known  # for the first `known_count` nodes
    cdef Candidate* candidates  # a stack
    cdef int known_count, term_count, visit

    cdef int start(self, int levels, int node_limit, int64_t work) except -1 nogil
    cdef int narrow(self, int root, int node_limit, int64_t work, Depth* depth) except -1 nogil
