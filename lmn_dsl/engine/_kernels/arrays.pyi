import numpy as np
from numpy.typing import NDArray

from ._types import Bytes, Int32s, Int64s, Reals, Words

def pack_rows(rows: Bytes, sliced: Words) -> None: ...
def unpack_rows(sliced: Words, rows: Bytes) -> None:
    """Fills an (examples, width) array from the start of bit-sliced examples."""

def transposed(columns: Words) -> Words:
    """Bit-sliced examples as one or more words each, the padding included. Up to 64 inputs, that is a row's number."""

def walsh_block(table: Words, sums: Int32s) -> None: ...
def walsh_pass(sums: Int32s, stride: int, count: int, stages: int) -> None: ...
def transform_columns(matrix: Reals) -> None:
    """The Walsh transform of each column, in place. The rows are whole vectors, and their number a power of two."""

def walsh_strips(table: Words, halves: NDArray[np.int16], first: int, last: int) -> None:
    """The first stages of a large transform. `halves` is by strip, row and column, as loops/walsh.h describes."""

def walsh_rows(halves: NDArray[np.int16], first: int, last: int, sums: Int32s) -> None: ...
def scaled_walsh_rows(halves: NDArray[np.int16], first: int, last: int, scaled: NDArray[np.floating]) -> None:
    """Divides the sums by their number."""

def summarise_walsh(
    sums: Int32s, first: int, last: int, squares: Int64s, row_squares: Int64s, row_ranks: Int64s
) -> None: ...
