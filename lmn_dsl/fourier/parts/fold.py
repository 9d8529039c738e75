"""Computes something of a part from the same of the parts inside it."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ...base.threads import checkpoint
from .base import Part
from .diagram import DiagramPart

Result = TypeVar("Result")


def fold(
    root: Part, of_leaf: Callable[[Part], Result], of_diagram: Callable[[DiagramPart, Iterator[Result]], Result]
) -> Result:
    """From the leaves up, and once for each part, however often it occurs. A leaf is any part that is no diagram.

    `of_diagram` gets the values of a diagram's children, from the top layer down. Each is computed when it is drawn,
    so declining a diagram costs nothing.
    """
    known: dict[Part, Result] = {}

    def value_of(part: Part) -> Result:
        if part not in known:
            checkpoint()
            if isinstance(part, DiagramPart):
                known[part] = of_diagram(part, (value_of(child.part) for child in part.composite.children))
            else:
                known[part] = of_leaf(part)
        return known[part]

    try:
        return value_of(root)
    finally:
        known.clear()  # the recursive closure is a cycle, which would hold the values until a collection
