"""The depth and the class of each node, read off the gates as written."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from .gates import Kind, Network
from .trees import CONSTANT_TREE, INPUT_TREE, TreeSize, tree_size

_GATE_WORDS = {
    Kind.XOR: "XOR gates",
    Kind.MUX: "decision nodes",
    Kind.COUNT: "counting gates",
    Kind.LOOKUP: "lookup tables",
}


@dataclass(frozen=True)
class CircuitClass:
    """What kind of circuit an output is. Fields that do not apply to `name` are None."""

    name: Literal["DNF", "CNF", "decision tree", "AND/OR circuit", "other"]
    width: int | None = None  # the most inputs in a term or clause; a tree of depth k is a DNF of width k
    terms: int | None = None
    layers: int | None = None  # with negations pushed to the inputs and like gates merged
    tree: TreeSize | None = None
    other_gates: tuple[str, ...] = ()  # what keeps it from being an AND/OR circuit


class Classifier:
    """Each table takes one pass over the network, and then serves all outputs."""

    def __init__(self, network: Network) -> None:
        self._network = network

    @cached_property
    def depths(self) -> list[int]:
        depths = [0] * self._network.first_gate
        for gate in self._network.gates:
            depths.append(1 + max([depths[operand >> 1] for operand in gate.operands]))
        return depths

    @cached_property
    def trees(self) -> list[TreeSize | None]:
        sizes: list[TreeSize | None] = [CONSTANT_TREE, *[INPUT_TREE] * len(self._network.inputs)]
        for gate in self._network.gates:
            sizes.append(tree_size(gate, sizes))
        return sizes

    @cached_property
    def _kinds_below(self) -> list[int]:
        """For each node, a bit for each kind of gate in its cone."""
        kinds = [0] * self._network.first_gate
        for gate in self._network.gates:
            below = 1 << gate.kind
            for operand in gate.operands:
                below |= kinds[operand >> 1]
            kinds.append(below)
        return kinds

    @cached_property
    def _unbuffered(self) -> list[int]:
        """For each node, the literal left after skipping AND and OR gates of one operand."""
        literals = list(range(0, 2 * self._network.first_gate, 2))
        for node, (kind, operands, *_) in self._network.numbered_gates():
            is_buffer = kind in (Kind.AND, Kind.OR) and len(operands) == 1
            literals.append(literals[operands[0] >> 1] ^ operands[0] & 1 if is_buffer else 2 * node)
        return literals

    @cached_property
    def _layers(self) -> list[int]:
        layers = [0] * self._network.first_gate
        for node, gate in self._network.numbered_gates():
            below = self._operands(2 * node)
            layers.append(max([layers[operand >> 1] + (self._acts_as(operand) != gate.kind) for operand in below]))
        return layers

    def classify(self, literal: int) -> CircuitClass:
        literal = self._unbuffered[literal >> 1] ^ literal & 1
        node = literal >> 1
        if tree := self.trees[node]:
            return CircuitClass("decision tree", width=tree.depth, tree=tree)
        if others := tuple(word for kind, word in _GATE_WORDS.items() if self._kinds_below[node] >> kind & 1):
            return CircuitClass("other", other_gates=others)
        layers = self._layers[node]
        if layers > 2:
            return CircuitClass("AND/OR circuit", layers=layers)
        terms = self._merged_operands(literal)
        width = max(len({operand >> 1 for operand in self._merged_operands(term)} - {0}) for term in terms)
        return CircuitClass("DNF" if self._acts_as(literal) == Kind.OR else "CNF", width, len(terms), layers)

    def _acts_as(self, literal: int) -> Kind | None:
        """The kind of a literal's gate once its negation is pushed down, or None for an input."""
        if literal >> 1 < self._network.first_gate:
            return None
        kind = self._network.gate(literal >> 1).kind
        return (Kind.OR if kind == Kind.AND else Kind.AND) if literal & 1 else kind

    def _operands(self, literal: int) -> list[int]:
        unbuffered = self._unbuffered
        return [unbuffered[each >> 1] ^ (each ^ literal) & 1 for each in self._network.gate(literal >> 1).operands]

    def _merged_operands(self, literal: int) -> list[int]:
        kind, pending, seen, merged = self._acts_as(literal), [literal], {literal}, []
        while pending:
            literal = pending.pop()
            if kind is None or self._acts_as(literal) != kind:
                merged.append(literal)
            else:
                new = set(self._operands(literal)) - seen
                seen |= new
                pending += new
        return merged
