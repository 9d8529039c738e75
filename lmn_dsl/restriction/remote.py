"""Runs tasks on threads or on any executor, and reports what can go wrong on other machines."""

import hashlib
import pickle
import platform
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from ..base.errors import ArgumentError, LmnError, TimeLimitError
from ..base.machine import usable_cores
from ..base.stopping import in_full, seconds_left
from ..base.text import shorten
from ..base.threads import checkpoint, result_of, use_threads, worker_pool

Result = TypeVar("Result")
TaskArguments = tuple[Any, ...]

_TASKS_IN_FLIGHT = 512
_TASKS_IN_FLIGHT_PER_WORKER = 4  # where a worker that lacks the task would turn down every call that is waiting
_TASKS_KEPT_BY_A_WORKER = 4
_BYTES_IN_A_PIECE = 1 << 22
_WORKERLESS_SECONDS = 10  # enough for a worker that died to be started again
_POLL_SECONDS = 0.25


def checked_executor(executor: object) -> Executor | None:
    if executor is not None and not isinstance(executor, Executor):
        raise ArgumentError("executor must be a concurrent.futures.Executor; for Dask, pass client.get_executor()")
    return executor


class _Patience(NamedTuple):
    """How long a caller was going to wait when it sent a call."""

    seconds: float
    host: str
    sent: float

    @staticmethod
    def of_now() -> "_Patience":
        return _Patience(seconds_left(), platform.node(), time.time())

    def seconds_left(self) -> float:
        """Another machine's clock may be off, so there the time in a queue does not count."""
        return self.seconds - (time.time() - self.sent if self.host == platform.node() else 0)


class _TaskMissing(Exception):
    """A call reached a worker that has not been sent its task."""


class _Delivery:
    """How a pickled task gets to an executor's workers. Each is sent it once, and later calls name it by its digest."""

    def __init__(self, pickled: bytes, digest: str, executor: Executor) -> None:
        self.digest = digest
        self._on_cluster = None
        client = _dask_client(executor)
        if client is None:
            # Calls cannot be addressed, so as many carry the task as there seem to be workers.
            self._carriers_left = getattr(executor, "_max_workers", None) or usable_cores()
            self.calls_in_flight = _TASKS_IN_FLIGHT_PER_WORKER * self._carriers_left
            return
        self.calls_in_flight = _TASKS_IN_FLIGHT
        # What is scattered would be lost with its worker, and a task's result is not. Dask warns of a large task.
        starts = range(0, len(pickled), _BYTES_IN_A_PIECE)
        pieces = [client.submit(bytes, pickled[at : at + _BYTES_IN_A_PIECE], pure=False) for at in starts]
        self._on_cluster = client.submit(b"".join, pieces, pure=False)

    @property
    def is_lost(self) -> bool:
        return self._on_cluster is not None and self._on_cluster.cancelled()  # as when a cluster is restarted

    def submit(self, executor: Executor, pickled: bytes, arguments: TaskArguments, was_missed: bool) -> Future[Any]:
        contents = self._on_cluster
        if contents is None and (was_missed or self._carriers_left > 0):
            contents = pickled
            self._carriers_left -= 1
        return executor.submit(
            run_chunk_elsewhere, own_version(), self.digest, contents, pickle.dumps((arguments, _Patience.of_now()))
        )


_latest_deliveries: WeakKeyDictionary[Executor, _Delivery] = WeakKeyDictionary()  # one serves every p of a sweep


def _delivery_of(pickled: bytes, executor: Executor) -> _Delivery:
    digest = hashlib.sha256(pickled).hexdigest()
    delivery = _latest_deliveries.get(executor)
    if delivery is None or delivery.digest != digest or delivery.is_lost:
        delivery = _latest_deliveries[executor] = _Delivery(pickled, digest, executor)
    return delivery


