"""One output's report in about two screens."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

from ..analysis.facts.fact import Style
from ..analysis.facts.learning import COIN_ERROR, LEARNING, guarantee_text
from ..analysis.facts.spectrum import SPECTRUM
from ..analysis.facts.structure import STRUCTURE, class_text
from ..analysis.facts.switching import SWITCHING
from ..analysis.facts.wording import bound_text
from ..analysis.output_analysis import OutputAnalysis
from ..analysis.ranking import gaps
from ..analysis.spectrum_summary import SpectrumSummary, ranked_influences
from ..analysis.switching_summary import SwitchingSummary
from ..base.quantity import Quantity
from ..base.text import counted, shorten
from ..functions.circuit import Structure
from ..learning.result import LearningResult
from ..restriction.depth_distribution import Switching
from .influences import are_equal
from .layout import Blocks, bar, heading, listing, paragraph, section_heading, table
from .spectrum_text import LEVEL_TITLES, band_row, influence_rows, influence_title
from .switching_text import bracketed_note

_LEVEL_ROWS = 8
_INFLUENCE_ROWS = 4
_DEPTH_ROWS = 5
_SHOWN_TAIL = 0.02
_LIKELY_DEPTH = 0.001
_TAILS = (1, 2)


def brief_blocks(output: OutputAnalysis, style: Style) -> Blocks:
    """Each section's heading and its own tables, if it has any, and then the facts that are declared as brief."""
    own: dict[str, Callable[[Any, Style], Blocks]] = {
        "structure": _structure,
        "spectrum": _spectrum,
        "switching": _switching,
        "learning": _learning,
    }
    for section, summary in output.sections():
        if section.name in own:
            yield from own[section.name](summary, style)
        else:
            yield section_heading(section, summary, style)
        rows = section.brief_rows(summary, style)
        if rows:
            yield listing(rows, is_narrow=True)


def _structure(structure: Structure, style: Style) -> Blocks:
    kind = structure.circuit_class
    sizes = [counted(len(structure.inputs), "input")]
    if not kind.tree:
        sizes.append(counted(structure.size, "gate"))
    if kind.name == "other":  # any other class states its own depth
        sizes.append(f"depth {structure.depth:,}")
    yield heading(STRUCTURE.title, f"{class_text(kind)}; {', '.join(sizes)}")


def _spectrum(spectrum: SpectrumSummary, style: Style) -> Blocks:
    yield section_heading(SPECTRUM, spectrum, style)
    levels = (band_row(spectrum, first, last, style) for first, last in _bands(spectrum))
    yield table(LEVEL_TITLES, levels, has_space_above=False)
    ranked = ranked_influences(spectrum.influences)
    if ranked:
        shown = [(shorten(name, 30), each) for name, each in ranked[:_INFLUENCE_ROWS]]
        if len(ranked) > _INFLUENCE_ROWS and are_equal(spectrum.influences):
            shown = [(f"each of {len(ranked):,}", ranked[0][1])]
        elif len(ranked) > _INFLUENCE_ROWS:
            which = "least" if len(ranked) - 1 in gaps([each for _, each in ranked]) else "last"
            shown[-1] = f"{which} of {len(ranked) - _INFLUENCE_ROWS + 1:,} more", ranked[-1][1]
        titles = "input", f"{influence_title(spectrum)} (total {style.show(spectrum.total_influence)})", ""
        yield table(titles, influence_rows(shown, style))


def _bands(spectrum: SpectrumSummary) -> Iterator[tuple[int, int]]:
    """Equal runs of levels over where the weight is, with the first levels apart if they hold much of it."""
    top = int(spectrum.degree.high)
    above = (
        [tail / spectrum.full_weight for tail in spectrum.weights_above] if spectrum.is_real else spectrum.weights_above
    )
    end = next(level for level in range(top + 1) if above[level].high <= _SHOWN_TAIL or level == top)
    if top < _LEVEL_ROWS or end < _LEVEL_ROWS - 1:
        cuts = list(range(end + 1 if top >= _LEVEL_ROWS else top))
    elif above[_LEVEL_ROWS // 2].low < 0.75:
        cuts = [0, 1, *(round(end ** (step / (_LEVEL_ROWS - 3))) for step in range(1, _LEVEL_ROWS - 2))]
    else:
        start = max(next(level for level in range(top + 1) if above[level].low < 1 - _SHOWN_TAIL) - 1, 0)
        cuts = [start + (end - start) * step // (_LEVEL_ROWS - 2) for step in range(_LEVEL_ROWS - 1)]
    return ((before + 1, last) for before, last in itertools.pairwise(sorted({-1, *cuts, top})))


def _switching(switching: SwitchingSummary, style: Style) -> Blocks:
    yield section_heading(SWITCHING, switching, style)
    stated = [bounds for bounds in switching.hastad_bounds if bounds and switching.width]
    says_something = any(bounds[t] < 1 for bounds in stated for t in _TAILS)
    rows = []
    for run, bounds in zip(switching.experiments, switching.hastad_bounds, strict=True):
        cells: list[tuple[str, object]] = [("p", f"{run.model.rate:.3g}")]
        for t in _TAILS:
            cells.append((f"Pr[depth >= {t}]", run.tail(t)))
            if bounds and says_something:
                cells.append(("Håstad's bound", bound_text(bounds[t], 3)))
        rows.append(cells)
    yield table([title for title, _ in rows[0]], ([cell for _, cell in row] for row in rows), has_space_above=False)

    run = switching.common
    unrestricted = f"(unrestricted, the depth is {switching.decision_tree_depth})"
    yield table(("depth", f"chance at p = {run.model.rate:.3g}", unrestricted), _histogram(run))
    yield from bracketed_note(switching.experiments)


def _histogram(run: Switching) -> Iterator[tuple[str, Quantity, str]]:
    """Equal runs of the likely depths. The first row reaches down to 0 and the last has the tail, so none is lost."""
    likely = [t for t, chance in enumerate(run.listed_distribution) if chance.low >= _LIKELY_DEPTH] or [0]
    step = math.ceil((likely[-1] + 1 - likely[0]) / _DEPTH_ROWS)
    starts = [0, *range(likely[0] + step, likely[-1] + 1, step)]
    deepest = int(run.deepest.high) if run.method == "exact" else run.depth_ceiling
    if len(starts) < _DEPTH_ROWS and likely[-1] < deepest:
        starts.append(likely[-1] + 1)
    for first, following in itertools.pairwise([*starts, deepest + 1]):
        last = following - 1
        chance = run.probability_between(first, last)
        if first == starts[-1] and first < last:
            label = f"{first} or more"
        else:
            label = f"{first}-{last}" if first < last else f"{first}"
        yield label, chance, bar(chance.low if chance.value is None else chance.value)


def _learning(result: LearningResult, style: Style) -> Blocks:
    plan = result.plan
    hypothesis = result.hypothesis
    yield section_heading(LEARNING, result, style)
    text = (
        f"Degree {hypothesis.degree}, {counted(hypothesis.polynomial.term_count, 'coefficient')}, "
        f"{counted(result.samples, 'example')}: error {result.test_error}, "
        f"where the best constant has {result.baseline_error}. "
        f"The weight left out is {result.weight_left_out}."
    )
    if plan and result.guaranteed_error is not None and result.guaranteed_error < COIN_ERROR:
        text += f" With probability {1 - plan.delta:g}, the theorem bounds the error by {guarantee_text(result)}."
    elif plan and plan.samples < plan.theorem_samples:
        text += f" For a bound on the error, the theorem would need {plan.theorem_samples:,} examples."
    yield paragraph(text, indent=True)
