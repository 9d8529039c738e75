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
    single = lmn.fourier_transform(lmn.TruthTable(table), np.dtype("float32"))
    assert (single.dtype, np.array_equal(single * len(table), expected)) == (np.float32, True)
    s, squares = lmn.spectrum(lmn.TruthTable(table)), (expected / len(table)) ** 2
    assert values_of(s.level_weights) == pytest.approx(np.bincount(np.bitwise_count(np.arange(len(table))), squares))
    assert s.influences[f"x[{inputs - 1}]"].value == naive.influence(table, inputs - 1)


@pytest.mark.slow
@pytest.mark.parametrize("inputs", [25, 26])
def test_the_largest_sums_fit_their_integers(instruction_set, inputs):
    """The first stages are in 16 bits, which a parity of the lowest and the highest inputs fills the most."""
    for sign, members in ((1, []), (-1, [0, 4, *range(15, inputs)])):
        f = lmn.parse(
            f"input x[{inputs}] output f = XOR({int(sign < 0)}, {', '.join(f'x[{i}]' for i in members) or 0})"
        )
        coefficients = lmn.fourier_transform(f)
        assert (np.count_nonzero(coefficients), coefficients[sum(1 << i for i in members)]) == (1, sign)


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
        assert s.coefficient_ceiling(3) == (abs(coefficients[best[3]]) if len(best) > 3 else 0)
        assert (s.junta_size.value, s.is_monotone, s.is_unate) == naive.junta_size_monotone_unate(table)
        assert s.coefficient(f.inputs[::-1]).value == coefficients[-1]


@given(tables(6))
def test_noise_sensitivity_matches_the_definition(table):
    s = lmn.spectrum(lmn.TruthTable(table))
    for delta in (0, 1e-20, 0.1, 0.5, 0.9, 1):
        assert s.noise_sensitivity(delta).value == pytest.approx(naive.noise_sensitivity(table, delta), rel=1e-9, abs=0)
        stability = 1 - 2 * naive.noise_sensitivity(table, delta)
        assert s.noise_stability(1 - 2 * delta).value == pytest.approx(stability)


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
        (lambda s: lmn.spectrum([0, 1]), "Circuit .*, a TruthTable or another Function"),
        (lambda s: lmn.spectrum(lmn.parse("input a, b output a, b")), r"one output.*f\['a'\]"),
        (lambda s: lmn.fourier_transform(lmn.parse("input x[31] output f = x[0]")), "limit of 30"),
        (lambda s: float(lmn.spectrum(lmn.parse("input x[40] output f = AND(x)"), samples=99).degree), "from 0 to 40"),
        (lambda s: lmn.fourier_transform(lmn.TruthTable([0, 1]), int), "dtype must be"),
        (lambda s: s.noise_stability(-1.5), "rho must be a number from -1 to 1"),
        (lambda s: s.draw_sets(10**7), "limit of 1,000,000"),
        (lambda s: s.polynomial(-1), "degree must be"),
        (lambda s: lmn.spectrum(lmn.parse("input a output a"), samples=9).draw_sets(1), "need an exact spectrum"),
        (lambda s: lmn.spectrum(lmn.parse("input x[99] output f = MAJ(x)")).polynomial(), "limit of 4,194,304"),
    ],
)
def test_bad_arguments(examples, call, message):
    with pytest.raises(lmn.LmnError, match=message):
        call(lmn.spectrum(lmn.load(examples / "and.circ")))
