"""Randomised depth with no error: the least expected number of questions, on the worst input.

A table takes one linear programme, a symmetric function has a closed form, and a composition is bounded from its parts.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.meter import Meter
from ..engine.bits import Bytes
from .composition import Composition, Outer, Symmetric, Tabulated
from .linear_programmes import SparseMatrix, maximum
from .relations import Interval, MeasureValue

ByValue: TypeAlias = tuple[MeasureValue, MeasureValue]  # over the false points, and over the true ones

MOST_INPUTS = 10  # the programme then has 200,000 unknowns
_WORK_PER_SUBCUBE = 15_000
_FREE = 2  # a subcube's number has one ternary digit for each input


class _PartDepth(NamedTuple):
    """What is known of the expected questions that a part takes."""

    most: ByValue  # one algorithm attains both
    least: ByValue  # of any algorithm that must finish the part
    as_input: ByValue  # no composition gets harder if one input with these costs replaces the part
    hardest: MeasureValue  # the part's randomised depth is at least this


def randomized_depth(composition: Composition, meter: Meter) -> Interval:
    if not composition.top.children:
        return Interval(0, 0)

    def compose(outer: Outer, parts: list[_PartDepth]) -> _PartDepth:
        return _of_symmetric(outer, parts) if isinstance(outer, Symmetric) else _of_table(outer, parts, meter)

    whole = composition.solve(_PartDepth((1, 1), (1, 1), (1, 1), 1), compose)[composition.root]
    return Interval(whole.hardest, max(whole.most))


def table_depth(table: Bytes, meter: Meter) -> Fraction | None:
    """A distribution on trees is a flow down the subcubes. This finds the one that saves the most questions.

    An unknown is the chance of reaching a subcube and asking an input that matters there. Flow that ends in a constant
    subcube saves its dimension at each of its points, and flow that is dropped stands for asking everything.
    """
    inputs = len(table).bit_length() - 1
    if inputs > MOST_INPUTS or not meter.try_spend(_WORK_PER_SUBCUBE * 3**inputs):
        return None
    powers = 3 ** np.arange(inputs)
    cube = table.reshape((2,) * inputs).astype(bool)
    matters = np.empty((3**inputs, inputs), bool)
    for at in range(inputs):
        matters[:, at] = _somewhere(cube != np.flip(cube, inputs - 1 - at))
    digits = np.arange(3**inputs)[:, None] // powers % 3
    matters &= digits == _FREE
    is_mixed = np.count_nonzero(matters, axis=1) > 0
    if not is_mixed[-1]:
        return Fraction(0)
    free, ones = ((digits == digit) @ (1 << np.arange(inputs)) for digit in (_FREE, 1))
    dimensions = np.bitwise_count(free).astype(np.int64)

    # A constraint for each point, and then one for each subcube in which a question can still save another.
    is_inner = is_mixed & (dimensions > 1)
    if not is_inner.any():
        return Fraction(inputs)
    constraint_of = len(table) - 1 + np.cumsum(is_inner)
    subcubes, asked = np.nonzero(matters & is_inner[:, None])
    questions = np.arange(len(subcubes))
    points = np.arange(len(table))
    saving = len(questions)  # the last unknown: what every point saves
    pieces = [
        SparseMatrix(constraint_of[subcubes], questions, np.ones_like(questions)),
        SparseMatrix(points, np.full_like(points, saving), np.ones_like(points)),
    ]
    for answer in (0, 1):
        halves = subcubes - (_FREE - answer) * powers[asked]
        going_on = questions[is_inner[halves]]
        pieces.append(SparseMatrix(constraint_of[halves[going_on]], going_on, np.full_like(going_on, -1)))
        ending = questions[~is_mixed[halves]]
        leaves = halves[ending]
        leaf, point = np.nonzero(points & ~free[leaves, None] == ones[leaves, None])
        pieces.append(SparseMatrix(point, ending[leaf], -dimensions[leaves[leaf]]))
    matrix = SparseMatrix(*map(np.concatenate, zip(*pieces, strict=True)))
    limits = [0] * int(constraint_of[-1]) + [1]  # all flow starts in the whole cube
    saved = maximum(matrix, limits, [0] * saving + [1], meter)
    return None if saved is None else inputs - saved


def _somewhere(cube: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each subcube, whether one of its points is marked."""
    for axis in range(cube.ndim):
        cube = np.concatenate([cube, cube.any(axis, keepdims=True)], axis)
    return cube.ravel()


def _of_table(outer: Tabulated, parts: list[_PartDepth], meter: Meter) -> _PartDepth:
    plain = table_depth(outer.values, meter)
    most: MeasureValue = sum(max(part.most) for part in parts)
    if plain is not None:
        most = min(most, plain * max(max(part.most) for part in parts))
    least = _sensitive_parts(outer, [part.least for part in parts], meter)
    cheapest, dearest = (extreme(min(part.as_input) for part in parts) for extreme in (min, max))
    hardest = max(*least, (plain or 0) * cheapest, *(part.hardest for part in parts))
    return _PartDepth((most, most), least, (dearest, dearest), hardest)


