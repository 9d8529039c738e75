"""An analysis, or a sweep, as a page."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..analysis.facts.fact import Style
from ..analysis.facts.switching import beame_text
from ..analysis.illustrations import MOST_OUTPUTS_SHOWN, Illustration, illustrate
from ..analysis.outputs import Analysis, analyze
from ..analysis.sweeps import Sweep
from ..base.arguments import argument_text
from ..base.errors import ArgumentError
from ..base.files import InputFile
from ..base.shell import shell_command
from ..base.text import counted, shorten
from ..functions.protocol import Function, as_function
from .figures import example_figures, influence_figure, section_figures, sweep_figures
from .findings import findings, output_findings, sweep_findings
from .influences import are_equal, influence_table
from .overview import group_title, heat_map, input_rows, listed_groups, member_rows
from .page import Chapter, Origin, PageSection, page
from .phrases import LEGEND, bias_arguments, cut_short_text
from .summary_table import noted_rows, sweep_rows, unfolded_outputs

_MOST_PATTERN = 200
_MOST_INPUTS_LISTED = 1000


def html_report(f: Function, analysis: Analysis | None = None) -> str:
    """The page that `lmndsl analyze --html` writes. It needs no network and no other file.

    Parameters
    ----------
    f : Function
        A function without gates has no pictures of a circuit.
    analysis : Analysis, optional
        What `analyze` returned for this function. By default it is made with the default settings.

    Returns
    -------
    str

    Raises
    ------
    ArgumentError
        If the analysis is of another function.

    Examples
    --------
    >>> f = lmn.parse("input a, b  output f = a & b")
    >>> "CNF of width 1" in lmn.html_report(f, lmn.analyze(f, only="structure"))
    True
    """
    f = as_function(f)
    if analysis is None:
        analysis = analyze(f)
    elif not isinstance(analysis, Analysis) or not analysis.is_of(f):
        raise ArgumentError("analysis must be what analyze returned for this same function")
    f = analysis.function.as_circuit() or f  # the gates that the analysis describes, where two circuits are equivalent
    circuit = f.as_circuit()
    origin = (
        Origin("Function")
        if circuit is None
        else Origin(file=InputFile("circuit.circ", "circ", circuit.to_circ().encode()))
    )
    shown = illustrate(f, analysis)
    notice = cut_short_text() if analysis.interrupted else None
    return analysis_page(f, analysis, shown, origin._replace(notice=notice))


def analysis_page(f: Function, analysis: Analysis, shown: Mapping[str, Illustration], origin: Origin) -> str:
    style = Style(analysis.epsilon)
    if origin.options is None:  # the commands that replay a restriction need the biases too
        origin = origin._replace(arguments=[*origin.arguments, *bias_arguments(analysis.settings.distribution)])
    has_several = len(analysis.outputs) > 1
    remarks = _why_shown(analysis) if has_several else {}
    chapters = [
        Chapter(name, _sections(each, style, origin), output_findings(name, each.analysis), remarks.get(name, ""))
        for name, each in shown.items()
    ]
    sizes = [counted(len(f.inputs), "input"), counted(len(f.outputs), "output")]
    circuit = f.as_circuit()
    if circuit is not None:
        sizes.append(counted(circuit.size, "gate"))
    return _analyses_page(
        origin,
        analysis,
        summary=", ".join(sizes),
        findings=findings(analysis),
        chapters=chapters,
        **(_overview_values(analysis, style) if has_several else {}),
    )


def sweep_page(sweep: Sweep, origin: Origin) -> str:
    parameter = shorten(sweep.parameter)
    shown = list(sweep.analyses[-1].outputs)[-MOST_OUTPUTS_SHOWN:]
    sections = [PageSection(shorten(name), f"against {parameter}", sweep_figures(sweep, name)) for name in shown]
    return _analyses_page(
        origin,
        sweep.analyses[0],
        summary=f"{parameter} from {sweep.values[0]} to {sweep.values[-1]}",
        findings=sweep_findings(sweep),
        rows=sweep_rows(sweep, Style(sweep.analyses[0].epsilon)),
        chapters=[Chapter(None, sections)],
        is_sweep=True,
    )


def _analyses_page(origin: Origin, analysis: Analysis, **values: Any) -> str:
    settings = {"seed": analysis.seed, "epsilon": f"{analysis.epsilon:g}"}
    return page(origin, settings, legend=LEGEND, notes=analysis.notes, **values)


def _overview_values(analysis: Analysis, style: Style) -> dict[str, Any]:
    overview = analysis.overview
    rows = noted_rows(analysis, analysis.outputs, style, shortens_names=False)
    unfolded = [rows.pop(name) for name in unfolded_outputs(overview)]
    values: dict[str, Any] = {"rows": unfolded, "folded_rows": list(rows.values())}
    inputs = input_rows(overview, style, _MOST_INPUTS_LISTED)
    if len(inputs) > 1:
        remark = "an input's summed influence is the mean number of outputs that flip when it flips"
        values["before_index"] = [PageSection("Which inputs matter", remark, rows=inputs, heat_map=heat_map(overview))]
    groups = [
        (f"{group_title(group)} ({counted(len(group.members), 'output')})", member_rows(group))
        for group in listed_groups(overview)
    ]
    if groups:
        remark = "proved to be one function, up to renaming and negation"
        values["after_index"] = [PageSection("Outputs that are alike", remark, folded=groups)]
    return values


def _why_shown(analysis: Analysis) -> dict[str, str]:
    overview = analysis.overview
    remarks = {}
    for name, distinctions in overview.most_telling(MOST_OUTPUTS_SHOWN).items():
        copies = len(overview.group_of[name].members) - 1
        words = [*distinctions, f"like {counted(copies, 'other output')}"] if copies else distinctions
        remarks[name] = "; ".join(words)
    return remarks


def _sections(shown: Illustration, style: Style, origin: Origin) -> Iterator[PageSection]:
    spectrum = shown.analysis.spectrum
    has_table = spectrum is not None and not are_equal(spectrum.influences)
    if spectrum and has_table:
        remark = "an input's influence is the chance that flipping it flips the output"
        if spectrum.is_real:
            remark = "an input's influence is the variance that it has a part in"
        table = influence_table(spectrum, shown.distribution, style, _MOST_INPUTS_LISTED)
        yield PageSection("Which inputs matter", remark, [influence_figure(spectrum)], rows=table)
    for section, summary in shown.analysis.sections():
        figures = section_figures(section.name, shown)
        rows = (section.without("banzhaf", "shapley") if has_table else section).page_rows(summary, style)
        if section.name == "switching" and shown.has_extras and shown.exactly_k:
            rows.append(("Beame's bound", beame_text(*shown.exactly_k)))
        yield PageSection(section.page_title, section.remark_on(summary, style), figures, rows)
        if (
            section.name == "switching"
            and shown.function.as_circuit() is not None
            and shown.has_extras
            and not shown.is_trivial
        ):
            yield _example_section(shown, origin)


def _example_section(shown: Illustration, origin: Origin) -> PageSection:
    f = shown.circuit
    example = shown.example
    restriction = example.restriction
    free = f"{len(restriction.free):,} of {len(f.inputs):,} inputs free"
    drawn = f"-p {argument_text(example.p)} --seed {shown.seed} --trial {example.trial} --tree"
    facts = [
        ("restriction", f"{shorten(restriction.pattern, _MOST_PATTERN)} ({free})"),
        ("before", f"{counted(len(f.structure.inputs), 'input')}, {counted(f.size, 'gate')}"),
        ("after", f"{counted(len(example.restricted.inputs), 'input')}, {counted(example.restricted.size, 'gate')}"),
        (
            "replay",
            shell_command(["lmndsl", "restrict", *origin.arguments, f"--output={f.outputs[0]}", *drawn.split()]),
        ),
    ]
    remark = "picked because it leaves a small tree, so it is not a typical one"
    return PageSection("One restriction", remark, example_figures(shown), facts)
