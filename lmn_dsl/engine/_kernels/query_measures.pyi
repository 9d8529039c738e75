import numpy as np
from numpy.typing import NDArray

from ._types import Bytes, Checkpoint, Int32s, Words

def row_sensitivities(table: Bytes, costs: Int32s, checkpoint: Checkpoint) -> Int32s: ...
def fill_neighbours(points: Bytes, columns: Words) -> None: ...
def row_certificates(table: Bytes, costs: Int32s, budget: int, checkpoint: Checkpoint) -> tuple[Int32s | None, int]: ...
def minimal_blocks(table: Bytes, row: int, among: int) -> NDArray[np.uint32]: ...

class Packing:
    best: int
    is_finished: bool
    def __init__(
        self,
        blocks: NDArray[np.uint32],
        capacities: Int32s,
        to_beat: int,
        ceiling: int,
        budget: int,
        checkpoint: Checkpoint,
    ) -> None: ...
    @property
    def repeats(self) -> Int32s: ...
    @property
    def work(self) -> int: ...

class CheapestTree:
    def __init__(self, table: Bytes, inputs: int, counts_rows: bool, costs: Int32s, checkpoint: Checkpoint) -> None: ...
    @property
    def nodes(self) -> Int32s: ...
