"""Turns gates of any fan-in into instructions of at most three operands.

A value is 2 * (the instruction that computes it), plus 1 if negated; values 0 and 1 are the constants.
Negations cost nothing: they fold into the opcode of whatever reads them.
"""

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from lmn_dsl.engine._kernels.netlist cimport AND, COUNT, MUX, OR, Net, Rule
from lmn_dsl.engine._kernels.simd cimport (
    OP_AND, OP_AND_NOT, OP_LOAD, OP_MAJ, OP_MAJ_NOT, OP_MUX, OP_MUX_NOT, OP_OR, OP_STORE, OP_STORE_NOT, OP_XOR, OP_ZERO,
    Instruction,
)
from lmn_dsl.engine._kernels.workspace cimport Workspace, reserve


cdef class Code(Workspace):
    """Instructions whose operands are earlier instructions. A `Program` gives them slots."""


cdef enum:
    SUM_BITS = 63
    WIDE_GATE = 32  # operands


cdef int lower(Code self, const Net* net, const int32_t* roots, int count, const int32_t* rows) except -1 nogil:
    """Input i is read from row rows[i], or from row i where `rows` is null."""
    cdef int node, index, result, first
    cdef bint has_wide_gate = False
    self.rows, self.length = rows, 0
    reserve(self, &self.code_buffer, (net.nodes + count) * sizeof(Instruction))  # so that it seldom has to move
    self.value = <int32_t*>reserve(self, &self.value_buffer, net.nodes * sizeof(int32_t))
    self.value[0] = emit(self, OP_ZERO, 0, 0, 0)
    for node in range(1, net.nodes):
        first = self.length
        self.value[node] = -1 if node <= net.inputs else gate(self, net, node)
        if node > net.inputs and net.start[node + 1] - net.start[node] >= WIDE_GATE:
            has_wide_gate = True
            for index in range(first, self.length):
                self.code[index].target = has_operands(&self.code[index])
    for index in range(count):
        result = read(self, roots[index])
        emit(self, OP_STORE_NOT if result & 1 else OP_STORE, result, result, result)
        self.code[self.length - 1].row = index
    return hoist_wide_gates(self) if has_wide_gate else 0


cdef int hoist_wide_gates(Code self) except -1 nogil:
    """Moves each instruction of a wide gate up to its last operand, so that a DNF's terms need not all wait in slots.

    Until slots are assigned, the target of such an instruction is 1.
    """
    cdef int32_t* keys = <int32_t*>reserve(self, &self.key_buffer, self.length * sizeof(int32_t))
    cdef const Instruction* step
    cdef int index
    for index in range(self.length):
        step = &self.code[index]
        keys[index] = max(keys[step.a], keys[step.b], keys[step.c]) if step.target else index
    sort_instructions(self, keys, self.length)
    return 0


cdef int32_t* sort_instructions(Code self, const int32_t* keys, int key_count) except NULL nogil:
    """A counting sort, which returns each one's new place. An operand's key must be at most its reader's."""
    cdef size_t size = self.length * (sizeof(Instruction) + sizeof(int32_t)) + (key_count + 1) * sizeof(int32_t)
    cdef Instruction* unsorted = <Instruction*>reserve(self, &self.bookkeeping, size)
    cdef int32_t* place = <int32_t*>(unsorted + self.length)
    cdef int32_t* first = place + self.length
    cdef Instruction step
    cdef int index
    memcpy(unsorted, self.code, self.length * sizeof(Instruction))
    memset(first, 0, (key_count + 1) * sizeof(int32_t))
    for index in range(self.length):
        first[keys[index] + 1] += 1
    for index in range(key_count):
        first[index + 1] += first[index]
    for index in range(self.length):
        place[index] = first[keys[index]]
        first[keys[index]] += 1
        step = unsorted[index]
        self.code[place[index]] = Instruction(step.op, 0, place[step.a], place[step.b], place[step.c], step.row)
    return place


cdef inline int emit(Code self, int op, int a, int b, int c) except -1 nogil:
    # Instructions with fewer than three operands repeat one, so later passes need no cases.
    self.code = <Instruction*>reserve(self, &self.code_buffer, (self.length + 1) * sizeof(Instruction))
    self.code[self.length] = Instruction(op, 0, a >> 1, b >> 1, c >> 1, 0)
    self.length += 1
    return 2 * (self.length - 1)


cdef inline int read(Code self, int literal) except -1 nogil:
    cdef int node = literal >> 1
    if self.value[node] < 0:
        self.value[node] = emit(self, OP_LOAD, 0, 0, 0)
        self.code[self.length - 1].row = self.rows[node - 1] if self.rows else node - 1
    return self.value[node] ^ literal & 1


