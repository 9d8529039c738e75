import math
import tracemalloc
from itertools import combinations

import naive
import numpy as np
import pytest
from conftest import NO_DIAGRAMS
from generators import seeds, tables
from hypothesis import given
from hypothesis import strategies as st

import lmn_dsl as lmn
from lmn_dsl.io.datasets.examples import as_examples


@given(seeds, st.integers(0, 9), st.sampled_from([1, 2, 63, 64, 65, 512, 700, 9000]), st.integers(0, 5))
def test_estimates_are_plain_means_and_predictions_their_sign(instruction_set, seed, inputs, count, degree):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 2, (count, inputs)), rng.integers(0, 2, count)
    sets = [members for size in range(degree + 1) for members in combinations(range(inputs), size)]
    parities = np.column_stack([(1 - 2 * X[:, members]).prod(axis=1) for members in sets])
    sums = (1 - 2 * y) @ parities
    h = lmn.learn(X, y, method="lmn", degree=degree)
    assert list(h.coefficients) == [tuple(f"x[{i}]" for i in members) for members in sets]
    assert list(h.coefficients.values()) == (sums / count).tolist()
    assert np.array_equal(h.predict(X), parities @ sums < 0)


def test_many_examples_and_many_terms(instruction_set):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (300_001, 40), dtype=np.int8), rng.integers(0, 2, 300_001)
    h = lmn.learn(X, y, method="lmn", degree=3)
    for members in [(), (39,), (0, 39), (0, 1, 2), (5, 17, 30), (37, 38, 39)]:
        expected = np.mean(1 - 2 * (X[:, members].sum(axis=1) + y & 1))
        assert h.coefficients[tuple(f"x[{i}]" for i in members)] == expected
    signs = dict(zip(h.inputs, 1 - 2 * X[:70].T, strict=True))
    totals = sum(weight * np.prod([signs[name] for name in names], axis=0) for names, weight in h.coefficients.items())
    assert np.array_equal(h.predict(X[:70]), totals < 0)


@given(tables(7))
def test_the_whole_table_gives_the_true_coefficients(table):
    n = naive.width(table)
    h = lmn.learn(naive.all_rows(n), table, method="lmn", degree=n + 5)
    assert sorted(h.coefficients.values()) == sorted(naive.coefficients(table))
    assert np.array_equal(h.predict(naive.all_rows(n)), table)


def test_a_tie_predicts_false():
    assert lmn.learn([[0], [0]], [0, 1], method="lmn", degree=1).predict([[0], [1]]).tolist() == [0, 0]


@pytest.mark.parametrize("spell", [lambda bits: bits.astype(bool), lambda bits: 1 - 2 * bits, lambda bits: bits * 1.0])
def test_labels_come_back_in_their_own_encoding(examples, spell):
    f = lmn.load(examples / "decision_tree.circ")
    X, y = lmn.sample(f, 4000)
    h = lmn.learn(spell(X), spell(y), method="lmn", degree=3, inputs=f.inputs)
    assert h.coefficients["raining",] == pytest.approx(-0.5, abs=0.05)
    assert np.array_equal(h.predict(spell(X)), spell(y))
    assert h.predict(spell(X)).dtype == spell(y).dtype


@pytest.mark.parametrize("name", ["decision_tree", "majority", "dnf", "address", "parity"])
def test_the_guarantee_holds(examples, name):
    for seed in range(3):
        (output,) = lmn.analyze(lmn.load(examples / f"{name}.circ"), only="learning", seed=seed).outputs.values()
        assert output.learning.weight_left_out.value <= 0.05
        assert output.learning.test_error.high <= output.learning.guaranteed_error <= 0.1


