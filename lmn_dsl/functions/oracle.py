"""A black box: any Python function of rows of bits."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base import limits
from ..base.arguments import draw_count, whole_number
from ..base.errors import ArgumentError, LimitError
from ..base.names import input_names
from ..base.text import counted, shorten
from ..base.threads import checkpoint, require_calling_thread
from ..engine.bits import LANE_BITS, Bytes
from ..engine.cones import QueryLimits
from ..engine.queries import Subcube
from .frames import as_numbers
from .polynomial import LARGEST_VALUE
from .protocol import Function
from .restriction import Fixing, Restriction, pattern_of

_TABLE_INPUTS = 22
_MOST_SAMPLES = 1 << 16
_ESTIMATES = 256  # `analyze` asks for about a hundred times the samples of one estimate
_WORK_PER_INPUT = 64  # of unpacking a lane. What the oracle itself takes is bounded by counting queries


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
    signed : bool, optional
        Whether the labels are ±1. By default they are if the first batch has a -1.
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
        When it is asked, if the answer has the wrong shape, or a value that is no label or no finite number.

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
        signed: bool | None = None,
        most_queries: int = 10**8,
        batch_size: int = 1 << 17,
        threads: int = 1,
    ) -> None:
        if not callable(function):
            raise ArgumentError(
                f"an oracle takes a function of rows, such as model.predict, not a {type(function).__name__}"
            )
        names = input_names(inputs) if isinstance(inputs, Iterable) else None
        count = whole_number("inputs", inputs) if names is None else len(names)
        limits.require_at_most(count, limits.ORACLE_INPUTS, "inputs of an oracle")
        self._inputs = input_names(names, count)
        self.queries = 0
        self._function = function
        self._is_real = bool(real)
        self._is_signed = signed
        self._most_queries = draw_count("most_queries", most_queries)
        self._batch_size = whole_number("batch_size", batch_size, 1)
        self._threads = whole_number("threads", threads, 1)
        self._make_locks()

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._inputs

    @property
    def is_real(self) -> bool:
        return self._is_real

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
        if self._threads == 1:
            require_calling_thread()
        self._count(len(rows))
        values: NDArray[Any] = np.empty(len(rows), np.float64 if self._is_real else np.bool_)
        for first in range(0, len(rows), self._batch_size):
            checkpoint()
            batch = slice(first, first + self._batch_size)
            values[batch] = self._ask(rows[batch])
        return values

    def restrict(self, fixed: Fixing) -> Oracle:
        """The oracle over the inputs that a restriction leaves free. Its queries count as this one's too.

        Examples
        --------
        >>> list(lmn.Oracle(lambda X: X[:, 0] ^ X[:, 39], 40).restrict("*" + "1" * 39).truth_table())
        [True, False]
        """
        restriction = Restriction(self, fixed)
        function: Callable[..., ArrayLike] = Subcube(self.evaluate_rows, restriction.codes)
        return Oracle(
            function, restriction.free, real=self._is_real, most_queries=self._most_queries, threads=self._threads
        )

    def __call__(self, X: Any) -> NDArray[Any]:
        """The same as `evaluate`, so that it also serves where a plain function is expected."""
        return self.evaluate(X)

    def __repr__(self) -> str:
        inputs = counted(len(self._inputs), "input")
        return f"<Oracle: {inputs}, {self.queries:,} of {self._most_queries:,} queries used>"

    def __getstate__(self) -> dict[str, object]:
        """A copy counts its own queries from here on."""
        return {name: value for name, value in vars(self).items() if name not in ("_lock", "_turns", "_queried_cone")}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._make_locks()

    def _make_locks(self) -> None:
        self._lock = threading.Lock()
        self._turns = threading.Semaphore(self._threads)

    def _count(self, rows: int) -> None:
        with self._lock:
            if self.queries + rows > self._most_queries:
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
            _require_all(np.abs(values) <= LARGEST_VALUE, values, rows, f"a number of at most {LARGEST_VALUE}")
            return values
        return self._labels(values, rows)

    def _labels(self, values: NDArray[Any], rows: Bytes) -> NDArray[np.bool_]:
        if values.dtype == np.bool_:
            return values
        with self._lock:
            if self._is_signed is None:
                self._is_signed = bool((values == -1).any() and not (values == 0).any())
        false, true = (1, -1) if self._is_signed else (0, 1)
        is_true = np.asarray(values == true)
        wanted = f"{false} or {true}; pass real=True for numbers"
        if not self._is_signed:
            wanted += ", or signed=True for ±1"
        _require_all(is_true | (values == false), values, rows, wanted)
        return is_true


def _require_all(is_valid: NDArray[np.bool_], values: NDArray[Any], rows: Bytes, wanted: str) -> None:
    if not is_valid.all():
        at = int(is_valid.argmin())
        row = shorten(pattern_of(rows[at]), 80)
        raise ArgumentError(f"the oracle answered {values[at]} for the row {row}, but every answer must be {wanted}")
