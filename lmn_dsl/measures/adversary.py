"""Lower bounds on depth from one hard input: its sensitivity, one more by an adversary, or a subcube around it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..base.budget import Budget
from ..base.meter import Meter
from ..engine.bits import Bytes
from ..engine.cones import Cone
from ..engine.netlist import FREE
from ..fourier.parts.base import Part
from .hard_inputs import SensitivePoint, sensitive_points, values_at
from .search import kernel_depth

_SETTINGS_TRIED = 64
_WORK_PER_SUBCUBE = 100_000  # Python's own
_WORK_PER_OPERAND = 50
_GROWTH = 12  # a subcube has one part in so many more free inputs than the last
_MOST_IDLE_STEPS = 4  # that are left open, and gain nothing


class HardRow(NamedTuple):
    point: SensitivePoint
    depth: int  # no tree is shallower


class DeepSubcube(NamedTuple):
    values: Bytes  # 0, 1 or FREE for each input of the cone
    depth: int  # no tree for it is shallower


def hardest_row(cone: Cone, find_part: Callable[[], Part | None], meter: Meter, budget: Budget) -> HardRow | None:
    random = np.random.default_rng(0)  # a depth has no seed: chance only decides how tight its bounds are
    rows = [
        HardRow(point, len(point.sensitive) + _forces_one_more(cone, point, random))
        for point in sensitive_points(cone, find_part, random, meter, budget)
        if point is not None
    ]
    return max(rows, key=lambda row: (row.depth, len(row.point.sensitive)), default=None)


def _forces_one_more(cone: Cone, point: SensitivePoint, random: np.random.Generator) -> bool:
    """Whether, whichever sensitive input is left open, the function still depends on some insensitive one.

    An adversary answers as at the point. A tree must then ask every sensitive input, so one that asks any other pays
    one more. A tree that asks only those is left, before the last, with a function of two inputs or more.
    """
    others = np.ones(len(point.row), np.bool_)
    others[point.sensitive] = False
    if not point.sensitive or not others.any():
        return False
    changes = random.integers(0, 2, (_SETTINGS_TRIED, len(others)), np.uint8) & others
    changes[0] = 0
    settings: Bytes = point.row ^ changes

    def varies(rows: Bytes) -> bool:
        return bool(np.ptp(values_at(cone, rows)))

    def varies_when_flipped(position: int) -> bool:
        flipped = settings.copy()
        flipped[:, position] ^= 1
        return varies(flipped)

    return varies(settings) or all(map(varies_when_flipped, point.sensitive))


def deepest_subcube(cone: Cone, point: SensitivePoint, known: int, meter: Meter) -> DeepSubcube:
    """Frees ever more inputs of the point, the sensitive ones first, for as long as the kernel proves more.

    A subcube of no more inputs than the depth that is `known` would prove nothing new.
    """
    order = list(dict.fromkeys([*point.sensitive, *cone.likely_tests()]))
    best = DeepSubcube(point.row, 0)
    free = known + 1
    idle_steps = 0
    while free < len(order) and idle_steps < _MOST_IDLE_STEPS:
        if not meter.try_spend(_WORK_PER_SUBCUBE + _WORK_PER_OPERAND * cone.size):
            break
        values = point.row.copy()
        values[order[:free]] = FREE
        low, high = kernel_depth(cone.restrict(values), meter)
        idle_steps += low < high
        if low > best.depth:
            best = DeepSubcube(values, low)
            idle_steps = 0
        free += 1 + free // _GROWTH
    return best
