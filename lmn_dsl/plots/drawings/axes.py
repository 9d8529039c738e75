"""Marks on matplotlib's axes, for PDF, PNG and the user's own figures."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from .marks import BASELINE, POINTS_PER_INCH, Box, Label, Lines, Mark, Spot, Tagged, controls, plain_marks


class _Zoom(Artist):
    """Drawn first, it fits the letters and the pens to the size that the axes have by then."""

    def __init__(self, ax: Axes, width: float) -> None:
        super().__init__()
        self.set(zorder=-1, in_layout=False)
        self._ax = ax
        self._width = width
        self.sizes: dict[Text, float] = {}
        self.pens: dict[PathPatch, float] = {}

    def draw(self, renderer: RendererBase) -> None:
        zoom = self._ax.bbox.width / (self._width * self._ax.figure.dpi / POINTS_PER_INCH)
        for text, size in self.sizes.items():
            text.set_fontsize(max(size * zoom, 1))
        for patch, pen in self.pens.items():
            patch.set_linewidth(pen * zoom)


def paint(ax: Axes, width: float, height: float, marks: Iterable[Mark | Tagged]) -> None:
    ax.set_axis_off()
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal", anchor="NW")
    zoom = _Zoom(ax, width)
    ax.add_artist(zoom)
    for mark in plain_marks(marks):
        if isinstance(mark, Label):
            zoom.sizes[_text(ax, mark)] = mark.size
        else:
            patch = _box(mark) if isinstance(mark, Box) else _lines(mark)
            patch.set_in_layout(False)
            ax.add_artist(patch)
            zoom.pens[patch] = mark.pen


def _text(ax: Axes, label: Label) -> Text:
    drop = BASELINE * label.size
    x, y = (label.x + drop, label.y) if label.is_turned else (label.x, label.y + drop)
    return ax.text(
        x,
        y,
        label.text,
        color=label.colour,
        ha=label.anchor,
        va="baseline",
        fontweight="bold" if label.is_bold else "normal",
        rotation=90 * label.is_turned,
        rotation_mode="anchor",
        parse_math=False,
        in_layout=False,
        zorder=1,  # that of the patches, so that all marks keep their order
    )


def _box(box: Box) -> PathPatch:
    if box.width == box.height == 2 * box.radius:
        path = Path.circle((box.x, box.y), box.radius)
    else:
        style = BoxStyle.Round(pad=0, rounding_size=box.radius)
        path = style(box.x - box.width / 2, box.y - box.height / 2, box.width, box.height, 1)
    return PathPatch(path, facecolor=box.fill, edgecolor=box.edge)


def _lines(lines: Lines) -> PathPatch:
    path = Path.make_compound_path(*(_path(piece, lines) for piece in lines.pieces))
    dashes = (0, (3 / lines.pen, 2 / lines.pen)) if lines.is_dashed else "-"
    return PathPatch(path, facecolor=lines.fill or "none", edgecolor=lines.colour, linestyle=dashes, joinstyle="round")


def _path(points: Sequence[Spot], lines: Lines) -> Path:
    if lines.fill:
        return Path([*points, points[0]], closed=True)
    if not lines.is_curved:
        return Path(points)
    later = [point for start, end in pairwise(points) for point in (*controls(start, end), end)]
    return Path([points[0], *later], [Path.MOVETO, *[Path.CURVE4] * len(later)])
