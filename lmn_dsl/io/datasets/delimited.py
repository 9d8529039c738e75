"""Tables as CSV, TSV or the like, as people and spreadsheets save them."""

import codecs
import re
from collections.abc import Collection
from functools import lru_cache
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import ReadError
from ...base.files import InputFile
from ...base.names import distinct
from ...base.source import Source
from ...base.text import printable, quoted
from ...engine.bits import Bytes
from ...engine.cells import CellScanner, with_line_feeds
from ...engine.terms import Reals
from ...formats.recognition import refuse_foreign
from .cells import EMPTY, ONE, OTHER, SPELLINGS, ZERO, Cells, code_of, is_value, number_of, numbered_name
from .header import Row, read_top

_SPACE = b""  # as a separator: any run of spaces, tabs and bars
_SEPARATORS = (b"\t", b";", b",", b"|", _SPACE)  # a comma comes late, since it may be a decimal point
_TOP_ROWS = 100
_TOP_CELLS = 20_000
_TOP_BYTES = 1 << 20
_LEAST_TOP_ROWS = 8
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+")
_INDEX_NAMES = ("", "Unnamed: 0")  # of the column in which pandas and R number the rows


@lru_cache(maxsize=1000)
def _code_of(cell: bytes) -> int:
    return code_of(cell.decode())


class _Text:
    """Text as one separator divides it."""

    def __init__(self, name: str, data: bytes, separator: bytes) -> None:
        self.name = name
        self.data = data
        self.is_spaced = separator == _SPACE
        self.scanner = CellScanner(data, separator, b" \t|" if self.is_spaced else b" \t", _code_of)
        self.top = self._top_rows()

    def row(self, start: int) -> Row:
        cells, end = self.scanner.row(start)
        while cells and not cells[-1]:
            cells.pop()
        return Row(start, end, self.data[start:end].decode(), cells, self.is_spaced)

    def place(self, start: int) -> str:
        line = self.data.count(b"\n", 0, start) + 1
        return f"{self.name}:{line}"

    def fit(self) -> tuple[int, bool]:
        """The values that this separator reveals in a row at the top or, failing any, whether it divides most rows."""
        rows = [row.cells for row in self.top if not row.is_comment()]
        counts = [(len(cells), sum(map(is_value, cells[:_TOP_ROWS]))) for cells in reversed(rows)]
        # Only rows of the commonest width count, since a title or a name may have a number in it.
        width = mode([length for length, values in counts if values] or [0])
        most = max((values for length, values in counts if length == width), default=0)
        return most, not most and 2 * sum(len(cells) > 1 for cells in rows) > len(rows)

    def _top_rows(self) -> list[Row]:
        rows = []
        at = count = 0
        while at < self.scanner.size and count < _TOP_ROWS:
            if count >= _LEAST_TOP_ROWS and at > 2 * _TOP_CELLS:
                break
            row = self.row(at)
            at = row.end
            if row.cells:
                rows.append(row)
                count += not row.is_comment(max(len(row.cells), 2)) or len(rows) > _TOP_CELLS
        return rows


def looks_like_table(file: InputFile) -> bool:
    """Whether most of its first rows are mostly values."""
    rows = [row for row in _divided(file).top if not row.is_comment()]
    return 2 * sum(len(row.cells) > 1 and row.is_mostly_values for row in rows) > len(rows)


