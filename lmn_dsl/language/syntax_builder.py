"""Makes the nodes of `syntax` as lark reduces each rule, so no depth of nesting touches Python's stack."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any, Literal

from ..base import limits
from ..base.names import element_name
from ..base.text import quoted
from ..engine import untrack_tree
from . import syntax
from .diagnostics import Mistake
from .syntax import Name, Statement, SyntaxNode, Target, Token


def _span(children: Sequence[SyntaxNode]) -> tuple[int, int]:
    return children[0].at, children[-1].end


def _chain_of(kind: type[syntax.Chain]) -> Callable[[Any, list[Any]], SyntaxNode]:
    return lambda _, children: kind(*_span(children), children[::2], children[1::2])


def _require_brackets(operand: SyntaxNode, looser: str) -> None:
    if isinstance(operand, syntax.WireChain):
        symbol = operand.operators[0]
        raise Mistake(
            f"readers disagree on whether '{looser}' or '{symbol.text}' comes first here; add brackets", symbol
        )


def _require_distinct(names: Iterable[Name]) -> None:
    seen = set()
    for name in names:
        if name.name in seen:
            raise Mistake(f"{quoted(name.name)} is defined twice in this list of names", name)
        seen.add(name.name)


def _as_target(written: Name | Target, kind: type[Target] = Target) -> Any:
    if isinstance(written, Name):
        return kind(written.at, written.end, written, [])
    return kind(written.at, written.end, written.name, written.brackets)


def _define(kind: Literal["param", "wire", "tree"], children: list[Any]) -> syntax.Definition:
    target, value = children
    if type(target) is Target:
        name = target.name.name
        for position in target.brackets:
            if not isinstance(position, syntax.Numeral) or not isinstance(position.value, int):
                raise Mistake(
                    "only a plain number can stand here; define all elements at once, as in "
                    "s = [a[i] ^ b[i] for i in range(n)]",
                    position,
                )
            name = element_name(name, position.value)
        target = Name(target.at, target.end, name)
    definition = syntax.Definition(target.at, value.end, kind, target, value)
    untrack_tree(definition, SyntaxNode)  # or the collector's scans take a quarter of a large file's time
    return definition


_Statements = tuple[Statement, ...]


class SyntaxBuilder:
    """One method for each rule of the grammar, which lark calls with the rule's children."""

    def __getattr__(self, terminal: str) -> Callable[[Any], SyntaxNode]:
        """lark also asks for each terminal. A token stands for the node that `parser` has given it as its value."""
        if not terminal.isupper():
            raise AttributeError(terminal)
        return attrgetter("value")

    def param(self, children: list[Any]) -> _Statements:
        return (_define("param", children),)

    def inputs(self, children: list[Any]) -> _Statements:
        if not isinstance(children[-1], list):
            return tuple(_as_target(each, syntax.PlainInput) for each in children)
        *written, clauses = children
        targets = [_as_target(each) for each in written]
        _require_distinct(target.name for target in targets)
        for target in targets:
            if not target.brackets:
                raise Mistake(
                    "with 'for', each input needs its indices, as in e[i][j]; declare the others on their own",
                    target,
                )
        return (syntax.IndexedInputs(targets[0].at, clauses[-1].end, targets, clauses),)

    def outputs(self, targets: list[Any]) -> _Statements:
        return tuple(_as_target(each, syntax.Output) for each in targets)

    def output_definition(self, children: list[Any]) -> _Statements:
        definition = _define("wire", children)
        return definition, syntax.Output(definition.at, definition.end, definition.name, [])

    def definition(self, children: list[Any]) -> _Statements:
        return (_define("wire", children),)

    def tree(self, children: list[Any]) -> _Statements:
        return (_define("tree", children),)

    def function(self, children: list[Any]) -> _Statements:
        name, *parameters, body = children
        _require_distinct(parameters)
        return (syntax.Def(*_span(children), name, parameters, body),)

    def import_file(self, children: list[Any]) -> _Statements:
        path, *parameters, name = children
        _require_distinct(each.keyword for each in parameters)
        return (syntax.Import(*_span(children), name, path, parameters),)

    def assertion(self, children: list[Any]) -> _Statements:
        message = children[1].name if len(children) > 1 else None
        return (syntax.Assertion(*_span(children), children[0], message),)

    def target(self, children: list[Any]) -> SyntaxNode:
        return Target(*_span(children), children[0], children[1::2])

    def number(self, children: list[Token]) -> SyntaxNode:
        token = children[0]
        if token.kind in ("TRUE", "FALSE"):
            return syntax.Numeral(token.at, token.end, int(token.kind == "TRUE"))
        if len(token.text) <= limits.INTEGER_BITS + 2:
            radix = 0 if token.text[1:2].isalpha() else 10
            value = Fraction(token.text) if token.kind == "DECIMAL" else int(token.text, radix)
            if max(value.numerator, value.denominator).bit_length() <= limits.INTEGER_BITS:
                return syntax.Numeral(token.at, token.end, value)
        raise Mistake(f"this number is past the limit of {limits.INTEGER_BITS:,} bits", token)

    disjunction = conjunction = _chain_of(syntax.WordChain)
    wire_or = wire_xor = wire_and = _chain_of(syntax.WireChain)
    shift = sum = product = power = _chain_of(syntax.Arithmetic)

    def comparison(self, children: list[Any]) -> SyntaxNode:
        for operand in children[::2]:
            _require_brackets(operand, children[1].text)
        return _chain_of(syntax.ComparisonChain)(self, children)

    def membership(self, children: list[Any]) -> SyntaxNode:
        item, *words, items = children
        for operand in (item, items):
            _require_brackets(operand, "in")
        return syntax.Membership(*_span(children), item, words[-1], items, is_negated=len(words) == 2)

    def logical_not(self, children: list[Any]) -> SyntaxNode:
        word, operand = children
        _require_brackets(operand, "not")
        if operand.at == word.end and _is_misleading_after_not(operand):
            raise Mistake("this 'not' would cover the whole comparison; write ~ or add brackets", word)
        return syntax.Unary(*_span(children), "not", operand)

    def unary(self, children: list[Any]) -> SyntaxNode:
        symbol, operand = children
        return syntax.Unary(symbol.at, operand.end, symbol.text, operand)

    def conditional(self, children: list[Any]) -> SyntaxNode:
        return syntax.Conditional(*_span(children), *children[1:])

    def index(self, children: list[SyntaxNode]) -> SyntaxNode:
        return syntax.Subscript(*_span(children), *children[:-1])

    def slice(self, children: list[Any]) -> SyntaxNode:
        return syntax.Slice(*_span(children), *children[:-1])

    def bound(self, children: list[SyntaxNode]) -> SyntaxNode | None:
        return children[0] if children else None

    def member(self, children: list[Any]) -> SyntaxNode:
        return syntax.Member(*_span(children), *children)

    def call(self, children: list[Any]) -> SyntaxNode:
        function, *arguments, _ = children
        if isinstance(function, Token):  # and(...), or(...)
            function = Name(function.at, function.end, function.text)
        return syntax.Call(*_span(children), function, arguments)

    def keyword(self, children: list[Any]) -> SyntaxNode:
        return syntax.Keyword(*_span(children), *children)

    def group(self, children: list[Any]) -> SyntaxNode:
        return syntax.Group(*_span(children), children[1])

    def list_display(self, children: list[Any]) -> SyntaxNode:
        return syntax.ListDisplay(*_span(children), children[1:-1])

    def comprehension(self, children: list[Any]) -> SyntaxNode:
        element, clauses = children
        return syntax.Comprehension(element.at, clauses[-1].end, element, clauses)

    def bracketed(self, children: list[SyntaxNode]) -> SyntaxNode:
        """Brackets that are part of what they hold."""
        inner = children[1]
        if not isinstance(inner, Name):
            inner.at, inner.end = _span(children)
        return inner

    def clauses(self, children: list[SyntaxNode]) -> list[SyntaxNode]:
        return children

    def loop(self, children: list[Any]) -> SyntaxNode:
        _require_distinct(syntax.bound_names(children[0]))
        return syntax.Loop(*_span(children), *children)

    def pattern(self, parts: list[Any]) -> SyntaxNode:
        return syntax.Pattern(*_span(parts), parts)


def _is_misleading_after_not(operand: SyntaxNode) -> bool:
    """`not(a) + b >= 1` looks like the gate NOT(a), but would negate the whole comparison."""
    if not isinstance(operand, syntax.ComparisonChain):
        return isinstance(operand, syntax.Membership)
    has_plain_sides = all(isinstance(side, syntax.Group | Name | syntax.Subscript) for side in operand.operands)
    return not has_plain_sides or [operator.text for operator in operand.operators] not in (["=="], ["!="])
