"""Words and tables: `number`, `bits`, `LUT`, and a list that is indexed by a sum."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate

from ..base import limits
from ..network.adding import sum_digits
from ..network.builder import NetworkBuilder
from ..network.gates import TRUE, Kind
from .arithmetic import as_sum, merged_terms, multiply, plain_sum, weighted_sum
from .comparisons import ScaledSum
from .diagnostics import Mistake
from .logic import folded_gate
from .values import (
    Items,
    Remainder,
    Value,
    Wire,
    WireSum,
    as_integer,
    as_items,
    as_literal,
    as_literals,
    describe,
    spliced,
)


def number(word: Value) -> Value:
    items = as_items(word, "the argument of number")
    limits.require_at_most(len(items), limits.INTEGER_BITS, "bits in a word")
    literals = [as_literal(item) for _, item in sorted(items.indexed())]  # a loop may declare the highest index first
    return weighted_sum(
        (1 << place, Wire(literal) if literal > TRUE else literal) for place, literal in enumerate(literals)
    )


def bits(builder: NetworkBuilder, value: Value, count: Value) -> Value:
    """The lowest bits, in two's complement."""
    width = as_integer(count, "the number of bits")
    if width < 0:
        raise Mistake("the number of bits cannot be negative")
    limits.require_at_most(width, limits.INTEGER_BITS, "bits in a word")
    if not isinstance(value, Wire | WireSum | Remainder):
        if isinstance(value, Items):
            raise Mistake(f"bits takes a sum or a number, not {describe(value)}; write sum(x) or number(x)")
        whole = as_integer(value, "the first argument of bits")
        return Items.of([bool(whole >> place & 1) for place in range(width)])
    tally = _whole_tally(value if isinstance(value, Remainder) else weighted_sum([(1, value)]), "given to bits")
    if tally.modulus:
        return _bits_of_remainder(builder, tally, width)
    terms, constant = merged_terms(tally.terms, tally.constant)
    return Items.of([Wire(digit) for digit in sum_digits(builder, terms, constant, range(width))])


def _bits_of_remainder(builder: NetworkBuilder, tally: ScaledSum, width: int) -> Items:
    least, most = tally.extent()
    limits.require_at_most(most - least, 1 << limits.LOOKUP_INPUTS, "remainders given to bits")
    values = range(least, most + 1)
    return Items.of(
        [Wire(tally.among(builder, (each for each in values if each >> place & 1))) for place in range(width)]
    )


def lookup(builder: NetworkBuilder, table: Value, *operands: Value) -> Value:
    if any(isinstance(each, Wire) and each.literal > TRUE for each in spliced([table])):
        raise Mistake("the table of a LUT comes first, and holds 0s and 1s; to pick a wire, write y[number(v)]")
    literals = as_literals(operands)
    limits.require_at_most(len(literals), limits.LOOKUP_INPUTS, "operands of a LUT")
    rows = 1 << len(literals)
    if isinstance(table, Items):
        column = [as_literal(item) for item in table]
        if len(column) != rows:
            raise Mistake(f"a LUT of {len(literals)} wires needs a table of {rows:,} bits, not of {len(column):,}")
        packed = int("".join(map(str, reversed(column))), 2)
    else:
        packed = as_integer(table, "the table of a LUT")
        if packed < 0:
            raise Mistake("the table of a LUT cannot be negative")
        if packed >> rows:
            raise Mistake(
                f"a LUT of {len(literals)} wires has a table of {rows:,} bits, but this has {packed.bit_length():,}"
            )
    if max(literals, default=0) <= TRUE:
        return Wire(packed >> sum(literal << place for place, literal in enumerate(literals)) & 1)
    return Wire(builder.lookup(literals, packed))


def select(builder: NetworkBuilder, items: Items, position: Wire | WireSum | Remainder) -> Value:
    """The item at a position that depends on the inputs."""
    tally = _whole_tally(position if isinstance(position, Remainder) else as_sum(position), "used as an index")
    least, most = tally.extent()
    if least < 0 or most >= len(items):
        allowed = f"0 to {len(items) - 1:,}" if items else "none"
        raise Mistake(
            f"this index can be from {least:,} to {most:,}, but a list of {len(items):,} allows {allowed}; "
            "make the list longer, or take the index % len(...)"
        )

    @cache
    def is_at(offset: int) -> int:
        return tally.between(builder, least + offset, least + offset)

    terms, _ = merged_terms(tally.terms, 0)
    terms.sort(key=lambda term: term[1])
    totals_below = accumulate((weight for _, weight in terms), initial=0)
    # In a word, each weight passes the sum of the lighter ones, so every setting of the wires has its own position.
    is_word = all(weight > below for (_, weight), below in zip(terms, totals_below, strict=False))

    def pick(literals: Sequence[int]) -> int:
        if is_word and not tally.modulus and not tally.is_magnitude:
            return _decision_tree(builder, terms, literals, 0)
        choices = [tally.among(builder, (least + offset for offset, each in enumerate(literals) if each == TRUE))]
        choices += [
            builder.gate(Kind.AND, (is_at(offset), each)) for offset, each in enumerate(literals) if each > TRUE
        ]
        return folded_gate(builder, Kind.OR, choices)

    return _select_among(builder, items.sequence()[least : most + 1], pick, is_at)


def _select_among(
    builder: NetworkBuilder, choices: Sequence[Value], pick: Callable[[list[int]], int], is_at: Callable[[int], int]
) -> Value:
    rows = [as_items(choice, "what a sum picks") for choice in choices if isinstance(choice, Items)]
    if rows:
        if len(rows) < len(choices) or len(set(map(len, rows))) > 1:
            raise Mistake("where a sum picks among lists, all must be lists of one length")
        return Items.of([_select_among(builder, column, pick, is_at) for column in zip(*rows, strict=True)])
    if all(isinstance(choice, Wire) or (isinstance(choice, int) and choice in (0, 1)) for choice in choices):
        return Wire(pick([as_literal(choice) for choice in choices]))
    return plain_sum([multiply(builder, Wire(is_at(offset)), choice) for offset, choice in enumerate(choices)])


def _decision_tree(
    builder: NetworkBuilder, terms: Sequence[tuple[int, int]], leaves: Sequence[int], offset: int
) -> int:
    """Tests the heaviest wire first."""
    if not terms:
        return leaves[offset]
    literal, weight = terms[-1]
    if_true = _decision_tree(builder, terms[:-1], leaves, offset + weight)
    if_false = _decision_tree(builder, terms[:-1], leaves, offset)
    return builder.decision(literal, if_true, if_false)


def _whole_tally(value: Value, role: str) -> ScaledSum:
    tally = ScaledSum.of(value)
    if tally.scale != 1:
        raise Mistake(f"a sum with decimals cannot be {role}; decimals serve only as weights and thresholds")
    return tally
