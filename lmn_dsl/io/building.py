"""Circuits from Python expressions."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction

from ..base import limits
from ..base.arguments import exact_number, whole_number
from ..base.errors import ArgumentError
from ..base.names import FreshNames, input_names
from ..functions.circuit import Circuit
from ..network.expressions import (
    Expression,
    WireOrBit,
    as_wire,
    as_wires,
    gate_expression,
    network_of,
    threshold_expression,
)
from ..network.gates import Kind


def inputs(names: int | str | Iterable[str]) -> tuple[Expression, ...]:
    """Input wires, to be combined into a circuit.

    Parameters
    ----------
    names : int, str, or iterable of str
        A number n gives x[0], ..., x[n-1]. A text is split at spaces and commas.

    Returns
    -------
    tuple of Expression
        Two wires with the same name are the same input.

    Raises
    ------
    ArgumentError
        If the number is negative, or the names are not different strings.

    Examples
    --------
    >>> lmn.inputs("key, door")
    (<input key>, <input door>)
    >>> lmn.inputs(2)
    (<input x[0]>, <input x[1]>)
    """
    if isinstance(names, str):
        listed = input_names(names.replace(",", " ").split())
    elif isinstance(names, Iterable):
        listed = input_names(names)
    else:
        count = whole_number("the number of inputs", names)
        limits.require_at_most(count, limits.INPUTS, "inputs")
        listed = input_names(None, count)
    return tuple(Expression(input_name=name) for name in listed)


def AND(*operands: WireOrBit | Iterable[WireOrBit]) -> Expression:
    """A gate that is true where all its operands are, and so with none.

    Parameters
    ----------
    *operands : Expression, 0 or 1, or iterables of those
        Any number of wires. Iterables are spliced in.

    Returns
    -------
    Expression

    Raises
    ------
    ArgumentError
        If an operand is not a wire, 0 or 1.

    Examples
    --------
    >>> x = lmn.inputs(3)
    >>> lmn.build(lmn.AND(x), x).truth_table().count()
    1
    """
    return gate_expression(Kind.AND, as_wires(operands))


def OR(*operands: WireOrBit | Iterable[WireOrBit]) -> Expression:
    """A gate that is true where some operand is.

    Parameters
    ----------
    *operands : Expression, 0 or 1, or iterables of those
        Any number of wires. Iterables are spliced in.

    Returns
    -------
    Expression

    Raises
    ------
    ArgumentError
        If an operand is not a wire, 0 or 1.

    Examples
    --------
    >>> x = lmn.inputs(3)
    >>> lmn.build(lmn.OR(x[0], x[1:]), x).truth_table().count()
    7
    """
    return gate_expression(Kind.OR, as_wires(operands))


def XOR(*operands: WireOrBit | Iterable[WireOrBit]) -> Expression:
    """A gate that is true where an odd number of its operands are.

    Parameters
    ----------
    *operands : Expression, 0 or 1, or iterables of those
        Any number of wires. Iterables are spliced in.

    Returns
    -------
    Expression

    Raises
    ------
    ArgumentError
        If an operand is not a wire, 0 or 1.

    Examples
    --------
    >>> x = lmn.inputs(3)
    >>> lmn.build(lmn.XOR(~wire for wire in x), x).truth_table().count()
    4
    """
    return gate_expression(Kind.XOR, as_wires(operands))


def MAJ(*operands: WireOrBit | Iterable[WireOrBit]) -> Expression:
    """A gate that is true where more than half of its operands are.

    Parameters
    ----------
    *operands : Expression, 0 or 1, or iterables of those
        Any number of wires. Iterables are spliced in.

    Returns
    -------
    Expression

    Raises
    ------
    ArgumentError
        If an operand is not a wire, 0 or 1.

    Examples
    --------
    >>> x = lmn.inputs(3)
    >>> lmn.build(lmn.MAJ(x), x).truth_table().count()
    4
    """
    wires = as_wires(operands)
    return AT_LEAST(len(wires) // 2 + 1, wires)


def AT_LEAST(
    threshold: float | Fraction, operands: Iterable[WireOrBit], weights: Iterable[float | Fraction] | None = None
) -> Expression:
    """A gate that is true where the true operands have a total weight of at least `threshold`.

    Parameters
    ----------
    threshold : number
        A float stands for its simplest spelling, so three weights of ``1 / 6`` reach 0.5.
    operands : iterable of Expression
    weights : iterable of numbers, optional
        One for each operand, of either sign. By default all are 1.

    Returns
    -------
    Expression

    Raises
    ------
    ArgumentError
        If a number is not finite, or the weights are not as many as the operands.

    Examples
    --------
    >>> x = lmn.inputs(3)
    >>> lmn.build(lmn.AT_LEAST(3, x, weights=[2, 1, 1]), x).truth_table().count()
    3
    """
    wires = as_wires([operands])
    given = [1] * len(wires) if weights is None else list(weights)
    if len(given) != len(wires):
        raise ArgumentError("AT_LEAST takes one number as the weight of each operand")
    numbers = [exact_number("the threshold", threshold), *(exact_number("a weight", each) for each in given)]
    scale = math.lcm(*(number.denominator for number in numbers))
    whole = [int(number * scale) for number in numbers]
    limits.require_at_most(max(map(int.bit_length, whole)), limits.INTEGER_BITS, "bits in a weight")
    return threshold_expression(whole[0], wires, whole[1:])


def IF(test: WireOrBit, if_true: WireOrBit, if_false: WireOrBit) -> Expression:
    """A decision node.

    Parameters
    ----------
    test : Expression, 0 or 1
    if_true, if_false : Expression, 0 or 1
        Its value where the test is true, and where it is false.

    Returns
    -------
    Expression

    Raises
    ------
    ArgumentError
        If an argument is not a wire, 0 or 1.

    Examples
    --------
    >>> a, b, c = lmn.inputs("a b c")
    >>> lmn.build(lmn.IF(a, b, ~c), [a, b, c])
    <Circuit: a decision tree, inputs 3, size 1, depth 2>
    """
    return gate_expression(Kind.MUX, (as_wire(test), as_wire(if_true), as_wire(if_false)))


def build(outputs: WireOrBit | Mapping[str, WireOrBit], inputs: Iterable[Expression | Iterable[Expression]]) -> Circuit:
    """The circuit that some wires describe.

    Parameters
    ----------
    outputs : Expression, or mapping from str to Expression
        The outputs by name. A lone wire is called f.
    inputs : iterable of Expression
        The wires that `inputs` made, in the order of a row's columns. Iterables among them are spliced in.

    Returns
    -------
    Circuit

    Raises
    ------
    ArgumentError
        If an output reads an input that is not given, or has the name of another input.
    LimitError
        If the circuit has too many gates.

    Examples
    --------
    >>> a, b = lmn.inputs("a b")
    >>> lmn.build({"sum": a ^ b, "carry": a & b}, [a, b]).evaluate([[1, 1]]).tolist()
    [[False, True]]
    """
    ports = as_wires([inputs])
    if any(port.rule for port in ports):
        raise ArgumentError("the inputs of a circuit must be wires that lmn.inputs made")
    names = input_names([port.input_name for port in ports])
    named = outputs if isinstance(outputs, Mapping) else {FreshNames(names).claim("f"): outputs}
    return Circuit(network_of({name: as_wire(output) for name, output in named.items()}, names))
