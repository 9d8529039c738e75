"""The switching experiment: the decision-tree depth of many p-random restrictions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arguments import draw_count, probability, proper_fraction, whole_number
from ..evaluation.cones import Cone
from ..evaluation.parallel import add_up
from ..function import BooleanFunction, cone_of
from ..quantity import DEFAULT_CONFIDENCE, Quantity
from .random import restriction_key

TRIAL_BUDGET = 3 * 10**8  # enough for a restriction with 18 live inputs
_LEAST_CHUNK, _MOST_CHUNK, _CHUNKS = 8, 1 << 14, 32


@dataclass(frozen=True)
class Switching:
    """The depths that `trials` restrictions left. No trial is dropped: one past its budget counts as an interval."""

    p: float
    trials: int
    counts: Mapping[tuple[int, int], int] = field(repr=False)  # trials for each (least, most) depth
    inputs: int  # in the cone, which no depth exceeds
    confidence: float
    work: int = field(repr=False)

    @property
    def bracketed(self) -> int:
        """The trials whose depth is known only to an interval."""
        return sum(count for (low, high), count in self.counts.items() if low < high)

    @property
    def deepest(self) -> Quantity:
        """The greatest depth among the trials."""
        lows, highs = zip(*self.counts, strict=True)
        return Quantity.proved(max(lows), max(highs))

    def tail(self, t: int) -> Quantity:
        """Pr[depth >= t]. A bracketed trial widens the interval of each tail that it could affect."""
        if not 0 < whole_number("t", t) <= self.inputs:
            return Quantity.exact(float(t == 0))
        certain = sum(count for (low, _), count in self.counts.items() if low >= t)
        undecided = sum(count for (low, high), count in self.counts.items() if low < t <= high)
        return Quantity.proportion(certain, self.trials, self.confidence, undecided)


def switching(
    f: BooleanFunction,
    p: float,
    trials: int = 10_000,
    seed: int = 0,
    *,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: int = TRIAL_BUDGET,
) -> Switching:
    """Draws p-random restrictions of a function with one output, and finds the depth of each within `budget`."""
    return run_trials(
        cone_of(f),
        probability("p", p),
        draw_count("trials", trials),
        restriction_key(seed),
        draw_count("budget", budget, 0),
        proper_fraction("confidence", confidence),
    )


def run_trials(
    cone: Cone, p: float, trials: int, key: int, budget: int, confidence: float = DEFAULT_CONFIDENCE
) -> Switching:
    step = min(max(trials // _CHUNKS, _LEAST_CHUNK), _MOST_CHUNK)

    def run_chunk(first: int) -> _Tally:
        bounds = np.empty((2, min(step, trials - first)), np.int32)
        work = cone.run_trials(key, first, p, budget, bounds)
        pairs, counts = np.unique(bounds[0].astype(np.int64) << 32 | bounds[1], return_counts=True)
        depths = [divmod(pair, 1 << 32) for pair in pairs.tolist()]
        return _Tally(Counter(dict(zip(depths, counts.tolist(), strict=True))), work)

    total = add_up(run_chunk, range(0, trials, step), _Tally(Counter(), 0))
    return Switching(p, trials, dict(sorted(total.counts.items())), len(cone.inputs), confidence, total.work)


@dataclass(frozen=True)
class _Tally:
    counts: Counter[tuple[int, int]]
    work: int

    def __add__(self, other: "_Tally") -> "_Tally":
        return _Tally(self.counts + other.counts, self.work + other.work)
