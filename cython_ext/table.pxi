# Operations on one truth table. A table of fewer than six inputs repeats to fill its word.

cdef inline size_t table_words(int inputs) noexcept nogil:
    return <size_t>1 << (inputs - 6) if inputs > 6 else 1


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


cdef bint has_full_degree(const uint64_t* table, int inputs) noexcept nogil:
    cdef uint64_t parity = 0
    cdef size_t word, differences = 0
    cdef int input
    for input in range(min(inputs, 6)):
        parity ^= input_word(input, 0)
    for word in range(table_words(inputs)):
        differences += popcount(table[word] ^ parity ^ -<uint64_t>(popcount(word) & 1))
    return differences != 32 * table_words(inputs)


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
        meter.spend(2 if free & 63 == 63 else 128)
    return 0


def restrict_table(const uint64_t[::1] source, uint64_t fixed, uint64_t free, uint64_t[::1] table, checkpoint):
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
