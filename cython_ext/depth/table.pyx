"""Truth tables: their restrictions and their decision-tree depth.

A table of fewer than six inputs repeats to fill its word.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from lmn_dsl.engine._kernels.simd cimport (
    LANE_WORDS, TILE_INPUTS, TILE_WORDS, input_word, loops, popcount, tile_is_solved,
)
from lmn_dsl.engine._kernels.workspace cimport Meter, Workspace, affords, reserve, spend


cdef inline uint64_t half_in_word(uint64_t word, int input, int value) noexcept nogil:
    """The word with one of its six inputs fixed."""
    if value:
        word &= input_word(input, 0)
        return word | word >> (1 << input)
    word &= ~input_word(input, 0)
    return word | word << (1 << input)


cdef bint depends_on(const uint64_t* table, int inputs, int input) noexcept nogil:
    cdef size_t word
    for word in range(table_words(inputs)):
        if table[word] != (half_in_word(table[word], input, 0) if input < 6
                           else table[word ^ <size_t>1 << (input - 6)]):
            return True
    return False


cdef int drop_unused_inputs(uint64_t* table, int inputs) noexcept nogil:
    """Moves the last input into the place of each one that does not matter. Returns how many are left."""
    cdef int input
    cdef size_t word
    cdef uint64_t low, high
    for input in range(inputs - 1, -1, -1):
        if depends_on(table, inputs, input):
            continue
        inputs -= 1
        if input < inputs:
            for word in range(table_words(inputs)):
                if inputs < 6:
                    low, high = half_in_word(table[0], inputs, 0), half_in_word(table[0], inputs, 1)
                else:
                    low, high = table[word], table[word + table_words(inputs)]
                table[word] = low ^ (low ^ high) & input_word(input, word)
    return inputs


cdef bint has_coefficient(const uint64_t* table, int inputs, size_t left_out) noexcept nogil:
    """Whether that of all inputs but those in the mask `left_out` is other than 0."""
    cdef uint64_t parity = 0
    cdef size_t word, differences = 0
    cdef int input
    for input in range(min(inputs, 6)):
        if not left_out >> input & 1:
            parity ^= input_word(input, 0)
    for word in range(table_words(inputs)):
        differences += popcount(table[word] ^ parity ^ -<uint64_t>(popcount(word & ~(left_out >> 6)) & 1))
    return differences != 32 * table_words(inputs)


cdef bint has_nearly_full_degree(const uint64_t* table, int inputs) noexcept nogil:
    cdef int input
    for input in range(inputs):
        if has_coefficient(table, inputs, <size_t>1 << input):
            return True
    return False


cdef uint64_t* busier_half(uint64_t* table, int inputs) noexcept nogil:
    """The half of a table of more than six inputs that is further from constant."""
    cdef size_t words = table_words(inputs - 1), word, low = 0, high = 0
    for word in range(words):
        low += popcount(table[word])
        high += popcount(table[words + word])
    return table if min(low, 64 * words - low) >= min(high, 64 * words - high) else table + words


cdef int copy_subcube(const uint64_t* source, uint64_t fixed, uint64_t free, uint64_t* table, size_t words,
                      Meter meter) except -1 nogil:
    """Gathers the rows that agree with `fixed` outside the mask `free`, repeating them to fill `words`."""
    cdef uint64_t point = 0, word, row
    cdef size_t index
    cdef int bit
    for index in range(words):
        if free & 63 == 63:
            word = source[(fixed | point) >> 6]
            point = ((point | 63) - free) & free
        else:
            word = 0
            for bit in range(64):
                row = fixed | point
                word |= (source[row >> 6] >> (row & 63) & 1) << bit
                point = (point - free) & free
        table[index] = word
        spend(meter, 2 if free & 63 == 63 else 128)
    return 0


def restrict_table(const uint64_t[::1] source, uint64_t fixed, uint64_t free, uint64_t[::1] table, checkpoint):
    assert fixed & free == 0
    assert (fixed | free) >> 6 < <size_t>source.shape[0]
    cdef Meter meter = Meter(checkpoint)
    with nogil:
        copy_subcube(&source[0], fixed, free, &table[0], table.shape[0], meter)


def fill_counting(uint64_t[:, ::1] rows, size_t first_word):
    cdef Py_ssize_t row, word
    with nogil:
        for row in range(rows.shape[0]):
            for word in range(rows.shape[1]):
                rows[row, word] = input_word(row, first_word + word)


def table_depends_on(const uint64_t[::1] table, int inputs, int input):
    return depends_on(&table[0], inputs, input)


cdef enum:
    MOST_SUBCUBE_INPUTS = 19  # 3^19 subcubes take 204 MB
    TILE_SUBCUBES = 2187  # 3^7, in words of 27
    WORK_PER_TILE = 60
    ROUNDS_PER_PASS = 4  # about what the pass for evasiveness costs
    WORK_PER_WORD_TABLE = 50
    CACHE_BITS = 12


cdef inline int outer_inputs(int inputs) noexcept nogil:
    return max(inputs - TILE_INPUTS, 0)


cdef inline size_t tile_count(int inputs) noexcept nogil:
    cdef size_t tiles = 1
    for _ in range(outer_inputs(inputs)):
        tiles *= 3
    return tiles


cdef double subcube_work(int inputs, int ceiling) noexcept nogil:
    """What it costs to solve a table whose depth is at most `ceiling`."""
    return <double>WORK_PER_TILE * tile_count(inputs) * ceiling if inputs <= MOST_SUBCUBE_INPUTS else INFINITY


@cython.final
cdef class SubcubeSearch(Workspace):
    """The depth of a truth table, by dynamic programming over its 3^n subcubes."""

    def __init__(self, Meter meter):
        self.meter = meter
        self.solved = <Solved*>self.allocate(sizeof(Solved) << CACHE_BITS)  # zeros say that false has depth 0

    cdef uint64_t* table(self, int inputs) except NULL nogil:
        """Memory for the table that `solve` will consume."""
        return <uint64_t*>reserve(self, &self.table_buffer, max(table_words(inputs), <size_t>LANE_WORDS) * 8)

    cdef int solve_if_easy(self, int* inputs, Depth* depth) except -1 nogil:
        """Drops the inputs that do not matter, and returns whether the table was easy enough to settle at once."""
        cdef uint64_t* table = <uint64_t*>self.table_buffer.data
        if inputs[0] > WORD_INPUTS:
            inputs[0] = shrink(self, table, inputs[0])
        depth.value = table[0] & 1
        if inputs[0] <= WORD_INPUTS:
            depth.low = depth.high = depth_of_word(self, table)
            return 1
        depth.high = min(depth.high, inputs[0])
        if not narrow(self, table, inputs[0], depth, EASY_INPUTS):
            return 0
        depth.high = depth.low
        return 1

    cdef int solve(self, int inputs, Depth* depth) except -1 nogil:
        """Narrows `depth`, which holds bounds that are known already, and overwrites the table."""
        cdef uint64_t* table = <uint64_t*>self.table_buffer.data
        if self.solve_if_easy(&inputs, depth):
            return 0
        cdef bint is_affordable = affords(self.meter, subcube_work(inputs, depth.high))
        if narrow(self, table, inputs, depth, inputs if is_affordable else ALWAYS_EXACT_INPUTS):
            depth.high = depth.low
            return 0
        # Past the budget: a tree of depth d reads fewer than 2^d inputs, and no restriction is deeper.
        while inputs >> depth.low:
            depth.low += 1
        while True:
            table = busier_half(table, inputs)
            inputs = shrink(self, table, inputs - 1)
            if narrow(self, table, inputs, depth, ALWAYS_EXACT_INPUTS):
                return 0


cdef inline int depth_of_word(SubcubeSearch self, uint64_t* table) except -1 nogil:
    """The work counted is the same whether or not the cache has the table, so that no trial affects another."""
    cdef uint64_t word = table[0]
    cdef Solved* entry = &self.solved[word * <uint64_t>0x9E3779B97F4A7C15 >> (64 - CACHE_BITS)]
    cdef int64_t spent = self.meter.spent
    cdef Depth depth = Depth(0, WORD_INPUTS, 0)
    if entry.table != word:
        narrow(self, table, drop_unused_inputs(table, WORD_INPUTS), &depth, WORD_INPUTS)
        entry[0] = Solved(word, depth.low)
    self.meter.spent = spent + WORK_PER_WORD_TABLE
    return entry.depth


cdef inline int shrink(SubcubeSearch self, uint64_t* table, int inputs) except -1 nogil:
    spend(self.meter, 20 + 8 * table_words(inputs))
    return drop_unused_inputs(table, inputs)


cdef int narrow(SubcubeSearch self, uint64_t* table, int inputs, Depth* depth, int most_inputs) except -1 nogil:
    """Raises depth.low to this table's depth and returns 1, or returns 0 if it is hard and has too many inputs."""
    cdef int ceiling = min(depth.high, inputs)
    if depth.low >= ceiling:
        return 1
    if inputs <= 2 or has_coefficient(table, inputs, 0):
        depth.low = inputs
        return 1
    if inputs > most_inputs:
        return 0
    if inputs >= TILE_INPUTS and (depth.low == inputs - 1 or has_nearly_full_degree(table, inputs)):
        depth.low = inputs - 1
        if ceiling == inputs:
            depth.low += is_evasive(self, table, inputs)
    else:
        depth.low = max(depth.low, search_subcubes(self, table, inputs, ceiling))
    return 1


