"""Fractional block sensitivity: the most weight on one point's sensitive blocks, with at most 1 on each input.

It composes as block sensitivity does (see `pointwise_rules`): a module can bear as much weight as its own measure, at
its best point with the value that it has.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine import minimal_blocks, row_sensitivities
from .composition import Composition, Outer, Symmetric, Tabulated
from .linear_programmes import SparseMatrix, maximum
from .relations import Interval, MeasureValue

Capacities: TypeAlias = Sequence[
    tuple[MeasureValue, MeasureValue]
]  # of each module, where it is false and where it is true

_MOST_RETABULATED = 14
_MOST_SCALED = 1 << 24  # the kernels add up to 24 costs in 31 bits
_WORK_PER_ROW = 60_000  # Python's own
_WORK_PER_SUBSET = 12
_WORK_PER_SORTED_ROW = 150


def fractional_block_sensitivity(composition: Composition, known: MeasureValue, meter: Meter) -> Interval:
    """`known` is a lower bound, which spares the search of the points that cannot beat it."""
    if not composition.top.children:
        return Interval(0, 0)

    def compose(outer: Outer, parts: list[list[Interval]]) -> list[Interval]:
        floor = known if outer is composition.top.outer else 0
        lows = [(if_false.low, if_true.low) for if_false, if_true in parts]
        highs = [(if_false.high, if_true.high) for if_false, if_true in parts]
        found = _by_value(outer, lows, floor, meter)
        ceilings = found if lows == highs else _by_value(outer, highs, floor, meter)
        return [Interval(each.low, ceiling.high) for each, ceiling in zip(found, ceilings, strict=True)]

    sides = composition.solve([Interval(1, 1)] * 2, compose)[composition.root]
    return Interval(max(side.low for side in sides), max(side.high for side in sides))


def _by_value(outer: Outer, capacities: Capacities, floor: MeasureValue, meter: Meter) -> list[Interval]:
    """The greater of `floor` and the measure, over the false points and over the true ones."""
    if isinstance(outer, Tabulated):
        return _of_table(outer, capacities, floor, meter)
    found = [Interval(*(max(end, floor) for end in _of_symmetric(outer, capacities, value))) for value in (0, 1)]
    is_open = any(each.low < each.high for each in found)
    if is_open and outer.arity <= _MOST_RETABULATED and meter.try_spend(3**outer.arity):
        return _of_table(outer.tabulated(), capacities, floor, meter)
    return found


def _of_symmetric(outer: Symmetric, capacities: Capacities, value: int) -> Interval:
    """Exact unless the parts are unequal and the value holds for a range of counts that touches neither end."""
    arity = outer.arity
    literals = outer.by_literal(capacities)
    by_gain = sorted(literals, key=lambda pair: pair[0] - pair[1])
    most_if_false, most_if_true = ([0, *accumulate(sorted(each, reverse=True))] for each in zip(*literals, strict=True))
    most_in_all = list(accumulate((true - false for false, true in by_gain), initial=most_if_false[-1]))

    def ceiling(count: int, falling: int, rising: int) -> MeasureValue:
        """It lets the true literals be the strongest, and the false ones too."""
        checkpoint()
        down = Fraction(most_if_true[count], falling) if falling else 0
        up = Fraction(most_if_false[arity - count], rising) if rising else 0
        return min(down + up, most_in_all[count])

    # With each count go the sizes of the blocks that leave its run downwards and upwards, or 0 where none does.
    candidates = [
        (count, count - first + 1 if first else 0, last + 1 - count if last < arity else 0)
        for first, last in outer.runs()
        if outer.values[first] == value
        for count in ([last] if not first else [first] if last == arity else range(first, last + 1))
    ]
    best = count, falling, rising = max(candidates, key=lambda each: ceiling(*each))
    orders = by_gain, sorted(literals, key=lambda pair: -pair[1]), sorted(literals)
    low = max(
        _spread([true for _, true in order[:count]], falling) + _spread([false for false, _ in order[count:]], rising)
        for order in orders
    )
    return Interval(low, ceiling(*best))


def _spread(capacities: list[MeasureValue], size: int) -> MeasureValue:
    """The most weight on the sets of one size. The strongest members may be in every set, and the rest share evenly."""
    if not size:
        return 0
    rests = list(accumulate(sorted(capacities)))[::-1]
    return min(Fraction(rests[strongest], size - strongest) for strongest in range(size))


def _of_table(outer: Tabulated, capacities: Capacities, floor: MeasureValue, meter: Meter) -> list[Interval]:
    """Solves the programme of each row whose ceiling beats the best so far, the highest ceiling first."""
    table = outer.values
    if not meter.try_spend(_WORK_PER_SORTED_ROW * len(table)):
        return [Interval(max(floor, min(map(min, capacities))), sum(map(max, capacities)))] * 2
    denominator = math.lcm(*(each.denominator for pair in capacities for each in pair))
    whole = [[int(each * denominator) for each in pair] for pair in capacities]
    # The kernels see the capacities rounded up, so what they find is still a ceiling.
    unit = -(-max(map(max, whole)) // _MOST_SCALED)
    costs = np.array([[-(-each // unit) for each in pair] for pair in whole], np.int32)
    sensitivities = row_sensitivities(table, costs, checkpoint)
    ceilings = (sensitivities + costs.max(axis=1).sum()) / 2  # any other block has two inputs or more
    certificates, work = outer.certificates(costs, meter.left // 2)
    meter.charge(work)
    if certificates is not None:
        ceilings = np.minimum(ceilings, certificates)  # a certificate meets every block
    solved: dict[tuple[bytes, tuple[int, ...]], MeasureValue | None] = {}

    def singles_at(row: int) -> tuple[int, int]:
        """The weight on the blocks of one input, and the mask of the other inputs."""
        sensitive = [at for at in range(outer.arity) if table[row ^ 1 << at] != table[row]]
        return sum(whole[at][row >> at & 1] for at in sensitive), len(table) - 1 - sum(1 << at for at in sensitive)

    def weight_at(row: int, to_beat: MeasureValue) -> MeasureValue | None:
        """It may be too low where it cannot pass `to_beat`, and is None past the budget."""
        singles, others = singles_at(row)
        if not meter.try_spend(_WORK_PER_ROW + (_WORK_PER_SUBSET << others.bit_count())):
            return None
        blocks = minimal_blocks(table, row, others)
        reach = int(np.bitwise_or.reduce(blocks))
        limits = tuple(whole[at][row >> at & 1] * (reach >> at & 1) for at in range(outer.arity))
        if not reach or singles + Fraction(sum(limits), int(np.bitwise_count(blocks).min())) <= to_beat:
            return singles
        key = blocks.tobytes(), limits
        if key not in solved:
            solved[key] = _packed(blocks, limits, meter)
        packed = solved[key]
        return None if packed is None else singles + packed

    def side(value: int) -> Interval:
        rows = np.flatnonzero(table == value)
        best = max(floor * denominator, singles_at(int(rows[np.argmax(sensitivities[rows])]))[0])
        for row in map(int, rows[np.argsort(-ceilings[rows], kind="stable")]):
            ceiling = Fraction(ceilings[row]) * unit
            if ceiling <= best:
                break
            weight = weight_at(row, best)
            if weight is None:
                return Interval(Fraction(best, denominator), ceiling / denominator)
            best = max(best, weight)
        return Interval(Fraction(best, denominator), Fraction(best, denominator))

    return [side(0), side(1)]


def _packed(blocks: NDArray[np.uint32], limits: Sequence[int], meter: Meter) -> Fraction | None:
    members = blocks >> np.arange(len(limits))[:, None] & 1
    return maximum(SparseMatrix.of(members), limits, [1] * len(blocks), meter)
