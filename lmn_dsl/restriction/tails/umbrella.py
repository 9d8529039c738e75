"""A pilot that keeps many rare conditions on the gates in one population, as umbrella sampling does."""

import numpy as np

from ...engine import Tilt, Walker
from ...engine.bits import Bytes
from ...engine.netlist import Indices
from ...engine.terms import Reals
from .pilot import PILOT_SIZE, Pilot, TriedStep
from .splitting import DepthStage, Draw, Population, Sift, Splitting, WeightedRestrictions, tilt_towards
from .states import GateStates

LEAST_ROWS = 16  # for each condition that is followed
_STILL_FOLLOWED = 0.75  # of the conditions, each time that they do not all fit
_FEW_SPARE_INPUTS = 0.1
_ENTRY_TRIES = 6
_TILTED_SWEEPS = 2  # each has more moves than a plain one
_STEPS_PER_SWEEP = 10
_MOST_ENTRY_SWEEPS = 6


class UmbrellaPilot(Pilot):
    """Boosts each condition by 1 over its chance, so that it has as many rows as any other, however rare it is.

    A condition is given up where no candidate meets it, or to make room for rarer ones. The first `kept` never make
    room. One whose chance falls below `negligible` is settled, since no later stage can make it commoner.
    """

    def __init__(
        self,
        splitting: Splitting,
        walker: Walker,
        size: int,
        states: GateStates,
        conditions: Indices,
        kept: int,
        negligible: float,
        care: float = 1.0,
    ) -> None:
        super().__init__(splitting, walker, size)
        self.watcher = states.watcher(walker)
        self.conditions = conditions
        self._kept = kept
        self._care = care
        self._negligible = negligible
        self._may_grow = True  # what a lopsided coin makes rare is a state of some gate
        self.is_followed = self._counts(self.population.rows[:1], conditions) > 0  # the others never hold
        self.is_settled = ~self.is_followed
        self.depths_followed = np.zeros(len(conditions), np.int32)
        self._chances = np.ones(len(conditions))

    def shrink(self) -> None:
        """To the rows that the conditions need, which are few where most of them go together."""
        old = self.population
        equal_shares = float(old.units.sum() / old.weights.sum())
        size = min(PILOT_SIZE + int(2 * LEAST_ROWS * equal_shares), len(old.rows))
        stride = len(old.rows) / size
        chosen = ((np.arange(size) + self.walker.random()) * stride).astype(np.intp)
        self.population = Population(old.stage, old.rows[chosen], stride * old.units[chosen], old.tilt)

    def _has_started(self, drawn: TriedStep) -> bool:
        """A plain draw would lose the rare conditions, so this leads them down from where all inputs are free."""
        model, depth = drawn.step.stage
        self._take(self._try(Draw(Population.all_free(model, 1, 0).stage)))
        if not self._descend(DepthStage(model, 0)):
            return False
        if depth:
            sifted = self._try(Sift(drawn.step.stage))
            if not self._are_enough(sifted.found):
                return False
            self._take(sifted)
        return True

    def _longest_sift(self, goal: DepthStage) -> TriedStep:
        """Where no depth has to be found, tries are cheap, and each of a rare condition's steps adds noise."""
        attempt = super()._longest_sift(goal)
        return attempt if goal.depth else self._try(Sift(attempt.step.stage, _ENTRY_TRIES))

    def _tilt_for(self, found: WeightedRestrictions) -> Tilt:
        self._chances[self.is_followed] = self._followed_chances(found)
        self.is_followed &= self._chances > 0
        if found.stage.model == self._model:
            self.depths_followed[self.is_followed] = found.stage.depth
        self.is_settled |= self.is_followed & (self._chances < self._negligible)
        self.is_followed &= ~self.is_settled
        while True:
            tilt = tilt_towards(self.watcher, self._followed, self._chances[self.is_followed] / found.chance)
            equal_shares = float(found.weights @ tilt.boosts(found.rows)) / found.chance
            if equal_shares * LEAST_ROWS <= len(found.parents.rows) or not self._make_room():
                return tilt

    def _sweeps(self, stage: DepthStage) -> int:
        """A condition that takes many steps to enter has many inputs, and so needs more moves."""
        entry_sweeps = min(2 + len(self._taken) // _STEPS_PER_SWEEP, _MOST_ENTRY_SWEEPS)
        return _TILTED_SWEEPS if stage.depth else round(self._care * entry_sweeps)

    def _make_room(self) -> bool:
        """Gives up the commonest conditions, which a plain population is likeliest to meet."""
        others = self._kept + np.flatnonzero(self.is_followed[self._kept :])
        rarest_first = others[np.argsort(self._chances[others], kind="stable")]
        self.is_followed[rarest_first[int(_STILL_FOLLOWED * len(others)) :]] = False
        return len(others) > 0

    def _surviving(self, found: WeightedRestrictions) -> float:
        before = self.watcher.masses(found.parents.rows, found.parents.weights, self._followed)
        return _least_ratio(self._followed_chances(found), before, super()._surviving(found))

    def _fertility(self, found: WeightedRestrictions) -> float:
        parents = self._counts(found.parents.rows, self._followed)
        return _least_ratio(self._counts(found.rows, self._followed), parents, super()._fertility(found))

    def _are_enough(self, found: WeightedRestrictions) -> bool:
        """They must meet all the kept conditions, and most of the others. Another pilot can follow the rest."""
        is_lost = self._followed_chances(found) == 0
        kept, others = np.split(is_lost, [self.is_followed[: self._kept].sum()])
        return super()._are_enough(found) and not kept.any() and 2 * int(others.sum()) < max(len(others), 1)

    def _has_no_input_to_spare(self) -> bool:
        """A condition may need free inputs of its own, so this goes by p and not by most rows."""
        return self.population.stage.model.rate * len(self.population.rows[0]) < _FEW_SPARE_INPUTS

    @property
    def _followed(self) -> Indices:
        return self.conditions[self.is_followed]

    def _followed_chances(self, found: WeightedRestrictions) -> Reals:
        return self.watcher.masses(found.rows, found.weights, self._followed)

    def _counts(self, rows: Bytes, conditions: Indices) -> Reals:
        return self.watcher.masses(rows, np.ones(len(rows)), conditions)


def _least_ratio(after: Reals, before: Reals, at_most: float) -> float:
    return float(np.min(after[before > 0] / before[before > 0], initial=at_most))
