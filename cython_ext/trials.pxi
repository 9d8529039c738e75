# Switching trials. Each fills one column of `bounds` with lower and upper bounds on what it measures.

cdef enum:
    MOST_SPECTRUM_INPUTS = 14


def depth_trials(Solver solver, Restrictions restrictions, uint64_t first, int64_t budget, int32_t[:, ::1] bounds):
    cdef Py_ssize_t trial
    cdef Depth depth
    with nogil:
        for trial in range(bounds.shape[1]):
            restrictions.draw(first + trial)
            solver.meter.spend(restrictions.work())
            solver.solve(restrictions.values, budget, &depth)
            bounds[0, trial], bounds[1, trial] = depth.low, depth.high


def spectrum_trials(Solver solver, Restrictions restrictions, uint64_t first, int32_t[:, ::1] bounds):
    """Rows 0 and 1 bound the degree, and rows 2 and 3 the size of a set drawn with its squared coefficient.

    Where too many inputs are live, some more are fixed. That can only lower the degree, and the drawn set is
    then distributed as a part of the true one.
    """
    cdef int32_t* sums = solver.integers(1 << MOST_SPECTRUM_INPUTS)
    cdef Py_ssize_t trial
    cdef uint64_t key
    cdef int64_t weight_left
    cdef int inputs, live, size, members, degree, drawn
    with nogil:
        for trial in range(bounds.shape[1]):
            key = restrictions.draw(first + trial)
            inputs = solver.tabulate_some(restrictions.values, random_word(key, 0), MOST_SPECTRUM_INPUTS, &live)
            size = 1 << max(inputs, 4)
            loops.walsh_block(<const uint8_t*>solver.tables.table(inputs), sums, size)
            solver.meter.spend(restrictions.work() + 4 * size)
            weight_left, degree, drawn = random_word(key, 1) & (<int64_t>size * size - 1), 0, 0
            for members in range(size):
                if sums[members]:
                    degree = max(degree, popcount(members))
                    if weight_left >= 0:
                        drawn = popcount(members)
                        weight_left -= <int64_t>sums[members] * sums[members]
            bounds[0, trial], bounds[1, trial] = degree, live if live > MOST_SPECTRUM_INPUTS else degree
            bounds[2, trial], bounds[3, trial] = drawn, live if live > MOST_SPECTRUM_INPUTS else drawn
