"""One output over just the inputs that it reads. All the mathematics works on this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.caching import cached_property
from ..base.threads import checkpoint
from ..network.gates import Kind
from ._kernels.netlist_depth import NetlistSolver
from ._kernels.solver import Solver, TruthTableSolver
from ._kernels.table import restrict_table, table_depends_on
from .bits import LANE_BITS, LANE_WORDS, Bytes, Words, allocate, pack, transposed, words_for
from .evaluator import Evaluator
from .netlist import FREE, Indices, Subcircuit, translate


class QueryLimits(NamedTuple):
    """What may be asked of a function, where that is less than a budget allows."""

    table_inputs: int = limits.TABLE_INPUTS  # the most for which a table is made unasked
    samples: int = limits.QUERIES  # for one estimate
    queries: int = limits.QUERIES  # in all


class Cone(ABC):
    inputs: tuple[str, ...]
    positions: Indices  # where those stand among all the function's inputs
    subcircuit: Subcircuit | None = None  # its gates, if it has any
    allowance = QueryLimits()

    @property
    @abstractmethod
    def size(self) -> int:
        """Operands or words: what the cost of `restrict` grows with."""

    @property
    @abstractmethod
    def work_per_lane(self) -> int:
        """The cost of `evaluate` on 512 examples, in the kernels' units."""

    @property
    @abstractmethod
    def fingerprint(self) -> Hashable:
        """Equal only for cones that are the same function."""

    @abstractmethod
    def evaluate(self, columns: Words) -> Words:
        """One row of results for bit-sliced examples."""

    @abstractmethod
    def table(self) -> Words:
        """The truth table, repeated to fill a lane if it is shorter."""

    @abstractmethod
    def restrict(self, values: Bytes) -> Cone:
        """The function over the inputs whose value is FREE. They may come in another order."""

    @abstractmethod
    def solver(self) -> Solver:
        """A new kernel object that finds the depth of restrictions."""

    def likely_tests(self) -> list[int]:
        """The inputs' positions, starting with those that a shallow tree would probably ask first."""
        return list(range(len(self.inputs)))

    def fix(self, position: int, value: int) -> Cone:
        values = np.full(len(self.inputs), FREE, np.uint8)
        values[position] = value
        return self.restrict(values)

    def among(self, inputs: int, values: Bytes) -> Bytes:
        """Values for this cone's inputs, placed among all the function's. The others are 0."""
        everywhere = np.zeros(inputs, np.uint8)
        everywhere[self.positions] = values
        return everywhere

    def first_value(self) -> int:
        return self.value_where_all_are(0)

    def value_where_all_are(self, bit: int) -> int:
        columns = np.full((len(self.inputs), LANE_WORDS), bit * (2**64 - 1), np.uint64)
        return int(self.evaluate(columns)[0]) & 1


class NetlistCone(Cone):
    subcircuit: Subcircuit

    def __init__(self, subcircuit: Subcircuit, all_inputs: tuple[str, ...]) -> None:
        self.subcircuit = subcircuit
        self._root = int(subcircuit.roots[0])
        self.positions = subcircuit.input_positions
        self.inputs = tuple(all_inputs[position] for position in self.positions.tolist())

    @staticmethod
    def detached(subcircuit: Subcircuit) -> NetlistCone:
        """A part of a circuit as a function of its own. Each input is named by its position."""
        own_nodes = np.arange(len(subcircuit.origins), dtype=np.int32)
        return NetlistCone(subcircuit._replace(origins=own_nodes), tuple(map(str, range(subcircuit.netlist.inputs))))

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_evaluator"}

    @property
    def size(self) -> int:
        return len(self.subcircuit.netlist.operands)

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.subcircuit)

    @property
    def work_per_lane(self) -> int:
        return self._evaluator.work_per_lane

    @property
    def fingerprint(self) -> Hashable:
        return self.inputs, self.subcircuit.fingerprint

    def evaluate(self, columns: Words) -> Words:
        return self._evaluator.evaluate(columns).ravel()

    def table(self) -> Words:
        return self._evaluator.tabulate(len(self.inputs)).ravel()

    def restrict(self, values: Bytes) -> Cone:
        netlist, image = self.subcircuit.netlist.simplified(values)
        return NetlistCone(netlist.cone(translate(self.subcircuit.roots, image), keep_input_order=False), self.inputs)

    def solver(self) -> Solver:
        return NetlistSolver(self.subcircuit.netlist, self._root, checkpoint)

    def likely_tests(self) -> list[int]:
        netlist = self.subcircuit.netlist
        root = self._root >> 1
        readers = np.bincount(netlist.operands >> 1, minlength=len(netlist.kinds))
        if netlist.kinds[root] == Kind.MUX:
            readers[netlist.operands[netlist.starts[root]] >> 1] = len(netlist.operands)
        return list(np.argsort(-readers[1 : netlist.inputs + 1], kind="stable").tolist())


class TableCone(Cone):
    work_per_lane = 8 * LANE_BITS

    def __init__(self, words: Words, all_inputs: tuple[str, ...]) -> None:
        count = len(all_inputs)
        used = [position for position in range(count) if table_depends_on(words, count, position)]
        self.inputs = tuple(all_inputs[position] for position in used)
        self.positions = np.array(used, np.int32)
        values = np.zeros(count, np.uint8)
        values[used] = FREE
        self._words = words if len(used) == count else subtable(words, values)

    @property
    def size(self) -> int:
        return 4 * len(self._words)

    @property
    def fingerprint(self) -> Hashable:
        return self.inputs, self._words.tobytes()

    def evaluate(self, columns: Words) -> Words:
        return look_up_rows(self._words, columns)

    def table(self) -> Words:
        return self._words

    def restrict(self, values: Bytes) -> Cone:
        return restricted_table(self._words, self.inputs, values)

    def solver(self) -> Solver:
        return TruthTableSolver(self._words, len(self.inputs), checkpoint)


def restricted_table(words: Words, inputs: tuple[str, ...], values: Bytes) -> Cone:
    return TableCone(subtable(words, values), tuple(compress(inputs, values == FREE)))


def subtable(words: Words, values: Bytes) -> Words:
    """The table over the inputs whose value is FREE."""
    listed = values.tolist()
    fixed = sum(1 << at for at, value in enumerate(listed) if value == 1)
    free = sum(1 << at for at, value in enumerate(listed) if value == FREE)
    table = allocate((words_for(1 << free.bit_count()),), np.uint64, "the restricted table")
    restrict_table(words, fixed, free, table, checkpoint)
    return table


def look_up_rows(table: Words, columns: Words) -> Words:
    """A truth table's values on bit-sliced examples."""
    rows = transposed(columns).ravel()
    values = table.view(np.uint8)[rows >> 3] >> (rows & 7).astype(np.uint8) & 1
    return pack(values[:, None]).ravel()
