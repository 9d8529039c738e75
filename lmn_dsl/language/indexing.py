"""Indices and slices. They are stricter than Python's, so that a slip cannot pick another wire."""

from typing import Any

from ..base.text import listed
from ..network.builder import NetworkBuilder
from ..network.gates import TRUE
from . import syntax
from .diagnostics import Mistake
from .syntax import SyntaxNode, without_brackets
from .values import Items, Remainder, SparseItems, Value, Wire, WireSum, as_integer, as_items, describe
from .words import select


def item_at(builder: NetworkBuilder, value: Value, position: Value, owner: SyntaxNode, written: SyntaxNode) -> Value:
    """`owner` and `written` are the places of the list and of the position."""
    if isinstance(value, SparseItems):
        index = as_integer(position, "an index of inputs that were declared with 'for'", written)
        if index not in value.by_index:
            declared = listed([str(each) for each in value.by_index])
            raise Mistake(f"no input was declared with {describe(index)} as this index, only with {declared}", written)
        return value.by_index[index]
    items = as_items(value, "what is indexed", owner)
    if isinstance(position, WireSum | Remainder):
        return select(builder, items, position)
    # In x[~0] and x[i ^ 1], Python's operators on numbers are meant. Ours give a constant wire, which is refused.
    is_operation = isinstance(without_brackets(written), syntax.Unary | syntax.WireChain)
    if isinstance(position, Wire) and (position.literal > TRUE or not is_operation):
        return select(builder, items, position)
    if isinstance(position, Items):
        raise Mistake(
            f"an index cannot be {describe(position)}; read a word with number(...), as in y[number(a)]", written
        )
    return items[checked_position(as_integer(position, "an index", written), written, len(items))]


def sliced(value: Value, start: Any, stop: Any, step: Any, written: syntax.Slice) -> Items:
    """The bounds and the step are values, or None where they were left out."""
    if type(value) is not Items:
        if isinstance(value, SparseItems):
            raise Mistake("inputs whose indices have gaps cannot be sliced; list the ones you want", written)
        value = as_items(value, "what is sliced", written)
    length = len(value.span)
    for bound, place in ((start, written.start), (stop, written.stop)):
        if place is not None and (type(bound) is not int or not 0 <= bound <= length):
            checked_position(as_integer(bound, "a slice bound", place), place, length, is_bound=True)
    if step is not None and as_integer(step, "a slice's step", written.step) == 0:
        raise Mistake("a slice's step cannot be 0", written.step)
    return value.sliced(slice(start, stop, step))


def checked_position(position: int, written: SyntaxNode, length: int, is_bound: bool = False) -> int:
    """The position counted from 0. Only a literal counts from the end, so that `x[i-1]` cannot wrap around."""
    last = length if is_bound else length - 1
    if 0 <= position <= last:
        return position
    what = "slice bound" if is_bound else "index"
    written = without_brackets(written)
    is_literal = isinstance(written, syntax.Unary) and isinstance(written.operand, syntax.Numeral)
    if position < 0 and not is_literal:
        raise Mistake(
            f"this {what} works out as {describe(position)}; only a literal such as -1 counts from the end", written
        )
    if not -length <= position < 0:
        valid = f"0 to {last:,}" if last >= 0 else "none"
        raise Mistake(
            f"{what} out of range: found {describe(position)}, and a list of {length:,} allows {valid}", written
        )
    return position + length
