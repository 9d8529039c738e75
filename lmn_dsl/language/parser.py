"""Text to statements. The tree is built during the parse, so no depth of nesting touches Python's stack."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from importlib import resources
from itertools import takewhile
from typing import Any, Literal

from ..base import limits
from ..base.names import element_name
from ..base.source import Source
from ..base.text import quoted
from . import syntax
from .diagnostics import MOST_DIAGNOSTICS, Mistake
from .lalr import END, Parser, UnexpectedToken
from .syntax import Name, Node, Statement, Target, Token
from .syntax_errors import explain_syntax_error, unexpected_character
from .vocabulary import STATEMENT_WORDS, UNRESERVED_WORDS


@dataclass
class Parsed:
    statements: list[Statement] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    mentioned: set[str] = field(default_factory=set)  # every name in the statements
    skipped: dict[str, Node] = field(default_factory=dict)  # the words in text that did not parse


def parse_statements(source: Source, base: int = 0) -> Parsed:
    """After a mistake, parsing goes on at the next line that looks like the start of a statement."""
    parsed = Parsed()
    text = source.text
    names: dict[str, str] = {}  # by spelling, so that each is checked once and all its mentions share one string

    def name_of(at: int, end: int, word: str) -> Name:
        name = names.get(word)
        if name is None:
            name = names[word] = word if word.isascii() and word.isidentifier() else _unusual_name(at, word)
        return Name(at, end, name)

    start = 0
    while start <= len(text) and len(parsed.mistakes) < MOST_DIAGNOSTICS:
        stack: list[Any] = []
        fault: Mistake | UnexpectedToken | None = None
        try:
            circ_parser().parse(text, start, base, name_of, stack)
        except (Mistake, UnexpectedToken) as error:
            fault = error
        finished = _finished_statements(stack)
        parsed.statements += finished
        if fault is None:
            break
        start = _recover(parsed, source, base, finished[-1].end - base if finished else start, fault)
    parsed.mentioned = set(names.values())
    return parsed


@cache
def circ_parser() -> Parser:
    tables = json.loads(resources.files("lmn_dsl.grammar").joinpath("circ.json").read_bytes())
    return Parser(tables, _SyntaxBuilder(), UNRESERVED_WORDS)


def _finished_statements(stack: list[Any]) -> list[Statement]:
    """At the bottom of the parser's stack lies a list with a tuple of statements for each one that was written."""
    if not stack or not isinstance(stack[0], list):
        return []
    return [statement for group in stack[0] for statement in group]


def _recover(parsed: Parsed, source: Source, base: int, start: int, fault: Mistake | UnexpectedToken) -> int:
    """Records a fault in the statement that follows `start`, and returns where the next one seems to begin."""
    text = source.text

    def tokens_before(stop: int) -> list[Token]:
        tokens = takewhile(lambda token: token.at < stop and token.kind != END, circ_parser().tokens(text, start))
        return [Token(token.at + base, token.end + base, token.kind, token.text) for token in tokens]

    if isinstance(fault, UnexpectedToken):
        at = fault.token.at - base
        mistake = explain_syntax_error(fault, tokens_before(at), lambda node: source.line_of(node.at - base))
    else:
        at = fault.place.at - base if fault.place else start
        mistake = fault
    parsed.mistakes.append(mistake)

    first = next(token for token in circ_parser().tokens(text, start) if token.text != ";").at
    indentation = first - text.rfind("\n", 0, first) - 1
    keyword = rf"[^\S\n]*(?:{'|'.join(STATEMENT_WORDS)})\b"
    assignment = rf"[^\S\n]{{0,{indentation}}}\w+(?:\[\w+\])*[^\S\n]*=(?!=)"
    earliest = max(first + 1, text.rfind("\n", 0, at) + 1)
    following = re.compile(rf"^(?:{keyword}|{assignment})", re.MULTILINE).search(text, earliest)
    stop = following.start() if following else len(text) + 1
    for token in tokens_before(stop):
        if token.kind in ("NAME", "QUOTED"):
            parsed.skipped.setdefault(token.text.strip('"'), token)
    return stop


