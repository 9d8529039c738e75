"""The low-degree algorithm of Linial, Mansour and Nisan: every coefficient up to a degree, by plain means."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .. import _kernels, limits
from ..errors import LimitError
from ..evaluation.bits import LANE_BITS, Bytes, Words, clear_padding, pack
from ..evaluation.parallel import add_up
from .polynomial import Level, Polynomial

# Gives `count` bit-sliced examples from number `first` on, and their labels. This is all that the learner sees.
ExampleSource = Callable[[int, int], tuple[Words, Words]]

_LANE_COUNTS_PER_TASK = 1 << 21
_LEAST_LANES = 8  # fewer would spend the time on adding up results
_LANE_ROWS_PER_TASK = 1 << 14


def coefficient_count(inputs: int, degree: int) -> int:
    return sum(math.comb(inputs, size) for size in range(degree + 1))


def highest_degree(inputs: int, coefficients: float) -> int:
    """The highest degree that has at most so many coefficients, and never below 0."""
    degree = 0
    while degree < inputs and coefficient_count(inputs, degree + 1) <= coefficients:
        degree += 1
    return degree


def require_feasible(inputs: int, degree: int) -> None:
    if degree > (highest := highest_degree(inputs, limits.COEFFICIENTS)):
        raise LimitError(
            f"degree {degree:,} on {inputs:,} inputs is past the limit of {limits.COEFFICIENTS:,} coefficients; "
            f"degree {highest} is the highest that fits"
        )


def fit(source: ExampleSource, inputs: int, examples: int, degree: int) -> Polynomial:
    """Streams the examples, so memory does not grow with their number."""
    require_feasible(inputs, degree)
    starts = np.cumsum([0, *(math.comb(inputs, size) for size in range(degree + 1))])
    total = int(starts[-1])
    lanes = min(max(_LANE_COUNTS_PER_TASK // total, _LEAST_LANES), max(_LANE_ROWS_PER_TASK // (inputs + 1), 1))
    step = LANE_BITS * lanes

    def count_chunk(first: int) -> NDArray[np.int64]:
        count = min(step, examples - first)
        columns, labels = source(first, count)
        clear_padding(columns, count)
        clear_padding(labels, count)
        counts = np.zeros(total, np.int64)
        _kernels.count_disagreements(columns, labels, starts[:-1], counts)
        return counts

    weights = examples - 2.0 * add_up(count_chunk, range(0, examples, step), np.zeros(total, np.int64))
    sets = [np.zeros((1, 0), np.int32)]
    for _ in range(degree):
        sets.append(_extended(sets[-1], inputs))
    return Polynomial(tuple(map(Level, sets, np.split(weights, starts[1:-1]))), examples)


def fit_rows(rows: Bytes, labels: Bytes, degree: int) -> Polynomial:
    def source(first: int, count: int) -> tuple[Words, Words]:
        return pack(rows[first : first + count]), pack(labels[first : first + count, None]).ravel()

    return fit(source, rows.shape[1], len(rows), degree)


def _extended(sets: NDArray[np.int32], inputs: int) -> NDArray[np.int32]:
    """Each set with each later input added, in the kernel's lexicographic order."""
    choices = inputs - 1 - sets.max(axis=1, initial=-1)
    added = np.arange(choices.sum()) - np.repeat(np.cumsum(choices) - inputs, choices)
    return np.column_stack([np.repeat(sets, choices, axis=0), added.astype(np.int32)])
