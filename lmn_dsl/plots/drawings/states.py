"""What a restriction does to each node of a circuit as written: which are settled, and which no longer matter."""

from collections.abc import Sequence

from ...base.caching import cached_property
from ...engine.netlist import FREE, Indices
from ...functions.circuit import Circuit
from ...functions.restriction import Restriction
from ...network.gates import TRUE, Gate, Kind, Network

_DECIDING = {Kind.AND: 0, Kind.OR: 1}  # the value with which one operand settles such a gate


def gate_at(network: Network, node: int) -> Gate:
    """Unlike `Network.gate`, it does not make an object of every other gate too."""
    gates = network.gates
    operands = tuple(gates.operands[gates.starts.item(node) : gates.starts.item(node + 1)].tolist())
    return Gate(Kind(gates.kinds.item(node)), operands, gates.rules.get(node), gates.tables.get(node, 0))


class NodeStates:
    """A node is settled if the simplification behind `Circuit.restrict` makes it a constant.

    With no input fixed, the circuit is shown as written, and so only the constants are settled.
    """

    def __init__(self, f: Circuit, restriction: Restriction) -> None:
        self._f = f
        self._codes = restriction.codes
        self.is_restricted = bool((restriction.codes != FREE).any())

    @cached_property
    def _images(self) -> Indices:
        return self._f.compiled.restricted_literals(self._codes)

    def value(self, literal: int) -> int | None:
        if literal <= TRUE:
            return literal
        image = self._images.item(literal >> 1) ^ literal & 1 if self.is_restricted else literal
        return image if image <= TRUE else None

    def matters(self, kind: Kind, values: Sequence[int | None], gate_value: int | None) -> list[bool]:
        """For each operand's value, whether a gate still waits for it or, if the gate is settled, is settled by it."""
        if not self.is_restricted:
            return [True] * len(values)
        if kind == Kind.MUX:
            return [True, values[0] != 0, values[0] != 1]
        if gate_value is None:
            return [value is None for value in values]
        if gate_value == _DECIDING.get(kind):  # by one operand, or else by two that contradict each other
            reason = gate_value if gate_value in values else None
            return [value == reason for value in values]
        return [value is not None for value in values]
