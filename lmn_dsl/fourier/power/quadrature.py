"""Shapley values from a decision diagram, by Owen's formula: a Shapley value is an integral over a common bias."""

import numpy as np

from ...base.enclosure import ROUNDOFF, Enclosure
from ...base.threads import checkpoint
from ...engine.evaluator import table_of
from ...engine.terms import Reals
from ..parts.base import Part
from ..parts.diagram import DiagramPart
from . import marginals
from .marginals import Marginals
from .votes import Vote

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
    leaves: dict[Part, Marginals] = {}
    step = max(_CELLS_PER_PASS // cells, 1)
    for first in range(0, count, step):
        _, derivatives = _Curves((1 + points[first : first + step]) / 2, leaves).of(part)
        totals += derivatives @ weights[first : first + step] / 2
    error = _ROUNDINGS_PER_INPUT * ROUNDOFF * part.inputs
    is_read = np.zeros(part.inputs, np.bool_)
    for child in part.composite.children:
        is_read[child.positions] = True
    return [
        Enclosure.around(total, error * read) for total, read in zip(totals.tolist(), is_read.tolist(), strict=True)
    ]


class _Curves:
    """Pr[true] and each input's derivative, with a column for each of some biases."""

    def __init__(self, biases: Reals, leaves: dict[Part, Marginals]) -> None:
        self._biases = biases
        self._leaves = leaves
        self._known: dict[Part, tuple[Reals, Reals]] = {}

    def of(self, part: Part) -> tuple[Reals, Reals]:
        if part not in self._known:
            if isinstance(part, DiagramPart):
                self._known[part] = self._of_diagram(part)
            else:
                if part not in self._leaves:
                    self._leaves[part] = leaf_marginals(part)
                self._known[part] = self._leaves[part].curves(self._biases)
        return self._known[part]

    def _of_diagram(self, part: DiagramPart) -> tuple[Reals, Reals]:
        """One pass up for the nodes' means, and one down for the chances of reaching them."""
        diagram = part.composite.diagram
        stages = list(zip(diagram.layers, part.composite.children, strict=True))
        count = len(self._biases)
        means = np.ones((1, count))
        slopes = []
        for layer, child in reversed(stages):
            checkpoint()
            below = means[layer >> 1] * (1 - 2 * (layer & 1))[:, :, None]
            slopes.append(below[:, 0] - below[:, 1])
            means = below[:, 0] - self.of(child.part)[0] * slopes[-1]
        sign = 1 - 2 * diagram.root
        reach = np.full((1, count), float(sign))  # signed, since an edge may negate
        derivatives = np.zeros((part.inputs, count))
        for (layer, child), slope in zip(stages, reversed(slopes), strict=True):
            checkpoint()
            chance_true, inner = self.of(child.part)
            derivatives[child.positions] = inner * (reach * slope).sum(axis=0) / 2
            passed_on = reach[:, None] * np.stack([1 - chance_true, chance_true]) * (1 - 2 * (layer & 1))[:, :, None]
            places = (layer >> 1).astype(np.intp)[:, :, None] * count + np.arange(count)
            reach = np.bincount(places.ravel(), passed_on.ravel()).reshape(-1, count)
        return (1 - sign * means[0]) / 2, derivatives
