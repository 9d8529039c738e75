/* The Walsh-Hadamard transform of a truth table, in exact integers: entry S is 2^n times coefficient S. */
enum { FIRST_LEVEL_CACHE_SUMS = 1 << 12 };

typedef VECTOR_OF(int32_t) Sums;
typedef VECTOR_OF(int16_t) Halves;

/* Up to four stages among 2^stages vectors. The loops must be unrolled, or the vectors would not stay in registers. */
#define IN_REGISTERS(Vector, held, stages)                                \
    _Pragma("GCC unroll 4") for (int stage = 0; stage < stages; stage++)  \
        _Pragma("GCC unroll 16") for (int i = 0; i < 1 << stages; i++)    \
            if (!(i >> stage & 1)) {                                      \
                const Vector low = held[i], high = held[i | 1 << stage];  \
                held[i] = low + high;                                     \
                held[i | 1 << stage] = low - high;                        \
            }

/* The same stages for each type of number.

   `pass` does one to three stages, in registers, on `count` columns of 2^stages rows that lie `stride` apart.
   `finish` completes the transform of `size` entries, in which each run of `stride` is transformed already. */
#define WALSH_STAGES(type, Vector, butterflies, pass, finish)                                               \
    INLINE void butterflies(type *sums, size_t stride, size_t count, const int stages) {                    \
        const int ways = 1 << stages;                                                                       \
        for (size_t at = 0; at < count; at += VECTOR_BYTES / sizeof(type)) {                                \
            Vector held[16];                                                                                \
            for (int i = 0; i < ways; i++) held[i] = *(Vector *)(sums + at + i * stride);                   \
            IN_REGISTERS(Vector, held, stages)                                                              \
            for (int i = 0; i < ways; i++) *(Vector *)(sums + at + i * stride) = held[i];                   \
        }                                                                                                   \
    }                                                                                                       \
    static TARGET void pass(type *sums, size_t stride, size_t count, int stages) {                          \
        if (stages == 3) butterflies(sums, stride, count, 3);                                               \
        else if (stages == 2) butterflies(sums, stride, count, 2);                                          \
        else butterflies(sums, stride, count, 1);                                                           \
    }                                                                                                       \
    INLINE void finish(type *sums, size_t size, size_t stride) {                                            \
        while (stride < size) {                                                                             \
            const int stages = size / stride >= 8 ? 3 : size / stride == 4 ? 2 : 1;                         \
            for (size_t at = 0; at < size; at += stride << stages) pass(sums + at, stride, stride, stages); \
            stride <<= stages;                                                                              \
        }                                                                                                   \
    }

WALSH_STAGES(int32_t, Sums, butterflies, walsh_pass, finish_walsh)
WALSH_STAGES(int16_t, Halves, short_butterflies, short_pass, finish_short)
WALSH_STAGES(double, Reals, real_butterflies, real_pass, finish_real_walsh)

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

/* A large table is read as `rows` rows of WALSH_ROW bits. The stages across the rows would be bound by memory, so they
   come first, while half of each sum still fits 16 bits. This does them, and the lowest five, on one strip of columns.
   The strip is stored in one piece, so that it stays in the cache. There are at least eight rows. */
static TARGET void walsh_strip(const uint8_t *bits, size_t rows, int16_t *restrict strip) {
    enum { GROUP = 64 }; /* rows that stay in the first-level cache */
    const size_t group = rows < GROUP ? rows : GROUP;
    for (size_t first = 0; first < rows; first += group) {
        for (size_t row = first; row < first + group; row++) {
            if (row + 8 < rows) __builtin_prefetch(bits + (row + 8) * WALSH_ROW / 8);
            for (int at = 0; at < WALSH_STRIP; at += 32) {
                const uint8_t *four = bits + (row * WALSH_ROW + at) / 8;
                const int16_t *a = half_walsh[0][four[0]], *b = half_walsh[1][four[1]];
                const int16_t *c = half_walsh[0][four[2]], *d = half_walsh[1][four[3]];
                int16_t *sums = strip + row * WALSH_STRIP + at;
                for (int i = 0; i < 16; i++) sums[i] = a[i] + b[i] + (c[i] + d[i]);
                for (int i = 0; i < 16; i++) sums[16 + i] = a[i] + b[i] - (c[i] + d[i]);
            }
        }
        finish_short(strip + first * WALSH_STRIP, group * WALSH_STRIP, WALSH_STRIP);
    }
    finish_short(strip, rows * WALSH_STRIP, group * WALSH_STRIP);
}

/* Widens what one strip holds of a row, and does the three stages that are left within it. */
INLINE void widen_piece(const int16_t *restrict halves, int32_t *restrict sums) {
    enum { WIDTH = VECTOR_BYTES / sizeof(int32_t), STRIDE = WALSH_STRIP / 8 };
    for (int at = 0; at < STRIDE; at += WIDTH) {
        Sums held[8];
        _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++) {
            Sums wide;
            for (int j = 0; j < WIDTH; j++) wide[j] = halves[at + i * STRIDE + j];
            held[i] = wide + wide;
        }
        IN_REGISTERS(Sums, held, 3)
        for (int i = 0; i < 8; i++) *(Sums *)(sums + at + i * STRIDE) = held[i];
    }
}

/* A row's last three stages. Floats are as wide as sums, so they go to memory straight from the registers. */
INLINE void finish_as_floats(const int32_t *restrict sums, float factor, float *restrict floats) {
    typedef VECTOR_OF(float) Floats;
    for (int at = 0; at < FIRST_LEVEL_CACHE_SUMS; at += VECTOR_BYTES / sizeof(int32_t)) {
        Sums held[8];
        for (int i = 0; i < 8; i++) held[i] = *(const Sums *)(sums + at + i * FIRST_LEVEL_CACHE_SUMS);
        IN_REGISTERS(Sums, held, 3)
        for (int i = 0; i < 8; i++)
            *(Floats *)(floats + at + i * FIRST_LEVEL_CACHE_SUMS) = __builtin_convertvector(held[i], Floats) * factor;
    }
}

/* The stages that are left after walsh_strip, on one row, whose pieces lie `spacing` apart. Where `doubles` or `floats`
   is given, it gets the sums times `factor`. */
static TARGET void walsh_row(const int16_t *restrict halves, size_t spacing, int32_t *restrict sums, double factor,
                             double *restrict doubles, float *restrict floats) {
    enum { PIECES = WALSH_ROW / WALSH_STRIP, CACHED_PIECES = FIRST_LEVEL_CACHE_SUMS / WALSH_STRIP, AHEAD = 4 };
    for (size_t first = 0; first < PIECES; first += CACHED_PIECES) {
        for (size_t piece = first; piece < first + CACHED_PIECES; piece++) {
            const int16_t *later = halves + (piece + AHEAD) % PIECES * spacing;
            for (int at = 0; at < WALSH_STRIP; at += 64 / sizeof(int16_t)) __builtin_prefetch(later + at);
            widen_piece(halves + piece * spacing, sums + piece * WALSH_STRIP);
        }
        butterflies(sums + first * WALSH_STRIP, WALSH_STRIP, WALSH_STRIP, 4);
    }
    if (floats) {
        finish_as_floats(sums, factor, floats);
        return;
    }
    butterflies(sums, FIRST_LEVEL_CACHE_SUMS, FIRST_LEVEL_CACHE_SUMS, 3);
    if (doubles) for (int i = 0; i < WALSH_ROW; i++) doubles[i] = sums[i] * factor;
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
