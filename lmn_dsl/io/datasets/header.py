"""What stands above a table's data: titles, comments, a header and rules. No row that could be data is one of them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from ...base.text import FORMULA_STARTS
from .cells import is_value

_MISSING = frozenset(("na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", "."))
_LETTER_PAIRS = [frozenset(pair) for pair in ("TF", "tf", "YN", "yn")]
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?")
_RULE = re.compile(r"[-~=_+|:` ]*")
_SEPARATOR = re.compile("[\t;,|]")
_PROSE_WORD = re.compile(r"\(?(?:[^\W\d_]{2,}|\d[\d./:-]*)[).,:;!?]*|-")


class Row(NamedTuple):
    start: int  # in the text
    end: int
    text: str
    cells: list[str]  # up to the last that is not empty
    is_spaced: bool  # whether blanks divide its cells

    def is_comment(self, width: int | None = None) -> bool:
        """A row as wide as the data may start with a cell such as #N/A or #17."""
        first = self.cells[0]
        if not first.startswith("#"):
            return False
        return len(self.cells) != width or first.startswith("# ") or (first == "#" and self.is_spaced)

    @property
    def quoted_from(self) -> int:
        """The first of the columns at its end that are all in quotes."""
        unquoted = (at for at, cell in enumerate(self.cells, 1) if f'"{cell}"' not in self.text)
        return max(unquoted, default=0)

    @property
    def is_mostly_values(self) -> bool:
        return 2 * sum(map(is_value, self.cells)) > len(self.cells)

    @property
    def is_rule(self) -> bool:
        return any(len(cell) > 2 for cell in self.cells) and all(map(_RULE.fullmatch, self.cells))


class Top(NamedTuple):
    names: list[str] | None
    start: int  # of what follows the header
    first: Row | None  # of the data
    width: int  # of a typical row of data
    first_output: int | None = None  # where the header's quotes set the outputs apart
    doubtful: Row | None = None  # a header that could just as well be a title


def read_top(rows: Sequence[Row], expected: Collection[str] = ()) -> Top:
    """From a file's first rows that are not empty. A row that has all the `expected` names is the header."""
    typical = _typical_row(rows)
    if typical is None:
        return Top(None, 0, None, 0)
    width = len(typical.cells)
    if _is_quoted_header(rows, width):
        return Top(_unescaped(rows[0].cells), rows[0].end, rows[1], width, rows[0].quoted_from)
    # A column of identifiers or remarks says nothing about what kind of row one is.
    telling = [at for at, cell in enumerate(typical.cells) if is_value(cell)]
    if not telling or (typical is rows[0] and not any(map(_is_plain_value, typical.cells))):
        telling = list(range(width))
    letters = {letter for pair in _LETTER_PAIRS if not pair.isdisjoint(typical.cells) for letter in pair}
    header = None
    comment = None
    first_data = None
    for row in rows:
        cells = [row.cells[at] for at in telling if at < len(row.cells) and row.cells[at]]
        has_full_header = header is not None and len(header.cells) >= width
        if header is None and _has_all(row, expected):
            header = row
        elif row.is_comment(width):
            comment = row
        elif row.is_rule:
            continue
        elif has_full_header and len(row.cells) >= width and not _are_surely_names(cells):
            break
        elif row.is_spaced and len(row.cells) < width and is_value(typical.cells[0]) and _is_name(row.cells[0]):
            continue  # the words of a title
        elif _could_be_data(cells, len(row.cells), width, letters):
            first_data = row
            break
        elif _is_wide_enough(row, width) and (not has_full_header or len(row.cells) >= width):
            header = row  # any earlier one was a title
    if header is not None:
        later = [row for row in rows if row.start > header.start]
        skipped = list(takewhile(lambda row: row.is_rule or row.is_comment(width), later))
        first = later[len(skipped)] if len(skipped) < len(later) else None
        is_doubtful = _reads_as_prose(header, typical) and not _has_all(header, expected)
        return Top(_names(header), [header, *skipped][-1].end, first, width, doubtful=header if is_doubtful else None)
    # numpy.savetxt writes a header as a comment.
    names = None if comment is None or _reads_as_prose(comment, typical) else _names(comment)
    if names is not None and (len(names) != width or width == 1 or any(map(_is_plain_value, names))):
        names = None
    return Top(names, first_data.start if first_data else 0, first_data, width)


def are_plain_names(names: list[str]) -> bool:
    """Whether these are read as a header with no help from quotes. Names such as 7, 1 and 5 look like an example."""
    rows = [Row(at, at + 1, "", cells, False) for at, cells in enumerate([names, ["0"] * len(names)])]
    return bool(names[0]) and not set(names) <= {"0", "1"} and read_top(rows).names == _unescaped(names)


