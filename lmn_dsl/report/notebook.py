"""Results as small pieces of HTML, for Jupyter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, singledispatch
from typing import Any

from ..analysis.facts.complexity import COMPLEXITY
from ..analysis.facts.fact import Style, SummaryRow
from ..analysis.facts.learning import LEARNING
from ..analysis.facts.spectrum import SPECTRUM
from ..analysis.facts.switching import RUN
from ..analysis.facts.threshold import THRESHOLD
from ..analysis.facts.wording import set_text
from ..analysis.outputs import Analysis
from ..analysis.sweeps import Sweep
from ..fourier.base import Spectrum
from ..fourier.importance import Importance
from ..fourier.threshold import ThresholdCurve
from ..functions.circuit import Circuit
from ..learning.hypothesis import Hypothesis
from ..learning.result import LearningResult
from ..measures.common_tree import CommonTree
from ..measures.complexity import Complexity
from ..plots.drawings import draw
from ..plots.spectrum import plot_levels
from ..plots.switching import plot_depths
from ..plots.threshold import plot_threshold
from ..restriction.depth_distribution import Switching
from ..restriction.encoding.code import RestrictionCode, walk_of
from ..restriction.encoding.counting import CodeCount, slack_passage
from ..restriction.encoding.passages import Passage
from .figures import CaptionedPlot, circuit_figure, complexity_figure, influence_figure, sweep_figures
from .findings import findings, sweep_findings
from .importance import FAIR_COINS, importance_rows
from .influences import are_equal
from .learning_findings import learning_notes
from .overview import HeatMap, heat_map
from .page import render
from .phrases import cut_short_text, distribution_sentences
from .summary_table import noted_rows, unfolded_outputs
from .threshold import threshold_finding

# A spectrum computes on demand, so it shows just what is cheap. These have the same names as in its summary.
_OF_A_SPECTRUM: Any = SPECTRUM.only("degree", "total_influence")


@dataclass(frozen=True)
class _Display:
    sentences: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    figures: Sequence[CaptionedPlot] = ()
    rows: Sequence[SummaryRow] = ()
    heat_map: HeatMap | None = None
    passages: Sequence[Passage] = ()


def notebook_html(result: object) -> str:
    return render("notebook.html", title=repr(result).strip("<>"), **vars(display_of(result, Style())))


def display_of(result: object, style: Style) -> _Display:
    shown = _display(result, style)
    is_cut_short = getattr(result, "interrupted", False)
    return replace(shown, sentences=[cut_short_text(), *shown.sentences]) if is_cut_short else shown


@singledispatch
def _display(result: object, style: Style) -> _Display:
    return _Display()


@_display.register
def _circuit(f: Circuit, style: Style) -> _Display:
    return _Display(figures=[circuit_figure(f)] if f.outputs else [])


@_display.register
def _common_tree(tree: CommonTree, style: Style) -> _Display:
    return _Display(figures=[CaptionedPlot(draw(tree), "Each leaf shows what is left of the outputs.")])


@_display.register
def _spectrum(spectrum: Spectrum, style: Style) -> _Display:
    figure = CaptionedPlot(partial(plot_levels, spectrum), "Fourier weight by degree")
    sentences = distribution_sentences(spectrum.settings.distribution, spectrum.inputs)
    return _Display(sentences, _OF_A_SPECTRUM.page_rows(spectrum, style), [figure])


@_display.register
def _complexity(c: Complexity, style: Style) -> _Display:
    c = c.compacted()
    return _Display(facts=COMPLEXITY.page_rows(c, style), figures=[complexity_figure(c)])


@_display.register
def _threshold(curve: ThresholdCurve, style: Style) -> _Display:
    figure = CaptionedPlot(partial(plot_threshold, curve), "Pr[true] against the inputs' bias")
    return _Display([threshold_finding(curve)], THRESHOLD.page_rows(curve, style), [figure])


@_display.register
def _importance(found: Importance, style: Style) -> _Display:
    sentences = distribution_sentences(found.settings.distribution, found.function.inputs)
    facts = [("Pr[true]", style.show(found.probability))]
    return _Display(sentences or [FAIR_COINS], facts, rows=importance_rows(found, style))


@_display.register
def _run(run: Switching, style: Style) -> _Display:
    bounded = run.function if run.tree == "common" else None  # whose two bounds are there to be compared
    figure = CaptionedPlot(partial(plot_depths, run, bounded), "The depth that a random restriction leaves")
    sentences = distribution_sentences(run.settings.distribution, run.function.inputs)
    return _Display([*sentences, *filter(None, [run.model.description])], RUN.page_rows(run, style), [figure])


@_display.register
def _code(code: RestrictionCode, style: Style) -> _Display:
    return _Display(passages=walk_of(code.function, code).passages())


@_display.register
def _code_count(count: CodeCount, style: Style) -> _Display:
    return _Display(passages=[slack_passage(count)])


@_display.register
def _hypothesis(hypothesis: Hypothesis, style: Style) -> _Display:
    terms = hypothesis.largest_terms() if hypothesis.is_short else {}
    return _Display(facts=[(f"{weight:+.4g}", set_text(names)) for names, weight in terms.items()])


@_display.register
def _learning(result: LearningResult, style: Style) -> _Display:
    return _Display(
        list(learning_notes(result)), [*LEARNING.full_rows(result, style), *_hypothesis(result.hypothesis, style).facts]
    )


@_display.register
def _analysis(analysis: Analysis, style: Style) -> _Display:
    style = Style(analysis.epsilon, style.rational)
    if len(analysis.outputs) > 1:
        rows = noted_rows(analysis, unfolded_outputs(analysis.overview), style, shortens_names=True)
        return _Display(findings(analysis), rows=list(rows.values()), heat_map=heat_map(analysis.overview))
    (output,) = analysis.outputs.values()
    spectrum = output.spectrum
    figures = [influence_figure(spectrum)] if spectrum and not are_equal(spectrum.influences) else []
    facts = [
        (f"{section.name}: {label}", text)
        for section, summary in output.sections()
        for label, text in section.page_rows(summary, style)
    ]
    return _Display(findings(analysis), facts, figures)


@_display.register
def _sweep(sweep: Sweep, style: Style) -> _Display:
    return _Display(sweep_findings(sweep), figures=sweep_figures(sweep)[:1])
