"""Linear programmes and equations, answered in exact arithmetic.

HiGHS only proposes. An optimum counts once a solution and a dual solution with that value have been checked in whole
numbers.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.blas import scipy_linalg
from ..base.errors import TimeLimitError
from ..base.meter import Meter
from ..base.stopping import seconds_left
from ..base.threads import checkpoint
from ..engine.terms import Reals

Integers = NDArray[np.int64]

_PRIME = 2**61 - 1
_FEW_UNKNOWNS = 500
_TOLERANCE = 1e-9
_GUESS_TOLERANCE = 1e-11
_MOST_GUESSED_DENOMINATOR = 10**8
_WORK_PER_PROGRAMME = 3_000_000  # SciPy's own
_WORK_PER_ENTRY = 600  # of a dense matrix on its way to FLINT
_LEAST_SECONDS = 0.1  # for HiGHS, since work may go on into a time limit's overtime


class ExactVector(NamedTuple):
    numerators: NDArray[np.object_]
    denominator: int  # positive


class SparseMatrix(NamedTuple):
    rows: Integers
    columns: Integers
    entries: Integers

    @staticmethod
    def of(dense: NDArray[Any]) -> "SparseMatrix":
        rows, columns = np.nonzero(dense)
        return SparseMatrix(rows, columns, dense[rows, columns].astype(np.int64))


def exact_solution(matrix: Integers, right: Sequence[int]) -> ExactVector:
    """A solution of the equations if they have one, which the caller must check. Spare unknowns are 0."""
    from flint import fmpz_mat  # slow to import

    numerators = np.zeros(matrix.shape[1], object)
    if not matrix.any():
        return ExactVector(numerators, 1)
    columns = _independent_columns(matrix)
    rows = _independent_columns(matrix[:, columns].T)
    square = fmpz_mat(matrix[np.ix_(rows, columns)].tolist())
    solved, denominator = square.solve(fmpz_mat([[int(right[row])] for row in rows])).numer_denom()
    numerators[columns] = [int(each) for each in solved.entries()]
    return ExactVector(numerators, int(denominator))


def solving_work(equations: int, unknowns: int) -> int:
    return equations * unknowns * (_WORK_PER_ENTRY + min(equations, unknowns))


def _independent_columns(matrix: Integers) -> list[int]:
    """Those that are independent modulo a prime are so over the rationals too."""
    from flint import nmod_mat  # slow to import

    checkpoint()
    reduced, rank = nmod_mat(matrix.tolist(), _PRIME).rref()
    pivots = []
    column = 0
    for row in range(rank):
        while not int(reduced[row, column]):
            column += 1
        pivots.append(column)
    return pivots


def maximum(matrix: SparseMatrix, limits: Sequence[int], gains: Sequence[int], meter: Meter) -> Fraction | None:
    """The most of gains·x, where matrix·x <= limits and x >= 0. None past the budget, or if it is not confirmed."""
    if not meter.try_spend(_WORK_PER_PROGRAMME):
        return None
    from scipy.sparse import csr_array  # slow to import, as the next is

    sparse = csr_array((matrix.entries, (matrix.rows, matrix.columns)), (len(limits), len(gains)))
    if len(gains) > _FEW_UNKNOWNS:
        sparse, limits, gains = _folded(sparse, np.array(limits), np.array(gains), meter)
    if not meter.try_spend(100 * len(limits) ** 2 + 5000 * sparse.nnz):  # as measured, for some thirty steps
        return None
    scipy_linalg()
    from scipy.optimize import linprog

    options = {"time_limit": max(seconds_left(), _LEAST_SECONDS)}
    result = linprog(-np.array(gains, float), sparse, np.array(limits, float), method="highs-ipm", options=options)
    if "Time limit" in result.message:
        raise TimeLimitError
    if not result.success:
        return None
    exact_limits, exact_gains = np.array(limits, object), np.array(gains, object)
    solution = _exact_vertex(result.x, sparse, exact_limits, meter)
    dual = solution and _exact_vertex(-result.ineqlin.marginals, -sparse.T.tocsr(), -exact_gains, meter)
    if solution is None or dual is None:
        return None
    reached = Fraction(solution.numerators @ exact_gains, solution.denominator)
    return reached if reached == Fraction(dual.numerators @ exact_limits, dual.denominator) else None


def _folded(sparse: Any, limits: Integers, gains: Integers, meter: Meter) -> tuple[Any, list[int], list[int]]:
    """A smaller programme with the same optimum, by colour refinement. It finds all that symmetry would merge.

    If the constraints of one colour weigh each colour of unknowns alike, and the other way round, then averaging a
    solution over each colour keeps it feasible and keeps its gain.
    """
    from scipy.sparse import csr_array  # slow to import

    def colours(labels: NDArray[Any]) -> Integers:
        return np.unique(labels, return_inverse=True)[1]

    def refined(own: Integers, matrix: Any, others: Integers) -> Integers:
        """Sums of random numbers, which wrap around, stand for the multisets of colours."""
        return colours(
            random.integers(1 << 62, size=len(own))[own] + matrix @ random.integers(1 << 62, size=len(others))[others]
        )

    def sums_by_colour(matrix: Any, own: Integers, others: Integers) -> Any:
        """One row for each colour, or None if rows of one colour differ."""
        sums = matrix @ csr_array((np.ones_like(others), (np.arange(len(others)), others)))
        examples = sums[np.unique(own, return_index=True)[1]]
        return None if (examples[own] - sums).count_nonzero() else examples

    random = np.random.default_rng(0)
    transposed = sparse.T.tocsr()
    rows, columns = colours(limits), colours(gains)
    before = 0
    while before < columns.max() + rows.max() and meter.try_spend(5 * sparse.nnz + 100 * len(gains)):
        before = columns.max() + rows.max()
        rows = refined(rows, sparse, columns)
        columns = refined(columns, transposed, rows)
    folded = sums_by_colour(sparse, rows, columns)
    folded_limits, folded_gains = np.zeros(rows.max() + 1, limits.dtype), np.zeros(columns.max() + 1, gains.dtype)
    folded_limits[rows], folded_gains[columns] = limits, gains
    is_alike = np.array_equal(folded_limits[rows], limits) and np.array_equal(folded_gains[columns], gains)
    if not is_alike or folded is None or sums_by_colour(transposed, columns, rows) is None:
        return sparse, limits.tolist(), gains.tolist()
    return folded, folded_limits.tolist(), (folded_gains * np.bincount(columns)).tolist()


def _exact_vertex(rounded: Reals, sparse: Any, limits: NDArray[np.object_], meter: Meter) -> ExactVector | None:
    """The vertex of sparse·x <= limits, x >= 0 that the floats stand for. None unless it is proved feasible."""
    vertex = _simple_fractions(rounded)
    if vertex and _is_feasible(vertex, sparse, limits):
        return vertex
    support = np.flatnonzero(rounded > _TOLERANCE)
    block = sparse[:, support]
    sizes = abs(block) @ rounded[support]
    slacks = limits.astype(float) - block @ rounded[support]
    tight = np.flatnonzero((slacks <= _TOLERANCE * sizes) & (sizes > 0))
    if not meter.try_spend(solving_work(len(tight), len(support))):
        return None
    solved = exact_solution(block[tight].toarray(), limits[tight].tolist())
    vertex = ExactVector(np.zeros(len(rounded), object), solved.denominator)
    vertex.numerators[support] = solved.numerators
    return vertex if _is_feasible(vertex, sparse, limits) else None


def _simple_fractions(rounded: Reals) -> ExactVector | None:
    """Most vertices have one small denominator, and need no equations solved."""
    denominator = 1
    while denominator <= _MOST_GUESSED_DENOMINATOR:
        scaled = rounded * denominator
        misses = np.abs(scaled - np.rint(scaled))
        if misses.max() <= _GUESS_TOLERANCE * denominator:
            return ExactVector(np.array([round(each) for each in scaled.tolist()], object), denominator)
        denominator *= _least_multiplier(scaled[np.argmax(misses)], _GUESS_TOLERANCE * denominator)
    return None


def _least_multiplier(number: float, tolerance: float) -> int:
    """The denominator of a simple fraction that is so near. It is at least 2."""
    nearest = (Fraction(number).limit_denominator(10**digits) for digits in count(1))
    return max(next(each for each in nearest if abs(each - number) <= tolerance).denominator, 2)


def _is_feasible(vertex: ExactVector, sparse: Any, limits: NDArray[np.object_]) -> bool:
    support = np.flatnonzero(vertex.numerators)
    used = sparse[:, support].tocoo()
    totals = np.zeros(len(limits), object)
    np.add.at(totals, used.row, used.data.astype(object) * vertex.numerators[support][used.col])
    return bool((vertex.numerators >= 0).all() and (totals <= limits * vertex.denominator).all())