def _unusual_name(start: int, word: str) -> str:
    if word.startswith('"'):
        try:
            return str(json.loads(word, strict=False))
        except json.JSONDecodeError as error:
            place = Node(start + error.pos, start + error.pos + 1)
            raise Mistake("this is not one of JSON's escapes; write a backslash as \\\\", place) from None
    for at, char in enumerate(word, start):
        if not (char.isalnum() or char in "_\u200c\u200d" or unicodedata.category(char).startswith("M")):
            raise Mistake(unexpected_character(char), Node(at, at + 1))
    return word


def _chain_of(kind: type[syntax.Chain]) -> Callable[[Any, list[Any], int], Node]:
    return lambda _, children, end: kind(children[0].at, end, children[::2], children[1::2])


def _require_brackets(operand: Node, looser: str) -> None:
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


def _define(kind: Literal["param", "wire", "tree"], children: list[Any], end: int) -> syntax.Definition:
    target, value = children
    if type(target) is Target:
        name = target.name.name
        for position in target.brackets:
            if not isinstance(position, syntax.Number) or not isinstance(position.value, int):
                raise Mistake(
                    "only a plain number can stand here; define all elements at once, as in "
                    "s = [a[i] ^ b[i] for i in range(n)]",
                    position,
                )
            name = element_name(name, position.value)
        target = Name(target.at, target.end, name)
    return syntax.Definition(target.at, end, kind, target, value)


_Statements = tuple[Statement, ...]


