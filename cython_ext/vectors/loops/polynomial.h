/* The learner's two loops over bit-sliced examples: estimating coefficients and summing them up again. */

/* Extends a set by every input from `first` on, and adds to **counts the number of examples on which the
   extended set's parity differs from the label. `prefix` holds label XOR parity of the set so far, followed
   by room for `levels` more rows. counts[k] advances through the sets that are k inputs larger, in
   lexicographic order. */
static POPCOUNT_TARGET void correlate(const uint64_t *columns, int first, int inputs, uint64_t *prefix,
                                      int words, int levels, int64_t **counts) {
    words &= -LANE_WORDS; /* true already; tells the vectoriser that there is no remainder */
    int64_t *count = *counts;
    *counts += inputs - first;
    for (int input = first; input < inputs; input++) {
        const uint64_t *column = columns + (size_t)input * words;
        *count++ += count_different_bits(prefix, column, words);
        if (levels > 1 && input + 1 < inputs) {
            for (int i = 0; i < words; i++) prefix[words + i] = prefix[i] ^ column[i];
            correlate(columns, input + 1, inputs, prefix + words, words, levels - 1, counts + 1);
        }
    }
}

typedef VECTOR_OF(double) Reals;

/* Adds weight * (-1)^parity to each example's total, for `terms` sets of `size` inputs. Every example is
   summed in the order of the terms, so rounding does not depend on the vector width. */
static TARGET void evaluate_polynomial(const uint64_t *columns, size_t stride, size_t words, const int32_t *sets,
                                       int size, const double *weights, size_t terms, double *totals) {
    enum { WIDTH = VECTOR_BYTES / 8 };
    Bits to_sign_bit;
    for (int i = 0; i < WIDTH; i++) to_sign_bit[i] = 63 - i;
    for (size_t word = 0; word < words; word++) {
        Reals sums[64 / WIDTH];
        memcpy(sums, totals + 64 * word, sizeof sums);
        for (size_t term = 0; term < terms; term++) {
            uint64_t parity = 0, weight;
            for (int i = 0; i < size; i++) parity ^= columns[sets[term * size + i] * stride + word];
            memcpy(&weight, weights + term, sizeof weight);
            const Bits parities = (Bits){0} + parity;
            for (int i = 0; i < 64 / WIDTH; i++)
                sums[i] += (Reals)((parities << (to_sign_bit - (uint64_t)i * WIDTH) & (uint64_t)1 << 63) ^ weight);
        }
        memcpy(totals + 64 * word, sums, sizeof sums);
    }
}
