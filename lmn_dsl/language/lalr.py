"""Parses by the LALR tables that lark made of the grammar. See grammar/tabulate.py."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import numpy as np

from ..engine.parsing import Rule, Terminal, run_parser
from .syntax import Token

END, STRAY = "$END", "STRAY"  # the end of the text, and a character that starts no token
_GAP = r"\s*+(?:#[^\n]*+\s*+)*+"
_ASSIGNED = re.compile(rf"{_GAP}(?:\[{_GAP}\w+{_GAP}\]{_GAP})*+=(?!=)")

BuildName = Callable[[int, int, str], Any]  # a node from where a name starts and ends, and its text


class UnexpectedToken(Exception):
    def __init__(self, token: Token, expected: set[str]) -> None:
        self.token = token
        self.expected = expected


class Parser:
    """`builder` has a method for each rule. A word in `unreserved` is a NAME wherever it could be one."""

    def __init__(self, tables: Mapping[str, Any], builder: object, unreserved: Collection[str]) -> None:
        rows: list[dict[str, int]] = tables["actions"]
        symbols = {name: number for number, name in enumerate({STRAY}.union(*rows))}
        self._actions = np.zeros((len(rows), len(symbols)), np.int32)
        for state, row in enumerate(rows):
            self._actions[state, [symbols[name] for name in row]] = list(row.values())
        self._accepted = tables["accepted"]
        self._rules = [
            Rule(
                symbols[rule["origin"]],
                rule["size"],
                rule["kept"],
                rule["spliced"],
                rule["passes_on"],
                getattr(builder, rule["node"]) if rule["node"] else None,
            )
            for rule in tables["rules"]
        ]

        def terminal(name: str, is_unreserved: bool = False) -> Terminal:
            is_name = name in ("NAME", "QUOTED")
            stands_for = self._keyword_or_name if is_unreserved else None
            return Terminal(symbols[name], name, is_name, name in tables["kept_terminals"], stands_for)

        self._unreserved = unreserved
        self.literals = {text: terminal(name, text in unreserved) for text, name in tables["literals"].items()}
        self._patterns = {name: terminal(name) for name in (*tables["patterns"], STRAY)} | {"END": terminal(END)}
        marks = "|".join(re.escape(text) for text in self.literals if not text.isalpha())
        patterns = tables["patterns"] | {"MARK": marks, "END": r"\Z", STRAY: "."}
        # With its group at its end, an alternative whose first character does not fit is skipped at once.
        alternatives = "|".join(f"(?:{pattern})(?P<{name}>)" for name, pattern in patterns.items())
        self._lexer = re.compile(f"({_GAP})(?:{alternatives})")

    def tokens(self, text: str, start: int) -> Iterator[Token]:
        """The tokens from `start` on, with the unreserved words as names."""
        for match in self._lexer.finditer(text, start):
            word = text[match.end(1) : match.end()]
            terminal = self.literals.get(word) or self._patterns[str(match.lastgroup)]
            yield Token(match.end(1), match.end(), "NAME" if word in self._unreserved else terminal.name, word)

    def parse(self, text: str, start: int, base: int, name_of: BuildName, values: list[Any]) -> None:
        """Parses from `start` on, adding `base` to every offset.

        `values` is the parser's stack, which the caller holds so that it sees what was finished before an error.
        """
        tables = self._actions, self._rules, self._accepted, self.literals, self._patterns
        fault = run_parser(*tables, text, self._lexer.finditer(text, start), base, name_of, Token, values)
        if fault:
            token, states = fault
            terminals = (*self.literals.values(), *self._patterns.values())
            raise UnexpectedToken(token, {each.name for each in terminals if self._accepts(states, each.symbol)})

    def _keyword_or_name(self, keyword: Terminal, state: int, text: str, end: int) -> Terminal:
        is_keyword = self._actions[state, keyword.symbol] and not _ASSIGNED.match(text, end)
        return keyword if is_keyword else self._patterns["NAME"]

    def _accepts(self, stack: list[int], symbol: int) -> bool:
        states = list(stack)
        while (action := self._actions.item(states[-1], symbol)) < 0:
            rule = self._rules[-1 - action]
            del states[len(states) - rule.size :]
            states.append(self._actions.item(states[-1], rule.origin))
        return action > 0 or states[-1] == self._accepted
