"""A black box: any Python function of rows of bits."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base import limits
from ..base.arguments import draw_count, exact_number, several, whole_number
from ..base.caching import cached_property
from ..base.errors import ArgumentError, LimitError
from ..base.names import input_names
from ..base.stopping import has_time_limit, seconds_left
from ..base.text import counted, shorten
from ..base.threads import checkpoint, require_calling_thread
from ..engine.bits import LANE_BITS, LANE_INPUTS, Bytes, Words
from ..engine.cones import Cone, QueryLimits
from ..engine.queries import QueriedCone, Queries, Subcube
from .frames import LARGEST_VALUE, REAL_SPELLING, as_numbers
from .protocol import Function
from .restriction import Fixing, Restriction, pattern_of
from .unusual_rows import unusual_rows

_TABLE_INPUTS = 22
_MOST_SAMPLES = 1 << 16
_ESTIMATES = 256  # `analyze` asks for about a hundred times the samples of one estimate
_FIRST_TIMED_ROWS = 64
_SECONDS_PAST_A_LIMIT = 0.1
_WORK_PER_INPUT = 64  # of unpacking a lane. What the oracle itself takes is bounded by counting queries
_ESTIMATES_PER_SEARCH = 16  # for an answer other than 1

ONLY_ONES = (
    "the oracle has only ever answered 1, which is true among 0 and 1 but false among ±1; pass signed=False for 0 and "
    "1, or signed=True for ±1"
)


class Oracle(Function):
    """A function that is known only by its answers, such as a simulator or a fitted model.

    With up to 22 inputs it is tabulated once, and every result is then exact. A larger one is sampled, and its
    restrictions are tabulated one by one. It must always give the same answer to the same row.

    Parameters
    ----------
    function : callable
        Maps an `int8` array of 0/1 rows, of shape (m, n), to m labels, or to m numbers if `real` is set. Labels are
        Booleans, 0 and 1, or ±1, where -1 is true. Any exception that it raises reaches the caller.
    inputs : int or iterable of str
        The number of inputs, or their names.
    real : bool
        Whether the answers are real numbers.
    value_range : pair of float, optional
        The least and the greatest that a real answer can be. Each answer is checked against it, and sampled intervals
        then allow for rare values anywhere in it.
    signed : bool, optional
        Whether the labels are ±1. By default a 0 or a -1 among the answers tells. While all are 1, it is asked about
        further rows in search of one.
    most_queries : int
        The most rows that it is ever asked about. A lower limit makes tables smaller and intervals wider, and a call
        that would pass it raises a `LimitError`.
    batch_size : int
        The most rows in one call.
    threads : int
        How many threads may call it at once. With one, it is only called from the thread that asked for a result.

    Attributes
    ----------
    queries : int
        The number of rows that it has been asked about.

    Raises
    ------
    ArgumentError
        When it is asked, if the answer has the wrong shape, or a value that is no label or no finite number. Also
        if it only ever answers 1, and `signed` is not given.

    Examples
    --------
    >>> f = lmn.Oracle(lambda X: X.sum(axis=1) >= 2, ["a", "b", "c"])
    >>> print(lmn.spectrum(f).total_influence, f.queries)
    1.5 8
    """

    def __init__(
        self,
        function: Callable[[NDArray[np.int8]], ArrayLike],
        inputs: int | Iterable[str],
        *,
        real: bool = False,
        value_range: tuple[float, float] | None = None,
        signed: bool | None = None,
        most_queries: int = 10**8,
        batch_size: int = 1 << 17,
        threads: int = 1,
    ) -> None:
        if not callable(function):
            raise ArgumentError(
                f"an oracle takes a function of rows, such as model.predict, not a {type(function).__name__}"
            )
        if real and signed is not None:
            raise ArgumentError("`signed` says how labels are spelled, and with real=True the answers are numbers")
        if value_range is not None and not real:
            raise ArgumentError("`value_range` is for answers that are numbers; pass real=True too")
        names = input_names(inputs) if isinstance(inputs, Iterable) else None
        count = whole_number("inputs", inputs) if names is None else len(names)
        limits.require_at_most(count, limits.ORACLE_INPUTS, "inputs of an oracle")
        self._inputs = input_names(names, count)
        self.queries = 0
        self._function = function
        self._is_real = bool(real)
        self._value_range = None if value_range is None else _checked_range(value_range)
        self._spelling = _Spelling(signed)
        self._whole: Oracle | None = None  # of which this one is a restriction
        self._has_searched = False
        self._most_queries = draw_count("most_queries", most_queries)
        self._batch_size = whole_number("batch_size", batch_size, 1)
        self._seconds_per_row = math.inf  # in the last call
        self._threads = whole_number("threads", threads, 1)
        self._make_locks()

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._inputs

    @property
    def is_real(self) -> bool:
        return self._is_real

    @property
    def value_range(self) -> tuple[float, float] | None:
        """As it was declared, for real answers."""
        return self._value_range if self._is_real else super().value_range

    @property
    def most_queries(self) -> int:
        """The limit on `queries`."""
        return self._most_queries

    @property
    def work_per_lane(self) -> int:
        return _WORK_PER_INPUT * (len(self._inputs) + 1)

    @property
    def allowance(self) -> QueryLimits:
        table_inputs = min(self._most_queries.bit_length() - 1, _TABLE_INPUTS)
        samples = min(max(self._most_queries // _ESTIMATES, LANE_BITS), _MOST_SAMPLES)
        return QueryLimits(table_inputs, 1 << samples.bit_length() - 1, self._most_queries)

    def evaluate_rows(self, rows: Bytes) -> NDArray[Any]:
        answers = self._answers(rows)
        if self._is_real:
            return answers
        return np.asarray(answers == (-1 if len(rows) and self._is_signed() else 1))

    def restrict(self, fixed: Fixing) -> Oracle:
        """The oracle over the inputs that a restriction leaves free. Its queries count as this one's too.

        Examples
        --------
        >>> list(lmn.Oracle(lambda X: X[:, 0] ^ X[:, 39], 40).restrict("*" + "1" * 39).truth_table())
        [True, False]
        """
        restriction = Restriction(self, fixed)
        function: Callable[..., ArrayLike] = Subcube(self._answers, restriction.codes)
        part = Oracle(
            function,
            restriction.free,
            real=self._is_real,
            value_range=self._value_range,
            most_queries=self._most_queries,
            threads=self._threads,
        )
        part._spelling = self._spelling
        part._whole = self
        return part

    def __call__(self, X: Any) -> NDArray[Any]:
        """The same as `evaluate`, so that it also serves where a plain function is expected."""
        return self.evaluate(X)

    def __repr__(self) -> str:
        inputs = counted(len(self._inputs), "input")
        return f"<Oracle: {inputs}, {self.queries:,} of {self._most_queries:,} queries used>"

    def __getstate__(self) -> dict[str, object]:
        """A copy counts its own queries from here on."""
        remade = ("_lock", "_search_lock", "_turns", "_queried_cone", "_ones")
        return {name: value for name, value in vars(self).items() if name not in remade}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._make_locks()

    def _make_locks(self) -> None:
        self._lock = threading.Lock()
        self._search_lock = threading.Lock()
        self._turns = threading.Semaphore(self._threads)

    @cached_property
    def _queried_cone(self) -> Cone:
        queries = Queries(self.evaluate_rows, self.work_per_lane, self.allowance)
        return QueriedCone(queries, self._inputs, self.evaluate_rows, self._table)

    @cached_property
    def _ones(self) -> Cone:
        """True where the answer is 1, which can be tabulated while the spelling is open."""
        queries = Queries(lambda rows: self._answers(rows) == 1, self.work_per_lane, self.allowance)
        return QueriedCone(queries, self._inputs, self._answers)

    def _table(self) -> Words:
        ones = self._ones.table()
        return ~ones if self._is_signed() else ones

    def _is_signed(self) -> bool:
        self._settle_spelling()
        if self._spelling.is_open:
            raise ArgumentError(ONLY_ONES)
        return self._spelling.other_label == -1

    def _settle_spelling(self) -> None:
        """Searches for an answer other than 1, on rows that do not depend on what was asked before."""
        with self._search_lock:
            if self._spelling.is_open and not self._has_searched:
                for rows in self._rows_to_search():
                    if not self._can_afford(len(rows)) or (self._answers(rows) != 1).any():
                        break
                is_small = len(self._inputs) <= self.allowance.table_inputs
                if self._spelling.is_open and is_small and self._can_afford(1 << len(self._inputs)):
                    self._ones.table()
                self._has_searched = True
        if self._whole is not None:
            self._whole._settle_spelling()  # noqa: SLF001 - another oracle

    def _rows_to_search(self) -> Iterable[Bytes]:
        """Far fewer than a table has. A tiny oracle is tabulated instead."""
        width = len(self._inputs)
        if width <= min(LANE_INPUTS, self.allowance.table_inputs):
            return ()
        return unusual_rows(width, min(_ESTIMATES_PER_SEARCH * self.allowance.samples, 2**width // 16))

    def _can_afford(self, rows: int) -> bool:
        return self.queries + rows <= self._most_queries

    def _answers(self, rows: Bytes) -> NDArray[Any]:
        """Checked numbers, or labels as they are spelled."""
        if self._threads == 1:
            require_calling_thread()
        self._count(len(rows))
        answers: NDArray[Any] = np.empty(len(rows), np.float64 if self._is_real else np.int8)
        done = 0
        try:
            while done < len(rows):
                checkpoint()
                batch, start = rows[done : done + self._rows_in_time()], time.monotonic()
                done += len(batch)
                answers[done - len(batch) : done] = self._ask(batch)
                self._seconds_per_row = (time.monotonic() - start) / len(batch)
        finally:
            self._count(done - len(rows))  # those that a stop left unasked
        return answers

    def _rows_in_time(self) -> int:
        """A call cannot be stopped, so under a time limit it gets no more rows than it should answer by then."""
        if not has_time_limit():
            return self._batch_size
        expected = (max(seconds_left(), 0) + _SECONDS_PAST_A_LIMIT) / max(self._seconds_per_row, 1e-9)
        return int(min(max(expected, _FIRST_TIMED_ROWS), self._batch_size))

    def _count(self, rows: int) -> None:
        with self._lock:
            if not self._can_afford(rows):
                raise LimitError(
                    f"the oracle has answered {self.queries:,} queries, and {rows:,} more would pass its limit of "
                    f"{self._most_queries:,}; raise its `most_queries`, or ask for fewer samples or trials"
                )
            self.queries += rows

    def _ask(self, rows: Bytes) -> NDArray[Any]:
        with self._turns:
            answer = self._function(rows.astype(np.int8))  # a copy, which it may change
        values = as_numbers(answer, "the oracle's answer")
        if values.shape not in ((len(rows),), (len(rows), 1)):
            raise ArgumentError(
                f"the oracle must give one value for each of the {len(rows):,} rows of an array of shape "
                f"{rows.shape}, and its answer has shape {values.shape}"
            )
        values = values.ravel()
        if self._is_real:
            values = values.astype(np.float64)
            _require_all(np.abs(values) <= LARGEST_VALUE, values, rows, REAL_SPELLING)
            if self._value_range is not None:
                low, high = self._value_range
                _require_all((low <= values) & (values <= high), values, rows, f"in its range, from {low} to {high}")
        else:
            self._spelling.check(values, rows)
        return values


class _Spelling:
    """Whether labels are 0 and 1, or 1 and -1. An oracle shares it with its restrictions."""

    def __init__(self, signed: bool | None) -> None:
        # Threads may append at once, and the first entry counts.
        self._other_labels = [] if signed is None else [-1 if signed else 0]

    @property
    def is_open(self) -> bool:
        return not self._other_labels

    @property
    def other_label(self) -> int:
        """The label that is not 1."""
        return self._other_labels[0]

    def check(self, labels: NDArray[Any], rows: Bytes) -> None:
        """Takes the evidence of some answers, and refuses those that contradict it."""
        is_boolean = labels.dtype == np.bool_
        if self.is_open and (is_boolean or (labels == 0).any()):
            self._other_labels.append(0)
        elif self.is_open and (labels == -1).any():
            self._other_labels.append(-1)
        if self.is_open:
            _require_all(labels == 1, labels, rows, "0 or 1, or else 1 or -1; pass real=True for numbers")
        elif is_boolean:
            _require_all(np.array([self.other_label == 0]), labels, rows, "1 or -1, since its labels are ±1")
        else:
            is_label = (labels == 1) | (labels == self.other_label)
            _require_all(is_label, labels, rows, f"{self.other_label} or 1; pass real=True for numbers")


def _checked_range(given: object) -> tuple[float, float]:
    ends = [exact_number("an end of value_range", end) for end in several(given)]
    if len(ends) != 2 or not -LARGEST_VALUE <= ends[0] <= ends[1] <= LARGEST_VALUE:
        raise ArgumentError(f"value_range must be the least and the greatest value, each of at most {LARGEST_VALUE}")
    return float(ends[0]), float(ends[1])


def _require_all(is_valid: NDArray[np.bool_], values: NDArray[Any], rows: Bytes, wanted: str) -> None:
    if not is_valid.all():
        at = int(is_valid.argmin())
        row = shorten(pattern_of(rows[at]), 80)
        raise ArgumentError(f"the oracle answered {values[at]} for the row {row}, but every answer must be {wanted}")
