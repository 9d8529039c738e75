"""What a learner returns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from ..base.arguments import proper_fraction, whole_number
from ..base.caching import cached_property
from ..base.display import Displayed
from ..base.errors import ArgumentError, LimitError
from ..base.files import FilePath, InputFile, format_of, path_text
from ..base.names import FreshNames
from ..base.quantity import DEFAULT_CONFIDENCE, Quantity
from ..base.stopping import Interruptible
from ..base.text import counted
from ..base.writing import OutputFile, canonical_format
from ..engine.bits import Bytes
from ..functions.circuit import Circuit
from ..functions.frames import rows_for
from ..functions.polynomial import Polynomial
from ..functions.protocol import Function, as_boolean
from ..io.datasets.examples import Examples, as_labels, labels_like, rows_like
from ..io.saving import WRITERS, save_to
from .expansion import Expansion
from .score import Score
from .storage import HypothesisFields, hypothesis_json, read_fields

_TERMS_SHOWN = 10
_MOST_PRODUCTS_SHOWN = 1 << 12


@dataclass(frozen=True, eq=False)
class Hypothesis(HypothesisFields, Function, Interruptible, Displayed):
    """What a learner returns. It is a `Function` like any other: Boolean, or real if its labels were.

    Attributes
    ----------
    method : str
        The method that was asked for.
    learners : tuple of str
        What it is made of, such as "a decision tree", which tests single inputs. Several are added up.
    schema : Schema
        The columns and the spelling of the training data, against which all later data is read.
    queries : int or None
        The number of rows that it asked an oracle about.

    Examples
    --------
    >>> h = lmn.learn([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], inputs=["a", "b"])
    >>> h.coefficients, h.predict([[1, 0], [1, 1]]).tolist()
    ({('a', 'b'): 1.0}, [1, 0])
    """

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, in the order of a row's columns."""
        return self.schema.inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        """The label's name, or else f."""
        return (FreshNames(self.inputs).claim(self.label or "f"),)

    @property
    def is_real(self) -> bool:
        """Whether it predicts real numbers."""
        return self.schema.is_real

    @cached_property
    def polynomial(self) -> Polynomial:
        """The hypothesis multiplied out. A Boolean one is true where this is negative, and a real one equals it.

        Raises
        ------
        LimitError
            Unless `is_expanded`. So do `degree`, `coefficients` and `largest_terms`.
        """
        if not self.is_expanded:
            other = "" if self.stand_in_terms is None else "; its `stand_in` is a polynomial that only resembles it"
            raise LimitError(f"this hypothesis, {self.kind}, has too many terms to be written as a polynomial{other}")
        return Polynomial.of_terms(self._expansion.terms(), self.inputs)

    @property
    def is_expanded(self) -> bool:
        """Whether it has a `polynomial`. Deep trees and counts on many inputs can have astronomically many terms."""
        return self._expansion.is_affordable

    @property
    def stand_in(self) -> Polynomial | None:
        """Where it has no `polynomial`, one that `learn` fitted to the same examples, which may predict otherwise."""
        return None if self.stand_in_terms is None else Polynomial.of_terms(self.stand_in_terms, self.inputs)

    @property
    def is_short(self) -> bool:
        """Whether its polynomial is a fair way to show it: it was learned as one, or multiplies out to a few terms."""
        return self._expansion.products <= _MOST_PRODUCTS_SHOWN

    @property
    def has_input_names(self) -> bool:
        """Whether the training data named its columns."""
        return self.schema.has_names

    @property
    def label(self) -> str | None:
        """The name of what it predicts, where that had one."""
        return self.schema.label

    @property
    def degree(self) -> int:
        """The degree of the polynomial."""
        return self.polynomial.degree

    @property
    def coefficients(self) -> dict[tuple[str, ...], float]:
        """The weight of each set of inputs, smaller sets first."""
        return self.polynomial.coefficients

    def largest_terms(self, count: int = _TERMS_SHOWN) -> dict[tuple[str, ...], float]:
        """So many of the coefficients, the largest in magnitude first."""
        return largest_terms(self.polynomial, whole_number("count", count))

    def predict(self, X: Any) -> NDArray[Any]:
        """Labels, spelled as in training, for rows that are spelled as in training. Named columns go by name."""
        values = self.evaluate_rows(self.rows_of(X))
        return values if self.is_real else self.schema.label_encoding.encode(values)

    def error(self, X: Any, y: Any = None, *, confidence: float = DEFAULT_CONFIDENCE) -> Quantity:
        """The share of these examples that it gets wrong or, for real labels, its squared error as a share of their
        variance. The interval holds if they played no part in learning.
        """
        predicted = self.evaluate_rows(self.rows_of(X))
        if isinstance(X, Examples) and y is None:
            labels = labels_like(X, self.schema)
        else:
            given = as_labels(y)
            if given.shape != predicted.shape:
                raise ArgumentError(f"y must have shape {predicted.shape}, not {given.shape}")
            labels = self.schema.decode_labels(given, "y")
        return Score.of(predicted, labels, proper_fraction("confidence", confidence)).error

    def circuit(self) -> Circuit:
        """The same function as gates. One that was learned with `max_gates` has at most so many ANDs as AIGER."""
        as_boolean(self)
        return self._circuit

    def __invert__(self) -> Hypothesis:
        """The hypothesis that predicts the other label on every row."""
        as_boolean(self)
        stand_in = self.stand_in_terms and self.stand_in_terms.negated()
        return replace(self, model=self.model.negation(), stand_in_terms=stand_in)

    def __and__(self, other: Function | int) -> Circuit:
        """As for its `circuit`. ``|`` and ``^`` work alike."""
        return self.circuit() & other

    def __or__(self, other: Function | int) -> Circuit:
        return self.circuit() | other

    def __xor__(self, other: Function | int) -> Circuit:
        return self.circuit() ^ other

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def save(self, path: FilePath) -> tuple[str, ...]:
        """As JSON, which `load_hypothesis` reads; or as a circuit, if the extension is one that `lmn.save` writes.

        A failure leaves an existing file whole. Returns notes on any names that a circuit's format made it change.
        """
        return save_hypothesis(self, hypothesis_target(path))

    @property
    def kind(self) -> str:
        """What it is made of, in words."""
        return " plus ".join(self.learners)

    @property
    def summary(self) -> str:
        """Its kind and its size."""
        gates = len(self.model.gates)
        size = counted(gates, "gate") if gates else counted(self.model.terms.term_count, "term")
        return f"{self.kind}, of {size}"

    def __str__(self) -> str:
        if not self.is_short:
            return self.summary
        text = self.polynomial.text(most=_TERMS_SHOWN)
        return text if self.is_real else f"sign({text})"

    def __repr__(self) -> str:
        if not self.is_short:
            return f"<Hypothesis: inputs {len(self.inputs):,}, {self.summary}>"
        return f"<Hypothesis: inputs {len(self.inputs):,}, degree {self.degree}, terms {self.polynomial.term_count:,}>"

    def as_circuit(self) -> Circuit | None:
        """Its `circuit`, unless it is real."""
        return None if self.is_real else self._circuit

    def as_polynomial(self) -> Polynomial | None:
        """The terms of a real hypothesis, unless they are too many."""
        return self.polynomial if self.is_real and self.is_expanded else None

    @cached_property
    def _circuit(self) -> Circuit:
        return Circuit(self.model.network(self.inputs, self.only_output()))

    @cached_property
    def _expansion(self) -> Expansion:
        return Expansion(self.model)

    def evaluate_rows(self, rows: Bytes) -> NDArray[Any]:
        """The values on checked 0/1 rows."""
        values = self.model.evaluate(rows)
        return values if self.is_real else values < 0

    def rows_of(self, X: Any) -> Bytes:
        """Data that is spelled as in training, as 0/1 rows with one column for each input."""
        if isinstance(X, Examples):
            return rows_like(X, self.schema)
        rows, columns = rows_for(X, self)
        return self.schema.row_encoding.decode(rows, "X", columns)


