"""Combines the outcomes of two independent modules. Probabilities are logarithms, so that none underflows."""

from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int64_t

from lmn_dsl.engine._kernels.workspace cimport Meter, spend

import numpy as np


cpdef enum Join:
    BY_AND
    BY_XOR
    BY_SUM  # the states are numbers, and add up

cdef double NEGLIGIBLE = -64  # even 10^11 terms this far below the largest change no digit of a sum


cdef inline int64_t joined(Join join, int64_t first, int64_t second) noexcept nogil:
    """State 0 is false, 1 is true, and d + 1 is undecided with depth d."""
    if join == BY_SUM:
        return first + second
    if join == BY_AND:
        return first + second - 1 if first and second else 0
    if first < 2 and second < 2:
        return first ^ second
    return max(first, 1) + max(second, 1) - 1


cdef int64_t[::1] ends_of_rising_runs(const int64_t[::1] numbers):
    """For each place, the next at which the numbers fall. Those before it are all at least as large."""
    cdef int64_t[::1] ends = np.empty(numbers.shape[0], np.int64)
    cdef Py_ssize_t place, end = numbers.shape[0]
    for place in reversed(range(numbers.shape[0])):
        ends[place] = end
        if place and numbers[place] < numbers[place - 1]:
            end = place
    return ends


def convolve(Join join, first, second, int64_t last_state, int64_t most_free, checkpoint):
    """The logarithm of the probability of each state and number of free inputs.

    States past the last count as the last, and outcomes with more free inputs than the most are dropped.
    """
    cdef const int64_t[::1] first_states = first.states, second_states = second.states
    cdef const int64_t[::1] first_free = first.free, second_free = second.free
    cdef const double[::1] first_logs = first.logs, second_logs = second.logs
    cdef int64_t columns = most_free + 1, cells = (last_state + 1) * columns, free, cell
    result = np.full(cells, -INFINITY)
    cdef double[::1] largest = result
    cdef double[:, ::1] sums = np.zeros((cells, 2))  # each with its lost part, for Kahan's summation
    cdef const int64_t[::1] run_ends = ends_of_rising_runs(second_free)
    cdef Meter meter = Meter(checkpoint)
    cdef Py_ssize_t i, j
    cdef double term, total
    cdef int is_summing
    with nogil:
        for is_summing in range(2):  # the first pass finds each cell's largest term
            for i in range(first_logs.shape[0]):
                spend(meter, 2 * second_logs.shape[0])
                j = 0
                while j < second_logs.shape[0]:
                    free = first_free[i] + second_free[j]
                    if free > most_free:
                        j = run_ends[j]
                        continue
                    cell = min(joined(join, first_states[i], second_states[j]), last_state) * columns + free
                    term = first_logs[i] + second_logs[j]
                    if not is_summing:
                        if term > largest[cell]:
                            largest[cell] = term
                    elif term - largest[cell] > NEGLIGIBLE:
                        term = exp(term - largest[cell]) - sums[cell, 1]
                        total = sums[cell, 0] + term
                        sums[cell, 1] = (total - sums[cell, 0]) - term
                        sums[cell, 0] = total
                    j += 1
        for cell in range(cells):
            if sums[cell, 0]:
                largest[cell] += log(sums[cell, 0])
    return result
