"""The square of λ, the largest eigenvalue of the graph of the cube's edges on which a function changes.

For f = F(g_1, ..., g_k) on disjoint inputs, λ(f) is that of F's graph with the weight λ(g_i) on the edges in direction
i: the singular vectors of the parts split f's graph into such graphs, and the largest singular values give the largest.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.blas import scipy_linalg
from ..base.meter import Meter, TooCostly
from ..engine.bits import Bytes
from ..engine.terms import Reals
from .composition import Composition, Outer, Symmetric
from .relations import Interval, MeasureValue

MOST_DENSE_INPUTS = 8
_MOST_DENSE_POINTS = 1 << MOST_DENSE_INPUTS
_MOST_RETABULATED = 16
_SHIFT = 1 + 1e-11  # from the computed eigenvalue to the ceiling that is then proved
_ROUNDING = Fraction(1, 10**13)  # more than floats lose in these sums, all of whose terms are positive
_LEAST_PRODUCTS = 20  # of the matrix with a vector, below which the graph is not worth building
_USUAL_PRODUCTS = 100  # that the eigenvalue and its proof take
_SOLVING_SHARE = 0.8
_LEAST_ENTRY = 1e-100  # whose square does not underflow
_WORK_PER_PRODUCT = 50_000
_WORK_PER_POINT = 25
_WORK_PER_EDGE = 3


class SensitiveEdges(NamedTuple):
    """A graph on the rows of a table, or on the counts of a symmetric function."""

    lower: NDArray[np.intp]  # each edge's end that has fewer ones
    upper: NDArray[np.intp]
    squares: Reals  # of the weights

    @staticmethod
    def of_table(values: Bytes, squares: Sequence[MeasureValue]) -> "SensitiveEdges":
        rows = np.arange(len(values))
        halves = [rows.reshape(-1, 2, 1 << at)[:, 0].ravel() for at in range(len(squares))]
        lower = [half[values[half] != values[half | 1 << at]] for at, half in enumerate(halves)]
        directions = np.repeat(np.arange(len(squares)), list(map(len, lower)))
        starts = np.concatenate([rows[:0], *lower])
        return SensitiveEdges(starts, starts | 1 << directions, np.array(squares, float)[directions])

    @staticmethod
    def of_counts(outer: Symmetric) -> "SensitiveEdges":
        """An eigenvector with no negative entry can be averaged over all the points with one count."""
        counts = np.flatnonzero(outer.values[1:] != outer.values[:-1])
        return SensitiveEdges(counts, counts + 1, (counts + 1.0) * (outer.arity - counts))

    def without_lone_points(self) -> "SensitiveEdges":
        _, numbers = np.unique(np.concatenate([self.lower, self.upper]), return_inverse=True)
        lower, upper = np.split(numbers, 2)
        return SensitiveEdges(lower, upper, self.squares)

    @property
    def points(self) -> int:
        return int(self.upper.max(initial=0)) + 1

    def characteristic_polynomial(self) -> list[int]:
        """From the constant coefficient up. The squares must be whole numbers."""
        from flint import fmpz_mat  # slow to import

        # Scaling the points moves each edge's whole square to one direction, and keeps the eigenvalues.
        similar = np.zeros((self.points, self.points), np.int64)
        similar[self.lower, self.upper] = self.squares
        similar[self.upper, self.lower] = 1
        return [int(each) for each in fmpz_mat(similar.tolist()).charpoly().coeffs()]


def spectral_square(composition: Composition, meter: Meter) -> Interval:
    if not composition.top.children:
        return Interval(0, 0)

    def compose(outer: Outer, parts: list[Interval]) -> Interval:
        lows, highs = zip(*parts, strict=True)
        found = _of_outer(outer, lows, meter)
        if lows == highs:
            return found
        growth = max(Fraction(high) / low for low, high in parts)
        return Interval(found.low, _rounded_up(found.high * growth))

    return composition.solve(Interval(1, 1), compose)[composition.root]


def spectral_squares(tables: Bytes) -> Reals:
    """Of many small tables, in floats. Every edge joins an even row to an odd one, which halves the matrices."""
    rows = np.arange(tables.shape[1])
    is_odd = np.bitwise_count(rows) % 2 == 1
    is_edge = np.bitwise_count(rows[~is_odd, None] ^ rows[is_odd]) == 1
    changes = ((tables[:, ~is_odd, None] != tables[:, None, is_odd]) & is_edge).astype(np.float64)
    return np.linalg.eigvalsh(changes @ changes.transpose(0, 2, 1))[:, -1]


def _rounded_up(number: MeasureValue) -> Fraction:
    """Or the fractions of a deep composition would grow without end."""
    return Fraction(math.nextafter(float(number), math.inf))


def _of_outer(outer: Outer, squares: Sequence[MeasureValue], meter: Meter) -> Interval:
    least, most = min(squares), max(squares)
    if isinstance(outer, Symmetric):
        edges = SensitiveEdges.of_counts(outer)
        if edges.lower.tolist() in ([0], [outer.arity - 1]):  # the graph of an AND or an OR is a star
            return Interval(sum(squares), sum(squares))
        if least == most or outer.arity > _MOST_RETABULATED:
            is_parity = len(edges.lower) == outer.arity
            plain = Interval(outer.arity**2, outer.arity**2) if is_parity else _enclosed(edges, meter)
            if least == most:
                return Interval(plain.low * least, plain.high * most)
            # The eigenvector of equal weights sees their mean, and for a parity it is the eigenvector still.
            mean = Fraction(math.fsum(map(math.sqrt, squares)) / outer.arity) ** 2
            return Interval(
                plain.low * mean * (1 - _ROUNDING), plain.high * (mean * (1 + _ROUNDING) if is_parity else most)
            )
        outer = outer.tabulated()
    if meter.left < _LEAST_PRODUCTS * _product_work(len(outer.values), outer.arity * len(outer.values) // 4):
        return Interval(most, outer.arity**2 * most)
    if least == most:
        plain = _enclosed(SensitiveEdges.of_table(outer.values, [1] * outer.arity), meter)
        return Interval(plain.low * least, plain.high * most)
    is_whole = all(isinstance(each, int) for each in squares)
    return _enclosed(SensitiveEdges.of_table(outer.values, squares), meter, is_whole)


def _product_work(points: int, edges: int) -> int:
    return _WORK_PER_PRODUCT + _WORK_PER_POINT * points + _WORK_PER_EDGE * edges


def _enclosed(edges: SensitiveEdges, meter: Meter, is_whole: bool = True) -> Interval:
    """Any positive vector gives Rayleigh's lower bound, and Collatz and Wielandt's upper one."""
    edges = edges.without_lone_points()
    points = edges.points
    if is_whole and points == 2 * len(edges.lower):  # no two edges meet
        return Interval(int(edges.squares.max()), int(edges.squares.max()))
    weights = np.sqrt(edges.squares)

    def times(vector: Reals) -> Reals:
        from_above = np.bincount(edges.lower, weights * vector[edges.upper], points)
        return np.asarray(from_above + np.bincount(edges.upper, weights * vector[edges.lower], points))

    try:
        is_path = (edges.upper - edges.lower == 1).all()
        method = _dense_vector if points <= _MOST_DENSE_POINTS else _path_vector if is_path else _sparse_vector
        vector = method(edges, meter.share(_SOLVING_SHARE))
    except TooCostly:
        # The power method narrows the bounds with each step. The shift keeps a bipartite graph from oscillating.
        vector = np.sqrt(times(np.ones(points)))
        for _ in range(_USUAL_PRODUCTS):
            if not meter.try_spend(2 * _product_work(points, len(weights))):
                break
            vector = times(vector) + weights.max() * vector
            vector = np.maximum(vector / vector.max(), _LEAST_ENTRY)
    image = times(vector)
    low = Fraction((vector * image).sum() / (vector * vector).sum()) ** 2 * (1 - _ROUNDING)
    high = Fraction((image / vector).max()) ** 2 * (1 + _ROUNDING)
    whole = math.ceil(low)
    is_testable = is_whole and whole == math.floor(high) and points <= _MOST_DENSE_POINTS
    if is_testable and meter.try_spend(points**4 // 10) and _is_largest_square(whole, edges):
        return Interval(whole, whole)
    return Interval(low, high)


def _is_largest_square(number: int, edges: SensitiveEdges) -> bool:
    """By Descartes' rule, a polynomial with real roots has no positive one if no coefficient is negative."""
    from flint import fmpz_poly  # slow to import

    # The graph is bipartite, so every other coefficient is 0, and the rest make the polynomial of the squares.
    of_squares = fmpz_poly(edges.characteristic_polynomial()[edges.points % 2 :: 2])
    shifted = of_squares(fmpz_poly([number, 1])).coeffs()
    return bool(shifted[0] == 0 and min(shifted) >= 0)


