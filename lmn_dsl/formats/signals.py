"""What netlist formats share: signals defined in any order, ports whose names may clash, and latches.

A reader numbers the signals and lists their drivers as arrays, from which the kernels make the gates.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base import limits
from ..base.errors import LmnError
from ..base.names import FreshNames
from ..base.text import listed, quoted, show_cycle
from ..engine import Recipe, build_gates, dependency_order
from ..engine.netlist import Indices
from ..network.builder import NetworkBuilder
from ..network.gates import Gates, Kind, Network, starts_of


class Drivers(NamedTuple):
    """Definitions of signals. Each has a recipe, which is a `Recipe` or a gate's `Kind`, and a detail:

    GIVEN: the literal. WIRE, AND, OR and XOR: 1 to negate the result. MUX: 1 if the value for false comes first.
    LOOKUP: the number of the table. COVER_OF_ONES and COVER_OF_ZEROS: the number of the cover.
    """

    signals: Indices
    recipes: Indices
    details: Indices
    places: Indices  # where the file defines each, in the terms of the reader's errors
    fan_ins: Indices
    operands: Indices  # of all drivers in turn: 2 * signal, plus 1 if negated

    @staticmethod
    def of(
        signals: ArrayLike,
        recipes: ArrayLike,
        details: ArrayLike,
        places: ArrayLike = 0,
        fan_ins: ArrayLike = 0,
        operands: ArrayLike = (),
    ) -> "Drivers":
        """A single number stands for all drivers."""
        signals = np.ascontiguousarray(signals, np.int32)
        columns = (np.full(len(signals), column, np.int32) for column in (recipes, details, places, fan_ins))
        return Drivers._make((signals, *columns, np.ascontiguousarray(operands, np.int32).ravel()))

    @staticmethod
    def joined(*parts: "Drivers") -> "Drivers":
        return Drivers._make(map(np.concatenate, zip(*parts, strict=True)))


class Covers(NamedTuple):
    """Cover i has cubes first_cubes[i] to first_cubes[i + 1], and cube j the entries from cube_starts[j] on."""

    first_cubes: Indices
    cube_starts: Indices
    entries: Indices  # 2 * an operand's position, plus 1 if negated


class Resolver:
    """Finds the signals that outputs depend on, each after its operands. Faults elsewhere do no harm."""

    def __init__(
        self,
        drivers: Drivers,
        signal_count: int,
        show: Callable[[int], str],
        error: Callable[[int, str], LmnError],
        line_of: Callable[[int], int] = int,
        covers: Covers | None = None,
    ) -> None:
        """`line_of` gives a place's line, for readers that let a signal have two drivers until it is needed."""
        self._line_of = line_of
        self._drivers = drivers
        self._covers = covers
        self._show = show
        self._error = error
        self._starts = starts_of(drivers.fan_ins)
        self._counts = np.bincount(drivers.signals, minlength=signal_count)
        self._driver_of = np.full(signal_count, -1, np.int32)
        self._driver_of[drivers.signals] = np.arange(len(drivers.signals), dtype=np.int32)
        self._conflicts = self._find_conflicts()
        self._driver_of[list(self._conflicts)] = -1
        self.undriven: dict[int, str] = {}  # the roots that `order` left out, by position, and the signal each lacks

    def order(self, roots: Sequence[tuple[int, int]]) -> Indices:
        """Each root is a signal and the place that asks for it. Unless all are undriven, those that are stay out."""
        signals = np.array([signal for signal, _ in roots], np.int32)
        order, fault = dependency_order(self._driver_of, self._starts, self._drivers.operands, signals)
        if not fault:
            return order
        lacking = self._lacking()
        driven = [root for root in roots if root[0] not in lacking]
        if 0 < len(driven) < len(roots):
            self.undriven = {
                at: self._show(lacking[each]) for at, each in enumerate(signals.tolist()) if each in lacking
            }
            return self.order(driven)
        root, path, signal = fault
        used_at = self._drivers.places.item(self._driver_of[path[-1]]) if path else roots[root][1]
        if signal in path:
            cycle = [self._show(each) for each in (*path[path.index(signal) :], signal)]
            raise self._error(used_at, f"these signals form a cycle: {show_cycle(cycle)}")
        if signal in self._conflicts:
            first, second = sorted(self._drivers.places[self._conflicts[signal]].tolist())
            message = f"{quoted(self._show(signal))} is defined twice; the first is on line {self._line_of(first)}"
            raise self._error(second, message)
        raise self._error(used_at, f"nothing drives {quoted(self._show(signal))}, and an output depends on it")

    def build(self, order: Indices, inputs: int, tables: Sequence[int] = ()) -> tuple[Gates, Indices]:
        """The gates of those signals, and the literal of each signal, which is -1 for any other."""
        limits.require_at_most(inputs, limits.INPUTS, "inputs")
        drivers = self._drivers
        covers = self._covers
        kinds, starts, operands, literals = build_gates(drivers, self._starts, self._driver_of, order, inputs, covers)
        table_of = {}
        if tables:
            lookups = np.flatnonzero(drivers.recipes == Kind.LOOKUP)
            lookups = lookups[literals[drivers.signals[lookups]] >= 0]
            nodes = literals[drivers.signals[lookups]] >> 1
            chosen = np.array(tables, object)[drivers.details[lookups]]
            table_of = dict(zip(nodes.tolist(), chosen.tolist(), strict=True))
        return Gates(inputs + 1, kinds, starts, operands, {}, table_of), literals

    def _find_conflicts(self) -> dict[int, list[int]]:
        """Two drivers that differ, for each signal that has such. A definition that is merely repeated does no harm."""
        conflicts = {}
        for driver in np.flatnonzero((self._counts > 1)[self._drivers.signals]).tolist():
            signal = self._drivers.signals.item(driver)
            chosen = self._driver_of.item(signal)
            if signal not in conflicts and self._definition(driver) != self._definition(chosen):
                conflicts[signal] = [driver, chosen]
        return conflicts

    def _definition(self, driver: int) -> Hashable:
        """Without the order of what commutes."""
        recipe = self._drivers.recipes.item(driver)
        detail = self._drivers.details.item(driver)
        operands = self._drivers.operands[self._starts[driver] : self._starts[driver + 1]]
        if self._covers and recipe in (Recipe.COVER_OF_ONES, Recipe.COVER_OF_ZEROS):
            first_cubes, cube_starts, entries = self._covers
            bounds = cube_starts[first_cubes[detail] : first_cubes[detail + 1] + 1]
            cubes = (entries[start:end] for start, end in pairwise(bounds))
            return recipe, frozenset(frozenset(operands[cube >> 1] ^ (cube & 1)) for cube in cubes)
        return recipe, detail, tuple(sorted(operands) if recipe in (Kind.AND, Kind.OR, Kind.XOR) else operands)

    def _lacking(self) -> dict[int, int]:
        """For each signal that is undriven or depends on one, that one. A breadth-first search towards the outputs."""
        drivers = self._drivers
        read = drivers.operands >> 1
        readers = np.repeat(drivers.signals, drivers.fan_ins)[np.argsort(read)]
        starts = starts_of(np.bincount(read, minlength=len(self._counts)))
        queue = np.flatnonzero(self._counts == 0).tolist()
        lacking = dict(zip(queue, queue, strict=True))
        for signal in queue:
            for reader in readers[starts[signal] : starts[signal + 1]].tolist():
                if reader not in lacking:
                    lacking[reader] = lacking[signal]
                    queue.append(reader)
        return lacking