class _Results(Generic[Result]):
    """Iterating gives each call's result, in the order of the calls."""

    def __init__(
        self, task: Callable[..., Result], arguments: Iterable[TaskArguments], pool: Executor, is_foreign: bool
    ) -> None:
        self._task = task
        self._unsent = iter(arguments)
        self._pool = pool
        self._pickled = pickle.dumps(task) if is_foreign else b""
        self._delivery = _delivery_of(self._pickled, pool) if is_foreign else None
        self._in_flight: deque[tuple[Future[Result], TaskArguments]] = deque()

    def __iter__(self) -> Iterator[Result]:
        most = self._delivery.calls_in_flight if self._delivery else _TASKS_IN_FLIGHT
        while True:
            for arguments in islice(self._unsent, most - len(self._in_flight)):
                self._in_flight.append((self._submit(arguments), arguments))
            if not self._in_flight:
                return
            future, arguments = self._in_flight[0]
            try:
                result = self._result_of(future, arguments)
            except _TaskMissing:
                self._send_missed_calls_again()
                continue
            yield result
            self._in_flight.popleft()

    def finished_early(self) -> Iterator[Result]:
        for future, _ in self._in_flight:
            if future.done() and not future.cancelled() and future.exception() is None:
                yield future.result()

    def close(self) -> None:
        for future, _ in self._in_flight:
            future.cancel()
        if self._delivery:
            with _receiving:  # the workers may be threads of this process
                _received_tasks.pop(self._delivery.digest, None)

    def _result_of(self, future: Future[Result], arguments: TaskArguments) -> Result:
        client = _dask_client(self._pool)
        if client is None:
            return result_of(future, partial(self._task, *arguments))
        _wait_on_cluster(future, client)
        return future.result()

    def _submit(self, arguments: TaskArguments, was_missed: bool = False) -> Future[Result]:
        if self._delivery is None:
            return self._pool.submit(self._task, *arguments)
        return self._delivery.submit(self._pool, self._pickled, arguments, was_missed)

    def _send_missed_calls_again(self) -> None:
        for place, (future, arguments) in enumerate(list(self._in_flight)):
            if future.done() and isinstance(future.exception(), _TaskMissing):
                self._in_flight[place] = self._submit(arguments, was_missed=True), arguments


@contextmanager
def results_in_order(
    task: Callable[..., Result],
    arguments: Iterable[TaskArguments],
    executor: Executor | None,
    keep_early: Callable[[Result], None] | None = None,
) -> Iterator[Iterator[Result]]:
    """Calls the task with each tuple of arguments. What has not finished when the block ends is cancelled.

    What is large belongs in the task, which travels to each of an executor's workers once. At a stop,
    `keep_early` gets the results that are ready and were waiting for their turn.
    """
    with nullcontext(executor) if executor else worker_pool() as pool:
        results = _Results(task, arguments, pool, is_foreign=executor is not None)
        try:
            yield iter(results)
        except (KeyboardInterrupt, TimeLimitError):
            if keep_early:
                for result in results.finished_early():
                    keep_early(result)
            raise
        finally:
            results.close()


_received_tasks: OrderedDict[str, Callable[..., Any]] = OrderedDict()  # on a worker, by digest, the latest last
_receiving = threading.Lock()


def run_chunk_elsewhere(version: str, digest: str, pickled_task: bytes | None, pickled_arguments: bytes) -> Any:
    """Nothing is unpickled before the check, since another version might fail at that.

    Work past the caller's time limit would only keep the worker from later jobs.
    """
    require_version(version)
    with _receiving:
        if digest not in _received_tasks:
            if pickled_task is None:
                raise _TaskMissing
            _received_tasks[digest] = pickle.loads(pickled_task)
        _received_tasks.move_to_end(digest)
        task = _received_tasks[digest]
        if len(_received_tasks) > _TASKS_KEPT_BY_A_WORKER:
            _received_tasks.popitem(last=False)
    arguments, patience = pickle.loads(pickled_arguments)
    with use_threads(1):  # the executor decides how many run at once
        return in_full(partial(task, *arguments), patience.seconds_left())


@cache
def own_version() -> str:
    from importlib.metadata import version  # slow to import

    return version("lmndsl")


def require_version(callers: str) -> None:
    """Runs on a worker. Another version might draw other restrictions, with no sign of it in the counts."""
    if callers != own_version():
        raise LmnError(f"a worker has lmndsl {own_version()}, and this is {callers}; install one version everywhere")


def _dask_client(executor: Executor) -> Any:
    client = getattr(executor, "_client", None)  # Dask's executor has no public way to its client
    return client if hasattr(client, "nthreads") else None


def _wait_on_cluster(future: Future[Any], client: Any) -> None:
    """Waits for a task on a Dask cluster, which by itself would wait for ever for a worker."""
    last_worker_seen = time.monotonic()
    while True:
        try:
            failure = future.exception(timeout=_POLL_SECONDS)
            break
        except TimeoutError:
            checkpoint()
            if client.nthreads():
                last_worker_seen = time.monotonic()
        if time.monotonic() - last_worker_seen > _WORKERLESS_SECONDS:
            raise LmnError(f"the Dask cluster has had no workers for {_WORKERLESS_SECONDS} s; start some first")
    if isinstance(failure, ImportError | AttributeError | RuntimeError):  # a task that could not be unpickled there
        raise cluster_failure(failure) from failure


def cluster_failure(cause: BaseException) -> LmnError:
    summary = str(cause).partition("\n")[0].partition(". ")[0]  # Dask's messages run on for paragraphs
    return LmnError(
        f"the Dask cluster failed ({type(cause).__name__}: {shorten(summary, 200)}); check that it is up, and that "
        "its scheduler and every worker have this version of lmndsl"
    )
