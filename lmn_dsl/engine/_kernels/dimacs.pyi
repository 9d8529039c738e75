from collections.abc import Callable
from typing import NoReturn

from ._types import Bytes, Int32s

class ClauseScanner:
    def __init__(
        self,
        text: str,
        variables: int,
        declared: int,
        is_dnf: bool,
        refuse_word: Callable[[int, int], NoReturn],
        error: Callable[[int, str], Exception],
    ) -> None:
        """`refuse_word` gets the offsets of a line's first number and of a word in it that is no number."""

    def read_lines(self, at: int) -> int:
        """Reads up to a line that starts with c, w or %, or to the end, and returns that offset."""

    def finish(self) -> tuple[Bytes, Int32s, Int32s, int, int]:
        """The kinds, starts and operands of the gates, the formula's literal, and the number of clauses."""
