# Node 0 is the constant false, the inputs follow, then the gates, each after its operands.
# Literal 2 * node + 1 is the negation of literal 2 * node.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from lmn_dsl.engine._kernels.workspace cimport Workspace


cpdef enum:
    AND = 1, OR = 2, XOR = 3, MUX = 4, COUNT = 5  # a test holds these to lmn_dsl.network.gates.Kind
    FREE = 2  # an input's value in a restriction, beside 0 and 1

cdef enum:
    WORK_PER_EDGE = 5  # of a pass that copies a circuit

cdef struct Rule:  # as in lmn_dsl.network.gates.Count
    int64_t low, high, modulus

cdef struct Net:
    int inputs, nodes
    uint8_t* kind
    int32_t* start  # a node's operands and weights run from start[node] to start[node + 1]
    int32_t* operand
    int64_t* weight
    Rule* rule


cdef Net view_net(netlist) except *
cdef Net empty_net(Workspace owner, size_t nodes, size_t edges) except *
cdef tuple export_net(const Net* net)


cdef inline int close_gate(Net* net, int kind, int end) noexcept nogil:
    """Adds the gate whose operands were written up to position `end`, and returns its literal."""
    net.kind[net.nodes] = kind
    net.nodes += 1
    net.start[net.nodes] = end
    return 2 * (net.nodes - 1)


@cython.final
cdef class Extractor(Workspace):
    cdef Net net
    cdef int32_t* origin  # for each node of the copy, the node that it came from
    cdef int32_t* renamed  # the reverse
    cdef const uint8_t* stops_at  # unless null, the gates that are copied as inputs
    cdef int32_t* gates
    cdef int32_t* stack
    cdef int32_t* next_operand
    cdef int64_t* visited
    cdef int64_t visit

    @staticmethod
    cdef Extractor sized_for(const Net* source)
    cdef void extract(self, const Net* source, const int32_t* roots, int count, bint ordered) noexcept nogil


cdef inline int extracted(Extractor cone, int source_literal) noexcept nogil:
    return 2 * cone.renamed[source_literal >> 1] | source_literal & 1