def build_in_turn(drivers: Drivers, inputs: int) -> tuple[Gates, Indices]:
    """`Resolver.build` for drivers of signals 0, 1, ... that read only earlier ones, and have no table or cover."""
    starts = starts_of(drivers.fan_ins)
    kinds, starts, operands, literals = build_gates(drivers, starts, drivers.signals, drivers.signals, inputs, None)
    return Gates(inputs + 1, kinds, starts, operands, {}, {}), literals


def input_drivers(signals: ArrayLike, places: ArrayLike = 0) -> Drivers:
    """Makes these signals the network's inputs, in order."""
    return Drivers.of(signals, Recipe.GIVEN, 2 * np.arange(1, np.size(signals) + 1), places)


def assemble(
    builder: NetworkBuilder, wires: Mapping[str, int], outputs: Sequence[tuple[str, int]], notes: Sequence[str] = ()
) -> Network:
    """For a reader that adds its gates one by one. `wires` names any of them."""
    built = builder.finish(wires, ())
    return network_of(built.inputs, built.gates, dict(built.wires), outputs, 0, notes)


def network_of(
    inputs: Sequence[str],
    gates: Gates,
    wires: dict[str, int],
    outputs: Sequence[tuple[str, int]],
    latches: int,
    notes: Sequence[str] = (),
    undriven: Mapping[int, str] | None = None,
) -> Network:
    """Adds the outputs to `wires`. One whose name is taken gets a suffix, so none is lost. See `Resolver.undriven`."""
    undriven = undriven or {}
    lacking = {outputs[at][0]: signal for at, signal in undriven.items()}
    outputs = [output for at, output in enumerate(outputs) if at not in undriven]
    ports = {name: 2 * node for node, name in enumerate(inputs, 1)}
    fresh = None
    roots: dict[str, int] = {}
    renamed = []
    for name, literal in outputs:
        if name in roots or ports.get(name, wires.get(name, literal)) != literal:
            fresh = fresh or FreshNames((*ports, *wires, *(name for name, _ in outputs)))
            name = fresh.claim(name)
            renamed.append(name)
        roots[name] = literal
        if name not in ports:
            wires[name] = literal
    notes = list(notes)
    if latches:
        notes.append(f"latches cut: {latches:,}; each is now an input, and its next value an output")
    if renamed:
        notes.append(f"outputs whose name was taken got a suffix: {listed(renamed)}")
    if lacking:
        notes.append(f"outputs that nothing drives have no value: {listed(list(lacking))}")
    return Network(tuple(inputs), gates, wires, roots, notes=tuple(notes), undriven=lacking)


def next_value_name(latch: str) -> str:
    return f"{latch}_next"


def renaming_note(wanted: Sequence[str], given: Sequence[str]) -> list[str]:
    renamed = [name for name, first_choice in zip(given, wanted, strict=True) if name != first_choice]
    return [f"inputs whose name was taken got a suffix: {listed(renamed)}"] if renamed else []
