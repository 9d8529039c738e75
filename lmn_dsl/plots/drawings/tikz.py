"""Marks as TikZ, in a file that is a document of its own unless another document inputs it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ...base.latex import latex_text
from .marks import BASELINE, Box, Label, Lines, Mark, Spot, Tagged, controls, plain_marks

_ANCHORS = {"left": "base west", "center": "base", "right": "base east"}
# LaTeX makes \@nodocument mean \relax once a document has begun.
_FRAME = r"""%% %(title)s
%% Compile this file as it is, or \input it in a document that has \usepackage{tikz}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\lmndslfinish{}
\else
  \documentclass{article}
  \usepackage[paperwidth=%(width).0fpt, paperheight=%(height).0fpt, margin=1pt]{geometry}
  \usepackage{tikz}
  \pagestyle{empty}
  \setlength{\parindent}{0pt}
  \def\lmndslfinish{\end{document}}
  \begin{document}
\fi
\begin{tikzpicture}[x=1pt, y=-1pt, line join=round, inner sep=0pt]
%(body)s
\end{tikzpicture}%%
\lmndslfinish
"""


def tikz_text(title: str, width: float, height: float, marks: Iterable[Mark | Tagged]) -> str:
    colours: dict[str, str] = {}
    commands = [command for mark in plain_marks(marks) for command in _commands(mark, colours)]
    body = [
        *(rf"\definecolor{{{name}}}{{HTML}}{{{code[1:]}}}" for code, name in colours.items()),
        rf"\useasboundingbox (0,0) rectangle {_point((width, height))};",
        *commands,
    ]
    return _FRAME % {"title": latex_text(title), "width": width + 4, "height": height + 4, "body": "\n".join(body)}


def _commands(mark: Mark, colours: dict[str, str]) -> Iterator[str]:
    def named(code: str) -> str:
        return colours.setdefault(code, f"lmndsl{len(colours)}")

    if isinstance(mark, Box):
        x, y, width, height, radius, fill, edge, pen = mark
        style = f"draw={named(edge)}, fill={named(fill)}, line width={pen}pt"
        if width == height == 2 * radius:
            yield rf"\path[{style}] {_point((x, y))} circle[radius={radius:g}pt];"
        else:
            corners = _point((x - width / 2, y - height / 2)), _point((x + width / 2, y + height / 2))
            yield rf"\path[{style}, rounded corners={radius:g}pt] {' rectangle '.join(corners)};"
    elif isinstance(mark, Lines):
        style = f"draw={named(mark.colour)}, line width={mark.pen}pt"
        style += ", dash pattern=on 3pt off 2pt" if mark.is_dashed else ""
        style += f", fill={named(mark.fill)}" if mark.fill else ""
        for piece in mark.pieces:
            yield rf"\path[{style}] {_path(piece, mark.is_curved)}{' -- cycle' if mark.fill else ''};"
    else:
        yield _node(mark, named(mark.colour))


def _node(label: Label, colour: str) -> str:
    size = max(int(label.size), 5)  # LaTeX's own fonts come in whole sizes
    font = rf"\fontsize{{{size}}}{{{size}}}\selectfont" + (r"\bfseries" if label.is_bold else "")
    drop = BASELINE * size
    place = _point((label.x + drop, label.y) if label.is_turned else (label.x, label.y + drop))
    turn = ", rotate=90" if label.is_turned else ""
    style = f"anchor={_ANCHORS[label.anchor]}, text={colour}, font={font}{turn}"
    return rf"\node[{style}] at {place} {{{latex_text(label.text)}}};"


def _path(points: Sequence[Spot], is_curved: bool) -> str:
    path = _point(points[0])
    for start, end in pairwise(points):
        way = f".. controls {' and '.join(map(_point, controls(start, end)))} .." if is_curved else "--"
        path += f" {way} {_point(end)}"
    return path


def _point(point: Spot) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"
