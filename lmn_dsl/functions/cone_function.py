"""One output as a function of just the inputs that it reads."""

import numpy as np
from numpy.typing import NDArray

from ..engine.bits import Bytes, Words
from ..engine.cones import Cone, QueryLimits
from .protocol import Function, evaluate_in_slices


class ConeFunction(Function):
    """A cone, for code that takes a Function."""

    def __init__(self, cone: Cone, output: str) -> None:
        self._cone = cone
        self._output = output

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._cone.inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return (self._output,)

    @property
    def work_per_lane(self) -> int:
        return self._cone.work_per_lane

    @property
    def allowance(self) -> QueryLimits:
        return self._cone.allowance

    def evaluate_rows(self, rows: Bytes) -> NDArray[np.bool_]:
        return evaluate_in_slices(self, rows)

    def evaluate_sliced(self, columns: Words) -> Words:
        return self._cone.evaluate(columns)[None, :]
