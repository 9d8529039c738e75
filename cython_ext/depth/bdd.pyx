"""Reduced decision diagrams with negated edges, for the search over subfunctions.

OxiDD builds the large diagram of a whole output. A trial needs one in microseconds and without the GIL, and the search
keeps bounds on every node, so both work in this store.
"""

cimport cython
from libc.stdint cimport INT32_MAX, UINT64_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from lmn_dsl.engine._kernels.program cimport Program
from lmn_dsl.engine._kernels.simd cimport (
    OP_AND, OP_AND_NOT, OP_LOAD, OP_MAJ_NOT, OP_MUX, OP_MUX_NOT, OP_OR, OP_STORE, OP_STORE_NOT, OP_XOR, OP_ZERO,
    Instruction,
)
from lmn_dsl.engine._kernels.workspace cimport Meter, Workspace, reserve, spend


cdef enum:
    FIRST_BUCKETS = 256
    WORK_PER_STEP = 25


@cython.final
cdef class Bdd(Workspace):
    def __init__(self, Meter meter):
        self.meter = meter

    cdef int clear(self, int node_limit, int64_t work) except -1 nogil:
        self.node_limit = node_limit
        self.work_limit = self.meter.spent + work
        self.count = 1
        resize(self, FIRST_BUCKETS)
        self.nodes[0] = Node(INT32_MAX, 0, 0, 0)
        return 0

    cdef int decision(self, int level, int if_false, int if_true) except -1 nogil:
        return decision(self, level, if_false, if_true)

    cdef int split(self, int literal, int level, Halves* halves) except -1 nogil:
        """The function with the variable of this level fixed each way."""
        return split(self, literal, level, halves)

    cdef int of_program(self, Program program) except -1 nogil:
        """Runs a program of one output on diagrams. The input in row i gets level i."""
        cdef int32_t* slots = <int32_t*>reserve(self, &self.slot_buffer, program.slots * sizeof(int32_t))
        cdef const Instruction* step
        cdef int index
        for index in range(program.length):
            step = &program.code[index]
            if is_exhausted(self):
                break
            if step.op == OP_STORE or step.op == OP_STORE_NOT:
                return slots[step.a] ^ (step.op == OP_STORE_NOT)
            if step.op == OP_ZERO:
                slots[step.target] = 0
            elif step.op == OP_LOAD:
                slots[step.target] = decision(self, step.row, 0, 1)
            else:
                slots[step.target] = apply(self, step.op, slots[step.a], slots[step.b], slots[step.c])
        return 0

    cdef int of_table(self, const uint64_t* table, int inputs) except -1 nogil:
        """The last input gets level 0."""
        return of_rows(self, table, 0, inputs, 0)


cdef inline uint32_t place(Bdd self, uint64_t first, uint64_t second, uint64_t third) noexcept nogil:
    cdef uint64_t mixed = (first << 32 ^ second) * <uint64_t>0x9E3779B97F4A7C15 + third * <uint64_t>0xC2B2AE3D27D4EB4F
    return (mixed ^ mixed >> 32) * <uint64_t>0x9E3779B97F4A7C15 >> 32 & self.mask


cdef int resize(Bdd self, size_t size) except -1 nogil:
    """Makes space for so many nodes, and forgets the results of operations."""
    cdef Node* node
    cdef int32_t* bucket
    cdef int index
    self.mask = size - 1
    self.nodes = <Node*>reserve(self, &self.node_buffer, size * sizeof(Node))
    self.buckets = <int32_t*>reserve(self, &self.bucket_buffer, size * sizeof(int32_t))
    self.memos = <Memo*>reserve(self, &self.memo_buffer, size * sizeof(Memo))
    memset(self.buckets, 0, size * sizeof(int32_t))
    memset(self.memos, 0, size * sizeof(Memo))
    for index in range(1, self.count):
        node = &self.nodes[index]
        bucket = &self.buckets[place(self, node.if_false, node.if_true, node.level)]
        node.next_in_bucket = bucket[0]
        bucket[0] = index
    return 0


cdef inline int decision(Bdd self, int level, int if_false, int if_true) except -1 nogil:
    if if_false == if_true:
        return if_false
    cdef int negated = if_false & 1
    if_false ^= negated
    if_true ^= negated
    cdef int32_t* bucket = &self.buckets[place(self, if_false, if_true, level)]
    cdef int index = bucket[0]
    cdef const Node* node
    while index:
        node = &self.nodes[index]
        if node.if_false == if_false and node.if_true == if_true and node.level == level:
            return 2 * index + negated
        index = node.next_in_bucket
    index = self.count
    self.nodes[index] = Node(level, if_false, if_true, bucket[0])
    bucket[0] = index
    self.count += 1
    if <uint32_t>self.count > self.mask:
        resize(self, 2 * <size_t>self.count)
    return 2 * index + negated


