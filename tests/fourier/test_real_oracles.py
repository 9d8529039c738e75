"""Real black boxes, against the polynomials that answer for them."""

import io
import json

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.engine.trees import Trees
from lmn_dsl.functions.tree_sum import TreeSum
from lmn_dsl.report.json_report import analysis_json
from lmn_dsl.report.text_report import print_analysis


def random_polynomial(inputs, seed):
    random = np.random.default_rng(seed)
    names = [f"x[{i}]" for i in range(inputs)]
    sets = [tuple(random.choice(names, size, replace=False).tolist()) for size in [0, *random.integers(1, 6, 30)]]
    return lmn.Polynomial({each: 10 * random.normal() / (1 + len(each)) for each in sets}, names)


def oracle_of(polynomial):
    return lmn.Oracle(polynomial.evaluate, polynomial.inputs, real=True, most_queries=5 * 10**6)


def assert_covers(quantity, truth):
    assert quantity.low - 1e-9 <= float(truth) <= quantity.high + 1e-9


def test_a_small_one_is_tabulated_once():
    polynomial = random_polynomial(8, 0)
    f = oracle_of(polynomial)
    assert float(lmn.squared_distance(f, polynomial)) == pytest.approx(0, abs=1e-20)
    assert lmn.analyze(f).outputs["f"].spectrum.method == "exact"
    assert f.queries == 256


@pytest.mark.parametrize("bias", [None, 0.2, {"x[0]": 1e-9, "x[1]": 1}])
def test_estimates_cover_the_truth(bias):
    polynomial = random_polynomial(30, 1)
    f = oracle_of(polynomial)
    exact = lmn.spectrum(polynomial, bias=bias)
    s = lmn.spectrum(f, bias=bias)
    for level in range(8):
        assert_covers(s.level_weights[level], exact.level_weights[level])
        assert_covers(s.weight_above(level), exact.weight_above(level))
    for name in f.inputs:
        assert_covers(s.influences[name], exact.influences[name])
    for names, coefficient in s.largest_coefficients(5):
        assert_covers(coefficient, exact.coefficient(names))
        assert_covers(s.coefficient(names), exact.coefficient(names))
    for name in ("total_influence", "degree", "junta_size", "spectral_norm", "sparsity", "entropy"):
        assert_covers(getattr(s, name), getattr(exact, name))
    assert_covers(s.noise_stability(0.5), exact.noise_stability(0.5))
    assert_covers(lmn.squared_distance(f, exact.polynomial(1), bias=bias), exact.weight_above(1))
    assert s.total_influence.method == "estimated"
    assert s.level_weights[1].high - s.level_weights[1].low < 0.3 * float(exact.weight_above(0))


def with_a_jump(pattern, base=lambda X: X[:, 29], **options):
    def values(X):
        return base(X) + 1e9 * (X[:, : len(pattern)] == pattern).all(axis=1)

    return lmn.Oracle(values, 30, real=True, most_queries=10**6, **options)


def assert_covers_the_jump(f, width, samples=None):
    """The first input is 1 in the pattern, and the rest of the function is small."""
    share = 1e9 / 2**width
    s = lmn.spectrum(f, samples=samples)
    nothing = lmn.Polynomial({}, f.inputs)
    assert_covers(s.coefficient([]), share)
    assert_covers(s.coefficient("x[0]"), -share)
    assert_covers(s.level_weights[1], width * share**2)
    assert_covers(s.weight_above(0), 1e9 * share)
    assert_covers(s.influences["x[0]"], 1e9 * share / 2)
    assert_covers(s.total_influence, width * 1e9 * share / 2)
    assert_covers(s.noise_stability(0.5), 1e9 * share * 0.75**width)
    assert_covers(lmn.banzhaf(f, samples=samples)["x[0]"], 2 * share)
    assert_covers(lmn.squared_distance(f, nothing), 1e9 * share)
    return s


@pytest.mark.parametrize("base", [lambda X: 0, lambda X: X[:, 29]])
def test_intervals_allow_for_a_jump_on_the_row_of_all_ones(base):
    assert assert_covers_the_jump(with_a_jump([1] * 24, base), 24).total_influence.method == "estimated"


