"""Power indices from samples: Owen's estimator draws a bias, then a coalition, and flips each input in turn."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from ...base.quantity import Quantity
from ...engine.bits import LANE_BITS, Words, pack, words_for
from ...engine.seeds import random_bits
from ...engine.terms import Reals
from ...functions.protocol import Function
from ...functions.settings import Settings
from ..differences import Moments, Values, signs_of
from ..marginals import Index
from ..parts.base import Members
from ..spans import ValueSpan

_USUAL_CELLS = 1 << 24  # examples times inputs
_MOST_CELLS = 1 << 27  # since pairs hold a float for each


def sampled_values(
    f: Function, index: Index, order: int, settings: Settings, samples: int | None
) -> dict[Members, Quantity]:
    """By positions in the cone. The intervals hold all together."""
    values = Values.of(f)
    inputs = len(values.inputs)
    sets = list(combinations(range(inputs), order))
    cells = min(settings.budget.scaled(_USUAL_CELLS), _MOST_CELLS)
    count = samples or min(values.affordable(settings.budget, len(sets)), max(cells // max(inputs, 1), LANE_BITS))
    columns = _coalitions(inputs, count, index, settings.key(index))
    risk = (1 - settings.confidence) / max(len(sets), 1)
    before = values.on(columns)
    gains = (gain[:count] for gain in _gains(values, columns, before, sets, order))
    if f.is_real:
        moments = list(map(Moments.of, gains))
        largest = max((abs(each.mean) + each.reach for each in moments), default=0)  # which any other set may gain too
        span = ValueSpan.of(f, before[:count], [before])
        reach = 2 * order * span.step(largest / order, inputs)
        return {members: each.estimate(risk, reach, span.method) for members, each in zip(sets, moments, strict=True)}
    share = cache(lambda hits: Quantity.proportion(hits, count, 1 - risk / (2 * order)))
    estimates = {}
    for members, gain in zip(sets, gains, strict=True):
        steps = [share(int((gain >= step).sum())) - share(int((gain <= -step).sum())) for step in range(1, order + 1)]
        estimates[members] = sum(steps[1:], steps[0])
    return estimates


def _coalitions(inputs: int, count: int, index: Index, key: int) -> Words:
    if index == "banzhaf":
        return random_bits(key, inputs, 0, count)
    random = np.random.default_rng(key)
    biases = random.random(count)
    columns = np.empty((inputs, words_for(count)), np.uint64)
    for column in columns:
        column[:] = pack((random.random(count) < biases).view(np.uint8)[:, None])[0]
    return columns


def _gains(values: Values, columns: Words, before: Reals, sets: Sequence[Members], order: int) -> Iterator[Reals]:
    """For each set and each coalition, v with the input less v without it, or for a pair the same of that."""
    flipped = zip(sets, values.flipped(columns, sets), strict=True)
    if order == 1:
        for (position,), after in flipped:
            yield (after - before) * signs_of(columns, position)
        return
    singles = list(values.flipped(columns, [(position,) for position in range(len(columns))]))
    for (first, second), after in flipped:
        change = after - singles[first] - singles[second] + before
        yield change * signs_of(columns, first) * signs_of(columns, second)
