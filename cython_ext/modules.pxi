# The shape of a cone: how deep each node is, and which gates have their inputs to themselves.

def node_depths(netlist):
    cdef Net net = view_net(netlist)
    cdef int32_t[::1] depths = np.zeros(net.nodes, np.int32)
    cdef int node, at
    with nogil:
        for node in range(net.inputs + 1, net.nodes):
            for at in range(net.start[node], net.start[node + 1]):
                depths[node] = max(depths[node], depths[net.operand[at] >> 1] + 1)
    return np.asarray(depths)


def find_modules(netlist, int root):
    """After Dutuit and Rauzy: a gate is a module if a depth-first walk meets all below it only while inside it."""
    cdef Net net = view_net(netlist)
    cdef int32_t[:, ::1] found = np.zeros((net.nodes, 3), np.int32)
    cdef Workspace scratch = Workspace()
    cdef int32_t* stack = scratch.integers(net.nodes)
    cdef int32_t* read = scratch.integers(net.nodes)  # operands walked so far
    cdef int32_t* last_met = scratch.integers(net.nodes)
    cdef int32_t* earliest = scratch.integers(net.nodes)  # the first and the last time that anything below was met
    cdef int32_t* latest = scratch.integers(net.nodes)
    cdef int height = 1, clock = 1, inputs = 0, node, operand, at
    with nogil:
        stack[0], found[root >> 1, 0] = root >> 1, clock
        while height:
            node = stack[height - 1]
            clock += 1
            if net.start[node] + read[node] == net.start[node + 1]:
                inputs += node <= net.inputs
                found[node, 1] = last_met[node] = clock
                found[node, 2] += inputs
                height -= 1
                continue
            operand = net.operand[net.start[node] + read[node]] >> 1
            read[node] += 1
            last_met[operand] = clock
            if operand and not found[operand, 0]:
                found[operand, 0], found[operand, 2], stack[height] = clock, -inputs, operand
                height += 1
        for node in range(1, net.nodes):
            earliest[node] = found[node, 0]
            for at in range(net.start[node], net.start[node + 1]):
                operand = net.operand[at] >> 1
                if operand:
                    earliest[node] = min(earliest[node], earliest[operand])
                    latest[node] = max(latest[node], latest[operand], last_met[operand])
            if node <= net.inputs or earliest[node] < found[node, 0] or latest[node] > found[node, 1]:
                found[node, 2] = 0
    return np.asarray(found)
