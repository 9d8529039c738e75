"""The cone of a function that offers nothing but its values."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.errors import ArgumentError, LimitError
from ..base.threads import checkpoint, for_each
from ._kernels.query_solver import QuerySolver
from ._kernels.solver import Solver, TruthTableSolver
from .bits import LANE_BITS, LANE_INPUTS, Bytes, Words, allocate, counting_examples, pack, unpack, words_for
from .cones import Cone, QueryLimits, look_up_rows, restricted_table
from .netlist import FREE

Evaluate = Callable[[Bytes], NDArray[Any]]

_ROWS_PER_BATCH = 1 << 16
_SAMPLES_PER_SUBCUBE = 4  # one restriction may cost as much as so many estimates
_WORK_PER_SAMPLE = 25 * 10**6  # over all allowed samples. So a survey's trials at one p ask for eight times as many


class Queries(NamedTuple):
    """How to ask a function, and how much."""

    evaluate: Evaluate
    work_per_lane: int
    allowance: QueryLimits


@dataclass(frozen=True)
class Subcube:
    """Evaluates a function on rows that have a column for each input whose value is FREE."""

    evaluate: Evaluate
    values: Bytes

    def __call__(self, rows: Bytes) -> NDArray[Any]:
        whole_rows = np.tile(self.values, (len(rows), 1))
        whole_rows[:, self.values == FREE] = rows
        return self.evaluate(whole_rows)

    def narrowed(self, later: Bytes) -> Subcube:
        values = self.values.copy()
        values[values == FREE] = later
        return Subcube(self.evaluate, values)


class QueriedCone(Cone):
    """Every input counts as read. Once it has been tabulated, it asks nothing more."""

    def __init__(
        self,
        queries: Queries,
        inputs: tuple[str, ...],
        fingerprint: Hashable,
        tabulate: Callable[[], Words] | None = None,
    ) -> None:
        """`tabulate` is for a function that cannot be tabulated one batch at a time."""
        self.inputs = inputs
        self.positions = np.arange(len(inputs), dtype=np.int32)
        self.allowance = queries.allowance
        self._queries = queries
        self._fingerprint = fingerprint
        self._own_tabulate = tabulate
        self._table: Words | None = None

    def __getstate__(self) -> dict[str, object]:
        if self.allowance.queries < limits.QUERIES:
            raise ArgumentError(
                "an oracle is asked in this process only, where its queries are counted; in place of an executor, "
                "give it more `threads`"
            )
        return vars(self)

    @property
    def size(self) -> int:
        return 4 * words_for(1 << min(len(self.inputs), limits.TABLE_INPUTS))

    @property
    def work_per_lane(self) -> int:
        """Where queries are scarce, each counts as so much work that every budget keeps within them."""
        return max(self._queries.work_per_lane, LANE_BITS * (_WORK_PER_SAMPLE // self.allowance.samples))

    @property
    def fingerprint(self) -> Hashable:
        return self._fingerprint

    def evaluate(self, columns: Words) -> Words:
        if self._table is not None or self._is_tiny:
            return look_up_rows(self.table(), columns)
        return evaluate_by_rows(self._queries.evaluate, columns).ravel()

    def table(self) -> Words:
        if self._table is None:
            self._table = (self._own_tabulate or self._tabulate)()
        return self._table

    def restrict(self, values: Bytes) -> Cone:
        if self._has_table:
            return restricted_table(self.table(), self.inputs, values)
        outer = self._queries.evaluate
        subcube = outer.narrowed(values) if isinstance(outer, Subcube) else Subcube(outer, values.copy())
        # A search makes many restrictions, so theirs are tabulated by the solver, which counts that as work.
        allowance = self.allowance._replace(table_inputs=min(self.allowance.table_inputs, LANE_INPUTS))
        queries = Queries(subcube, self._queries.work_per_lane, allowance)
        return QueriedCone(queries, tuple(compress(self.inputs, values == FREE)), (self._fingerprint, values.tobytes()))

    def solver(self) -> Solver:
        if self._has_table:
            return TruthTableSolver(self.table(), len(self.inputs), checkpoint)
        work_per_query = max(self.work_per_lane // LANE_BITS, 1)
        most_free = (_SAMPLES_PER_SUBCUBE * self.allowance.samples).bit_length() - 1
        tabulate = partial(_tabulate_subcubes, self._queries.evaluate)
        return QuerySolver(tabulate, len(self.inputs), most_free, work_per_query, checkpoint)

    @property
    def _is_tiny(self) -> bool:
        """Its table is no longer than the shortest batch."""
        return len(self.inputs) <= LANE_INPUTS

    @property
    def _has_table(self) -> bool:
        return self._table is not None or len(self.inputs) <= self.allowance.table_inputs

    def _tabulate(self) -> Words:
        inputs = len(self.inputs)
        limits.require_at_most(inputs, limits.TABLE_INPUTS, "inputs in the table of a function that has no gates")
        batches = table_batches(inputs, self.allowance)
        table = allocate((words_for(1 << inputs),), np.uint64, "the truth table")

        def fill(first: int) -> None:
            values = np.asarray(self._queries.evaluate(table_rows(inputs, first)), np.bool_)
            words = np.packbits(np.resize(values, max(len(values), LANE_BITS)), bitorder="little").view(np.uint64)
            table[first // 64 : first // 64 + len(words)] = words

        for_each(fill, batches)
        return table


def table_batches(inputs: int, allowance: QueryLimits) -> range:
    """The first row of each batch of a table, which is refused at once if it cannot be finished."""
    if 1 << inputs > allowance.queries:
        raise LimitError(
            f"a table of {inputs} inputs takes {1 << inputs:,} queries, which is past the oracle's limit of "
            f"{allowance.queries:,}; raise its `most_queries`"
        )
    return range(0, 1 << inputs, _ROWS_PER_BATCH)


def table_rows(inputs: int, first: int = 0) -> Bytes:
    """One batch of a table's rows."""
    count = min(1 << inputs, _ROWS_PER_BATCH)
    return unpack(counting_examples(inputs, first, count), count)


