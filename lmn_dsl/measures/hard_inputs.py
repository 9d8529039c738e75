"""Points of high sensitivity in a function that can only be evaluated, by hill climbing."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.budget import Budget
from ..base.meter import Meter
from ..engine import fill_neighbours
from ..engine.bits import LANE_BITS, Bytes, pack, unpack_row, words_for
from ..engine.cones import Cone
from ..fourier.parts.base import Part
from ..fourier.parts.decomposition import Decomposer
from ..functions.settings import Settings
from ..structure.sat import find_row
from .pointwise import Point, Side

_MOST_INPUTS = 8192  # a path between two points takes the square of this in bytes
_ROWS_PER_STEP = 4096
_MOST_STEPS = 400
_MOST_IDLE_STEPS = 150
_WORK_PER_STEP = 100_000
_CLIMB_SHARE = 1 / 8  # towards each value
_STARTS = 256
_SAT_SHARE = 3 / 4  # for finding a rare value at all


class SensitivePoint(NamedTuple):
    row: Bytes
    sensitive: list[int]  # the positions that each change the value when flipped


def climbed_sides(cone: Cone, settings: Settings) -> list[Side]:
    """The sensitivity for the value false, and for true. Only the lower ends say anything."""
    inputs = len(cone.inputs)
    random = np.random.default_rng(settings.key("hard inputs"))
    budget = settings.budget
    points = sensitive_points(
        cone, lambda: Decomposer(settings).exact_part(cone), random, Meter(budget.measure_work), budget
    )
    return [
        Side(len(point.sensitive), inputs, partial(Point, point.row, [[at] for at in point.sensitive]))
        if point
        else Side(0, inputs, None)
        for point in points
    ]


def sensitive_points(
    cone: Cone, find_part: Callable[[], Part | None], random: np.random.Generator, meter: Meter, budget: Budget
) -> list[SensitivePoint | None]:
    """The best point found for the value false, and for true."""
    if len(cone.inputs) > _MOST_INPUTS:
        return [None, None]
    starts = _starts(cone, find_part, random, meter.share(_SAT_SHARE))
    return [
        None if start is None else _climb(cone, start, random, meter.share(_CLIMB_SHARE), budget) for start in starts
    ]


def values_at(cone: Cone, rows: Bytes) -> Bytes:
    return unpack_row(cone.evaluate(pack(np.ascontiguousarray(rows))), len(rows))


def _values_around(cone: Cone, points: Bytes) -> Bytes:
    """A row for each point: the value with each input flipped, and last its own."""
    count, inputs = points.shape
    rows = count * (inputs + 1)
    columns = np.zeros((inputs, words_for(rows)), np.uint64)
    fill_neighbours(points, columns)
    return unpack_row(cone.evaluate(columns), rows).reshape(count, -1)


def _rare_point(cone: Cone, part: Part | None, value: bool, meter: Meter) -> Bytes | None:
    if part is not None:
        return part.example(value) if part.degree else None
    return None if cone.subcircuit is None else find_row(cone.subcircuit, value, meter).row


def _starts(
    cone: Cone, find_part: Callable[[], Part | None], random: np.random.Generator, meter: Meter
) -> list[Bytes | None]:
    """A point with each value. Where both are found, they are neighbours."""
    inputs = len(cone.inputs)
    rows = (random.random((_STARTS, inputs)) < np.linspace(0, 1, _STARTS)[:, None]).astype(np.uint8)
    found = dict(zip(values_at(cone, rows).tolist(), rows, strict=True))
    if len(found) == 1:
        rare = 0 in found
        point = _rare_point(cone, find_part(), rare, meter)
        if point is None:
            return [found.get(0), found.get(1)]
        found[rare] = point
    prefixes = np.tri(inputs + 1, inputs, -1, dtype=np.uint8)
    path: Bytes = found[0] ^ (prefixes & (found[0] ^ found[1]))  # from the false point to the true, input by input
    first_true = int(np.argmax(values_at(cone, path)))
    return [path[first_true - 1].copy(), path[first_true].copy()]


def _climb(cone: Cone, point: Bytes, random: np.random.Generator, meter: Meter, budget: Budget) -> SensitivePoint:
    """Flips a few inputs at a time, and moves on whenever the value stays and the sensitivity does not fall."""
    inputs = len(point)
    (values,) = _values_around(cone, point[None])
    value = values[-1]
    sensitive = np.flatnonzero(values != value)
    count = max(_ROWS_PER_STEP // len(values), 1)
    work = _WORK_PER_STEP + count * len(values) * (inputs + cone.work_per_lane // LANE_BITS)
    last_gain, patience = 0, budget.scaled(_MOST_IDLE_STEPS)
    for step in range(budget.scaled(_MOST_STEPS)):
        if len(sensitive) == inputs or step > last_gain + patience or not meter.try_spend(work):
            break
        # Half of the candidates go further, up to a fresh point, since a few flips may all lead back to one summit.
        reach = random.uniform(-1, 1, (count, 1)).clip(0)
        candidates = point ^ (random.random((count, inputs)) < (inputs / 2) ** reach / inputs)
        candidates[np.arange(count), random.integers(inputs, size=count)] ^= 1
        changes = _values_around(cone, candidates) != value
        scores = np.where(changes[:, -1], -1, changes.sum(axis=1))
        best = int(np.argmax(scores))
        if scores[best] > len(sensitive):
            last_gain = step
        if scores[best] >= len(sensitive):
            point = candidates[best]
            sensitive = np.flatnonzero(changes[best])
    return SensitivePoint(point, sensitive.tolist())
