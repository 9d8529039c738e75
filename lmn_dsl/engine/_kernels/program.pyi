from ..netlist import Netlist
from ._types import Int32s, Words

BLOCK_INPUTS: int
LEAST_STAGED_INPUTS: int

class Program:
    @property
    def instructions(self) -> int: ...
    @property
    def lanes_per_block(self) -> int: ...
    def listing(self) -> Int32s:
        """One row for each Instruction of cython_ext/vectors/loops.h."""

    def evaluate(self, inputs: Words | None, outputs: Words, first: int, last: int) -> None:
        """Fills words `first` to `last` of each output; without `inputs`, of its truth table."""
    def tabulate(self, outputs: Words, first: int, last: int) -> None:
        """For a staged program: fills one block of the truth tables for each of these steps."""

def compile_program(netlist: Netlist, roots: Int32s, rows: Int32s, staged_inputs: int = 0) -> Program: ...
