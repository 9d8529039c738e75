"""What the benchmarks share: the public circuits, and peak memory, which needs a process of its own."""

import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

CORPUS = Path(os.environ.get("LMNDSL_CORPUS") or Path(__file__).parents[2] / "shared" / "corpus")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def in_fresh_process(job: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def fastest(job: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    """The least time of several runs, and the last one's result."""
    times = []
    for _ in range(repeats):
        result = None  # or two results would be in memory at once
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result
