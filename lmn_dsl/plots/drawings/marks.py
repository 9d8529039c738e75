"""The three kinds of mark that a picture consists of. Lengths are in points, and y runs down."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

Spot = tuple[float, float]

POINTS_PER_INCH = 72
BASELINE = 0.35  # how far a text's baseline lies below its middle, as a share of its size


class Box(NamedTuple):
    """Centred on x and y. A square with a `radius` of half its side is a circle."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str
    edge: str
    pen: float = 0.8


class Lines(NamedTuple):
    """Many lines in one style. With a `fill`, each is closed. A curved one passes each of its points vertically."""

    pieces: Sequence[Sequence[Spot]]
    colour: str
    pen: float = 0.8
    is_dashed: bool = False
    is_curved: bool = False
    fill: str | None = None


class Label(NamedTuple):
    """One line of text, whose middle is at the height y. If it is turned, it reads upwards."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: Literal["left", "center", "right"] = "center"
    is_bold: bool = False
    is_turned: bool = False


Mark = Box | Lines | Label


class Tagged(NamedTuple):
    """The marks of one node, with what a page may want to know of it. In SVG those are data attributes."""

    marks: Sequence[Mark]
    data: Mapping[str, object]


def plain_marks(marks: Iterable[Mark | Tagged]) -> Iterator[Mark]:
    for mark in marks:
        yield from mark.marks if isinstance(mark, Tagged) else [mark]


def controls(start: Spot, end: Spot) -> tuple[Spot, Spot]:
    """The control points of the Bézier curve that leaves and arrives vertically."""
    middle = (start[1] + end[1]) / 2
    return (start[0], middle), (end[0], middle)
