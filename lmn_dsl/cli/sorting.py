"""The options that order a table of outputs."""

from collections.abc import Iterable
from typing import Any

import click

from ..analysis.facts.fact import Section
from ..report.sorting import Order
from .notes import note_idle
from .options import Command


def sort_options(command: Command) -> Command:
    sort = click.option("--sort", metavar="COLUMN", help="Order the outputs by a column, the largest number first.")
    reverse = click.option("--reverse", is_flag=True, help="With --sort: the other way round.")
    return sort(reverse(command))


def chosen_order(sort: str | None, reverse: bool, sections: Iterable[Section[Any]], outputs: int) -> Order | None:
    if outputs == 1:
        note_idle("--sort", "--reverse", since="there is only one output")
    if sort is None:
        note_idle("--reverse", since="--sort is not given")
        return None
    return Order.by(sort, sections, reverse)