cdef int is_evasive(SubcubeSearch self, const uint64_t* table, int inputs) except -1 nogil:
    """Whether every tree has a path that asks all inputs. That takes one pass, where the depth takes one a round."""
    cdef uint32_t* marks = mark_constant(self, table, inputs)
    spend(self.meter, ROUNDS_PER_PASS * WORK_PER_TILE * tile_count(inputs))
    loops.mark_sparing_subcubes(marks, outer_inputs(inputs))
    return not tile_is_solved(marks + (tile_count(inputs) - 1) * TILE_WORDS)


cdef int search_subcubes(SubcubeSearch self, const uint64_t* table, int inputs, int ceiling) except -1 nogil:
    cdef uint32_t* marks = mark_constant(self, table, inputs)
    cdef int rounds
    for rounds in range(1, ceiling):
        if deepen(self, marks, inputs):
            return rounds
    return ceiling


cdef inline size_t words_of_marks(int inputs) noexcept nogil:
    """For a bit on each subcube, with one tile before it and scratch after it."""
    return (1 + tile_count(inputs) + (<size_t>1 << outer_inputs(inputs))) * TILE_WORDS


cdef uint32_t* tiles(SubcubeSearch self, int inputs) except NULL nogil:
    return <uint32_t*>reserve(self, &self.tile_buffer, words_of_marks(inputs) * sizeof(uint32_t)) + TILE_WORDS


