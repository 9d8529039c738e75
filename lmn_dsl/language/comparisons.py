"""Comparisons and `in`, on numbers, wires, sums and lists. A comparison of sums is one counting gate."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor, lcm
from typing import Any, NamedTuple

from ..network.builder import NetworkBuilder
from ..network.gates import TRUE, Kind
from .arithmetic import as_sum, merged_terms, weighted_sum
from .diagnostics import Mistake
from .logic import folded_gate, gate, shared_indices
from .values import (
    ExactNumber,
    Items,
    Remainder,
    Value,
    Wire,
    WireSum,
    as_items,
    as_literal,
    checked,
    describe,
    is_constant,
    is_number,
)

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}


class ScaledSum(NamedTuple):
    """A sum, its remainder or its magnitude, with decimal weights scaled up to whole ones."""

    terms: list[tuple[int, int]]
    constant: int
    scale: int
    modulus: int  # or 0
    is_magnitude: bool

    @staticmethod
    def of(value: Value) -> ScaledSum:
        modulus = value.modulus if isinstance(value, Remainder) else 0
        total = value.total if isinstance(value, Remainder) else as_sum(value)
        written, constant = (total.magnitude_of or total).flattened()
        terms: list[Any] = written
        scale = 1
        if not isinstance(sum(map(operator.itemgetter(1), terms), constant), int):
            if modulus:
                raise Mistake("a sum with decimals has no remainder; decimals serve only as weights and thresholds")
            scale = lcm(constant.denominator, *(weight.denominator for _, weight in terms))
            terms = [(literal, int(checked(weight * scale))) for literal, weight in terms]
        return ScaledSum(terms, int(constant * scale), scale, modulus, total.magnitude_of is not None)

    def extent(self) -> tuple[int, int]:
        """The least and the greatest value, if its wires are independent."""
        terms, least = merged_terms(self.terms, self.constant)
        most = least + sum(weight for _, weight in terms)
        if self.modulus:
            wraps = least // self.modulus != most // self.modulus
            return (0, self.modulus - 1) if wraps else (least % self.modulus, most % self.modulus)
        return (max(least, -most, 0), max(most, -least)) if self.is_magnitude else (least, most)

    def between(self, builder: NetworkBuilder, low: int | None, high: int | None) -> int:
        """The literal that is true where the scaled value is from `low` to `high`. None leaves an end open."""
        if self.is_magnitude:
            signed = self._replace(is_magnitude=False)
            not_above = TRUE if high is None else signed.between(builder, -high, high)
            not_below = TRUE if low is None else signed.between(builder, 1 - low, low - 1) ^ 1
            return folded_gate(builder, Kind.AND, (not_above, not_below))
        if self.modulus:
            low = max(low or 0, 0)
            high = self.modulus - 1 if high is None else min(high, self.modulus - 1)
        low = None if low is None else low - self.constant
        high = None if high is None else high - self.constant
        return builder.count(self.terms, low, high, self.modulus)

    def among(self, builder: NetworkBuilder, numbers: Iterable[int]) -> int:
        """One counting gate for each run of consecutive numbers."""
        least, most = self.extent()
        runs: list[list[int]] = []
        for number in sorted({number for number in numbers if least <= number <= most}):
            if runs and runs[-1][1] == number - 1:
                runs[-1][1] = number
            else:
                runs.append([number, number])
        return folded_gate(builder, Kind.OR, [self.between(builder, low, high) for low, high in runs])


def compare(builder: NetworkBuilder, left: Value, symbol: str, right: Value) -> int | Wire:
    if isinstance(left, Items) or isinstance(right, Items):
        return _compare_lists(builder, left, symbol, right)
    if is_number(left):
        if is_number(right):
            return int(COMPARISONS[symbol](left, right))
        left, symbol, right = right, _MIRRORED[symbol], left
    is_unequal = symbol == "!="
    if symbol in ("==", "!=") and isinstance(left, Wire):
        if isinstance(right, Wire):
            return Wire(gate(builder, Kind.XOR, (left.literal, right.literal)) ^ (not is_unequal))
        if right in (0, 1):
            return Wire(left.literal ^ (right == 0) ^ is_unequal)
    threshold: ExactNumber = 0
    if isinstance(left, Remainder) and isinstance(right, Remainder):
        if symbol not in ("==", "!=") or left.modulus != right.modulus:
            raise Mistake("two remainders can be compared only with == or !=, and only for the same modulus")
        left = Remainder(_difference(left.total, right.total), left.modulus)
    elif is_number(right):
        threshold = right
    else:
        left = _difference(left, right)
    return Wire(_satisfying(builder, left, [(symbol, threshold)]) ^ is_unequal)


def compare_between(
    builder: NetworkBuilder, first: ExactNumber, symbols: Sequence[str], middle: Value, last: ExactNumber
) -> Wire:
    """`2 <= sum(x) <= 4` as one gate. Neither symbol may be !=."""
    return Wire(_satisfying(builder, middle, [(_MIRRORED[symbols[0]], first), (symbols[1], last)]))


def contains(builder: NetworkBuilder, items: Items, item: Value) -> int | Wire:
    members: Sequence[Any] = items.sequence()
    if isinstance(members, range) or is_constant(items):
        if is_constant(item) and isinstance(item, Items) == (items.nesting > 1):
            return int(item in members)
        if isinstance(item, WireSum | Remainder) and items.nesting == 1:
            tally = ScaledSum.of(item)
            scaled = (member * tally.scale for member in members)
            return Wire(tally.among(builder, (int(each) for each in scaled if each.denominator == 1)))
    matches = [as_literal(compare(builder, item, "==", member)) for member in members]
    return Wire(folded_gate(builder, Kind.OR, matches))


def magnitude(builder: NetworkBuilder, value: Value) -> Value:
    if is_number(value):
        return -value if value < 0 else value
    if isinstance(value, Wire | Remainder) or (isinstance(value, WireSum) and value.magnitude_of):
        return value
    # |s| is s - 2 s [s < 0]. These gates are read only where more is done with it than to compare it with numbers.
    total = as_sum(value)
    is_negative = _satisfying(builder, total, [("<", 0)])
    terms, constant = total.flattened()
    parts: list[tuple[ExactNumber, Value]] = [(1, total), (-2 * constant, Wire(is_negative))]
    for literal, weight in terms:
        parts.append((-2 * weight, Wire(folded_gate(builder, Kind.AND, (literal, is_negative)))))
    result = as_sum(weighted_sum(parts))
    return WireSum(result.parts, result.size, magnitude_of=total)


def _compare_lists(builder: NetworkBuilder, left: Value, symbol: str, right: Value) -> int | Wire:
    if not isinstance(left, Items) or not isinstance(right, Items):
        raise Mistake(
            f"cannot compare {describe(left)} with {describe(right)}; read a list as a word with number(x), count its "
            "true wires with sum(x), or take len(x)"
        )
    if symbol not in ("==", "!="):
        raise Mistake(f"lists are compared only with == and !=; for words, write number(a) {symbol} number(b)")
    if is_constant(left) and is_constant(right):
        return int((left == right) == (symbol == "=="))
    if len(left) != len(right):
        raise Mistake(f"lists that are compared must have one length, not {len(left):,} and {len(right):,}")
    shared_indices([as_items(left, "what is compared"), as_items(right, "what is compared")])
    pairs = zip(left, right, strict=True)
    matches = [as_literal(compare(builder, first, "==", second)) for first, second in pairs]
    return Wire(folded_gate(builder, Kind.AND, matches) ^ (symbol == "!="))


def _difference(left: Value, right: Value) -> WireSum:
    return as_sum(weighted_sum([(1, left), (-1, right)]))


def _satisfying(builder: NetworkBuilder, value: Value, conditions: Iterable[tuple[str, ExactNumber]]) -> int:
    """The gate for all the conditions at once. != counts as ==, and the caller negates."""
    tally = ScaledSum.of(value)
    lows, highs = [], []
    for symbol, number in conditions:
        bound = number * tally.scale
        if symbol not in ("<", "<="):
            lows.append(floor(bound) + 1 if symbol == ">" else ceil(bound))
        if symbol not in (">", ">="):
            highs.append(ceil(bound) - 1 if symbol == "<" else floor(bound))
    return tally.between(builder, max(lows, default=None), min(highs, default=None))
