"""Sensitivity, block sensitivity and certificate complexity of one outer function whose inputs stand for modules.

Take f = F(g_1, ..., g_k) on disjoint inputs, at a point where the modules have the values y. Then

- the sensitivity is the sum of those of the modules to which F is sensitive at y;
- the block sensitivity is the most blocks of F at y that use each module no more often than its own block sensitivity;
- the cheapest certificate is one of F at y, in which a module costs its own cheapest certificate.

All three grow with the modules' numbers. So each module is best put at its own extreme point for its value, and a rule
takes `costs[i, b]`, the measure of module i over the points where it is b.
"""

from bisect import bisect_left
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine import Packing, minimal_blocks, row_sensitivities
from ..engine.bits import Bytes
from ..engine.sets import members_of
from .composition import Outer, QueryCosts, Symmetric, Tabulated

Block: TypeAlias = tuple[Sequence[int], int]  # some inputs, and how often they are used

_MOST_RETABULATED = 16
_WORK_PER_PACKED_ROW = 30_000  # Python's own
_WORK_PER_SUBSET = 4


class Pointwise(Enum):
    SENSITIVITY = auto()
    BLOCKS = auto()
    CERTIFICATE = auto()


class Extreme(NamedTuple):
    """The largest measure over the points with one value."""

    low: int  # at `point`, the measure is at least this
    high: int
    point: Bytes
    blocks: list[Block] | None  # `low` sensitive blocks; or one cheapest certificate, if that was found


def extremes(measure: Pointwise, outer: Outer, costs: QueryCosts, meter: Meter) -> list[Extreme]:
    """For the value false, and for true. The outer function is no constant."""
    if isinstance(outer, Tabulated):
        return _of_table(measure, outer, costs, meter)
    found = [_of_symmetric(measure, outer, costs, value) for value in (0, 1)]
    is_open = any(each.low < each.high for each in found)
    if is_open and outer.arity <= _MOST_RETABULATED and meter.try_spend(_WORK_PER_SUBSET * 3**outer.arity):
        return _of_table(measure, outer.tabulated(), costs, meter)
    return found


