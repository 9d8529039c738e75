/* Compiles every loop for one instruction set. The including file defines LOOPS, VECTOR_BYTES, TARGET
   and POPCOUNT_TARGET. */
#include <string.h>

#include "../loops.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
/* With `aligned` before `may_alias`, GCC 15 for Arm crashes on a vector that is passed by value. */
#define VECTOR_OF(type) __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(sizeof(type)))) type

#include "evaluate.h"
#include "examples.h"
#include "pairs.h"
#include "popcount.h"
#include "polynomial.h" /* after popcount.h */
#include "splits.h"
#include "subcubes.h"
#include "census.h" /* after subcubes.h */
#include "walsh.h" /* after polynomial.h */
#include "many.h" /* after subcubes.h and walsh.h */

const Loops LOOPS = {
    .evaluate = evaluate,
    .walsh_block = walsh_block,
    .walsh_pass = walsh_pass,
    .finish_real_walsh = finish_real_walsh,
    .walsh_strip = walsh_strip,
    .walsh_row = walsh_row,
    .summarise_walsh = summarise_walsh,
    .mark_constant_subcubes = mark_constant_subcubes,
    .deepen_subcubes = deepen_subcubes,
    .mark_sparing_subcubes = mark_sparing_subcubes,
    .count_unmarked_subcubes = count_unmarked_subcubes,
    .mark_high_degree_tile = mark_high_degree_tile,
    .correlate = correlate,
    .evaluate_polynomial = evaluate_polynomial,
    .pack_rows = pack_rows,
    .unpack_rows = unpack_rows,
    .transpose_lane = transpose_lane,
    .uniform_words = uniform_words,
    .pair_rows = pair_rows,
    .sum_by_column = sum_by_column,
    .split_gains = split_gains,
    .walsh_across = walsh_across,
    .count_edges = count_edges,
    .sensitivities = sensitivities,
    .list_low_degree = list_low_degree,
    .mark_constant_across = mark_constant_across,
    .mark_sparing_across = mark_sparing_across,
};
