"""Recognises decision trees among the nodes of a network, and lists their paths."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.caching import cached_property
from .gates import FALSE, TRUE, Gate, Kind, Network

# Shared subtrees let the number of leaves double with every node, so counting stops somewhere.
MOST_LEAVES_COUNTED = 2**1000


class TreeSize(NamedTuple):
    """The size of a decision tree as written.

    Attributes
    ----------
    depth : int
        The most tests on a path.
    leaves : int
        With shared subtrees counted each time. Counting stops at 2**1000.

    Examples
    --------
    >>> lmn.parse("input a, b  output f = if a then b else 0").structure.circuit_class.tree
    TreeSize(depth=2, leaves=3)
    """

    depth: int
    leaves: int


CONSTANT_TREE = TreeSize(0, 1)
INPUT_TREE = TreeSize(1, 2)


def tree_size(gate: Gate, earlier: list[TreeSize | None]) -> TreeSize | None:
    """The size of the tree rooted at `gate`, given that of each earlier node, or None if it is not a tree."""
    if gate.kind != Kind.MUX:
        return None
    test, if_true, if_false = (earlier[operand >> 1] for operand in gate.operands)
    if test is not INPUT_TREE or if_true is None or if_false is None:
        return None
    leaves = min(if_true.leaves + if_false.leaves, MOST_LEAVES_COUNTED)
    return TreeSize(1 + max(if_true.depth, if_false.depth), leaves)


class WrittenTrees:
    """The decision trees of one network. Methods take the literal of a tree."""

    def __init__(self, network: Network) -> None:
        self._network = network

    @cached_property
    def sizes(self) -> list[TreeSize | None]:
        """For each node, the size of its tree, or None if it is not one."""
        sizes: list[TreeSize | None] = [CONSTANT_TREE, *[INPUT_TREE] * len(self._network.inputs)]
        sizes += [None] * len(self._network.gates)
        for node in np.flatnonzero(self._network.gates.kinds == Kind.MUX).tolist():
            sizes[node] = tree_size(self._network.gate(node), sizes)
        return sizes

    def paths(self, literal: int) -> Iterator[tuple[tuple[int, ...], int]]:
        """The input literals that hold along each path, and its value. False branches come first.

        A repeated test has only its possible branch.
        """
        size = self.sizes[literal >> 1]
        assert size is not None
        limits.require_at_most(size.leaves, limits.PATHS, "paths of a tree")
        limits.require_at_most(size.leaves * size.depth, limits.OPERANDS, "tests on all paths of a tree")
        pending: list[tuple[int, tuple[int, ...]]] = [(literal, ())]
        while pending:
            literal, answers = pending.pop()
            if literal <= TRUE:
                yield answers, literal
                continue
            test, if_true, if_false = self._decision(literal >> 1)
            for answer in (test & ~1, test | 1):  # the input is true, then false; the stack reverses them
                if answer ^ 1 not in answers:
                    branch = if_true if answer == test else if_false
                    pending.append((branch ^ (literal & 1), answers if answer in answers else (*answers, answer)))

    def _decision(self, node: int) -> tuple[int, ...]:
        if node < self._network.first_gate:
            return 2 * node, TRUE, FALSE
        return self._network.gate(node).operands

    @cached_property
    def true_leaves(self) -> dict[int, int]:
        """For each literal, the paths on which it is true, up to MOST_LEAVES_COUNTED."""
        counts = {FALSE: 0, TRUE: 1}
        for node, size in enumerate(self.sizes):
            if node and size is not None:
                _, if_true, if_false = self._decision(node)
                for negated in (0, 1):
                    total = counts[if_true ^ negated] + counts[if_false ^ negated]
                    counts[2 * node + negated] = min(total, MOST_LEAVES_COUNTED)
        return counts
