"""`lmndsl search`."""

from functools import partial
from typing import Any

import click

from ..base.errors import ArgumentError
from ..io.saving import circuit_target, save_to
from ..many.enumeration import KINDS
from ..many.measures import MEASURES
from ..many.search import METHODS, search
from ..report.search import search_json, search_lines
from .cluster import cluster_executor
from .notes import note_idle, print_notes
from .options import json_option, print_json, seed_option, threads_option
from .progress import progress_bar
from .targets import note_written, report_stream, target_option
from .work import Work, work_options


@click.command("search", epilog=f"The measures are {', '.join(MEASURES)}.")
@click.option("-n", "inputs", type=int, required=True, metavar="N", help="The number of inputs, at most 16.")
@click.option("--where", multiple=True, metavar="CONDITION", help='Such as "degree <= 3"; may be repeated.')
@click.option("--maximize", multiple=True, metavar="FORMULA", help='Such as "entropy / total_influence".')
@click.option("--minimize", multiple=True, metavar="FORMULA", help="The same, for the least value.")
@click.option("--kind", type=click.Choice(list(KINDS), case_sensitive=False), help="Only functions of this kind.")
@click.option("--method", type=click.Choice(METHODS, case_sensitive=False), help="Use just this method.")
@target_option("--save", "save_name", metavar="FILE", help="Write the function found, as .circ or another format.")
@seed_option
@click.option("--scheduler", metavar="ADDRESS", help="Run an exhaustive search on this Dask cluster.")
@threads_option
@json_option
@work_options
def search_command(
    work: Work,
    inputs: int,
    where: tuple[str, ...],
    maximize: tuple[str, ...],
    minimize: tuple[str, ...],
    kind: Any,
    method: Any,
    save_name: str | None,
    seed: int,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Find the function that meets a condition and is best by an objective.

    It says whether that function is proved best, or is only the best found.

    \b
    Example:
      lmndsl search -n 9 --where "sensitivity <= 3" --maximize block_sensitivity --save best.circ
    """
    if len(maximize + minimize) > 1:
        raise ArgumentError("a search has one objective; give --maximize or --minimize once")
    if not where + maximize + minimize:
        raise ArgumentError("a search needs --where, --maximize or --minimize")
    asked: dict[str, Any] = {
        "where": " and ".join(f"({each})" if len(where) > 1 else each for each in where) if where else None,
        "maximize": maximize[0] if maximize else None,
        "minimize": minimize[0] if minimize else None,
    }
    target = None if save_name is None else circuit_target(save_name, "circ" if save_name == "-" else None)
    report = report_stream(target, as_json=as_json)
    with cluster_executor(scheduler) as executor, progress_bar() as show:
        options = {"kind": kind, "method": method, "seed": seed, "budget": work.budget, "executor": executor}
        found = work.run(partial(search, inputs, **asked, **options, progress=partial(show, "Searching chunks")))
    if found.method != "local":
        note_idle("--seed", since="only a local search draws at random")
    if method == "exhaustive":
        note_idle("--effort", since="--method exhaustive has no budget")
    if found.function is None:
        note_idle("--save", since="no function was found")
    elif target:
        print_notes(*save_to(found.function, target))
        note_written(target)
    if as_json:
        print_json({"n": inputs, "kind": kind or "any", **asked, "seed": seed, **search_json(found)})
    else:
        work.announce(report)
        report.writelines(f"{line}\n" for line in search_lines(found))
