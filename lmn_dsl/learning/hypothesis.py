"""What a learner returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike, NDArray

from ..evaluation.bits import as_rows
from .encoding import Encoding
from .polynomial import Polynomial


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The sign of a polynomial."""

    inputs: tuple[str, ...]
    _polynomial: Polynomial
    _row_encoding: Encoding
    _label_encoding: Encoding

    @property
    def degree(self) -> int:
        return max(size for size, level in enumerate(self._polynomial.levels) if len(level.weights))

    @cached_property
    def coefficients(self) -> dict[tuple[str, ...], float]:
        """The estimate for each set of inputs, smaller sets first."""
        return {
            tuple(self.inputs[position] for position in members): weight
            for sets, weights in self._polynomial.levels
            for members, weight in zip(sets.tolist(), (weights / self._polynomial.scale).tolist(), strict=True)
        }

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Labels, spelled as in training, for rows that are spelled as in training."""
        rows = as_rows(X, len(self.inputs), self._row_encoding.false, self._row_encoding.true)
        return self._label_encoding.encode(self._polynomial.predict(rows))

    def __repr__(self) -> str:
        terms = self._polynomial.term_count
        return f"<Hypothesis: inputs {len(self.inputs):,}, degree {self.degree}, terms {terms:,}>"
