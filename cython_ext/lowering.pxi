# Turns gates of any fan-in into instructions of at most three operands.
#
# A value is 2 * (the instruction that computes it), plus 1 if negated; values 0 and 1 are the constants.
# Negations cost nothing: they fold into the opcode of whatever reads them.

cdef enum:
    SUM_BITS = 63


cdef class Lowering(Workspace):
    cdef Buffer code_buffer, value_buffer, column_buffer
    cdef Instruction* code
    cdef int length
    cdef int32_t* value  # for each node; -1 for an input that is not loaded yet
    cdef const int32_t* rows

    @cython.final
    cdef int lower(self, const Net* net, const int32_t* roots, int count, const int32_t* rows) except -1 nogil:
        """Input i is read from row rows[i], or from row i where `rows` is null."""
        cdef int node, index, result
        self.rows, self.length = rows, 0
        self.value = <int32_t*>self.reserve(&self.value_buffer, net.nodes * sizeof(int32_t))
        self.value[0] = self.emit(OP_ZERO, 0, 0, 0)
        for node in range(1, net.nodes):
            self.value[node] = -1 if node <= net.inputs else self.gate(net, node)
        for index in range(count):
            result = self.read(roots[index])
            self.emit(OP_STORE_NOT if result & 1 else OP_STORE, result, result, result)
            self.code[self.length - 1].row = index
        return 0

    @cython.final
    cdef inline int emit(self, int op, int a, int b, int c) except -1 nogil:
        # Instructions with fewer than three operands repeat one, so later passes need no cases.
        self.code = <Instruction*>self.reserve(&self.code_buffer, (self.length + 1) * sizeof(Instruction))
        self.code[self.length] = Instruction(op, 0, a >> 1, b >> 1, c >> 1, 0)
        self.length += 1
        return 2 * (self.length - 1)

    @cython.final
    cdef inline int read(self, int literal) except -1 nogil:
        cdef int node = literal >> 1
        if self.value[node] < 0:
            self.value[node] = self.emit(OP_LOAD, 0, 0, 0)
            self.code[self.length - 1].row = self.rows[node - 1] if self.rows else node - 1
        return self.value[node] ^ literal & 1

    @cython.final
    cdef int gate(self, const Net* net, int node) except -1 nogil:
        cdef int kind = net.kind[node], first = net.start[node], result = kind == AND, at, operand
        if kind == COUNT:
            return self.counting(net, node)
        if kind == MUX:
            result = self.read(net.operand[first])
            operand = self.read(net.operand[first + 1])
            return self.choose(result, operand, self.read(net.operand[first + 2]))
        for at in range(first, net.start[node + 1]):
            operand = self.read(net.operand[at])
            if kind == AND:
                result = self.both(result, operand)
            elif kind == OR:
                result = self.either(result, operand)
            else:
                result = self.differ(result, operand)
        return result

    @cython.final
    cdef int both(self, int a, int b) except -1 nogil:
        if a < 2 or b < 2:
            return max(a, b) if min(a, b) else 0
        if a & b & 1:
            return self.emit(OP_OR, a, b, b) ^ 1
        if a & 1:
            a, b = b, a
        return self.emit(OP_AND_NOT if b & 1 else OP_AND, a, b, b)

    @cython.final
    cdef inline int either(self, int a, int b) except -1 nogil:
        return self.both(a ^ 1, b ^ 1) ^ 1

    @cython.final
    cdef int differ(self, int a, int b) except -1 nogil:
        return a ^ b if a < 2 or b < 2 else self.emit(OP_XOR, a, b, b) ^ (a ^ b) & 1

    @cython.final
    cdef int choose(self, int test, int if_true, int if_false) except -1 nogil:
        if test & 1:
            if_true, if_false = if_false, if_true
        return self.emit(OP_MUX_NOT if (if_true ^ if_false) & 1 else OP_MUX, test, if_true, if_false) ^ if_true & 1

    @cython.final
    cdef int majority(self, int a, int b, int c) except -1 nogil:
        if a < 2:
            a, c = c, a
        elif b < 2:
            b, c = c, b
        if c < 2:
            return self.either(a, b) if c else self.both(a, b)
        if (a ^ b) & 1:  # two of the three have the same sign; put those first
            if (a ^ c) & 1:
                a, c = c, a
            else:
                b, c = c, b
        return self.emit(OP_MAJ_NOT if (a ^ c) & 1 else OP_MAJ, a, b, c) ^ a & 1

    @cython.final
    cdef int counting(self, const Net* net, int node) except -1 nogil:
        cdef const Rule* rule = &net.rule[node]
        cdef int32_t bits[SUM_BITS]
        cdef int width, reaches_low
        if rule.modulus:
            width = self.add_up(net, node, (rule.modulus - rule.low) % rule.modulus, bits)
            width = self.reduce(bits, width, rule.modulus)
            return self.at_least(bits, width, rule.high - rule.low + 1) ^ 1
        width = self.add_up(net, node, 0, bits)
        reaches_low = self.at_least(bits, width, rule.low)
        return self.both(reaches_low, self.at_least(bits, width, rule.high + 1) ^ 1)

    @cython.final
    cdef int add_up(self, const Net* net, int node, int64_t constant, int32_t* bits) except -1 nogil:
        """The binary digits of `constant` plus the weighted sum, by full adders. Returns their number."""
        cdef int first = net.start[node], last = net.start[node + 1]
        cdef int32_t* column = <int32_t*>self.reserve(&self.column_buffer, (2 * (last - first) + 4) * sizeof(int32_t))
        cdef int64_t total = constant
        cdef int width = 0, height = 0, at, digit, a, b
        for at in range(first, last):
            total += net.weight[at]
        while total >> width:
            # The column starts with the carries out of the one before, and ends holding its own.
            for at in range(first, last):
                if net.weight[at] >> width & 1:
                    column[height] = self.read(net.operand[at])
                    height += 1
            digit = constant >> width & 1
            if not digit and height & 1:
                height -= 1
                digit = column[height]
            column[height] = 0
            height = (height + 1) // 2
            for at in range(height):
                a, b = column[2 * at], column[2 * at + 1]
                column[at] = self.majority(a, b, digit)
                digit = self.differ(self.differ(a, b), digit)
            bits[width] = digit
            width += 1
        return width

    @cython.final
    cdef int at_least(self, const int32_t* bits, int width, int64_t threshold) except -1 nogil:
        cdef int result = 1, index
        if threshold <= 0 or threshold >> width:
            return threshold <= 0
        for index in range(width):
            result = self.majority(bits[index], result, ~threshold >> index & 1)
        return result

    @cython.final
    cdef int reduce(self, int32_t* bits, int width, int64_t modulus) except -1 nogil:
        """Replaces the number by its remainder, by long division. Returns the remainder's width."""
        cdef int modulus_width = 0, shift, index, fits, borrow, taken, digit
        while modulus >> modulus_width:
            modulus_width += 1
        for shift in range(width - modulus_width, -1, -1):
            fits, borrow = self.at_least(bits, width, modulus << shift), 0
            width = shift + modulus_width
            for index in range(shift, width):
                taken, digit = (fits if modulus >> (index - shift) & 1 else 0), bits[index]
                bits[index] = self.differ(self.differ(digit, taken), borrow)
                borrow = self.majority(digit ^ 1, taken, borrow)
        return width
