"""`lmndsl complexity`."""

from functools import partial

import click

from ..analysis.facts.complexity import COMPLEXITY, witnesses
from ..analysis.facts.fact import Style
from ..base.budget import Budget
from ..base.stopping import until_stopped
from ..base.text import counted
from ..measures.complexity import complexity
from ..report.complexity import OutputComplexity, complexity_blocks, complexity_json, complexity_page
from ..report.figures import complexity_figure
from ..report.layout import print_blocks
from .images import image
from .notes import print_notes
from .options import Job, circuit_command, print_json, rational_option
from .origin import page_origin
from .sorting import chosen_order, sort_options
from .targets import drawing_options, drawing_targets, note_written, report_stream, require_one_output
from .work import Work, work_options


@click.command("complexity")
@circuit_command
@work_options
@click.option("--witnesses", "explains", is_flag=True, help="Show the evidence for each measure, the depth included.")
@sort_options
@drawing_options(page="plots", plot="the measures' plot")
@rational_option
def complexity_command(
    job: Job,
    work: Work,
    explains: bool,
    sort: str | None,
    reverse: bool,
    page_name: str | None,
    plot_name: str | None,
    rational: bool,
) -> None:
    """Report sensitivity, certificates, the best trees and approximate degree.

    One output is shown with the known relations among its measures. Several get one row each.

    \b
    Example:
      lmndsl complexity examples/rubinstein.circ --witnesses
    """
    circuit = job.circuit
    page, plot = drawing_targets(page_name, plot_name, [job.path])
    report = report_stream(page, plot, as_json=job.as_json)
    require_one_output(plot, circuit.outputs)
    order = chosen_order(sort, reverse, [COMPLEXITY], len(circuit.outputs))

    def measured(name: str, budget: Budget) -> OutputComplexity:
        measures = complexity(circuit[name], seed=job.seed, budget=budget)
        output = OutputComplexity(measures.compacted(), {} if explains else None)
        with until_stopped():
            return output._replace(witnesses=witnesses(measures)) if explains else output
        return output

    if len(circuit.outputs) == 1:  # which keeps each measure that is finished, where several outputs keep all or none
        outputs = {name: work.run(partial(measured, name, work.budget)) for name in circuit.outputs}
    else:
        outputs = work.for_outputs(circuit.outputs, "Measuring", measured)
    if order:
        outputs = order.applied(outputs, lambda output, _: output.measures)
    style = Style(rational=rational)
    summary = f"{counted(len(circuit.inputs), 'input')}, {counted(len(circuit.outputs), 'output')}"
    if page:
        page.write(complexity_page(outputs, page_origin(job.file), summary, style).encode())
    if plot:
        plot.write(image([complexity_figure(outputs[circuit.outputs[0]].measures).draw], plot.format))
    print_notes(*circuit.notes)
    note_written(page, plot)
    if job.as_json:
        records = {name: complexity_json(output, rational) for name, output in outputs.items()}
        print_json({"seed": job.seed, "inputs": circuit.inputs, "outputs": records})
    else:
        work.announce(report)
        print_blocks(complexity_blocks(outputs, f"{job.file.name}: {summary}", style), report)
