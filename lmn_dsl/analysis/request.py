"""What `analyze` was asked for, and how the report's budget is divided among its outputs."""

from dataclasses import dataclass, replace

from ..base.budget import Budget, share_among
from ..functions.settings import Settings

_SHARE_FOR_ANY_CENSUS = 1 / 4
_QUICK_CENSUS = 16  # inputs
_MOST_COMPOSITION_SHARES = 150  # the least share of the default budget is about what cheap trials would cost
_SEARCHES_PER_SHARE = 8  # on tables and diagrams, where nearly all end long before their budget does
_DEPTH_SHARE = 3  # a report has much else to do, so it gives the depth this fraction of its budget


@dataclass(frozen=True)
class Request:
    """The arguments of `analyze`, once they are checked."""

    outputs: int
    sections: frozenset[str]
    settings: Settings
    epsilon: float
    rates: tuple[float, ...]
    trials: int | None
    degree: int | None
    samples: int | None
    summary_only: bool
    is_rough: bool = False  # for a rung below the top, where preparing to share work would cost more than it saves
    costly_outputs: tuple[str, ...] = ()  # those that are wide, and take over no other's results

    @property
    def share(self) -> float:
        """Each output's part of the report's budget, beside what it would get alone."""
        return share_among(len(self.costly_outputs))

    @property
    def switching_settings(self) -> Settings:
        """The largest counts of all restrictions would take a small share many times over."""
        budget = self.settings.budget
        if self.share >= _SHARE_FOR_ANY_CENSUS / budget.effort:
            return self.settings
        return replace(self.settings, budget=replace(budget, census_inputs=min(budget.census_inputs, _QUICK_CENSUS)))

    @property
    def composition_settings(self) -> Settings:
        """For composing one output's restricted depth from its modules."""
        settings = self.switching_settings
        work = settings.budget.composition_work // min(self.outputs, _MOST_COMPOSITION_SHARES)
        return replace(settings, budget=replace(settings.budget, composition_work=work))

    def depth_budget(self, has_structure: bool) -> Budget:
        """For one output's depth with no restriction."""
        budget = self.switching_settings.budget
        share = min(_SEARCHES_PER_SHARE * self.share, 1) if has_structure else self.share
        return replace(budget, depth_work=int(share * budget.depth_work) // _DEPTH_SHARE)
