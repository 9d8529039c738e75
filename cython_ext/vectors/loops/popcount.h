/* Counts the bits in which two rows of whole lanes differ. */
#if VECTOR_BYTES == 32
#include <immintrin.h>

/* AVX2 has no popcount, so each nibble is looked up in a register (Mula, Kurz and Lemire). */
INLINE Bits count_by_word(Bits bits) {
    const __m256i table = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const uint64_t nibbles = 0x0F0F0F0F0F0F0F0Fu;
    const __m256i low = _mm256_shuffle_epi8(table, (__m256i)(bits & nibbles));
    const __m256i high = _mm256_shuffle_epi8(table, (__m256i)(bits >> 4 & nibbles));
    return (Bits)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

/* A carry-save adder: adds a and b to each bit of *sum, and returns the carries. */
INLINE Bits add_carrying(Bits *sum, Bits a, Bits b) {
    const Bits odd = a ^ b, carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
}

/* The Harley-Seal method: adders reduce eight vectors to one, and only that one is counted. */
INLINE int64_t count_different_bits(const uint64_t *first, const uint64_t *second, int words) {
    const Bits *a = (const Bits *)first, *b = (const Bits *)second;
    const int vectors = words / 4;
    Bits ones = {0}, twos = {0}, fours = {0}, total = {0};
    int i = 0;
#define ADD_TWO(at) add_carrying(&ones, a[at] ^ b[at], a[at + 1] ^ b[at + 1])
    for (; i + 8 <= vectors; i += 8) {
        Bits carried[2];
        for (int half = 0; half < 2; half++) {
            const Bits earlier = ADD_TWO(i + 4 * half);
            carried[half] = add_carrying(&twos, earlier, ADD_TWO(i + 4 * half + 2));
        }
        total += count_by_word(add_carrying(&fours, carried[0], carried[1]));
    }
    if (i) total = 4 * total + 2 * count_by_word(fours) + count_by_word(twos);
    for (; i < vectors; i += 2) total += count_by_word(ADD_TWO(i));
#undef ADD_TWO
    total = 2 * total + count_by_word(ones);
    return total[0] + total[1] + total[2] + total[3];
}

#else

static inline __attribute__((always_inline)) POPCOUNT_TARGET int64_t
count_different_bits(const uint64_t *first, const uint64_t *second, int words) {
    int64_t count = 0;
    for (int i = 0; i < words; i++) count += __builtin_popcountll(first[i] ^ second[i]);
    return count;
}

#endif
