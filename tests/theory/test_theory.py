"""The bounds, their hypotheses, and the links of the LMN argument."""

import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise, product

import naive
import numpy as np
import pytest
from conftest import NO_DIAGRAMS
from generators import circuits, random_table, random_tree, seeds, single_outputs
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import lmn_dsl as lmn
from lmn_dsl.functions.distribution import Distribution
from lmn_dsl.theory.measured import hastad_fit

AND_OR = ("AND", "OR", "NAND", "NOR")
small_circuits = (
    circuits(8, kinds=AND_OR).map(lambda case: case.circuit)
    | st.builds(lambda seed, depth: random_tree(seed, 8, depth).circuit, seeds, st.integers(0, 6))
    | st.builds(lmn.random_tree, st.just(9), st.integers(0, 6), seeds)
    | seeds.map(lambda seed: over_trees(seed))
    | st.builds(lmn.random_dnf, st.just(11), st.integers(1, 20), st.integers(1, 4), seeds)
    | st.builds(lmn.random_cnf, st.just(11), st.integers(1, 20), st.integers(1, 4), seeds)
    | st.builds(lambda seed: lmn.random_circuit(10, [8, 3], [2, 3], seed), seeds)
)


def over_trees(seed):
    """One to three layers of AND and OR, with decision trees at the bottom."""
    rng = random.Random(seed)

    def tree(depth):
        if not depth:
            return rng.choice(["0", "1", f"x[{rng.randrange(9)}]"])
        return f"(if x[{rng.randrange(9)}] then {tree(depth - 1)} else {tree(rng.randrange(depth))})"

    def gate(layers):
        operands = [gate(rng.randrange(layers)) for _ in range(rng.randint(2, 4))] if layers else []
        return f"{rng.choice(AND_OR)}({', '.join(operands)})" if layers else tree(rng.randint(0, 3))

    return lmn.parse(f"input x[9] output f = {gate(rng.randint(1, 3))}")


def by_name(bounds):
    return {bound.name: bound for bound in bounds}


def links(argument):
    return [argument.surviving_tail, argument.high_weight, argument.high_degree, argument.high_depth]


@settings(max_examples=200)
@given(small_circuits)
def test_no_reported_bound_is_ever_violated(f):
    runs = lmn.switching_sweep(f, [1e-5, 0.001, 0.01, 0.025, 0.05, 0.1, 0.3, 0.6, 1])
    bounds = [*lmn.tail_bounds(f), *(bound for run in runs for bound in lmn.switching_bounds(f, run))]
    assert any(bound.checks for bound in bounds)
    for bound in bounds:
        assert bound.applies or not bound.checks
        for check in bound.checks:
            assert check.measured.value <= check.bound * (1 + 1e-12)
            assert check.slack is None or check.slack == pytest.approx(check.bound / check.measured.value)


@settings(max_examples=40)
@given(single_outputs(6), st.sampled_from([{"p": 0.2}, {"p": 0.7}, {"p": 1}, {"k": 0}, {"k": 3}]), st.integers(1, 4))
def test_each_link_matches_brute_force(instruction_set, case, model, t):
    f, model = case.circuit, {"k": min(model["k"], naive.width(case.table))} if "k" in model else model
    tables, chances = zip(*naive.restrictions(case.table, **model), strict=True)
    measures = (
        lambda table: naive.level_weights(table)[t:].sum(),
        lambda table: naive.degree(table) >= t,
        lambda table: naive.depth(table) >= t,
    )
    truths = [np.dot(chances, [measure(table) for table in tables]) for measure in measures]
    exact = lmn.lmn_argument(f, lmn.switching(f, **model), t)
    assert [link.value for link in links(exact)[1:]] == pytest.approx(truths)
    assert exact.tail.value == naive.level_weights(case.table)[exact.level :].sum()
    chain = [*(link.value for link in links(exact)), 1 if exact.bound is None else exact.bound]
    assert all(earlier <= later + 1e-12 for earlier, later in pairwise(chain))
    for function in (f, lmn.TruthTable(case.table)):
        sampled = lmn.lmn_argument(function, lmn.switching(function, trials=5000, confidence=1 - 1e-7, **model), t)
        assert all(
            link.low - 1e-9 <= truth <= link.high + 1e-9 for link, truth in zip(links(sampled)[1:], truths, strict=True)
        )


@pytest.mark.slow
@pytest.mark.parametrize("inputs", [8, 9])
def test_exact_degrees_across_tiles(instruction_set, inputs):
    rows = naive.all_rows(inputs)
    table = (
        np.where(
            rows[:, -1],
            random_table(1, inputs - 2)[rows[:, :-2] @ 2 ** np.arange(inputs - 2)],
            rows[:, 1] ^ rows[:, -2],
        )
        > 0
    )
    f = lmn.TruthTable(table)
    degrees, chances = np.array([(naive.degree(each), chance) for each, chance in naive.restrictions(table, k=6)]).T
    for t in range(1, 8):
        assert lmn.lmn_argument(f, lmn.switching(f, k=6), t).high_degree.value == pytest.approx(
            chances[degrees >= t].sum()
        )


