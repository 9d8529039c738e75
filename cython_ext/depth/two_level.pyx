"""The depth of a restricted DNF or CNF, from bit masks of its terms.

Most restrictions leave a few terms, which seldom share an input. Those cases need no simplified copy of the circuit.
"""

cimport cython
from libc.stdint cimport UINT64_MAX, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from lmn_dsl.engine._kernels.netlist cimport AND, OR, Net
from lmn_dsl.engine._kernels.simd cimport input_word, lowest_bit, popcount
from lmn_dsl.engine._kernels.table cimport EASY_INPUTS, Depth, SubcubeSearch, table_words
from lmn_dsl.engine._kernels.workspace cimport Workspace, spend


cdef enum:
    WORK_PER_WORD = 15
    WORK_PER_PIECE = 2
    WORK_PER_OPEN_TERM = 15


@cython.final
cdef class TwoLevel(Workspace):
    @staticmethod
    cdef TwoLevel of(const Net* net, int root, SubcubeSearch tables):
        """None unless the literal is an OR of ANDs of inputs, or the negation of one."""
        cdef int top = root >> 1, term
        if top <= net.inputs or (net.kind[top] != AND and net.kind[top] != OR):
            return None
        cdef TwoLevel self = TwoLevel()
        cdef bint is_and = net.kind[top] == AND
        self.tables = tables
        self.inputs = net.inputs
        self.words = (net.inputs + 63) // 64
        self.terms = net.start[top + 1] - net.start[top]
        self.is_negated = (root & 1) != is_and
        self.pieces = <Piece*>self.allocate(net.start[net.nodes] * sizeof(Piece))
        self.state = <Word*>self.allocate(self.words * sizeof(Word))
        self.start = self.integers(self.terms + 1)
        self.open_terms = self.integers(self.terms)
        self.conflicts = <uint64_t*>self.allocate(self.terms * sizeof(uint64_t))
        cdef int32_t* last_piece = self.integers(self.words)
        for term in range(self.terms):
            if not add_term(self, net, term, net.operand[net.start[top] + term] ^ is_and, last_piece):
                return None
        return self

    cdef int solve(self, const uint8_t* values, Depth* depth) except -1 nogil:
        """Returns 0 where the terms that share inputs have too many for an easy table."""
        cdef int count, alone, tangled
        read_values(self, values)
        count = list_open_terms(self)
        spend(self.tables.meter, WORK_PER_WORD * self.words + WORK_PER_PIECE * self.start[self.terms]
              + WORK_PER_OPEN_TERM * count)
        if not mark_shared(self, count):
            depth[0] = Depth(0, 0, not self.is_negated)
            return 1
        alone = set_aside_lone_terms(self, &count)
        if count == 0:
            depth[0] = Depth(alone, alone, self.is_negated)
            return 1
        tangled = number_tangled(self)
        if tangled > EASY_INPUTS:
            return 0
        tabulate(self, count, tangled)
        depth[0] = Depth(0, tangled, 0)
        self.tables.solve_if_easy(&tangled, depth)
        if depth.high:
            depth.low += alone
            depth.high += alone
        else:  # terms can only add up to the constant true
            depth.value = not self.is_negated
        return 1


cdef bint add_term(TwoLevel self, const Net* net, int term, int literal, int32_t* last_piece) noexcept:
    """Returns whether the literal is an AND of different inputs."""
    cdef int node = literal >> 1, at
    self.start[term + 1] = self.start[term]
    if node <= net.inputs:
        return add_literal(self, term, literal, last_piece)
    if net.kind[node] != (OR if literal & 1 else AND):
        return False
    for at in range(net.start[node], net.start[node + 1]):
        if not add_literal(self, term, net.operand[at] ^ literal & 1, last_piece):
            return False
    return True


cdef bint add_literal(TwoLevel self, int term, int literal, int32_t* last_piece) noexcept:
    cdef int input = (literal >> 1) - 1
    if not 0 <= input < self.inputs:
        return False
    cdef int word = input >> 6
    cdef int at = last_piece[word]
    if not (self.start[term] <= at < self.start[term + 1] and self.pieces[at].word == word):
        at = last_piece[word] = self.start[term + 1]
        self.pieces[at] = Piece(0, 0, word, term)
        self.start[term + 1] += 1
    if self.pieces[at].read >> (input & 63) & 1:
        return False
    self.pieces[at].read |= <uint64_t>1 << (input & 63)
    self.pieces[at].negated |= <uint64_t>(literal & 1) << (input & 63)
    return True


