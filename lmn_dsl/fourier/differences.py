"""A function's values on random rows, and how they change when some inputs are flipped."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..base.budget import Budget
from ..base.margins import empirical_margin
from ..base.quantity import Method, Quantity
from ..base.threads import checkpoint
from ..engine.bits import LANE_BITS, Words, chunk_size, unpack, unpack_row
from ..engine.cones import QueryLimits
from ..engine.terms import Reals
from ..functions.protocol import Function, cone_of
from .parts.base import Members

_MOST_SAMPLES = 1 << 16
_MOST_HELD = 1 << 20  # since all examples are in memory at once
_ESTIMATES_PER_SWEEP = 16  # flipping every input in turn may cost as much as so many estimates
_WORK_PER_VALUE = 4  # what NumPy spends on each
_LEAST_ROWS_PER_CALL = 1 << 14


class Values(NamedTuple):
    """Any function of one output, as numbers. True is 1, and false 0."""

    inputs: tuple[str, ...]
    on: Callable[[Words], Reals]  # bit-sliced examples
    work_per_lane: int
    allowance: QueryLimits

    @staticmethod
    def of(f: Function) -> "Values":
        if f.is_real:
            return Values(
                f.inputs, lambda at: f.evaluate_rows(unpack(at, 64 * at.shape[1])), f.work_per_lane, f.allowance
            )
        cone = cone_of(f)

        def bits(columns: Words) -> Reals:
            return unpack_row(cone.evaluate(columns), 64 * columns.shape[1]).astype(np.float64)

        return Values(cone.inputs, bits, cone.work_per_lane, cone.allowance)

    def affordable(self, budget: Budget, flips: int = 0) -> int:
        """The examples for one estimate, or for a sweep that evaluates each of them so many times. In whole lanes."""
        work_per_row = (self.work_per_lane + 16 * len(self.inputs)) // LANE_BITS + _WORK_PER_VALUE
        rows = min(budget.estimate_work // work_per_row, self.allowance.samples)
        most = budget.scaled(_MOST_SAMPLES)
        if flips > _ESTIMATES_PER_SWEEP:
            rows = _ESTIMATES_PER_SWEEP * min(rows, 16 * most) // flips
        return max(min(rows, most, _MOST_HELD) // LANE_BITS, 1) * LANE_BITS

    def flipped(self, columns: Words, sets: Sequence[Members]) -> Iterator[Reals]:
        """The values with each set of inputs flipped in turn. Several sets are asked about in one call."""
        words = columns.shape[1]
        rows_per_call = max(chunk_size(self.work_per_lane, len(columns)), _LEAST_ROWS_PER_CALL)
        step = max(rows_per_call // (64 * words), 1)
        for first in range(0, len(sets), step):
            checkpoint()
            batch = sets[first : first + step]
            copies = np.tile(columns, len(batch))
            for number, members in enumerate(batch):
                own = slice(number * words, (number + 1) * words)
                copies[list(members), own] = ~copies[list(members), own]
            yield from self.on(copies).reshape(len(batch), -1)


def signs_of(columns: Words, position: int) -> Reals:
    """One input's ±1 values."""
    return np.where(unpack_row(columns[position], 64 * columns.shape[1]), -1.0, 1.0)


class Moments(NamedTuple):
    """Of independent draws of a real number."""

    draws: int
    mean: float
    variance: float
    reach: float  # the distance from the least to the greatest

    @staticmethod
    def of(values: Reals) -> "Moments":
        return Moments(len(values), float(values.mean()), float(values.var()), float(np.ptp(values)))

    def estimate(self, risk: float, reach: float, method: Method = "estimated") -> Quantity:
        """The empirical Bernstein interval, for draws that spread no further than `reach`, or than was seen."""
        margin = empirical_margin(self.variance, max(self.reach, reach), self.draws, risk)
        margin += 1e-12 * abs(self.mean)  # for rounding
        return Quantity(self.mean, self.mean - margin, self.mean + margin, method)
