"""Deep recursion, in Python and in native code, without any setting of the whole process."""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from ..base.errors import LimitError
from ..base.threads import on_a_worker
from ._kernels.stacks import call_deeply, call_on_new_thread

__all__ = ["STACK_BYTES", "call_deeply", "with_large_stack"]

Result = TypeVar("Result")

STACK_BYTES = 1 << 24


def with_large_stack(task: Callable[[], Result]) -> Result:
    """Runs native code that recurses deeply on a thread with STACK_BYTES of stack, since the caller's may be small."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(task())
        except BaseException as error:  # noqa: BLE001 - `result` raises it again
            outcome.set_exception(error)

    try:
        # The worker only waits for that thread, and lends it the context by which Ctrl-C stops a task.
        on_a_worker(lambda: call_on_new_thread(partial(copy_context().run, run), STACK_BYTES))
    except OSError as error:
        raise LimitError(f"the system refused to start another thread ({error.strerror}); use fewer") from None
    return outcome.result()
