"""The table in which each output, or each value of a sweep, gets one row."""

from collections.abc import Iterable

from ..analysis.facts.fact import Cell, Style, SummaryRow
from ..analysis.output_analysis import OutputAnalysis
from ..analysis.outputs import Analysis
from ..analysis.overview import Overview
from ..analysis.sweeps import Sweep
from ..base.text import shorten

_NEVER_FOLDED = 12
_NOTE_IMPORTANCE = 6.5


def noted_rows(analysis: Analysis, names: Iterable[str], style: Style, shortens_names: bool) -> dict[str, SummaryRow]:
    """The rows of these outputs, with a last column if any at all is a wire, a copy or nearly constant."""
    rows = {name: _row(name, analysis.outputs[name], style, shortens_names) for name in names}
    notes = _notes(analysis.overview)
    if any(notes.values()):
        for name, row in rows.items():
            row["note"] = Cell("note", notes[name], notes[name], importance=_NOTE_IMPORTANCE)
    return rows


def unfolded_outputs(overview: Overview) -> list[str]:
    """Those that keep a row when a long table leaves out copies, plain wires and constants."""
    return list(overview.outputs) if len(overview.outputs) <= _NEVER_FOLDED else overview.representatives


def sweep_rows(sweep: Sweep, style: Style) -> list[SummaryRow]:
    """One for each value, or for each output of each value where there are several."""
    has_several = len(sweep.outputs) > 1
    rows = []
    for value, analysis in zip(sweep.values, sweep.analyses, strict=True):
        for name, output in analysis.outputs.items():
            row = _row(name, output, style, shortens_name=True)
            if not has_several:
                del row["output"]
            rows.append({f"{shorten(sweep.parameter)} =": Cell("value", value, str(value)), **row})
    return rows


def _notes(overview: Overview) -> dict[str, str]:
    rare = set(overview.nearly_constant)
    notes = {}
    for name, group in overview.group_of.items():
        words = ["nearly constant"] if name in rare else []
        if group.kind != "logic":
            words.append(group.kind)
        elif name != group.first:
            words.append(f"like {shorten(group.first, 20)}")
        elif len(group.members) > 1:
            words.append(f"{len(group.members):,} alike")
        notes[name] = ", ".join(words)
    return notes


def _row(name: str, output: OutputAnalysis, style: Style, shortens_name: bool) -> SummaryRow:
    cells = {"output": Cell("output", name, shorten(name) if shortens_name else name)}
    for section, summary in output.sections():
        cells.update(section.cells(summary, style))
    return cells
