"""States proved intervals as quantities, and inequalities in symbols and in one function's numbers."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ..base.enclosure import Enclosure
from ..base.quantity import Quantity
from .relations import SYMBOLS, Inequality, Interval, is_settled


class Relation(NamedTuple):
    """An inequality that holds for every Boolean function, in the numbers of one.

    Attributes
    ----------
    statement : str
    left, right : Quantity
        Its two sides.
    source : str
        Who proved it, unless it is elementary.

    Examples
    --------
    >>> c = lmn.complexity(lmn.parse("input x[3]  output f = MAJ(x)"))
    >>> [(each.statement, each.left.value, each.right.value) for each in c.relations if each.source == "Huang"]
    [('deg ≤ s²', 3, 4), ('deg ≤ λ²', 3, 4)]
    """

    statement: str
    left: Quantity
    right: Quantity
    source: str


def relation_of(inequality: Inequality, intervals: Mapping[str, Interval]) -> Relation:
    ends = zip(*(intervals[name] for name in inequality.right), strict=True)
    right = Interval(*(inequality.limit(*each) for each in ends))
    return Relation(
        statement_of(inequality),
        quantity_of(inequality.left, intervals[inequality.left]),
        quantity_of(inequality.right[0], right),
        inequality.source,
    )


def statement_of(inequality: Inequality) -> str:
    return f"{SYMBOLS[inequality.left]} ≤ {inequality.formula.format(*(SYMBOLS[name] for name in inequality.right))}"


def quantity_of(name: str, interval: Interval) -> Quantity:
    low, high = interval
    if low == high:
        return Quantity.exact(low if isinstance(low, int) else Fraction(low))
    if isinstance(low, int) and isinstance(high, int):
        return Quantity.proved(low, high)
    least, _ = Enclosure(Fraction(low)).ends
    _, most = Enclosure(Fraction(high)).ends
    enclosure = Enclosure.between(least, most)
    return Quantity.exact(enclosure) if is_settled(name, interval) else Quantity.bounded(enclosure)
