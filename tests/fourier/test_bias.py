"""Spectra and distances under product distributions, by every method, against brute force and closed forms."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

import naive
import naive_bias
import numpy as np
import pytest
from generators import random_circuit, random_table, seeds, single_outputs
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_bias import USUAL, holds, random_biases
from scipy.stats import binom, chisquare

import lmn_dsl as lmn
from lmn_dsl.fourier.parts.decomposition import Decomposer
from lmn_dsl.fourier.parts.exact_pairs import exact_levels
from lmn_dsl.functions.protocol import cone_of

NO_TABLE = lmn.Budget(table_inputs=0)
BUDGETS = (
    lmn.Budget(),
    NO_TABLE,
    lmn.Budget(table_inputs=3),
    lmn.Budget(rounding_work=0),
    lmn.Budget(table_inputs=0, rounding_work=0),
)


def names_in(mask, inputs):
    return [name for at, name in enumerate(inputs) if mask >> at & 1]


def assert_matches(s, table, biases):
    squares = naive_bias.signed_squares(naive_bias.signs(table), biases)
    levels = naive_bias.level_weights(squares)
    influences = naive_bias.influences(table, biases)
    assert s.probability_true.fraction == naive_bias.chance(table, biases)
    for weight, truth in zip(s.level_weights, levels, strict=True):
        assert holds(weight, truth)
        assert weight.high - weight.low < 1e-9
    for influence, truth in zip(s.influences.values(), influences, strict=True):
        assert holds(influence, truth)
    assert holds(s.total_influence, sum(influences))
    assert holds(s.mean_degree, sum(k * weight for k, weight in enumerate(levels)))
    assert holds(s.noise_stability(-0.3), sum(Fraction(-3, 10) ** k * weight for k, weight in enumerate(levels)))
    assert s.degree.value == max(k for k, weight in enumerate(levels) if weight)
    assert (s.junta_size.value, s.is_monotone, s.is_unate) == naive.junta_size_monotone_unate(table)
    for mask in range(0, len(table), 1 + len(table) // 11):
        assert holds(s.coefficient(names_in(mask, s.inputs)), naive_bias.root(squares[mask]))
    largest = sorted((math.sqrt(abs(square)) for square in squares), reverse=True)
    listed = [abs(term.coefficient.value) for term in s.largest_coefficients(4)]
    assert listed == pytest.approx(largest[: len(listed)], rel=1e-6, abs=1e-13)
    assert s.coefficient_ceiling(4) >= (1 - 1e-6) * max(largest[len(listed) :], default=0) - 1e-13
    left_out = lmn.squared_distance(s.function, s.polynomial(2), bias=biases, budget=s.settings.budget)
    assert float(left_out) == pytest.approx(float(sum(levels[3:])), abs=1e-11)


@settings(max_examples=150)
@given(single_outputs(7), seeds, st.sampled_from(BUDGETS))
def test_every_exact_method_matches_the_definitions(case, seed, budget):
    f = case.circuit
    biases = random_biases(seed, len(f.inputs))
    assert_matches(lmn.spectrum(f, bias=biases, exact=True, budget=budget), case.table, biases)


@settings(max_examples=60)
@given(single_outputs(6), seeds, st.sampled_from(BUDGETS[:3]))
def test_derivatives_are_differences_of_chances(case, seed, budget):
    cone = cone_of(case.circuit)
    biases = random_biases(seed, len(case.circuit.inputs))
    part = Decomposer(lmn.Settings(budget=budget).with_bias(biases, case.circuit.inputs)).exact_part(cone)
    for derivative, at in zip(part.derivatives, cone.positions.tolist(), strict=True):
        if_false, if_true = (naive_bias.chance(case.table, [*biases[:at], bit, *biases[at + 1 :]]) for bit in (0, 1))
        assert derivative == if_true - if_false


@pytest.mark.parametrize("q", [Fraction(0), Fraction(1), Fraction(2, 7)])
def test_every_range_of_counts(q):
    rows = naive.all_rows(5).astype(int)
    counts = rows[:, 1:].sum(axis=1) + 1 - rows[:, 0]
    biases = [1 - q, q, q, q, q]
    for low, high in combinations(range(5), 2):
        f = lmn.parse(f"input x[5] output f = {low + 1} <= sum(x[1:]) + ~x[0] <= {high}")
        s = lmn.spectrum(f, bias=biases, budget=NO_TABLE)
        assert s.source == "symmetry"
        assert_matches(s, (low < counts) & (counts <= high), biases)
        mixed = [q, q, Fraction(1, 3), q, q]
        assert_matches(lmn.spectrum(~f, bias=mixed, budget=NO_TABLE), (counts <= low) | (high < counts), mixed)


@pytest.mark.parametrize("small_inputs", [0, 3])
def test_equal_modules_with_different_biases_stay_apart(small_inputs):
    f = lmn.parse("input a[3], b[3], c[3]  output f = MAJ(a) & MAJ(b) | MAJ(c)")
    s = lmn.spectrum(f, bias={"a": 0.1, "b": 0.7, "c": 0.1, "c[1]": 0.2}, budget=lmn.Budget(table_inputs=small_inputs))
    assert s.source == "parts"
    assert_matches(s, f.evaluate(naive.all_rows(9)), [Fraction(tenths, 10) for tenths in (1, 1, 1, 7, 7, 7, 1, 2, 1)])


def test_a_table_of_several_blocks_agrees_with_a_diagram():
    f = lmn.parse("input x[18]  output f = (sum(x[:11]) >= 4) ^ (sum(x[7:]) % 3 == 1)")
    biases = random_biases(5, 18, USUAL)
    by_table = lmn.spectrum(f.truth_table(), bias=biases)
    by_diagram = lmn.spectrum(f, bias=biases, budget=NO_TABLE)
    assert by_table.probability_true == by_diagram.probability_true
    for read in (lambda s: s.level_weights, lambda s: s.influences.values()):
        assert list(map(float, read(by_table))) == pytest.approx(list(map(float, read(by_diagram))), rel=1e-7)
    magnitudes = [[abs(term.coefficient.value) for term in s.largest_coefficients(6)] for s in (by_table, by_diagram)]
    assert magnitudes[0] == pytest.approx(magnitudes[1])


@settings(max_examples=30)
@given(seeds, st.integers(0, 4))
def test_the_low_levels_alone_in_whole_numbers(seed, last):
    f = lmn.parse("input x[8]  output f = (sum(x[:5]) >= 2) ^ (sum(x[3:]) % 3 == 1)")
    settings = lmn.Settings(budget=NO_TABLE).with_bias(random_biases(seed, 8, USUAL), f.inputs)
    part = Decomposer(settings).exact_part(cone_of(f))
    assert exact_levels(part.composite, last).enclosures() == part.exact_levels.enclosures()[: last + 1]


def test_a_wide_majority_with_mixed_biases_keeps_its_probability_exact():
    s = lmn.spectrum(lmn.parse("input x[701]  output f = MAJ(x)"), bias={"x[0]": 0.9})
    assert s.probability_true.fraction == Fraction(1, 2) + Fraction(2, 5) * Fraction(math.comb(700, 350), 2**700)


def test_closed_forms():
    triangle = " | ".join(f"e{i}{j} & e{j}{k} & e{i}{k}" for i, j, k in combinations(range(5), 3))
    edges = ", ".join(f"e{i}{j}" for i, j in combinations(range(5), 2))
    s = lmn.spectrum(lmn.parse(f"input {edges}  output f = {triangle}"), bias=0.25)
    assert s.probability_true.fraction == Fraction(34129, 262144)
    s = lmn.spectrum(lmn.parse("input x[1001]  output f = MAJ(x)"), bias=0.48)
    assert s.source == "symmetry"
    assert s.probability_true.value == pytest.approx(binom.sf(500, 1001, 0.48))
    assert s.total_influence.value == pytest.approx(1001 * binom.pmf(500, 1000, 0.48))
    assert float(sum(k * weight for k, weight in enumerate(s.level_weights))) == pytest.approx(s.mean_degree.value)


@pytest.mark.parametrize("n", [384, 500])
@pytest.mark.parametrize("gate", ["XOR", "NOR"])
def test_wide_gates_with_mixed_biases(gate, n):
    f = lmn.parse(f"input y, x[{n - 1}]  output f = {gate}(~y, x)")
    s = lmn.spectrum(f, bias={"y": 0.9, "x[7]": 0.3, ...: 0.001})
    chances = [Fraction(1, 10), Fraction(3, 10), *[Fraction(1, 1000)] * (n - 2)]
    factors = [1 - 2 * q if gate == "XOR" else 1 - q for q in chances]
    product = math.prod(factors)
    assert s.probability_true.fraction == ((1 - product) / 2 if gate == "XOR" else product)
    first_level = sum(4 * q * (1 - q) * (product / factor) ** 2 for q, factor in zip(chances, factors, strict=True))
    assert holds(s.level_weights[1], first_level)


@pytest.mark.parametrize("n", [14, 40])
def test_tiny_probabilities_keep_their_digits(n):
    s = lmn.spectrum(lmn.parse(f"input x[{n}]  output f = OR(x[i] & x[i + 1] for i in range(0, {n}, 2))"), bias=1e-15)
    assert s.probability_true.fraction == 1 - (1 - Fraction(1, 10**30)) ** (n // 2)
    assert s.influences["x[0]"].value == pytest.approx(1e-15, rel=1e-9, abs=0)
    assert s.level_weights[1].value == pytest.approx(4 * n * 1e-45, rel=1e-7, abs=0)


@pytest.mark.parametrize("budget", BUDGETS[:2])
def test_the_spectral_sample_follows_the_squares(budget):
    f = lmn.parse("input a, b, c  output f = a & b | ~c")
    biases = [Fraction(1, 4), Fraction(2, 3), Fraction(4, 5)]
    squares = naive_bias.signed_squares(naive_bias.signs(f.evaluate(naive.all_rows(3))), biases)
    drawn = Counter(lmn.spectrum(f, bias=biases, budget=budget).draw_sets(3000))
    counts = [drawn[tuple(names_in(mask, f.inputs))] for mask in range(8)]
    assert chisquare(counts, [3000 * float(abs(square)) for square in squares]).pvalue > 1e-3


@settings(max_examples=25)
@given(seeds, st.integers(0, 5))
def test_real_functions_and_the_whole_transform(seed, n):
    values = np.random.default_rng(seed).integers(-9, 9, (2, 1 << n))
    first, second = map(lmn.Polynomial.from_table, values)
    biases = random_biases(seed, n)
    squares = naive_bias.signed_squares(values[0].tolist(), biases)
    s = lmn.spectrum(first, bias=biases)
    assert [weight.fraction for weight in s.level_weights] == naive_bias.level_weights(squares)
    for at, influence in enumerate(s.influences.values()):
        assert influence.fraction == sum(abs(square) for mask, square in enumerate(squares) if mask >> at & 1)
    assert lmn.fourier_transform(first, bias=biases) == pytest.approx(list(map(naive_bias.root, squares)))
    distance = naive_bias.row_chances(biases) @ ((values[0] - values[1]) ** 2).astype(object)
    assert lmn.squared_distance(first, second, bias=biases).fraction == distance
    table = random_table(seed, n)
    coefficients = map(naive_bias.root, naive_bias.signed_squares(naive_bias.signs(table), biases))
    assert lmn.fourier_transform(lmn.TruthTable(table), bias=biases) == pytest.approx(list(coefficients), abs=1e-13)


@settings(max_examples=40)
@given(seeds, st.integers(1, 7), st.sampled_from(BUDGETS[:2]))
def test_disagreement_is_weighted_and_equivalence_is_not(seed, n, budget):
    first, second = random_circuit(seed, n), random_circuit(seed + 1, n)
    biases = random_biases(seed, n)
    found = lmn.compare(first.circuit, second.circuit, bias=biases, budget=budget)
    assert found.disagreement.fraction == naive_bias.chance(first.table != second.table, biases)
    assert found.equivalent == (first.table == second.table).all()


def test_biases_follow_the_first_functions_names_by_position():
    p = lmn.Polynomial({"a": 1}, ["a", "b"])
    g = lmn.parse("input b, a  output f = b & a")
    distance = lmn.squared_distance(p, g, match="position", bias={"a": 0.25, "b": 0.1})
    assert distance.value == pytest.approx(4 * 0.25 * 0.9)


@pytest.mark.parametrize("seed", range(12))
def test_sampled_intervals_cover(seed):
    f = random_circuit(seed, 12, 25, kinds=("AND", "OR", "XOR", "MAJ", "if")).circuit
    biases = random_biases(seed, 12) if seed % 2 else random_biases(seed, 12, USUAL[1:4])
    exact = lmn.spectrum(f, bias=biases)
    sampled = lmn.spectrum(f, bias=biases, samples=20_001, seed=seed, confidence=0.9999)
    readers = (
        lambda s: [s.probability_true, s.total_influence, s.mean_degree, s.degree, s.junta_size],
        lambda s: [*s.level_weights, *s.influences.values(), *map(s.weight_above, range(4))],
        lambda s: [s.noise_sensitivity(0.1), s.noise_stability(-0.5), s.concentration_degree(0.1)],
        lambda s: [s.coefficient(s.cone_inputs[:size]) for size in range(4)],
    )
    for read in readers:
        for estimate, truth in zip(read(sampled), read(exact), strict=True):
            assert holds(estimate, truth.value)
    for names, estimate in sampled.largest_coefficients():
        assert holds(estimate, exact.coefficient(names).value)
    assert sampled.level_weights[1].high - sampled.level_weights[1].low < 0.5


def test_sampled_distances_cover():
    f = lmn.parse("input x[9]  output f = MAJ(x)")
    g = lmn.parse("input x[9]  output f = x[0] | x[1] & x[2]")
    only_samples = lmn.Budget(table_inputs=0, structured_inputs=0)
    for other in (g, lmn.spectrum(g).polynomial(2)):
        estimate = lmn.squared_distance(f, other, bias=0.3, budget=only_samples, confidence=0.999)
        assert estimate.method == "sampled"
        assert holds(estimate, lmn.squared_distance(f, other, bias=0.3).value)


def test_examples_follow_the_biases_and_fair_inputs_keep_their_bits():
    f = lmn.parse("input a, b, x[2]  output f = a")
    X, _ = lmn.sample(f, 40_000, bias={"b": 0.03, "x": 1, "x[0]": 0})
    assert X.mean(axis=0) == pytest.approx([0.5, 0.03, 0, 1], abs=0.008)
    assert (X[:, 0] == lmn.sample(f, 40_000)[0][:, 0]).all()


@pytest.mark.parametrize(
    ("bias", "message"),
    [
        (1.5, "from 0 to 1, not 1.5"),
        (math.nan, "from 0 to 1"),
        ({"pmup": 0.1}, "did you mean 'pump'"),
        ({"pump": -1}, "the bias of 'pump'"),
        ({"pump": "0.1"}, "the bias of 'pump'"),
        ([0.1], "1 number, for 2 inputs"),
        ("0.1", "a mapping"),
    ],
)
def test_bad_biases_are_refused(bias, message):
    with pytest.raises(lmn.ArgumentError, match=message):
        lmn.spectrum(lmn.parse("input pump, valve  output f = pump | valve"), bias=bias)


def test_a_fixed_input_may_leave_a_diagram_constant():
    f = lmn.parse("input x[40]  output f = x[0] & OR(x[i] & x[i + 1] for i in range(1, 39))")
    assert lmn.spectrum(f, bias={"x[0]": 0}).degree == 0
