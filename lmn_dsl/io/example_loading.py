"""Examples from a file of any format."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arguments import several
from ..base.errors import ArgumentError, ReadError
from ..base.files import FilePath, InputFile
from ..base.names import input_names
from ..base.text import printable
from ..engine.bits import Bytes
from ..functions.protocol import Function
from .datasets.cells import FALSE, ONE, TRUE, Cells
from .datasets.delimited import read_delimited
from .datasets.encoding import BITS, BOOLEANS, SIGNS, Encoding
from .datasets.examples import Examples
from .datasets.matching import input_columns, labelled_columns
from .datasets.npz import read_npz
from .datasets.pla_rows import pla_holds_examples, read_pla_rows
from .datasets.schema import Layout, Schema
from .loading import CIRCUIT_FORMATS, VERILOG_FORMATS

EXAMPLE_FORMATS = ("csv", "tsv", "npz", "pla")
_LEAST_ONE_HOT_ROWS = 10  # in fewer, columns may look like a one-hot group by chance


def holds_examples(file: InputFile) -> bool:
    """Whether `learn` reads this file as examples, and not as a circuit."""
    if file.format == "pla":
        return pla_holds_examples(file.source)
    return file.format in EXAMPLE_FORMATS or file.format not in (*CIRCUIT_FORMATS, *VERILOG_FORMATS)


def load_examples(
    path: FilePath,
    label: str | None = None,
    *,
    ignore: str | Iterable[str] = (),
    like: Examples | Function | None = None,
    real: bool = False,
) -> Examples:
    """Reads labelled examples from CSV, TSV or the like, from `.npz`, or from a `.pla` of type fr.

    Parameters
    ----------
    path : str or path
        The file, which may be gzipped.
    label : str, optional
        The column to predict. By default it is the last. Columns with no header are "1", "2", "3" and so on, which
        become the inputs col1, col2, col3.
    ignore : str or iterable of str
        Columns that are no inputs.
    like : Examples, Hypothesis or Function, optional
        Training data, or what was learned from it. The file is then read with the same columns, label and spelling.
    real : bool
        Whether the labels are real numbers. With `like`, the training data says so.

    Returns
    -------
    Examples

    Raises
    ------
    ReadError
        If a cell is no value, a row is ragged, or the file does not fit `like`. The message gives the place.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "train.csv").write_text("sick,fever,cough\\n1,1,0\\n0,0,1\\n")
    ...     _ = pathlib.Path(folder, "test.csv").write_text("cough;fever;sick\\nno;yes;yes\\n")
    ...     training = lmn.load_examples(f"{folder}/train.csv", "sick")
    ...     test = lmn.load_examples(f"{folder}/test.csv", like=training)
    >>> test.inputs, test.rows.tolist(), test.labels.tolist()
    (('fever', 'cough'), [[1, 0]], [1])
    """
    if like is None:
        return training_examples(read_cells(InputFile.at(path), label), label, ignore, real)
    if several(ignore):
        raise ArgumentError("with `like`, the training data says which columns are ignored")
    return read_examples_like(InputFile.at(path), schema_of(like), label)


def schema_of(source: Any) -> Schema:
    """That of examples or of a hypothesis. Any other function takes 0/1 rows and predicts its only output."""
    schema = getattr(source, "schema", None)
    if isinstance(schema, Schema):
        return schema
    if not isinstance(source, Function):
        raise ArgumentError(f"expected examples, a hypothesis or another function, not a {type(source).__name__}")
    return Schema(source.inputs, source.only_output(), is_real=source.is_real)


def read_cells(file: InputFile, label: str | None, model: Schema | None = None, needs_label: bool = True) -> Cells:
    name = printable(file.name)
    if file.format == "pla":
        return read_pla_rows(file.source, label, needs_label)
    if not holds_examples(file):
        raise ReadError(f"{name} is a circuit, not a file of examples; `lmndsl sample` makes one from it")
    expected = model.inputs if model and model.has_names else ()
    if file.format == "npz":
        return read_npz(file.data, name, label, needs_label, needs_names=bool(expected))
    return read_delimited(file, expected)


def training_examples(cells: Cells, label: str | None, ignore: str | Iterable[str], real: bool = False) -> Examples:
    """The only place where a file is interpreted on its own. What is found becomes the schema."""
    is_label_assumed = cells.label is None and label is None
    label_column = cells.label
    if label_column is None:
        label_column = cells.columns[-1] if label is None else cells.column(label)
    if label_column in cells.unused:
        raise ReadError(f"{cells.file}: column {label_column + 1:,} holds no data, so it cannot be the label")
    ignored = {cells.column(name) for name in several(ignore)}
    if is_label_assumed:
        _require_plausible_label(cells, ignored)
    columns = [at for at in cells.columns if at != label_column and at not in ignored]
    rows, is_signed = cells.bits(columns)
    labels: NDArray[Any]
    if real:
        labels = cells.reals(label_column)
        label_encoding = BITS
    else:
        labels, labels_are_signed = cells.bits([label_column], signed_if_unclear=is_signed)
        label_encoding = _label_encoding(cells, label_column, labels, labels_are_signed)
    places = {column: place for place, column in enumerate(cells.columns)}
    schema = Schema(
        input_names([cells.names[at] for at in columns]),
        cells.names[label_column] if cells.has_names or cells.is_label_apart else None,
        cells.has_names,
        SIGNS if is_signed else BITS,
        label_encoding,
        Layout(len(places), tuple(places[at] for at in columns), places[label_column]),
        real,
    )
    return Examples(schema, rows, labels.ravel(), is_label_assumed)


def read_examples_like(file: InputFile, model: Schema, label: str | None = None) -> Examples:
    """Test examples, read against the schema of the training data."""
    cells = read_cells(file, label, model)
    columns, label_column = labelled_columns(cells, model, label)
    rows = cells.bits(columns, model.row_encoding)[0]
    labels = cells.reals(label_column) if model.is_real else cells.bits([label_column], model.label_encoding)[0]
    return Examples(model, rows, labels.ravel())


def read_rows(file: InputFile, model: Schema) -> Bytes:
    """The bits of a hypothesis's inputs, with one row for each of the file's. The file need have no labels."""
    cells = read_cells(file, None, model, needs_label=False)
    if cells.empty_row:
        raise ReadError(f"{cells.empty_row}: this row is empty, so predictions would not line up with rows; remove it")
    return cells.bits(input_columns(cells, model), model.row_encoding)[0]


def _require_plausible_label(cells: Cells, ignored: set[int]) -> None:
    """Refuses to take the last column for the label where that is evidently not meant."""
    if cells.columns[-1] in ignored:
        raise ReadError(f"{cells.file}: its last column is ignored, so name the label, with --label")
    if cells.has_names or len(cells.codes) < _LEAST_ONE_HOT_ROWS:
        return
    ones = np.zeros(len(cells.codes), np.uint8)
    for size, column in enumerate(reversed(cells.columns[1:]), 1):
        ones += np.isin(cells.codes[:, column], (ONE, TRUE))
        if ones.max() > 1 or (size == 1 and ones.min() == ones.max()):
            return
        if ones.all():
            raise ReadError(
                f"{cells.file}: it has no header, and its last {size:,} columns are a one-hot group, so the last is "
                "unlikely to be the label. Give the label's column by its number, as in --label 1"
            )


def _label_encoding(cells: Cells, column: int, labels: Bytes, is_signed: bool) -> Encoding:
    """With the file's own texts for false and true."""
    usual = SIGNS if is_signed else BOOLEANS if cells.codes[0, column] in (FALSE, TRUE) else BITS
    texts = list(usual.texts)
    for bit in (0, 1):
        rows = np.flatnonzero(labels == bit)
        if len(rows):
            texts[bit] = cells.locate(int(rows[0]), column)[1]
    return usual._replace(texts=(texts[0], texts[1]))
