"""The spectrum of a cone too wide to tabulate. Every estimate is a binomial proportion, drawn when first asked for."""

import math
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from .. import _kernels
from ..errors import LimitError
from ..evaluation.bits import LANE_BITS, Words, chunk_size, unpack_row
from ..evaluation.cones import Cone
from ..evaluation.parallel import add_up
from ..evaluation.seeds import stream_key, uniform_examples
from ..quantity import Method, Quantity
from .base import ZERO, Spectrum, Term

_WORK_PER_ESTIMATE = 10**8
_NOISE_WORK_PER_INPUT = 64  # drawing biased bits costs more than a gate does
_LEAST_SAMPLES, _MOST_SAMPLES = 1 << 12, 1 << 18
_MOST_FLIPS = 1 << 22
_FLIPS_PER_INPUT = 1 << 15


class SampledSpectrum(Spectrum):
    def __init__(self, inputs: tuple[str, ...], cone: Cone, samples: int | None, seed: int, confidence: float) -> None:
        super().__init__(inputs, cone)
        self._seed, self._confidence, self._width = seed, confidence, len(cone.inputs)
        pair_work = 2 * cone.work_per_lane + 4 * self._width
        noise_work = pair_work + _NOISE_WORK_PER_INPUT * self._width
        self._step = chunk_size(noise_work, self._width)
        self._samples = samples or _affordable(noise_work, _MOST_SAMPLES)
        # Each flip tells about one input only, so influences need more.
        self._flips = samples or _affordable(pair_work // 2, min(_FLIPS_PER_INPUT * self._width, _MOST_FLIPS))

    @property
    def method(self) -> Method:
        return "sampled"

    @property
    def probability_true(self) -> Quantity:
        return Quantity.proportion(self._true_count, self._samples, self._confidence)

    @property
    def degree(self) -> Quantity:
        is_varying = 0 < self._true_count < self._samples or self._flip_counts[1].any()
        return Quantity.proved(int(is_varying), self._width)

    @property
    def total_influence(self) -> Quantity:
        return self._total_influence(self._confidence)

    @cached_property
    def _cone_level_weights(self) -> list[Quantity]:
        weights = [_squared(self.probability_true.scaled(-2, 1))]
        _, variance, _, influence = self._moments
        above = self._tail_bounds(0)
        for level in range(1, self._width + 1):
            from_here, above = above, self._tail_bounds(level)
            high = min(variance, influence / level, from_here[1] - above[0])
            weights.append(_bracket(max(from_here[0] - above[1], 0.0), high))
        return weights

    def _cone_influences(self) -> list[Quantity]:
        interval = cache(Quantity.proportion)  # wide circuits repeat the same few counts
        # The intervals hold all together, so they also hold for whichever inputs look the most influential.
        each = 1 - (1 - self._confidence) / max(self._width, 1)
        return [interval(changes, flips, each) for flips, changes in self._flip_counts.T.tolist()]

    def _coefficient(self, positions: list[int]) -> Quantity:
        def disagrees(columns: Words, first: int) -> Words:
            return np.bitwise_xor(self._cone.evaluate(columns), np.bitwise_xor.reduce(columns[positions]))

        return Quantity.proportion(self._count(disagrees), self._samples, self._confidence).scaled(-2, 1)

    def _weight_above(self, degree: int) -> Quantity:
        return _bracket(*self._tail_bounds(degree))

    def _concentration_degree(self, epsilon: float) -> Quantity:
        low, high = (
            next(degree for degree in range(self._width + 1) if self._tail_bounds(degree)[end] <= epsilon)
            for end in (0, 1)
        )
        return Quantity(low if low == high else None, low, high, "sampled")

    def _noise_sensitivity(self, delta: float) -> Quantity:
        key = stream_key(self._seed, "noise")

        def changes(columns: Words, first: int) -> Words:
            before = self._cone.evaluate(columns)
            _kernels.flip_each(columns, key, first // 64, delta)
            return before ^ self._cone.evaluate(columns)

        return Quantity.proportion(self._count(changes), self._samples, self._confidence)

    def _largest_coefficients(self, count: int) -> tuple[Term, ...]:
        raise LimitError("the largest coefficients need an exact spectrum; ask a sampled one for coefficients by name")

    def _examples(self, first: int, count: int) -> Words:
        return uniform_examples(stream_key(self._seed, "spectrum"), self._width, first, count)

    def _count(self, event: Callable[[Words, int], Words]) -> int:
        def count_chunk(first: int) -> int:
            count = min(self._step, self._samples - first)
            return int(np.count_nonzero(unpack_row(event(self._examples(first, count), first), count)))

        return add_up(count_chunk, range(0, self._samples, self._step), 0)

    @cached_property
    def _true_count(self) -> int:
        return self._count(lambda columns, _: self._cone.evaluate(columns))

    @cached_property
    def _flip_counts(self) -> NDArray[np.int64]:
        """For each input, how often it was the one flipped, and how often that changed the output."""
        key = stream_key(self._seed, "flips")

        def count_chunk(first: int) -> NDArray[np.int64]:
            count = min(self._step, self._flips - first)
            columns = self._examples(first, count)
            before = self._cone.evaluate(columns)
            flipped = _kernels.flip_one(columns, key, first // 64)[:count]
            changed = unpack_row(before ^ self._cone.evaluate(columns), count).view(np.bool_)
            return np.array([np.bincount(each, minlength=self._width) for each in (flipped, flipped[changed])])

        starts = range(0, self._flips if self._width else 0, self._step)
        return add_up(count_chunk, starts, np.zeros((2, self._width), np.int64))

    def _total_influence(self, confidence: float) -> Quantity:
        if not self._width:
            return ZERO
        return Quantity.proportion(int(self._flip_counts[1].sum()), self._flips, confidence).scaled(self._width)

    @cached_property
    def _moments(self) -> tuple[float, float, float, float]:
        """Bounds on the variance and on the total influence that hold together with the stated confidence."""
        each = (1 + self._confidence) / 2
        constant = _squared(Quantity.proportion(self._true_count, self._samples, each).scaled(-2, 1))
        influence = self._total_influence(each)
        return 1 - constant.high, 1 - constant.low, influence.low, influence.high

    def _tail_bounds(self, degree: int) -> tuple[float, float]:
        """From Var + d * tail <= I <= d * (Var - tail) + n * tail, where the tail is the weight above d."""
        least_variance, variance, least_influence, influence = self._moments
        if degree >= self._width:
            return 0.0, 0.0
        if degree == 0:
            return least_variance, variance
        high = max(min(variance, influence / (degree + 1), (influence - least_variance) / degree), 0.0)
        return min(max((least_influence - degree * variance) / (self._width - degree), 0.0), high), high


def _affordable(work_per_lane: int, most: int) -> int:
    return max(min(math.ceil(_WORK_PER_ESTIMATE / work_per_lane) * LANE_BITS, most), _LEAST_SAMPLES)


def _bracket(low: float, high: float) -> Quantity:
    return Quantity(None, low, max(low, high), "sampled")


def _squared(mean: Quantity) -> Quantity:
    low, high = sorted((mean.low**2, mean.high**2))
    return Quantity(float(mean) ** 2, 0.0 if mean.low <= 0 <= mean.high else low, high, "sampled")
