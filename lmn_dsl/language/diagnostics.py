"""Errors as data: what is wrong with a program, and where."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal

from ..base.source import Source
from .syntax import SyntaxNode

MOST_DIAGNOSTICS = 50  # of each severity; a file with more is not worth reading further


class Mistake(Exception):
    """A fault in a program. Without a place, it lies in the operation that is under way."""

    def __init__(self, message: str, place: SyntaxNode | None = None) -> None:
        self.message = message
        self.place = place


class Consequence(Exception):
    """Something cannot be built because of a mistake that is already reported."""


@dataclass(frozen=True)
class Span:
    """A stretch of a file. Lines and columns count from 1, and columns count characters.

    Examples
    --------
    >>> span = lmn.check_text("input a  output f = a & busy")[0].span
    >>> span.line, span.column, span.end_column, span.text
    (1, 25, 29, 'busy')
    """

    source: Source = field(repr=False)
    start: int
    end: int

    @property
    def file(self) -> str:
        """The name of the file."""
        return self.source.name

    @property
    def text(self) -> str:
        """What the file says here."""
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        """The line of the first character."""
        return self.source.line_of(self.start)

    @property
    def column(self) -> int:
        """The column of the first character."""
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def end_line(self) -> int:
        """The line on which the span ends."""
        return self.source.line_of(self.end)

    @property
    def end_column(self) -> int:
        """The column just after the last character."""
        return self.end - self.source.text.rfind("\n", 0, self.end)


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning about a `.circ` program. `str` gives it as `lmndsl check` prints it.

    Attributes
    ----------
    severity : {"error", "warning"}
        A program with nothing but warnings loads.
    message : str
        What was found, and what would be right.
    span : Span
        Where it was found.
    via : tuple of Span
        For a place in an imported file, the imports and calls that lead there, the nearest first.

    Examples
    --------
    >>> print(lmn.check_text("input busy  output f = ~bussy")[0])
    <text>:1:25: unknown name 'bussy'; did you mean 'busy'?
        input busy  output f = ~bussy
                                ^
    """

    severity: Literal["error", "warning"]
    message: str
    span: Span
    via: tuple[Span, ...] = ()

    def __str__(self) -> str:
        message = self.message if self.severity == "error" else f"warning: {self.message}"
        lines = [self.span.source.point_at(self.span.start, message)]
        lines += [span.source.point_at(span.start, "reached from here") for span in self.via]
        return "\n".join(lines)


class SourceMap:
    """The texts of one build, laid end to end, so that one offset tells both the file and the place in it."""

    def __init__(self) -> None:
        self._sources: list[Source] = []
        self._bases = [0]

    def add(self, source: Source) -> int:
        """The offset of its first character."""
        self._sources.append(source)
        self._bases.append(self._bases[-1] + len(source.text) + 1)
        return self._bases[-2]

    def span(self, node: SyntaxNode) -> Span:
        number = bisect_right(self._bases, node.at) - 1
        base = self._bases[number]
        return Span(self._sources[number], node.at - base, node.end - base)

    def is_in(self, node: SyntaxNode, source: Source) -> bool:
        return self._sources[bisect_right(self._bases, node.at) - 1] is source
