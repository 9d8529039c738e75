"""Exact power indices of real functions that are sums: of parities, or of the leaves of trees."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from ...base.enclosure import ROUNDOFF, Enclosure
from ...base.threads import checkpoint
from ...engine.terms import WHOLE, Reals, Terms
from ...engine.trees import Trees
from ..marginals import Index
from ..parts.base import Members

_ROUNDINGS = 8  # of a share, beside two for each decision on the way to a leaf


def of_terms(terms: Terms, inputs: int, index: Index, order: int) -> dict[Members, Enclosure]:
    """At the bias q, a term of k inputs gives (-2)^order (1 - 2q)^(k - order) to each set of `order` among them."""
    last = order if index == "banzhaf" else terms.degree
    values: dict[Members, Enclosure] = {}
    for sets, weights in terms.levels[order : last + 1 : 2]:  # the odd powers integrate to 0
        share = Fraction((-2) ** order, (sets.shape[1] - order + 1) * terms.scale)
        sums = np.zeros((3, inputs**order))
        for own in combinations(range(sets.shape[1]), order):
            checkpoint()
            places = np.ravel_multi_index(tuple(sets[:, own].T), (inputs,) * order)
            np.add.at(sums[0], places, weights)
            np.add.at(sums[1], places, np.abs(weights))
            np.add.at(sums[2], places, 1.0)
        for members, total in _enclosed(sums, inputs, order, _ROUNDINGS, terms.is_rational).items():
            values[members] = values.get(members, Enclosure()) + total * share
    return values


def of_trees(trees: Trees, divisor: int, inputs: int, index: Index, order: int) -> dict[Members, Enclosure]:
    sums = np.zeros((3, inputs**order))
    deepest = trees.add_leaf_shares(inputs, order, index == "banzhaf", sums)
    sums[:2] /= divisor
    return _enclosed(sums, inputs, order, _ROUNDINGS + 2 * deepest, is_whole=False)


def _enclosed(sums: Reals, inputs: int, order: int, roundings: int, is_whole: bool) -> dict[Members, Enclosure]:
    """From the sum of each set's shares, that of their magnitudes, and their number. A share had so many roundings."""
    values: dict[Members, Enclosure] = {}
    places = np.flatnonzero(sums[1])
    for place, (total, magnitudes, additions) in zip(places.tolist(), sums[:, places].T.tolist(), strict=True):
        members = divmod(place, inputs) if order == 2 else (place,)
        if is_whole and magnitudes < WHOLE:
            values[members] = Enclosure(Fraction(total))
        else:
            values[members] = Enclosure.around(total, magnitudes * ROUNDOFF * (roundings + additions))
    return values
