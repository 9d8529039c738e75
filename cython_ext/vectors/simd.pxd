# The vector loops of loops.h, and in `loops` those of the instruction set in use.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "loops.h" nogil:
    cpdef enum:
        LANE_INPUTS, LANE_WORDS, BLOCK_LANES, TILE_INPUTS, TILE_WORDS, SUMMARY_ROW, PAIR_HEADER, WALSH_ROW, WALSH_STRIP
        WALSH_TABLES, MOST_ACROSS_INPUTS
    cpdef enum Opcode:
        OP_ZERO, OP_LOAD, OP_STORE, OP_STORE_NOT
        OP_AND, OP_AND_NOT, OP_OR, OP_XOR, OP_MUX, OP_MUX_NOT, OP_MAJ, OP_MAJ_NOT

    ctypedef struct Instruction:
        int32_t op, target, a, b, c, row

    ctypedef struct Ports:
        const uint64_t* inputs
        uint64_t* outputs
        size_t input_stride, output_stride

    ctypedef struct PairLayer:
        const int32_t* children
        const double* slopes
        const double* variable_levels
        const double* below
        double* entries
        double* halves
        size_t variable_length, below_length, length
        double chance_false, chance_true, injected_error
        uint64_t key

    ctypedef struct Member:
        uint32_t row, pair

    ctypedef struct Loops:
        void (*evaluate)(const Instruction*, int, uint64_t*, const Ports*, size_t, int) noexcept nogil
        void (*walsh_block)(const uint8_t*, int32_t*, size_t) noexcept nogil
        void (*walsh_pass)(int32_t*, size_t, size_t, int) noexcept nogil
        void (*finish_real_walsh)(double*, size_t, size_t) noexcept nogil
        void (*walsh_strip)(const uint8_t*, size_t, int16_t*) noexcept nogil
        void (*walsh_row)(const int16_t*, size_t, int32_t*, double, double*, float*) noexcept nogil
        void (*summarise_walsh)(const int32_t*, size_t, size_t, int64_t*, int64_t*, int64_t*) noexcept nogil
        void (*mark_constant_subcubes)(const uint64_t*, int, uint32_t*, uint32_t*) noexcept nogil
        void (*deepen_subcubes)(uint32_t*, int) noexcept nogil
        void (*mark_sparing_subcubes)(uint32_t*, int) noexcept nogil
        void (*count_unmarked_subcubes)(const uint32_t*, int, bint, int64_t*) noexcept nogil
        void (*mark_high_degree_tile)(const int32_t*, int, uint32_t*) noexcept nogil
        void (*correlate)(const uint64_t*, int, int, uint64_t*, int, int, int64_t**) noexcept nogil
        void (*evaluate_polynomial)(const uint64_t*, size_t, size_t, const int32_t*, int,
                                 const double*, size_t, double*) noexcept nogil
        void (*pack_rows)(const uint8_t*, size_t, size_t, uint8_t*, size_t) noexcept nogil
        void (*unpack_rows)(const uint8_t*, size_t, uint8_t*, size_t, size_t) noexcept nogil
        void (*transpose_lane)(const uint64_t*, uint64_t*, size_t) noexcept nogil
        void (*uniform_words)(uint64_t, uint64_t, uint64_t*, size_t) noexcept nogil
        void (*pair_rows)(const PairLayer*, size_t, size_t, double*) noexcept nogil
        void (*sum_by_column)(const uint64_t*, size_t, const Member*, size_t, int32_t*) noexcept nogil
        void (*split_gains)(const int32_t*, size_t, double, double, double, double, double*) noexcept nogil
        void (*walsh_across)(const uint64_t*, size_t, int, int32_t*) noexcept nogil
        void (*count_edges)(const uint64_t*, size_t, int, bint, int32_t*) noexcept nogil
        void (*sensitivities)(const uint64_t*, size_t, int, int, uint64_t*, int64_t*) noexcept nogil
        size_t (*list_low_degree)(const uint64_t*, size_t, int, int32_t*) noexcept nogil
        void (*mark_constant_across)(const uint64_t*, int, uint64_t*) noexcept nogil
        void (*mark_sparing_across)(const uint64_t*, int, int, uint64_t*) noexcept nogil

    int find_loops(const char* name, Loops* loops)
    void fill_lookup_tables()
    uint64_t input_word(int input, size_t word)
    uint64_t random_word(uint64_t key, uint64_t index)
    bint tile_is_solved(const uint32_t* tile)

    int popcount "__builtin_popcountll"(uint64_t)
    int lowest_bit "__builtin_ctzll"(uint64_t)

cpdef enum:
    LANE_BITS = 64 * LANE_WORDS

cdef Loops loops
