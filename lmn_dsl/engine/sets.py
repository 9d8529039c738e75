"""Sets of inputs as masks and as rows. The kernels' order is by size, and then lexicographic."""

import math

import numpy as np
from numpy.typing import NDArray


def coefficient_count(inputs: int, degree: int) -> int:
    return sum(math.comb(inputs, size) for size in range(degree + 1))


def highest_degree(inputs: int, coefficients: float) -> int:
    """The highest degree that has at most so many coefficients, and never below 0."""
    degree = 0
    while degree < inputs and coefficient_count(inputs, degree + 1) <= coefficients:
        degree += 1
    return degree


def level_starts(inputs: int, degree: int) -> NDArray[np.int64]:
    """Where the sets of each size begin, and last the number of all."""
    return np.cumsum([0, *(math.comb(inputs, size) for size in range(degree + 1))])


def all_sets(inputs: int, degree: int) -> list[NDArray[np.int32]]:
    """For each size up to the degree, every set as a row."""
    levels = [np.zeros((1, 0), np.int32)]
    last = np.array([-1])
    for _ in range(degree):
        choices = inputs - 1 - last
        last = np.arange(choices.sum()) - np.repeat(np.cumsum(choices) - inputs, choices)
        levels.append(np.column_stack([np.repeat(levels[-1], choices, axis=0), last.astype(np.int32)]))
    return levels


def members_of(mask: int) -> tuple[int, ...]:
    members = []
    while mask:
        members.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return tuple(members)


def lexicographic_order(sets: NDArray[np.int32]) -> NDArray[np.intp]:
    return np.lexsort(sets.T[::-1]) if sets.shape[1] else np.arange(len(sets))


def sorted_runs(sets: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The rows' lexicographic order, and in that order whether each is the first of its equals.

    `np.unique` along an axis is many times slower.
    """
    order = lexicographic_order(sets)
    rows = sets[order]
    return order, np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