def test_degree_can_fall_short_of_depth():
    f = lmn.parse("input a, b, c, d output f = (a <= b <= c <= d) | (a >= b >= c >= d)")
    argument = lmn.lmn_argument(f, lmn.switching(f, p=1), t=3)
    assert (argument.high_degree.value, argument.high_depth.value) == (0, 1)


@given(single_outputs(4))
@pytest.mark.slow
def test_a_restricted_coefficient_averages_to_a_power_of_p_times_the_original(case):
    f, p = case.circuit, 0.3
    for names in (f.inputs[:1], f.inputs[1:], ()):
        mean = 0
        for pattern in map("".join, product("01*", repeat=len(f.inputs))):
            g, free = f.restrict(pattern), pattern.count("*")
            if set(names) <= set(g.inputs):
                mean += p**free * ((1 - p) / 2) ** (len(pattern) - free) * lmn.spectrum(g).coefficient(names).value
        assert mean == pytest.approx(p ** len(names) * lmn.spectrum(f).coefficient(names).value)


@pytest.mark.parametrize("p", [0.05, 0.4])
def test_the_links_of_a_wide_function_are_sampled(p):
    """Parity of 40 inputs, times the AND of two more. At the larger p, too many inputs stay live for a table."""
    f = lmn.parse("input x[42] output f = XOR(x[2:]) ^ x[0] & x[1]")
    weight = sum(share * binom.sf(2, level, p) for level, share in ((40, 0.25), (41, 0.5), (42, 0.25)))
    argument = lmn.lmn_argument(f, lmn.switching(f, p=p, trials=20_000, confidence=1 - 1e-7, budget=NO_DIAGRAMS), t=3)
    assert argument.high_weight.method == "sampled"
    assert argument.high_weight.low <= weight <= argument.high_weight.high < argument.high_weight.low + 0.05
    assert argument.surviving_tail.low <= weight <= argument.high_degree.high


@pytest.mark.parametrize(
    ("body", "form"),
    [
        ("a & b & c", (2, 4, 1)),
        ("a & b | c & d & ~a", (2, 3, 3)),
        ("a & b | c", (2, 3, 2)),
        ("~((a | b) & ~(c & (d & a)))", (2, 3, 3)),
        ("a & (b | c & d)", (3, 6, 2)),
        ("(a | b | c) & (b | c & d)", (3, 7, 2)),
        ("shared & (c | shared & d) & (d | ~shared)", (4, 14, 2)),
        ("a ^ b", None),
        ("if a then b else c", None),
        ("a", None),
    ],
)
def test_layered_forms(body, form):
    assert lmn.parse(f"input a, b, c, d shared = a | b output f = {body}").layered_form == form


def test_the_bounds_on_sipser(examples):
    f = lmn.load(examples / "sipser.circ")
    assert f.layered_form == (3, 13, 2)
    tails = by_name(lmn.tail_bounds(f))
    assert (tails["LMN"].checks[8].bound, tails["LMN"].checks[8].is_vacuous) == (pytest.approx(24.3, abs=0.05), True)
    assert min(check.slack for check in tails["Tal"].checks) == pytest.approx(1)
    worst = max((k + 1) / np.log2(2 / lmn.spectrum(f).weight_above(k).value) for k in range(18))
    assert tails["Tal"].fitted_constant.value == pytest.approx(worst / np.log2(13) ** 2)

    limit = 1 / 20 / (10 * np.log2(2 * 12 / 0.25))  # the lemma as it is stated, for epsilon = 1/4, so t = 3
    run = lmn.switching(f, p=limit * 0.999)
    below, above = (by_name(lmn.switching_bounds(f, each)) for each in (run, run.at(limit * 1.001)))
    assert [(check.at, check.bound) for check in below["depth-d"].checks] == [(1, 1), (2, 0.5), (3, 0.25)]
    assert [check.at for check in above["depth-d"].checks] == [1, 2]
    assert not below["Håstad"].applies
    assert "depth 3" in below["Håstad"].reason
    assert not by_name(lmn.switching_bounds(f, run.at(0.1)))["depth-d"].applies


def test_the_bounds_on_a_tree(examples):
    f = lmn.load(examples / "address.circ")
    bounds = by_name(lmn.switching_bounds(f, lmn.switching(f, p=0.01)))
    assert [check.bound for check in bounds["Håstad"].checks[:2]] == pytest.approx([0.2, 0.04])
    assert [check.bound for check in bounds["tree"].checks[3:5]] == pytest.approx([8e-8, 0])


@pytest.mark.slow
def test_a_very_deep_tree_does_not_overflow():
    f = lmn.parse("input x[3000] def t(i) = if i == 3000 then 0 else if x[i] then ~t(i+1) else t(i+1) output f = t(0)")
    tree = by_name(lmn.switching_bounds(f, lmn.switching(f, p=0.5, trials=3, budget=0)))["tree"]
    assert len(tree.checks) > 1100
    assert all(check.is_vacuous for check in tree.checks)
    # Pr[Bin(3000, 0.3) >= 2100] underflows, yet 2^2099 times it is far above 1.
    assert lmn.lmn_argument(f, lmn.switching(f, p=0.3, trials=1, budget=0), t=2100).bound == 1


