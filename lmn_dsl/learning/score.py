"""How far predictions are from their labels, beside how far the best constant is."""

from __future__ import annotations

import math
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.errors import ArgumentError
from ..base.quantity import DEFAULT_CONFIDENCE, Quantity
from ..engine.biased import row_weights
from ..engine.terms import Reals
from ..fourier.parts.biased_table import chance_of_true_rows
from ..functions.distribution import Coins
from ..functions.protocol import TruthTable


class Score(NamedTuple):
    examples: int
    error: Quantity
    baseline_error: Quantity

    @staticmethod
    def of(predicted: NDArray[Any], labels: NDArray[Any], confidence: float = DEFAULT_CONFIDENCE) -> Score:
        if predicted.dtype.kind == "f":
            return Score(len(labels), _share_of_variance(predicted, labels, confidence), Quantity.exact(1))
        return Score.of_counts(len(labels), count_outcomes(predicted, labels), confidence)

    @staticmethod
    def of_counts(examples: int, outcomes: NDArray[np.int64], confidence: float = DEFAULT_CONFIDENCE) -> Score:
        mistakes, true_labels = outcomes.tolist()
        rarer = min(true_labels, examples - true_labels)
        return Score(examples, *(Quantity.proportion(count, examples, confidence) for count in (mistakes, rarer)))

    @staticmethod
    def of_table(predicted: NDArray[np.bool_], labels: NDArray[np.bool_], coins: Coins) -> Score:
        """Exact, from every row in counting order. Each row counts by its probability."""
        error, true = _chance(predicted != labels, coins), _chance(labels, coins)
        return Score(len(labels), Quantity.exact(error), Quantity.exact(min(true, 1 - true)))

    @staticmethod
    def of_real_table(predicted: Reals, labels: Reals, coins: Coins) -> Score:
        """As `of_table`, where the error is a share of the variance."""
        chances = row_weights(list(zip(coins.chances_false, coins.chances_true, strict=True)), np.float64)
        possible = chances > 0
        chances, predicted, labels = chances[possible], predicted[possible], labels[possible]
        share = 0.0
        if not np.array_equal(predicted, labels):
            spread = _spread(labels)
            deviations = (labels - labels[0]) / spread
            variance = chances @ np.square(deviations - chances @ deviations)
            share = float(chances @ np.square((predicted - labels) / spread) / variance)
        return Score(len(possible), Quantity.exact(share), Quantity.exact(1))


def count_outcomes(predicted: NDArray[np.bool_], labels: NDArray[Any]) -> NDArray[np.int64]:
    """The mistakes, and the true labels."""
    return np.array([np.count_nonzero(predicted != labels), np.count_nonzero(labels)])


def _chance(holds: NDArray[np.bool_], coins: Coins) -> Fraction:
    if coins.is_fair:
        return Fraction(int(np.count_nonzero(holds)), len(holds))
    return chance_of_true_rows(TruthTable(holds).words, coins)


def _spread(labels: Reals) -> float:
    """Dividing by it keeps the squares of huge or tiny labels within floats."""
    spread = float(np.ptp(labels))
    if not spread:
        raise ArgumentError("the test labels are all equal, so the error is no share of their variance; give more")
    return spread


def _share_of_variance(predicted: Reals, labels: Reals, confidence: float) -> Quantity:
    """No interval can be proved for unbounded labels. This one is the delta method's, for the ratio's logarithm."""
    if np.array_equal(predicted, labels):
        # Other rows may yet be missed. A miss is taken to cost what an unrelated label would: twice the variance.
        return Quantity.estimated(0.0, 0.0, 2 * Quantity.proportion(0, len(labels), confidence).high)
    spread = _spread(labels)
    errors = np.square((predicted - labels) / spread)
    deviations = np.square((labels - labels.mean()) / spread)
    share = float(errors.mean() / deviations.mean())
    deviation = float((errors / errors.mean() - deviations / deviations.mean()).std()) / math.sqrt(len(labels) - 1)
    factor = math.exp(NormalDist().inv_cdf((1 + confidence) / 2) * deviation)
    return Quantity(share, share / factor, share * factor, "estimated")