def largest_terms(polynomial: Polynomial, count: int = _TERMS_SHOWN) -> dict[tuple[str, ...], float]:
    terms = polynomial.terms
    names = polynomial.inputs
    return {tuple(names[at] for at in members): weight / terms.scale for members, weight in terms.largest(count)}


def hypothesis_target(path: FilePath, sources: Iterable[str | None] = ()) -> OutputFile:
    """A circuit's file if the extension says so, and otherwise JSON."""
    chosen = canonical_format(format_of(path_text(path), None))
    return OutputFile.checked(path, chosen if chosen in WRITERS else "json", sources)


def save_hypothesis(hypothesis: Hypothesis, target: OutputFile) -> tuple[str, ...]:
    if target.format in WRITERS:
        return save_to(hypothesis, target)
    target.write(hypothesis_json(hypothesis).encode())
    return ()


def load_hypothesis(path: FilePath) -> Hypothesis:
    """Reads what `Hypothesis.save` or `lmndsl learn --save` wrote, in this release or any earlier one.

    Parameters
    ----------
    path : str or path
        The JSON file.

    Returns
    -------
    Hypothesis

    Raises
    ------
    ReadError
        If the file is no hypothesis, is damaged, or needs a later release.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = lmn.learn([[0], [1]], [1, 0]).save(f"{folder}/h.json")
    ...     lmn.load_hypothesis(f"{folder}/h.json").predict([[0]]).tolist()
    [1]
    """
    return read_hypothesis(InputFile.at(path))


def read_hypothesis(file: InputFile) -> Hypothesis:
    return Hypothesis(**vars(read_fields(file)))
