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
from .feature_spelling import Splits, is_data_signed, is_signed

_LEAF = -1
_NODES_CHECKED_FOR_REPEATS = 1 << 12  # a continuous feature is split twice long before
_AS_ORACLE = (
    "lmn.Oracle(model.predict, names) takes any model, but an oracle feeds it only 0 and 1, so that says nothing of "
    "features with other values"
)
# Those that scikit-learn's `predict` passes through.
_PREDICTING_METHODS = (
    "predict",
    "predict_proba",
    "decision_function",
    "_raw_predict",
    "_raw_predict_init",
    "_predict_iterations",
    "_preprocess_X",
    "_validate_X_predict",
)


class _Nodes(NamedTuple):
    """Those of one tree after another. A row goes left where its feature is at most the threshold."""

    sizes: list[int]  # of the trees, each of which numbers its own nodes
    features: NDArray[np.integer]
    thresholds: Reals
    lefts: NDArray[np.integer]
    rights: NDArray[np.integer]
    values: Reals  # a column for each class of a forest, and else one
    is_random: bool = False  # of the thresholds

    @staticmethod
    def of(estimators: Sequence[Any], factor: float = 1.0) -> "_Nodes":
        trees = [estimator.tree_ for estimator in estimators]
        return _Nodes(
            [tree.node_count for tree in trees],
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.children_left for tree in trees]),
            np.concatenate([tree.children_right for tree in trees]),
            factor * np.concatenate([tree.value for tree in trees])[:, 0],
            any(estimator.splitter != "best" for estimator in estimators),
        )

    def splits(self, names: tuple[str, ...]) -> Splits:
        is_split = self.lefts != _LEAF
        return Splits(self.features[is_split], self.thresholds[is_split], self.is_random, names)

    def feature_split_twice(self) -> int | None:
        """One that a path of the first tree asks about twice, which no bit would need."""
        asked_above: dict[int, frozenset[int]] = {0: frozenset()}
        for node in range(min(self.sizes[0], _NODES_CHECKED_FOR_REPEATS)):  # children come after their parent
            if self.lefts[node] != _LEAF:
                feature = int(self.features[node])
                if feature in asked_above[node]:
                    return feature
                asked_above[self.lefts[node]] = asked_above[self.rights[node]] = asked_above[node] | {feature}
        return None


class _Ensemble(NamedTuple):
    nodes: _Nodes
    baseline: float | None = None  # where boosting starts. A forest has none, and takes the mean of its trees
    second_wins_ties: bool = False  # of two classes


def from_sklearn(
    classifier: Any, inputs: Iterable[str] | None = None, *, signed: bool | None = None, X: Any = None
) -> Function:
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
        Random thresholds, as extra trees have them, tell nothing, so such a model needs this or `X`.
    X : array or data frame, optional
        The training data, which are checked to be all 0/1 or all ±1.

    Returns
    -------
    Function
        A real `TreeSum` for a regressor, and a Boolean function for a classifier. A single classification tree is a
        `Circuit`, and may have more than two classes, which then get an output each.

    Raises
    ------
    ArgumentError
        If the model is of another kind or has a `predict` of its own, or if its features were not bits, or are not
        known to have been.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> tree = DecisionTreeClassifier().fit([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 0, 1])
    >>> list(lmn.from_sklearn(tree).truth_table())
    [False, False, False, True]
    """
    model = classifier
    ensemble = _ensemble_of(model)
    names = _names(model, inputs)
    signed = is_signed(ensemble.nodes.splits(names), signed if X is None else is_data_signed(model, X, signed))
    if ensemble.nodes.is_random and (repeated := ensemble.nodes.feature_split_twice()) is not None:
        raise ArgumentError(
            f"the model splits {quoted(names[repeated])} twice on one path, so that feature had more than two values, "
            "or missing ones (NaN), and is no bit"
        )
    if hasattr(model, "tree_") and hasattr(model, "classes_"):
        return _tree_circuit(model, names, signed)
    if getattr(model, "n_outputs_", 1) > 1:
        raise ArgumentError(f"this model predicts {model.n_outputs_:,} targets, and a function has one; fit each apart")
    if not hasattr(model, "classes_"):
        return _tree_sum(ensemble, 0, names, signed)
    return _decision(ensemble, model.classes_.tolist(), names, signed)


def _names(model: Any, inputs: Iterable[str] | None) -> tuple[str, ...]:
    fitted = getattr(model, "feature_names_in_", None)
    names = input_names(fitted if inputs is None else inputs, model.n_features_in_)
    if fitted is not None:
        known = set(fitted)
        for name, own in zip(names, fitted, strict=True):
            if name != own and name in known:
                raise ArgumentError(
                    f"`inputs` renames the features in their order, and would call {quoted(own)} {quoted(name)}, which "
                    "is another feature; leave it out to keep the names that the model was fitted with"
                )
    return names


def _ensemble_of(model: Any) -> _Ensemble:
    kinds = {kind.__name__ for kind in type(model).__mro__ if _is_sklearns(kind)}
    is_forest = bool(kinds & {"ForestClassifier", "ForestRegressor"})
    if not (is_forest or kinds & {"BaseDecisionTree", "BaseGradientBoosting", "BaseHistGradientBoosting"}):
        raise ArgumentError(
            "expected a fitted tree, random forest or gradient boosting of scikit-learn, not this "
            f"{type(model).__name__}; {_AS_ORACLE}"
        )
    if not hasattr(model, "n_features_in_"):
        raise ArgumentError(f"this {type(model).__name__} has not been fitted yet")
    _require_plain([model, *model.estimators_] if is_forest else [model])
    if "BaseHistGradientBoosting" in kinds:
        return _boosted_on_histograms(model)
    if "BaseGradientBoosting" in kinds:
        return _boosted(model)
    return _Ensemble(_Nodes.of(model.estimators_ if is_forest else [model]))


def _is_sklearns(kind: type) -> bool:
    return kind.__module__.startswith("sklearn.")


def _require_plain(estimators: Iterable[Any]) -> None:
    """Refuses what does not predict by comparing features with its trees' thresholds."""
    for estimator in estimators:
        owners = [estimator, *(kind for kind in type(estimator).__mro__ if not _is_sklearns(kind))]
        for method in _PREDICTING_METHODS:
            if any(method in vars(owner) for owner in owners):
                raise ArgumentError(
                    f"this {type(estimator).__name__} has its own `{method}`, so its trees do not tell what it "
                    f"predicts; {_AS_ORACLE}"
                )
        is_categorical = getattr(estimator, "is_categorical_", None)
        if is_categorical is not None and is_categorical.any():
            raise ArgumentError(
                "this model has categorical features; fit it to columns of 0 and 1, or of Booleans, with "
                "categorical_features=None"
            )


