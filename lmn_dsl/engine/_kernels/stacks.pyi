from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")

def call_deeply(task: Callable[[], _Result]) -> _Result:
    """Runs the task with no bound on how deeply its calls nest. The recursion limit still binds every other thread.

    A call from Python to Python takes no room on the C stack. So all the task's recursion must be made of plain calls:
    none through a generator, `map`, `partial` or `f(*arguments)`.
    """

def call_on_new_thread(task: Callable[[], None], stack_bytes: int) -> None:
    """Waits for the task, which must not raise."""
