"""The order of a table's rows, which is the same in a terminal and on a page."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from ..analysis.facts.fact import Fact, Section
from ..base.lookup import look_up
from ..base.quantity import Quantity

Item = TypeVar("Item")


class Order(NamedTuple):
    """What `--sort` asks for."""

    section: Section[Any] | None  # None for the outputs' names
    fact: Fact[Any] | None
    is_reversed: bool

    @staticmethod
    def by(column: str, sections: Iterable[Section[Any]], is_reversed: bool) -> "Order":
        """A column is named by its title or by its key in JSON, in any case."""
        orders = {"output": Order(None, None, is_reversed)}
        keys: dict[str, Order] = {}
        for section in sections:
            for fact in section.facts:
                if fact.column:
                    order = Order(section, fact, is_reversed)
                    title = fact.column.title
                    orders[title.replace("\n", " ") if isinstance(title, str) else fact.column.stem or fact.key] = order
                    keys.setdefault(fact.key, order)
        typed = _plain(column)
        for name, order in (*orders.items(), *keys.items()):
            has_stem = order.fact and order.fact.column and order.fact.column.stem == name
            if typed == _plain(name) or (has_stem and typed.startswith(_plain(name))):
                return order
        return look_up(column, orders, "column")

    def applied(self, outputs: Mapping[str, Item], subject: Callable[[Item, Any], object]) -> dict[str, Item]:
        """Numbers come largest first, and text in alphabetical order. `subject` takes an output and a section."""
        values = [self.fact.value(subject(each, self.section)) if self.fact else name for name, each in outputs.items()]
        rank_of = dict(zip(outputs, ranks(values), strict=True))
        return {name: outputs[name] for name in sorted(outputs, key=rank_of.__getitem__, reverse=self.is_reversed)}


def ranks(values: Sequence[object]) -> list[int]:
    """Each value's place in a sorted column. Equal values share one."""
    keys = list(map(_key, values))
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    return [places[key] for key in keys]


def _key(value: object) -> tuple[Any, ...]:
    if isinstance(value, Quantity):
        if value.method == "exact" and value.low != value.high:  # a float cannot tell these apart
            return 0, -float(value), value.enclosure.ends[1].copy_negate()
        return _key(value.low + (value.high - value.low) / 2 if value.value is None else value.value)
    if isinstance(value, int | float):
        return 0, -value, 0
    if isinstance(value, str) and value:
        return 1, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), value.casefold())  # x[9] before x[10]
    return (2,)


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())
