"""Rare tails where a deep part hides behind a rare condition. An interval must claim only what is known."""

import itertools
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from generators import random_circuit
from hidden_circuits import GUARDS, hidden_circuit
from scipy.stats import binom

import lmn_dsl as lmn
from lmn_dsl.engine.netlist import FREE
from lmn_dsl.functions.protocol import cone_of
from lmn_dsl.report.switching_text import tail_notes
from lmn_dsl.restriction.models import IndependentModel
from lmn_dsl.restriction.tails.splitting import Splitting, tilt_towards
from lmn_dsl.restriction.tails.states import GateStates, conditions_of

FEW = 2048  # trials; giving any number keeps the exact methods out
GUARDED = lmn.parse("input a[4], e[14], z[40]  output f = XOR(a) ^ (AND(e) & XOR(z))")


def assert_known(run, exact, depth):
    """Each truth is within a half of its interval, which a sound one all but never misses, and the last is narrow."""
    assert run.doubt is None
    for t in range(1, depth + 1):
        assert run.tail(t).low / 1.5 <= float(exact.tail(t)) <= 1.5 * run.tail(t).high
    assert run.tail(depth).high < 4 * run.tail(depth).low


def watched(f, states=None):
    splitting = Splitting(cone_of(f), IndependentModel(len(f.inputs), 0.25), 0, 10**6)
    walker = splitting.walker("test")
    return walker, (states or GateStates.of(splitting.cone.subcircuit)).watcher(walker)


def all_restrictions(inputs):
    return np.array(list(itertools.product((0, 1, FREE), repeat=inputs)), np.uint8)


@pytest.mark.parametrize("seed", range(20))
def test_a_value_that_is_possible_seems_so_and_with_a_twin_no_other_does(seed):
    f = random_circuit(seed, 5, 8).circuit
    cone = cone_of(f)
    states = GateStates.of(cone.subcircuit)
    rows = all_restrictions(len(cone.inputs))
    if states.root >> 1 <= len(cone.inputs):
        assert len(cone.inputs) <= 1
        return
    roots = conditions_of(np.array([states.root ^ 1, states.root]))
    truth = []
    for row in rows:
        restricted = cone.restrict(row)
        values = np.unpackbits(restricted.table().view(np.uint8))
        truth.append([not values.all(), values.any()])
    for each in (states, states.with_twin(states.root, lmn.Budget())):
        _, watcher = watched(f, each)
        seeming = np.array([watcher.masses(row[None], np.ones(1), roots) > 0 for row in rows])
        assert (seeming == truth).all() if each.is_exact(states.root) else (seeming >= truth).all()


def test_the_moves_keep_the_tilted_distribution():
    f = lmn.parse("input a, b, c  output f = a & b | c")
    walker, watcher = watched(f)
    both = conditions_of(np.array([8]))  # that the first gate may be true
    rows = np.full((20_000, 3), FREE, np.uint8)
    walker.mix(rows, 1, 30, 0.25, tilt_towards(watcher, both, np.array([0.2])))
    patterns, counts = np.unique(rows, axis=0, return_counts=True)
    chances = np.array([0.375, 0.375, 0.25])[patterns].prod(axis=1) * np.where(patterns[:, :2].all(axis=1), 5, 1)
    assert len(patterns) == 11
    assert counts / 20_000 == pytest.approx(chances / chances.sum(), abs=0.012)


@pytest.mark.parametrize("model", [{"p": 0.01}, {"k": 6}, {"p": 0.01, "bias": 0.2}])
@pytest.mark.slow
def test_a_deep_part_behind_a_wide_and(model):
    run = lmn.switching(GUARDED, trials=FEW, to_depth=6, **model)
    assert_known(run, lmn.switching(GUARDED, **model), 6)
    assert any("rare condition" in note for note in tail_notes(run))
    assert lmn.decision_tree_depth(GUARDED.restrict(run.deepest_restriction)) == 6


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "kind"), [(1, "equal words"), (2, "alternation")])
def test_a_few_random_circuits_with_guards(seed, kind):
    case = hidden_circuit(seed, True, "xor", kind)
    run = lmn.switching(case.shuffled, trials=FEW, to_depth=case.depth, **case.model)
    assert_known(run, lmn.switching(case.modular, **case.model), case.depth)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "kind"), list(enumerate(GUARDS, 200)))
