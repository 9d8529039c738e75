"""Restriction: fixes inputs, folds constants, cancels repeated operands and merges equal gates.

The depth solver relies on one guarantee: a gate that survives, unless it counts with unequal weights,
depends on every one of its operands that is not a constant.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp

from lmn_dsl.engine._kernels.netlist cimport (
    AND, COUNT, FREE, MUX, OR, XOR, Net, Rule, close_gate, empty_net, export_net, view_net,
)
from lmn_dsl.engine._kernels.simd cimport random_word
from lmn_dsl.engine._kernels.workspace cimport Workspace, copy_out

import numpy as np


cdef inline bint accepts_remainder(const Rule* rule, int64_t total) noexcept nogil:
    return (total % rule.modulus - rule.low + rule.modulus) % rule.modulus <= rule.high - rule.low


@cython.final
cdef class Simplifier(Workspace):
    """Rewrites `source` into `net`, which has the same inputs and may hold gates that nothing reads."""

    def __init__(self, netlist):
        assert netlist.kinds.max() <= COUNT
        self.blocks.append(netlist)
        self.source = view_net(netlist)
        self.net = empty_net(self, self.source.nodes + 1, 2 * len(netlist.operands))
        self.net.inputs = self.source.inputs
        self.image, self.place = self.integers(self.source.nodes), self.integers(self.source.nodes)
        self.bucket_mask = (1 << (2 * len(netlist.kinds)).bit_length()) - 1
        self.bucket = self.integers(self.bucket_mask + 1 + self.source.nodes)  # the hash table, then one for each node
        self.bucket_of = self.integers(self.source.nodes)

    cdef void simplify(self, const uint8_t* values) noexcept nogil:
        self.simplify_some(values, NULL, self.source.nodes - self.source.inputs - 1)

    cdef void simplify_some(self, const uint8_t* values, const int32_t* gates, int count) noexcept nogil:
        """Only these gates, in ascending order, or all if `gates` is null. The others must have their `image`."""
        cdef int index, node, kind, inputs = self.source.inputs
        cdef int32_t* image = self.image
        for node in range(1, inputs + 1):
            image[node] = 2 * node if values[node - 1] == FREE else values[node - 1]
        self.net.nodes = inputs + 1
        for index in range(count):
            node = gates[index] if gates else inputs + 1 + index
            self.begin = self.end = self.net.start[self.net.nodes]
            kind = self.source.kind[node]
            if kind == AND or kind == OR:
                image[node] = and_or(self, node, kind)
            elif kind == XOR:
                image[node] = parity(self, node)
            elif kind == MUX:
                image[node] = decision(self, node)
            else:
                image[node] = counting(self, node)


cdef inline int find(Simplifier self, int literal) noexcept nogil:
    """Where the gate under construction holds this literal or its negation, or -1."""
    cdef int at = self.place[literal >> 1]
    return at if self.begin <= at < self.end and self.net.operand[at] >> 1 == literal >> 1 else -1


cdef inline void push(Simplifier self, int literal) noexcept nogil:
    self.net.operand[self.end] = literal
    self.place[literal >> 1] = self.end
    self.end += 1


cdef inline int and_or(Simplifier self, int node, int kind) noexcept nogil:
    cdef int deciding = kind == OR, at, literal, earlier
    for at in range(self.source.start[node], self.source.start[node + 1]):
        literal = simplified(self, self.source.operand[at])
        if literal == deciding:
            return deciding
        if literal > 1:
            earlier = find(self, literal)
            if earlier < 0:
                push(self, literal)
            elif self.net.operand[earlier] != literal:
                return deciding
    return finish(self, kind)


cdef int parity(Simplifier self, int node) noexcept nogil:
    cdef int negated = 0, at, literal, earlier
    for at in range(self.source.start[node], self.source.start[node + 1]):
        literal = simplified(self, self.source.operand[at])
        negated ^= literal & 1
        if literal > 1:
            earlier = find(self, literal)
            if earlier < 0:
                push(self, literal & ~1)
            else:
                self.end -= 1
                self.net.operand[earlier] = self.net.operand[self.end]
                self.place[self.net.operand[earlier] >> 1] = earlier
    return finish(self, XOR) ^ negated


cdef int decision(Simplifier self, int node) noexcept nogil:
    # Constant branches stay as they are, so that a restricted tree is still a tree.
    cdef const int32_t* operands = self.source.operand + self.source.start[node]
    cdef int test = simplified(self, operands[0])
    cdef int if_true = simplified(self, operands[1]), if_false = simplified(self, operands[2])
    if test < 2:
        return if_true if test else if_false
    if if_true == if_false:
        return if_true
    if if_true >> 1 == test >> 1:
        if_true = if_true == test
    if if_false >> 1 == test >> 1:
        if_false = if_false != test
    if if_true < 2 and if_false < 2:
        return if_true if if_true == if_false else test ^ if_false
    push(self, test)
    push(self, if_true)
    push(self, if_false)
    return finish(self, MUX)


cdef int64_t gather_weighted(Simplifier self, int node) noexcept nogil:
    """Pushes a counting gate's distinct operands with their weights, and returns the constant part."""
    cdef int64_t* weights = self.net.weight
    cdef int64_t constant = 0, weight, modulus = self.source.rule[node].modulus
    cdef int at, literal, earlier, end
    for at in range(self.source.start[node], self.source.start[node + 1]):
        literal, weight = simplified(self, self.source.operand[at]), self.source.weight[at]
        if literal < 2:
            constant += literal * weight
            continue
        earlier = find(self, literal)
        if earlier < 0:
            weights[self.end] = weight
            push(self, literal)
        elif self.net.operand[earlier] == literal:
            weights[earlier] += weight
        else:
            constant += min(weight, weights[earlier])
            if weight > weights[earlier]:
                self.net.operand[earlier] = literal
            weights[earlier] = max(weight - weights[earlier], weights[earlier] - weight)
    end, self.end = self.end, self.begin
    for at in range(self.begin, end):
        weights[self.end] = weights[at] % modulus if modulus else weights[at]
        if weights[self.end]:
            push(self, self.net.operand[at])
    return constant


