/* What the loops need to know about each function of three inputs, that is, each byte of a truth table. */
#include "loops.h"

int32_t walsh_of_byte[256][8];
_Alignas(64) int16_t half_walsh[2][256][16];
uint32_t true_subcubes_of_byte[256];
uint32_t word_digit_is_free[4][TILE_WORDS];

static int is_true_on(int byte, int subcube) {
    for (int point = 0; point < 8; point++) {
        int inside = 1;
        for (int input = 0, digits = subcube; input < 3; input++, digits /= 3)
            inside &= digits % 3 == 2 || digits % 3 == (point >> input & 1);
        if (inside && !(byte >> point & 1)) return 0;
    }
    return 1;
}

void fill_lookup_tables(void) {
    for (int byte = 0; byte < 256; byte++) {
        for (int set = 0; set < 8; set++) {
            int sum = 0;
            for (int point = 0; point < 8; point++)
                sum += (byte >> point ^ __builtin_popcount(set & point)) & 1 ? -1 : 1;
            walsh_of_byte[byte][set] = sum;
            half_walsh[0][byte][set] = half_walsh[0][byte][8 + set] = half_walsh[1][byte][set] = sum / 2;
            half_walsh[1][byte][8 + set] = -sum / 2;
        }
        for (int subcube = 0; subcube < 27; subcube++)
            true_subcubes_of_byte[byte] |= (uint32_t)is_true_on(byte, subcube) << subcube;
    }
    for (int digit = 0, stride = 1; digit < 4; digit++, stride *= 3)
        for (int word = 0; word < 81; word++)
            word_digit_is_free[digit][word] = word / stride % 3 == 2 ? ~0u : 0;
}
