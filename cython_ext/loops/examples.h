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