def _is_quoted_header(rows: Sequence[Row], width: int) -> bool:
    """Quotes that the last cell does not need, and that no other row has, say that the first row holds names."""
    first, *others = rows
    if len(first.cells) != width or first.quoted_from == width or _SEPARATOR.search(first.cells[-1]):
        return False
    has_plain_data = bool(others) and others[0].is_mostly_values and not any('"' in row.text for row in others)
    return has_plain_data and len(set(first.cells)) == width and not (first.is_spaced and " " in first.cells[-1])


def _reads_as_prose(row: Row, typical: Row) -> bool:
    """Whether it is words in the letter case of a sentence, with spaces where the data has none or only spaces."""
    text = row.text.strip().lstrip("# ")
    words = text.split(" ")
    if len(words) < len(_names(row)) or not all(map(_PROSE_WORD.fullmatch, words)):
        return False
    if " " in typical.text.strip() and not row.is_spaced:
        return False
    return words[0].istitle() and any(word.islower() or word[0].isdigit() for word in words[1:])


def _typical_row(rows: Sequence[Row]) -> Row | None:
    """The last of the commonest width, among those with values if there are any."""
    candidates = [row for row in rows if not row.is_rule and not row.is_comment(max(len(row.cells), 2))]
    mostly_values = [row for row in candidates if row.is_mostly_values]
    candidates = mostly_values or [row for row in candidates if any(map(_is_plain_value, row.cells))] or candidates
    widths = Counter(len(row.cells) for row in candidates)
    return max(reversed(candidates), key=lambda row: (widths[len(row.cells)], len(row.cells)), default=None)


def _is_letter_value(cell: str) -> bool:
    """A letter such as y or f is a value, but just as often a name."""
    return len(cell) == 1 and cell.isalpha() and is_value(cell)


def _is_plain_value(cell: str) -> bool:
    return is_value(cell) and not _is_letter_value(cell)


def _is_name(cell: str) -> bool:
    return not is_value(cell) and not _NUMBER.fullmatch(cell) and cell.lower() not in _MISSING


def _has_all(row: Row, expected: Collection[str]) -> bool:
    names = {name.casefold() for name in _names(row)}
    return bool(expected) and all(name.casefold() in names for name in expected)


def _could_be_data(cells: Sequence[str], filled: int, width: int, letters: set[str]) -> bool:
    """Whether these cells, of a row that has so many in all, might be an example with mistakes in it.

    `letters` are those that the data uses as values.
    """
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
    all_differ = len(set(cells)) == len(cells)
    names = [
        cell for cell in cells if _is_name(cell) or (all_differ and _is_letter_value(cell) and cell not in letters)
    ]
    if filled < width - 1 or filled == 1 < width:  # a title, unless it is an example that was cut short
        return not names and any(map(is_value, cells))
    if all_differ and _count_columns(numbers):
        return False
    if not names:
        return bool(cells) or filled >= width
    if any(map(is_value, numbers)):
        return cells != ["0", "1", names[0]]  # pandas numbers two columns, before a named label
    # Names differ. An example has two values, also where they are spelled in a way that is not read.
    return 2 * len(names) < len(cells) - len(numbers) - 1 or (len(cells) > 3 and len(set(cells)) <= 2)


def _count_columns(numbers: Sequence[str]) -> bool:
    """Whether these are names such as 0, 1, 2 or 10, 20, 30."""
    if not all(number.isdecimal() and len(number) < 10 for number in numbers):
        return False
    values = list(map(int, numbers))
    return len(values) > 1 and values[-1] > 1 and all(low < high for low, high in pairwise(values))


def _is_wide_enough(row: Row, width: int) -> bool:
    """R's header has no name for the rows' names. One with another separator is kept, and then refused."""
    return len(row.cells) >= max(width - 1, min(width, 2)) or len(_SEPARATOR.findall(row.cells[0])) >= max(width - 1, 2)


def _are_surely_names(cells: Sequence[str]) -> bool:
    """Three or more that all differ cannot be the values of an example, however those are spelled."""
    names = sum(map(_is_name, cells))
    letters = sum(map(_is_letter_value, cells))
    return len(set(cells)) == len(cells) == names + letters > 2 and names > letters


def _names(header: Row) -> list[str]:
    names = list(header.cells)
    if names[0].startswith("#"):
        first = names[0].lstrip("# ")
        names = [first, *names[1:]] if first else names[1:] if header.is_spaced else names
    return _unescaped(names)


def _unescaped(names: list[str]) -> list[str]:
    """`lmndsl sample` puts an apostrophe before a name that a spreadsheet would run."""
    return [name[1:] if name[:1] == "'" and name[1:].startswith(FORMULA_STARTS) else name for name in names]
