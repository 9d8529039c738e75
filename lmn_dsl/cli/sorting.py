"""The options that order a table of outputs."""

from collections.abc import Iterable
from typing import Any

import click

from ..analysis.facts.fact import Section
from ..report.sorting import Order
from .options import Command


def sort_options(command: Command) -> Command:
    sort = click.option("--sort", metavar="COLUMN", help="Order the outputs by a column, the largest number first.")
    reverse = click.option("--reverse", is_flag=True, help="With --sort: the other way round.")
    return sort(reverse(command))


def chosen_order(sort: str | None, reverse: bool, sections: Iterable[Section[Any]]) -> Order | None:
    if sort is None and reverse:
        raise click.UsageError("--reverse needs --sort")
    return None if sort is None else Order.by(sort, sections, reverse)
