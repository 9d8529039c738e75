"""`lmndsl threshold`."""

from functools import partial

import click

from ..analysis.facts.fact import Style
from ..base.arguments import probability
from ..base.quantity import DEFAULT_CONFIDENCE
from ..base.text import counted, shorten
from ..fourier.threshold import threshold_curve
from ..plots.threshold import plot_threshold
from ..report.layout import print_blocks
from ..report.threshold import threshold_blocks, threshold_json, threshold_page
from .images import image
from .notes import print_notes
from .options import Job, chosen_budget, circuit_command, effort_option, exact_number, print_json, rational_option
from .origin import page_origin
from .progress import progress_bar
from .targets import drawing_options, drawing_targets, note_written, report_stream


@click.command("threshold")
@circuit_command
@effort_option
@click.option("-q", "biases", type=exact_number, multiple=True, metavar="Q", help="A bias to list; may be repeated.")
@drawing_options(page="the curves", plot="the curve's plot")
@rational_option
def threshold_command(
    job: Job, biases: tuple[float, ...], page_name: str | None, plot_name: str | None, rational: bool
) -> None:
    """Show Pr[true] against the inputs' bias, with its critical point.

    \b
    Example:
      lmndsl threshold examples/connectivity.circ --set n=7 --plot curve.svg
    """
    circuit = job.circuit
    listed = [probability("q", each) for each in biases]
    page, plot = drawing_targets(page_name, plot_name, [job.path])
    report = report_stream(page, plot, as_json=job.as_json)
    curves = {}
    with progress_bar() as show:
        for number, name in enumerate(circuit.outputs):
            show(f"Following {shorten(name, 30)}", number, len(circuit.outputs))
            curves[name] = threshold_curve(circuit[name], seed=job.seed, budget=chosen_budget())
        if plot:
            plot.write(image([partial(plot_threshold, curves)], plot.format))
    style = Style(rational=rational)
    if page:
        summary = counted(len(circuit.inputs), "input")
        page.write(threshold_page(curves, listed, page_origin(job.file), summary, job.seed, style).encode())
    print_notes(*circuit.notes)
    note_written(page, plot)
    if job.as_json:
        outputs = {name: threshold_json(curve, listed, rational) for name, curve in curves.items()}
        print_json({"seed": job.seed, "confidence": DEFAULT_CONFIDENCE, "inputs": circuit.inputs, "outputs": outputs})
    else:
        title = f"{job.file.name}: {counted(len(circuit.inputs), 'input')}, seed {job.seed}"
        print_blocks(threshold_blocks(curves, listed, title, style), report)
