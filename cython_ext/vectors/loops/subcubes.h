/* Decision-tree depth over all 3^n subcubes, one bit each: after k rounds a subcube is marked if the
   function's depth on it is at most k.

   A subcube is a ternary number whose digit i is input i's value, or 2 where it is free. Digits 0-2 choose
   a bit, digits 3-6 a word of a tile, and the `outer` remaining digits a tile. */
typedef VECTOR_OF(uint32_t) Marks;
enum { TILE_VECTORS = TILE_WORDS * 4 / VECTOR_BYTES, MARK_WORDS = VECTOR_BYTES / 4, MOST_DIGITS = 32 };

/* A tile's number: the outer digits that are 1, and those that are 2. */
typedef struct { size_t ones, frees; } Digits;

INLINE Digits next_digits(Digits now) {
    const size_t digit = ~now.frees & (now.frees + 1);
    return (Digits){now.ones ^ digit, (now.frees & ~(digit - 1)) | (now.ones & digit)};
}

/* The tiles of 18 inputs outgrow the cache, and the processor does not foresee a walk that skips some. Asking for an
   address outside them is harmless. */
enum { TILES_AHEAD = 6, FIRST_FAR_DIGIT = 6, LINE_WORDS = 16 };

INLINE void prefetch_tile(const uint32_t *tile, ptrdiff_t tiles_away) {
    const uintptr_t address = (uintptr_t)tile + tiles_away * TILE_WORDS * sizeof *tile;
    for (int word = 0; word < TILE_WORDS; word += LINE_WORDS) __builtin_prefetch((uint32_t *)address + word);
}

/* The subcubes of seven inputs on which 16 bytes of a truth table, XORed with `flip`, are all true. */
INLINE void mark_true_subcubes(const uint8_t *bytes, uint8_t flip, uint32_t *tile) {
    memset(tile + 81, 0, (TILE_WORDS - 81) * sizeof *tile);
    for (int d = 0; d < 2; d++) {
        uint32_t *cube = tile + 27 * d;
        for (int c = 0; c < 2; c++) {
            uint32_t *square = cube + 9 * c;
            for (int b = 0; b < 2; b++) {
                uint32_t *edge = square + 3 * b;
                for (int a = 0; a < 2; a++) edge[a] = true_subcubes_of_byte[*bytes++ ^ flip];
                edge[2] = edge[0] & edge[1];
            }
            for (int i = 0; i < 3; i++) square[6 + i] = square[i] & square[3 + i];
        }
        for (int i = 0; i < 9; i++) cube[18 + i] = cube[i] & cube[9 + i];
    }
    for (int i = 0; i < 27; i++) tile[54 + i] = tile[i] & tile[27 + i];
}

/* Marks the subcubes of depth 0. `true_tiles` is scratch for 2^outer tiles. */
static TARGET void mark_constant_subcubes(const uint64_t *table, int outer, uint32_t *tile, uint32_t *true_tiles) {
    for (Digits digits = {0, 0}; !(digits.ones >> outer); digits = next_digits(digits), tile += TILE_WORDS) {
        const size_t ones = digits.ones, frees = digits.frees;
        uint32_t *true_at_corner = true_tiles + ones * TILE_WORDS;
        if (!frees) {
            const uint8_t *bytes = (const uint8_t *)(table + 2 * ones);
            mark_true_subcubes(bytes, 0, true_at_corner);
            mark_true_subcubes(bytes, 0xFF, tile);
            for (int i = 0; i < TILE_WORDS; i++) tile[i] |= true_at_corner[i];
        } else {
            /* Constant on both halves, and with the same value, which each half takes at its corner. */
            size_t stride = TILE_WORDS, digit = 1;
            for (; !(frees & digit); digit *= 2) stride *= 3;
            const Marks *low = (Marks *)(tile - 2 * stride), *high = (Marks *)(tile - stride);
            const Marks *low_value = (Marks *)true_at_corner;
            const Marks *high_value = (Marks *)(true_at_corner + digit * TILE_WORDS);
            for (int i = 0; i < TILE_VECTORS; i++)
                ((Marks *)tile)[i] = low[i] & high[i] & ~(low_value[i] ^ high_value[i]);
        }
    }
}

