"""An analysis as tables for the terminal: four sections for one output, one row each for several."""

import shlex
from collections.abc import Iterator
from typing import TextIO

from rich.console import RenderableType

from ..analysis import Analysis, OutputAnalysis
from ..names import shorten
from ..restriction.survey import COMMON_RATE
from .layout import counted, heading, legend, print_blocks, sentence, table, title_line, width_of
from .learning_text import learning_section
from .sections import structure_section, switching_section
from .spectrum_text import number_text, spectrum_section

_FIRST_TO_GO = ("class", "depth", "LMN\ndeg", "size", "method", "deg", "in", "DT")


def print_analysis(analysis: Analysis, title: str, stream: TextIO, rational: bool = False) -> None:
    print_blocks(_blocks(analysis, title, width_of(stream), rational), stream)


def _blocks(analysis: Analysis, title: str, width: int, rational: bool) -> Iterator[RenderableType]:
    (name, first), *others = analysis.outputs.items()
    outputs = counted(len(analysis.outputs), "output") if others else f"output {shorten(name)}"
    yield title_line(f"{title}: {counted(len(analysis.inputs), 'input')}, {outputs}, seed {analysis.seed}")
    yield from (sentence(f"Note: {note}.") for note in analysis.notes)
    if others:
        yield _summary_table(analysis, width, rational)
        yield heading("", f"Open one output with --output {shlex.quote(shorten(name))}.")
    else:
        if first.structure:
            yield from structure_section(first.structure)
        if first.spectrum:
            yield from spectrum_section(first.spectrum, analysis.epsilon, rational)
        if first.switching:
            yield from switching_section(first.switching)
        if first.learning:
            yield from learning_section(first.learning)
    if first.spectrum or first.switching or first.learning:
        yield legend()


def _summary_table(analysis: Analysis, width: int, rational: bool) -> RenderableType:
    rows = [
        {"output": shorten(name), **dict(_summary(output, analysis.epsilon, rational))}
        for name, output in analysis.outputs.items()
    ]
    widths = {title: max(map(len, [*title.split("\n"), *(str(row[title]) for row in rows)])) + 2 for title in rows[0]}
    for title in _FIRST_TO_GO:  # on a narrow terminal, fewer columns read better than folded ones
        if sum(widths.values()) > width:
            widths.pop(title, None)
    return table(list(widths), ([row[title] for title in widths] for row in rows))


def _summary(output: OutputAnalysis, epsilon: float, rational: bool) -> Iterator[tuple[str, object]]:
    """Each column's heading and cell."""
    if structure := output.structure:
        kind = structure.circuit_class
        yield "in", len(structure.inputs)
        yield "size", structure.size
        yield "depth", structure.depth
        names = {"decision tree": "tree", "AND/OR circuit": "AND/OR", "other": "other"}
        yield "class", names.get(kind.name, f"{kind.width}-{kind.name}")
    if spectrum := output.spectrum:
        yield "method", spectrum.source
        yield "Pr[true]", number_text(spectrum.probability_true, rational)
        yield "deg", spectrum.degree
        yield f"deg at\neps {epsilon:g}", spectrum.concentration_degree
        yield "influence", number_text(spectrum.total_influence, rational)
    if switching := output.switching:
        yield "DT", switching.decision_tree_depth
        run = next((run for run in switching.experiments if run.p == COMMON_RATE), switching.experiments[0])
        yield f"Pr[DT >= 1]\nat p = {run.p:.3g}", run.tail(1)
    if learning := output.learning:
        yield "LMN\ndeg", learning.hypothesis.degree
        yield "LMN\nerror", learning.test_error
