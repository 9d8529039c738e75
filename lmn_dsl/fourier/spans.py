"""How far a real function's values may spread, which decides how much rows that were not drawn can matter."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..base.quantity import Method
from ..engine.terms import Reals
from ..functions.frames import LARGEST_VALUE
from ..functions.protocol import Function
from ..functions.unusual_rows import unusual_rows

_SAMPLES_PER_UNUSUAL_ROW = 16


class ValueSpan(NamedTuple):
    """A range that is proved, or else one that holds every value seen."""

    low: float
    high: float
    is_proved: bool
    usual_width: float  # that of the first sample alone

    @staticmethod
    def of(f: Function, sample: Reals, others: Iterable[Reals] = ()) -> "ValueSpan":
        """From values on random rows and on any others, which are only read if nothing is proved."""
        usual_width = float(np.ptp(sample))
        proved = f.value_range
        if proved is not None:
            return ValueSpan(*proved, is_proved=True, usual_width=usual_width)
        ends = [extreme(values) for values in (sample, *others) for extreme in (np.min, np.max)]
        low, high = float(min(ends)), float(max(ends))
        # Small steps add up, as those of a sum do on the row of all ones. Anything further out shows a hidden jump.
        by_small_steps = len(f.inputs) * (high - low)
        probed = np.concatenate(
            [f.evaluate_rows(rows) for rows in unusual_rows(len(f.inputs), len(sample) // _SAMPLES_PER_UNUSUAL_ROW)]
        )
        jumps = probed[(probed < low - by_small_steps) | (probed > high + by_small_steps)]
        low, high = float(jumps.min(initial=low)), float(jumps.max(initial=high))
        if low == high:  # one value says nothing of how far another may lie
            low, high = -LARGEST_VALUE, LARGEST_VALUE
        return ValueSpan(low, high, is_proved=False, usual_width=usual_width)

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def method(self) -> Method:
        """That of a mean whose interval rests on this span."""
        return "sampled" if self.is_proved else "estimated"

    def hidden_jump(self, inputs: int) -> float:
        """All its width where small steps cannot explain that, and otherwise one such step."""
        return self.width if self.width > inputs * self.usual_width else self.width / max(inputs, 1)

    def step(self, seen: float, inputs: int) -> float:
        """How much flipping one input may change the value, given the largest change that was seen."""
        if self.is_proved:
            return self.width
        on_the_way = self.width / max(inputs, 1)  # from the least value to the greatest
        jump = self.width - 2 * self.usual_width
        return max(seen, on_the_way, jump)
