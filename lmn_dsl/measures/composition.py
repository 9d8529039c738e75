"""A function as a tree of outer functions over independent parts, each symmetric or small enough for a table."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..base.budget import Budget
from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine import row_certificates
from ..engine.bits import Bytes, unpack_row
from ..engine.cones import Cone, NetlistCone, TableCone
from ..engine.netlist import FREE, Subcircuit
from ..structure.diagrams import find_diagram
from ..structure.diagrams.layered import Diagram
from ..structure.lone_gate import LoneGate
from ..structure.modules import Module, ModuleTree, regrouped

Result = TypeVar("Result")
Node = TypeVar("Node", bound=Hashable)
QueryCosts: TypeAlias = NDArray[np.int32]

SMALL_INPUTS = 12  # a table of so few costs less than looking for modules
_MOST_TABLE_INPUTS = 24  # each row takes some tens of bytes
_WORK_PER_ROW = 100
_NODES_PER_PAIR = 64  # a symmetric function's diagram has under one node for each pair of inputs; building takes more


@dataclass(frozen=True, eq=False)
class Tabulated:
    values: Bytes  # by row
    _certified: dict[bytes, tuple[QueryCosts | None, int]] = field(default_factory=dict, init=False, repr=False)

    @property
    def arity(self) -> int:
        return len(self.values).bit_length() - 1

    def certificates(self, costs: QueryCosts, work: int) -> tuple[QueryCosts | None, int]:
        """The cost of each row's cheapest certificate, or None if that takes more work; and the work used.

        Several measures need this, so it is remembered. The answer is still that of a fresh search.
        """
        key = costs.tobytes()
        found, needed = self._certified.get(key, (None, 0))
        if found is None and needed <= work:
            found, needed = row_certificates(self.values, costs, work, checkpoint)
            self._certified[key] = found, needed if found is not None else work + 1
        return (found, needed) if found is not None and needed <= work else (None, work)


@dataclass(frozen=True, eq=False)
class Symmetric:
    values: Bytes  # by the number of true literals
    negated: Bytes  # marks the inputs that count when false

    @property
    def arity(self) -> int:
        return len(self.negated)

    def runs(self) -> list[tuple[int, int]]:
        """The first and the last count of each longest stretch with one value."""
        lasts = np.flatnonzero(self.values[1:] != self.values[:-1]).tolist()
        return list(zip([0, *(last + 1 for last in lasts)], [*lasts, self.arity], strict=True))

    def by_literal(self, pairs: Sequence[tuple[Result, Result]]) -> list[tuple[Result, Result]]:
        """From a pair for each input's being false and true, the same for its literal."""
        return [pair[::-1] if is_negated else pair for pair, is_negated in zip(pairs, self.negated, strict=True)]

    def tabulated(self) -> Tabulated:
        negations = sum(1 << at for at in np.flatnonzero(self.negated).tolist())
        return Tabulated(self.values[np.bitwise_count(np.arange(1 << self.arity) ^ negations)])


# It depends on each of its inputs, so a constant has none.
Outer: TypeAlias = Symmetric | Tabulated


class OuterGate(NamedTuple):
    outer: Outer  # gates share this object only if they are one function of different inputs
    children: tuple[int, ...]


@dataclass(frozen=True)
class Composition:
    """Nodes 1 to `inputs` are the cone's inputs. Children precede their gate, and no child is a constant."""

    inputs: int
    gates: dict[int, OuterGate]

    @property
    def root(self) -> int:
        return next(reversed(self.gates))

    @property
    def top(self) -> OuterGate:
        return self.gates[self.root]

    def solve(self, of_input: Result, compose: Callable[[Outer, list[Result]], Result]) -> dict[int, Result]:
        """A value for each node, from the leaves up, computed once for each shape."""
        values = dict.fromkeys(range(1, self.inputs + 1), of_input)
        solved: dict[Outer, Result] = {}
        for node, (outer, children) in self.gates.items():
            if outer not in solved:
                checkpoint()
                solved[outer] = compose(outer, [values[child] for child in children])
            values[node] = solved[outer]
        return values


def composition_of(cone: Cone, budget: Budget, divides_small: bool = False) -> Composition | None:
    """The cone taken apart as far as its wiring allows, or None if some outer function is neither kind."""
    subcircuit = cone.subcircuit
    is_small = not divides_small and len(cone.inputs) <= min(SMALL_INPUTS, budget.table_inputs)
    gates = 0 if subcircuit is None else subcircuit.netlist.gate_count
    if subcircuit is None or is_small or not gates or not budget.allows_structure(gates):
        return undivided(cone, budget)
    return _by_modules(regrouped(subcircuit), cone, budget)


def undivided(cone: Cone, budget: Budget) -> Composition | None:
    """The whole cone as one outer function."""
    gate = _gate_of(cone, budget, Meter(budget.measure_work))
    if gate is None:
        return None
    inputs = len(cone.inputs)
    return Composition(inputs, {inputs + 1: gate._replace(children=tuple(at + 1 for at in gate.children))})


