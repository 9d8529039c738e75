"""Gates and decisions, on wires and element by element on lists."""

from collections.abc import Sequence

from ..network.builder import NetworkBuilder
from ..network.gates import FALSE, TRUE, Kind
from .diagnostics import Mistake
from .syntax import SyntaxNode
from .values import Items, SparseItems, Value, Wire, as_items, as_literal, describe


def gate(builder: NetworkBuilder, kind: Kind, literals: Sequence[int]) -> int:
    """A gate, or its value if all operands are constant, so that `(i == 0) | (j == 0)` can end a recursion."""
    if max(literals, default=FALSE) > TRUE:
        return builder.gate(kind, literals)
    if kind == Kind.XOR:
        return sum(literals) % 2
    return int(all(literals) if kind == Kind.AND else any(literals))


def folded_gate(builder: NetworkBuilder, kind: Kind, literals: Sequence[int]) -> int:
    """A gate without its constant operands, and none at all if one operand is left."""
    wires = [literal for literal in literals if literal > TRUE]
    constant = gate(builder, kind, [literal for literal in literals if literal <= TRUE])
    if kind != Kind.XOR and constant == (kind == Kind.OR):
        return constant
    result = builder.join(kind, wires)
    return result ^ constant if kind == Kind.XOR else result


def negate(value: Value, place: SyntaxNode | None = None) -> Value:
    if isinstance(value, SparseItems):
        return SparseItems({index: negate(item, place) for index, item in value.by_index.items()})
    if isinstance(value, Items):
        return Items.of([negate(item, place) for item in value])
    return Wire(as_literal(value, place) ^ 1)


def combine(
    builder: NetworkBuilder, kind: Kind, values: Sequence[Value], places: Sequence[SyntaxNode], in_list: bool = False
) -> Value:
    """A chain of one of & ^ |. A wire beside lists goes with each of their elements."""
    lists = [
        as_items(value, "an operand here", place)
        for value, place in zip(values, places, strict=True)
        if isinstance(value, Items)
    ]
    if lists:
        for other in lists:
            if len(other) != len(lists[0]):
                raise Mistake(
                    f"& ^ | work element by element on lists of one length, not of {len(lists[0]):,} and {len(other):,}"
                )
        columns = [value if isinstance(value, Items) else [value] * len(lists[0]) for value in values]
        results = [combine(builder, kind, row, places, in_list=True) for row in zip(*columns, strict=True)]
        return _indexed_like(lists, results)
    literals = []
    for value, place in zip(values, places, strict=True):
        if kind == Kind.XOR and isinstance(value, int) and value not in (0, 1):
            raise Mistake(f"'^' is XOR and takes wires, not {describe(value)}; a power is written **", place)
        literals.append(as_literal(value, place))
    # `coin` and `bits` give bools, which fold away, so that `v ^ coin(k)` is a literal and a DNF stays a DNF.
    if in_list or bool in map(type, values):
        return Wire(folded_gate(builder, kind, literals))
    return Wire(gate(builder, kind, literals))


def _indexed_like(lists: Sequence[Items], results: list[Value]) -> Items:
    """The results of an operation on lists, under the same indices as theirs."""
    if not any(isinstance(each, SparseItems) for each in lists):
        return Items.of(results)
    return SparseItems(dict(zip(shared_indices(lists), results, strict=True)))


def shared_indices(lists: Sequence[Items]) -> tuple[int, ...]:
    indices = {tuple(each.by_index if isinstance(each, SparseItems) else range(len(each))) for each in lists}
    if len(indices) > 1:
        raise Mistake("these lists have different indices, so it is unclear which elements go together")
    return indices.pop()


def decide(
    builder: NetworkBuilder, test: int, if_true: Value, if_false: Value, places: tuple[SyntaxNode, SyntaxNode]
) -> Value:
    """A decision node, or a list of them for two lists. `places` are those of the two branches."""
    if isinstance(if_true, Items) and isinstance(if_false, Items):
        if len(if_true) != len(if_false):
            raise Mistake(f"the branches are {describe(if_true)} and {describe(if_false)}; they must be as long")
        lists = [as_items(if_true, "a branch", places[0]), as_items(if_false, "a branch", places[1])]
        return _indexed_like(lists, [decide(builder, test, u, v, places) for u, v in zip(*lists, strict=True)])
    return Wire(builder.gate(Kind.MUX, (test, as_literal(if_true, places[0]), as_literal(if_false, places[1]))))
