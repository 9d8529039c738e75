from libc.stdint cimport int32_t, uint8_t, uint32_t

from lmn_dsl.engine._kernels.workspace cimport Meter


cdef int certify(const uint8_t* entries, int inputs, const int32_t* costs, int32_t* cheapest, uint8_t* merged,
                 int32_t* if_free, Meter meter) except -1 nogil
cdef Py_ssize_t list_minimal_blocks(const uint8_t* table, uint32_t row, uint32_t among, uint8_t* holds_block,
                                    uint32_t* blocks) noexcept nogil
