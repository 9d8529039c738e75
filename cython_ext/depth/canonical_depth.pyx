"""The depth of a restricted DNF's canonical decision tree, by branch and bound over the tree's paths."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from lmn_dsl.engine._kernels.netlist cimport FREE
from lmn_dsl.engine._kernels.solver cimport Solver
from lmn_dsl.engine._kernels.table cimport Depth
from lmn_dsl.engine._kernels.workspace cimport affords, grant, spend


cdef struct Question:
    int32_t term, literal
    bint has_other_answer  # one that is still to be followed


cdef inline bint is_false(const uint8_t* values, int literal) noexcept nogil:
    return values[literal >> 1] == literal & 1


@cython.final
cdef class CanonicalSolver(Solver):
    """Literal 2 * i is input i, and 2 * i + 1 its negation. No term has an input twice."""

    cdef const int32_t[::1] written_starts, written_literals
    # The terms that the restriction leaves undecided, with their free literals:
    cdef int terms
    cdef int32_t* start
    cdef int32_t* literal
    # For each input of those:
    cdef uint8_t* answers  # along the current path
    cdef int32_t* last_term
    cdef int64_t* counted_in
    cdef int64_t counting
    cdef Question* path

    def __init__(self, int inputs, const int32_t[::1] starts, const int32_t[::1] literals, checkpoint):
        Solver.__init__(self, inputs, checkpoint)
        self.written_starts = starts
        self.written_literals = literals
        self.start = self.integers(starts.shape[0])
        self.literal = self.integers(literals.shape[0])
        self.answers = <uint8_t*>self.allocate(inputs)
        self.last_term = self.integers(inputs)
        self.counted_in = <int64_t*>self.allocate(inputs * sizeof(int64_t))
        self.path = <Question*>self.allocate(inputs * sizeof(Question))

    cdef int solve(self, const uint8_t* values, int64_t budget, Depth* depth) except -1 nogil:
        self.restrict(values)
        grant(self.meter, budget)
        depth[0] = Depth(0, self.unasked_from(0), 0)
        cdef int length = 0, term = 0
        cdef Question* last
        while True:
            length = self.follow_path(term, length)
            depth.low = max(depth.low, length)
            if depth.low == depth.high:
                return 0
            # Back to the last question whose other answer may lead deeper than any path so far.
            while length:
                if not affords(self.meter, 1):
                    return 0
                last = &self.path[length - 1]
                if last.has_other_answer:
                    last.has_other_answer = False
                    self.answers[last.literal >> 1] ^= 1
                    term = last.term
                    if length + self.unasked_in(term) + self.unasked_from(term + 1) > depth.low:
                        break
                self.answers[last.literal >> 1] = FREE
                length -= 1
            if not length:
                depth.high = depth.low
                return 0

    @cython.boundscheck(False)  # an array may be empty
    cdef int restrict(self, const uint8_t* values) except -1 nogil:
        """Keeps the undecided terms before the first true one."""
        cdef const int32_t* starts = &self.written_starts[0]
        cdef const int32_t* literals = &self.written_literals[0]
        cdef int written, at, input, end = 0
        cdef bint is_dead
        self.terms = 0
        for written in range(self.written_starts.shape[0] - 1):
            is_dead = False
            for at in range(starts[written], starts[written + 1]):
                is_dead |= is_false(values, literals[at])  # leaving early would be a branch that is hard to predict
            if is_dead:
                continue
            for at in range(starts[written], starts[written + 1]):
                input = literals[at] >> 1
                if values[input] == FREE:
                    self.answers[input] = FREE
                    self.last_term[input] = self.terms
                    self.literal[end] = literals[at]
                    end += 1
            if end == self.start[self.terms]:
                break
            self.terms += 1
            self.start[self.terms] = end
        return spend(self.meter, self.written_literals.shape[0])

    cdef int follow_path(self, int term, int length) except -1 nogil:
        """Goes on from a term that is being asked down to a leaf, making literals false, and returns its depth."""
        cdef int first = term, at, input
        while term < self.terms:
            for at in range(self.start[term], self.start[term + 1]):
                input = self.literal[at] >> 1
                if self.answers[input] == FREE:
                    self.answers[input] = self.literal[at] & 1
                    # If no later term reads the input, its other answer can only end the path sooner.
                    self.path[length] = Question(term, self.literal[at], self.last_term[input] > term)
                    length += 1
            if not self.is_ruled_out(term):
                break
            while term < self.terms and self.is_ruled_out(term):
                term += 1
        spend(self.meter, 10 + 3 * (self.start[term] - self.start[first]))
        return length

    cdef bint is_ruled_out(self, int term) noexcept nogil:
        cdef int at
        for at in range(self.start[term], self.start[term + 1]):
            if is_false(self.answers, self.literal[at]):
                return True
        return False

    cdef int unasked_in(self, int term) noexcept nogil:
        cdef int at, count = 0
        for at in range(self.start[term], self.start[term + 1]):
            count += self.answers[self.literal[at] >> 1] == FREE
        return count

    cdef int unasked_from(self, int first) except -1 nogil:
        """How many different inputs the terms from this one on may still ask for."""
        cdef int term, at, input, count = 0
        self.counting += 1
        for term in range(first, self.terms):
            if self.is_ruled_out(term):
                continue
            for at in range(self.start[term], self.start[term + 1]):
                input = self.literal[at] >> 1
                if self.answers[input] == FREE and self.counted_in[input] != self.counting:
                    self.counted_in[input] = self.counting
                    count += 1
        spend(self.meter, 10 + 4 * (self.start[self.terms] - self.start[first]))
        return count
