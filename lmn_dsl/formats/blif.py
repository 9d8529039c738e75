"""Reads BLIF, and flattens its models into the top one."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.lookup import nearest
from ..base.names import distinct
from ..base.source import Source
from ..base.text import quoted
from ..base.trampoline import Steps, run_steps
from ..engine import Recipe
from ..engine.netlist import Indices
from ..network.gates import FALSE, TRUE, Network, runs, starts_of
from .blif_models import BlifModel, parse_models, top_model
from .signals import Covers, Drivers, Resolver, network_of, next_value_name, renaming_note
from .verilog import YOSYS_SCRIPT

_YOSYS_CONSTANTS = {"$false": FALSE, "$true": TRUE, "$undef": FALSE}
_FLATTENED = "signals, once the models are flattened,"


class _Latch(NamedTuple):
    name: str
    output: int
    data: int
    at: int


_Pin = tuple[int, int, int]  # the signal that it drives, the one that it reads, and its offset


def read_blif(source: Source) -> Network:
    return _Flattener(source).read()


class _Flattener:
    """Each instance of a model gets a run of signals, the top model's first."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._models, self._scanned = parse_models(source)
        self._operand_starts = starts_of(self._scanned.fan_ins)
        self._instances: list[BlifModel] = []
        self._first_signals = [0]  # of each instance, and then the number of all signals
        self._input_pins: list[_Pin] = []
        self._output_pins: list[_Pin] = []
        self._latches: list[_Latch] = []
        self._sizes: dict[str, int | None] = {}  # None while a model is being measured

    def read(self) -> Network:
        top, notes = top_model(self._source, self._models)
        limits.require_at_most(run_steps(self._size(top)), limits.OPERANDS, _FLATTENED)
        for model in self._models.values():
            _number_remaining_names(model)
        self._add_instance(top)
        for number, model in enumerate(self._instances):  # which grows as subcircuits are met
            self._connect(number, model)
        wanted = [*(name for name, _ in top.inputs), *(latch.name for latch in self._latches)]
        names = distinct(wanted)
        latch_names = names[len(top.inputs) :]

        drivers = Drivers.joined(
            _pin_drivers(self._input_pins), self._cover_drivers(), _pin_drivers(self._output_pins), self._ports(top)
        )
        drivers = self._with_yosys_constants(drivers)
        scanned = self._scanned
        covers = Covers(starts_of(scanned.cube_counts), starts_of(scanned.cube_sizes), np.asarray(scanned.entries))
        source = self._source
        resolver = Resolver(drivers, self._first_signals[-1], self._show, source.error, source.line_of, covers)
        roots = [(top.signals.number(name), at) for name, at in top.outputs]
        roots += [(latch.data, latch.at) for latch in self._latches]
        gates, literals = resolver.build(resolver.order(roots), len(names))

        output_names = [*(name for name, _ in top.outputs), *map(next_value_name, latch_names)]
        outputs = [(name, literals.item(signal)) for name, (signal, _) in zip(output_names, roots, strict=True)]
        notes += renaming_note(wanted, names)
        if not next(reversed(self._models.values())).has_end:
            notes.append("the file ends without .end; if it was cut short, its last cover may be missing rows")
        if (literals[self._signals_named("$undef")] >= 0).any():
            notes.append("an output depends on $undef, a don't-care, which was read as 0")
        if top.dont_care_cubes:
            notes.append(f"don't-care cubes under .exdc: {top.dont_care_cubes:,}; the main network gives their values")
        return network_of(names, gates, {}, outputs, len(latch_names), notes, resolver.undriven)

    def _size(self, model: BlifModel) -> Steps[int]:
        """Measured before anything is copied, since a few nested models can stand for billions of gates."""
        self._sizes[model.name] = None
        first, end = self._operand_starts[[model.first_cover, model.first_cover + model.cover_count]].tolist()
        size: int = len(_YOSYS_CONSTANTS) + len(model.latches) + model.cover_count + end - first
        for name, pins, at in model.subcircuits:
            if name not in self._models:
                hint = self._hint_for_missing(name)
                raise self._source.error(at, f"there is no model named {quoted(name)} in this file{hint}")
            if name not in self._sizes:
                yield self._size(self._models[name])
            inner = self._sizes[name]
            if inner is None:
                raise self._source.error(at, f"model {quoted(name)} contains itself")
            size = min(size + inner + len(pins), 10**18)
        self._sizes[model.name] = size
        return size

    def _hint_for_missing(self, model: str) -> str:
        if model.startswith("$"):
            return (
                "; it is one of Yosys's own cells, which it writes as plain gates and latches if "
                f"`{YOSYS_SCRIPT}` comes before `write_blif`"
            )
        return nearest(model, self._models) or "; library cells are not read, so map them to .names first"

    def _add_instance(self, model: BlifModel) -> int:
        """Returns its first signal."""
        self._instances.append(model)
        # Ports that no pin connects were not measured with the rest.
        limits.require_at_most(self._first_signals[-1], limits.OPERANDS, _FLATTENED)
        self._first_signals.append(self._first_signals[-1] + len(model.signals.spellings))
        return self._first_signals[-2]

    def _connect(self, number: int, model: BlifModel) -> None:
        """Notes the latches of an instance, and adds its subcircuits with their pins. A repeated line counts once."""
        first = self._first_signals[number]
        for (data, state), at in {(data, state): at for data, state, at in model.latches}.items():
            name = self._full_name(number, state)
            self._latches.append(
                _Latch(name, first + model.signals.number(state), first + model.signals.number(data), at)
            )
        for (name, pins), at in {(name, tuple(pins)): at for name, pins, at in model.subcircuits}.items():
            inner = self._models[name]
            inner_first = self._add_instance(inner)
            for formal, actual in pins:
                if formal not in inner.is_input:
                    raise self._source.error(at, f"model {quoted(name)} has no input or output {quoted(formal)}")
                inside = inner_first + inner.signals.number(formal)
                outside = first + model.signals.number(actual)
                if inner.is_input[formal]:
                    self._input_pins.append((inside, outside, at))
                else:
                    self._output_pins.append((outside, inside, at))

    def _cover_drivers(self) -> Drivers:
        scanned = self._scanned
        counts = np.array([model.cover_count for model in self._instances], np.int32)
        covers = runs(np.array([model.first_cover for model in self._instances], np.int32), counts)
        first_signals = np.repeat(np.array(self._first_signals[:-1], np.int32), counts)
        fan_ins = np.asarray(scanned.fan_ins)[covers]
        operands = np.asarray(scanned.operands)[runs(self._operand_starts[covers], fan_ins)]
        return Drivers.of(
            first_signals + np.asarray(scanned.signals)[covers],
            np.where(scanned.values, Recipe.COVER_OF_ONES, Recipe.COVER_OF_ZEROS)[covers],
            covers,
            np.asarray(scanned.places)[covers],
            fan_ins,
            operands + np.repeat(2 * first_signals, fan_ins),
        )

    def _ports(self, top: BlifModel) -> Drivers:
        """The inputs, and the latches, which become inputs. A name that .inputs repeats stands for its first place."""
        ports: dict[str, tuple[int, int, int]] = {}
        for node, (name, at) in enumerate(top.inputs, 1):
            ports.setdefault(name, (top.signals.number(name), 2 * node, at))
        latches = [(latch.output, 2 * node, latch.at) for node, latch in enumerate(self._latches, len(top.inputs) + 1)]
        signals, literals, places = np.array([*ports.values(), *latches], np.int32).reshape(-1, 3).T
        return Drivers.of(signals, Recipe.GIVEN, literals, places)

    def _signals_named(self, name: str) -> Indices:
        found = zip(self._first_signals, (model.signals.find(name) for model in self._instances), strict=False)
        return np.array([first + number for first, number in found if number is not None], np.int32)

    def _with_yosys_constants(self, drivers: Drivers) -> Drivers:
        """They need no definition."""
        constants = []
        for name, literal in _YOSYS_CONSTANTS.items():
            signals = self._signals_named(name)
            constants.append(Drivers.of(signals[~np.isin(signals, drivers.signals)], Recipe.GIVEN, literal))
        return Drivers.joined(drivers, *constants)

    def _show(self, signal: int) -> str:
        number = bisect_right(self._first_signals, signal) - 1
        return self._full_name(number, self._instances[number].signals.spellings[signal - self._first_signals[number]])

    def _full_name(self, instance: int, name: str) -> str:
        return f"{self._instances[instance].name}_{instance}.{name}" if instance else name


def _number_remaining_names(model: BlifModel) -> None:
    """The scanner has numbered only the names in covers."""
    for name, _ in (*model.inputs, *model.outputs):
        model.signals.number(name)
    for data, state, _ in model.latches:
        model.signals.number(data)
        model.signals.number(state)
    for _, pins, _ in model.subcircuits:
        for _, actual in pins:
            model.signals.number(actual)


def _pin_drivers(pins: list[_Pin]) -> Drivers:
    driven, read, places = np.array(pins, np.int32).reshape(-1, 3).T
    return Drivers.of(driven, Recipe.WIRE, 0, places, 1, 2 * read)
