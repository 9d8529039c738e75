"""Fitted scikit-learn trees and ensembles of trees, as functions of their binary features."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.errors import ArgumentError
from ..base.names import FreshNames, element_name, input_names
from ..base.text import quoted
from ..engine.terms import Reals
from ..engine.trees import Trees
from ..functions.circuit import Circuit
from ..functions.protocol import Function
from ..functions.tree_sum import TreeDecision, TreeSum
from ..network.builder import NetworkBuilder

_LEAF = -1
_TELLING_SPLITS = 40  # so many random splits of ±1 features are all positive once in 10^12 times
_AS_ORACLE = "any model can still be analysed by its answers, as lmn.Oracle(model.predict, names)"


class _Nodes(NamedTuple):
    """Those of one tree after another. A row goes left where its feature is at most the threshold."""

    sizes: list[int]  # of the trees, each of which numbers its own nodes
    features: NDArray[np.integer]
    thresholds: Reals
    lefts: NDArray[np.integer]
    rights: NDArray[np.integer]
    values: Reals  # a column for each class of a forest, and else one

    @staticmethod
    def of(estimators: Iterable[Any], factor: float = 1.0) -> "_Nodes":
        trees = [estimator.tree_ for estimator in estimators]
        return _Nodes(
            [tree.node_count for tree in trees],
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.children_left for tree in trees]),
            np.concatenate([tree.children_right for tree in trees]),
            factor * np.concatenate([tree.value for tree in trees])[:, 0],
        )


class _Ensemble(NamedTuple):
    nodes: _Nodes
    baseline: float | None = None  # where boosting starts. A forest has none, and takes the mean of its trees
    second_wins_ties: bool = False  # of two classes


def from_sklearn(classifier: Any, inputs: Iterable[str] | None = None, *, signed: bool | None = None) -> Function:
    """A fitted scikit-learn tree, forest or boosted model over binary features, as a function that equals `predict`.

    Of two classes the second is true, except that of -1 and 1 it is -1.

    Parameters
    ----------
    classifier : estimator
        A classifier or a regressor: a decision tree, a random forest, extra trees, or either kind of gradient boosting.
    inputs : iterable of str, optional
        Names for the features, if not those that it was fitted with.
    signed : bool, optional
        Whether the features were ±1, where -1 is true, and not 0/1. By default the thresholds tell which.

    Returns
    -------
    Function
        A real `TreeSum` for a regressor, and a Boolean function for a classifier. A single classification tree is a
        `Circuit`, and may have more than two classes, which then get an output each.

    Raises
    ------
    ArgumentError
        If the model is of another kind, its features were not binary, or the thresholds fit both spellings and
        `signed` is not given.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> tree = DecisionTreeClassifier().fit([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 0, 1])
    >>> list(lmn.from_sklearn(tree).truth_table())
    [False, False, False, True]
    """
    model = classifier
    ensemble = _ensemble_of(model)
    names = input_names(getattr(model, "feature_names_in_", None) if inputs is None else inputs, model.n_features_in_)
    is_random = getattr(getattr(model, "estimator_", model), "splitter", "best") == "random"
    is_signed = _is_signed(ensemble.nodes, names, is_random, signed)
    if hasattr(model, "tree_") and hasattr(model, "classes_"):
        return _tree_circuit(model, names, is_signed)
    if getattr(model, "n_outputs_", 1) > 1:
        raise ArgumentError(f"this model predicts {model.n_outputs_:,} targets, and a function has one; fit each apart")
    if not hasattr(model, "classes_"):
        return _tree_sum(ensemble, 0, names, is_signed)
    return _decision(ensemble, model.classes_.tolist(), names, is_signed)


def _ensemble_of(model: Any) -> _Ensemble:
    kinds = {kind.__name__ for kind in type(model).__mro__}
    if hasattr(model, "n_features_in_"):
        if "BaseDecisionTree" in kinds:
            return _Ensemble(_Nodes.of([model]))
        if kinds & {"ForestClassifier", "ForestRegressor"}:
            return _Ensemble(_Nodes.of(model.estimators_))
        if "BaseGradientBoosting" in kinds:
            return _boosted(model)
        if "BaseHistGradientBoosting" in kinds:
            return _boosted_on_histograms(model)
    raise ArgumentError(
        f"expected a fitted tree, random forest or gradient boosting of scikit-learn, not this {type(model).__name__}; "
        f"{_AS_ORACLE}"
    )


def _boosted(model: Any) -> _Ensemble:
    if model.init not in (None, "zero"):
        raise ArgumentError(f"this model starts from another estimator, so it is no sum of trees; {_AS_ORACLE}")
    baseline = model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32))  # noqa: SLF001 - it has no public form
    nodes = _Nodes.of(model.estimators_.ravel(), model.learning_rate)
    return _Ensemble(nodes, float(baseline[0, 0]), second_wins_ties=True)


def _boosted_on_histograms(model: Any) -> _Ensemble:
    """scikit-learn has no public way to these trees."""
    if model.loss in ("poisson", "gamma"):
        raise ArgumentError(f"with the loss {model.loss!r} the prediction is no sum of trees; {_AS_ORACLE}")
    if model.is_categorical_ is not None:
        raise ArgumentError("this model has categorical features; fit it to columns of 0 and 1, or of Booleans")
    trees = [stage[0].nodes for stage in model._predictors]  # noqa: SLF001
    rows = np.concatenate(trees)
    lefts = np.where(rows["is_leaf"], _LEAF, rows["left"].astype(np.int64))
    sizes = list(map(len, trees))
    nodes = _Nodes(sizes, rows["feature_idx"], rows["num_threshold"], lefts, rows["right"], rows["value"][:, None])
    return _Ensemble(nodes, float(model._baseline_prediction[0, 0]))  # noqa: SLF001


def _is_signed(nodes: _Nodes, names: Sequence[str], is_random: bool, signed: bool | None) -> bool:
    """Whether the features were ±1. Thresholds that fit no binary features are refused."""
    thresholds = nodes.thresholds[nodes.lefts != _LEAF]
    if signed is None:
        signed = bool((thresholds <= 0).any())
        if is_random and not signed and 0 < len(thresholds) < _TELLING_SPLITS and (thresholds < 1).all():
            raise ArgumentError(
                "this tree's random thresholds fit both 0/1 and ±1 features; pass signed=False for 0/1, "
                "or signed=True for ±1"
            )
    # The best split of two values lies half way between them. A random one lies anywhere between.
    lowest = -1 if signed else 0
    fits = (lowest <= thresholds) & (thresholds < 1) if is_random else thresholds == (lowest + 1) / 2
    if not fits.all():
        features = nodes.features[nodes.lefts != _LEAF]
        split = fits.argmin()
        raise ArgumentError(
            f"the tree splits {quoted(names[features[split]])} at {thresholds[split]:g}, so its features are "
            "neither all 0/1 nor all ±1"
        )
    return signed


def _tree_sum(ensemble: _Ensemble, column: int, names: tuple[str, ...], signed: bool) -> TreeSum:
    nodes = ensemble.nodes
    rights = np.where(nodes.lefts == _LEAF, _LEAF, nodes.rights.astype(np.intp))
    if_zero, if_one = (rights, nodes.lefts) if signed else (nodes.lefts, rights)
    total = Trees.of_nodes(nodes.sizes, nodes.features, if_zero, if_one, nodes.values[:, column])
    if ensemble.baseline is None:
        return TreeSum(total, names, divisor=len(nodes.sizes))
    return TreeSum(Trees.joined([Trees.constant(ensemble.baseline), total]), names)


def _decision(ensemble: _Ensemble, labels: list[Any], names: tuple[str, ...], signed: bool) -> TreeDecision:
    if len(labels) != 2:
        raise ArgumentError(
            f"a Boolean function has two classes, and this ensemble has {len(labels):,}; for one of them, use "
            f"lmn.Oracle(lambda X: model.predict(X) == {labels[0]!r}, names)"
        )
    if ensemble.baseline is None:
        first = _tree_sum(ensemble, 0, names, signed)
        second = _tree_sum(ensemble, 1, names, signed)
    else:
        first = TreeSum(Trees.constant(0), names)
        second = _tree_sum(ensemble, 0, names, signed)
    if _true_class(labels):
        return TreeDecision(second, first, ensemble.second_wins_ties)
    return TreeDecision(first, second, not ensemble.second_wins_ties)


def _true_class(labels: list[Any]) -> int:
    return 0 if labels in ([-1, 1], [-1], [1]) else 1


def _tree_circuit(classifier: Any, names: tuple[str, ...], signed: bool) -> Circuit:
    tree = classifier.tree_
    builder = NetworkBuilder()
    ports = list(map(builder.add_input, names))
    fresh = FreshNames(names)
    splits = np.flatnonzero(tree.children_left != _LEAF)
    lefts = tree.children_left.tolist()
    rights = tree.children_right.tolist()
    features = tree.feature.tolist()

    def root_for(is_true: list[bool]) -> int:
        literals = list(map(int, is_true))
        for node in reversed(splits.tolist()):  # children come after their parent
            low = literals[lefts[node]]
            high = literals[rights[node]]
            literals[node] = builder.decision(ports[features[node]], *((low, high) if signed else (high, low)))
        return literals[0]

    wires: dict[str, int] = {}
    for target, classes in enumerate([classifier.classes_] if tree.n_outputs == 1 else classifier.classes_):
        stem = "f" if tree.n_outputs == 1 else element_name("y", target)
        labels = classes.tolist()
        winners = tree.value[:, target, : len(labels)].argmax(axis=1)
        if len(labels) > 2:
            wanted = {f"{stem}={label}": at for at, label in enumerate(labels)}
        else:
            wanted = {stem: _true_class(labels)}
        wires |= {fresh.claim(name): root_for((winners == at).tolist()) for name, at in wanted.items()}
    return Circuit(builder.finish(wires, wires, trees=wires))