class _SyntaxBuilder:
    """One method for each rule of the grammar. It gets the rule's children, and the offset at which the rule ends."""

    def start(self, groups: list[_Statements], end: int) -> list[_Statements]:
        return groups

    def param(self, children: list[Any], end: int) -> _Statements:
        return (_define("param", children, end),)

    def inputs(self, children: list[Any], end: int) -> _Statements:
        if not isinstance(children[-1], list):
            return tuple(_as_target(each, syntax.Input) for each in children)
        targets = [_as_target(each) for each in children[:-1]]
        _require_distinct(target.name for target in targets)
        for target in targets:
            if not target.brackets:
                raise Mistake(
                    "with 'for', each input needs its indices, as in e[i][j]; declare the others on their own",
                    target,
                )
        return (syntax.IndexedInputs(targets[0].at, end, targets, children[-1]),)

    def outputs(self, targets: list[Any], end: int) -> _Statements:
        return tuple(_as_target(each, syntax.Output) for each in targets)

    def output_definition(self, children: list[Any], end: int) -> _Statements:
        definition = _define("wire", children, end)
        return definition, syntax.Output(definition.at, end, definition.name, [])

    def definition(self, children: list[Any], end: int) -> _Statements:
        return (_define("wire", children, end),)

    def tree(self, children: list[Any], end: int) -> _Statements:
        return (_define("tree", children, end),)

    def function(self, children: list[Any], end: int) -> _Statements:
        name, *parameters, body = children
        _require_distinct(parameters)
        return (syntax.Def(name.at, end, name, parameters, body),)

    def import_file(self, children: list[Any], end: int) -> _Statements:
        path, *parameters, name = children
        _require_distinct(each.keyword for each in parameters)
        return (syntax.Import(path.at, end, name, path, parameters),)

    def assertion(self, children: list[Any], end: int) -> _Statements:
        message = children[1].name if len(children) > 1 else None
        return (syntax.Assertion(children[0].at, end, children[0], message),)

    def target(self, children: list[Any], end: int) -> Node:
        return Target(children[0].at, end, children[0], children[1:])

    def number(self, children: list[Token], end: int) -> Node:
        token = children[0]
        if token.kind in ("TRUE", "FALSE"):
            return syntax.Number(token.at, end, int(token.kind == "TRUE"))
        if len(token.text) <= limits.INTEGER_BITS + 2:
            radix = 0 if token.text[1:2].isalpha() else 10
            value = Fraction(token.text) if token.kind == "DECIMAL" else int(token.text, radix)
            if max(value.numerator, value.denominator).bit_length() <= limits.INTEGER_BITS:
                return syntax.Number(token.at, end, value)
        raise Mistake(f"this number is past the limit of {limits.INTEGER_BITS:,} bits", token)

    disjunction = conjunction = _chain_of(syntax.WordChain)
    wire_or = wire_xor = wire_and = _chain_of(syntax.WireChain)
    shift = sum = product = power = _chain_of(syntax.Arithmetic)

    def comparison(self, children: list[Any], end: int) -> Node:
        for operand in children[::2]:
            _require_brackets(operand, children[1].text)
        return _chain_of(syntax.Comparison)(self, children, end)

    def membership(self, children: list[Any], end: int) -> Node:
        item, *words, items = children
        for operand in (item, items):
            _require_brackets(operand, "in")
        return syntax.Membership(item.at, end, item, words[-1], items, is_negated=len(words) == 2)

    def logical_not(self, children: list[Any], end: int) -> Node:
        word, operand = children
        _require_brackets(operand, "not")
        if operand.at == word.end and _is_misleading_after_not(operand):
            raise Mistake("this 'not' would cover the whole comparison; write ~ or add brackets", word)
        return syntax.Unary(word.at, end, "not", operand)

    def unary(self, children: list[Any], end: int) -> Node:
        symbol, operand = children
        return syntax.Unary(symbol.at, end, symbol.text, operand)

    def conditional(self, children: list[Any], end: int) -> Node:
        return syntax.Conditional(children[0].at, end, *children[1:])

    def index(self, children: list[Node], end: int) -> Node:
        return syntax.Index(children[0].at, end, *children)

    def slice(self, children: list[Any], end: int) -> Node:
        return syntax.Slice(children[0].at, end, *children)

    def bound(self, children: list[Node], end: int) -> Node | None:
        return children[0] if children else None

    def member(self, children: list[Any], end: int) -> Node:
        return syntax.Member(children[0].at, end, *children)

    def call(self, children: list[Any], end: int) -> Node:
        function, *arguments = children
        if isinstance(function, Token):  # and(...), or(...)
            function = Name(function.at, function.end, function.text)
        return syntax.Call(function.at, end, function, arguments)

    def keyword(self, children: list[Any], end: int) -> Node:
        return syntax.Keyword(children[0].at, end, *children)

    def group(self, children: list[Any], end: int) -> Node:
        return syntax.Group(children[0].at, end, children[1])

    def list_display(self, children: list[Any], end: int) -> Node:
        return syntax.ListDisplay(children[0].at, end, children[1:])

    def comprehension(self, children: list[Any], end: int) -> Node:
        return syntax.Comprehension(children[0].at, end, *children)

    def clauses(self, children: list[Node], end: int) -> list[Node]:
        return children

    def loop(self, children: list[Any], end: int) -> Node:
        _require_distinct(syntax.bound_names(children[0]))
        return syntax.Loop(children[0].at, end, *children)

    def pattern(self, parts: list[Any], end: int) -> Node:
        return syntax.Pattern(parts[0].at, end, parts)


def _is_misleading_after_not(operand: Node) -> bool:
    """`not(a) + b >= 1` looks like the gate NOT(a), but would negate the whole comparison."""
    if not isinstance(operand, syntax.Comparison):
        return isinstance(operand, syntax.Membership)
    has_plain_sides = all(isinstance(side, syntax.Group | Name | syntax.Index) for side in operand.operands)
    return not has_plain_sides or [operator.text for operator in operand.operators] not in (["=="], ["!="])
