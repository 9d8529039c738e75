"""Which gates of a circuit are drawn: all of them, or else those nearest to its outputs."""

from collections import deque
from typing import NamedTuple

from ...functions.circuit import Circuit
from ...network.gates import Gate
from .states import gate_at

_MOST_GATES = 600
_MOST_WIRES = 2400
_MOST_LAYERS = 64
_MOST_OUTPUTS = 128
_TOP_OUTPUTS = 12
_TOP_OPERANDS = 4
_TOP_WIRES = 100


class Selection(NamedTuple):
    outputs: dict[str, int]
    gates: dict[int, Gate]  # by node, in order
    shown: dict[int, int]  # for each gate, how many of its first operands are drawn
    is_whole: bool


def all_gates(f: Circuit) -> Selection | None:
    """None if they are too many."""
    cone = f.written_cone
    if cone.gate_count > _MOST_GATES or len(cone.operands) > _MOST_WIRES:
        return None
    if f.depth > _MOST_LAYERS or len(f.outputs) > _MOST_OUTPUTS:
        return None
    gates = {node: gate_at(f.network, node) for node in sorted(cone.origins[cone.inputs + 1 :].tolist())}
    return Selection(dict(f.network.outputs), gates, {node: len(gate.operands) for node, gate in gates.items()}, True)


def top_gates(f: Circuit) -> Selection:
    network = f.network
    outputs = {name: network.outputs[name] for name in f.outputs[:_TOP_OUTPUTS]}
    gates: dict[int, Gate] = {}
    shown = {}
    wires = 0
    waiting = deque(root >> 1 for root in outputs.values())
    while waiting:
        node = waiting.popleft()
        if node >= network.first_gate and node not in gates:
            gate = gates[node] = gate_at(network, node)
            wanted = len(gate.operands) if len(gate.operands) <= _TOP_OPERANDS + 1 else _TOP_OPERANDS
            shown[node] = wanted if wires + wanted <= _TOP_WIRES else 0
            wires += shown[node]
            waiting += (operand >> 1 for operand in gate.operands[: shown[node]])
    return Selection(outputs, dict(sorted(gates.items())), shown, False)
