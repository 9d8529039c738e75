"""Learns a known function from its sampled evaluations, and tests the result on fresh ones."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..evaluation.bits import Words, unpack_row
from ..evaluation.cones import Cone
from ..evaluation.parallel import add_up
from ..evaluation.seeds import stream_key, uniform_examples
from ..fourier.base import Spectrum
from ..quantity import DEFAULT_CONFIDENCE, Quantity
from .low_degree import fit
from .planning import Plan, plan_learning
from .polynomial import Polynomial

TEST_SAMPLES = 20_000


@dataclass(frozen=True)
class LearningResult:
    plan: Plan
    test_error: Quantity  # on TEST_SAMPLES examples that played no part in fitting
    weight_left_out: Quantity
    guaranteed_error: float | None  # the theorem's bound, where the plan has its samples and the weight is exact


def learn_and_test(
    cone: Cone, spectrum: Spectrum, epsilon: float, degree: int | None, samples: int | None, seed: int
) -> LearningResult:
    inputs, plan = len(cone.inputs), plan_learning(cone, spectrum, epsilon, degree, samples)

    def draw(purpose: str, first: int, count: int) -> tuple[Words, Words]:
        columns = uniform_examples(stream_key(seed, purpose), inputs, first, count)
        return columns, cone.evaluate(columns)

    polynomial = fit(partial(draw, "training"), inputs, plan.samples, plan.degree)
    step = polynomial.chunk_size(inputs)

    def count_mistakes(first: int) -> int:
        count = min(step, TEST_SAMPLES - first)
        columns, labels = draw("test", first, count)
        return int(np.count_nonzero(polynomial.is_negative(columns)[:count] != unpack_row(labels, count)))

    mistakes = add_up(count_mistakes, range(0, TEST_SAMPLES, step), 0)
    left_out = spectrum.weight_above(plan.degree)
    if left_out.method != "exact":
        left_out = _weight_left_out(polynomial)
    is_guaranteed = plan.samples >= plan.theorem_samples and left_out.method == "exact"
    test_error = Quantity.proportion(mistakes, TEST_SAMPLES, DEFAULT_CONFIDENCE)
    return LearningResult(plan, test_error, left_out, left_out.high + epsilon / 2 if is_guaranteed else None)


def _weight_left_out(estimates: Polynomial) -> Quantity:
    """From the learner's own M means of m examples, where no table gives the weight.

    Their squares, less the noise, are a U-statistic for the weight kept, with variance at most
    4/m + 2M/(m(m-1)). The interval is Chebyshev's.
    """
    terms, examples = estimates.term_count, estimates.scale
    if examples == 1:
        return Quantity(None, 0.0, 1.0, "sampled")
    squares = math.fsum(np.concatenate([level.weights**2 for level in estimates.levels]))
    left_out = 1 - (squares / examples - terms) / (examples - 1)
    margin = math.sqrt((4 / examples + 2 * terms / (examples * (examples - 1))) / (1 - DEFAULT_CONFIDENCE))
    value, low, high = (min(max(each, 0.0), 1.0) for each in (left_out, left_out - margin, left_out + margin))
    return Quantity(value, low, high, "sampled")
