"""A sum of decision trees over numbered inputs, as the arrays that the kernel reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.caching import cached_property
from ..base.enclosure import ROUNDOFF
from ..base.threads import checkpoint, for_each
from ._kernels.trees import add_leaf_shares, add_trees
from .bits import Bytes, allocate
from .netlist import Indices
from .terms import ABSENT, Reals, Terms

_ROWS_PER_TASK = 1 << 11  # so many stay in cache while all trees pass
_NODES_PER_TASK = 1 << 16


class Paths(NamedTuple):
    """The nodes at one depth of all trees, each with the way to it."""

    nodes: Indices
    is_leaf: NDArray[np.bool_]
    tests: Indices  # a row for each node: the inputs asked on the way, none of them twice
    answers: Bytes


@dataclass(frozen=True, eq=False)
class Trees:
    """Node u asks input tests[u], and goes on to children[u, answer]. A leaf is its own child, and has values[u]."""

    roots: Indices
    tests: Indices
    children: Indices
    values: Reals

    @staticmethod
    def of_nodes(
        sizes: Sequence[int], tests: ArrayLike, if_zero: ArrayLike, if_one: ArrayLike, values: ArrayLike
    ) -> Trees:
        """From an entry for each node of one tree after another, and the number of nodes that each tree has.

        A tree numbers its own nodes, with 0 for its root. A leaf has a negative `if_zero`.
        """
        roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
        is_leaf = np.asarray(if_zero) < 0
        children = np.column_stack([if_zero, if_one]).astype(np.int32) + roots.repeat(sizes)[:, None]
        children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
        asked = np.where(is_leaf, 0, tests).astype(np.int32)
        return Trees(roots, asked, children, np.where(is_leaf, values, 0).astype(np.float64))

    @staticmethod
    def constant(value: float) -> Trees:
        return Trees.of_nodes([1], [0], [-1], [-1], [value])

    @staticmethod
    def joined(sums: Sequence[Trees]) -> Trees:
        """The sum of one or more. Their values are added in this order."""
        starts = np.cumsum([0, *(len(each.tests) for each in sums)]).tolist()
        return Trees(
            np.concatenate([each.roots + start for each, start in zip(sums, starts, strict=False)]),
            np.concatenate([each.tests for each in sums]),
            np.concatenate([each.children + start for each, start in zip(sums, starts, strict=False)]),
            np.concatenate([each.values for each in sums]),
        )

    @cached_property
    def is_leaf(self) -> NDArray[np.bool_]:
        return np.asarray(self.children[:, 0] == np.arange(len(self.tests)))

    @cached_property
    def steps(self) -> int:
        """About how many nodes a row passes in all trees."""
        return len(self.roots) * (len(self.tests) // len(self.roots)).bit_length()

    def evaluate(self, rows: Bytes) -> Reals:
        totals = allocate((len(rows),), np.float64, "the values")
        totals.fill(0)

        def evaluate_chunk(first: int) -> None:
            chunk = slice(first, first + _ROWS_PER_TASK)
            add_trees(rows[chunk], self.roots, self.tests, self.children, self.values, totals[chunk])

        for_each(evaluate_chunk, range(0, len(rows), _ROWS_PER_TASK))
        return totals

    def add_leaf_shares(self, inputs: int, order: int, is_fair: bool, sums: Reals) -> int:
        """The kernel of this name, for all trees."""
        step = _NODES_PER_TASK * len(self.roots) // len(self.tests) + 1
        deepest = 0
        for first in range(0, len(self.roots), step):
            checkpoint()
            roots = self.roots[first : first + step]
            depth = add_leaf_shares(roots, self.tests, self.children, self.values, inputs, order, is_fair, sums)
            deepest = max(deepest, depth)
        return deepest

    def _paths(self) -> Iterator[Paths]:
        """From the roots down. The children of a depth's decision number k are entries 2k and 2k + 1 of the next."""
        nodes = self.roots
        tests = np.empty((len(nodes), 0), np.int32)
        answers = np.empty((len(nodes), 0), np.uint8)
        while len(nodes):
            checkpoint()
            nodes = self._past_repeated_tests(nodes, tests, answers)
            is_leaf = self.is_leaf[nodes]
            yield Paths(nodes, is_leaf, tests, answers)
            decisions = nodes[~is_leaf]
            tests = np.column_stack([tests[~is_leaf], self.tests[decisions]]).repeat(2, axis=0)
            last_answers = np.tile(np.array([0, 1], np.uint8), len(decisions))
            answers = np.column_stack([answers[~is_leaf].repeat(2, axis=0), last_answers])
            nodes = self.children[decisions].ravel()

    def expansion_size(self) -> int:
        """The numbers that `terms` writes down before it adds up equal sets."""
        return sum(int((~each.is_leaf).sum()) * (depth + 1) << depth for depth, each in enumerate(self._paths()))

    def terms(self) -> Terms:
        """The Fourier expansion.

        A tree is its mean plus, for each decision, the indicator of reaching it, times the input that it asks, times
        half the difference of its children's means. That indicator is a sum over all subsets of the path.
        """
        pieces = []
        means_below = np.empty(0)
        for nodes, is_leaf, tests, answers in reversed(list(self._paths())):
            if_zero, if_one = means_below.reshape(-1, 2).T
            depth = tests.shape[1]
            if len(if_zero):
                weights = np.ldexp(if_zero - if_one, -depth - 1)
                sets, signed = _subsets_of(tests[~is_leaf], answers[~is_leaf], weights)
                asked = self.tests[nodes[~is_leaf]].repeat(1 << depth)
                pieces.append(Terms.of_rows(np.column_stack([sets, asked]), signed, 1, is_rational=False))
            means_below = self.values[nodes]
            means_below[~is_leaf] = (if_zero + if_one) / 2
        pieces.append(Terms.of_rows(np.empty((len(means_below), 0), np.int32), means_below, 1, is_rational=False))
        # Where the trees cancel, what is left is the rounding of their means.
        largest = float(np.abs(self.values).max())
        total = Terms.total(pieces)
        return total.selected([np.abs(level.weights) > ROUNDOFF * largest for level in total.levels])

    def _past_repeated_tests(self, nodes: Indices, tests: Indices, answers: Bytes) -> Indices:
        """A node that asks what its path has answered already stands for one of its children."""
        while True:
            rows, columns = np.nonzero((tests == self.tests[nodes, None]) & ~self.is_leaf[nodes, None])
            if not len(rows):
                return nodes
            nodes = nodes.copy()
            nodes[rows] = self.children[nodes[rows], answers[rows, columns]]


def _subsets_of(tests: Indices, answers: Bytes, weights: Reals) -> tuple[Indices, Reals]:
    """Each path's 2^k subsets, padded with ABSENT, and its weight times the parity of its answers on each."""
    count, size = tests.shape
    signed = weights[:, None]
    for answer in answers.T:
        signed = np.hstack([signed, np.where(answer[:, None], -signed, signed)])
    is_member = np.arange(1 << size)[:, None] >> np.arange(size) & 1
    return np.where(is_member, tests[:, None, :], np.int32(ABSENT)).reshape(count << size, size), signed.ravel()
