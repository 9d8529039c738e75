"""The betting interval for the mean depth."""

from collections import Counter

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.restriction.mean_depth import mean_depth
from lmn_dsl.restriction.models import IndependentModel


@pytest.mark.parametrize(
    ("p", "survival", "trials"), [(0.02, 1, 30), (0.5, 1, 200), (0.5, 0.005, 200), (0.01, 0.1, 2000)]
)
def test_it_covers_even_where_rare_deep_restrictions_make_the_mean(p, survival, trials):
    """Parity of 60 inputs, behind a gate that is seldom open."""
    random = np.random.default_rng(0)
    misses = 0
    for _ in range(100):
        depths = random.binomial(60, p, trials) * (random.random(trials) < survival)
        counts = Counter((depth, depth) for depth in depths.tolist())
        mean = mean_depth(counts, IndependentModel(60, p), 60, 60, 0.8)
        misses += not mean.low <= 60 * p * survival <= mean.high
    assert misses <= 20


def test_it_is_within_twice_the_width_of_a_normal_interval():
    run = lmn.switching(lmn.random_dnf(128, 64, 6), p=1 / 60, trials=10_000)
    depths = np.repeat([depth for depth, _ in run.counts], list(run.counts.values()))
    assert run.mean.value == pytest.approx(depths.mean())
    assert run.mean.high - run.mean.low < 2 * (2 * 1.96 * depths.std() / 100)


def test_bracketed_trials_count_at_both_ends():
    mean = mean_depth({(0, 0): 5000, (2, 6): 5000}, IndependentModel(10, 0.5), 10, 10, 0.95)
    assert mean.value is None
    assert 0.9 < mean.low < 1
    assert 3 < mean.high < 3.2
