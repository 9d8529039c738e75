"""What expressions evaluate to, and the conversions between them. Comparisons of numbers give 0 or 1."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeGuard

from ..base import limits
from ..base.names import element_name
from ..base.text import shorten
from ..network.gates import TRUE
from .diagnostics import Mistake
from .syntax import Call, SyntaxNode

_HASHED_ITEMS = 24

ExactNumber: TypeAlias = int | Fraction  # a Fraction is a decimal, even where its value is whole


class Wire(NamedTuple):  # a tuple is hashed in C, and lists of wires are hashed whenever they are passed to a def
    literal: int


@dataclass(slots=True, eq=False)
class WireSum:
    """Weighted wires, plus a constant. Parts are shared, not copied, so that adding is cheap."""

    parts: tuple[tuple[ExactNumber, Wire | WireSum | ExactNumber], ...]
    size: int  # wires, counted with repeats
    magnitude_of: WireSum | None = None  # s, where this is abs(s), so that a comparison can be one gate on s

    def flattened(self) -> tuple[list[tuple[int, ExactNumber]], ExactNumber]:
        """The (literal, weight) terms as written, and the constant."""
        terms: list[tuple[int, ExactNumber]] = []
        constant: ExactNumber = 0
        pending: list[tuple[ExactNumber, Iterator[tuple[ExactNumber, Wire | WireSum | ExactNumber]]]] = [
            (1, iter(self.parts))
        ]
        while pending:
            factor, parts = pending[-1]
            for weight, part in parts:
                if factor != 1:
                    weight = checked(factor * weight)
                if isinstance(part, Wire):
                    terms.append((part.literal, weight))
                elif isinstance(part, WireSum):
                    pending.append((weight, iter(part.parts)))
                    break
                else:
                    constant += weight * part
            else:
                pending.pop()
        return terms, constant


@dataclass(frozen=True, slots=True)
class Remainder:
    total: WireSum
    modulus: int


@dataclass(slots=True, eq=False)
class Items:
    """A list. Slices share their items, so recursing on `xs[1:]` is linear."""

    store: Sequence[Value]
    span: range
    nesting: int
    size: int  # items at all depths; for a slice of a nested list, an upper bound
    _hash: int | None = None  # kept, since a list is hashed whenever it is passed to a def

    @staticmethod
    def of(items: Sequence[Value]) -> Items:
        nesting = 1
        size = len(items)
        if not isinstance(items, range) and not _LISTS.isdisjoint(map(type, items)):
            inner = [item for item in items if isinstance(item, Items)]
            nesting += max([item.nesting for item in inner])
            size += sum([item.size for item in inner])
            limits.require_at_most(nesting, limits.LIST_NESTING, "lists inside each other")
        require_list_size(size)
        return Items(items, range(len(items)), nesting, size)

    def sliced(self, part: slice) -> Items:
        span = self.span[part]
        return Items(self.store, span, self.nesting, self.size - len(self.span) + len(span))

    def joined(self, other: Items) -> Items:
        size = self.size + other.size
        require_list_size(size)
        store = (*self.sequence(), *other.sequence())
        return Items(store, range(len(store)), max(self.nesting, other.nesting), size)

    def sequence(self) -> Sequence[Value]:
        span = self.span
        if len(span) == len(self.store) and span.step == 1:
            return self.store
        return self._at(span) if span else ()

    def indexed(self) -> Iterable[tuple[int, Value]]:
        return enumerate(self)

    def is_same_slice(self, other: Items) -> bool:
        return self.store is other.store and self.span == other.span

    def _at(self, places: range) -> Sequence[Value]:
        return self.store[places.start : places.stop if places.stop >= 0 else None : places.step]

    def __len__(self) -> int:
        return len(self.span)

    def __getitem__(self, position: int) -> Value:
        return self.store[self.span[position]]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.sequence())

    def __eq__(self, other: object) -> bool:
        if type(other) is not Items or len(self) != len(other):
            return False
        return self.is_same_slice(other) or tuple(self) == tuple(other)

    def __hash__(self) -> int:
        if self._hash is None:
            span = self.span
            if len(span) <= 3 * _HASHED_ITEMS:
                self._hash = hash(tuple(self.sequence()))
            else:  # a sample keeps each new slice of a long list cheap
                first = self._at(span[:_HASHED_ITEMS])
                spread = self._at(span[:: len(span) // _HASHED_ITEMS])
                last = self._at(span[-_HASHED_ITEMS:])
                self._hash = hash((len(span), *first, *spread, *last))
        return self._hash


class SparseItems(Items):
    """Wires whose indices have gaps, such as the edges e[i][j] with i < j. As a list, it holds all its wires."""

    __slots__ = ("by_index", "has_rows")

    def __init__(self, by_index: Mapping[int, Value]) -> None:
        self.by_index = by_index
        self.has_rows = any(isinstance(item, Items) for item in by_index.values())
        wires = spliced(by_index.values())
        if self.has_rows:  # then these are inputs, and this is the order in which they were declared
            wires.sort(key=as_literal)
        super().__init__(wires, range(len(wires)), 1, len(wires))

    def indexed(self) -> Iterable[tuple[int, Value]]:
        return self.by_index.items()

    def __eq__(self, other: object) -> bool:
        return self is other

    __hash__ = object.__hash__


_NUMBERS = frozenset((int, bool, Fraction))
_LISTS = frozenset((Items, SparseItems))


class Routine(ABC):
    """What can be called: a def, a built-in, or an imported file."""

    __slots__ = ()
    description: str

    @abstractmethod
    def apply(self, arguments: tuple[Value, ...], call: Call) -> Value: ...


Value: TypeAlias = ExactNumber | Wire | WireSum | Remainder | Items | Routine


def require_list_size(size: int) -> None:
    if size > limits.LIST_ITEMS:
        limits.require_at_most(size, limits.LIST_ITEMS, "items in a list")


def checked(number: ExactNumber) -> ExactNumber:
    bits = (number if isinstance(number, int) else max(abs(number.numerator), number.denominator)).bit_length()
    if bits > limits.INTEGER_BITS:
        limits.require_at_most(bits, limits.INTEGER_BITS, "bits in a number")
    return number


def is_number(value: object) -> TypeGuard[ExactNumber]:
    return type(value) in _NUMBERS  # isinstance is slow on Fraction, which has an abstract base


def spliced(values: Iterable[Value]) -> list[Value]:
    flat: list[Value] = []
    for value in values:
        if isinstance(value, Items):
            flat += spliced(value) if value.nesting > 1 else value.sequence()
        else:
            flat.append(value)
    return flat


def named_elements(name: str, value: Value) -> list[tuple[str, Value]]:
    """The value under its name or, for a list, each innermost item under its element's name."""
    if not isinstance(value, Items):
        return [(name, value)]
    return [each for index, item in value.indexed() for each in named_elements(element_name(name, index), item)]


