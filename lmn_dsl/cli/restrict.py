"""`lmndsl restrict`."""

import sys
import textwrap

import click

from ..names import spell
from ..restriction.optimal_tree import optimal_tree
from ..restriction.random import random_restriction
from .options import Job, circuit_command, parse_assignments, print_json


@click.command("restrict")
@circuit_command
@click.option("--fix", multiple=True, metavar="a=1,x[3]=0", help="The inputs to fix.")
@click.option(
    "-p",
    type=float,
    metavar="P",
    help="Leave each input free with probability P, and fix the rest at random.",
)
@click.option("--tree", is_flag=True, help="Print a decision tree of the least depth instead.")
def restrict_command(job: Job, fix: tuple[str, ...], p: float | None, tree: bool) -> None:
    """Fix some inputs, and print what is left as .circ text.

    \b
    Example:
      lmndsl restrict examples/tribes.circ -p 0.3 --seed 2 --tree
    """
    if bool(fix) == (p is not None):
        raise click.UsageError("give either --fix or -p; -p 1 leaves every input free")
    fixed = parse_assignments(fix, "--fix") if p is None else dict(random_restriction(job.circuit, p, job.seed))
    restricted = job.circuit.restrict(fixed)
    text = (optimal_tree(restricted) if tree else restricted).to_circ()
    job.print_notes()
    if job.as_json:
        print_json({"seed": job.seed, "fixed": fixed, "free": restricted.inputs, "circ": text})
        return
    summary = f"Fixed: {', '.join(f'{spell(name)}={value}' for name, value in fixed.items()) or 'nothing'}"
    lines = textwrap.wrap(summary, 98, break_long_words=False, break_on_hyphens=False)
    sys.stdout.write("".join(f"# {line}\n" for line in lines) + text)
