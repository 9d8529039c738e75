/* Runs a straight-line program on one block of bit-sliced examples. */
typedef VECTOR_OF(uint64_t) Bits;

#define EACH_VECTOR(destination, expression) \
    for (size_t i = 0; i < vectors; i++) (destination)[i] = (expression); \
    break

INLINE void evaluate_lanes(const Instruction *code, int length, uint64_t *scratch, const Ports *ports,
                           size_t first_word, size_t lanes) {
    const size_t words = lanes * LANE_WORDS, vectors = words * 8 / VECTOR_BYTES;
    Bits *slots = (Bits *)scratch;
    for (const Instruction *step = code; step < code + length; step++) {
        Bits *target = slots + step->target * vectors;
        const Bits *a = slots + step->a * vectors, *b = slots + step->b * vectors, *c = slots + step->c * vectors;
        const int row = step->row;
        switch ((Opcode)step->op) {
        case OP_AND: EACH_VECTOR(target, a[i] & b[i]);
        case OP_AND_NOT: EACH_VECTOR(target, a[i] & ~b[i]);
        case OP_OR: EACH_VECTOR(target, a[i] | b[i]);
        case OP_XOR: EACH_VECTOR(target, a[i] ^ b[i]);
        case OP_MUX: EACH_VECTOR(target, (a[i] & b[i]) | (~a[i] & c[i]));
        case OP_MUX_NOT: EACH_VECTOR(target, (a[i] & b[i]) | ~(a[i] | c[i]));
        case OP_MAJ: EACH_VECTOR(target, (a[i] & b[i]) | (c[i] & (a[i] | b[i])));
        case OP_MAJ_NOT: EACH_VECTOR(target, (a[i] & b[i]) | (~c[i] & (a[i] | b[i])));
        case OP_ZERO: EACH_VECTOR(target, (Bits){0});
        case OP_STORE:
        case OP_STORE_NOT: {
            Bits *output = (Bits *)(ports->outputs + row * ports->output_stride + first_word);
            const uint64_t flip = step->op == OP_STORE ? 0 : ~(uint64_t)0;
            EACH_VECTOR(output, a[i] ^ flip);
        }
        case OP_LOAD:
            if (ports->inputs) {
                const Bits *input = (const Bits *)(ports->inputs + row * ports->input_stride + first_word);
                EACH_VECTOR(target, input[i]);
            }
            for (size_t i = 0; i < words; i++) ((uint64_t *)target)[i] = input_word(row, first_word + i);
            break;
        }
    }
}

static TARGET void evaluate(const Instruction *code, int length, uint64_t *scratch, const Ports *ports,
                            size_t first_word, int lanes) {
    /* The two common widths get unrolled copies. */
    if (lanes == BLOCK_LANES) evaluate_lanes(code, length, scratch, ports, first_word, BLOCK_LANES);
    else if (lanes == 1) evaluate_lanes(code, length, scratch, ports, first_word, 1);
    else evaluate_lanes(code, length, scratch, ports, first_word, lanes);
}
