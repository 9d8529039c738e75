"""The measures that take a linear programme or an eigenvalue for each function, by the code that one function uses."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.budget import DEFAULT_BUDGET
from ..base.errors import LimitError
from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine import many as kernels
from ..engine.bits import Bytes, Words
from ..measures import randomized_depth, spectral_sensitivity
from ..measures.approximate_degree import outer_approximate_degree
from ..measures.composition import Composition, OuterGate, Tabulated
from ..measures.fractional_blocks import fractional_block_sensitivity
from ..measures.relations import USUAL_EPSILON, Interval, is_settled
from ..measures.threshold_degree import table_threshold_degree
from .exact import ExactReal, largest_root
from .words import unpacked

Array = NDArray[Any]

_SNAP = 1e-12  # a square that is so near a whole number is given as that, so that == finds it


def spectral_sensitivities(tables: Words, inputs: int) -> Array:
    rows = unpacked(tables, inputs)
    if inputs <= spectral_sensitivity.MOST_DENSE_INPUTS:
        squares = spectral_sensitivity.spectral_squares(rows)
    else:
        squares = np.zeros(len(rows))
        for place in np.flatnonzero(rows.min(axis=1) < rows.max(axis=1)):
            found = spectral_sensitivity.spectral_square(_one_gate(rows[place]), _meter())
            squares[place] = sum(_settled("spectral_square", found)) / 2
    whole = np.rint(squares)
    return np.asarray(np.sqrt(np.where(np.abs(squares - whole) <= _SNAP * (1 + whole), whole, squares)))


def exact_spectral_sensitivity(values: list[int], inputs: int) -> ExactReal:
    edges = spectral_sensitivity.SensitiveEdges.of_table(np.array(values, np.uint8), [1] * inputs)
    return largest_root(edges.without_lone_points().characteristic_polynomial())


def fractional_blocks(tables: Words, inputs: int) -> Array:
    """Each one's numerator and denominator."""

    def solve(table: Bytes, known: Interval) -> Interval:
        return fractional_block_sensitivity(_one_gate(table), known.low, _meter())

    lows = kernels.block_sensitivities(tables, inputs, checkpoint)
    return _between("fractional_block_sensitivity", lows, _certificates(tables, inputs), solve, tables, inputs)


def randomized_depths(tables: Words, inputs: int) -> Array:
    """Each one's numerator and denominator."""

    def solve(table: Bytes, known: Interval) -> Interval:
        exact = randomized_depth.table_depth(table, _meter())
        return known if exact is None else Interval(exact, exact)

    highs = kernels.depths(tables, inputs, checkpoint)
    return _between("randomized_depth", _certificates(tables, inputs), highs, solve, tables, inputs)


def threshold_degrees(tables: Words, inputs: int) -> Array:
    found = (table_threshold_degree(table, _meter()) for table in unpacked(tables, inputs))
    return np.array([_settled("threshold_degree", each).low for each in found], np.int64)


def approximate_degrees(tables: Words, inputs: int) -> Array:
    found = (outer_approximate_degree(Tabulated(table), USUAL_EPSILON, _meter()) for table in unpacked(tables, inputs))
    return np.array([_settled("approximate_degree", Interval(each.low, each.high)).low for each in found], np.int64)


def _certificates(tables: Words, inputs: int) -> Array:
    return np.asarray(kernels.certificates(tables, inputs, checkpoint).max(axis=1))


def _between(
    name: str, lows: Array, highs: Array, solve: Callable[[Bytes, Interval], Interval], tables: Words, inputs: int
) -> Array:
    """Solves only the functions that two cheaper measures leave open."""
    ratios = np.column_stack([lows, np.ones_like(lows)])
    places = np.flatnonzero(lows < highs)
    for place, table in zip(places, unpacked(tables[places], inputs), strict=True):
        exact = Fraction(_settled(name, solve(table, Interval(int(lows[place]), int(highs[place])))).low)
        if exact.numerator >= 1 << 63:
            raise LimitError(f"{name} is too long a fraction for one of these functions; lmn.complexity gives it")
        ratios[place] = exact.as_integer_ratio()
    return ratios


def _one_gate(table: Bytes) -> Composition:
    outer = Tabulated(table)
    return Composition(outer.arity, {outer.arity + 1: OuterGate(outer, tuple(range(1, outer.arity + 1)))})


def _meter() -> Meter:
    return Meter(DEFAULT_BUDGET.measure_work)


def _settled(name: str, found: Interval) -> Interval:
    if not is_settled(name, found):
        raise LimitError(f"{name} is not known exactly for one of these functions; lmn.complexity bounds it")
    return found
