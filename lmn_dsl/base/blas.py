"""Limits the threads of NumPy's and SciPy's linear algebra.

Each BLAS library has one setting for the whole process. So the lowest limit of all open blocks holds, on whatever
threads they are, and the last block to end puts back what there was before the first.
"""

import functools
import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

_lock = threading.Lock()
_limits: list[int] = []
_threads_before: dict[str, int] = {}  # by the library's file


@contextmanager
def limited_blas(threads: int) -> Iterator[None]:
    importlib.import_module("numpy")  # only a library that is loaded can be limited
    try:
        with _lock:
            _limits.append(threads)
            _apply_limits()
        yield
    finally:
        with _lock:
            _limits.remove(threads)
            _apply_limits()


@functools.cache
def scipy_linalg() -> ModuleType:
    """It is slow to import, and brings a BLAS of its own, which must come under any limit that is already set."""
    module = importlib.import_module("scipy.linalg")
    with _lock:
        if _limits:
            _apply_limits()
    return module


def _apply_limits() -> None:
    for library in _libraries(len(sys.modules)):
        before = _threads_before.setdefault(library.filepath, library.num_threads)
        library.set_num_threads(min([before, *_limits]))
    if not _limits:
        _threads_before.clear()


@functools.lru_cache(maxsize=1)
def _libraries(_imported_modules: int) -> list[Any]:
    """The search takes milliseconds, and finds nothing new until more is imported."""
    from threadpoolctl import ThreadpoolController  # which a run without a limit never needs

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)
