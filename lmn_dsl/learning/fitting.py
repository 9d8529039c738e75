"""The default learner, from examples to a model."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.budget import DEFAULT_BUDGET, Budget
from ..base.stopping import unhurried, until_stopped
from ..engine.terms import Terms
from ..io.datasets.examples import Examples
from ..network.gates import TRUE
from .competition import Competition
from .exact_fit import whole_table_terms
from .expansion import Expansion
from .features import Features, weighted_sum
from .learners.interface import Learner
from .learners.sparse import BY_SQUARES
from .learners.tree import TREE, full_tree
from .model import Model
from .naming import kind_of
from .sample import Sample
from .shrinking import fits, shrink

_LEAST_TO_HOLD_OUT = 12
_LEAST_TO_BLEND = 100
_SURE = 8.0  # as log-odds


class Fit(NamedTuple):
    model: Model
    learners: tuple[str, ...]  # whose work it is
    stand_in: Terms | None = None  # a polynomial for the same examples, where the model's own is too large


class Rules(NamedTuple):
    learners: Sequence[Learner]
    seed: int
    most_degree: int | None = None
    max_gates: int | None = None
    is_hasty: bool = False  # where the error is what matters: no search for a shorter model, and no stand-in
    budget: Budget = DEFAULT_BUDGET


def fit(examples: Examples, rules: Rules) -> Fit:
    if not examples.schema.is_real:
        return _fit(Sample.of(examples.rows, examples.labels), rules)
    # Scaling by a power of two, and shifting by a multiple of it, leaves round coefficients round.
    largest = _power_of_two(np.abs(examples.labels).max())
    unit = largest * _power_of_two((examples.labels / largest).std())
    centre = float(np.rint((examples.labels / unit).mean()))
    found = _fit(Sample(examples.rows, examples.labels / unit - centre, is_real=True), rules)

    def unscaled(model: Model) -> Model:
        one = Features(model.inputs).sum_of([TRUE], [1], is_real=True)
        return weighted_sum([model, one], [unit, unit * centre], is_real=True)

    stand_in = None if found.stand_in is None else unscaled(Model(found.model.inputs, found.stand_in)).terms
    return Fit(unscaled(found.model), found.learners, stand_in)


def _power_of_two(size: float) -> float:
    return math.ldexp(1, math.frexp(size)[1] - 1) if size else 1.0


def _fit(sample: Sample, rules: Rules) -> Fit:
    competition = Competition(sample, rules.most_degree, rules.seed, rules.is_hasty, rules.budget)
    with until_stopped():
        return _full_fit(sample, competition, rules)
    with unhurried():
        allowed = (
            each for each in competition.models_so_far() if rules.max_gates is None or fits(each[0], rules.max_gates)
        )
        model, name = next(allowed)
        return Fit(model, (kind_of(model, name),))


def _full_fit(sample: Sample, competition: Competition, rules: Rules) -> Fit:
    learners, _, most_degree, max_gates, is_hasty, _ = rules
    only_trees = all(learner.name == TREE.name for learner in learners)
    if sample.size < _LEAST_TO_HOLD_OUT:
        parts = {full_tree(sample, most_degree): TREE.name}
        weights = [_SURE]
    else:
        competition.run(learners)
        entries, weights = competition.winners(may_blend=not only_trees and sample.size >= _LEAST_TO_BLEND)
        parts = {competition.finish(entry): entry.learner.name for entry in entries}
    model = next(iter(parts)) if len(parts) == 1 else weighted_sum(list(parts), weights, sample.is_real)
    found = Fit(model, tuple(dict.fromkeys(kind_of(part, name) for part, name in parts.items())))
    exact = _true_to_table(model, sample, only_trees, most_degree)
    found = exact or found
    if max_gates is not None and not fits(found.model, max_gates):
        log_odds = _SURE if exact else weights[0] if len(parts) == 1 else 1
        teacher = weighted_sum([found.model], [log_odds], is_real=False)
        model, name = shrink(teacher, parts, competition.sample, competition.first_task, only_trees, max_gates)
        found = Fit(model, (kind_of(model, name),))
    if is_hasty or Expansion(found.model).is_affordable:
        return found
    return found._replace(stand_in=_best_polynomial(competition).terms)


def _true_to_table(model: Model, sample: Sample, only_trees: bool, most_degree: int | None) -> Fit | None:
    """Examples that are a whole truth table leave nothing to predict, so a model that gets a row wrong is replaced."""
    table = whole_table_terms(sample)
    if table is None or (most_degree is not None and (only_trees or table.degree > most_degree)):
        return None
    if not sample.is_real and np.array_equal(model.evaluate(sample.rows) < 0, sample.targets < 0):
        return None
    if only_trees:
        return Fit(full_tree(sample, None), (TREE.name,))
    return Fit(Model(sample.inputs, table), (BY_SQUARES.name,))


def _best_polynomial(competition: Competition) -> Model:
    if not any(entry.learner.is_polynomial for entry in competition.entries):
        competition.run([BY_SQUARES._replace(patience=1)])
    entries = [entry for entry in competition.entries if entry.learner.is_polynomial]
    return competition.finish(min(entries, key=lambda entry: entry.loss))
