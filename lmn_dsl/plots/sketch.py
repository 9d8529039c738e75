"""Stands in for matplotlib's axes on a page and in Jupyter, so that each plot is written once and drawn at once.

Matplotlib takes a second to start and a tenth for each plot, and a page has up to sixty. A `Sketch` has just the
methods and keywords that this package's plots use. It keeps them as lines, areas and texts, which `svg` writes out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..engine.terms import Reals
from .scales import Scale


@dataclass(frozen=True)
class Stroke:
    """A line, or the outline of a filled area. A NaN separates one piece from the next."""

    xs: Reals
    ys: Reals
    color: str
    is_area: bool = False
    label: str | None = None
    linestyle: str = "-"
    linewidth: float = 1.5
    marker: str | None = None
    markersize: float = 0
    alpha: float = 1
    gid: str | None = None  # by which a page finds it
    spans_x: bool = False  # whether xs are shares of the axis, and no data


@dataclass(frozen=True)
class PlacedText:
    x: float
    y: float
    text: str
    fontsize: float = 10
    va: str = "center"


class Sketch:
    def __init__(self) -> None:
        self.title = ""
        self.x = Scale()
        self.y = Scale()
        self.legend_place: str | None = None  # "inside" or "beside"
        self.strokes: list[Stroke] = []
        self.words: list[PlacedText] = []

    def set_xlabel(self, text: str) -> None:
        self.x.label = text

    def set_xlim(self, left: float | None = None, right: float | None = None) -> None:
        _limit(self.x, left, right)

    def set_ylim(self, bottom: float | None = None, top: float | None = None) -> None:
        _limit(self.y, bottom, top)

    def get_ylim(self) -> tuple[float, float]:
        return self.y.limits()

    def set_xscale(self, kind: str, **shape: float) -> None:
        self.x.kind = kind

    def set_yscale(self, kind: str) -> None:
        self.y.kind = kind

    def get_yscale(self) -> str:
        return self.y.kind

    def set_xticks(self, places: Sequence[float], labels: Sequence[str]) -> None:
        self.x.named_ticks = list(zip(places, labels, strict=True))

    def set_yticks(self, places: Sequence[float], labels: Sequence[str], **font: object) -> None:
        self.y.named_ticks = list(zip(places, labels, strict=True))

    def tick_params(self, **minor_ticks: object) -> None:
        """A sketch has no minor ticks to hide."""

    def locator_params(self, axis: str, integer: bool = False, **counts: int) -> None:
        (self.x if axis == "x" else self.y).is_whole = integer

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        self.words.append(PlacedText(x, y, text, **style))

    def plot(self, xs: ArrayLike, ys: ArrayLike, **style: Any) -> None:
        stroke = Stroke(np.asarray(xs, np.float64), np.asarray(ys, np.float64), **style)
        self.strokes.append(stroke)
        self.y.values.append(stroke.ys)
        if not stroke.spans_x:
            self.x.values.append(stroke.xs)

    def axhline(self, y: float, **style: Any) -> None:
        self.plot([0, 1], [y, y], spans_x=True, **style)

    def vlines(self, xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, **style: Any) -> None:
        self._pieces([(xs, lows), (xs, highs)], **style)

    def hlines(self, ys: ArrayLike, lows: ArrayLike, highs: ArrayLike, **style: Any) -> None:
        self._pieces([(lows, ys), (highs, ys)], **style)

    def bar(self, xs: ArrayLike, heights: ArrayLike, width: float = 0.8, bottom: ArrayLike = 0, **style: Any) -> None:
        self.y.has_bars = True
        self._boxes(np.subtract(xs, width / 2), np.add(xs, width / 2), bottom, np.add(bottom, heights), **style)

    def barh(self, ys: ArrayLike, widths: ArrayLike, **style: Any) -> None:
        self.x.has_bars = True
        self._boxes(0, widths, np.subtract(ys, 0.4), np.add(ys, 0.4), **style)

    def fill_between(
        self, xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, step: str | None = None, **style: Any
    ) -> None:
        """With `step`, the xs must be one apart."""
        places = np.asarray(xs, np.float64)
        bottoms, tops = (np.broadcast_to(each, places.shape) for each in (lows, highs))
        if step:
            places = np.add.outer(places, [-0.5, 0.5]).ravel()
            bottoms, tops = bottoms.repeat(2), tops.repeat(2)
        self.plot([*places, *places[::-1]], [*bottoms, *tops[::-1]], is_area=True, **style)

    def _boxes(self, left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike, **style: Any) -> None:
        self._pieces([(left, bottom), (right, bottom), (right, top), (left, top)], is_area=True, **style)

    def _pieces(self, corners: Sequence[tuple[ArrayLike, ArrayLike]], **style: Any) -> None:
        """Many pieces of one form, given corner by corner."""
        columns = np.broadcast_arrays(*(each for corner in corners for each in corner), np.nan, np.nan)
        points = np.stack(columns, axis=-1).reshape(-1, 2)
        self.plot(points[:, 0], points[:, 1], **style)


def _limit(scale: Scale, start: float | None, end: float | None) -> None:
    scale.start = scale.start if start is None else start
    scale.end = scale.end if end is None else end
