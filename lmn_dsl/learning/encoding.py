"""How a user's array spells false and true."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..evaluation.bits import Bytes, as_bits


class Encoding(NamedTuple):
    false: int
    true: int
    dtype: np.dtype[Any]

    @staticmethod
    def of(array: NDArray[Any]) -> "Encoding":
        """±1 if any value is negative, and otherwise 0/1."""
        return Encoding(1, -1, array.dtype) if array.min(initial=0) < 0 else Encoding(0, 1, array.dtype)

    def decode(self, array: NDArray[Any], name: str) -> Bytes:
        return as_bits(array, name, self.false, self.true)

    def encode(self, bits: NDArray[np.bool_]) -> NDArray[Any]:
        return np.array([self.false, self.true], self.dtype)[bits.view(np.uint8)]