cdef uint32_t* mark_constant(SubcubeSearch self, const uint64_t* table, int inputs) except NULL nogil:
    cdef uint32_t* marks = tiles(self, inputs)
    cdef uint64_t one_tile[2]
    if inputs < TILE_INPUTS:
        one_tile[0] = one_tile[1] = table[0]
        table = one_tile
    spend(self.meter, WORK_PER_TILE * tile_count(inputs))
    loops.mark_constant_subcubes(table, outer_inputs(inputs), marks, marks + tile_count(inputs) * TILE_WORDS)
    return marks


cdef int deepen(SubcubeSearch self, uint32_t* marks, int inputs) except -1 nogil:
    """Marks the subcubes that are one deeper, and returns whether the whole cube is among them."""
    spend(self.meter, WORK_PER_TILE * tile_count(inputs))
    loops.deepen_subcubes(marks, outer_inputs(inputs))
    return tile_is_solved(marks + (tile_count(inputs) - 1) * TILE_WORDS)


cdef uint32_t* mark_shallow(SubcubeSearch self, Tables tables, int leaf_depth) except NULL nogil:
    """Marks the subcubes on which no table is deeper than `leaf_depth`."""
    cdef int inputs = tables.inputs, index
    cdef size_t words = tile_count(inputs) * TILE_WORDS, word
    cdef uint32_t* marks = NULL
    cdef uint32_t* earlier = NULL  # the subcubes on which all earlier tables are shallow
    if tables.count > 1:
        earlier = <uint32_t*>reserve(self, &self.tile_buffer, (words_of_marks(inputs) + words) * sizeof(uint32_t))
        earlier += words_of_marks(inputs)
    for index in range(tables.count):
        if index:
            memcpy(earlier, marks, words * sizeof(uint32_t))
        marks = mark_constant(self, tables.words + index * tables.stride, inputs)
        for _ in range(leaf_depth):
            if deepen(self, marks, inputs):
                break
        if index:
            for word in range(words):
                marks[word] &= earlier[word]
    return marks


