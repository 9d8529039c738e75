"""Plots and pictures as the bytes of one file."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from ..base.errors import ArgumentError
from .canvas import PANEL_INCHES, Drawing
from .drawings import Picture
from .export import exported
from .sketch import Sketch
from .svg import svg_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def image(panels: Sequence[Drawing], format: str) -> bytes:
    """The panels, two abreast. A picture that is alone keeps its own size, and TikZ has just the first picture."""
    pictures = [each for each in panels if isinstance(each, Picture)]
    if pictures and (len(panels) == 1 or format == "tex"):
        return pictures[0].to_bytes(format)
    if format == "tex":
        raise ArgumentError("TikZ is for circuits and trees, and this figure has neither; write it as PDF")
    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    width, height = PANEL_INCHES

    def fill(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        for number, draw in enumerate(panels, 1):
            draw(figure.add_subplot(rows, columns, number))

    return exported(fill, (width * columns, height * rows), format)


def quick_svg(draw: Drawing) -> bytes:
    """One panel, without matplotlib."""
    if isinstance(draw, Picture):
        return draw.to_bytes("svg")
    sketch = Sketch()
    draw(cast("Axes", sketch))
    return svg_of(sketch)
