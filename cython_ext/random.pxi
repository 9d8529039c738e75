# Seeded random bits. A bit depends on the key, its row and its position, and on nothing else.

cdef enum:
    FREE = 2  # an input's value in a restriction, beside 0 and 1

cdef uint64_t ALL_ONES = ~<uint64_t>0


cdef inline uint64_t biased_word(uint64_t key, double probability) noexcept nogil:
    """64 independent bits. Each compares a uniform number with `probability`, digit by digit until decided."""
    if probability >= 1:
        return ALL_ONES
    cdef uint64_t digits = <uint64_t>(probability * 18446744073709551616.0)
    cdef uint64_t undecided = ALL_ONES, below = 0, index = 0, drawn, digit
    while undecided and digits:
        drawn = random_word(key, index)
        digit = -(digits >> 63)
        below |= undecided & digit & ~drawn
        undecided &= ~(drawn ^ digit)
        digits <<= 1
        index += 1
    return below


cdef void draw_values(uint64_t key, uint64_t trial, double p, uint8_t* values, int count) noexcept nogil:
    cdef uint64_t trial_key = random_word(key, trial), free, fixed
    cdef int word, bit
    for word in range((count + 63) // 64):
        fixed = random_word(trial_key, 2 * word)
        for bit in range(min(64, count - 64 * word)):
            values[64 * word + bit] = fixed >> bit & 1
        free = biased_word(random_word(trial_key, 2 * word + 1), p)
        while free and 64 * word + lowest_bit(free) < count:
            values[64 * word + lowest_bit(free)] = FREE
            free &= free - 1


def draw_restriction(uint64_t key, uint64_t trial, double p, int count):
    cdef uint8_t[::1] values = np.empty(count, np.uint8)
    draw_values(key, trial, p, &values[0], count)
    return np.asarray(values)


def fill_uniform(uint64_t[:, ::1] rows, uint64_t key, uint64_t first_word):
    cdef Py_ssize_t row
    with nogil:
        for row in range(rows.shape[0]):
            loops.uniform_words(random_word(key, row), first_word, &rows[row, 0], rows.shape[1])


def flip_each(uint64_t[:, ::1] rows, uint64_t key, uint64_t first_word, double probability):
    cdef Py_ssize_t row, word
    cdef uint64_t row_key
    with nogil:
        for row in range(rows.shape[0]):
            row_key = random_word(key, row)
            for word in range(rows.shape[1]):
                rows[row, word] ^= biased_word(random_word(row_key, first_word + word), probability)


def flip_one(uint64_t[:, ::1] rows, uint64_t key, uint64_t first_word):
    cdef Py_ssize_t example, row
    cdef int64_t[::1] flipped = np.empty(64 * rows.shape[1], np.int64)
    with nogil:
        for example in range(flipped.shape[0]):
            # 44 random bits times at most 2^20 rows fit one word.
            row = (random_word(key, 64 * first_word + example) >> 20) * <uint64_t>rows.shape[0] >> 44
            rows[row, example >> 6] ^= <uint64_t>1 << (example & 63)
            flipped[example] = row
    return np.asarray(flipped)
