"""No two numbers of one report contradict each other."""

import json
import random
import re

import naive
import numpy as np
import pytest
from commands import run, run_json
from generators import multiplier, random_circuit, random_formula, random_tree

import lmn_dsl as lmn
from lmn_dsl.analysis.switching_study import study_runs
from lmn_dsl.report.json_report import analysis_json, study_json

PATH = "input x[30] output f = OR(x[i] & x[i+1] for i in range(29))"
SLACK = 1e-9


def small_budget(rng):
    """Each method is denied or starved at random, so that exact, proved and sampled numbers meet in one report."""
    return lmn.Budget(
        table_inputs=rng.choice([0, 4, 26]),
        structured_inputs=rng.choice([0, 1 << 16]),
        diagram_nodes=rng.choice([50, 20_000]),
        pair_work=rng.choice([0, 10**8]),
        estimate_work=10**6,
        census_inputs=rng.choice([0, 10]),
        depth_work=rng.choice([0, 10**4, 10**7]),
        trial_work=rng.choice([0, 10**3, 10**6]),
    )


def narrow_case(seed):
    rng = random.Random(seed)
    return rng.choice([random_circuit, random_formula, lambda *both: random_tree(*both, 5)])(seed, rng.randint(1, 8))


def wide_circuit(seed):
    rng = random.Random(seed)
    inputs = rng.randint(27, 48)
    rows = np.random.default_rng(seed).integers(0, 2, (8, inputs))
    return [
        lambda: lmn.random_dnf(inputs, rng.randint(15, 30), rng.randint(2, 5), seed),
        lambda: lmn.random_tree(inputs, 6, seed),
        lambda: lmn.random_circuit(inputs, [20, 4], [3, 5], seed),
        lambda: random_circuit(seed, inputs, gates=80, rows=rows).circuit,
        lambda: lmn.parse(f"input x[{inputs}] output f = XOR(x) ^ MAJ(x[:{rng.randint(3, 20)}])"),
    ][seed % 5]()


def assert_at_most(smaller, larger):
    """Each end of either quantity knows what the other's proves."""
    assert smaller["low"] <= larger["low"]
    assert smaller["high"] <= larger["high"]


def assert_consistent_run(report, deepest_possible):
    assert report["deepest"]["high"] <= deepest_possible
    assert report["mean"]["high"] <= deepest_possible + SLACK
    for t, tail in enumerate(report["tail"]):
        assert tail["low"] <= tail["high"]
        if t > deepest_possible:
            assert (tail["high"], tail["method"]) == (0, "exact")
        if report["hastad_bound"]:
            assert tail["low"] <= report["hastad_bound"][t] + SLACK
    assert sum(each["low"] for each in report["distribution"]) <= 1 + SLACK
    assert sum(each["high"] for each in report["distribution"]) >= 1 - SLACK


def assert_consistent(output):
    degree, depth, junta = (output[key] for key in ("degree", "decision_tree_depth", "junta_size"))
    assert all(each["low"] <= each["high"] for each in (degree, depth, junta))
    assert_at_most(degree, depth)
    assert_at_most(depth, junta)
    assert_at_most(output["concentration_degree"], degree)
    assert output["total_influence"]["high"] <= degree["high"] + SLACK
    assert junta["high"] < 2 ** depth["high"]
    if output["tree"]:
        assert depth["high"] <= output["tree"]["depth"]
    for weight in output["weights_above"][degree["high"] :] + output["level_weights"][degree["high"] + 1 :]:
        assert (weight["high"], weight["method"]) == (0, "exact")
    for bound in output["concentration_bounds"]:
        for check in bound["checks"]:
            assert check["measured"]["low"] <= check["bound"] + SLACK
    for each in output["switching"]:
        assert each["deepest"]["low"] <= depth["low"]
        assert_consistent_run(each, depth["high"])
        if each["p"] == 1 and depth["method"] != "sampled":
            assert each["deepest"] == depth


def report_of(f, seed):
    budget = small_budget(random.Random(seed))
    trials = None if len(f.inputs) <= budget.census_inputs else 100
    analysis = lmn.analyze(f, only=["structure", "spectrum", "switching"], p=[0.3, 1], trials=trials, budget=budget)
    (output,) = analysis_json(analysis)["outputs"].values()
    return output


