"""Works with the parities of all sets up to a degree, several times faster than one set at a time.

The examples are sorted into 256 buckets by their first eight inputs. Within a bucket those inputs are constant, so a
set that has any of them acts like its remaining inputs alone, up to a sign. Those remainders are far fewer, since their
degree is lower, and a Walsh transform across the buckets supplies the signs. The sets that have none of the eight are
the same problem on the later inputs. All numbers are whole, so the results are those of the plain method.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..base.threads import add_up, checkpoint
from ._kernels.correlations import BUCKET_INPUTS, BUCKETS, add_terms_by_bucket, correlate_by_bucket
from .bits import LANE_WORDS, Bytes, Words, allocate, pack
from .netlist import Indices
from .sets import coefficient_count, level_starts
from .walsh import transform_columns

Reals = NDArray[np.float64]

# The non-empty sets of the first eight inputs, in the order in which they begin the sets of any one size.
_HEADS = sorted(
    (head for size in range(1, BUCKET_INPUTS + 1) for head in combinations(range(BUCKET_INPUTS), size)),
    key=lambda head: (*head, BUCKET_INPUTS),
)


def worthwhile_starts(inputs: int, degree: int, examples: int, sorting: int, per_bucket: int) -> range:
    """The first input of each group of eight by which sorting pays. The sets after them take the plain method.

    The costs are counted in one set on one example: `sorting` is that of moving 64 inputs of an example to its bucket,
    and `per_bucket` what a remainder costs in each bucket beside its examples.
    """
    first = 0
    while degree > 1 and inputs - first >= BUCKET_INPUTS:
        left = inputs - first
        later = left - BUCKET_INPUTS
        plain = (coefficient_count(left, degree) - coefficient_count(later, degree)) * examples
        moving = sorting * (left // 64 + 1) * examples
        if moving + coefficient_count(later, degree - 1) * (examples + BUCKETS * per_bucket) >= plain:
            break
        first += BUCKET_INPUTS
    return range(0, first, BUCKET_INPUTS)


def group_sums(columns: Words, labels: Words, degree: int) -> list[Reals]:
    """For each size, the sums of label times parity for the sets that have one of the first eight inputs."""
    later = len(columns) - BUCKET_INPUTS
    sums = _zero_matrix(later, degree)
    correlate_by_bucket(columns, labels, level_starts(later, degree - 1), sums, checkpoint)
    transform_columns(sums)
    runs = (_runs(later, size) for size in range(degree + 1))
    return [np.concatenate([np.empty(0), *(sums[run] for run in each)]) for each in runs]


def leading_totals(rows: Bytes, levels: Sequence[tuple[Indices, Reals]], starts: range) -> Reals:
    """For each row, the sum of the terms whose first input is in one of the groups. Every set must have a term."""
    inputs = rows.shape[1]
    degree = len(levels) - 1

    def evaluate(first: int) -> Reals:
        later = inputs - first - BUCKET_INPUTS
        weights = _zero_matrix(later, degree)
        for size, (_, level_weights) in enumerate(levels):
            at = len(level_weights) - math.comb(inputs - first, size)
            for mask, remainders in _runs(later, size):
                count = remainders.stop - remainders.start
                weights[mask, remainders] = level_weights[at : at + count]
                at += count
        transform_columns(weights)
        columns, word_starts, places = _sorted_by_bucket(rows, first)
        totals = np.zeros(64 * columns.shape[1])
        for size, first_weight in enumerate(level_starts(later, degree - 1)[:-1].tolist()):
            sets = levels[size][0]
            remainders_of_size = sets[len(sets) - math.comb(later, size) :]
            add_terms_by_bucket(columns, word_starts, remainders_of_size, weights, first_weight, totals, checkpoint)
        return totals[places]

    return add_up(evaluate, starts, np.zeros(len(rows)))


def _zero_matrix(later: int, degree: int) -> Reals:
    """A row for each bucket, and a column for each remainder, in whole vectors."""
    remainders = coefficient_count(later, degree - 1)
    matrix = allocate((BUCKETS, remainders + -remainders % LANE_WORDS), np.float64, "the sums by bucket")
    matrix.fill(0)
    return matrix


@lru_cache(maxsize=1 << 8)
def _runs(later: int, size: int) -> list[tuple[int, slice]]:
    """Where that matrix has the sets of one size, in their order: a row for each head, and its remainders' columns."""
    starts = level_starts(later, size).tolist()
    return [
        (sum(1 << member for member in head), slice(starts[size - len(head)], starts[size - len(head) + 1]))
        for head in _HEADS
        if len(head) <= size <= len(head) + later
    ]


def _sorted_by_bucket(rows: Bytes, first: int) -> tuple[Words, NDArray[np.int64], NDArray[np.int64]]:
    """The rows bit-sliced, with each bucket in words of its own; each bucket's first word; and each row's place."""
    buckets = np.packbits(rows[:, first : first + BUCKET_INPUTS], bitorder="little")
    sizes = np.bincount(buckets, minlength=BUCKETS)
    word_starts = np.append(0, np.cumsum(-(-sizes // 64)))
    shifts = 64 * word_starts[:-1] - (np.cumsum(sizes) - sizes)
    places = np.empty(len(rows), np.int64)
    places[np.argsort(buckets, kind="stable")] = np.arange(len(rows)) + np.repeat(shifts, sizes)
    sources = np.zeros(64 * word_starts[-1], np.int64)
    sources[places] = np.arange(len(rows))
    return pack(rows.take(sources, axis=0)), word_starts, places
