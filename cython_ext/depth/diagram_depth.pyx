"""Decision-tree depth by branch and bound over the subfunctions of a decision diagram.

Equal subfunctions are one node, so what is proved of one is never proved again. A node's longest path bounds its depth
from above, and its degree from below. Asking a variable has a cost, which is the depth of the module that it stands
for (Montanaro's composition rule).
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int16_t, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from lmn_dsl.engine._kernels.bdd cimport Bdd, Halves, Node, is_exhausted
from lmn_dsl.engine._kernels.simd cimport random_word
from lmn_dsl.engine._kernels.table cimport Depth
from lmn_dsl.engine._kernels.workspace cimport Meter, Workspace, reserve, spend

import numpy as np


cdef enum Answer:
    NO, YES, UNKNOWN

cdef enum:
    # A search's breadth is how many first questions it follows up at each node.
    TOP_FIRST = 0  # one, which is the diagram's own where the degree allows that
    WIDEST_NARROW = 2
    EVERY = 1 << 30
    LEAST_SHARE = 100_000  # of work, for one search
    WORK_PER_NODE = 8
    WORK_PER_POLYNOMIAL = 60
    PRIME = 32749  # a sum of two residues fits 16 bits, so that the loops over terms are vectorised
    MOST_TERMS = 256
    TERMS_PER_NODE = 32  # on average, at the node limit


@cython.final
cdef class DiagramSearch(Workspace):
    """Call `start`, fill `costs`, build a function in `bdd`, and `narrow` its depth."""

    def __init__(self, Meter meter):
        self.meter = meter
        self.bdd = Bdd(meter)

    cdef int start(self, int levels, int node_limit, int64_t work) except -1 nogil:
        """Forgets all nodes, and makes every cost 1. The limits are those for building the function."""
        cdef int level
        self.bdd.clear(node_limit, work)
        self.costs = <int32_t*>reserve(self, &self.cost_buffer, 2 * levels * sizeof(int32_t))
        self.level_visits = self.costs + levels
        for level in range(levels):
            self.costs[level] = 1
            self.level_visits[level] = 0
        self.known = <Known*>reserve(self, &self.known_buffer, sizeof(Known))
        self.known[0] = Known(0, 0, 0, 0, 0, 1, -1, 0, 0)
        (<int16_t*>reserve(self, &self.term_buffer, sizeof(int16_t)))[0] = 1
        self.known_count = self.term_count = 1
        self.visit = 0
        return 0

    cdef int narrow(self, int root, int node_limit, int64_t work, Depth* depth) except -1 nogil:
        """Narrows `depth`, which holds bounds that are known already.

        Narrow searches find good trees soon, and only a full one can refute. So they take turns, with growing shares.
        """
        cdef int64_t end = self.meter.spent + work
        cdef int64_t share = max(work >> 10, LEAST_SHARE)
        cdef int breadth
        self.bdd.node_limit = node_limit
        self.bdd.work_limit = end
        if root < 2:
            depth[0] = Depth(0, 0, root)
            return 0
        note_new_nodes(self)
        find_degree(self, root >> 1)
        while True:
            for breadth in range(TOP_FIRST, WIDEST_NARROW + 1):
                bisect(self, root >> 1, breadth, share, end, depth)
            bisect(self, root >> 1, EVERY, share, end, depth)
            if depth.low >= depth.high or self.meter.spent >= end or self.bdd.count > self.bdd.node_limit:
                return 0
            share = min(3 * share, work)


cdef int bisect(DiagramSearch self, int node, int breadth, int64_t share, int64_t end, Depth* depth) except -1 nogil:
    """Tries the lower bound first, since it is often the depth, and the degree then guides the search best."""
    cdef int failed = -1, target
    while True:
        depth.low = max(depth.low, self.known[node].low)
        depth.high = min(depth.high, self.known[node].high)
        target = depth.low if failed < depth.low else (failed + depth.high) // 2
        if target >= depth.high or target <= failed or self.meter.spent >= end:
            return 0
        self.bdd.work_limit = min(self.meter.spent + share, end)
        if fits(self, node, target, breadth, 0) == UNKNOWN:
            failed = target


cdef int note_new_nodes(DiagramSearch self) except -1 nogil:
    cdef int index, cost
    cdef const Node* node
    cdef const Known* lower
    cdef const Known* upper
    self.known = <Known*>reserve(self, &self.known_buffer, self.bdd.count * sizeof(Known))
    for index in range(self.known_count, self.bdd.count):
        node = &self.bdd.nodes[index]
        cost = self.costs[node.level]
        lower = &self.known[node.if_false >> 1]
        upper = &self.known[node.if_true >> 1]
        self.known[index] = Known(
            low=max(cost, lower.low, upper.low), high=cost + max(lower.high, upper.high), test=node.level,
            height=cost + max(lower.height, upper.height), first_term=-1, terms=0, failed_depth=-1, failed_breadth=0,
            visit=0,
        )
    spend(self.meter, WORK_PER_NODE * (self.bdd.count - self.known_count))
    self.known_count = self.bdd.count
    return 0


# The search.

cdef int fits(DiagramSearch self, int node, int depth, int breadth, int first) except -1 nogil:
    """Whether the node has a tree within this depth. The candidate stack is free from `first` on."""
    if self.known[node].high <= depth:
        return YES
    find_degree(self, node)
    if self.known[node].low > depth:
        return NO
    if is_exhausted(self.bdd):
        return UNKNOWN
    if self.known[node].failed_breadth == breadth and self.known[node].failed_depth >= depth:
        return UNKNOWN
    cdef int answer = try_questions(self, node, depth, breadth, first)
    if answer == NO:
        self.known[node].low = max(self.known[node].low, depth + 1)
    elif answer == UNKNOWN and not is_exhausted(self.bdd):
        self.known[node].failed_depth = depth
        self.known[node].failed_breadth = breadth
    return answer


cdef int try_questions(DiagramSearch self, int node, int depth, int breadth, int first) except -1 nogil:
    cdef Node top = self.bdd.nodes[node]
    cdef Candidate question = Candidate(top.level, top.if_false, top.if_true, 0)
    cdef int answer, index, unanswered = 0
    if is_safe(&question):
        return follow_up(self, node, question, depth, breadth, first)
    if breadth == TOP_FIRST:
        answer = follow_up(self, node, question, depth, breadth, first)
        if answer != NO:
            return answer
    cdef int last = list_questions(self, node, first)
    if is_exhausted(self.bdd):
        return UNKNOWN
    for index in range(first, last):
        answer = follow_up(self, node, self.candidates[index], depth, breadth, last)
        if answer == YES:
            return YES
        if self.known[node].low > depth:
            return NO
        if answer == UNKNOWN:
            unanswered += 1
            if unanswered >= breadth or is_exhausted(self.bdd):
                break
    return UNKNOWN if unanswered else NO


cdef inline bint is_safe(const Candidate* question) noexcept nogil:
    """Whether the function is an AND, OR or XOR of this variable and the rest, so that a best tree may ask it first."""
    return question.if_false < 2 or question.if_true < 2 or question.if_false == question.if_true ^ 1


cdef int follow_up(DiagramSearch self, int node, Candidate question, int depth, int breadth, int first) except -1 nogil:
    """Whether the node has a tree within this depth that starts with this question."""
    cdef int cost = self.costs[question.level]
    cdef int harder = question.if_false >> 1, easier = question.if_true >> 1
    cdef int answer = NO, other
    spend(self.meter, WORK_PER_NODE)
    if may_fit(self, harder, depth - cost) and may_fit(self, easier, depth - cost):
        if difficulty(self, easier) > difficulty(self, harder):
            harder, easier = easier, harder
        answer = fits(self, harder, depth - cost, breadth, first)
        if answer == YES or (answer == UNKNOWN and breadth == EVERY):
            other = fits(self, easier, depth - cost, breadth, first)
            if other != YES:
                answer = other
    cdef Known* known = &self.known[node]
    cdef int high = cost + max(self.known[harder].high, self.known[easier].high)
    known.low = max(known.low, self.known[harder].low, self.known[easier].low)
    if high < known.high:
        known.high = high
        known.test = question.level
    return answer


cdef inline int may_fit(DiagramSearch self, int node, int depth) except -1 nogil:
    if self.known[node].low <= depth < self.known[node].high:
        find_degree(self, node)
    return self.known[node].low <= depth


cdef inline int64_t difficulty(DiagramSearch self, int node) noexcept nogil:
    return (<int64_t>self.known[node].low << 32) + self.known[node].high


cdef int list_questions(DiagramSearch self, int node, int first) except -1 nogil:
    """Stacks the first questions, those with the shallowest halves first, and returns the stack's new top."""
    cdef int index, at, cost, lower, upper
    cdef Candidate question
    cdef Halves halves
    self.visit += 1
    cdef int last = list_levels(self, node, first)
    for index in range(first, last):
        question = self.candidates[index]
        self.bdd.split(2 * node, question.level, &halves)
        if is_exhausted(self.bdd):
            return first
        note_new_nodes(self)
        question.if_false = halves.if_false
        question.if_true = halves.if_true
        if is_safe(&question):
            self.candidates[first] = question
            return first + 1
        cost = self.costs[question.level]
        lower = cost + self.known[halves.if_false >> 1].high
        upper = cost + self.known[halves.if_true >> 1].high
        question.rank = (<int64_t>max(lower, upper) << 32) + min(lower, upper)
        at = index
        while at > first and self.candidates[at - 1].rank > question.rank:
            self.candidates[at] = self.candidates[at - 1]
            at -= 1
        self.candidates[at] = question
    return last


