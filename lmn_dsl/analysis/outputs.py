"""The whole report as data: each output's structure, spectrum, switching behaviour and learnability."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, starmap

from ..base.arguments import draw_count, probability, several, whole_number
from ..base.budget import DEFAULT_BUDGET, Budget
from ..base.caching import cached_property
from ..base.display import Displayed
from ..base.errors import ArgumentError, TimeLimitError
from ..base.ladder import samples_at, within_time
from ..base.lookup import look_up
from ..base.quantity import Quantity
from ..base.stopping import has_time_limit, in_full, long_job, marked, note_stop, seconds_left, unhurried, until_stopped
from ..base.text import listed
from ..base.threads import checkpoint, thread_count
from ..functions.circuit import Circuit
from ..functions.distribution import Bias
from ..functions.oracle import Oracle
from ..functions.protocol import Function, as_function, is_same_function
from ..functions.settings import Settings
from ..learning.planning import checked_epsilon
from ..restriction.remote import checked_executor, results_in_order
from ..structure.likeness import OutputGroup
from ..structure.renaming import Renaming
from .analyst import Analyst, OutputJob
from .facts.sections import SECTIONS
from .output_analysis import OutputAnalysis, with_function
from .overview import Overview, groups_of
from .request import Request

SECTION_NAMES = tuple(section.name for section in SECTIONS)
_SECTION_OF_SETTING = {"p": "switching", "trials": "switching", "degree": "learning", "samples": "learning"}
_QUICK_SECTIONS = ({"structure"}, {"structure", "spectrum"})
_TIME_FOR_GROUPS = 1 / 3  # of a time limit
MOST_NARROW_INPUTS = 12  # such an output costs so little that it gets no thread
_MANY_OUTPUTS = 32  # and another's results only among more than these


@dataclass(frozen=True, repr=False)
class Analysis(Displayed):
    """All that `lmndsl analyze` reports, as data. `analyze` returns one.

    Attributes
    ----------
    function : Function
    settings : Settings
    outputs : mapping from str to OutputAnalysis
    epsilon : float
    queries : int or None
        For an `Oracle`, the rows that this analysis asked it about.
    unfinished : tuple of str
        The outputs that a time limit or Ctrl-C left out.
    interrupted : bool
        Whether it was cut short. Each of the `outputs` says whether it has all the effort that was asked for.

    Examples
    --------
    >>> lmn.analyze(lmn.parse("input a, b  output total = a ^ b  output carry = a & b"), only="structure")
    <Analysis: inputs 2, outputs total, carry, seed 0>
    """

    function: Function = field(compare=False)
    settings: Settings
    outputs: Mapping[str, OutputAnalysis]
    epsilon: float
    queries: int | None = field(default=None, compare=False)
    unfinished: tuple[str, ...] = ()
    interrupted: bool = False
    _groups: tuple[OutputGroup, ...] | None = field(default=None, compare=False)  # where they are known already

    @property
    def inputs(self) -> tuple[str, ...]:
        """All inputs of the function."""
        return self.function.inputs

    @property
    def seed(self) -> int:
        """The seed of every random draw."""
        return self.settings.seed

    @property
    def notes(self) -> tuple[str, ...]:
        """What reading the file changed, such as latches that were cut."""
        circuit = self.function.as_circuit()
        return () if circuit is None else circuit.notes

    @property
    def groups(self) -> tuple[OutputGroup, ...]:
        """The outputs that are proved to be one function, up to renaming and negation. Each output is in one group."""
        return self.overview.groups

    @property
    def ranked_inputs(self) -> Mapping[str, Quantity]:
        """From the largest down, each input's influence summed over the outputs. Inputs with none are left out."""
        return self.overview.ranked_inputs

    @property
    def nearly_constant(self) -> tuple[str, ...]:
        """The outputs that have one value over 99% of the time, apart from those that are known to be constant."""
        return tuple(self.overview.nearly_constant)

    @cached_property
    def overview(self) -> Overview:
        """What reports show of all outputs together."""
        return Overview(self.function, self.outputs, self.settings.distribution.is_uniform, self._groups)

    def is_of(self, f: Function) -> bool:
        """Whether `f` provably is the function that was analysed, with the same names."""
        if (self.inputs, tuple(self.outputs)) != (f.inputs, f.outputs):
            return False
        if f.is_real or self.function.is_real:
            return f == self.function
        return all(is_same_function(f.select(name), self.function.select(name)) for name in f.outputs)

    def __repr__(self) -> str:
        return f"<Analysis: inputs {len(self.inputs):,}, outputs {listed(list(self.outputs), 4)}, seed {self.seed}>"


