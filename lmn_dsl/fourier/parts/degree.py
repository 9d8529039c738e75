"""Which levels of a diagram have any weight, in whole numbers, since a weight may underflow or drown in rounding.

Each part is replaced by its mean plus a random multiple of t^k for each of its levels k, modulo several primes. A power
of t that shows is proof of weight at that level. By the Schwartz-Zippel lemma, one with weight stays hidden from all
the primes with a probability below 10^-20.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ...base.threads import checkpoint
from ...engine import residue_layer
from .base import Part
from .composite import Composite

_PRIMES = (1_742_530_357, 1_896_183_847, 2_013_927_499, 2_094_815_491)  # of no special form; products fit 63 bits
_FIRST_WINDOW, _WINDOW_GROWTH = 4, 16
_WORK_PER_RESIDUE = 15


def degree_of(composite: Composite) -> int:
    most = sum(child.part.degree for child in composite.children)
    top_levels = {part: [part.degree] if part.degree else [] for part, _ in composite.children}
    window = _FIRST_WINDOW
    while True:
        shown = np.flatnonzero(_top_powers(composite, top_levels, window))
        if len(shown):
            return most - int(shown[0])
        window = min(window * _WINDOW_GROWTH, most + 1)


def has_weight(composite: Composite) -> NDArray[np.bool_]:
    """For each level, whether it may have weight. It is certain to if the parts' own levels are."""
    most = sum(child.part.degree for child in composite.children)
    parts = {child.part for child in composite.children}
    levels = {part: [k for k, weight in enumerate(part.levels) if k and weight.ends[1]] for part in parts}
    return _top_powers(composite, levels, most + 1)[::-1]


def has_weight_work(composite: Composite) -> int:
    degrees = [child.part.degree for child in composite.children]
    steps = sum(len(layer) * (degree + 1) for layer, degree in zip(composite.diagram.layers, degrees, strict=True))
    return _WORK_PER_RESIDUE * len(_PRIMES) * steps * sum(degrees)


def _top_powers(composite: Composite, levels: Mapping[Part, Sequence[int]], window: int) -> NDArray[np.bool_]:
    """Whether each of the highest conceivable powers shows, from the top down."""
    primes = np.array(_PRIMES)
    means = {part: _residues(part.mean) for part in levels}
    nodes = np.zeros((1, len(primes), window), np.int64)
    nodes[0, :, 0] = 1
    layers = composite.diagram.layers
    keys = np.random.default_rng(0).bit_generator.random_raw(len(layers)).tolist()
    for layer, (part, _), key in zip(reversed(layers), reversed(composite.children), keys, strict=True):
        checkpoint()
        nodes = residue_layer(layer, nodes, primes, means[part], part.degree, np.array(levels[part], np.int64), key)
    return np.asarray(nodes[0].any(axis=0))


def _residues(number: Fraction) -> NDArray[np.int64]:
    return np.array([number.numerator * pow(number.denominator, -1, prime) % prime for prime in _PRIMES])
