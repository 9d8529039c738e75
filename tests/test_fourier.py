import math

import naive
import numpy as np
import pytest
from generators import random_table, single_outputs, tables
from hypothesis import given

import lmn_dsl as lmn

SORTEDNESS = "input a, b, c, d output f = (a <= b <= c <= d) | (a >= b >= c >= d)"


def values_of(quantities):
    assert all(each.method == "exact" and each.low == each.value == each.high for each in quantities)
    return [each.value for each in quantities]


def covers(quantity, truth):
    return quantity.low - 1e-12 <= truth <= quantity.high + 1e-12


@given(tables(10))
def test_transform_matches_the_definition(instruction_set, table):
    assert np.array_equal(lmn.fourier_transform(lmn.TruthTable(table)), naive.coefficients(table))


@pytest.mark.parametrize("inputs", range(11, 23))
def test_large_transforms_match_plain_butterflies(instruction_set, inputs):
    table = random_table(inputs, inputs)
    expected = 1 - 2 * table.astype(np.int32)
    for position in range(inputs):
        low, high = expected.reshape(-1, 2, 1 << position).transpose(1, 0, 2)
        low[:], high[:] = low + high, low - high
    assert np.array_equal(lmn.fourier_transform(lmn.TruthTable(table)) * len(table), expected)
    s, squares = lmn.spectrum(lmn.TruthTable(table)), (expected / len(table)) ** 2
    assert values_of(s.level_weights) == pytest.approx(np.bincount(np.bitwise_count(np.arange(len(table))), squares))
    assert s.influences[f"x[{inputs - 1}]"].value == naive.influence(table, inputs - 1)


@given(single_outputs(10))
def test_spectrum_matches_the_definitions(instruction_set, case):
    table, n = case.table, naive.width(case.table)
    weights, coefficients = naive.level_weights(table), naive.coefficients(table)
    for f in (case.circuit, lmn.TruthTable(table)):
        s = lmn.spectrum(f)
        assert s.probability_true == lmn.Quantity.exact(table.mean())
        assert values_of(s.level_weights) == weights.tolist()
        assert s.degree.value == np.flatnonzero(weights).max()
        assert values_of(s.influences.values()) == [naive.influence(table, position) for position in range(n)]
        assert s.total_influence.value == sum(naive.influence(table, position) for position in range(n))
        assert values_of([s.weight_above(d) for d in range(n + 2)]) == [weights[d + 1 :].sum() for d in range(n + 2)]
        for epsilon in (0, 0.1, 0.25, 1):
            assert s.concentration_degree(epsilon).value == min(
                d for d in range(n + 1) if weights[d + 1 :].sum() <= epsilon
            )
        best = sorted(
            np.flatnonzero(coefficients).tolist(), key=lambda at: (-abs(coefficients[at]), at.bit_count(), at)
        )
        expected = [(tuple(f"x[{i}]" for i in range(n) if at >> i & 1), coefficients[at]) for at in best[:3]]
        assert [(term.inputs, term.coefficient.value) for term in s.largest_coefficients(3)] == expected
        assert s.coefficient(f.inputs[::-1]).value == coefficients[-1]


@given(tables(6))
def test_noise_sensitivity_matches_the_definition(table):
    s = lmn.spectrum(lmn.TruthTable(table))
    for delta in (0, 1e-20, 0.1, 0.5, 0.9, 1):
        assert s.noise_sensitivity(delta).value == pytest.approx(naive.noise_sensitivity(table, delta), rel=1e-9, abs=0)


@pytest.mark.parametrize("n", [1, 2, 5, 12])
def test_and(examples, n):
    sizes = np.bitwise_count(np.arange(2**n)).astype(int)
    expected = (-1.0) ** (sizes + 1) * 2.0 ** (1 - n) + (sizes == 0)
    assert np.array_equal(lmn.fourier_transform(lmn.load(examples / "and.circ", n=n)), expected)


def test_majority_of_three(examples):
    assert lmn.fourier_transform(lmn.load(examples / "majority.circ", n=3)).tolist() == [
        0,
        0.5,
        0.5,
        0,
        0.5,
        0,
        0,
        -0.5,
    ]


def test_majority_is_exact_on_25_inputs(examples):
    s = lmn.spectrum(lmn.load(examples / "majority.circ", n=25))
    assert set(values_of(s.influences.values())) == {math.comb(24, 12) / 2**24}


def test_parity_is_exact_on_26_inputs(examples):
    s = lmn.spectrum(lmn.load(examples / "parity.circ", n=26))
    assert values_of(s.level_weights) == [0] * 26 + [1]


@pytest.mark.parametrize("k", [0, 1, 2, 3, 4])
def test_degree_of_address(examples, k):
    assert lmn.spectrum(lmn.load(examples / "address.circ", k=k)).degree == lmn.Quantity.exact(k + 1)


def test_sortedness_has_degree_2_and_depth_3():
    f = lmn.parse(SORTEDNESS)
    assert (lmn.spectrum(f).degree.value, lmn.decision_tree_depth(f).value) == (2, 3)


