"""A network as a networkx DAG."""

from __future__ import annotations

from typing import Any

import networkx as nx

from .gates import TRUE, Gate, Kind, Network

GraphNode = str | int


def build_graph(network: Network) -> nx.DiGraph[GraphNode]:
    """Every input and the gates that the outputs read. A node is its name, or a number if it has none."""
    outputs = network.outputs
    graph: nx.DiGraph[GraphNode] = nx.DiGraph(inputs=network.inputs, outputs=tuple(outputs))
    names = {2 * node: name for node, name in enumerate(network.inputs, 1)}
    for name, literal in (*outputs.items(), *network.wires.items()):
        names.setdefault(literal, name)

    def add(node: GraphNode, kind: str, operands: tuple[GraphNode, ...] = (), **attributes: Any) -> None:
        graph.add_node(node, kind=kind, operands=operands, **attributes)
        graph.add_edges_from((operand, node) for operand in operands)

    def node_of(literal: int) -> GraphNode:
        node = names.get(literal, literal)
        if node not in graph:  # inputs and gates are added before anything reads them
            if literal <= TRUE:
                add(node, "constant", value=literal)
            else:
                add(node, "not", (node_of(literal ^ 1),))
        return node

    for name in network.inputs:
        add(name, "input")
    readers = network.count_readers()
    for number, gate in network.numbered_gates():
        if readers[number]:
            add(
                names.get(2 * number, 2 * number),
                operands=tuple(map(node_of, gate.operands)),
                **_attributes(gate),
            )
    for name, literal in outputs.items():
        if node_of(literal) != name:
            add(name, "buffer", (node_of(literal),))
    nx.freeze(graph)
    return graph


def _attributes(gate: Gate) -> dict[str, Any]:
    if gate.rule:
        return {"kind": "maj" if gate.rule.is_majority else "count", **gate.rule._asdict()}
    if gate.kind == Kind.LOOKUP:
        return {"kind": "lookup", "table": gate.table}
    return {"kind": "decision" if gate.kind == Kind.MUX else gate.kind.name.lower()}
