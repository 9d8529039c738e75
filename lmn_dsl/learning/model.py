"""What every learner's result is made of: a polynomial in the inputs and in gates over them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.names import input_names
from ..engine.bits import Bytes, Words
from ..engine.evaluator import Evaluator
from ..engine.netlist import Indices, Netlist, translate
from ..engine.terms import Reals, Terms, evaluate_totals
from ..functions.polynomial import Polynomial
from ..network.builder import NetworkBuilder
from ..network.gates import Gate, Gates, Network
from ..network.instances import add_instance
from ..network.trees import WrittenTrees

_NO_GATES = NetworkBuilder().finish({}, ()).gates


@dataclass(frozen=True, eq=False)
class Model:
    """The terms number the inputs from 0, and then the gates. A gate's operands are literals, as in a network, so the
    input or gate at position i has the literal 2 (i + 1). A Boolean model is true where its value is negative.
    """

    inputs: int
    terms: Terms
    gates: Gates = _NO_GATES

    @property
    def rows_per_task(self) -> int:
        return self.terms.chunk_size(self.inputs + len(self.gates))

    def totals(self, columns: Words) -> Reals:
        """The values on bit-sliced examples, padding included, times the terms' scale."""
        if self.gates:
            columns = np.vstack([columns, self._evaluator.evaluate(columns)])
        return self.terms.totals(columns)

    def evaluate(self, rows: Bytes) -> Reals:
        return evaluate_totals(self.totals, self.terms.scale, rows, self.rows_per_task)

    def network(self, inputs: Sequence[str], output: str) -> Network:
        """The circuit that is true where the value is negative."""
        builder = builder_with(inputs, self.gates)
        signals = list(range(2, 2 * len(builder.nodes), 2))
        root = self._only_literal()
        if root is None:
            sign = Polynomial.of_terms(self.terms, input_names(None, len(signals))).sign().network
            (root,) = add_instance(builder, sign, signals)
        is_tree = root >> 1 > self.inputs and WrittenTrees(builder.finish({}, ())).sizes[root >> 1] is not None
        return builder.finish({output: root}, [output], trees=[output] if is_tree else [])

    def _only_literal(self) -> int | None:
        """The input or gate that the sign follows, if there is no other term."""
        if self.terms.term_count != 1 or self.terms.degree != 1:
            return None
        (((position,), weight),) = self.terms.largest(1)
        return 2 * (position + 1) + (weight < 0)

    @cached_property
    def _evaluator(self) -> Evaluator:
        nodes = np.arange(self.gates.first, len(self.gates.kinds), dtype=np.int32)
        return evaluator_of(self.gates, 2 * nodes)

    def __reduce__(self) -> tuple[object, ...]:
        return Model, (self.inputs, self.terms, self.gates)  # without the compiled evaluator


def builder_with(inputs: Sequence[str], gates: Iterable[Gate]) -> NetworkBuilder:
    builder = NetworkBuilder()
    for name in inputs:
        builder.add_input(name)
    for gate in gates:
        builder.add(gate)
    return builder


def evaluator_of(gates: Gates, literals: Indices) -> Evaluator:
    netlist, image = Netlist.of(gates).simplified()
    subcircuit = netlist.cone(translate(literals, image))
    return Evaluator(subcircuit, subcircuit.input_positions)