def evaluate_by_rows(evaluate: Evaluate, columns: Words) -> Words:
    """Bit-sliced Boolean values, with a row of words for each output, from a function of rows."""
    rows = unpack(columns, 64 * columns.shape[1])
    values = np.ascontiguousarray(evaluate(rows), np.bool_)
    return pack(values.view(np.uint8).reshape(len(rows), -1))


def _tabulate_subcubes(evaluate: Evaluate, subcubes: list[bytes]) -> list[bytes]:
    """The packed table of each, from one call."""
    by_free_count: dict[int, list[bytes]] = {}
    for subcube in subcubes:
        by_free_count.setdefault(subcube.count(FREE), []).append(subcube)
    groups = sorted(by_free_count.items())
    spans = list(pairwise(accumulate((len(members) << free for free, members in groups), initial=0)))
    rows = np.empty((spans[-1][1], len(subcubes[0])), np.uint8)
    for (free, members), (start, end) in zip(groups, spans, strict=True):
        values = np.frombuffer(b"".join(members), np.uint8).reshape(len(members), -1)
        own = rows[start:end].reshape(len(members), 1 << free, -1)
        own[:] = values[:, None]
        member, position = (each.reshape(len(members), free) for each in np.nonzero(values == FREE))
        own[member, :, position] = _counting_columns(free)
    answers = np.asarray(evaluate(rows), np.bool_)
    tables: dict[bytes, bytes] = {}
    for (_, members), (start, end) in zip(groups, spans, strict=True):
        packed = np.packbits(answers[start:end].reshape(len(members), -1), axis=1, bitorder="little")
        tables.update(zip(members, map(bytes, packed), strict=True))
    return [tables[subcube] for subcube in subcubes]


def _counting_columns(inputs: int) -> Bytes:
    """Each input's value in every row of a table."""
    row_numbers = np.arange(1 << inputs, dtype="<u4").view(np.uint8).reshape(-1, 4)
    return np.unpackbits(row_numbers, axis=1, count=inputs, bitorder="little").T
