"""One output over just the inputs that it reads. All the mathematics works on this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property

import numpy as np

from .. import _kernels
from .bits import LANE_BITS, Words, allocate, pack, words_for
from .evaluator import Evaluator
from .netlist import FREE, Cut, Indices, translate
from .parallel import checkpoint


class Cone(ABC):
    inputs: tuple[str, ...]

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
    def fix(self, position: int, value: int) -> Cone:
        """The function with one input fixed. Its inputs may come in another order."""

    @abstractmethod
    def depth_bounds(self, budget: int) -> tuple[int, int]:
        """Proved bounds on the decision-tree depth."""

    @abstractmethod
    def run_trials(self, key: int, first: int, p: float, budget: int, bounds: Indices) -> int:
        """Fills the two rows of `bounds` with depth bounds for consecutive restrictions. Returns the work done."""


class NetlistCone(Cone):
    def __init__(self, cut: Cut, all_inputs: tuple[str, ...]) -> None:
        self._cut, self._root = cut, int(cut.roots[0])
        self.inputs = tuple(all_inputs[position] for position in cut.input_positions.tolist())

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self._cut, np.arange(len(self.inputs), dtype=np.int32))

    @property
    def work_per_lane(self) -> int:
        return self._evaluator.work_per_lane

    @property
    def fingerprint(self) -> Hashable:
        return self.inputs, self._root, *(array.tobytes() for array in self._cut.netlist[1:])

    def evaluate(self, columns: Words) -> Words:
        return self._evaluator.evaluate(columns).ravel()

    def table(self) -> Words:
        return self._evaluator.tabulate(len(self.inputs)).ravel()

    def fix(self, position: int, value: int) -> Cone:
        values = np.full(len(self.inputs), FREE, np.uint8)
        values[position] = value
        netlist, image = self._cut.netlist.simplified(values)
        return NetlistCone(netlist.cone(translate(self._cut.roots, image), keep_input_order=False), self.inputs)

    def depth_bounds(self, budget: int) -> tuple[int, int]:
        return _kernels.netlist_depth(self._cut.netlist, self._root, budget, checkpoint)

    def run_trials(self, key: int, first: int, p: float, budget: int, bounds: Indices) -> int:
        return _kernels.netlist_trials(self._cut.netlist, self._root, key, first, p, budget, bounds, checkpoint)


class TableCone(Cone):
    def __init__(self, words: Words, all_inputs: tuple[str, ...]) -> None:
        count = len(all_inputs)
        used = [position for position in range(count) if _kernels.table_depends_on(words, count, position)]
        self.inputs = tuple(all_inputs[position] for position in used)
        self._words = words if len(used) == count else subtable(words, 0, sum(1 << position for position in used))

    @property
    def work_per_lane(self) -> int:
        return 8 * LANE_BITS

    @property
    def fingerprint(self) -> Hashable:
        return self.inputs, self._words.tobytes()

    def evaluate(self, columns: Words) -> Words:
        return look_up_rows(self._words, columns)

    def table(self) -> Words:
        return self._words

    def fix(self, position: int, value: int) -> Cone:
        words = subtable(self._words, value << position, (1 << len(self.inputs)) - 1 - (1 << position))
        return TableCone(words, self.inputs[:position] + self.inputs[position + 1 :])

    def depth_bounds(self, budget: int) -> tuple[int, int]:
        return _kernels.table_depth(self._words, len(self.inputs), budget, checkpoint)

    def run_trials(self, key: int, first: int, p: float, budget: int, bounds: Indices) -> int:
        return _kernels.table_trials(self._words, len(self.inputs), key, first, p, budget, bounds, checkpoint)


def subtable(words: Words, fixed: int, free: int) -> Words:
    """The table over the inputs in the mask `free`, with the others set as in `fixed`."""
    table = allocate((words_for(1 << free.bit_count()),), np.uint64, "the restricted table")
    _kernels.restrict_table(words, fixed, free, table, checkpoint)
    return table


def look_up_rows(table: Words, columns: Words) -> Words:
    """A truth table's values on bit-sliced examples."""
    bits = np.zeros((32, columns.shape[1]), np.uint64)
    bits[: len(columns)] = columns
    digits = np.empty((64 * columns.shape[1], 32), np.uint8)
    _kernels.unpack_rows(bits, digits)
    rows = np.packbits(digits, bitorder="little").view(np.uint32)
    values = table.view(np.uint8)[rows >> 3] >> (rows & 7).astype(np.uint8) & 1
    return pack(values[:, None]).ravel()
