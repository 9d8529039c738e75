"""Whether examples are visibly not uniform, in which case no theorem here applies to them."""

import numpy as np

from ..base.text import shorten
from ..engine.sets import highest_degree
from ..fourier.low_degree import fit_rows, margin_of_means
from ..io.datasets.examples import Examples

_RISK = 1e-3  # of accusing uniform examples
_MOST_SETS = 1 << 19
_MOST_EXAMPLES = 1 << 18


def departure_from_uniform(examples: Examples) -> str | None:
    """The input, pair or triple of inputs whose parity is furthest from fair, if chance cannot explain it."""
    rows, inputs = examples.rows[:_MOST_EXAMPLES], len(examples.inputs)
    terms = fit_rows(rows, np.zeros(len(rows), np.uint8), min(max(highest_degree(inputs, _MOST_SETS), 1), inputs, 3))
    margin = margin_of_means(terms.term_count, len(rows), _RISK)
    for sets, sums in terms.levels[1:]:
        if abs(mean := sums[worst := int(np.abs(sums).argmax())] / len(rows)) > margin:
            names = " ^ ".join(shorten(examples.inputs[position]) for position in sets[worst])
            return f"{names} is true in {(1 - mean) / 2:.0%} of the examples"
    return None
