"""Text that a user wrote, and errors that point into it."""

import re
import unicodedata
from collections.abc import Iterator

from .errors import ReadError
from .text import printable

_LINE = re.compile(r"^[^\S\n]*+([^\n#]+)", re.MULTILINE)
_CONTEXT = 60  # characters shown on each side of the caret


class Source:
    def __init__(self, text: str, name: str) -> None:
        self.text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        self.name = printable(name)

    def lines(self, start: int = 0) -> Iterator[re.Match[str]]:
        """Each line from `start` on that is not blank. Group 1 lies between its indentation and any # comment."""
        return _LINE.finditer(self.text, start)

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def point_at(self, offset: int, message: str) -> str:
        """`file:line:column: message`, the line, and a caret under the character at `offset`."""
        line_start = self.text.rfind("\n", 0, offset) + 1
        before = self.text[max(line_start, offset - _CONTEXT) : offset]
        before = ("..." if offset - line_start > _CONTEXT else "") + _shown(before)
        after = self.text[offset : offset + _CONTEXT + 1].partition("\n")[0]
        after = _shown(after[:_CONTEXT]) + ("..." if len(after) > _CONTEXT else "")
        place = f"{self.name}:{self.line_of(offset)}:{offset - line_start + 1}"
        return f"{place}: {message}\n    {before}{after}\n    {' ' * sum(map(_columns, before))}^"

    def error(self, offset: int, message: str) -> ReadError:
        return ReadError(self.point_at(offset, message))


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _columns(char: str) -> int:
    return 0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