@pytest.mark.parametrize(
    ("make", "assumed"),
    [
        (lambda seed: lmn.random_tree(12, 3, seed=seed), {"tree_depth": 3}),
        (lambda seed: lmn.random_tree(9, 2, seed=seed), {"tree_size": 4}),
        (
            lambda seed: lmn.parse(
                f"input x[9] output f = sum((i + {seed}) * x[i] for i in range(9)) > {18 + 4 * seed}"
            ),
            {"monotone": True},
        ),
        (lambda seed: lmn.random_dnf(10, 5, 3, seed=seed), {"dnf_width": 3}),
        (lambda seed: lmn.random_circuit(10, [8, 3], [2, 3], seed=seed), {"circuit_size": 12, "circuit_depth": 3}),
        (lambda seed: lmn.random_circuit(14, [8, 3], [2, 3], seed=seed), {}),
    ],
)
def test_the_guarantee_for_a_class(make, assumed):
    for seed in range(8):
        f = make(seed)
        plan = lmn.plan_learning(f, epsilon=0.2, delta=0.1, **assumed)
        result = lmn.learn_and_test(f, "lmn", plan=plan, seed=seed)
        assert result.samples == math.ceil(20 * plan.coefficients * math.log(20 * plan.coefficients))
        assert max(result.weight_left_out.value, result.estimation_error.value) <= 0.1
        distance = lmn.squared_distance(f, result.hypothesis.polynomial).value
        assert distance == pytest.approx(result.weight_left_out.value + result.estimation_error.value)
        assert result.test_error.low <= distance <= result.guaranteed_error <= 0.2


@pytest.mark.parametrize(
    ("assumed", "degree"),
    [
        ({"degree": 2}, 2),
        ({"tree_depth": 4}, 4),
        ({"tree_size": 16}, 9),
        ({"tree_size": 16, "tree_depth": 12}, 9),
        ({"monotone": True}, 1999),
        ({"dnf_width": 3}, 59),
        ({"dnf_width": 3, "epsilon": 0.001}, 359),
        ({"circuit_size": 9, "circuit_depth": 3}, 10_000),
    ],
)
def test_the_degree_for_a_class(assumed, degree):
    plan = lmn.plan_learning(10_000, **assumed)
    assert (plan.degree, plan.is_feasible) == (degree, False)
    assert plan.coefficients == min(sum(math.comb(10_000, k) for k in range(min(degree, 400) + 1)), 10**300)
    assert f"degree {degree:,} on 10,000 inputs" in str(plan)


def test_an_infeasible_plan_is_refused_with_its_numbers(examples):
    with pytest.raises(lmn.LimitError, match=r"degree 40 on 40 inputs.*1,099,511,627,776 coefficients.*degree 4, or"):
        lmn.learn_and_test(lmn.load(examples / "parity.circ", n=40), "lmn")


def test_the_learner_is_not_told_which_inputs_matter():
    result = lmn.learn_and_test(lmn.parse("input x[30] output f = x[3] ^ x[4]"), "lmn")
    assert (result.plan.degree, result.hypothesis.polynomial.term_count) == (2, 466)


def test_streaming_takes_no_more_memory_for_more_examples(examples):
    f, peaks = lmn.load(examples / "majority.circ", n=15), []
    for samples in (10**6, 10**6, 2 * 10**7):
        tracemalloc.start()
        lmn.learn_and_test(f, "lmn", degree=2, samples=samples)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 2 * peaks[1]


def test_the_estimation_error_of_a_sampled_function_is_bracketed(examples):
    f, first = lmn.load(examples / "majority.circ", n=101), math.comb(100, 50) / 2**100
    truth = lmn.Polynomial(dict.fromkeys(f.inputs, first))
    result = lmn.learn_and_test(f, "lmn", degree=2, samples=30_000, budget=NO_DIAGRAMS)
    error = result.estimation_error
    assert error.low <= lmn.squared_distance(truth, result.hypothesis.polynomial).value <= error.high < 1.3 * error.low


def test_one_coefficient_to_a_given_accuracy(examples):
    f = lmn.load(examples / "majority.circ", n=3)
    estimates = [lmn.estimate_coefficient(f, f.inputs, accuracy=0.05, delta=0.1, seed=seed) for seed in range(200)]
    assert np.mean([abs(each.value + 0.5) <= 0.05 for each in estimates]) >= 0.9
    assert max(each.high - each.low for each in estimates) <= 0.1
    given = as_examples(*lmn.sample(f, 2397))
    assert lmn.estimate_coefficient(given, "x[0]", 0.05, 0.1).value == pytest.approx(0.5, abs=0.05)
    with pytest.raises(lmn.ArgumentError, match="need 2,397 examples, and there are 2,396"):
        lmn.estimate_coefficient(given[1:], "x[0]", 0.05, 0.1)