cdef int gate(Code self, const Net* net, int node) except -1 nogil:
    cdef int kind = net.kind[node], first = net.start[node], result = kind == AND, at, operand
    if kind == COUNT:
        return counting(self, net, node)
    if kind == MUX:
        result = read(self, net.operand[first])
        operand = read(self, net.operand[first + 1])
        return choose(self, result, operand, read(self, net.operand[first + 2]))
    for at in range(first, net.start[node + 1]):
        operand = read(self, net.operand[at])
        if kind == AND:
            result = both(self, result, operand)
        elif kind == OR:
            result = either(self, result, operand)
        else:
            result = differ(self, result, operand)
    return result


cdef int both(Code self, int a, int b) except -1 nogil:
    if a < 2 or b < 2:
        return max(a, b) if min(a, b) else 0
    if a & b & 1:
        return emit(self, OP_OR, a, b, b) ^ 1
    if a & 1:
        a, b = b, a
    return emit(self, OP_AND_NOT if b & 1 else OP_AND, a, b, b)


cdef inline int either(Code self, int a, int b) except -1 nogil:
    return both(self, a ^ 1, b ^ 1) ^ 1


cdef int differ(Code self, int a, int b) except -1 nogil:
    return a ^ b if a < 2 or b < 2 else emit(self, OP_XOR, a, b, b) ^ (a ^ b) & 1


cdef int choose(Code self, int test, int if_true, int if_false) except -1 nogil:
    if test & 1:
        if_true, if_false = if_false, if_true
    return emit(self, OP_MUX_NOT if (if_true ^ if_false) & 1 else OP_MUX, test, if_true, if_false) ^ if_true & 1


cdef int majority(Code self, int a, int b, int c) except -1 nogil:
    if a < 2:
        a, c = c, a
    elif b < 2:
        b, c = c, b
    if c < 2:
        return either(self, a, b) if c else both(self, a, b)
    if (a ^ b) & 1:  # two of the three have the same sign; put those first
        if (a ^ c) & 1:
            a, c = c, a
        else:
            b, c = c, b
    return emit(self, OP_MAJ_NOT if (a ^ c) & 1 else OP_MAJ, a, b, c) ^ a & 1


cdef int counting(Code self, const Net* net, int node) except -1 nogil:
    cdef const Rule* rule = &net.rule[node]
    cdef int32_t bits[SUM_BITS]
    cdef int width, reaches_low
    if rule.modulus:
        width = add_up(self, net, node, (rule.modulus - rule.low) % rule.modulus, bits)
        width = reduce(self, bits, width, rule.modulus)
        return at_least(self, bits, width, rule.high - rule.low + 1) ^ 1
    width = add_up(self, net, node, 0, bits)
    reaches_low = at_least(self, bits, width, rule.low)
    return both(self, reaches_low, at_least(self, bits, width, rule.high + 1) ^ 1)


cdef int add_up(Code self, const Net* net, int node, int64_t constant, int32_t* bits) except -1 nogil:
    """The binary digits of `constant` plus the weighted sum, by full adders. Returns their number."""
    cdef int first = net.start[node], last = net.start[node + 1]
    cdef int32_t* column = <int32_t*>reserve(self, &self.column_buffer, (2 * (last - first) + 4) * sizeof(int32_t))
    cdef int32_t* pairs
    cdef int64_t total = constant
    cdef int width = 0, height = 0, at, digit, a, b
    for at in range(first, last):
        total += net.weight[at]
    while total >> width:
        # The column starts with the carries out of the one before, and ends holding its own.
        for at in range(first, last):
            if net.weight[at] >> width & 1:
                column[height] = read(self, net.operand[at])
                height += 1
        digit = constant >> width & 1
        pairs = column
        if not digit and height & 1:  # the earliest operand starts the chain, which can then be hoisted
            digit = column[0]
            pairs += 1
            height -= 1
        pairs[height] = 0
        height = (height + 1) // 2
        for at in range(height):
            a, b = pairs[2 * at], pairs[2 * at + 1]
            column[at] = majority(self, a, b, digit)
            digit = differ(self, differ(self, a, b), digit)
        bits[width] = digit
        width += 1
    return width


cdef int at_least(Code self, const int32_t* bits, int width, int64_t threshold) except -1 nogil:
    cdef int result = 1, index
    if threshold <= 0 or threshold >> width:
        return threshold <= 0
    for index in range(width):
        result = majority(self, bits[index], result, ~threshold >> index & 1)
    return result


cdef int reduce(Code self, int32_t* bits, int width, int64_t modulus) except -1 nogil:
    """Replaces the number by its remainder, by long division. Returns the remainder's width."""
    cdef int modulus_width = 0, shift, index, fits, borrow, taken, digit
    while modulus >> modulus_width:
        modulus_width += 1
    for shift in range(width - modulus_width, -1, -1):
        fits, borrow = at_least(self, bits, width, modulus << shift), 0
        width = shift + modulus_width
        for index in range(shift, width):
            taken, digit = (fits if modulus >> (index - shift) & 1 else 0), bits[index]
            bits[index] = differ(self, differ(self, digit, taken), borrow)
            borrow = majority(self, digit ^ 1, taken, borrow)
    return width
