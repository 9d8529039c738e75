"""Judges scores on held-out examples, and finds the weighted sum of several that does best there (stacking)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..engine import platt_scaling
from ..engine.terms import Reals

_LEAST_SQUARED_ERROR = 1e-12
_DIGITS = 4


class Blend(NamedTuple):
    loss: float  # the negative log-likelihood of the labels, in nats. Infinite if it needs a weight of 0 or less
    weights: Reals


def blend(scores: Sequence[Reals], targets: Reals, is_real: bool) -> Blend:
    matrix = np.array(scores)
    loss, weights = _least_squares(matrix, targets) if is_real else platt_scaling(matrix * targets)
    if len(scores) > 1 and weights.min() <= 0:
        return Blend(math.inf, weights)
    return Blend(round(loss, _DIGITS), weights)  # so that the machine's own rounding decides nothing


def _least_squares(scores: Reals, targets: Reals) -> Blend:
    """One score is taken as it is."""
    weights = np.asarray([1] if len(scores) == 1 else np.linalg.lstsq(scores.T, targets)[0], np.float64)
    squared_error = np.square(weights @ scores - targets).mean()
    return Blend(len(targets) / 2 * math.log(squared_error + _LEAST_SQUARED_ERROR), weights)
