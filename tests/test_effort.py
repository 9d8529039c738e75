"""One knob scales all work, a budget is a cap, and the effort that a message names is enough."""

import json
import pickle
import re
from dataclasses import replace

import commands
import pytest

import lmn_dsl as lmn
from lmn_dsl.base.meter import Meter, TooCostly
from lmn_dsl.measures.depth import DepthFinder


def test_shares_come_out_of_the_whole():
    whole = Meter(100)
    first, second = whole.share(0.8), whole.share(0.8)
    first.spend(70)
    assert (whole.left, first.left, second.left) == (30, 10, 30)
    assert not second.try_spend(31)
    with pytest.raises(TooCostly):
        first.spend(11)


def test_effort_scales_each_amount_once():
    budget = lmn.Budget(effort=4, trial_work=1000)
    assert (budget.trial_work, budget.depth_work, budget.table_inputs) == (4000, 4 * lmn.Budget().depth_work, 28)
    assert replace(budget, tail_work=5).trial_work == 4000
    assert replace(budget, effort=1) == lmn.Budget(trial_work=1000)
    assert pickle.loads(pickle.dumps(budget)) == budget
    assert lmn.Budget(effort=10**6).table_inputs == 28
    assert lmn.Budget(effort=1 / 9).census_inputs == 16


@pytest.mark.parametrize("effort", [0, -1, float("nan"), float("inf"), 10**7, "2", True, None])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises(lmn.ArgumentError, match="effort must be"):
        lmn.Budget(effort=effort)


@pytest.mark.parametrize("work", [2 * 10**7, 10**8])
def test_all_methods_for_a_depth_keep_within_one_cap(work, monkeypatch):
    finder = DepthFinder(lmn.random_dnf(60, 60, 5), lmn.Budget(depth_work=work))
    charged, charge = [], finder.meter.charge
    monkeypatch.setattr(finder.meter, "charge", lambda work: charged.append(work) or charge(work))
    assert finder.depth().method == "bounded"
    assert len(charged) > 3
    assert sum(charged) <= work


def test_more_effort_gives_narrower_intervals():
    f = lmn.random_dnf(80, 80, 5)
    budgets = [lmn.Budget(effort=effort, structured_inputs=0) for effort in (0.01, 0.25, 4)]
    for measure in (
        lambda budget: lmn.spectrum(f, budget=budget).probability_true,
        lambda budget: lmn.switching(f, p=0.05, budget=budget).tail(1),
    ):
        low, middle, high = (found.high - found.low for found in map(measure, budgets))
        assert low > 2 * middle > 4 * high


@pytest.mark.parametrize(
    "job",
    [
        lambda budget: lmn.optimal_tree(lmn.random_dnf(13, 30, 5), "size", budget=budget),
        lambda budget: lmn.optimal_tree(lmn.random_dnf(13, 30, 5), "average", budget=budget),
        lambda budget: lmn.optimal_tree(lmn.random_dnf(16, 14, 4), budget=budget),
        lambda budget: lmn.spectrum(lmn.random_tree(200, 6), exact=True, budget=budget),
        lambda budget: lmn.spectrum(
            lmn.random_dnf(40, 12, 5), exact=True, budget=replace(budget, diagram_nodes=1 << 20)
        ),
        lambda budget: lmn.learn_and_test(lmn.random_tree(20, 3), "lmn", degree=3, budget=budget),
    ],
)
def test_the_effort_that_an_error_names_is_enough(job):
    with pytest.raises(lmn.LimitError) as refusal:
        job(lmn.Budget(effort=1e-6))
    (effort,) = re.findall(r"effort ([0-9.e-]+)(?: is enough|, )", str(refusal.value))
    job(lmn.Budget(effort=float(effort)))


@pytest.mark.slow
def test_no_effort_is_named_where_none_would_help():
    with pytest.raises(lmn.LimitError, match="more than 19 inputs, which is the limit"):
        lmn.optimal_tree(lmn.random_dnf(21, 40, 5), "size")
    with pytest.raises(lmn.LimitError, match="too wide, at any effort"):
        lmn.spectrum(lmn.random_dnf(80, 400, 8), exact=True)


def test_a_report_names_the_effort_for_an_exact_spectrum(tmp_path):
    path = tmp_path / "wide.circ"
    path.write_text(lmn.random_dnf(18, 60, 6).to_circ())
    arguments = ["analyze", path, "--only", "spectrum", "--effort"]
    (effort,) = re.findall(r"effort\s+([0-9.]+)\s+is\s+enough", commands.run(*arguments, 0.0001).stdout)
    report = json.loads(commands.run(*arguments, effort, "--json").stdout)
    assert (report["effort"], report["outputs"]["f"]["method"]) == (float(effort), "exact")
