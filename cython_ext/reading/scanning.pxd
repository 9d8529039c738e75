# What the readers' kernels share: a text's characters, and arrays that grow.

from cpython cimport array
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ


cdef struct Characters:  # borrowed from a str
    int kind
    void* data
    Py_ssize_t size


cdef inline Characters characters_of(str text):
    return Characters(PyUnicode_KIND(text), PyUnicode_DATA(text), len(text))


cdef inline Py_UCS4 character(const Characters* text, Py_ssize_t at) noexcept:
    """Past the end stand line breaks, at which every scan stops."""
    return PyUnicode_READ(text.kind, text.data, at) if at < text.size else <Py_UCS4>"\n"


cdef inline bint ends_line(Py_UCS4 found) noexcept:
    return found == "\n" or found == "#"


cdef inline Py_ssize_t after_blanks(const Characters* text, Py_ssize_t at) noexcept:
    while character(text, at) != "\n" and character(text, at).isspace():
        at += 1
    return at


cdef inline Py_ssize_t next_line_start(const Characters* text, Py_ssize_t at) noexcept:
    while character(text, at) != "\n":
        at += 1
    return at + 1


cdef inline int push(array.array integers, int value) except -1:
    cdef Py_ssize_t size = len(integers)
    array.resize_smart(integers, size + 1)
    integers.data.as_ints[size] = value
    return 0
