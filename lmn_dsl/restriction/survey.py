"""The switching experiment at several p, chosen for the function, within a fixed amount of work."""

from collections.abc import Sequence
from functools import cache

from ..evaluation.cones import Cone
from ..evaluation.seeds import stream_key
from .random import restriction_key
from .switching import TRIAL_BUDGET, Switching, run_trials

COMMON_RATE = 0.1  # always run, so that outputs and circuits can be compared
_LADDER = (0.5, 0.25, 0.1, *(digit / 10**power for power in range(2, 8) for digit in (5, 2, 1)))
_RUNGS = 3
_TELLING_DEPTH = 8  # a p that leaves more than this on average shows no collapse
_PILOT_TRIALS = 32
_LEAST_TRIALS, _MOST_TRIALS = 200, 20_000
_WORK_PER_RATE = 2 * 10**8
_ALWAYS_EXACT_INPUTS = 18
_WIDE_TRIAL_BUDGET = 10**7  # in a wider cone many trials may be hard, so each gets less


def hastad_bound(p: float, width: int, t: int) -> float:
    """(5pw)^t, which bounds Pr[depth >= t] for a DNF or CNF of width w. Capped at 1, where it is vacuous."""
    return min(5 * p * width, 1.0) ** t


def survey(cone: Cone, width: int | None, rates: Sequence[float], trials: int | None, seed: int) -> list[Switching]:
    """Missing `rates` and `trials` are chosen from pilot trials, which play no part in the results."""
    inputs = len(cone.inputs)
    budget = TRIAL_BUDGET if inputs <= _ALWAYS_EXACT_INPUTS else _WIDE_TRIAL_BUDGET

    @cache
    def pilot(p: float) -> Switching:
        return run_trials(cone, p, _PILOT_TRIALS, stream_key(seed, "pilot"), budget)

    def affordable(p: float) -> int:
        count = _WORK_PER_RATE * _PILOT_TRIALS // max(pilot(p).work, 1)
        return min(max(count - count % 100, _LEAST_TRIALS), _MOST_TRIALS)

    def is_telling(p: float) -> bool:
        depth = sum(high * count for (_, high), count in pilot(p).counts.items()) / _PILOT_TRIALS
        return not pilot(p).bracketed and depth <= _TELLING_DEPTH

    if not rates:
        top = next(rung for rung, p in enumerate(_LADDER) if p * inputs <= _TELLING_DEPTH)
        while top and is_telling(_LADDER[top - 1]):
            top -= 1
        # At these two, Håstad's bound is 4^-t and 2^-t.
        lemma_rates = (1 / (20 * width), 1 / (10 * width)) if width else ()
        rates = sorted({*_LADDER[top : top + _RUNGS], COMMON_RATE, *lemma_rates})
    return [run_trials(cone, p, trials or affordable(p), restriction_key(seed), budget) for p in rates]
