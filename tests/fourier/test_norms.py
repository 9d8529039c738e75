"""Spectral norm, sparsity, entropy, nonlinearity and algebraic degree, against the whole transform."""

import math

import numpy as np
import pytest

import lmn_dsl as lmn

BY_STRUCTURE = lmn.Budget(table_inputs=3, vote_work=0)
NAMES = ("spectral_norm", "sparsity", "entropy", "nonlinearity", "algebraic_degree")
FORMULAS = [
    "MAJ(MAJ(x[0], x[1], x[2]), MAJ(x[3], x[4], x[5]), MAJ(x[6], x[7], x[8]))",
    "x[0] & x[1] ^ x[2] & ~x[3] ^ x[4] & x[5] ^ x[6] & x[7] ^ x[8]",
    "OR(x[i] & ~x[i + 1] & x[(i + 3) % 9] for i in range(8))",
    "x[0] + ~x[1] + x[2] + x[3] + ~x[4] + x[5] + x[6] + x[7] == 4",
    "~MAJ(x)",
    "XOR(x)",
    "if x[0] then (if x[1] then x[2] else ~x[3]) else (if x[4] then x[2] else x[5])",
    "false",
]


def naive_sums(coefficients):
    magnitudes = np.abs(coefficients[np.abs(coefficients) > 1e-13])
    shares = magnitudes**2 / (magnitudes**2).sum()
    return {
        "spectral_norm": magnitudes.sum(),
        "sparsity": len(magnitudes),
        "entropy": -(shares * np.log2(shares)).sum(),
    }


def naive(f, bias):
    values = np.asarray(f.truth_table()).astype(int)
    rows = np.arange(len(values))
    affine = np.bitwise_count(rows[:, None] & rows) & 1
    distances = (affine != values).sum(axis=1)
    monomials = ((rows[:, None] & rows) == rows) @ values & 1
    return naive_sums(lmn.fourier_transform(f, bias=bias)) | {
        "nonlinearity": min(distances.min(), len(values) - distances.max()),
        "algebraic_degree": np.bitwise_count(rows[monomials == 1]).max(initial=0),
    }


@pytest.mark.parametrize("bias", [None, 0.25])
@pytest.mark.parametrize("formula", FORMULAS)
def test_exact_and_sampled_values(formula, bias):
    f = lmn.parse(f"input x[9]  output f = {formula}")
    expected = naive(f, bias)
    for budget in (lmn.Budget(), BY_STRUCTURE):
        s = lmn.spectrum(f, bias=bias, budget=budget)
        for name in NAMES:
            assert getattr(s, name).low - 1e-9 <= expected[name] <= getattr(s, name).high + 1e-9, name
        assert {getattr(s, name).method for name in NAMES[:4]} == {"exact"}
    sampled = lmn.spectrum(f, bias=bias, samples=4096, budget=BY_STRUCTURE)
    for name in NAMES:
        assert getattr(sampled, name).low - 1e-9 <= expected[name] <= getattr(sampled, name).high + 1e-9, name


def test_known_values():
    s = lmn.spectrum(lmn.parse(f"input x[9]  output f = {FORMULAS[0]}"))
    assert (s.spectral_norm, s.sparsity, s.entropy, s.algebraic_degree) == (7, 76, 5, 4)
    wide = lmn.spectrum(lmn.parse("input x[101]  output f = MAJ(x)"))
    assert wide.sparsity.value == 2**100
    assert wide.algebraic_degree == 64
    assert wide.nonlinearity.value == 2**100 - math.comb(100, 50)
    assert lmn.spectrum(lmn.parse("input x[60]  output f = AND(x)")).nonlinearity == 1


def test_a_wide_diagram_gets_proved_intervals():
    s = lmn.spectrum(lmn.parse("input x[40]  output f = XOR(x[2*i] & x[2*i + 1] for i in range(20))"))
    assert s.spectral_norm.low <= 2**20 <= s.spectral_norm.high
    assert s.sparsity.low <= 2**40 <= s.sparsity.high
    assert s.entropy.low <= 40 <= s.entropy.high
    assert s.algebraic_degree == 2
    assert s.nonlinearity.low <= 2**39 - 2**19 <= s.nonlinearity.high


def test_a_real_function():
    polynomial = lmn.Polynomial.from_table(np.random.default_rng(0).normal(size=256))
    s = lmn.spectrum(polynomial)
    for name, expected in naive_sums(lmn.fourier_transform(polynomial)).items():
        assert float(getattr(s, name)) == pytest.approx(expected)
    with pytest.raises(lmn.ArgumentError, match="Boolean"):
        assert s.nonlinearity


def test_the_aes_s_box(corpus):
    analysis = lmn.analyze(lmn.load(corpus / "truth/ex08.truth"), only="spectrum")
    measures = [output.spectrum.measures for output in analysis.outputs.values()]
    assert {(each.nonlinearity.value, each.algebraic_degree.value) for each in measures} == {(112, 7)}


def test_the_algebraic_degree_of_a_table_past_the_budget():
    f = lmn.parse("input x[6]  output f = AND(x) | (x[0] ^ x[1])")
    s = lmn.spectrum(f, exact=True, budget=lmn.Budget(table_inputs=0, structured_inputs=0))
    assert s.algebraic_degree == 6