def test_every_kind_of_guard(seed, kind):
    case = hidden_circuit(seed, True, "nested" if seed % 4 == 3 else "or", kind)
    run = lmn.switching(case.shuffled, trials=2 * FEW, to_depth=case.depth, **case.model)
    assert_known(run, lmn.switching(case.modular, **case.model), case.depth)


@pytest.mark.slow
def test_a_count_that_is_written_as_adders(tmp_path):
    f = lmn.parse("input a[3], e[24], z[24]  output f = XOR(a) ^ ((sum(e) >= 22) & XOR(z))")
    lmn.save(f, tmp_path / "f.aig")
    run = lmn.switching(lmn.load(tmp_path / "f.aig"), p=0.02, trials=FEW, to_depth=6)
    assert_known(run, lmn.switching(f, p=0.02), 6)


@pytest.mark.slow
def test_a_deep_part_that_breaks_the_tie_between_two_words():
    start = "input a[4], x[14], y[14], z[40]  output f = XOR(a) ^ g  "
    words = "def word(v) = sum(2**i * b for i, b in enumerate(v))  g = word([XOR(z)] + x) > word([0] + y)"
    carries = "def carry(i) = if i == 0 then XOR(z) else MAJ(x[i-1], ~y[i-1], carry(i-1))  g = carry(14)"
    run = lmn.switching(lmn.parse(start + words), p=0.01, trials=FEW, to_depth=7)
    assert_known(run, lmn.switching(lmn.parse(start + carries), p=0.01), 7)


@pytest.mark.slow
def test_one_wide_term_among_narrow_ones():
    text = "input u[4][3], v[26]  output f = OR(AND(t) for t in u) | AND(v)"
    run = lmn.switching(lmn.parse(text + " | (AND(u) & AND(v))"), p=0.02, trials=2 * FEW, to_depth=13)
    assert_known(run, lmn.switching(lmn.parse(text), p=0.02), 13)


@pytest.mark.slow
def test_two_of_many_wide_terms_at_once():
    f = lmn.parse("input x[12][12]  output f = OR(AND(t) for t in x)")
    assert_known(lmn.switching(f, p=0.02, trials=2 * FEW, to_depth=10), lmn.switching(f, p=0.02), 10)


@pytest.mark.slow
def test_a_tilted_run_is_the_same_on_an_executor():
    options = {"p": 0.01, "trials": FEW, "to_depth": 5}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert lmn.switching(GUARDED, executor=pool, **options) == lmn.switching(GUARDED, **options)


def test_states_that_the_budget_does_not_reach_leave_a_bound():
    run = lmn.switching(GUARDED, p=0.01, trials=FEW, to_depth=4, budget=lmn.Budget(screening_work=0))
    assert run.doubt == (1, "rare states")
    assert run.tail(4).value < float(lmn.switching(GUARDED, p=0.01).tail(4)) * 2 < run.tail(4).high
    assert any("effort 10" in note for note in tail_notes(run))


def test_an_oracle_has_an_estimate_and_a_proved_high_end():
    f = lmn.Oracle(lambda rows: rows[:, :3].sum(axis=1) % 2, 12, signed=False)
    run = lmn.switching(f, p=0.001, trials=FEW, to_depth=3)
    assert run.doubt == (1, "no gates")
    assert run.tail(3).value == pytest.approx(1e-9, rel=0.5)
    assert run.tail(3).high == pytest.approx(binom.sf(2, 12, 0.001))
    assert any("no gates" in note for note in tail_notes(run))


@pytest.mark.parametrize(
    ("tails", "doubt"),
    [
        (lambda repeat: (1, 1e-3, 1e-9, 1e-8), (2, "routes disagree")),
        (lambda repeat: (1, 1e-3, 1e-7, 1e-12 if repeat else 1e-7), (3, "repeats disagree")),
    ],
)
def test_estimates_that_disagree_widen_and_never_rise(tails, doubt):
    run = lmn.switching(lmn.parse("input x[8]  output f = XOR(x)"), p=0.01, trials=FEW, to_depth=3)
    repeats = tuple(map(tails, range(64)))
    run = replace(run, lows=repeats, highs=repeats)
    assert run.doubt == doubt
    assert run.tail(doubt[0]).high == pytest.approx(min(binom.sf(doubt[0] - 1, 8, 0.01), run.tail(doubt[0] - 1).high))
    for earlier, later in itertools.pairwise(map(run.tail, range(4))):
        assert earlier.low >= later.low and earlier.value >= later.value and earlier.high >= later.high
