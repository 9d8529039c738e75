"""A network as the flat arrays that the kernels read, and back."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.caching import cached_property
from ..network.gates import Count, Gates, Kind, Network
from ..network.rewriting import is_heavy, with_adders
from ._kernels.lookups import expand_lookups
from ._kernels.modules import node_depths
from ._kernels.netlist import FREE as FREE
from ._kernels.netlist import extract, untouched_zeros
from ._kernels.simplify import simplify
from .bits import Bytes

Indices = NDArray[np.int32]


class Netlist(NamedTuple):
    """Nodes are numbered as in a Network. Node i owns operands and weights starts[i] to starts[i + 1]."""

    inputs: int
    kinds: Bytes
    starts: Indices
    operands: Indices
    weights: NDArray[np.int64]
    rules: NDArray[np.int64]  # low, high and modulus of each counting gate

    @staticmethod
    def of(gates: Gates) -> Netlist:
        """No gate may be beyond the kernels; `rewritten` takes any."""
        if gates.tables or any(map(is_heavy, gates.rules.values())):
            raise ValueError("the kernels would misread a gate of this network")
        return _with_rules(gates)

    @staticmethod
    def rewritten(network: Network) -> tuple[Netlist, Indices]:
        """With the gates that are beyond the kernels rewritten, and the literal that each node became."""
        gates, image = with_adders(network.gates, is_heavy)
        if gates.tables:
            kinds, starts, operands, expansion = expand_lookups(gates)
            rules = {expansion.item(node) >> 1: rule for node, rule in gates.rules.items()}
            gates = Gates(gates.first, kinds, starts, operands, rules, {})
            image = translate(image, expansion)
        return _with_rules(gates), image

    @property
    def gate_count(self) -> int:
        return len(self.kinds) - 1 - self.inputs

    def depths(self) -> Indices:
        """For each node, the most gates on a path from an input to it."""
        return node_depths(self)

    def simplified(self, values: Bytes | None = None) -> tuple[Netlist, Indices]:
        """The netlist with inputs fixed to `values`, and the literal that each node became."""
        fields, image = simplify(self, np.full(self.inputs, FREE, np.uint8) if values is None else values)
        return Netlist(*fields), image

    def cone(self, roots: Sequence[int] | Indices, *, keep_input_order: bool = True) -> Subcircuit:
        fields, new_roots, origins = extract(self, np.asarray(roots, np.int32), keep_input_order)
        return Subcircuit(Netlist(*fields), new_roots, origins)

    def gates(self, literals: Indices, inputs: int) -> Gates:
        """The gates of a network with at least as many `inputs`, in which node i is the node of literals[i]."""
        added = inputs - self.inputs
        rules = {}
        for node in np.flatnonzero(self.kinds == Kind.COUNT).tolist():
            weights = self.weights[self.starts[node] : self.starts[node + 1]]
            rules[node + added] = Count(tuple(weights.tolist()), *self.rules[node].tolist())
        return Gates(
            first=inputs + 1,
            kinds=np.concatenate([np.zeros(added, np.uint8), self.kinds]),
            starts=np.concatenate([np.zeros(added, np.int32), self.starts]),
            operands=translate(self.operands, literals),
            rules=rules,
            tables={},
        )


class Subcircuit(NamedTuple):
    """Some literals of a netlist, with only the gates and inputs that they read."""

    netlist: Netlist
    roots: Indices
    origins: Indices  # for each node, the node of the whole netlist that it came from

    @property
    def input_positions(self) -> Indices:
        """Where each input stands among those of the whole netlist, from 0."""
        return self.origins[1 : self.netlist.inputs + 1] - 1

    @property
    def fingerprint(self) -> Hashable:
        """Equal only for subcircuits with the same gates, wherever they came from."""
        return self.netlist.inputs, *(array.tobytes() for array in (self.roots, *self.netlist[1:]))


class WrittenCone(NamedTuple):
    """The gates that some literals read, as written. It can be measured and drawn, but has no rules to run by."""

    inputs: int
    kinds: Bytes
    starts: Indices
    operands: Indices
    roots: Indices
    origins: Indices  # for each node, the node of the network that it came from
    input_positions: Indices
    gate_count: int

    @property
    def bottom_fan_in(self) -> int:
        gates_read_before = np.concatenate([[0], np.cumsum(self.operands >> 1 > self.inputs)])[self.starts]
        reads_no_gate = np.diff(gates_read_before) == 0
        return int(np.diff(self.starts)[reads_no_gate].max())


class Wiring:
    """Which gate reads which, in a network that may hold gates that are beyond the kernels."""

    def __init__(self, network: Network) -> None:
        self._netlist = _without_rules(network.gates)

    @cached_property
    def depths(self) -> Indices:
        return self._netlist.depths()

    def cone(self, roots: Sequence[int], *, keep_input_order: bool = True) -> WrittenCone:
        cone = self._netlist.cone(roots, keep_input_order=keep_input_order)
        wiring = cone.netlist.inputs, cone.netlist.kinds, cone.netlist.starts, cone.netlist.operands
        return WrittenCone(*wiring, cone.roots, cone.origins, cone.input_positions, cone.netlist.gate_count)


def _without_rules(gates: Gates) -> Netlist:
    weights = untouched_zeros(len(gates.operands))
    rules = untouched_zeros(3 * len(gates.kinds)).reshape(-1, 3)
    return Netlist(gates.first - 1, gates.kinds, gates.starts, gates.operands, weights, rules)


def _with_rules(gates: Gates) -> Netlist:
    netlist = _without_rules(gates)
    for node, rule in gates.rules.items():
        netlist.weights[netlist.starts[node] : netlist.starts[node + 1]] = rule.weights
        netlist.rules[node] = rule.low, rule.high, rule.modulus
    return netlist


def translate(literals: Sequence[int] | Indices, image: Indices) -> Indices:
    """What literals become when each node becomes the literal in `image`."""
    literals = np.asarray(literals, np.int32)
    return np.asarray(image[literals >> 1] ^ literals & 1)


def miter(inputs: int, *sides: tuple[Subcircuit, Indices]) -> Subcircuit:
    """The simplified XOR of subcircuits with one root each. Each comes with the positions of its inputs."""
    nodes = inputs + 1
    kinds = [np.zeros(nodes, np.uint8)]
    fan_ins = [np.zeros(nodes, np.int32)]
    rules = [np.zeros((nodes, 3), np.int64)]
    operands, weights, roots = [], [], []
    for subcircuit, positions in sides:
        netlist = subcircuit.netlist
        gates = slice(netlist.inputs + 1, None)
        image = 2 * np.concatenate([[0], positions + 1, nodes + np.arange(netlist.gate_count)]).astype(np.int32)
        kinds.append(netlist.kinds[gates])
        fan_ins.append(np.diff(netlist.starts)[gates])
        rules.append(netlist.rules[gates])
        operands.append(translate(netlist.operands, image))
        weights.append(netlist.weights)
        roots.append(translate(subcircuit.roots, image))
        nodes += netlist.gate_count

    whole = Netlist(  # the last entries are those of the XOR
        inputs,
        np.concatenate([*kinds, np.array([Kind.XOR], np.uint8)]),
        np.cumsum(np.concatenate([[0], *fan_ins, [len(sides)]]), dtype=np.int32),
        np.concatenate([*operands, *roots]),
        np.concatenate([*weights, np.zeros(len(sides), np.int64)]),
        np.concatenate([*rules, np.zeros((1, 3), np.int64)]),
    )
    simplified, image = whole.simplified()
    return simplified.cone([image[-1]])
