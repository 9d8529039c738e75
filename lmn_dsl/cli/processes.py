"""Worker processes on this machine, for work that is mostly Python's own, where threads would take turns."""

import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait

from ..base.errors import LimitError
from ..base.threads import become_worker, thread_count

_MOST_PROCESSES = 8  # each may hold a large table
_SLOW_IMPORTS = ("scipy.special", "oxidd.bcdd")  # which every worker would repeat


@contextmanager
def forked_executor() -> Iterator[Executor | None]:
    """It forks at once, so enter it before any thread is started. Its tasks stop when the block ends.

    It gives None where the system allows no such pool. Threads then find the same results.
    """
    for module in _SLOW_IMPORTS:
        importlib.import_module(module)
    has_ended, end = multiprocessing.Pipe(duplex=False)
    with has_ended, end:
        pool = _started_pool(has_ended)
        try:
            yield pool
        except BrokenProcessPool:
            raise LimitError("a worker process was killed, perhaps for lack of memory; try --threads 1") from None
        finally:
            with _ctrl_c_deferred():  # a shutdown that is interrupted would leave the workers waiting for ever
                end.send(None)
                if pool:
                    pool.shutdown(cancel_futures=True)


def _started_pool(has_ended: Connection) -> Executor | None:
    workers = min(thread_count(), _MOST_PROCESSES)
    others = set(multiprocessing.active_children())
    try:
        with _ctrl_c_deferred():  # the workers inherit that for good, so this process alone answers it
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _serve_until, (has_ended,))
            pool.submit(int)
    except (OSError, RuntimeError):  # it has no semaphores, or no more processes
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        return None
    return pool


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_until(has_ended: Connection) -> None:
    cancelled = become_worker()
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        wait([has_ended, parent.sentinel])
        cancelled.set()
        parent.join()
        os._exit(1)  # the parent was killed, so nobody else will end this process

    threading.Thread(target=watch, daemon=True).start()
