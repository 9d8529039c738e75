"""Rows as users hold them: arrays, lists, and the data frames of any library, whose columns go by name."""

import re
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from numbers import Real
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..base.errors import ArgumentError
from ..base.lookup import nearest
from ..base.names import distinct
from ..base.text import listed, quoted, shorten
from ..engine.bits import as_array

LARGEST_VALUE = 1e100  # so that no sum of squares overflows
REAL_SPELLING = f"a number of at most {LARGEST_VALUE}"
_NUMBERED = re.compile(r"(?:column_)?(0|[1-9][0-9]{0,8})")  # as pandas and polars call columns that have no names
_NAME_ATTRIBUTES = ("columns", "column_names", "colnames", "dims", "keys", "_fields")


class NamedInputs(Protocol):
    @property
    def inputs(self) -> tuple[str, ...]: ...

    @property
    def has_input_names(self) -> bool: ...


class ColumnFrame(NamedTuple):
    names: tuple[str, ...]
    table: Any  # a narwhals DataFrame

    @property
    def has_names(self) -> bool:
        """Not where the library has merely numbered the columns."""
        return list(self.table.columns) != list(range(len(self.names)))

    def column(self, position: int) -> NDArray[Any]:
        series = self.table.get_column(self.table.columns[position])
        name = f"column {quoted(self.names[position])}"
        _require_plain_column(series.to_native(), name)
        return as_numbers(series.to_numpy(), name)

    def rows(self, positions: Sequence[int]) -> NDArray[Any]:
        if not positions:
            return np.zeros((len(self.table), 0), np.uint8)
        return np.stack([self.column(position) for position in positions]).T


def as_frame(X: Any) -> ColumnFrame | None:
    """A data frame of pandas, polars, pyarrow or the like, collected if it is lazy. None for anything else."""
    if isinstance(X, np.ndarray | list | tuple):
        return None
    import narwhals as nw  # slow to import

    try:
        table = nw.from_native(X, pass_through=True)
        is_arrow_stream = hasattr(X, "__arrow_c_stream__") and hasattr(X, "schema")  # such as a RecordBatch
        if table is X and is_arrow_stream and find_spec("pyarrow"):
            table = nw.from_arrow(X, backend="pyarrow")
    except nw.exceptions.DuplicateError:
        raise ArgumentError("the data frame has two columns with one name; rename one") from None
    if isinstance(table, nw.LazyFrame):
        table = table.collect()
    if not isinstance(table, nw.DataFrame):
        return None
    return ColumnFrame(tuple(distinct([str(name) for name in table.columns])), table)


def as_unnamed_rows(X: Any) -> NDArray[Any]:
    """Of what is no data frame. If it has names all the same, they must not be dropped."""
    first_row = X[0] if isinstance(X, list | tuple) and X else None
    for each in (X, first_row):
        has_fields = getattr(getattr(each, "dtype", None), "names", None)
        if has_fields or any(hasattr(each, attribute) for attribute in _NAME_ATTRIBUTES):
            raise ArgumentError(
                f"X has names, in a {type(each).__name__}, and they are matched only in a data frame; make one of it, "
                "or pass a plain array to go by position"
            )
    return as_numbers(X, "X")


def rows_for(X: Any, f: NamedInputs) -> tuple[NDArray[Any], Sequence[str] | None]:
    """Numbers with one column for each input, and the names of those columns if they had any."""
    inputs = f.inputs
    frame = as_frame(X)
    if frame is None:
        return require_width(as_unnamed_rows(X), len(inputs)), None
    positions = _positions_in(frame, inputs, f.has_input_names)
    return require_width(frame.rows(positions), len(inputs)), [frame.names[at] for at in positions]


