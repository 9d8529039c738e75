"""Three-valued simulation of 64 restrictions at once: which values each gate may take.

Where paths meet again, a gate may seem to take a value that it cannot, but never the other way round.
"""

cimport cython
from libc.stdint cimport UINT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from lmn_dsl.engine._kernels.netlist cimport AND, MUX, OR, XOR, Net, Rule
from lmn_dsl.engine._kernels.simd cimport lowest_bit
from lmn_dsl.engine._kernels.workspace cimport Workspace


@cython.final
cdef class Simulation(Workspace):
    @staticmethod
    cdef Simulation of(const Net* net):
        cdef Simulation self = Simulation()
        self.net = net
        self.planes = <uint8_t*>self.allocate(2 * <size_t>net.inputs)
        self.possible = <uint64_t*>self.allocate(2 * <size_t>net.nodes * sizeof(uint64_t))
        self.pivotal = <uint64_t*>self.allocate(2 * <size_t>net.nodes * sizeof(uint64_t))
        return self

    cdef void set_inputs(self, const uint8_t** rows, int count) noexcept nogil:
        """Fills `possible` for the constants and the inputs, a byte at a time. Bits past `count` stay 0."""
        cdef Py_ssize_t inputs = self.net.inputs, input
        cdef uint8_t* may_be_true = self.planes
        cdef uint8_t* may_be_false = self.planes + inputs
        cdef uint8_t* words = <uint8_t*>(self.possible + 2)
        cdef const uint8_t* row
        cdef int byte, index
        self.possible[1] = UINT64_MAX
        memset(words, 0, 2 * inputs * sizeof(uint64_t))
        for byte in range((count + 7) // 8):
            memset(self.planes, 0, 2 * inputs)
            for index in range(min(8 * byte + 8, count) - 1, 8 * byte - 1, -1):
                row = rows[index]
                for input in range(inputs):
                    may_be_true[input] = 2 * may_be_true[input] + (row[input] != 0)
                    may_be_false[input] = 2 * may_be_false[input] + (row[input] != 1)
            for input in range(inputs):
                words[16 * input + byte] = may_be_true[input]
                words[16 * input + 8 + byte] = may_be_false[input]

    cdef void run(self, const uint64_t* allowed) noexcept nogil:
        """`allowed` has, for each literal, what else is known of where it may be true.

        If it is null the run is a quick one, which never takes a counting gate to be decided.
        """
        cdef const Net* net = self.net
        cdef uint64_t* possible = self.possible
        cdef uint64_t true, false
        cdef int node, at, literal, negation
        cdef const int32_t* operands
        for node in range(net.inputs + 1, net.nodes):
            negation = net.kind[node] == OR  # which is a negated AND of negations
            if net.kind[node] == AND or net.kind[node] == OR:
                true, false = UINT64_MAX, 0
                for at in range(net.start[node], net.start[node + 1]):
                    literal = net.operand[at] ^ negation
                    true &= possible[literal]
                    false |= possible[literal ^ 1]
            elif net.kind[node] == XOR:
                true, false = 0, UINT64_MAX
                for at in range(net.start[node], net.start[node + 1]):
                    literal = net.operand[at]
                    true, false = (true & possible[literal ^ 1] | false & possible[literal],
                                   true & possible[literal] | false & possible[literal ^ 1])
            elif net.kind[node] == MUX:
                operands = net.operand + net.start[node]
                true = possible[operands[0]] & possible[operands[1]] | possible[operands[0] ^ 1] & possible[operands[2]]
                false = (possible[operands[0]] & possible[operands[1] ^ 1]
                         | possible[operands[0] ^ 1] & possible[operands[2] ^ 1])
            elif allowed:
                simulate_count(self, node, &true, &false)
            else:
                true = false = UINT64_MAX
            possible[2 * node ^ negation] = true
            possible[2 * node ^ negation ^ 1] = false
            if allowed:
                possible[2 * node] &= allowed[2 * node]
                possible[2 * node + 1] &= allowed[2 * node + 1]


cdef void simulate_count(Simulation self, int node, uint64_t* true, uint64_t* false) noexcept nogil:
    """Takes every sum from the least to the greatest to be possible."""
    cdef const Net* net = self.net
    cdef const Rule* rule = &net.rule[node]
    cdef int64_t least[SLICE]
    cdef int64_t most[SLICE]
    cdef int64_t heaviest = 0
    cdef uint64_t may_be_true, may_be_false, rising = 0, falling = 0
    cdef int at, index, values
    memset(least, 0, sizeof(least))
    memset(most, 0, sizeof(most))
    for at in range(net.start[node], net.start[node + 1]):
        may_be_true, may_be_false = self.possible[net.operand[at]], self.possible[net.operand[at] ^ 1]
        add_where(least, may_be_true & ~may_be_false, net.weight[at])
        add_where(most, may_be_true & may_be_false, net.weight[at])
        heaviest = max(heaviest, net.weight[at])
    true[0] = false[0] = 0
    for index in range(SLICE):
        most[index] += least[index]
        values = values_between(rule, least[index], most[index])
        true[0] |= <uint64_t>(values >> 1) << index
        false[0] |= <uint64_t>(values & 1) << index
        rising |= <uint64_t>(values_between(rule, least[index], most[index] + heaviest) == 3) << index
        falling |= <uint64_t>(values_between(rule, least[index] - heaviest, most[index]) == 3) << index
    self.pivotal[2 * node], self.pivotal[2 * node + 1] = rising, falling


cdef inline int values_between(const Rule* rule, int64_t least, int64_t most) noexcept nogil:
    """Bit v is set if some sum in this range gives the value v."""
    cdef int64_t past_low = least - rule.low, span = rule.high - rule.low
    if rule.modulus:
        past_low %= rule.modulus
        if past_low < 0:
            past_low += rule.modulus
        if past_low > span:
            past_low -= rule.modulus  # so that the next accepted sums lie ahead
    cdef int64_t last = past_low + (most - least)
    return 2 * (past_low <= span and last >= 0) + (past_low < 0 or last > span)


cdef inline void add_where(int64_t* sums, uint64_t members, int64_t weight) noexcept nogil:
    while members:
        sums[lowest_bit(members)] += weight
        members &= members - 1
