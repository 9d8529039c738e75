"""Lower bounds on the depth of a circuit too wide to tabulate. Sensitivity at a point is one, and so is the
depth of any subcube; the search only decides where to look. Every probe is one lane of 512 examples.
"""

cimport cython
from libc.stdint cimport UINT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from lmn_dsl.engine._kernels.netlist cimport Net
from lmn_dsl.engine._kernels.program cimport Program
from lmn_dsl.engine._kernels.simd cimport (
    LANE_BITS, LANE_INPUTS, LANE_WORDS, Ports, input_word, loops, lowest_bit, popcount,
)
from lmn_dsl.engine._kernels.table cimport Depth, SubcubeSearch
from lmn_dsl.engine._kernels.workspace cimport Workspace, reserve, spend


cdef enum:
    PROBE_ROUNDS = 4


cdef inline int bit_at(const uint64_t* words, int index) noexcept nogil:
    return words[index >> 6] >> (index & 63) & 1


@cython.final
cdef class Prober(Workspace):
    def __init__(self, Program program, SubcubeSearch tables):
        self.program, self.tables, self.meter = program, tables, tables.meter

    cdef int raise_low(self, const Net* net, uint64_t* scratch, Depth* depth) except -1 nogil:
        """`net` is what the program was compiled from; its last node is the output."""
        cdef int n = net.inputs, attempt, input, rare, common, step
        self.inputs, self.scratch = n, scratch
        self.rows = <uint64_t*>reserve(self, &self.row_buffer, <size_t>n * LANE_WORDS * sizeof(uint64_t))
        cdef uint8_t* start = <uint8_t*>reserve(self, &self.point_buffer, 3 * n)
        cdef uint8_t* goal = start + n
        cdef uint8_t* between = goal + n
        order_inputs(self, net)
        for attempt in range(PROBE_ROUNDS):
            loops.uniform_words(attempt, 0, self.rows, n * LANE_WORDS)
            # The two constant points often tell what random ones cannot.
            for input in range(n):
                self.rows[input * LANE_WORDS + LANE_WORDS - 1] >>= 2
                self.rows[input * LANE_WORDS + LANE_WORDS - 1] |= <uint64_t>1 << 63
            run(self)
            common = first_with(self, 2 * ones(self) > LANE_BITS)
            rare = first_with(self, 1 - bit_at(self.result, common))
            copy_example(self, max(rare, 0), start)
            copy_example(self, common, goal)
            examine(self, start, depth)
            if rare >= 0 and depth.low < depth.high:
                depth.low = max(depth.low, 1)
                step = cross_boundary(self, start, goal)
                copy_example(self, step - (attempt & 1), between)
                examine(self, between, depth)
            if depth.low >= depth.high:
                break
        return 0


cdef int order_inputs(Prober self, const Net* net) except -1 nogil:
    cdef int32_t* queue = <int32_t*>reserve(self, &self.order_buffer, 2 * net.nodes * sizeof(int32_t))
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


cdef int run(Prober self) except -1 nogil:
    cdef Ports ports = Ports(self.rows, &self.result[0], LANE_WORDS, LANE_WORDS)
    self.program.run(self.scratch, &ports, 0, LANE_WORDS)
    return spend(self.meter, 2 * self.program.length + 8 * self.inputs)


cdef int ones(Prober self) noexcept nogil:
    cdef int word, count = 0
    for word in range(LANE_WORDS):
        count += popcount(self.result[word])
    return count


cdef int first_with(Prober self, int value) noexcept nogil:
    cdef int word
    cdef uint64_t matches
    for word in range(LANE_WORDS):
        matches = self.result[word] if value else ~self.result[word]
        if matches:
            return 64 * word + lowest_bit(matches)
    return -1


cdef void copy_example(Prober self, int example, uint8_t* point) noexcept nogil:
    cdef int input
    for input in range(self.inputs):
        point[input] = bit_at(self.rows + input * LANE_WORDS, example)


cdef void repeat_point(Prober self, const uint8_t* point) noexcept nogil:
    cdef int input
    for input in range(self.inputs):
        memset(self.rows + input * LANE_WORDS, 0xFF * point[input], LANE_WORDS * sizeof(uint64_t))


cdef int cross_boundary(Prober self, const uint8_t* start, const uint8_t* goal) except -1 nogil:
    """Walks between two points of different value, and returns the first step at which it changes."""
    cdef int input, word, step
    repeat_point(self, start)
    for input in range(self.inputs):
        if start[input] != goal[input]:
            step = 1 + <int64_t>input * (LANE_BITS - 1) // self.inputs
            self.rows[input * LANE_WORDS + step // 64] ^= UINT64_MAX << step % 64
            for word in range(step // 64 + 1, LANE_WORDS):
                self.rows[input * LANE_WORDS + word] ^= UINT64_MAX
    run(self)
    return first_with(self, 1 - bit_at(self.result, 0))


cdef int examine(Prober self, const uint8_t* point, Depth* depth) except -1 nogil:
    """Measures the sensitivity at `point`, then the depth of a subcube around it."""
    cdef int candidates = min(self.inputs, LANE_BITS - 1), free = 0, index, word, value, sensitive
    cdef Depth subcube = Depth(0, LANE_INPUTS, 0)
    repeat_point(self, point)
    for index in range(candidates):
        self.rows[self.order[index] * LANE_WORDS + index // 64] ^= <uint64_t>1 << index % 64
    run(self)
    value = bit_at(self.result, LANE_BITS - 1)
    depth.low = max(depth.low, LANE_BITS - ones(self) if value else ones(self))
    if depth.low >= min(depth.high, LANE_INPUTS):
        return 0
    repeat_point(self, point)
    for sensitive in range(1, -1, -1):
        for index in range(candidates):
            if free < LANE_INPUTS and bit_at(self.result, index) ^ value == sensitive:
                for word in range(LANE_WORDS):
                    self.rows[self.order[index] * LANE_WORDS + word] = input_word(free, word)
                free += 1
    run(self)
    memcpy(self.tables.table(LANE_INPUTS), self.result, sizeof(self.result))
    self.tables.solve(LANE_INPUTS, &subcube)
    depth.low = max(depth.low, subcube.low)
    return 0
