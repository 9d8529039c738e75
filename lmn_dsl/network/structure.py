"""The class of each node, read off the gates as written."""

from dataclasses import dataclass
from typing import Literal

from ..base.caching import cached_property
from .and_or import AndOrView, LayeredForm
from .gates import Kind, Network
from .trees import TreeSize

_GATE_WORDS = {
    Kind.XOR: "XOR gates",
    Kind.MUX: "decision nodes",
    Kind.COUNT: "counting gates",
    Kind.LOOKUP: "lookup tables",
}


@dataclass(frozen=True)
class CircuitClass:
    """What kind of circuit an output is, as written. Fields that do not apply to `name` are None.

    Attributes
    ----------
    name : {"DNF", "CNF", "decision tree", "AND/OR circuit", "other"}
        Decision trees may be the bottom layer of a DNF, a CNF or an AND/OR circuit.
    width : int or None
        The most inputs in a term or clause. A tree of depth k is a DNF of width k.
    terms : int or None
        The terms of a DNF, or the clauses of a CNF. Counting stops at 2**1000.
    layers : int or None
        With negations pushed to the inputs and like gates merged.
    tree : TreeSize or None
        The depth and the leaves of a decision tree.
    other_gates : tuple of str
        What keeps it from being an AND/OR circuit.

    Examples
    --------
    >>> kind = lmn.parse("input a, b, c, d  output f = (if a then b else c) | d").structure.circuit_class
    >>> kind.name, kind.width, kind.terms
    ('DNF', 2, 3)
    """

    name: Literal["DNF", "CNF", "decision tree", "AND/OR circuit", "other"]
    width: int | None = None
    terms: int | None = None
    layers: int | None = None
    tree: TreeSize | None = None
    other_gates: tuple[str, ...] = ()


class Classifier:
    """Each table takes one pass over the network, and then serves all outputs."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.and_or = AndOrView(network)
        self._layered_forms: dict[int, LayeredForm | None] = {}

    @property
    def trees(self) -> list[TreeSize | None]:
        """For each node, the size of its decision tree, or None if it is not one."""
        return self.and_or.trees.sizes

    @cached_property
    def _kinds_below(self) -> list[int]:
        """For each node, a bit for each kind of gate in its cone, outside decision trees."""
        kinds = [0] * self._network.first_gate
        trees = self.trees
        for node, kind, operands in self._network.gates.rows():
            below = 0 if trees[node] else 1 << kind
            for operand in operands:
                below |= kinds[operand >> 1]
            kinds.append(below)
        return kinds

    def classify(self, literal: int) -> CircuitClass:
        view = self.and_or
        literal = view.unbuffered(literal)
        if tree := self.trees[literal >> 1]:
            return CircuitClass("decision tree", width=tree.depth, tree=tree)
        if others := self._other_gates(literal):
            return CircuitClass("other", other_gates=others)
        if (layers := view.layers(literal)) > 2:
            return CircuitClass("AND/OR circuit", layers=layers)
        width, terms = view.width_and_terms(literal)
        return CircuitClass("DNF" if view.acts_as(literal) == Kind.OR else "CNF", width, terms, layers)

    def layered_form(self, literal: int) -> LayeredForm | None:
        literal = self.and_or.unbuffered(literal)
        if self.and_or.acts_as(literal) is None or self._other_gates(literal):
            return None
        if literal not in self._layered_forms:
            self._layered_forms[literal] = self.and_or.layered_form(literal)
        return self._layered_forms[literal]

    def _other_gates(self, literal: int) -> tuple[str, ...]:
        return tuple(word for kind, word in _GATE_WORDS.items() if self._kinds_below[literal >> 1] >> kind & 1)


def unmet(needs: str, kind: CircuitClass | None) -> str:
    """Why a circuit of this class, or a function with no gates, is not what a theorem needs."""
    if kind is None:
        found = "this function has no gates"
    elif kind.other_gates:
        found = f"this has {' and '.join(kind.other_gates)}"
    elif kind.name == "AND/OR circuit":
        found = f"this is an AND/OR circuit of depth {kind.layers:,}"
    else:
        found = f"this is a {kind.name}"
    return f"it needs {needs}, and {found}"
