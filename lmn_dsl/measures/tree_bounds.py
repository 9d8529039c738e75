"""Lower bounds on the size and the average depth of a composition's decision trees."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..base.meter import Meter
from .composition import Composition, Outer, Symmetric, Tabulated
from .tree_rules import affordable_costs

_ONE_EACH = (1, 1)


def fewest_leaves(composition: Composition, work: int) -> int:
    """The weight of a fractional fooling set: the points get weights so that no leaf can cover more than 1."""
    if not composition.top.children:
        return 1
    meter = Meter(work)

    def compose(outer: Outer, parts: list[tuple[int, int]]) -> tuple[int, int]:
        """The weight on the false points, and that on the true ones."""
        if isinstance(outer, Symmetric) and len(outer.runs()) == 2:
            return _threshold_weights(outer, parts)
        least = max(map(min, parts))  # a restriction leaves any part, or its negation
        sizes = _certificate_sizes(outer, meter)
        if sizes is None:
            return least, least
        # A leaf that covers a point with a certificate of size c has at most 2**(arity - c) points.
        if_false, if_true = (int((1 << sizes[outer.values == value]).sum()) >> outer.arity for value in (0, 1))
        return max(if_false, least), max(if_true, least)

    return sum(composition.solve(_ONE_EACH, compose)[composition.root])


def least_average_depth(composition: Composition, influences: Sequence[Fraction], work: int) -> Fraction:
    """Wherever the other inputs let a module decide, a tree must compute that module.

    `influences` are lower bounds on those of the inputs. An input's is its module's times its own within the module.
    """
    meter = Meter(work)

    @cache
    def depth_per_influence(outer: Outer) -> Fraction:
        costs = affordable_costs(outer, meter)
        sizes = None if costs else _certificate_sizes(outer, meter)
        mean_certificate = Fraction(0) if sizes is None else Fraction(int(sizes.sum()), len(sizes))
        return (costs.average_depth if costs else mean_certificate) / _first_influence(outer)

    total = Fraction(0)
    for outer, children in composition.gates.values():
        own = [influences[child - 1] for child in children if child <= composition.inputs]
        if own and len(own) == len(children):
            total += max(own[0] * depth_per_influence(outer), sum(own, Fraction(0)))
        else:
            total += sum(own)
    return total


def _first_influence(outer: Outer) -> Fraction:
    if isinstance(outer, Tabulated):
        changes = int(np.count_nonzero(outer.values[::2] != outer.values[1::2]))
    else:
        changes = sum(math.comb(outer.arity - 1, last) for _, last in outer.runs()[:-1])
    return Fraction(changes, 1 << outer.arity - 1)


def _certificate_sizes(outer: Outer, meter: Meter) -> NDArray[np.int64] | None:
    if isinstance(outer, Symmetric):
        return None
    sizes, work = outer.certificates(np.ones((outer.arity, 2), np.int32), meter.left)
    meter.charge(work)
    return None if sizes is None else sizes.astype(np.int64)


def _threshold_weights(outer: Symmetric, parts: list[tuple[int, int]]) -> tuple[int, int]:
    """Next to the threshold, two points share a leaf only if the same parts are true at both."""
    literals = outer.by_literal(parts)
    threshold, _ = outer.runs()[1]
    below = _subset_products([part[0] for part in literals], outer.arity - threshold + 1)
    above = _subset_products([part[1] for part in literals], threshold)
    return (above, below) if outer.values[0] else (below, above)


def _subset_products(numbers: list[int], size: int) -> int:
    """At most the sum of the products of all subsets of this size: just those that have the size - 1 largest."""
    numbers = sorted(numbers, reverse=True)
    return math.prod(numbers[: size - 1]) * sum(numbers[size - 1 :])
