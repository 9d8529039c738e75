from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from lmn_dsl.engine._kernels.workspace cimport Workspace


cdef enum:
    ROW_PADDING = 8  # `draw` may write so many bytes past a restriction's end


cdef class Restrictions(Workspace):
    cdef uint64_t key
    cdef int total, count
    cdef const int32_t[::1] positions
    cdef const double[::1] biases
    cdef bint is_biased
    cdef int64_t work  # of one draw

    cdef uint64_t draw(self, uint64_t trial, uint8_t* values) noexcept nogil
    cdef void begin_trial(self, uint64_t key) noexcept nogil
    cdef uint64_t free_word(self, uint64_t key, int word) noexcept nogil
