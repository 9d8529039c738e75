"""How a hypothesis does on test examples, beside how a constant does on the same ones."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.budget import Budget
from ..base.stopping import unhurried
from ..base.threads import add_up, for_each
from ..engine.bits import Bytes, Words, counting_examples, unpack, unpack_row
from ..engine.terms import WHOLE
from ..engine.walsh import real_walsh_sums
from ..functions.distribution import Coins
from ..functions.protocol import Function
from ..functions.sampling import draw_labelled, real_examples
from ..functions.settings import Settings
from ..io.datasets.examples import Examples, labels_like
from .hypothesis import Hypothesis
from .model import Model
from .score import Score, count_outcomes

TEST_SAMPLES = 20_000
_MOST_ROWS = 1 << 20
_MOST_TERMS_ON_ROWS = 1 << 33  # terms times rows: a few tenths of a second
_FEW_TERMS = 256  # so many are added up sooner than a table is transformed
_MOST_REAL_ROWS = 1 << 16  # real values are not bit-sliced, so each row costs far more


def score_on_examples(hypothesis: Hypothesis, test: Examples) -> Score:
    with unhurried():
        predicted = hypothesis.evaluate_rows(hypothesis.rows_of(test))
    return Score.of(predicted, labels_like(test, hypothesis.schema))


def score_on_function(hypothesis: Hypothesis, f: Function, settings: Settings) -> Score:
    """On every row of a small function, and otherwise on random examples that are independent of those for training."""
    if _affords_every_row(hypothesis.model, f, settings.budget):
        return _score_on_every_row(hypothesis, f, settings.distribution.coins(f.inputs))
    if f.is_real:
        rows, values = real_examples(f, settings, "test", TEST_SAMPLES)
        return Score.of(hypothesis.evaluate_rows(rows), values)
    model = hypothesis.model
    step = model.rows_per_task

    def count_chunk(first: int) -> NDArray[np.int64]:
        count = min(step, TEST_SAMPLES - first)
        columns, labels = draw_labelled(f, settings, "test", first, count)
        return count_outcomes(model.totals(columns)[:count] < 0, unpack_row(labels[0], count))

    counts = add_up(count_chunk, range(0, TEST_SAMPLES, step), np.zeros(2, np.int64))
    return Score.of_counts(TEST_SAMPLES, counts)


def _affords_every_row(model: Model, f: Function, budget: Budget) -> bool:
    """A table that is shorter than the random test always pays. An oracle's allowance limits a longer one."""
    if len(f.inputs) > budget.table_inputs:
        return False
    rows = 1 << len(f.inputs)
    most_rows = min(budget.scaled(_MOST_REAL_ROWS if f.is_real else _MOST_ROWS), f.allowance.samples)
    is_cheap = rows * model.terms.term_count <= budget.scaled(_MOST_TERMS_ON_ROWS) or _has_exact_transform(model)
    return rows <= TEST_SAMPLES or (rows <= most_rows and is_cheap)


def _score_on_every_row(hypothesis: Hypothesis, f: Function, coins: Coins) -> Score:
    inputs = len(f.inputs)
    count = 1 << inputs
    if f.is_real:
        rows = unpack(counting_examples(inputs, 0, count), count)
        return Score.of_real_table(hypothesis.evaluate_rows(rows), f.evaluate_rows(rows), coins)
    model = hypothesis.model
    labels = _on_every_row(
        lambda columns, size: unpack_row(f.evaluate_sliced(columns)[0], size), inputs, f.rows_per_task
    )
    if _has_exact_transform(model):
        weights = np.zeros(count)
        for sets, level_weights in model.terms.levels:
            np.add.at(weights, (1 << sets).sum(axis=1), level_weights)
        predicted = real_walsh_sums(weights, is_whole=True) < 0
    else:
        predicted = _on_every_row(lambda columns, size: model.totals(columns)[:size] < 0, inputs, model.rows_per_task)
    return Score.of_table(predicted, labels, coins)


def _has_exact_transform(model: Model) -> bool:
    """Whether a Walsh transform gives all its values with no rounding, so that every tie falls as it does elsewhere."""
    terms = model.terms
    is_whole = terms.is_rational and np.abs(terms.weights).sum() < WHOLE
    return bool(is_whole) and not model.gates and terms.term_count > _FEW_TERMS


def _on_every_row(holds: Callable[[Words, int], NDArray[Any]], inputs: int, step: int) -> NDArray[np.bool_]:
    table = np.empty(1 << inputs, np.bool_)

    def fill_chunk(first: int) -> None:
        size = min(step, len(table) - first)
        table[first : first + size] = holds(counting_examples(inputs, first, size), size)

    for_each(fill_chunk, range(0, len(table), step))
    return table


def chance_of_being_drawn(inputs: int, draws: int) -> float:
    """That a given row is among so many uniform ones."""
    return -math.expm1(draws * math.log1p(-math.ldexp(1, -inputs))) if inputs else 1.0


def share_among(rows: Bytes, others: Bytes) -> float:
    """The share of `rows` that are also in `others`, by a 64-bit universal hash."""
    multipliers = np.random.default_rng(0).integers(1 << 64, size=-(-rows.shape[1] // 8), dtype=np.uint64)
    keys, other_keys = (np.packbits(each, axis=1) @ multipliers for each in (rows, others))
    other_keys.sort()
    nearest = other_keys.take(np.searchsorted(other_keys, keys), mode="clip")
    return float(np.mean(nearest == keys))
