"""The syntax tree. `at` and `end` are offsets into the texts of a build, laid end to end (see `SourceMap`)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Literal

END, STRAY = "$END", "STRAY"  # the kinds of token for the end of the text, and for a character that starts no other


@dataclass(slots=True, eq=False)
class Node:
    at: int
    end: int


@dataclass(slots=True, eq=False)
class Token(Node):
    kind: str  # the name of its terminal in the grammar
    text: str


@dataclass(slots=True, eq=False)
class Number(Node):
    value: int | Fraction


@dataclass(slots=True, eq=False)
class Name(Node):
    name: str


@dataclass(slots=True, eq=False)
class Group(Node):
    """Brackets, which end a chain: `(a & b) & c` is two gates."""

    inner: Node


@dataclass(slots=True, eq=False)
class Unary(Node):
    operator: str
    operand: Node


@dataclass(slots=True, eq=False)
class Chain(Node):
    operands: list[Node]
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


class Comparison(Chain):
    """True if every neighbouring pair compares as written."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Membership(Node):
    item: Node
    operator: Token
    items: Node
    is_negated: bool


@dataclass(slots=True, eq=False)
class Conditional(Node):
    test: Node
    if_true: Node
    if_false: Node


@dataclass(slots=True, eq=False)
class Index(Node):
    items: Node
    position: Node


@dataclass(slots=True, eq=False)
class Slice(Node):
    items: Node
    start: Node | None
    stop: Node | None
    step: Node | None = None


@dataclass(slots=True, eq=False)
class Member(Node):
    """`gadgets.sorted4`."""

    owner: Node
    member: Name


@dataclass(slots=True, eq=False)
class Keyword(Node):
    """`width=2`, in a call or an import."""

    keyword: Name
    value: Node


@dataclass(slots=True, eq=False)
class Call(Node):
    function: Node
    arguments: list[Node]


@dataclass(slots=True, eq=False)
class ListDisplay(Node):
    items: list[Node]


@dataclass(slots=True, eq=False)
class Pattern(Node):
    """The names among which a loop shares each item."""

    parts: list[Name | Pattern]


@dataclass(slots=True, eq=False)
class Loop(Node):
    pattern: Name | Pattern
    items: Node


@dataclass(slots=True, eq=False)
class Comprehension(Node):
    element: Node
    clauses: list[Node]  # whatever is not a loop is a filter


@dataclass(slots=True, eq=False)
class Target(Node):
    """A name, and what follows it in square brackets."""

    name: Name
    brackets: list[Node]


class Output(Target):
    """Its brackets hold positions."""

    __slots__ = ()


class Input(Target):
    """Its brackets hold sizes."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class IndexedInputs(Node):
    """`input e[i][j] for ...`, whose brackets hold indices."""

    targets: list[Target]
    clauses: list[Node]


@dataclass(slots=True, eq=False)
class Definition(Node):
    kind: Literal["param", "wire", "tree"]
    name: Name
    value: Node


@dataclass(slots=True, eq=False)
class Def(Node):
    name: Name
    parameters: list[Name]
    body: Node


@dataclass(slots=True, eq=False)
class Import(Node):
    name: Name
    path: Name
    parameters: list[Keyword]


@dataclass(slots=True, eq=False)
class Assertion(Node):
    condition: Node
    message: str | None


Declaration = Definition | Input | IndexedInputs | Def | Import
Statement = Declaration | Output | Assertion


def declared_names(statement: Node) -> list[Name]:
    if isinstance(statement, IndexedInputs):
        return [target.name for target in statement.targets]
    return [statement.name] if isinstance(statement, (Definition, Input, Def, Import)) else []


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


def children(node: Node) -> Iterator[Node]:
    for field in fields(node):
        value = getattr(node, field.name)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, Node) and not isinstance(child, Token):
                yield child


def without_brackets(node: Node) -> Node:
    while isinstance(node, Group):
        node = node.inner
    return node
