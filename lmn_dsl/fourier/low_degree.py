"""Every coefficient up to a degree, by plain means: the low-degree algorithm of Linial, Mansour and Nisan."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..base import limits
from ..base.errors import LimitError
from ..base.margins import margin_of_mean
from ..base.quantity import Quantity
from ..base.threads import add_up
from ..engine.bits import Bytes, Words, clear_padding, pack
from ..engine.parities import examples_per_task, parity_sums
from ..engine.sets import all_sets, highest_degree, level_starts
from ..engine.terms import Level, Reals, Terms

# Gives `count` bit-sliced examples from number `first` on, and their labels. This is all that the learner sees.
ExampleSource = Callable[[int, int], tuple[Words, Words]]

_REFINEMENTS = 6


def require_feasible(inputs: int, degree: int) -> None:
    highest = highest_degree(inputs, limits.COEFFICIENTS)
    if degree > highest:
        raise LimitError(
            f"degree {degree:,} on {inputs:,} inputs is past the limit of {limits.COEFFICIENTS:,} coefficients; "
            f"degree {highest} is the highest that fits"
        )


def fit(source: ExampleSource, inputs: int, examples: int, degree: int) -> Terms:
    """Streams the examples, so memory does not grow with their number."""
    require_feasible(inputs, degree)
    starts = level_starts(inputs, degree)
    step = examples_per_task(inputs, degree, examples)

    def sum_chunk(first: int) -> Reals:
        count = min(step, examples - first)
        columns, labels = source(first, count)
        clear_padding(columns, count)
        clear_padding(labels, count)
        return parity_sums(columns, labels, count, degree)

    weights = add_up(sum_chunk, range(0, examples, step), np.zeros(starts[-1]))
    return Terms(tuple(map(Level, all_sets(inputs, degree), np.split(weights, starts[1:-1]))), examples)


def fit_rows(rows: Bytes, labels: Bytes, degree: int) -> Terms:
    def source(first: int, count: int) -> tuple[Words, Words]:
        return pack(rows[first : first + count]), pack(labels[first : first + count, None]).ravel()

    return fit(source, rows.shape[1], len(rows), degree)


def margin_of_means(means: int, examples: int, risk: float) -> float:
    """Except with probability `risk`, all of so many means of ±1 values are this close to the truth (Hoeffding)."""
    return math.sqrt(2 * math.log(2 * means / risk) / examples)


def margins_of_biased_means(reaches: Reals, means: int, examples: int, risk: float) -> Reals:
    """The same for values with a mean square of 1 and these largest magnitudes: Bernstein's or Chebyshev's."""
    exponent = math.log(2 * means / risk)
    bernstein = math.sqrt(2 * exponent / examples) + 2 * (reaches + 1) * exponent / (3 * examples)
    return np.minimum(bernstein, math.sqrt(means / (examples * risk)))


def estimate_weight(levels: Sequence[Level], examples: int, risk: float) -> Quantity:
    """The weight W of a Boolean function on these M sets, from their sums over m examples.

    The squared means, less their noise, are a U-statistic. Its error is twice a mean of terms with variance at most W
    and size at most sqrt(M W) + W, plus a degenerate part with variance at most 2M / (m (m - 1)).
    """
    if examples == 1:
        return Quantity(None, 0.0, 1.0, "sampled")
    sets = sum(len(level.weights) for level in levels)
    squares = math.fsum(np.square(level.weights).sum() for level in levels)
    estimate = (squares / examples - sets) / (examples - 1)
    degenerate = math.sqrt(4 * sets / (examples * (examples - 1) * risk))
    return _refined(estimate, degenerate, sets, examples, risk)


def estimate_biased_weight(first: Reals, second: Reals, reaches: Reals, half: int, risk: float) -> Quantity:
    """The same in the basis φ, from the sums over two halves of the examples, and each φ_S's largest magnitude.

    The halves' means are independent, so their product is unbiased. Its degenerate part has variance M / half^2.
    """
    estimate = math.fsum(first * second) / half**2
    degenerate = math.sqrt(2 * len(first) / risk) / half
    return _refined(estimate, degenerate, float(np.square(reaches).sum()), 2 * half, risk)


def _refined(estimate: float, degenerate: float, squared_reach: float, examples: int, risk: float) -> Quantity:
    high = margin = 1.0
    for _ in range(_REFINEMENTS):  # the margin grows with W, so each upper end gives a better one
        margin = 2 * margin_of_mean(high, math.sqrt(squared_reach * high) + high, examples, risk / 2) + degenerate
        high = min(max(estimate + margin, 0.0), high)
    return Quantity(min(max(estimate, 0.0), high), min(max(estimate - margin, 0.0), high), high, "sampled")
