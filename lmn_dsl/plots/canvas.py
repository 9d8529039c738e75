"""What the plots share: axes, colours, error bars, and text that is never read as mathematics."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, ParamSpec

import numpy as np

from ..base.errors import ArgumentError, LmnError
from ..base.quantity import Quantity
from ..base.text import printable, shorten
from .sketch import Sketch

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Drawing = Callable[["Axes"], object]
Arguments = ParamSpec("Arguments")

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE = "#0072B2"
RED = "#D55E00"
GREY = "#666666"
COLOURS = (BLUE, "#E69F00", "#009E73", RED, "#CC79A7", "#56B4E9")
PANEL_INCHES = (5.2, 3.5)
_MOST_MARKERS = 40


def import_matplotlib() -> ModuleType:
    """Importing it is slow, and reads the user's settings."""
    try:
        import matplotlib
    except (ValueError, OSError) as error:
        raise _settings_error("start", error) from None
    return matplotlib


def _settings_error(action: str, error: Exception) -> LmnError:
    return LmnError(f"matplotlib cannot {action} ({shorten(str(error), 200)}); check MPLBACKEND and your matplotlibrc")


def _new_axes(inches: tuple[float, float]) -> Axes:
    from matplotlib import pyplot

    try:
        return pyplot.subplots(figsize=inches, layout="constrained")[1]
    except (ImportError, RuntimeError, ValueError, AttributeError) as error:  # from loading the user's backend
        raise _settings_error("open a figure", error) from None


def without_latex(plot: Callable[Arguments, Axes]) -> Callable[Arguments, Axes]:
    """Keeps a plot's text from LaTeX under `text.usetex`: it may be missing, and would read names as commands."""

    @functools.wraps(plot)
    def plot_plainly(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Axes:
        ax = plot(*arguments, **keywords)
        if not isinstance(ax, Sketch) and import_matplotlib().rcParams["text.usetex"]:
            from matplotlib.text import Text

            for text in ax.findobj(Text):
                text.set_usetex(False)
        return ax

    return plot_plainly


def prepared(
    ax: Axes | None, title: str, xlabel: str = "", ylabel: str = "", inches: tuple[float, float] = PANEL_INCHES
) -> Axes:
    """The given axes, or new ones, with their title and labels."""
    if isinstance(ax, Sketch):
        ax.title = printable(title)
        ax.x.label = printable(xlabel)
        ax.y.label = printable(ylabel)
        return ax
    import_matplotlib()
    import matplotlib.axes

    if ax is None:
        ax = _new_axes(inches)
    elif not isinstance(ax, matplotlib.axes.Axes):
        raise ArgumentError(f"ax must be matplotlib axes, not a {type(ax).__name__}")
    ax.set_title(printable(title), loc="left", fontsize="medium", fontweight="bold", parse_math=False)
    ax.set_xlabel(printable(xlabel), parse_math=False)
    ax.set_ylabel(printable(ylabel), parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def whole_ticks(ax: Axes) -> None:
    ax.locator_params(axis="x", nbins=8, integer=True, min_n_ticks=1)


def curve(ax: Axes, xs: Sequence[float], ys: Sequence[Quantity], colour: str, label: str | None = None) -> None:
    """A line through the values, in a band for the intervals. On a log scale, what is 0 is left out."""
    values = np.array([np.nan if each.value is None else each.value for each in ys], np.float64)
    lows = np.array([each.low for each in ys], np.float64)
    highs = np.array([each.high for each in ys], np.float64)
    if ax.get_yscale() == "log":
        values[values <= 0] = np.nan
    ax.plot(xs, values, color=colour, marker="o" if len(xs) <= _MOST_MARKERS else None, markersize=3.5, label=label)
    is_open = lows < highs
    if is_open.any():
        ax.fill_between(xs, lows, highs, color=colour, alpha=0.2, linewidth=0)
        if len(xs) <= _MOST_MARKERS:
            is_open &= ~np.isnan(values)
            ax.vlines(np.array(xs)[is_open], lows[is_open], highs[is_open], color=colour, linewidth=1)


def log_probabilities(ax: Axes, quantities: Sequence[Quantity], floor: float) -> None:
    least = min((each.low or each.high for each in quantities if each.high), default=0.1)
    ax.set_ylim(min(max(least / 3, floor), 0.05), 1.5)
    ax.set_yscale("log")


def legend(ax: Axes, is_beside: bool = False) -> None:
    if isinstance(ax, Sketch):
        ax.legend_place = "beside" if is_beside else "inside"
        return
    handles, labels = ax.get_legend_handles_labels()
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0} if is_beside else {}
    if handles:
        for text in ax.legend(handles, labels, fontsize="small", edgecolor="none", **place).get_texts():
            text.set_parse_math(False)
