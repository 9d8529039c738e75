from collections.abc import Callable

from ._types import Checkpoint
from .solver import Solver

class QuerySolver(Solver):
    def __init__(
        self,
        tabulate: Callable[[list[bytes]], list[bytes]],
        inputs: int,
        most_free: int,
        work_per_query: int,
        checkpoint: Checkpoint,
    ) -> None:
        """`tabulate` gives the packed table of each subcube, which has a byte of 0, 1 or FREE for each input."""
