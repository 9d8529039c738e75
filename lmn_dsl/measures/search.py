"""Narrows a depth where there is no decision diagram, by fixing inputs of the gates and asking the kernel again."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ..base.meter import Meter, TooCostly
from ..base.trampoline import Steps, run_steps
from ..engine.bits import unpack_row
from ..engine.cones import Cone
from ..engine.netlist import FREE
from ..engine.seeds import random_bits

_SEARCH_SHARE = 1 / 6
_WORK_PER_STEP = 150_000  # Python's own, for each subfunction
_KERNEL_WORK_PER_STEP = 2 * 10**7
DEEPEST_SEARCHED = 20  # a tree that must be deeper is too large to be found this way
_WIDEST_GAP_CLOSED = 3
_DEEP_GAP_SHARE = 16  # a gap past that depth closes at once or not at all
_PATH_INPUTS = 16
_PATH_TRIES = 3


class Bounds(NamedTuple):
    low: int
    high: int


@dataclass
class Known:
    low: int
    high: int
    test: int | None = None  # an input to ask first that attains `high`, where the search found that bound
    greedy_failed_at: int = -1

    @property
    def is_open(self) -> bool:
        return self.low < self.high

    def tighten(self, low: int, high: int) -> None:
        self.low = max(self.low, low)
        self.high = min(self.high, high)


def kernel_depth(cone: Cone, meter: Meter) -> Bounds:
    """What the kernel of the trials proves with the work that is left."""
    solver = cone.solver()
    bounds = Bounds(*solver.depth(meter.left))
    meter.charge(solver.work)
    return bounds


class DepthSearch:
    """Every bound that it records is proved, so stopping at any moment is safe."""

    def __init__(self, meter: Meter) -> None:
        self.known: dict[Hashable, Known] = {}
        self._meter = meter.share(_SEARCH_SHARE)

    def narrow(self, cone: Cone, known: Known) -> None:
        """Tries a greedy tree for the upper bound, its deepest path for the lower, and then closes a small gap."""
        self.known[cone.fingerprint] = known
        with suppress(TooCostly):
            self._probe_deepest_path(cone, known)
            improved = True
            while improved and known.is_open:
                improved = run_steps(self._fits(cone, min(known.high - 1, DEEPEST_SEARCHED), greedy=True))
            if known.test is not None:
                self._probe_deepest_path(cone, known)
            if known.low > DEEPEST_SEARCHED:
                self._meter = Meter(self._meter.left // _DEEP_GAP_SHARE, self._meter)
            while 0 < known.high - known.low <= _WIDEST_GAP_CLOSED:
                run_steps(self._fits(cone, known.high - 1, greedy=False))

    def _look(self, cone: Cone) -> Known:
        self._meter.spend(_WORK_PER_STEP + cone.size * 20)
        key = cone.fingerprint
        if key not in self.known:
            self.known[key] = Known(*kernel_depth(cone, Meter(_KERNEL_WORK_PER_STEP, self._meter)))
        return self.known[key]

    def _fits(self, cone: Cone, depth: int, greedy: bool) -> Steps[bool]:
        """Whether a tree of depth `depth` was found. Unless `greedy`, failing proves that there is none."""
        known = self._look(cone)
        if known.high <= depth or known.low > depth or (greedy and known.greedy_failed_at >= depth):
            return known.high <= depth
        for test in cone.likely_tests()[: 1 if greedy or depth == 0 else None]:
            halves = [(half, self._look(half)) for half in (cone.fix(test, 0), cone.fix(test, 1))]
            halves.sort(key=lambda pair: (-pair[1].low, -pair[1].high))  # the likelier failure first
            fits = True
            for half, _ in halves:
                fits = fits and (yield self._fits(half, max(depth - 1, 0), greedy))
            known.low = max(known.low, *(each.low for _, each in halves))
            if fits:
                # Two halves that are the same constant need no test, however the circuit disguises that.
                deeper = max(each.high for _, each in halves)
                is_constant = deeper == 0 and halves[0][0].first_value() == halves[1][0].first_value()
                known.high = 0 if is_constant else 1 + deeper
                known.test = None if is_constant else test
                if deeper == 0:
                    known.low = known.high
                return known.high <= depth
            if known.low > depth:
                return False
        if greedy:
            known.greedy_failed_at = depth
        else:
            known.low = depth + 1
        return False

    def _probe_deepest_path(self, cone: Cone, known: Known) -> None:
        """Leaves free the inputs along a path that looks deepest, and fixes the rest: that depth is a lower bound."""
        path: set[str] = set()
        rest = cone
        while known.low < min(known.high, _PATH_INPUTS) and rest.inputs and len(path) < _PATH_INPUTS:
            found = self._look(rest).test
            test = rest.likely_tests()[0] if found is None else found
            path.add(rest.inputs[test])
            rest = max(rest.fix(test, 0), rest.fix(test, 1), key=lambda half: self._look(half).high)
        for attempt in range(_PATH_TRIES):
            if known.low < min(known.high, len(path)):
                values = unpack_row(random_bits(attempt, 1, 0, len(cone.inputs))[0], len(cone.inputs))
                values[[name in path for name in cone.inputs]] = FREE
                known.low = max(known.low, self._look(cone.restrict(values)).low)