cdef inline uint64_t lowest_bits(uint64_t eight_bytes) noexcept nogil:
    return (eight_bytes & <uint64_t>0x0101010101010101) * <uint64_t>0x0102040810204080 >> 56


cdef inline void read_values(TwoLevel self, const uint8_t* values) noexcept nogil:
    """A value's lowest bit says whether it is 1, and its next whether it is free."""
    cdef uint64_t eight, ones, free
    cdef int word, first, end, input
    for word in range(self.words):
        ones = free = 0
        first = 64 * word
        end = min(first + 64, self.inputs)
        while first + 8 <= end:
            memcpy(&eight, values + first, 8)
            ones |= lowest_bits(eight) << (first & 63)
            free |= lowest_bits(eight >> 1) << (first & 63)
            first += 8
        for input in range(first, end):
            ones |= <uint64_t>(values[input] & 1) << (input & 63)
            free |= <uint64_t>(values[input] >> 1) << (input & 63)
        self.state[word] = Word(ones, free, 0, 0, 0, 0)


cdef inline int list_open_terms(TwoLevel self) noexcept nogil:
    """Lists the terms that are not false, and returns their number. No branch depends on a value."""
    cdef const Piece* pieces = self.pieces
    cdef const Word* state = self.state
    cdef const Word* word
    cdef uint64_t* conflicts = self.conflicts
    cdef int32_t* open_terms = self.open_terms
    cdef int terms = self.terms, count = 0, at, term
    for at in range(self.start[terms]):
        word = &state[pieces[at].word]
        conflicts[pieces[at].term] |= pieces[at].read & ~word.free & ~(word.ones ^ pieces[at].negated)
    for term in range(terms):
        open_terms[count] = term
        count += conflicts[term] == 0
        conflicts[term] = 0
    return count


cdef inline bint mark_shared(TwoLevel self, int count) noexcept nogil:
    """Returns False if a term is true."""
    cdef Word* word
    cdef uint64_t free, any_free
    cdef int index, term, at
    for index in range(count):
        term = self.open_terms[index]
        any_free = 0
        for at in range(self.start[term], self.start[term + 1]):
            word = &self.state[self.pieces[at].word]
            free = self.pieces[at].read & word.free
            any_free |= free
            word.shared |= word.read & free
            word.read |= free
        if not any_free:
            return False
    return True


cdef inline int set_aside_lone_terms(TwoLevel self, int* count) noexcept nogil:
    """Keeps only the open terms that share an input, and returns the number of free inputs in the others."""
    cdef Word* word
    cdef uint64_t shared
    cdef int kept = 0, alone = 0, index, term, at
    for index in range(count[0]):
        term = self.open_terms[index]
        shared = 0
        for at in range(self.start[term], self.start[term + 1]):
            shared |= self.pieces[at].read & self.state[self.pieces[at].word].shared
        for at in range(self.start[term], self.start[term + 1]):
            word = &self.state[self.pieces[at].word]
            word.tangled |= self.pieces[at].read & word.free & -<uint64_t>(shared != 0)
        self.open_terms[kept] = term
        kept += shared != 0
    count[0] = kept
    for index in range(self.words):
        alone += popcount(self.state[index].read & ~self.state[index].tangled)
    return alone


cdef inline int number_tangled(TwoLevel self) noexcept nogil:
    cdef int count = 0, index
    for index in range(self.words):
        self.state[index].first_tangled = count
        count += popcount(self.state[index].tangled)
    return count


cdef int tabulate(TwoLevel self, int count, int inputs) except -1 nogil:
    """The OR of the open terms, over the tangled inputs in their order."""
    cdef uint64_t* table = self.tables.table(inputs)
    cdef size_t size = table_words(inputs), row
    cdef const Word* word
    cdef uint64_t conjunction, unread
    cdef int index, term, at, bit, input
    for row in range(size):
        table[row] = 0
        for index in range(count):
            term = self.open_terms[index]
            conjunction = UINT64_MAX
            for at in range(self.start[term], self.start[term + 1]):
                word = &self.state[self.pieces[at].word]
                unread = self.pieces[at].read & word.free
                while unread:
                    bit = lowest_bit(unread)
                    input = word.first_tangled + popcount(word.tangled & ((<uint64_t>1 << bit) - 1))
                    conjunction &= input_word(input, row) ^ -(self.pieces[at].negated >> bit & 1)
                    unread &= unread - 1
            table[row] |= conjunction
    return spend(self.tables.meter, WORK_PER_OPEN_TERM * count * size)
