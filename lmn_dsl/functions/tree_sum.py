"""Sums of decision trees, such as forests and boosted models, and the decisions that are taken from them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..base.caching import cached_property
from ..base.text import counted
from ..engine.bits import LANE_BITS, Bytes
from ..engine.terms import Reals
from ..engine.trees import Trees
from .polynomial import Polynomial
from .protocol import Function

_MOST_EXPANSION_SIZE = 1 << 26  # about 1 GB while it is sorted
_WORK_PER_STEP = 2


class TreeSum(Function):
    """A real function that adds up decision trees, as `from_sklearn` returns it for a regressor.

    Its spectrum is exact unless the trees are so deep that their expansion has millions of terms. Its Banzhaf and
    Shapley values are always exact.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> f = lmn.from_sklearn(DecisionTreeRegressor().fit([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 0, 4]), ["a", "b"])
    >>> print(f.as_polynomial())
    1 − a − b + a·b
    """

    def __init__(self, trees: Trees, inputs: tuple[str, ...], divisor: int = 1) -> None:
        self.trees = trees
        self.divisor = divisor  # a forest is the mean of its trees
        self._inputs = inputs

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._inputs

    @property
    def is_real(self) -> bool:
        return True

    @property
    def value_range(self) -> tuple[float, float]:
        """From each tree's least and greatest leaf."""
        trees = self.trees
        least = np.minimum.reduceat(np.where(trees.is_leaf, trees.values, np.inf), trees.roots)
        greatest = np.maximum.reduceat(np.where(trees.is_leaf, trees.values, -np.inf), trees.roots)
        return float(least.sum()) / self.divisor, float(greatest.sum()) / self.divisor

    @property
    def work_per_lane(self) -> int:
        return LANE_BITS * (_WORK_PER_STEP * self.trees.steps + len(self._inputs) // 8)

    def evaluate_rows(self, rows: Bytes) -> Reals:
        return self.trees.evaluate(rows) / self.divisor

    def as_polynomial(self) -> Polynomial | None:
        """The exact expansion, or None if the trees are too deep for it."""
        return self._polynomial

    def __repr__(self) -> str:
        return f"<TreeSum: {counted(len(self._inputs), 'input')}, {int(self.trees.is_leaf.sum()):,} leaves>"

    @cached_property
    def _polynomial(self) -> Polynomial | None:
        if self.trees.expansion_size() > _MOST_EXPANSION_SIZE:
            return None
        return Polynomial.of_terms(replace(self.trees.terms(), scale=self.divisor), self._inputs)


class TreeDecision(Function):
    """A classifier's decision: true where one sum of trees exceeds another."""

    def __init__(self, for_true: TreeSum, for_false: TreeSum, true_wins_ties: bool) -> None:
        self._for_true = for_true
        self._for_false = for_false
        self._true_wins_ties = true_wins_ties

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._for_true.inputs

    @property
    def work_per_lane(self) -> int:
        return self._for_true.work_per_lane + self._for_false.work_per_lane

    def evaluate_rows(self, rows: Bytes) -> NDArray[np.bool_]:
        wins = np.greater_equal if self._true_wins_ties else np.greater
        return np.asarray(wins(self._for_true.evaluate_rows(rows), self._for_false.evaluate_rows(rows)))

    def __repr__(self) -> str:
        return f"<TreeDecision: {counted(len(self.inputs), 'input')}>"