def _by_modules(subcircuit: Subcircuit, cone: Cone, budget: Budget) -> Composition | None:
    if not subcircuit.netlist.gate_count:
        return undivided(cone, budget)
    tree = ModuleTree(subcircuit)
    meter = Meter(budget.measure_work)

    def compose(module: Module, parts: list[OuterGate | None]) -> OuterGate | None:
        """Its children are positions among the module's, without those that do not matter."""
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        outer: Cone = NetlistCone.detached(module.outer)
        if not all(part.children for part in known):
            outer = outer.restrict(np.array([FREE if each.children else each.outer.values[0] for each in known], "B"))
        gate = _gate_of(outer, budget, meter)
        return gate and gate._replace(children=tuple(int(outer.inputs[at]) for at in gate.children))

    an_input = OuterGate(Symmetric(np.array([0, 1], np.uint8), np.zeros(1, np.uint8)), (0,))
    solved = tree.solve(lambda _: an_input, compose)
    if solved[tree.root >> 1] is None:
        return None

    # Regrouping may have dropped inputs, so its nodes are numbered anew.
    inputs = len(cone.inputs)
    numbers = dict(enumerate((np.searchsorted(cone.positions, subcircuit.input_positions) + 1).tolist(), 1))
    numbers |= {node: inputs + node for node in tree.modules}
    gates = {}
    wanted = {tree.root >> 1}
    for node, module in reversed(tree.modules.items()):
        gate = solved[node]
        if gate and node in wanted:
            children = [module.children[at] for at in gate.children]
            wanted.update(children)
            is_negated = 2 * node + 1 == tree.root
            outer = replace(gate.outer, values=gate.outer.values ^ np.uint8(1)) if is_negated else gate.outer
            gates[numbers[node]] = OuterGate(outer, tuple(numbers[child] for child in children))
    return Composition(inputs, dict(reversed(gates.items())))


def _gate_of(cone: Cone, budget: Budget, meter: Meter) -> OuterGate | None:
    """The cone as an outer function, with the positions of the inputs that it depends on."""
    inputs = len(cone.inputs)
    subcircuit = cone.subcircuit
    gate = LoneGate.of(subcircuit)
    if gate and gate.is_symmetric:
        return _counting_gate(gate)
    fits = inputs <= min(budget.table_inputs, _MOST_TABLE_INPUTS)
    if inputs <= 1 or (fits and meter.try_spend(_WORK_PER_ROW << inputs)):
        return _table_gate(TableCone(cone.table(), cone.inputs))
    if subcircuit is None:
        return None
    diagram = find_diagram(subcircuit, budget, _NODES_PER_PAIR * inputs**2)
    return _diagram_gate(diagram) if diagram else None


def _counting_gate(gate: LoneGate) -> OuterGate:
    values = gate.values_by_count().astype(np.uint8)
    if values.min() == values.max():
        return OuterGate(Symmetric(values[:1], values[:0]), ())
    return OuterGate(Symmetric(values, gate.negated), tuple(range(len(gate.negated))))


def _table_gate(cone: TableCone) -> OuterGate:
    inputs = len(cone.inputs)
    values = unpack_row(cone.table(), 1 << inputs)
    positions = tuple(cone.positions.tolist())

    def halves(_: int, rows: bytes) -> tuple[bytes, bytes]:
        return rows[: len(rows) // 2], rows[len(rows) // 2 :]

    symmetric = _as_symmetric(values.tobytes(), inputs, halves, lambda rows: rows[0])
    return OuterGate(symmetric, positions[::-1]) if symmetric else OuterGate(Tabulated(values), positions)


def _diagram_gate(diagram: Diagram) -> OuterGate | None:
    layers = [layer.tolist() for layer in diagram.layers]

    def halves(level: int, literal: int) -> tuple[int, int]:
        if_false, if_true = layers[level][literal >> 1]
        return if_false ^ literal & 1, if_true ^ literal & 1

    symmetric = _as_symmetric(diagram.root, len(layers), halves, lambda literal: literal)
    return OuterGate(symmetric, diagram.variables) if symmetric else None


def _as_symmetric(
    root: Node, inputs: int, halves: Callable[[int, Node], Sequence[Node]], value_of: Callable[[Node], int]
) -> Symmetric | None:
    """Fixes one input after another, and checks that the subfunction depends only on how many literals were true."""
    by_count = [root]
    negated = []
    for level in range(inputs):
        checkpoint()
        if_false, if_true = zip(*(halves(level, node) for node in by_count), strict=True)
        if if_false[1:] == if_true[:-1]:
            negated.append(0)
            by_count = [if_false[0], *if_true]
        elif if_true[1:] == if_false[:-1]:
            negated.append(1)
            by_count = [if_true[0], *if_false]
        else:
            return None
    return Symmetric(np.array([value_of(node) for node in by_count], np.uint8), np.array(negated, np.uint8))
