"""Orders and signs the inputs of functions so that copies of one function, under other names, line up.

This is colour refinement with individualisation, as in programs for graph isomorphism, with no backtracking. Its
result is only a proposal, which `likeness` has to prove. A colour is a 64-bit hash. Input i has two literals, 2i and
its negation 2i + 1, and many functions of as many inputs are coloured at once, one in each row.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..base.threads import checkpoint
from ..engine import refine_by_gates
from ..engine.bits import Words
from ..engine.netlist import Subcircuit

Literals = NDArray[np.intp]
Refinement = Callable[[Words], Words]  # from the literals' colours to a hash of each literal's part in its function

_MOST_ROUNDS = 64


def canonical_literals(refine: Refinement, functions: int, inputs: int) -> tuple[Literals, Words]:
    """For each function, one literal of each input, in order; and a hash that its copies are likely to share."""
    colours = np.ones((functions, 2 * inputs), np.uint64)
    negations = np.arange(2 * inputs) ^ 1
    ties_before = np.full(functions, 2 * inputs)
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        colours = _mixed(colours + refine(colours))
        colours = _mixed(colours + _mixed(colours[:, negations]))
        order = np.argsort(colours, axis=1, kind="stable")
        is_tied = np.diff(np.take_along_axis(colours, order, axis=1), axis=1) == 0
        ties = is_tied.sum(axis=1)
        if not ties.any():
            break
        # Where refining no longer splits anything, the first of the tied literals is singled out.
        stuck = np.flatnonzero((ties > 0) & (ties == ties_before))
        colours[stuck, order[stuck, is_tied[stuck].argmax(axis=1)]] += np.uint64(1)
        ties_before = ties
    pairs = colours.reshape(functions, inputs, 2)
    order = np.argsort(pairs.min(axis=2), axis=1, kind="stable")
    return 2 * order + np.take_along_axis(pairs.argmin(axis=2), order, axis=1), colours.sum(axis=1)


def table_refinement(tables: NDArray[np.bool_]) -> Refinement:
    """A literal is known by the true rows in which it holds, and a row by the colours of its literals."""

    def refine(colours: Words) -> Words:
        inputs = colours.shape[1] // 2
        rows = np.zeros((len(tables), 1), np.uint64)
        for at in range(inputs):
            rows = np.hstack([rows + colours[:, [2 * at + 1]], rows + colours[:, [2 * at]]])
        rows = np.where(tables, _mixed(rows), np.uint64(0))
        parts = np.empty_like(colours)
        for at in reversed(range(inputs)):
            where_false, where_true = np.hsplit(rows, 2)
            parts[:, 2 * at] = where_true.sum(axis=1)
            parts[:, 2 * at + 1] = where_false.sum(axis=1)
            rows = where_false + where_true
        return parts

    return refine


def gate_refinement(subcircuits: Sequence[Subcircuit]) -> Refinement:
    """A literal is known by the gates above it, and a gate by those above and below."""
    netlists = [each.netlist for each in subcircuits]
    return lambda colours: np.stack(list(map(refine_by_gates, netlists, colours)))


def _mixed(words: Words) -> Words:
    """The finaliser of SplitMix64."""
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return words ^ words >> np.uint64(31)
