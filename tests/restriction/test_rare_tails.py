"""Tails estimated by splitting, which never composes modules. So exact composition can judge it."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner
from commands import words_of
from matplotlib.figure import Figure
from scipy.stats import binom

import lmn_dsl as lmn
from lmn_dsl.cli import main
from lmn_dsl.engine import Walker
from lmn_dsl.engine.netlist import FREE
from lmn_dsl.functions.protocol import cone_of

FEW = 2048  # trials; giving any number keeps the exact methods out
DNF = lmn.random_dnf(40, 20, 4)
SMALL = lmn.random_dnf(12, 8, 3)


def tribes(count, width):
    terms = (" & ".join(f"x[{width * term + at}]" for at in range(width)) for term in range(count))
    return lmn.parse(f"input x[{count * width}]  output f = {' | '.join(terms)}")


def assert_close(run, exact, depths):
    """Within twice the stated margins, which a correct estimate all but never misses."""
    for t in depths:
        tail = run.tail(t)
        assert tail.method == "estimated"
        assert tail.high < 3 * tail.low
        assert (tail.low / tail.value) ** 2 <= float(exact(t)) / tail.value <= (tail.high / tail.value) ** 2


def test_a_known_tail_of_tribes():
    run = lmn.switching(tribes(11, 4), p=0.025, trials=8192, to_depth=8)
    assert run.method == "estimated"
    assert_close(run, lambda _: 2.2264e-9, [8])


@pytest.mark.parametrize("p", [1e-20, 0.01, 0.4])
def test_parity_has_binomial_tails_at_any_p(p):
    run = lmn.switching(lmn.parse("input x[30]  output f = XOR(x)"), p=p, trials=FEW, to_depth=12)
    assert_close(run, lambda t: binom.sf(t - 1, 30, p), range(1, 13))


@pytest.mark.parametrize("model", [{"p": 0.01}, {"k": 4}])
def test_a_depth_that_needs_many_fixed_inputs_to_agree(model):
    f = lmn.parse("input a, y[24], z[6], unread[3]  output f = a ^ (AND(y) & XOR(z))")
    run = lmn.switching(f, trials=2 * FEW, to_depth=3, **model)
    assert_close(run, lmn.switching(f, **model).tail, [1, 2, 3])
    assert lmn.decision_tree_depth(f.restrict(run.deepest_restriction)) == 3
    assert run.k in (None, len(run.deepest_restriction.free))


def test_the_rest_of_the_distribution():
    exact = lmn.switching(SMALL, p=0.002)
    run = lmn.switching(SMALL, p=0.002, trials=FEW, to_depth=6)
    assert run.trials == FEW
    assert run.mean.value == pytest.approx(exact.mean.value, rel=0.1)
    assert run.mean.high < 1.3 * run.mean.low
    assert run.probability(4).value == pytest.approx(exact.probability(4).value, rel=0.3)
    assert exact.tail(7).value <= run.tail(7).high <= run.tail(6).high == run.probability(6).high
    assert run.tail(7).low == 0


@pytest.mark.slow
@pytest.mark.parametrize(("f", "model"), [(SMALL, {"p": 0.02}), (SMALL, {"k": 6})], ids=["p", "k"])
def test_the_intervals_cover_about_as_often_as_they_claim(f, model):
    exact = lmn.switching(f, **model)
    runs = [lmn.switching(f, trials=FEW, seed=seed, to_depth=5, confidence=0.8, **model) for seed in range(24)]
    covered = [run.tail(t).low <= exact.tail(t).value <= run.tail(t).high for run in runs for t in range(1, 6)]
    assert 0.75 < np.mean(covered) < 0.97
    assert np.mean([run.tail(5).value for run in runs]) == pytest.approx(exact.tail(5).value, rel=0.03)


def test_the_moves_keep_each_inputs_own_coin():
    f = lmn.parse("input a, b, c  output f = a & b | c")
    coins = np.array([0.9, 0.3, 0.2])
    walker = Walker(cone_of(f).solver(), coins, np.arange(3, dtype=np.int32), 1, 10**6, 10**12, False)
    rows = np.full((20_000, 3), FREE, np.uint8)
    walker.mix(rows, 2, 30, 0.25, None)
    patterns, counts = np.unique(rows, axis=0, return_counts=True)
    chances = np.array([0.75 * (1 - coins), 0.75 * coins, [0.25] * 3])[patterns, range(3)].prod(axis=1)
    assert len(patterns) == 4
    assert counts / 20_000 == pytest.approx(chances / chances.sum(), abs=0.012)


@pytest.mark.slow
def test_a_bracketed_depth_is_neither_a_yes_nor_a_no():
    f = lmn.random_dnf(14, 12, 4).truth_table()
    run = lmn.switching(f, p=0.5, trials=FEW, to_depth=11, budget=0)
    exact = lmn.switching(f, p=0.5)
    assert run.tail(11).value is None
    assert run.tail(11).low <= exact.tail(11).value <= run.tail(11).high


def test_threads_and_executors_agree():
    options = {"p": 0.01, "trials": FEW, "to_depth": 4, "seed": 3}
    with lmn.use_threads(1):
        expected = lmn.switching(DNF, **options)
    with lmn.use_threads(3):
        assert lmn.switching(DNF, **options) == expected
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert lmn.switching(DNF, executor=pool, **options) == expected
    assert lmn.switching(DNF, **{**options, "seed": 4}).tail(4) != expected.tail(4)


@pytest.mark.parametrize(("repeats", "method"), [(3, "sampled"), (20, "estimated")])
def test_ctrl_c_keeps_the_repeats_that_have_finished(repeats, method):
    def press_ctrl_c(done, total):
        assert total == 64
        if done == repeats:
            raise KeyboardInterrupt

    with pytest.raises(lmn.Interrupted) as stop:
        lmn.switching(DNF, p=0.01, trials=FEW, to_depth=4, progress=press_ctrl_c)
    (run,) = stop.value.finished
    assert run.method == method
    assert run.trials == FEW


def test_past_the_work_budget_there_is_only_an_upper_end():
    run = lmn.switching(DNF, p=0.01, trials=FEW, to_depth=12, budget=lmn.Budget(tail_work=10**8))
    assert 0 < run.last_estimated < 12
    assert run.tail(12).value is None
    assert 0 < run.tail(12).high <= run.tail(run.last_estimated).high


@pytest.mark.parametrize("model", [{"p": 0}, {"p": 0.1}, {"p": 1}, {"k": 0}, {"k": 2}, {"k": 3}])
def test_tails_past_the_functions_depth_are_exactly_0(model):
    f = lmn.parse("input s, a, b  output f = a & s | b & ~s")
    run = lmn.switching(f, trials=FEW, to_depth=10**9, **model)
    assert run.tail(3) == lmn.Quantity.exact(0)
    assert run.tail(2).value == pytest.approx(lmn.switching(f, **model).tail(2).value, rel=0.2)


def test_a_function_of_no_inputs():
    assert lmn.switching(lmn.parse("output f = 1"), p=0.3, trials=FEW, to_depth=2).tail(1) == lmn.Quantity.exact(0)


@pytest.mark.parametrize("depth", [0, -1, 2.5, True, "3"])
def test_a_bad_depth(depth):
    with pytest.raises(lmn.ArgumentError, match="to_depth must be a whole number of at least 1"):
        lmn.switching(DNF, p=0.1, to_depth=depth)


@pytest.mark.parametrize("trials", [None, FEW])
def test_plots_reach_the_depth_that_was_asked_for(trials):
    run = lmn.switching(tribes(6, 4), p=1e-4, trials=trials, to_depth=9)
    ax = lmn.plot_depths(run, ax=Figure().add_subplot())
    assert run.method == ("estimated" if trials else "exact")
    assert ax.lines[0].get_ydata()[9] == run.tail(9).value
    assert ax.get_ylim()[0] < run.tail(9).low < 1e-25


@pytest.fixture
def switching_command(tmp_path):
    path = tmp_path / "dnf.circ"
    path.write_text(lmn.random_dnf(200, 30, 4).to_circ())
    return lambda *options: CliRunner().invoke(main, ["switching", str(path), "--trials=2048", *options]).stdout


def test_the_report_names_the_option_and_replays_the_deepest(switching_command):
    assert "--to-depth" in switching_command("-p", "0.002")
    report = switching_command("-p", "0.002", "--to-depth", "6")
    assert "The tails up to t = 6 are estimated" in report
    (replay,) = (line.partition("lmndsl")[2] for line in report.splitlines() if "Replay" in line)
    restricted = json.loads(CliRunner().invoke(main, [*words_of(replay), "--json"]).stdout)
    assert lmn.decision_tree_depth(lmn.parse(restricted["circ"])) == 6


def test_the_report_says_where_the_depth_ends(switching_command):
    assert "No such restriction is deeper than 2" in switching_command("-k", "2", "--to-depth", "6")
