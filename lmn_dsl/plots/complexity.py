"""A function's query measures side by side."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from ..analysis.facts.complexity import MEASURE_NAMES, log2_tree_size
from ..base.errors import ArgumentError
from ..measures.complexity import Complexity
from .canvas import BLUE, prepared, whole_ticks, without_latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@without_latex
def plot_complexity(c: Complexity, ax: Axes | None = None) -> Axes:
    """One bar for each measure. Where only an interval is known, the bar is pale across it.

    Parameters
    ----------
    c : Complexity
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> c = lmn.complexity(lmn.parse("input x[5]  output f = MAJ(x)"))
    >>> lmn.plot_complexity(c, Figure().add_subplot()).get_xlabel()
    'inputs'
    """
    if not isinstance(c, Complexity):
        raise ArgumentError(f"expected what complexity returned, not a {type(c).__name__}")
    return plot_measures(c.compacted(), MEASURE_NAMES, ax)


@without_latex
def plot_measures(c: Complexity, keys: Collection[str], ax: Axes | None = None) -> Axes:
    shown = {MEASURE_NAMES[key]: getattr(c, key) for key in keys if key != "tree_size"}
    if "tree_size" in keys:
        shown["log₂ of the least tree size"] = log2_tree_size(c)
    ax = prepared(ax, "Query measures", "inputs")
    places = range(len(shown))
    ax.barh(places, [each.high for each in shown.values()], color=BLUE, alpha=0.25)
    ax.barh(places, [each.low for each in shown.values()], color=BLUE)
    ax.set_yticks(places, list(shown))
    end = 1.3 * max(1, *(each.high for each in shown.values()))
    for place, each in enumerate(shown.values()):
        ax.text(each.high + end / 80, place, str(each), va="center", fontsize=8)
    ax.set_xlim(0, end)
    ax.set_ylim(len(shown) - 0.4, -0.6)
    whole_ticks(ax)
    return ax
