/* Many small truth tables at once, with one function in each element of a vector.

   The tables lie one after another, and one of fewer than six inputs repeats to fill its word. */
enum { VECTOR_WORDS = VECTOR_BYTES / 8 };

INLINE size_t words_of_table(int inputs) { return inputs > 6 ? (size_t)1 << (inputs - 6) : 1; }

/* sums[S * WALSH_TABLES + f] gets 2^n times coefficient S of table f. There are at most WALSH_TABLES tables. */
static TARGET void walsh_across(const uint64_t *tables, size_t count, int inputs, int32_t *restrict sums) {
    enum { WIDTH = VECTOR_BYTES / sizeof(int32_t) };
    const size_t rows = (size_t)1 << inputs, words = words_of_table(inputs), at_once = rows < 32 ? rows : 32;
    for (size_t first = 0; first < rows; first += 32) {
        int32_t pieces[WALSH_TABLES] = {0};
        for (size_t f = 0; f < count; f++) pieces[f] = (int32_t)(tables[f * words + first / 64] >> first % 64);
        for (int f = 0; f < WALSH_TABLES; f += WIDTH) {
            Sums bits = *(Sums *)(pieces + f);
            for (size_t row = first; row < first + at_once; row++, bits >>= 1)
                *(Sums *)(sums + row * WALSH_TABLES + f) = -(bits & 1) | 1;
        }
    }
    finish_walsh(sums, rows * WALSH_TABLES, WALSH_TABLES);
}

/* edges[i * count + f] gets the edges along input i on which table f changes, or with `only_falling` turns false. */
static TARGET void count_edges(const uint64_t *tables, size_t count, int inputs, int only_falling,
                               int32_t *restrict edges) {
    const size_t words = words_of_table(inputs);
    const uint64_t may_rise = only_falling ? 0 : UINT64_MAX;
    const uint64_t rows = inputs < 6 ? ((uint64_t)1 << (1 << inputs)) - 1 : UINT64_MAX;
    for (int input = 0; input < inputs; input++, edges += count) {
        const size_t step = input < 6 ? 0 : (size_t)1 << (input - 6);
        const int shift = input < 6 ? 1 << input : 0;
        memset(edges, 0, count * sizeof *edges);
        for (size_t word = 0; word < words; word++) {
            const uint64_t where_false = rows & ~input_word(input, word);
            if (!where_false) continue;
            for (size_t f = 0; f < count; f++) {
                const uint64_t low = tables[f * words + word], high = tables[f * words + word + step] >> shift;
                edges[f] += __builtin_popcountll((low ^ high) & (low | may_rise) & where_false);
            }
        }
    }
}

/* Adds a bit to each row's counter, which is bit-sliced and is known to need no more than `digits` digits. */
INLINE void count_up(Bits *counter, Bits carry, const int digits) {
    _Pragma("GCC unroll 5") for (int digit = 0; digit < digits; digit++) {
        const Bits next = counter[digit] & carry;
        counter[digit] ^= carry;
        carry = next;
    }
}

/* The greatest sensitivity among some rows of one word of the tables. */
INLINE Bits word_sensitivity(const Bits *tables, size_t word, int inputs, Bits among, const int digits) {
    const Bits here = tables[word];
    Bits counter[5] = {{0}}, greatest = {0};
    _Pragma("GCC unroll 6") for (int input = 0; input < 6; input++) {
        const Bits changes = (here ^ here >> (1 << input)) & ~INPUT_PATTERN[input];
        count_up(counter, changes | changes << (1 << input), input < 1 ? 1 : input < 3 ? 2 : 3);
    }
    for (int input = 6; input < inputs; input++)
        count_up(counter, here ^ tables[word ^ (size_t)1 << (input - 6)], digits);
    _Pragma("GCC unroll 5") for (int digit = digits - 1; digit >= 0; digit--) {
        const Bits has_none = (Bits)((among & counter[digit]) == 0);
        among &= counter[digit] | has_none;
        greatest = 2 * greatest + 1 + has_none;
    }
    return greatest;
}

