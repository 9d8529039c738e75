"""A compiled circuit: instructions over scratch slots, run one cache-sized block of examples at a time."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

from lmn_dsl.engine._kernels.lowering cimport Code, has_operands, lower, sort_instructions
from lmn_dsl.engine._kernels.netlist cimport COUNT, Net, view_net
from lmn_dsl.engine._kernels.simd cimport (
    BLOCK_LANES, LANE_WORDS, OP_LOAD, OP_STORE, OP_STORE_NOT, OP_ZERO, Instruction, Ports, loops, lowest_bit,
)
from lmn_dsl.engine._kernels.table cimport WORD_INPUTS
from lmn_dsl.engine._kernels.workspace cimport Workspace, copy_out, reserve

import numpy as np


cdef enum:
    SCRATCH_TARGET_BYTES = 1 << 19  # half of a typical second-level cache
    MOST_SCRATCH_BYTES = 1 << 22  # below four lanes, decoding costs more than the next cache's latency does
    MOST_STAGED_BYTES = 1 << 26  # stages save so much that they pay in any cache, so this only bounds the memory


@cython.final
cdef class Program(Code):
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
