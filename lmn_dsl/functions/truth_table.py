"""A Boolean function as one bit for each row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import index
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..base import limits
from ..base.errors import ArgumentError
from ..base.names import input_names
from ..base.threads import add_up, for_each
from ..engine.bits import LANE_BITS, Bytes, Words, allocate, as_bits, count_ones, unpack_row
from ..engine.cones import Cone, TableCone, look_up_rows, subtable
from .frames import as_numbers
from .protocol import Function, evaluate_in_slices
from .restriction import Fixing, Restriction

_WORDS_PER_TASK = 1 << 18


class TruthTable(Function):
    """A Boolean function as one bit for each row. Row r is the value where input i equals bit i of r.

    ``table[r]`` is one row, and ``np.asarray(table)`` gives them all as Booleans. Two tables are equal when their rows
    are, whatever their inputs are called.

    Parameters
    ----------
    values : array of shape (2**n,)
        Zeros and ones.
    inputs : iterable of str, optional
        The names of the n inputs. The default is x[0], x[1], ...

    Raises
    ------
    ArgumentError
        If the length is not a power of two, a value is not 0 or 1, or the names do not fit.
    LimitError
        If there are more than 32 inputs.

    Examples
    --------
    >>> table = lmn.TruthTable([0, 1, 0, 0], inputs=["a", "b"])
    >>> table == lmn.parse("input a, b  output f = a & ~b").truth_table()
    True
    >>> table[1], table.count(), len(table)
    (True, 1, 4)
    """

    def __init__(self, values: ArrayLike, inputs: Iterable[str] | None = None) -> None:
        array = as_numbers(values, "values")
        if array.ndim != 1 or array.size.bit_count() != 1:
            raise ArgumentError(f"a truth table is a flat array of 2**n values, not one of shape {array.shape}")
        count = array.size.bit_length() - 1
        limits.require_at_most(count, limits.TABLE_INPUTS, "inputs in a truth table")
        bits = array.view(np.uint8) if array.dtype == np.bool_ else as_bits(array, "values")
        self._inputs = input_names(inputs, count)
        lane = bits if bits.size >= LANE_BITS else np.resize(bits, LANE_BITS)
        self.words: Words = np.packbits(lane, bitorder="little").view(np.uint64)

    @staticmethod
    def of_words(words: Words, inputs: tuple[str, ...]) -> TruthTable:
        """Takes over words as the kernels make them, where a short table repeats to fill a lane."""
        table = TruthTable.__new__(TruthTable)
        vars(table).update(words=words, _inputs=inputs)
        return table

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, from the lowest bit of a row's number to the highest."""
        return self._inputs

    @property
    def packed(self) -> Bytes:
        """The rows as read-only bytes: row r is bit r % 8 of byte r // 8.

        Examples
        --------
        >>> lmn.TruthTable([0, 1, 1, 0]).packed.tolist()
        [6]
        """
        data = self.words.view(np.uint8)[: -(-len(self) // 8)]
        if len(self) < 8:
            data = data & np.uint8((1 << len(self)) - 1)
        data.flags.writeable = False
        return data

    def count(self) -> int:
        """The number of true rows."""
        starts = range(0, len(self.words), _WORDS_PER_TASK)
        ones = add_up(lambda first: count_ones(self.words[first : first + _WORDS_PER_TASK]), starts, 0)
        return ones * len(self) // (64 * len(self.words))

    def truth_table(self) -> TruthTable:
        return self

    def as_table(self) -> TruthTable:
        return self

    def evaluate_rows(self, rows: Bytes) -> NDArray[np.bool_]:
        return evaluate_in_slices(self, rows)

    def restrict(self, fixed: Fixing) -> TruthTable:
        """The table over the inputs that a restriction leaves free.

        Parameters
        ----------
        fixed : mapping or str
            Values by name, or a pattern such as "01*". See `Restriction`.

        Returns
        -------
        TruthTable

        Examples
        --------
        >>> list(lmn.TruthTable([0, 1, 1, 0]).restrict("1*"))
        [True, False]
        """
        restriction = Restriction(self, fixed)
        return TruthTable.of_words(subtable(self.words, restriction.codes), restriction.free)

    def __len__(self) -> int:
        return 1 << len(self._inputs)

    def __getitem__(self, row: int) -> bool:
        if not isinstance(row, SupportsIndex) or np.ndim(row) or not -len(self) <= index(row) < len(self):
            raise ArgumentError(f"a table takes one row number below {len(self):,}; for a slice, use np.asarray(table)")
        row = index(row) % len(self)
        return bool(int(self.words[row >> 6]) >> (row & 63) & 1)

    def __iter__(self) -> Iterator[bool]:
        return map(bool, np.asarray(self))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ArgumentError("a truth table is packed, so it cannot be unpacked without a copy")
        rows = allocate((len(self),), np.uint8, "the unpacked table")

        def unpack_chunk(first: int) -> None:
            chunk = rows[64 * first : 64 * (first + _WORDS_PER_TASK)]
            chunk[:] = unpack_row(self.words[first:], len(chunk))

        for_each(unpack_chunk, range(0, len(self.words), _WORDS_PER_TASK))
        return np.asarray(rows.view(np.bool_), dtype)

    def __eq__(self, other: object) -> bool:
        """Tables are equal when their rows are, whatever their inputs are called."""
        if not isinstance(other, TruthTable):
            return NotImplemented
        return len(self) == len(other) and np.array_equal(self.words, other.words)

    def __hash__(self) -> int:
        return hash((len(self), self.words[:1024].tobytes()))

    def __repr__(self) -> str:
        return f"<TruthTable: {len(self._inputs)} inputs, {self.count():,} of {len(self):,} rows true>"

    @cached_property
    def _cone(self) -> Cone:
        return TableCone(self.words, self._inputs)

    @property
    def work_per_lane(self) -> int:
        return self._cone.work_per_lane

    def evaluate_sliced(self, columns: Words) -> Words:
        return look_up_rows(self.words, columns)[None, :]

    def output_cone(self, output: str) -> Cone:
        return self._cone
