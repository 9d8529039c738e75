/* One layer of the pairwise recurrence on a decision diagram. loops.h describes the entries. */
typedef struct { const double *levels; double sign, differ, agree; unsigned outcomes; } Pair;

/* What the layer below knows of two literals, from the one entry that it keeps for their nodes. */
INLINE Pair pair_below(const PairLayer *layer, int32_t first, int32_t second) {
    const size_t u = first >> 1, v = second >> 1, row = u > v ? u : v, column = u > v ? v : u;
    const double *entry = layer->below + (row * (row + 1) / 2 + column) * (PAIR_HEADER + layer->below_length);
    const int opposed = (first ^ second) & 1;
    unsigned outcomes = (unsigned)entry[2];
    outcomes = u < v ? (outcomes & 9) | (outcomes >> 1 & 2) | (outcomes << 1 & 4) : outcomes;
    outcomes = first & 1 ? (outcomes >> 2 | outcomes << 2) & 15 : outcomes;
    outcomes = second & 1 ? (outcomes >> 1 & 5) | (outcomes << 1 & 10) : outcomes;
    return (Pair){entry + PAIR_HEADER, 1 - 2 * opposed, entry[opposed], entry[!opposed], outcomes};
}

/* A node is its mean over the tested variable, plus half its halves' difference times the centred variable. The two
   are orthogonal, so a pair's levels are those of the means, plus those of the differences times the variable's. */
INLINE void fill_pair(const PairLayer *layer, size_t u, size_t v, double *restrict entry, double *restrict changes) {
    const int32_t *of_u = layer->children + 2 * u, *of_v = layer->children + 2 * v;
    const Pair a = pair_below(layer, of_u[0], of_v[0]), d = pair_below(layer, of_u[1], of_v[1]);
    const double p = layer->chance_false, q = layer->chance_true, pp = p * p, pq = p * q, qq = q * q;
    const size_t known = layer->below_length, length = layer->length;
    double *restrict levels = entry + PAIR_HEADER;
    entry[0] = p * a.differ + q * d.differ;
    entry[1] = p * a.agree + q * d.agree;
    entry[2] = a.outcomes | d.outcomes;
    for (size_t k = known; k < length; k++) levels[k] = 0;
    if (of_u[0] == of_u[1] || of_v[0] == of_v[1]) { /* one ignores the variable, as in most pairs */
        for (size_t k = 0; k < known; k++) levels[k] = p * a.sign * a.levels[k] + q * d.sign * d.levels[k];
        return;
    }
    const Pair b = pair_below(layer, of_u[0], of_v[1]), c = pair_below(layer, of_u[1], of_v[0]);
    changes[0] = layer->slopes[u] * layer->slopes[v];
    for (size_t k = 0; k < known; k++) {
        const double both_false = a.sign * a.levels[k], both_true = d.sign * d.levels[k];
        const double mixed = b.sign * b.levels[k] + c.sign * c.levels[k];
        levels[k] = (pp * both_false + qq * both_true) + pq * mixed;
        changes[k + 1] = 0.25 * ((both_false + both_true) - mixed);
    }
    for (size_t shift = 0; shift < layer->variable_length && shift < length; shift++) {
        const double weight = layer->variable_levels[shift];
        const size_t count = known + 1 < length - shift ? known + 1 : length - shift;
        if (weight != 0)
            for (size_t k = 0; k < count; k++) levels[shift + k] += weight * changes[k];
    }
}

INLINE void inject_error(const PairLayer *layer, size_t place, double *levels) {
    const double factor = 1 + layer->injected_error * 0x1p-63 * (double)(int64_t)random_word(layer->key, place);
    for (size_t k = 0; k < layer->length; k++) levels[k] *= factor;
}

/* Fills rows `first` to `last` of the triangle. `changes` is scratch for below_length + 1 numbers. */
static TARGET void pair_rows(const PairLayer *layer, size_t first, size_t last, double *changes) {
    const size_t stride = PAIR_HEADER + layer->length;
    for (size_t u = first; u < last; u++) {
        const Pair halves = pair_below(layer, layer->children[2 * u], layer->children[2 * u + 1]);
        double *header = layer->halves + u * PAIR_HEADER;
        header[0] = halves.differ;
        header[1] = halves.agree;
        header[2] = halves.outcomes;
        for (size_t v = 0; v <= u; v++) {
            const size_t place = u * (u + 1) / 2 + v;
            double *entry = layer->entries + place * stride;
            fill_pair(layer, u, v, entry, changes);
            if (layer->injected_error) inject_error(layer, place, entry + PAIR_HEADER);
        }
    }
}
