"""Scratch memory and work accounting for code that runs without the GIL."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uintptr_t
from libc.string cimport memcpy

import numpy as np


cdef class Workspace:
    """Owns zeroed, 64-byte aligned scratch memory until it is itself released."""

    def __cinit__(self):
        self.blocks = []

    cdef void* allocate(self, size_t size) except NULL:
        cdef uint8_t[::1] block = np.zeros(size + 64, np.uint8)
        self.blocks.append(block)
        return <void*>((<uintptr_t>&block[0] + 63) & ~<uintptr_t>63)

    cdef int32_t* integers(self, size_t count) except NULL:
        return <int32_t*>self.allocate(count * sizeof(int32_t))

    cdef void* grow(self, Buffer* buffer, size_t size) except NULL with gil:
        size = max(size, 2 * buffer.size, <size_t>1024)
        cdef void* data = self.allocate(size)
        if buffer.size:
            memcpy(data, buffer.data, buffer.size)
        buffer.data, buffer.size = data, size
        return data


cdef enum:
    WORK_BETWEEN_CHECKPOINTS = 10_000_000


@cython.final
cdef class Meter:
    """Counts work against a budget. One unit is one instruction on one lane, roughly a nanosecond."""

    def __init__(self, checkpoint):
        self.checkpoint = checkpoint
        self.next_checkpoint = WORK_BETWEEN_CHECKPOINTS

    cdef int call_checkpoint(self) except -1 with gil:
        # Running Python code lets Ctrl-C, or the cancellation of a worker, raise out of the kernel.
        self.next_checkpoint = self.spent + WORK_BETWEEN_CHECKPOINTS
        self.checkpoint()
        return 0


cdef object copy_out(const void* data, Py_ssize_t count, dtype):
    return np.frombuffer((<const char*>data)[:count * np.dtype(dtype).itemsize], dtype)
