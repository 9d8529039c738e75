"""Rows on which to look for what a function does only rarely."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from ..engine.bits import Bytes

_BIASES = (1 / 2, 1 / 8, 7 / 8, 1 / 2, 1 / 64, 63 / 64)  # a rare answer often needs many zeros, or many ones
_FIRST_BATCH = 16
_CELLS_PER_BATCH = 1 << 18


def unusual_rows(inputs: int, most: int) -> Iterator[Bytes]:
    """All zeros and all ones, and then up to `most` random rows, in batches that grow. They are always the same."""
    yield np.repeat(np.array([[0], [1]], np.uint8), inputs, axis=1)
    random = np.random.default_rng(0)
    count = _FIRST_BATCH
    for bias in cycle(_BIASES):
        if count > most:
            return
        yield (random.random((count, inputs), np.float32) < bias).view(np.uint8)
        most -= count
        count = max(min(2 * count, _CELLS_PER_BATCH // max(inputs, 1)), count)
