/* The Walsh-Hadamard transform of a truth table, in exact integers: entry S is 2^n times coefficient S. */
typedef VECTOR_OF(int32_t) Sums;
enum { SUM_WIDTH = VECTOR_BYTES / 4, FIRST_LEVEL_CACHE_SUMS = 1 << 12 };

INLINE void butterflies(int32_t *sums, size_t stride, size_t count, const int stages) {
    const int ways = 1 << stages;
    for (size_t at = 0; at < count; at += SUM_WIDTH) {
        Sums held[8];
        for (int i = 0; i < ways; i++) held[i] = *(Sums *)(sums + at + i * stride);
        for (int stage = 0; stage < stages; stage++)
            for (int i = 0; i < ways; i++)
                if (!(i >> stage & 1)) {
                    const Sums low = held[i], high = held[i | 1 << stage];
                    held[i] = low + high;
                    held[i | 1 << stage] = low - high;
                }
        for (int i = 0; i < ways; i++) *(Sums *)(sums + at + i * stride) = held[i];
    }
}

/* One to three stages, in registers, on `count` columns of 2^stages rows that lie `stride` apart. */
static TARGET void walsh_pass(int32_t *sums, size_t stride, size_t count, int stages) {
    if (stages == 3) butterflies(sums, stride, count, 3);
    else if (stages == 2) butterflies(sums, stride, count, 2);
    else butterflies(sums, stride, count, 1);
}

/* Finishes the transform of `size` entries, in which each run of `stride` is transformed already. */
INLINE void finish_walsh(int32_t *sums, size_t size, size_t stride) {
    while (stride < size) {
        const int stages = size / stride >= 8 ? 3 : size / stride == 4 ? 2 : 1;
        for (size_t at = 0; at < size; at += stride << stages) walsh_pass(sums + at, stride, stride, stages);
        stride <<= stages;
    }
}

/* The whole transform of `size` bits, a power of two that is at least 16. */
static TARGET void walsh_block(const uint8_t *bits, int32_t *restrict sums, size_t size) {
    const size_t piece = size < FIRST_LEVEL_CACHE_SUMS ? size : FIRST_LEVEL_CACHE_SUMS;
    for (size_t first = 0; first < size; first += piece) {
        for (size_t at = first; at < first + piece; at += 16) {
            const int32_t *low = walsh_of_byte[bits[at / 8]], *high = walsh_of_byte[bits[at / 8 + 1]];
            for (int i = 0; i < 8; i++) sums[at + i] = low[i] + high[i];
            for (int i = 0; i < 8; i++) sums[at + 8 + i] = low[i] - high[i];
        }
        finish_walsh(sums + first, piece, 16);
    }
    finish_walsh(sums, size, piece);
}

/* Reads rows `first` to `last` of the transform once. Adds each square to squares[inputs in the row's
   number][column], and gives each row's sum of squares and its best rank: 32 * magnitude - inputs in the
   set, which puts larger coefficients first and, among equals, smaller sets. */
static TARGET void summarise_walsh(const int32_t *sums, size_t first, size_t last, int64_t *restrict squares,
                                   int64_t *row_squares, int64_t *row_ranks) {
    int64_t column_level[SUMMARY_ROW];
    for (int i = 0; i < SUMMARY_ROW; i++) column_level[i] = __builtin_popcount(i);
    for (size_t row = first; row < last; row++) {
        const int level = __builtin_popcountll(row);
        int64_t total = 0, best = -32;
        for (int i = 0; i < SUMMARY_ROW; i++) {
            const int32_t sum = sums[row * SUMMARY_ROW + i];
            const uint32_t magnitude = sum < 0 ? -sum : sum;
            const int64_t square = (uint64_t)magnitude * magnitude, rank = 32 * (int64_t)magnitude - column_level[i];
            squares[level * SUMMARY_ROW + i] += square;
            total += square;
            best = rank > best ? rank : best;
        }
        row_squares[row] = total;
        row_ranks[row] = best - level;
    }
}
