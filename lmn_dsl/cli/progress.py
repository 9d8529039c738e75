"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function that takes a description, the amount done and the total."""
    if not sys.stderr.isatty():
        yield lambda description, done, total: None
        return
    from rich.console import Console  # rich is slow to import
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    amount = TextColumn("{task.completed:,} of {task.total:,}")
    columns = TextColumn("{task.description}", markup=False), BarColumn(), amount, TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=1, visible=False)
        yield lambda description, done, total: progress.update(
            task, description=description, completed=done, total=total, visible=True
        )