def test_tails_of_sipser(examples):
    s = lmn.spectrum(lmn.load(examples / "sipser.circ"))
    assert [s.weight_above(d).value for d in (2, 4, 6)] == pytest.approx([0.293, 0.083, 0.015], abs=5e-4)
    assert s.weight_above(8).value == pytest.approx(0.0018, abs=5e-5)


def test_a_narrow_output_of_a_wide_circuit_is_exact(examples):
    s = lmn.spectrum(lmn.load(examples / "junta.circ", n=5000))
    assert values_of([s.degree, s.influences["x[4999]"], s.influences["x[0]"], s.level_weights[5000]]) == [4, 0.5, 0, 0]
    assert s.coefficient(["x[0]", "x[2]"]) == lmn.Quantity.exact(0)


def test_wide_tribes_is_sampled_around_its_closed_forms(examples):
    s = lmn.spectrum(lmn.load(examples / "tribes.circ", width=5, count=22), confidence=0.9999)
    false, influence = (31 / 32) ** 22, (31 / 32) ** 21 / 16
    stays_false = (1 - 2 / 32 + (0.9 / 2) ** 5) ** 22
    for quantity, truth in [
        (s.probability_true, 1 - false),
        (s.total_influence, 110 * influence),
        (s.influences["x[109]"], influence),
        (s.coefficient("x[7]"), influence),
        (s.noise_sensitivity(0.1), 2 * (false - stays_false)),
    ]:
        assert quantity.method == "sampled"
        assert covers(quantity, truth)
        assert quantity.high - quantity.low < 0.03 * max(truth, 1)
    assert s.degree == lmn.Quantity(None, 1, 110, "bounded")


def test_sampling_sees_that_wide_parity_is_not_concentrated(examples):
    s = lmn.spectrum(lmn.load(examples / "parity.circ", n=64))
    assert s.total_influence.value == 64
    assert s.weight_above(10).low > 0.99
    assert s.concentration_degree(0.1).low == 64


def test_a_count_of_zero_still_has_an_interval(examples):
    true = lmn.spectrum(lmn.load(examples / "and.circ", n=40), samples=1000).probability_true
    assert (true.value, true.low, true.method) == (0, 0, "sampled")
    assert true.high == pytest.approx(1 - 0.025 ** (1 / 1000))


@given(single_outputs(8))
def test_every_sampled_interval_holds_the_exact_value(case):
    exact, sampled = lmn.spectrum(case.circuit), lmn.spectrum(case.circuit, samples=3001, confidence=1 - 1e-7)

    def everything(s):
        yield from (s.probability_true, s.degree, s.total_influence, s.noise_sensitivity(0.3), s.coefficient(s.inputs))
        yield from (
            s.concentration_degree(0.1),
            *s.level_weights,
            *s.influences.values(),
            *map(s.weight_above, range(9)),
        )

    for truth, estimate in zip(everything(exact), everything(sampled), strict=True):
        assert covers(estimate, truth.value)


def test_intervals_cover_as_often_as_they_claim(examples):
    f = lmn.load(examples / "dnf.circ")

    def estimates(s):
        return s.probability_true, s.total_influence, s.noise_sensitivity(0.1), s.coefficient("i")

    truths = values_of(estimates(lmn.spectrum(f)))
    runs = [estimates(lmn.spectrum(f, samples=2000, seed=seed)) for seed in range(400)]
    coverage = np.mean([list(map(covers, run, truths)) for run in runs], axis=0)
    assert coverage.min() >= 0.92
    assert coverage.max() < 0.995


def test_the_intervals_of_all_influences_hold_together(examples):
    f, truth = lmn.load(examples / "majority.circ", n=101), math.comb(100, 50) / 2**100
    runs = [lmn.spectrum(f, samples=50_000, seed=seed).influences.values() for seed in range(100)]
    assert sum(all(covers(each, truth) for each in run) for run in runs) >= 92


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.coefficient(["x[8]"]), r"no input named 'x\[8\]'"),
        (lambda s: s.coefficient([0]), "no input named '0'"),
        (lambda s: s.coefficient(["x[0]", "x[0]"]), "repeated"),
        (lambda s: s.noise_sensitivity(1.5), "delta must be a number from 0 to 1"),
        (lambda s: s.noise_sensitivity(math.nan), "delta must be"),
        (lambda s: s.weight_above(-1), "degree must be a whole number"),
        (lambda s: s.concentration_degree("0.1"), "epsilon must be"),
        (lambda s: lmn.spectrum([0, 1]), "Circuit .* or a TruthTable"),
        (lambda s: lmn.spectrum(lmn.parse("input a, b output a, b")), r"one output.*f\['a'\]"),
        (lambda s: lmn.fourier_transform(lmn.parse("input x[31] output f = x[0]")), "limit of 30"),
        (lambda s: float(lmn.spectrum(lmn.parse("input x[40] output f = XOR(x)")).degree), "from 1 to 40"),
    ],
)
def test_bad_arguments(examples, call, message):
    with pytest.raises(lmn.LmnError, match=message):
        call(lmn.spectrum(lmn.load(examples / "and.circ")))
