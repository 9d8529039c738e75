"""`lmndsl analyze`."""

import sys
from typing import Any

import click

from ..analysis import SECTIONS, analyze
from ..names import shorten
from ..report.json_report import analysis_json
from .options import Job, circuit_command, print_json, rational_option
from .progress import progress_bar


@click.command("analyze")
@circuit_command
@click.option(
    "--only",
    default=",".join(SECTIONS),
    show_default=True,
    metavar="SECTIONS",
    help="The sections to compute.",
)
@click.option(
    "--epsilon",
    default=0.1,
    show_default=True,
    metavar="E",
    help="The concentration's tolerance, and the learner's target error.",
)
@click.option(
    "-p",
    type=float,
    multiple=True,
    metavar="P",
    help="A probability that an input stays free; may be repeated.",
)
@click.option("--trials", type=int, metavar="N", help="Restrictions to draw for each p.")
@click.option("--degree", type=int, metavar="D", help="The learner's degree.")
@click.option("--samples", type=int, metavar="M", help="The learner's number of examples.")
@rational_option
def analyze_command(job: Job, only: str, rational: bool, **settings: Any) -> None:
    """Report structure, spectrum, switching and learning.

    Several outputs get one summary row each; --output opens one. Settings that are not given are chosen for
    each output.

    \b
    Example:
      lmndsl analyze examples/majority.circ --set n=15 --only spectrum
    """
    sections = [section.strip().lower() for section in only.split(",")]
    with progress_bar() as show:
        numbers = {name: number for number, name in enumerate(job.circuit.outputs)}

        def on_output(name: str) -> None:
            show(f"Analysing {shorten(name, 30)}", numbers[name], len(numbers))

        analysis = analyze(job.circuit, only=sections, seed=job.seed, on_output=on_output, **settings)
    if job.as_json:
        print_json(analysis_json(analysis, rational))
    else:
        from ..report.text_report import print_analysis  # rich is slow to import

        print_analysis(analysis, job.path, sys.stdout, rational)
