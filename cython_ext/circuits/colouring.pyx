"""One round of colour refinement on a netlist, for lmn_dsl.structure.labelling."""

from libc.stdint cimport uint64_t

from lmn_dsl.engine._kernels.netlist cimport AND, COUNT, MUX, OR, Net, view_net
from lmn_dsl.engine._kernels.simd cimport random_word

import numpy as np


def refine_by_gates(netlist, const uint64_t[:] colours):
    cdef Net net = view_net(netlist)
    assert colours.shape[0] == 2 * net.inputs
    by_literal = np.zeros((2, 2 * net.nodes), np.uint64)
    cdef uint64_t[::1] below = by_literal[0], above = by_literal[1]
    cdef uint64_t place
    cdef int node, at, is_or, result
    below[2 : 2 + colours.shape[0]] = colours
    with nogil:
        for node in range(net.inputs + 1, net.nodes):
            is_or = net.kind[node] == OR  # by De Morgan's law, it is taken for an AND
            result = 2 * node + is_or
            for at in range(net.start[node], net.start[node + 1]):
                below[result] += random_word(below[net.operand[at] ^ is_or], role_of(&net, node, at))
            below[result ^ 1] = ~below[result]
        for node in range(net.nodes - 1, net.inputs, -1):
            is_or = net.kind[node] == OR
            result = 2 * node + is_or
            place = random_word(above[result], below[result]) + above[result ^ 1]
            for at in range(net.start[node], net.start[node + 1]):
                above[net.operand[at] ^ is_or] += random_word(place, role_of(&net, node, at))
    return by_literal[1, 2 : 2 + colours.shape[0]]


cdef inline uint64_t role_of(const Net* net, int node, int at) noexcept nogil:
    """A hash of what a gate does with one of its operands."""
    cdef uint64_t kind = AND if net.kind[node] == OR else net.kind[node]
    if kind == COUNT:
        kind = random_word(random_word(net.rule[node].low, net.rule[node].high), net.rule[node].modulus)
    return random_word(kind, at - net.start[node] if kind == MUX else net.weight[at])
