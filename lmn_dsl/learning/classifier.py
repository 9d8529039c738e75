"""The learners as a scikit-learn classifier."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from ..base.errors import ArgumentError
from ..base.text import listed
from ..functions.frames import as_frame
from . import learn
from .hypothesis import Hypothesis


class FourierClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`learn` as a scikit-learn classifier, for binary features and any classes.

    More than two classes get one hypothesis each, against the rest.

    Parameters
    ----------
    method, degree
        As for `learn`.
    random_state : int, RandomState or None
        The seed, or a generator to draw it from. None draws it from NumPy's global generator.

    Attributes
    ----------
    classes_ : ndarray
    hypotheses_ : list of Hypothesis

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> lmn.FourierClassifier().fit(X, ["same", "other", "other", "same"]).predict([[1, 0]]).tolist()
    ['other']
    """

    def __init__(
        self, method: str = "auto", degree: int | None = None, random_state: int | np.random.RandomState | None = 0
    ) -> None:
        self.method = method
        self.degree = degree
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> FourierClassifier:
        """Learns the classes y from the rows X, and returns this classifier."""
        self._columns = _column_names(X)
        X, y = validate_data(self, X, y, accept_sparse=True)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        names = getattr(self, "feature_names_in_", None)
        wanted = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = int(check_random_state(seed).randint(1 << 31))
        self.hypotheses_: list[Hypothesis] = [
            learn(_dense(X), numbers == each, self.method, self.degree, inputs=names, seed=seed) for each in wanted
        ]
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Positive for the second of two classes, and larger where the hypothesis is surer."""
        check_is_fitted(self)
        rows = self.hypotheses_[0].rows_of(_dense(validate_data(self, X, accept_sparse=True, reset=False)))
        # scikit-learn checks only names that are strings, and only in some libraries' frames.
        if self._columns and _column_names(X) not in (None, self._columns):
            raise ArgumentError(f"X must have the columns that it had in fit, in that order: {listed(self._columns)}")
        scores = np.column_stack([-each.model.evaluate(rows) for each in self.hypotheses_])
        return scores[:, 0] if len(self.hypotheses_) == 1 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row."""
        scores = self.decision_function(X).reshape(-1, len(self.hypotheses_))
        numbers = (scores[:, 0] > 0).astype(np.intp) if len(self.classes_) == 2 else scores.argmax(axis=1)
        return np.asarray(self.classes_[numbers])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _column_names(X: Any) -> tuple[str, ...] | None:
    frame = as_frame(X)
    return None if frame is None else frame.names


def _dense(X: Any) -> Any:
    """One-hot encoders give sparse matrices."""
    return X.toarray() if hasattr(X, "toarray") else X