/* Bit b of `values` says that the rows of value b count. `scratch` holds LANE_WORDS tables. */
static TARGET void sensitivities(const uint64_t *tables, size_t count, int inputs, int values, uint64_t *scratch,
                                 int64_t *greatest) {
    const size_t words = words_of_table(inputs);
    const uint64_t if_false = -(uint64_t)(values & 1), if_true = -(uint64_t)(values >> 1);
    for (size_t first = 0; first < count; first += VECTOR_WORDS) {
        const size_t width = count - first < VECTOR_WORDS ? count - first : VECTOR_WORDS;
        const Bits *group = (const Bits *)(tables + first);
        if (words > 1 || width < VECTOR_WORDS) {
            for (size_t f = 0; f < width; f++)
                for (size_t word = 0; word < words; word++)
                    scratch[word * VECTOR_WORDS + f] = tables[(first + f) * words + word];
            group = (const Bits *)scratch;
        }
        Bits best = {0};
        for (size_t word = 0; word < words; word++) {
            const Bits among = (group[word] & if_true) | (~group[word] & if_false);
            const Bits here = inputs < 8 ? word_sensitivity(group, word, inputs, among, 3)
                                         : word_sensitivity(group, word, inputs, among, 5);
            best ^= (best ^ here) & (Bits)((Sums)here > (Sums)best);
        }
        if (width == VECTOR_WORDS) *(Bits *)(greatest + first) = best;
        else for (size_t f = 0; f < width; f++) greatest[first + f] = best[f];
    }
}

/* Lists the tables whose top coefficient is 0, and returns their number. All others have full degree and depth. */
static TARGET size_t list_low_degree(const uint64_t *tables, size_t count, int inputs, int32_t *restrict listed) {
    const size_t words = words_of_table(inputs);
    uint64_t parity = 0;
    size_t found = 0;
    for (int input = 0; input < inputs && input < 6; input++) parity ^= INPUT_PATTERN[input];
    for (size_t f = 0; f < count; f++) {
        size_t differences = 0;
        for (size_t word = 0; word < words; word++)
            differences += __builtin_popcountll(tables[f * words + word] ^ parity ^ -(uint64_t)__builtin_parityll(word));
        listed[found] = (int32_t)f;
        found += differences == 32 * words;
    }
    return found;
}

/* The next two are the dynamic programme of subcubes.h, with a lane for each subcube and a bit for each function.
   `rows` has a lane for each row of the tables. */
enum { LANE_VECTORS = LANE_WORDS / VECTOR_WORDS };
typedef struct { Bits part[LANE_VECTORS]; } __attribute__((may_alias)) Functions;
static const size_t POWER_OF_THREE[] = {1, 3, 9, 27, 81, 243, 729, 2187, 6561};

static TARGET void mark_constant_across(const uint64_t *rows, int inputs, uint64_t *constant) {
    const Functions *values = (const Functions *)rows;
    Functions *here = (Functions *)constant;
    for (Digits digits = {0, 0}; !(digits.ones >> inputs); digits = next_digits(digits), here++) {
        if (!digits.frees) {
            memset(here, 0xFF, sizeof *here);
            continue;
        }
        const int input = __builtin_ctzll(digits.frees);
        const Functions *high = here - POWER_OF_THREE[input], *low = high - POWER_OF_THREE[input];
        const Functions *low_value = values + digits.ones, *high_value = low_value + ((size_t)1 << input);
        for (int i = 0; i < LANE_VECTORS; i++)
            here->part[i] = low->part[i] & high->part[i] & ~(low_value->part[i] ^ high_value->part[i]);
    }
}

/* Marks the subcubes on which some tree always leaves `spared` inputs unasked. Those with fewer stay unwritten. */
static TARGET void mark_sparing_across(const uint64_t *constant, int inputs, int spared, uint64_t *marks) {
    Functions *here = (Functions *)marks;
    for (Digits digits = {0, 0}; !(digits.ones >> inputs); digits = next_digits(digits), here++) {
        const int free = __builtin_popcountll(digits.frees);
        if (free == spared) *here = ((const Functions *)constant)[here - (Functions *)marks];
        if (free <= spared) continue;
        Functions marked = {{{0}}};
        for (size_t left = digits.frees; left; left &= left - 1) {
            const size_t stride = POWER_OF_THREE[__builtin_ctzll(left)];
            const Functions *high = here - stride, *low = high - stride;
            for (int i = 0; i < LANE_VECTORS; i++) marked.part[i] |= low->part[i] & high->part[i];
        }
        for (int i = 0; i < LANE_VECTORS; i++) here->part[i] = marked.part[i];
    }
}
