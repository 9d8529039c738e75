"""On a function that is small enough to tabulate, a learner's error is exact."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import lmn_dsl as lmn

F = lmn.random_dnf(7, 5, 3, seed=2)
ROWS = np.array(list(itertools.product([0, 1], repeat=7)))
FAIR = [Fraction(1, 2)] * 7
UNEVEN = [Fraction(k, 10) for k in (1, 3, 5, 7, 9, 2, 6)]


def chances(biases):
    return np.array([math.prod(q if bit else 1 - q for q, bit in zip(biases, row, strict=True)) for row in ROWS])


@pytest.mark.parametrize("biases", [FAIR, UNEVEN])
@pytest.mark.parametrize(("method", "degree"), [("lmn", 1), ("tree", 2)])
def test_each_row_counts_with_its_probability(method, degree, biases):
    result = lmn.learn_and_test(F, method, degree=degree, samples=40, bias=biases, noise=0.1)
    weights, labels = chances(biases), F.evaluate(ROWS)
    assert result.test_error.fraction == weights[result.hypothesis.evaluate(ROWS) != labels].sum() > 0
    assert result.baseline_error.fraction == min(weights[labels].sum(), weights[~labels].sum())
    assert (result.is_error_exact, result.test_samples) == (True, len(ROWS))


@pytest.mark.parametrize("biases", [FAIR, UNEVEN])
def test_real_values_leave_an_exact_share_of_the_variance(biases):
    f = lmn.Polynomial.from_table(np.random.default_rng(0).normal(size=len(ROWS)))
    result = lmn.learn_and_test(f, degree=1, samples=60, bias=biases)
    weights, values = chances(biases).astype(float), f.evaluate(ROWS)
    variance = weights @ (values - weights @ values) ** 2
    assert result.is_error_exact
    assert result.test_error.value == pytest.approx(
        weights @ (result.hypothesis.evaluate(ROWS) - values) ** 2 / variance
    )


@pytest.mark.parametrize(("inputs", "degree"), [(20, 1), (13, 3)])
def test_chunks_and_the_transform_agree_with_the_disagreement(inputs, degree):
    f = lmn.random_dnf(inputs, 12, 4)
    result = lmn.learn_and_test(f, "lmn", degree=degree, samples=20)
    assert result.test_error.fraction == lmn.disagreement(f, result.hypothesis).fraction > 0


def test_a_wide_function_and_a_sparing_oracle_are_sampled():
    oracle = lmn.Oracle(lambda rows: rows[:, 0] == 1, 18, most_queries=100_000)
    for f in (lmn.random_dnf(21, 4, 3), oracle):
        result = lmn.learn_and_test(f, "tree", samples=100)
        assert (result.is_error_exact, result.test_samples) == (False, 20_000)
