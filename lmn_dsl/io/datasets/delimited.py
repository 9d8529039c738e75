"""The cells of a table of examples, as CSV, TSV or the like."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import ReadError
from ...base.files import InputFile
from ...base.names import distinct
from ...base.text import quoted
from ...engine.bits import Bytes
from ...engine.terms import Reals
from .cells import EMPTY, SPELLINGS, Cells, code_of, is_value, number_of, numbered_name
from .header import DataShape, find_heading, is_mostly_values
from .text_table import TextRow, TextTable, read_text_table

_JUDGED_ROWS = 100
_INDEX_NAMES = ("", "Unnamed: 0")  # of the column in which pandas and R name the rows
_MAY_BE_THOUSANDS = re.compile(r"[-+−]?(?:[1-9]\d{0,2}(?:[.,]\d{3})*|0)")


def looks_like_table(file: InputFile) -> bool:
    """Whether most of its first rows are mostly values."""
    rows = [row for row in read_text_table(file, is_value).sample if not row.is_comment()]
    return 2 * sum(len(row.cells) > 1 and is_mostly_values(row) for row in rows) > len(rows)


def read_delimited(file: InputFile, expected: Collection[str] = ()) -> Cells:
    """`expected` has the names that a header should have, where those are known."""
    table = read_text_table(file, is_value)
    no_examples = f"there are no examples here: no row of {SPELLINGS}"
    if not table.sample:
        raise ReadError(f"{table.name}: {no_examples}")
    shape = DataShape(table.sample)
    heading, rows_above = find_heading(table.sample, shape, expected)
    first = next((row for row in table.sample[rows_above:] if not shape.is_remark(row)), None)
    if first is None:
        raise ReadError(f"{table.name}: {no_examples}")
    if heading.row and heading.doubt:
        raise table.error(heading.row, f"{quoted(heading.row.text.strip())} {heading.doubt}")

    names = heading.names or [""] * shape.width
    if len(names) == shape.width - 1 and not is_value(shape.typical.cells[0]):
        names = ["", *names]  # R writes no name above the names of the rows
    limits.require_at_most(len(names) - 1, limits.INPUTS, "inputs")
    start = table.sample[table.sample.index(first) - 1].end if heading.row else first.start
    codes, starts, empty_row = _read_codes(table, start, len(names), "the header" if heading.row else "a typical row")

    def locate(row: int, column: int) -> tuple[str, str]:
        return f"{table.place(starts[row])}: row {row + 1:,}", table.row(starts[row]).cell(column)

    if codes[:_JUDGED_ROWS].min() >= EMPTY:
        place, cell = locate(0, 0)
        raise ReadError(f"{place} starts with {quoted(cell)}, and {no_examples}")
    gaps = [at for at in np.flatnonzero(codes[0] == EMPTY).tolist() if not names[at] and (codes[:, at] == EMPTY).all()]
    may_have_index = heading.row is not None and names[0] in _INDEX_NAMES
    has_index = may_have_index and _are_row_names(table.scanner.column(starts[:_JUDGED_ROWS], 0))
    column_after_gap = gaps[-1] + 1 if any(gaps) else None  # a gap in column 0 sets nothing apart
    return Cells(
        table.name,
        tuple(distinct([name or numbered_name(at) for at, name in enumerate(names)])),
        heading.row is not None,
        codes,
        locate,
        unused=frozenset([0, *gaps] if has_index else gaps),
        first_output=_column_after_bar(first) or column_after_gap or heading.first_output,
        empty_row=empty_row,
        numbers=lambda column: _real_labels(table, table.scanner.column(starts, column)),
    )


def _read_codes(table: TextTable, at: int, width: int, model: str) -> tuple[Bytes, NDArray[np.int64], str | None]:
    """The codes, where each row starts, and the place of the first row of empty cells that has data after it."""
    most = (table.scanner.size - at) // width + 1  # a cell takes a byte or more. Pages that stay unused cost nothing
    codes = np.empty((most, width), np.uint8)
    starts = np.empty(most, np.int64)
    count = 0
    first_empty = None
    while True:
        added, at = table.scanner.read_codes(at, EMPTY, codes[count:], starts[count:])
        count += added
        if at == table.scanner.size:
            break
        row = table.row(at)  # the kernel stops at each unusual row
        at = row.end
        if not row.cells:
            first_empty = first_empty or row
        elif not row.is_rule and not row.is_comment(width):
            found = len(row.cells)
            if found != width:
                fault = f"column {found + 1:,} is missing" if found < width else f"column {width + 1:,} is extra"
                raise table.error(row, f"row {count + 1:,} has {found:,} columns and {model} has {width:,}; {fault}")
            codes[count] = [code_of(cell) for cell in row.cells]
            starts[count] = row.start
            count += 1
    empty_row = table.place(first_empty.start) if first_empty and first_empty.start < starts[count - 1] else None
    return codes[:count], starts[:count], empty_row


def _real_labels(table: TextTable, cells: Sequence[str]) -> Reals:
    """Refuses a mark that may divide thousands. One label such as 0.125, 1.5 or 1200 shows that it does not."""
    with_comma = [cell for cell in cells if "," in cell]
    with_point = [cell for cell in cells if "." in cell]
    marked = with_comma or with_point
    # A point is in doubt beside whole numbers, and among semicolons, which go with decimal commas.
    is_plain_point = len(with_point) == len(cells) and table.separator != b";"
    may_be_thousands = not is_plain_point and all(map(_MAY_BE_THOUSANDS.fullmatch, cells))
    if (with_comma and with_point) or (marked and may_be_thousands):
        raise ReadError(
            f"{table.name}: the {'comma' if with_comma else 'point'} in the label {quoted(marked[0])} may mark "
            "decimals or thousands. Leave out any mark for thousands; if there is none, give a label a fourth decimal"
        )
    return np.array(list(map(number_of, cells)))


def _are_row_names(cells: Sequence[str]) -> bool:
    """They all differ, or at least are mostly no values. A column of bits with a mistake is neither."""
    return len(set(cells)) == len(cells) or 2 * sum(map(is_value, cells)) < len(cells)


def _column_after_bar(row: TextRow) -> int | None:
    if not row.is_spaced:
        return None
    before = row.text.strip().strip("|").rpartition("|")[0]
    return len(before.replace("|", " ").split()) or None
