"""The operators + - * // % ** << >> on numbers, lists and sums of wires."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

from ..base import limits
from ..network.builder import NetworkBuilder
from ..network.gates import TRUE, Kind
from .diagnostics import Mistake
from .values import (
    ExactNumber,
    Items,
    Remainder,
    Value,
    Wire,
    WireSum,
    as_integer,
    as_items,
    checked,
    describe,
    is_number,
    require_list_size,
    size_of,
)


def _power(base: ExactNumber, exponent: int) -> ExactNumber:
    if exponent < 0:
        raise Mistake("an exponent cannot be negative; write a fraction as a decimal, as in 0.5**k")
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    limits.require_at_most(bits * exponent, limits.INTEGER_BITS, "bits in a number")
    result: ExactNumber = base**exponent
    return result


def _shift_left(number: int, places: int) -> int:
    limits.require_at_most(places, limits.INTEGER_BITS, "bits in a number")
    return number << places


# With a positive right operand, each of these is safe on whole numbers.
ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "<<": _shift_left,
    ">>": operator.rshift,
}


def weighted_sum(parts: Iterable[tuple[ExactNumber, Value]]) -> ExactNumber | WireSum:
    wires: list[tuple[ExactNumber, Wire | WireSum | ExactNumber]] = []
    constant: ExactNumber = 0
    size = 0
    for weight, part in parts:
        if isinstance(part, Wire):
            wires.append((weight, part))
            size += 1
        elif isinstance(part, WireSum):
            wires.append((weight, part))
            size += part.size
        elif is_number(part):
            constant += weight * part
        elif isinstance(part, Items):
            raise Mistake(
                f"cannot calculate with {describe(part)} here; add up a list with sum(...), or read it as a word with "
                "number(...)"
            )
        else:
            hint = "take % last, just before comparing" if isinstance(part, Remainder) else "call it first"
            raise Mistake(f"cannot calculate with {describe(part)} here; {hint}")
    limits.require_at_most(size, limits.OPERANDS, "wires in a sum")
    if not wires:
        return checked(constant)
    return WireSum((*wires, (1, checked(constant))), size)


def plain_sum(values: Sequence[Any]) -> ExactNumber | WireSum:
    kinds = set(map(type, values))
    if kinds == {Wire}:
        return WireSum(tuple(zip(repeat(1), values)), len(values))
    return checked(sum(values)) if kinds == {int} else weighted_sum(zip(repeat(1), values))


def as_sum(value: Value) -> WireSum:
    total = value if isinstance(value, WireSum) else weighted_sum([(1, value)])
    return total if isinstance(total, WireSum) else WireSum(((1, total),), 0)


def merged_terms(terms: Iterable[tuple[int, Any]], constant: Any) -> tuple[list[tuple[int, Any]], Any]:
    """The same sum with each wire once and every weight positive, so that the constant is its least value."""
    weights: Counter[int] = Counter()
    for literal, weight in terms:
        if literal & 1:  # w * ~x is w - w * x
            constant += weight
            weight = -weight
        if literal > TRUE:
            weights[literal & ~1] += weight
    constant += sum(weight for weight in weights.values() if weight < 0)
    return [(literal ^ (weight < 0), abs(weight)) for literal, weight in weights.items() if weight], constant


def calculate(builder: NetworkBuilder, symbol: str, left: Value, right: Value) -> Value:
    if symbol == "+" and isinstance(left, Items) and isinstance(right, Items):
        return as_items(left, "what is joined").joined(as_items(right, "what is joined"))
    if is_number(left) and is_number(right):
        return checked(_on_numbers(symbol, left, right))
    if symbol in ("+", "-"):
        return weighted_sum([(1, left), (1 if symbol == "+" else -1, right)])
    if symbol == "*":
        return multiply(builder, left, right)
    if isinstance(left, Wire | WireSum) and is_number(right):
        if symbol == "%":
            return _remainder(left, as_integer(right, "the modulus of a sum"))
        if symbol == "<<":
            return multiply(builder, left, _on_numbers("<<", 1, right))
        if symbol == "**":
            return _power_of_sum(builder, left, as_integer(right, "an exponent"))
    hint = ""
    if symbol in ("<<", ">>") and isinstance(left, Items):
        hint = "; shift a list with slices, as in [0] + v[:-1]"
    elif symbol in ("//", ">>") and isinstance(left, WireSum):
        hint = "; multiply the other side of the comparison instead, or take a slice of bits(...)"
    raise Mistake(f"'{symbol}' takes two numbers, not {describe(left)} and {describe(right)}{hint}")


def multiply(builder: NetworkBuilder, left: Value, right: Value) -> Value:
    if is_number(right):
        left, right = right, left
    if is_number(left):
        return _repeated(right, left) if isinstance(right, Items) else weighted_sum([(left, right)])
    if isinstance(left, Items) or isinstance(right, Items):
        raise Mistake(
            f"cannot multiply {describe(left)} by {describe(right)}; the AND of wires is written &, words multiply "
            "as number(a) * number(b), and weights as sum(w * v for w, v in zip(weights, x))"
        )
    return _product(builder, as_sum(left), as_sum(right))


def _repeated(items: Items, times: ExactNumber) -> Items:
    copies = max(as_integer(times, "the number of copies of a list"), 0) if items else 0
    require_list_size(copies * items.size)
    store = tuple(as_items(items, "what is repeated")) * copies
    return Items(store, range(len(store)), items.nesting if store else 1, copies * items.size)


def _product(builder: NetworkBuilder, left: WireSum, right: WireSum) -> ExactNumber | WireSum:
    """Multiplied out, with an AND gate for each pair of wires, so that a comparison is still one counting gate."""
    factors = []
    for total in (left, right):
        terms, constant = merged_terms(*total.flattened())
        factors.append([*terms, (TRUE, constant)] if constant else terms)
    limits.require_at_most(len(factors[0]) * len(factors[1]), limits.GATES, "terms in a product of sums")
    weights: Counter[tuple[int, ...]] = Counter()
    for first, first_weight in factors[0]:
        for second, second_weight in factors[1]:
            if first != second ^ 1:
                weights[tuple(sorted({first, second} - {TRUE}))] += first_weight * second_weight
    return weighted_sum(
        (checked(weight), Wire(builder.join(Kind.AND, literals)) if literals else 1)
        for literals, weight in weights.items()
    )


def _power_of_sum(builder: NetworkBuilder, base: Wire | WireSum, exponent: int) -> Value:
    if exponent < 0:
        raise Mistake("the exponent of a sum cannot be negative")
    limits.require_at_most(exponent, limits.INTEGER_BITS, "factors in a power")
    terms = _power(size_of(base), exponent)
    limits.require_at_most(int(terms), limits.GATES, "terms in a power of a sum")
    result: Value = 1
    for _ in range(exponent):
        result = multiply(builder, result, base)
    return result


def _remainder(value: Wire | WireSum, modulus: int) -> Remainder:
    if modulus <= 0:
        raise Mistake(f"the modulus of a sum must be at least 1, but this is {describe(modulus)}")
    limits.require_at_most(modulus, limits.MODULUS, "remainders of a sum")
    return Remainder(WireSum(((1, value),), size_of(value)), modulus)


def _on_numbers(symbol: str, left: ExactNumber, right: ExactNumber) -> ExactNumber:
    if symbol not in ("+", "-", "*"):
        as_integer(right, f"what follows '{symbol}'")
        if symbol != "**":
            as_integer(left, f"what precedes '{symbol}'")
    if symbol in ("//", "%") and right == 0:
        raise Mistake("division by zero")
    if symbol in ("<<", ">>") and right < 0:
        raise Mistake("a shift cannot be negative")
    result: ExactNumber = ON_NUMBERS[symbol](left, right)
    return result
