"""The spectrum of a real function that is too large for a table, and has no terms to offer.

Every interval allows for rare rows with any value in the function's `ValueSpan`.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..base.caching import cached_property
from ..base.quantity import Quantity
from ..base.threads import checkpoint
from ..engine.bits import Words, unpack, words_for
from ..engine.sets import all_sets
from ..engine.terms import Level, Reals, Terms
from ..functions.protocol import Function
from ..functions.settings import Settings
from .base import ZERO
from .basis import in_parities, inverse_deviations, largest_values
from .brackets import Average, bracket_tails
from .differences import Moments, Values, signs_of
from .estimates import SpectrumFromSamples
from .low_degree import require_feasible
from .noise import chances_of_change
from .sampler import add_noise
from .spans import ValueSpan

_BLOCKS = 32  # independent repeats of the low coefficients
_CORRELATION_WORK = 1 << 32  # coefficients times examples
_CELLS_PER_STEP = 1 << 22


class _Flips(NamedTuple):
    """What flipping each input in turn has shown."""

    squares: list[Moments]  # of each input's derivative
    total: Moments  # of the sum of those squares, each times its input's variance
    extremes: Reals  # of the values


class SampledRealSpectrum(SpectrumFromSamples):
    def __init__(self, f: Function, settings: Settings, samples: int | None = None) -> None:
        self._samples = 64 * words_for(samples or Values.of(f).affordable(settings.budget))
        self._flipped_rows = self._samples if samples else Values.of(f).affordable(settings.budget, len(f.inputs))
        sets = min(settings.budget.scaled(_CORRELATION_WORK) / self._samples, self._samples)
        super().__init__(f, settings, np.arange(len(f.inputs), dtype=np.int32), sets)
        self._risk = (1 - settings.confidence) / (3 + 2 * self._low_degree + len(self._rates))
        self._noisy: dict[float, Reals] = {}  # the values at each of the rates

    @property
    def degree(self) -> Quantity:
        return self._degree_between(int(np.ptp(self._values) > 0), self._width)

    @property
    def junta_size(self) -> Quantity:
        return Quantity.proved(sum(each.mean > 0 for each in self._flips.squares), self._width)

    @property
    def total_influence(self) -> Quantity:
        return self._total_influence(1 - self.settings.confidence)

    @property
    def mean_degree(self) -> Quantity:
        return self.total_influence

    def __repr__(self) -> str:
        basis = "the values seen" if self.function.value_range is None else "the range of values"
        return f"{super().__repr__()[:-1]}, with intervals that rest on {basis}>"

    def _cone_influences(self) -> list[Quantity]:
        risk = (1 - self.settings.confidence) / max(self._width, 1)
        pairs = zip(self._flips.squares, np.square(self._coins.deviations).tolist(), strict=True)
        return [
            each.estimate(risk, self._largest_square, self._span.method).at_least(0.0) * variance if variance else ZERO
            for each, variance in pairs
        ]

    def _total_influence(self, risk: float) -> Quantity:
        """Only a proof must allow for a row on which all inputs take the largest step at once."""
        inputs = float(np.square(self._coins.deviations).sum()) if self._span.is_proved else 1
        return self._flips.total.estimate(risk, inputs * self._largest_square, self._span.method).at_least(0.0)

    def _coefficient(self, positions: list[int]) -> Quantity:
        risk = 1 - self.settings.confidence
        if not positions:
            return self._mean(risk)
        products = self._centred.copy()
        for position in positions:
            products *= signs_of(self._columns, position) - self._coins.means[position]
            products *= inverse_deviations(self._coins)[position]
        reach = 2 * self._furthest * float(largest_values(self._coins)[positions].prod())
        return Moments.of(products).estimate(risk, reach)

    def _weight_above(self, degree: int) -> Quantity:
        estimate = None
        if degree <= self._low_degree:
            estimate = float(self._variance) - sum(map(float, self._low_levels[1 : degree + 1]))
        return self._bracket(self._tails[0][degree], self._tails[1][degree], estimate)

    def _stability_of_pairs(self, delta: Fraction) -> Quantity:
        products = self._values * self._noisy_values(float(delta))
        low, high = self._span.low, self._span.high
        reach = float(np.ptp([low * low, low * high, high * high]))
        return Moments.of(products).estimate(1 - self.settings.confidence, reach, self._span.method)

    def distance_to_cone_terms(self, terms: Terms) -> Quantity:
        return self._squared_error(terms, 1 - self.settings.confidence)

    @property
    def _columns(self) -> Words:
        return self.settings.examples("spectrum", self._inputs, 0, self._samples)

    @cached_property
    def _values(self) -> Reals:
        return Values.of(self.function).on(self._columns)

    @cached_property
    def _fresh_examples(self) -> tuple[Words, Reals]:
        """With their values. No estimated coefficient depends on them."""
        columns = self.settings.examples("distance", self._inputs, 0, self._samples)
        return columns, Values.of(self.function).on(columns)

    def _squared_error(self, terms: Terms, risk: float) -> Quantity:
        columns, values = self._fresh_examples
        polynomial = in_parities(terms, self._coins)
        errors = values - polynomial.totals(columns) / polynomial.scale
        return Moments.of(errors**2).estimate(risk, self._furthest**2).at_least(0.0)

    @cached_property
    def _centred(self) -> Reals:
        """Only the empty set has the mean, so taking it away removes noise from all other coefficients."""
        return np.asarray(self._values - self._values.mean())

    @cached_property
    def _span(self) -> ValueSpan:
        return ValueSpan.of(self.function, self._values[: self._flipped_rows], self._other_values())

    def _other_values(self) -> Iterator[Reals]:
        """All that this spectrum may come to see, so that no interval depends on the order of the questions."""
        yield self._values
        queries = self._samples * (2 + len(self._rates)) + self._flipped_rows * self._width
        if queries <= self.function.allowance.queries // 2:
            yield self._flips.extremes
            yield self._fresh_examples[1]
            yield from map(self._noisy_values, self._rates)

    @cached_property
    def _furthest(self) -> float:
        """That a value may lie from the mean."""
        mean = float(self._values.mean())
        return max(self._span.high - mean, mean - self._span.low)

    @cached_property
    def _largest_square(self) -> float:
        """Of a derivative. An input that seldom matters may matter as much as any other."""
        seen = max((each.mean + each.reach for each in self._flips.squares), default=0)
        return self._span.step(2 * math.sqrt(seen), self._width) ** 2 / 4

    def _mean(self, risk: float) -> Quantity:
        return Moments.of(self._values).estimate(risk, self._span.width, self._span.method)

    @cached_property
    def _variance(self) -> Quantity:
        return Moments.of(self._centred**2).estimate(self._risk, self._furthest**2).at_least(0.0)

    @cached_property
    def _flips(self) -> _Flips:
        columns = self.settings.examples("spectrum", self._inputs, 0, self._flipped_rows)
        before = self._values[: self._flipped_rows]
        flipped = Values.of(self.function).flipped(columns, [(position,) for position in range(self._width)])
        each = []
        totals = np.zeros(self._flipped_rows)
        extremes = [before[0]]
        for after, deviation in zip(flipped, self._coins.deviations, strict=True):
            squares = np.square(after - before) / 4
            each.append(Moments.of(squares))
            totals += deviation**2 * squares
            extremes += [after.min(), after.max()]
        return _Flips(each, Moments.of(totals), np.array(extremes))

    def _noisy_values(self, delta: float) -> Reals:
        if delta in self._noisy:
            return self._noisy[delta]
        columns = self._columns
        add_noise(columns, self._inputs, self.settings, 0, delta)
        values = Values.of(self.function).on(columns)
        if delta in self._rates:
            self._noisy[delta] = values
        return values

    def _block_means(self, degree: int) -> list[Reals]:
        """For each level from 1 on, each block's estimates of its coefficients, in the order of `all_sets`."""
        require_feasible(self._width, degree)
        sets = all_sets(self._width, degree)
        means = [np.zeros((_BLOCKS, len(level))) for level in sets[1:]]
        rows = unpack(self._columns, self._samples)
        size = self._samples // _BLOCKS
        step = max(_CELLS_PER_STEP // max(self._width, *map(len, sets[:-1]), 1), 1)
        inverses = inverse_deviations(self._coins)
        for block in range(_BLOCKS):
            for first in range(block * size, (block + 1) * size, step):
                checkpoint()
                own = slice(first, min(first + step, (block + 1) * size))
                basis = ((1.0 - 2 * rows[own] - self._coins.means) * inverses).T.copy()
                products = self._centred[None, own] / size
                for level, prefixes, totals in zip(range(1, degree + 1), sets, means, strict=False):
                    follows = np.arange(self._width) > prefixes.max(axis=1, initial=-1)[:, None]
                    totals[block] += (products @ basis.T)[follows]
                    if level < degree:
                        prefix_numbers, added = np.nonzero(follows)
                        products = products[prefix_numbers] * basis[added]
        return means

    @cached_property
    def _low_blocks(self) -> list[Reals]:
        return self._block_means(self._low_degree)

    def _estimates(self, degree: int, risk: float) -> tuple[Terms, Reals]:
        blocks = self._low_blocks[:degree] if degree <= self._low_degree else self._block_means(degree)
        sets = all_sets(self._width, degree)
        risk /= sum(map(len, sets))
        mean = self._mean(risk)
        weights = [np.array([float(mean)]), *(level.mean(axis=0) for level in blocks)]
        margins = [np.array([mean.high - float(mean)])]
        largest = largest_values(self._coins)
        for members, level in zip(sets[1:], blocks, strict=True):
            unseen = self._span.width * largest[members].prod(axis=1) * -math.log(risk) / self._samples
            margins.append(_student(risk) * level.std(axis=0, ddof=1) / math.sqrt(_BLOCKS) + unseen)
        return Terms(tuple(map(Level, sets, weights)), 1, is_rational=False), np.concatenate(margins)

    @cached_property
    def _low_levels(self) -> list[Quantity]:
        """The products of different blocks' estimates are unbiased, and the jackknife gives their error."""
        unseen = self._span.width**2 * -math.log(self._risk) / self._samples
        levels = [abs(self._mean(self._risk)) ** 2]
        for blocks in self._low_blocks:
            products = blocks @ blocks.T
            np.fill_diagonal(products, 0)
            estimate = float(products.sum()) / (_BLOCKS * (_BLOCKS - 1))
            without_each = (products.sum() - 2 * products.sum(axis=1)) / ((_BLOCKS - 1) * (_BLOCKS - 2))
            margin = _student(self._risk) * math.sqrt((_BLOCKS - 1) * without_each.var()) + unseen
            levels.append(self._bracket(max(estimate - margin, 0), estimate + margin, estimate))
        return levels

    @cached_property
    def _tails(self) -> tuple[Reals, Reals]:
        """Bracketed as shares of the variance, which add up to 1 as a Boolean function's weights do."""
        variance = self._variance
        if not variance.low:
            return np.zeros(self._width + 1), np.append(np.full(self._width, variance.high), 0)
        shares = [self._bracket(each.low / variance.high, each.high / variance.low) for each in self._low_levels[1:]]
        averages = [
            Average(curve, each.low / variance.high, each.high / variance.low) for curve, each in self._averages()
        ]
        least, most = bracket_tails(self._width, [ZERO, *shares], averages)
        most *= variance.high
        terms, margins = self._estimates(self._low_degree, self._risk)
        level_ends = np.cumsum([len(level.weights) for level in terms.levels])
        is_evident = np.split(np.abs(terms.weights) > margins, level_ends[:-1])
        for degree in range(1, self._low_degree + 1):  # the best polynomial errs no more than the one that was found
            error = self._squared_error(terms.selected(is_evident).up_to(degree), self._risk)
            np.minimum(most[degree:], error.high, out=most[degree:])
        return np.minimum(least * variance.low, most), most

    def _averages(self) -> Iterator[tuple[Reals, Quantity]]:
        """Some curves over the levels, each with the sum of the weights times it."""
        yield np.arange(self._width + 1.0), self._total_influence(self._risk)
        for delta in self._rates:
            changes = np.square(self._values - self._noisy_values(delta)) / 4
            estimate = Moments.of(changes).estimate(self._risk, self._span.width**2 / 4)
            yield chances_of_change(delta, self._width + 1), estimate


def _student(risk: float) -> float:
    from scipy.special import stdtrit  # slow to import

    return -float(stdtrit(_BLOCKS - 1, risk / 2))
