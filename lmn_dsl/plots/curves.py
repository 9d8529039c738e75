"""Plots of a quantity against a number of examples, or against a family's parameter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..analysis.laws import Law
from ..analysis.sweeps import MAIN_MEASURE, Sweep
from ..base.errors import ArgumentError
from ..base.quantity import Quantity
from ..base.text import shorten
from ..learning.result import CurvePoint, LearningCurve
from .canvas import BLUE, COLOURS, GREY, curve, legend, prepared, whole_ticks, without_latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Curve = Sequence[CurvePoint]


@without_latex
def plot_learning(curves: Curve | Mapping[str, Curve], ax: Axes | None = None) -> Axes:
    """Plots the test error against the number of examples.

    Parameters
    ----------
    curves : LearningCurve, or mapping from str to LearningCurve
        What `learning_curve` returned, or several such curves by name.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b, c  output f = MAJ(a, b, c)")
    >>> lmn.plot_learning(lmn.learning_curve(f, [50, 100]), ax=Figure().add_subplot()).lines[0].get_xdata().tolist()
    [50, 100]
    """
    named: Mapping[str | None, Curve] = dict(curves.items()) if isinstance(curves, Mapping) else {None: curves}
    if not all(isinstance(each, Sequence) and each and isinstance(each[0], CurvePoint) for each in named.values()):
        raise ArgumentError("expected what learning_curve returned, or a mapping from names to that")
    ax = prepared(ax, "Learning from examples", "examples", "test error")
    for number, (name, points) in enumerate(named.items()):
        label = None if name is None else f" {shorten(str(name))}"  # matplotlib hides a label that starts with _
        curve(ax, [size for size, _ in points], [error for _, error in points], COLOURS[number % len(COLOURS)], label)
    baselines = {float(each.baseline_error) for each in named.values() if isinstance(each, LearningCurve)}
    for number, baseline in enumerate(sorted(baselines)):
        ax.axhline(baseline, color=GREY, linestyle="--", label=None if number else " the best constant")
    ax.axhline(0.5, color=GREY, linestyle=":", label=" a coin")
    ax.set_xscale("log")
    ax.set_ylim(0, max(ax.get_ylim()[1], 0.5) * 1.3)  # with room for the legend
    legend(ax)
    return ax


@without_latex
def plot_sweep(sweep: Sweep, measure: str = MAIN_MEASURE, output: str | None = None, ax: Axes | None = None) -> Axes:
    """Plots one measure against a family's parameter, with the law that it follows if there is one.

    Parameters
    ----------
    sweep : Sweep
    measure : str
        As for `Sweep.series`.
    output : str, optional
        By default, the last one.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> family = lmn.sweep(lambda n: lmn.parse(f"input x[{n}]  output f = XOR(x)"), "n", [1, 2, 3], only="spectrum")
    >>> lmn.plot_sweep(family, ax=Figure().add_subplot()).lines[0].get_ydata().tolist()
    [1.0, 2.0, 3.0]
    """
    if not isinstance(sweep, Sweep):
        raise ArgumentError(f"expected what sweep returned, not a {type(sweep).__name__}")
    return plot_series(sweep.series(measure, output), sweep.law(measure, output), measure, sweep.parameter, ax)


@without_latex
def plot_series(
    series: Mapping[int, Quantity], law: Law | None, measure: str, parameter: str, ax: Axes | None = None
) -> Axes:
    values = sorted(series)
    name = shorten(parameter, 20)
    ax = prepared(ax, measure[0].upper() + measure[1:], name)
    curve(ax, values, [series[value] for value in values], BLUE)
    if law and law.rate:
        known = [value for value in values if series[value].value is not None]
        judged = [value for value in known[len(known) // 3 :] if value > 0]
        ax.plot(judged, law.predict(judged), color=GREY, linestyle="--", label=f"{law.formula(name)}, a fit")
    ax.set_ylim(0, 1.1 * max((each.high for each in series.values()), default=1) or 1)
    whole_ticks(ax)
    legend(ax)
    return ax
