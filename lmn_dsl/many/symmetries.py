"""Symmetries that a search may impose. Extreme functions tend to have some, and each leaves fewer rows to choose."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.threads import checkpoint
from .words import moved_rows


class Orbits(NamedTuple):
    """Each row has the value of its leader, or the opposite one."""

    leaders: NDArray[np.intp]
    is_opposite: NDArray[np.bool_]

    @staticmethod
    def trivial(inputs: int) -> "Orbits":
        return Orbits(np.arange(1 << inputs), np.zeros(1 << inputs, np.bool_))

    @staticmethod
    def of_levels(inputs: int) -> "Orbits":
        """Those of a symmetric function."""
        return Orbits(
            (1 << np.bitwise_count(np.arange(1 << inputs)).astype(np.intp)) - 1, np.zeros(1 << inputs, np.bool_)
        )


class Rotation(NamedTuple):
    """Turns consecutive inputs in cycles, then negates some inputs, and perhaps the output."""

    cycles: tuple[int, ...]  # their lengths, each of which divides the first
    negated_inputs: int
    negates_output: bool

    def orbits(self) -> Orbits | None:
        """None if no function has this symmetry."""
        starts = np.cumsum([0, *self.cycles[:-1]])
        places = np.concatenate(
            [at + np.roll(np.arange(each), 1) for at, each in zip(starts, self.cycles, strict=True)]
        )
        step = moved_rows(places) ^ self.negated_inputs
        leaders, is_opposite = Orbits.trivial(len(places))
        rows = leaders
        for turns in range(1, 2 * self.cycles[0]):
            checkpoint()
            rows = step[rows]
            is_opposite[rows < leaders] = self.negates_output and turns % 2
            leaders = np.minimum(leaders, rows)
        is_consistent = (is_opposite[step] == is_opposite ^ self.negates_output).all()
        return Orbits(leaders, is_opposite) if is_consistent else None


def rotations(inputs: int, may_negate: bool) -> list[Rotation]:
    """Those with the fewest cycles come first, since they leave the fewest rows to choose."""
    found = []
    for cycles in _cycle_types(inputs):
        first_inputs = sum(1 << cycles[0] * number for number in range(cycles.count(cycles[0])))
        last_input = 1 << inputs - 1
        negated = dict.fromkeys([0, first_inputs, last_input, first_inputs | last_input] if may_negate else [0])
        found += [Rotation(cycles, *signs) for signs in product(negated, [False, True][: 1 + may_negate])]
    return sorted(found, key=lambda each: (len(each.cycles), bool(each.negated_inputs) + each.negates_output))


def _cycle_types(inputs: int) -> Iterator[tuple[int, ...]]:
    """Long cycles, shorter ones of one length, and at most two inputs that stay."""
    for long in range(inputs, 1, -1):
        for count, staying in product(range(1, inputs // long + 1), range(3)):
            rest = inputs - long * count - staying
            if rest == 0:
                yield (long,) * count + (1,) * staying
            for short in range(2, min(long, rest + 1)):
                if long % short == rest % short == 0:
                    yield (long,) * count + (short,) * (rest // short) + (1,) * staying
