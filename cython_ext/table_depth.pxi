# The decision-tree depth of a truth table.

cdef enum:
    MOST_SUBCUBE_INPUTS = 19  # 3^19 subcubes take 204 MB
    ALWAYS_EXACT_INPUTS = 10  # solved in microseconds, so never refused
    WORK_PER_TILE = 60

cdef struct Depth:
    int low, high
    int value  # the constant, where high is 0


cdef inline size_t tile_count(int inputs) noexcept nogil:
    cdef size_t tiles = 1
    for _ in range(inputs - TILE_INPUTS):
        tiles *= 3
    return tiles


@cython.final
cdef class TableSolver(Workspace):
    cdef Meter meter
    cdef Buffer table_buffer, tile_buffer

    def __init__(self, Meter meter):
        self.meter = meter

    cdef inline uint64_t* table(self, int inputs) except NULL nogil:
        """Room for the table that `solve` will consume."""
        return <uint64_t*>self.reserve(&self.table_buffer, max(table_words(inputs), <size_t>LANE_WORDS) * 8)

    cdef int solve(self, int inputs, Depth* depth) except -1 nogil:
        """Narrows `depth`, which holds bounds that are known already, and overwrites the table."""
        cdef uint64_t* table = <uint64_t*>self.table_buffer.data
        inputs = self.shrink(table, inputs)
        depth.high, depth.value = min(depth.high, inputs), table[0] & 1
        if self.narrow(table, inputs, depth, True):
            depth.high = depth.low
            return 0
        # Past the budget: a tree of depth d reads fewer than 2^d inputs, and no restriction is deeper.
        while inputs >> depth.low:
            depth.low += 1
        while True:
            table = busier_half(table, inputs)
            inputs = self.shrink(table, inputs - 1)
            if self.narrow(table, inputs, depth, False):
                return 0

    cdef inline int shrink(self, uint64_t* table, int inputs) except -1 nogil:
        self.meter.spend(20 + 8 * table_words(inputs))
        return drop_unused_inputs(table, inputs)

    cdef int narrow(self, uint64_t* table, int inputs, Depth* depth, bint use_budget) except -1 nogil:
        """Raises depth.low to this table's depth and returns 1, or returns 0 if that costs too much."""
        cdef int ceiling = min(depth.high, inputs)
        if depth.low >= ceiling:
            return 1
        if inputs <= 2 or has_full_degree(table, inputs):
            depth.low = inputs
            return 1
        if inputs > ALWAYS_EXACT_INPUTS and not (
            use_budget and inputs <= MOST_SUBCUBE_INPUTS
            and self.meter.affords(<double>WORK_PER_TILE * tile_count(inputs) * ceiling)
        ):
            return 0
        depth.low = max(depth.low, self.search_subcubes(table, inputs, ceiling))
        return 1

    cdef int search_subcubes(self, uint64_t* table, int inputs, int ceiling) except -1 nogil:
        cdef int outer = max(inputs - TILE_INPUTS, 0), rounds
        cdef size_t tiles = tile_count(inputs)
        cdef size_t words = (1 + tiles + (<size_t>1 << outer)) * TILE_WORDS
        cdef uint32_t* marks = <uint32_t*>self.reserve(&self.tile_buffer, words * sizeof(uint32_t)) + TILE_WORDS
        if inputs < TILE_INPUTS:
            table[1] = table[0]
        self.meter.spend(WORK_PER_TILE * tiles)
        loops.mark_constant_subcubes(table, outer, marks, marks + tiles * TILE_WORDS)
        for rounds in range(1, ceiling):
            self.meter.spend(WORK_PER_TILE * tiles)
            loops.deepen_subcubes(marks, outer)
            if tile_is_solved(marks + (tiles - 1) * TILE_WORDS):
                return rounds
        return ceiling


def table_depth(const uint64_t[::1] table, int inputs, int64_t budget, checkpoint):
    cdef TableSolver solver = TableSolver(Meter(checkpoint))
    cdef Depth depth = Depth(0, inputs, 0)
    with nogil:
        memcpy(solver.table(inputs), &table[0], table_words(inputs) * sizeof(uint64_t))
        solver.meter.grant(budget)
        solver.solve(inputs, &depth)
    return depth.low, depth.high
