import tracemalloc
from collections import Counter
from math import comb

import naive
import numpy as np
import pytest
from generators import random_circuit, seeds, single_outputs
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, hypergeom

import lmn_dsl as lmn

SURE = 1 - 1e-7
models = st.sampled_from([{"p": 0}, {"p": 0.1}, {"p": 0.5}, {"p": 0.8}, {"p": 1}, {"k": 0}, {"k": 2}, {"k": 4}])


def covers(quantity, truth):
    return quantity.low - 1e-9 <= truth <= quantity.high + 1e-9


def assert_has_distribution(run, truth):
    assert covers(run.mean, truth @ np.arange(len(truth)))
    assert covers(run.probability_constant, truth[0])
    for t in range(len(truth)):
        assert covers(run.probability(t), truth[t])
        assert covers(run.tail(t), truth[t:].sum())


def tribes_distribution(width, count, p):
    """A term is dead, true, or alive with j free inputs. Unless one is true, the depths of the live ones add up."""
    term = np.array([comb(width, j) * p**j * ((1 - p) / 2) ** (width - j) for j in range(width + 1)])
    term[0] = 1 - ((1 + p) / 2) ** width
    distribution = np.ones(1)
    for _ in range(count):
        distribution = np.convolve(distribution, term)
    distribution[0] += 1 - distribution.sum()
    return distribution


@settings(max_examples=40)
@given(single_outputs(6), models)
def test_distributions_match_brute_force(instruction_set, case, model):
    model = {"k": min(model["k"], naive.width(case.table))} if "k" in model else model
    truth = naive.depth_distribution(case.table, **model)
    for f in (case.circuit, lmn.TruthTable(case.table)):
        exact, sampled = (
            lmn.switching(f, exact=True, **model),
            lmn.switching(f, trials=20_000, confidence=SURE, **model),
        )
        assert (exact.tail(1).method, exact.mean.method, exact.trials) == ("exact", "exact", None)
        assert (sampled.bracketed, sampled.trials, sum(sampled.counts.values())) == (0, 20_000, 20_000)
        assert exact.deepest.value == np.flatnonzero(truth).max() == len(exact.distribution) - 1
        assert_has_distribution(exact, truth)
        assert_has_distribution(sampled, truth)


@pytest.mark.parametrize("inputs", [7, 8, 9])
def test_exact_counts_across_tiles(instruction_set, inputs):
    case = random_circuit(inputs, inputs, gates=20, outputs=8)
    table = np.bitwise_xor.reduce(case.values, axis=1) | case.rows.all(axis=1)
    assert_has_distribution(lmn.switching(lmn.TruthTable(table), p=0.7), naive.depth_distribution(table, 0.7))


@settings(max_examples=30)
@given(seeds, st.sampled_from([{"p": 0.6}, {"k": 7}]))
def test_each_trial_is_the_restriction_with_its_number(instruction_set, seed, model):
    case = random_circuit(seed, 12, gates=20)
    f = case.circuit
    depths = [
        lmn.decision_tree_depth(f.restrict(lmn.random_restriction(f, seed=seed, trial=t, **model))).value
        for t in range(40)
    ]
    for function in (f, f.truth_table()):
        run = lmn.switching(function, trials=40, seed=seed, **model)
        assert run.counts == {(depth, depth): depths.count(depth) for depth in depths}
        assert (run.deepest.value, run.deepest_trial) == (max(depths), np.argmax(depths))
        assert lmn.decision_tree_depth(function.restrict(run.deepest_restriction)).value == max(depths)


@pytest.mark.parametrize("k", [0, 3, 9, 12])
def test_small_restrictions_of_a_large_circuit(k):
    """These are run on the whole circuit, with no simplifying."""
    f = lmn.random_dnf(24, 9000, 14, seed=k)
    depths = [
        lmn.decision_tree_depth(f.restrict(lmn.random_restriction(f, k=k, trial=t)).truth_table()) for t in range(30)
    ]
    assert lmn.switching(f, k=k, trials=30).counts == Counter((each.low, each.high) for each in depths)


def test_the_deepest_restriction_of_a_narrow_output_replays(examples):
    f = lmn.load(examples / "junta.circ", n=700)
    for model in ({"p": 0.05}, {"k": 40}):
        run = lmn.switching(f, trials=50_000, **model)
        assert lmn.decision_tree_depth(f.restrict(run.deepest_restriction)) == run.deepest
        assert run.deepest.value >= 3


@pytest.mark.parametrize(
    ("n", "p", "trials"), [(18, 0.3, None), (10, 0.3, 20_000), (64, 0.5, 20_000), (5000, 0.01, 20_000)]
)
def test_parity_is_binomial(examples, n, p, trials):
    run = lmn.switching(lmn.load(examples / "parity.circ", n=n), p=p, trials=trials, confidence=SURE)
    assert_has_distribution(run, binom.pmf(range(120), n, p))
    assert run.mean.high - run.mean.low < 0.03 * n * p + 0.1


