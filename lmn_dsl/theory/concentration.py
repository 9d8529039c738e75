"""The bounds on the Fourier tail that need no restrictions, each beside the tail itself."""

import math
from dataclasses import replace
from fractions import Fraction

from ..fourier.base import Spectrum
from ..fourier.estimates import MOST_NOISE_RUNGS
from ..fourier.spectra import spectrum
from ..functions.distribution import Bias
from ..functions.protocol import Function, class_of
from ..measures.depth import written_depth
from .bounds import Bound
from .theorem import Claim, Theorem, for_tree, for_width

_EVERY_LEVEL_UP_TO = 16


def _by_influence(known: Spectrum) -> Claim:
    influence = known.total_influence
    return Claim(f"I = {influence}", lambda k: (influence / (k + 1)).high)


def _by_mean_degree(known: Spectrum) -> Claim:
    mean = known.mean_degree
    return Claim(f"the mean degree is D = {mean}", lambda k: (mean / (k + 1)).high)


def _by_monotonicity(known: Spectrum) -> Claim:
    if not known.is_unate:
        denial = "not" if known.is_unate is False else "not proved so"
        return Claim(f"it needs a monotone or unate function, and this is {denial}")
    shape = "monotone" if known.is_monotone else "unate"
    inputs = known.junta_size.high
    return Claim(f"it is {shape}, on n = {inputs:,} inputs", lambda k: math.sqrt(inputs) / (k + 1))


def _by_noise(known: Spectrum) -> Claim:
    measured_levels = _powers_of_two(known)[: MOST_NOISE_RUNGS + 1]  # a sampled spectrum has these rates already

    def formula(k: int) -> float | None:
        if k < 2 or not (known.method == "exact" or k in measured_levels):
            return None
        return 2 * known.noise_sensitivity(1 / k).high / (1 - math.exp(-2))

    return Claim("for any function, from k = 2 on", formula)


def _by_stability(known: Spectrum) -> Claim:
    """The same for real values, where the loss of stability stands for twice the noise sensitivity."""
    measured_levels = _powers_of_two(known)[: MOST_NOISE_RUNGS + 1]
    energy = known.cone_level_weights[0] + known.weight_above(0)

    def formula(k: int) -> float | None:
        if k < 2 or k not in measured_levels:
            return None
        return (energy - known.noise_stability(1 - Fraction(2, k))).high / (1 - math.exp(-2))

    return Claim("for any function, from k = 2 on", formula)


def _by_width(f: Function) -> Claim:
    return for_width(f, lambda width, k: width / (k + 1))


def _by_depth(f: Function) -> Claim:
    return for_tree(f, "d", lambda depth, k: float(k < depth))


THEOREMS: tuple[Theorem[Spectrum], ...] = (
    Theorem("influence", "W^{>k} <= I / (k+1)", _by_influence, holds_under_bias=True),
    Theorem("monotone", "W^{>k} <= sqrt(n) / (k+1)", _by_monotonicity),
    Theorem("noise", "W^{>k} <= 2 NS_{1/k} / (1 - e^-2)", _by_noise, holds_under_bias=True),
    Theorem("width", "W^{>k} <= w / (k+1)", lambda known: _by_width(known.function)),
    Theorem("depth", "W^{>k} = 0 for k >= d", lambda known: _by_depth(known.function), holds_under_bias=True),
)
REAL_THEOREMS: tuple[Theorem[Spectrum], ...] = (
    THEOREMS[0],
    Theorem("noise", "W^{>k} <= (E[f^2] - Stab_{1-2/k}) / (1 - e^-2)", _by_stability, holds_under_bias=True),
)
# Under a bias the mean degree is less than the total influence, so it takes its place.
BIASED_THEOREMS: tuple[Theorem[Spectrum], ...] = (
    Theorem("influence", "W^{>k} <= D / (k+1)", _by_mean_degree, holds_under_bias=True),
    *THEOREMS[1:],
)


def concentration_bounds(f: Function, seed: int = 0, *, bias: Bias = None) -> tuple[Bound, ...]:
    """The bounds on the weight above level k from influence, monotonicity, noise, DNF width and tree depth.

    Parameters
    ----------
    f : Function
        A function with one output.
    seed : int
        Fixes the samples, if the spectrum is sampled.
    bias : float or mapping, optional
        The probability that an input is 1, as for `spectrum`. The "monotone" and "width" bounds then do not apply.

    Returns
    -------
    tuple of Bound
        Named "influence", "monotone", "noise", "width" and "depth". Each is there whether it applies or not.
        A real function has the first and the third.

    Examples
    --------
    >>> f = lmn.parse("input a, b, c  output f = a & b | c")
    >>> [bound.name for bound in lmn.concentration_bounds(f) if bound.applies]
    ['influence', 'monotone', 'noise', 'width']
    """
    known = spectrum(f, bias=bias, seed=seed)
    return concentration_bounds_of(known if f.is_real else known.given_depth(written_depth(f)))


def concentration_bounds_of(known: Spectrum) -> tuple[Bound, ...]:
    levels = {*range(min(len(known.cone_inputs), _EVERY_LEVEL_UP_TO) + 1), *_powers_of_two(known)}
    if known.function.is_real:
        variance = known.weight_above(0).high
        return tuple(theorem.bound(known, sorted(levels), known.weight_above, variance) for theorem in REAL_THEOREMS)
    kind = class_of(known.function)
    if kind and kind.tree:
        levels.add(kind.tree.depth)
    theorems = BIASED_THEOREMS if known.is_biased else THEOREMS
    return tuple(theorem.bound(known, sorted(levels), known.weight_above) for theorem in theorems)


def with_reasons_for(f: Function, bounds: tuple[Bound, ...]) -> tuple[Bound, ...]:
    """The bounds of another circuit for the same function, whose class differs from this one's only in its layers."""
    claims = {"width": _by_width, "depth": _by_depth}
    return tuple(replace(each, reason=claims[each.name](f).reason) if each.name in claims else each for each in bounds)


def _powers_of_two(known: Spectrum) -> list[int]:
    return [1 << power for power in range(len(known.cone_inputs).bit_length())]