def _positions_in(frame: ColumnFrame, inputs: Sequence[str], are_named: bool) -> Sequence[int]:
    if shares_a_name(inputs, frame.names) or (are_named and frame.has_names):
        return match_columns(inputs, frame.names)
    # One side has only numbers, so the column with the number i is input i.
    numbers = [int(found[1]) for found in map(_NUMBERED.fullmatch, frame.names) if found]
    if sorted(numbers) != list(range(len(frame.names))):
        raise ArgumentError(
            f"the columns {listed([quoted(name) for name in frame.names], 4)} cannot be matched by name, since the "
            "inputs were given no names. Name the inputs, or pass X.to_numpy() to go by position"
        )
    return sorted(range(len(numbers)), key=numbers.__getitem__)


def require_width(rows: NDArray[Any], width: int) -> NDArray[Any]:
    if rows.ndim != 2 or rows.shape[1] != width:
        raise ArgumentError(
            f"X must have shape (m, {width}), one row per example and one column per input, not {rows.shape}"
        )
    return rows


def shares_a_name(inputs: Sequence[str], columns: Sequence[str]) -> bool:
    return not set(map(str.casefold, inputs)).isdisjoint(map(str.casefold, columns))


def match_columns(wanted: Sequence[str], present: Sequence[str]) -> list[int]:
    """By exact name, or else in any letter case where that leaves no doubt."""
    wanted_counts = Counter(name.casefold() for name in wanted)
    present_counts = Counter(name.casefold() for name in present)
    exact = {name: at for at, name in enumerate(present)}
    folded = {name.casefold(): at for at, name in enumerate(present)}
    places = {}
    for name in wanted:
        key = name.casefold()
        if name in exact:
            places[name] = exact[name]
        elif wanted_counts[key] == present_counts[key] == 1:
            places[name] = folded[key]
    missing = [name for name in wanted if name not in places]
    if missing:
        hint = nearest(missing[0], set(present).difference(wanted))
        raise ArgumentError(f"there is no column for {listed([quoted(name) for name in missing], 4)}{hint}")
    return [places[name] for name in wanted]


def as_numbers(values: Any, name: str) -> NDArray[Any]:
    """A numeric array. Where there is none, the error names the first row or cell at fault."""
    _require_plain_column(values, name)
    try:
        return as_array(values, name)
    except ArgumentError:
        _require_rectangular(values, name)
        cells: NDArray[Any] = np.ma.filled(np.ma.asarray(values, object), "missing")
    for where, cell in np.ndenumerate(cells):
        if not isinstance(cell, Real | np.bool_):
            place = f"{name}[{', '.join(map(str, where))}]" if where else name
            raise ArgumentError(f"{place} is {shorten(repr(cell))}, but every value must be a number or a Boolean")
    return as_array(cells.tolist(), name)


def as_reals(numbers: NDArray[Any], name: str) -> NDArray[np.float64]:
    reals = numbers.astype(np.float64)
    is_number = np.abs(reals) <= LARGEST_VALUE
    if not is_number.all():
        at = int(is_number.argmin())
        raise ArgumentError(f"{name}[{at}] is {reals.flat[at]}, but every value must be {REAL_SPELLING}")
    return reals


def _require_plain_column(column: Any, name: str) -> None:
    """Of pyarrow or polars. NumPy would fill in the nulls of a dictionary, and spread nested values over columns."""
    if not hasattr(column, "null_count") or not hasattr(column, "is_nan"):
        return
    kind = str(getattr(column, "dtype", ""))
    if re.match("U?Int128|Array|List|Struct", kind):
        raise ArgumentError(f"{name} has the type {shorten(kind)}; cast it to Booleans or numbers of at most 64 bits")
    nulls = np.flatnonzero(column.is_null())
    if len(nulls):
        raise ArgumentError(f"{name}[{nulls[0]}] is missing, but every value must be a number or a Boolean")


def _require_rectangular(values: Any, name: str) -> None:
    if isinstance(values, list | tuple) and values and isinstance(values[0], list | tuple):
        for number, row in enumerate(values):
            if isinstance(row, list | tuple) and len(row) != len(values[0]):
                raise ArgumentError(f"{name}[{number}] has {len(row):,} columns, and {name}[0] has {len(values[0]):,}")
