"""Independent modules: gates whose inputs reach the output only through them."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from lmn_dsl.engine._kernels.netlist cimport (
    AND, COUNT, OR, XOR, Extractor, Net, Rule, close_gate, empty_net, export_net, extracted, view_net,
)
from lmn_dsl.engine._kernels.workspace cimport Workspace, copy_out

import numpy as np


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
    cdef Net net = view_net(netlist)
    cdef int32_t[:, ::1] rows = np.empty((MARKING_ROWS, net.nodes), np.int32)
    with nogil:
        mark_modules(&net, root, &rows[0, 0])
    return np.array(rows[:3])


cdef int32_t* mark_modules(const Net* net, int root, int32_t* rows) noexcept nogil:
    """Dutuit and Rauzy's linear test: a gate is a module if a depth-first walk meets all below it only inside it.

    It fills MARKING_ROWS rows with an entry for each node, and returns the third: a module's inputs, and else 0.
    """
    cdef size_t nodes = net.nodes
    cdef int32_t* entered = rows
    cdef int32_t* left = rows + nodes
    cdef int32_t* inputs_below = rows + 2 * nodes
    cdef int32_t* stack = rows + 3 * nodes
    cdef int32_t* operands_walked = rows + 4 * nodes
    cdef int32_t* last_met = rows + 5 * nodes
    cdef int32_t* earliest = rows + 6 * nodes  # the first and the last time that anything below was met
    cdef int32_t* latest = rows + 7 * nodes
    cdef int height = 1, clock = 1, inputs_met = 0, node, operand, at
    memset(rows, 0, MARKING_ROWS * nodes * sizeof(int32_t))
    stack[0] = root >> 1
    entered[root >> 1] = clock
    while height:
        node = stack[height - 1]
        clock += 1
        at = net.start[node] + operands_walked[node]
        if at == net.start[node + 1]:
            if 0 < node <= net.inputs:
                inputs_met += 1
            left[node] = last_met[node] = clock
            inputs_below[node] += inputs_met
            height -= 1
            continue
        operand = net.operand[at] >> 1
        operands_walked[node] += 1
        last_met[operand] = clock
        if operand and not entered[operand]:
            entered[operand] = clock
            inputs_below[operand] = -inputs_met
            stack[height] = operand
            height += 1
    for node in range(1, net.nodes):
        earliest[node] = entered[node]
        for at in range(net.start[node], net.start[node + 1]):
            operand = net.operand[at] >> 1
            if operand:
                earliest[node] = min(earliest[node], earliest[operand])
                latest[node] = max(latest[node], latest[operand], last_met[operand])
        if earliest[node] < entered[node] or latest[node] > left[node]:
            inputs_below[node] = 0
    return inputs_below


@cython.final
cdef class Grouper(Workspace):
    """Sorts the operands of a gate into groups that share no input, by union-find."""

    def __init__(self, size_t nodes, size_t edges):
        self.uses = self.integers(nodes)
        self.owner = self.integers(nodes)
        self.reached = self.integers(nodes)
        self.member = self.integers(edges)
        self.leader = self.integers(edges)
        self.next_member = self.integers(edges)

    cdef void attach(self, const Net* net) noexcept nogil:
        cdef int at
        self.net = net
        memset(self.uses, 0, net.nodes * sizeof(int32_t))
        for at in range(net.start[net.nodes]):
            self.uses[net.operand[at] >> 1] += 1

    cdef int list_members(self, int node, int first, int* negated) noexcept nogil:
        """Stacks a gate's operands, opening up like gates that only it reads. Returns the stack's new top.

        Opening a negated XOR flips `negated`.
        """
        cdef const Net* net = self.net
        cdef int kind = net.kind[node], last = first, index = first, literal, child, like_kind, at
        for at in range(net.start[node], net.start[node + 1]):
            self.member[last] = net.operand[at]
            last += 1
        while index < last and kind != COUNT:
            literal = self.member[index]
            child = literal >> 1
            like_kind = AND + OR - kind if literal & 1 and kind != XOR else kind  # by De Morgan's laws
            if self.uses[child] > 1 or net.kind[child] != like_kind or is_closed(self, child):
                index += 1
                continue
            if kind == XOR:
                negated[0] ^= literal & 1
                literal &= ~1
            self.member[index] = net.operand[net.start[child]] ^ literal & 1
            for at in range(net.start[child] + 1, net.start[child + 1]):
                self.member[last] = net.operand[at] ^ literal & 1
                last += 1
        return last

    cdef int join_members(self, int first, int last) noexcept nogil:
        """Chains members that share an input behind one leader. Returns the number of leaders."""
        cdef const Net* net = self.net
        cdef int head = 0, tail = 0, groups = last - first, index, node, leader, at
        for index in range(first, last):
            self.leader[index] = index
            self.next_member[index] = -1
            tail = reach(self, self.member[index] >> 1, index, tail)
            while head < tail:
                node = self.reached[head]
                head += 1
                if not is_closed(self, node):
                    for at in range(net.start[node], net.start[node + 1]):
                        tail = reach(self, net.operand[at] >> 1, index, tail)
        for at in range(tail):
            self.owner[self.reached[at]] = 0
        for index in range(first, last):
            leader = find_leader(self, index)
            if leader != index:
                self.next_member[index] = self.next_member[leader]
                self.next_member[leader] = index
                groups -= 1
        self.walked = tail
        return groups

    cdef int copy_group(self, int index, int32_t* literals) noexcept nogil:
        """Copies the group that a member leads, and returns its size, which is 0 for any other member."""
        cdef int count = 0
        if self.leader[index] != index:
            return 0
        while index >= 0:
            literals[count] = self.member[index]
            count += 1
            index = self.next_member[index]
        return count


cdef inline bint is_closed(Grouper self, int node) noexcept nogil:
    return self.is_module != NULL and self.is_module[node]


cdef inline int find_leader(Grouper self, int index) noexcept nogil:
    while self.leader[index] != index:
        self.leader[index] = self.leader[self.leader[index]]
        index = self.leader[index]
    return index


cdef inline int reach(Grouper self, int node, int index, int tail) noexcept nogil:
    """Queues a node for this member, or joins the member to the one that came first. Returns the queue's new end."""
    cdef int other
    if self.owner[node]:
        other = find_leader(self, self.owner[node] - 1)
        self.leader[other] = find_leader(self, index)
    elif node:
        self.owner[node] = index + 1
        self.reached[tail] = node
        return tail + 1
    return tail


