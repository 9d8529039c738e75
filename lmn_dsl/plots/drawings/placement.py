"""Orders and places the nodes of a layered graph, by the barycentre heuristic of Sugiyama, Tagawa and Toda."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

_ORDERING_SWEEPS = 3
_PLACING_SWEEPS = 3


@dataclass(eq=False)
class Slot:
    """The room that something takes in a layer, with its neighbours in the two layers next to it."""

    width: float
    x: float = 0
    above: list[Slot] = field(default_factory=list)
    below: list[Slot] = field(default_factory=list)

    def reads(self, lower: Slot) -> None:
        self.below.append(lower)
        lower.above.append(self)


def place(layers: Sequence[list[Slot]], keeps_order: bool) -> float:
    """The layers run from the bottom up. Gives each slot its x, from 0 on, and returns the width of it all."""
    for layer in layers:
        _pack(layer)
    for _ in range(0 if keeps_order else _ORDERING_SWEEPS):
        for is_upward in (True, False):
            for layer in layers if is_upward else reversed(layers):
                layer.sort(key=lambda slot: _barycentre(slot, is_upward))
                _spread(layer, is_upward)
    # The widest layer stays packed, and the others follow it, so that the picture is no wider than it must be.
    widest = max(range(len(layers)), key=lambda at: sum(slot.width for slot in layers[at]))
    width = _pack(layers[widest])
    for _ in range(_PLACING_SWEEPS):
        for layer in layers[widest + 1 :]:
            _spread(layer, is_upward=True, limit=width / 2)
        for layer in reversed(layers[:widest]):
            _spread(layer, is_upward=False, limit=width / 2)
    for layer in layers:
        for slot in layer:
            slot.x += width / 2
    return width


def _barycentre(slot: Slot, is_upward: bool) -> float:
    neighbours = (slot.below or slot.above) if is_upward else (slot.above or slot.below)
    return sum(each.x for each in neighbours) / len(neighbours) if neighbours else slot.x


def _offsets(layer: Sequence[Slot]) -> list[float]:
    """From the first slot to each, when they touch."""
    return list(accumulate(((left.width + right.width) / 2 for left, right in pairwise(layer)), initial=0))


def _pack(layer: Sequence[Slot]) -> float:
    width = sum(slot.width for slot in layer)
    for slot, offset in zip(layer, _offsets(layer), strict=False):
        slot.x = offset + (layer[0].width - width) / 2
    return width


def _spread(layer: Sequence[Slot], is_upward: bool, limit: float = float("inf")) -> None:
    """Near the barycentres, in order and without overlap: midway between pushing all to the right and to the left."""
    if not layer:
        return
    offsets = _offsets(layer)
    wanted = [_barycentre(slot, is_upward) - offset for slot, offset in zip(layer, offsets, strict=True)]
    pushed_left = list(accumulate(reversed(wanted), min))[::-1]
    least, most = layer[0].width / 2 - limit, limit - layer[-1].width / 2 - offsets[-1]
    for slot, offset, right, left in zip(layer, offsets, accumulate(wanted, max), pushed_left, strict=True):
        slot.x = min(max((left + right) / 2, least), most) + offset