cdef inline Halves top_halves(Bdd self, int literal, int level) noexcept nogil:
    """For a level that is not below the literal's own."""
    cdef const Node* node = &self.nodes[literal >> 1]
    if node.level != level:
        return Halves(literal, literal)
    return Halves(node.if_false ^ literal & 1, node.if_true ^ literal & 1)


cdef int split(Bdd self, int literal, int level, Halves* halves) except -1 nogil:
    cdef Node node = self.nodes[literal >> 1]
    if node.level >= level:
        halves[0] = top_halves(self, literal, level)
        return 0
    cdef int negated = literal & 1
    cdef Halves lower, upper
    cdef Memo memo = self.memos[place(self, literal ^ negated, level, 0)]
    if memo.first != literal ^ negated or memo.second != ~level:
        halves[0] = Halves(0, 0)
        spend(self.meter, 2 * WORK_PER_STEP)
        if is_exhausted(self):
            return 0
        split(self, node.if_false, level, &lower)
        split(self, node.if_true, level, &upper)
        if is_exhausted(self):
            return 0
        memo.first = literal ^ negated
        memo.second = ~level
        memo.third = decision(self, node.level, lower.if_false, upper.if_false)
        memo.fourth = decision(self, node.level, lower.if_true, upper.if_true)
        self.memos[place(self, memo.first, level, 0)] = memo
    halves[0] = Halves(memo.third ^ negated, memo.fourth ^ negated)
    return 0


cdef int choose(Bdd self, int test, int if_true, int if_false) except -1 nogil:
    """If-then-else, by Brace, Rudell and Bryant's recursion."""
    if test < 2:
        return if_true if test else if_false
    if test & 1:
        test ^= 1
        if_true, if_false = if_false, if_true
    if if_true >> 1 == test >> 1:
        if_true = if_true == test
    if if_false >> 1 == test >> 1:
        if_false = if_false != test
    if if_true == if_false:
        return if_true
    if if_true < 2 and if_false < 2:
        return test ^ if_false
    cdef int negated = if_false & 1
    if_true ^= negated
    if_false ^= negated
    cdef const Memo* memo = &self.memos[place(self, test, if_true, if_false)]
    if memo.first == test and memo.second == if_true and memo.third == if_false:
        return memo.fourth ^ negated
    spend(self.meter, WORK_PER_STEP)
    if is_exhausted(self):
        return 0
    cdef int level = min(self.nodes[test >> 1].level, self.nodes[if_true >> 1].level, self.nodes[if_false >> 1].level)
    cdef Halves tests = top_halves(self, test, level)
    cdef Halves trues = top_halves(self, if_true, level)
    cdef Halves falses = top_halves(self, if_false, level)
    cdef int lower = choose(self, tests.if_false, trues.if_false, falses.if_false)
    cdef int upper = choose(self, tests.if_true, trues.if_true, falses.if_true)
    if is_exhausted(self):
        return 0
    cdef int result = decision(self, level, lower, upper)
    self.memos[place(self, test, if_true, if_false)] = Memo(test, if_true, if_false, result)
    return result ^ negated


cdef int apply(Bdd self, int op, int a, int b, int c) except -1 nogil:
    if op == OP_AND or op == OP_AND_NOT:
        return choose(self, a, b ^ (op == OP_AND_NOT), 0)
    if op == OP_OR:
        return choose(self, a, 1, b)
    if op == OP_XOR:
        return choose(self, a, b ^ 1, b)
    if op == OP_MUX or op == OP_MUX_NOT:
        return choose(self, a, b, c ^ (op == OP_MUX_NOT))
    cdef int differ = choose(self, a, b ^ 1, b)  # a majority follows its third operand where the others differ
    return choose(self, differ, c ^ (op == OP_MAJ_NOT), a)


cdef int of_rows(Bdd self, const uint64_t* table, uint64_t first, int inputs, int level) except -1 nogil:
    """The diagram of the 2^inputs rows from `first`."""
    cdef uint64_t all_true, rows
    if inputs <= 6:
        all_true = UINT64_MAX >> (64 - (1 << inputs))
        rows = table[first >> 6] >> (first & 63) & all_true
        if rows == 0 or rows == all_true:
            return rows & 1
    spend(self.meter, WORK_PER_STEP // 2)
    if is_exhausted(self):
        return 0
    cdef int if_false = of_rows(self, table, first, inputs - 1, level + 1)
    cdef int if_true = of_rows(self, table, first + (<uint64_t>1 << (inputs - 1)), inputs - 1, level + 1)
    return decision(self, level, if_false, if_true)