@pytest.mark.parametrize("trials", [None, 20_000])
def test_with_exactly_k_free_a_parity_of_some_inputs_is_hypergeometric(trials):
    run = lmn.switching(lmn.parse("input x[300] output f = XOR(x[::25])"), k=100, trials=trials, confidence=SURE)
    assert_has_distribution(run, hypergeom.pmf(range(14), 300, 12, 100))


@pytest.mark.parametrize(
    ("width", "count", "p", "trials"),
    [(3, 6, 0.2, None), (4, 16, 1 / 40, 10**6), (10, 1024, 0.01, 5000), (8, 64, 0.5, 5000)],
)
def test_tribes_has_its_closed_form(examples, width, count, p, trials):
    run = lmn.switching(
        lmn.load(examples / "tribes.circ", width=width, count=count), p=p, trials=trials, confidence=SURE
    )
    assert run.bracketed == 0
    assert_has_distribution(run, tribes_distribution(width, count, p)[:150])


def test_the_count_of_all_restrictions_of_tribes_has_the_closed_form(examples):
    run = lmn.switching(lmn.load(examples / "tribes.circ", width=3, count=4), p=1 / 40, exact=True)
    distribution = tribes_distribution(3, 4, 1 / 40)
    for t in range(1, 13):
        assert run.tail(t).value == pytest.approx(distribution[t:].sum(), rel=1e-9, abs=0)


def test_one_count_gives_every_p_and_k(examples):
    f = lmn.load(examples / "dnf.circ")
    run = lmn.switching(f, p=0.1)
    assert lmn.switching_sweep(f, [0.1, 0.3], k=4) == (run, run.at(0.3), run.at(k=4))
    assert [each.p for each in lmn.switching_sweep(f)] == [1 / 60, 1 / 30, 0.1, 0.25, 0.5]


@pytest.mark.slow
def test_intervals_cover_as_often_as_they_claim(examples):
    f = lmn.load(examples / "dnf.circ")

    def estimates(run):
        return run.tail(2), run.probability_constant, run.probability(1), run.mean

    truths = [each.value for each in estimates(lmn.switching(f, p=0.3))]
    runs = [estimates(lmn.switching(f, p=0.3, trials=300, seed=seed)) for seed in range(400)]
    coverage = np.mean([list(map(covers, run, truths)) for run in runs], axis=0)
    assert coverage.min() >= 0.92
    assert coverage[:3].max() < 0.995


@pytest.mark.parametrize("as_table", [False, True])
def test_bracketed_trials_widen_what_they_could_affect(as_table):
    f = lmn.parse("input x[16] output f = XOR(x[i] & x[(i + 1) % 16] & ~x[(i + 5) % 16] for i in range(16))")
    full, starved = (
        lmn.switching(f.truth_table() if as_table else f, p=0.85, trials=200, budget=budget) for budget in (10**9, 0)
    )
    assert full.bracketed == 0 < starved.bracketed
    assert starved.trials == 200
    pairs = [(starved.tail(t), full.tail(t)) for t in range(18)] + [
        (starved.probability(t), full.probability(t)) for t in range(18)
    ]
    for wide, narrow in pairs:
        assert wide.low <= narrow.low <= narrow.high <= wide.high
    assert starved.tail(1) == full.tail(1)
    assert (starved.tail(14).value, starved.mean.value) == (None, None)
    assert covers(starved.mean, full.mean.value)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_trials():
    def peak(trials):
        tracemalloc.start()
        with lmn.use_threads(1):
            lmn.switching(f, p=0.02, trials=trials)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    f = lmn.random_dnf(128, 64, 6)
    peak(1000)  # so that no import is counted
    assert peak(4_000_000) < peak(1_000_000) + 500_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either p.*or k"),
        ({"p": 0.1, "k": 1}, "either p.*or k"),
        ({"p": [0.1, 0.2]}, "p must be a number"),
        ({"k": 21}, "more than the number of inputs, 20"),
        ({"k": -1}, "k must be a whole number"),
        ({"k": 1.5}, "k must be a whole number"),
        ({"p": 0.1, "trials": 2.5}, "trials must be a whole number"),
        ({"p": 0.1, "exact": True}, "20 inputs in an exact count.*limit of 18"),
        ({"p": 0.1, "exact": True, "trials": 5}, "draws no trials"),
        ({"p": 0.1, "executor": "localhost"}, "concurrent.futures.Executor"),
        ({"p": 0.1, "confidence": 95}, "confidence must be"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(lmn.LmnError, match=message):
        lmn.switching(lmn.parse("input x[20] output f = OR(x[i] & x[i + 1] for i in range(19))"), **options)