def test_the_mean_allows_for_a_value_that_only_flips_have_met():
    spectra = (lmn.spectrum(with_a_jump([1, 0] * 7), samples=1024, seed=seed) for seed in range(12))
    pairs = [(s.coefficient([]), s.total_influence) for s in spectra]
    means = [mean for mean, influence in pairs if mean.value < 1 and influence.value > 1e6]
    assert means
    assert all(mean.high > 1e9 / 2**14 for mean in means)


def test_a_proved_range_accounts_for_a_jump_that_no_sample_meets():
    pattern = [1, 0] * 13
    declared = with_a_jump(pattern, value_range=(0, 1e9 + 1))
    assert assert_covers_the_jump(declared, 26).total_influence.method == "sampled"
    assert declared.restrict({"x[28]": 1}).value_range == (0, 1e9 + 1)

    onward, miss = list(range(1, 27)), [27] * 26  # a chain of tests, whose leaves are the nodes 26 and 27
    if_zero, if_one = (
        [go if bit == at else stop for bit, go, stop in zip(pattern, onward, miss, strict=True)] for at in (0, 1)
    )
    chain = Trees.of_nodes([28], [*range(26), 0, 0], [*if_zero, -1, -1], [*if_one, -1, -1], [0] * 26 + [1e9, 0])
    trees = TreeSum(Trees.joined([Trees.constant(-1), chain, Trees.constant(1)]), declared.inputs)
    assert trees.value_range == (0, 1e9)
    assert_covers_the_jump(trees, 26, samples=2048)


def test_a_declared_range_is_checked():
    with pytest.raises(lmn.ArgumentError, match=r"answered 3\.0 for the row 111"):
        lmn.spectrum(lmn.Oracle(lambda X: X.sum(axis=1), 3, real=True, value_range=(0, 2)))
    for wrong in (5, (2, 1), (0, np.inf), "ab"):
        with pytest.raises(lmn.ArgumentError, match="value_range"):
            lmn.Oracle(np.sum, 3, real=True, value_range=wrong)


@pytest.mark.parametrize("values", [lambda X: np.zeros(len(X)), lambda X: X.sum(axis=1)])
def test_no_interval_from_samples_has_zero_width(values):
    f = lmn.Oracle(values, 25, real=True, most_queries=10**6)
    s = lmn.spectrum(f)
    found = [s.coefficient([]), s.weight_above(0), s.weight_above(1), s.total_influence, s.influences["x[0]"]]
    found += [lmn.shapley(f)["x[0]"], lmn.banzhaf(f, 2, samples=64)["x[0]", "x[1]"], lmn.squared_distance(f, f)]
    assert all(each.high - each.low > 1e-6 for each in found)
    stream = io.StringIO()
    print_analysis(lmn.analyze(f), "model", stream, full=True)
    assert "far outside those seen" in " ".join(stream.getvalue().split())


def test_examples_carry_the_values():
    polynomial = random_polynomial(30, 1)
    X, y = lmn.sample(oracle_of(polynomial), 100, bias={"x[3]": 1})
    assert X[:, 3].all()
    assert y.tolist() == polynomial.evaluate(X).tolist()


def test_the_distance_to_a_boolean_function():
    f = lmn.parse("input x[31]  output f = MAJ(x)")
    linear = lmn.spectrum(f).polynomial(1)
    assert_covers(lmn.squared_distance(f, oracle_of(linear)), lmn.spectrum(f).weight_above(1))


@pytest.mark.parametrize("f", [random_polynomial(9, 2), oracle_of(random_polynomial(25, 3)), lmn.Polynomial({(): 3})])
def test_the_report_speaks_of_variance(f):
    analysis = lmn.analyze(f)
    output = analysis.outputs["f"]
    assert output.switching is None
    for bound in output.spectrum.concentration_bounds:
        assert all(check.measured.low <= check.bound for check in bound.checks)
    for is_full in (False, True):
        stream = io.StringIO()
        print_analysis(analysis, "model", stream, full=is_full)
        assert "variance" in stream.getvalue()
        assert "true" not in stream.getvalue()
    assert json.loads(json.dumps(analysis_json(analysis)))["outputs"]["f"]["probability_true"] is None


def test_the_concentration_degree_of_a_report_does_not_depend_on_the_unit():
    polynomial = random_polynomial(9, 2)
    degrees = [lmn.analyze(factor * polynomial).outputs["f"].spectrum.concentration_degree for factor in (1e-4, 1e4)]
    assert degrees[0] == degrees[1]
    assert degrees[0] < polynomial.degree
