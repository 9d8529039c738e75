"""Labelled examples, and making them from arrays and data frames."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.errors import ArgumentError
from ...base.lookup import look_up
from ...base.names import input_names
from ...base.text import quoted
from ...engine.bits import Bytes
from ...functions.frames import as_frame, as_numbers, as_unnamed_rows, match_columns, require_width
from .encoding import BITS, Encoding
from .schema import Layout, Schema

_HOW_TO_MATCH = "load_examples(path, like=hypothesis) reads a file as the training data was read"


@dataclass(frozen=True, eq=False, repr=False)
class Examples:
    """Labelled examples. `load_examples` returns them, and `len` and slices work.

    Attributes
    ----------
    schema : Schema
        Their columns, and how the data spelled its values.
    rows, labels : ndarray
        Zeros and ones, however the data spelled them. Real labels are floats.
    is_label_assumed : bool
        Whether the label is the last column only because none was named.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "votes.csv")
    ...     _ = path.write_text("a,b,passed\\nyes,no,no\\nyes,yes,yes\\n")
    ...     examples = lmn.load_examples(path)
    >>> len(examples), examples.rows.tolist(), examples[1:].labels.tolist()
    (2, [[1, 0], [1, 1]], [1])
    """

    schema: Schema
    rows: Bytes
    labels: NDArray[Any]
    is_label_assumed: bool = False

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, in the order of the rows' columns."""
        return self.schema.inputs

    @property
    def label(self) -> str | None:
        """The name of the label, where it has one."""
        return self.schema.label

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, chosen: slice | NDArray[Any]) -> Examples:
        """Some of the examples."""
        return replace(self, rows=np.ascontiguousarray(self.rows[chosen]), labels=self.labels[chosen].copy())

    def __repr__(self) -> str:
        return f"<Examples: {len(self):,} of {len(self.inputs):,} inputs>"


def as_examples(X: Any, y: Any, inputs: Iterable[str] | None = None, real: bool = False) -> Examples:
    """From examples; from rows and labels; or from a data frame and the name of its label."""
    if isinstance(X, Examples) and y is None:
        if real and not X.schema.is_real:
            raise ArgumentError("the labels of these examples were read as bits; load them with real=True")
        if inputs is None:
            return X
        return replace(X, schema=X.schema._replace(inputs=_renamed(X.inputs, inputs), has_names=True))
    if y is None:
        raise ArgumentError("the labels y are missing; only what load_examples returns brings its own")
    frame = as_frame(X)
    label = getattr(y, "name", None)
    names = None
    layout = None
    if frame is None:
        rows = as_unnamed_rows(X)
    else:
        columns = list(range(len(frame.names)))
        if isinstance(y, str):
            label = y
            label_column = look_up(label, dict(zip(frame.names, columns, strict=True)), "column")
            y = frame.column(label_column)
            columns.remove(label_column)
            layout = Layout(len(frame.names), tuple(columns), label_column)
        rows = frame.rows(columns)
        names = tuple(frame.names[at] for at in columns) if frame.has_names else None
    labels = as_labels(y)
    if rows.ndim != 2 or labels.shape != rows.shape[:1] or not len(labels):
        raise ArgumentError(
            f"X must have shape (m, n) and y shape (m,), with m at least 1, not {rows.shape} and {labels.shape}"
        )
    given = names if inputs is None else _renamed(names, inputs) if names else inputs
    schema = Schema(
        input_names(given, rows.shape[1]),
        label if isinstance(label, str) and label else None,
        has_names=given is not None,
        row_encoding=Encoding.of(rows),
        label_encoding=BITS if real else Encoding.of(labels),
        layout=layout,
        is_real=real,
    )
    return Examples(schema, schema.row_encoding.decode(rows, "X", names), schema.decode_labels(labels, "y"))


def _renamed(columns: tuple[str, ...], inputs: Iterable[str]) -> tuple[str, ...]:
    names = input_names(inputs, len(columns))
    taken = set(columns)
    for column, name in zip(columns, names, strict=True):
        if name != column and name in taken:
            raise ArgumentError(
                f"inputs renames the columns in order, and would give {quoted(column)} the name of the column "
                f"{quoted(name)}; put the columns in that order, or leave inputs out"
            )
    return names


def as_labels(y: Any) -> NDArray[Any]:
    """A single column counts as a vector."""
    frame = as_frame(y)
    labels = as_numbers(y, "y") if frame is None else frame.rows(range(len(frame.names)))
    return labels[:, 0] if labels.shape[1:] == (1,) else labels


def rows_like(examples: Examples, model: Schema) -> Bytes:
    """The rows of examples that were read on their own, with the model's inputs as columns."""
    own = examples.schema
    _require_same_spelling("inputs", own.row_encoding, model.row_encoding)
    if own.has_names and model.goes_by_name(own.inputs):
        if own.inputs == model.inputs:
            return examples.rows
        return examples.rows.take(match_columns(model.inputs, own.inputs), axis=1)
    if own.layout and model.layout and own.layout.width == model.layout.width and own.layout != model.layout:
        raise ArgumentError(f"these examples take other columns as inputs than training did; {_HOW_TO_MATCH}")
    return require_width(examples.rows, len(model.inputs))


def labels_like(examples: Examples, model: Schema) -> NDArray[Any]:
    """The labels of examples that were read on their own, if they are what the model predicts."""
    if examples.schema.is_real != model.is_real:
        raise ArgumentError(f"only one of these examples and the hypothesis has real labels; {_HOW_TO_MATCH}")
    _require_same_spelling("labels", examples.schema.label_encoding, model.label_encoding)
    found = examples.label
    if examples.is_label_assumed and found and model.label and found.casefold() != model.label.casefold():
        raise ArgumentError(
            f"the label of these examples is their last column, {quoted(found)}, and the hypothesis predicts "
            f"{quoted(model.label)}. Name the label when you load them; or {_HOW_TO_MATCH}"
        )
    return examples.labels


def _require_same_spelling(what: str, found: Encoding, wanted: Encoding) -> None:
    if found.is_signed != wanted.is_signed:
        raise ArgumentError(
            f"the {what} of these examples are {found.words}, and those in training were {wanted.words}"
        )
