"""The numbers in an AIGER file: lines of decimals, and the differences that stand for binary gates."""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np


cdef enum:
    MOST_DIGITS = 18
    MOST_BYTES = 5  # of a difference


cdef inline bint is_line_break(uint8_t byte) noexcept:
    return byte == c"\n" or byte == c"\r"


cdef inline bint is_space(uint8_t byte) noexcept:
    return byte == c" " or c"\t" <= byte <= c"\r"


def read_number_lines(const uint8_t[::1] data, Py_ssize_t at, Py_ssize_t count, int least, int most):
    cdef int64_t[:, ::1] numbers = np.zeros((count, most), np.int64)
    cdef int32_t[::1] places = np.empty(count, np.int32)
    cdef Py_ssize_t size = data.shape[0], row = 0, start
    cdef int found, digits
    while row < count:
        while at < size and is_space(data[at]):
            at += 1
        start = at
        found = 0
        digits = 0
        while at < size and not is_line_break(data[at]):
            if is_space(data[at]):
                digits = 0
            else:
                found += digits == 0
                digits += 1
                if found > most or digits > MOST_DIGITS or not c"0" <= data[at] <= c"9":
                    found = 0
                    break
                numbers[row, found - 1] = 10 * numbers[row, found - 1] + (data[at] - c"0")
            at += 1
        if found < least:
            at = start
            break
        if at + 1 < size and data[at] == c"\r" and data[at + 1] == c"\n":
            at += 1
        at = min(at + 1, size)  # exactly one line break, since binary data may follow
        places[row] = start
        row += 1
    return np.asarray(numbers)[:row], np.asarray(places)[:row], at


def read_binary_gates(const uint8_t[::1] data, Py_ssize_t at, int first_variable, int count, error):
    """Each gate is two differences, own - left and left - right, seven bits to a byte."""
    cdef int32_t[:, ::1] operands = np.empty((count, 2), np.int32)
    cdef Py_ssize_t start
    cdef int64_t own, left, right
    cdef int gate
    for gate in range(count):
        start = at
        own = 2 * (first_variable + gate)
        left = own - read_difference(data, &at, error)
        right = left - read_difference(data, &at, error)
        if right < 0 or left == own:
            raise error(start, f"AND gate {own} reads a literal that does not come before it")
        operands[gate, 0] = left
        operands[gate, 1] = right
    return np.asarray(operands), at


cdef inline int64_t read_difference(const uint8_t[::1] data, Py_ssize_t* at, error) except -1:
    cdef int64_t number = 0
    cdef int place
    for place in range(MOST_BYTES):
        if at[0] + place == data.shape[0]:
            raise error(data.shape[0], "the file is truncated: it ends among the AND gates")
        number |= <int64_t>(data[at[0] + place] & 0x7F) << 7 * place
        if data[at[0] + place] < 0x80:
            at[0] += place + 1
            return number
    raise error(at[0], "a number among the AND gates is longer than five bytes")
