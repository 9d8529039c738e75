"""Learns a known function from its sampled evaluations, and tests the result on fresh ones."""

from dataclasses import dataclass

from ..evaluation.bits import Words
from ..evaluation.cones import Cone
from ..evaluation.seeds import stream_key, uniform_examples
from ..fourier.base import Spectrum
from ..fourier.distance import sign_error
from ..fourier.low_degree import estimate_weight, fit
from ..quantity import DEFAULT_CONFIDENCE, Quantity
from .planning import Plan, plan_learning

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

    def draw(first: int, count: int) -> tuple[Words, Words]:
        columns = uniform_examples(stream_key(seed, "training"), inputs, first, count)
        return columns, cone.evaluate(columns)

    polynomial = fit(draw, inputs, plan.samples, plan.degree)
    left_out = spectrum.weight_above(plan.degree)
    if left_out.method != "exact":
        left_out = estimate_weight(polynomial.levels, plan.samples, 1 - DEFAULT_CONFIDENCE).scaled(-1, 1)
    is_guaranteed = plan.samples >= plan.theorem_samples and left_out.method == "exact"
    test_error = sign_error(polynomial, cone, TEST_SAMPLES, stream_key(seed, "test"))
    return LearningResult(plan, test_error, left_out, left_out.high + epsilon / 2 if is_guaranteed else None)
