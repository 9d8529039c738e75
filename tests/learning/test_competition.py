"""Each learner wins where it should, and the old cliffs are gone."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import lmn_dsl as lmn
from lmn_dsl.engine import LEAF
from lmn_dsl.learning.features import Features
from lmn_dsl.learning.sample import Sample
from lmn_dsl.learning.trees import Grower, TreeGrowth

MULTIPLEXER = "input s[5], d[32] output f = OR(d[i] & (sum(2**k * s[k] for k in range(5)) == i) for i in range(32))"
COMPOUND = "a tree with AND or XOR tests"


def error(h, f):
    return h.error(*lmn.sample(f, 5000, seed=99)).value


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("input x[40] output f = sum(x) % 3 == 1", "a function of a count"),
        ("input x[40] output f = XOR(x)", "a function of a count"),
        ("input x[30] output f = sum(x[:9]) + sum(~x[i] for i in range(9, 15)) > 8", "a function of a count"),
        ("input x[24] output f = OR(x[3 * i] & ~x[3 * i + 1] & x[3 * i + 2] for i in range(8))", COMPOUND),
        (MULTIPLEXER, "a decision tree"),
    ],
)
def test_the_fitting_kind_wins(text, kind):
    f = lmn.parse(text)
    h = lmn.learn(*lmn.sample(f, 4000))
    assert h.kind == kind
    assert error(h, f) == 0


@pytest.mark.slow
def test_deep_trees_from_few_examples():
    f = lmn.random_tree(50, 6)
    assert error(lmn.learn(*lmn.sample(f, 5000)), f) < 0.15


@pytest.mark.slow
@pytest.mark.parametrize(("noise", "most"), [(0, 0.1), (0.1, 0.21)])
def test_thirty_rows(noise, most):
    f = lmn.parse("input x[20] output f = x[11] & x[5] | x[17]")
    assert np.mean([error(lmn.learn(*lmn.sample(f, 30, seed, noise=noise)), f) for seed in range(6)]) < most


@pytest.mark.slow
def test_weak_evidence_in_thousands_of_columns():
    random = np.random.default_rng(0)
    y = random.random(2500) < 0.5
    X = (random.random((2500, 4001)) < random.uniform(0.45, 0.55, 4001)) ^ y[:, None]
    assert lmn.learn(X[:2000], y[:2000]).error(X[2000:], y[2000:]).value < 0.03


def test_a_tree_is_written_as_one():
    f = lmn.parse("input a, b, c, d output f = if b then ~a else c & d")
    circuit = lmn.learn(*lmn.sample(f, 500), method="tree", inputs=f.inputs).circuit()
    assert circuit.truth_table() == f.truth_table()
    assert "tree f =" in circuit.to_circ()
    assert circuit.structure.circuit_class.name == "decision tree"


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize(("degree", "kind"), [(None, COMPOUND), (8, "a decision tree")])
def test_only_a_tree_of_single_inputs_is_called_a_decision_tree(real, degree, kind, tmp_path):
    X, y = lmn.sample(lmn.parse("input x[5], y[5] output f = XOR(x & y)"), 900)
    h = lmn.learn(X, y.astype(int), method="tree", degree=degree, real=real)
    assert h.kind == kind
    replace(h, learners=("a decision tree",)).save(tmp_path / "h.json")  # as 0.3.0 named both
    assert lmn.load_hypothesis(tmp_path / "h.json").kind == kind


def test_the_degree_of_a_tree_is_its_depth():
    h = lmn.learn(*lmn.sample(lmn.random_dnf(12, 5, 3), 600), method="tree", degree=3)
    assert h.circuit().structure.circuit_class.tree.depth <= 3


@pytest.mark.parametrize("inputs", [5, 64, 150])
def test_the_kernel_splits_as_cart_does(instruction_set, inputs):
    random = np.random.default_rng(inputs)
    X = (random.random((1500, inputs)) < 0.4).view(np.uint8)
    y = (X[:, -1] & X[:, 2] | X[:, 0] & ~X[:, -2] & 1) ^ (random.random(1500) < 0.1)
    sample = Sample.of(X, y)
    tree, leaves = Grower(Features(inputs), [], [sample], TreeGrowth(8, 3)).grow(sample.targets, np.ones(1500), 0)
    theirs = DecisionTreeClassifier(max_depth=3).fit(X, y)
    assert (tree.children[leaves] == LEAF).all()
    assert (tree.gradients / tree.hessians)[leaves] == pytest.approx(1 - 2 * theirs.predict_proba(X)[:, 1])
