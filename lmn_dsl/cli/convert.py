"""`lmndsl convert`."""

import click

from ..base.errors import ArgumentError
from ..base.files import STREAM
from ..io.saving import WRITERS, circuit_target, save_to
from .notes import note_idle, print_notes
from .options import Job, circuit_command, print_json
from .targets import TARGET_PATH, report_stream


@click.command("convert")
@circuit_command
@click.argument("target", type=TARGET_PATH)
@click.option(
    "--to", type=click.Choice(list(WRITERS), case_sensitive=False), help="The format, if not TARGET's extension."
)
def convert_command(job: Job, target: str, to: str | None) -> None:
    """Write a circuit in another format.

    TARGET's extension chooses among .circ, .blif, .aig, .aag, .bench, .truth and .dot, with or without .gz. A
    TARGET of - is standard output.

    \b
    Example:
      lmndsl convert examples/adder.circ adder.blif --set n=16
    """
    if target == STREAM and to is None:
        raise ArgumentError("writing to standard output needs --to FORMAT")
    note_idle("--seed", since="nothing is drawn at random")
    checked = circuit_target(target, to, [job.path])
    report_stream(checked, as_json=job.as_json)
    notes = [*job.circuit.notes, *save_to(job.circuit, checked)]
    print_notes(*notes)
    if job.as_json:
        print_json({"target": target, "written": checked.format, "notes": notes})