def _of_symmetric(measure: Pointwise, outer: Symmetric, costs: QueryCosts, value: int) -> Extreme:
    """Exact unless the parts are unequal and the value holds for a range of counts that touches neither end."""
    arity = outer.arity
    if_false, if_true = np.where(outer.negated[:, None], costs[:, ::-1], costs).astype(np.int64).T
    firsts, lasts = np.array(outer.runs()).T
    lengths = lasts - firsts + 1
    first = np.repeat(firsts, lengths)  # for each count, where its run starts and ends
    last = np.repeat(lasts, lengths)
    counts = np.arange(arity + 1)

    # The ceiling lets the true literals be the costliest, and the false ones too.
    most_if_true = _sums_of_largest(if_true)
    most_if_false = _sums_of_largest(if_false)
    falling = np.where(first > 0, counts - first + 1, 0)  # the true literals that must flip; 0 if that cannot help
    rising = np.where(last < arity, last + 1 - counts, 0)
    if measure is Pointwise.SENSITIVITY:
        falling[falling > 1] = 0
        rising[rising > 1] = 0
    if measure is Pointwise.CERTIFICATE:
        ceilings = most_if_true[first] + most_if_false[arity - last]
        ceilings[counts != np.where(first > 0, first, last)] = -1  # one count stands for its run
    else:
        ceilings = np.where(falling, most_if_true // np.maximum(falling, 1), 0)
        ceilings += np.where(rising, most_if_false[::-1] // np.maximum(rising, 1), 0)
    whole_costs = if_false.sum() + _sums_of_largest(if_true - if_false)
    is_tight = (first == last) | (measure is not Pointwise.CERTIFICATE)
    ceilings = np.where(is_tight, np.minimum(ceilings, whole_costs), ceilings)
    count = int(np.argmax(np.where(outer.values == value, ceilings, -1)))

    def attempt(preference: NDArray[np.int64]) -> Extreme:
        ones, zeros = np.split(np.argsort(-preference, kind="stable"), [count])
        point = outer.negated.copy()
        point[ones] ^= 1
        if measure is Pointwise.CERTIFICATE:
            ones = ones[np.argsort(if_true[ones], kind="stable")[: first[count]]]
            zeros = zeros[np.argsort(if_false[zeros], kind="stable")[: arity - last[count]]]
            reached = int(if_true[ones].sum() + if_false[zeros].sum())
            return Extreme(reached, int(ceilings[count]), point, [([*ones.tolist(), *zeros.tolist()], 1)])
        blocks = _dealt(ones, if_true[ones], falling[count]) + _dealt(zeros, if_false[zeros], rising[count])
        return Extreme(sum(times for _, times in blocks), int(ceilings[count]), point, blocks)

    best = attempt(if_true - if_false)
    for preference in (if_true, -if_false):
        if best.low < best.high:
            best = max(best, attempt(preference), key=lambda each: each.low)
    return best


def _sums_of_largest(costs: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(np.sort(costs)[::-1])])


def _dealt(members: NDArray[np.intp], capacities: NDArray[np.int64], size: int) -> list[Block]:
    """The most blocks of one size, by McNaughton's wrap-around rule."""
    if size == 0:
        return []
    if size == 1:
        return [((member,), times) for member, times in zip(members.tolist(), capacities.tolist(), strict=True)]
    candidates = range(1, int(capacities.sum()) + 1)
    count = bisect_left(candidates, True, key=lambda count: np.minimum(capacities, count).sum() < count * size)
    cards = np.repeat(members, np.minimum(capacities, count))[: count * size]
    return [(block, 1) for block in cards.reshape(size, count).T.tolist()]


def _of_table(measure: Pointwise, outer: Tabulated, costs: QueryCosts, meter: Meter) -> list[Extreme]:
    table = outer.values
    sensitivities = row_sensitivities(table, costs, checkpoint)
    sensitive = [_sensitive_at(table, costs, _best_row(table, sensitivities, value)) for value in (0, 1)]
    if measure is Pointwise.SENSITIVITY:
        return sensitive
    most = int(costs.max(axis=1).sum())
    certificates = None
    if any(each.low < most for each in sensitive) or measure is Pointwise.CERTIFICATE:
        certificates, work = outer.certificates(costs, meter.left)
        meter.charge(work if measure is Pointwise.CERTIFICATE else work // 2)  # so that some is left for packing
    if measure is Pointwise.CERTIFICATE:
        if certificates is None:
            return [each._replace(high=most, blocks=None) for each in sensitive]
        return [_certificate_at(table, costs, _best_row(table, certificates, value)) for value in (0, 1)]
    ceilings = (sensitivities + most) // 2  # any other block has two inputs or more
    if certificates is not None:
        ceilings = np.minimum(ceilings, certificates)  # a certificate meets every block
    return [_most_blocks(table, costs, np.where(table == b, ceilings, 0), sensitive[b], meter) for b in (0, 1)]


def _best_row(table: Bytes, scores: QueryCosts, value: int) -> int:
    return int(np.argmax(np.where(table == value, scores, -1)))


def _point_and_costs(costs: QueryCosts, row: int) -> tuple[Bytes, QueryCosts]:
    point = (row >> np.arange(len(costs)) & 1).astype(np.uint8)
    return point, costs[np.arange(len(costs)), point]


def _sensitive_at(table: Bytes, costs: QueryCosts, row: int) -> Extreme:
    point, own_costs = _point_and_costs(costs, row)
    blocks: list[Block] = [
        ((at,), cost) for at, cost in enumerate(own_costs.tolist()) if table[row ^ 1 << at] != table[row]
    ]
    total = sum(times for _, times in blocks)
    return Extreme(total, total, point, blocks)


def _certificate_at(table: Bytes, costs: QueryCosts, row: int) -> Extreme:
    """Finds the costliest set of inputs that can all be left free."""
    point, own_costs = _point_and_costs(costs, row)
    flips = np.zeros(1, np.int32)
    savings = np.zeros(1, np.int32)
    for at, cost in enumerate(own_costs):
        if table[row ^ 1 << at] == table[row]:
            flips = np.concatenate([flips, flips | 1 << at])
            savings = np.concatenate([savings, savings + cost])
    may_change = table[row ^ flips] != table[row]
    for at in range(len(flips).bit_length() - 1):
        pairs = may_change.reshape(-1, 2, 1 << at)
        pairs[:, 1] |= pairs[:, 0]
    free = int(flips[np.argmax(np.where(may_change, -1, savings))])
    fixed = list(members_of(len(table) - 1 - free))
    total = int(own_costs[fixed].sum())
    return Extreme(total, total, point, [(fixed, 1)])


def _most_blocks(table: Bytes, costs: QueryCosts, ceilings: QueryCosts, best: Extreme, meter: Meter) -> Extreme:
    """Packs the minimal blocks of each row whose ceiling beats the best so far, the highest ceiling first."""
    rows = np.flatnonzero(ceilings > best.low)
    for row in map(int, rows[np.argsort(-ceilings[rows], kind="stable")]):
        ceiling = int(ceilings[row])
        if ceiling <= best.low:
            break
        singles = _sensitive_at(table, costs, row)
        assert singles.blocks is not None
        others = len(table) - 1 - sum(1 << members[0] for members, _ in singles.blocks)
        if not meter.try_spend(_WORK_PER_PACKED_ROW + (_WORK_PER_SUBSET << others.bit_count())):
            return best._replace(high=ceiling)
        masks = minimal_blocks(table, row, others)
        masks = masks[np.argsort(np.bitwise_count(masks), kind="stable")]
        _, capacities = _point_and_costs(costs, row)
        packing = Packing(masks, capacities, best.low - singles.low, ceiling - singles.low, meter.left, checkpoint)
        meter.charge(packing.work)
        total = singles.low + packing.best
        if total > best.low:
            repeats = zip(masks.tolist(), packing.repeats.tolist(), strict=True)
            blocks = singles.blocks + [(members_of(mask), times) for mask, times in repeats if times]
            best = Extreme(total, total, singles.point, blocks)
        if not packing.is_finished:
            return best._replace(high=ceiling)
    return best
