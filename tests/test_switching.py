import naive
import numpy as np
import pytest
from generators import random_circuit, seeds, single_outputs
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import lmn_dsl as lmn

SURE = 1 - 1e-7


@settings(max_examples=30)
@given(single_outputs(6), st.sampled_from([0, 0.1, 0.5, 0.8, 1]))
def test_tails_match_all_restrictions(instruction_set, case, p):
    truths = [naive.depth_tail(case.table, p, t) for t in range(8)]
    for f in (case.circuit, lmn.TruthTable(case.table)):
        run = lmn.switching(f, p=p, trials=20_000, confidence=SURE)
        assert (run.bracketed, sum(run.counts.values())) == (0, 20_000)
        for t, truth in enumerate(truths):
            assert run.tail(t).low - 1e-9 <= truth <= run.tail(t).high + 1e-9


@settings(max_examples=30)
@given(seeds)
def test_a_circuit_and_its_table_agree_trial_for_trial(instruction_set, seed):
    case = random_circuit(seed, 12, gates=20)
    f = lmn.parse(case.text + "\ninput key output g = if key then f0 else XOR(x)")["g"]  # every input matters
    assert (
        lmn.switching(f, p=0.6, trials=500, seed=seed).counts
        == lmn.switching(f.truth_table(), p=0.6, trials=500, seed=seed).counts
    )


@pytest.mark.parametrize(("n", "p"), [(10, 0.3), (64, 0.5), (5000, 0.01)])
def test_parity_is_binomial(examples, n, p):
    run = lmn.switching(lmn.load(examples / "parity.circ", n=n), p=p, trials=20_000, confidence=SURE)
    for t in range(1, 80):
        assert run.tail(t).low <= binom.sf(t - 1, n, p) <= run.tail(t).high
        assert run.tail(t).value is not None


def test_tribes_has_its_known_tails(examples):
    run = lmn.switching(lmn.load(examples / "tribes.circ", width=4, count=16), p=1 / 40, trials=10**6, confidence=0.999)
    for t, truth in enumerate([0.075843, 0.012402, 0.001601], 1):
        assert run.tail(t).low <= truth <= run.tail(t).high < 1.2 * truth
        assert run.tail(t).method == "sampled"


def test_intervals_cover_as_often_as_they_claim(examples):
    f = lmn.load(examples / "decision_tree.circ")
    truth = naive.depth_tail(np.asarray(f.truth_table()), 0.3, 2)
    tails = [lmn.switching(f, p=0.3, trials=200, seed=seed).tail(2) for seed in range(400)]
    assert 0.92 <= np.mean([tail.low <= truth <= tail.high for tail in tails]) < 0.995


@pytest.mark.parametrize("as_table", [False, True])
def test_bracketed_trials_widen_the_tails_that_they_could_affect(as_table):
    f = lmn.parse("input x[16] output f = XOR(x[i] & x[(i + 1) % 16] & ~x[(i + 5) % 16] for i in range(16))")
    full, starved = (
        lmn.switching(f.truth_table() if as_table else f, p=0.85, trials=200, budget=budget) for budget in (10**9, 0)
    )
    assert full.bracketed == 0 < starved.bracketed
    assert sum(starved.counts.values()) == 200
    for t in range(18):
        assert starved.tail(t).low <= full.tail(t).low <= full.tail(t).high <= starved.tail(t).high
    assert starved.tail(1) == full.tail(1)
    assert starved.tail(14).value is None
