"""Circuits from networkx graphs, such as `Circuit.graph`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

from ..base import limits
from ..base.arguments import several
from ..base.errors import ArgumentError
from ..base.lookup import nearest
from ..base.names import input_names
from ..base.text import quoted
from ..engine import Recipe
from ..formats.signals import Drivers, Resolver, assemble
from ..functions.circuit import Circuit
from ..network.builder import NetworkBuilder
from ..network.gates import PLAIN_GATES, Kind

if TYPE_CHECKING:
    import networkx as nx

_FAN_INS = {"input": 0, "constant": 0, "not": 1, "buffer": 1, "decision": 3}
_KINDS = (*_FAN_INS, *map(str.lower, PLAIN_GATES), "maj", "count", "lookup")


def from_networkx(graph: nx.DiGraph[Any], outputs: Hashable | Iterable[Hashable] | None = None) -> Circuit:
    """The circuit of a networkx DAG.

    Parameters
    ----------
    graph : networkx.DiGraph
        Edges run from operand to gate, and nodes have a `kind` as in `Circuit.graph`. A node with no kind and no
        predecessor is an input. A gate reads its `operands`, or else its predecessors.
    outputs : node or iterable of nodes, optional
        The default is the graph's attribute `outputs`, or else the gates that nothing reads.

    Returns
    -------
    Circuit
        Its inputs are in the graph's order, and each port is named after its node.

    Raises
    ------
    ArgumentError
        If a node's kind or attributes are wrong, or an output depends on a cycle.

    Examples
    --------
    >>> import networkx as nx
    >>> graph = nx.DiGraph([("a", "f"), ("b", "f")])
    >>> graph.nodes["f"]["kind"] = "nand"
    >>> list(lmn.from_networkx(graph).truth_table())
    [True, True, True, False]
    """
    import networkx as nx  # slow to import

    if not isinstance(graph, nx.DiGraph):
        raise ArgumentError(f"expected a networkx.DiGraph, not a {type(graph).__name__}")
    builder = NetworkBuilder()
    ports = []
    operands_of: dict[Hashable, list[Hashable]] = {}
    builders: dict[Hashable, Callable[[list[int]], int]] = {}
    for node, attributes in graph.nodes.items():
        predecessors = [source for source, _ in graph.in_edges(node)]
        try:
            kind, operands = _kind_and_operands(attributes, predecessors)
            if kind == "input":
                operands_of[node] = []
                ports.append(node)
            else:
                operands_of[node] = operands
                builders[node] = _gate_builder(builder, kind, attributes, len(operands))
        except ArgumentError as error:
            raise ArgumentError(f"node {quoted(str(node))}: {error}") from None
    literals = {node: builder.add_input(name) for node, name in zip(ports, input_names(map(str, ports)), strict=True)}
    if outputs is None:
        outputs = graph.graph.get("outputs", [node for node in builders if not graph.out_degree(node)])
    chosen: list[Any] = [outputs] if outputs in graph else several(outputs)
    if not chosen:
        raise ArgumentError("the graph has no outputs: every gate is read by another, so name them")
    for node in chosen:
        if node not in graph:
            raise ArgumentError(f"the output {quoted(str(node))} is not a node of the graph")
    for node in _in_order(operands_of, chosen):
        if node in builders:
            literals[node] = builders[node]([literals[operand] for operand in operands_of[node]])
    results = [(str(node), literals[node]) for node in chosen]
    wires = {node: literal for node, literal in literals.items() if isinstance(node, str)}
    return Circuit(assemble(builder, wires | {str(node): literals[node] for node in ports}, results))


def _in_order(operands_of: Mapping[Hashable, list[Hashable]], roots: Iterable[Hashable]) -> list[Hashable]:
    """The nodes that the roots depend on, each after its operands."""
    signals = {node: signal for signal, node in enumerate(operands_of)}
    read = [2 * signals.setdefault(operand, len(signals)) for each in operands_of.values() for operand in each]
    fan_ins = [len(each) for each in operands_of.values()]
    nodes = list(signals)
    drivers = Drivers.of(range(len(operands_of)), Recipe.GIVEN, 0, 0, fan_ins, read)  # they are only put in order
    resolver = Resolver(drivers, len(nodes), lambda signal: str(nodes[signal]), lambda _, text: ArgumentError(text))
    return [nodes[signal] for signal in resolver.order([(signals[root], 0) for root in roots]).tolist()]


def _kind_and_operands(attributes: Mapping[str, Any], predecessors: list[Hashable]) -> tuple[str, list[Hashable]]:
    if "kind" not in attributes and predecessors:
        raise ArgumentError("it has predecessors but no `kind`")
    kind = str(attributes.get("kind", "input")).lower()
    operands = several(attributes.get("operands", predecessors))
    if kind not in _KINDS:
        hint = nearest(kind, _KINDS) or f"; the kinds are {', '.join(_KINDS)}"
        raise ArgumentError(f"unknown kind {quoted(kind)}{hint}")
    if kind in ("decision", "count", "lookup") and "operands" not in attributes:
        raise ArgumentError(f"order matters to a {kind} node, so it needs the attribute `operands`")
    if not all(isinstance(operand, Hashable) for operand in operands) or set(operands) != set(predecessors):
        raise ArgumentError("its `operands` and its predecessors differ")
    if len(operands) != _FAN_INS.get(kind, len(operands)):
        raise ArgumentError(f"the kind '{kind}' takes {_FAN_INS[kind]} operands, and it has {len(operands):,}")
    return kind, operands


def _gate_builder(
    builder: NetworkBuilder, kind: str, attributes: Mapping[str, Any], fan_in: int
) -> Callable[[list[int]], int]:
    if kind in ("not", "buffer"):
        return lambda operands: operands[0] ^ (kind == "not")
    if kind == "constant":
        value = _integer(attributes.get("value"), "value", 0, 1)
        return lambda _: value
    if kind == "decision":
        return lambda operands: builder.gate(Kind.MUX, operands)
    if kind == "maj":
        return builder.majority
    if kind == "lookup":
        limits.require_at_most(fan_in, limits.LOOKUP_INPUTS, "operands of a lookup table")
        table = _integer(attributes.get("table"), "table", 0, (1 << (1 << fan_in)) - 1)
        return lambda operands: builder.lookup(operands, table)
    if kind == "count":
        weights = [_integer(weight, "weights") for weight in several(attributes.get("weights", [1] * fan_in))]
        if len(weights) != fan_in:
            raise ArgumentError("it needs one of `weights` for each operand")
        modulus = _integer(attributes.get("modulus", 0), "modulus", 0, limits.MODULUS)
        low, high = (_integer(attributes.get(end), end) for end in ("low", "high"))
        if low > high and not modulus:  # never true, but still a gate, as a sum compared with too high a number is
            low = high = sum(map(abs, weights)) + 1
        return lambda operands: builder.count(zip(operands, weights, strict=True), low, high, modulus)
    gate_kind, negated = PLAIN_GATES[kind.upper()]
    return lambda operands: builder.gate(gate_kind, operands) ^ negated


def _integer(
    value: object, name: str, least: int = -(2**limits.INTEGER_BITS), most: int = 2**limits.INTEGER_BITS
) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ArgumentError(f"its attribute `{name}` is missing, not a whole number, or out of range")
    return int(value)
