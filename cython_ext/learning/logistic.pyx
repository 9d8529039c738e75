"""Logistic regression on a few scores, by Newton's method."""

from libc.math cimport exp, fabs, log1p

import numpy as np

cdef enum:
    NEWTON_STEPS = 30

cdef double CONVERGED = 1e-3  # in nats
cdef double RIDGE = 1e-9  # keeps the hessian invertible


def platt_scaling(const double[:, ::1] margins):
    cdef Py_ssize_t count = margins.shape[0], at, steps
    cdef double[::1] weights = np.zeros(count), trial = np.empty(count)
    cdef double[:, ::1] system = np.empty((count, count + 1))
    cdef double loss, before
    with nogil:
        loss = loss_at(margins, weights, system)
        for steps in range(NEWTON_STEPS):
            solve(system)
            for at in range(count):
                trial[at] = weights[at] + system[at, count]
            if count == 1 and trial[0] <= 0:  # scores that point the wrong way are worth nothing
                break
            before = loss
            loss = min(loss_at(margins, trial, system), before)
            if loss < before:
                weights[:] = trial
            if before - loss < CONVERGED:
                break
    return loss, np.asarray(weights)


cdef double loss_at(const double[:, ::1] margins, const double[::1] weights, double[:, ::1] system) noexcept nogil:
    """Also fills `system` with the hessian, and beside it the negative gradient."""
    cdef Py_ssize_t count = margins.shape[0], example, row, column
    cdef double doubt = 1.0 / (margins.shape[1] + 2)  # as in Platt's, a label is never quite certain
    cdef double loss = 0, total, wrong, size = -1, odds = 0, softened = 0
    system[:, :] = 0
    for example in range(margins.shape[1]):
        total = 0
        for row in range(count):
            total += weights[row] * margins[row, example]
        if fabs(total) != size:  # a tree's scores all have one size
            size = fabs(total)
            odds = exp(-size)
            softened = log1p(odds)
        loss += softened - min(total, 0) + doubt * total
        wrong = (odds if total > 0 else 1) / (1 + odds)
        for row in range(count):
            system[row, count] += (wrong - doubt) * margins[row, example]
            for column in range(count):
                system[row, column] += wrong * (1 - wrong) * margins[row, example] * margins[column, example]
    for row in range(count):
        system[row, row] += RIDGE
    return loss


cdef void solve(double[:, ::1] system) noexcept nogil:
    """Gauss-Jordan elimination, which leaves the solution in the last column. A positive matrix needs no pivoting."""
    cdef Py_ssize_t count = system.shape[0], pivot, row, column
    for pivot in range(count):
        for column in reversed(range(pivot, count + 1)):
            system[pivot, column] /= system[pivot, pivot]
        for row in range(count):
            if row != pivot:
                for column in reversed(range(pivot, count + 1)):
                    system[row, column] -= system[row, pivot] * system[pivot, column]