def _dense_vector(edges: SensitiveEdges, meter: Meter) -> Reals:
    """One step of inverse iteration from all ones. Unlike the eigenvector, that is positive on every component."""
    points = edges.points
    meter.spend(_WORK_PER_PRODUCT + points**3)
    matrix = np.zeros((points, points))
    matrix[edges.lower, edges.upper] = matrix[edges.upper, edges.lower] = np.sqrt(edges.squares)
    ceiling = np.linalg.eigvalsh(matrix)[-1] * _SHIFT
    return _positive(np.linalg.solve(ceiling * np.eye(points) - matrix, np.ones(points)), ceiling)


def _path_vector(edges: SensitiveEdges, meter: Meter) -> Reals:
    """The same for a tridiagonal matrix, whose eigenvalues crowd too closely for an iteration."""
    points = edges.points
    meter.spend(_LEAST_PRODUCTS * _product_work(points, points))
    linalg = scipy_linalg()
    weights = np.bincount(edges.upper, np.sqrt(edges.squares), points)
    last = points - 1, points - 1
    ceiling = linalg.eigvalsh_tridiagonal(np.zeros(points), weights[1:], select="i", select_range=last)[0] * _SHIFT
    return _positive(linalg.solveh_banded([-weights, np.full(points, ceiling)], np.ones(points)), ceiling)


