from collections.abc import Sequence

from ._types import Checkpoint, Int32s, Words

class DiagramSolver:
    root: int  # a literal: 0 and 1 are the constants

    def __init__(self, costs: Int32s, checkpoint: Checkpoint) -> None:
        """Asking the variable of level i costs costs[i], which is positive."""

    def load_layers(self, layers: Sequence[Int32s], root: int) -> None: ...
    def load_table(self, table: Words, inputs: int, node_limit: int) -> bool:
        """Whether the diagram fitted. The last input gets level 0."""

    def narrow(self, low: int, high: int, node_limit: int, work: int) -> tuple[int, int]:
        """Bounds on the depth within those given. The search ends once it has a tree within `low`."""

    @property
    def bounds(self) -> tuple[int, int]:
        """What `narrow` has proved, even if it was stopped."""

    def first_question(self, literal: int) -> tuple[int, int, int]:
        """The level that the best tree found asks first, and what is left if that is false and if it is true."""

    @property
    def work(self) -> int: ...
