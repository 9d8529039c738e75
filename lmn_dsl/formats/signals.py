"""What netlist formats share: signals defined in any order, ports whose names may clash, and latches.

A reader numbers the signals and lists their drivers as arrays, from which the kernels make the gates.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base import limits
from ..base.errors import LmnError
from ..base.names import FreshNames
from ..base.text import listed, quoted, show_cycle
from ..engine.netlist import Indices
from ..engine.reading import Recipe, build_gates, dependency_order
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
    ) -> None:
        """`line_of` gives a place's line, for readers that let a signal have two drivers until it is needed."""
        self._line_of = line_of
        self._drivers = drivers
        self._show = show
        self._error = error
        self._starts = starts_of(drivers.fan_ins)
        self._driver_of = np.empty(signal_count, np.int32)
        self._driver_of[drivers.signals] = np.arange(len(drivers.signals), dtype=np.int32)
        self._driver_of[np.bincount(drivers.signals, minlength=signal_count) != 1] = -1

    def order(self, roots: Sequence[tuple[int, int]]) -> Indices:
        """Each root is a signal and the place that asks for it."""
        signals = np.array([signal for signal, _ in roots], np.int32)
        order, fault = dependency_order(self._driver_of, self._starts, self._drivers.operands, signals)
        if not fault:
            return order
        root, path, signal = fault
        used_at = self._drivers.places.item(self._driver_of[path[-1]]) if path else roots[root][1]
        if signal in path:
            cycle = [self._show(each) for each in (*path[path.index(signal) :], signal)]
            raise self._error(used_at, f"these signals form a cycle: {show_cycle(cycle)}")
        places = self._drivers.places[self._drivers.signals == signal].tolist()
        if places:
            first, second = sorted(places[-2:])
            raise self._error(second, defined_twice(self._show(signal), self._line_of(first)))
        raise self._error(used_at, f"nothing drives {quoted(self._show(signal))}, and an output depends on it")

    def build(
        self, order: Indices, inputs: int, covers: Covers | None = None, tables: Sequence[int] = ()
    ) -> tuple[Gates, Indices]:
        """The gates of those signals, and the literal of each signal, which is -1 for any other."""
        limits.require_at_most(inputs, limits.INPUTS, "inputs")
        drivers = self._drivers
        kinds, starts, operands, literals = build_gates(drivers, self._starts, self._driver_of, order, inputs, covers)
        table_of = {}
        if tables:
            lookups = np.flatnonzero(drivers.recipes == Kind.LOOKUP)
            lookups = lookups[literals[drivers.signals[lookups]] >= 0]
            nodes = literals[drivers.signals[lookups]] >> 1
            chosen = np.array(tables, object)[drivers.details[lookups]]
            table_of = dict(zip(nodes.tolist(), chosen.tolist(), strict=True))
        return Gates(inputs + 1, kinds, starts, operands, {}, table_of), literals


def build_in_turn(drivers: Drivers, inputs: int) -> tuple[Gates, Indices]:
    """`Resolver.build` for drivers of signals 0, 1, ... that read only earlier ones, and have no table or cover."""
    starts = starts_of(drivers.fan_ins)
    kinds, starts, operands, literals = build_gates(drivers, starts, drivers.signals, drivers.signals, inputs, None)
    return Gates(inputs + 1, kinds, starts, operands, {}, {}), literals


def defined_twice(name: str, first_line: int) -> str:
    return f"{quoted(name)} is defined twice; the first is on line {first_line}"


def input_drivers(signals: ArrayLike) -> Drivers:
    """Makes these signals the network's inputs, in order."""
    return Drivers.of(signals, Recipe.GIVEN, 2 * np.arange(1, np.size(signals) + 1))


def first_repeat(numbers: Indices) -> int:
    """The position of the first number that came before, or the length if all differ."""
    if np.bincount(numbers).max(initial=0) <= 1:
        return len(numbers)
    is_first = np.zeros(len(numbers), np.bool_)
    is_first[np.unique(numbers, return_index=True)[1]] = True
    return int(is_first.argmin())


def assemble(
    builder: NetworkBuilder, wires: Mapping[str, int], outputs: Sequence[tuple[str, int]], notes: Sequence[str] = ()
) -> Network:
    """For a reader that adds its gates one by one. `wires` names the inputs and any gates."""
    built = builder.finish(wires, ())
    return network_of(built.inputs, built.gates, dict(built.wires), outputs, 0, notes)


def network_of(
    inputs: Sequence[str],
    gates: Gates,
    wires: dict[str, int],
    outputs: Sequence[tuple[str, int]],
    latches: int,
    notes: Sequence[str] = (),
) -> Network:
    """Adds the outputs to `wires`. An output whose name is taken gets a suffix, so none is lost."""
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
    return Network(tuple(inputs), gates, wires, roots, notes=tuple(notes))


def next_value_name(latch: str) -> str:
    return f"{latch}_next"


def renaming_note(wanted: Sequence[str], given: Sequence[str]) -> list[str]:
    renamed = [name for name, first_choice in zip(given, wanted, strict=True) if name != first_choice]
    return [f"inputs whose name was taken got a suffix: {listed(renamed)}"] if renamed else []
