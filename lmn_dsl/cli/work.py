"""`--effort` and `--time-limit`, and the one way in which a command says that it was cut short."""

import functools
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TextIO, TypeVar

import click

from ..base.budget import Budget
from ..base.errors import TimeLimitError
from ..base.ladder import within_time
from ..base.stopping import Interrupted, checked_seconds, in_full, long_job, time_limit, unhurried, until_stopped
from ..base.text import counted, shorten
from ..base.threads import checkpoint
from ..report.phrases import cut_short_text
from . import STARTED
from .notes import print_notes
from .options import WORK, Command, number_option
from .progress import progress_bar

Result = TypeVar("Result")


@dataclass
class Work:
    """How much the running command may do, and how far it came."""

    budget: Budget
    seconds: float | None  # from the command's start, so that reading the file counts
    interrupted: bool = False
    by_ctrl_c: bool = False
    unfinished: Sequence[object] = ()  # outputs, or the values of a sweep
    rough: Sequence[object] = ()  # those that have less than the effort asked for
    _coverage: str = field(default="", init=False)

    def run(self, task: Callable[[], Result]) -> Result:
        """The task's result, or what it knows at the time limit or at Ctrl-C."""
        elapsed = time.monotonic() - click.get_current_context().meta[STARTED]
        with time_limit(None if self.seconds is None else max(self.seconds - elapsed, 0)) as limit:
            try:
                result = long_job(task)()
            except Interrupted as stop:
                result = stop.finished
                self.by_ctrl_c = True
        self.interrupted |= limit.interrupted
        return result

    def run_if_in_time(self, task: Callable[[], Result], otherwise: Result) -> Result:
        """For a part that the report can do without."""

        def tried() -> Result:
            with until_stopped():
                return task()
            return otherwise

        return self.run(tried)

    def for_outputs(
        self, names: Sequence[str], verb: str, compute: Callable[[str, Budget], Result]
    ) -> dict[str, Result]:
        """A result for each output. Under a time limit all get a little effort before any gets much."""
        results: dict[str, Result] = {}
        whole: set[str] = set()

        def result_for(name: str, rung: Budget) -> Result:
            checkpoint()
            return compute(name, rung)

        def compute_at(rung: Budget) -> None:
            for number, name in enumerate(names):
                if name not in whole:
                    show(f"{verb} {shorten(name, 30)}", number, len(names))
                    task = functools.partial(result_for, name, rung)
                    results[name] = in_full(task) if results else task()  # only the first gets overtime
                    whole.update([name] if rung is self.budget else [])

        def compute_all() -> None:
            with until_stopped():
                within_time(compute_at, self.budget)
            if not results:
                raise TimeLimitError

        with progress_bar() as show:
            self.run(compute_all)
        self.cover("output", names, list(results), [name for name in results if name not in whole])
        return results

    def cover(
        self, noun: str, wanted: Sequence[object], finished: Sequence[object], rough: Sequence[object] = ()
    ) -> None:
        """Records which of the outputs, or of a sweep's values, the report has."""
        reported = set(finished)
        self.unfinished, self.rough = [each for each in wanted if each not in reported], rough
        if len(wanted) > 1 and (self.unfinished or rough):
            lower = f", {len(rough):,} of them at a lower effort" if rough else ""
            self._coverage = f" It covers {len(finished):,} of {counted(len(wanted), noun)}{lower}."

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Once the work is cut short, a report leaves out what it would have to compute, where it can."""
        with time_limit(0 if self.interrupted else None), unhurried():
            yield

    @property
    def notice(self) -> str | None:
        cause = "Ctrl-C" if self.by_ctrl_c or self.seconds is None else f"the time limit of {self.seconds:g} s"
        return cut_short_text(cause) + self._coverage if self.interrupted else None

    def announce(self, report: TextIO, prefix: str = "") -> None:
        """Above a report in text."""
        if self.notice:
            report.write(f"{prefix}{self.notice}\n")

    def json_fields(self) -> dict[str, object]:
        fields: dict[str, object] = {} if self.budget.effort == 1 else {"effort": self.budget.effort}
        if self.seconds is not None or self.interrupted:
            fields |= {"time_limit": self.seconds, "interrupted": self.interrupted}
            fields |= {"unfinished": list(self.unfinished), "rough": list(self.rough)}
        return fields


def work_options(command: Command) -> Command:
    """Adds the two options, and passes the command a `Work` in their place."""

    @number_option(
        "--effort", default=1, metavar="E", help="Scale all work: more for exact results, less than 1 for less waiting."
    )
    @number_option("--time-limit", "seconds", metavar="S", help="Report what is known after S seconds.")
    @functools.wraps(command)
    def run(*arguments: Any, effort: float, seconds: float | None, **own: Any) -> None:
        work = click.get_current_context().meta[WORK] = Work(Budget(effort=effort), checked_seconds(seconds))
        command(*arguments, work=work, **own)
        if work.by_ctrl_c:
            sys.stdout.flush()
            raise KeyboardInterrupt
        if work.interrupted:
            print_notes(f"the time limit of {seconds:g} s was reached")

    return run
