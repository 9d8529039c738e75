"""Recognises a circuit that is one gate on a sum of literals, such as a symmetric gate or a weighted vote."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.bits import Bytes
from ..engine.netlist import Subcircuit
from ..network.gates import Kind


class LoneGate(NamedTuple):
    """True where the weights of the true literals add up to one of low..high, or with a modulus, to such a residue."""

    kind: Kind
    negated: Bytes  # marks the inputs that count when false
    weights: NDArray[np.int64]  # by input
    low: int
    high: int
    modulus: int
    sign: int  # -1 where the circuit's output negates the gate

    @staticmethod
    def of(subcircuit: Subcircuit | None) -> LoneGate | None:
        """None unless there is just one gate, which adds up each input once."""
        if subcircuit is None or subcircuit.netlist.gate_count != 1:
            return None
        netlist = subcircuit.netlist
        inputs = netlist.inputs
        kind = Kind(netlist.kinds[-1])
        if kind == Kind.MUX or len(netlist.operands) != inputs:
            return None
        by_input = np.argsort(netlist.operands)
        negated = (netlist.operands[by_input] & 1).astype(np.uint8)
        weights = netlist.weights[by_input] if kind == Kind.COUNT else np.ones(inputs, np.int64)
        rules = {Kind.AND: (inputs, inputs, 0), Kind.OR: (1, inputs, 0), Kind.XOR: (1, 1, 2)}
        low, high, modulus = rules.get(kind) or netlist.rules[-1].tolist()
        return LoneGate(kind, negated, weights, low, high, modulus, -1 if subcircuit.roots[0] & 1 else 1)

    @property
    def is_symmetric(self) -> bool:
        return not np.ptp(self.weights)

    def values_by_count(self) -> NDArray[np.bool_]:
        """A symmetric gate's output for each number of true literals."""
        offsets = np.arange(len(self.weights) + 1) * self.weights[0] - self.low
        if self.modulus:
            offsets %= self.modulus  # the range may wrap around, so that `high` passes the modulus
        is_in_range = (offsets >= 0) & (offsets <= self.high - self.low)
        return np.asarray(is_in_range ^ (self.sign < 0))
