"""A learned polynomial's coefficients, beside the true ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..base.errors import ArgumentError
from ..base.text import shorten
from ..fourier.base import Spectrum
from ..functions.polynomial import Polynomial
from ..learning.hypothesis import Hypothesis, largest_terms
from .canvas import BLUE, RED, legend, prepared, without_latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SETS_SHOWN = 15


@without_latex
def plot_estimates(hypothesis: Hypothesis, spectrum: Spectrum, ax: Axes | None = None) -> Axes:
    """Plots the 15 largest Fourier coefficients as bars, with a dot for what a learner made of each.

    A last row has the largest of the hypothesis's other coefficients, which shows how much noise it has learned.

    Parameters
    ----------
    hypothesis : Hypothesis
    spectrum : Spectrum
        That of the function which was learned, under fair coins.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ArgumentError
        If the two have different inputs, or the spectrum is biased.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b  output f = a ^ b")
    >>> learned = lmn.learn_and_test(f, "lmn", degree=2, samples=100).hypothesis
    >>> float(lmn.plot_estimates(learned, lmn.spectrum(f), ax=Figure().add_subplot()).lines[0].get_xdata()[0])
    1.0
    """
    if not (isinstance(hypothesis, Hypothesis) and isinstance(spectrum, Spectrum)):
        raise ArgumentError("this takes a Hypothesis and a Spectrum")
    if hypothesis.inputs != spectrum.inputs or spectrum.is_biased:
        raise ArgumentError("the spectrum must be under fair coins, and over the inputs of the hypothesis")
    polynomial = hypothesis.polynomial
    truth = dict(spectrum.largest_coefficients(_SETS_SHOWN))
    names = [shorten("·".join(members), 22) or "∅" for members in truth]
    others = [members for members in largest_terms(polynomial, len(truth) + 1) if members not in truth]
    if others:
        truth[others[0]] = spectrum.coefficient(others[0])
        names.append("largest other")
    learned = [_coefficient(polynomial, members) for members in truth]

    ax = prepared(ax, f"The largest coefficients ({spectrum.method})", "coefficient")
    places = np.arange(len(truth))
    ax.barh(places, [each.value or 0 for each in truth.values()], color=BLUE, alpha=0.55, label="true")
    lows, highs = [each.low for each in truth.values()], [each.high for each in truth.values()]
    if spectrum.method != "exact":
        ax.hlines(places, lows, highs, color="black")
    ax.plot(learned, places, color=RED, linewidth=0, marker="o", markersize=5, label="learned")
    # The true values set the scale where they can, so that it holds still while the estimates move.
    reach = max(1.25 * max(map(abs, [*lows, *highs, 0.01])), 1.05 * max(map(abs, [*learned, 0])))
    ax.set_xlim(-reach, reach)
    ax.set_ylim(max(len(places), 1) - 0.4, -0.6)
    ax.set_yticks(places, names, parse_math=False, fontsize="small")
    ax.locator_params(axis="x", nbins=5)
    legend(ax, is_beside=True)
    return ax


def _coefficient(polynomial: Polynomial, members: tuple[str, ...]) -> float:
    """Without `coefficients`, which would name each of what may be millions of terms."""
    if len(members) > polynomial.degree:
        return 0.0
    sets, weights = polynomial.terms.levels[len(members)]
    wanted = sorted(map(polynomial.inputs.index, members))
    return float(weights[(sets == wanted).all(axis=1)].sum()) / polynomial.terms.scale