def _sparse_vector(edges: SensitiveEdges, meter: Meter) -> Reals:
    """The same by Lanczos's method and conjugate gradients."""
    points = edges.points
    work = _product_work(points, len(edges.lower))
    if meter.left < _USUAL_PRODUCTS * work:
        raise TooCostly
    scipy_linalg()
    from scipy.sparse import csr_array  # slow to import
    from scipy.sparse.linalg import LinearOperator, cg, eigsh

    rising = csr_array((np.sqrt(edges.squares), (edges.lower, edges.upper)), (points, points))
    matrix = rising + rising.T

    def metered(product: Callable[[Reals], Reals]) -> LinearOperator:
        def times(vector: Reals) -> Reals:
            meter.spend(work)
            return product(vector)

        return LinearOperator((points, points), times, dtype=np.float64)

    ones = np.ones(points)
    (largest,) = eigsh(metered(matrix.dot), 1, which="LA", v0=ones, tol=1e-12, return_eigenvectors=False)
    ceiling = largest * _SHIFT
    vector, _ = cg(metered(lambda each: ceiling * each - matrix @ each), ones, rtol=0, atol=0.1)
    return _positive(vector, ceiling)


def _positive(vector: Reals, ceiling: float) -> Reals:
    """The true solution has no smaller entry. So rounding can cost the bounds their width, and never their truth."""
    return np.asarray(np.maximum(vector, 1 / ceiling))
