"""Bounds on a function's measures, as clauses on the rows of its table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

import numpy as np

from ..base.meter import Meter
from .clauses import FALSE, TRUE, Clauses
from .measures import Invariance
from .symmetries import Orbits


class Unknown(Clauses):
    """A function whose rows are literals. A subcube is named by its lowest row and the mask of its free inputs."""

    def __init__(self, inputs: int, orbits: Orbits | None, invariance: Invariance, meter: Meter) -> None:
        """With `orbits`, a formula that has no solution proves nothing."""
        super().__init__(meter)
        self.inputs = inputs
        self.bits = [1 << at for at in range(inputs)]
        leaders, is_opposite = orbits or Orbits.trivial(inputs)
        own = {row: self.variable() for row in np.unique(leaders).tolist()}
        self.rows: list[int] = (np.array([own[row] for row in leaders.tolist()]) * (1 - 2 * is_opposite)).tolist()
        self._is_narrowed = orbits is not None
        self._freedom = invariance
        if invariance == Invariance.NEGATING_OUTPUT:
            self.require_any(-self.rows[0])

    def witness_rows(self) -> list[int]:
        """Rows in which a witness may be assumed to lie at row 0 and on the first inputs.

        The first witness uses up what the problem's invariance allows. Others get a copy that the solver relabels.
        """
        rows = self.rows
        if self._freedom < Invariance.NEGATING_INPUTS:
            for bit in self.bits:
                rows = self._perhaps(rows, lambda row, bit=bit: row ^ bit)  # type: ignore[misc]
        if self._freedom < Invariance.PERMUTING and not self._is_narrowed:
            for low, high in combinations(self.bits, 2):
                rows = self._perhaps(rows, partial(_swapped, low | high))
        self._freedom = Invariance.NONE
        return rows

    def _perhaps(self, rows: list[int], move: Callable[[int], int]) -> list[int]:
        is_moved = self.variable()
        return [self.choice(is_moved, rows[move(row)], own) for row, own in enumerate(rows)]

    def masks(self, size: int) -> Iterator[int]:
        return map(sum, combinations(self.bits, size))

    def edges(self, bit: int) -> Iterator[tuple[int, int]]:
        return ((own, self.rows[row | bit]) for row, own in enumerate(self.rows) if not row & bit)

    def constancy(self) -> Callable[[int, int], int]:
        @cache
        def is_constant(row: int, free: int) -> int:
            if not free:
                return TRUE
            bit = free & -free
            halves = is_constant(row, free ^ bit), is_constant(row | bit, free ^ bit)
            return self.all_of([*halves, -self.differ(self.rows[row], self.rows[row | bit])])

        return is_constant


def _swapped(pair: int, row: int) -> int:
    return row if row & pair in (0, pair) else row ^ pair


def _subsets(mask: int) -> list[int]:
    subsets = [0]
    while mask:
        subsets += [each | mask & -mask for each in subsets]
        mask &= mask - 1
    return subsets


def _has_other_value(row: int, value: int | None) -> int:
    return FALSE if value is None else -row if value else row


def _sensitivity_at_most(f: Unknown, most: int, value: int | None = None) -> None:
    seen = set()  # rows that a symmetry ties have one sensitivity
    for row, own in enumerate(f.rows):
        if own not in seen and (value is not None or -own not in seen):
            seen.add(own)
            changes = [f.differ(own, f.rows[row ^ bit]) for bit in f.bits]
            f.require_at_most(most, changes, unless=_has_other_value(own, value))


def _sensitivity_at_least(f: Unknown, least: int, value: int | None = None) -> None:
    rows = f.witness_rows()
    f.require_any(TRUE if value is None else -_has_other_value(rows[0], value))
    for bit in f.bits[:least]:
        f.require_equal(rows[0], -rows[bit])


def _partitions(total: int, parts: int, least: int = 1) -> Iterator[tuple[int, ...]]:
    """Rising sizes of so many blocks, which need not use all the inputs."""
    if not parts:
        yield ()
        return
    for size in range(least, total // parts + 1):
        yield from ((size, *rest) for rest in _partitions(total - size, parts - 1, size))


def _block_sensitivity_at_least(f: Unknown, least: int) -> None:
    rows = f.witness_rows()
    ways = []
    for sizes in _partitions(f.inputs, least):
        blocks = [(1 << end) - (1 << start) for start, end in pairwise(accumulate(sizes, initial=0))]
        ways.append(f.all_of(f.differ(rows[0], rows[block]) for block in blocks))
    f.require_any(*ways)


def forbid_blocks(f: Unknown, blocks: list[int]) -> None:
    """No row is sensitive to all of these. There are too many such families to forbid them all beforehand."""
    for row, own in enumerate(f.rows):
        for sign in (1, -1):
            f.require_any(sign * own, *(-sign * f.rows[row ^ block] for block in blocks))


def _certificate_at_most(f: Unknown, most: int, value: int | None = None) -> None:
    is_constant, masks = f.constancy(), list(f.masks(f.inputs - most))
    for row, own in enumerate(f.rows):
        f.require_any(_has_other_value(own, value), *(is_constant(row & ~free, free) for free in masks))


def _certificate_at_least(f: Unknown, least: int, value: int | None = None) -> None:
    rows = f.witness_rows()
    f.require_any(TRUE if value is None else -_has_other_value(rows[0], value))
    for free in f.masks(f.inputs - least + 1):
        f.require_any(*(f.differ(rows[0], rows[row]) for row in _subsets(free)))


def _has_depth_at_most(f: Unknown, most: int) -> int:
    is_constant = f.constancy()

    @cache
    def is_shallow(row: int, free: int) -> int:
        if free.bit_count() == f.inputs - most:
            return is_constant(row, free)
        tests = (bit for bit in f.bits if free & bit)
        return f.any_of([f.all_of([is_shallow(row, free ^ bit), is_shallow(row | bit, free ^ bit)]) for bit in tests])

    return is_shallow(0, len(f.rows) - 1)


def _alternating(rows: list[int], corner: int, free: int) -> tuple[int, ...]:
    """A subcube's rows, with every other one negated. Its top coefficient is 0 if just half of them hold."""
    return tuple(rows[corner | each] * (-1) ** each.bit_count() for each in _subsets(free))


