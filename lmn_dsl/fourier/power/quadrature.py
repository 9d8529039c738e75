"""Shapley values from a decision diagram, by Owen's formula: a Shapley value is an integral over a common bias."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from ...base.enclosure import ROUNDOFF, Enclosure
from ...base.threads import checkpoint
from ...engine.evaluator import table_of
from ...engine.terms import Reals
from .. import marginals
from ..marginals import Curves, Marginals
from ..parts.base import Part
from ..parts.diagram import DiagramPart
from ..parts.fold import fold
from ..votes import Vote

_CELLS_PER_PASS = 1 << 22
_WORK_PER_CELL = 60
_ROUNDINGS_PER_INPUT = 64


def leaf_marginals(part: Part) -> Marginals:
    """Of a part that is no diagram."""
    if part.source == "expansion":
        return marginals.of_terms(part.terms(part.inputs), part.inputs)
    assert part.gates is not None
    vote = Vote.of(part.gates)
    counted = vote.marginals(0) if vote else None
    if counted is not None:
        return counted
    return marginals.of_table(table_of(part.gates), part.inputs)


def diagram_shapley(part: DiagramPart, most_work: int) -> list[Enclosure] | None:
    """A derivative is a polynomial in the bias, so Gauss–Legendre quadrature is exact but for rounding."""
    from scipy.special import roots_legendre  # slow to import

    count = part.inputs // 2 + 1
    cells = part.nodes + part.inputs
    if _WORK_PER_CELL * cells * count > most_work:
        return None
    points, weights = roots_legendre(count)
    totals = np.zeros(part.inputs)
    marginals_of = cache(leaf_marginals)
    step = max(_CELLS_PER_PASS // cells, 1)
    for first in range(0, count, step):
        _, derivatives = _curves(part, (1 + points[first : first + step]) / 2, marginals_of)
        totals += derivatives @ weights[first : first + step] / 2
    error = _ROUNDINGS_PER_INPUT * ROUNDOFF * part.inputs
    is_read = np.zeros(part.inputs, np.bool_)
    for child in part.composite.children:
        is_read[child.positions] = True
    return [
        Enclosure.around(total, error * read) for total, read in zip(totals.tolist(), is_read.tolist(), strict=True)
    ]


def _curves(part: Part, biases: Reals, marginals_of: Callable[[Part], Marginals]) -> Curves:
    return fold(part, lambda leaf: marginals_of(leaf).curves(biases), _diagram_curves)


def _diagram_curves(part: DiagramPart, of_children: Iterator[Curves]) -> Curves:
    """One pass up for the nodes' means, and one down for the chances of reaching them."""
    diagram = part.composite.diagram
    inner = list(of_children)
    count = len(inner[0].chance_true)
    means = np.ones((1, count))
    slopes = []
    for layer, own in zip(reversed(diagram.layers), reversed(inner), strict=True):
        checkpoint()
        below = means[layer >> 1] * (1 - 2 * (layer & 1))[:, :, None]
        slopes.append(below[:, 0] - below[:, 1])
        means = below[:, 0] - own.chance_true * slopes[-1]
    sign = 1 - 2 * diagram.root
    reach = np.full((1, count), float(sign))  # signed, since an edge may negate
    derivatives = np.zeros((part.inputs, count))
    for layer, child, own, slope in zip(diagram.layers, part.composite.children, inner, reversed(slopes), strict=True):
        checkpoint()
        derivatives[child.positions] = own.derivatives * (reach * slope).sum(axis=0) / 2
        chances = np.stack([1 - own.chance_true, own.chance_true])
        passed_on = reach[:, None] * chances * (1 - 2 * (layer & 1))[:, :, None]
        places = (layer >> 1).astype(np.intp)[:, :, None] * count + np.arange(count)
        reach = np.bincount(places.ravel(), passed_on.ravel()).reshape(-1, count)
    return Curves((1 - sign * means[0]) / 2, derivatives)
