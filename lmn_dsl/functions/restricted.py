"""The restriction of a function that offers nothing but its values."""

from typing import Any

from numpy.typing import NDArray

from ..engine.bits import Bytes
from ..engine.queries import Subcube
from .protocol import Function
from .restriction import Restriction


class Restricted(Function):
    """Fills in the fixed inputs, and asks the whole function."""

    def __init__(self, whole: Function, restriction: Restriction) -> None:
        self._whole = whole
        self._inputs = restriction.free
        self._subcube = Subcube(whole.evaluate_rows, restriction.codes)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return self._whole.outputs

    @property
    def is_real(self) -> bool:
        return self._whole.is_real

    @property
    def value_range(self) -> tuple[float, float] | None:
        return self._whole.value_range

    @property
    def work_per_lane(self) -> int:
        return self._whole.work_per_lane

    def evaluate_rows(self, rows: Bytes) -> NDArray[Any]:
        return self._subcube(rows)

    def __repr__(self) -> str:
        return f"<{self._whole!r}, with {len(self._inputs):,} of its inputs free>"
