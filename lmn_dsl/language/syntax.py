"""The syntax tree. `at` is the offset in the text that an error about a node points to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(slots=True)
class Expression:
    at: int


@dataclass(slots=True)
class Number(Expression):
    value: int


@dataclass(slots=True)
class Name(Expression):
    name: str


@dataclass(slots=True)
class Group(Expression):
    """Brackets, which end a chain: `(a & b) & c` is two gates."""

    inner: Expression


@dataclass(slots=True)
class Unary(Expression):
    operator: str
    operand: Expression


class Operator(NamedTuple):
    text: str
    at: int


@dataclass(slots=True)
class Chain(Expression):
    operands: list[Expression]
    operators: list[Operator]


class WordChain(Chain):
    """`and` or `or`."""


class WireChain(Chain):
    """`&`, `^` or `|`."""


class Arithmetic(Chain):
    """Operators of one precedence, applied from the left."""


class Comparison(Chain):
    """True if every neighbouring pair compares as written."""


@dataclass(slots=True)
class Conditional(Expression):
    test: Expression
    if_true: Expression
    if_false: Expression


@dataclass(slots=True)
class Index(Expression):
    items: Expression
    position: Expression


@dataclass(slots=True)
class Slice(Expression):
    items: Expression
    start: Expression | None
    stop: Expression | None
    step: Expression | None = None


@dataclass(slots=True)
class Call(Expression):
    function: str
    arguments: list[Expression]


@dataclass(slots=True)
class ListDisplay(Expression):
    items: list[Expression]


class Loop(NamedTuple):
    names: list[Name]
    items: Expression


@dataclass(slots=True)
class Comprehension(Expression):
    element: Expression
    clauses: list[Loop | Expression]  # an expression is a filter


class Target(NamedTuple):
    """A name, and what follows it in square brackets: sizes after `input`, positions elsewhere."""

    name: Name
    brackets: list[Expression]


class Definition(NamedTuple):
    kind: Literal["param", "wire", "tree"]
    name: Name
    value: Expression


class Input(NamedTuple):
    name: Name
    sizes: list[Expression]


class Function(NamedTuple):
    name: Name
    parameters: list[Name]
    body: Expression


Declaration = Definition | Input | Function
Statement = Declaration | Target  # a target on its own names an output
