"""A decision diagram as one array for each variable, which is what the recurrences read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...engine import longest_paths, spread_over_layers
from ...engine.netlist import Indices
from .reduced import ReducedDiagram


@dataclass(frozen=True)
class Diagram:
    """Row u of a layer holds the two children of node u: literals of the next layer, for the variable's being false
    and true. No edge skips a layer, so a node that ignores the variable has the same child twice. The first layer
    has one node, and below the last lies the constant false. No two nodes of a layer are equal or opposite.
    """

    variables: tuple[int, ...]  # only those that the function depends on
    layers: tuple[Indices, ...]
    root: int  # 1 if the function is the negation of the first node

    @staticmethod
    def of(reduced: ReducedDiagram) -> Diagram:
        """A layer's nodes stand in the order in which the layer above names them, however they were numbered."""
        order, levels, children, root = reduced
        used = np.unique(levels[1:]).tolist()
        layers = spread_over_layers(np.ascontiguousarray(levels), children, root, used)
        return Diagram(tuple(order[level] for level in used), layers, root & 1)

    def as_list(self) -> ReducedDiagram:
        """The same nodes in one list. Those that ignore their variable stay, which does no harm to a pass."""
        from_below = [np.zeros((1, 2), np.int32), *reversed(self.layers)]
        widths = list(map(len, from_below))
        starts = np.cumsum([0, 0, *widths]).tolist()
        children = np.concatenate([layer + 2 * start for layer, start in zip(from_below, starts, strict=False)])
        levels = np.repeat(np.arange(len(self.layers), -1, -1, dtype=np.int32), widths)
        return ReducedDiagram(self.variables, levels, children, 2 * (len(children) - 1) + self.root)

    @property
    def size(self) -> int:
        return sum(map(len, self.layers))

    def values(self) -> NDArray[np.bool_]:
        """The truth table over its own variables. The first layer's is the highest bit of a row's number."""
        literals = np.array([self.root])
        for layer in self.layers:
            literals = with_negations(layer)[literals].ravel()
        return np.asarray(literals == 1)

    def heights(self, lengths: Sequence[int]) -> list[int]:
        """For each layer, and for the constant, the longest path down, where testing variable i counts lengths[i]."""
        return longest_paths(self.layers, [lengths[variable] for variable in self.variables])


def with_negations(layer: Indices) -> Indices:
    """The layer with one row for each literal, not for each node."""
    return np.stack([layer, layer ^ 1], axis=1).reshape(-1, 2)
