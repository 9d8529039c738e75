"""Divides text into rows of cells, for files of examples and of biases alike."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ...base.errors import ReadError
from ...base.files import InputFile
from ...base.source import Source
from ...base.text import printable
from ...engine import CellScanner, with_line_feeds
from ...formats.recognition import refuse_foreign
from .cells import code_of, is_number

SEPARATORS = (b"\t", b";", b",", b"|")  # in order of preference. A comma comes late, since it may mark decimals
_SPACES = b""  # as a separator: any run of spaces, tabs and bars
_RULE_CHARACTERS = "-~=_+|:` "

# The layout is judged by a sample from the top of the file.
_SAMPLE_ROWS = 100
_LEAST_SAMPLE_ROWS = 8
_SAMPLE_BYTES = 40_000
_SAMPLE_COLUMNS = 100
_SEARCHED_BYTES = 1 << 20


class TextRow(NamedTuple):
    start: int  # in the text
    end: int
    text: str
    cells: list[str]  # up to the last that is not empty
    is_spaced: bool  # whether blanks divide its cells

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def is_comment(self, width: int | None = None) -> bool:
        """A row of the data's width, which by default is any above 1, may start with a cell such as #N/A or #17."""
        first = self.cells[0]
        if not first.startswith("#"):
            return False
        is_as_wide = len(self.cells) > 1 if width is None else len(self.cells) == width
        return not is_as_wide or first.startswith("# ") or (first == "#" and self.is_spaced)

    @property
    def is_rule(self) -> bool:
        """Whether it is a line of dashes or the like."""
        is_long = any(len(cell) > 2 for cell in self.cells)
        return is_long and not any(cell.strip(_RULE_CHARACTERS) for cell in self.cells)


@lru_cache(maxsize=1000)
def _code_of(cell: bytes) -> int:
    return code_of(cell.decode())


class TextTable:
    """Text as one separator divides it."""

    def __init__(self, name: str, data: bytes, separator: bytes) -> None:
        self.name = name
        self.separator = separator
        self._data = data
        self.scanner = CellScanner(data, separator, b" \t|" if separator == _SPACES else b" \t", _code_of)
        self.sample = list(self._first_rows())

    def row(self, start: int) -> TextRow:
        cells, end = self.scanner.row(start)
        while cells and not cells[-1]:
            cells.pop()
        return TextRow(start, end, self._data[start:end].decode(), cells, self.separator == _SPACES)

    def rows(self) -> Iterator[TextRow]:
        """Those that are not empty."""
        start = 0
        while start < self.scanner.size:
            row = self.row(start)
            start = row.end
            if row.cells:
                yield row

    def place(self, start: int) -> str:
        line = self._data.count(b"\n", 0, start) + 1
        return f"{self.name}:{line}"

    def error(self, row: TextRow, message: str) -> ReadError:
        return ReadError(f"{self.place(row.start)}: {message}")

    def _first_rows(self) -> Iterator[TextRow]:
        count = 0
        for row in self.rows():
            yield row
            count += not row.is_comment() or row.end > _SEARCHED_BYTES  # a file may open with many comments
            if count == _SAMPLE_ROWS or (count >= _LEAST_SAMPLE_ROWS and row.end > _SAMPLE_BYTES):
                return


def read_text_table(
    file: InputFile, is_known: Callable[[str], bool], separators: Sequence[bytes] = SEPARATORS
) -> TextTable:
    """Divided by the separator that lays bare the most data: numbers, and the cells that the caller knows."""
    data = _as_utf_8(file)
    top = data[:_SEARCHED_BYTES]
    refuse_foreign(Source(top.decode(errors="ignore"), file.name))  # the cut may split a character

    @cache
    def is_data(cell: str) -> bool:
        return is_known(cell) or is_number(cell)

    @cache
    def holds_several(cell: str) -> bool:
        words = cell.split()[:_SAMPLE_COLUMNS]
        return not is_data(cell) and any(map(is_known, words)) and sum(map(is_data, words)) > 1

    def counts(table: TextTable, test: Callable[[str], bool]) -> list[int]:
        """For each row of the sample, the cells that pass."""
        return [sum(map(test, row.cells[:_SAMPLE_COLUMNS])) for row in table.sample if not row.is_comment()]

    name = printable(file.name)
    present = [separator for separator in separators if separator in top] or [b","]
    tables = [TextTable(name, data, separator) for separator in present]
    best = max(tables, key=lambda table: sum(counts(table, is_data)))
    # Spaces also stand inside cells, as in `Patient 1`. They divide only where most rows need it, as `0 1 | 1` does.
    rows_with_data = sum(map(bool, counts(best, is_data)))
    crowded_rows = sum(map(bool, counts(best, holds_several)))
    if 2 * crowded_rows < rows_with_data:
        return best
    return max(best, TextTable(name, data, _SPACES), key=lambda table: sum(counts(table, is_data)))


def _as_utf_8(file: InputFile) -> bytes:
    """With a line feed after each line."""
    data = file.data.removeprefix(codecs.BOM_UTF8)
    is_plain = data.isascii() and b"\0" not in data  # decoding would only copy it, several times
    data = with_line_feeds(data) if is_plain else file.source.text.encode()
    return data if data.endswith(b"\n") else data + b"\n"
