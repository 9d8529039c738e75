"""Whether a truth table is within 1/3 of a polynomial of some degree.

That is a linear programme: minimise t, where -t <= f - p <= t on every row. Mehrotra's interior-point method solves it
in floats, and the Walsh-Hadamard transform gives its normal equations at once. Floats only propose: an answer counts
once its polynomial, or its dual polynomial, has been checked in whole numbers.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.blas import scipy_linalg
from ..base.meter import Meter
from ..engine.biased import exact_transform
from ..engine.bits import Bytes
from ..engine.terms import Reals
from ..engine.walsh import real_walsh_sums
from .remez import DegreeVerdict

Sets = NDArray[np.int32]

MOST_INPUTS = 18  # whole numbers of _SCALE then add up exactly in floats
_SCALE = 1 << 32
_MOST_TERMS = 6000  # the normal equations then take 290 MB
_MOST_STEPS = 60
_CONVERGED = 1e-10
_RIDGE = 1e-14
_STEP_SHARE = 0.99  # of the way to the boundary
_SIDES = np.array([[1.0], [-1.0]])  # row 0 of the slacks is t + (p - f), and row 1 is t - (p - f)


class _Iterate(NamedTuple):
    coefficients: Reals
    slacks: Reals
    duals: Reals


def decide_table(table: Bytes, degree: int, meter: Meter) -> DegreeVerdict | None:
    """Returns None past the budget, or if the least error is too near 1/3 to tell and is not exactly that."""
    sets = np.flatnonzero(np.bitwise_count(np.arange(len(table))) <= degree).astype(np.int32)
    work = len(sets) ** 3 // 100 + 10 * len(sets) ** 2 + 1000 * len(table)
    if len(sets) > _MOST_TERMS or work > meter.left:
        return None
    for iterate in _iterates(table, sets):
        rounded = np.rint(iterate.coefficients * _SCALE)
        verdict = _checked_polynomial(table, sets, rounded, _SCALE) or _checked_dual(table, sets, iterate.duals)
        if verdict or not meter.try_spend(work):
            return verdict
    return _exactly_a_third(table, sets, iterate) if meter.try_spend(_MOST_STEPS // 10 * work) else None


def _transform(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype == object:
        return exact_transform(values, [(1, 1)] * (len(values).bit_length() - 1))
    return real_walsh_sums(values, is_whole=True)


def _polynomial(coefficients: NDArray[Any], sets: Sets, rows: int) -> NDArray[Any]:
    spread = np.zeros(rows, coefficients.dtype)
    spread[sets] = coefficients
    return _transform(spread)


def _iterates(table: Bytes, sets: Sets) -> Iterator[_Iterate]:
    """Feasible points that approach the centre of the optimal face. The first is the truncated Fourier expansion."""
    linalg = scipy_linalg()
    rows = len(table)
    coefficients = _transform(table.astype(np.float64))[sets] / rows
    errors = _polynomial(coefficients, sets, rows) - table
    slacks = 2 * np.abs(errors).max() + _SIDES * errors
    duals = np.abs(errors).max() * 1.2 - _SIDES * errors + _CONVERGED
    duals /= duals.sum()
    yield _Iterate(coefficients, slacks, duals)
    products = sets[:, None] ^ sets
    normal = np.empty((len(sets) + 1, len(sets) + 1))

    def direction(targets: Reals) -> _Iterate:
        """Newton's step towards slacks * duals = targets."""
        pulls = targets / slacks
        right = np.append(_transform(pulls[0] - pulls[1])[sets], pulls.sum() - 1)
        change = linalg.cho_solve(factor, right, check_finite=False)
        slack_change = change[-1] + _SIDES * _polynomial(change[:-1], sets, rows)
        return _Iterate(change[:-1], slack_change, pulls - duals - ratios * slack_change)

    for _ in range(_MOST_STEPS):
        ratios = duals / slacks
        normal[:-1, :-1] = _transform(ratios[0] + ratios[1])[products]
        normal[-1, :-1] = normal[:-1, -1] = _transform(ratios[0] - ratios[1])[sets]
        np.fill_diagonal(normal, ratios.sum() * (1 + _RIDGE))
        try:
            factor = linalg.cho_factor(normal.T, overwrite_a=True, check_finite=False)
        except linalg.LinAlgError:  # so near the optimum that floats have nothing to add
            return
        gap = (slacks * duals).sum()
        predictor = direction(np.zeros_like(slacks))
        predicted_slacks = slacks + _longest_step(slacks, predictor.slacks) * predictor.slacks
        predicted_duals = duals + _longest_step(duals, predictor.duals) * predictor.duals
        centring = ((predicted_slacks * predicted_duals).sum() / gap) ** 3
        step = direction(centring * gap / slacks.size - predictor.slacks * predictor.duals)
        length = _longest_step(slacks, step.slacks)
        coefficients = coefficients + length * step.coefficients
        slacks = slacks + length * step.slacks
        duals = duals + _longest_step(duals, step.duals) * step.duals
        yield _Iterate(coefficients, slacks, duals)
        if (slacks * duals).sum() < _CONVERGED:
            return


def _longest_step(positive: Reals, change: Reals) -> float:
    return _STEP_SHARE / max(float((-change / positive).max()), _STEP_SHARE)


def _checked_polynomial(table: Bytes, sets: Sets, numerators: NDArray[Any], denominator: int) -> DegreeVerdict | None:
    values = _polynomial(numerators, sets, len(table))
    if 3 * np.abs(values - table.astype(values.dtype) * denominator).max() > denominator:
        return None
    return DegreeVerdict(True, list(map(int, values)), denominator)


def _checked_dual(table: Bytes, sets: Sets, duals: Reals) -> DegreeVerdict | None:
    """A function with no weight on the sets, whose correlation with the table exceeds a third of its 1-norm."""
    coefficients = np.rint(_transform(duals[0] - duals[1]) / duals.sum() * _SCALE)
    coefficients[sets] = 0
    dual = _transform(coefficients).astype(np.int64)
    norm = int(np.abs(dual).sum())
    correlation = int(dual @ table)
    if 3 * abs(correlation) <= norm:
        return None
    return DegreeVerdict(False, (dual * np.sign(correlation)).tolist(), norm)


def _exactly_a_third(table: Bytes, sets: Sets, last: _Iterate) -> DegreeVerdict | None:
    """Where the least error is 1/3, no rounded polynomial will do. This moves one exactly onto the tight rows."""
    from flint import fmpz_mat  # only approximate degrees need it

    scale = 3 * _SCALE
    numerators = np.rint(last.coefficients * scale)
    sides, rows = np.nonzero(last.duals > last.slacks)
    wanted = table[rows] * np.float64(scale) - _SIDES[sides, 0] * _SCALE
    missing = wanted - _polynomial(numerators, sets, len(table))[rows]
    characters = 1 - 2 * (np.bitwise_count(rows[:, None] & sets) & 1).astype(np.int64)
    reduced, denominator, rank = fmpz_mat(np.column_stack([characters, missing.astype(np.int64)]).tolist()).rref()
    exact = numerators.astype(np.int64).astype(object) * int(denominator)
    pivot = 0
    for row in range(rank):
        while not reduced[row, pivot]:
            pivot += 1
        if pivot == len(sets):  # the equations contradict each other
            return None
        exact[pivot] += int(reduced[row, len(sets)])
    return _checked_polynomial(table, sets, exact * (1 if denominator > 0 else -1), scale * abs(int(denominator)))
