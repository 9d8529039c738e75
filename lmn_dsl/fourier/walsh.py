"""The integer Walsh-Hadamard transform, cut into tasks."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from .. import _kernels
from ..evaluation.bits import Words, allocate
from ..evaluation.parallel import for_each

Sums = NDArray[np.int32]

_BLOCK = 1 << 17  # entries transformed within the second-level cache
_STAGES_PER_PASS = 3


def walsh_sums(table: Words) -> Sums:
    """Entry S is the sum over all rows of f times the parity of S, so coefficient S is entry S / len."""
    size = 64 * len(table)
    sums = allocate((size,), np.int32, "the Fourier transform")
    for_each(
        lambda first: _kernels.walsh_block(table[first // 64 :], sums[first : first + _BLOCK]),
        range(0, size, _BLOCK),
    )
    stride = _BLOCK
    while stride < size:
        stages = min(_STAGES_PER_PASS, (size // stride).bit_length() - 1)
        starts = [group + column for group in range(0, size, stride << stages) for column in range(0, stride, _BLOCK)]
        for_each(partial(_pass, sums, stride, stages), starts)
        stride <<= stages
    return sums


def _pass(sums: Sums, stride: int, stages: int, first: int) -> None:
    _kernels.walsh_pass(sums[first:], stride, _BLOCK, stages)


def real_walsh_sums(values: NDArray[np.float64], is_whole: bool) -> NDArray[np.float64]:
    """The same for real values, in place. What is no more than rounding becomes 0, unless nothing can be rounded."""
    stages = len(values).bit_length() - 1
    rounding = 0 if is_whole else (stages + 1) * np.finfo(np.float64).eps * np.abs(values).sum() / 2
    for stage in range(stages):
        low, high = values.reshape(-1, 2, 1 << stage).transpose(1, 0, 2)
        low[:], high[:] = low + high, low - high
    values[np.abs(values) <= rounding] = 0
    return values
