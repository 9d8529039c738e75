"""The least size and the least average depth of a decision tree, where a table or a closed form gives them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine import CheapestTree
from ..engine.bits import allocate
from ..functions.circuit import Circuit
from ..network.builder import NetworkBuilder
from .composition import Outer, Symmetric, Tabulated

MOST_TABLE_INPUTS = 19  # the search takes 4 * 3**inputs bytes


class TreeCosts(NamedTuple):
    leaves: int
    average_depth: Fraction

    def of(self, for_average: bool) -> int | Fraction:
        return self.average_depth if for_average else self.leaves


class Tree(NamedTuple):
    """A decision tree that may share subtrees. Nodes 0 and 1 are the leaves, and test i is node i + 2."""

    tests: Sequence[Sequence[int]]  # an input's position, and the earlier nodes for its being false and true
    root: int

    def costs(self, inputs: int) -> TreeCosts:
        leaves = [1, 1]
        depths = [0, 0]  # summed over all rows
        for _, if_false, if_true in self.tests:
            leaves.append(leaves[if_false] + leaves[if_true])
            depths.append((1 << inputs) + (depths[if_false] + depths[if_true]) // 2)
        return TreeCosts(leaves[self.root], Fraction(depths[self.root], 1 << inputs))

    def renamed(self, positions: Sequence[int]) -> "Tree":
        return Tree([(positions[at], if_false, if_true) for at, if_false, if_true in self.tests], self.root)


class SharedTests:
    """The tests of a growing tree, in which equal subtrees are one node."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[int, int, int], int] = {}

    def add(self, position: int, if_false: int, if_true: int) -> int:
        if if_false == if_true:
            return if_false
        node = self._nodes.setdefault((position, if_false, if_true), len(self._nodes) + 2)
        require_small_tree(len(self._nodes))
        return node

    def tree(self, root: int) -> Tree:
        return Tree(list(self._nodes), root)


def circuit_of_trees(inputs: Sequence[str], trees: dict[str, Tree]) -> Circuit:
    builder = NetworkBuilder()
    literals = [builder.add_input(name) for name in inputs]
    wires = {}
    for name, tree in trees.items():
        nodes = [0, 1]
        for at, if_false, if_true in tree.tests:
            nodes.append(builder.decision(literals[at], nodes[if_true], nodes[if_false]))
        wires[name] = nodes[tree.root]
    return Circuit(builder.finish(wires, trees, trees=set(wires).difference(inputs)))


def require_small_tree(tests: int) -> None:
    limits.require_at_most(tests, limits.TREE_NODES, "different subtrees")


def affordable_costs(outer: Outer, meter: Meter) -> TreeCosts | None:
    """Both least costs of an outer function of plain inputs. They need not belong to one tree."""
    arity = outer.arity
    if isinstance(outer, Symmetric):
        return _symmetric_costs(outer) if meter.try_spend(arity * (2000 + arity)) else None
    if not affords_table(arity, meter.left):
        return None
    meter.spend(table_work(arity))
    smallest, shallowest = (table_tree(outer, for_average).costs(arity) for for_average in (False, True))
    return TreeCosts(smallest.leaves, shallowest.average_depth)


def affords_table(inputs: int, work: int) -> bool:
    return inputs <= MOST_TABLE_INPUTS and table_work(inputs) <= work


def table_work(inputs: int) -> int:
    return 2 * inputs * int(3**inputs)


def table_tree(outer: Tabulated, for_average: bool) -> Tree:
    scratch = allocate((3**outer.arity,), np.int32, "the search for the best tree")
    tests = CheapestTree(outer.values, outer.arity, for_average, scratch, checkpoint).nodes.tolist()
    return Tree(tests, len(tests) + 1)


def _symmetric_costs(outer: Symmetric) -> TreeCosts:
    """All inputs are alike, so every order of asking them is best.

    A run of counts is settled once its least number of ones and its least number of zeros have both been seen.
    """
    arity = outer.arity
    if not arity:
        return TreeCosts(1, Fraction(0))
    leaves = 0
    depths = 0  # summed over all rows
    ones = 0
    zeros = arity
    orders = 1  # of so many ones and zeros: a binomial coefficient, which is cheaper to update than to compute
    for first, last in outer.runs():
        while zeros > arity - last:
            orders = orders * zeros // (ones + zeros)
            zeros -= 1
        while ones < first:
            ones += 1
            orders = orders * (ones + zeros) // ones
        for depth, count in chain(_leaves(ones, zeros, orders, arity), _leaves(zeros, ones, orders, arity)):
            leaves += count
            depths += count * depth << arity - depth
    return TreeCosts(leaves, Fraction(depths, 1 << arity))


def _leaves(awaited: int, others: int, orders: int, arity: int) -> Iterator[tuple[int, int]]:
    """The paths that end on the last of the `awaited` values, after at least so many `others`, by their depth."""
    if not awaited:
        return
    count = orders * awaited // (awaited + others)
    for depth in range(awaited + others, arity + 1):
        checkpoint()
        yield depth, count
        count = count * depth // (depth - awaited + 1)


def symmetric_tree(outer: Symmetric) -> Tree:
    tests = SharedTests()
    by_count: list[int] = outer.values.tolist()
    for at in reversed(range(outer.arity)):
        checkpoint()
        if outer.negated[at]:
            by_count = [tests.add(at, more, fewer) for fewer, more in pairwise(by_count)]
        else:
            by_count = [tests.add(at, fewer, more) for fewer, more in pairwise(by_count)]
    return tests.tree(by_count[0])


def read_once_dnf_costs(widths: Sequence[int]) -> TreeCosts:
    """Settling one term at a time, the narrowest first, is best for both costs."""
    false_leaves = 1
    true_leaves = 0
    for width in sorted(widths):
        true_leaves += false_leaves
        false_leaves *= width
    depths = 0  # summed over the rows of the wider terms
    inputs = 0
    for width in sorted(widths, reverse=True):
        checkpoint()
        depths = ((1 << width) - 1) * ((2 << inputs) + depths)
        inputs += width
    return TreeCosts(false_leaves + true_leaves, Fraction(depths, 1 << inputs))
