"""Where a function's Fourier weight lies. Bit b stands for (-1)^b, for inputs and output alike."""

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..arguments import draw_count, proper_fraction, whole_number
from ..errors import ArgumentError
from ..evaluation.bits import allocate
from ..evaluation.parallel import for_each
from ..function import BooleanFunction, as_function, cone_of
from ..quantity import DEFAULT_CONFIDENCE
from .base import Spectrum
from .exact import ExactSpectrum
from .sampled import SampledSpectrum
from .walsh import walsh_sums

EXACT_INPUTS = 26  # the transform then takes 268 MB
_COEFFICIENTS_PER_TASK = 1 << 20


def spectrum(
    f: BooleanFunction,
    *,
    exact: bool = False,
    samples: int | None = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
) -> Spectrum:
    """The spectrum of a function with one output: exact if its cone has at most 26 inputs, else sampled.

    `exact` insists on a table, which works up to 30 inputs. `samples` insists on that many samples per estimate.
    """
    cone, seed, confidence = cone_of(f), whole_number("seed", seed), proper_fraction("confidence", confidence)
    if samples is not None:
        if exact:
            raise ArgumentError("a spectrum is either exact or sampled; drop `exact` or `samples`")
        return SampledSpectrum(f.inputs, cone, draw_count("samples", samples), seed, confidence)
    if exact or len(cone.inputs) <= EXACT_INPUTS:
        _require_transformable(len(cone.inputs))
        return ExactSpectrum(f.inputs, cone)
    return SampledSpectrum(f.inputs, cone, None, seed, confidence)


def fourier_transform(f: BooleanFunction) -> NDArray[np.float64]:
    """All 2**n coefficients. Bit i of an index says whether input i is in the set."""
    _require_transformable(len(as_function(f).inputs))
    table = f.truth_table()
    coefficients = allocate((len(table),), np.float64, "the Fourier coefficients")
    sums = walsh_sums(table._words)

    def scale(first: int) -> None:
        part = slice(first, min(first + _COEFFICIENTS_PER_TASK, len(table)))
        np.multiply(sums[part], 1 / len(sums), out=coefficients[part])

    for_each(scale, range(0, len(table), _COEFFICIENTS_PER_TASK))
    return coefficients


def _require_transformable(inputs: int) -> None:
    limits.require_at_most(inputs, limits.TRANSFORM_INPUTS, "inputs in a full Fourier transform")