def _boosted(model: Any) -> _Ensemble:
    if model.init not in (None, "zero"):
        raise ArgumentError(f"this model starts from another estimator, so it is no sum of trees; {_AS_ORACLE}")
    baseline = model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32))  # noqa: SLF001 - it has no public form
    nodes = _Nodes.of(model.estimators_.ravel(), model.learning_rate)
    return _Ensemble(nodes, float(baseline[0, 0]), second_wins_ties=True)


def _boosted_on_histograms(model: Any) -> _Ensemble:
    """scikit-learn has no public way to these trees."""
    if not hasattr(model, "classes_") and type(model._loss.link).__name__ != "IdentityLink":  # noqa: SLF001
        raise ArgumentError(f"with the loss {model.loss!r} the prediction is no sum of trees; {_AS_ORACLE}")
    trees = [stage[0].nodes for stage in model._predictors]  # noqa: SLF001
    rows = np.concatenate(trees)
    lefts = np.where(rows["is_leaf"], _LEAF, rows["left"].astype(np.int64))
    sizes = list(map(len, trees))
    nodes = _Nodes(sizes, rows["feature_idx"], rows["num_threshold"], lefts, rows["right"], rows["value"][:, None])
    return _Ensemble(nodes, float(model._baseline_prediction[0, 0]))  # noqa: SLF001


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
        features = "1 - 2 * X" if signed else "X"
        raise ArgumentError(
            f"a Boolean function has two classes, and this ensemble has {len(labels):,}; for one of them, use "
            f"lmn.Oracle(lambda X: model.predict({features}) == {labels[0]!r}, names)"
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


def _true_class(labels: list[Any], beside: Sequence[Any] = ()) -> int:
    """Its place among one or two labels. `beside` has the labels of all targets, which are spelled alike."""
    if len(labels) == 2:
        return 0 if labels == [-1, 1] else 1
    (label,) = labels
    if label is True or label == -1:
        return 0
    if label == 0:
        return 1
    if label == 1 and set(beside) in ({0, 1}, {-1, 1}):
        return 0 if 0 in beside else 1
    raise ArgumentError(
        f"this tree was fitted to the one class {label!r}, and nothing tells whether that is true or false; fit it to "
        "Booleans, or to both classes"
    )


def _tree_circuit(classifier: Any, names: tuple[str, ...], signed: bool) -> Circuit:
    tree = classifier.tree_
    builder = NetworkBuilder(names)
    ports = builder.first_inputs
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
    targets = [classifier.classes_] if tree.n_outputs == 1 else classifier.classes_
    all_labels = np.concatenate(targets).tolist()
    for target, classes in enumerate(targets):
        stem = "f" if tree.n_outputs == 1 else element_name("y", target)
        labels = classes.tolist()
        winners = tree.value[:, target, : len(labels)].argmax(axis=1)
        if len(labels) > 2:
            wanted = {f"{stem}={label}": at for at, label in enumerate(labels)}
        else:
            wanted = {stem: _true_class(labels, all_labels)}
        wires |= {fresh.claim(name): root_for((winners == at).tolist()) for name, at in wanted.items()}
    return Circuit(builder.finish(wires, wires, trees=wires))
