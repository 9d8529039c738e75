"""An analysis for the terminal: the findings, and then sections for one output, or one row each for several."""

from collections.abc import Sequence
from math import inf
from typing import TextIO

from rich.console import RenderableType

from ..analysis.facts.fact import Style, SummaryRow, column_key
from ..analysis.outputs import Analysis
from ..analysis.sweeps import Sweep
from ..base.shell import shell_word
from ..base.text import counted, listed, shorten
from ..structure.likeness import OutputGroup
from .brief_text import brief_blocks
from .findings import findings, sweep_findings
from .full_text import full_blocks
from .layout import Blocks, legend, listing, paragraph, print_blocks, sentence, table, title_line, width_of
from .overview import group_title, input_rows, listed_groups
from .summary_table import noted_rows, sweep_rows, unfolded_outputs

_COLUMN_GAP = 2
_MOST_ROWS = 24
_MOST_LISTED = 4
_MOST_NAMED = 4


def print_analysis(
    analysis: Analysis, title: str, stream: TextIO, rational: bool = False, full: bool = False, is_sorted: bool = False
) -> None:
    style = Style(analysis.epsilon, rational)
    (name, first), *others = analysis.outputs.items()
    outputs = counted(len(analysis.outputs), "output") if others else f"output {shorten(name)}"
    blocks = [title_line(f"{title}: {counted(len(analysis.inputs), 'input')}, {outputs}, seed {analysis.seed}")]
    blocks += [sentence(f"Note: {note}.") for note in analysis.notes]
    blocks += _prose(findings(analysis))
    if others or analysis.unfinished:
        blocks += _many_outputs(analysis, style, width_of(stream), full, is_sorted)
    elif full:
        blocks += [*full_blocks(first, style), legend()]
    else:
        blocks += [*brief_blocks(first, style), legend("Add --full for more, or --html PAGE for plots.")]
    print_blocks(blocks, stream)


def print_sweep(sweep: Sweep, title: str, stream: TextIO, rational: bool) -> None:
    first = sweep.analyses[0]
    swept = f"{shorten(sweep.parameter)} from {sweep.values[0]} to {sweep.values[-1]}"
    blocks = [title_line(f"{title}: {swept}, seed {first.seed}")]
    blocks += _prose(sweep_findings(sweep))
    rows = sweep_rows(sweep, Style(first.epsilon, rational))
    print_blocks([*blocks, _fitted_table(rows, width_of(stream)), legend(column_key(rows))], stream)


def _many_outputs(analysis: Analysis, style: Style, width: int, full: bool, is_sorted: bool) -> Blocks:
    overview = analysis.overview
    outputs = len(analysis.outputs)
    names = list(analysis.outputs) if full else unfolded_outputs(overview)
    hints = []
    if len(names) > _MOST_ROWS and not full:
        which = "first" if is_sorted else "most telling"
        hints.append(f"These are the {which} {_MOST_ROWS} of {len(names):,} rows.")
        names = names[:_MOST_ROWS] if is_sorted else list(overview.most_telling(_MOST_ROWS))
    if len(names) < outputs:
        hints.append("Add --full for a row for every output.")
    rows = list(noted_rows(analysis, names, style, shortens_names=True).values())
    yield _fitted_table(rows, width)

    most = outputs + len(analysis.inputs) if full else _MOST_LISTED
    groups = listed_groups(overview)
    lines = [(group_title(group), _members_text(group, outputs if full else _MOST_NAMED)) for group in groups[:most]]
    if len(groups) > most:
        lines.append(("", f"and {counted(len(groups) - most, 'smaller group')}"))
    if lines:
        yield listing(lines, is_narrow=True)
    inputs = input_rows(overview, style, most)
    if len(inputs) > 1:
        yield _fitted_table(inputs, width)

    (first,) = overview.most_telling(1)
    hints.append(f"Open one output with --output {shell_word(shorten(first))}, or add --html PAGE for plots.")
    yield legend(f"{column_key(rows)}\n{' '.join(hints)}".strip())


def _members_text(group: OutputGroup, most: int) -> str:
    return listed([name for name in group.members if name != group.first or group.kind != "logic"], most)


def _prose(sentences: Sequence[str]) -> Blocks:
    if sentences:
        yield paragraph(" ".join(sentences))


def _fitted_table(rows: Sequence[SummaryRow], width: int) -> RenderableType:
    """On a narrow terminal, fewer columns read better than folded ones."""
    widths = {}
    for title in rows[0]:
        texts = [*title.split("\n"), *(row[title].text for row in rows)]
        widths[title] = max(map(len, texts)) + _COLUMN_GAP
    for title, cell in sorted(rows[0].items(), key=lambda column: column[1].importance):
        if sum(widths.values()) > width and cell.importance < inf:
            del widths[title]
    return table(list(widths), ([row[title].text for title in widths] for row in rows))
