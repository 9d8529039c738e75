"""Fits a model within a number of gates, by distillation: small models learn from it, and the closest one wins.

The model labels made-up rows that resemble the examples, so the small ones have several times as much to learn from.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..base.names import input_names
from ..base.threads import checkpoint
from ..engine.bits import Bytes, pack, transposed
from ..engine.terms import Level
from ..formats.netlist_writers import count_and_gates
from ..network.gates import TRUE
from .learners.interface import Task
from .learners.tree import TREE
from .model import Model
from .naming import VOTE_OF_TREES
from .sample import Sample
from .trees import Grower, TreeGrowth

_MOST_EXAMPLES = 1 << 15
_COPIES = 3  # made-up rows for each example
_MOST_COPIES = 16
_LEAST_MADE_UP = 1 << 14
_NEIGHBOURS = 16
_GATES_PER_VOTE = 8  # about one full adder
_VOTE_LEAVES = (8, 48)
_VOTE_RATE = 0.7
_LEAST_VOTE = 2.0**-12
_MOST_VOTES = 1000
_MOST_LEAVES = 1 << 13
_PRUNINGS = 128
_MOST_WEIGHT_BITS = 20

ModelsBySize = tuple[Callable[[int], Model], int]  # makes the model of each size, from 0 to the largest


def fits(model: Model, max_gates: int) -> bool:
    if max(len(model.gates), model.terms.term_count) > 2 * max_gates + 2:  # too large to be worth counting
        return False
    return count_and_gates(model.network(input_names(None, model.inputs), "f")) <= max_gates


def shrink(
    teacher: Model, parts: dict[Model, str], sample: Sample, task: Task, only_trees: bool, max_gates: int
) -> tuple[Model, str]:
    """The best small model, and what kind it is. `teacher` gives log-odds, and `parts` are other good models."""
    random = np.random.default_rng(task.key)
    rows = sample.rows[:_MOST_EXAMPLES]
    copies = max(_COPIES, min(_LEAST_MADE_UP // len(rows), _MOST_COPIES))
    lessons = _labelled(teacher, np.vstack([rows, *(_crossed(rows, random) for _ in range(copies))]))
    judged = _labelled(teacher, np.vstack([_crossed(rows, random) for _ in range(copies // 2 + 1)]))
    # A compound test costs gates of its own, so a plain tree may do more with very few.
    families = {_pruned_trees(lessons, each): TREE.name for each in (task, replace(task, hints=[]))}
    if not only_trees:
        families |= {(partial(_rounded, part), _MOST_WEIGHT_BITS): parts[part] for part in parts if not part.gates}
    if not only_trees and task.most_degree is None:
        families |= {_votes(lessons, task, leaves, max_gates): VOTE_OF_TREES for leaves in _VOTE_LEAVES}
    students = {part: name for part, name in parts.items() if fits(part, max_gates)}
    students |= {_largest_that_fits(family, max_gates): name for family, name in families.items()}

    def agreement(student: Model) -> float:
        return round(float(np.where(student.evaluate(judged.rows) < 0, -judged.targets, judged.targets).sum()), 6)

    best = max(students, key=agreement)
    return best, students[best]


def _crossed(rows: Bytes, random: np.random.Generator) -> Bytes:
    """Bucila, Caruana and Niculescu-Mizil's MUNGE: each row takes half of its bits from a similar one."""
    words = transposed(pack(rows))[: len(rows)]
    others = random.integers(len(rows), size=(_NEIGHBOURS, len(rows)))
    distances = np.array([np.bitwise_count(words ^ words[each]).sum(axis=1) for each in others])
    partners = others[distances.argmin(axis=0), np.arange(len(rows))]
    is_taken = random.integers(2, size=rows.shape, dtype=np.uint8)
    return np.asarray(rows ^ ((rows ^ rows[partners]) & is_taken))


def _labelled(teacher: Model, rows: Bytes) -> Sample:
    """A target is the mean of the ±1 label, as the teacher has it."""
    return Sample(rows, np.tanh(teacher.evaluate(rows) / 2))


def _largest_that_fits(family: ModelsBySize, max_gates: int) -> Model:
    """By bisection, to within a fiftieth. Size 0 has no gates."""
    make, high = family
    low = 0
    best = make(0)
    while high - low > low // 50:
        size = (low + high + 1) // 2
        model = make(size)
        if fits(model, max_gates):
            low = size
            best = model
        else:
            high = size - 1
    return best


def _grower(lessons: Sample, task: Task, leaves: int) -> Grower:
    if task.most_degree is not None:
        return Grower(task.features, [], [lessons], TreeGrowth(leaves, task.most_degree))
    return Grower(task.features, sorted(set(task.hints)), [lessons], TreeGrowth(leaves, leaves, gate_preference=0.9))


def _pruned_trees(lessons: Sample, task: Task) -> ModelsBySize:
    tree, _ = _grower(lessons, task, _MOST_LEAVES).grow(lessons.targets, np.ones(lessons.size), task.key)
    costs = np.geomspace(lessons.size, 0.5, _PRUNINGS)

    def make(size: int) -> Model:
        pruned, _ = tree.pruned(tree.mistakes, costs[size])
        return pruned.sign(task.features)

    return make, _PRUNINGS - 1


def _votes(lessons: Sample, task: Task, leaves: int, max_gates: int) -> ModelsBySize:
    """A weighted majority of trees with Boolean leaves, in which a weight is a power of two and so costs one adder."""
    literals = []
    weights = []
    gates = 0
    for literal, weight, decisions in _boost_votes(lessons, task, leaves):
        literals.append(literal)
        weights.append(weight)
        gates += decisions + _GATES_PER_VOTE
        if gates > 1.5 * max_gates:
            break

    def make(size: int) -> Model:
        chosen = np.array(weights[:size])
        return task.features.sum_of([TRUE, *literals[:size]], np.append(chosen.sum(), -2 * chosen), is_real=False)

    return make, len(literals)


def _boost_votes(lessons: Sample, task: Task, leaves: int) -> Iterator[tuple[int, float, int]]:
    """Discrete boosting on the logistic loss. Gives each tree's literal, weight and number of decisions."""
    grower = _grower(lessons, task, leaves)
    scores = np.zeros(lessons.size)
    for number in range(_MOST_VOTES):
        checkpoint()
        gradients, hessians = lessons.newton_terms(scores)
        tree, reached = grower.grow(gradients, np.abs(gradients), task.key ^ number)
        votes = np.where(tree.gradients < 0, -1.0, 1.0)[reached]
        step = _VOTE_RATE * (gradients * votes).sum() / (hessians.sum() + 1)
        if step < _LEAST_VOTE:
            return
        weight = 2.0 ** round(math.log2(step))
        scores += weight * votes
        pruned, _ = tree.pruned(-np.abs(tree.gradients), 1e-9)
        yield pruned.literal(task.features), weight, len(pruned.decisions)


def _rounded(model: Model, bits: int) -> Model:
    """A polynomial with weights of so many bits, which drops its small terms."""
    terms = model.terms
    unit = max(terms.largest_numerator, 1) / 2.0 ** (bits - 2)
    levels = tuple(Level(sets, np.rint(weights / unit)) for sets, weights in terms.levels)
    rounded = replace(terms, levels=levels, scale=1 << bits)
    return Model(model.inputs, rounded.without_zeros())
