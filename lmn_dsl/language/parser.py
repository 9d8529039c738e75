"""Text to statements, by lark. After a mistake, parsing goes on at the next line that seems to start a statement."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from lark import Tree, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from ..base.source import Source
from .diagnostics import MOST_DIAGNOSTICS, Mistake
from .grammar import circ_parser
from .syntax import END, Name, Statement, SyntaxNode, Token
from .syntax_errors import explain_syntax_error, unexpected_character
from .vocabulary import STATEMENT_WORDS, UNRESERVED_WORDS

_NAME_KINDS = ("NAME", "QUOTED")
_UNRESERVED_KINDS = frozenset(word.upper() for word in UNRESERVED_WORDS)
_GAP = r"\s*+(?:#[^\n]*+\s*+)*+"
_ASSIGNED = re.compile(rf"{_GAP}(?:\[{_GAP}\w+{_GAP}\]{_GAP})*+=(?!=)")


@dataclass
class Parsed:
    statements: list[Statement] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    # The name that each spelling stands for, so that it is checked once and all its mentions share one string.
    names: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, SyntaxNode] = field(default_factory=dict)  # the words in text that did not parse


def parse_statements(source: Source, base: int = 0) -> Parsed:
    """`base` is added to every offset."""
    parsed = Parsed()
    start = 0
    while start <= len(source.text) and len(parsed.mistakes) < MOST_DIAGNOSTICS:
        parser = circ_parser().parse_interactive(source.text[start:])
        try:
            _feed(parser, source.text, start, base, parsed.names)
            parsed.statements += _statements_in(parser.feed_eof())
            break
        except (Mistake, UnexpectedToken) as fault:
            stack = parser.parser_state.value_stack
            finished = _statements_in(stack[0]) if stack else []
            parsed.statements += finished
            start = finished[-1].end - base if finished else start
            start = _recover(parsed, source, base, start, fault, parser)
    return parsed


def _feed(parser: InteractiveParser, text: str, start: int, base: int, names: dict[str, str]) -> None:
    """Gives the parser each token of its text, which begins at `start`, with a node as the token's value."""
    state, offset = parser.parser_state, start + base
    for token in parser.lexer_thread.lex(state):
        word, at, end = token.value, token.start_pos + offset, token.end_pos + offset
        if token.type in _UNRESERVED_KINDS:
            is_keyword = token.type in parser.choices() and not _ASSIGNED.match(text, end - base)
            token.type = token.type if is_keyword else "NAME"
        if token.type not in _NAME_KINDS:
            token.value = Token(at, end, token.type, word)
            state.feed_token(token)
            continue
        name = token.value = Name(at, end, word)
        state.feed_token(token)  # first, since that may finish the statement before
        if word not in names:
            names[word] = word if word.isascii() and word.isidentifier() else _unusual_name(at, word)
        name.name = names[word]


def _statements_in(parsed_so_far: object) -> list[Statement]:
    """lark gathers the finished statements in a tree, with a tuple of them for each one that was written."""
    groups: list[Any] = parsed_so_far.children if isinstance(parsed_so_far, Tree) else []
    return [statement for group in groups for statement in group]


def _tokens(text: str, start: int, base: int) -> Iterator[Token]:
    """The tokens from `start` to the end, with the unreserved words as names."""
    offset = start + base
    parser = circ_parser().parse_interactive(text[start:])  # whose lexer is ready, while `Lark.lex` makes another
    for token in parser.lexer_thread.lex(parser.parser_state):
        kind = "NAME" if token.type in _UNRESERVED_KINDS else token.type
        yield Token(token.start_pos + offset, token.end_pos + offset, kind, token.value)
    yield Token(len(text) + base, len(text) + base, END, "")


def _recover(
    parsed: Parsed, source: Source, base: int, start: int, fault: Mistake | UnexpectedToken, parser: InteractiveParser
) -> int:
    """Records a fault in the statement that follows `start`, and returns where the next one seems to begin."""
    text = source.text

    def tokens_before(stop: int) -> list[Token]:
        return list(takewhile(lambda token: token.at - base < stop, _tokens(text, start, base)))

    if isinstance(fault, UnexpectedToken):
        at = len(text) if fault.token.type == END else fault.token.value.at - base
        found = next(_tokens(text, at, base))
        mistake = explain_syntax_error(
            found, parser.accepts(), tokens_before(at), lambda node: source.line_of(node.at - base)
        )
    else:
        at = fault.place.at - base if fault.place else start
        mistake = fault
    parsed.mistakes.append(mistake)

    first = next(token for token in _tokens(text, start, base) if token.text != ";").at - base
    stop = _next_statement(text, first, at)
    for token in tokens_before(stop):
        if token.kind in _NAME_KINDS:
            parsed.skipped.setdefault(token.text.strip('"'), token)
    return stop


def _next_statement(text: str, first: int, fault: int) -> int:
    """Where a statement seems to begin, after one that starts at `first` and is wrong at `fault`.

    That is a line that starts with a keyword, or with an assignment that is indented no further than the wrong one.
    """
    indentation = first - text.rfind("\n", 0, first) - 1
    keyword = rf"[^\S\n]*(?:{'|'.join(STATEMENT_WORDS)})\b"
    assignment = rf"[^\S\n]{{0,{indentation}}}\w+(?:\[\w+\])*[^\S\n]*=(?!=)"
    line_of_fault = text.rfind("\n", 0, fault) + 1
    following = re.compile(rf"^(?:{keyword}|{assignment})", re.MULTILINE).search(text, max(first + 1, line_of_fault))
    return following.start() if following else len(text) + 1


def _unusual_name(start: int, word: str) -> str:
    if word.startswith('"'):
        try:
            return str(json.loads(word, strict=False))
        except json.JSONDecodeError as error:
            place = SyntaxNode(start + error.pos, start + error.pos + 1)
            raise Mistake("this is not one of JSON's escapes; write a backslash as \\\\", place) from None
    for at, char in enumerate(word, start):
        if not (char.isalnum() or char in "_\u200c\u200d" or unicodedata.category(char).startswith("M")):
            raise Mistake(unexpected_character(char), SyntaxNode(at, at + 1))
    return word
