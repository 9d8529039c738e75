"""The public calls for spectra. A spectrum is computed once, however many calls need it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..base import limits
from ..base.arguments import draw_count
from ..base.budget import DEFAULT_BUDGET, Budget
from ..base.errors import ArgumentError
from ..base.ladder import at_rising_effort, samples_at, within_time
from ..base.quantity import DEFAULT_CONFIDENCE, Quantity
from ..base.stopping import has_time_limit, long_job
from ..engine.bits import allocate
from ..engine.walsh import walsh_coefficients
from ..functions.distribution import Bias, Distribution
from ..functions.polynomial import polynomial_of
from ..functions.protocol import Function, as_boolean, as_function
from ..functions.settings import Settings
from .base import Spectrum
from .choice import SpectrumChooser, spectrum_of
from .exact import RealSpectrum
from .parts.biased_table import BiasedTablePart
from .parts.centred import in_basis
from .real_sampled import SampledRealSpectrum


@long_job
def spectrum(
    f: Function,
    *,
    bias: Bias = None,
    exact: bool = False,
    samples: int | None = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> Spectrum:
    """The Fourier spectrum of a function with one output.

    It is exact if the function has a small table, a small decision diagram or structure to use, and else sampled.

    Parameters
    ----------
    f : Function
        A circuit, a truth table, a polynomial or any other function.
    bias : float or mapping, optional
        The probability that an input is 1: one number for all, or a mapping from names, which leaves the rest at 1/2.
        A vector's name stands for all its elements. It may also be a list of all inputs' numbers, or a `Distribution`.
    exact : bool
        Refuse to sample.
    samples : int, optional
        Sample in any case, with so many examples for each estimate.
    seed : int
        Fixes the samples.
    confidence : float
        The probability with which a sampled interval holds.
    budget : Budget
        How much work the exact methods may take.

    Returns
    -------
    Spectrum

    Raises
    ------
    LimitError
        If `exact` is set and no exact method fits.
    ArgumentError
        If `bias` has an unknown name, or a number outside [0, 1].

    Examples
    --------
    >>> s = lmn.spectrum(lmn.parse("input a, b, c  output f = MAJ(a, b, c)"))
    >>> print(s.coefficient("a"), s.weight_above(1), s.total_influence)
    0.5 0.25 1.5
    >>> lmn.spectrum(s.function, bias=0.25).probability_true.fraction
    Fraction(5, 32)
    """
    settings = Settings.checked(seed, confidence, budget).with_bias(bias, as_function(f).inputs)
    if exact:
        if samples is not None:
            raise ArgumentError("a spectrum is either exact or sampled; drop `exact` or `samples`")
        return RealSpectrum(f, settings) if f.is_real else SpectrumChooser(f, settings).exact()
    count = None if samples is None else draw_count("samples", samples)

    def spectrum_at(rung: Budget) -> Spectrum:
        within = replace(settings, budget=rung)
        return _ready(
            _sampled(f, within, samples_at(rung, settings.budget, count)) if count else spectrum_of(f, within)
        )

    return within_time(spectrum_at, settings.budget, count)


def _sampled(f: Function, settings: Settings, samples: int) -> Spectrum:
    if not f.is_real:
        return SpectrumChooser(f, settings).sampled(samples)
    if f.as_polynomial() is f:
        raise ArgumentError("a polynomial's spectrum is always exact; drop `samples`")
    return SampledRealSpectrum(f, settings, samples)


def _ready(found: Spectrum) -> Spectrum:
    """Under a time limit its main numbers are computed at once, while a cheaper spectrum can still take its place."""
    if has_time_limit():
        _ = found.cone_level_weights, found.cone_influences, found.total_influence, found.degree, found.junta_size
    return found


def spectra(
    f: Function,
    *,
    bias: Bias = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> Iterator[tuple[str, Spectrum]]:
    """The spectrum of every output, with work shared among them.

    Parameters
    ----------
    f : Function
        A Boolean function with any number of outputs.
    bias, seed, confidence, budget
        As for `spectrum`.

    Yields
    ------
    tuple of str and Spectrum
        Each output's name and spectrum, one at a time since they may be large.

    Examples
    --------
    >>> half_adder = lmn.parse("input a, b  output total = a ^ b  output carry = a & b")
    >>> {name: float(s.probability_true) for name, s in lmn.spectra(half_adder)}
    {'total': 0.5, 'carry': 0.25}
    """
    settings = Settings.checked(seed, confidence, budget).with_bias(bias, as_boolean(f).inputs)
    chooser_at = cache(lambda rung: SpectrumChooser(f, replace(settings, budget=rung)))

    @long_job
    def best(output: str) -> Spectrum:
        return within_time(lambda rung: _ready(chooser_at(rung).best(output)), settings.budget)

    return ((name, best(name)) for name in f.outputs)


@at_rising_effort
def birnbaum(
    f: Function,
    *,
    bias: Bias = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> dict[str, Quantity]:
    """Each input's Birnbaum importance: how fast the output's probability grows with that of the input.

    It is Pr[true] where the input is 1, less Pr[true] where it is 0, and so may be negative. For a monotone function,
    such as a coherent fault tree, it is the influence.

    Parameters
    ----------
    f : Function
        A Boolean function with one output.
    bias, seed, confidence, budget
        As for `spectrum`.

    Returns
    -------
    dict of str to Quantity

    Examples
    --------
    >>> f = lmn.parse("input power, pump[2]  output fails = power | AND(pump)")
    >>> print(*lmn.birnbaum(f, bias={"power": 0.1, "pump": 0.2}).values())
    0.96 0.18 0.18
    """
    return dict(spectrum(as_boolean(f), bias=bias, seed=seed, confidence=confidence, budget=budget).birnbaum_importance)


def fourier_transform(f: Function, dtype: DTypeLike = np.float64, *, bias: Bias = None) -> NDArray[Any]:
    """All 2**n Fourier coefficients, by the fast Walsh–Hadamard transform.

    Parameters
    ----------
    f : Function
        A function with one output and at most 30 inputs.
    dtype : numpy.float64 or numpy.float32
        The latter takes half the memory, and holds a Boolean function's coefficients exactly up to 25 inputs.
    bias : float or mapping, optional
        The probability that an input is 1, as for `spectrum`.

    Returns
    -------
    ndarray
        Bit i of an index says whether input i is in the set.

    Examples
    --------
    >>> lmn.fourier_transform(lmn.parse("input a, b  output f = a & b")).tolist()
    [0.5, 0.5, 0.5, -0.5]
    """
    inputs = len(as_function(f).inputs)
    limits.require_at_most(inputs, limits.TRANSFORM_INPUTS, "inputs in a full Fourier transform")
    kinds = [kind for kind in (np.float64, np.float32) if dtype in (kind, np.dtype(kind).name)]
    if not kinds:
        raise ArgumentError("dtype must be numpy.float64 or numpy.float32")
    coins = Distribution.of(bias, f.inputs).coins(f.inputs)
    if not coins.is_fair and not f.is_real:
        part = BiasedTablePart(f.truth_table().words, coins, DEFAULT_BUDGET)
        return part.rounded_coefficients().astype(kinds[0], copy=False)
    coefficients: NDArray[Any] = allocate((1 << inputs,), kinds[0], "the Fourier coefficients")
    if f.is_real:
        terms = in_basis(polynomial_of(f).terms, coins)
        coefficients.fill(0)
        for sets, weights in terms.levels:
            coefficients[(1 << sets).sum(axis=1)] = weights / terms.scale
    else:
        walsh_coefficients(f.truth_table().words, coefficients)
    return coefficients