def describe(value: Value) -> str:
    if isinstance(value, int):
        return f"the number {shorten(str(int(value)), 24)}"
    if isinstance(value, Fraction):
        return f"the decimal {float(value)}" if abs(value) < 10**300 else "a decimal"
    if isinstance(value, Items):
        return f"a list of {len(value):,}"
    if isinstance(value, Wire):
        return "a wire" if value.literal > TRUE else "a constant wire"
    if isinstance(value, Routine):
        return value.description
    return "a sum of wires" if isinstance(value, WireSum) else "the remainder of a sum of wires"


def as_literal(value: Value, place: SyntaxNode | None = None) -> int:
    if isinstance(value, Wire):
        return value.literal
    if isinstance(value, int):
        if value in (0, 1):
            return int(value)
        hint = "only 0 and 1 are constant wires"
    elif isinstance(value, Fraction):
        hint = "decimals serve only as weights and thresholds"
    elif isinstance(value, Items):
        hint = "pick one item, or combine them as in AND(x)"
    elif isinstance(value, WireSum):
        hint = "OR is |, AND is & and NOT is ~; to count, compare the sum with a number, as in a + b >= 1"
    elif isinstance(value, Routine):
        hint = "it needs its arguments in brackets"
    else:
        hint = "compare it with a number, as in sum(x) % 2 == 1"
    raise Mistake(f"found {describe(value)} where a wire should be; {hint}", place)


def as_literals(values: Iterable[Value], place: SyntaxNode | None = None) -> list[int]:
    """The literals of wires, and of the wires in lists."""
    flat: list[Any] = spliced(values)
    try:
        return [wire.literal for wire in flat]
    except AttributeError:
        return [as_literal(value, place) for value in flat]


def as_number(value: Value, role: str, place: SyntaxNode | None = None) -> ExactNumber:
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Fraction):
        return value
    hint = ""
    if isinstance(value, Wire) and value.literal <= TRUE:
        hint = "; ~ & ^ | always give wires, and a power is written **"
    elif isinstance(value, Wire | WireSum | Remainder):
        hint = ", whose value is not known while the circuit is built"
    raise Mistake(f"{role} must be a number, but this is {describe(value)}{hint}", place)


def as_integer(value: Value, role: str, place: SyntaxNode | None = None) -> int:
    number = value if type(value) is int else as_number(value, role, place)
    if isinstance(number, int):
        return number
    raise Mistake(
        f"{role} must be a whole number, but this is {describe(value)}; decimals serve only as weights and thresholds",
        place,
    )


def as_items(value: Value, role: str, place: SyntaxNode | None = None) -> Items:
    if not isinstance(value, Items):
        raise Mistake(f"{role} must be a list, but this is {describe(value)}", place)
    if isinstance(value, SparseItems) and value.has_rows:
        raise Mistake(
            f"{role} must be a list, but the indices of these inputs have gaps, so it could mean their rows or their "
            "wires; loop over the indices, or give them whole to a gate or to sum",
            place,
        )
    return value


def known_truth(value: Value) -> bool | None:
    """The truth of a whole number or a constant wire; None for all that is not decided while building."""
    if isinstance(value, int):
        return value != 0
    return bool(value.literal) if isinstance(value, Wire) and value.literal <= TRUE else None


def is_constant(value: Value) -> bool:
    """Whether it is a number, or a list with nothing but numbers in it."""
    return _NUMBERS.issuperset(map(type, spliced([value])))


def size_of(value: Value) -> int:
    """The wires or items in a value, which is about the work of reading it."""
    if isinstance(value, Remainder):
        return value.total.size
    return value.size if isinstance(value, WireSum | Items) else 1