cdef inline bint is_marked(const uint32_t* marks, size_t subcube) noexcept nogil:
    """Digit i of a subcube's number in base 3 is the value of input i, or 2 if that is free."""
    return marks[subcube // TILE_SUBCUBES * TILE_WORDS + subcube % TILE_SUBCUBES // 27] >> subcube % 27 & 1


cdef int search_common_tree(SubcubeSearch search, Tables tables, int leaf_depth, uint32_t* best_first) except -1 nogil:
    """The least depth of a tree at whose leaves no table is deeper than `leaf_depth`.

    `best_first` gets a bit for each input that such a tree can ask first.
    """
    cdef uint32_t* marks = mark_shallow(search, tables, leaf_depth)
    cdef size_t whole = tile_count(tables.inputs) * TILE_SUBCUBES - 1, digit
    cdef int depth = 1, input
    best_first[0] = 0
    if is_marked(marks, whole):
        return 0
    while True:
        digit = 1
        for input in range(tables.inputs):
            best_first[0] |= (is_marked(marks, whole - digit) and is_marked(marks, whole - 2 * digit)) << input
            digit *= 3
        if best_first[0]:
            return depth
        deepen(search, marks, tables.inputs)
        depth += 1


# Counts over all 3^n restrictions of a truth table, by their number of free inputs.

def count_by_depth(const uint64_t[::1] table, int inputs, int64_t[:, ::1] deeper, checkpoint, int outputs=1,
                   int leaf_depth=0):
    """deeper[d, j] gets the restrictions with j free inputs whose depth exceeds d. It must start as zeros.

    With the tables of several `outputs`, one after another, the depth is that of their common tree.
    """
    assert <size_t>table.shape[0] >= outputs * table_words(inputs)
    assert deeper.shape[1] > inputs
    cdef SubcubeSearch search = SubcubeSearch(Meter(checkpoint))
    cdef Tables tables = Tables(&table[0], table.shape[0] // outputs, outputs, inputs)
    with nogil:
        count_unmarked(search, mark_shallow(search, tables, leaf_depth), inputs, &deeper[0, 0], deeper.shape[1])


cdef int count_deeper(SubcubeSearch search, const uint64_t* table, int inputs, int64_t* deeper,
                      size_t stride) except -1 nogil:
    return count_unmarked(search, mark_constant(search, table, inputs), inputs, deeper, stride)


cdef int count_unmarked(SubcubeSearch search, uint32_t* marks, int inputs, int64_t* deeper,
                        size_t stride) except -1 nogil:
    """Fills a row of `deeper` before each round."""
    cdef int depth
    for depth in range(inputs):
        loops.count_unmarked_subcubes(marks, inputs, True, deeper + depth * stride)
        if deepen(search, marks, inputs):
            break
    return 0


def visit_by_depth(const uint64_t[::1] table, int inputs, visit, checkpoint, int outputs=1, int leaf_depth=0):
    """Shows `visit` the marks of the subcubes of depth at most 0, 1, ..., until the next would be all of them."""
    assert <size_t>table.shape[0] >= outputs * table_words(inputs)
    cdef SubcubeSearch search = SubcubeSearch(Meter(checkpoint))
    cdef Tables tables = Tables(&table[0], table.shape[0] // outputs, outputs, inputs)
    cdef uint32_t* marks
    cdef bint is_solved = inputs == 0
    with nogil:
        marks = mark_shallow(search, tables, leaf_depth)
    while not is_solved:
        visit(<uint32_t[:tile_count(inputs), :TILE_WORDS]>marks)
        with nogil:
            is_solved = deepen(search, marks, inputs)


def visit_high_degree(const uint64_t[::1] table, int inputs, int degree, visit, checkpoint):
    """Shows `visit` the marks of the subcubes of at least this degree, which is positive."""
    assert <size_t>table.shape[0] >= table_words(inputs)
    cdef SubcubeSearch search = SubcubeSearch(Meter(checkpoint))
    cdef uint32_t* marks
    with nogil:
        marks = mark_degree(search, &table[0], inputs, degree)
    visit(<uint32_t[:tile_count(inputs), :TILE_WORDS]>marks)


def count_low_degree(const uint64_t[::1] table, int inputs, int degree, int64_t[::1] lower, checkpoint):
    """lower[j] gets the restrictions with j free inputs whose degree is less than `degree`, which is positive."""
    assert <size_t>table.shape[0] >= table_words(inputs)
    assert lower.shape[0] > inputs
    cdef SubcubeSearch search = SubcubeSearch(Meter(checkpoint))
    with nogil:
        loops.count_unmarked_subcubes(mark_degree(search, &table[0], inputs, degree), inputs, False, &lower[0])


cdef uint32_t* mark_degree(SubcubeSearch search, const uint64_t* table, int inputs, int degree) except NULL nogil:
    cdef size_t rows = <size_t>1 << max(inputs, TILE_INPUTS), row
    cdef int32_t* values
    with gil:
        values = search.integers(2 * rows)
    cdef uint32_t* marks = tiles(search, inputs)
    for row in range(rows):
        values[row] = table[row >> 6] >> (row & 63) & 1
    mark_high_degree(values, values + rows, outer_inputs(inputs), degree, marks, search.meter)
    return marks


cdef int mark_high_degree(const int32_t* values, int32_t* scratch, int outer, int degree, uint32_t* marks,
                          Meter meter) except -1 nogil:
    """Marks the subcubes that hold one with `degree` free inputs and a non-zero top coefficient.

    That coefficient is the difference of those of the two halves, and a point's is its value.
    """
    if outer == 0:
        loops.mark_high_degree_tile(values, degree, marks)
        return spend(meter, 50 * WORK_PER_TILE)
    cdef size_t half = <size_t>1 << (TILE_INPUTS + outer - 1), index
    cdef size_t third = tile_count(TILE_INPUTS + outer - 1) * TILE_WORDS
    mark_high_degree(values, scratch, outer - 1, degree, marks, meter)
    mark_high_degree(values + half, scratch, outer - 1, degree, marks + third, meter)
    for index in range(half):
        scratch[index] = values[index] - values[half + index]
    mark_high_degree(scratch, scratch + half, outer - 1, degree - 1, marks + 2 * third, meter)
    for index in range(third):
        marks[2 * third + index] |= marks[index] | marks[third + index]
    return 0
