"""An AND/OR circuit as the theorems see it: negations pushed to the inputs, like gates merged, layers filled.

A decision tree of depth w is a DNF of width w, with a term for each true leaf, and a CNF, with a clause for each
false one. So a tree under an AND or an OR adds just one layer: it takes the form whose top gate merges with its reader.
"""

from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.caching import cached_property
from ..base.threads import checkpoint
from .gates import Kind, Network, image_of
from .trees import MOST_LEAVES_COUNTED, WrittenTrees

_DUAL = {Kind.AND: Kind.OR, Kind.OR: Kind.AND}
_ACTS_AS: dict[int, tuple[Kind, Kind]] = {kind: (kind, dual) for kind, dual in _DUAL.items()}  # plain, and negated


class LayeredForm(NamedTuple):
    """Alternating layers of AND and OR over literals, in which every wire goes to the very next layer.

    Attributes
    ----------
    depth : int
        The layers of gates, at least 2.
    size : int
        All gates, with the output's and those of one operand that fill gaps.
    bottom_fan_in : int
        The most operands of a gate in the lowest layer.

    Examples
    --------
    >>> lmn.parse("input a, b, c  output f = a & b | c").layered_form
    LayeredForm(depth=2, size=3, bottom_fan_in=2)
    """

    depth: int
    size: int
    bottom_fan_in: int


class AndOrView:
    """Methods take literals whose cones have no gates but AND, OR and decision trees."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.trees = WrittenTrees(network)

    def unbuffered(self, literal: int) -> int:
        """The literal left after skipping AND and OR gates of one operand."""
        return image_of(literal, self._unbuffered)

    def acts_as(self, literal: int) -> Kind | None:
        """AND or OR, for such a gate once its negation is pushed down. None for any other literal."""
        kinds = _ACTS_AS.get(self._network.gates.kinds.item(literal >> 1))
        return kinds[literal & 1] if kinds else None

    def layers(self, literal: int) -> int:
        return self._layers[literal >> 1]

    def merged_operands(self, literal: int) -> list[int]:
        """The distinct operands, in the order written, with like gates opened up. An input is its own operand."""
        kind = self.acts_as(literal)
        pending = [literal]
        seen = set()
        merged = []
        while pending:
            operand = pending.pop()
            if operand in seen:
                continue
            seen.add(operand)
            if kind is not None and self.acts_as(operand) == kind:
                pending += reversed(self._operands(operand))
            else:
                merged.append(operand)
        return merged

    def width_and_terms(self, output: int) -> tuple[int, int]:
        """The width of a DNF or a CNF and its number of terms or clauses, without listing the paths of its trees."""
        top_kind = self.acts_as(output)
        width = 0
        terms = 0
        for operand in self.merged_operands(output):
            if tree_depth := self._tree_depth(operand):
                width = max(width, tree_depth)
                terms += self._paths_under(top_kind, operand)
            else:
                inputs = {literal >> 1 for literal in self.merged_operands(operand)} - {0}
                width = max(width, len(inputs))
                terms += 1
        return width, min(terms, MOST_LEAVES_COUNTED)

    def terms(self, output: int) -> list[tuple[int, ...]]:
        """The literals of each term of a DNF or a tree, in the order written. For a CNF, pass its negation."""
        terms = []
        literals = 0
        for operand in self.merged_operands(output):
            if self._tree_depth(operand):
                found = [answers for answers, value in self.trees.paths(operand) if value]
            else:
                found = [tuple(self.merged_operands(operand))]
            literals += sum(map(len, found))
            limits.require_at_most(literals, limits.OPERANDS, "literals in all terms")
            terms += found
        return terms

    def layered_form(self, output: int) -> LayeredForm | None:
        """Each gate sits as low as its kind allows, and a signal that skips layers gets one chain of fillers.

        None if its trees have too many leaves to count.
        """
        depth = max(self.layers(output), 2)
        top_kind = self.acts_as(output)
        assert top_kind is not None

        def kind_of(layer: int) -> Kind:
            return top_kind if (depth - layer) % 2 == 0 else _DUAL[top_kind]

        def layer_of(gate: int) -> int:
            lowest = self.layers(gate)
            return lowest if self.acts_as(gate) == kind_of(lowest) else lowest + 1

        highest_reader = {output: depth + 1}
        pending = [output]
        bottom_fan_in = 1
        while pending:
            checkpoint()
            gate = pending.pop()
            layer = layer_of(gate)
            operands = self.merged_operands(gate)
            if layer == 1:
                bottom_fan_in = max(bottom_fan_in, len(operands))
            for operand in operands:
                if operand not in highest_reader and self.acts_as(operand):
                    pending.append(operand)
                highest_reader[operand] = max(highest_reader.get(operand, 0), layer)

        size = 0
        for signal, reader in highest_reader.items():
            if self.acts_as(signal):
                size += reader - layer_of(signal)  # the gate and its fillers
            elif tree_depth := self._tree_depth(signal):
                bottom_fan_in = max(bottom_fan_in, tree_depth)
                # Its paths are in layer 1. With none, an unsatisfiable term stands in.
                size += max(self._paths_under(kind_of(2), signal), 1) + reader - 2
            else:
                size += reader - 1
        return LayeredForm(depth, size, bottom_fan_in) if size < MOST_LEAVES_COUNTED else None

    def _tree_depth(self, literal: int) -> int:
        """That of a tree with decision nodes, and 0 for any other literal."""
        if literal >> 1 < self._network.first_gate:
            return 0
        size = self.trees.sizes[literal >> 1]
        return size.depth if size else 0

    def _paths_under(self, reader: Kind | None, tree: int) -> int:
        """The terms that a tree gives an OR, or the clauses that it gives an AND."""
        return self.trees.true_leaves[tree if reader == Kind.OR else tree ^ 1]

    def _operands(self, literal: int) -> list[int]:
        negated = literal & 1
        gates = self._network.gates
        operands = gates.operands[gates.starts.item(literal >> 1) : gates.starts.item((literal >> 1) + 1)]
        return [self.unbuffered(operand ^ negated) for operand in operands.tolist()]

    @cached_property
    def _unbuffered(self) -> list[int]:
        gates = self._network.gates
        literals = list(range(0, 2 * self._network.node_count, 2))
        buffers = np.flatnonzero(np.isin(gates.kinds, list(_DUAL)) & (np.diff(gates.starts) == 1))
        for node, operand in zip(buffers.tolist(), gates.operands[gates.starts[buffers]].tolist(), strict=True):
            literals[node] = image_of(operand, literals)
        return literals

    @cached_property
    def _layers(self) -> list[int]:
        gates = self._network.gates
        operands = np.array(self._unbuffered)[gates.operands >> 1] ^ gates.operands & 1
        kinds = gates.kinds[operands >> 1]
        is_same_kind = kinds == np.repeat(gates.kinds, np.diff(gates.starts))
        merges = np.isin(kinds, list(_DUAL)) & (is_same_kind != operands & 1)  # a negation swaps AND and OR
        operand_nodes = (operands >> 1).tolist()
        added_layers = (~merges).tolist()
        starts = gates.starts.tolist()
        layers = [0] * gates.first + [1] * len(gates)  # 1 for a tree's paths
        for node in np.flatnonzero(np.isin(gates.kinds, list(_DUAL))).tolist():
            for at in range(starts[node], starts[node + 1]):
                layer = layers[operand_nodes[at]] + added_layers[at]
                if layer > layers[node]:
                    layers[node] = layer
        return layers
