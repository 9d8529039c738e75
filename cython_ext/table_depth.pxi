# The decision-tree depth of a truth table.

cdef enum:
    MOST_SUBCUBE_INPUTS = 19  # 3^19 subcubes take 204 MB
    ALWAYS_EXACT_INPUTS = 10  # solved in microseconds, so never refused
    WORK_PER_TILE = 60

cdef struct Depth:
    int low, high
    int value  # the constant, where high is 0


cdef inline int outer_inputs(int inputs) noexcept nogil:
    return max(inputs - TILE_INPUTS, 0)


cdef inline size_t tile_count(int inputs) noexcept nogil:
    cdef size_t tiles = 1
    for _ in range(outer_inputs(inputs)):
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

    cdef int search_subcubes(self, const uint64_t* table, int inputs, int ceiling) except -1 nogil:
        cdef uint32_t* marks = self.mark_constant(table, inputs)
        cdef int rounds
        for rounds in range(1, ceiling):
            if self.deepen(marks, inputs):
                return rounds
        return ceiling

    cdef uint32_t* tiles(self, int inputs) except NULL nogil:
        """Room for a bit on each subcube, with one tile before it and scratch after it."""
        cdef size_t tiles = 1 + tile_count(inputs) + (<size_t>1 << outer_inputs(inputs))
        return <uint32_t*>self.reserve(&self.tile_buffer, tiles * TILE_WORDS * sizeof(uint32_t)) + TILE_WORDS

    cdef uint32_t* mark_constant(self, const uint64_t* table, int inputs) except NULL nogil:
        cdef uint32_t* marks = self.tiles(inputs)
        cdef uint64_t one_tile[2]
        if inputs < TILE_INPUTS:
            one_tile[0] = one_tile[1] = table[0]
            table = one_tile
        self.meter.spend(WORK_PER_TILE * tile_count(inputs))
        loops.mark_constant_subcubes(table, outer_inputs(inputs), marks, marks + tile_count(inputs) * TILE_WORDS)
        return marks

    cdef int deepen(self, uint32_t* marks, int inputs) except -1 nogil:
        """Marks the subcubes that are one deeper, and returns whether the whole cube is among them."""
        self.meter.spend(WORK_PER_TILE * tile_count(inputs))
        loops.deepen_subcubes(marks, outer_inputs(inputs))
        return tile_is_solved(marks + (tile_count(inputs) - 1) * TILE_WORDS)
