"""Room for deep recursion on one thread. Python's own settings for that hold for every thread of the process."""

from cpython.object cimport PyObject

import os

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_attr_t:
        pass
    int pthread_attr_init(pthread_attr_t* attributes)
    int pthread_attr_setstacksize(pthread_attr_t* attributes, size_t size)
    int pthread_attr_destroy(pthread_attr_t* attributes)
    int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t thread, void** result)

cdef extern from *:
    """
    /* CPython counts down the calls that each thread may still nest. */
    #if PY_VERSION_HEX >= 0x030C0000
    #define calls_left() (&PyThreadState_Get()->py_recursion_remaining)
    #else
    #define calls_left() (&PyThreadState_Get()->recursion_remaining)
    #endif
    """
    int* calls_left()

cdef enum:
    MOST_CALLS = 1 << 28  # their frames would fill the memory, and the count is still far from overflowing


def call_deeply(task):
    cdef int* left = calls_left()
    cdef int lent = max(MOST_CALLS - left[0], 0)
    left[0] += lent
    try:
        return task()
    finally:
        left[0] -= lent


cdef void* run(void* task) noexcept nogil:
    with gil:
        (<object>task)()
    return NULL


def call_on_new_thread(task, size_t stack_bytes):
    cdef pthread_attr_t attributes
    cdef pthread_t thread
    cdef int error
    with nogil:
        pthread_attr_init(&attributes)
        error = pthread_attr_setstacksize(&attributes, stack_bytes)
        error = error or pthread_create(&thread, &attributes, run, <PyObject*>task)
        error = error or pthread_join(thread, NULL)
        pthread_attr_destroy(&attributes)
    if error:
        raise OSError(error, os.strerror(error))
