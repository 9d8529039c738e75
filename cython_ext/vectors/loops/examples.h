/* Draws examples, and moves them between one byte per value and one bit-sliced row per input. */
enum { STRIP = 64 }; /* inputs moved at a time, so that the rows in use stay in cache */

static TARGET void uniform_words(uint64_t key, uint64_t first, uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) words[i] = random_word(key, first + i);
}

static TARGET void pack_rows(const uint8_t *restrict rows, size_t count, size_t width,
                             uint8_t *restrict sliced, size_t stride) {
    for (size_t first = 0; first < count; first += 64)
        for (size_t left = 0; left < width; left += STRIP) {
            const size_t strip = width - left < STRIP ? width - left : STRIP;
            uint8_t bytes[8][STRIP] = {{0}};
            for (size_t row = 0; row < 64 && first + row < count; row++) {
                const uint8_t *values = rows + (first + row) * width + left, bit = 1 << row % 8;
                for (size_t i = 0; i < strip; i++) bytes[row / 8][i] |= values[i] ? bit : 0;
            }
            for (size_t i = 0; i < strip; i++)
                for (int byte = 0; byte < 8; byte++) sliced[(left + i) * stride + first / 8 + byte] = bytes[byte][i];
        }
}

static TARGET void unpack_rows(const uint8_t *restrict sliced, size_t stride, uint8_t *restrict rows,
                               size_t count, size_t width) {
    for (size_t first = 0; first < count; first += 64)
        for (size_t left = 0; left < width; left += STRIP) {
            const size_t strip = width - left < STRIP ? width - left : STRIP;
            uint8_t bytes[8][STRIP];
            for (size_t i = 0; i < strip; i++)
                for (int byte = 0; byte < 8; byte++) bytes[byte][i] = sliced[(left + i) * stride + first / 8 + byte];
            for (size_t row = 0; row < 64 && first + row < count; row++) {
                uint8_t *values = rows + (first + row) * width + left, bit = 1 << row % 8;
                for (size_t i = 0; i < strip; i++) values[i] = (bytes[row / 8][i] & bit) != 0;
            }
        }
}

/* Three of the six stages that transpose a square of 64 by 64 bits by exchanging ever smaller blocks. */
INLINE void exchange_blocks(Bits held[8], const int lowest_stage) {
    _Pragma("GCC unroll 3") for (int stage = 0; stage < 3; stage++)
        _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++)
            if (!(i >> stage & 1)) {
                const int size = 1 << (lowest_stage + stage), other = i | 1 << stage;
                const Bits differences = (held[i] >> size ^ held[other]) & ~INPUT_PATTERN[lowest_stage + stage];
                held[other] ^= differences;
                held[i] ^= differences << size;
            }
}

/* Reads 64 adjacent lanes as eight squares of bits, one for each word of a lane, and writes their transposes as 64 lanes
   that lie `stride` words apart. So 64 bit-sliced inputs become a word for each example, and the other way round. */
static TARGET void transpose_lane(const uint64_t *restrict lanes, uint64_t *restrict transposed, size_t stride) {
    for (int word = 0; word < LANE_WORDS; word += VECTOR_BYTES / 8) {
        Bits square[64], held[8];
        for (int first = 0; first < 8; first++) {
            _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++)
                held[i] = *(const Bits *)(lanes + (first + 8 * i) * LANE_WORDS + word);
            exchange_blocks(held, 3);
            _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++) square[first + 8 * i] = held[i];
        }
        for (int first = 0; first < 64; first += 8) {
            _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++) held[i] = square[first + i];
            exchange_blocks(held, 0);
            _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++)
                *(Bits *)(transposed + (first + i) * stride + word) = held[i];
        }
    }
}
