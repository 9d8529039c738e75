# Circuits as flat arrays, and copying the cone of some of their literals.
#
# Node 0 is the constant false, the inputs follow, then the gates, each after its operands.
# Literal 2 * node + 1 is the negation of literal 2 * node.

cdef enum:  # as in lmn_dsl.network.gates.Kind
    AND = 1, OR = 2, XOR = 3, MUX = 4, COUNT = 5

cdef struct Rule:  # as in lmn_dsl.network.gates.Count
    int64_t low, high, modulus

cdef struct Net:
    int inputs, nodes
    uint8_t* kind
    int32_t* start  # a node's operands and weights run from start[node] to start[node + 1]
    int32_t* operand
    int64_t* weight
    Rule* rule


cdef Net view_net(netlist) except *:
    cdef const uint8_t[::1] kinds = netlist.kinds
    cdef const int32_t[::1] starts = netlist.starts, operands = netlist.operands
    cdef const int64_t[::1] weights = netlist.weights
    cdef const int64_t[:, ::1] rules = netlist.rules
    return Net(netlist.inputs, kinds.shape[0], <uint8_t*>&kinds[0], <int32_t*>&starts[0],
               <int32_t*>&operands[0], <int64_t*>&weights[0], <Rule*>&rules[0, 0])


cdef object copy_out(const void* data, Py_ssize_t count, dtype):
    return np.frombuffer((<const char*>data)[:count * np.dtype(dtype).itemsize], dtype)


cdef tuple export_net(const Net* net):
    cdef int edges = net.start[net.nodes]
    return (net.inputs, copy_out(net.kind, net.nodes, np.uint8), copy_out(net.start, net.nodes + 1, np.int32),
            copy_out(net.operand, edges, np.int32), copy_out(net.weight, edges, np.int64),
            copy_out(net.rule, 3 * net.nodes, np.int64).reshape(-1, 3))


cdef Net empty_net(Workspace owner, const Net* like) except *:
    """Room for a copy of `like` with one more gate on top."""
    cdef size_t nodes = like.nodes + 1, edges = 2 * like.start[like.nodes]
    return Net(0, 1, <uint8_t*>owner.allocate(nodes), owner.integers(nodes + 1), owner.integers(edges),
               <int64_t*>owner.allocate(edges * sizeof(int64_t)), <Rule*>owner.allocate(nodes * sizeof(Rule)))


cdef inline int close_gate(Net* net, int kind, int end) noexcept nogil:
    """Adds the gate whose operands were written up to position `end`, and returns its literal."""
    net.kind[net.nodes] = kind
    net.nodes += 1
    net.start[net.nodes] = end
    return 2 * (net.nodes - 1)


@cython.final
cdef class Extractor(Workspace):
    """Copies a cone into `net`, in time linear in the cone alone."""

    cdef Net net
    cdef int32_t* origin  # for each node of the copy, the node that it came from
    cdef int32_t* renamed  # the reverse
    cdef int32_t* gates
    cdef int32_t* stack
    cdef int32_t* next_operand
    cdef int64_t* visited
    cdef int64_t visit

    @staticmethod
    cdef Extractor sized_for(const Net* source):
        cdef Extractor self = Extractor()
        self.net = empty_net(self, source)
        self.origin, self.renamed = self.integers(source.nodes), self.integers(source.nodes)
        self.gates, self.stack = self.integers(source.nodes), self.integers(source.nodes)
        self.next_operand = self.integers(source.nodes)
        self.visited = <int64_t*>self.allocate(source.nodes * sizeof(int64_t))
        return self

    cdef inline int literal(self, int source_literal) noexcept nogil:
        return 2 * self.renamed[source_literal >> 1] | source_literal & 1

    cdef int walk(self, const Net* source, int node, int gates) noexcept nogil:
        """Lists the unvisited inputs and gates below `node`, depth first. Returns the new number of gates."""
        cdef int height = 0
        while True:
            if self.visited[node] != self.visit:
                self.visited[node] = self.visit
                if node <= source.inputs:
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

    cdef void extract(self, const Net* source, const int32_t* roots, int count, bint ordered) noexcept nogil:
        """Inputs keep their order if `ordered`, and otherwise come in the order first met."""
        cdef Net* net = &self.net
        cdef int gates = 0, end = 0, index, node, at
        self.visit += 1
        self.visited[0] = self.visit
        net.inputs = 0
        for index in range(count):
            gates = self.walk(source, roots[index] >> 1, gates)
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
                net.operand[end] = self.literal(source.operand[at])
                end += 1
            self.origin[net.nodes] = node
            self.renamed[node] = close_gate(net, source.kind[node], end) >> 1


def extract(netlist, const int32_t[::1] roots, bint ordered):
    cdef Net source = view_net(netlist)
    cdef Extractor cone = Extractor.sized_for(&source)
    with nogil:
        cone.extract(&source, &roots[0], roots.shape[0], ordered)
    outputs = np.array([cone.literal(roots[index]) for index in range(roots.shape[0])], np.int32)
    return export_net(&cone.net), outputs, copy_out(cone.origin, cone.net.nodes, np.int32)
