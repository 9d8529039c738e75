"""Ensembles of scikit-learn, against their own predictions."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, tree

import lmn_dsl as lmn
from lmn_dsl.engine.trees import Trees
from lmn_dsl.functions.tree_sum import TreeSum

INPUTS = 7
ROWS = np.array(list(itertools.product((0, 1), repeat=INPUTS)))[:, ::-1]
RANDOM = np.random.default_rng(0)
X = RANDOM.integers(0, 2, (150, INPUTS))
TARGET = 3 * X[:, 0] * X[:, 1] - 2 * (X[:, 2] ^ X[:, 3]) + RANDOM.normal(size=len(X))
MIXED = np.column_stack([1 - 2 * X[:, 0], X[:, 1:]])
WITH_GAPS = np.where((np.arange(INPUTS) == 2) & (RANDOM.random(X.shape) < 0.3), np.nan, X)
REGRESSORS = [
    tree.DecisionTreeRegressor(),
    ensemble.RandomForestRegressor(7),
    ensemble.ExtraTreesRegressor(5),
    ensemble.GradientBoostingRegressor(n_estimators=10),
    ensemble.GradientBoostingRegressor(n_estimators=5, init="zero", loss="huber"),
    ensemble.HistGradientBoostingRegressor(max_iter=10, min_samples_leaf=3),
]
CLASSIFIERS = [
    ensemble.RandomForestClassifier(6),  # an even number, so that there are ties
    ensemble.ExtraTreesClassifier(4),
    ensemble.GradientBoostingClassifier(n_estimators=10),
    ensemble.GradientBoostingClassifier(n_estimators=10, loss="exponential"),
    ensemble.HistGradientBoostingClassifier(max_iter=10, min_samples_leaf=3),
]


class Cautious(ensemble.RandomForestClassifier):
    def predict_proba(self, X):
        return super().predict_proba(X) * [3, 1]


class Shifted(tree.DecisionTreeRegressor):
    def predict(self, X):
        return super().predict(X) + 1


def spelled(rows, signed):
    return 1 - 2 * rows if signed else rows


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("model", REGRESSORS, ids=lambda model: type(model).__name__)
def test_a_regressor_and_its_expansion_equal_its_predictions(model, signed):
    model.set_params(random_state=0).fit(spelled(X, signed), TARGET)
    predicted = model.predict(spelled(ROWS, signed))
    f = lmn.from_sklearn(model, X=spelled(X, signed))
    assert f.evaluate(ROWS).tolist() == predicted.tolist()
    assert f.as_polynomial().evaluate(ROWS) == pytest.approx(predicted, abs=1e-12)


@pytest.mark.parametrize("labels", [("no", "yes"), (1, -1)])
@pytest.mark.parametrize("model", CLASSIFIERS, ids=lambda model: type(model).__name__)
def test_a_classifier_is_its_decision(model, labels):
    model.set_params(random_state=0).fit(X, np.array(labels)[(TARGET > 0).astype(int)])
    assert list(lmn.from_sklearn(model, signed=False).truth_table()) == (model.predict(ROWS) == labels[1]).tolist()


def test_feature_names_are_kept_and_the_degree_is_at_most_the_depth():
    frame = pd.DataFrame(X.astype(bool), columns=list("abcdefg"))
    f = lmn.from_sklearn(ensemble.HistGradientBoostingRegressor(max_iter=20, max_depth=2).fit(frame, TARGET))
    assert f.inputs == tuple("abcdefg")
    assert lmn.spectrum(f).degree == 2
    assert lmn.spectrum(f).method == "exact"


@pytest.mark.parametrize("rows", [X, MIXED, RANDOM.random(X.shape), RANDOM.normal(0, 0.05, X.shape)])
def test_random_thresholds_prove_nothing(rows):
    model = ensemble.ExtraTreesRegressor(20, random_state=0).fit(rows, TARGET)
    with pytest.raises(lmn.ArgumentError, match="training data"):
        lmn.from_sklearn(model)
    if rows is not X:
        with pytest.raises(lmn.ArgumentError, match="every value must be 0 or 1"):
            lmn.from_sklearn(model, X=rows)
        with pytest.raises(lmn.ArgumentError, match=r"not all 0/1|twice on one path"):
            lmn.from_sklearn(model, signed=False)


def test_names_are_not_mixed_up():
    frame = pd.DataFrame(X, columns=list("abcdefg"))
    model = ensemble.ExtraTreesRegressor(2).fit(frame, TARGET)
    assert lmn.from_sklearn(model, list("ABCDEFG"), X=frame).inputs[0] == "A"
    assert lmn.from_sklearn(model, X=frame.assign(target=TARGET).iloc[:, ::-1]).inputs == tuple("abcdefg")
    with pytest.raises(lmn.ArgumentError, match="would call 'a' 'b'"):
        lmn.from_sklearn(model, list("bacdefg"), X=frame)


@pytest.mark.parametrize(("other", "is_true"), [(0, True), (-1, False)])
def test_a_constant_target_is_spelled_like_the_others(other, is_true):
    model = tree.DecisionTreeClassifier().fit([[0], [1]], [[1, 1], [1, other]])
    assert list(lmn.from_sklearn(model)["y[0]"].truth_table()) == [is_true] * 2


def test_a_tree_may_ask_an_input_twice():
    twice = Trees.of_nodes([5], [0, 0, 0, 0, 0], [1, -1, 3, -1, -1], [2, -1, 4, -1, -1], [0, 5, 0, 100, 1])
    assert TreeSum(twice, ("a",)).as_polynomial() == lmn.Polynomial({(): 3, "a": 2})


@pytest.mark.parametrize(
    ("model", "rows", "target", "message"),
    [
        (ensemble.RandomForestRegressor(2), 3 * X, TARGET, "neither all 0/1"),
        (ensemble.RandomForestRegressor(2), X, X[:, :2], "2 targets"),
        (ensemble.HistGradientBoostingClassifier(max_iter=2), X, X[:, 0] + X[:, 1], "has 3"),
        (ensemble.HistGradientBoostingRegressor(max_iter=2, loss="poisson"), X, abs(TARGET), "no sum of trees"),
        (ensemble.HistGradientBoostingRegressor(max_iter=2, categorical_features=[3]), X, TARGET, "categorical"),
        (ensemble.GradientBoostingRegressor(n_estimators=2, init=linear_model.Ridge()), X, TARGET, "no sum of trees"),
        (linear_model.Ridge(), X, TARGET, "feeds it only 0 and 1"),
        (ensemble.RandomForestRegressor(2), MIXED, TARGET, r"at 0.5 and 'x\[0\]' at 0,"),
        (tree.DecisionTreeRegressor(), X * [1, 1, 1, 1, 1, 1, -3], TARGET, r"splits 'x\[6\]' at -1.5"),
        (tree.DecisionTreeRegressor(), WITH_GAPS, TARGET, r"NaN\) in 'x\[2\]'"),
        (ensemble.ExtraTreesRegressor(9, random_state=0), WITH_GAPS, TARGET, r"NaN\) in 'x\[2\]'"),
        (ensemble.HistGradientBoostingRegressor(max_iter=2), WITH_GAPS, np.isnan(WITH_GAPS[:, 2]), "NaN"),
        (tree.DecisionTreeClassifier(), X, np.ones(len(X), int), "the one class 1"),
        (Cautious(3), X, TARGET > 0, "its own `predict_proba`"),
        (Shifted(), X, TARGET, "its own `predict`"),
    ],
)
def test_what_is_no_sum_of_binary_trees_is_refused(model, rows, target, message):
    with pytest.raises(lmn.ArgumentError, match=message):
        lmn.from_sklearn(model.fit(rows, target))
