# Counts over all 3^n restrictions of a truth table, by their number of free inputs.

def count_by_depth(const uint64_t[::1] table, int inputs, int64_t[:, ::1] deeper, checkpoint):
    """deeper[d, j] gets the restrictions with j free inputs whose depth exceeds d. It must start as zeros."""
    cdef TableSolver solver = TableSolver(Meter(checkpoint))
    cdef uint32_t* marks
    cdef int depth
    with nogil:
        marks = solver.mark_constant(&table[0], inputs)
        for depth in range(inputs):
            loops.count_unmarked_subcubes(marks, inputs, True, &deeper[depth, 0])
            if solver.deepen(marks, inputs):
                break


def count_low_degree(const uint64_t[::1] table, int inputs, int degree, int64_t[::1] lower, checkpoint):
    """lower[j] gets the restrictions with j free inputs whose degree is less than `degree`, which is positive."""
    cdef TableSolver solver = TableSolver(Meter(checkpoint))
    cdef size_t rows = <size_t>1 << max(inputs, TILE_INPUTS), row
    cdef int32_t* values = solver.integers(2 * rows)
    cdef uint32_t* marks = solver.tiles(inputs)
    with nogil:
        for row in range(rows):
            values[row] = table[row >> 6] >> (row & 63) & 1
        mark_high_degree(values, values + rows, outer_inputs(inputs), degree, marks, solver.meter)
        loops.count_unmarked_subcubes(marks, inputs, False, &lower[0])


cdef int mark_high_degree(const int32_t* values, int32_t* scratch, int outer, int degree, uint32_t* marks,
                          Meter meter) except -1 nogil:
    """Marks the subcubes that hold one with `degree` free inputs and a non-zero top coefficient.

    That coefficient is the difference of those of the two halves, and a point's is its value.
    """
    if outer == 0:
        loops.mark_high_degree_tile(values, degree, marks)
        return meter.spend(50 * WORK_PER_TILE)
    cdef size_t half = <size_t>1 << (TILE_INPUTS + outer - 1), index
    cdef size_t third = tile_count(TILE_INPUTS + outer - 1) * TILE_WORDS
    mark_high_degree(values, scratch, outer - 1, degree, marks, meter)
    mark_high_degree(values + half, scratch, outer - 1, degree, marks + third, meter)
    for index in range(half):
        scratch[index] = values[index] - values[half + index]
    mark_high_degree(scratch, scratch + half, outer - 1, degree - 1, marks + 2 * third, meter)
    for index in range(third):
        marks[2 * third + index] |= marks[index] | marks[third + index]
    return 0
