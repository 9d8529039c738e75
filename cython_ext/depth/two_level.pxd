cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.table cimport Depth, SubcubeSearch
from lmn_dsl.engine._kernels.workspace cimport Workspace


cdef struct Piece:  # the literals of one term among 64 inputs
    uint64_t read, negated
    int32_t word, term

cdef struct Word:  # the state of 64 inputs
    uint64_t ones, free
    uint64_t read, shared  # the free inputs of the open terms, and those that several have
    uint64_t tangled  # the free inputs of the open terms that share any
    int32_t first_tangled  # how many of those the earlier words have


@cython.final
cdef class TwoLevel(Workspace):
    cdef SubcubeSearch tables
    cdef int inputs, words, terms
    cdef bint is_negated  # a CNF is the negation of a DNF
    cdef Piece* pieces
    cdef Word* state
    cdef int32_t* start  # a term's pieces run from start[term] to start[term + 1]
    cdef int32_t* open_terms
    cdef uint64_t* conflicts  # for each term, nonzero if the restriction makes it false

    @staticmethod
    cdef TwoLevel of(const Net* net, int root, SubcubeSearch tables)
    cdef int solve(self, const uint8_t* values, Depth* depth) except -1 nogil
