"""How a hypothesis does on test examples, beside how a constant does on the same ones."""

import math

import numpy as np
from numpy.typing import NDArray

from ..base.stopping import unhurried
from ..base.threads import add_up
from ..engine.bits import Bytes, unpack_row
from ..functions.protocol import Function
from ..functions.sampling import draw_labelled, real_examples
from ..functions.settings import Settings
from ..io.datasets.examples import Examples, labels_like
from .hypothesis import Hypothesis
from .score import Score, count_outcomes

TEST_SAMPLES = 20_000


def score_on_examples(hypothesis: Hypothesis, test: Examples) -> Score:
    with unhurried():
        predicted = hypothesis.evaluate_rows(hypothesis.rows_of(test))
    return Score.of(predicted, labels_like(test, hypothesis.schema))


def score_on_function(hypothesis: Hypothesis, f: Function, settings: Settings) -> Score:
    """On random examples that are drawn independently of those for training."""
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
