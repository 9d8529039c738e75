"""A decision tree that starts with the inputs that choose which others matter, as a multiplexer's address does.

Such an input says nothing about the label, so CART never tests it. But once it is fixed, the other inputs' correlations
with the label grow. So the top of this tree is oblivious, and each level tests the input that makes them grow the most.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...base.threads import checkpoint
from ..sample import Sample
from .interface import Learner, Stage, Task
from .tree import TREE, tree_stages

_MOST_LEVELS = 10
_MOST_WORK = 1 << 29  # of a level: rows times pairs of inputs
_LEAST_ROWS_PER_CELL = 8
_CLEAR_GROWTH = 2.5  # in standard deviations


def _stages(task: Task) -> Iterator[Stage]:
    sample = task.training[: task.budget.scaled(_MOST_WORK) // (task.training.inputs**2 + 1)]
    if task.most_degree is None and sample.size > 4 * sample.inputs:
        selectors = _selectors(sample)
        if selectors:
            yield from tree_stages(task, selectors, compound_handicap=None)


def _selectors(sample: Sample) -> tuple[int, ...]:
    chosen: list[int] = []
    cells = np.zeros(sample.size, np.int64)
    while len(chosen) < min(_MOST_LEVELS, sample.inputs - 1) and sample.size >> len(chosen) >= _LEAST_ROWS_PER_CELL:
        checkpoint()
        growth = np.round(_growth(sample, cells), 3)
        growth[chosen] = -np.inf
        best = int(growth.argmax())
        if growth[best] < _CLEAR_GROWTH:
            break
        chosen.append(best)
        cells = 2 * cells + sample.rows[:, best]
    return tuple(chosen)


def _growth(sample: Sample, cells: np.typing.NDArray[np.int64]) -> np.typing.NDArray[np.float64]:
    """For each input, the chi-squared statistic of its products with all others against the label, over all cells.

    It is in standard deviations above the typical input's.
    """
    order = np.argsort(cells, kind="stable")
    signs = 1 - 2 * sample.rows[order].astype(np.float32)  # whose sums are whole, and so exact
    labels = np.where(sample.targets[order] < 0, -1, 1).astype(np.float32)
    edges = [0, *(np.flatnonzero(np.diff(cells[order])) + 1).tolist(), sample.size]
    statistics = np.zeros(sample.inputs)
    for first, end in pairwise(edges):
        sums = (signs[first:end].T * labels[first:end]) @ signs[first:end]
        statistics += np.square(sums, dtype=np.float64).sum(axis=1) / (end - first)
    return np.asarray((statistics - np.median(statistics)) / math.sqrt(2 * sample.inputs * (len(edges) - 1)))


SELECTOR = Learner(TREE.name, _stages, patience=TREE.patience)
