# Switching trials: draw a restriction, bound its depth. Row 0 of `bounds` takes the lower bounds, row 1 the
# upper ones, and each function returns the work spent.

def netlist_trials(netlist, int root, uint64_t key, uint64_t first, double p, int64_t budget,
                   int32_t[:, ::1] bounds, checkpoint):
    cdef NetlistSolver solver = NetlistSolver(netlist, root, Meter(checkpoint))
    cdef uint8_t[::1] values = np.empty(netlist.inputs, np.uint8)
    cdef Py_ssize_t trial
    cdef Depth depth
    with nogil:
        for trial in range(bounds.shape[1]):
            draw_values(key, first + trial, p, &values[0], values.shape[0])
            solver.solve(&values[0], budget, &depth)
            bounds[0, trial], bounds[1, trial] = depth.low, depth.high
    return solver.meter.spent


cdef int solve_subcube(TableSolver solver, const uint64_t* source, const uint8_t* values, int inputs,
                       Depth* depth) except -1 nogil:
    cdef uint64_t fixed = 0, free = 0
    cdef int input, kept = 0, ceiling = 0
    for input in range(inputs):
        if values[input] != FREE:
            fixed |= <uint64_t>values[input] << input
            continue
        ceiling += 1
        # Free inputs past the budget are set to 0, which still gives a lower bound.
        if kept < ALWAYS_EXACT_INPUTS or solver.meter.affords(<int64_t>4 << kept):
            free |= <uint64_t>1 << input
            kept += 1
    copy_subcube(source, fixed, free, solver.table(kept), table_words(kept), solver.meter)
    depth[0] = Depth(0, kept, 0)
    solver.solve(kept, depth)
    if kept < ceiling:
        depth.high = ceiling
    return 0


def table_trials(const uint64_t[::1] table, int inputs, uint64_t key, uint64_t first, double p, int64_t budget,
                 int32_t[:, ::1] bounds, checkpoint):
    cdef TableSolver solver = TableSolver(Meter(checkpoint))
    cdef uint8_t[::1] values = np.empty(inputs, np.uint8)
    cdef Py_ssize_t trial
    cdef Depth depth
    with nogil:
        for trial in range(bounds.shape[1]):
            draw_values(key, first + trial, p, &values[0], inputs)
            solver.meter.grant(budget)
            solve_subcube(solver, &table[0], &values[0], inputs, &depth)
            bounds[0, trial], bounds[1, trial] = depth.low, depth.high
    return solver.meter.spent
