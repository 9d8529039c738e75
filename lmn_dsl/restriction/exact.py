"""Chooses how an exact distribution of restricted depth is found, if it can be."""

from dataclasses import replace

from ..base import limits
from ..base.errors import LimitError
from ..functions.protocol import Function, cone_of
from ..functions.settings import Settings
from .biased_census import census_of
from .composition.distribution import composed_runs
from .depth_distribution import CountedSwitching, Switching
from .models import RestrictionModel


def exact_runs(f: Function, settings: Settings, models: list[RestrictionModel], insist: bool) -> dict[int, Switching]:
    """By a model's number, its exact distribution. Those past the budget are left out, unless the caller insists."""
    cone = cone_of(f)
    inputs = len(cone.inputs)
    if inputs <= (limits.CENSUS_INPUTS if insist else settings.budget.census_inputs):
        census = census_of(cone, settings.distribution.coins(cone.inputs))
        census.row(1)  # counts now, on the caller's thread
        return {number: CountedSwitching(f, settings, model, inputs, census) for number, model in enumerate(models)}
    if insist:
        work = max(settings.budget.composition_work, settings.budget.scaled(limits.COMPOSITION_WORK))
        budget = replace(settings.budget, census_inputs=limits.CENSUS_INPUTS, composition_work=work)
        settings = replace(settings, budget=budget)
    runs = composed_runs(f, settings, models)
    if insist and len(runs) < len(models):
        raise LimitError(
            f"{inputs:,} inputs in an exact count of all restrictions are past the limit of {limits.CENSUS_INPUTS}, "
            "and the function has no independent modules that are small or simple enough to compose; sample it instead"
        )
    return runs
