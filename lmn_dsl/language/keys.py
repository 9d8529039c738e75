"""Values as the keys of remembered results. 1.0 equals 1, but only the latter can be an index or a size."""

from dataclasses import dataclass
from fractions import Fraction

from .values import Items, Value

_MARKED = frozenset((Fraction, Items))


def as_key(values: tuple[Value, ...]) -> tuple[object, ...]:
    if _MARKED.isdisjoint(map(type, values)):
        return values
    return tuple([_marked(value) for value in values])


def _marked(value: Value) -> object:
    if type(value) is Items:
        return _ListKey(value)
    return (Fraction, value) if type(value) is Fraction else value


@dataclass(slots=True, eq=False)
class _ListKey:
    """It reads the items only to compare them, so that a call with a new slice of a long list stays cheap."""

    items: Items

    def __hash__(self) -> int:
        return hash(self.items)

    def __eq__(self, other: object) -> bool:
        if type(other) is not _ListKey or len(self.items) != len(other.items):
            return False
        return self.items.is_same_slice(other.items) or as_key(tuple(self.items)) == as_key(tuple(other.items))
