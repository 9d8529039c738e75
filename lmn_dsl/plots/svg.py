"""A `Sketch` as an SVG image. Lengths are in points, and y runs down."""

import unicodedata
from collections.abc import Iterable, Iterator
from html import escape

import numpy as np

from ..engine.terms import Reals
from .sketch import Sketch, Stroke

_WIDTH = 374
_HEIGHT = 252
_FONT = 10
_SMALL_FONT = 8.5
_LINE = 16  # the height that a line of text takes
_GAP = 6
_TICK = 3
_LEGEND_LINE = 12
_LEGEND_HANDLE = 24
_DASHES = {"--": "5 2.5", ":": "1.5 2.5"}
ANCHORS = {"left": "start", "center": "middle", "right": "end"}


class _Frame:
    """The rectangle in which the data are drawn."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.x_limits = sketch.x.limits()
        self.y_limits = sketch.y.limits()
        self.keyed = [each for each in sketch.strokes if each.label and sketch.legend_place]
        self.legend_width = _LEGEND_HANDLE + _widest((each.label or "" for each in self.keyed), _SMALL_FONT)
        self.left = 2 * _GAP + _widest((text for _, text in sketch.y.ticks()), _SMALL_FONT)
        self.left += _LINE if sketch.y.label else 0
        self.right: float = _WIDTH - 3 * _GAP
        self.top = _LINE + _GAP
        self.bottom = _HEIGHT - _GAP - 2 * _LINE + _TICK
        if self.keyed and sketch.legend_place == "beside":
            self.right = _WIDTH - self.legend_width - _GAP

    def across(self, values: Iterable[float], are_shares: bool = False) -> Reals:
        shares = np.array(values) if are_shares else self.sketch.x.shares(list(values), self.x_limits)
        return np.asarray(self.left + np.clip(shares, -10, 10) * (self.right - self.left))

    def down(self, values: Iterable[float]) -> Reals:
        shares = self.sketch.y.shares(list(values), self.y_limits)
        return np.asarray(self.bottom + np.clip(shares, -10, 10) * (self.top - self.bottom))

    def points(self, stroke: Stroke) -> tuple[Reals, Reals]:
        return self.across(stroke.xs, stroke.spans_x), self.down(stroke.ys)


def svg_of(sketch: Sketch) -> bytes:
    frame = _Frame(sketch)
    inside = _rectangle(frame.left, frame.top, frame.right - frame.left, frame.bottom - frame.top)
    strokes = [_stroke(each, *frame.points(each)) for each in sketch.strokes]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}pt" height="{_HEIGHT}pt" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="system-ui, sans-serif" stroke-linejoin="round">',
        _rectangle(0, 0, _WIDTH, _HEIGHT, 'fill="white"'),
        f'<clipPath id="frame">{inside}</clipPath>',
        '<g clip-path="url(#frame)">',
        *strokes,
        "</g>",
        *_axes(frame),
        *(
            _text(each.text, frame.across([each.x])[0], frame.down([each.y])[0], each.fontsize, "left")
            for each in sketch.words
        ),
        *_legend(frame),
        f'<g font-weight="bold">{_text(sketch.title, _GAP, _LINE / 2 + _TICK, _FONT, "left")}</g>',
        "</svg>",
    ]
    return "\n".join(parts).encode()


def _axes(frame: _Frame) -> Iterator[str]:
    path = f"M{frame.left:.1f} {frame.top}V{frame.bottom}H{frame.right:.1f}"
    for value, text in frame.sketch.x.ticks():
        (x,) = frame.across([value])
        path += f"M{x:.1f} {frame.bottom}v{_TICK}"
        yield _text(text, x, frame.bottom + _TICK + _LINE / 2, _SMALL_FONT)
    for value, text in frame.sketch.y.ticks():
        (y,) = frame.down([value])
        path += f"M{frame.left:.1f} {y:.1f}h-{_TICK}"
        yield _text(text, frame.left - _GAP, y, _SMALL_FONT, "right")
    yield f'<path d="{path}" fill="none" stroke="black" stroke-width="0.8"/>'
    yield _text(frame.sketch.x.label, (frame.left + frame.right) / 2, _HEIGHT - _LINE / 2, _FONT)
    middle = (frame.top + frame.bottom) / 2
    yield _turned(_text(frame.sketch.y.label, _LINE / 2 + _TICK, middle, _FONT), 90, _LINE / 2 + _TICK, middle)


def _stroke(stroke: Stroke, xs: Reals, ys: Reals) -> str:
    is_drawn = ~np.isnan(xs + ys)
    follows = np.concatenate([[False], is_drawn])[:-1]
    points = [f"{x:.1f} {y:.1f}" for x, y in zip(xs[is_drawn].tolist(), ys[is_drawn].tolist(), strict=True)]
    path = "".join(("L" if goes_on else "M") + point for goes_on, point in zip(follows[is_drawn], points, strict=True))
    if stroke.is_area:
        tag = f' data-gid="{escape(stroke.gid)}"' if stroke.gid else ""
        return f'<path d="{path}" fill="{stroke.color}" opacity="{stroke.alpha}"{tag}/>'
    pen = f'fill="none" stroke="{stroke.color}" stroke-width'
    line = f'<path d="{path}" {pen}="{stroke.linewidth}" stroke-dasharray="{_DASHES.get(stroke.linestyle, "none")}"/>'
    if not stroke.marker:
        return line
    dots = "".join(f"M{point}h0" for point in points)
    return f'{line}<path d="{dots}" {pen}="{stroke.markersize + 1}" stroke-linecap="round"/>'


def _legend(frame: _Frame) -> Iterator[str]:
    if not frame.keyed:
        return
    height = _LEGEND_LINE * len(frame.keyed)
    is_beside = frame.sketch.legend_place == "beside"
    x, y = (frame.right + _GAP, frame.top) if is_beside else _emptiest_place(frame, frame.legend_width, height)
    yield _rectangle(x, y, frame.legend_width, height, 'fill="white" opacity="0.8"')
    for number, stroke in enumerate(frame.keyed):
        middle = y + _LEGEND_LINE * (number + 0.5)
        end = _LEGEND_HANDLE - _GAP
        xs, ys = ([0, end, end, 0], [-3, -3, 3, 3]) if stroke.is_area else ([0, end], [0, 0])
        yield _stroke(stroke, x + np.array(xs, np.float64), middle + np.array(ys, np.float64))
        yield _text((stroke.label or "").strip(), x + _LEGEND_HANDLE, middle, _SMALL_FONT, "left")


def _emptiest_place(frame: _Frame, width: float, height: float) -> tuple[float, float]:
    """The top left of the box, among those along the sides, that covers the least of the lines."""
    traces = []
    for stroke in frame.sketch.strokes:
        if len(stroke.xs):
            along = np.linspace(0, len(stroke.xs) - 1, 200)
            traces.append([np.interp(along, range(len(each)), each) for each in frame.points(stroke)])
    xs, ys = np.concatenate([np.empty((2, 0)), *traces], axis=1)

    def covered(place: tuple[float, float]) -> int:
        x, y = place
        return int(np.sum((x - _GAP <= xs) & (xs <= x + width) & (y - _TICK <= ys) & (ys <= y + height + _TICK)))

    lowest = frame.bottom - height - _GAP
    heights = (frame.top, lowest, (frame.top + lowest) / 2)
    return min(((x, y) for y in heights for x in (frame.left + _GAP, frame.right - width)), key=covered)


def _text(text: str, x: float, y: float, size: float, alignment: str = "center") -> str:
    """Centred on y."""
    place = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" text-anchor="{ANCHORS[alignment]}"'
    return f'<text {place} font-size="{size}">{escape(text)}</text>' if text else ""


def _turned(content: str, degrees: float, x: float, y: float) -> str:
    return f'<g transform="rotate({-degrees} {x:.1f} {y:.1f})">{content}</g>' if degrees else content


def _rectangle(x: float, y: float, width: float, height: float, paint: str = "") -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {paint}/>'


def _widest(texts: Iterable[str], size: float) -> float:
    return max((text_width(text, size) for text in texts), default=0)


def text_width(text: str, size: float) -> float:
    """An estimate for a wide font, since the viewer chooses it."""
    return size * sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in "mwMW" or unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in " .,'()[]fijlrtI":
        return 0.37
    if character in "¬∧∨⊕≥=+":
        return 0.84
    return 0.72 if character.isupper() else 0.63
