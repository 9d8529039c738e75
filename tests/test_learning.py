import math
from itertools import combinations

import naive
import numpy as np
import pytest
from generators import seeds, tables
from hypothesis import given
from hypothesis import strategies as st

import lmn_dsl as lmn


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


def test_the_default_drops_noise_that_drowns_the_plain_algorithm():
    f = lmn.parse("input x[50] output f = if x[3] then x[10] ^ x[20] else if x[7] then x[41] else ~x[49]")
    (X, y), (fresh, truth) = lmn.sample(f, 5000), lmn.sample(f, 5000, seed=1)
    assert np.mean(lmn.learn(X, y).predict(fresh) == truth) == 1
    assert np.mean(lmn.learn(X, y, method="lmn", degree=3).predict(fresh) == truth) < 0.8


@pytest.mark.parametrize("count", [1, 2, 4, 5, 30])
def test_the_default_works_from_one_example_upward(count):
    X = np.random.default_rng(0).integers(0, 2, (count, 3))
    assert lmn.learn(X, np.ones(count, int)).predict(X).tolist() == [1] * count


@pytest.mark.parametrize("name", ["decision_tree", "majority", "dnf", "address", "parity"])
def test_the_guarantee_holds(examples, name):
    for seed in range(3):
        (output,) = lmn.analyze(lmn.load(examples / f"{name}.circ"), only="learning", seed=seed).outputs.values()
        assert output.learning.weight_left_out.value <= 0.05
        assert output.learning.test_error.high <= output.learning.guaranteed_error <= 0.1


def test_wide_parity_is_not_learned(examples, no_diagrams):
    learning = lmn.analyze(lmn.load(examples / "parity.circ", n=40), only="learning").outputs["f"].learning
    assert learning.test_error.value == pytest.approx(0.5, abs=0.02)
    assert learning.weight_left_out.low > 0.98
    assert learning.guaranteed_error is None


@pytest.mark.parametrize("samples", [1, 2, 300, 200_000])
def test_the_weight_left_out_of_a_wide_function(examples, no_diagrams, samples):
    f, truth = lmn.load(examples / "majority.circ", n=101), 1 - 101 * (math.comb(100, 50) / 2**100) ** 2
    for seed in range(5):
        analysis = lmn.analyze(f, only="learning", degree=2, samples=samples, seed=seed)
        left_out = analysis.outputs["f"].learning.weight_left_out
        assert left_out.low <= truth <= left_out.high < left_out.low + 30 / samples**0.5


def test_the_test_examples_are_fresh(examples):
    """With more coefficients than examples, the training error would be near 0."""
    analysis = lmn.analyze(lmn.load(examples / "parity.circ", n=40), only="learning", degree=3, samples=300)
    assert analysis.outputs["f"].learning.test_error.value == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lmn.learn([[0, 1]], [0, 1]), r"not \(1, 2\) and \(2,\)"),
        (lambda: lmn.learn([0, 1], [0, 1]), "shape"),
        (lambda: lmn.learn(np.zeros((0, 2)), []), "at least 1"),
        (lambda: lmn.learn([[0], [1]], [0, 2]), r"y\[1\] is 2"),
        (lambda: lmn.learn([[0], [1]], [0, -1]), r"y\[0\] is 0, but every value must be 1 or -1"),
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