@long_job
def analyze(
    f: Function,
    *,
    only: str | Iterable[str] = SECTION_NAMES,
    bias: Bias = None,
    epsilon: float = 0.1,
    seed: int = 0,
    p: float | Iterable[float] = (),
    trials: int | None = None,
    degree: int | None = None,
    samples: int | None = None,
    budget: Budget = DEFAULT_BUDGET,
    summary_only: bool = False,
    executor: Executor | None = None,
    on_output: Callable[[str], None] | None = None,
) -> Analysis:
    """Analyses every output over the inputs in its cone. What is proved in one section tightens the others.

    Outputs that share their gates share their samples, and those that are one function, up to renaming and negation,
    may be analysed once. More than four outputs of over 12 inputs divide the work of four for their trials, depths and
    learners. So an output's intervals may differ from those that it has alone.

    Parameters
    ----------
    f : Function
        A Boolean function with any number of outputs, or a real function, which gets the spectrum section alone.
    only : str or iterable of str
        Some of "structure", "spectrum", "switching" and "learning".
    bias : float or mapping, optional
        The probability that an input is 1, as for `spectrum`. Every section follows it.
    epsilon : float
        The tolerance of the concentration degree, and the learner's target error.
    seed : int
    p : float or iterable of float, optional
        The probabilities that an input stays free. By default they are chosen for each output, as are the next three.
    trials : int, optional
        The restrictions to draw for each p.
    degree, samples : int, optional
        The learner's degree and its number of examples. Any of these four gives a warning if its section is not run.
    budget : Budget
    summary_only : bool
        Compute just what the command's table of outputs shows. A spectrum then has no coefficients, bounds or noise,
        and a level weight that rounding leaves in doubt keeps its interval. `switching` may have only its `common`
        run, and `learning` has no `estimation_error`.
    executor : concurrent.futures.Executor, optional
        Analyses a circuit's outputs in place of this process's threads, with the same results. For Dask, pass
        `client.get_executor()`.
    on_output : callable, optional
        Called with each output's name, in order, once those before it are finished.

    Returns
    -------
    Analysis

    Raises
    ------
    ArgumentError
        If a section is unknown or a setting is out of range.
    LmnError
        If the executor fails, as for `switching`.
    Interrupted
        On Ctrl-C, with the `Analysis` of the outputs that are finished, if there are any.

    Examples
    --------
    >>> output = lmn.analyze(lmn.parse("input a, b, c  output f = if a then b else c")).outputs["f"]
    >>> print(output.spectrum.junta_size, output.switching.decision_tree_depth, output.learning.test_error.value)
    3 2 0.0
    """
    as_function(f).require_outputs()
    sections = sections_run(f, only)
    rates = tuple(probability("p", rate) for rate in several(p))
    epsilon = checked_epsilon(epsilon)
    settings = Settings.checked(seed, budget=budget).with_bias(bias, f.inputs)
    trials = None if trials is None else draw_count("trials", trials)
    samples = None if samples is None else draw_count("samples", samples)
    degree = None if degree is None else whole_number("degree", degree)
    given = {"p": rates or None, "trials": trials, "degree": degree, "samples": samples}
    for name, reason in idle_settings(sections).items():
        if given[name] is not None:
            warnings.warn(f"{name} has no effect, since {reason}", stacklevel=3)
    request = Request(len(f.outputs), sections, settings, epsilon, rates, trials, degree, samples, summary_only)
    return _AnalysisRun(f, request, checked_executor(executor), on_output).result()


def sections_run(f: Function, only: str | Iterable[str]) -> frozenset[str]:
    sections = frozenset(look_up(name, {each: each for each in SECTION_NAMES}, "section") for name in several(only))
    if f.is_real and "spectrum" not in sections:
        raise ArgumentError("a real function has only the section 'spectrum'; for the others, take its sign")
    return frozenset({"spectrum"}) if f.is_real else sections


def idle_settings(sections: frozenset[str]) -> dict[str, str]:
    """The arguments of `analyze` that have no effect on these sections, each with the reason."""
    idle = {name: section for name, section in _SECTION_OF_SETTING.items() if section not in sections}
    return {name: f"the section {section} is not run" for name, section in idle.items()}


