"""What every learner's result is made of: a polynomial in the inputs and in gates over them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.caching import cached_property
from ..base.names import input_names
from ..engine.bits import Bytes, Words, counting_examples, words_for
from ..engine.evaluator import Evaluator
from ..engine.netlist import Indices, Netlist, translate
from ..engine.terms import Reals, Terms, evaluate_totals
from ..functions.polynomial import Polynomial
from ..network.builder import NetworkBuilder
from ..network.gates import Gates, Network
from ..network.instances import add_instance
from ..network.trees import WrittenTrees

_NO_GATES = NetworkBuilder().finish({}, ()).gates
_ROWS_PER_CHUNK = 1 << 12
_MOST_INPUTS_SEARCHED_FOR_TIES = 16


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

    @cached_property
    def inputs_read(self) -> list[int]:
        operands = (self.gates.operands >> 1) - 1
        positions = np.concatenate([operands, *(level.sets.ravel() for level in self.terms.levels)])
        return list(np.unique(positions[(positions >= 0) & (positions < self.inputs)]).tolist())

    def table(self) -> Reals:
        """The `totals` on all assignments to the inputs that it reads."""
        read = self.inputs_read
        rows = 1 << len(read)
        step = min(rows, _ROWS_PER_CHUNK)
        columns = np.zeros((self.inputs, words_for(step)), np.uint64)
        values = np.empty(rows)
        for first in range(0, rows, step):
            columns[read] = counting_examples(len(read), first, step)
            values[first : first + step] = self.totals(columns)[:step]
        return values

    def negation(self) -> Model:
        """Of a Boolean model. A value of 0 is false, so where that may occur, the least step makes it negative."""
        terms = self.terms.negated()
        if self._may_tie():
            step = 1.0 if terms.is_rational else math.ulp(np.abs(terms.weights).sum())
            constant = Terms.of_rows(np.zeros((1, 0), np.int32), np.array([-step]), terms.scale, terms.is_rational)
            terms = Terms.total([terms, constant])
        return replace(self, terms=terms)

    def _may_tie(self) -> bool:
        if np.count_nonzero(self.terms.weights) == 1:
            return False
        return len(self.inputs_read) > _MOST_INPUTS_SEARCHED_FOR_TIES or not self.table().all()

    def network(self, inputs: Sequence[str], output: str) -> Network:
        """The circuit that is true where the value is negative."""
        builder = NetworkBuilder(inputs, self.gates)
        signals = list(range(2, 2 * len(builder.nodes), 2))
        root = self._only_literal()
        if root is None:
            sign = Polynomial.of_terms(self.terms, input_names(None, len(signals))).sign().network
            (root,) = add_instance(sign, builder, signals)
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


def evaluator_of(gates: Gates, literals: Indices) -> Evaluator:
    netlist, image = Netlist.of(gates).simplified()
    subcircuit = netlist.cone(translate(literals, image))
    return Evaluator(subcircuit, subcircuit.input_positions)
