cimport cython
from libc.stdint cimport int32_t, int64_t


cdef struct Buffer:
    void* data
    size_t size


cdef class Workspace:
    cdef list blocks

    cdef void* allocate(self, size_t size) except NULL
    cdef int32_t* integers(self, size_t count) except NULL
    cdef void* grow(self, Buffer* buffer, size_t size) except NULL with gil


@cython.final
cdef class Meter:
    cdef int64_t spent, limit, next_checkpoint
    cdef object checkpoint

    cdef int call_checkpoint(self) except -1 with gil


cdef object copy_out(const void* data, Py_ssize_t count, dtype)


# These are defined here so that other modules inline them.

cdef inline void* reserve(Workspace owner, Buffer* buffer, size_t size) except NULL nogil:
    """The buffer's data, moved if need be so that it has more than `size` bytes."""
    return buffer.data if size < buffer.size else owner.grow(buffer, size + 1)


cdef inline void grant(Meter meter, int64_t budget) noexcept nogil:
    meter.limit = meter.spent + budget


cdef inline bint affords(Meter meter, double work) noexcept nogil:
    return work <= meter.limit - meter.spent


cdef inline int spend(Meter meter, int64_t work) except -1 nogil:
    meter.spent += work
    return meter.call_checkpoint() if meter.spent > meter.next_checkpoint else 0
