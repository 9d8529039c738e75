"""Recognises decision trees among the nodes of a network, as it grows."""

from typing import NamedTuple

from .gates import Gate, Kind

# Shared subtrees let the number of leaves double with every node, so counting stops somewhere.
MOST_LEAVES_COUNTED = 2**1000


class TreeSize(NamedTuple):
    depth: int
    leaves: int  # capped at MOST_LEAVES_COUNTED


CONSTANT_TREE, INPUT_TREE = TreeSize(0, 1), TreeSize(1, 2)


def tree_size(gate: Gate, earlier: list[TreeSize | None]) -> TreeSize | None:
    """The size of the tree rooted at `gate`, given that of each earlier node, or None if it is not a tree."""
    if gate.kind != Kind.MUX:
        return None
    test, if_true, if_false = (earlier[operand >> 1] for operand in gate.operands)
    if test is not INPUT_TREE or if_true is None or if_false is None:
        return None
    leaves = min(if_true.leaves + if_false.leaves, MOST_LEAVES_COUNTED)
    return TreeSize(1 + max(if_true.depth, if_false.depth), leaves)
