"""What each input adds to the coalitions of each size. Both power indices, at every bias, follow from that."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from ..base.caching import cached_property
from ..base.threads import checkpoint
from ..engine.bits import Words
from ..engine.cones import subtable
from ..engine.netlist import FREE
from ..engine.terms import Reals, Terms

Index = Literal["banzhaf", "shapley"]
MarginalRow = Mapping[int, Fraction]  # by the size of the coalition, without the zeros

WORD_INPUTS = 6
ROWS_OF_SIZE = [sum(1 << row for row in range(64) if row.bit_count() == size) for size in range(WORD_INPUTS + 1)]


class Curves(NamedTuple):
    """With a column for each of some biases."""

    chance_true: Reals
    derivatives: Reals  # a row for each input


@dataclass(frozen=True)
class Marginals:
    """Entry k of an input's row is the mean of v(S + i) - v(S) over the sets S of k other inputs.

    These are the Bernstein coefficients of the derivative of Pr[true] by that input's bias, where all have the bias q.
    """

    degree: int  # the number of other inputs, or less where the function has a lower degree
    empty: int  # v of the empty set
    rows: Sequence[MarginalRow]
    row_of: Sequence[int]  # for each input. Inputs that are alike share one

    def values(self, index: Index) -> list[Fraction]:
        if index == "banzhaf":
            return self.derivatives(Fraction(1, 2))
        distinct = [sum(row.values(), Fraction(0)) / (self.degree + 1) for row in self.rows]
        return [distinct[row] for row in self.row_of]

    def derivatives(self, bias: Fraction) -> list[Fraction]:
        sizes = {size for row in self.rows for size in row}
        chances = {size: _binomial_chance(self.degree, size, bias) for size in sizes}
        distinct = [sum((mean * chances[size] for size, mean in row.items()), Fraction(0)) for row in self.rows]
        return [distinct[row] for row in self.row_of]

    def probability_true(self, bias: Fraction) -> Fraction:
        shares = enumerate(self._true_shares)
        return sum((share * _binomial_chance(self.degree + 1, size, bias) for size, share in shares), Fraction(0))

    def curves(self, biases: Reals) -> Curves:
        true_shares, rows = self._floats
        derivatives = rows @ _bernstein(self.degree, biases)
        return Curves(true_shares @ _bernstein(self.degree + 1, biases), derivatives[list(self.row_of)])

    def true_rows(self) -> list[int]:
        """For each size up to `degree` + 1, the number of true sets among so many inputs."""
        return [int(share * math.comb(self.degree + 1, size)) for size, share in enumerate(self._true_shares)]

    @cached_property
    def _true_shares(self) -> list[Fraction]:
        """The mean of v over the sets of each size. The slope of Pr[true] is the sum of the derivatives."""
        counts = np.bincount(np.array(self.row_of, np.intp), minlength=len(self.rows)).tolist()
        shares = [Fraction(self.empty)]
        for size in range(self.degree + 1):
            slope = sum(count * row.get(size, 0) for count, row in zip(counts, self.rows, strict=True))
            shares.append(shares[-1] + Fraction(slope, self.degree + 1))
        return shares

    @cached_property
    def _floats(self) -> tuple[Reals, Reals]:
        rows = np.zeros((len(self.rows), self.degree + 1))
        for dense, row in zip(rows, self.rows, strict=True):
            dense[list(row)] = list(row.values())
        return np.array(self._true_shares, np.float64), rows


def row_of_swings(swings: Sequence[int], scale: int = 1) -> MarginalRow:
    """From the sums of v(S + i) - v(S) over the sets of each size."""
    others = len(swings) - 1
    return {size: Fraction(total, scale * math.comb(others, size)) for size, total in enumerate(swings) if total}


def swings_of(within: Sequence[int], totals: Sequence[int]) -> list[int]:
    """From the number of true sets of each size: of those that have an input, and of all."""
    return [within[size + 1] - (totals[size] - within[size]) for size in range(len(totals) - 1)]


def of_table(table: Words, inputs: int) -> Marginals:
    totals = true_rows_by_size(table, inputs)
    rows = []
    for position in range(inputs):
        checkpoint()
        values = np.full(inputs, FREE, np.uint8)
        values[position] = 1
        within = [0, *true_rows_by_size(subtable(table, values), inputs - 1)]
        rows.append(row_of_swings(swings_of(within, totals)))
    return Marginals(max(inputs - 1, 0), totals[0], rows, range(inputs))


def of_terms(terms: Terms, inputs: int) -> Marginals:
    """Of a Boolean function with whole weights. A term of k inputs adds (1 - 2q)^(k-1) to the derivative of each."""
    degree = max(terms.degree, 1)
    by_level = np.zeros((inputs, degree), np.int64)
    for sets, weights in terms.levels[1 : degree + 1]:
        np.add.at(by_level[:, sets.shape[1] - 1], sets, weights.astype(np.int64)[:, None])
    distinct, row_of = np.unique(by_level, axis=0, return_inverse=True)
    swings = np.zeros(distinct.shape, object)
    for power in np.flatnonzero(distinct.any(axis=0)).tolist():
        falling = np.array([(-1) ** size * math.comb(power, size) for size in range(power + 1)], object)
        rising = np.array([math.comb(degree - 1 - power, size) for size in range(degree - power)], object)
        swings += np.multiply.outer(distinct[:, power].astype(object), np.convolve(falling, rising))
    rows = [row_of_swings(row, terms.scale) for row in swings.tolist()]
    return Marginals(degree - 1, int(terms.weights.sum() < 0), rows, row_of.ravel().tolist())


def true_rows_by_size(table: Words, inputs: int) -> list[int]:
    """A row's size is that of its word's number, plus that of its place in the word."""
    words = table[: max((1 << inputs) // 64, 1)]
    if inputs < WORD_INPUTS:
        words = words & np.uint64((1 << (1 << inputs)) - 1)
    word_sizes = np.bitwise_count(np.arange(len(words), dtype=np.uint32))
    grouped = words[np.argsort(word_sizes, kind="stable")]
    starts = np.cumsum([0, *np.bincount(word_sizes)[:-1]])
    counts = np.zeros(len(starts) + WORD_INPUTS, np.int64)
    for size, places in enumerate(ROWS_OF_SIZE):
        ones = np.bitwise_count(grouped & np.uint64(places))
        counts[size : size + len(starts)] += np.add.reduceat(ones, starts, dtype=np.int64)
    return list(counts[: inputs + 1].tolist())


def _binomial_chance(trials: int, hits: int, bias: Fraction) -> Fraction:
    checkpoint()
    return math.comb(trials, hits) * bias**hits * (1 - bias) ** (trials - hits)


def _bernstein(degree: int, biases: Reals) -> Reals:
    """Row k is the chance of k ones among `degree` coins. Logarithms keep the factors in range."""
    sizes = np.arange(degree + 1)[:, None]
    log_binomials = np.cumsum(np.log(np.append(1, (degree - sizes[:-1]) / sizes[1:])))[:, None]
    chances = np.exp(log_binomials + sizes * np.log(biases) + (degree - sizes) * np.log1p(-biases))
    return np.asarray(chances / chances.sum(axis=0))
