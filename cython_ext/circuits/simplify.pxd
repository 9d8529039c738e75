cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.workspace cimport Workspace


@cython.final
cdef class Simplifier(Workspace):
    cdef Net source, net
    cdef int32_t* image  # for each node of the source, its literal in `net`
    cdef int begin, end  # where the operands of the gate under construction lie
    # `place` and `bucket` are sparse sets (Briggs and Torczon), so they need no clearing.
    cdef int32_t* place
    cdef int32_t* bucket
    cdef int32_t* bucket_of
    cdef uint32_t bucket_mask

    cdef void simplify(self, const uint8_t* values) noexcept nogil
    cdef void simplify_some(self, const uint8_t* values, const int32_t* gates, int count) noexcept nogil


cdef inline int simplified(Simplifier simplifier, int source_literal) noexcept nogil:
    return simplifier.image[source_literal >> 1] ^ source_literal & 1
