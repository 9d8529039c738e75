"""Makes a time limit look like a smaller budget: a job runs at rising efforts, and the last that ends is its result.

Each result is thus one that some budget would give, so it is proved or unbiased for the same reasons.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from .budget import DEFAULT_BUDGET, Budget, as_budget
from .errors import LimitError, TimeLimitError
from .stopping import check_time, in_full, is_all_or_nothing, long_job, note_stop, seconds_left

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_STEP = 16  # so the lower rungs add little to the work of the top one
_LEAST_EFFORT = _STEP**-3
_LEAST_SAMPLES = 512
_FIRST_TRY = 1 / 10  # of the time. A job that is far from its limit ends within this, and needs no other rung
_MIDDLE_RUNGS = 1 / 3  # of the time
_SECONDS_UNWATCHED = 0.1


def within_time(compute: Callable[[Budget], Result], budget: Budget, samples: int | None = None) -> Result:
    """What `compute` gives for this budget or, after a stop, for the greatest one that there was time for.

    If it draws a given number of `samples`, the rungs go low enough for those too. See `samples_at`.
    """
    if is_all_or_nothing():
        return compute(budget)
    left = seconds_left()
    with suppress(TimeLimitError):
        return in_full(partial(compute, budget), _FIRST_TRY * left)
    return _climb(compute, budget, samples, left)


def _climb(compute: Callable[[Budget], Result], budget: Budget, samples: int | None, left: float) -> Result:
    results: list[Result] = []

    def ends(rung: Budget, seconds: float = math.inf, overtime: bool = False) -> bool:
        # A lower rung may be refused where the top one is not.
        with suppress(TimeLimitError) if rung is budget else suppress(TimeLimitError, LimitError):
            results.append(in_full(partial(compute, rung), seconds, overtime))
            return True
        return False

    lowest, *middle = _lower_rungs(budget, samples) or [budget]
    if ends(lowest, overtime=True) and lowest is budget:
        return results[-1]
    for rung in middle:
        allowed = seconds_left() - (1 - _MIDDLE_RUNGS) * max(left, 0)
        if not allowed > 0 or not ends(rung, allowed):
            break
    if seconds_left() > 0 and ends(budget):
        return results[-1]
    note_stop()
    if not results:
        raise TimeLimitError
    return results[-1]


def rising_results(
    compute: Callable[[Budget], Result], is_settled: Callable[[Result], bool], budget: Budget = DEFAULT_BUDGET
) -> Iterator[tuple[Result, bool]]:
    """For someone who watches: each rung's result as it comes, and whether it is the last. A quick job has just one."""
    with suppress(TimeLimitError):
        yield in_full(partial(compute, budget), _SECONDS_UNWATCHED), True
        return
    for rung in _lower_rungs(budget, None):
        check_time()
        with suppress(LimitError):
            result = compute(rung)
            is_last = is_settled(result)
            yield result, is_last
            if is_last:
                return
    yield compute(budget), True


def samples_at(rung: Budget, budget: Budget, samples: int) -> int:
    """The part of a given number of samples that goes with a rung."""
    return samples if rung is budget else max(int(samples * rung.effort / budget.effort), min(samples, _LEAST_SAMPLES))


def at_rising_effort(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Makes a `long_job` of a public call that has the keyword `budget`, and maybe `samples`."""

    @long_job
    @wraps(job)
    def run(*arguments: Any, **keywords: Any) -> Result:
        budget, samples = as_budget(keywords.get("budget", DEFAULT_BUDGET)), keywords.get("samples")

        def compute(rung: Budget) -> Result:
            keywords["budget"] = rung
            if samples:
                keywords["samples"] = samples_at(rung, budget, samples)
            return job(*arguments, **keywords)

        return within_time(compute, budget, samples)

    return run


def _lower_rungs(budget: Budget, samples: int | None) -> list[Budget]:
    """From the lowest up."""
    least = min(_LEAST_EFFORT, budget.effort * _LEAST_SAMPLES / (samples or 1))
    steps = math.ceil(math.log2(budget.effort / least) / math.log2(_STEP))
    return [replace(budget, effort=budget.effort / _STEP**step) for step in range(steps, 0, -1)]
