"""Rewrites a circuit into the gates that every netlist format can state: AND, OR and XOR of two."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from ..engine.compiled import CompiledNetwork
from ..engine.evaluator import Evaluator, Opcode
from ..engine.netlist import FREE
from ..network.builder import NetworkBuilder
from ..network.gates import FALSE, TRUE, Count, Kind, Network, image_of


def plain_gates(written: Network) -> Network:
    """Every gate of the result has two different operands or more, and none is a constant."""
    network = _simplified(written, written.outputs)
    if np.isin(network.gates.kinds[network.first_gate :], (Kind.AND, Kind.OR)).all():
        return network
    builder = NetworkBuilder(network.inputs)
    adders = cache(_adders)
    image = [FALSE, *builder.first_inputs]
    for gate in network.gates:
        operands = [image_of(operand, image) for operand in gate.operands]
        if gate.rule:
            image.append(_replay(builder, adders(gate.rule), operands))
        elif gate.kind == Kind.MUX:
            image.append(_choice(builder, *operands))
        elif gate.kind == Kind.XOR:
            image.append(balanced(partial(_pair, builder, Kind.XOR), operands))
        else:
            image.append(builder.join(gate.kind, operands))
    roots = {name: image_of(literal, image) for name, literal in network.outputs.items()}
    return _simplified(builder.finish({}, ()), roots)


def with_fan_in_at_most(plain: Network, most: int) -> Network:
    """Each wider gate becomes a tree of gates of its own kind."""
    if np.diff(plain.gates.starts).max() <= most:
        return plain
    builder = NetworkBuilder(plain.inputs)
    image = [FALSE, *builder.first_inputs]
    for gate in plain.gates:
        level = [image_of(operand, image) for operand in gate.operands]
        while len(level) > most:
            level = [builder.join(gate.kind, level[start : start + most]) for start in range(0, len(level), most)]
        image.append(builder.gate(gate.kind, level))
    roots = {name: image_of(literal, image) for name, literal in plain.outputs.items()}
    return builder.finish(roots, roots)


def _simplified(network: Network, outputs: Mapping[str, int]) -> Network:
    return CompiledNetwork(network).restrict(np.full(len(network.inputs), FREE, np.uint8), outputs)


def balanced(join: Callable[[int, int], int], operands: Sequence[int]) -> int:
    """Joins them two at a time, in a tree of the least depth."""
    level = list(operands)
    while len(level) > 1:
        level = [*map(join, level[::2], level[1::2]), *level[len(level) & ~1 :]]
    return level[0]


def _pair(builder: NetworkBuilder, kind: Kind, first: int, second: int) -> int:
    return builder.gate(kind, (first, second))


def _choice(builder: NetworkBuilder, test: int, if_true: int, if_false: int) -> int:
    terms = [
        condition if value == TRUE else builder.gate(Kind.AND, (condition, value))
        for condition, value in ((test, if_true), (test ^ 1, if_false))
        if value != FALSE
    ]
    return builder.join(Kind.OR, terms)


def _adders(rule: Count) -> list[list[int]]:
    """The instructions with which the evaluator computes a counting gate."""
    builder = NetworkBuilder(map(str, range(len(rule.weights))))
    root = builder.append(Kind.COUNT, builder.first_inputs, rule)
    subcircuit = CompiledNetwork(builder.finish({}, ())).simplified_cone([root])
    return Evaluator(subcircuit, subcircuit.input_positions).listing()


def _replay(builder: NetworkBuilder, program: list[list[int]], operands: list[int]) -> int:
    slots: dict[int, int] = {}
    both = partial(_pair, builder, Kind.AND)
    either = partial(_pair, builder, Kind.OR)
    for op, target, *read, row in program[:-1]:
        if op in (Opcode.OP_ZERO, Opcode.OP_LOAD):
            slots[target] = FALSE if op == Opcode.OP_ZERO else operands[row]
            continue
        a, b, c = (slots[slot] for slot in read)
        if op in (Opcode.OP_AND, Opcode.OP_AND_NOT):
            slots[target] = both(a, b ^ (op == Opcode.OP_AND_NOT))
        elif op in (Opcode.OP_OR, Opcode.OP_XOR):
            slots[target] = _pair(builder, Kind.OR if op == Opcode.OP_OR else Kind.XOR, a, b)
        elif op in (Opcode.OP_MUX, Opcode.OP_MUX_NOT):
            slots[target] = _choice(builder, a, b, c ^ (op == Opcode.OP_MUX_NOT))
        else:
            slots[target] = either(both(a, b), both(either(a, b), c ^ (op == Opcode.OP_MAJ_NOT)))
    op, _, result, *_ = program[-1]
    return slots[result] ^ (op == Opcode.OP_STORE_NOT)
