# A compiled circuit: instructions over scratch slots, run one cache-sized block of examples at a time.

cdef enum:
    SCRATCH_TARGET_BYTES = 1 << 19  # half of a typical second-level cache
    MOST_SCRATCH_BYTES = 1 << 22  # below four lanes, decoding costs more than the next cache's latency does


@cython.final
cdef class Program(Lowering):
    cdef Buffer bookkeeping
    cdef int slots, lanes

    cdef int compile(self, const Net* net, const int32_t* roots, int count, const int32_t* rows) except -1 nogil:
        self.lower(net, roots, count, rows)
        self.assign_slots()
        self.lanes = BLOCK_LANES
        while self.lanes > 1 and self.scratch_bytes() > (SCRATCH_TARGET_BYTES if self.lanes > 4 else MOST_SCRATCH_BYTES):
            self.lanes //= 2
        return 0

    cdef inline size_t scratch_bytes(self) noexcept nogil:
        return <size_t>self.slots * self.lanes * LANE_WORDS * sizeof(uint64_t)

    cdef int assign_slots(self) except -1 nogil:
        """Walks backwards, so that a value takes a slot at its last use and frees it where it is computed.

        Instructions whose value never got a slot are dead, and are dropped.
        """
        cdef int32_t* slot = <int32_t*>self.reserve(&self.bookkeeping, 2 * sizeof(int32_t) * self.length)
        cdef int32_t* spare = slot + self.length
        cdef int spares = 0, kept = self.length, index, side
        cdef Instruction step
        cdef int32_t* operands[3]
        operands[0], operands[1], operands[2] = &step.a, &step.b, &step.c
        memset(slot, 0xFF, self.length * sizeof(int32_t))
        self.slots = 0
        for index in range(self.length - 1, -1, -1):
            step = self.code[index]
            if step.op != OP_STORE and step.op != OP_STORE_NOT:
                if slot[index] < 0:
                    continue
                step.target = spare[spares] = slot[index]
                spares += 1
            for side in range(0 if step.op == OP_LOAD or step.op == OP_ZERO else 3):
                if slot[operands[side][0]] < 0:
                    if spares:
                        spares -= 1
                        slot[operands[side][0]] = spare[spares]
                    else:
                        slot[operands[side][0]] = self.slots
                        self.slots += 1
                operands[side][0] = slot[operands[side][0]]
            kept -= 1
            self.code[kept] = step
        self.code += kept
        self.length -= kept
        return 0

    cdef void run(self, uint64_t* scratch, const Ports* ports, size_t first, size_t last) noexcept nogil:
        """Evaluates the words from `first` to `last`, both multiples of a lane."""
        cdef int lanes
        while first < last:
            lanes = min(<size_t>self.lanes, (last - first) // LANE_WORDS)
            loops.evaluate(self.code, self.length, scratch, ports, first, lanes)
            first += lanes * LANE_WORDS

    @property
    def instructions(self):
        return self.length

    def listing(self):
        return copy_out(self.code, 6 * self.length, np.int32).reshape(-1, 6)

    def evaluate(self, const uint64_t[:, ::1] inputs, uint64_t[:, ::1] outputs, size_t first, size_t last):
        cdef Workspace workspace = Workspace()
        cdef uint64_t* scratch = <uint64_t*>workspace.allocate(self.scratch_bytes())
        cdef Ports ports = Ports(NULL, &outputs[0, 0], 0, outputs.shape[1])
        if inputs is not None:
            ports.inputs, ports.input_stride = &inputs[0, 0], inputs.shape[1]
        with nogil:
            self.run(scratch, &ports, first, last)


def compile_program(netlist, const int32_t[::1] roots, const int32_t[::1] rows):
    cdef Net net = view_net(netlist)
    cdef Program program = Program()
    with nogil:
        program.compile(&net, &roots[0], roots.shape[0], &rows[0])
    return program
