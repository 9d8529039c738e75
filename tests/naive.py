"""Slow, obvious references. A table is a Boolean array whose index has input i as bit i."""

from functools import cache
from itertools import product

import numpy as np


def all_rows(n):
    return (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(np.uint8)


def width(table):
    return len(table).bit_length() - 1


def coefficients(table):
    """The definition, one input at a time: the mean of the halves, and half their difference."""
    values = 1 - 2 * np.asarray(table, float)
    if len(values) == 1:
        return values
    low, high = (coefficients(half) for half in np.split(np.asarray(table), 2))
    return np.concatenate([low + high, low - high]) / 2


def level_weights(table):
    levels = [index.bit_count() for index in range(len(table))]
    return np.bincount(levels, coefficients(table) ** 2)


def influence(table, position):
    return np.mean(table != table[np.arange(len(table)) ^ 1 << position])


def noise_sensitivity(table, delta):
    n, rows = width(table), np.arange(len(table))
    return sum(
        delta ** flips.bit_count() * (1 - delta) ** (n - flips.bit_count()) * np.mean(table != table[rows ^ flips])
        for flips in range(len(table))
    )


def restrict(table, values):
    """`values` has 0, 1 or None for each input."""
    cube = np.asarray(table).reshape([2] * len(values))
    return np.ravel(cube[tuple(slice(None) if value is None else value for value in reversed(values))])


def depth(table):
    return _depth(np.asarray(table, bool).tobytes())


@cache
def _depth(rows):
    table = np.frombuffer(rows, bool)
    if table.all() or not table.any():
        return 0
    splits = (table.reshape(-1, 2, 1 << position) for position in range(width(table)))
    return 1 + min(max(_depth(split[:, 0].tobytes()), _depth(split[:, 1].tobytes())) for split in splits)


def depth_tail(table, p, t):
    """Pr[depth >= t], over all 3^n restrictions."""
    n = width(table)
    return sum(
        p ** values.count(None) * ((1 - p) / 2) ** (n - values.count(None))
        for values in product([0, 1, None], repeat=n)
        if depth(restrict(table, values)) >= t
    )
