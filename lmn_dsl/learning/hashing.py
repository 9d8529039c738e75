"""Hashes the Fourier coefficients of a function that can be asked for its values into bins.

The Walsh transform of f on a random affine subspace of B points adds up its coefficients in B bins, each with the sign
that its parity has at the subspace's offset. A coefficient's signs at n + 1 offsets spell out its set.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.errors import ArgumentError
from ..base.threads import checkpoint
from ..engine.bits import Bytes
from ..engine.terms import Reals
from ..engine.walsh import real_walsh_sums
from ..functions.frames import as_numbers, as_reals
from ..io.datasets.encoding import BITS, SIGNS, Encoding

LEAST_OFFSETS = 32
_VALUES_PER_BATCH = 1 << 24
_MOST_ROWS_KEPT = 1 << 16
_ANSWER = "the oracle's answer"


class Questioner:
    """Asks an oracle, and counts the rows. It gives -1 for the label 1 and +1 for the other, which may turn out to be
    0 or -1. Real answers it gives in units of a power of two near the first ones' deviation, and it keeps the
    first of them as examples.
    """

    def __init__(
        self, oracle: Callable[[NDArray[np.int8]], ArrayLike], inputs: int, is_real: bool, signed: bool | None
    ) -> None:
        self.inputs = inputs
        self.is_real = is_real
        self.count = 0
        self.encoding = SIGNS if signed else BITS
        self.unit = 1.0
        self._oracle = oracle
        self._is_settled = False
        self._most_kept = min(_MOST_ROWS_KEPT, _VALUES_PER_BATCH // max(inputs, 1))
        self._kept_rows: list[Bytes] = []
        self._kept_answers: list[Reals] = []
        self.is_spelling_open = signed is None and not is_real

    def ask(self, count: int, rows: Callable[[NDArray[np.int64]], Bytes]) -> Reals:
        """About `count` rows, which are made from their numbers one batch at a time."""
        step = _VALUES_PER_BATCH // max(self.inputs, 16)
        return np.concatenate([self._ask(rows(np.arange(at, min(at + step, count)))) for at in range(0, count, step)])

    def examples(self, random: np.random.Generator, most: int) -> tuple[Bytes, Reals]:
        """The real answers that it kept and their rows, after it has spent what is left of `most` on random ones."""
        spare = min(most, self._most_kept) - self.count
        if spare > 0:
            self._ask(random.integers(2, size=(spare, self.inputs), dtype=np.uint8))
        return np.vstack(self._kept_rows), np.concatenate(self._kept_answers)

    def _ask(self, rows: Bytes) -> Reals:
        checkpoint()
        kept = rows[: max(self._most_kept - self.count, 0) if self.is_real else 0].copy()  # the oracle may change them
        labels = as_numbers(self._oracle(rows.view(np.int8)), _ANSWER)
        if labels.shape not in ((len(rows),), (len(rows), 1)):
            raise ArgumentError(
                f"the oracle must give one label for each of {len(rows):,} rows, not shape {labels.shape}"
            )
        self.count += len(rows)
        if not self.is_real:
            return self._signs(labels)
        values = as_reals(labels.ravel(), _ANSWER)
        self._kept_rows.append(kept)
        self._kept_answers.append(values[: len(kept)].copy())
        return self._scaled(values)

    def _scaled(self, values: Reals) -> Reals:
        if not self._is_settled and values.any():  # zeros are the same in any unit
            self.unit = math.ldexp(1, math.frexp(np.ptp(values) / 4 or values[0])[1])
            self._is_settled = True
        return values / self.unit

    def _signs(self, labels: NDArray[Any]) -> Reals:
        if self.is_spelling_open:
            self.encoding = Encoding.of(labels)
            self.is_spelling_open = labels.dtype != np.bool_ and bool((labels == 1).all())
        self.encoding.decode(labels, _ANSWER)
        return np.where(labels.ravel() == 1, -1.0, 1.0)


class Hash:
    def __init__(self, questioner: Questioner, random: np.random.Generator, width: int) -> None:
        inputs = questioner.inputs
        self._questioner = questioner
        self._random = random
        # Random steps make the noise in a bin differ from one offset to the next. Triangular ones are easily undone.
        self._triangle = self._random_triangle()
        steps = self._triangle
        # They seldom change the last inputs, though. Answers that may serve as examples need a second, upturned factor.
        self._second_triangle = self._random_triangle() if questioner.is_real else None
        if self._second_triangle is not None:
            steps = _parities(steps, self._second_triangle[::-1].T).astype(np.uint8)
        spare_steps = self._bits(max(LEAST_OFFSETS - inputs - 1, 0))
        self.offsets = np.vstack([np.zeros((1, inputs), np.uint8), steps, spare_steps]) ^ self._bits(1)
        self._basis = self._bits(0)
        self._points = np.zeros((1, inputs), np.uint8)
        self.bins = self._transformed(self._points)  # one row for each offset
        while self.width < width:
            self.double()

    @property
    def width(self) -> int:
        return len(self._points)

    def double(self) -> None:
        """Splits each bin in two, and keeps all earlier answers."""
        direction = self._bits(1)
        other = self._transformed(self._points ^ direction)
        self._basis = np.vstack([self._basis, direction])
        self._points = np.vstack([self._points, self._points ^ direction])
        self.bins = np.hstack([self.bins + other, self.bins - other]) / 2

    def places(self, sets: Bytes) -> NDArray[np.int64]:
        """The bin of each set."""
        return np.asarray(_parities(sets, self._basis) @ (1 << np.arange(len(self._basis))))

    def signs(self, sets: Bytes) -> Reals:
        """Of each set's parity, at each offset."""
        return np.asarray(1.0 - 2 * _parities(sets, self.offsets))

    def sets_spelled_by(self, is_negative: NDArray[np.bool_]) -> Bytes:
        """From a row for each coefficient, which has its sign at each offset."""
        inputs = len(self._triangle)
        sets = _solved(self._triangle, is_negative[:, 1 : inputs + 1] ^ is_negative[:, :1])
        return sets if self._second_triangle is None else _solved(self._second_triangle, sets[:, ::-1])

    def _random_triangle(self) -> Bytes:
        inputs = self._questioner.inputs
        return np.tril(self._bits(inputs), -1) | np.eye(inputs, dtype=np.uint8)

    def _bits(self, rows: int) -> Bytes:
        return (self._random.random((rows, self._questioner.inputs)) < 0.5).view(np.uint8)

    def _transformed(self, points: Bytes) -> Reals:
        width = len(points)
        count = len(self.offsets) * width
        values = self._questioner.ask(count, lambda at: self.offsets[at // width] ^ points[at % width])
        return np.array([real_walsh_sums(row, is_whole=True) for row in values.reshape(-1, width)]) / width


def _solved(triangle: Bytes, products: NDArray[Any]) -> Bytes:
    """For each row of `products`, the vector that the triangle maps to it: forward substitution, modulo 2."""
    vectors = products.astype(np.uint8, order="C")
    for position in range(len(triangle)):
        vectors[:, position + 1 :] ^= vectors[:, [position]] & triangle[position + 1 :, position]
    return vectors


def _parities(sets: Bytes, points: Bytes) -> NDArray[Any]:
    return np.asarray((sets.astype(np.float32) @ points.T.astype(np.float32)).astype(np.int64) & 1)
