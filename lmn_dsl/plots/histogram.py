"""The histogram of the depths that random restrictions leave."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.errors import ArgumentError
from ..restriction.depth_distribution import SampledSwitching, Switching
from ..theory.switching_lemma import Restricted, least_bound
from .canvas import BLUE, RED, curve, legend, prepared, whole_ticks, without_latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEAST_LAST_DEPTH = 5
_FLOOR = 1e-5  # of the scale, unless the trials reach lower. So the scale stays as it is while they come in


@without_latex
def plot_histogram(run: Switching, ax: Axes | None = None) -> Axes:
    """Plots the share of the trials that leave each depth, with Pr[depth >= t] and the best theorem's bound on that.

    Parameters
    ----------
    run : Switching
        One of trials. A trial whose depth is known only to an interval is in no bar, and widens the tails.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ArgumentError
        If the run drew no trials.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> run = lmn.switching(lmn.parse("input a, b  output f = a & b"), p=0.5, trials=1000)
    >>> [bar.get_gid() for bar in lmn.plot_histogram(run, ax=Figure().add_subplot()).patches]
    ['depth-0', 'depth-1', 'depth-2']
    """
    if not isinstance(run, SampledSwitching):
        raise ArgumentError("a histogram needs a run of trials; give switching a number of trials")
    ax = prepared(
        ax, f"{run.trials:,} random restrictions, {run.model.label(3)}", "decision-tree depth t", "probability"
    )
    shares = {low: count / run.trials for (low, high), count in run.counts.items() if low == high}
    floor = min(_FLOOR, 0.1 / run.trials)
    ax.set_ylim(floor, 2)
    ax.set_yscale("log")
    for number, (t, share) in enumerate(shares.items()):
        label = None if number else "depth = t"
        ax.bar([t], [share - floor], bottom=floor, color=BLUE, alpha=0.55, label=label, gid=f"depth-{t}")
    reached = range(int(run.deepest.high) + 1)
    curve(ax, reached, list(map(run.tail, reached)), "black", "depth ≥ t")
    last = max(reached[-1] + 1, _LEAST_LAST_DEPTH)
    subject = Restricted.of(run)
    bounds = {t: bound for t in range(1, last + 1) if (bound := least_bound(subject, t)) and 0 < bound[0] < 1}
    if bounds:
        names = " or ".join(dict.fromkeys(name for _, name in bounds.values()))
        values = [value for value, _ in bounds.values()]
        ax.plot(list(bounds), values, color=RED, linestyle="--", linewidth=2, label=f"{names} bound")
    ax.set_xlim(-0.6, last + 0.6)
    whole_ticks(ax)
    legend(ax, is_beside=True)
    return ax
