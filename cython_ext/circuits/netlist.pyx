"""Circuits as flat arrays, and copying the cone of some of their literals."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memchr, memcpy

from lmn_dsl.engine._kernels.workspace cimport Workspace, copy_out

import mmap

import numpy as np


def untouched_zeros(size_t count):
    """For weights and rules, which are most of a netlist's bytes, and which only counting gates use.

    The system's pages cost nothing until they are touched, while the allocator clears the memory that it reuses.
    """
    if count < 1 << 17:
        return np.zeros(count, np.int64)
    return np.frombuffer(mmap.mmap(-1, count * sizeof(int64_t), access=mmap.ACCESS_COPY), np.int64)


@cython.boundscheck(False)  # an array may be empty
cdef Net view_net(netlist) except *:
    cdef const uint8_t[::1] kinds = netlist.kinds
    cdef const int32_t[::1] starts = netlist.starts, operands = netlist.operands
    cdef const int64_t[::1] weights = netlist.weights
    cdef const int64_t[:, ::1] rules = netlist.rules
    assert starts.shape[0] == kinds.shape[0] + 1 == rules.shape[0] + 1
    assert starts[kinds.shape[0]] == operands.shape[0] == weights.shape[0]
    assert (netlist.operands >> 1 < np.repeat(np.arange(kinds.shape[0]), np.diff(netlist.starts))).all()
    return Net(netlist.inputs, kinds.shape[0], <uint8_t*>&kinds[0], <int32_t*>&starts[0],
               <int32_t*>&operands[0], <int64_t*>&weights[0], <Rule*>&rules[0, 0])


cdef tuple export_net(const Net* net):
    cdef int edges = net.start[net.nodes]
    if memchr(net.kind, COUNT, net.nodes):
        weights = copy_out(net.weight, edges, np.int64)
        rules = copy_out(net.rule, 3 * net.nodes, np.int64).reshape(-1, 3)
    else:
        weights = untouched_zeros(edges)
        rules = untouched_zeros(3 * net.nodes).reshape(-1, 3)
    return (net.inputs, copy_out(net.kind, net.nodes, np.uint8), copy_out(net.start, net.nodes + 1, np.int32),
            copy_out(net.operand, edges, np.int32), weights, rules)


cdef Net empty_net(Workspace owner, size_t nodes, size_t edges) except *:
    cdef int64_t[::1] weights = untouched_zeros(edges + 1), rules = untouched_zeros(3 * nodes)
    owner.blocks += [weights, rules]
    return Net(0, 1, <uint8_t*>owner.allocate(nodes), owner.integers(nodes + 1), owner.integers(edges),
               &weights[0], <Rule*>&rules[0])


@cython.final
cdef class Extractor(Workspace):
    """Copies a cone into `net`, in time linear in the cone alone."""

    @staticmethod
    cdef Extractor sized_for(const Net* source):
        cdef Extractor self = Extractor()
        self.net = empty_net(self, source.nodes + 1, 2 * source.start[source.nodes])  # a gate may be put on top
        self.origin = self.integers(source.nodes)
        self.renamed = self.integers(source.nodes)
        self.gates = self.integers(source.nodes)
        self.stack = self.integers(source.nodes)
        self.next_operand = self.integers(source.nodes)
        self.visited = <int64_t*>self.allocate(source.nodes * sizeof(int64_t))
        return self

    cdef void extract(self, const Net* source, const int32_t* roots, int count, bint ordered) noexcept nogil:
        """Inputs keep their order if `ordered`, and otherwise come in the order first met."""
        cdef Net* net = &self.net
        cdef int gates = 0, end = 0, index, node, at
        self.visit += 1
        self.visited[0] = self.visit
        net.inputs = 0
        for index in range(count):
            gates = walk(self, source, roots[index] >> 1, gates)
        if ordered:
            index = 0
            for node in range(1, source.inputs + 1):
                if self.visited[node] == self.visit:
                    index += 1
                    self.origin[index] = node
        net.nodes = 1
        for index in range(1, net.inputs + 1):
            self.renamed[self.origin[index]] = close_gate(net, 0, 0) >> 1
        for index in range(gates):
            node = self.gates[index]
            if source.kind[node] == COUNT:
                net.rule[net.nodes] = source.rule[node]
                memcpy(net.weight + end, source.weight + source.start[node],
                       (source.start[node + 1] - source.start[node]) * sizeof(int64_t))
            for at in range(source.start[node], source.start[node + 1]):
                net.operand[end] = extracted(self, source.operand[at])
                end += 1
            self.origin[net.nodes] = node
            self.renamed[node] = close_gate(net, source.kind[node], end) >> 1


cdef int walk(Extractor self, const Net* source, int node, int gates) noexcept nogil:
    """Lists the unvisited inputs and gates below `node`, depth first. Returns the new number of gates."""
    cdef int height = 0
    while True:
        if self.visited[node] != self.visit:
            self.visited[node] = self.visit
            if node <= source.inputs or (self.stops_at and self.stops_at[node]):
                self.net.inputs += 1
                self.origin[self.net.inputs] = node
            else:
                self.stack[height], self.next_operand[height] = node, source.start[node]
                height += 1
        while height and self.next_operand[height - 1] == source.start[self.stack[height - 1] + 1]:
            height -= 1
            self.gates[gates] = self.stack[height]
            gates += 1
        if not height:
            return gates
        node = source.operand[self.next_operand[height - 1]] >> 1
        self.next_operand[height - 1] += 1


@cython.boundscheck(False)  # an array may be empty
def extract(netlist, const int32_t[::1] roots, bint ordered):
    assert np.max(roots, initial=0) < 2 * len(netlist.kinds)
    cdef Net source = view_net(netlist)
    cdef Extractor cone = Extractor.sized_for(&source)
    with nogil:
        cone.extract(&source, &roots[0], roots.shape[0], ordered)
    outputs = np.array([extracted(cone, roots[index]) for index in range(roots.shape[0])], np.int32)
    return export_net(&cone.net), outputs, copy_out(cone.origin, cone.net.nodes, np.int32)
