"""The built-ins that make numbers and lists, and build no gates."""

import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..base import limits
from .diagnostics import Mistake
from .values import (
    ExactNumber,
    Items,
    Value,
    as_integer,
    as_items,
    as_number,
    checked,
    describe,
    require_list_size,
    spliced,
)


def integer_range(*bounds: Value) -> Items:
    numbers = [as_integer(bound, "an argument of range") for bound in bounds]
    if numbers[2:] == [0]:
        raise Mistake("the step of a range cannot be 0")
    values = range(*numbers)
    length = max(-((values.start - values.stop) // values.step), 0)  # len() overflows on long ranges
    require_list_size(length)
    return Items(values, range(length), 1, length)


def extreme(choose: Callable[[list[Any]], ExactNumber]) -> Callable[..., Value]:
    def of_values(*values: Value) -> Value:
        numbers = spliced(values)
        if not numbers:
            raise Mistake(f"an empty list has no {choose.__name__}")
        if set(map(type, numbers)) != {int}:
            numbers = [as_number(value, f"an argument of {choose.__name__}") for value in numbers]
        return choose(numbers)

    return of_values


def backwards(values: Value) -> Items:
    return as_items(values, "the argument of reversed").sliced(slice(None, None, -1))


def zipped(*values: Value) -> Items:
    lists = [as_items(value, "an argument of zip") for value in values]
    if len(set(map(len, lists))) > 1:
        raise Mistake(f"zip needs lists of one length, not of {' and '.join(str(len(each)) for each in lists[:8])}")
    require_list_size(sum(each.size for each in lists))
    return _groups(zip(*lists, strict=True), len(lists), lists)


def enumerated(values: Value, start: Value = 0) -> Items:
    first = as_integer(start, "the start of enumerate")
    items = as_items(values, "the argument of enumerate")
    return zipped(integer_range(first, first + len(items)), items)


def combinations(values: Value, chosen: Value) -> Items:
    items = as_items(values, "the first argument of combinations")
    size = _count(chosen, "the second argument of combinations")
    if size > len(items):
        return Items.of(())
    count = 1
    for taken in range(min(size, len(items) - size)):
        count = count * (len(items) - taken) // (taken + 1)
        require_list_size(count * (size + 1))
    return _groups(itertools.combinations(items, size), size, [items])


def permutations(values: Value, chosen: Value | None = None) -> Items:
    items = as_items(values, "the first argument of permutations")
    size = len(items) if chosen is None else _count(chosen, "the second argument of permutations")
    if size > len(items):
        return Items.of(())
    _require_few_groups(range(len(items), len(items) - size, -1), size)
    return _groups(itertools.permutations(items, size), size, [items])


def product(*values: Value, repeat: Value = 1) -> Items:
    lists = [as_items(value, "an argument of product, which pairs up the items of lists,") for value in values]
    copies = _count(repeat, "repeat")
    require_list_size(copies * len(lists))
    if copies and not all(lists):
        return Items.of(())
    _require_few_groups(map(len, lists * copies), copies * len(lists))
    return _groups(itertools.product(*lists, repeat=copies), copies * len(lists), lists)


def comb(total: Value, chosen: Value) -> Value:
    n = _count(total, "an argument of comb")
    k = _count(chosen, "an argument of comb")
    fewer = min(k, n - k)
    if fewer > 0:  # C(n, k) is at least (n/k)^k
        limits.require_at_most(fewer * ((n // fewer).bit_length() - 1), limits.INTEGER_BITS, "bits in a number")
    return checked(math.comb(n, k))


def isqrt(value: Value) -> int:
    return math.isqrt(_count(value, "the argument of isqrt"))


def floor_log2(value: Value) -> int:
    return _count(value, "the argument of floor_log2", least=1).bit_length() - 1


def ceil_log2(value: Value) -> int:
    return (_count(value, "the argument of ceil_log2", least=1) - 1).bit_length()


def coin(key: Value) -> bool:
    return _draw("coin", _key_text(key), 0) % 2 == 1


def sample(values: Value, chosen: Value, key: Value) -> Items:
    """The first steps of a Fisher–Yates shuffle."""
    items = as_items(values, "the first argument of sample")
    size = _count(chosen, "the second argument of sample")
    if size > len(items):
        raise Mistake(f"cannot sample {describe(size).removeprefix('the number ')} different items from {len(items):,}")
    text = _key_text(key)
    moved: dict[int, int] = {}
    drawn = []
    for step in range(size):
        other = step + _draw("sample", text, step) % (len(items) - step)
        drawn.append(items[moved.get(other, other)])
        moved[other] = moved.get(step, step)
    return Items.of(drawn)


def _key_text(key: Value) -> str:
    return ",".join(str(as_integer(part, "each part of a key")) for part in spliced([key]))


def _draw(purpose: str, key: str, step: int) -> int:
    """docs/language.md specifies this generator. It must never change, or stored files would change their meaning."""
    return int.from_bytes(hashlib.sha256(f"{purpose} {key} {step}".encode()).digest(), "big")


def _count(value: Value, role: str, least: int = 0) -> int:
    number = as_integer(value, role)
    if number < least:
        raise Mistake(f"{role} must be at least {least}, but this is {describe(number)}")
    return number


def _require_few_groups(factors: Iterable[int], size: int) -> None:
    count = 1
    for factor in factors:
        count *= factor
        require_list_size(count * (size + 1))


def _groups(groups: Iterable[Sequence[Value]], size: int, sources: Sequence[Items]) -> Items:
    """A list of lists of `size` items, which come from `sources`."""
    if any(source.nesting > 1 for source in sources):
        return Items.of([Items.of(group) for group in groups])
    span = range(size)
    rows = [Items(group, span, 1, size) for group in groups]
    require_list_size(len(rows) * (size + 1))
    return Items(rows, range(len(rows)), 2 if rows else 1, len(rows) * (size + 1))
