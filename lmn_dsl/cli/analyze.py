"""`lmndsl analyze`."""

import sys
from collections.abc import Sequence, Set
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import click

from ..analysis.facts.sections import SECTIONS
from ..analysis.glance import most_sensitive_outputs
from ..analysis.outputs import MOST_NARROW_INPUTS, SECTION_NAMES, Analysis, analyze, idle_settings, sections_run
from ..analysis.sweeps import Sweep, sweep
from ..analysis.switching_summary import common_rate
from ..base.arguments import argument_text
from ..base.text import shorten
from ..base.threads import thread_count
from ..base.writing import OutputFile
from ..functions.circuit import Circuit
from ..functions.settings import Settings
from ..io.biases import own_biases_of
from ..report.json_report import analysis_json, sweep_json
from .bias import BIAS_FLAGS, Biases, bias_options
from .cluster import cluster_executor
from .notes import note_idle, print_notes
from .options import (
    Job,
    circuit_command,
    number_option,
    print_json,
    rational_option,
)
from .origin import page_origin
from .progress import progress_bar
from .sorting import chosen_order, sort_options
from .sweeping import ShowProgress, SweptParam, sweep_option
from .targets import Targets, drawing_options, note_written, require_one_output
from .work import Work, work_options

_QUICK_GATES = 1000
_PREVIEWED_OUTPUTS = 5
_LEAST_FORKED_SHAPES = 32
_MOST_FORKED_OPERANDS = 8000


@click.command("analyze")
@circuit_command
@work_options
@click.option("--only", metavar="SECTIONS", help=f"Some of {','.join(SECTION_NAMES)}. A single one is shown in full.")
@click.option("--full", is_flag=True, help="Show every section in full, or a row for every output.")
@sort_options
@drawing_options(page="plots", plot="the main plots")
@sweep_option
@number_option(
    "--epsilon", default=0.1, metavar="E", help="The concentration's tolerance, and the learner's target error."
)
@number_option("-p", multiple=True, metavar="P", help="A probability that an input stays free; may be repeated.")
@click.option("--trials", type=int, metavar="N", help="Restrictions to draw for each p.")
@click.option("--degree", type=int, metavar="D", help="The learner's degree.")
@click.option("--samples", type=int, metavar="M", help="The learner's number of examples.")
@click.option("--scheduler", metavar="ADDRESS", help="Analyse the outputs, or the values, on this Dask cluster.")
@bias_options
@rational_option
def analyze_command(
    job: Job,
    work: Work,
    biases: Biases,
    only: str | None,
    full: bool,
    sort: str | None,
    reverse: bool,
    page_name: str | None,
    plot_name: str | None,
    swept: str | None,
    scheduler: str | None,
    rational: bool,
    **settings: Any,
) -> None:
    """Report structure, spectrum, switching and learning.

    Several outputs get a table, in which those that are alike share a row; --output opens one. Settings that are
    not given are chosen for each output. --time-limit and Ctrl-C report what is known by then.

    \b
    Examples:
      lmndsl analyze examples/tribes.circ --html tribes.html
      lmndsl analyze examples/majority.circ --sweep n=3:101:2 --only spectrum
    """
    named = SECTION_NAMES if only is None else [section.strip().lower() for section in only.split(",")]
    sections = sections_run(job.function, named)
    draws_gates = swept is None and not job.function.is_real
    page, plot, report = Targets.checked(page_name, plot_name, [job.path], job.as_json, draws_gates=draws_gates)
    is_of_gates = swept is None and plot is not None and (plot.format == "tex" or sections == {"structure"})
    if swept is None:
        require_one_output(None if is_of_gates else plot, job.function.outputs)
    else:
        note_idle("--sort", "--reverse", "--full", since="a sweep has a row for each value, in their order")
    shown = [section for section in SECTIONS if section.name in sections]
    order = chosen_order(sort, reverse, shown, len(job.function.outputs))
    settings |= {"only": sections, "seed": job.seed, "bias": _bias(job, biases, sections, swept is not None)}
    settings["budget"] = work.budget
    is_table = swept is not None or len(job.function.outputs) > 1
    settings["summary_only"] = is_table and not (job.as_json or page or plot)
    _note_idle_options(job, named, settings, is_table)
    settings = {name: value for name, value in settings.items() if name not in idle_settings(sections)}
    has_preview = swept is None and "spectrum" in sections and work.seconds is None and _takes_long(job)
    preview = partial(_preview, job, settings["bias"]) if has_preview else None
    may_fork = is_table and swept is None and scheduler is None and work.seconds is None and sections != {"structure"}
    with _workers_for(job) if may_fork else nullcontext() as workers, progress_bar(preview) as show:
        result = _run(job, work, swept, scheduler, settings | {"executor": workers}, show)
        if order and isinstance(result, Analysis) and len(result.outputs) > 1:
            result = replace(result, outputs=order.applied(result.outputs, lambda each, part: getattr(each, part.name)))
        if work.by_ctrl_c:
            page = plot = None  # an earlier, whole one is worth more
        if page or (plot and not is_of_gates):
            show("Drawing", 0, 1)
            _draw(job, work, result, page, None if is_of_gates else plot)
        if plot and is_of_gates:
            from ..plots.drawings import draw

            plot.write(draw(job.circuit).to_bytes(plot.format))
    note_written(page, plot)
    if job.as_json:
        print_json(sweep_json(result, rational) if isinstance(result, Sweep) else analysis_json(result, rational))
    else:
        from ..report.text_report import print_analysis, print_sweep  # rich is slow to import

        work.announce(report)
        if isinstance(result, Sweep):
            print_sweep(result, job.file.name, report, rational)
        else:
            print_analysis(result, job.file.name, report, rational, full or len(set(named)) == 1, bool(order))


