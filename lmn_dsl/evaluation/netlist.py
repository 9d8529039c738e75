"""A network as the flat arrays that the kernels read, and back."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _kernels
from ..network.expansion import is_beyond_kernels
from ..network.gates import Count, Gate, Kind, Network
from .bits import Bytes

Indices = NDArray[np.int32]
FREE = 2  # an input's value in a restriction, beside 0 and 1


class Netlist(NamedTuple):
    """Nodes are numbered as in a Network. Node i owns operands and weights starts[i] to starts[i + 1]."""

    inputs: int
    kinds: Bytes
    starts: Indices
    operands: Indices
    weights: NDArray[np.int64]
    rules: NDArray[np.int64]  # low, high and modulus of each counting gate

    @staticmethod
    def of(network: Network) -> Netlist:
        """Gates beyond the kernels keep their wiring only, which serves to measure cones and nothing else."""
        kinds = np.zeros(network.node_count, np.uint8)
        kinds[network.first_gate :] = [gate.kind for gate in network.gates]
        starts = np.zeros(network.node_count + 1, np.int32)
        starts[network.first_gate + 1 :] = np.cumsum([len(gate.operands) for gate in network.gates])
        operands = np.fromiter(chain.from_iterable(gate.operands for gate in network.gates), np.int32, starts[-1])
        weights, rules = np.zeros(len(operands), np.int64), np.zeros((network.node_count, 3), np.int64)
        for node, gate in network.numbered_gates():
            if gate.rule and not is_beyond_kernels(gate):
                weights[starts[node] : starts[node + 1]] = gate.rule.weights
                rules[node] = gate.rule[1:]
        return Netlist(len(network.inputs), kinds, starts, operands, weights, rules)

    @property
    def gate_count(self) -> int:
        return len(self.kinds) - 1 - self.inputs

    @property
    def bottom_fan_in(self) -> int:
        gates_read = np.concatenate([[0], np.cumsum(self.operands >> 1 > self.inputs)])[self.starts]
        return int(np.diff(self.starts)[np.diff(gates_read) == 0].max())

    def simplified(self, values: Bytes | None = None) -> tuple[Netlist, Indices]:
        """The netlist with inputs fixed to `values`, and the literal that each node became."""
        fields, image = _kernels.simplify(self, np.full(self.inputs, FREE, np.uint8) if values is None else values)
        return Netlist(*fields), image

    def cone(self, roots: Sequence[int] | Indices, *, keep_input_order: bool = True) -> Cut:
        fields, new_roots, origins = _kernels.extract(self, np.asarray(roots, np.int32), keep_input_order)
        return Cut(Netlist(*fields), new_roots, origins)

    def gates(self, literals: Indices) -> tuple[Gate, ...]:
        """The gates, with node i renumbered to the node of literals[i]."""
        operands, starts = translate(self.operands, literals).tolist(), self.starts.tolist()
        gates = []
        for node in range(self.inputs + 1, len(self.kinds)):
            kind, own = Kind(self.kinds[node]), slice(starts[node], starts[node + 1])
            rule = Count(tuple(self.weights[own].tolist()), *self.rules[node].tolist()) if kind == Kind.COUNT else None
            gates.append(Gate(kind, tuple(operands[own]), rule))
        return tuple(gates)


class Cut(NamedTuple):
    """Some literals of a netlist, with only the gates and inputs that they read."""

    netlist: Netlist
    roots: Indices
    origins: Indices  # for each node, the node of the whole netlist that it came from

    @property
    def input_positions(self) -> Indices:
        """Where each input stands among those of the whole netlist, from 0."""
        return self.origins[1 : self.netlist.inputs + 1] - 1


def translate(literals: Sequence[int] | Indices, image: Indices) -> Indices:
    """What literals become when each node becomes the literal in `image`."""
    literals = np.asarray(literals, np.int32)
    return np.asarray(image[literals >> 1] ^ literals & 1)
