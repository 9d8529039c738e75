"""The default learner: grows a sparse polynomial, and lets held-out examples say how far."""

import math
from typing import NamedTuple

import numpy as np

from ..evaluation.bits import Bytes
from ..evaluation.parallel import checkpoint
from ..evaluation.seeds import shuffled, stream_key
from ..fourier.parts.base import Members
from ..fourier.terms import Reals, Terms
from .candidates import Candidates
from .regression import Regression
from .sample import Sample

_HELD_OUT_SHARE = 6  # one example in so many
_MOST_HELD_OUT = 20_000
_MOST_FOR_CHOOSING = 1 << 16
_MOST_TERMS = 1500
_MOST_ROUNDS, _PATIENCE = 60, 6
_FIRST_STEP, _GROWTH = 4, 0.3
_LEAST_SHORTLIST, _SHORTLIST_PER_STEP = 300, 5
_IDLE_GAIN, _LAST_IDLE_GAIN = 4.0, 2.0  # in variances
_LAST_ROUNDS = 3
_PROGRESS = 0.99
_NO_LOSS = 1e-6
_LOSS_WORTH_DIGGING = 0.1


class _Fit(NamedTuple):
    loss: float
    mistakes: int
    sets: list[Members]
    weights: Reals
    by_margin: bool


def fit_greedily(rows: Bytes, labels: Bytes, most_degree: int, seed: int) -> Terms:
    order = shuffled(stream_key(seed, "held out"), len(rows))
    held_out, training = np.split(order, [min(len(rows) // _HELD_OUT_SHARE, _MOST_HELD_OUT)])
    best = _Fit(0, 0, [()], np.zeros(1), False)
    if len(held_out):
        training = training[:_MOST_FOR_CHOOSING]
        sample, check = Sample.of(rows[training], labels[training]), Sample.of(rows[held_out], labels[held_out])
        candidates = Candidates(sample, most_degree)
        best = _grow(Regression(sample, [()], False), candidates, check)
        if best.loss > _NO_LOSS:
            other = _grow(Regression(sample, [()], True), candidates, check)
            if other.mistakes < best.mistakes or (other.mistakes == best.mistakes and other.loss < best.loss / 2):
                best = other
    sample = Sample.of(rows, labels)
    regression, candidates = (
        Regression(sample, best.sets, best.by_margin, best.weights),
        Candidates(sample, most_degree),
    )
    for _ in range(_LAST_ROUNDS):
        if not _step(regression, candidates, 2 * math.log(20)):
            break
    regression.prune(_LAST_IDLE_GAIN)
    return regression.terms


def _step(regression: Regression, candidates: Candidates, least_profit: float) -> bool:
    checkpoint()
    step = min(max(_FIRST_STEP, int(_GROWTH * len(regression.sets))), _MOST_TERMS - len(regression.sets))
    if regression.is_perfect or step <= 0 or not regression.residual.any():
        return False
    count = max(_LEAST_SHORTLIST, _SHORTLIST_PER_STEP * step)
    shortlist = candidates.best(regression.residual, regression.weightiest_first(), count)
    return regression.extend(shortlist, step, least_profit)


def _grow(regression: Regression, candidates: Candidates, check: Sample) -> _Fit:
    def judged() -> _Fit:
        values = check.values(check.parities(regression.sets), regression.weights)
        loss = float(np.square(np.clip(values, -1, 1) - check.signs).mean())
        mistakes = int(np.count_nonzero((values < 0) != (check.signs < 0)))
        return _Fit(loss, mistakes, regression.sets, regression.weights, regression.by_margin)

    best, idle = judged(), 0
    for _ in range(_MOST_ROUNDS):
        if idle >= _PATIENCE or not _step(regression, candidates, -math.inf):
            break
        if idle == 1 and best.loss > _LOSS_WORTH_DIGGING and not regression.by_margin and not regression.is_perfect:
            regression.extend(candidates.deeper(regression.residual), _FIRST_STEP, 0)
        regression.prune(_IDLE_GAIN)
        fit = judged()
        idle = 0 if fit.loss < _PROGRESS * best.loss else idle + 1
        best = fit if fit.loss < best.loss else best
    return best
