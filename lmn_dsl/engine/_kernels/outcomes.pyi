from enum import IntEnum
from typing import Protocol

from ._types import Checkpoint, Int64s, Reals

class Join(IntEnum):
    BY_AND = 0
    BY_XOR = 1
    BY_SUM = 2

class _OutcomeArrays(Protocol):
    @property
    def states(self) -> Int64s: ...
    @property
    def free(self) -> Int64s: ...
    @property
    def logs(self) -> Reals: ...

def convolve(
    join: Join, first: _OutcomeArrays, second: _OutcomeArrays, last_state: int, most_free: int, checkpoint: Checkpoint
) -> Reals: ...
