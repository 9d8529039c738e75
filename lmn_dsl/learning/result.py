"""What runs of a learner came to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..base.display import Displayed
from ..base.quantity import Quantity
from ..base.stopping import Interruptible
from .hypothesis import Hypothesis
from .planning import Plan
from .score import Score

_MOST_SEEN_IF_FRESH = 0.05
_NEARLY_A_COIN = 0.45


@dataclass(frozen=True, repr=False)
class LearningResult(Interruptible, Displayed):
    """A hypothesis, and how it did on test examples. `learn_and_test` returns one.

    Attributes
    ----------
    hypothesis : Hypothesis
    samples : int
        The examples learned from, or the queries made.
    seen_share : float
        The share of the test rows that were also among those for training. For a function it is an estimate.
    plan : Plan or None
        What the low-degree algorithm followed.
    weight_left_out, estimation_error : Quantity or None
        For the low-degree algorithm on a known function, the two parts of E[(f - g)^2].
    guaranteed_error : float or None
        The theorem's bound, where all its hypotheses are met. For given examples it assumes the plan's class.
    non_uniformity : str or None
        How given examples are visibly not uniform, if they are.
    and_gates : int or None
        The size of the hypothesis as AIGER, where `max_gates` limited it.
    practical : LearningResult or None
        In an analysis, a run of the default's quicker learners, on the same test examples.

    Examples
    --------
    >>> result = lmn.learn_and_test(lmn.parse("input x[30]  output f = x[0] & x[1]"), samples=500)
    >>> result.test_error.value, round(result.baseline_error.value, 2), result.beats_constant
    (0.0, 0.25, True)
    """

    hypothesis: Hypothesis
    samples: int
    score: Score
    seen_share: float
    plan: Plan | None = None
    weight_left_out: Quantity | None = None
    estimation_error: Quantity | None = None
    guaranteed_error: float | None = None
    non_uniformity: str | None = None
    and_gates: int | None = None
    practical: LearningResult | None = None

    @property
    def test_samples(self) -> int:
        """The number of test examples, or of all rows where the error is exact."""
        return self.score.examples

    @property
    def test_error(self) -> Quantity:
        """The exact error on a function that is small enough to tabulate, and else that on unseen test examples."""
        return self.score.error

    @property
    def is_error_exact(self) -> bool:
        """Whether the test covered every row, each with its probability."""
        return self.test_error.method == "exact"

    @property
    def baseline_error(self) -> Quantity:
        """The error of the best constant on the same test examples."""
        return self.score.baseline_error

    @property
    def beats_constant(self) -> bool:
        """Whether the error is below the best constant's by more than both intervals."""
        return self.test_error.high < self.baseline_error.low

    @property
    def has_failed(self) -> bool:
        """Whether the hypothesis is surely not much better than a coin or, for real labels, than their mean."""
        return self.test_error.low > (2 * _NEARLY_A_COIN if self.hypothesis.is_real else _NEARLY_A_COIN)

    @property
    def is_test_fresh(self) -> bool:
        """Whether next to none of the test rows were among those for training."""
        return self.seen_share <= _MOST_SEEN_IF_FRESH

    def __repr__(self) -> str:
        hypothesis = self.hypothesis
        size = f"degree {hypothesis.degree}" if hypothesis.is_short else hypothesis.summary
        learned = f"{hypothesis.method}, {size}, samples {self.samples:,}"
        return f"<LearningResult: {learned}, test error {self.test_error}, a constant's {self.baseline_error}>"


class CurvePoint(NamedTuple):
    """The test error after so many examples.

    Attributes
    ----------
    samples : int
        The examples learned from.
    error : Quantity
        The error on the test examples.

    Examples
    --------
    >>> samples, error = lmn.learning_curve(lmn.parse("input a, b  output f = a ^ b"), 100)[0]
    >>> samples, error.value
    (100, 0.0)
    """

    samples: int
    error: Quantity


class LearningCurve(tuple[CurvePoint, ...], Interruptible):
    """A tuple of points, all measured on one test set. `learning_curve` returns one.

    Attributes
    ----------
    baseline_error : Quantity
        The error of the best constant on that test set.

    Examples
    --------
    >>> curve = lmn.learning_curve(lmn.parse("input a, b  output f = a ^ b"), [50, 100])
    >>> len(curve), round(curve.baseline_error.value, 1)
    (2, 0.5)
    """

    baseline_error: Quantity

    @staticmethod
    def of(points: Iterable[CurvePoint], baseline_error: Quantity) -> LearningCurve:
        """The curve through these points."""
        curve = LearningCurve(points)
        curve.baseline_error = baseline_error
        return curve
