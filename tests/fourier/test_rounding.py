"""Every number called exact, against rational arithmetic on wide functions that are symmetric in blocks."""

import itertools
import math
import random
from fractions import Fraction

import naive_bias
import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.fourier.parts.biased_table import BiasedTablePart
from lmn_dsl.functions.distribution import Coins

IN_FLOATS = lmn.Budget(rounding_work=0)


def krawtchouk(n):
    """Entry [k, j] sums a parity of k inputs over the rows with j ones."""
    return np.array(
        [
            [sum((-1) ** i * math.comb(k, i) * math.comb(n - k, j - i) for i in range(j + 1)) for j in range(n + 1)]
            for k in range(n + 1)
        ],
        object,
    )


class Blocks:
    """A function of the number of ones in x and in y, with its spectrum by the definitions."""

    def __init__(self, m, n, rule):
        self.sizes = m, n
        self.f = lmn.parse(f"input x[{m}], y[{n}] output f = {rule.format(x='sum(x)', y='sum(y)')}")
        counts = list(itertools.product(range(m + 1), range(n + 1)))
        values = self.f.evaluate([[at < i for at in range(m)] + [at < j for at in range(n)] for i, j in counts])
        self.signs = np.where(values, -1, 1).reshape(m + 1, n + 1).astype(object)
        self.coefficients = krawtchouk(m) @ self.signs @ krawtchouk(n).T * Fraction(1, 2 ** (m + n))
        self.levels = [Fraction(0)] * (m + n + 1)
        self.influences = [Fraction(0), Fraction(0)]
        for i, j in counts:
            weight = math.comb(m, i) * math.comb(n, j) * self.coefficients[i, j] ** 2
            self.levels[i + j] += weight
            self.influences[0] += weight * i / m
            self.influences[1] += weight * j / n
        self.tails = [sum(self.levels[d + 1 :]) for d in range(m + n + 1)]

    def coefficient(self, names):
        in_x = sum(name.startswith("x") for name in names)
        return self.coefficients[in_x, len(names) - in_x]


