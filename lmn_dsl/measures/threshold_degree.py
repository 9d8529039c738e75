"""The least degree of a real polynomial that is positive where a function is true, and negative elsewhere."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.meter import Meter
from ..engine.bits import Bytes
from ..engine.walsh import real_walsh_sums
from . import chebyshev
from .approximate_degree import DegreeBounds, least_degree
from .composition import Composition, Outer, Symmetric
from .relations import Interval

_WORK_PER_ROW = 50


class _SignedPart(NamedTuple):
    low: int
    high: int
    exact_degree: int  # no less than that of the polynomial that equals the part
    is_wide: tuple[bool, bool] = (False, False)  # whether some false point, and some true one, has two sensitive inputs


def threshold_degree(composition: Composition, meter: Meter) -> Interval:
    if not composition.top.children:
        return Interval(0, 0)

    def compose(outer: Outer, parts: list[_SignedPart]) -> _SignedPart:
        degrees = sorted((part.exact_degree for part in parts), reverse=True)
        lows = [part.low for part in parts]
        if isinstance(outer, Symmetric):
            changes = len(outer.runs()) - 1  # Minsky and Papert
            plain, degree = Interval(changes, changes), outer.arity
        else:
            plain, degree = table_threshold_degree(outer.values, meter), _exact_degree(outer.values, meter)
        if plain.low == outer.arity:  # a parity, whose parts' polynomials multiply, and so do their duals
            low, high = sum(lows), sum(part.high for part in parts)
        else:
            # Sherstov's composition of duals; and the parts' exact polynomials, put into the outer one.
            low, high = max(int(plain.low) * min(lows), *lows), sum(degrees[: int(plain.high)])
        if not isinstance(outer, Symmetric):
            return _SignedPart(low, high, sum(degrees[:degree]))
        if _has_two_terms(outer, parts):
            low = max(low, 2)
        runs = outer.runs()
        wide = {outer.values[first] for first, last in runs if first > 1 or last < outer.arity - 1}
        return _SignedPart(low, high, sum(degrees), (0 in wide, 1 in wide))

    whole = composition.solve(_SignedPart(1, 1, 1), compose)[composition.root]
    return Interval(whole.low, whole.high)


def table_threshold_degree(table: Bytes, meter: Meter, known: Interval | None = None) -> Interval:
    inputs = len(table).bit_length() - 1
    if table.min() == table.max():
        return Interval(0, 0)
    agreements = np.count_nonzero(table == np.bitwise_count(np.arange(len(table))) % 2)
    if agreements in (0, len(table)):
        return Interval(inputs, inputs)
    possible = Interval(1 if _is_unate(table) else 2, inputs - 1)  # the only dual of full degree is the parity
    low, high = possible.meet(known or possible)
    found = DegreeBounds(int(low), int(high))
    if inputs <= chebyshev.MOST_INPUTS:
        found = least_degree(partial(chebyshev.decide_sign, table), found, meter)
    return Interval(found.low, found.high)


def _is_unate(table: Bytes) -> bool:
    pairs = (table.reshape(-1, 2, 1 << at) for at in range(len(table).bit_length() - 1))
    return not any((each[:, 0] < each[:, 1]).any() and (each[:, 0] > each[:, 1]).any() for each in pairs)


def _exact_degree(table: Bytes, meter: Meter) -> int:
    if not meter.try_spend(_WORK_PER_ROW * len(table)):
        return len(table).bit_length() - 1
    return int(np.bitwise_count(np.flatnonzero(real_walsh_sums(table.astype(np.float64), is_whole=True))).max())


def _has_two_terms(outer: Symmetric, parts: list[_SignedPart]) -> bool:
    """Whether some restriction is ab ∨ cd up to negations, or has a parity in it. Neither is a weighted vote."""
    literals = outer.by_literal([part.is_wide for part in parts])
    wide_if_false, wide_if_true = map(sum, zip(*literals, strict=True))
    can_be_an_or = any(last < outer.arity - 1 for _, last in outer.runs())
    can_be_an_and = any(first > 1 for first, _ in outer.runs())
    return (can_be_an_or and wide_if_true > 1) or (can_be_an_and and wide_if_false > 1)
