"""Judges scores on held-out examples, and finds the weighted sum of several that does best there (stacking)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..engine.terms import Reals
from .sample import logistic_loss

_NEWTON_STEPS = 30
_CONVERGED = 1e-3  # in nats
_LEAST_SQUARED_ERROR = 1e-12
_DIGITS = 4


class Blend(NamedTuple):
    loss: float  # the negative log-likelihood of the labels, in nats. Infinite if it needs a weight of 0 or less
    weights: Reals


def blend(scores: Sequence[Reals], targets: Reals, is_real: bool) -> Blend:
    matrix = np.array(scores)
    loss, weights = (_least_squares if is_real else _platt_scaling)(matrix, targets)
    if len(scores) > 1 and weights.min() <= 0:
        return Blend(math.inf, weights)
    return Blend(round(loss, _DIGITS), weights)  # so that the machine's own rounding decides nothing


def _least_squares(scores: Reals, targets: Reals) -> Blend:
    """One score is taken as it is."""
    weights = np.asarray([1] if len(scores) == 1 else np.linalg.lstsq(scores.T, targets)[0], np.float64)
    squared_error = np.square(weights @ scores - targets).mean()
    return Blend(len(targets) / 2 * math.log(squared_error + _LEAST_SQUARED_ERROR), weights)


def _scaled_votes(examples: int, mistakes: int, size: float, doubt: float) -> Blend:
    """Platt's scaling in closed form, for scores that all have one size, as a tree's have."""
    chance_wrong = (mistakes + doubt * (examples - 2 * mistakes)) / examples
    if not size or chance_wrong >= 0.5:
        return Blend(examples * math.log(2), np.zeros(1))
    entropy = -chance_wrong * math.log(chance_wrong) - (1 - chance_wrong) * math.log1p(-chance_wrong)
    return Blend(examples * entropy, np.array([math.log(1 / chance_wrong - 1) / size]))


def _platt_scaling(scores: Reals, targets: Reals) -> Blend:
    """Logistic regression by Newton's method. As in Platt's, a label is never quite certain, so it converges."""
    margins = scores * targets
    doubt = 1 / (len(targets) + 2)
    size = abs(margins[0, 0])
    if len(scores) == 1 and (np.abs(margins) == size).all():
        return _scaled_votes(len(targets), int(np.count_nonzero(margins < 0)), size, doubt)

    def loss_at(weights: Reals) -> float:
        total = weights @ margins
        return logistic_loss(total) + doubt * float(total.sum())

    weights = np.zeros(len(scores))
    loss = loss_at(weights)
    for _ in range(_NEWTON_STEPS):
        wrong = (1 - np.tanh(weights @ margins / 2)) / 2
        hessian = (margins * (wrong * (1 - wrong))) @ margins.T + 1e-9 * np.eye(len(scores))
        step = np.linalg.solve(hessian, margins @ (wrong - doubt))
        if len(scores) == 1 and weights[0] + step[0] <= 0:  # scores that point the wrong way are worth nothing
            break
        before = loss
        loss = loss_at(weights + step)
        if loss > before:
            return Blend(before, weights)
        weights = weights + step
        if before - loss < _CONVERGED:
            break
    return Blend(loss, weights)