def _sensitive_parts(outer: Tabulated, costs: Sequence[ByValue], meter: Meter) -> ByValue:
    """A part whose value decides the whole must be finished. Floats only choose the row."""
    table = outer.values
    if not meter.try_spend(30 * outer.arity * len(table)):
        return min(map(min, costs)), min(map(min, costs))
    rows = np.arange(len(table))
    totals = sum(
        (table != table[rows ^ 1 << at]) * np.array(pair, float)[rows >> at & 1] for at, pair in enumerate(costs)
    )

    def best(value: int) -> MeasureValue:
        row = int(np.argmax(np.where(table == value, totals, -1)))
        return sum(pair[row >> at & 1] for at, pair in enumerate(costs) if table[row ^ 1 << at] != value)

    return best(0), best(1)


def _of_symmetric(outer: Symmetric, parts: list[_PartDepth]) -> _PartDepth:
    """The parts are finished one at a time, in a random order. For plain inputs that is best, by symmetry."""
    arity = outer.arity
    most_each = outer.by_literal([part.most for part in parts])
    least_each = outer.by_literal([part.least for part in parts])
    inputs = outer.by_literal([part.as_input for part in parts])
    cheapest = min(false for false, _ in inputs), min(true for _, true in inputs)
    dearest = max(map(max, most_each))
    all_asked, all_needed = _dearest_by_count(most_each), _dearest_by_count(least_each)
    most: list[MeasureValue] = [0, 0]
    least: list[MeasureValue] = [0, 0]
    for first, last in outer.runs():
        if first and last < arity:
            low, high = _plain_range(first, last, arity)
            needed = _one_side(least_each, first, 0), _one_side(_swapped(least_each), arity - last, 0)
            low = all_needed[first] if first == last else max(low * min(cheapest), *needed)
            high = min(high * dearest, max(all_asked[first : last + 1]))
        else:
            # The run ends the search once so many literals have one value. Each other is asked with this chance.
            awaited = first or arity - last
            chance = Fraction(awaited, awaited + 1)
            mosts, leasts, alike = (each if first else _swapped(each) for each in (most_each, least_each, [cheapest]))
            high = _one_side(mosts, awaited, chance)
            low = max(_one_side(leasts, awaited, 0), _one_side(alike * arity, awaited, chance))
        value = outer.values[first]
        most[value], least[value] = max(most[value], high), max(least[value], low)

    as_input = (max(map(min, inputs)),) * 2
    if outer.runs()[0] in ((0, 0), (0, arity - 1)) and len(outer.runs()) == 2:
        # Saks and Wigderson's step: an AND of equal inputs is no easier than one input that costs what it does.
        is_and = outer.values[0] == outer.values[-2]
        lone, other = cheapest[::-1] if is_and else cheapest
        costs = other + Fraction(arity - 1, 2) * lone, arity * lone
        as_input = costs if outer.values[-1 if is_and else 0] else costs[::-1]
    hardest = max(*least, *(part.hardest for part in parts))
    return _PartDepth((most[0], most[1]), (least[0], least[1]), as_input, hardest)


def _swapped(costs: Sequence[ByValue]) -> list[ByValue]:
    return [(true, false) for false, true in costs]


def _one_side(costs: Sequence[ByValue], count: int, chance: MeasureValue) -> MeasureValue:
    """The most that so many true literals cost, together with this share of what the false ones do."""
    gains = sorted((true - chance * false for false, true in costs), reverse=True)
    return chance * sum(false for false, _ in costs) + sum(gains[:count])


def _dearest_by_count(costs: Sequence[ByValue]) -> list[MeasureValue]:
    totals: list[MeasureValue] = [sum(false for false, _ in costs)]
    for gain in sorted((true - false for false, true in costs), reverse=True):
        totals.append(totals[-1] + gain)
    return totals


def _plain_range(first: int, last: int, arity: int) -> Interval:
    """The questions on the worst count of a run that touches neither end, where each input costs 1."""
    spare = last - first

    def asked(others: int) -> Fraction:
        """At an end of the run, just a last stretch of the `others` is spared, and at most `spare` of them."""
        whole_stretch = Fraction(math.comb(others - 1, spare), math.comb(arity, spare))
        return arity - Fraction(others, arity - others + 1) * (1 - whole_stretch)

    at_the_ends = max(asked(arity - first), asked(last))
    return Interval(
        at_the_ends, max(at_the_ends, Fraction(arity - 1)) if spare > 1 else at_the_ends
    )  # between, one is spared
