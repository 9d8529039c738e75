"""Marks as SVG. It has no identifiers and no style sheet, so that a page can hold many."""

from collections.abc import Iterable, Sequence
from html import escape

from ..svg import ANCHORS
from .marks import BASELINE, Box, Label, Lines, Mark, Spot, Tagged

TITLE_HEIGHT = 20
TITLE_SIZE = 10


def svg_text(title: str, width: float, height: float, marks: Iterable[Mark | Tagged]) -> str:
    width, height = round(width), round(height + TITLE_HEIGHT)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" role="img" '
        f'aria-label="{escape(title)}" viewBox="0 {-TITLE_HEIGHT} {width} {height}" '
        'font-family="system-ui, sans-serif" stroke-linejoin="round">',
        f'<rect y="{-TITLE_HEIGHT}" width="{width}" height="{height}" fill="white"/>',
        _element(Label(6, 1 - TITLE_HEIGHT / 2, title, TITLE_SIZE, "black", "left", is_bold=True)),
        *map(_element, marks),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _element(mark: Mark | Tagged) -> str:
    if isinstance(mark, Tagged):
        data = "".join(f' data-{key}="{escape(str(value))}"' for key, value in mark.data.items())
        return f"<g{data}>{''.join(map(_element, mark.marks))}</g>"
    if isinstance(mark, Box):
        x, y, width, height, radius, fill, edge, pen = mark
        return (
            f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'rx="{radius:g}" fill="{fill}" stroke="{edge}" stroke-width="{pen}"/>'
        )
    if isinstance(mark, Lines):
        path = "".join(_path(piece, mark.is_curved) + ("Z" if mark.fill else "") for piece in mark.pieces)
        dashes = ' stroke-dasharray="3 2"' if mark.is_dashed else ""
        return (
            f'<path d="{path}" fill="{mark.fill or "none"}" stroke="{mark.colour}" stroke-width="{mark.pen}"{dashes}/>'
        )
    weight = ' font-weight="bold"' if mark.is_bold else ""
    turn = f' transform="rotate(-90 {mark.x:.1f} {mark.y:.1f})"' if mark.is_turned else ""
    return (
        f'<text x="{mark.x:.1f}" y="{mark.y + BASELINE * mark.size:.1f}" text-anchor="{ANCHORS[mark.anchor]}" '
        f'font-size="{mark.size}" fill="{mark.colour}"{weight}{turn}>{escape(mark.text)}</text>'
    )


def _path(points: Sequence[Spot], is_curved: bool) -> str:
    x, y = points[0]
    path = f"M{x:.1f} {y:.1f}"
    for next_x, next_y in points[1:]:
        middle = (y + next_y) / 2
        path += f"C{x:.1f} {middle:.1f} {next_x:.1f} {middle:.1f} " if is_curved else "L"
        x, y = next_x, next_y
        path += f"{x:.1f} {y:.1f}"
    return path
