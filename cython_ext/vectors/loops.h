/* The vector loops. Each is written once, in loops/, and compiled once per instruction set. */
#ifndef LMN_LOOPS_H
#define LMN_LOOPS_H

#include <stddef.h>
#include <stdint.h>

enum {
    LANE_INPUTS = 9,   /* a lane is 2^9 bits on every instruction set, so results never depend on it */
    LANE_WORDS = 8,
    BLOCK_LANES = 8,   /* the most lanes that one pass over a program evaluates */
    TILE_INPUTS = 7,   /* a tile holds one bit for each of the 3^7 subcubes of seven inputs */
    TILE_WORDS = 96,   /* 81 words of 27 bits, padded to whole vectors */
    SUMMARY_ROW = 256, /* coefficients that summarise_walsh treats as one row */
    WALSH_ROW = 1 << 15, WALSH_STRIP = 256,
    WALSH_TABLES = 16, /* the small tables that walsh_across transforms at once */
    MOST_ACROSS_INPUTS = 8, /* of tables whose subcubes get a lane each */
    PAIR_HEADER = 3    /* the numbers in a pair's entry that come before its levels */
};

typedef enum Opcode {
    OP_ZERO, OP_LOAD, OP_STORE, OP_STORE_NOT,
    OP_AND, OP_AND_NOT, OP_OR, OP_XOR, OP_MUX, OP_MUX_NOT, OP_MAJ, OP_MAJ_NOT
} Opcode;

/* `target`, `a`, `b` and `c` are scratch slots. The _NOT forms negate their last operand.
   `row` is the input that OP_LOAD reads, or the output that OP_STORE writes. */
typedef struct { int32_t op, target, a, b, c, row; } Instruction;

/* Rows of words. Without `inputs`, example number j is the binary form of j, as in a truth table. */
typedef struct {
    const uint64_t *inputs;
    uint64_t *outputs;
    size_t input_stride, output_stride;
} Ports;

/* A layer of a decision diagram has an entry for each pair of nodes u >= v, at place u (u + 1) / 2 + v. It holds
   Pr[u != v]; Pr[u == v]; the outcomes, with bit 2a + b set if some input gives u = a and v = b; and, for each level
   from 1 to `length`, the sum of the products of their coefficients. Level 0 is kept apart, in `slopes`, where it
   cannot drown the others. */
typedef struct {
    const int32_t *children;       /* two literals for each node */
    const double *slopes;          /* for each node, half the difference of its children's means */
    const double *variable_levels; /* the weights of the tested variable, from level 1 on */
    const double *below;
    double *entries;
    double *halves;                /* for each node, the header of an entry for its two children */
    size_t variable_length, below_length, length;
    double chance_false, chance_true;
    double injected_error; /* each entry's levels get a random relative error of up to this, from the stream `key` */
    uint64_t key;
} PairLayer;

/* An example at a node of a growing tree. `pair` is 2^16 times its gradient plus its hessian, each of 8 bits. */
typedef struct { uint32_t row, pair; } Member;

typedef struct {
    void (*evaluate)(const Instruction *, int, uint64_t *, const Ports *, size_t, int);
    void (*walsh_block)(const uint8_t *, int32_t *, size_t);
    void (*walsh_pass)(int32_t *, size_t, size_t, int);
    void (*finish_real_walsh)(double *, size_t, size_t);
    void (*walsh_strip)(const uint8_t *, size_t, int16_t *);
    void (*walsh_row)(const int16_t *, size_t, int32_t *, double, double *, float *);
    void (*summarise_walsh)(const int32_t *, size_t, size_t, int64_t *, int64_t *, int64_t *);
    void (*mark_constant_subcubes)(const uint64_t *, int, uint32_t *, uint32_t *);
    void (*deepen_subcubes)(uint32_t *, int);
    void (*mark_sparing_subcubes)(uint32_t *, int);
    void (*count_unmarked_subcubes)(const uint32_t *, int, int, int64_t *);
    void (*mark_high_degree_tile)(const int32_t *, int, uint32_t *);
    void (*correlate)(const uint64_t *, int, int, uint64_t *, int, int, int64_t **);
    void (*evaluate_polynomial)(const uint64_t *, size_t, size_t, const int32_t *, int,
                                const double *, size_t, double *);
    void (*pack_rows)(const uint8_t *, size_t, size_t, uint8_t *, size_t);
    void (*unpack_rows)(const uint8_t *, size_t, uint8_t *, size_t, size_t);
    void (*transpose_lane)(const uint64_t *, uint64_t *, size_t);
    void (*uniform_words)(uint64_t, uint64_t, uint64_t *, size_t);
    void (*pair_rows)(const PairLayer *, size_t, size_t, double *);
    void (*sum_by_column)(const uint64_t *, size_t, const Member *, size_t, int32_t *);
    void (*split_gains)(const int32_t *, size_t, double, double, double, double, double *);
    void (*walsh_across)(const uint64_t *, size_t, int, int32_t *);
    void (*count_edges)(const uint64_t *, size_t, int, int, int32_t *);
    void (*sensitivities)(const uint64_t *, size_t, int, int, uint64_t *, int64_t *);
    size_t (*list_low_degree)(const uint64_t *, size_t, int, int32_t *);
    void (*mark_constant_across)(const uint64_t *, int, uint64_t *);
    void (*mark_sparing_across)(const uint64_t *, int, int, uint64_t *);
} Loops;

extern const Loops baseline_loops, avx2_loops, avx512_loops;

/* Fills `loops` and returns 1 if this processor runs the named instruction set. */
int find_loops(const char *name, Loops *loops);

/* Lookup tables that every instruction set shares; fill_lookup_tables runs once, at import. */
void fill_lookup_tables(void);
extern int32_t walsh_of_byte[256][8];
extern int16_t half_walsh[2][256][16]; /* half of what the low, or the high, of two bytes adds to their transform */
extern uint32_t true_subcubes_of_byte[256];
extern uint32_t word_digit_is_free[4][TILE_WORDS];

static const uint64_t INPUT_PATTERN[6] = {
    0xAAAAAAAAAAAAAAAAu, 0xCCCCCCCCCCCCCCCCu, 0xF0F0F0F0F0F0F0F0u,
    0xFF00FF00FF00FF00u, 0xFFFF0000FFFF0000u, 0xFFFFFFFF00000000u};

/* Word `word` of the truth table of input `input`. */
static inline uint64_t input_word(int input, size_t word) {
    return input < 6 ? INPUT_PATTERN[input] : -(uint64_t)(word >> (input - 6) & 1);
}

/* Element `index` of the SplitMix64 stream that starts at `key`. Random access is what makes a seed's
   result independent of how the work is cut up. */
static inline uint64_t random_word(uint64_t key, uint64_t index) {
    uint64_t z = key + (index + 1) * 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

/* Whether the subcube that leaves all of a tile's inputs free is marked. */
static inline int tile_is_solved(const uint32_t *tile) { return tile[80] >> 26 & 1; }

#endif
