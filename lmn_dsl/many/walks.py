"""Seeded local search: many short climbs, most of them among the functions that have some symmetry."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from ..base.meter import Meter
from ..engine.bits import Words
from .contest import Contest, Problem
from .measures import Array
from .symmetries import Orbits, rotations
from .tables import TruthTables
from .words import input_table, packed, unpacked, with_negated_input

_MOST_NEIGHBOURS = 256
_LEAST_NEIGHBOURS = 2
_WORK_PER_STEP = 300_000  # that of calling NumPy, whatever the number of neighbours
_NEIGHBOURS_WORK = 2_000_000
_PATIENCE = 12  # steps without a gain, after which a climb ends


class _Walk(ABC):
    """A state is a row of an array."""

    @abstractmethod
    def start(self, random: np.random.Generator) -> Array: ...

    @abstractmethod
    def neighbours(self, state: Array, count: int, random: np.random.Generator) -> Array: ...

    @abstractmethod
    def tables(self, states: Array) -> Words: ...


class _TableWalk(_Walk):
    """A move sets, clears or flips a subcube, which is often one row."""

    def __init__(self, inputs: int, orbits: Orbits, is_monotone: bool, first: Array | None = None) -> None:
        self._inputs, self._orbits, self._is_monotone, self._first = inputs, orbits, is_monotone, first
        self._leaders = orbits.leaders.astype(np.uint16)

    def start(self, random: np.random.Generator) -> Array:
        if self._first is not None:
            return self._first
        density = random.choice([0, 0.5, 1]) if not self._is_monotone else random.integers(2)
        return np.asarray((random.random(1 << self._inputs) < density)[self._leaders] ^ self._orbits.is_opposite)

    def neighbours(self, state: Array, count: int, random: np.random.Generator) -> Array:
        is_fixed = random.random((count, self._inputs)) >= random.choice([0, 0.2, 0.5, 0.8], (count, 1))
        fixed = (is_fixed @ (1 << np.arange(self._inputs))).astype(np.uint16)[:, None]
        corners = random.choice(self._leaders, (count, 1))
        inside = (self._leaders ^ corners) & fixed == 0
        is_like_corner = state ^ self._orbits.is_opposite == state[corners]
        if not self._is_monotone:
            return np.asarray(state ^ (inside & (is_like_corner | (random.random((count, 1)) < 0.3))))
        added = self._closure(packed(inside & ~state[corners]), upwards=True)
        removed = self._closure(packed(inside & state[corners]), upwards=False)
        return unpacked((packed(state[None]) | added) & ~removed, self._inputs).view(np.bool_)

    def tables(self, states: Array) -> Words:
        return packed(states)

    def _closure(self, sets: Words, upwards: bool) -> Words:
        for position in range(self._inputs):
            where_true = input_table(position, self._inputs)
            sets = sets | with_negated_input(sets, position) & (where_true if upwards else ~where_true)
        return sets


class _WeightWalk(_Walk):
    """A state has a threshold function's whole weights, on inputs of ±1, and then its constant term."""

    def __init__(self, inputs: int) -> None:
        self._inputs = inputs

    def start(self, random: np.random.Generator) -> Array:
        return random.integers(2 << random.integers(4), size=self._inputs + 1)

    def neighbours(self, state: Array, count: int, random: np.random.Generator) -> Array:
        shape = count, len(state)
        steps = random.integers(-2, 3, shape) * (random.random(shape) < 2 / len(state))
        may_double = np.abs(state).max() < 1 << 20
        return np.asarray(state * (1 + may_double * (random.random((count, 1)) < 0.1)) + steps)

    def tables(self, states: Array) -> Words:
        *weights, constant = states.T.astype(np.int32)
        sums = constant[None]
        for weight in weights:
            sums = np.concatenate([sums - weight, sums + weight])
        return packed(sums.T > 0)


def walk(contest: Contest, key: int, meter: Meter) -> None:
    """It ends with `TooCostly`, unless the contest is over first."""
    problem, random = contest.problem, np.random.default_rng(key)
    work = problem.work + (6 << problem.inputs)
    count = min(max(_NEIGHBOURS_WORK // work, _LEAST_NEIGHBOURS), _MOST_NEIGHBOURS)
    for each in _walks(contest):
        state, best, stalled = each.start(random), (-np.inf, -np.inf), 0
        while stalled < _PATIENCE:
            meter.spend(_WORK_PER_STEP + count * work)
            states = each.neighbours(state, count, random)
            fs = TruthTables.of_words(each.tables(states), problem.inputs)
            misses, values = _standing(problem, fs)
            place = int(np.lexsort((-values, misses))[0])
            standing = -misses[place], values[place]
            stalled = 0 if standing > best else stalled + 1
            if standing >= best or stalled > _PATIENCE // 2:  # the latter gets out of shallow traps
                state, best = states[place], max(best, standing)
            contenders = (misses == 0) & (values > contest.floor)
            if contenders.any() and contest.offer(fs[contenders], meter) and contest.is_over:
                return


def _standing(problem: Problem, fs: TruthTables) -> tuple[Array, Array]:
    misses = sum((each.miss(fs) for each in problem.conditions), np.zeros(len(fs)))
    if problem.objective is None:
        return misses, np.zeros(len(fs))
    values = problem.objective.ends(fs).low
    # The margin keeps a tie with the leader from being decided exactly, again and again.
    return misses, np.where(np.isnan(values), -np.inf, values - np.abs(values) * 1e-14)


def _walks(contest: Contest) -> Iterator[_Walk]:
    inputs, kind = contest.problem.inputs, contest.problem.kind
    is_monotone = kind == "monotone"
    if kind in ("threshold", "symmetric"):
        yield from cycle(
            [_WeightWalk(inputs) if kind == "threshold" else _TableWalk(inputs, Orbits.of_levels(inputs), False)]
        )
    polished = None
    for rotation in cycle([None, *rotations(inputs, may_negate=not is_monotone)]):
        orbits = rotation.orbits() if rotation else Orbits.of_levels(inputs)
        if orbits:
            yield _TableWalk(inputs, orbits, is_monotone)
            first = None if contest.leader is polished else np.asarray(contest.leader)[0]
            polished = contest.leader
            yield _TableWalk(inputs, Orbits.trivial(inputs), is_monotone, first)