def group_operands(netlist, const uint8_t[::1] is_module):
    """Each walk stops at the modules below, so every gate is walked once."""
    cdef Net source = view_net(netlist)
    cdef size_t edges = source.start[source.nodes]
    cdef Grouper grouper = Grouper(source.nodes, edges)
    cdef Net net = empty_net(grouper, source.nodes + edges, 3 * edges)
    cdef int32_t* image = grouper.integers(source.nodes)
    cdef int32_t* group = grouper.integers(edges)
    cdef int32_t* parts = grouper.integers(edges)
    cdef int node, kind, negated, members, part_count, index, count, first
    grouper.is_module = &is_module[0]
    net.inputs = source.inputs
    with nogil:
        grouper.attach(&source)
        for node in range(1, source.nodes):
            kind = source.kind[node]
            negated = 0
            if is_module[node] and (kind == AND or kind == OR or kind == XOR):
                members = grouper.list_members(node, 0, &negated)
                if grouper.join_members(0, members) > 1:
                    part_count = 0
                    for index in range(members):
                        count = grouper.copy_group(index, group)
                        if count:
                            parts[part_count] = add_gate(&net, kind, group, count, image)
                            part_count += 1
                    image[node] = add_gate(&net, kind, parts, part_count, NULL) ^ negated
                    continue
            first = source.start[node]
            count = source.start[node + 1] - first
            net.rule[net.nodes] = source.rule[node]
            memcpy(net.weight + net.start[net.nodes], source.weight + first, count * sizeof(int64_t))
            image[node] = add_gate(&net, kind, source.operand + first, count, image)
    return export_net(&net), copy_out(image, source.nodes, np.int32)


cdef int add_gate(Net* net, int kind, const int32_t* literals, int count, const int32_t* image) noexcept nogil:
    """The literals are translated by `image`, unless that is null."""
    cdef int first = net.start[net.nodes], index, literal
    for index in range(count):
        literal = literals[index]
        net.operand[first + index] = image[literal >> 1] ^ literal & 1 if image else literal
    return close_gate(net, kind, first + count)


@cython.final
cdef class OuterFunctions:
    """Copies the gates between a module and the modules below it, in time linear in the copy."""

    cdef object netlist  # owns what `source` points to
    cdef Net source
    cdef Extractor outer
    cdef uint8_t[::1] stops_at

    def __init__(self, netlist, is_module):
        self.netlist = netlist
        self.source = view_net(netlist)
        self.stops_at = is_module.copy()
        self.outer = Extractor.sized_for(&self.source)
        self.outer.stops_at = &self.stops_at[0]

    def of(self, int node):
        assert self.stops_at[node]
        cdef Net* net = &self.outer.net
        cdef int32_t root = 2 * node
        # The last copy's rules must not show through, or equal modules would look different.
        memset(net.weight, 0, net.start[net.nodes] * sizeof(int64_t))
        memset(net.rule, 0, net.nodes * sizeof(Rule))
        self.stops_at[node] = False
        self.outer.extract(&self.source, &root, 1, False)
        self.stops_at[node] = True
        roots = np.array([extracted(self.outer, root)], np.int32)
        return export_net(net), roots, copy_out(self.outer.origin, net.nodes, np.int32)
