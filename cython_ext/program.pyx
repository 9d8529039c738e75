"""A compiled circuit: instructions over scratch slots, run one cache-sized block of examples at a time."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from lmn_dsl.engine._kernels.netlist cimport AND, COUNT, MUX, OR, Net, Rule, view_net
from lmn_dsl.engine._kernels.simd cimport (
    BLOCK_LANES, LANE_WORDS, OP_AND, OP_AND_NOT, OP_LOAD, OP_MAJ, OP_MAJ_NOT, OP_MUX, OP_MUX_NOT, OP_OR, OP_STORE,
    OP_STORE_NOT, OP_XOR, OP_ZERO, Instruction, Ports, loops, lowest_bit,
)
from lmn_dsl.engine._kernels.table cimport WORD_INPUTS
from lmn_dsl.engine._kernels.workspace cimport Workspace, copy_out, reserve

import numpy as np


cdef enum:
    SCRATCH_TARGET_BYTES = 1 << 19  # half of a typical second-level cache
    MOST_SCRATCH_BYTES = 1 << 22  # below four lanes, decoding costs more than the next cache's latency does
    MOST_STAGED_BYTES = 1 << 26  # stages save so much that they pay in any cache, so this only bounds the memory


@cython.final
cdef class Program(Workspace):
    cdef int compile(self, const Net* net, const int32_t* roots, int count, const int32_t* rows) except -1 nogil:
        lower(self, net, roots, count, rows)
        self.stage = NULL
        assign_slots(self)
        narrow_block(self, 4, SCRATCH_TARGET_BYTES)
        narrow_block(self, 1, MOST_SCRATCH_BYTES)
        return 0

    cdef int compile_in_stages(self, const Net* net, const int32_t* roots, int count, const int32_t* rows,
                               int inputs) except -1 nogil:
        """For `run_stages`, on a truth table of more inputs than a block has.

        If the stages would keep too many values, every step runs the plain program.
        """
        lower(self, net, roots, count, rows)
        choose_stages(self, inputs)
        sort_by_stage(self)
        assign_slots(self)
        if self.scratch_bytes() > MOST_STAGED_BYTES:
            self.compile(net, roots, count, rows)
        return 0

    cdef size_t scratch_bytes(self) noexcept nogil:
        return <size_t>self.slots * self.lanes * LANE_WORDS * sizeof(uint64_t)

    cdef void run(self, uint64_t* scratch, const Ports* ports, size_t first, size_t last) noexcept nogil:
        """Evaluates the words from `first` to `last`, both multiples of a lane."""
        cdef int lanes
        while first < last:
            lanes = min(<size_t>self.lanes, (last - first) // LANE_WORDS)
            loops.evaluate(self.code, self.length, scratch, ports, first, lanes)
            first += lanes * LANE_WORDS

    cdef void run_stages(self, uint64_t* scratch, const Ports* ports, size_t first, size_t last) noexcept nogil:
        """Fills the blocks of a truth table that these steps visit, computing again only what each step changes."""
        cdef size_t step, word
        cdef int stage, length
        for step in range(first, last):
            word = 0
            for stage in range(self.stages):
                word |= (step >> stage & 1) << (self.stage_input[stage] - WORD_INPUTS)
            if step == first or self.stage == NULL:
                self.run(scratch, ports, word, word + BLOCK_LANES * LANE_WORDS)
            else:
                length = self.rerun_length[lowest_bit(step)]
                loops.evaluate(self.code + self.length - length, length, scratch, ports, word, BLOCK_LANES)

    @property
    def instructions(self):
        return self.length

    @property
    def lanes_per_block(self):
        return self.lanes

    def listing(self):
        return copy_out(self.code, 6 * self.length, np.int32).reshape(-1, 6)

    @cython.boundscheck(False)  # an array may be empty
    def evaluate(self, const uint64_t[:, ::1] inputs, uint64_t[:, ::1] outputs, size_t first, size_t last):
        assert first % LANE_WORDS == last % LANE_WORDS == 0
        assert last <= <size_t>outputs.shape[1]
        assert inputs is None or last <= <size_t>inputs.shape[1]
        cdef Workspace workspace = Workspace()
        cdef uint64_t* scratch = <uint64_t*>workspace.allocate(self.scratch_bytes())
        cdef Ports ports = Ports(NULL, &outputs[0, 0], 0, outputs.shape[1])
        if inputs is not None:
            ports.inputs, ports.input_stride = &inputs[0, 0], inputs.shape[1]
        with nogil:
            self.run(scratch, &ports, first, last)

    def tabulate(self, uint64_t[:, ::1] outputs, size_t first, size_t last):
        assert last <= <size_t>1 << self.stages == outputs.shape[1] // (BLOCK_LANES * LANE_WORDS)
        cdef Workspace workspace = Workspace()
        cdef uint64_t* scratch = <uint64_t*>workspace.allocate(self.scratch_bytes())
        cdef Ports ports = Ports(NULL, &outputs[0, 0], 0, outputs.shape[1])
        with nogil:
            self.run_stages(scratch, &ports, first, last)


cdef void narrow_block(Program self, int least_lanes, size_t most_bytes) noexcept nogil:
    while self.lanes > least_lanes and self.scratch_bytes() > most_bytes:
        self.lanes //= 2


cdef inline bint is_store(const Instruction* step) noexcept nogil:
    return step.op == OP_STORE or step.op == OP_STORE_NOT


cdef inline bint has_operands(const Instruction* step) noexcept nogil:
    return step.op != OP_LOAD and step.op != OP_ZERO


cdef int32_t* sort_instructions(Program self, const int32_t* keys, int key_count) except NULL nogil:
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


cdef int assign_slots(Program self) except -1 nogil:
    """Walks backwards, so that a value takes a slot at its last use and frees it where it is computed.

    Instructions whose value never got a slot are dead, and are dropped.
    """
    cdef int32_t* slot = <int32_t*>reserve(self, &self.bookkeeping, 2 * sizeof(int32_t) * self.length)
    cdef int32_t* spare = slot + self.length
    cdef int spares = 0, kept = self.length, index, side
    cdef Instruction step
    cdef int32_t* operands[3]
    operands[0], operands[1], operands[2] = &step.a, &step.b, &step.c
    memset(slot, 0xFF, self.length * sizeof(int32_t))
    self.slots = 0
    self.lanes = BLOCK_LANES
    if self.stage:
        keep_across_stages(self, slot)
    for index in range(self.length - 1, -1, -1):
        step = self.code[index]
        if not is_store(&step):
            if slot[index] < 0:
                continue
            step.target = spare[spares] = slot[index]
            spares += 1
        for side in range(3 if has_operands(&step) else 0):
            if slot[operands[side][0]] < 0:
                if spares:
                    spares -= 1
                    slot[operands[side][0]] = spare[spares]
                else:
                    slot[operands[side][0]] = self.slots
                    self.slots += 1
            operands[side][0] = slot[operands[side][0]]
        kept -= 1
        self.code[kept] = step
        if self.stage:
            self.rerun_length[self.stage[index]] = self.length - kept
    if self.stage:
        for index in range(self.stages):  # a stage may be empty
            self.rerun_length[index + 1] = max(self.rerun_length[index + 1], self.rerun_length[index])
    self.code += kept
    self.length -= kept
    return 0


@cython.boundscheck(False)  # an array may be empty
def compile_program(netlist, const int32_t[::1] roots, const int32_t[::1] rows, int staged_inputs=0):
    assert netlist.kinds.max() <= COUNT
    assert rows.shape[0] == netlist.inputs
    cdef Net net = view_net(netlist)
    cdef Program program = Program()
    with nogil:
        if staged_inputs:
            program.compile_in_stages(&net, &roots[0], roots.shape[0], &rows[0], staged_inputs)
        else:
            program.compile(&net, &roots[0], roots.shape[0], &rows[0])
    return program


# Stages hoist loop invariants out of a truth table. The inputs past a block's own are the digits of a counter, in any
# order. An instruction's stage is the lowest digit that it depends on, and the highest stage comes first in the
# program. So a step of the counter has to run only the end of it.

cdef int choose_stages(Program self, int inputs) except -1 nogil:
    """Each digit in turn is the input that adds the fewest instructions to those that run so often."""
    cdef uint64_t* reads = <uint64_t*>reserve(self, &self.bookkeeping, self.length * sizeof(uint64_t))
    cdef uint64_t unplaced = (<uint64_t>1 << inputs) - (1 << BLOCK_INPUTS), left
    cdef const Instruction* step
    cdef int best = 0, index, stage, fewest, added
    self.stages = inputs - BLOCK_INPUTS
    self.stage = <uint8_t*>reserve(self, &self.stage_buffer, self.length)
    memset(self.rerun_length, 0, sizeof(self.rerun_length))
    for index in range(self.length):
        step = &self.code[index]
        self.stage[index] = 0 if is_store(step) else self.stages
        if step.op == OP_LOAD:
            reads[index] = <uint64_t>1 << step.row
        elif step.op == OP_ZERO or is_store(step):
            reads[index] = 0
        else:
            reads[index] = reads[step.a] | reads[step.b] | reads[step.c]
    for stage in range(self.stages):
        fewest = self.length + 1
        left = unplaced
        while left:
            added = count_readers(reads, self.length, lowest_bit(left))
            if added < fewest:
                fewest = added
                best = lowest_bit(left)
            left &= left - 1
        self.stage_input[stage] = best
        unplaced ^= <uint64_t>1 << best
        for index in range(self.length):
            if reads[index] >> best & 1:
                self.stage[index] = stage
                reads[index] = 0
    return 0


cdef inline int count_readers(const uint64_t* reads, Py_ssize_t length, int input) noexcept nogil:
    cdef uint64_t count = 0
    cdef Py_ssize_t index
    for index in range(length):
        count += reads[index] >> input & 1
    return count


cdef int sort_by_stage(Program self) except -1 nogil:
    cdef int32_t* keys = <int32_t*>reserve(self, &self.key_buffer, self.length * sizeof(int32_t))
    cdef int index
    for index in range(self.length):
        keys[index] = self.stages - self.stage[index]
    cdef const int32_t* place = sort_instructions(self, keys, self.stages + 1)
    for index in range(self.length):
        self.stage[place[index]] = self.stages - keys[index]
    return 0


cdef void keep_across_stages(Program self, int32_t* slot) noexcept nogil:
    """A value that another stage reads holds its slot to the end, since that stage runs again without it."""
    cdef const Instruction* step
    cdef int index
    for index in range(self.length):
        step = &self.code[index]
        if has_operands(step):
            keep_if_earlier(self, step.a, self.stage[index], slot)
            keep_if_earlier(self, step.b, self.stage[index], slot)
            keep_if_earlier(self, step.c, self.stage[index], slot)


cdef inline void keep_if_earlier(Program self, int operand, int stage, int32_t* slot) noexcept nogil:
    if self.stage[operand] > stage and slot[operand] < 0:
        slot[operand] = self.slots
        self.slots += 1


# Lowering turns gates of any fan-in into instructions of at most three operands.
#
# A value is 2 * (the instruction that computes it), plus 1 if negated; values 0 and 1 are the constants.
# Negations cost nothing: they fold into the opcode of whatever reads them.

cdef enum:
    SUM_BITS = 63
    WIDE_GATE = 32  # operands


cdef int lower(Program self, const Net* net, const int32_t* roots, int count, const int32_t* rows) except -1 nogil:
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


cdef int hoist_wide_gates(Program self) except -1 nogil:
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


cdef inline int emit(Program self, int op, int a, int b, int c) except -1 nogil:
    # Instructions with fewer than three operands repeat one, so later passes need no cases.
    self.code = <Instruction*>reserve(self, &self.code_buffer, (self.length + 1) * sizeof(Instruction))
    self.code[self.length] = Instruction(op, 0, a >> 1, b >> 1, c >> 1, 0)
    self.length += 1
    return 2 * (self.length - 1)


cdef inline int read(Program self, int literal) except -1 nogil:
    cdef int node = literal >> 1
    if self.value[node] < 0:
        self.value[node] = emit(self, OP_LOAD, 0, 0, 0)
        self.code[self.length - 1].row = self.rows[node - 1] if self.rows else node - 1
    return self.value[node] ^ literal & 1


cdef int gate(Program self, const Net* net, int node) except -1 nogil:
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


cdef int both(Program self, int a, int b) except -1 nogil:
    if a < 2 or b < 2:
        return max(a, b) if min(a, b) else 0
    if a & b & 1:
        return emit(self, OP_OR, a, b, b) ^ 1
    if a & 1:
        a, b = b, a
    return emit(self, OP_AND_NOT if b & 1 else OP_AND, a, b, b)


cdef inline int either(Program self, int a, int b) except -1 nogil:
    return both(self, a ^ 1, b ^ 1) ^ 1


cdef int differ(Program self, int a, int b) except -1 nogil:
    return a ^ b if a < 2 or b < 2 else emit(self, OP_XOR, a, b, b) ^ (a ^ b) & 1


cdef int choose(Program self, int test, int if_true, int if_false) except -1 nogil:
    if test & 1:
        if_true, if_false = if_false, if_true
    return emit(self, OP_MUX_NOT if (if_true ^ if_false) & 1 else OP_MUX, test, if_true, if_false) ^ if_true & 1


cdef int majority(Program self, int a, int b, int c) except -1 nogil:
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


cdef int counting(Program self, const Net* net, int node) except -1 nogil:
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


cdef int add_up(Program self, const Net* net, int node, int64_t constant, int32_t* bits) except -1 nogil:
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


cdef int at_least(Program self, const int32_t* bits, int width, int64_t threshold) except -1 nogil:
    cdef int result = 1, index
    if threshold <= 0 or threshold >> width:
        return threshold <= 0
    for index in range(width):
        result = majority(self, bits[index], result, ~threshold >> index & 1)
    return result


cdef int reduce(Program self, int32_t* bits, int width, int64_t modulus) except -1 nogil:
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
