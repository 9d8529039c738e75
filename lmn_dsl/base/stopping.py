"""Stops long jobs at a time limit or on Ctrl-C, and keeps what they know.

A stop is a `TimeLimitError` from a checkpoint, so no cache keeps what it cuts short. Work within `until_stopped` ends
at the limit. Other work, such as wrapping up, may go on into a short overtime.
"""

import copy
import math
import os
import reprlib
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from numbers import Real
from time import monotonic as clock
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from .errors import ArgumentError, TimeLimitError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_OVERTIME = 0.75  # seconds, from when the limit is first seen to have passed


class Interruptible:
    """What can say that it was cut short.

    Attributes
    ----------
    interrupted : bool
        Whether a time limit or Ctrl-C cut the work short. All that it states still holds.
    """

    interrupted = False


class TimeLimit(Interruptible):
    """What `time_limit` gives to its `with` block. Its `interrupted` says whether any job in the block was cut short.

    Examples
    --------
    >>> with lmn.time_limit(60) as limit:
    ...     depth = lmn.decision_tree_depth(lmn.parse("input a, b  output f = a & b"))
    >>> limit.interrupted
    False
    """


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a long job. It is a `KeyboardInterrupt` that keeps the work done.

    Attributes
    ----------
    finished : object
        What the job would have returned at a time limit. From `switching` too, that is a tuple of runs.

    Examples
    --------
    >>> def press_ctrl_c(done, total):
    ...     raise KeyboardInterrupt
    >>> f = lmn.parse("input x[40]  output f = OR(x)")
    >>> try:
    ...     lmn.switching(f, p=0.1, trials=10**9, progress=press_ctrl_c)
    ... except lmn.Interrupted as stop:
    ...     print(0 < stop.finished[0].trials < 10**9)
    True
    """

    def __init__(self, finished: Any) -> None:
        super().__init__(finished)
        self.finished = finished


@dataclass
class _Deadline:
    at: float = math.inf
    noticed: float = math.inf


class _Scope(NamedTuple):
    deadlines: tuple[_Deadline, ...] = ()
    ctrl_c: _Deadline | None = None  # within a job, the one of the deadlines that Ctrl-C sets
    listeners: tuple[Interruptible, ...] = ()
    overtime: float = _OVERTIME
    is_whole: bool = False  # the work here ends in full or not at all


_OUTSIDE = _Scope()
_scope = ContextVar("stopping", default=_OUTSIDE)
if hasattr(os, "register_at_fork"):  # a pool may start its processes during a job, whose limit they would keep for ever
    os.register_at_fork(after_in_child=lambda: _scope.set(_OUTSIDE))


@contextmanager
def time_limit(seconds: float | None) -> Iterator[TimeLimit]:
    """Make every long job inside a `with` block return within about a second of the limit, with what it knows.

    A result that was cut short has `interrupted` set, and its intervals still hold. A job that knows nothing by then
    raises a `TimeLimitError`. A limit that is far off changes no result.

    Parameters
    ----------
    seconds : float or None
        The time for the whole block, from its start. None sets no limit. An enclosing limit still holds.

    Returns
    -------
    context manager
        It gives a `TimeLimit`. The limit holds for the calling thread, and for the threads and executors of its jobs.

    Raises
    ------
    ArgumentError
        If `seconds` is not a number of at least 0.

    Examples
    --------
    >>> with lmn.time_limit(0.05):
    ...     run = lmn.switching(lmn.random_dnf(40, 20, 4), p=0.1, trials=10**12)
    >>> run.interrupted, 0 < run.trials < 10**12
    (True, True)
    """
    seconds = checked_seconds(seconds)
    limit = TimeLimit()
    outer = _scope.get()
    own = () if seconds is None else (_Deadline(clock() + seconds),)
    scope = outer._replace(deadlines=outer.deadlines + own, listeners=(*outer.listeners, limit))
    with _within(scope):
        try:
            yield limit
        except TimeLimitError:
            limit.interrupted = True
            raise


def checked_seconds(seconds: object) -> float | None:
    if seconds is None or seconds == math.inf:
        return None
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not seconds <= sys.float_info.max or seconds < 0:
        raise ArgumentError(f"a time limit must be a number of seconds, at least 0, not {reprlib.repr(seconds)}")
    return float(seconds)


def check_time() -> None:
    scope = _scope.get()
    if scope.deadlines:
        now = clock()
        for deadline in scope.deadlines:
            if now >= deadline.at:
                deadline.noticed = min(deadline.noticed, now)
                if now >= deadline.noticed + scope.overtime or not scope.overtime:
                    raise TimeLimitError


def seconds_left() -> float:
    """Until the limit, without overtime. It is infinite if there is none."""
    return min([math.inf, *[deadline.at for deadline in _scope.get().deadlines]]) - clock()


def has_time_limit() -> bool:
    return seconds_left() < math.inf


def is_all_or_nothing() -> bool:
    """Whether this runs within `in_full`."""
    return _scope.get().is_whole


def long_job(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a public call. It marks a result that was cut short, and after Ctrl-C the outermost job raises it."""

    @wraps(job)
    def run(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        outer = _scope.get()
        if outer.is_whole:
            return job(*arguments, **keywords)
        own = Interruptible()
        ctrl_c = outer.ctrl_c or _Deadline()
        deadlines = outer.deadlines if outer.ctrl_c else (*outer.deadlines, ctrl_c)
        token = _scope.set(_Scope(deadlines, ctrl_c, (*outer.listeners, own)))
        try:
            result = job(*arguments, **keywords)
        except TimeLimitError:
            note_stop()
            if outer.ctrl_c is None and ctrl_c.at < math.inf:
                raise KeyboardInterrupt from None
            raise
        finally:
            _scope.reset(token)
        if own.interrupted:
            result = marked(result)
        if outer.ctrl_c is None and ctrl_c.at < math.inf:
            raise Interrupted(result)
        return result

    return run


@contextmanager
def until_stopped(overtime: bool = False) -> Iterator[Interruptible]:
    """A stop ends this block as a budget would, and the job goes on after it. What it gives says whether one did."""
    outer = _scope.get()
    own = Interruptible()
    if outer.is_whole:
        yield own
        return
    token = _scope.set(_Scope(outer.deadlines, outer.ctrl_c, (*outer.listeners, own), _OVERTIME * overtime))
    try:
        yield own
    except (TimeLimitError, KeyboardInterrupt) as cause:
        if isinstance(cause, KeyboardInterrupt) and not _takes_ctrl_c():
            raise
        note_stop()
    finally:
        _scope.reset(token)


def in_full(task: Callable[[], Result], seconds: float = math.inf, overtime: bool = False) -> Result:
    """The task's whole result, or a `TimeLimitError` at a stop or after so many seconds. No job in it gives less."""
    outer = _scope.get()
    own = () if seconds == math.inf else (_Deadline(clock() + seconds),)
    token = _scope.set(_Scope(outer.deadlines + own, outer.ctrl_c, outer.listeners, _OVERTIME * overtime, True))
    try:
        return task()
    except KeyboardInterrupt:
        if not _takes_ctrl_c():
            raise
        raise TimeLimitError from None
    finally:
        _scope.reset(token)


class Withdrawal:
    """Lets another thread end work whose result is no longer wanted, at its next checkpoint."""

    def __init__(self) -> None:
        self._deadline = _Deadline()

    @property
    def is_withdrawn(self) -> bool:
        return self._deadline.at < math.inf

    def withdraw(self) -> None:
        self._deadline.at = clock()

    def run(self, task: Callable[[], Result]) -> Result:
        """The task's whole result, or a `TimeLimitError` once it is withdrawn."""
        outer = _scope.get()
        with _within(outer._replace(deadlines=(*outer.deadlines, self._deadline), overtime=0, is_whole=True)):
            check_time()
            return task()


def unhurried() -> AbstractContextManager[None]:
    """For a last, short step that must not fail: its overtime has no end."""
    return _within(_scope.get()._replace(overtime=math.inf))


def note_stop() -> None:
    """Tells the enclosing jobs and limits that they are cut short."""
    for listener in _scope.get().listeners:
        listener.interrupted = True


def marked(result: Result) -> Result:
    """A copy that says it was cut short, since a cache may hold the original."""
    found: Any = result
    if hasattr(found, "interrupted"):
        found = copy.copy(found)
        object.__setattr__(found, "interrupted", True)  # results are frozen
    elif isinstance(found, dict):
        found = {key: marked(value) for key, value in found.items()}
    elif isinstance(found, tuple):
        found = getattr(found, "_make", tuple)(map(marked, found))
    return cast(Result, found)


@contextmanager
def _within(scope: _Scope) -> Iterator[None]:
    token = _scope.set(scope)
    try:
        yield
    finally:
        _scope.reset(token)


def _takes_ctrl_c() -> bool:
    """The first in a job sets its deadline to now. A second one ends the job."""
    ctrl_c = _scope.get().ctrl_c
    if ctrl_c is None or ctrl_c.at < math.inf:
        return False
    ctrl_c.at = clock()
    return True