cdef int counting(Simplifier self, int node) noexcept nogil:
    cdef int64_t constant = gather_weighted(self, node), total = 0, least = 0, most = 0
    cdef Rule* rule = &self.net.rule[self.net.nodes]
    cdef int at
    rule[0] = self.source.rule[node]
    rule.low -= constant
    rule.high -= constant
    for at in range(self.begin, self.end):
        total += self.net.weight[at]
        most = max(most, self.net.weight[at])
        least = self.net.weight[at] if at == self.begin else min(least, self.net.weight[at])
    if rule.modulus:
        return remainder(self, rule, least, least == most)
    rule.low, rule.high = max(rule.low, 0), min(rule.high, total)
    if least == most and least > 1 and rule.low <= rule.high:
        for at in range(self.begin, self.end):
            self.net.weight[at] = 1
        rule.low, rule.high = (rule.low + least - 1) // least, rule.high // least
        total, least = total // least, 1
    return interval(self, rule, total, least)


cdef int interval(Simplifier self, const Rule* rule, int64_t total, int64_t least) noexcept nogil:
    if rule.low > rule.high:
        return 0
    if rule.low > 0 and rule.high < total:
        return finish(self, COUNT)
    cdef int negated = rule.high < total
    cdef int64_t threshold = rule.high + 1 if negated else rule.low
    if threshold == 0:
        return 1
    if threshold > total - least:
        return finish(self, AND) ^ negated
    if threshold <= least:
        return finish(self, OR) ^ negated
    return finish(self, COUNT)


cdef int remainder(Simplifier self, Rule* rule, int64_t weight, bint equal_weights) noexcept nogil:
    cdef int64_t span = rule.high - rule.low
    cdef int ones, changes = 0, count = self.end - self.begin
    rule.low = (rule.low % rule.modulus + rule.modulus) % rule.modulus
    rule.high = rule.low + span
    if equal_weights:
        for ones in range(count):
            changes += accepts_remainder(rule, ones * weight) != accepts_remainder(rule, (ones + 1) * weight)
        if changes == 0:
            return accepts_remainder(rule, 0)
        if changes == count:
            return finish(self, XOR) ^ accepts_remainder(rule, 0)
    return finish(self, COUNT)


cdef int finish(Simplifier self, int kind) noexcept nogil:
    """The literal of the gate under construction: a constant, its one operand, an equal gate or a new one."""
    if self.end == self.begin:
        return kind == AND
    if self.end == self.begin + 1 and kind != COUNT:
        return self.net.operand[self.begin]
    # The first gate above each node has a bucket of its own. Unlike those of the hash table, it is seldom far away.
    cdef int newest = 0, at, node
    for at in range(self.begin, self.end):
        newest = max(newest, self.net.operand[at])
    at = self.bucket_mask + 1 + (newest >> 1)
    while True:
        node = self.bucket[at]
        if not (self.net.inputs < node < self.net.nodes and self.bucket_of[node] == at):
            self.bucket[at], self.bucket_of[self.net.nodes] = self.net.nodes, at
            return close_gate(&self.net, kind, self.end)
        if equals(self, node, kind):
            return 2 * node
        at = (digest_of(self, kind) if <uint32_t>at > self.bucket_mask else at + 1) & self.bucket_mask


cdef inline uint64_t digest_of(Simplifier self, int kind) noexcept nogil:
    cdef uint64_t digest = kind
    cdef int at
    for at in range(self.begin, self.end):
        digest += random_word(0, self.net.operand[at])
    if kind == COUNT:
        digest += random_word(self.net.rule[self.net.nodes].low, self.net.rule[self.net.nodes].high)
        for at in range(self.begin, self.end):
            digest += random_word(at - self.begin, self.net.weight[at])
    return digest


cdef bint equals(Simplifier self, int node, int kind) noexcept nogil:
    cdef const Net* net = &self.net
    cdef int first = net.start[node], count = self.end - self.begin, index, at
    if net.kind[node] != kind or net.start[node + 1] - first != count:
        return False
    for index in range(count):
        at = self.begin + index if kind == MUX else find(self, net.operand[first + index])
        if at < 0 or net.operand[at] != net.operand[first + index]:
            return False
        if kind == COUNT and net.weight[at] != net.weight[first + index]:
            return False
    return kind != COUNT or memcmp(&net.rule[node], &net.rule[net.nodes], sizeof(Rule)) == 0


@cython.boundscheck(False)  # an array may be empty
def simplify(netlist, const uint8_t[::1] values):
    assert values.shape[0] == netlist.inputs
    cdef Simplifier simplifier = Simplifier(netlist)
    with nogil:
        simplifier.simplify(&values[0])
    return export_net(&simplifier.net), copy_out(simplifier.image, simplifier.source.nodes, np.int32)
