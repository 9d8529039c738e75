"""A circuit in layers, from its inputs at the bottom to its outputs at the top.

Each gate has its own copy of the inputs that it reads, as in a formula, which spares most of the crossings. Where the
lowest gates read few inputs many times, those run below them as rails instead, as in a logic array.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ...base.text import counted, shorten
from ...formats.dot import gate_title, operand_roles
from ...functions.circuit import Circuit
from ...network.gates import Gate
from ..svg import text_width
from .formulas import SIGNS
from .marks import Box, Label, Lines, Mark, Spot, Tagged
from .parts import (
    ACCENT,
    CELL_HEIGHT,
    DOT_KEY,
    FADED_LINE,
    GATE_FILL,
    INK,
    MARGIN,
    NAME_SIZE,
    NEGATED,
    NOTE,
    SMALL_SIZE,
    WHITE,
    WIRE,
    CircuitLayout,
    KeyEntry,
    Look,
    cell_width,
    line_entry,
    literal_dot,
    short_name,
)
from .placement import Slot, place
from .selection import Selection
from .states import NodeStates
from .terms import normal_form_title, term_names

_MOST_LITERALS_IN_A_ROW = 32  # more are stacked under their gates
_MOST_STACKED = 10
_MOST_RAILS = 48
_LEAST_READS_PER_RAIL = 4
_LEAST_DENSE_WIRES = 64
_ROW = CELL_HEIGHT + 2
_GAP = 4
_BUBBLE = 5


@dataclass(eq=False)
class _PlacedGate:
    gate: Gate
    layer: int
    is_inverted: bool  # all its readers take its negation, so it is drawn with a bubble, as a NAND is
    slot: Slot
    text: str
    width: float
    wires: list["_RoutedWire"] = field(default_factory=list)
    stacked: list[int] = field(default_factory=list)  # the operands, by index, that stand in a stack or on the rails
    hidden: int = 0  # the operands that are left out


class _RoutedWire(NamedTuple):
    operand: int  # its place among its reader's
    literal: int
    slots: list[Slot]  # one in each layer below the reader, from the top down to its source
    role: str = ""


class _WireStyle(NamedTuple):
    is_live: bool
    is_negating: bool
    is_dense: bool


def _is_densely_wired(lower: list[Slot]) -> bool:
    wires = sum(len(slot.above) for slot in lower)
    return wires >= max(_LEAST_DENSE_WIRES, 3 * len(lower))


def _in_groups(inputs: list[Slot]) -> Iterator[Slot]:
    """With a space between the inputs of one gate and those of the next."""
    for number, (_, group) in enumerate(groupby(inputs, lambda slot: slot.above)):
        yield from [Slot(2 * _GAP), *group] if number else group


class LayeredLayout(CircuitLayout):
    def __init__(self, f: Circuit, selection: Selection) -> None:
        super().__init__(f)
        self._outputs, gates, self._shown, self.is_whole = selection
        self._first_gate = f.network.first_gate
        self._diameter = 20 if len(gates) <= 40 else 14
        self._term_names = term_names(f) if self.is_whole else {}
        self._gates = self._layered(gates)
        self._top = 1 + max((each.layer for each in self._gates.values()), default=0)
        self._choose_bottom()
        self._layers: list[list[Slot]] = [[] for _ in range(self._top + 1)]
        self._passing: dict[int, list[Slot]] = {}  # for each gate, its slot and then those of its wire in higher layers
        self._connect()
        self._place()
        self.title = self._title()
        self.key = self._key()

    def _operands(self, node: int, gate: Gate) -> tuple[int, ...]:
        return gate.operands[: self._shown[node]]

    def _layered(self, gates: dict[int, Gate]) -> dict[int, _PlacedGate]:
        read = {*self._outputs.values(), *(each for node, gate in gates.items() for each in self._operands(node, gate))}
        placed: dict[int, _PlacedGate] = {}
        for node, gate in gates.items():
            below = (placed[each >> 1].layer for each in self._operands(node, gate) if each >> 1 in placed)
            text = SIGNS.get(gate.kind) or shorten(gate_title(gate), 22)
            width = self._diameter if gate.kind in SIGNS else max(text_width(text, 8) + 10, self._diameter)
            hidden = len(gate.operands) - self._shown[node]
            beside = f"+{hidden:,}" if hidden else self._term_names.get(node, "")
            room = width + _GAP / 2 + 2 * text_width(beside, SMALL_SIZE)
            layer = 1 + max(below, default=0)
            placed[node] = _PlacedGate(gate, layer, 2 * node not in read, Slot(room), text, width, hidden=hidden)
        return placed

    def _choose_bottom(self) -> None:
        """Decides whether the lowest gates have their inputs in a row, in stacks or on rails."""
        lowest = {node: each for node, each in self._gates.items() if each.layer == 1}
        reads = Counter(literal >> 1 for node, each in lowest.items() for literal in self._operands(node, each.gate))
        self._rails: dict[int, int] = {}  # the row of each input
        self._rows = 0
        if reads.total() <= _MOST_LITERALS_IN_A_ROW:
            return
        is_plain = not any(any(operand_roles(each.gate)) for each in lowest.values()) and 0 not in reads
        if is_plain and len(reads) <= min(_MOST_RAILS, reads.total() / _LEAST_READS_PER_RAIL):
            self._rails = {node: row for row, node in enumerate(sorted(reads))}
            self._rows = len(reads)
        for node, each in lowest.items():
            each.stacked = list(range(self._shown[node]))
            if each.stacked and not self._rails:
                columns, rows, width = self._stack_shape(each)
                each.slot.width = max(each.slot.width, columns * (width + _GAP) + _GAP / 2)
                self._rows = max(self._rows, rows)

    def _stack_texts(self, placed: _PlacedGate) -> list[str]:
        pairs = zip(placed.stacked, placed.gate.operands, operand_roles(placed.gate), strict=False)
        return [f"{shorten(role, 8)}: " * bool(role) + self.literal_text(literal) for _, literal, role in pairs]

    def _stack_shape(self, placed: _PlacedGate) -> tuple[int, int, float]:
        """Its columns, its rows and the width of a cell."""
        count = len(placed.stacked)
        columns = -(-count // max(_MOST_STACKED, round(1.5 * count**0.5)))
        return columns, -(-count // columns), max(map(cell_width, self._stack_texts(placed)))

    def _connect(self) -> None:
        """Depth first from the outputs, which gives a formula its written order and no crossing."""
        self._output_wires = []
        for name, root in self._outputs.items():
            slot = Slot(1.1 * text_width(short_name(name), NAME_SIZE) + 2 * _GAP)
            self._layers[self._top].append(slot)
            self._output_wires.append((slot, self._wire(slot, self._top, 0, root, "")))

    def _wire(self, reader: Slot, layer: int, index: int, literal: int, role: str) -> _RoutedWire:
        node = literal >> 1
        if node < self._first_gate:
            slots = [Slot(cell_width(self.literal_text(literal)) + _GAP + 4 * bool(role))]
            self._layers[layer - 1].append(slots[0])
        else:
            source = self._gates[node]
            if node not in self._passing:
                self._add_gate(node, source)
            chain = self._passing[node]
            while source.layer + len(chain) < layer:
                passing = Slot(_GAP + 1)
                passing.reads(chain[-1])
                self._layers[source.layer + len(chain)].append(passing)
                chain.append(passing)
            slots = chain[: layer - source.layer][::-1]
        reader.reads(slots[0])
        return _RoutedWire(index, literal, slots, shorten(role, 8))

    def _add_gate(self, node: int, placed: _PlacedGate) -> None:
        self._passing[node] = [placed.slot]
        self._layers[placed.layer].append(placed.slot)
        if not placed.stacked:
            operands = zip(self._operands(node, placed.gate), operand_roles(placed.gate), strict=False)
            placed.wires = [self._wire(placed.slot, placed.layer, at, *each) for at, each in enumerate(operands)]

    def _place(self) -> None:
        if self._rails:  # gates that read the same inputs stand together
            inputs = {
                each.slot: sorted(literal >> 1 for literal in each.gate.operands) for each in self._gates.values()
            }
            self._layers[1].sort(key=lambda slot: inputs.get(slot, []))
        is_formula = all(len(slot.above) <= 1 for layer in self._layers for slot in layer)
        if is_formula and not self._rows:
            self._layers[0] = list(_in_groups(self._layers[0]))
        # Gates that read from all over the layer below would crowd at its middle, and blur their wires.
        self._dense = {at for at in range(2, self._top) if _is_densely_wired(self._layers[at - 1])}
        for at in self._dense:
            share = 0.85 * sum(slot.width for slot in self._layers[at - 1]) / len(self._layers[at])
            for slot in self._layers[at]:
                slot.width = max(slot.width, share)
        width = place(self._layers, keeps_order=is_formula or (bool(self._rails) and self._top <= 4))
        self._rail_width = max((cell_width(self.name_of(node)) for node in self._rails), default=0)
        left = MARGIN + self._rail_width + 2 * _GAP * bool(self._rails)
        for layer in self._layers:
            for slot in layer:
                slot.x += left
        self.width = left + width + MARGIN
        # The farther the wires run sideways, the more height they get.
        self._ys = [0.0] * (self._top + 1)
        y: float = MARGIN
        self._ys[self._top] = y
        for at in reversed(range(self._top)):
            runs = [abs(slot.x - upper.x) for slot in self._layers[at] for upper in slot.above]
            if runs:
                y += min(self._diameter + 16 + max(runs) / 7, 150 if self._top <= 5 else 60)
            self._ys[at] = y
        self._first_row = self._ys[min(1, self._top)] + self._diameter / 2 + _ROW
        self.height = max(y + MARGIN, self._first_row + (self._rows - 0.5) * _ROW if self._rows else 0) + MARGIN

    def _title(self) -> str:
        f = self.f
        if self._term_names:
            return normal_form_title(f)
        if self.is_whole:
            return f"Circuit of {counted(f.size, 'gate')} and depth {f.depth:,}"
        some = (
            f", for {len(self._outputs)} of {len(f.outputs):,} outputs" if len(self._outputs) < len(f.outputs) else ""
        )
        return f"Top of a circuit of {counted(f.size, 'gate')} and depth {f.depth:,}{some}"

    def _key(self) -> list[KeyEntry]:
        gates = self._gates.values()
        kinds = {each.gate.kind for each in gates}
        key = [KeyEntry(kind.name, [Label(4, 0, sign, 10, INK)]) for kind, sign in SIGNS.items() if kind in kinds]
        if any(each.is_inverted for each in gates):
            key.append(KeyEntry("negated output", [Box(4, 0, _BUBBLE, _BUBBLE, _BUBBLE / 2, WHITE, INK)]))
        wires = [*(wire for each in gates for wire in each.wires), *(wire for _, wire in self._output_wires)]
        if any(map(self._is_negating, wires)):
            key.append(line_entry("negated wire", NEGATED, is_dashed=True))
        if any(each.hidden for each in gates):
            key.append(KeyEntry("operands that are not drawn", [Label(2, 0, "+n", SMALL_SIZE, ACCENT)]))
        return [*key, *DOT_KEY] if self._rails else key

    def _is_negating(self, wire: _RoutedWire) -> bool:
        source = self._gates.get(wire.literal >> 1)
        return bool(source and wire.literal & 1 and not source.is_inverted)

    def marks(self, states: NodeStates) -> Iterator[Mark | Tagged]:
        live = {root >> 1 for root in self._outputs.values()}
        matters = {}
        for node, placed in reversed(self._gates.items()):
            operands = placed.gate.operands
            matters[node] = [False] * len(operands)
            if node in live:
                values = [states.value(operand) for operand in operands]
                matters[node] = states.matters(placed.gate.kind, values, states.value(2 * node))
            live.update(operand >> 1 for operand, does in zip(operands, matters[node], strict=True) if does)

        wires = [(slot, self._top, wire, True) for slot, wire in self._output_wires]
        for node, placed in self._gates.items():
            wires += [(placed.slot, placed.layer, wire, matters[node][wire.operand]) for wire in placed.wires]
        yield from self._wire_marks(wires, states)
        yield from self._rail_marks(matters, states) if self._rails else self._stack_marks(matters, states)
        for node, placed in self._gates.items():
            yield self._gate_marks(node, placed, Look(states.value(2 * node + placed.is_inverted), node in live))
        for name, (slot, _) in zip(self._outputs, self._output_wires, strict=True):
            yield Label(slot.x, MARGIN, short_name(name), NAME_SIZE, INK, is_bold=True)

    def _wire_marks(
        self, wires: list[tuple[Slot, int, _RoutedWire, bool]], states: NodeStates
    ) -> Iterator[Mark | Tagged]:
        """Each comes with its reader's slot and layer, and whether it is live."""
        radius = self._diameter / 2
        bundles: dict[_WireStyle, list[list[Spot]]] = {}
        on_top: list[Mark | Tagged] = []
        for reader, layer, wire, is_live in wires:
            start = reader.x, self._ys[layer] + (radius if layer < self._top else 7)
            points = [start]
            for at, slot in enumerate(wire.slots[:-1], 1):
                points += [(slot.x, self._ys[layer - at] - radius), (slot.x, self._ys[layer - at] + radius)]
            x, y = wire.slots[-1].x, self._ys[layer - len(wire.slots)]
            is_input = wire.literal >> 1 < self._first_gate
            rise = CELL_HEIGHT / 2 if is_input else radius + _BUBBLE * self._gates[wire.literal >> 1].is_inverted
            points.append((x, y - rise))
            style = _WireStyle(is_live, False, layer in self._dense)
            if self._is_negating(wire):  # only the last stretch is its own, and the rest is shared with other readers
                bundles.setdefault(style._replace(is_negating=True), []).append(points[:2])
                points = points[1:]
            if len(points) > 1:
                bundles.setdefault(style, []).append(points)
            look = Look(states.value(wire.literal), is_live)
            if is_input:
                text = self.literal_text(wire.literal)
                on_top.append(self.cell(x, y, cell_width(text), text, wire.literal, look))
            if wire.role:
                y = self._ys[layer - 1] - radius
                x = wire.slots[0].x
                side = -1 if x < reader.x else 1  # the one from which the wire does not come
                colour = ACCENT if is_live else look.ink
                on_top.append(
                    Label(x + 3 * side, y - 4, wire.role, SMALL_SIZE, colour, "left" if side > 0 else "right")
                )
        pen = 0.9 if len(wires) <= 120 else 0.5
        for (is_live, is_negating, is_dense), pieces in sorted(bundles.items()):
            colour = (NEGATED if is_negating else WIRE) if is_live else FADED_LINE
            is_crowded = is_dense and len(pieces) >= _LEAST_DENSE_WIRES
            yield Lines(pieces, colour, 0.3 if is_crowded else pen, is_dashed=is_negating, is_curved=not is_dense)
        yield from on_top

    def _stack_marks(self, matters: dict[int, list[bool]], states: NodeStates) -> Iterator[Mark | Tagged]:
        for node, placed in self._gates.items():
            if not placed.stacked:
                continue
            columns, rows, width = self._stack_shape(placed)
            xs = [placed.slot.x + (column - (columns - 1) / 2) * (width + _GAP) for column in range(columns)]
            start = placed.slot.x, self._ys[1] + self._diameter / 2
            colour = WIRE if any(matters[node]) else FADED_LINE
            yield Lines([[start, (x, self._first_row - CELL_HEIGHT / 2)] for x in xs], colour, is_curved=True)
            for at, (literal, text) in enumerate(zip(placed.gate.operands, self._stack_texts(placed), strict=False)):
                look = Look(states.value(literal), matters[node][at])
                yield self.cell(xs[at // rows], self._first_row + at % rows * _ROW, width, text, literal, look)

    def _rail_marks(self, matters: dict[int, list[bool]], states: NodeStates) -> Iterator[Mark | Tagged]:
        ys = {node: self._first_row + row * _ROW for node, row in self._rails.items()}
        yield Lines([[(MARGIN, y), (self.width - MARGIN, y)] for y in ys.values()], FADED_LINE, 0.5)
        for node, y in ys.items():
            x = MARGIN + self._rail_width / 2
            yield self.cell(x, y, self._rail_width, self.name_of(node), 2 * node, Look(states.value(2 * node)))
        for node, placed in self._gates.items():
            if placed.stacked:
                x = placed.slot.x
                literals = self._operands(node, placed.gate)
                drop = [(x, self._ys[1]), (x, max(ys[literal >> 1] for literal in literals))]
                yield Lines([drop], WIRE if any(matters[node]) else FADED_LINE, 0.5)
                for literal, is_live in zip(literals, matters[node], strict=False):
                    yield literal_dot(x, ys[literal >> 1], bool(literal & 1), is_live)

    def _gate_marks(self, node: int, placed: _PlacedGate, look: Look) -> Tagged:
        """A settled gate has its value in the place of its sign."""
        x, y = placed.slot.x, self._ys[placed.layer]
        radius = self._diameter / 2
        marks: list[Mark] = [Box(x, y, placed.width, self._diameter, radius, look.fill(GATE_FILL), look.edge)]
        if look.value is None:
            marks.append(Label(x, y, placed.text, round(1.3 * radius) if len(placed.text) == 1 else 8, look.ink))
        else:
            marks.append(Label(x, y, str(look.value), round(radius + 1), look.ink, is_bold=True))
        if placed.is_inverted:
            marks.append(Box(x, y - radius - _BUBBLE / 2, _BUBBLE, _BUBBLE, _BUBBLE / 2, WHITE, look.edge))
        if placed.hidden:
            marks.append(
                Label(x + placed.width / 2 - 2, y + radius + 2, f"+{placed.hidden:,}", SMALL_SIZE, ACCENT, "left")
            )
        if node in self._term_names:
            colour = NOTE if look.is_live else look.ink
            marks.append(Label(x - radius - 1, y - radius + 2, self._term_names[node], SMALL_SIZE, colour, "right"))
        return Tagged(marks, {"gate": node} | look.data)
