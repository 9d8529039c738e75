"""One output's part of the report."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..functions.circuit import Structure
from ..learning.result import LearningResult
from .facts.fact import Section
from .facts.sections import SECTIONS
from .spectrum_summary import SpectrumSummary
from .switching_summary import SwitchingSummary


@dataclass(frozen=True)
class OutputAnalysis:
    """One output's part of an `Analysis`. A section that was not asked for is None.

    Attributes
    ----------
    structure : Structure or None
        Also None for a function that has no gates.
    spectrum : SpectrumSummary or None
    switching : SwitchingSummary or None
    learning : LearningResult or None
        A run of the low-degree algorithm.
    interrupted : bool
        Whether a time limit or Ctrl-C left it with the results of a lower effort.

    Examples
    --------
    >>> output = lmn.analyze(lmn.parse("input a, b  output f = a ^ b"), only="spectrum").outputs["f"]
    >>> output.spectrum.degree.value, output.switching
    (2, None)
    """

    structure: Structure | None
    spectrum: SpectrumSummary | None
    switching: SwitchingSummary | None
    learning: LearningResult | None
    interrupted: bool = False

    def sections(self) -> list[tuple[Section[Any], Any]]:
        """Each section that it has: the declaration of its facts, and the summary to read them from."""
        summaries = [(section, getattr(self, section.name)) for section in SECTIONS]
        return [(section, summary) for section, summary in summaries if summary is not None]


def with_function(analysis: OutputAnalysis, function: Any) -> OutputAnalysis:
    """The same results, said to be of this function. With None they are small enough to send."""
    spectrum = analysis.spectrum and replace(analysis.spectrum, function=function)
    switching = analysis.switching
    if switching:
        runs = tuple(replace(run, function=function) for run in switching.experiments)
        switching = replace(switching, experiments=runs)
    return replace(analysis, spectrum=spectrum, switching=switching)
