"""Turns operations on wires, and comparisons of their sums, into gates."""

import operator
from collections.abc import Sequence

from ..network.builder import NetworkBuilder
from ..network.gates import FALSE, TRUE, Kind
from .arithmetic import weighted_sum
from .mistakes import Mistake
from .values import Items, Remainder, Sum, Value, Wire, as_literal, describe

_ON_INTEGERS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
_Range = tuple[int | None, int | None]


def gate(builder: NetworkBuilder, kind: Kind, literals: Sequence[int]) -> int:
    """A gate, or its value if all operands are constant, so that `(i == 0) | (j == 0)` can end a recursion."""
    if max(literals, default=FALSE) > TRUE:
        return builder.gate(kind, literals)
    return int(all(literals) if kind == Kind.AND else any(literals) if kind == Kind.OR else sum(literals) % 2)


def decide(builder: NetworkBuilder, test: int, if_true: Value, if_false: Value, places: tuple[int, int]) -> Value:
    """A decision node, or a list of them for two lists. `places` are the offsets of the two branches."""
    if isinstance(if_true, Items) and isinstance(if_false, Items):
        if len(if_true) != len(if_false):
            raise Mistake(f"the branches are {describe(if_true)} and {describe(if_false)}; they must be as long")
        return Items.of([decide(builder, test, *pair, places) for pair in zip(if_true, if_false, strict=True)])
    return Wire(builder.gate(Kind.MUX, (test, as_literal(if_true, places[0]), as_literal(if_false, places[1]))))


def compare(builder: NetworkBuilder, left: Value, symbol: str, right: Value) -> int | Wire:
    if isinstance(left, Items) or isinstance(right, Items):
        raise Mistake(
            "lists cannot be compared; use len(x) or sum(x), or compare item by item, as in "
            "AND(a[i] == b[i] for i in range(n))"
        )
    if isinstance(left, int):
        if isinstance(right, int):
            return int(_ON_INTEGERS[symbol](left, right))
        left, symbol, right = right, _MIRRORED[symbol], left
    if symbol in ("==", "!=") and isinstance(left, Wire):
        if isinstance(right, Wire):
            return Wire(gate(builder, Kind.XOR, (left.literal, right.literal)) ^ (symbol == "=="))
        if right in (0, 1):
            return Wire(left.literal ^ ((right == 1) != (symbol == "==")))
    if isinstance(left, Remainder) and isinstance(right, Remainder):
        if symbol not in ("==", "!=") or left.modulus != right.modulus:
            raise Mistake("two remainders can be compared only with == or !=, and only for the same modulus")
        left, right = Remainder(_difference(left.total, right.total), left.modulus), 0
    elif not isinstance(right, int):
        left, right = _difference(left, right), 0
    return Wire(_count(builder, left, _range(symbol, right)) ^ (symbol == "!="))


def compare_between(builder: NetworkBuilder, first: int, symbols: Sequence[str], middle: Value, last: int) -> Wire:
    """`2 <= sum(x) <= 4` as one gate. Neither symbol may be !=."""
    lows, highs = zip(_range(_MIRRORED[symbols[0]], first), _range(symbols[1], last), strict=True)
    low = max((end for end in lows if end is not None), default=None)
    high = min((end for end in highs if end is not None), default=None)
    return Wire(_count(builder, middle, (low, high)))


def _difference(left: Value, right: Value) -> Sum:
    total = weighted_sum([(1, left), (-1, right)])
    return total if isinstance(total, Sum) else Sum(((1, total),), 0)


def _range(symbol: str, number: int) -> _Range:
    low = {">": number + 1, "<": None, "<=": None}.get(symbol, number)
    high = {"<": number - 1, ">": None, ">=": None}.get(symbol, number)
    return low, high


def _count(builder: NetworkBuilder, value: Value, accepted: _Range) -> int:
    low, high = accepted
    modulus = 0
    if isinstance(value, Remainder):
        modulus, value = value.modulus, value.total
        low, high = max(low or 0, 0), modulus - 1 if high is None else min(high, modulus - 1)
    terms, constant = _difference(value, 0).flattened()
    return builder.count(
        terms, None if low is None else low - constant, None if high is None else high - constant, modulus
    )
