"""What `analyze` finds out about an output's depth, with and without restrictions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from ..base.budget import Budget
from ..base.caching import cached_property
from ..base.quantity import Quantity
from ..fourier.base import Spectrum
from ..functions.distribution import UNIFORM
from ..functions.protocol import Function, class_of, cone_of
from ..measures.depth import DepthFinder
from ..restriction.depth_distribution import CountedSwitching, SampledSwitching, Switching
from ..restriction.exact import exact_runs
from ..restriction.models import ExchangeableModel
from ..restriction.shared_trials import SharedTrials
from ..restriction.survey import COMMON_RATE, PilotStudy
from ..restriction.switching import switching_sweep
from ..theory.switching_lemma import hastad_bounds
from .consistency import Evidence
from .request import Request

_BEYOND_TRIALS = 20  # a depth that trials hardly reach, at the rates that are chosen


@dataclass(frozen=True)
class SwitchingSummary:
    """The switching section of one output's analysis.

    Attributes
    ----------
    decision_tree_depth : Quantity
        With no restriction.
    width : int or None
        The w in Håstad's bound, for a DNF, a CNF or a tree.
    experiments : tuple of Switching
        A run for each p.
    hastad_bounds : tuple
        For each run, a tuple whose entry t is (5pw)^t capped at 1, or None where the lemma does not apply.

    Examples
    --------
    >>> f = lmn.parse("input a, b, c  output f = a & b | c")
    >>> summary = lmn.analyze(f, only="switching", p=0.05).outputs["f"].switching
    >>> summary.decision_tree_depth.value, summary.width, summary.hastad_bounds[0][:3]
    (3, 2, (1.0, 0.5, 0.25))
    """

    decision_tree_depth: Quantity
    width: int | None
    experiments: tuple[Switching, ...]
    hastad_bounds: tuple[tuple[float, ...] | None, ...]

    @staticmethod
    def of(evidence: Evidence) -> SwitchingSummary:
        """The summary of a survey that has been reconciled with the spectrum."""
        kind = class_of(evidence.runs[0].function)
        bounds = tuple(map(hastad_bounds, evidence.runs))
        return SwitchingSummary(evidence.depth, kind.width if kind else None, evidence.runs, bounds)

    @property
    def common(self) -> Switching:
        """The run by which outputs are compared: that at p = 0.1, or else the first."""
        return common_run(self.experiments)


def common_rate(rates: Sequence[float]) -> float:
    return COMMON_RATE if not rates or COMMON_RATE in rates else rates[0]


def common_run(runs: Sequence[Switching]) -> Switching:
    return next((run for run in runs if run.p == COMMON_RATE), runs[0])


class Survey:
    """Experiments on one output, and the search for its depth, within its share of a report's work."""

    def __init__(
        self,
        f: Function,
        request: Request,
        shared: SharedTrials | None,
        executor: Executor | None,
        find_spectrum: Callable[[], Spectrum],
    ) -> None:
        """The spectrum's table or diagram serves the search for the depth, whether or not the spectrum is reported."""
        self._f = f
        self._find_spectrum = find_spectrum
        self._request = request
        self._settings = request.switching_settings
        self._is_uniform = request.settings.distribution == UNIFORM
        self._trials = request.trials
        self._executor = executor
        self._pilot = PilotStudy(f, self._settings, request.share, shared)

    def evidence(self, spectrum: Spectrum | None) -> Evidence:
        """A summary needs the common run, and that at the highest rate only where it might prove a greater depth."""
        rates, summary_only = self._request.rates, self._request.summary_only
        common = common_rate(rates)
        part = spectrum.exact_part if spectrum and self._is_uniform else None
        runs = self._runs([common] if summary_only else rates or self._pilot.choose_rates())
        if isinstance(runs[0], CountedSwitching):
            depth = runs[0].at(1.0).deepest
        elif part is not None and part.degree == len(cone_of(self._f).inputs):
            depth = Quantity.exact(part.degree)
        else:
            depth = self._depth()
        if summary_only and depth.method != "exact" and depth.low < _BEYOND_TRIALS:
            highest = max(rates or self._pilot.choose_rates())
            if highest != common:
                runs += self._runs([highest])
        return Evidence(depth, runs, spectrum)

    @property
    def _goes_by_spectrum(self) -> bool:
        """Among many outputs, the spectrum's table or diagram decides which exact methods get their chance."""
        return self._request.share < 1 and self._is_uniform

    @cached_property
    def _has_no_structure(self) -> bool:
        return self._goes_by_spectrum and self._find_spectrum().exact_part is None

    def _depth(self) -> Quantity:
        budget = self._request.depth_budget(has_structure=not self._has_no_structure)
        # A bias may fix inputs, and the spectrum is then that of another function.
        find_part = (lambda: self._find_spectrum().exact_part) if self._is_uniform else None
        finder = DepthFinder(self._f, budget, find_part)
        if self._has_no_structure:
            return finder.depth_if_shallow()
        if self._goes_by_spectrum:
            finder.glance_at_diagram()
        return finder.depth()

    def _runs(self, rates: Sequence[float]) -> tuple[Switching, ...]:
        f = self._f
        budget = self._settings.budget
        if len(cone_of(f).inputs) <= budget.census_inputs:
            return self._sweep(rates, self._trials, budget)
        models = [ExchangeableModel.over(f.inputs, p, None, self._settings.distribution) for p in rates]
        is_composed = not (self._trials or self._has_no_structure)
        runs = exact_runs(f, self._request.composition_settings, models, insist=False) if is_composed else {}
        return tuple(runs.get(number) or self._sampled(model) for number, model in enumerate(models))

    def _sampled(self, model: ExchangeableModel) -> Switching:
        f, p = self._f, model.rate
        trials = self._trials or self._pilot.affordable_trials(p)
        brief = replace(self._settings.budget, trial_work=self._pilot.trial_work)
        shared = self._pilot.shared_trials(p)
        if shared is None:
            return self._sweep([p], trials, brief)[0]
        tally = shared.tally(f.only_output(), p, trials)
        return SampledSwitching(f, replace(self._settings, budget=brief), model, len(cone_of(f).inputs), tally)

    def _sweep(self, rates: Sequence[float], trials: int | None, budget: Budget) -> tuple[Switching, ...]:
        seed = self._settings.seed
        bias = self._settings.distribution
        return switching_sweep(self._f, rates, trials, seed, bias=bias, executor=self._executor, budget=budget)
