"""Tells which conditions on a circuit's gates hold under each restriction. See lmn_dsl.restriction.tails.states."""

cimport cython
from libc.stdint cimport UINT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from lmn_dsl.engine._kernels.netlist cimport AND, COUNT, MUX, OR, Net, view_net
from lmn_dsl.engine._kernels.simd cimport lowest_bit
from lmn_dsl.engine._kernels.solver cimport Solver
from lmn_dsl.engine._kernels.three_valued cimport SLICE, Simulation
from lmn_dsl.engine._kernels.workspace cimport Workspace, spend

import numpy as np


cdef enum:
    SLICE_BYTES = 8


@cython.final
cdef class Watcher(Workspace):
    """Its work counts as the solver's."""

    def __init__(self, netlist, int root, const int32_t[:, ::1] decisions, const int32_t[:, ::1] twins, Solver solver):
        self.blocks.append(netlist)
        self.net = view_net(netlist)
        self.root = root
        self.meter = solver.meter
        self.simulation = Simulation.of(&self.net)
        self.decisions = decisions
        self.twins = twins
        self.possible_in_diagrams = <uint64_t*>self.allocate(2 * (decisions.shape[0] + 1) * sizeof(uint64_t))
        self.possible_in_diagrams[1] = UINT64_MAX
        self.allowed = <uint64_t*>self.allocate(2 * <size_t>self.net.nodes * sizeof(uint64_t))
        memset(self.allowed, 0xff, 2 * <size_t>self.net.nodes * sizeof(uint64_t))
        self.holds = <uint64_t*>self.allocate(3 * <size_t>self.net.nodes * sizeof(uint64_t))

    def masses(self, const uint8_t[:, ::1] rows, const double[::1] weights, const int32_t[:, ::1] conditions):
        """For each condition, the total weight of the rows under which it holds."""
        cdef double[::1] masses = np.zeros(conditions.shape[0])
        cdef const uint8_t* some[SLICE]
        cdef double sums[SLICE_BYTES][256]  # for each eight rows, the weight of each subset
        cdef Py_ssize_t first = 0, number
        cdef uint64_t members
        cdef int count, index, byte, subset
        assert weights.shape[0] == rows.shape[0]
        with nogil:
            while first < rows.shape[0]:
                count = min(rows.shape[0] - first, <Py_ssize_t>SLICE)
                for index in range(count):
                    some[index] = &rows[first + index, 0]
                simulate(self, some, count)
                for byte in range(SLICE_BYTES):
                    sums[byte][0] = 0
                    for subset in range(1, 256):
                        index = 8 * byte + lowest_bit(subset)
                        sums[byte][subset] = sums[byte][subset & (subset - 1)]
                        if index < count:
                            sums[byte][subset] += weights[first + index]
                for number in range(conditions.shape[0]):
                    members = holding(self, &conditions[number, 0], conditions.shape[1])
                    for byte in range(SLICE_BYTES):
                        masses[number] += sums[byte][members >> 8 * byte & 255]
                spend(self.meter, sizeof(sums) // 8 + 5 * conditions.shape[0])
                first += count
        return np.asarray(masses)


@cython.final
cdef class Tilt:
    """Boosts a restriction by the factor of the first condition that holds under it, or else by 1."""

    def __init__(self, Watcher watcher, const int32_t[:, ::1] conditions, const double[::1] factors):
        assert conditions.shape[0] == factors.shape[0]
        self.watcher = watcher
        self.conditions = conditions
        self.factors = factors

    def boosts(self, const uint8_t[:, ::1] rows):
        cdef double[::1] boosts = np.ones(rows.shape[0])
        if rows.shape[0]:
            with nogil:
                self.fill_boosts(rows, NULL, &boosts[0])
        return np.asarray(boosts)

    cdef int fill_boosts(self, const uint8_t[:, ::1] rows, const uint8_t* marks, double* boosts) except -1 nogil:
        """Those of the marked rows, or of all if `marks` is null."""
        cdef const uint8_t* some[SLICE]
        cdef Py_ssize_t owners[SLICE]
        cdef Py_ssize_t index
        cdef int count = 0
        for index in range(rows.shape[0]):
            if marks == NULL or marks[index]:
                boosts[index] = 1
                some[count], owners[count] = &rows[index, 0], index
                count += 1
            if count == SLICE or (count and index == rows.shape[0] - 1):
                boost_slice(self, some, owners, count, boosts)
                count = 0
        return 0


cdef int boost_slice(
    Tilt self, const uint8_t** rows, const Py_ssize_t* owners, int count, double* boosts
) except -1 nogil:
    cdef uint64_t waiting = UINT64_MAX >> (SLICE - count), members
    cdef Py_ssize_t number
    if not self.conditions.shape[0]:
        return 0
    simulate(self.watcher, rows, count)
    for number in range(self.conditions.shape[0]):
        members = waiting & holding(self.watcher, &self.conditions[number, 0], self.conditions.shape[1])
        waiting &= ~members
        while members:
            boosts[owners[lowest_bit(members)]] = self.factors[number]
            members &= members - 1
    return spend(self.watcher.meter, 2 * self.conditions.shape[0])


cdef inline uint64_t holding(Watcher self, const int32_t* states, Py_ssize_t count) noexcept nogil:
    """The simulated restrictions that have all these states."""
    cdef uint64_t members = UINT64_MAX
    cdef Py_ssize_t index
    for index in range(count):
        members &= self.holds[states[index]]
    return members


cdef int simulate(Watcher self, const uint8_t** rows, int count) except -1 nogil:
    """No path of a diagram tests an input twice, so three values tell exactly what it may be."""
    cdef const uint64_t* inputs = self.simulation.possible
    cdef uint64_t* possible = self.possible_in_diagrams
    cdef const int32_t* decision
    cdef Py_ssize_t index
    cdef int negation
    self.simulation.set_inputs(rows, count)
    for index in range(self.decisions.shape[0]):
        decision = &self.decisions[index, 0]
        for negation in range(2):
            possible[2 * (index + 1) + negation] = (inputs[decision[0]] & possible[decision[1] ^ negation]
                                                    | inputs[decision[0] ^ 1] & possible[decision[2] ^ negation])
    for index in range(self.twins.shape[0]):
        for negation in range(2):
            self.allowed[self.twins[index, 0] ^ negation] = possible[self.twins[index, 1] ^ negation]
    self.simulation.run(self.allowed)
    memcpy(self.holds, self.simulation.possible, 2 * <size_t>self.net.nodes * sizeof(uint64_t))
    trace_observable(self, self.holds + 2 * self.net.nodes)
    cdef int64_t edges = self.net.start[self.net.nodes]
    return spend(self.meter, count * self.net.inputs // 4 + 4 * edges + 2 * self.decisions.shape[0])


cdef void trace_observable(Watcher self, uint64_t* observable) noexcept nogil:
    """Critical path tracing: an operand is observable if its gate is, and no other operand settles that gate."""
    cdef const Net* net = &self.net
    cdef const uint64_t* possible = self.simulation.possible
    cdef const uint64_t* pivotal = self.simulation.pivotal
    cdef const int32_t* operands
    cdef uint64_t seen, settled, settled_twice, settles, matters, may_be_true, may_be_false
    cdef int node, at, count, negation
    memset(observable, 0, net.nodes * sizeof(uint64_t))
    observable[self.root >> 1] = UINT64_MAX
    for node in range(net.nodes - 1, net.inputs, -1):
        seen, operands, count = observable[node], net.operand + net.start[node], net.start[node + 1] - net.start[node]
        if net.kind[node] == AND or net.kind[node] == OR:
            negation = net.kind[node] == OR
            settled = settled_twice = 0
            for at in range(count):
                settles = ~possible[operands[at] ^ negation]
                settled_twice |= settled & settles
                settled |= settles
            for at in range(count):
                observable[operands[at] >> 1] |= seen & ~(settled_twice | settled & possible[operands[at] ^ negation])
        elif net.kind[node] == MUX:
            matters = (possible[operands[1]] & possible[operands[2] ^ 1]
                       | possible[operands[1] ^ 1] & possible[operands[2]])
            observable[operands[0] >> 1] |= seen & matters
            observable[operands[1] >> 1] |= seen & possible[operands[0]]
            observable[operands[2] >> 1] |= seen & possible[operands[0] ^ 1]
        elif net.kind[node] == COUNT:
            for at in range(count):
                may_be_true, may_be_false = possible[operands[at]], possible[operands[at] ^ 1]
                matters = ~may_be_true & pivotal[2 * node] | ~may_be_false & pivotal[2 * node + 1]
                observable[operands[at] >> 1] |= seen & (matters | possible[2 * node] & possible[2 * node + 1])
        else:
            for at in range(count):
                observable[operands[at] >> 1] |= seen