@pytest.mark.parametrize("flaw", [None, "bias", "copy", "parity"])
def test_no_theorem_is_claimed_for_inputs_that_are_not_uniform(flaw):
    X, y = lmn.sample(lmn.parse("input x[6] output f = x[0]"), 4000)
    X[:, 5] = {None: X[:, 5], "bias": X[:, 5] | X[:, 4] & X[:, 3], "copy": X[:, 4], "parity": X[:, 3] ^ X[:, 4]}[flaw]
    result = lmn.learn_and_test(as_examples(X, y), "lmn", plan=lmn.plan_learning(6, tree_depth=1))
    assert (result.guaranteed_error, result.non_uniformity is None) == ((None, False) if flaw else (0.1, True))


def test_wide_parity_is_not_learned(examples):
    learning = (
        lmn.analyze(lmn.load(examples / "parity.circ", n=40), only="learning", budget=NO_DIAGRAMS).outputs["f"].learning
    )
    assert learning.test_error.value == pytest.approx(0.5, abs=0.02)
    assert learning.weight_left_out.low > 0.98
    assert learning.guaranteed_error is None


@pytest.mark.slow
@pytest.mark.parametrize("samples", [1, 2, 300, 200_000])
def test_the_weight_left_out_of_a_wide_function(examples, samples):
    f, truth = lmn.load(examples / "majority.circ", n=101), 1 - 101 * (math.comb(100, 50) / 2**100) ** 2
    for seed in range(5):
        analysis = lmn.analyze(f, only="learning", degree=2, samples=samples, seed=seed, budget=NO_DIAGRAMS)
        left_out = analysis.outputs["f"].learning.weight_left_out
        assert left_out.low <= truth <= left_out.high < left_out.low + 30 / samples**0.5


def test_the_test_examples_are_fresh(examples):
    """With more coefficients than examples, the training error would be near 0."""
    analysis = lmn.analyze(
        lmn.load(examples / "parity.circ", n=40), only="learning", budget=NO_DIAGRAMS, degree=3, samples=300
    )
    assert analysis.outputs["f"].learning.test_error.value == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lmn.learn([[0, 1]], [0, 1]), r"not \(1, 2\) and \(2,\)"),
        (lambda: lmn.learn([0, 1], [0, 1]), "shape"),
        (lambda: lmn.learn(np.zeros((0, 2)), []), "at least 1"),
        (lambda: lmn.learn([[0], [1]], [0, 2]), r"y\[1\] is 2"),
        (lambda: lmn.learn([[0], [1]], [0, -1]), r"y\[0\] is 0, but every value must be 1 or -1"),
        (lambda: lmn.learn([[0, 1], [1]], [0, 1]), r"X\[1\] has 1 columns"),
        (lambda: lmn.learn([[0, 1], [1, None]], [0, 1]), r"X\[1, 1\] is None"),
        (lambda: lmn.learn([[0, math.nan]], [0]), r"X\[0, 1\] is nan"),
        (lambda: lmn.learn([[0]]), "labels y are missing"),
        (lambda: lmn.learn([[0]], [0], method="queries"), "learn_by_queries"),
        (lambda: lmn.plan_learning(5), "needs a degree, or a class"),
        (lambda: lmn.plan_learning(5, degree=1, monotone=True), "not both"),
        (lambda: lmn.plan_learning(5, circuit_size=3), "circuit_depth must be"),
        (lambda: lmn.estimate_coefficient(lmn.TruthTable([0, 1]), [], 1e-200), "past the limit"),
        (lambda: lmn.learn([[0]], [0], method="lnm"), "did you mean 'lmn'"),
        (lambda: lmn.learn([[0]], [0], method="lmn"), "needs a degree"),
        (lambda: lmn.learn([[0]], [0], inputs=["a", "b"]), "1 different strings"),
        (lambda: lmn.learn(np.zeros((1, 500)), [0], method="lmn", degree=400), "degree 2 is the highest"),
        (lambda: lmn.learn([[0, 1]], [0]).predict([[0]]), r"shape \(m, 2\)"),
        (lambda: lmn.learn([[1, -1]], [0]).predict([[0, 1]]), "must be 1 or -1"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(lmn.LmnError, match=message):
        call()
