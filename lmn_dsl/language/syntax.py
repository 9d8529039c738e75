"""The syntax tree. `at` and `end` are offsets into the texts of a build, laid end to end (see `SourceMap`)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Literal

END, STRAY = "$END", "STRAY"  # the kinds of token for the end of the text, and for a character that starts no other


@dataclass(slots=True, eq=False)
class SyntaxNode:
    at: int
    end: int


@dataclass(slots=True, eq=False)
class Token(SyntaxNode):
    kind: str  # the name of its terminal in the grammar
    text: str


@dataclass(slots=True, eq=False)
class Numeral(SyntaxNode):
    value: int | Fraction


@dataclass(slots=True, eq=False)
class Name(SyntaxNode):
    name: str


@dataclass(slots=True, eq=False)
class Group(SyntaxNode):
    """Brackets, which end a chain: `(a & b) & c` is two gates."""

    inner: SyntaxNode


@dataclass(slots=True, eq=False)
class Unary(SyntaxNode):
    operator: str
    operand: SyntaxNode


@dataclass(slots=True, eq=False)
class Chain(SyntaxNode):
    operands: list[SyntaxNode]
    operators: list[Token]


class WordChain(Chain):
    """`and` or `or`."""

    __slots__ = ()


class WireChain(Chain):
    """`&`, `^` or `|`."""

    __slots__ = ()


class Arithmetic(Chain):
    """Operators of one precedence, applied from the left."""

    __slots__ = ()


class ComparisonChain(Chain):
    """True if every neighbouring pair compares as written."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Membership(SyntaxNode):
    item: SyntaxNode
    operator: Token
    items: SyntaxNode
    is_negated: bool


@dataclass(slots=True, eq=False)
class Conditional(SyntaxNode):
    test: SyntaxNode
    if_true: SyntaxNode
    if_false: SyntaxNode


@dataclass(slots=True, eq=False)
class Subscript(SyntaxNode):
    items: SyntaxNode
    position: SyntaxNode


@dataclass(slots=True, eq=False)
class Slice(SyntaxNode):
    items: SyntaxNode
    start: SyntaxNode | None
    stop: SyntaxNode | None
    step: SyntaxNode | None = None


@dataclass(slots=True, eq=False)
class Member(SyntaxNode):
    """`gadgets.sorted4`."""

    owner: SyntaxNode
    member: Name


@dataclass(slots=True, eq=False)
class Keyword(SyntaxNode):
    """`width=2`, in a call or an import."""

    keyword: Name
    value: SyntaxNode


@dataclass(slots=True, eq=False)
class Call(SyntaxNode):
    function: SyntaxNode
    arguments: list[SyntaxNode]


@dataclass(slots=True, eq=False)
class ListDisplay(SyntaxNode):
    items: list[SyntaxNode]


@dataclass(slots=True, eq=False)
class Pattern(SyntaxNode):
    """The names among which a loop shares each item."""

    parts: list[Name | Pattern]


@dataclass(slots=True, eq=False)
class Loop(SyntaxNode):
    pattern: Name | Pattern
    items: SyntaxNode


@dataclass(slots=True, eq=False)
class Comprehension(SyntaxNode):
    element: SyntaxNode
    clauses: list[SyntaxNode]  # whatever is not a loop is a filter


@dataclass(slots=True, eq=False)
class Target(SyntaxNode):
    """A name, and what follows it in square brackets."""

    name: Name
    brackets: list[SyntaxNode]


class Output(Target):
    """Its brackets hold positions."""

    __slots__ = ()


class PlainInput(Target):
    """Its brackets hold sizes."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class IndexedInputs(SyntaxNode):
    """`input e[i][j] for ...`, whose brackets hold indices."""

    targets: list[Target]
    clauses: list[SyntaxNode]


@dataclass(slots=True, eq=False)
class Definition(SyntaxNode):
    kind: Literal["param", "wire", "tree"]
    name: Name
    value: SyntaxNode


@dataclass(slots=True, eq=False)
class Def(SyntaxNode):
    name: Name
    parameters: list[Name]
    body: SyntaxNode


@dataclass(slots=True, eq=False)
class Import(SyntaxNode):
    name: Name
    path: Name
    parameters: list[Keyword]


@dataclass(slots=True, eq=False)
class Assertion(SyntaxNode):
    condition: SyntaxNode
    message: str | None


Declaration = Definition | PlainInput | IndexedInputs | Def | Import
Statement = Declaration | Output | Assertion


def declared_names(statement: SyntaxNode) -> list[Name]:
    if isinstance(statement, IndexedInputs):
        return [target.name for target in statement.targets]
    return [statement.name] if isinstance(statement, (Definition, PlainInput, Def, Import)) else []


def bound_names(pattern: Name | Pattern) -> list[Name]:
    names = []
    pending = [pattern]
    while pending:
        part = pending.pop()
        if isinstance(part, Name):
            names.append(part)
        else:
            pending += reversed(part.parts)
    return names


def children(node: SyntaxNode) -> Iterator[SyntaxNode]:
    for field in fields(node):
        value = getattr(node, field.name)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, SyntaxNode) and not isinstance(child, Token):
                yield child


def without_brackets(node: SyntaxNode) -> SyntaxNode:
    while isinstance(node, Group):
        node = node.inner
    return node


def without_positions(node: SyntaxNode) -> tuple[SyntaxNode, list[SyntaxNode]]:
    """m and [i, j], for `m[i][j]`."""
    positions = []
    while isinstance(node, Subscript):
        positions.append(node.position)
        node = node.items
    return node, positions[::-1]
