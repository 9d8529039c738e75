"""What a learner returns."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike, NDArray

from ..evaluation.bits import as_rows
from ..fourier.polynomial import Polynomial
from .encoding import Encoding


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The sign of a polynomial."""

    polynomial: Polynomial
    _row_encoding: Encoding
    _label_encoding: Encoding

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.polynomial.inputs

    @property
    def degree(self) -> int:
        return self.polynomial.degree

    @property
    def coefficients(self) -> dict[tuple[str, ...], float]:
        """The estimate for each set of inputs, smaller sets first."""
        return self.polynomial.coefficients

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Labels, spelled as in training, for rows that are spelled as in training."""
        rows = as_rows(X, len(self.inputs), self._row_encoding.false, self._row_encoding.true)
        return self._label_encoding.encode(self.polynomial._terms.predict(rows))

    def __repr__(self) -> str:
        terms = self.polynomial.term_count
        return f"<Hypothesis: inputs {len(self.inputs):,}, degree {self.degree}, terms {terms:,}>"
