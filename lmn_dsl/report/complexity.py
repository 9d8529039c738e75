"""What `lmndsl complexity` shows: as text, as JSON and as a page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..analysis.facts.complexity import (
    COMPLEXITY,
    COSTLY_MEASURES,
    MEASURE_NAMES,
    RELATIONS_REMARK,
    measures_section,
    relation_rows,
    witness_record,
    witness_text,
)
from ..analysis.facts.fact import Cell, Section, Style
from ..analysis.illustrations import MOST_OUTPUTS_SHOWN
from ..base.text import listed
from ..functions.circuit import Circuit
from ..measures.complexity import Complexity
from ..measures.depth_reason import DepthReason
from ..measures.methods import Witness
from ..plots.drawings import draw
from .depth_reason import depth_reason_json, depth_reason_lines
from .figures import CaptionedPlot, complexity_figure
from .json_values import Json, record_json
from .layout import Blocks, heading, listing, paragraph, section_blocks, table, title_line
from .page import Chapter, Origin, PageSection, page
from .summary_table import column_key

_LEGEND = "Plain numbers are exact, and [x, y] is proved."
_MOST_LEAVES_DRAWN = 32


class OutputComplexity(NamedTuple):
    measures: Complexity
    witnesses: Mapping[str, Witness] | None  # if they were asked for
    keys: Sequence[str]  # of the measures to show
    is_glance: bool  # whether the costly measures had only a share of their work, and the text is brief

    @property
    def section(self) -> Section[Complexity]:
        return measures_section(self.keys)


def glance_hint(outputs: Iterable[OutputComplexity]) -> str:
    """Names the measures that their full work might settle."""
    glanced = [output.measures for output in outputs if output.is_glance]
    names = [MEASURE_NAMES[key] for key in COSTLY_MEASURES if any(getattr(c, key).method != "exact" for c in glanced)]
    return f" Add --full to work harder on {listed(names)}." if names else ""


def complexity_json(output: OutputComplexity, rational: bool) -> Json:
    fields = record_json(output.section.record(output.measures), rational)
    if output.witnesses is not None:
        fields["witnesses"] = {key: _witness_json(output.witnesses.get(key)) for key in output.keys}
    return fields


def complexity_blocks(outputs: Mapping[str, OutputComplexity], title: str, style: Style) -> Blocks:
    """One output in full, or one row for each of several."""
    yield title_line(title)
    if len(outputs) == 1:
        (output,) = outputs.values()
        yield from section_blocks(output.section, output.measures, style)
        if output.section is COMPLEXITY:
            yield heading("Relations", RELATIONS_REMARK)
            relations = relation_rows(output.measures, style, with_trivial=not output.is_glance)
            yield table(("relation", "here", "due to"), relations, has_space_above=False)
        legend = _LEGEND
    else:
        rows = _rows(outputs, style)
        yield table(list(rows[0]), ([cell.text for cell in row.values()] for row in rows))
        legend = f"{_LEGEND} {column_key(rows)}"
        if all(output.section is COMPLEXITY for output in outputs.values()):
            legend += " Choose one with --output to see the relations."
    for name, output in outputs.items():
        if output.witnesses is not None:
            yield heading("Witnesses", f"of {name}")
            yield listing(_witness_rows(output.witnesses))
    yield paragraph(legend + glance_hint(outputs.values()))


def complexity_page(outputs: Mapping[str, OutputComplexity], origin: Origin, summary: str, style: Style) -> str:
    has_depth = all("depth" in output.keys for output in outputs.values())
    deepest_first = sorted(outputs, key=lambda name: -outputs[name].measures.depth.low if has_depth else 0)
    chapters = [Chapter(name, _sections(outputs[name], style)) for name in deepest_first[:MOST_OUTPUTS_SHOWN]]
    return page(
        origin,
        {"seed": next(iter(outputs.values())).measures.settings.seed},
        summary=summary,
        legend=_LEGEND + glance_hint(outputs.values()),
        findings=[],
        rows=_rows(outputs, style) if len(outputs) > 1 else [],
        chapters=chapters,
    )


def _rows(outputs: Mapping[str, OutputComplexity], style: Style) -> list[dict[str, Cell]]:
    return [
        {"output": Cell("output", name, name), **output.section.cells(output.measures, style)}
        for name, output in outputs.items()
    ]


def _sections(output: OutputComplexity, style: Style) -> list[PageSection]:
    c = output.measures
    section = output.section
    figures = [complexity_figure(c, output.keys)]
    sections = [PageSection(section.page_title, section.remark_on(c, style), figures, section.page_rows(c, style))]
    if section is COMPLEXITY:
        relations = [(f"{rule} ({source})" if source else rule, here) for rule, here, source in relation_rows(c, style)]
        sections.append(PageSection("Relations", RELATIONS_REMARK, [], relations))
    if output.witnesses is not None:
        tree = output.witnesses.get("tree_size")
        figures = []
        if isinstance(tree, Circuit) and 1 < c.tree_size.high <= _MOST_LEAVES_DRAWN:
            figures.append(CaptionedPlot(draw(tree), "The smallest decision tree found."))
        sections.append(
            PageSection("Witnesses", "evidence that can be checked", figures, _witness_rows(output.witnesses))
        )
    return sections


def _witness_rows(witnesses: Mapping[str, Witness]) -> list[tuple[str, str]]:
    return [
        (
            MEASURE_NAMES[key],
            " ".join(depth_reason_lines(each)) if isinstance(each, DepthReason) else witness_text(each),
        )
        for key, each in witnesses.items()
    ]


def _witness_json(witness: Witness | None) -> Json | None:
    if witness is None:
        return None
    return depth_reason_json(witness) if isinstance(witness, DepthReason) else record_json(witness_record(witness))
