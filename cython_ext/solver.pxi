# What a circuit and a truth table both answer about their restrictions, and the table's way of doing so.

cdef class Solver(Workspace):
    """One function, and what the trials ask of its restrictions. Each thread needs its own."""

    cdef Meter meter
    cdef TableSolver tables
    cdef int inputs

    def __init__(self, int inputs, checkpoint):
        self.inputs, self.meter = inputs, Meter(checkpoint)
        self.tables = TableSolver(self.meter)

    cdef int solve(self, const uint8_t* values, int64_t budget, Depth* depth) except -1 nogil:
        raise NotImplementedError

    cdef int tabulate_some(self, uint8_t* values, uint64_t key, int most, int* live) except -1 nogil:
        """Fixes at random all but `most` of the `live` inputs, fills at least a lane of the table solver's
        table, and returns the number of inputs that it has."""
        raise NotImplementedError

    def depth(self, int64_t budget):
        cdef uint8_t[::1] values = np.full(self.inputs, FREE, np.uint8)
        cdef Depth depth
        with nogil:
            self.solve(&values[0], budget, &depth)
        return depth.low, depth.high

    @property
    def work(self):
        return self.meter.spent


@cython.final
cdef class TruthTableSolver(Solver):
    cdef const uint64_t[::1] source

    def __init__(self, const uint64_t[::1] table, int inputs, checkpoint):
        Solver.__init__(self, inputs, checkpoint)
        self.source = table

    cdef int solve(self, const uint8_t* values, int64_t budget, Depth* depth) except -1 nogil:
        cdef int most = ALWAYS_EXACT_INPUTS, live
        self.meter.grant(budget)
        while most < self.inputs and self.meter.affords(<int64_t>1 << most):
            most += 1
        cdef int kept = self.copy(values, 0, most, 1, &live)
        depth[0] = Depth(0, kept, 0)
        self.tables.solve(kept, depth)
        if kept < live:  # the depth of a further restriction is only a lower bound
            depth.high = live
        return 0

    cdef int tabulate_some(self, uint8_t* values, uint64_t key, int most, int* live) except -1 nogil:
        return self.copy(values, key, most, LANE_WORDS, live)

    cdef int copy(self, const uint8_t* values, uint64_t key, int most, size_t least_words, int* live) except -1 nogil:
        cdef uint64_t fixed = 0, free = 0
        cdef int input, kept
        live[0] = 0
        for input in range(self.inputs):
            if values[input] != FREE:
                fixed |= <uint64_t>values[input] << input
            elif live[0] < most:
                free |= <uint64_t>1 << input
            else:
                fixed |= (random_word(key, input) & 1) << input
            live[0] += values[input] == FREE
        kept = min(live[0], most)
        copy_subcube(&self.source[0], fixed, free, self.tables.table(kept), max(table_words(kept), least_words), self.meter)
        return kept
