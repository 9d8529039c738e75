"""A decision tree as a sum over its paths."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..base import limits
from ..base.errors import ArgumentError
from ..engine.sets import all_sets
from ..engine.terms import Level, Terms
from ..functions.circuit import Circuit, as_circuit
from ..functions.polynomial import Polynomial
from ..network.structure import unmet


@dataclass(frozen=True)
class Path:
    """A decision tree's path from the root to a leaf.

    Attributes
    ----------
    tests : mapping of str to int
        The bit that each tested input has, from the root down.
    value : int
        The leaf's bit.

    Examples
    --------
    >>> path = lmn.tree_paths(lmn.parse("input a, b  output f = if a then b else false"))[-1]
    >>> path.tests, path.value, path.probability
    ({'a': 1, 'b': 1}, 1, 0.25)
    """

    tests: Mapping[str, int]
    value: int
    _inputs: tuple[str, ...] = field(repr=False, compare=False)
    _positions: tuple[int, ...] = field(repr=False, compare=False)

    @property
    def probability(self) -> float:
        """That an input of fair coins takes this path."""
        return 0.5 ** len(self.tests)

    @property
    def polynomial(self) -> Polynomial:
        """The leaf's ±1 label times the path's indicator. Over all paths, these add up to the function."""
        length = len(self.tests)
        bits = np.array(list(self.tests.values()), np.int64)
        limits.require_at_most(1 << length, limits.TERMS, "terms of a polynomial")
        levels = (Level(sets, (-1.0) ** (bits[sets].sum(axis=1) + self.value)) for sets in all_sets(length, length))
        terms = Terms(tuple(levels), 1 << length).renumbered(np.array(self._positions, np.int32))
        return Polynomial.of_terms(terms, self._inputs)


def tree_paths(f: Circuit) -> tuple[Path, ...]:
    """The paths of a decision tree as written.

    Parameters
    ----------
    f : Circuit
        A decision tree with one output. `optimal_tree` makes one from any function.

    Returns
    -------
    tuple of Path
        False branches come first. A repeated test has only its possible branch.

    Raises
    ------
    ArgumentError
        If the circuit is no decision tree.
    LimitError
        If it has too many paths to list.

    Examples
    --------
    >>> tree = lmn.parse("input a, b  output f = if a then b else false")
    >>> [(path.tests, path.value) for path in lmn.tree_paths(tree)]
    [({'a': 0}, 0), ({'a': 1, 'b': 0}, 0), ({'a': 1, 'b': 1}, 1)]
    """
    f = as_circuit(f)
    kind = f.structure.circuit_class
    network = f.network
    if not kind.tree:
        raise ArgumentError(f"listing paths: {unmet('a decision tree', kind)}; optimal_tree(f) makes one")
    view = f.classifier.and_or
    paths = []
    for answers, value in view.trees.paths(view.unbuffered(network.outputs[f.outputs[0]])):
        bits = {(literal >> 1) - 1: 1 - (literal & 1) for literal in answers}
        tests = {network.inputs[position]: bit for position, bit in bits.items()}
        paths.append(Path(tests, value, network.inputs, tuple(bits)))
    return tuple(paths)
