"""Counts the winning coalitions of a weighted vote: by their sums where those are small, and else in two halves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.budget import Budget
from ..base.threads import checkpoint
from ..engine.cones import Cone
from ..engine.netlist import Netlist, Subcircuit
from ..functions.distribution import Coins
from ..network.gates import Kind
from ..structure.lone_gate import LoneGate
from .marginals import MarginalRow, Marginals, row_of_swings, swings_of

_MOST_MEMBERS_IN_WORDS = 66  # any count of coalitions of one size then fits 63 bits
_WORK_PER_LONG_SUM = 50
_WORK_PER_LOOKUP = 25
_MOST_CELLS = 1 << 26
_WORK_PER_ROW = 16  # of a table and its transform


class Coalitions(NamedTuple):
    """All those of one size, in the order of their sums."""

    sums: NDArray[np.int64]
    masks: NDArray[np.intp]


@dataclass(frozen=True)
class Vote:
    """True where the weights of the inputs that are 1 add up to one of low..high, or with a sign of -1 to none."""

    weights: tuple[int, ...]  # of any sign
    low: int
    high: int
    sign: int

    @staticmethod
    def of(subcircuit: Subcircuit | None) -> Vote | None:
        """If the gates are no more than that."""
        gate = LoneGate.of(subcircuit)
        if gate is None or gate.modulus:
            return None
        is_negated = gate.negated == 1
        weights = np.where(is_negated, -gate.weights, gate.weights)
        offset = int(gate.weights[is_negated].sum())
        unit = int(np.gcd.reduce(weights)) or 1  # counting by sums costs as much as the weights are large
        low, high = -((offset - gate.low) // unit), (gate.high - offset) // unit
        return Vote(tuple((weights // unit).tolist()), low, high, gate.sign)

    @lru_cache(maxsize=2)  # noqa: B019 - a report asks for the spectrum and both indices
    def marginals(self, most_work: int) -> Marginals | None:
        members = len(self.weights)
        cells = len(set(self.weights)) * (sum(map(abs, self.weights)) + 2)
        work_per_sum = 1 if members <= _MOST_MEMBERS_IN_WORDS else _WORK_PER_LONG_SUM
        work_by_sums = members * cells * work_per_sum // 2 if cells * work_per_sum <= _MOST_CELLS else math.inf
        work_by_halves = _WORK_PER_LOOKUP * members << (members + 1) // 2
        if set(self.weights) <= {-1, 1}:
            rows = {weight: self._row_among_equals(weight) for weight in set(self.weights)}
        elif min(work_by_sums, work_by_halves) > most_work:
            return None
        elif work_by_sums <= work_by_halves:
            rows = self._rows_by_sums()
        else:
            rows = self._rows_by_halves()
        places = {weight: place for place, weight in enumerate(rows)}
        empty = int((self.low <= 0 <= self.high) == (self.sign > 0))
        return Marginals(members - 1, empty, list(rows.values()), [places[weight] for weight in self.weights])

    def _row_among_equals(self, weight: int) -> MarginalRow:
        """An input decides only where the others' sum lies next to an end of the range."""
        others = len(self.weights) - 1
        against = self.weights.count(-1) - (weight < 0)
        row: dict[int, Fraction] = {}
        for lower, change in ((self.low - 1, self.sign * weight), (self.high, -self.sign * weight)):
            total = lower + (weight < 0)
            for opposed in range(max(-total, 0), min(against, others - against - total) + 1):
                checkpoint()
                size = total + 2 * opposed
                coalitions = math.comb(against, opposed) * math.comb(others - against, total + opposed)
                row[size] = row.get(size, Fraction(0)) + Fraction(change * coalitions, math.comb(others, size))
        return row

    def _rows_by_sums(self) -> dict[int, MarginalRow]:
        """By the generating function of sizes and sums (Mann and Shapley), one size at a time.

        The larger coalitions are the complements of the smaller, so only half of the sizes are counted.
        """
        members = len(self.weights)
        total = sum(self.weights)
        swings = {weight: [0] * members for weight in self.weights}
        for size, (least, lacking) in enumerate(islice(_counts_by_sum(self.weights), (members + 1) // 2)):
            for weight, counts in lacking.items():
                entering = _entering(counts, weight, self.low - least, self.high - least)
                leaving = _entering(counts, weight, total - self.high - least, total - self.low - least)
                swings[weight][size] = self.sign * entering
                swings[weight][-1 - size] = -self.sign * leaving
        return {weight: row_of_swings(own) for weight, own in swings.items()}

    def _rows_by_halves(self) -> dict[int, MarginalRow]:
        """By meeting in the middle (Horowitz and Sahni; Klinz and Woeginger)."""
        members = len(self.weights)
        halves = self.weights[: members // 2], self.weights[members // 2 :]
        coalitions = [_coalitions_by_size(half) for half in halves]
        rows: dict[int, MarginalRow] = {}
        for half, own, other in zip(halves, coalitions, reversed(coalitions), strict=True):
            signed = self.sign * self._winning_by_quarter(own, other)
            quarter = (len(half) + 1) // 2
            totals = signed[0].sum(axis=1).tolist()
            is_member = np.arange(1 << quarter)[:, None] >> np.arange(quarter) & 1
            by_member = np.hstack(list(signed @ is_member)).T  # the winning coalitions of each size that have it
            for weight, within in zip(half, by_member.tolist(), strict=False):
                rows[weight] = row_of_swings(swings_of(within, totals))
        return rows

    def _winning_by_quarter(self, own: list[Coalitions], other: list[Coalitions]) -> NDArray[np.int64]:
        """For each quarter in one half, each size and each subset of that quarter, the winning coalitions with it.

        The subsets of a quarter are so few that each member's count then follows from one small matrix product.
        """
        quarter = len(own) // 2
        winning = np.zeros((2, len(self.weights) + 1, 1 << quarter))  # floats hold these counts
        for size, (sums, masks) in enumerate(own):
            subsets = masks & (1 << quarter) - 1, masks >> quarter
            for total_size, (partners, _) in enumerate(other, size):
                checkpoint()
                counts = _count_up_to(partners, self.high, sums) - _count_up_to(partners, self.low - 1, sums)
                if np.any(counts):
                    weights = np.broadcast_to(counts, sums.shape).astype(np.float64)
                    winning[:, total_size] += [np.bincount(each, weights, 1 << quarter) for each in subsets]
        return winning.astype(np.int64)


def is_vote_worth_a_table(cone: Cone, coins: Coins, budget: Budget) -> bool:
    """Large weights defeat decision diagrams, so a vote may have a somewhat larger table than other circuits."""
    work_per_row = _WORK_PER_ROW if coins.is_fair else 2 * _WORK_PER_ROW
    fits = work_per_row << len(cone.inputs) <= budget.vote_work
    return fits and cone.subcircuit is not None and has_weighted_gate(cone.subcircuit.netlist)


def has_weighted_gate(netlist: Netlist) -> bool:
    is_counted = np.repeat(netlist.kinds == Kind.COUNT, np.diff(netlist.starts))
    return bool((netlist.weights[is_counted] > 1).any())


def _counts_by_sum(weights: tuple[int, ...]) -> Iterator[tuple[int, dict[int, NDArray[Any]]]]:
    """For each size: the least sum, and by weight, the coalitions with each sum from there that lack one such member.

    Adding each member to the coalitions that lack it gives every larger one as often as it has members. That is the
    recurrence of Newton's identities, in which members of one weight share their work.
    """
    members = len(weights)
    ascending = sorted(weights)
    repeats = Counter(weights)
    least = 0
    counts: NDArray[Any] = np.ones(1, np.int64)
    lacking = dict.fromkeys(repeats, counts)
    for size in range(1, members + 1):
        yield least, lacking
        least += ascending[size - 1]
        width = len(counts) + ascending[-size] - ascending[size - 1]
        is_long = counts.dtype == object or max(math.comb(members, size), members * int(counts.max())) >= 2**63
        counts = np.zeros(width, object if is_long else np.int64)
        joined = {}
        for weight, smaller in lacking.items():
            checkpoint()
            shift = weight - ascending[size - 1]
            having = smaller[max(-shift, 0) : width - shift].astype(counts.dtype, copy=False)
            place = slice(max(shift, 0), max(shift, 0) + len(having))
            counts[place] += having if repeats[weight] == 1 else repeats[weight] * having
            joined[weight] = place, having
        counts //= size
        for weight, (place, having) in joined.items():
            lacking[weight] = counts.copy()
            lacking[weight][place] -= having


def _entering(counts: NDArray[Any], weight: int, low: int, high: int) -> int:
    """The coalitions that so much more weight brings into a range of sums, less those that it takes out."""

    def passing(end: int) -> int:
        first, last = sorted((max(end - weight, 0), max(end, 0)))
        passed = counts[first:last]
        return int(passed.sum()) if len(passed) else 0

    return (passing(low) - passing(high + 1)) * (1 if weight > 0 else -1)


def _coalitions_by_size(weights: tuple[int, ...]) -> list[Coalitions]:
    sums = np.zeros(1, np.int64)
    for weight in weights:
        sums = np.concatenate([sums, sums + weight])
    checkpoint()
    masks = np.argsort(sums)
    checkpoint()
    masks = masks[np.argsort(np.bitwise_count(masks), kind="stable")]
    ends = np.cumsum([math.comb(len(weights), size) for size in range(len(weights))], dtype=np.intp)
    return [Coalitions(sums[own], own) for own in np.split(masks, ends)]


def _count_up_to(partners: NDArray[np.int64], most: int, sums: NDArray[np.int64]) -> NDArray[np.intp] | int:
    """For each sum, the partners with which it stays at most `most`. Both are in ascending order."""
    if int(partners[-1]) + int(sums[-1]) <= most:
        return len(partners)
    if int(partners[0]) + int(sums[0]) > most:
        return 0
    return np.searchsorted(partners, most - sums[::-1], side="right")[::-1]  # ascending keys are found faster