def random_blocks(seed):
    draw = random.Random(seed)
    m = draw.randint(1, 45)
    n = draw.randint(max(27 - m, 1), 66 - m)

    def test():
        a, b = draw.choice([(1, 0), (0, 1), (1, 1), (1, -1), (1, 2), (-2, 3), (1, -3)])
        total = f"({a} * {{x}} + {b} * {{y}})"
        at = a * draw.choice([0, m // 2, draw.randint(0, m), m]) + b * draw.choice([0, n // 2, draw.randint(0, n), n])
        modulus = draw.randint(2, 5)
        return draw.choice([f"({total} >= {at})", f"({total} == {at})", f"({total} % {modulus} < {modulus // 2})"])

    return Blocks(m, n, f"{test()} {draw.choice('&|^^')} {test()}")


def assert_true_to(quantity, truth):
    assert quantity.method == "exact"
    low, high = (quantity.enclosure - truth).ends
    assert low <= 0 <= high
    if quantity.low == quantity.high:
        assert abs(Fraction(quantity.value) - truth) <= min(abs(truth), abs(1 - abs(truth))) / 10**7
    else:
        assert quantity.low <= truth <= quantity.high
    if str(quantity) in ("0", "1", "-1"):
        assert truth == int(str(quantity))


def assert_spectrum_is_true(blocks, budget):
    s = lmn.spectrum(blocks.f, exact=True, budget=budget)
    assert_true_to(s.probability_true, (1 - blocks.coefficients[0, 0]) / 2)
    for level, (weight, tail) in enumerate(zip(blocks.levels, blocks.tails, strict=True)):
        assert_true_to(s.level_weights[level], weight)
        assert_true_to(s.weight_above(level), tail)
    for name, influence in s.influences.items():
        assert_true_to(influence, blocks.influences[name.startswith("y")])
    assert_true_to(s.total_influence, sum(k * weight for k, weight in enumerate(blocks.levels)))
    for rho in (Fraction(4, 5), Fraction(1, 1000), Fraction(-1, 3), 1 - Fraction(1, 10**20), 0, 1, -1):
        stability = sum(weight * rho**k for k, weight in enumerate(blocks.levels))
        assert_true_to(s.noise_stability(rho), stability)
        assert_true_to(s.noise_sensitivity(Fraction(1 - rho) / 2), (1 - stability) / 2)
    assert s.degree.value == max(k for k, weight in enumerate(blocks.levels) if weight)
    for tail in blocks.tails[::7]:
        for epsilon in (tail, tail * (1 - Fraction(1, 10**30))):
            found = s.concentration_degree(epsilon)
            assert found.low <= next(d for d, each in enumerate(blocks.tails) if each <= epsilon) <= found.high
            assert found.method == "exact" or budget is IN_FLOATS
    steps = [np.diff(blocks.signs, axis=axis) for axis in (0, 1)]
    assert s.is_monotone == all((step <= 0).all() for step in steps)
    assert s.is_unate == all((step <= 0).all() or (step >= 0).all() for step in steps)
    return s


@pytest.mark.parametrize("seed", [*range(10), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(10, 40))])
def test_every_exact_number_is_true(seed):
    blocks = random_blocks(seed)
    assert_spectrum_is_true(blocks, IN_FLOATS)
    s = assert_spectrum_is_true(blocks, lmn.Budget(search_work=10**4))
    for names, coefficient in s.largest_coefficients(3):
        assert_true_to(coefficient, blocks.coefficient(names))
    assert s.coefficient_ceiling(0) >= float(np.abs(blocks.coefficients).max())
    terms = s.polynomial(2).coefficients
    for names in itertools.combinations(dict.fromkeys(("x[0]", s.inputs[1], s.inputs[-1])), 2):
        assert terms.get(names, 0) == pytest.approx(float(blocks.coefficient(names)), rel=1e-12, abs=0)
    distance = lmn.squared_distance(blocks.f, s.polynomial(1))
    assert float(distance) == pytest.approx(float(blocks.tails[1]), rel=1e-9, abs=1e-30)


@pytest.mark.parametrize(
    ("m", "n", "rule"),
    [
        (40, 16, "(3 * {y} - 2 * {x} > -17) | (({x} - 3 * {y}) % 5 <= 3)"),  # a level far lighter than its neighbours
        (1, 61, "({x} + 2 * {y} > 61) ^ ({y} - {x} == 8)"),  # an empty one
        (62, 3, "({x} % 3 == 0) ^ ({x} % 3 == 1) ^ ({x} % 2 == 0) ^ ({x} + {y} == 0)"),
        (60, 4, "({x} % 2 == 0) ^ ({x} + {y} == 64)"),  # one that is nearly everything
        (61, 3, "(({x} > 30) | ({x} == 0)) ^ ({y} > 1)"),  # a part that is nearly balanced
        (24, 19, "({x} % 5 < 2) ^ ({y} == 19)"),  # one whose own levels are in doubt
    ],
)
def test_levels_that_cancel_are_computed_again(m, n, rule):
    blocks = Blocks(m, n, rule)
    assert_spectrum_is_true(blocks, IN_FLOATS)
    s = assert_spectrum_is_true(blocks, lmn.Budget())
    assert not any("<" in str(weight) or "[" in str(weight) for weight in s.level_weights)


@pytest.mark.parametrize(("text", "rows"), [("AND(x)", 1), ("AND(x[i] for i in range(1098)) & (x[1098] | x[1099])", 3)])
def test_what_underflows_stays_positive(text, rows):
    s = lmn.spectrum(lmn.parse(f"input x[1100] output f = {text}"))
    chance = Fraction(rows, 2**1100)
    assert s.probability_true.fraction == chance
    assert s.influences["x[0]"].fraction == 2 * chance
    assert_true_to(s.weight_above(0), 4 * chance * (1 - chance))
    assert all(weight > 0 for weight in s.level_weights)
    assert 0 < s.noise_sensitivity(0.1) < 3 * chance
    assert s.coefficient_ceiling(1) > 0
    assert len(s.draw_sets(2)) == 2


def test_an_empty_level_is_exactly_zero_where_whole_numbers_are_too_slow():
    f = lmn.parse("input x[301] output f = sum((1 + i % 2 * 2) * x[i] for i in range(301)) > 300")
    levels = lmn.spectrum(f).level_weights
    assert {weight.fraction for weight in levels[::2]} == {0}
    assert levels[1].fraction is None


def test_a_real_function_has_no_chance_of_flipping():
    with pytest.raises(lmn.ArgumentError, match="real values"):
        lmn.spectrum(lmn.Polynomial({"a": 10, ("a", "b"): 9})).noise_sensitivity(0.1)
    majority = lmn.spectrum(lmn.parse("input a, b, c output f = MAJ(a, b, c)"))
    assert lmn.spectrum(majority.polynomial()).noise_sensitivity(0.1) == majority.noise_sensitivity(0.1)


def test_a_polynomial_keeps_its_tiny_and_its_nearly_whole_coefficients():
    assert str(lmn.spectrum(lmn.Polynomial({"a": 1, ("a", "b"): 3e-200})).level_weights[2]) == "9e-400"
    assert str(lmn.Polynomial({(): 1 - 2**-45, "a": 0.99999})) == "(1 − 2.8e-14) + 0.99999·a"


@pytest.mark.parametrize("bias", [None, 0.25])
def test_no_fraction_comes_from_rounded_coefficients(bias):
    p = lmn.Polynomial({"a": math.pi, ("a", "b"): math.e}, ["a", "b"])
    s = lmn.spectrum(p, bias=bias)
    found = [s.level_weights[1], s.weight_above(0), s.mean_degree, s.influences["a"], s.noise_stability(0.5)]
    others = lmn.parse("input a, b  output f = a & b"), lmn.Polynomial({"a": 1}, ["a", "b"])
    found += [lmn.squared_distance(p, other, bias=bias) for other in others]
    assert [each.fraction for each in found] == [None] * len(found)


def test_a_table_of_decimals_gives_fractions():
    assert lmn.Polynomial.from_table([0.1, 0.2, 1 / 3, 0.3], ["a", "b"]).text(rational=True).startswith("7/30 − 1/60·a")


def test_a_rate_of_noise_and_its_correlation_share_their_samples():
    class Counting(lmn.Function):
        inputs = tuple("abc")
        calls = 0

        def evaluate_rows(self, rows):
            self.calls += 1
            return rows.all(axis=1)

    f = Counting()
    s = lmn.spectrum(f, samples=500)
    s.noise_sensitivity(0.01)
    calls = f.calls
    s.noise_stability(0.98)
    assert f.calls == calls


def assert_rounded_levels_enclose(table, biases):
    """In fractions, with no slack."""
    part = BiasedTablePart(lmn.TruthTable(table).words, Coins(tuple(biases)), IN_FLOATS)
    truths = naive_bias.level_weights(naive_bias.signed_squares(naive_bias.signs(table), biases))
    assert not any(truths[len(part.levels) :])
    for level, truth in zip(part.levels, truths, strict=False):
        assert level.anchor + Fraction(level.below) <= truth <= level.anchor + Fraction(level.above)


@pytest.mark.parametrize("seed", range(8))
def test_each_level_of_a_biased_table_encloses_its_fraction(seed):
    generator = np.random.default_rng(seed)
    table = generator.random(1 << 7) < generator.choice([0.03, 0.5, 0.97])
    choices = (*naive_bias.USUAL[1:], Fraction(1, 10**15), 1 - Fraction(1, 10**9))
    assert_rounded_levels_enclose(table, naive_bias.random_biases(seed, 7, choices))


@pytest.mark.parametrize("digits", [4, 8, 12])
def test_so_do_the_levels_of_a_biased_table_that_nearly_cancel(digits):
    """Under fair coins, majority has no weight on even levels, and parity none below the top."""
    ones = np.bitwise_count(np.arange(1 << 7))
    biases = [Fraction(1, 2) + Fraction(1, (3 + at) * 10**digits) for at in range(7)]
    for table in (ones > 3, ones % 2 == 1):
        assert_rounded_levels_enclose(table, biases)
