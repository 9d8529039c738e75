"""Numbers the names in a text. A dict would need a new string for each mention, which takes most of a reader's time."""

cimport cython
from cpython cimport array
from libc.stdint cimport uint32_t, uint64_t

from lmn_dsl.engine._kernels.scanning cimport Characters, character, characters_of, push

import array

cdef uint64_t SEED = abs(hash("names"))  # differs between processes, so that no file can be made to collide


cdef inline uint32_t hash_of(const Characters* text, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef uint64_t digest = SEED
    cdef Py_ssize_t at
    for at in range(start, end):
        digest = (digest ^ <uint64_t>character(text, at)) * 0x9E3779B97F4A7C15ULL
    return (digest ^ digest >> 32) * 0x9E3779B97F4A7C15ULL >> 33


@cython.final
cdef class Names:
    def __init__(self):
        self.spellings = []
        self.hashes = array.array("i")
        self.buckets = array.array("i", [0]) * 16

    def number(self, str name):
        return self.number_at(name, 0, len(name))

    def find(self, str name):
        cdef Characters text = characters_of(name)
        cdef int entry = self.buckets[self.bucket_for(&text, 0, len(name), hash_of(&text, 0, len(name)))]
        return entry - 1 if entry else None

    cdef int number_at(self, str text, Py_ssize_t start, Py_ssize_t end) except -1:
        cdef Characters characters = characters_of(text)
        cdef uint32_t digest = hash_of(&characters, start, end)
        cdef int bucket = self.bucket_for(&characters, start, end, digest)
        if self.buckets.data.as_ints[bucket]:
            return self.buckets.data.as_ints[bucket] - 1
        self.spellings.append(text[start:end])
        push(self.hashes, digest)
        self.buckets.data.as_ints[bucket] = len(self.hashes)
        if 2 * len(self.hashes) > len(self.buckets):
            self.double_buckets()
        return len(self.hashes) - 1

    cdef int bucket_for(self, const Characters* text, Py_ssize_t start, Py_ssize_t end, uint32_t digest) except -1:
        """The one that holds the name, or else the empty one where it belongs."""
        cdef int mask = len(self.buckets) - 1, bucket = digest & mask, number
        while self.buckets.data.as_ints[bucket]:
            number = self.buckets.data.as_ints[bucket] - 1
            if self.hashes.data.as_uints[number] == digest and spells(<str>self.spellings[number], text, start, end):
                break
            bucket = (bucket + 1) & mask
        return bucket

    cdef int double_buckets(self) except -1:
        self.buckets = array.clone(self.buckets, 2 * len(self.buckets), zero=True)
        cdef int mask = len(self.buckets) - 1, bucket, number
        for number in range(len(self.hashes)):
            bucket = self.hashes.data.as_ints[number] & mask
            while self.buckets.data.as_ints[bucket]:
                bucket = (bucket + 1) & mask
            self.buckets.data.as_ints[bucket] = number + 1
        return 0


cdef inline bint spells(str name, const Characters* text, Py_ssize_t start, Py_ssize_t end):
    cdef Characters spelling = characters_of(name)
    cdef Py_ssize_t at
    if spelling.size != end - start:
        return False
    for at in range(spelling.size):
        if character(&spelling, at) != character(text, start + at):
            return False
    return True
