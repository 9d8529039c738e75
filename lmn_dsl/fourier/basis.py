"""Changes between the parities of ±1 inputs and the orthonormal basis of a product distribution.

That basis is φ_S = Π (x_i - μ_i) / σ_i over the inputs of S, where μ and σ are an input's mean and deviation.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.enclosure import DOWN, UP, Enclosure
from ..base.threads import checkpoint
from ..engine.netlist import Indices
from ..engine.sets import sorted_runs
from ..engine.terms import Level, Reals, Terms
from ..functions.distribution import Coins

Numbers = NDArray[Any]  # floats, or Python's own integers
_WHAT = "terms of a polynomial in the basis of these biases"


class Subsets:
    """The sets of some terms and all their subsets, by size and in lexicographic order.

    Putting x_i + a_i for each x_i is the exponential of the derivation Σ a_i ∂_i (Taylor's theorem), and a derivation
    only links each set to those with one input less.
    """

    def __init__(self, terms: Terms) -> None:
        degree = terms.degree
        limits.require_at_most(1 << degree, limits.TERMS, _WHAT)
        self.sets: list[Indices] = [terms.levels[degree].sets]
        self._places = [np.arange(len(self.sets[0]))]  # of the given terms
        self._without: list[NDArray[np.intp]] = []  # for each set and each of its inputs, the rest's place
        for size in range(degree, 0, -1):
            checkpoint()
            larger = self.sets[0]
            shortened = [np.delete(larger, column, axis=1) for column in range(size)]
            sets, places = _distinct_rows(np.vstack([*shortened, terms.levels[size - 1].sets]))
            self.sets.insert(0, sets)
            self._without.insert(0, places[: larger.size].reshape(size, -1).T)
            self._places.insert(0, places[larger.size :])
            limits.require_at_most(sum(map(len, self.sets)), limits.TERMS, _WHAT)

    def spread(self, weights: Sequence[Numbers]) -> list[Numbers]:
        """A number for each set, from one for each of the given terms."""
        spread = [np.zeros(len(sets), weights[0].dtype) for sets in self.sets]
        for level, places, own in zip(spread, self._places, weights, strict=False):
            level[places] = own
        return spread

    def multiplied_out(self, weights: Sequence[Numbers], offsets: Numbers) -> list[Numbers]:
        """The weights of the products of x_i, from those of the products of x_i + offsets[i]."""

        def lowered(size: int, numbers: Numbers) -> Numbers:
            below = np.zeros(len(self.sets[size - 1]), numbers.dtype)
            np.add.at(below, self._without[size - 1].ravel(), (numbers[:, None] * offsets[self.sets[size]]).ravel())
            return below

        return _exponential(weights, lowered, -1)

    def shifted_sums(self, sums: Sequence[Numbers], offsets: Numbers) -> list[Numbers]:
        """The sums over some rows of a label times each product of x_i + offsets[i], from those with the x_i."""

        def raised(size: int, numbers: Numbers) -> Numbers:
            return np.asarray((numbers[self._without[size]] * offsets[self.sets[size + 1]]).sum(axis=1))

        return _exponential(sums, raised, 1)

    def terms(self, weights: Sequence[Reals], scale: int = 1) -> Terms:
        return Terms(tuple(map(Level, self.sets, weights)), scale, is_rational=False)


def _exponential(levels: Sequence[Numbers], step: Callable[[int, Numbers], Numbers], direction: int) -> list[Numbers]:
    """The sum of step^j / j!, where a step moves one level's numbers to the next in a direction."""
    totals = [level.copy() for level in levels]
    for size, moved in enumerate(levels):
        for power in range(1, len(levels) - size if direction > 0 else size + 1):
            checkpoint()
            moved = step(size + direction * (power - 1), moved)
            moved = moved // power if moved.dtype == object else moved / power
            totals[size + direction * power] += moved
    return totals


def _distinct_rows(rows: Indices) -> tuple[Indices, NDArray[np.intp]]:
    """In lexicographic order, and where each row went."""
    order, is_first = sorted_runs(rows)
    places = np.empty(len(rows), np.intp)
    places[order] = np.cumsum(is_first) - 1
    return rows[order[is_first]], places


def inverse_deviations(coins: Coins) -> Reals:
    """It is 0 for a fixed input, which no function of the basis reads."""
    return np.asarray(np.divide(1, coins.deviations, out=np.zeros(len(coins)), where=coins.deviations > 0))


def largest_values(coins: Coins) -> Reals:
    """For each input, the largest magnitude of its φ."""
    return np.asarray((1 + np.abs(coins.means)) * inverse_deviations(coins))


def square_root(square: Enclosure) -> Enclosure:
    """It is a fraction where it can be."""
    if square.is_exact:
        root = Fraction(math.isqrt(square.anchor.numerator), math.isqrt(square.anchor.denominator))
        if root**2 == square.anchor:
            return Enclosure(root)
    low, high = square.ends
    return Enclosure.between(DOWN.next_minus(DOWN.sqrt(low)), UP.next_plus(UP.sqrt(high)))


def in_parities(terms: Terms, coins: Coins) -> Terms:
    """The same polynomial in the parities, from its terms in the basis φ."""
    if coins.is_fair:
        return terms
    subsets = Subsets(terms)
    inverses = inverse_deviations(coins)
    centred = [weights * inverses[sets].prod(axis=1) / terms.scale for sets, weights in terms.levels]
    return subsets.terms(subsets.multiplied_out(subsets.spread(centred), -coins.means)).without_zeros()


def sums_in_basis(sums: Terms, coins: Coins) -> Terms:
    """The sums over some rows of a label times each φ_S, from the whole-numbered sums with each parity.

    The inputs are first centred on their likelier values, which rounds nothing. What is left to their means is small
    where a deviation is, so dividing by that loses no digits.
    """
    if coins.is_fair:
        return sums
    subsets = Subsets(sums)
    is_mostly_false = coins.means >= 0
    levels = subsets.spread([level.weights for level in sums.levels])
    levels = subsets.shifted_sums(levels, np.where(is_mostly_false, -1.0, 1.0))
    levels = subsets.shifted_sums(levels, 2 * np.where(is_mostly_false, coins.chances_true, -coins.chances_false))
    inverses = inverse_deviations(coins)
    scaled = [level * inverses[sets].prod(axis=1) for sets, level in zip(subsets.sets, levels, strict=True)]
    return subsets.terms(scaled, sums.scale)
