"""Parities of bit-sliced examples: their agreement with labels, and their weighted sums."""

import numpy as np
from numpy.typing import NDArray

from ..base.threads import checkpoint
from ._kernels.correlations import add_terms as add_terms
from ._kernels.correlations import count_differences as count_differences
from ._kernels.correlations import count_disagreements
from .bits import LANE_BITS, Words
from .buckets import leading_sums, worthwhile_starts
from .sets import coefficient_count, level_starts

_SORTING_COST = 1100  # this and the next as `worthwhile_starts` counts them
_COST_PER_BUCKET = 1000
_MOST_SORTED = 1 << 20  # examples at once. Buckets gain from being full, and more would only take memory
_LANE_COUNTS_PER_TASK = 1 << 21
_LEAST_LANES = 8  # fewer would spend the time on adding up results
_LANE_ROWS_PER_TASK = 1 << 14


def examples_per_task(inputs: int, degree: int, examples: int) -> int:
    """How many of so many examples to give `parity_sums` at once, in whole lanes."""
    if _bucket_starts(inputs, degree, min(examples, _MOST_SORTED)):
        tasks = -(-examples // _MOST_SORTED)
        return LANE_BITS * -(-examples // (tasks * LANE_BITS))
    lanes = max(_LANE_COUNTS_PER_TASK // coefficient_count(inputs, degree), _LEAST_LANES)
    return LANE_BITS * min(lanes, max(_LANE_ROWS_PER_TASK // (inputs + 1), 1))


def parity_sums(columns: Words, labels: Words, examples: int, degree: int) -> NDArray[np.float64]:
    """For each set of `all_sets`, the sum of the ±1 label times the set's parity. The bits of no example are 0."""
    starts = _bucket_starts(len(columns), degree, examples)
    rest = columns[starts.stop :]
    rest_starts = level_starts(len(rest), degree)
    counts = np.zeros(rest_starts[-1], np.int64)
    count_disagreements(rest, labels, rest_starts, counts, checkpoint)
    slots = 64 * len(labels)
    pieces = [*leading_sums(columns, labels, degree, starts), np.split(slots - 2.0 * counts, rest_starts[1:-1])]
    sums = np.concatenate([piece[size] for size in range(degree + 1) for piece in pieces])
    return sums - (slots - examples)  # the padding agrees with every parity


def _bucket_starts(inputs: int, degree: int, examples: int) -> range:
    return worthwhile_starts(inputs, degree, examples, _SORTING_COST, _COST_PER_BUCKET)
