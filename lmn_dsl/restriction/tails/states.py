"""The states that a restriction can leave a circuit's gates in, and conditions on them.

A gate may be true, may be false, or is observable: nothing on some path to the output keeps it from mattering. The
first two states are numbered as the gate's literals, and the observable ones follow. A condition is a row of states
that must all hold. Freeing an input does not end a state, so a condition can be followed from where all are free.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ...base.budget import Budget
from ...engine import Walker, Watcher
from ...engine.netlist import Indices, Netlist, Subcircuit, translate
from ...network.gates import TRUE, Count, Gates, Kind
from ...network.rewriting import with_adders
from ...structure.diagrams import find_diagram

MOST_STATES = 6  # in one condition. Unused places hold TRUE
_MOST_DECISIONS = 1 << 17  # of all diagrams, which every move has to run
_MOST_TALLIED = 6
_EVEN_WEIGHTS = 8  # the heaviest over the lightest


NO_CONDITIONS = np.zeros((0, MOST_STATES), np.int32)


def conditions_of(*columns: Indices) -> Indices:
    conditions = np.full((len(columns[0]), MOST_STATES), TRUE, np.int32)
    conditions[:, : len(columns)] = np.column_stack(columns)
    return conditions


@dataclass(frozen=True)
class GateStates:
    """Three-valued simulation tells the states. Where it is too loose, a gate has a decision diagram as its twin."""

    netlist: Netlist
    root: int
    first_tally: int  # the node after the circuit's own
    decisions: Indices = field(default_factory=lambda: np.zeros((0, 3), np.int32))  # as `Watcher` describes them
    twins: Indices = field(default_factory=lambda: np.zeros((0, 2), np.int32))

    @staticmethod
    def of(circuit: Subcircuit) -> GateStates:
        """A gate's heavy operands can hide its light ones, as in comparing two words. Its adder shows the carries."""
        netlist = circuit.netlist
        written = netlist.gates(np.arange(0, 2 * len(netlist.kinds), 2, dtype=np.int32), netlist.inputs)
        gates, image = with_adders(written, _is_uneven, limb_bits=1)
        return GateStates(Netlist.of(_with_tallies(gates)), int(translate(circuit.roots, image)[0]), len(gates.kinds))

    @property
    def conditions(self) -> Indices:
        """That a gate may have a value, alone or while it is observable."""
        netlist = self.netlist
        literals = np.arange(2 * (netlist.inputs + 1), 2 * len(netlist.kinds), dtype=np.int32)
        observable = 2 * len(netlist.kinds) + (literals >> 1)
        return np.vstack([conditions_of(literals), conditions_of(literals, observable)])

    def watcher(self, walker: Walker) -> Watcher:
        return Watcher(self.netlist, self.root, self.decisions, self.twins, walker.solver)

    def is_tally(self, literal: int) -> bool:
        return literal >> 1 >= self.first_tally

    def is_exact(self, literal: int) -> bool:
        """Whether the simulation is known to let this literal be true only where it can be."""
        if literal >> 1 in self.twins[:, 0] >> 1:
            return True
        netlist = self.netlist.cone([literal]).netlist
        is_read_once = len(netlist.operands) == len(netlist.kinds) - 2
        counts = np.repeat(netlist.kinds == Kind.COUNT, np.diff(netlist.starts))
        return is_read_once and bool((netlist.weights[counts] == 1).all())

    def with_twin(self, literal: int, budget: Budget) -> GateStates | None:
        """The same, with exact values for this gate. None if no small diagram is found."""
        cone = self.netlist.cone([literal])
        diagram = find_diagram(cone, budget, 8 * _MOST_DECISIONS, is_thorough=True)
        if diagram is None or len(self.decisions) + diagram.size > _MOST_DECISIONS:
            return None
        decisions = [self.decisions]
        below = 0  # the literal of the first node of the layer below, which at first is the constant
        for variable, layer in zip(reversed(diagram.variables), reversed(diagram.layers), strict=True):
            tests = np.full(len(layer), 2 * cone.origins[variable + 1])
            first = 2 * (1 + sum(map(len, decisions)))
            decisions.append(np.column_stack([tests, below + layer[:, ::-1]]))
            below = first
        twins = np.vstack([self.twins, [literal, below ^ diagram.root]], dtype=np.int32)
        return replace(self, decisions=np.vstack(decisions, dtype=np.int32), twins=twins)


def _is_uneven(rule: Count) -> bool:
    return not rule.modulus and max(rule.weights) > _EVEN_WEIGHTS * min(rule.weights)


def _with_tallies(gates: Gates) -> Gates:
    """For each wide gate, further ones that nothing reads: at least 1, 2, ... of its terms are true.

    Two of many like terms may hold most of a tail, while no one pair has a share that a pilot would notice.
    """
    rules = dict(gates.rules)
    tallied: list[Indices] = []
    for node in np.flatnonzero(np.diff(gates.starts) >= _MOST_TALLIED).tolist():
        read = gates.operands[gates.starts[node] : gates.starts[node + 1]] >> 1
        read = read[read >= gates.first]
        terms = 2 * read + (gates.kinds[read] == Kind.OR)  # a clause is a term's negation
        for least in range(1, _MOST_TALLIED + 1) if len(terms) >= _MOST_TALLIED else ():
            rules[len(gates.kinds) + len(tallied)] = Count((1,) * len(terms), least, len(terms), 0)
            tallied.append(terms)
    return replace(
        gates,
        kinds=np.concatenate([gates.kinds, np.full(len(tallied), Kind.COUNT, np.uint8)]),
        starts=np.append(gates.starts, gates.starts[-1] + np.cumsum(list(map(len, tallied)))).astype(np.int32),
        operands=np.concatenate([gates.operands, *tallied], dtype=np.int32),
        rules=rules,
    )
