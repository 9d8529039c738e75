"""Matches the bit slices of a word, which are one function although synthesis has given them different gates.

Slices read the same control inputs. Each has a few data inputs of its own, which are declared in the same order and may
be negated. Random rows rule out most wrong matches, and a decision diagram proves the others, far sooner than a SAT
solver would.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from ..base.budget import Budget
from ..base.caching import cached_property
from ..base.threads import checkpoint
from ..engine.bits import LANE_BITS, Words, count_ones
from ..engine.cones import Cone
from ..engine.evaluator import Evaluator
from ..engine.netlist import Subcircuit
from ..engine.seeds import biased_bits
from .diagrams import find_any_diagram, is_constant_in_order
from .labelling import Literals
from .renaming import Labelled, Renaming, as_declared, gates_of, miter_of, renaming_between

_MOST_OPERANDS = 1 << 13
_MOST_DATA_INPUTS = 16
_FIRSTS_TRIED = 16  # for each output, the latest before it
_MOST_FAILED_PROOFS = 8
_FAIR_LANES, _BIASED_LANES = 8, 8  # control logic may be nearly constant on fair rows
_PROOF_BUDGET = Budget(diagram_nodes=1 << 17)


def like_slices(cones: Mapping[str, Cone]) -> Iterator[tuple[str, str, Renaming]]:
    """Among outputs with as many inputs: an earlier one, a later one, and how the later is made from the earlier."""
    firsts: deque[tuple[str, _BitSlice]] = deque(maxlen=_FIRSTS_TRIED)
    failures = 0
    for name, cone in cones.items():
        checkpoint()
        if cone.subcircuit is None or cone.size > _MOST_OPERANDS:
            continue
        own = _BitSlice(cone)
        matches = ((first, earlier, *match) for first, earlier in firsts for match in own.matches(earlier))
        for first, earlier, literals, is_negated in matches:
            sides = as_declared(earlier.cone, first), Labelled(cone, literals, name, None)
            if earlier.proves_constant(miter_of(*sides)):
                yield first, name, renaming_between(*sides, is_negated)
                break
            failures += 1
            if failures == _MOST_FAILED_PROOFS:
                return
        else:
            firsts.appendleft((name, own))


class _BitSlice:
    """An output's gates, and its values on rows that are the same for all outputs with as many inputs."""

    def __init__(self, cone: Cone) -> None:
        self.cone = cone
        self._gates = gates_of(cone)
        self._places = {name: place for place, name in enumerate(cone.inputs)}
        self._evaluator = Evaluator(self._gates)  # not the cone's own, which would stay in memory
        self._rows = _rows(len(cone.inputs))
        self._values = self._evaluator.evaluate(self._rows)
        self._slopes: dict[int, int] = {}

    def matches(self, first: _BitSlice) -> Iterator[tuple[Literals, bool]]:
        """How it may be made from the first: its literals for the first's inputs, and whether the result is negated."""
        data = [place for name, place in self._places.items() if name not in first._places]
        first_data = [place for name, place in first._places.items() if name not in self._places]
        if not 0 < len(data) <= _MOST_DATA_INPUTS or not self._values.any() or not (~self._values).any():
            return
        places = np.array([self._places.get(name, 0) for name in first.cone.inputs])
        places[first_data] = data
        agreements = np.zeros_like(places)
        agreements[first_data] = np.multiply(list(map(self._slope, data)), list(map(first._slope, first_data)))
        for is_negated, negations in ((False, agreements < 0), (True, agreements > 0)):
            rows = np.empty_like(self._rows)
            rows[places] = np.where(negations[:, None], ~first._rows, first._rows)
            if np.array_equal(self._evaluator.evaluate(rows), ~first._values if is_negated else first._values):
                yield 2 * places + negations, is_negated

    def proves_constant(self, miter: Subcircuit) -> bool:
        """For a miter over this slice's inputs. One search for an order serves all that are compared with it."""
        if self._levels is None:
            return False
        order = np.argsort(self._levels[miter.input_positions]).tolist()
        return is_constant_in_order(miter, order, 2 * _PROOF_BUDGET.diagram_nodes)

    @cached_property
    def _levels(self) -> Literals | None:
        """Each input's place in an order that gives this slice a small diagram."""
        diagram = find_any_diagram(self._gates, _PROOF_BUDGET)
        return None if diagram is None else np.argsort(diagram.order)

    def _slope(self, place: int) -> int:
        """On how many rows setting this input makes the output true, less those on which it makes it false."""
        if place not in self._slopes:
            rows = self._rows.copy()
            rows[place] = ~rows[place]
            changes = self._evaluator.evaluate(rows) ^ self._values
            falls = changes & (self._values ^ self._rows[place])
            self._slopes[place] = count_ones(changes) - 2 * count_ones(falls)
        return self._slopes[place]


@lru_cache(maxsize=1)
def _rows(inputs: int) -> Words:
    biases = np.full((inputs, _FAIR_LANES + _BIASED_LANES), 0.5)
    biases[:, _FAIR_LANES:] = np.random.default_rng(0).random((inputs, _BIASED_LANES))
    return biased_bits(0, biases.ravel(), 0, LANE_BITS).reshape(inputs, -1)