def _degree_at_most(f: Unknown, most: int) -> None:
    """One subcube for each larger monomial suffices: its lowest inputs are free, and its others are true."""
    for free in f.masks(most + 1):
        higher = len(f.rows) - (1 << free.bit_length())
        for corner in _subsets(higher):
            rows = _alternating(f.rows, corner, free)
            one, other = f.count(rows[: 1 << most]), f.count(rows[1 << most :])
            for reached, unreached in zip(one[1:-1], reversed(other[1:-1]), strict=True):
                f.require_equal(reached, -unreached)


def _degree_at_least(f: Unknown, least: int) -> None:
    at_least = f.count(_alternating(f.witness_rows(), 0, (1 << least) - 1))
    half = 1 << least - 1
    f.require_any(-at_least[half], at_least[half + 1])


def _junta_size(f: Unknown) -> list[int]:
    return f.count(tuple(f.any_of([f.differ(*edge) for edge in f.edges(bit)]) for bit in f.bits))


def _require_monotone(f: Unknown) -> None:
    for bit in f.bits:
        for low, high in f.edges(bit):
            f.require_any(-low, high)


def _require_not_monotone(f: Unknown) -> None:
    f.require_any(*(f.all_of([low, -high]) for bit in f.bits for low, high in f.edges(bit)))


class MeasureEncoding(NamedTuple):
    """Each takes a bound that some function of these inputs would break."""

    at_least: Callable[[Unknown, int], None]
    at_most: Callable[[Unknown, int], None]
    greatest: Callable[[int], int] = lambda inputs: inputs


def _by_value(encoding: MeasureEncoding, value: int) -> MeasureEncoding:
    return MeasureEncoding(partial(encoding.at_least, value=value), partial(encoding.at_most, value=value))  # type: ignore[call-arg]


_SENSITIVITY = MeasureEncoding(_sensitivity_at_least, _sensitivity_at_most)
_CERTIFICATE = MeasureEncoding(_certificate_at_least, _certificate_at_most)

# The first that needs a witness gets the cheapest one, so those that gain most from it come first.
ENCODINGS = {
    "block_sensitivity": MeasureEncoding(_block_sensitivity_at_least, _sensitivity_at_most),  # see `forbid_blocks`
    "sensitivity": _SENSITIVITY,
    "sensitivity_0": _by_value(_SENSITIVITY, 0),
    "sensitivity_1": _by_value(_SENSITIVITY, 1),
    "certificate": _CERTIFICATE,
    "certificate_0": _by_value(_CERTIFICATE, 0),
    "certificate_1": _by_value(_CERTIFICATE, 1),
    "degree": MeasureEncoding(_degree_at_least, _degree_at_most),
    "depth": MeasureEncoding(
        lambda f, least: f.require_any(-_has_depth_at_most(f, least - 1)),
        lambda f, most: f.require_any(_has_depth_at_most(f, most)),
    ),
    "junta_size": MeasureEncoding(
        lambda f, least: f.require_any(_junta_size(f)[least]), lambda f, most: f.require_any(-_junta_size(f)[most + 1])
    ),
    "is_monotone": MeasureEncoding(
        lambda f, _: _require_monotone(f), lambda f, _: _require_not_monotone(f), greatest=lambda inputs: 1
    ),
}
