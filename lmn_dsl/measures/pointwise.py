"""The measures that are a maximum over points: sensitivity, block sensitivity and certificate complexity."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.meter import Meter
from ..engine.bits import Bytes
from .composition import Composition, Outer
from .pointwise_rules import Extreme, Pointwise, extremes


class Point(NamedTuple):
    values: Bytes  # of the cone's inputs
    blocks: list[list[int]] | None  # disjoint sensitive blocks; or one cheapest certificate, if that was found


class Side(NamedTuple):
    """A measure over the points where the function has one value."""

    low: int
    high: int
    point: Callable[[], Point] | None  # makes one that attains `low`; None if no point with this value is known


_OF_AN_INPUT = [Extreme(1, 1, np.array([value], np.uint8), [((0,), 1)]) for value in (0, 1)]


def composed_sides(measure: Pointwise, composition: Composition, work: int) -> list[Side]:
    """For the value false, and for true."""
    top = composition.top
    if not top.children:
        point = Point(np.zeros(composition.inputs, np.uint8), [[]] if measure is Pointwise.CERTIFICATE else [])
        return [Side(0, 0, (lambda: point) if top.outer.values[0] == value else None) for value in (0, 1)]
    meter = Meter(work)

    def compose(outer: Outer, parts: list[list[Extreme]]) -> list[Extreme]:
        lows = np.array([(if_false.low, if_true.low) for if_false, if_true in parts], np.int32)
        highs = np.array([(if_false.high, if_true.high) for if_false, if_true in parts], np.int32)
        found = extremes(measure, outer, lows, meter)
        if np.array_equal(lows, highs):
            return found
        ceilings = extremes(measure, outer, highs, meter)
        blocks_are_known = measure is not Pointwise.CERTIFICATE  # the cheapest for the lows need not be the cheapest
        return [
            each._replace(high=ceiling.high, blocks=each.blocks if blocks_are_known else None)
            for each, ceiling in zip(found, ceilings, strict=True)
        ]

    solved = composition.solve(_OF_AN_INPUT, compose)
    return [
        Side(each.low, each.high, partial(_point, composition, solved, value))
        for value, each in enumerate(solved[composition.root])
    ]


def _point(composition: Composition, solved: dict[int, list[Extreme]], value: int) -> Point:
    """Hands values down the tree, and then blocks up."""
    values = {composition.root: value}
    for node, gate in reversed(composition.gates.items()):
        values.update(zip(gate.children, solved[node][values[node]].point.tolist(), strict=True))
    inputs = range(1, composition.inputs + 1)
    row = np.array([values.get(node, 0) for node in inputs], np.uint8)

    unused = {node: [[node - 1]] for node in inputs}
    for node, gate in composition.gates.items():
        outer_blocks = solved[node][values[node]].blocks
        if outer_blocks is None:
            return Point(row, None)
        parts = [unused.pop(child) for child in gate.children]
        unused[node] = [
            [position for member in members for position in parts[member].pop()]
            for members, times in outer_blocks
            for _ in range(times)
        ]
    return Point(row, sorted(map(sorted, unused[composition.root])))
