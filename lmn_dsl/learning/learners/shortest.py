"""On a few rows, the shortest of several trees that make no mistake: Occam's razor.

A test on so few held-out rows is largely luck. A tree that is shorter than the labels that it explains is not.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ..model import Model
from ..sample import Sample
from ..trees import Grower, GrownTree, TreeGrowth
from .interface import Learner, Stage, Task
from .tree import TREE

_MOST_ROWS = 100
_TRUST = 4  # how much more a nat saved here counts than one on the held-out rows
_TRIES = 48
_COLUMN_SHARE = 0.6


def _stages(task: Task) -> Iterator[Stage]:
    training = task.training
    if training.size > _MOST_ROWS or training.is_real or task.most_degree is not None:
        return
    tree = _shortest(task, training)
    labels = math.log(math.comb(training.size, int(np.count_nonzero(training.targets < 0))))
    choices = len(tree.decisions) + _mistakes(tree) - 1  # one comes free, since some rule is expected
    saved = labels - choices * math.log(2 * training.inputs + 2)  # in nats
    yield Stage(tree.sign(task.features).evaluate(task.check.rows), partial(_finish, task), handicap=-_TRUST * saved)


def _shortest(task: Task, sample: Sample) -> GrownTree:
    grower = Grower(task.features, [], [sample], TreeGrowth(_MOST_ROWS, _MOST_ROWS, column_share=_COLUMN_SHARE))
    trees = (grower.grow(sample.targets, np.ones(sample.size), task.key ^ number)[0] for number in range(_TRIES))
    return min(trees, key=lambda tree: (_mistakes(tree), len(tree.tests)))


def _mistakes(tree: GrownTree) -> float:
    return float(np.delete(tree.mistakes, tree.decisions).sum())


def _finish(task: Task, sample: Sample) -> Model:
    return _shortest(task, sample).sign(task.features)


SHORTEST = Learner(TREE.name, _stages, patience=1, doubt=0)
