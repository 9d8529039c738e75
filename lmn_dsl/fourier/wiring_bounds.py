"""What the wiring alone proves of a function that has no exact spectrum."""

import numpy as np

from ..engine.bits import Bytes
from ..engine.netlist import Subcircuit
from ..network.gates import Kind
from .parts.base import FALLS, RISES, TURNED

_BOTH = RISES | FALLS


def possible_directions(subcircuit: Subcircuit) -> Bytes:
    """RISES is left out for an input that only reaches the output through an odd number of negations, and so on."""
    netlist = subcircuit.netlist
    root = int(subcircuit.roots[0])
    kinds = netlist.kinds.tolist()
    starts = netlist.starts.tolist()
    operands = netlist.operands.tolist()
    directions = [0] * len(kinds)
    directions[root >> 1] = FALLS if root & 1 else RISES
    for node in range(len(kinds) - 1, netlist.inputs, -1):
        own = directions[node]
        first = starts[node]
        if kinds[node] == Kind.COUNT:
            low, high, modulus = netlist.rules[node].tolist()
            is_threshold = high >= netlist.weights[first : starts[node + 1]].sum()
            if modulus or not (is_threshold or low <= 0):
                own = _BOTH
            elif not is_threshold:  # it asks for at most so many
                own = TURNED[own]
        for at in range(first, starts[node + 1]):
            is_mixed = kinds[node] == Kind.XOR or (kinds[node] == Kind.MUX and at == first)
            passed_on = TURNED[own] if operands[at] & 1 else own
            directions[operands[at] >> 1] |= _BOTH if is_mixed else passed_on
    return np.array(directions[1 : netlist.inputs + 1], np.uint8)


def degree_ceiling(subcircuit: Subcircuit) -> int:
    """The depth of a decision tree, and for any other circuit the number of inputs."""
    netlist = subcircuit.netlist
    is_tree = (netlist.kinds[netlist.inputs + 1 :] == Kind.MUX).all()
    return algebraic_ceiling(subcircuit) if netlist.gate_count and is_tree else netlist.inputs


def algebraic_ceiling(subcircuit: Subcircuit) -> int:
    """On the degree over GF(2): an XOR keeps the highest degree, and any other gate may multiply its operands."""
    netlist = subcircuit.netlist
    starts = netlist.starts.tolist()
    operands = (netlist.operands >> 1).tolist()
    degrees = [0, *[1] * netlist.inputs]
    for node, kind in enumerate(netlist.kinds[len(degrees) :].tolist(), len(degrees)):
        read = [degrees[operand] for operand in operands[starts[node] : starts[node + 1]]]
        if kind == Kind.XOR:
            degrees.append(max(read))
        elif kind == Kind.MUX:
            degrees.append(min(read[0] + max(read[1:]), netlist.inputs))
        else:
            degrees.append(min(sum(read), netlist.inputs))
    return degrees[int(subcircuit.roots[0]) >> 1]
