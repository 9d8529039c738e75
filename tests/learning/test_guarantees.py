"""What is said about a learner is true: its guarantee, its error beside a constant's, and how new its test rows are."""

import numpy as np
import pytest
from commands import run, run_json

import lmn_dsl as lmn
from lmn_dsl.io.datasets.examples import as_examples
from lmn_dsl.report.findings import findings

PARITY = "input x[10] output f = XOR(x)"


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (PARITY, {"tree_depth": 2}),
        (PARITY, {"tree_size": 100}),
        (PARITY, {"monotone": True}),
        (PARITY, {"dnf_width": 9}),
        (PARITY, {"circuit_size": 12, "circuit_depth": 2}),
        (PARITY, {"circuit_size": 9, "circuit_depth": 3}),
        ("input x[10] output f = AND(x)", {"tree_depth": 9}),
        ("input x[10] output f = AND(x)", {"tree_size": 10}),
        ("input x[10] output f = AND(x)", {"dnf_width": 9}),
        ("input x[10] output f = x[0] | AND(x[1:4])", {"dnf_width": 2}),
        ("input x[10] output f = ~x[0]", {"monotone": True}),
    ],
)
def test_no_guarantee_for_a_function_outside_the_class(text, assumed):
    f = lmn.parse(text)
    assert lmn.plan_learning(f, **assumed).guarantee.startswith("none, since the function is not a")
    blind = lmn.plan_learning(10, **assumed)
    assert blind.guarantee.startswith("if the function is a")
    assert lmn.learn_and_test(f, "lmn", plan=blind, samples=100).plan.violation


@pytest.mark.parametrize("seed", range(10))
def test_a_member_is_never_accused(seed):
    tree = lmn.random_tree(8, 3, seed=seed)
    dnf = lmn.random_dnf(9, seed + 1, 3, seed=seed)
    assert lmn.plan_learning(tree, tree_depth=3).violation is None
    assert lmn.plan_learning(tree, tree_size=8).violation is None
    assert lmn.plan_learning(dnf, dnf_width=3).violation is None
    assert lmn.plan_learning(dnf, circuit_size=seed + 2, circuit_depth=2).violation is None


def test_a_class_that_holds_is_preferred():
    plan = lmn.plan_learning(lmn.parse("input x[9] output f = MAJ(x)"), tree_depth=2, monotone=True)
    assert str(plan.assumption) == "a monotone function"
    assert plan.violation is None


def test_examples_can_refute_the_class():
    examples = as_examples(*lmn.sample(lmn.parse(PARITY), 5000))
    result = lmn.learn_and_test(examples, "lmn", plan=lmn.plan_learning(10, tree_depth=1))
    assert result.guaranteed_error is None
    assert "the test error is" in result.plan.violation


def test_the_command_withholds_the_guarantee(examples):
    arguments = "learn", examples / "parity.circ", "--plan", "--tree-depth", 2
    assert "at most 0.1" not in run(*arguments).stdout
    assert "every tree for it has depth" in run_json(*arguments)["violation"]


def test_the_baseline_is_the_best_constant_on_the_test_examples():
    f = lmn.parse("input x[40] output f = x[0] | x[1]")
    test = as_examples(*lmn.sample(f, 500, seed=1))
    result = lmn.learn_and_test(f, samples=300, test=test)
    assert result.baseline_error.value == np.count_nonzero(test.labels == 0) / 500
    assert lmn.learning_curve(f, 50, "lmn", degree=1).baseline_error.value == pytest.approx(0.25, abs=0.01)


def test_a_nearly_constant_function_is_not_counted_as_learned():
    f = lmn.parse("input x[18] output rare = AND(x) output easy = x[0]")
    sentence = findings(lmn.analyze(f, only="learning"))[-1]
    assert "on 1 of them; on 1 more, a constant is already that close" in sentence


def test_rows_that_training_has_seen_are_not_fresh():
    assert not lmn.learn_and_test(lmn.parse(PARITY)).is_test_fresh
    assert lmn.learn_and_test(lmn.parse("input x[40] output f = x[0]"), samples=100).is_test_fresh
    training = as_examples([[0, 0], [0, 1]], [0, 1])
    test = as_examples([[0, 1], [1, 1], [1, 0], [1, 0]], [1, 1, 0, 0])
    assert lmn.learn_and_test(training, test=test).seen_share == 0.25


@pytest.mark.parametrize(
    ("gate", "degree", "empty_up_to"),
    [("XOR(x)", 0, 2), ("MAJ(x)", 1, 2), ("XOR(x[2:]) & x[0] & x[1]", 2, None), ("x[0] ^ OR(x[1:])", 1, None)],
)
def test_an_analysis_estimates_no_empty_top_levels(gate, degree, empty_up_to):
    f = lmn.parse(f"input x[101]  output f = {gate}")
    analysis = lmn.analyze(f, only="learning")
    plan = analysis.outputs["f"].learning.plan
    assert (plan.degree, plan.empty_up_to) == (degree, empty_up_to)
    assert ("the highest within reach" in " ".join(findings(analysis))) == bool(empty_up_to)
