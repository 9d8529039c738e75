"""A least-squares fit over chosen parities, which can take in further ones and drop idle ones."""

from typing import NamedTuple

import numpy as np

from ..base.blas import scipy_linalg
from ..engine.bits import Words, count_ones
from ..engine.terms import Reals, Terms, padded_rows
from ..fourier.parts.base import Members
from .features import SCALE, terms_of
from .sample import Sample, products, sliced

_REAL_SCALE = 1 << 36  # weights are rounded, so that the machine's own rounding does not show
_NEWTON_STEPS = 6
_NEWTON_PROGRESS = 0.995
_STEP_SHARES = 0.5 ** np.arange(8)
_LEAST_NEW_LENGTH = 0.5  # squared, of what a parity adds to the span of the others
_LEAST_VARIANCE = 1e-9


class Loss(NamedTuple):
    """With `by_margin`, an example stops counting once its value is past its label: the squared hinge loss. That
    spends no terms on flattening a threshold, but its weights are no longer Fourier coefficients.
    """

    by_margin: bool
    ridge: float


SQUARES = Loss(False, 1e-8)
MARGINS = Loss(True, 2.0)


class Regression:
    """The first set is the empty one, and always stays."""

    def __init__(self, sample: Sample, sets: list[Members], loss: Loss, weights: Reals | None = None) -> None:
        self.sample = sample
        self.sets = sets
        self.loss = loss
        self.weights = np.zeros(len(sets)) if weights is None else weights
        self._parities = sample.parities(sets)
        self._values = sample.values(self._parities, self.weights)
        self._refit()

    @property
    def residual(self) -> Reals:
        return self._residual_of(self._values)

    @property
    def variance(self) -> float:
        freedom = max(self._counted - len(self.sets), self._counted / 2, 1)
        return float(np.square(self.residual).sum()) / freedom

    @property
    def is_perfect(self) -> bool:
        return self.variance < _LEAST_VARIANCE

    @property
    def terms(self) -> Terms:
        return terms_of(padded_rows(self.sets), self.weights, self.sample.is_real)

    def weightiest_first(self) -> list[Members]:
        return [self.sets[at] for at in np.argsort(-np.abs(self.weights), kind="stable")]

    def extend(self, candidates: dict[Members, float], most: int, least_profit: float) -> list[float]:
        """Forward selection by orthogonal least squares: adds, one by one, the candidate that explains the most beyond
        the sets so far, less its cost. Returns the profit of each, in variances.
        """
        if not candidates:
            return []
        sets = list(candidates)
        costs = np.array(list(candidates.values()))
        parities = self.sample.parities(sets)
        masked = parities & self._mask
        across = self._products(self._parities & self._mask, masked)
        sums = self._target_sums(masked) - self.weights @ across
        explained = scipy_linalg().solve_triangular(self._factor, across, lower=True, check_finite=False)
        lengths = self._counted - np.square(explained).sum(axis=0)
        directions = np.empty((most, len(sets)))  # Gram-Schmidt: each candidate's part along each picked one
        variance = self.variance
        picked: dict[int, float] = {}
        for count in range(most):
            gains = sums**2 / (np.abs(lengths) + self.loss.ridge) / variance
            profits = np.where(lengths > _LEAST_NEW_LENGTH, gains - costs, -np.inf)
            best = int(np.argmax(np.round(profits, 6)))
            if not profits[best] > least_profit:
                break
            row = self._products(masked[best : best + 1], masked)[0] - explained[:, best] @ explained
            length = np.sqrt(lengths[best] + self.loss.ridge)
            directions[count] = (row - directions[:count, best] @ directions[:count]) / length
            sums = sums - directions[count] * sums[best] / length
            lengths = lengths - directions[count] ** 2
            lengths[best] = 0
            picked[best] = float(profits[best])
        if picked:
            self.sets = self.sets + [sets[at] for at in picked]
            self._parities = np.vstack([self._parities, parities[list(picked)]])
            self.weights = np.concatenate([self.weights, np.zeros(len(picked))])
            self._refit()
        return list(picked.values())

    def prune(self, least_gain: float) -> None:
        """Backward elimination: drops the sets that the others could replace at a loss of under so many variances."""
        inverse = scipy_linalg().cho_solve((self._factor, True), np.eye(len(self.sets)), check_finite=False)
        weights = self.weights
        diagonal = inverse.diagonal()
        kept = np.ones(len(self.sets), np.bool_)
        removed = np.empty_like(inverse)  # the inverse of the kept sets' Gram matrix lacks these rows' outer products
        least_loss = least_gain * max(self.variance, _LEAST_VARIANCE)
        for count in range(len(self.sets)):
            losses = np.where(kept, weights**2 / np.where(kept, diagonal, 1) / least_loss, np.inf)
            losses[0] = np.inf
            worst = int(np.argmin(np.round(losses, 6)))
            if losses[worst] >= 1:
                break
            removed[count] = (inverse[worst] - removed[:count, worst] @ removed[:count]) / np.sqrt(diagonal[worst])
            weights = weights - removed[count] * weights[worst] / removed[count, worst]
            diagonal = diagonal - removed[count] ** 2
            kept[worst] = False
        if not kept.all():
            self.sets = [members for members, keep in zip(self.sets, kept, strict=True) if keep]
            self._parities = self._parities[kept]
            self.weights = weights[kept]
            if self.loss.by_margin:
                self._values = self.sample.values(self._parities, self.weights)
            self._refit()

    def _refit(self) -> None:
        if self.loss.by_margin:
            self._descend()
        else:
            self.weights = self._solve(np.ones(self.sample.size, np.bool_))
        scale = _REAL_SCALE if self.sample.is_real else SCALE
        self.weights = np.rint(self.weights * scale) / scale
        self._values = self.sample.values(self._parities, self.weights)

    def _solve(self, counts: np.typing.NDArray[np.bool_]) -> Reals:
        """Ridge regression on the examples that count, by the normal equations."""
        self._mask = sliced(counts)
        self._counted = count_ones(self._mask)
        masked = self._parities & self._mask
        gram = self._products(masked, masked) + self.loss.ridge * np.eye(len(masked))
        self._factor = scipy_linalg().cholesky(gram, lower=True, check_finite=False)
        return np.asarray(scipy_linalg().cho_solve((self._factor, True), self._target_sums(masked), check_finite=False))

    def _descend(self) -> None:
        """Keerthi and DeCoste's finite Newton method: solve on the examples that count, and step as far as helps."""
        for _ in range(_NEWTON_STEPS):
            goal = self._solve(self._values * self.sample.targets < 1)
            goal_values = self.sample.values(self._parities, goal)
            before = self._objective(self.weights, self._values)
            for share in _STEP_SHARES:
                weights = self.weights + share * (goal - self.weights)
                values = self._values + share * (goal_values - self._values)
                after = self._objective(weights, values)
                if after <= before:
                    self.weights = weights
                    self._values = values
                    break
            if after > _NEWTON_PROGRESS * before:
                break

    def _residual_of(self, values: Reals) -> Reals:
        targets = self.sample.targets
        return np.maximum(1 - values * targets, 0) * targets if self.loss.by_margin else targets - values

    def _objective(self, weights: Reals, values: Reals) -> float:
        return float(np.square(self._residual_of(values)).sum() + self.loss.ridge * np.square(weights).sum())

    def _target_sums(self, masked: Words) -> Reals:
        digits, weights = self.sample.target_digits
        return self._products(masked, digits & self._mask) @ weights

    def _products(self, rows: Words, others: Words) -> Reals:
        return products(rows, others, self._counted)
