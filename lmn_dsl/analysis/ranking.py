"""What intervals prove about an order. A report says "the most" only where these functions allow it."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from ..base.quantity import Quantity
from .spectrum_summary import ranking_size


class Lead(NamedTuple):
    names: list[str]  # all that may be the largest, with the one that is surely the nearest to it first
    is_proved: bool  # whether they all are the largest


def lead_of(quantities: Mapping[str, Quantity]) -> Lead:
    first = max(quantities, key=lambda name: _floor(quantities[name]))
    floor = _floor(quantities[first])
    rivals = [name for name, each in quantities.items() if name != first and _ceiling(each) >= floor]
    names = [first, *rivals]
    return Lead(names, not rivals or all(quantities[name].method == "exact" for name in names))


def gaps(ranked: Sequence[Quantity]) -> list[int]:
    """Each k for which none of the first k quantities can be smaller than any of the others."""
    floors = list(accumulate(map(_floor, ranked), min))
    ceilings = list(accumulate(map(_ceiling, reversed(ranked)), max))[::-1]
    return [count for count in range(1, len(ranked)) if floors[count - 1] >= ceilings[count]]


def _floor(quantity: Quantity) -> Decimal:
    return ranking_size(quantity) if quantity.method == "exact" else Decimal(quantity.low)


def _ceiling(quantity: Quantity) -> Decimal:
    return ranking_size(quantity) if quantity.method == "exact" else Decimal(quantity.high)
