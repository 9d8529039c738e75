/* What counting all restrictions needs beyond subcubes.h, whose layout this shares. */

/* The bits of a word whose subcubes have 0, 1, 2 and 3 free inputs among the word's own three. */
static const uint32_t BITS_WITH_FREE[4] = {0000033033, 0033344344, 0344400400, 0400000000};

INLINE int free_digits_of_word(int word) {
    int count = 0;
    for (int digit = 0; digit < 4; digit++) count += word_digit_is_free[digit][word] & 1;
    return count;
}

INLINE uint32_t where_fixed(uint32_t sums, int width, uint32_t mask) { return (sums & mask) + (sums >> width & mask); }
INLINE uint32_t where_free(uint32_t sums, int width, uint32_t mask) { return sums >> 2 * width & mask; }

/* Adds to counts[j] the unmarked subcubes with j free inputs. With fewer inputs than a tile has, only the
   subcubes that fix the spare ones to 0 count. `inherited` says that a marked subcube's parts are marked too. */
static TARGET void count_unmarked_subcubes(const uint32_t *tile, int inputs, int inherited, int64_t *counts) {
    const int outer = inputs > TILE_INPUTS ? inputs - TILE_INPUTS : 0;
    uint32_t counted[TILE_WORDS] = {0}, sums[MOST_DIGITS][4][TILE_WORDS];
    int subcubes = 1;
    for (int input = outer; input < inputs; input++) subcubes *= 3;
    for (int word = 0; 27 * word < subcubes; word++) counted[word] = (1u << (subcubes < 27 ? subcubes : 27)) - 1;
    memset(sums, 0, (outer + 1) * sizeof *sums);
    for (Digits digits = {0, 0}; !(digits.ones >> outer); digits = next_digits(digits), tile += TILE_WORDS) {
        prefetch_tile(tile, TILES_AHEAD);
        if (inherited && tile_is_solved(tile)) continue;
        const int free = __builtin_popcountll(digits.frees);
        for (int word = 0; word < TILE_WORDS; word++) {
            /* A popcount by halving, in threes: each digit's sums move up one place where it is free. */
            const uint32_t bits = ~tile[word] & counted[word];
            const uint32_t a0 = where_fixed(bits, 1, 0111111111), a1 = where_free(bits, 1, 0111111111);
            const uint32_t b0 = where_fixed(a0, 3, 07007007), b2 = where_free(a1, 3, 07007007);
            const uint32_t b1 = where_fixed(a1, 3, 07007007) + where_free(a0, 3, 07007007);
            sums[free][0][word] += where_fixed(b0, 9, 0777);
            sums[free][1][word] += where_fixed(b1, 9, 0777) + where_free(b0, 9, 0777);
            sums[free][2][word] += where_fixed(b2, 9, 0777) + where_free(b1, 9, 0777);
            sums[free][3][word] += where_free(b2, 9, 0777);
        }
    }
    for (int free = 0; free <= outer; free++)
        for (int i = 0; i < 4; i++)
            for (int word = 0; word < 81; word++)
                if (sums[free][i][word]) counts[free + i + free_digits_of_word(word)] += sums[free][i][word];
}

/* One tile of mark_high_degree, from the 128 values at its points. */
static TARGET void mark_high_degree_tile(const int32_t *values, int degree, uint32_t *tile) {
    int32_t top[27][81]; /* each subcube's top coefficient, by bit and word */
    static const int FIXED[16] = {0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 36, 37, 39, 40}; /* binary as ternary */
    for (int bit = 0; bit < 8; bit++) {
        int32_t *row = top[FIXED[bit]];
        for (int word = 0; word < 16; word++) row[FIXED[word]] = values[8 * word + bit];
        for (int digit = 0, stride = 1; digit < 4; digit++, stride *= 3)
            for (int rest = 0; rest < 8 >> digit; rest++)
                for (int i = 3 * stride * FIXED[rest], end = i + stride; i < end; i++)
                    row[i + 2 * stride] = row[i] - row[i + stride];
    }
    for (int digit = 0, stride = 1; digit < 3; digit++, stride *= 3)
        for (int rest = 0; rest < 4 >> digit; rest++)
            for (int i = 3 * stride * FIXED[rest], end = i + stride; i < end; i++)
                for (int word = 0; word < 81; word++) top[i + 2 * stride][word] = top[i][word] - top[i + stride][word];
    memset(tile, 0, TILE_WORDS * sizeof *tile);
    for (int bit = 0; bit < 27; bit++)
        for (int word = 0; word < 81; word++) tile[word] |= (uint32_t)(top[bit][word] != 0) << bit;
    for (int word = 0; word < 81; word++) {
        uint32_t large = 0, marks;
        for (int i = 0; i < 4; i++) large |= i + free_digits_of_word(word) >= degree ? BITS_WITH_FREE[i] : 0;
        marks = tile[word] & large;
        marks |= (marks << 1 | marks << 2) & 0444444444;
        marks |= (marks << 3 | marks << 6) & 0700700700;
        tile[word] = marks | ((marks << 9 | marks << 18) & 0777000000);
    }
    for (int stride = 1; stride < 81; stride *= 3)
        for (int first = 0; first < 81; first += 3 * stride)
            for (int i = first; i < first + stride; i++) tile[i + 2 * stride] |= tile[i] | tile[i + stride];
}
