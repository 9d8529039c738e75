"""Analyses one output after another, on any thread or machine."""

import math
import threading
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from ..base.caching import Memo, cached_property
from ..fourier.base import Spectrum
from ..fourier.choice import SpectrumChooser, spectrum_of
from ..functions.batches import BatchedOutput, OutputBatch, batches_of
from ..functions.cone_function import ConeFunction
from ..functions.protocol import Function, cone_of
from ..learning.planning import affordable_plan
from ..learning.practical import run_practical
from ..learning.result import LearningResult
from ..learning.textbook import run_plan
from ..measures.depth import written_depth
from ..restriction.shared_trials import SharedTrials
from ..restriction.survey import survey_trial_work
from ..structure.renaming import Renaming
from .alike import Likeness
from .consistency import Evidence
from .output_analysis import OutputAnalysis, with_function
from .request import Request
from .spectrum_summary import summarise
from .switching_summary import Survey, SwitchingSummary

_LEAST_SHARING_TRIALS = 4  # outputs
_LEAST_SHARING_LABELS = 2000  # gates; a smaller batch costs less to evaluate than to learn from
_LARGE_TABLE_INPUTS = 24
_LARGE_TABLES_AT_ONCE = 8  # so that memory does not grow with the number of threads


class OutputJob(NamedTuple):
    output: str
    alike: Mapping[str, Renaming]  # how each of some others is made from it


class Analyst:
    """Outputs share work through it, but no result depends on which came before."""

    def __init__(self, f: Function, request: Request) -> None:
        self._f = f
        self._request = request
        self._chooser = SpectrumChooser(f, request.settings, request.costly_outputs, quick_levels=request.summary_only)
        self._trials = Memo[OutputBatch, SharedTrials]()
        self._large_tables = threading.Semaphore(_LARGE_TABLES_AT_ONCE)

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyst, (self._f, self._request)

    def of_job(self, job: OutputJob, executor: Executor | None = None) -> dict[str, OutputAnalysis]:
        """The output is analysed, and those that are like it take over its results where they can."""
        first = self._f.select(job.output)
        analyses = {job.output: self._of_output(first, executor, 1 + len(job.alike))}
        for name, renaming in job.alike.items():
            output = self._f.select(name)
            likeness = Likeness(first, output, renaming)
            if likeness.carries(analyses[job.output]):
                analyses[name] = likeness.carried(analyses[job.output])
            else:
                analyses[name] = self._of_output(output, executor, 1)
        return analyses

    def of_job_elsewhere(self, job: OutputJob) -> dict[str, OutputAnalysis]:
        """Without the circuit, which would otherwise travel back with every result."""
        return {name: with_function(analysis, None) for name, analysis in self.of_job(job).items()}

    def _of_output(self, output: Function, executor: Executor | None, stands_for: int) -> OutputAnalysis:
        request = self._request
        if output.is_real:
            return OutputAnalysis(None, summarise(self._spectrum(output), request.epsilon, 1, False), None, None)
        has_large_table = _LARGE_TABLE_INPUTS <= len(cone_of(output).inputs) <= request.settings.budget.table_inputs
        with self._large_tables if has_large_table else nullcontext():
            return self._of_boolean_output(output, executor, stands_for)

    def _of_boolean_output(self, output: Function, executor: Executor | None, stands_for: int) -> OutputAnalysis:
        request = self._request
        sections = request.sections
        outputs = request.outputs
        circuit = output.as_circuit() if "structure" in sections else None
        analysis = OutputAnalysis(None if circuit is None else circuit.structure, None, None, None)
        if sections == {"structure"}:
            return analysis
        find_spectrum = cache(partial(self._spectrum, output))
        spectrum = find_spectrum() if sections & {"spectrum", "learning"} else None
        if "switching" in sections:
            survey = Survey(output, request, self._shared_trials(output), executor, find_spectrum)
            evidence = survey.evidence(spectrum).reconciled()
            analysis = replace(analysis, switching=SwitchingSummary.of(evidence))
        else:
            evidence = Evidence(written_depth(output), spectrum=spectrum).reconciled()
        spectrum = evidence.spectrum
        if spectrum and "spectrum" in sections:
            analysis = replace(analysis, spectrum=summarise(spectrum, request.epsilon, outputs, request.summary_only))
        if spectrum and "learning" in sections:
            analysis = replace(analysis, learning=self._learn(spectrum, outputs // stands_for))
        return analysis

    def _spectrum(self, output: Function) -> Spectrum:
        """That of an only output is remembered, since the measures that a full report adds need it again."""
        if self._request.outputs == 1:
            return spectrum_of(output, self._request.settings)
        chooser = SpectrumChooser(output, self._request.settings) if self._request.is_rough else self._chooser
        return chooser.best(output.only_output())

    @cached_property
    def _batches(self) -> dict[str, OutputBatch]:
        """Of the outputs that have too many restrictions to count."""
        request = self._request
        circuit = self._f.as_circuit() if len(request.costly_outputs) > 1 else None
        if circuit is None:
            return {}
        return batches_of(circuit, request.costly_outputs, request.settings.budget.census_inputs + 1)

    def _shared_trials(self, output: Function) -> SharedTrials | None:
        batch = self._batches.get(output.only_output())
        if batch is None or len(batch.outputs) < _LEAST_SHARING_TRIALS:
            return None
        settings = self._request.settings
        return self._trials.get(batch, lambda: SharedTrials(batch, settings, survey_trial_work(settings.budget)))

    def _learn(self, spectrum: Spectrum, shares: int) -> LearningResult:
        """With one of so many shares of the report's time."""
        request = self._request
        cone = cone_of(spectrum.function)
        name = spectrum.function.only_output()
        f = ConeFunction(cone, name)
        work = cone.work_per_lane
        batch = self._batches.get(name)
        if batch and batch.gates.netlist.gate_count >= _LEAST_SHARING_LABELS:
            f = BatchedOutput(cone, name, batch)
            work = math.ceil(work * max(request.share, 1 / len(batch.outputs)))
        plan = affordable_plan(work, spectrum, request.epsilon, request.degree, request.samples, request.share)
        practical = run_practical(f, spectrum, shares, request.samples, request.epsilon)
        result = run_plan(f, plan, spectrum, 0, splits_error=not request.summary_only)
        return replace(result, practical=practical)
