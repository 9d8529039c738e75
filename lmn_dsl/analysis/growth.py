"""How the facts of one section grow across a family, for the commands that report just that section."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Generic, NamedTuple

from ..base.quantity import Quantity
from .facts.fact import Section, Subject
from .laws import Law, find_law


class MemberResult(NamedTuple, Generic[Subject]):
    """One result for one member of a family."""

    value: int  # of the parameter
    output: str
    subject: Subject
    setting: str = ""  # where an output has several results


class Growth(NamedTuple):
    measure: str
    output: str
    setting: str
    series: dict[int, Quantity]

    @property
    def known(self) -> dict[int, Quantity]:
        """Without the values at which there is only an interval."""
        return {value: each for value, each in self.series.items() if each.value is not None}

    @property
    def law(self) -> Law | None:
        return find_law(self.known)


def growths(
    results: Iterable[MemberResult[Subject]], section: Section[Subject], names: Mapping[str, str]
) -> list[Growth]:
    """Of the facts that `names` has, by their keys."""
    series: dict[tuple[str, str, str], dict[int, Quantity]] = defaultdict(dict)
    for value, output, subject, setting in results:
        for fact in section.facts:
            if fact.key in names and isinstance(measured := fact.value(subject), Quantity):
                series[names[fact.key], output, setting][value] = measured
    return [Growth(*key, each) for key, each in series.items()]