@pytest.mark.parametrize("seed", range(60))
def test_a_small_circuits_report_is_consistent_and_true(seed):
    case = narrow_case(seed)
    output = report_of(case.circuit, seed)
    assert_consistent(output)
    truths = {
        "degree": naive.degree(case.table),
        "decision_tree_depth": naive.depth(case.table),
        "junta_size": naive.junta_size_monotone_unate(case.table)[0],
    }
    for key, truth in truths.items():
        assert output[key]["low"] <= truth <= output[key]["high"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_a_wide_circuits_report_is_consistent(seed):
    assert_consistent(report_of(wide_circuit(seed), seed))


def test_a_function_with_no_diagram_has_a_consistent_report():
    assert_consistent(report_of(multiplier(14)["p[13]"], 3))


@pytest.mark.parametrize("seed", range(30))
def test_a_switching_study_is_consistent(seed):
    rng = random.Random(seed)
    f = wide_circuit(seed) if seed < 10 else narrow_case(seed).circuit
    t = rng.randint(1, 7)
    runs = lmn.switching_sweep(f, [0.05, 0.4], 100, seed, k=1, budget=small_budget(rng))
    kind = f.structure.circuit_class
    for each in study_json(study_runs(f, runs, t, None))["switching"]:
        assert_consistent_run(each, each["k"] or (kind.tree.depth if kind.tree else len(f.inputs)))
        argument = each["argument"]
        if t < len(each["tail"]):
            assert argument["high_depth"] == each["tail"][t]
        assert argument["high_weight"]["high"] <= argument["high_degree"]["high"] + SLACK
        assert argument["high_degree"]["high"] <= argument["high_depth"]["high"]
        for check in (check for bound in each["bounds"] for check in bound["checks"] if check["t"] == t):
            assert check["measured"] == argument["high_depth"]


@pytest.mark.parametrize("only", ["switching", ["spectrum", "switching"]])
def test_the_depth_knows_the_degree(only):
    analysis = lmn.analyze(lmn.parse(PATH), only=only, p=0.1, trials=10, budget=lmn.Budget(depth_work=10**8))
    assert analysis.outputs["f"].switching.decision_tree_depth == lmn.Quantity.exact(30)


def test_a_sample_that_misses_an_exact_link_is_moved_to_it():
    """For parity every link is equal, so one interval in two misses at this confidence."""
    f = lmn.parse("input x[30] output f = XOR(x)")
    runs = [lmn.switching(f, p=0.05, trials=200, seed=seed, confidence=0.3) for seed in range(8)]
    arguments = [lmn.lmn_argument(f, each) for each in runs]
    assert any(each.tail(2).high < argument.high_weight.low for each, argument in zip(runs, arguments, strict=True))
    assert all(argument.high_weight.low <= argument.high_depth.high for argument in arguments)


def test_a_long_run_has_one_interval_for_each_tail(examples):
    report = run_json("switching", examples / "and.circ", "--set", "n=20", "-p", 0.2, "--trials", 150_000)
    (study,) = report["outputs"]["f"]["switching"]
    assert study["argument"]["high_depth"] == study["tail"][2]


def test_the_depth_asked_about_is_shown_and_explained(examples):
    text = run("switching", examples / "sipser.circ", "-p", 0.001, "-t", 5, "--trials", 100).stdout
    assert "for t = 5 it needs p <=" in text
    assert "covered only up to t = 1" in text
    assert re.search(r"^  5 +<", text, re.M)


@pytest.mark.parametrize("options", ["tribes.circ --set count=4", "parity.circ --set n=12", "and.circ --set n=9"])
def test_the_histogram_of_depths_loses_nothing(examples, options):
    name, *settings = options.split()
    text = run("analyze", examples / name, *settings, "--only", "structure,switching").stdout
    chances = re.findall(r"^  [\d-]+(?: or more)? +([\d.e-]+)", text.partition("chance at p")[2], re.M)
    assert sum(map(float, chances)) == pytest.approx(1, abs=1.5e-4)


def test_a_page_refuses_the_analysis_of_another_function():
    f, g = (lmn.parse(f"input a, b output p = a output q = a {gate} b") for gate in "&|")
    with pytest.raises(lmn.ArgumentError, match="same function"):
        lmn.html_report(f, lmn.analyze(g, only="structure"))
    with pytest.raises(lmn.ArgumentError, match="same function"):
        lmn.plot_depths(lmn.switching(g["q"], p=0.1), f["q"])


def test_json_follows_the_cones():
    f = lmn.parse("input x[201] output y = [x[i] & x[i+1] for i in range(200)]")
    report = analysis_json(lmn.analyze(f[["y[7]", "y[199]"]], only="spectrum"))
    assert report["format"] == 2
    assert list(report["outputs"]["y[7]"]["influences"]) == ["x[7]", "x[8]"]
    assert "x[100]" not in json.dumps(report["outputs"])
