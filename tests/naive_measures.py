"""The query measures straight from their definitions, on a truth table. None of this shares code with the product."""

from fractions import Fraction
from functools import cache

import numpy as np
from naive import degree, depth, width


def sensitivity(table):
    return max(sum(table[row] != table[row ^ 1 << at] for at in range(width(table))) for row in range(len(table)))


def block_sensitivity(table):
    return max(_most_blocks(table, row) for row in range(len(table)))


def _most_blocks(table, row):
    blocks = [block for block in range(len(table)) if table[row ^ block] != table[row]]

    @cache
    def most(among):
        return max((1 + most(among ^ block) for block in blocks if block & among == block), default=0)

    return most(len(table) - 1)


def certificate_at(table, row):
    masks = np.arange(len(table))
    differences = np.flatnonzero(table != table[row]) ^ row
    return int(np.bitwise_count(masks[(masks[:, None] & differences).all(axis=1)]).min())


def certificate(table, value):
    return max((certificate_at(table, row) for row in np.flatnonzero(table == value)), default=0)


@cache
def _tree_costs(rows):
    table = np.frombuffer(rows, bool)
    if table.all() or not table.any():
        return 1, Fraction(0)
    splits = [table.reshape(-1, 2, 1 << at) for at in range(width(table))]
    halves = [(_tree_costs(split[:, 0].tobytes()), _tree_costs(split[:, 1].tobytes())) for split in splits]
    return min(low[0] + high[0] for low, high in halves), 1 + min(low[1] + high[1] for low, high in halves) / 2


def characters(table, most):
    """One column for each parity of at most so many inputs."""
    rows = np.arange(len(table))
    return 1 - 2 * (np.bitwise_count(rows[:, None] & rows[np.bitwise_count(rows) <= most]) & 1).astype(int)


def approximate_degree(table, epsilon=1 / 3):
    from scipy.optimize import linprog

    for most in range(width(table) + 1):
        basis = characters(table, most)
        matrix = np.column_stack([np.vstack([basis, -basis]), -np.ones(2 * len(table))])
        objective = np.eye(matrix.shape[1])[-1]
        if linprog(objective, matrix, np.append(table * 1.0, table * -1.0), bounds=(None, None)).fun < epsilon + 1e-7:
            return most
    raise AssertionError("the full degree has no error")


def measures(table):
    table = np.asarray(table, bool)
    size, average = _tree_costs(table.tobytes())
    by_value = [certificate(table, value) for value in (False, True)]
    return {
        "sensitivity": sensitivity(table),
        "block_sensitivity": block_sensitivity(table),
        "certificate": max(by_value),
        "certificate_0": by_value[0],
        "certificate_1": by_value[1],
        "depth": depth(table),
        "tree_size": size,
        "average_depth": average,
        "degree": degree(table),
        "approximate_degree": approximate_degree(table),
    }


def sensitivity_at_value(table, value):
    rows = np.flatnonzero(table == value)
    return max((sum(table[row ^ 1 << at] != value for at in range(width(table))) for row in rows), default=0)


def spectral_sensitivity(table):
    rows = np.arange(len(table))
    is_edge = (np.bitwise_count(rows[:, None] ^ rows) == 1) & (table[:, None] != table)
    return np.linalg.eigvalsh(is_edge * 1.0)[-1]


def fractional_block_sensitivity(table):
    """By its dual, the fractional certificate. The programmes of all rows stand side by side in one."""
    from scipy.optimize import linprog
    from scipy.sparse import block_diag, coo_array

    if table.all() or not table.any():
        return 0
    blocks = [np.flatnonzero(table != table[row]) ^ row for row in range(len(table))]
    matrix = block_diag([coo_array(each[:, None] >> np.arange(width(table)) & 1) for each in blocks])
    weights = linprog(np.ones(matrix.shape[1]), -matrix, -np.ones(matrix.shape[0])).x
    return weights.reshape(len(table), -1).sum(axis=1).max()


def threshold_degree(table):
    from scipy.optimize import linprog

    for most in range(width(table) + 1):
        signed = characters(table, most) * np.where(table, -1, 1)[:, None]
        if linprog(np.zeros(signed.shape[1]), signed, -np.ones(len(table)), bounds=(None, None)).success:
            return most
    raise AssertionError("the function has its own sign")


def randomized_depth(table):
    """The value of the game between all correct trees and all rows."""
    from scipy.optimize import linprog

    @cache
    def costs_of_trees(rows, unasked):
        if len({table[row] for row in rows}) == 1:
            return {(0,) * len(table)}
        found = set()
        for at in unasked:
            halves = [tuple(row for row in rows if row >> at & 1 == bit) for bit in (0, 1)]
            if_false, if_true = (costs_of_trees(half, unasked - {at}) for half in halves)
            asked = [row in rows for row in range(len(table))]
            found |= {tuple(map(sum, zip(low, high, asked, strict=True))) for low in if_false for high in if_true}
        return found

    costs = np.array(list(costs_of_trees(tuple(range(len(table))), frozenset(range(width(table))))))
    return -1 / linprog(-np.ones(len(costs)), costs.T, np.ones(len(table))).fun if costs.any() else 0
