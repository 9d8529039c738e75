"""Plots of a spectrum."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.ranking import gaps
from ..analysis.spectrum_summary import SMOOTH_NOISE_RATES, SpectrumSummary, full_weight, noise_curve, ranked_influences
from ..base.text import shorten
from ..fourier.base import Spectrum
from ..fourier.noise import majority_noise_limit
from ..fourier.spectra import spectrum as compute_spectrum
from ..functions.protocol import Function
from ..theory.bounds import Bound
from ..theory.concentration import concentration_bounds
from .canvas import BLUE, COLOURS, GREY, curve, legend, log_probabilities, prepared, whole_ticks, without_latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SpectrumOrFunction = Spectrum | SpectrumSummary | Function

_MOST_BARS = 64
_LEAST_FULL_WEIGHT = 1e-250  # a log scale needs floats well below it
_MOST_NAMES = 20
_MOST_POINTS = 400
_SHOWN_TAIL = 1e-3
_DWARFED = 0.05
_LEAST_SCALE = 1e-200


@without_latex
def plot_levels(subject: SpectrumOrFunction, ax: Axes | None = None) -> Axes:
    """Plots the Fourier weight at each degree.

    Parameters
    ----------
    subject : Function, Spectrum or SpectrumSummary
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b, c  output f = MAJ(a, b, c)")
    >>> [float(bar.get_height()) for bar in lmn.plot_levels(f, ax=Figure().add_subplot()).patches]
    [0.0, 0.75, 0.0, 0.25]
    """
    spectrum = _spectrum_of(subject)
    ax = prepared(ax, f"Fourier weight by degree ({spectrum.method})", "degree", "weight")
    top = int(spectrum.degree.high)
    full = full_weight(spectrum)
    last = next(k for k in range(top + 1) if k == top or spectrum.weight_above(k).high <= _SHOWN_TAIL * full)
    if last > _MOST_BARS and spectrum.weight_above(_MOST_BARS).high < 0.1 * full:
        last = _MOST_BARS
    weights = spectrum.level_weights[: min(last + 1, top) + 1]
    levels = np.arange(len(weights))
    others = max((each.high for each in weights[1:]), default=0)
    if spectrum.function.is_real:
        ax.set_ylim(0, 1.1 * others or 1)  # the mean may dwarf the rest
    elif _LEAST_SCALE < others < _DWARFED * weights[0].low:
        ax.set_ylim(0, 1.3 * others)
        ax.text(0.5, 1.22 * others, f" ← goes up to {weights[0]}", va="center", fontsize=8)
    heights = [each.value or each.low for each in weights]
    if len(levels) <= _MOST_BARS + 2:
        ax.bar(levels, heights, color=BLUE)
    else:
        ax.fill_between(levels, 0, heights, step="mid", color=BLUE, linewidth=0.8)
        ax.set_ylim(bottom=0)
    if spectrum.method != "exact":
        lows = [each.low for each in weights]
        highs = [each.high for each in weights]
        ax.fill_between(levels, lows, highs, step="mid", color=BLUE, alpha=0.2, linewidth=0, label="where it may lie")
        legend(ax)
    if len(levels) <= top:
        ax.set_xlabel(f"degree (weight above {len(levels) - 1:,}: {spectrum.weight_above(len(levels) - 1)})")
    whole_ticks(ax)
    return ax


@without_latex
def plot_tail(subject: SpectrumOrFunction, bounds: Iterable[Bound] | None = None, ax: Axes | None = None) -> Axes:
    """Plots the weight above each degree, beside theorems' bounds on it.

    Parameters
    ----------
    subject : Function, Spectrum or SpectrumSummary
    bounds : iterable of Bound, optional
        By default a function's concentration bounds, and none for a spectrum.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b, c  output f = MAJ(a, b, c)")
    >>> lmn.plot_tail(f, ax=Figure().add_subplot()).lines[0].get_ydata()[:2].tolist()
    [1.0, 0.25]
    """
    spectrum = _spectrum_of(subject)
    if bounds is None:
        bounds = concentration_bounds(subject) if isinstance(subject, Function) else ()
    ax = prepared(ax, "Weight above each degree, and its bounds", "degree k", "weight above k")
    top = max(int(spectrum.degree.high), 1)
    levels = sorted({0, *np.geomspace(1, top, _MOST_POINTS).round().astype(int).tolist()})
    tails = list(map(spectrum.weight_above, levels))
    log_probabilities(ax, tails, 1e-6)
    full = max(full_weight(spectrum), _LEAST_FULL_WEIGHT)
    ax.set_ylim(top=1.5 * max(tails[0].high, full))
    if spectrum.function.is_real:
        ax.set_ylim(bottom=max(min((each.high for each in tails if each.high), default=full) / 3, 1e-6 * full))
    curve(ax, levels, tails, "black", f"this function ({spectrum.method})")
    for bound, colour in zip(bounds, COLOURS * 2, strict=False):
        points = [(check.at, check.bound) for check in bound.checks if check.bound > 0 and check.at <= top]
        if any(value < full for _, value in points):
            ax.plot(*zip(*points, strict=True), color=colour, linestyle="--", label=f"{bound.name} bound")
    if top > _MOST_BARS:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.set_xlim(0, top)
    else:
        whole_ticks(ax)
    legend(ax)
    return ax


@without_latex
def plot_influences(subject: SpectrumOrFunction, ax: Axes | None = None) -> Axes:
    """Plots how often flipping each input flips the output, for up to 20 inputs from the most influential down.

    Parameters
    ----------
    subject : Function, Spectrum or SpectrumSummary
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b, c  output f = MAJ(a, b, c)")
    >>> [float(bar.get_width()) for bar in lmn.plot_influences(f, ax=Figure().add_subplot()).patches]
    [0.5, 0.5, 0.5]
    """
    spectrum = _spectrum_of(subject)
    influences = ranked_influences({name: spectrum.influences[name] for name in spectrum.cone_inputs})
    title = f"Influence of each input (total {spectrum.total_influence})"
    if len(influences) > _MOST_NAMES:
        title = f"{_MOST_NAMES} of {len(influences):,} inputs, by estimated influence"
        if _MOST_NAMES in gaps([each for _, each in influences]):
            title = f"The {_MOST_NAMES} most influential of {len(influences):,} inputs"
        influences = influences[:_MOST_NAMES]
    meaning = "weight of the sets that contain it" if spectrum.function.is_real else "Pr[flipping it flips the output]"
    places = np.arange(len(influences))
    ax = prepared(ax, title, meaning)
    ax.barh(places, [each.value or 0 for _, each in influences], color=BLUE)
    if spectrum.method != "exact":
        ax.hlines(places, [each.low for _, each in influences], [each.high for _, each in influences], color="black")
    ax.set_yticks(places, [shorten(name, 20) for name, _ in influences], parse_math=False, fontsize="small")
    ax.set_xlim(left=0)
    ax.set_ylim(max(len(places), 1) - 0.4, -0.6)
    ax.locator_params(axis="x", nbins=5)
    return ax


@without_latex
def plot_noise(subject: SpectrumOrFunction, ax: Axes | None = None) -> Axes:
    """Plots noise sensitivity against the rate of noise, and for fair coins that of majority and of one input.

    Parameters
    ----------
    subject : Function, Spectrum or SpectrumSummary
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b, c  output f = MAJ(a, b, c)")
    >>> float(lmn.plot_noise(f, ax=Figure().add_subplot()).lines[0].get_ydata()[-1])
    0.5
    """
    spectrum = _spectrum_of(subject)
    measured = spectrum.noise_curve() if isinstance(spectrum, SpectrumSummary) else noise_curve(spectrum)
    is_biased = spectrum.is_biased
    noise = "half the chance that each input is drawn afresh" if is_biased else "chance that each input flips"
    ax = prepared(ax, "Sensitivity to noise", noise, "chance that the output flips")
    curve(ax, list(measured), list(measured.values()), BLUE, f"this function ({spectrum.method})")
    if not is_biased:
        limits = [majority_noise_limit(delta) for delta in SMOOTH_NOISE_RATES]
        ax.plot(SMOOTH_NOISE_RATES, limits, color=GREY, linestyle="--", label="majority's limit")
        ax.plot([0, 0.5], [0, 0.5], color=GREY, linestyle=":", label="a single input")
    legend(ax)
    return ax


def _spectrum_of(subject: SpectrumOrFunction) -> Spectrum | SpectrumSummary:
    return subject if isinstance(subject, Spectrum | SpectrumSummary) else compute_spectrum(subject)
