"""Chooses a degree and a number of examples for a known function. Nothing else reaches the learner."""

import math
from dataclasses import dataclass

from ..evaluation.bits import LANE_BITS
from ..evaluation.cones import Cone
from ..fourier.base import Spectrum
from ..fourier.low_degree import coefficient_count, highest_degree, require_feasible

DELTA = 0.05
CORRELATION_BUDGET = 10**11  # coefficients times examples
_EVALUATION_BUDGET = 2 * 10**8
_LEAST_SAMPLES, _MOST_SAMPLES = 1 << 12, 1 << 24
_TOLERABLE_NOISE = 0.05


@dataclass(frozen=True)
class Plan:
    degree: int
    samples: int
    coefficients: int
    theorem_samples: int  # what makes the estimation error at most epsilon / 2, with probability 1 - DELTA


def plan_learning(cone: Cone, spectrum: Spectrum, epsilon: float, degree: int | None, samples: int | None) -> Plan:
    """Aims to leave out at most epsilon / 2 of the weight, and steps down from there to fit the budget."""
    inputs, share = len(cone.inputs), epsilon / 2
    affordable = min(_EVALUATION_BUDGET // (cone.work_per_lane + 4 * inputs) * LANE_BITS, _MOST_SAMPLES)
    if degree is None:
        # M means of m examples each have a total squared error of about M / m.
        noise = max(share, _TOLERABLE_NOISE)
        most = min(noise * (samples or affordable), math.sqrt(noise * CORRELATION_BUDGET))
        degree = min(int(spectrum.concentration_degree(share).high), highest_degree(inputs, most))
    degree = min(degree, inputs)
    require_feasible(inputs, degree)
    count = coefficient_count(inputs, degree)
    needed = math.ceil(2 * count / share * math.log(2 * count / DELTA))
    samples = samples or min(needed, max(min(affordable, CORRELATION_BUDGET // count), _LEAST_SAMPLES))
    return Plan(degree, samples, count, needed)
