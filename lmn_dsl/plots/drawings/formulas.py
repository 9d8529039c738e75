"""The tests of a tree as formulas. A learned tree may test more than an input, and its long formulas get names."""

from collections.abc import Callable
from typing import NamedTuple

from ...network.gates import Kind, Network
from .states import gate_at

SIGNS = {Kind.AND: "∧", Kind.OR: "∨", Kind.XOR: "⊕"}
_MOST_GATES = 200
_MOST_OPERANDS = 8
_MOST_INLINE_LITERALS = 4


class NotATreeError(Exception):
    """Some test is too involved to be written out."""


class _WrittenTest(NamedTuple):
    text: str
    literals: int


class FormulaWriter:
    def __init__(self, network: Network, literal_text: Callable[[int], str]) -> None:
        self._network = network
        self._literal_text = literal_text
        self._written: dict[int, _WrittenTest] = {}
        self._gates_met = 0
        self.definitions: list[str] = []

    def text(self, node: int) -> str:
        return self._of_node(node).text

    def _of_node(self, node: int) -> _WrittenTest:
        if node < self._network.first_gate:
            return _WrittenTest(self._literal_text(2 * node), 1)
        if node not in self._written:
            self._written[node] = self._of_gate(node)
        return self._written[node]

    def _of_gate(self, node: int) -> _WrittenTest:
        gate = gate_at(self._network, node)
        self._gates_met += 1
        if gate.kind not in SIGNS or len(gate.operands) > _MOST_OPERANDS or self._gates_met > _MOST_GATES:
            raise NotATreeError
        operands = [self._of_operand(literal) for literal in gate.operands]
        text = f" {SIGNS[gate.kind]} ".join(each.text for each in operands)
        literals = sum(each.literals for each in operands)
        if literals <= _MOST_INLINE_LITERALS:
            return _WrittenTest(text, literals)
        name = self._new_name()
        self.definitions.append(f"{name} = {text}")
        return _WrittenTest(name, 1)

    def _of_operand(self, literal: int) -> _WrittenTest:
        text, literals = self._of_node(literal >> 1)
        return _WrittenTest("¬" * (literal & 1) + (f"({text})" if literals > 1 else text), literals)

    def _new_name(self) -> str:
        name = f"g{len(self.definitions) + 1}"
        while name in self._network.inputs:
            name += "'"
        return name
