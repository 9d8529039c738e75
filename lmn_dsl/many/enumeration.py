"""Every function of a kind: held at once, or streamed in numbered chunks."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

from ..base import limits
from ..base.arguments import whole_number
from ..base.errors import ArgumentError, LimitError
from ..base.lookup import look_up
from ..base.text import counted
from ..restriction.remote import checked_executor, results_in_order
from . import kinds
from .tables import Equivalence, TruthTables, concatenated, group_order, has_negations, require_few_inputs
from .words import words_per_table

Result = TypeVar("Result")
FunctionKind = Literal["any", "monotone", "symmetric", "threshold"]

KINDS: dict[str, kinds.Lister] = {
    "any": kinds.any_functions,
    "monotone": kinds.monotone_functions,
    "symmetric": kinds.symmetric_functions,
    "threshold": kinds.threshold_functions,
}

# Published counts, from no inputs up. They only size a request before it runs.
_COUNTS = {
    ("any", "npn"): (1, 2, 4, 14, 222, 616_126, 200_253_952_527_184),
    ("any", "permutation"): (2, 4, 12, 80, 3984, 37_333_248, 25_626_412_338_274_304),
    ("monotone", None): (2, 3, 6, 20, 168, 7581, 7_828_354, 2_414_682_040_998, 56_130_437_228_687_557_907_788),
    ("monotone", "permutation"): (2, 3, 5, 10, 30, 210, 16_353, 490_013_148, 1_392_195_548_889_993_358),
    ("threshold", None): (2, 4, 14, 104, 1882, 94_572, 15_028_134, 8_378_070_864, 17_561_539_552_946),
}


class SetSize(NamedTuple):
    least: int
    is_exact: bool

    def __str__(self) -> str:
        if self.least >= 10**24:
            return f"over 10^{math.floor(math.log10(self.least)):,}"
        return f"{self.least:,}" if self.is_exact else f"at least {self.least:,}"


def size_of(inputs: int, kind: str, up_to: Equivalence | None) -> SetSize:
    if kind == "symmetric":
        return SetSize(1 << max(inputs - 1, 0), False) if up_to == "npn" else SetSize(2 << inputs, True)
    if kind == "any" and up_to is None:
        return SetSize(1 << (1 << inputs), True)
    counts = _COUNTS.get((kind, up_to), ())
    if inputs < len(counts):
        return SetSize(counts[inputs], True)
    if up_to is None:
        return SetSize(counts[-1], False)
    if (kind, up_to) == ("monotone", "npn"):
        return SetSize(size_of(inputs, kind, "permutation").least // 2, False)
    by_orbits = size_of(inputs, kind, None).least // group_order(inputs, up_to == "npn")
    return SetSize(max(by_orbits, size_of(inputs - 1, kind, up_to).least if inputs else 1), False)


def can_list(inputs: int, kind: str, up_to: Equivalence | None) -> bool:
    is_past_method = kind == "threshold" and inputs > kinds.MOST_THRESHOLD_INPUTS
    return size_of(inputs, kind, up_to).least <= limits.STREAMED_FUNCTIONS and not is_past_method


def checked_kind(kind: object) -> str:
    name = "any" if kind is None else kind.lower() if isinstance(kind, str) else kind
    look_up(name, KINDS, "kind")
    return str(name)


class FunctionStream:
    """Every function of a kind, in numbered chunks that are made on demand. It serves sets too large to hold.

    ``len(stream)`` is the number of chunks, and ``stream[i]`` is one, as a `TruthTables` that may be empty. Iterating
    gives them in order. A chunk depends only on its number, so a long job can be divided or resumed.

    Parameters
    ----------
    n, up_to, kind
        As for `all_functions`.

    Raises
    ------
    LimitError
        If there are more than 10^10 functions or classes. The message has their count.

    Examples
    --------
    >>> stream = lmn.FunctionStream(5, up_to="permutation", kind="monotone")
    >>> len(stream), sum(len(chunk) for chunk in stream)
    (30, 210)
    """

    def __init__(self, n: int, up_to: Equivalence | None = None, *, kind: FunctionKind | None = None) -> None:
        self._inputs = whole_number("n", n)
        require_few_inputs(self._inputs)
        self._kind = checked_kind(kind)
        self._up_to: Equivalence | None = None if up_to is None else "npn" if has_negations(up_to) else "permutation"
        self._size = size_of(self._inputs, self._kind, self._up_to)
        if self._size.least > limits.STREAMED_FUNCTIONS:
            raise LimitError(f"there are {self}, past the limit of {limits.STREAMED_FUNCTIONS:,}; try lmn.search")
        if not can_list(self._inputs, self._kind, self._up_to):
            raise LimitError(
                f"there are {self}, but that kind is listed only up to {kinds.MOST_THRESHOLD_INPUTS} inputs"
            )
        self._made: kinds.Chunks | None = None
        self._lock = threading.Lock()

    def map(
        self,
        task: Callable[[TruthTables], Result],
        *,
        chunks: Iterable[int] | None = None,
        executor: Executor | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Iterator[Result]:
        """Give each chunk that is not empty to a task, on threads or on an executor, and yield the results in order.

        Parameters
        ----------
        task : callable
            It takes a `TruthTables`. Its result should be small, since some hundreds may wait for their turn.
        chunks : iterable of int, optional
            The numbers of the chunks. The default is all.
        executor : concurrent.futures.Executor, optional
            Each of its workers makes its own chunks. For Dask, pass `client.get_executor()`.
        progress : callable, optional
            It is called with the number of chunks that are finished, and their number in all.

        Yields
        ------
        object
            What the task returns.

        Examples
        --------
        >>> int(max(lmn.FunctionStream(4, "npn").map(lambda fs: fs.sparsity.max())))
        16
        """
        if not callable(task) or not (progress is None or callable(progress)):
            raise ArgumentError("task and progress must be functions")
        numbers = range(len(self)) if chunks is None else [self._checked(each) for each in chunks]
        pool = checked_executor(executor)
        work = partial(_on_chunk, self, task if pool is None else _Portable(task))

        def results() -> Iterator[Result]:
            with results_in_order(work, ((number,) for number in numbers), pool) as finished:
                for done, result in enumerate(finished, 1):
                    if progress:
                        progress(done, len(numbers))
                    yield from result

        return results()

    def __len__(self) -> int:
        return self._chunks.total

    def __getitem__(self, chunk: int) -> TruthTables:
        return self._chunks.make(self._checked(chunk))

    def __iter__(self) -> Iterator[TruthTables]:
        return map(self._chunks.make, range(len(self)))

    def __str__(self) -> str:
        functions = f"{'' if self._kind == 'any' else self._kind + ' '}functions of {counted(self._inputs, 'input')}"
        classes = {None: "", "npn": "NPN classes of ", "permutation": "permutation classes of "}[self._up_to]
        return f"{self._size} {classes}{functions}"

    def __repr__(self) -> str:
        return f"<FunctionStream: {self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(FunctionStream, kind=self._kind), (self._inputs, self._up_to)  # type: ignore[arg-type]

    @property
    def _chunks(self) -> kinds.Chunks:
        with self._lock:
            if self._made is None:
                self._made = KINDS[self._kind](self._inputs, self._up_to)
            return self._made

    def _checked(self, chunk: int) -> int:
        number = whole_number("a chunk's number", chunk, -len(self))
        if number >= len(self):
            raise ArgumentError(f"there is no chunk number {number:,} among {len(self):,}")
        return number % len(self)


def _on_chunk(stream: FunctionStream, task: Callable[[TruthTables], Result], number: int) -> list[Result]:
    chunk = stream[number]
    return [task(chunk)] if len(chunk) else []


class _Portable:
    """A task that pickles even if it is a lambda, or stands in a script that the workers do not have."""

    def __init__(self, task: Callable[[TruthTables], Any]) -> None:
        self._task = task

    def __call__(self, tables: TruthTables) -> Any:
        return self._task(tables)

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # slow to import

        try:
            return cloudpickle.loads, (cloudpickle.dumps(self._task),)
        except (TypeError, cloudpickle.pickle.PicklingError) as error:
            raise ArgumentError(f"the task cannot be sent to an executor: {error}") from None


def all_functions(n: int, up_to: Equivalence | None = None, *, kind: FunctionKind | None = None) -> TruthTables:
    """List every Boolean function of n inputs, or one from each class of equivalent ones.

    Parameters
    ----------
    n : int
        The number of inputs. A function need not depend on them all.
    up_to : {"npn", "permutation"}, optional
        Functions count as one if they differ only by permuting the inputs or, for "npn", also by negating any inputs
        and the output.
    kind : {"monotone", "symmetric", "threshold"}, optional
        Only functions of this kind. The weights of a threshold function may be negative.

    Returns
    -------
    TruthTables
        Each is of the kind. Its `class_size` says how many functions of the kind each stands for.

    Raises
    ------
    LimitError
        If they are too many to hold. The message has their count; see `FunctionStream`.

    Examples
    --------
    >>> fs = lmn.all_functions(4, up_to="npn")
    >>> len(fs), int(fs.class_size.sum()), int(fs.class_size[fs.depth < 4].sum())
    (222, 65536, 8406)
    """
    stream = FunctionStream(n, up_to, kind=kind)
    if stream._size.least * words_per_table(n) > limits.HELD_WORDS:  # noqa: SLF001
        raise LimitError(f"there are {stream}, which are too many to hold; lmn.FunctionStream gives them in chunks")
    return concatenated(stream.map(lambda chunk: chunk), n)
