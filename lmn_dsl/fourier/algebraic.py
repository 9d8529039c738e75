"""The algebraic degree: that of the polynomial over GF(2), whose coefficients are the Möbius transform of the table."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..base.budget import Budget
from ..base.quantity import Quantity
from ..base.threads import checkpoint
from ..engine.bits import Scalar, Words, unpack_row
from ..engine.cones import Cone
from ..engine.evaluator import table_of
from ..engine.netlist import FREE
from ..engine.seeds import random_bits, shuffled
from .marginals import ROWS_OF_SIZE, WORD_INPUTS
from .parts.base import Part
from .parts.diagram import DiagramPart
from .parts.fold import fold
from .votes import Vote
from .wiring_bounds import algebraic_ceiling

_BEYOND_A_TRANSFORM = 2  # this one works on bits, so it can afford so many more inputs
_MOST_OUTER_VARIABLES = 20
_MOST_SUBCUBE_INPUTS = 16
_SUBCUBES = 4
_ROWS_WITHOUT = [sum(1 << row for row in range(64) if not row >> position & 1) for position in range(WORD_INPUTS)]


def algebraic_degree(cone: Cone, part: Part | None, budget: Budget, key: int) -> Quantity:
    """`part` is the cone's under fair coins, if it has one. `key` picks the subcubes that give a lower bound."""
    inputs = len(cone.inputs)
    is_small = inputs <= min(budget.table_inputs + _BEYOND_A_TRANSFORM, cone.allowance.table_inputs)
    if is_small or (part is not None and part.source == "table"):
        return Quantity.exact(_of_table(cone.table()))
    found = None if part is None else fold(part, _of_leaf, _of_diagram)
    if found is not None:
        return Quantity.exact(found)
    high = inputs if cone.subcircuit is None else algebraic_ceiling(cone.subcircuit)
    low = max(_of_subcube(cone, key + attempt) for attempt in range(_SUBCUBES))
    if part is not None and part.degree:
        # By McEliece's theorem, the number of true rows is a multiple of 2^(⌈n/d⌉ - 1).
        twos = inputs + 1 - ((1 - part.mean) / 2).denominator.bit_length()
        low = max(low, -(-inputs // (twos + 1)))
        high = min(high, part.degree, inputs - bool(twos))
    return Quantity.proved(low, high)


def _of_table(table: Words) -> int:
    """The Möbius transform runs first within each word, by shifts, and then across the words."""
    words = table.copy()
    for position, without in enumerate(_ROWS_WITHOUT):
        words ^= (words & np.uint64(without)) << np.uint64(1 << position)
    _moebius(words)
    word_sizes = np.bitwise_count(np.arange(len(words), dtype=np.uint32))
    degree = 0
    for size, places in enumerate(ROWS_OF_SIZE):
        has_term = words & np.uint64(places) != 0
        if has_term.any():
            degree = max(degree, size + int((word_sizes * has_term).max()))
    return degree


def _of_subcube(cone: Cone, key: int) -> int:
    """Fixing inputs never raises the degree."""
    inputs = len(cone.inputs)
    values = unpack_row(random_bits(key % 2**64, 1, 0, inputs)[0], inputs)
    free = min(_MOST_SUBCUBE_INPUTS, cone.allowance.samples.bit_length() - 1)
    values[shuffled(~key % 2**64, inputs)[:free]] = FREE
    return _of_table(cone.restrict(values).table())


def _of_diagram(part: DiagramPart, inner: Iterator[int | None]) -> int | None:
    """Parts share no input, so the highest terms of different products of parts cannot cancel."""
    if len(part.composite.children) > _MOST_OUTER_VARIABLES:
        return None
    degrees = np.zeros(1, np.int64)
    for own in reversed(list(inner)):
        if own is None:
            return None
        degrees = np.concatenate([degrees, degrees + own])
    return int(degrees[_moebius(part.composite.diagram.values())].max(initial=0))


def _of_leaf(part: Part) -> int | None:
    if part.degree <= 1:
        return part.degree
    assert part.gates is not None
    vote = Vote.of(part.gates)
    if vote and part.source == "symmetry":
        # By Lucas's theorem, this transform gives the coefficients of the elementary symmetric polynomials.
        sums = np.arange(1 << part.inputs.bit_length()) - vote.weights.count(-1)
        coefficients = _moebius((vote.low <= sums) & (sums <= vote.high))
        return int(np.flatnonzero(coefficients[: part.inputs + 1]).max(initial=0))
    if part.source == "table":
        return _of_table(table_of(part.gates))
    return 1 if algebraic_ceiling(part.gates) == 1 else None


def _moebius(values: NDArray[Scalar]) -> NDArray[Scalar]:
    """In place."""
    for stage in range(len(values).bit_length() - 1):
        checkpoint()
        halves = values.reshape(-1, 2, 1 << stage)
        np.bitwise_xor(halves[:, 1], halves[:, 0], out=halves[:, 1])
    return values
