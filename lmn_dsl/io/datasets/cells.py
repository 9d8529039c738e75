"""A file's table of values, before it is known which columns matter."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...base.caching import cached_property
from ...base.errors import ReadError
from ...base.lookup import look_up
from ...base.text import quoted
from ...engine.bits import Bytes
from ...engine.terms import Reals
from ...functions.frames import LARGEST_VALUE, REAL_SPELLING
from .encoding import Encoding

ZERO, ONE, MINUS_ONE, FALSE, TRUE, EMPTY, OTHER = range(7)  # the codes of cells. Those below EMPTY are values
NUMBERS: dict[float, int] = {0: ZERO, 1: ONE, -1: MINUS_ONE}
SPELLINGS = "0 or 1, 1 or -1, true or false, yes or no, T or F, or y or n"
_HOW_TO_CHOOSE = "; --ignore leaves a column out, and --label chooses the label, which --real lets be any number"

# After the English words come those that Excel writes in German, French, Spanish, Italian, Portuguese and Dutch.
_TRUE_WORDS = ("true", "yes", "t", "y", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar")
_FALSE_WORDS = ("false", "no", "f", "n", "falsch", "faux", "falso", "onwaar")
_WORDS = {"": EMPTY} | dict.fromkeys(_TRUE_WORDS, TRUE) | dict.fromkeys(_FALSE_WORDS, FALSE)
_NUMBER = re.compile(r"[-+−]?[.,]?\d+(?:[.,/]\d+)*\.?(?:[eE][-+]?\d+)? ?%?")


def number_of(text: str) -> float:
    """NaN if it is none. A spreadsheet may have added decimals, a decimal comma or a true minus sign."""
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def code_of(text: str) -> int:
    """What a cell says."""
    return NUMBERS.get(number_of(text), _WORDS.get(text.strip().lower(), OTHER))


@lru_cache(maxsize=1000)
def is_value(text: str) -> bool:
    return code_of(text) < EMPTY


def is_number(text: str) -> bool:
    """Whether it is written as one, with whatever marks between its digits."""
    return _NUMBER.fullmatch(text) is not None


def numbered_name(column: int) -> str:
    """For a column of text that has no name of its own. Options and messages count columns from 1 too."""
    return f"col{column + 1}"


@dataclass(frozen=True)
class Cells:
    file: str
    names: tuple[str, ...]  # one for each column
    has_names: bool  # of its own
    codes: Bytes
    locate: Callable[[int, int], tuple[str, str]]  # where a row is, and the text of one of its cells
    label: int | None = None  # the column that the format itself sets apart
    is_label_apart: bool = False  # whether the format does so, even where the label was not read
    unused: frozenset[int] = frozenset()  # columns that only number the rows, or leave a gap
    first_output: int | None = None  # the column after a bar or a gap, or where the names in quotes start
    empty_row: str | None = None  # where the first row of empty cells among the data is
    numbers: Callable[[int], Reals] | None = None  # those of a column, where the format can hold more than bits

    @cached_property
    def columns(self) -> list[int]:
        """Those that hold data."""
        return [at for at in range(self.codes.shape[1]) if at not in self.unused]

    def column(self, name: object) -> int:
        """The column that a user means. One with no name of its own also goes by its number."""
        known = {self.names[at]: at for at in range(self.codes.shape[1])}
        if isinstance(name, str) and name not in known and name.isdecimal() and len(name) < 10:
            at = int(name) - 1
            if known.get(numbered_name(at)) == at:
                return at
        return look_up(name, known, "column")

    def bits(
        self, columns: Sequence[int], like: Encoding | None = None, signed_if_unclear: bool = False
    ) -> tuple[Bytes, bool]:
        """These columns as bits, and whether they were ±1. They must be spelled `like` training data, if any."""
        codes = self._codes_in(columns)
        lowest = codes.min(initial=OTHER)
        highest = codes.max(initial=ZERO)

        def first(*wanted: int) -> str | None:
            """The first cell with one of these codes."""
            matches = [codes == code for code in wanted if lowest <= code <= highest]
            places = [int(each.argmax()) for each in matches if each.any()]
            if not places:
                return None
            row, column = divmod(min(places), len(columns))
            return self.describe(row, columns[column])

        if highest >= EMPTY:
            is_whole_column = like is None and (codes >= EMPTY).all(axis=0).any()
            hint = _HOW_TO_CHOOSE if is_whole_column else ""
            raise ReadError(f"{first(EMPTY, OTHER)}, but every value must be {SPELLINGS}{hint}")
        has_zero = lowest == ZERO
        has_minus_one = highest == MINUS_ONE or (highest > MINUS_ONE and bool((codes == MINUS_ONE).any()))
        has_only_words = lowest in (FALSE, TRUE)
        if has_zero and has_minus_one:
            raise ReadError(f"{first(MINUS_ONE)}, but {first(ZERO)}; use either 0 and 1, or 1 and -1")
        if like is None:
            is_signed = bool(has_minus_one or (signed_if_unclear and not has_zero and not has_only_words))
        else:
            is_signed = like.is_signed
            is_misspelled = (has_zero or has_only_words) if is_signed else has_minus_one
            if is_misspelled:
                cell = first(MINUS_ONE) if has_minus_one else first(ZERO) if has_zero else first(FALSE, TRUE)
                own = "1 and -1" if has_minus_one else "0 and 1" if has_zero else "words"
                raise ReadError(f"{cell}: this file uses {own}, and training used {like.words}; spell both alike")
        if highest <= ONE and not is_signed:
            return codes, False
        is_true = codes == (MINUS_ONE if is_signed else ONE)
        if highest == TRUE:
            is_true |= codes == TRUE
        return is_true.view(np.uint8), is_signed

    def reals(self, column: int) -> Reals:
        values = self.bits([column])[0].ravel().astype(np.float64) if self.numbers is None else self.numbers(column)
        is_number = np.abs(values) <= LARGEST_VALUE
        if not is_number.all():
            raise ReadError(f"{self.describe(int(is_number.argmin()), column)}, but a label must be {REAL_SPELLING}")
        return values

    def _codes_in(self, columns: Sequence[int]) -> Bytes:
        if columns and list(columns) == list(range(columns[0], columns[-1] + 1)):  # a slice is copied much faster
            return np.ascontiguousarray(self.codes[:, columns[0] : columns[-1] + 1])
        return self.codes.take(np.array(columns, np.intp), axis=1)

    def describe(self, row: int, column: int) -> str:
        place, text = self.locate(row, column)
        name = "" if self.names[column] == numbered_name(column) else f" ({quoted(self.names[column])})"
        return f"{place}, column {column + 1:,}{name} is {quoted(text) if text else 'empty'}"
