"""`lmndsl threshold`."""

from functools import partial

import click

from ..analysis.facts.fact import Style
from ..base.arguments import probability
from ..base.budget import Budget
from ..base.quantity import DEFAULT_CONFIDENCE
from ..base.text import counted
from ..fourier.threshold import ThresholdCurve, threshold_curve
from ..plots.images import image
from ..plots.threshold import plot_threshold
from ..report.layout import print_blocks
from ..report.threshold import listed_biases, threshold_blocks, threshold_json, threshold_page
from .notes import print_notes
from .options import Job, circuit_command, exact_number, print_json, rational_option
from .origin import page_origin
from .targets import drawing_options, drawing_targets, note_written, report_stream
from .work import Work, work_options


@click.command("threshold")
@circuit_command
@work_options
@click.option("-q", "biases", type=exact_number, multiple=True, metavar="Q", help="A bias to list; may be repeated.")
@drawing_options(page="the curves", plot="the curve's plot")
@rational_option
def threshold_command(
    job: Job, work: Work, biases: tuple[float, ...], page_name: str | None, plot_name: str | None, rational: bool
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

    def followed(name: str, budget: Budget) -> ThresholdCurve:
        """With all that the reports will ask it computed."""
        curve = threshold_curve(circuit[name], seed=job.seed, budget=budget)
        _ = curve.critical_slope, curve.window
        if page or plot or (job.as_json and not listed):
            curve.points()
        for q in listed_biases(curve, listed) if listed or page or not job.as_json else ():
            _ = curve.probability(q), curve.slope(q)
        return curve

    curves = work.for_outputs(circuit.outputs, "Following", followed)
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
        work.announce(report)
        print_blocks(threshold_blocks(curves, listed, title, style), report)
