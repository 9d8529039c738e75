"""Runs a compiled cone on bit-sliced examples, or on all of them."""

import numpy as np

from ..base import limits
from ..base.errors import LimitError
from ..base.threads import for_each
from ._kernels.program import LEAST_STAGED_INPUTS, compile_program
from ._kernels.simd import Opcode as Opcode
from .bits import Words, allocate, words_for
from .netlist import Indices, Subcircuit

_BLOCK_WORDS = 64
_BLOCK_INSTRUCTIONS_PER_TASK = 1 << 19
_LEAST_STAGED_INSTRUCTIONS = 64  # for each output; with fewer, writing the blocks out of order costs more than it saves
_LEAST_STEPS_PER_TASK = 64  # since the first runs every stage


class Evaluator:
    def __init__(self, subcircuit: Subcircuit, rows: Indices | None = None) -> None:
        """The cone's input i is row rows[i] of the examples, and bit rows[i] of a table's index. By default, i."""
        if rows is None:
            rows = np.arange(subcircuit.netlist.inputs, dtype=np.int32)
        self._program = compile_program(subcircuit.netlist, subcircuit.roots, rows)
        self._subcircuit = subcircuit
        self._rows = rows
        self._outputs = len(subcircuit.roots)

    @property
    def work_per_lane(self) -> int:
        return self._program.instructions

    def listing(self) -> list[list[int]]:
        """The instructions: each an Opcode, a target slot, three operand slots and a row."""
        return list(self._program.listing().tolist())

    def evaluate(self, columns: Words) -> Words:
        outputs = allocate((self._outputs, columns.shape[1]), np.uint64, "the results")
        self._run(columns, outputs)
        return outputs

    def tabulate(self, inputs: int) -> Words:
        """One truth table a row. A table shorter than a lane repeats to fill it."""
        if inputs > limits.TABLE_INPUTS:
            raise LimitError(
                f"a truth table of {inputs:,} inputs is past the limit of {limits.TABLE_INPUTS}; restrict the "
                "circuit, or keep only the inputs that an output reads (--cone, or .cone() in Python)"
            )
        tables = allocate((self._outputs, words_for(1 << inputs)), np.uint64, f"the truth tables of {inputs} inputs")
        if inputs >= LEAST_STAGED_INPUTS and self.work_per_lane >= _LEAST_STAGED_INSTRUCTIONS * self._outputs:
            self._run_in_stages(inputs, tables)
        else:
            self._run(None, tables)
        return tables

    @property
    def _blocks_per_task(self) -> int:
        return 1 + _BLOCK_INSTRUCTIONS_PER_TASK // (self.work_per_lane + 8)

    def _run(self, columns: Words | None, outputs: Words) -> None:
        words = outputs.shape[1]
        size = _BLOCK_WORDS * self._blocks_per_task
        for_each(
            lambda first: self._program.evaluate(columns, outputs, first, min(first + size, words)),
            range(0, words, size),
        )

    def _run_in_stages(self, inputs: int, tables: Words) -> None:
        program = compile_program(self._subcircuit.netlist, self._subcircuit.roots, self._rows, inputs)
        steps = tables.shape[1] // _BLOCK_WORDS
        size = max(self._blocks_per_task, _LEAST_STEPS_PER_TASK)
        for_each(lambda first: program.tabulate(tables, first, min(first + size, steps)), range(0, steps, size))


def table_of(subcircuit: Subcircuit) -> Words:
    """The truth table of a cone with one output, over its own inputs."""
    return Evaluator(subcircuit).tabulate(subcircuit.netlist.inputs).ravel()
