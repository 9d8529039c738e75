"""A circuit or a decision tree on matplotlib's axes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..functions.circuit import Circuit
from ..functions.restriction import Fixing
from .canvas import without_latex
from .drawings import draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@without_latex
def plot_circuit(f: Circuit, restriction: Fixing | None = None, ax: Axes | None = None) -> Axes:
    """Puts the picture that `draw` makes on axes, as large as they allow.

    Parameters
    ----------
    f : Circuit
    restriction : mapping, str or Restriction, optional
        What it settles shows its value, and what no longer matters fades.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure of the picture's size.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b  output f = if a then b else 0")
    >>> lmn.plot_circuit(f, ax=Figure().add_subplot()).get_title(loc="left")
    'Decision tree of depth 2'
    """
    return draw(f, restriction)(ax)
