"""Chooses the low-degree algorithm's degree, and whether to drop weak estimates, on held-out examples."""

import math
from typing import NamedTuple

import numpy as np

from .. import limits
from ..evaluation.bits import Bytes
from ..evaluation.seeds import stream_key, uniform_examples
from ..fourier.low_degree import fit_rows, highest_degree, margin_of_means
from ..fourier.terms import Terms
from .planning import CORRELATION_BUDGET, DELTA

_HELD_OUT_SHARE = 5  # one example in so many
_MOST_HELD_OUT = 20_000


class _Candidate(NamedTuple):
    degree: int
    drops_weak: bool

    def cut_from(self, fitted: Terms) -> Terms:
        polynomial = fitted.up_to(self.degree)
        if not self.drops_weak:
            return polynomial
        # With probability 1 - DELTA, no coefficient that is really 0 gets an estimate as large as this.
        return polynomial.without_terms_below(margin_of_means(polynomial.term_count, fitted.scale, DELTA))


def fit_by_validation(rows: Bytes, labels: Bytes, most: int | None, seed: int) -> Terms:
    examples, inputs = rows.shape
    if most is None:
        most = highest_degree(inputs, min(max(CORRELATION_BUDGET / examples, inputs + 1), limits.COEFFICIENTS))
    order = np.argsort(uniform_examples(stream_key(seed, "held out"), 1, 0, 64 * examples)[0, :examples], kind="stable")
    held_out, training = np.split(order, [min(examples // _HELD_OUT_SHARE, _MOST_HELD_OUT)])
    fitted = fit_rows(rows[training], labels[training], most)
    held_out_rows = rows[held_out]

    def mistakes(candidate: _Candidate) -> float:
        polynomial = candidate.cut_from(fitted)
        if polynomial.term_count > examples:  # such estimates are more noise than signal
            return math.inf
        return int(np.count_nonzero(polynomial.predict(held_out_rows) != labels[held_out]))

    best = min((_Candidate(degree, drops) for degree in range(most + 1) for drops in (True, False)), key=mistakes)
    return best.cut_from(fit_rows(rows, labels, best.degree))
