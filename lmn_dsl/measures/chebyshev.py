"""Whether a truth table is within ε of a polynomial of some degree, or has the sign of one.

That is a linear programme: minimise t, where -t <= f - p <= t on every row. Mehrotra's interior-point method solves it
in floats, and the Walsh-Hadamard transform gives its normal equations at once. Floats only propose: an answer counts
once its polynomial, or its dual polynomial, has been checked in whole numbers.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.blas import scipy_linalg
from ..base.meter import Meter
from ..engine.biased import exact_transform
from ..engine.bits import Bytes
from ..engine.terms import Reals
from ..engine.walsh import real_walsh_sums
from .linear_programmes import exact_solution, solving_work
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


_IterateCheck = Callable[[Sets, _Iterate], DegreeVerdict | None]


def decide_table(table: Bytes, epsilon: Fraction, degree: int, meter: Meter) -> DegreeVerdict | None:
    """Returns None past the budget, or if the least error is too near ε to tell and is not exactly that."""

    def check(sets: Sets, iterate: _Iterate) -> DegreeVerdict | None:
        reached = _checked_polynomial(table, epsilon, sets, np.rint(iterate.coefficients * _SCALE), _SCALE)
        return reached or _checked_dual(table, epsilon, _rounded_dual(sets, iterate))

    return _decide(table, degree, meter, check, lambda sets, last: _exactly_epsilon(table, epsilon, sets, last, meter))


def decide_sign(table: Bytes, degree: int, meter: Meter) -> DegreeVerdict | None:
    """A polynomial has the function's sign if it is within less than 1/2. The constant 1/2 misses by just that much."""
    signs = 2 * table.astype(np.int64) - 1

    def check(sets: Sets, iterate: _Iterate) -> DegreeVerdict | None:
        centred = iterate.coefficients - (sets == 0) / 2
        values = _polynomial(np.rint(centred / (np.abs(centred).max() or 1) * _SCALE), sets, len(table))
        if (values * signs > 0).all():
            return DegreeVerdict(True, list(map(int, values)), _SCALE)
        return _checked_sign_dual(signs, _rounded_dual(sets, iterate))

    return _decide(table, degree, meter, check, lambda sets, last: _exact_sign_dual(signs, sets, last, meter))


def _decide(
    table: Bytes, degree: int, meter: Meter, check: _IterateCheck, on_the_boundary: _IterateCheck
) -> DegreeVerdict | None:
    sets = np.flatnonzero(np.bitwise_count(np.arange(len(table))) <= degree).astype(np.int32)
    work = len(sets) ** 3 // 100 + 10 * len(sets) ** 2 + 1000 * len(table)
    if len(sets) > _MOST_TERMS or work > meter.left:
        return None
    for iterate in _iterates(table, sets):
        verdict = check(sets, iterate)
        if verdict or not meter.try_spend(work):
            return verdict
    return on_the_boundary(sets, iterate)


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


def _checked_polynomial(
    table: Bytes, epsilon: Fraction, sets: Sets, numerators: NDArray[Any], denominator: int
) -> DegreeVerdict | None:
    values = _polynomial(numerators, sets, len(table))
    if int(np.abs(values - table.astype(values.dtype) * denominator).max()) > epsilon * denominator:
        return None
    return DegreeVerdict(True, list(map(int, values)), denominator)


def _rounded_dual(sets: Sets, iterate: _Iterate) -> NDArray[np.int64]:
    """A function with no weight on the sets."""
    coefficients = np.rint(_transform(iterate.duals[0] - iterate.duals[1]) / iterate.duals.sum() * _SCALE)
    coefficients[sets] = 0
    return _transform(coefficients).astype(np.int64)


def _checked_dual(table: Bytes, epsilon: Fraction, dual: NDArray[np.int64]) -> DegreeVerdict | None:
    """Its correlation with the table must exceed ε times its 1-norm."""
    norm = int(np.abs(dual).sum())
    correlation = int(dual @ table)
    if abs(correlation) <= epsilon * norm:
        return None
    return DegreeVerdict(False, (dual * np.sign(correlation)).tolist(), norm)


def _checked_sign_dual(signs: NDArray[np.int64], dual: NDArray[Any]) -> DegreeVerdict | None:
    """It must have the function's sign wherever it is not 0."""
    if not dual.any() or (dual * signs < 0).any():
        return None
    return DegreeVerdict(False, dual.tolist(), int(np.abs(dual).sum()))


def _characters(rows: NDArray[np.intp], sets: Sets) -> NDArray[np.int64]:
    return np.where(np.bitwise_count(rows[:, None] & sets) & 1, -1, 1)


def _exactly_epsilon(table: Bytes, epsilon: Fraction, sets: Sets, last: _Iterate, meter: Meter) -> DegreeVerdict | None:
    """Where the least error is ε, no rounded polynomial will do. This moves one exactly onto the tight rows."""
    sides, rows = np.nonzero(last.duals > last.slacks)
    if not meter.try_spend(solving_work(len(rows), len(sets))):
        return None
    scale = epsilon.denominator * _SCALE
    numerators = np.rint(last.coefficients * _SCALE).astype(np.int64).astype(object) * epsilon.denominator
    wanted = table[rows].astype(object) * scale + (2 * sides - 1).astype(object) * (epsilon.numerator * _SCALE)
    missing = wanted - _polynomial(numerators, sets, len(table))[rows]
    change, denominator = exact_solution(_characters(rows, sets), missing.tolist())
    return _checked_polynomial(table, epsilon, sets, numerators * denominator + change, scale * denominator)


def _exact_sign_dual(signs: NDArray[np.int64], sets: Sets, last: _Iterate, meter: Meter) -> DegreeVerdict | None:
    """Where every dual is 0 on some rows, no rounded one will do. This moves one exactly off the sets."""
    (rows,) = np.nonzero((last.duals > last.slacks).any(axis=0))
    if not meter.try_spend(solving_work(len(sets), len(rows))):
        return None
    dual = np.zeros(len(signs), object)
    dual[rows] = np.rint((last.duals[0] - last.duals[1])[rows] * _SCALE**1.5).astype(np.int64).astype(object)
    excess, denominator = exact_solution(_characters(rows, sets).T, _transform(dual)[sets].tolist())
    dual[rows] = dual[rows] * denominator - excess
    return None if _transform(dual)[sets].any() else _checked_sign_dual(signs, dual)
