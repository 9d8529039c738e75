# Lower bounds on the depth of a circuit too wide to tabulate. Sensitivity at a point is one, and so is the
# depth of any subcube; the search only decides where to look. Every probe is one lane of 512 examples.

cdef enum:
    LANE_BITS = 64 * LANE_WORDS
    PROBE_ROUNDS = 4


cdef inline int bit_at(const uint64_t* words, int index) noexcept nogil:
    return words[index >> 6] >> (index & 63) & 1


@cython.final
cdef class Prober(Workspace):
    cdef Program program
    cdef TableSolver tables
    cdef Meter meter
    cdef Buffer row_buffer, point_buffer, order_buffer
    cdef uint64_t* rows
    cdef uint64_t* scratch
    cdef int32_t* order  # the inputs, nearest to the output first: those are the ones that a tree asks for
    cdef int inputs
    cdef uint64_t result[LANE_WORDS]

    def __init__(self, Program program, TableSolver tables):
        self.program, self.tables, self.meter = program, tables, tables.meter

    cdef int raise_low(self, const Net* net, uint64_t* scratch, Depth* depth) except -1 nogil:
        """`net` is what the program was compiled from; its last node is the output."""
        cdef int n = net.inputs, attempt, input, rare, common, step
        self.inputs, self.scratch = n, scratch
        self.rows = <uint64_t*>self.reserve(&self.row_buffer, <size_t>n * LANE_WORDS * sizeof(uint64_t))
        cdef uint8_t* start = <uint8_t*>self.reserve(&self.point_buffer, 3 * n)
        cdef uint8_t* goal = start + n
        cdef uint8_t* between = goal + n
        self.order_inputs(net)
        for attempt in range(PROBE_ROUNDS):
            loops.uniform_words(attempt, 0, self.rows, n * LANE_WORDS)
            # The two constant points often tell what random ones cannot.
            for input in range(n):
                self.rows[input * LANE_WORDS + LANE_WORDS - 1] >>= 2
                self.rows[input * LANE_WORDS + LANE_WORDS - 1] |= <uint64_t>1 << 63
            self.run()
            common = self.first_with(2 * self.ones() > LANE_BITS)
            rare = self.first_with(1 - bit_at(self.result, common))
            self.copy_example(max(rare, 0), start)
            self.copy_example(common, goal)
            self.examine(start, depth)
            if rare >= 0 and depth.low < depth.high:
                depth.low = max(depth.low, 1)
                step = self.cross_boundary(start, goal)
                self.copy_example(step - (attempt & 1), between)
                self.examine(between, depth)
            if depth.low >= depth.high:
                break
        return 0

    cdef int order_inputs(self, const Net* net) except -1 nogil:
        cdef int32_t* queue = <int32_t*>self.reserve(&self.order_buffer, 2 * net.nodes * sizeof(int32_t))
        cdef int32_t* queued = queue + net.nodes
        cdef int head = 0, tail = 1, found = 0, node, at
        memset(queued, 0, net.nodes * sizeof(int32_t))
        queue[0], queued[0] = net.nodes - 1, True
        while head < tail:
            node = queue[head]
            head += 1
            if node <= net.inputs:
                queue[found] = node - 1
                found += 1
            for at in range(net.start[node], net.start[node + 1]):
                if not queued[net.operand[at] >> 1]:
                    queued[net.operand[at] >> 1] = True
                    queue[tail] = net.operand[at] >> 1
                    tail += 1
        self.order = queue
        return 0

    cdef int run(self) except -1 nogil:
        cdef Ports ports = Ports(self.rows, &self.result[0], LANE_WORDS, LANE_WORDS)
        self.program.run(self.scratch, &ports, 0, LANE_WORDS)
        return self.meter.spend(2 * self.program.length + 8 * self.inputs)

    cdef int ones(self) noexcept nogil:
        cdef int word, count = 0
        for word in range(LANE_WORDS):
            count += popcount(self.result[word])
        return count

    cdef int first_with(self, int value) noexcept nogil:
        cdef int word
        cdef uint64_t matches
        for word in range(LANE_WORDS):
            matches = self.result[word] if value else ~self.result[word]
            if matches:
                return 64 * word + lowest_bit(matches)
        return -1

    cdef void copy_example(self, int example, uint8_t* point) noexcept nogil:
        cdef int input
        for input in range(self.inputs):
            point[input] = bit_at(self.rows + input * LANE_WORDS, example)

    cdef void repeat_point(self, const uint8_t* point) noexcept nogil:
        cdef int input
        for input in range(self.inputs):
            memset(self.rows + input * LANE_WORDS, 0xFF * point[input], LANE_WORDS * sizeof(uint64_t))

    cdef int cross_boundary(self, const uint8_t* start, const uint8_t* goal) except -1 nogil:
        """Walks between two points of different value, and returns the first step at which it changes."""
        cdef int input, word, step
        self.repeat_point(start)
        for input in range(self.inputs):
            if start[input] != goal[input]:
                step = 1 + <int64_t>input * (LANE_BITS - 1) // self.inputs
                self.rows[input * LANE_WORDS + step // 64] ^= ALL_ONES << step % 64
                for word in range(step // 64 + 1, LANE_WORDS):
                    self.rows[input * LANE_WORDS + word] ^= ALL_ONES
        self.run()
        return self.first_with(1 - bit_at(self.result, 0))

    cdef int examine(self, const uint8_t* point, Depth* depth) except -1 nogil:
        """Measures the sensitivity at `point`, then the depth of a subcube around it."""
        cdef int candidates = min(self.inputs, LANE_BITS - 1), free = 0, index, word, value, sensitive
        cdef Depth subcube = Depth(0, LANE_INPUTS, 0)
        self.repeat_point(point)
        for index in range(candidates):
            self.rows[self.order[index] * LANE_WORDS + index // 64] ^= <uint64_t>1 << index % 64
        self.run()
        value = bit_at(self.result, LANE_BITS - 1)
        depth.low = max(depth.low, LANE_BITS - self.ones() if value else self.ones())
        if depth.low >= min(depth.high, LANE_INPUTS):
            return 0
        self.repeat_point(point)
        for sensitive in range(1, -1, -1):
            for index in range(candidates):
                if free < LANE_INPUTS and bit_at(self.result, index) ^ value == sensitive:
                    for word in range(LANE_WORDS):
                        self.rows[self.order[index] * LANE_WORDS + word] = input_word(free, word)
                    free += 1
        self.run()
        memcpy(self.tables.table(LANE_INPUTS), self.result, sizeof(self.result))
        self.tables.solve(LANE_INPUTS, &subcube)
        depth.low = max(depth.low, subcube.low)
        return 0
