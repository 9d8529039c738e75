"""One decision tree, by CART, with compound tests by Pagallo and Haussler's FRINGE.

A tree repeats itself where it lacks a test that it needs. So it is regrown several times, each time with the AND and
the XOR of the last two tests above its leaves as further tests.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ...base.budget import DEFAULT_BUDGET
from ..features import Features
from ..model import Model
from ..naming import DECISION_TREE
from ..sample import Sample
from ..trees import Grower, Growth, Tree
from .interface import Learner, Stage, Task

_MOST_LEAVES = 1 << 13
_MOST_REGROWTHS = 40
_LEAST_ROWS_TO_REGROW = 60
_LAST_REGROWTHS = 6
_REGROWTH_WORK = 1 << 29  # rows times columns, over all regrowths
_LEAST_NEW_PAIRS = 30
_MOST_NEW_PAIRS = 100
_ROWS_PER_NEW_PAIR = 50
_LEAF_COSTS = (0.0, 1.2, 3.0, 9.0)  # in mistakes. For real labels their squares are costs, in variances
_HANDICAP_PER_TEST = 1e-3
_MOST_HINTS = 32


def tree_stages(task: Task, first_tests: tuple[int, ...], compound_handicap: float | None) -> Iterator[Stage]:
    """Every path starts with the inputs in `first_tests`. With no handicap for compound tests, there are none."""
    depth = _MOST_LEAVES if task.most_degree is None else task.most_degree
    growth = Growth(_MOST_LEAVES, depth, first_tests=first_tests)
    is_plain = compound_handicap is None or task.most_degree is not None or task.training.size < _LEAST_ROWS_TO_REGROW
    for gates, tree, leaves in islice(_regrown(task, growth, [], [task.training, task.check]), 1 if is_plain else None):
        for cost in _LEAF_COSTS:
            pruned, ends = _pruned(tree, leaves, task.training, cost)
            used = _gates_in(pruned, task.features)
            handicap = _HANDICAP_PER_TEST * (len(pruned.decisions) + len(used) / 2)
            if used and compound_handicap:
                handicap += compound_handicap
            yield Stage(
                _values(pruned, task.training)[ends[leaves[task.training.size :]]],
                partial(_finish, task, growth, gates if used else [], cost),
                partial(list, used[:_MOST_HINTS]),
                handicap,
                partial(_model_of, pruned, task.features, task.training),
            )


def _regrown(
    task: Task, growth: Growth, gates: list[int], samples: list[Sample]
) -> Iterator[tuple[list[int], Tree, NDArray[np.intp]]]:
    """Each full tree, after the gates that it could test, and before the leaves of the samples' rows."""
    training = samples[0]
    features = task.features
    new_pairs = min(max(training.size // _ROWS_PER_NEW_PAIR, _LEAST_NEW_PAIRS), _MOST_NEW_PAIRS)
    work = 0
    for _ in range(task.budget.scaled(_MOST_REGROWTHS)):
        grower = Grower(features, gates, samples, growth)
        tree, leaves = grower.grow(training.targets, np.ones(training.size), task.key)
        yield gates, tree, leaves
        work += training.size * (training.inputs + 8 * len(gates))
        if work > task.budget.scaled(_REGROWTH_WORK):
            return
        wanted = dict.fromkeys(_gates_in(tree, features))
        for first, second in tree.fringe(new_pairs):
            wanted[features.both(first, second)] = None
            wanted[features.parity([first, second]) & ~1] = None
        if wanted.keys() <= set(gates):
            return
        gates = sorted(wanted)  # of equal tests the older, and so the simpler, wins


def _gates_in(tree: Tree, features: Features) -> list[int]:
    """Those that the most rows meet come first."""
    nodes = tree.decisions
    tests = tree.tests[nodes[np.argsort(-tree.hessians[nodes], kind="stable")]]
    return list(dict.fromkeys(tests[tests > 2 * features.inputs].tolist()))


def _pruned(tree: Tree, leaves: NDArray[np.intp], sample: Sample, cost: float) -> tuple[Tree, NDArray[np.intp]]:
    if not sample.is_real:
        return tree.pruned((tree.hessians - np.abs(tree.gradients)) / 2, cost + 1e-6)
    # The squared error at a node, less the targets' squares, whose sum is the same for every subtree.
    errors = -(tree.gradients**2) / tree.hessians
    return tree.pruned(errors, cost**2 + 1e-9)


def _values(tree: Tree, sample: Sample) -> NDArray[np.float64]:
    return tree.gradients / tree.hessians if sample.is_real else np.where(tree.gradients < 0, -1.0, 1.0)


def _finish(task: Task, growth: Growth, gates: list[int], cost: float, sample: Sample) -> Model:
    """The smallest of a few more trees."""
    regrown = islice(_regrown(task, growth, gates, [sample]), _LAST_REGROWTHS if gates else 1)
    trees = (_pruned(tree, leaves, sample, cost)[0] for _, tree, leaves in regrown)
    return _model_of(min(trees, key=lambda tree: len(tree.tests)), task.features, sample)


def full_tree(sample: Sample, most_depth: int | None) -> Model:
    """With no compound tests, and no pruning that costs a mistake."""
    task = Task(sample, sample, most_depth, 0, Features(sample.inputs), DEFAULT_BUDGET)
    return _finish(task, Growth(_MOST_LEAVES, _MOST_LEAVES if most_depth is None else most_depth), [], 0, sample)


def _model_of(tree: Tree, features: Features, sample: Sample) -> Model:
    if sample.is_real:
        return features.sum_of(*tree.rules(features, _values(tree, sample)), is_real=True)
    return features.sign_of(tree.literal(features, tree.gradients < 0))


TREE = Learner(
    DECISION_TREE, partial(tree_stages, first_tests=(), compound_handicap=0), patience=7 * len(_LEAF_COSTS), doubt=0
)
READABLE_TREE = TREE._replace(stages=partial(tree_stages, first_tests=(), compound_handicap=3))