/* A tile's marks, and those of the subcubes that one of its seven inputs splits into two marked halves. */
INLINE void split_within_tile(const uint32_t *tile, Marks *next) {
    for (int i = 0; i < TILE_VECTORS; i++) {
        const uint32_t *words = tile + i * MARK_WORDS;
        const Marks now = *(Marks *)words;
        next[i] = now | (now << 1 & now << 2 & 0444444444) | (now << 3 & now << 6 & 0700700700) |
                  (now << 9 & now << 18 & 0777000000);
        for (int digit = 0, stride = 1; digit < 4; digit++, stride *= 3)
            next[i] |= *(Marks *)(words - stride) & *(Marks *)(words - 2 * stride) &
                       ((Marks *)word_digit_is_free[digit])[i];
    }
}

/* Adds to `next` the subcubes that one of the outer digits in `frees` splits into two marked halves. */
INLINE void split_across_tiles(const uint32_t *tile, size_t frees, const size_t *strides, int ahead, Marks *next) {
    for (; frees; frees &= frees - 1) {
        const size_t stride = strides[__builtin_ctzll(frees)];
        if (__builtin_ctzll(frees) >= FIRST_FAR_DIGIT) {
            prefetch_tile(tile - stride, ahead);
            prefetch_tile(tile - 2 * stride, ahead);
        }
        for (int i = 0; i < TILE_VECTORS; i++)
            next[i] |= ((Marks *)(tile - stride))[i] & ((Marks *)(tile - 2 * stride))[i];
    }
}

/* One round: marks each subcube that some free input splits into two marked halves. Halves have lower
   numbers, so counting down works in place. One readable tile must precede `tiles`. */
static TARGET void deepen_subcubes(uint32_t *tiles, int outer) {
    size_t strides[MOST_DIGITS] = {TILE_WORDS}, ones = 0, frees = ((size_t)1 << outer) - 1;
    for (int digit = 0; digit < outer; digit++) strides[digit + 1] = 3 * strides[digit];
    for (uint32_t *tile = tiles + strides[outer] - TILE_WORDS;; tile -= TILE_WORDS) {
        prefetch_tile(tile, -TILES_AHEAD);
        if (!tile_is_solved(tile)) {
            Marks next[TILE_VECTORS];
            split_within_tile(tile, next);
            split_across_tiles(tile, frees, strides, -TILES_AHEAD, next);
            for (int i = 0; i < TILE_VECTORS; i++) ((Marks *)tile)[i] = next[i];
        }
        if (tile == tiles) return;
        const size_t digit = (ones | frees) & -(ones | frees); /* count down in ternary */
        ones ^= digit;
        frees = (frees & ~digit) | (digit - 1);
    }
}

/* From the marks of depth 0, in one pass: those of the subcubes that are not evasive, where some tree always leaves a
   free input unasked. They are constant and more than a point, or split into two such halves. */
static TARGET void mark_sparing_subcubes(uint32_t *tile, int outer) {
    size_t strides[MOST_DIGITS] = {TILE_WORDS};
    for (int digit = 0; digit < outer; digit++) strides[digit + 1] = 3 * strides[digit];
    for (Digits digits = {0, 0}; !(digits.ones >> outer); digits = next_digits(digits), tile += TILE_WORDS) {
        for (int word = 0; word < TILE_WORDS && !digits.frees; word++) {
            uint32_t has_free_input = 0444444444 | 0700700700 | 0777000000;
            for (int digit = 0; digit < 4; digit++) has_free_input |= word_digit_is_free[digit][word];
            tile[word] &= has_free_input;
        }
        prefetch_tile(tile, TILES_AHEAD);
        Marks next[TILE_VECTORS];
        memcpy(next, tile, sizeof next);
        split_across_tiles(tile, digits.frees, strides, TILES_AHEAD, next);
        for (int round = 0; round < TILE_INPUTS; round++) {
            memcpy(tile, next, sizeof next);
            split_within_tile(tile, next);
        }
        memcpy(tile, next, sizeof next);
    }
}
