"""What a search asks for, and the best function that it has been shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.errors import LimitError
from ..base.meter import Meter
from ..base.threads import checkpoint
from .criteria import Criterion
from .exact import ExactReal, Undecided, Undefined
from .measures import Array, Invariance
from .tables import TruthTables
from .words import first_of_each


class Shortlist(NamedTuple):
    """Of some functions, those that meet the conditions and that floats cannot tell from the best of them."""

    tables: TruthTables
    ceilings: Array
    is_complete: bool  # no function was dropped because a condition was undecided
    work: int
    invariance: Invariance


@dataclass(frozen=True)
class Problem:
    inputs: int
    kind: str
    conditions: tuple[Criterion, ...]  # the cheapest first
    objective: Criterion | None  # to be made as large as possible
    most_invariance: Invariance = Invariance.NEGATING_OUTPUT  # as other processes have found the criteria to have

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return (*self.conditions, self.objective) if self.objective else self.conditions

    @property
    def invariance(self) -> Invariance:
        return min(self.most_invariance, *(each.invariance for each in self.criteria))

    @property
    def work(self) -> int:
        """For one function that meets the conditions."""
        return sum(each.work(self.inputs) for each in self.criteria)

    def shortlist(self, fs: TruthTables, most_work: int) -> Shortlist:
        """It keeps no state, and so can run anywhere."""
        meter, is_complete = Meter(most_work), True
        for condition in self.conditions:
            if len(fs):
                meter.spend(len(fs) * condition.work(self.inputs))
                truths = decided_truths(condition, fs, self.inputs)
                is_complete &= not np.isnan(truths).any()
                fs = fs if (truths == 1).all() else fs[truths == 1]
        if self.objective is None or not len(fs):
            fs, ceilings = fs[:1], np.zeros(min(len(fs), 1))
        else:
            meter.spend(len(fs) * self.objective.work(self.inputs))
            low, high, _ = self.objective.ends(fs)
            places = np.flatnonzero(~(high < np.fmax.reduce(low)))
            places = places[np.sort(first_of_each(self.objective.evidence(fs[places]))[0])]
            fs, ceilings = fs[places], high[places]
        return Shortlist(fs, ceilings, is_complete, most_work - meter.left, self.invariance)


def exact_values(criterion: Criterion, evidence: Array, inputs: int) -> Iterator[ExactReal | ArithmeticError]:
    for row in evidence:
        checkpoint()
        try:
            yield criterion.exact(row, inputs)
        except (Undefined, Undecided) as error:
            yield error


def decided_truths(condition: Criterion, fs: TruthTables, inputs: int) -> Array:
    """1 where the condition holds, 0 where it fails or is undefined, and NaN where it is undecided."""
    truths = condition.ends(fs).low.copy()
    close = np.isnan(truths)
    if close.any():
        evidence = condition.evidence(fs[close])
        firsts, kinds = first_of_each(evidence)
        found = [
            each.sign() if isinstance(each, ExactReal) else 0 if isinstance(each, Undefined) else np.nan
            for each in exact_values(condition, evidence[firsts], inputs)
        ]
        truths[close] = np.array(found)[kinds]
    return truths


class Contest:
    """Among equals, the first that is shown stays the leader."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.leader: TruthTables | None = None  # of one function
        self.value = ExactReal.of(0)
        self.floor = -np.inf  # a float that the leader's value reaches
        self.is_decided = True  # no comparison was left open

    @property
    def is_over(self) -> bool:
        return self.leader is not None and self.problem.objective is None

    def offer(self, fs: TruthTables, meter: Meter) -> bool:
        """Says whether one of these is the new leader."""
        shortlist = self.problem.shortlist(fs, meter.left)
        meter.charge(shortlist.work)
        return self.admit(shortlist)

    def admit(self, shortlist: Shortlist) -> bool:
        before, objective = self.leader, self.problem.objective
        self.is_decided &= shortlist.is_complete
        self.problem = replace(self.problem, most_invariance=min(self.problem.most_invariance, shortlist.invariance))
        fs = shortlist.tables[~(shortlist.ceilings < self.floor)]
        if len(fs) and objective is None:
            self.leader = before or fs
        elif len(fs) and objective:
            for place, value in enumerate(exact_values(objective, objective.evidence(fs), self.problem.inputs)):
                verdict = self.is_better(value)
                self.is_decided &= verdict is not None
                if verdict and isinstance(value, ExactReal):
                    self._crown(fs[place : place + 1], value)
        return self.leader is not before

    def is_better(self, value: ExactReal | ArithmeticError) -> bool | None:
        """None where that is undecided."""
        if not isinstance(value, ExactReal):
            return False if isinstance(value, Undefined) else None
        try:
            return self.leader is None or self.value < value
        except Undecided:
            return None

    def _crown(self, leader: TruthTables, value: ExactReal) -> None:
        try:
            floor = np.nextafter(float(value.ends()[0]), -np.inf)
        except OverflowError:
            raise LimitError("the objective passes the range of floats; try its logarithm") from None
        self.leader, self.value, self.floor = leader, value, floor
