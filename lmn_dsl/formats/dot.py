"""Draws a circuit as written, for Graphviz: decision trees from the root down, and anything else as gates."""

import math
from collections.abc import Iterator

from ..base.text import shorten
from ..network.gates import Count, Gate, Kind, Network
from ..network.structure import Classifier

_LONGEST_LABEL = 200
_BRANCHES = ("if", "then", "else")


def write_dot(network: Network) -> bytes:
    roots = [literal >> 1 for literal in network.outputs.values()]
    trees = Classifier(network).trees
    is_forest = any(root >= network.first_gate for root in roots) and all(trees[root] for root in roots)
    lines = [f"rankdir={'TB' if is_forest else 'BT'}", *(_trees(network) if is_forest else _gates(network))]
    return "".join(["digraph circuit {\n", *(f"  {line};\n" for line in lines), "}\n"]).encode()


def _gates(network: Network) -> Iterator[str]:
    """An edge that ends in a circle is negated."""
    readers = network.count_readers()

    def edge(literal: int, head: str, label: str = "") -> str:
        return f"n{literal >> 1} -> {head} [arrowhead={'odot' if literal & 1 else 'normal'}, label={_text(label)}]"

    if readers[0]:
        yield _node("n0", "0", "plain")
    yield from (_node(f"n{node}", name, "box") for node, name in enumerate(network.inputs, 1))
    for node, gate in network.numbered_gates():
        if readers[node]:
            yield _node(f"n{node}", gate_title(gate), "ellipse")
            yield from (
                edge(each, f"n{node}", role) for each, role in zip(gate.operands, operand_roles(gate), strict=True)
            )
    for number, (name, literal) in enumerate(network.outputs.items()):
        yield _node(f"out{number}", name, "plain")
        yield edge(literal, f"out{number}")


def _trees(network: Network) -> Iterator[str]:
    """A shared subtree is drawn once, and each leaf on its own."""
    drawn = set[int]()
    yield from (_node(f"out{number}", name, "plain") for number, name in enumerate(network.outputs))
    pending = [(f"out{number}", "", literal) for number, literal in enumerate(network.outputs.values())]
    for count, (parent, bit, literal) in enumerate(pending):  # which grows as decisions are met
        node = f"n{literal}" if literal > 1 else f"leaf{count}"
        yield f"{parent} -> {node} [label={_text(bit)}, style={'dashed' if bit == '0' else 'solid'}]"
        if literal <= 1:
            yield _node(node, str(literal), "box")
        elif literal not in drawn:
            drawn.add(literal)
            is_gate = literal >> 1 >= network.first_gate
            test, if_true, if_false = network.gate(literal >> 1).operands if is_gate else (literal & ~1, 1, 0)
            yield _node(node, network.inputs[(test >> 1) - 1], "ellipse")
            if_one, if_zero = (if_false, if_true) if test & 1 else (if_true, if_false)
            negated = literal & 1
            pending += [(node, "0", if_zero ^ negated), (node, "1", if_one ^ negated)]


def gate_title(gate: Gate) -> str:
    if gate.kind == Kind.LOOKUP:
        return f"LUT {gate.table:#x}"
    if not gate.rule:
        return "IF" if gate.kind == Kind.MUX else gate.kind.name
    weights, low, high, modulus = rule = _in_lowest_terms(gate.rule)
    if modulus:
        return f"sum in {low}..{high} mod {modulus}"
    if high < sum(weights):
        return f"sum in {low}..{high}"
    return "MAJ" if rule.is_majority else f"sum ≥ {low}"


def operand_roles(gate: Gate) -> list[str]:
    if gate.rule:
        return ["" if weight == 1 else str(weight) for weight in _in_lowest_terms(gate.rule).weights]
    if gate.kind == Kind.MUX:
        return list(_BRANCHES)
    return [str(at) if gate.kind == Kind.LOOKUP else "" for at in range(len(gate.operands))]


def _in_lowest_terms(rule: Count) -> Count:
    factor = 1 if rule.modulus else math.gcd(*rule.weights)
    return Count(
        tuple(weight // factor for weight in rule.weights), -(-rule.low // factor), rule.high // factor, rule.modulus
    )


def _node(identifier: str, label: str, shape: str) -> str:
    return f"{identifier} [label={_text(label)}, shape={shape}]"


def _text(text: str) -> str:
    """Graphviz reads escapes and HTML entities even inside quotes."""
    return '"' + shorten(text, _LONGEST_LABEL).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
