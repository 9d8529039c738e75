"""Seeded random circuits over the inputs x[0], x[1], ..., each with one output f."""

import random
from collections.abc import Iterable

from ..base import limits
from ..base.arguments import several, whole_number
from ..base.errors import ArgumentError
from ..base.names import input_names
from ..engine.seeds import stream_key
from ..functions.circuit import Circuit
from ..network.builder import NetworkBuilder
from ..network.gates import Kind


class _RandomCircuit:
    def __init__(self, inputs: int, seed: int) -> None:
        count = whole_number("inputs", inputs, 1)
        limits.require_at_most(count, limits.INPUTS, "inputs")
        self.builder = NetworkBuilder(input_names(None, count))
        self.inputs = list(self.builder.first_inputs)
        self._random = random.Random(stream_key(seed, "family"))

    def below(self, bound: int) -> int:
        return int(self._random.random() * bound)  # the one method that Python keeps the same across versions

    def choose(self, items: list[int], count: int) -> list[int]:
        """`count` different items. A partial Fisher–Yates shuffle brings them to the front of the list."""
        for first in range(count):
            self.draw_to(items, first)
        return sorted(items[:count])

    def draw_to(self, items: list[int], first: int) -> int:
        """Swaps a random item from position `first` onwards into that position, and returns it."""
        other = first + self.below(len(items) - first)
        items[first], items[other] = items[other], items[first]
        return items[first]

    def finish(self, root: int, is_tree: bool = False) -> Circuit:
        return Circuit(self.builder.finish({"f": root}, ["f"], trees=["f"] if is_tree else []))


def random_circuit(
    inputs: int, gates: Iterable[int], fan_ins: Iterable[int], seed: int = 0, *, top: str = "or"
) -> Circuit:
    """A random circuit of alternating AND and OR layers, under one top gate.

    Parameters
    ----------
    inputs : int
        The number of inputs.
    gates : iterable of int
        The number of gates in each layer, from the bottom. The top gate reads all of the last layer.
    fan_ins : iterable of int
        For each layer, how many different gates of the layer below each of its gates reads. The bottom layer reads
        inputs, each negated by a fair coin.
    seed : int
        One seed always gives one circuit.
    top : {"or", "and"}
        The kind of the top gate.

    Returns
    -------
    Circuit
        A circuit over the inputs x[0], x[1], ..., with one output f.

    Raises
    ------
    ArgumentError
        If a number is out of range, or a fan-in exceeds the layer below.
    LimitError
        If the circuit would be past the limits on inputs, gates or operands.

    Examples
    --------
    >>> lmn.random_circuit(20, gates=[12, 4], fan_ins=[3, 5]).depth
    3
    """
    family = _RandomCircuit(inputs, seed)
    sizes = [whole_number("a number of gates", size, 1) for size in several(gates)]
    widths = [whole_number("a fan-in", width, 1) for width in several(fan_ins)]
    if not sizes or len(sizes) != len(widths) or str(top).lower() not in ("and", "or"):
        raise ArgumentError("give a number of gates and a fan-in for each layer below the top, which is 'and' or 'or'")
    for width, available in zip(widths, [inputs, *sizes], strict=False):
        if width > available:
            raise ArgumentError(f"a gate cannot read {width:,} different wires where the layer below has {available:,}")
    limits.require_at_most(sum(sizes) + 1, limits.GATES, "gates")
    operand_count = sum(size * width for size, width in zip(sizes, widths, strict=True))
    limits.require_at_most(operand_count, limits.OPERANDS, "gate operands")
    kinds = (Kind.OR, Kind.AND) if top.lower() == "or" else (Kind.AND, Kind.OR)
    below = list(family.inputs)
    for layer, (size, width) in enumerate(zip(sizes, widths, strict=True)):
        kind = kinds[(len(sizes) - layer) % 2]
        built = []
        for _ in range(size):
            operands = family.choose(below, width)
            if layer == 0:
                operands = [operand ^ family.below(2) for operand in operands]
            built.append(family.builder.gate(kind, operands))
        below = built
    return family.finish(family.builder.gate(kinds[0], below))


def random_dnf(inputs: int, terms: int, width: int, seed: int = 0) -> Circuit:
    """A DNF of independent random terms.

    Parameters
    ----------
    inputs : int
        The number of inputs.
    terms : int
        The number of terms.
    width : int
        How many different inputs each term has. Each is negated by a fair coin.
    seed : int
        One seed always gives one circuit.

    Returns
    -------
    Circuit
        A DNF over the inputs x[0], x[1], ..., with one output f.

    Raises
    ------
    ArgumentError
        If a number is out of range, or the width exceeds the inputs.
    LimitError
        If the circuit would be past the limits on inputs, gates or operands.

    Examples
    --------
    >>> kind = lmn.random_dnf(20, 8, 3).structure.circuit_class
    >>> kind.name, kind.terms, kind.width
    ('DNF', 8, 3)
    """
    return random_circuit(inputs, [terms], [width], seed, top="or")


def random_cnf(inputs: int, clauses: int, width: int, seed: int = 0) -> Circuit:
    """A CNF of independent random clauses.

    Parameters
    ----------
    inputs : int
        The number of inputs.
    clauses : int
        The number of clauses.
    width : int
        How many different inputs each clause has. Each is negated by a fair coin.
    seed : int
        One seed always gives one circuit.

    Returns
    -------
    Circuit
        A CNF over the inputs x[0], x[1], ..., with one output f.

    Raises
    ------
    ArgumentError
        If a number is out of range, or the width exceeds the inputs.
    LimitError
        If the circuit would be past the limits on inputs, gates or operands.

    Examples
    --------
    >>> kind = lmn.random_cnf(20, 8, 3).structure.circuit_class
    >>> kind.name, kind.terms, kind.width
    ('CNF', 8, 3)
    """
    return random_circuit(inputs, [clauses], [width], seed, top="and")


def random_tree(inputs: int, depth: int, seed: int = 0) -> Circuit:
    """A complete decision tree. Each node tests a random input that is new on its path, and sibling leaves differ.

    Parameters
    ----------
    inputs : int
        The number of inputs.
    depth : int
        The number of tests on every path.
    seed : int
        One seed always gives one circuit.

    Returns
    -------
    Circuit
        A tree over the inputs x[0], x[1], ..., with one output f.

    Raises
    ------
    ArgumentError
        If a number is out of range, or the depth exceeds the inputs.
    LimitError
        If the circuit would be past the limits on inputs, gates or operands.

    Examples
    --------
    >>> lmn.random_tree(10, 3).structure.circuit_class.tree
    TreeSize(depth=3, leaves=8)
    """
    family = _RandomCircuit(inputs, seed)
    depth = whole_number("depth", depth)
    if depth > inputs:
        raise ArgumentError(f"a path cannot test {depth:,} different inputs out of {inputs:,}")
    limits.require_at_most(2**depth - 1, limits.GATES, "gates")

    def grow(level: int) -> int:
        test = family.draw_to(family.inputs, level)
        if level == depth - 1:
            leaf = family.below(2)
            return family.builder.gate(Kind.MUX, (test, leaf, 1 - leaf))
        return family.builder.gate(Kind.MUX, (test, grow(level + 1), grow(level + 1)))

    return family.finish(grow(0) if depth else family.below(2), is_tree=True)