cdef int list_levels(DiagramSearch self, int node, int last) except -1 nogil:
    """Stacks a candidate for each level that the node depends on, and returns the stack's new top."""
    if node == 0 or self.known[node].visit == self.visit:
        return last
    self.known[node].visit = self.visit
    spend(self.meter, WORK_PER_NODE)
    cdef Node top = self.bdd.nodes[node]
    if self.level_visits[top.level] != self.visit:
        self.level_visits[top.level] = self.visit
        self.candidates = <Candidate*>reserve(self, &self.candidate_buffer, (last + 1) * sizeof(Candidate))
        self.candidates[last].level = top.level
        last += 1
    last = list_levels(self, top.if_false >> 1, last)
    return list_levels(self, top.if_true >> 1, last)


# The degree. Each variable is replaced by a random multiple of t^cost, in the polynomial that takes 0/1 inputs to ±1
# values, modulo a prime. A power of t that shows is proof of a monomial whose variables one path must all ask. A power
# that vanishes by chance only weakens the bound. A node keeps the powers that lie within MOST_TERMS of its height.

cdef inline int least_power(const Known* known) noexcept nogil:
    return max(known.height + 1 - MOST_TERMS, 0)


cdef int find_degree(DiagramSearch self, int node) except -1 nogil:
    """Raises the node's lower bound to its degree, unless the work runs out."""
    if self.known[node].first_term >= 0 or is_exhausted(self.bdd):
        return 0
    cdef Node top = self.bdd.nodes[node]
    find_degree(self, top.if_false >> 1)
    find_degree(self, top.if_true >> 1)
    if is_exhausted(self.bdd):
        return 0
    cdef Known* known = &self.known[node]
    cdef int cost = self.costs[top.level]
    cdef int least = least_power(known)
    cdef int count = known.height + 1 - least
    cdef int16_t* terms = <int16_t*>reserve(self, &self.term_buffer, (self.term_count + count) * sizeof(int16_t))
    terms += self.term_count
    memset(terms, 0, count * sizeof(int16_t))
    add_terms(self, terms, least - cost, top.if_true)
    add_terms(self, terms, least - cost, top.if_false ^ 1)
    multiply(terms, count, 1 + random_word(0, top.level) % (PRIME - 1))
    add_terms(self, terms, least, top.if_false)
    spend(self.meter, WORK_PER_POLYNOMIAL + count)
    while count and terms[count - 1] == 0:
        count -= 1
    known.first_term = self.term_count
    known.terms = count
    self.term_count += count
    known.low = max(known.low, self.known[top.if_false >> 1].low, self.known[top.if_true >> 1].low)
    if count:
        known.low = max(known.low, least + count - 1)
    if self.term_count // TERMS_PER_NODE > self.bdd.node_limit:
        self.bdd.node_limit = 0  # memory is spent
    return 0


