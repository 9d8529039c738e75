"""Reads biases: from a table of names and probabilities, or from the weights in a DIMACS file."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..base.errors import ArgumentError, ReadError
from ..base.files import FilePath, InputFile
from ..base.lookup import look_up
from ..base.source import Source
from ..base.text import listed, quoted
from ..formats.dimacs import WEIGHT_LINE
from ..functions.distribution import members_by_name
from ..functions.protocol import Function, as_function

_SEPARATORS = "\t;,|=: "
_FRACTION = r"[0-9]{1,99}/[1-9][0-9]{0,99}"
_DECIMAL = r"(?=\.?[0-9])[0-9]{0,99}(?:\.[0-9]{0,99})?(?:[eE][-+]?[0-9]{1,3})?"
_NUMBER = re.compile(f"[-+]?(?:{_FRACTION}|{_DECIMAL})")
_DIMACS_HEADER = re.compile(r"^\s*p\s+[cd]nf\s+[0-9]", re.IGNORECASE | re.MULTILINE)
_LINES = re.compile(r"([^\r\n]+)")
_LITERAL = re.compile(r"[-+]?0*[1-9][0-9]{0,17}")


def load_biases(path: FilePath, f: Function) -> dict[str, Fraction]:
    """The biases that a file gives to a function's inputs, ready for any `bias` argument.

    Parameters
    ----------
    path : str or path
        A table with a column of names and one of probabilities, as CSV, TSV or the like; or a DIMACS file with
        `c p weight` lines.
    f : Function
        Whose inputs the file names. A vector's name stands for all its elements.

    Returns
    -------
    dict of str to Fraction

    Raises
    ------
    ReadError
        If a name is unknown or has two different numbers, or a number is no probability.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     rates = pathlib.Path(folder, "rates.csv")
    ...     _ = rates.write_text("part,probability\\npump,1e-4\\nvalve,2%\\n")
    ...     lmn.load_biases(rates, lmn.parse("input pump, valve  output f = pump | valve"))
    {'pump': Fraction(1, 10000), 'valve': Fraction(1, 50)}
    """
    return read_biases(InputFile.at(path), as_function(f).inputs)


def read_biases(file: InputFile, inputs: Sequence[str]) -> dict[str, Fraction]:
    source = file.source
    return dimacs_biases(source, inputs) if _DIMACS_HEADER.search(source.text) else _Table(source, inputs).biases()


def number_in(text: str) -> Fraction | None:
    """A decimal with a point or a comma, a fraction or a percentage."""
    digits = re.sub(r"\s*([/%])\s*", r"\1", text.strip()).replace("−", "-").replace(",", ".")
    number = digits.removesuffix("%")
    return Fraction(number) / (1 if number == digits else 100) if _NUMBER.fullmatch(number) else None


def dimacs_biases(source: Source, inputs: Sequence[str]) -> dict[str, Fraction]:
    """A variable's bias is its positive literal's share of both weights. A lone weight w leaves 1 - w to the other."""
    known = set(inputs)
    weights: dict[int, Fraction] = {}
    places: dict[int, int] = {}
    for line in source.lines():
        at = line.start(1)
        for literal, text in _weights_on(line[1], source, at):
            weight = number_in(text)
            if weight is None or weight < 0:
                raise source.error(at, f"a weight is a number of at least 0, and not {quoted(text)}")
            if f"x{abs(literal)}" not in known:
                raise source.error(at, f"variable {abs(literal)} has a weight, and there is no input x{abs(literal)}")
            if weights.setdefault(literal, weight) != weight:
                raise source.error(at, f"literal {literal} has two different weights")
            places[abs(literal)] = at
    if not weights:
        raise ReadError(f"{source.name}: there are no weights here: no line such as `c p weight 1 0.9 0`")
    biases = {}
    for variable, at in places.items():
        if_true = weights[variable] if variable in weights else 1 - weights[-variable]
        if_false = weights.get(-variable, 1 - if_true)
        if min(if_true, if_false) < 0 or not if_true + if_false:
            raise source.error(at, f"variable {variable} needs one weight of at most 1, or two that are not both 0")
        biases[f"x{variable}"] = if_true / (if_true + if_false)
    return biases


def _weights_on(line: str, source: Source, at: int) -> list[tuple[int, str]]:
    """`c p weight` gives one literal's. `c weights` lists those of 1, -1, 2, -2 and so on."""
    found = WEIGHT_LINE.match(line)
    if not found:
        return []
    words = found[2].split()
    if found[1].lower() == "weights":
        return [((place // 2 + 1) * (-1) ** place, word) for place, word in enumerate(words)]
    if len(words) < 2 or words[2:] not in ([], ["0"]) or not _LITERAL.fullmatch(words[0]):
        raise source.error(at, "a weight is written as `c p weight LITERAL WEIGHT 0`")
    return [(int(words[0]), words[1])]


class _Row(NamedTuple):
    start: int
    text: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class _Table:
    """The inputs' names show which separator divides the rows, which column has them, and where the data starts."""

    def __init__(self, source: Source, inputs: Sequence[str]) -> None:
        self._source = source
        self._known = members_by_name(inputs)
        spellings = Counter(name.casefold() for name in self._known)
        self._folded = {name.casefold(): name for name in self._known if spellings[name.casefold()] == 1}
        lines = [(line.start(1), line[1]) for line in _LINES.finditer(source.text)]
        readings = (self._divided(lines, separator) for separator in _SEPARATORS if separator in source.text)
        self._rows: list[_Row] = max(readings, key=self._fit, default=[])
        named = Counter(at for row in self._rows for at, cell in enumerate(row.cells) if self._name(cell))
        self._names_at = min(named, key=lambda column: (-named[column], column), default=0)

    def biases(self) -> dict[str, Fraction]:
        data = [row for row in self._rows if self._name(row.cell(self._names_at))]
        values_at = self._value_column(data or self._rows)
        first_start = data[0].start if data else len(self._source.text)
        top = [row for row in self._rows if row.start < first_start and not self._looks_like_data(row, values_at)]
        in_percent = bool(top) and "%" in top[-1].cell(values_at)
        skipped = {row.text for row in top}  # a header may come again
        biases: dict[str, Fraction] = {}
        for row in self._rows:
            if row.text not in skipped:
                name, bias = self._entry(row, values_at, in_percent)
                if biases.setdefault(name, bias) != bias:
                    raise self._source.error(row.start, f"{quoted(name)} has two different biases")
        if not biases:
            raise ReadError(f"{self._source.name}: there are no biases here: no row has an input's name and a number")
        return biases

    def _divided(self, lines: list[tuple[int, str]], separator: str) -> list[_Row]:
        rows = []
        for start, text in lines:
            spaced = text.replace("\t", " ").strip() if separator == " " else text
            try:
                cells = [
                    cell.strip() for cell in next(csv.reader([spaced], delimiter=separator, skipinitialspace=True), [])
                ]
            except csv.Error as error:
                raise self._source.error(start, f"this line cannot be read: {error}") from None
            is_comment = text.lstrip(' "').startswith("#") and not self._name(cells[0])
            if text.strip(f'{_SEPARATORS}"-') and not is_comment:
                rows.append(_Row(start, text, cells))
        return rows

    def _fit(self, rows: list[_Row]) -> tuple[int, int]:
        """The rows with a name and a number, and failing any, those with two cells."""
        numbered = [row for row in rows if any(number_in(cell) is not None for cell in row.cells)]
        return sum(any(map(self._name, row.cells)) for row in numbered), sum(len(row.cells) == 2 for row in rows)

    def _name(self, cell: str) -> str | None:
        return cell if cell in self._known else self._folded.get(cell.casefold())

    def _value_column(self, data: list[_Row]) -> int:
        columns = {at for row in data for at, cell in enumerate(row.cells) if number_in(cell) is not None}
        columns.discard(self._names_at)
        if len(columns) > 1 and self._names_at and all(row.cell(0).isdigit() for row in data):
            columns.discard(0)  # it numbers the rows
        if len(columns) > 1:
            numbers = listed([str(column + 1) for column in sorted(columns)])
            raise ReadError(
                f"{self._source.name}: columns {numbers} have numbers, and only one may; keep just the names and the "
                "probabilities, and put a number with a decimal comma in quotes"
            )
        return min(columns, default=int(not self._names_at))

    def _looks_like_data(self, row: _Row, values_at: int) -> bool:
        """So that a mistyped first row is not taken for a title."""
        if row.cell(self._names_at) and number_in(row.cell(values_at)) is not None:
            return True
        words = re.split(f"[{_SEPARATORS}]+", row.text.strip(_SEPARATORS))
        return bool(self._name(words[0])) and number_in(words[-1]) is not None

    def _entry(self, row: _Row, values_at: int, in_percent: bool) -> tuple[str, Fraction]:
        written = row.cell(self._names_at)
        name = self._name(written) or written
        try:
            look_up(name, self._known, "input")
        except ArgumentError as error:
            raise self._source.error(row.start, str(error)) from None
        text = row.cell(values_at)
        bias = number_in(f"{text}%" if in_percent and "%" not in text else text)
        if bias is None or not 0 <= bias <= 1:
            found = quoted(text) if text else "an empty cell"
            raise self._source.error(row.start, f"the bias of {quoted(name)} must be a number from 0 to 1, not {found}")
        return name, bias