def _bias(job: Job, biases: Biases, sections: Set[str], is_swept: bool) -> object:
    f = job.function
    if sections == {"structure"} and own_biases_of(f):  # which needs no mission time
        return None
    if not is_swept:
        return biases.distribution(f.inputs, job.file, f)
    if own_biases_of(f):
        print_notes(*biases.origins(f))
        return partial(biases.of_member, job.file)
    # The members of a sweep have inputs of their own, so a vector's name must stay a name.
    return biases.mapping(f.inputs, job.file) or None


def _takes_long(job: Job) -> bool:
    circuit = job.function.as_circuit()
    return circuit is not None and len(circuit.outputs) > 1 and circuit.size > _QUICK_GATES


def _preview(job: Job, bias: Any) -> str:
    settings = Settings.checked(job.seed).with_bias(bias, job.circuit.inputs)
    lines = (
        f"  {shorten(name, 30)}: total influence {influence}, Pr[true] {true}\n"
        for name, true, influence in most_sensitive_outputs(job.circuit, settings, _PREVIEWED_OUTPUTS)
    )
    return "At a first glance, these outputs are among the most sensitive:\n" + "".join(lines)


def _note_idle_options(job: Job, named: Sequence[str], settings: dict[str, Any], is_table: bool) -> None:
    sections = settings["only"]
    if job.function.is_real and len(set(named)) > 1:
        note_idle("--only", since="a real function has only the section spectrum")
    for name, reason in idle_settings(sections).items():
        note_idle("-p" if name == "p" else f"--{name}", since=reason)
    if sections == {"structure"}:
        note_idle("--seed", "--effort", "--rational", *BIAS_FLAGS, since="the structure depends on the gates alone")
    if not sections & {"spectrum", "learning"}:
        note_idle("--epsilon", since="the sections spectrum and learning are not run")
    if "spectrum" not in sections and not job.as_json:
        note_idle("--rational", since="the section spectrum is not run")
    if job.as_json:
        note_idle("--full", since="the JSON always has everything")
    elif len(set(named)) == 1 and not is_table:
        note_idle("--full", since="a single section is always shown in full")
    if settings["summary_only"] and len(set(settings["p"])) > 1:
        rate = argument_text(common_rate(settings["p"]))
        note_idle("-p", since="a table shows one p; --json and --html show all", part=f"other than {rate}")


def gains_from_processes(circuit: Circuit) -> bool:
    """Whether it has many wide outputs that differ, and no large one. Those share kernel calls, which suits threads."""
    if sys.platform != "linux" or thread_count() == 1:  # elsewhere a worker would have to import everything again
        return False
    shapes = set()
    for cone in map(circuit.output_cone, circuit.outputs):
        if cone.size > _MOST_FORKED_OPERANDS:
            return False
        if len(cone.inputs) > MOST_NARROW_INPUTS:
            shapes.add((len(cone.inputs), cone.size))
    return len(shapes) >= _LEAST_FORKED_SHAPES


def _workers_for(job: Job) -> AbstractContextManager[Executor | None]:
    circuit = job.function.as_circuit()
    if circuit is None or not gains_from_processes(circuit):
        return nullcontext()
    from .processes import forked_executor  # multiprocessing is slow to import

    return forked_executor()


def _run(
    job: Job, work: Work, swept: str | None, scheduler: str | None, settings: dict[str, Any], show: ShowProgress
) -> Analysis | Sweep:
    with cluster_executor(scheduler) as cluster:
        if cluster:
            settings = settings | {"executor": cluster}
        if swept is None:
            analysis = work.run(lambda: _analyze(job, settings, show))
            rough = [name for name, output in analysis.outputs.items() if output.interrupted]
            work.cover("output", job.function.outputs, list(analysis.outputs), rough)
            return analysis
        family = work.run(lambda: _sweep(job, swept, settings, show))
    cut = [value for value, member in zip(family.values, family.analyses, strict=True) if member.interrupted]
    work.cover("value", family.values + family.unfinished, family.values, cut)
    return family


def _analyze(job: Job, settings: dict[str, Any], show: ShowProgress) -> Analysis:
    numbers = {name: number for number, name in enumerate(job.function.outputs)}

    def on_output(name: str) -> None:
        show(f"Analysing {shorten(name, 30)}", numbers[name], len(numbers))

    return analyze(job.function, on_output=on_output, **settings)


def _sweep(job: Job, text: str, settings: dict[str, Any], show: ShowProgress) -> Sweep:
    param = SweptParam.parsed(job, text)
    return sweep(param.member, param.name, param.values, on_value=param.progress("Analysing", show), **settings)


def _draw(job: Job, work: Work, result: Analysis | Sweep, page: OutputFile | None, plot: OutputFile | None) -> None:
    # Plots and pages are slow to import.
    from ..analysis.illustrations import illustrate
    from ..plots.images import image
    from ..report.figures import main_figures, sweep_figures
    from ..report.html_report import analysis_page, sweep_page

    shown = {} if isinstance(result, Sweep) else work.run(lambda: illustrate(result.function, result))
    origin = page_origin(job.file)
    with work.reporting():
        if page:
            text = (
                sweep_page(result, origin)
                if isinstance(result, Sweep)
                else analysis_page(result.function, result, shown, origin)
            )
            page.write(text.encode())
        if plot:
            figures = sweep_figures(result) if isinstance(result, Sweep) else main_figures(*shown.values())
            plot.write(image([figure.draw for figure in figures], plot.format))