def test_no_bound_applies_to_parity_and_only_beames_with_exactly_k_free(examples):
    parity, dnf = lmn.load(examples / "parity.circ"), lmn.load(examples / "dnf.circ")
    for bound in (*lmn.switching_bounds(parity, lmn.switching(parity, p=0.01)), *lmn.tail_bounds(parity)):
        assert not bound.applies
        assert "XOR gates" in bound.reason
    assert [bound.name for bound in lmn.switching_bounds(dnf, lmn.switching(dnf, k=1)) if bound.applies] == ["Beame"]
    with pytest.raises(lmn.LmnError, match="same function"):
        lmn.switching_bounds(lmn.load(examples / "and.circ"), lmn.switching(dnf, p=0.1))


def test_no_theorem_applies_to_biased_inputs(examples):
    class Biased(Distribution):
        is_uniform = False

    f = lmn.load(examples / "address.circ")
    run = lmn.switching(f, p=0.01)
    biased = replace(run, settings=replace(run.settings, distribution=Biased()))
    assert any(bound.applies for bound in lmn.switching_bounds(f, run))
    for bound in lmn.switching_bounds(f, biased):
        assert not bound.applies
        assert "uniform" in bound.reason


def test_tals_checks_are_of_the_tail_that_it_states(examples):
    f = lmn.load(examples / "sipser.circ")
    tal = by_name(lmn.tail_bounds(f))["Tal"]
    assert tal.statement == "W^{>k} <= 2 2^(-(k+1) / (c log(s)^(d-1)))"
    scale = tal.fitted_constant.value * np.log2(13) ** 2
    assert tal.checks[4].measured == lmn.spectrum(f).weight_above(4)
    assert tal.checks[4].bound == pytest.approx(2 * 2 ** (-5 / scale))


def test_too_few_samples_give_no_slack_rather_than_one_below_1(examples):
    f = lmn.load(examples / "address.circ")
    checks = by_name(lmn.switching_bounds(f, lmn.switching(f, p=0.01, trials=20_000)))["tree"].checks
    assert checks[0].slack > 1
    assert (checks[3].measured.high > checks[3].bound, checks[3].slack) == (True, None)


def test_tals_constant_rests_on_no_tail_that_underflowed():
    """An AND of n inputs has the weight 4^(1-n) on each set but the empty one, and is a CNF of n + 1 gates."""
    n = 1200
    sets_above = list(accumulate(math.comb(n, size) for size in range(n, 0, -1)))[::-1]
    least = max((k + 1) / (2 * n - 1 - math.log2(sets)) for k, sets in enumerate(sets_above))
    *_, tal = lmn.tail_bounds(lmn.parse(f"input x[{n}]  output f = AND(x)"))
    assert tal.fitted_constant.method == "exact"
    assert tal.fitted_constant.value == pytest.approx(least / math.log2(n + 1), rel=1e-7)


def test_tals_constant_where_a_diagrams_tails_are_too_small_for_floats():
    """Tribes is false on a product of independent indicators, so its weights are the coefficients of a power."""
    width, count = 8, 180
    tribe = [(2**width - 1) ** 2, *(math.comb(width, k) for k in range(1, width + 1))]
    slot = 2 * width * count // 8 + 1
    packed = (sum(each << 8 * slot * k for k, each in enumerate(tribe)) ** count).to_bytes(
        slot * (width * count + 1), "little"
    )
    weights = [int.from_bytes(packed[at : at + slot], "little") for at in range(slot, len(packed), slot)]
    tails = list(accumulate(reversed(weights)))[::-1]
    least = max((k + 1) / (2 * width * count - 1 - math.log2(tail)) for k, tail in enumerate(tails))
    *_, tal = lmn.tail_bounds(lmn.load("examples/tribes.circ", width=width, count=count))
    assert tal.fitted_constant.value == pytest.approx(least / math.log2(count + 1), rel=1e-7)


@given(single_outputs(6))
@settings(max_examples=25)
def test_the_doubling_sum_is_that_of_the_levels(case):
    s = lmn.spectrum(case.circuit, bias=Fraction(1, 3), budget=lmn.Budget(table_inputs=2))
    if s.method == "exact":
        assert s.doubling_sum() == sum(weight.fraction * 2**k for k, weight in enumerate(s.level_weights))


def test_hastads_constant_is_fitted_at_a_rate_that_no_float_holds():
    """As p tends to 0, Pr[depth >= 1] / p tends to the total influence, which is 1 here, as is the width."""
    run = lmn.switching(lmn.parse("input a, b  output f = a & b"), Fraction(1, 10**400))
    assert hastad_fit(run).constant.value == pytest.approx(1)
