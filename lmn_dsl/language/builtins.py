"""The built-in functions: gates by name, and Python's helpers for numbers and lists."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..network.builder import NetworkBuilder
from ..network.gates import PLAIN_GATES
from .arithmetic import weighted_sum
from .mistakes import Mistake
from .values import Items, Value, Wire, as_integer, as_items, as_literal, require_list_size, spliced
from .wiring import gate

_GATE_ALIASES = {"all": "AND", "any": "OR"}
_GATES = (*PLAIN_GATES, "NOT", "MAJ")


class _Helper(NamedTuple):
    function: Callable[..., Value]
    least: int
    most: int | None
    reads_items: bool = True  # whether a call takes time for each item of a list that it is given


def _range(*bounds: Value) -> Value:
    numbers = [as_integer(bound, "an argument of range") for bound in bounds]
    if numbers[2:] == [0]:
        raise Mistake("the step of a range cannot be 0")
    values = range(*numbers)
    require_list_size(-((values.start - values.stop) // values.step))  # len() overflows on long ranges
    return Items.of(values)


def _extreme(choose: Callable[[list[int]], int]) -> Callable[..., Value]:
    def extreme(*values: Value) -> Value:
        numbers = [as_integer(value, f"an argument of {choose.__name__}") for value in spliced(values)]
        if not numbers:
            raise Mistake(f"an empty list has no {choose.__name__}")
        return choose(numbers)

    return extreme


def _combinations(values: Value, chosen: Value) -> Value:
    items = as_items(values, "the first argument of combinations")
    size = as_integer(chosen, "the second argument of combinations")
    if size < 0:
        raise Mistake("combinations cannot choose a negative number of items")
    if size > len(items):
        return Items.of(())
    count = 1
    for taken in range(min(size, len(items) - size)):
        count = count * (len(items) - taken) // (taken + 1)
        require_list_size(count * (size + 1))
    return Items.of([Items.of(group) for group in itertools.combinations(items, size)])


def _zip(*values: Value) -> Value:
    lists = [as_items(value, "an argument of zip") for value in values]
    if len(set(map(len, lists))) > 1:
        raise Mistake(f"zip needs lists of one length, not of {' and '.join(str(len(each)) for each in lists[:8])}")
    require_list_size(sum(each.size for each in lists))
    return Items.of([Items.of(group) for group in zip(*lists, strict=True)])


def _enumerate(values: Value, start: Value = 0) -> Value:
    first, items = as_integer(start, "the start of enumerate"), as_items(values, "the argument of enumerate")
    return _zip(_range(first, first + len(items)), items)


_HELPERS = {
    "abs": _Helper(lambda value: abs(as_integer(value, "the argument of abs")), 1, 1),
    "combinations": _Helper(_combinations, 2, 2),
    "enumerate": _Helper(_enumerate, 1, 2),
    "len": _Helper(lambda value: len(as_items(value, "the argument of len")), 1, 1, reads_items=False),
    "max": _Helper(_extreme(max), 1, None),
    "min": _Helper(_extreme(min), 1, None),
    "range": _Helper(_range, 1, 3),
    "reversed": _Helper(
        lambda value: as_items(value, "the argument of reversed").sliced(slice(None, None, -1)),
        1,
        1,
        reads_items=False,
    ),
    "sum": _Helper(lambda *values: weighted_sum((1, value) for value in spliced(values)), 1, None),
    "zip": _Helper(_zip, 1, None),
}
NAMES = (*_GATES, *_GATE_ALIASES, *_HELPERS)


def is_builtin(name: str) -> bool:
    return name in NAMES or name.upper() in _GATES


def work_of_call(name: str, arguments: Sequence[Value]) -> int:
    if name in _HELPERS and not _HELPERS[name].reads_items:
        return 0
    return sum(argument.size for argument in arguments if isinstance(argument, Items))


def require_argument_count(name: str, given: int, least: int, most: int | None) -> None:
    if given < least or (most is not None and given > most):
        wanted = f"at least {least}" if most is None else str(least) if least == most else f"{least} to {most}"
        raise Mistake(f"{name} takes {wanted} argument{'s' * ((most or least) != 1)}, but is given {given}")


def call_builtin(builder: NetworkBuilder, name: str, arguments: Sequence[Value], places: Sequence[int]) -> Value:
    if helper := _HELPERS.get(name):
        require_argument_count(name, len(arguments), helper.least, helper.most)
        return helper.function(*arguments)
    name = _GATE_ALIASES.get(name, name.upper())
    literals = [
        as_literal(value, at) for given, at in zip(arguments, places, strict=True) for value in spliced([given])
    ]
    if name == "NOT":
        if len(literals) != 1:
            raise Mistake(f"NOT takes one wire, not {len(literals):,}; write NOR, NAND, or [~w for w in x]")
        return Wire(literals[0] ^ 1)
    if name == "MAJ":
        return Wire(builder.majority(literals))
    kind, negated = PLAIN_GATES[name]
    return Wire(gate(builder, kind, literals) ^ negated)
