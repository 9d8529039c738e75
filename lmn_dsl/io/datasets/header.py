"""Finds the header of a table of examples, among the titles, comments and rules above its data.

A row that could be an example, even one with mistakes, is never skipped: it is read, and its mistakes are reported.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import multimode
from typing import NamedTuple

from ...base.text import FORMULA_STARTS
from .cells import is_number, is_value
from .text_table import TextRow

_MISSING = frozenset(("na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", "."))
_OTHER_LETTER = dict(zip("TFtfYNyn", "FTftNYny", strict=True))
_SEPARATOR = re.compile("[\t;,|]")
_PROSE_WORD = re.compile(r"\(?(?:[^\W\d_]{2,}|\d[\d./:-]*|\w+-[^\W\d_]{2,})[).,:;!?]*|-")
_TITLE_WORDS = re.compile(r"(?i:truth table)|[a-z]{3} (?:of|for|the|with) \w\w")
_TITLE_OR_NAMES = (
    "may be a title or the names of the columns. Start a title with #, or put the last name in double quotes"
)
_EXAMPLE_OR_NAMES = "may be an example or the names of the columns. Give the columns names that are not numbers"


class Heading(NamedTuple):
    row: TextRow | None = None  # the one with the names
    first_output: int | None = None  # where its quotes set the outputs apart
    doubt: str | None = None  # what else that row may be, and what would settle it

    @property
    def names(self) -> list[str] | None:
        if self.row is None:
            return None
        return _names(self.row) if self.first_output is None else _unescaped(self.row.cells)


class DataShape:
    """What the examples look like, judged by the commonest kind of row in a sample."""

    def __init__(self, sample: Sequence[TextRow]) -> None:
        rows = [row for row in sample if not row.is_rule and not row.is_comment()]
        with_values = [row for row in rows if any(map(_is_plain_value, row.cells))]
        rows = list(filter(is_mostly_values, rows)) or with_values or rows or list(sample)
        self.width = max(multimode(len(row.cells) for row in rows))
        self._rows = [row for row in rows if len(row.cells) == self.width]
        self.typical = self._rows[-1]  # the furthest from any header
        # A column of remarks says nothing about what kind of row one is.
        columns = [at for at, cell in enumerate(self.typical.cells) if is_value(cell) or is_number(cell)]
        self._columns = columns or range(self.width)
        self._letters = {each for letter in self.typical.cells for each in (letter, _OTHER_LETTER.get(letter))}

    def is_remark(self, row: TextRow) -> bool:
        return row.is_rule or row.is_comment(self.width)

    def is_too_short(self, row: TextRow) -> bool:
        """For a header or a whole example. R writes no name above the names of the rows, so one cell may be missing."""
        missing = self.width - len(row.cells)
        if missing == 1:
            return len(row.cells) == 1 or (row.is_spaced and is_value(self.typical.cells[0]))
        return missing > 1

    def could_be_example(self, row: TextRow) -> bool:
        cells = self._telling_cells(row)
        names = self._names_among(cells)
        if self.is_too_short(row):
            return not names and any(map(is_value, cells))
        if self._numbers_the_columns(row):
            return False
        if not names or any(is_value(cell) and is_number(cell) for cell in cells):
            return True
        if len(cells) > 3 and len(set(cells)) <= 2:  # two words that are not read, such as on and off
            return True
        values = [cell for cell in cells if is_value(cell) and cell not in names]
        is_in_words = any(_is_plain_value(cell) and not is_number(cell) for cell in self.typical.cells)
        # A tie makes `yes, oops` an example where the data is in such words, and leaves `No, age` a header elsewhere.
        return 2 * len(values) > len(cells) or (is_in_words and 2 * sum(map(_is_plain_value, cells)) == len(cells))

    def is_surely_names(self, row: TextRow) -> bool:
        """Three words that all differ cannot be the values of an example, however those are spelled."""
        cells = self._telling_cells(row)
        return len(set(cells)) == len(cells) > 2 and 2 * len(self._names_among(cells)) > len(cells)

    def _telling_cells(self, row: TextRow) -> list[str]:
        return [row.cell(at) for at in self._columns if row.cell(at)]

    def _names_among(self, cells: Sequence[str]) -> set[str]:
        """A letter such as y is a name, unless the row repeats a cell or the data has that letter for a value."""
        all_differ = len(set(cells)) == len(cells)
        letters = {cell for cell in cells if all_differ and cell in _OTHER_LETTER and cell not in self._letters}
        return letters | {cell for cell in cells if _is_name(cell)}

    def _numbers_the_columns(self, row: TextRow) -> bool:
        """Whether it counts upwards, to a number that its column cannot hold. pandas also writes 0, 1 and a name."""
        cells = self._telling_cells(row)
        if len(cells) == 3 and cells[:2] == ["0", "1"] and self._names_among(cells):
            return True
        numbers = {at: row.cell(at) for at in self._columns if is_number(row.cell(at))}
        if len(numbers) < 2 or not all(number.isdecimal() and len(number) < 10 for number in numbers.values()):
            return False
        if not all(int(low) < int(high) for low, high in pairwise(numbers.values())):
            return False
        others = [other for other in self._rows if other is not row]
        columns_of_bits = (at for at in numbers if all(is_value(other.cells[at]) for other in others))
        return any(int(numbers[at]) > 1 for at in columns_of_bits)


def find_heading(sample: Sequence[TextRow], shape: DataShape, expected: Collection[str] = ()) -> tuple[Heading, int]:
    """The heading, and the number of rows before the data. A row with all the `expected` names is the header."""
    if _is_quoted_header(sample, shape.width):
        return Heading(sample[0], first_output=_quoted_from(sample[0])), 1
    header = None
    comment = None
    count = 0
    for row in sample:
        has_full_header = header is not None and len(header.cells) >= shape.width
        is_full = len(row.cells) >= shape.width
        if _has_all(row, expected) and not has_full_header:
            is_bits = set(row.cells) <= {"0", "1"}
            return Heading(row, doubt=_EXAMPLE_OR_NAMES if is_bits else None), count + 1
        if shape.is_remark(row):
            comment = comment if row.is_rule else row
        elif shape.could_be_example(row) or (has_full_header and is_full and not shape.is_surely_names(row)):
            break
        elif is_full or (not has_full_header and _is_faulty_header(row, shape)):
            header = row  # any earlier one was a title
        count += 1
    if header is not None:
        is_doubtful = _reads_as_prose(header, shape) and not _has_all(header, expected)
        return Heading(header, doubt=_TITLE_OR_NAMES if is_doubtful else None), sample.index(header) + 1
    if comment is not None and _is_commented_header(comment, shape):
        return Heading(comment), count
    if count < len(sample) and _counts_from_zero(sample[count]):  # pandas' header, above labels that are real
        return Heading(sample[count], doubt=_EXAMPLE_OR_NAMES), count
    return Heading(), count


def are_plain_names(names: list[str]) -> bool:
    """Whether these are read as a header with no help from quotes. Names such as 7, 1 and 5 look like an example."""
    rows = [TextRow(at, at + 1, "", cells, False) for at, cells in enumerate([names, ["0"] * len(names)])]
    heading, _ = find_heading(rows, DataShape(rows))
    return bool(names[0]) and not heading.doubt and heading.names == _unescaped(names)


def is_mostly_values(row: TextRow) -> bool:
    return 2 * sum(map(is_value, row.cells)) > len(row.cells)


def _is_quoted_header(sample: Sequence[TextRow], width: int) -> bool:
    """Quotes that the last cell does not need, and that no other row has, say that the first row holds names."""
    first, *others = sample
    last = first.cells[-1]
    needs_quotes = _SEPARATOR.search(last) or (first.is_spaced and " " in last)
    if needs_quotes or f'"{last}"' not in first.text or not len(set(first.cells)) == len(first.cells) == width:
        return False
    return bool(others) and is_mostly_values(others[0]) and not any('"' in row.text for row in others)


def _quoted_from(row: TextRow) -> int:
    """The first of the columns at its end that are all in quotes."""
    return max((at for at, cell in enumerate(row.cells, 1) if f'"{cell}"' not in row.text), default=0)


def _is_faulty_header(row: TextRow, shape: DataShape) -> bool:
    """One that lacks a name, or has another separator than the data, is refused later and not skipped as a title."""
    return not shape.is_too_short(row) or len(_SEPARATOR.findall(row.cells[0])) >= max(shape.width - 1, 2)


def _is_commented_header(comment: TextRow, shape: DataShape) -> bool:
    """As numpy.savetxt writes it."""
    names = _names(comment)
    return (
        len(names) == shape.width > 1 and not any(map(_is_plain_value, names)) and not _reads_as_prose(comment, shape)
    )


def _reads_as_prose(row: TextRow, shape: DataShape) -> bool:
    """Whether it has the words of a title, or a sentence's capital and then lower case, which names seldom mix."""
    text = row.text.strip().lstrip("# ")
    first, *others = words = text.split(" ")
    if row.is_spaced and '"' not in text and _TITLE_WORDS.search(text):
        return True
    if not row.is_spaced and " " in shape.typical.text.strip():  # the data has spaces after its commas too
        return False
    is_sentence = first != first.lower() and any(word.islower() or word[:1].isdigit() for word in others)
    return is_sentence and len(words) >= len(_names(row)) and all(map(_PROSE_WORD.fullmatch, words))


def _counts_from_zero(row: TextRow) -> bool:
    cells = [cell for cell in row.cells if cell]
    return len(cells) > 2 and all(cell == str(at) for at, cell in enumerate(cells))


def _is_plain_value(cell: str) -> bool:
    """A letter such as y or f is a value too, but just as often a name."""
    return is_value(cell) and cell not in _OTHER_LETTER


def _is_name(cell: str) -> bool:
    return not is_value(cell) and not is_number(cell) and cell.lower() not in _MISSING


def _has_all(row: TextRow, expected: Collection[str]) -> bool:
    names = {name.casefold() for name in _names(row)}
    return bool(expected) and all(name.casefold() in names for name in expected)


def _names(header: TextRow) -> list[str]:
    first, *others = header.cells
    if first == "#":  # which starts a comment among spaces, and elsewhere names a column
        return _unescaped(others if header.is_spaced else header.cells)
    return _unescaped([first.lstrip("# "), *others])


def _unescaped(names: list[str]) -> list[str]:
    """`lmndsl sample` puts an apostrophe before a name that a spreadsheet would run."""
    return [name[1:] if name[:1] == "'" and name[1:].startswith(FORMULA_STARTS) else name for name in names]
