"""How a user's data spells false and true."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.bits import Bytes, as_bits


class Encoding(NamedTuple):
    """How data spells false and true. A `Schema` has one for the inputs and one for the label.

    Attributes
    ----------
    is_signed : bool
        Whether the values are ±1, where -1 is true, and not 0/1.
    dtype : numpy.dtype
        The type of an array of them.
    texts : pair of str
        False and true, as a file has them.

    Examples
    --------
    >>> spelling = lmn.learn([[1], [-1]], [0, 1]).schema.row_encoding
    >>> spelling.is_signed, spelling.values
    (True, (1, -1))
    """

    is_signed: bool
    dtype: np.dtype[Any]
    texts: tuple[str, str]

    @staticmethod
    def of(array: NDArray[Any]) -> Encoding:
        """±1 if any value is negative, and otherwise 0/1."""
        if array.dtype.kind in "if" and array.min(initial=0) < 0:
            return SIGNS._replace(dtype=array.dtype)
        return BOOLEANS if array.dtype.kind == "b" else BITS._replace(dtype=array.dtype)

    @property
    def values(self) -> tuple[int, int]:
        """The numbers that stand for false and for true."""
        return (1, -1) if self.is_signed else (0, 1)

    @property
    def words(self) -> str:
        """The two values, as a message names them."""
        return "1 and -1" if self.is_signed else "0 and 1, or false and true"

    def decode(self, array: NDArray[Any], name: str, columns: Sequence[str] | None = None) -> Bytes:
        """As 0/1 bytes. Any other value raises an `ArgumentError`, which calls the array `name`."""
        return as_bits(array, name, *self.values, columns)

    def encode(self, bits: NDArray[np.bool_]) -> NDArray[Any]:
        """Booleans in this spelling."""
        return np.array(self.values, self.dtype)[bits.view(np.uint8)]


BITS = Encoding(False, np.dtype(np.int8), ("0", "1"))
SIGNS = Encoding(True, np.dtype(np.int8), ("1", "-1"))
BOOLEANS = Encoding(False, np.dtype(np.bool_), ("false", "true"))