cdef inline void add_terms(DiagramSearch self, int16_t* sums, int least, int literal) noexcept nogil:
    """Adds a literal's polynomial to the one whose powers start at `least`."""
    cdef const Known* known = &self.known[literal >> 1]
    cdef const int16_t* terms = <int16_t*>self.term_buffer.data + known.first_term
    cdef int shift = least_power(known) - least
    cdef Py_ssize_t index
    cdef int16_t total
    for index in range(max(-shift, 0), known.terms):
        total = sums[index + shift] - (terms[index] if literal & 1 else PRIME - terms[index])
        sums[index + shift] = total + (total >> 15 & PRIME)


cdef inline void multiply(int16_t* terms, int count, uint16_t factor) noexcept nogil:
    """By Shoup's method, which estimates each quotient to within 1."""
    cdef uint16_t ratio = (<uint32_t>factor << 16) // PRIME
    cdef uint16_t quotient
    cdef int16_t excess
    cdef Py_ssize_t index
    for index in range(count):
        quotient = <uint32_t><uint16_t>terms[index] * ratio >> 16
        excess = <int16_t>(terms[index] * factor - (quotient + 1) * PRIME)
        terms[index] = excess + (excess >> 15 & PRIME)


@cython.final
cdef class DiagramSolver:
    """The search over one function, for Python."""

    cdef DiagramSearch search
    cdef readonly int root
    cdef Depth depth

    def __init__(self, const int32_t[::1] costs, checkpoint):
        cdef int level
        self.depth = Depth(0, INT32_MAX, 0)
        self.search = DiagramSearch(Meter(checkpoint))
        self.search.start(costs.shape[0], INT32_MAX, INT64_MAX)
        for level in range(costs.shape[0]):
            self.search.costs[level] = costs[level]

    def load_layers(self, layers, int root):
        cdef int32_t[::1] below = np.zeros(1, np.int32), literals
        cdef const int32_t[:, ::1] layer
        cdef int level, node, if_false, if_true
        for level in range(len(layers) - 1, -1, -1):
            layer = layers[level]
            literals = np.empty(layer.shape[0], np.int32)
            for node in range(layer.shape[0]):
                if_false = below[layer[node, 0] >> 1] ^ layer[node, 0] & 1
                if_true = below[layer[node, 1] >> 1] ^ layer[node, 1] & 1
                literals[node] = self.search.bdd.decision(level, if_false, if_true)
            below = literals
        self.root = below[0] ^ root

    def load_table(self, const uint64_t[::1] table, int inputs, int node_limit):
        self.search.bdd.node_limit = node_limit
        with nogil:
            self.root = self.search.bdd.of_table(&table[0], inputs)
        return not is_exhausted(self.search.bdd)

    def narrow(self, int low, int high, int node_limit, int64_t work):
        self.depth = Depth(low, high, 0)
        with nogil:
            self.search.narrow(self.root, node_limit, work, &self.depth)
        return self.bounds

    @property
    def bounds(self):
        return self.depth.low, self.depth.high

    def first_question(self, int literal):
        assert 0 < literal >> 1 < self.search.known_count
        cdef int level = self.search.known[literal >> 1].test
        cdef Halves halves
        self.search.bdd.node_limit = INT32_MAX  # the halves were made when the question was chosen
        self.search.bdd.work_limit = INT64_MAX
        self.search.bdd.split(literal, level, &halves)
        return level, halves.if_false, halves.if_true

    @property
    def work(self):
        return self.search.meter.spent
