"""A finished drawing, which can be written in any format."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...base.errors import ArgumentError
from ...base.files import FilePath, format_of
from ...base.text import quoted
from ...base.writing import OutputFile
from ..canvas import prepared
from ..export import IMAGE_FORMATS, exported
from .marks import POINTS_PER_INCH, Mark, Tagged
from .svg import TITLE_HEIGHT, TITLE_SIZE, svg_text
from .tikz import tikz_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Picture:
    """A drawing of a circuit or a decision tree, as `draw` makes it. It shows itself in Jupyter.

    Attributes
    ----------
    title : str
        What it shows.
    width, height : float
        In points, without the title.

    Examples
    --------
    >>> lmn.draw(lmn.parse("input a, b  output f = if a then b else 0")).title
    'Decision tree of depth 2'
    """

    title: str
    width: float
    height: float
    _marks: Sequence[Mark | Tagged] = field(repr=False)

    def svg(self) -> str:
        """The picture as SVG, in which every name is text."""
        return svg_text(self.title, self.width, self.height, self._marks)

    def tikz(self) -> str:
        """The picture as TikZ. LaTeX compiles the text as it is, and a document that loads TikZ can input it."""
        return tikz_text(self.title, self.width, self.height, self._marks)

    def to_bytes(self, format: str) -> bytes:
        """The contents of a file.

        Parameters
        ----------
        format : {"svg", "pdf", "png", "tex"}
            A PDF embeds its fonts as TrueType.

        Returns
        -------
        bytes

        Raises
        ------
        ArgumentError
            If the format is none of those.
        """
        if format not in IMAGE_FORMATS:
            raise ArgumentError(f"a picture is written as one of {', '.join(IMAGE_FORMATS)}, not {quoted(str(format))}")
        if format == "svg":
            return f'<?xml version="1.0" encoding="utf-8"?>\n{self.svg()}'.encode()
        if format == "tex":
            return self.tikz().encode()
        return exported(self._fill, self._inches, format)

    def save(self, path: FilePath) -> None:
        """Writes a file.

        Parameters
        ----------
        path : str or path
            Its extension chooses the format: .svg, .pdf, .png, or .tex for TikZ.

        Raises
        ------
        ArgumentError
            If it has another extension, or cannot be written.
        """
        format = format_of(os.fspath(path), None) or ""
        data = self.to_bytes(format)
        OutputFile.checked(path, format).write(data)

    def __call__(self, ax: Axes | None) -> Axes:
        """Draws it on matplotlib's axes, as large as they allow."""
        ax = prepared(ax, self.title, inches=self._inches)
        from .axes import paint  # which imports matplotlib

        paint(ax, self.width, self.height, self._marks)
        return ax

    @property
    def _inches(self) -> tuple[float, float]:
        return self.width / POINTS_PER_INCH, (self.height + TITLE_HEIGHT) / POINTS_PER_INCH

    def _fill(self, figure: Figure) -> None:
        ax = self(figure.add_axes((0, 0, 1, self.height / (self.height + TITLE_HEIGHT))))
        ax.set_title(self.title, loc="left", x=6 / self.width, fontsize=TITLE_SIZE, fontweight="bold", parse_math=False)

    def _repr_svg_(self) -> str:
        return self.svg()