class _AnalysisRun:
    """Divides the outputs into jobs, and gathers their results."""

    def __init__(
        self, f: Function, request: Request, executor: Executor | None, on_output: Callable[[str], None] | None
    ) -> None:
        self._f = f
        self._request = request
        self._executor = None if isinstance(f, Oracle) else executor  # whose queries are counted here
        self._on_output = on_output
        self._announced: set[str] = set()
        self._finished: dict[str, OutputAnalysis] = {}
        self._outline: dict[str, OutputAnalysis] = {}
        self._circuit = f.as_circuit() if len(f.outputs) > 1 else None
        self._groups: tuple[OutputGroup, ...] | None = None
        self._wide_outputs = set(f.outputs) if request.sections - {"structure"} else set()

    def result(self) -> Analysis:
        f, request = self._f, self._request
        queries_before = f.queries if isinstance(f, Oracle) else 0
        with until_stopped() as stop:
            if self._circuit is not None and (self._wide_outputs or has_time_limit()):
                self._find_groups(self._circuit)
            within_time(self._analyse_at, request.settings.budget, max(request.trials or 0, request.samples or 0))
        outputs = {name: self._finished[name] for name in f.outputs if name in self._finished} or self._outline
        if not outputs:
            raise TimeLimitError
        unfinished = tuple(name for name in f.outputs if name not in outputs)
        queries = f.queries - queries_before if isinstance(f, Oracle) else None
        groups = self._groups
        if stop.interrupted and self._circuit is not None:
            f = self._circuit[list(outputs)]
            groups = self._finished_groups(f)
        return Analysis(f, request.settings, outputs, request.epsilon, queries, unfinished, _groups=groups)

    def _find_groups(self, circuit: Circuit) -> None:
        try:
            self._groups = in_full(
                partial(groups_of, circuit, executor=self._executor), _TIME_FOR_GROUPS * seconds_left()
            )
        except TimeLimitError:
            note_stop()
        else:
            widths = {name: len(circuit.output_cone(name).inputs) for name in self._wide_outputs}
            self._wide_outputs = {name for name, width in widths.items() if width > MOST_NARROW_INPUTS}

    def _finished_groups(self, circuit: Circuit) -> tuple[OutputGroup, ...]:
        """Those that have all their members. Any other output stands alone."""
        whole = [group for group in self._groups or () if group.members.keys() <= self._finished.keys()]
        grouped = {name for group in whole for name in group.members}
        others = [name for name in circuit.outputs if name not in grouped]
        with unhurried():
            alone = groups_of(circuit[others], compares=False) if others else ()
        by_first = {group.first: group for group in (*whole, *alone)}
        return tuple(by_first[name] for name in circuit.outputs if name in by_first)

    def _request_at(self, rung: Budget) -> Request:
        request = self._request
        budget = request.settings.budget
        return replace(
            request,
            settings=replace(request.settings, budget=rung),
            trials=request.trials and samples_at(rung, budget, request.trials),
            samples=request.samples and samples_at(rung, budget, request.samples),
            is_rough=rung is not budget,
            costly_outputs=tuple(job.output for job in self._jobs() if job.output in self._wide_outputs),
        )

    def _draw_outline(self, request: Request) -> None:
        """The quick sections of the first output, in case there is time for nothing more."""
        for quick in _QUICK_SECTIONS:
            sections = request.sections & quick
            if sections and sections != request.sections and (self._f.as_circuit() or "spectrum" in sections):
                analyst = Analyst(self._f, replace(request, sections=sections))
                self._outline = marked(analyst.of_job(OutputJob(self._f.outputs[0], {})))

    def _analyse_at(self, rung: Budget) -> None:
        """Goes through the outputs that do not have the full effort yet."""
        budget = self._request.settings.budget
        request = self._request_at(rung)
        if request.is_rough and not (self._finished or self._outline):
            self._draw_outline(request)
        analyst = Analyst(self._f, request)
        done = {name for name, analysis in self._finished.items() if not analysis.interrupted}

        def keep(analyses: Mapping[str, OutputAnalysis]) -> None:
            for name, analysis in analyses.items():
                analysis = with_function(analysis, self._f.select(name)) if self._executor else analysis
                self._finished[name] = analysis if rung is budget else marked(analysis)
            done.update(analyses)

        def next_result() -> dict[str, OutputAnalysis]:
            checkpoint()
            return next(results)

        with self._job_results(analyst, [job for job in self._jobs() if job.output not in done], keep) as results:
            for name in self._f.outputs:
                if self._on_output and rung is budget and name not in self._announced:
                    self._announced.add(name)
                    self._on_output(name)
                while name not in done:
                    keep(in_full(next_result) if self._finished else next_result())  # only the first gets overtime

    def _jobs(self) -> list[OutputJob]:
        """In the order of the outputs. Under a bias, outputs that are alike may have different numbers."""
        alike = {name: dict[str, Renaming]() for name in self._f.outputs}
        are_many = len(alike) > _MANY_OUTPUTS
        for group in (self._groups or ()) if self._request.settings.distribution.is_uniform else ():
            if are_many or group.first in self._wide_outputs:
                for name, renaming in islice(group.members.items(), 1, None):
                    alike[group.first][name] = renaming
                    del alike[name]
        return list(starmap(OutputJob, alike.items()))

    def _job_results(
        self, analyst: Analyst, jobs: list[OutputJob], keep_early: Callable[[dict[str, OutputAnalysis]], None]
    ) -> AbstractContextManager[Iterator[dict[str, OutputAnalysis]]]:
        """Where there are too few jobs to go round, they run one by one, and each spreads its own work."""
        if self._executor and len(jobs) > 1:
            return results_in_order(analyst.of_job_elsewhere, zip(jobs), self._executor, keep_early)
        if not self._executor and 1 < thread_count() <= sum(job.output in self._wide_outputs for job in jobs):
            return results_in_order(analyst.of_job, zip(self._with_head_start(jobs)), None, keep_early)
        return nullcontext(analyst.of_job(job, self._executor) for job in jobs)

    def _with_head_start(self, jobs: list[OutputJob]) -> list[OutputJob]:
        """Wider outputs wait for the first search for a diagram, so it runs beside the outputs that need none."""
        circuit = self._circuit
        if circuit is None or has_time_limit():
            return jobs
        widest_table = self._request.settings.budget.table_inputs
        first = next((job for job in jobs if len(circuit.output_cone(job.output).inputs) > widest_table), jobs[0])
        return [first, *(job for job in jobs if job is not first)]
