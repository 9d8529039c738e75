"""Examples from a file of any format."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..arguments import several
from ..errors import ArgumentError, ReadError
from ..evaluation.bits import Bytes
from ..files import FilePath, decode, path_text, read_bytes
from ..formats import pla
from ..names import input_names, look_up, printable
from .cells import FALSE, TRUE, Cells
from .delimited import read_delimited
from .encoding import BITS, SIGNS, Encoding
from .examples import Columns, Examples, match_columns
from .npz import read_npz
from .pla_rows import read_pla_rows

_CIRCUIT_SUFFIXES = (".circ", ".bench", ".aag", ".aig", ".blif", ".cnf", ".truth", ".v")


def holds_examples(name: str) -> bool:
    """Whether `learn` reads this file as examples, and not as a circuit."""
    suffix = Path(name).suffix.lower()
    if suffix == ".pla":
        return pla.parse_pla(decode(read_bytes(name), name)).type in ("fr", "fdr")
    return suffix not in _CIRCUIT_SUFFIXES


def load_examples(path: FilePath, label: str | None = None, *, ignore: str | Iterable[str] = ()) -> Examples:
    """From CSV, TSV or the like, `.npz`, or a `.pla` of type fr. The label is the last column, unless one is named.

    A file with no header names its columns 1, 2, 3 and so on.
    """
    cells = read_cells(path_text(path), label, needs_label=True)
    label_column = _label_column(cells, label)
    ignored = {_column(cells, name) for name in several(ignore)}
    columns = [at for at in range(cells.row_numbers, cells.width) if at != label_column and at not in ignored]
    names = tuple(cells.names[at] for at in columns) if cells.names else None
    return _examples(cells, columns, label_column, names, BITS, None)


def load_examples_like(path: FilePath, model: Columns, label: str | None = None) -> Examples:
    """Further examples, with their columns in the order of `model`."""
    cells = read_cells(path_text(path), label, needs_label=True)
    is_named_alike = label is None and cells.label is None and model.label in (cells.names or ())
    label_column = _label_column(cells, model.label if is_named_alike else label)
    columns = _input_columns(cells, model, label_column)
    return _examples(cells, columns, label_column, model.inputs, model.row_encoding, model.label_encoding)


def load_rows(path: FilePath, model: Columns) -> Bytes:
    """The bits of a hypothesis's inputs. The file need have no labels."""
    cells = read_cells(path_text(path), None, needs_label=False)
    has_label = cells.width - cells.row_numbers == len(model.inputs) + 1
    label_column = cells.width - 1 if has_label else None
    if has_label and model.label in (cells.names or ()):
        label_column = _column(cells, model.label)
    return cells.bits(_input_columns(cells, model, label_column), model.row_encoding.is_signed)[0]


def read_cells(name: str, label: str | None, needs_label: bool) -> Cells:
    suffix, data = Path(name).suffix.lower(), read_bytes(name)
    if suffix in _CIRCUIT_SUFFIXES:
        raise ReadError(f"{printable(name)} is a circuit, not a file of examples; `lmndsl sample` makes one from it")
    if suffix == ".npz":
        return read_npz(data, printable(name), label, needs_label)
    source = decode(data, name)
    return read_pla_rows(source, label, needs_label) if suffix == ".pla" else read_delimited(source)


def _column(cells: Cells, name: object) -> int:
    names = cells.names or [str(number) for number in range(1, cells.width + 1)]
    return look_up(name, {each: at for at, each in enumerate(names)}, "column")


def _label_column(cells: Cells, label: str | None) -> int:
    return cells.label if cells.label is not None else cells.width - 1 if label is None else _column(cells, label)


def _input_columns(cells: Cells, model: Columns, label_column: int | None) -> list[int]:
    others = [at for at in range(cells.row_numbers, cells.width) if at != label_column]
    try:
        if cells.names and model.go_by_name(cells.names):
            return match_columns(model.inputs, cells.names)
        if len(others) != len(model.inputs):
            raise ArgumentError(f"it has {cells.width:,} columns, which does not fit {len(model.inputs):,} inputs")
    except ArgumentError as error:
        raise ReadError(f"{cells.file}: {error}") from None
    return others


def _examples(
    cells: Cells,
    columns: list[int],
    label: int,
    names: tuple[str, ...] | None,
    rows_like: Encoding,
    labels_like: Encoding | None,
) -> Examples:
    if label in columns:
        raise ReadError(f"{cells.file}: the last column is an input; name the column that holds the label")
    rows, is_signed = cells.bits(columns, rows_like.is_signed)
    labels, labels_are_signed = cells.bits([label], labels_like.is_signed if labels_like else is_signed)
    usual = SIGNS if labels_are_signed else BITS
    if cells.codes[0, label] in (FALSE, TRUE):
        usual = Encoding.of(np.zeros(0, np.bool_))
    texts = [
        cells.locate(int((labels == bit).argmax()), label)[1].strip() if (labels == bit).any() else usual.texts[bit]
        for bit in (0, 1)
    ]
    name = cells.label_name or (cells.names[label] if cells.names else None)
    encodings = SIGNS if is_signed else BITS, usual._replace(texts=(texts[0], texts[1]))
    return Examples(
        Columns(input_names(names, len(columns)), name, names is not None, *encodings), rows, labels.ravel()
    )
