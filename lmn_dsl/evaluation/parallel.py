"""Runs kernel calls on threads, and stops them promptly on Ctrl-C."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from ..arguments import whole_number
from ..errors import LimitError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 256
_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)  # set in workers only


@contextmanager
def use_threads(count: int | None) -> Iterator[None]:
    """Inside this block, work runs on `count` threads; None means one per core. Results never change."""
    token = _threads.set(None if count is None else whole_number("threads", count, 1))
    try:
        yield
    finally:
        _threads.reset(token)


def checkpoint() -> None:
    """Long kernels call this. In the main thread, merely running Python code lets Ctrl-C raise."""
    cancelled = _cancelled.get()
    if cancelled and cancelled.is_set():
        raise CancelledError


def for_each(task: Callable[[Item], None], items: Sequence[Item]) -> None:
    """Runs short tasks in no particular order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(_threads.get() or cores or 1, len(items), _MOST_THREADS)
    pending = iter(items)

    def work() -> None:
        for item in pending:
            checkpoint()
            task(item)

    if workers <= 1 or _cancelled.get():
        work()
        return
    cancelled = threading.Event()
    # A pool for each call, because a lasting one hangs after fork.
    with ThreadPoolExecutor(workers, initializer=_cancelled.set, initargs=(cancelled,)) as pool:
        try:
            done, _ = wait([pool.submit(work) for _ in range(workers)], return_when=FIRST_EXCEPTION)
        except RuntimeError as error:  # from starting a thread; a task's own error is raised below
            raise LimitError(f"the system refused to start {workers} threads ({error}); use fewer") from None
        finally:
            cancelled.set()
    for future in done:
        future.result()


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