def read_delimited(file: InputFile, expected: Collection[str] = ()) -> Cells:
    """`expected` has the names that a header should have, where those are known."""
    text = _divided(file)
    names, start, first, width, first_output, doubtful = read_top(text.top, expected)
    if first is None:
        raise ReadError(f"{text.name}: there are no examples here: no row of {SPELLINGS}")
    if doubtful:
        raise ReadError(
            f"{text.place(doubtful.start)}: {quoted(doubtful.text.strip())} may be a title or the names of the "
            "columns. Start a title with #, or put the last name in double quotes"
        )
    if names and first_output is None and all(name in ("0", "1") for name in names):
        raise ReadError(f"{text.name}: its first row may be the names 0 and 1 or an example; rename those columns")
    lacks_first_name = names is not None and len(names) == width - 1
    if names is not None:
        names = ["", *names] if lacks_first_name else names
        width = len(names)
    limits.require_at_most(width - 1, limits.INPUTS, "inputs")
    codes, starts, empty_row = _read_rows(text, start, width, "the header" if names else "a typical row")
    if lacks_first_name and not (codes[:, 0] == OTHER).any():  # so those are not R's names for the rows
        raise _ragged(text, first, 1, width - 1, "the header")

    def locate(row: int, column: int) -> tuple[str, str]:
        return f"{text.place(starts[row])}: row {row + 1:,}", text.scanner.row(starts[row])[0][column]

    if codes[:_TOP_ROWS].min() >= EMPTY:
        place, cell = locate(0, 0)
        raise ReadError(f"{place} starts with {quoted(cell)}. There are no examples here: no row of {SPELLINGS}")
    given = names or [""] * width
    gaps = [at for at in np.flatnonzero(codes[0] == EMPTY).tolist() if not given[at] and (codes[:, at] == EMPTY).all()]
    has_index = names is not None and names[0] in _INDEX_NAMES and _numbers_rows(codes[:, 0])
    if gaps and gaps[-1]:
        first_output = gaps[-1] + 1
    return Cells(
        text.name,
        tuple(distinct([name or numbered_name(at) for at, name in enumerate(given)])),
        names is not None,
        codes,
        locate,
        unused=frozenset([0, *gaps] if has_index else gaps),
        first_output=_column_after_bar(first) or first_output,
        empty_row=empty_row,
        numbers=lambda column: _numbers(text.scanner.column(starts, column), text.name),
    )


def _numbers(cells: list[str], file: str) -> Reals:
    with_comma = [cell for cell in cells if "," in cell]
    if with_comma and (all(map(_THOUSANDS.fullmatch, with_comma)) or any("." in cell for cell in cells)):
        raise ReadError(
            f"{file}: the comma in the label {quoted(with_comma[0])} may mark decimals or thousands; write the labels "
            "with a decimal point and no other mark"
        )
    return np.array(list(map(number_of, cells)))


def _divided(file: InputFile) -> _Text:
    data = file.data.removeprefix(codecs.BOM_UTF8)
    is_plain = data.isascii() and b"\0" not in data  # decoding would only copy it, several times
    data = with_line_feeds(data) if is_plain else file.source.text.encode()
    top = data[:_TOP_BYTES]
    refuse_foreign(Source(top.decode(errors="ignore"), file.name))  # the cut may split a character
    data = data if data.endswith(b"\n") else data + b"\n"
    # Only a separator that occurs is worth trying, but text with none of them is still one column.
    separators = [each for each in _SEPARATORS if each == b"," or each in top]
    return max((_Text(printable(file.name), data, separator) for separator in separators), key=_Text.fit)


def _read_rows(text: _Text, at: int, width: int, model: str) -> tuple[Bytes, NDArray[np.int64], str | None]:
    """The codes, where each row starts, and the place of the first row of empty cells that has data after it."""
    most = (text.scanner.size - at) // width + 1  # a cell takes a byte or more. Pages that stay unused cost nothing
    codes = np.empty((most, width), np.uint8)
    starts = np.empty(most, np.int64)
    count = 0
    first_empty = None
    while True:
        added, at = text.scanner.read_codes(at, EMPTY, codes[count:], starts[count:])
        count += added
        if at == text.scanner.size:
            break
        row = text.row(at)
        at = row.end
        if not row.cells:
            first_empty = row.start if first_empty is None else first_empty
        elif not row.is_rule and not row.is_comment(width):
            if len(row.cells) != width:
                raise _ragged(text, row, count + 1, width, model)
            codes[count] = [code_of(cell) for cell in row.cells]
            starts[count] = row.start
            count += 1
    is_among_data = first_empty is not None and first_empty < starts[count - 1]
    return codes[:count], starts[:count], text.place(first_empty) if first_empty and is_among_data else None


def _ragged(text: _Text, row: Row, number: int, width: int, model: str) -> ReadError:
    count = len(row.cells)
    return ReadError(
        f"{text.place(row.start)}: row {number:,} has {count:,} columns and {model} has {width:,}; "
        f"column {min(count, width) + 1:,} is {'missing' if count < width else 'extra'}"
    )


def _numbers_rows(codes: Bytes) -> bool:
    return bool((codes == OTHER).any()) or codes[:3].tolist() in ([ZERO], [ONE], [ZERO, ONE])


def _column_after_bar(row: Row) -> int | None:
    if not row.is_spaced:
        return None
    before = row.text.strip().strip("|").rpartition("|")[0]
    return len(before.replace("|", " ").split()) or None
