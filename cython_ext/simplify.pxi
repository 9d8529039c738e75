# Restriction: fixes inputs, folds constants, cancels repeated operands and merges equal gates.
#
# The depth solver relies on one guarantee: a gate that survives, unless it counts with unequal weights,
# depends on every one of its operands that is not a constant.

cdef inline bint accepts_remainder(const Rule* rule, int64_t total) noexcept nogil:
    return (total % rule.modulus - rule.low + rule.modulus) % rule.modulus <= rule.high - rule.low


@cython.final
cdef class Simplifier(Workspace):
    """Rewrites `source` into `net`, which has the same inputs and may hold gates that nothing reads."""

    cdef Net source, net
    cdef int32_t* image  # for each node of the source, its literal in `net`
    cdef int begin, end  # where the operands of the gate under construction lie
    # `place` and `bucket` are never cleared: an entry counts only if what it points to points back.
    cdef int32_t* place
    cdef int32_t* bucket
    cdef int32_t* bucket_of
    cdef uint32_t bucket_mask

    def __init__(self, netlist):
        self.blocks.append(netlist)
        self.source = view_net(netlist)
        self.net = empty_net(self, &self.source)
        self.net.inputs = self.source.inputs
        self.image, self.place = self.integers(self.source.nodes), self.integers(self.source.nodes)
        self.bucket_mask = (1 << (2 * len(netlist.kinds)).bit_length()) - 1
        self.bucket, self.bucket_of = self.integers(self.bucket_mask + 1), self.integers(self.source.nodes)

    cdef inline int literal(self, int source_literal) noexcept nogil:
        return self.image[source_literal >> 1] ^ source_literal & 1

    cdef void simplify(self, const uint8_t* values) noexcept nogil:
        cdef int node, kind, inputs = self.source.inputs
        cdef int32_t* image = self.image
        for node in range(1, inputs + 1):
            image[node] = 2 * node if values[node - 1] == FREE else values[node - 1]
        self.net.nodes = inputs + 1
        for node in range(inputs + 1, self.source.nodes):
            self.begin = self.end = self.net.start[self.net.nodes]
            kind = self.source.kind[node]
            if kind == AND or kind == OR:
                image[node] = self.and_or(node, kind)
            elif kind == XOR:
                image[node] = self.parity(node)
            elif kind == MUX:
                image[node] = self.decision(node)
            else:
                image[node] = self.counting(node)

    cdef inline int find(self, int literal) noexcept nogil:
        """Where the gate under construction holds this literal or its negation, or -1."""
        cdef int at = self.place[literal >> 1]
        return at if self.begin <= at < self.end and self.net.operand[at] >> 1 == literal >> 1 else -1

    cdef inline void push(self, int literal) noexcept nogil:
        self.net.operand[self.end] = literal
        self.place[literal >> 1] = self.end
        self.end += 1

    cdef inline int and_or(self, int node, int kind) noexcept nogil:
        cdef int deciding = kind == OR, at, literal, earlier
        for at in range(self.source.start[node], self.source.start[node + 1]):
            literal = self.literal(self.source.operand[at])
            if literal == deciding:
                return deciding
            if literal > 1:
                earlier = self.find(literal)
                if earlier < 0:
                    self.push(literal)
                elif self.net.operand[earlier] != literal:
                    return deciding
        return self.finish(kind)

    cdef int parity(self, int node) noexcept nogil:
        cdef int negated = 0, at, literal, earlier
        for at in range(self.source.start[node], self.source.start[node + 1]):
            literal = self.literal(self.source.operand[at])
            negated ^= literal & 1
            if literal > 1:
                earlier = self.find(literal)
                if earlier < 0:
                    self.push(literal & ~1)
                else:
                    self.end -= 1
                    self.net.operand[earlier] = self.net.operand[self.end]
                    self.place[self.net.operand[earlier] >> 1] = earlier
        return self.finish(XOR) ^ negated

    cdef int decision(self, int node) noexcept nogil:
        # Constant branches stay as they are, so that a restricted tree is still a tree.
        cdef const int32_t* operands = self.source.operand + self.source.start[node]
        cdef int test = self.literal(operands[0])
        cdef int if_true = self.literal(operands[1]), if_false = self.literal(operands[2])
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
        self.push(test)
        self.push(if_true)
        self.push(if_false)
        return self.finish(MUX)

    cdef int64_t gather_weighted(self, int node) noexcept nogil:
        """Pushes a counting gate's distinct operands with their weights, and returns the constant part."""
        cdef int64_t* weights = self.net.weight
        cdef int64_t constant = 0, weight, modulus = self.source.rule[node].modulus
        cdef int at, literal, earlier, end
        for at in range(self.source.start[node], self.source.start[node + 1]):
            literal, weight = self.literal(self.source.operand[at]), self.source.weight[at]
            if literal < 2:
                constant += literal * weight
                continue
            earlier = self.find(literal)
            if earlier < 0:
                weights[self.end] = weight
                self.push(literal)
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
                self.push(self.net.operand[at])
        return constant

    cdef int counting(self, int node) noexcept nogil:
        cdef int64_t constant = self.gather_weighted(node), total = 0, least = 0, most = 0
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
            return self.remainder(rule, least, least == most)
        rule.low, rule.high = max(rule.low, 0), min(rule.high, total)
        if least == most and least > 1 and rule.low <= rule.high:
            for at in range(self.begin, self.end):
                self.net.weight[at] = 1
            rule.low, rule.high = (rule.low + least - 1) // least, rule.high // least
            total, least = total // least, 1
        return self.interval(rule, total, least)

    cdef int interval(self, const Rule* rule, int64_t total, int64_t least) noexcept nogil:
        if rule.low > rule.high:
            return 0
        if rule.low > 0 and rule.high < total:
            return self.finish(COUNT)
        cdef int negated = rule.high < total
        cdef int64_t threshold = rule.high + 1 if negated else rule.low
        if threshold == 0:
            return 1
        if threshold > total - least:
            return self.finish(AND) ^ negated
        if threshold <= least:
            return self.finish(OR) ^ negated
        return self.finish(COUNT)

    cdef int remainder(self, Rule* rule, int64_t weight, bint equal_weights) noexcept nogil:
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
                return self.finish(XOR) ^ accepts_remainder(rule, 0)
        return self.finish(COUNT)

    cdef int finish(self, int kind) noexcept nogil:
        """The literal of the gate under construction: a constant, its one operand, an equal gate or a new one."""
        if self.end == self.begin:
            return kind == AND
        if self.end == self.begin + 1 and kind != COUNT:
            return self.net.operand[self.begin]
        cdef uint64_t digest = kind
        cdef int at, node
        for at in range(self.begin, self.end):
            digest += random_word(0, self.net.operand[at])
        if kind == COUNT:
            digest += random_word(self.net.rule[self.net.nodes].low, self.net.rule[self.net.nodes].high)
            for at in range(self.begin, self.end):
                digest += random_word(at - self.begin, self.net.weight[at])
        at = digest & self.bucket_mask
        while True:
            node = self.bucket[at]
            if not (self.net.inputs < node < self.net.nodes and self.bucket_of[node] == at):
                self.bucket[at], self.bucket_of[self.net.nodes] = self.net.nodes, at
                return close_gate(&self.net, kind, self.end)
            if self.equals(node, kind):
                return 2 * node
            at = (at + 1) & self.bucket_mask

    cdef bint equals(self, int node, int kind) noexcept nogil:
        cdef const Net* net = &self.net
        cdef int first = net.start[node], count = self.end - self.begin, index, at
        if net.kind[node] != kind or net.start[node + 1] - first != count:
            return False
        for index in range(count):
            at = self.begin + index if kind == MUX else self.find(net.operand[first + index])
            if at < 0 or net.operand[at] != net.operand[first + index]:
                return False
            if kind == COUNT and net.weight[at] != net.weight[first + index]:
                return False
        return kind != COUNT or memcmp(&net.rule[node], &net.rule[net.nodes], sizeof(Rule)) == 0


def simplify(netlist, const uint8_t[::1] values):
    cdef Simplifier simplifier = Simplifier(netlist)
    with nogil:
        simplifier.simplify(&values[0])
    return export_net(&simplifier.net), copy_out(simplifier.image, simplifier.source.nodes, np.int32)
