"""Wires as Python objects, and the network that they describe."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import NoReturn, TypeAlias

import numpy as np

from ..base import limits
from ..base.errors import ArgumentError
from ..base.text import listed, quoted, shorten
from ..base.trampoline import Steps, run_steps
from .builder import NetworkBuilder
from .gates import Kind, Network
from .instances import add_instance

# Adds gates that read some literals, and returns the literals that they give: one, except for an applied circuit.
Rule: TypeAlias = Callable[[NetworkBuilder, list[int]], list[int]]


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Expression:
    """A wire, from which `build` makes a circuit.

    `inputs` makes the first wires. Combine them, and the constants 0 and 1, with ``~ & ^ |``, with the gate functions
    such as `MAJ`, or by calling a `Circuit` on them. A chain such as ``a & b & c`` becomes one gate.

    Examples
    --------
    >>> a, b, c = lmn.inputs("a b c")
    >>> lmn.build(a & b & ~c, [a, b, c])
    <Circuit: inputs 3, outputs 1, size 1, depth 1>
    """

    rule: Rule | None = None  # an input has none
    operands: tuple[Expression, ...] = ()
    input_name: str = ""
    chained: Kind | None = None  # the operator that made it, if one did

    def __invert__(self) -> Expression:
        return Expression(_negation, (self,))

    def __and__(self, other: WireOrBit) -> Expression:
        return gate_expression(Kind.AND, (self, as_wire(other)), is_operator=True)

    def __or__(self, other: WireOrBit) -> Expression:
        return gate_expression(Kind.OR, (self, as_wire(other)), is_operator=True)

    def __xor__(self, other: WireOrBit) -> Expression:
        return gate_expression(Kind.XOR, (self, as_wire(other)), is_operator=True)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def __bool__(self) -> NoReturn:
        raise ArgumentError(
            "a wire has no truth value in Python; write ~ & | for not, and, or, IF for a choice, and evaluate for the "
            "value of a circuit"
        )

    def __eq__(self, other: object) -> NoReturn:
        # The default would give False, which would then pass for a constant wire.
        raise ArgumentError("wires cannot be compared; write ~(a ^ b) for equality and a ^ b for inequality")

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "<wire>" if self.rule else f"<input {shorten(self.input_name)}>"


WireOrBit: TypeAlias = Expression | int


def gate_expression(kind: Kind, operands: tuple[Expression, ...], is_operator: bool = False) -> Expression:
    return Expression(partial(_gate, kind), operands, chained=kind if is_operator else None)


def threshold_expression(threshold: int, operands: tuple[Expression, ...], weights: Sequence[int]) -> Expression:
    return Expression(partial(_threshold, threshold, weights), operands)


def applied(network: Network, operands: tuple[Expression, ...]) -> tuple[Expression, ...]:
    """The outputs of a copy of the network that has these wires as its inputs."""
    if len(operands) != len(network.inputs):
        raise ArgumentError(
            f"this circuit takes one wire for each of its {len(network.inputs):,} inputs "
            f"({listed(network.inputs, 4)}), but is given {len(operands):,}"
        )
    instance = Expression(partial(add_instance, network), operands)
    return tuple(Expression(partial(_output, position), (instance,)) for position in range(len(network.outputs)))


def network_of(outputs: Mapping[str, Expression], inputs: Sequence[str]) -> Network:
    builder = NetworkBuilder()
    input_literals = {name: builder.add_input(name) for name in inputs}
    readers = _count_readers(outputs.values())
    built: dict[int, list[int]] = {}

    def literals_of(wire: Expression) -> Steps[list[int]]:
        if wire.rule is None:
            if wire.input_name not in input_literals:
                raise ArgumentError(f"an output reads {quoted(wire.input_name)}, which is not among the inputs given")
            return [input_literals[wire.input_name]]
        if id(wire) not in built:
            groups = []
            for operand in _chained_operands(wire, readers):
                groups.append((yield literals_of(operand)))
            operands = groups[0] if len(groups) == 1 else [literal for group in groups for literal in group]
            built[id(wire)] = wire.rule(builder, operands)
        return built[id(wire)]

    wires = {name: run_steps(literals_of(root))[0] for name, root in outputs.items()}
    for name, literal in wires.items():
        if not isinstance(name, str) or input_literals.get(name, literal) != literal:
            raise ArgumentError(f"an output's name must be a string that no other input has, not {shorten(repr(name))}")
    return builder.finish(wires, wires)


def as_wire(value: object) -> Expression:
    if isinstance(value, Expression):
        return value
    if isinstance(value, Integral | np.bool_) and value in (0, 1):
        return Expression(partial(_constant, int(value)))
    raise ArgumentError(f"expected a wire, 0 or 1, not {shorten(repr(value))}")


def as_wires(values: Iterable[object], nesting: int = 0) -> tuple[Expression, ...]:
    """The wires among the values, with lists spliced in."""
    limits.require_at_most(nesting, limits.LIST_NESTING, "lists inside each other")
    wires: list[Expression] = []
    for value in values:
        if isinstance(value, Iterable) and not isinstance(value, str):
            wires += as_wires(value, nesting + 1)
        else:
            wires.append(as_wire(value))
    return tuple(wires)


def _constant(value: int, builder: NetworkBuilder, operands: list[int]) -> list[int]:
    return [value]


def _negation(builder: NetworkBuilder, operands: list[int]) -> list[int]:
    return [operands[0] ^ 1]


def _gate(kind: Kind, builder: NetworkBuilder, operands: list[int]) -> list[int]:
    return [builder.gate(kind, operands)]


def _threshold(threshold: int, weights: Sequence[int], builder: NetworkBuilder, operands: list[int]) -> list[int]:
    return [builder.count(zip(operands, weights, strict=True), threshold, None)]


def _output(position: int, builder: NetworkBuilder, outputs: list[int]) -> list[int]:
    return [outputs[position]]


def _count_readers(roots: Iterable[Expression]) -> dict[int, int]:
    readers: dict[int, int] = {}
    pending = list(roots)
    while pending:
        wire = pending.pop()
        readers[id(wire)] = readers.get(id(wire), 0) + 1
        if readers[id(wire)] == 1:
            pending += wire.operands
    return readers


def _chained_operands(wire: Expression, readers: Mapping[int, int]) -> list[Expression]:
    """Python reads a & b & c as (a & b) & c. The inner gate is opened, unless something else reads it too."""
    later = []
    while wire.chained:
        left = wire.operands[0]
        if left.chained != wire.chained or readers[id(left)] > 1:
            break
        later.append(wire.operands[1])
        wire = left
    return [*wire.operands, *reversed(later)]
