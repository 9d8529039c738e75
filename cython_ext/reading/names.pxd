cimport cython
from cpython cimport array
from libc.stdint cimport uint32_t

from lmn_dsl.engine._kernels.scanning cimport Characters


@cython.final
cdef class Names:
    cdef readonly list spellings
    cdef array.array hashes  # of each name
    cdef array.array buckets  # a hash table with linear probing, of each name's number plus 1

    cdef int number_at(self, str text, Py_ssize_t start, Py_ssize_t end) except -1
    cdef int bucket_for(self, const Characters* text, Py_ssize_t start, Py_ssize_t end, uint32_t digest) except -1
    cdef int double_buckets(self) except -1
