"""Runs kernel calls on threads, and stops them promptly at a time limit or on Ctrl-C."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar, copy_context
from itertools import chain
from typing import Any, TypeVar

from .arguments import whole_number
from .blas import limited_blas
from .errors import LimitError
from .machine import usable_cores
from .stopping import check_time

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 256
_SECONDS_BETWEEN_CHECKPOINTS = 0.05
_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)  # set in workers only
_is_awaited = ContextVar("is awaited", default=False)


@contextmanager
def use_threads(count: int | None) -> Iterator[None]:
    """Run the work inside a `with` block on a given number of threads. Results never depend on it.

    Parameters
    ----------
    count : int or None
        The number of threads, of which at most 256 are used. None, as outside any such block, means one for each
        core that the process may use, within its container's limit.

    Returns
    -------
    context manager
        It sets the number for the calling thread alone, and restores it at the end of the block. Until then it also
        limits the linear algebra of NumPy and SciPy, which has one setting for the whole process.

    Raises
    ------
    ArgumentError
        If `count` is not a whole number of at least 1.

    Examples
    --------
    >>> with lmn.use_threads(1):
    ...     lmn.parse("input x[9]  output f = MAJ(x)").truth_table().count()
    256
    """
    count = None if count is None else whole_number("threads", count, 1)
    token = _threads.set(count)
    try:
        with nullcontext() if count is None else limited_blas(count):
            yield
    finally:
        _threads.reset(token)


def is_worker() -> bool:
    """Whether this thread is one of a pool. The others are then busy, so it starts no threads of its own."""
    return _cancelled.get() is not None and not _is_awaited.get()


def become_worker() -> threading.Event:
    """For the thread that runs a worker process's tasks. They stop at their next checkpoint once the event is set."""
    cancelled = threading.Event()
    _cancelled.set(cancelled)
    return cancelled


@contextmanager
def awaited_by(tasks: int) -> Iterator[None]:
    """For work that so many tasks need. If that leaves the other workers idle, it may start threads of its own."""
    token = _is_awaited.set(tasks >= thread_count() > 1)
    try:
        yield
    finally:
        _is_awaited.reset(token)


def checkpoint() -> None:
    """Long loops and kernels call this, which raises at a time limit. Running any Python code lets Ctrl-C raise."""
    cancelled = _cancelled.get()
    if cancelled and cancelled.is_set():
        raise CancelledError
    check_time()


class _HandedBack(BaseException):
    """A task found that it must run on the calling thread. It is no Exception, so that users' code lets it pass."""


def require_calling_thread() -> None:
    """In a worker, this abandons the task, which the thread that waits for it then runs again from its start."""
    if _cancelled.get() is not None:
        raise _HandedBack


class _Pool(ThreadPoolExecutor):
    """Each task runs in a copy of the context that it was submitted in, which has the time limit."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self._cancelled = threading.Event()

    def submit(self, task: Callable[..., Result], /, *arguments: Any, **keywords: Any) -> Future[Result]:
        context = copy_context()
        context.run(_cancelled.set, self._cancelled)
        context.run(_is_awaited.set, False)
        try:
            return super().submit(context.run, task, *arguments, **keywords)
        except RuntimeError as error:
            raise LimitError(f"the system refused to start another thread ({error}); use fewer") from None

    def __exit__(self, *_: object) -> None:
        self._cancelled.set()
        self.shutdown(cancel_futures=True)


def _finish(futures: Sequence[Future[Any]]) -> None:
    """Waits for all the futures, and raises the first error among them at once.

    It wakes at intervals, since a library such as polars makes the system restart a wait that Ctrl-C interrupts.
    """
    while True:
        done, running = wait(futures, _SECONDS_BETWEEN_CHECKPOINTS, FIRST_EXCEPTION)
        for future in done:
            future.result()
        if not running:
            return
        if any(future.cancelled() for future in running):  # which `wait` may never count as done
            raise CancelledError
        checkpoint()


def result_of(future: Future[Result], task: Callable[[], Result]) -> Result:
    """Waits for a task's future. If a worker handed the task back, it runs here."""
    with suppress(_HandedBack):
        _finish([future])
        return future.result()
    return task()


class _InlineExecutor(Executor):
    """Runs each task in the calling thread, as it is submitted."""

    def submit(self, task: Callable[..., Result], /, *arguments: Any, **keywords: Any) -> Future[Result]:
        checkpoint()
        future: Future[Result] = Future()
        future.set_result(task(*arguments, **keywords))
        return future


def thread_count() -> int:
    return min(_threads.get() or usable_cores(), _MOST_THREADS)


def worker_pool() -> Executor:
    """Threads whose tasks stop at their next checkpoint when the block ends. A lasting pool would hang after fork."""
    return _InlineExecutor() if is_worker() else _Pool(thread_count())


def on_a_worker(task: Callable[[], Result]) -> Result:
    """Runs a task on a thread of its own, even if this is a worker too."""
    with _Pool(1) as pool:
        future = pool.submit(task)
        _finish([future])
        return future.result()


def for_each(task: Callable[[Item], None], items: Sequence[Item]) -> None:
    """Runs short tasks in no particular order."""
    workers = min(thread_count(), len(items))
    pending = iter(items)  # shared, so each worker takes the next item when it is free

    handed_back: list[Item] = []

    def work() -> None:
        for item in pending:
            checkpoint()
            try:
                task(item)
            except _HandedBack:
                handed_back.append(item)
                return

    if workers > 1 and not is_worker():
        with _Pool(workers) as pool:
            _finish([pool.submit(work) for _ in range(workers)])
    for item in chain(handed_back, pending):
        checkpoint()
        task(item)


def add_up(task: Callable[[Item], Result], items: Sequence[Item], total: Result) -> Result:
    """Adds every task's result to `total`. Results are whole numbers, so their order does not matter."""
    lock = threading.Lock()

    def add(item: Item) -> None:
        nonlocal total
        result = task(item)
        with lock:
            total += result  # type: ignore[operator]

    for_each(add, items)
    return total
