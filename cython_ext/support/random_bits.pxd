cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from lmn_dsl.engine._kernels.workspace cimport Workspace


cdef enum:
    ROW_PADDING = 8  # `draw` may write so many bytes past a restriction's end


@cython.final
cdef class Restrictions(Workspace):
    cdef uint64_t key
    cdef double p
    cdef int k, total, count
    cdef const int32_t[::1] positions
    cdef const double[::1] biases
    cdef bint is_biased
    cdef uint64_t* chosen

    cdef uint64_t draw(self, uint64_t trial, uint8_t* values) noexcept nogil
    cdef int64_t work(self) noexcept nogil
