"""A circuit that is too wide to draw, as a small graph: its tree of independent modules, or else its top layers.

In these graphs a node has a `label` and says whether it `is_gate`. An edge leads down to an operand, and says whether
it `is_negated`.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Hashable
from typing import TypeAlias

import networkx as nx
import numpy as np

from ..base.text import counted, shorten
from ..formats.dot import gate_title
from ..functions.circuit import Circuit
from ..structure.modules import Module, ModuleTree, regrouped

Outline: TypeAlias = "nx.DiGraph[Hashable]"

_MOST_ACROSS = 7
_MOST_LAYERS = 5
_MOST_KINDS_OF_PART = 4


def module_outline(f: Circuit) -> Outline | None:
    """Alike parts of a module share one node. None if most of the gates are in the top module itself."""
    subcircuit = f.output_cone(f.only_output()).subcircuit
    assert subcircuit is not None
    tree = ModuleTree(regrouped(subcircuit))
    top = tree.modules.get(tree.root >> 1)
    if top is None or 2 * top.outer.netlist.gate_count > tree.netlist.gate_count + 1:
        return None
    shapes = tree.shapes()
    graph: Outline = nx.DiGraph()
    graph.add_node(top.node, label=_module_label(top, "NOT " if tree.root & 1 else ""), is_gate=True)
    widths: Counter[int] = Counter()
    waiting = deque([(top, 1)])
    while waiting:
        module, layer = waiting.popleft()
        kinds = _kinds_of_part(module, shapes)
        others = sum(map(len, kinds[_MOST_KINDS_OF_PART:]))
        kinds = kinds[:_MOST_KINDS_OF_PART]
        across = len(kinds) + bool(others)
        if layer == _MOST_LAYERS or widths[layer] + across > _MOST_ACROSS:
            continue
        widths[layer] += across
        for alike in kinds:
            node, is_negated = alike[0]
            if node in tree.modules:
                times = f"{len(alike):,} × " if len(alike) > 1 else ""
                graph.add_node(node, label=_module_label(tree.modules[node], times), is_gate=True)
                waiting.append((tree.modules[node], layer + 1))
            else:
                graph.add_node(node, label=counted(len(alike), "input"), is_gate=False)
            graph.add_edge(module.node, node, is_negated=is_negated)
        if others:
            graph.add_node(-module.node, label=f"{others:,} other\nparts", is_gate=False)
            graph.add_edge(module.node, -module.node, is_negated=False)
    return graph


def top_outline(f: Circuit) -> Outline:
    """The gates nearest to the only output, as written. One that is not opened says how many inputs lie below it."""
    network = f.network
    starts = network.gates.starts
    names = {literal >> 1: name for name, literal in network.wires.items()}
    root = network.outputs[f.only_output()]
    graph: Outline = nx.DiGraph()
    graph.add_edge("output", root >> 1, is_negated=bool(root & 1))
    graph.add_node("output", label=shorten(f.only_output(), 20), is_gate=False)
    waiting = deque([root >> 1])
    while waiting:
        node = waiting.popleft()
        if node < network.first_gate:
            graph.add_node(node, label=shorten(network.inputs[node - 1], 9) if node else "0", is_gate=False)
            continue
        operands = network.gates.operands[starts[node] : starts[node + 1]].tolist()
        opened = graph.copy()
        for operand in operands[: _MOST_ACROSS + 1]:
            opened.add_edge(node, operand >> 1, is_negated=bool(operand & 1))
        layers = list(nx.topological_generations(opened))
        label = shorten(gate_title(network.gate(node)), 16)
        if len(layers) <= _MOST_LAYERS + 1 and max(map(len, layers)) <= _MOST_ACROSS:
            waiting.extend(dict.fromkeys(operand >> 1 for operand in operands if operand >> 1 not in graph))
            graph = opened
            if node in names and node != root >> 1:
                label += f"\n{shorten(names[node], 9)}"
        else:
            label += f" of {len(operands):,}\n{counted(f.compiled.written.cone([2 * node]).inputs, 'input')}"
        graph.add_node(node, label=label, is_gate=True)
    return graph


def layers_of(graph: Outline) -> list[list[Hashable]]:
    """From the top down."""
    return [list(layer) for layer in nx.topological_generations(graph)]


def _kinds_of_part(module: Module, shapes: dict[int, int]) -> list[list[tuple[int, bool]]]:
    """The children, each with whether it is only read negated, in lists of alike ones. The longest list is first."""
    read_plain = set(module.outer.netlist.operands.tolist())
    kinds: dict[tuple[int, bool], list[tuple[int, bool]]] = {}
    for position, child in enumerate(module.children, 1):
        is_negated = 2 * position not in read_plain
        kinds.setdefault((shapes[child], is_negated), []).append((child, is_negated))
    return sorted(kinds.values(), key=len, reverse=True)


def _module_label(module: Module, prefix: str) -> str:
    netlist = module.outer.netlist
    title = f"{netlist.gate_count:,} gates"
    if netlist.gate_count == 1:
        (gate,) = netlist.gates(2 * np.arange(len(netlist.kinds), dtype=np.int32), netlist.inputs)
        title = shorten(gate_title(gate), 16)
    return f"{prefix}{title}\non {counted(module.input_count, 'input')}"
