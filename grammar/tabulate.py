"""Has lark make the LALR tables of circ.lark, and stores them in circ.json. Run it after changing the grammar.

Making them takes longer than most commands do, so the package only reads them.
"""

import json
from pathlib import Path
from typing import Any

from lark import Lark
from lark.grammar import Rule

FOLDER = Path(__file__).parent


def tables() -> dict[str, Any]:
    """An action is the state to go to, or -1 less the number of the rule to reduce by."""
    lark = Lark((FOLDER / "circ.lark").read_text(encoding="utf-8"), parser="lalr", lexer="basic")
    automaton = lark.parse_interactive().parser_state.parse_conf
    states = [automaton.start_state]  # numbered as they are met, since lark's own numbers differ between runs
    actions = []
    for state in states:
        row = {}
        for symbol, (_, action) in sorted(automaton.states[state].items()):
            if isinstance(action, Rule):
                row[symbol] = -1 - lark.rules.index(action)
                continue
            if action not in states:
                states.append(action)
            row[symbol] = states.index(action)
        actions.append(row)
    terminals = [each for each in lark.terminals if each.name not in lark.ignore_tokens]
    terminals.sort(key=lambda each: (-each.priority, -each.pattern.max_width, each.name))
    kept = {each.name for rule in lark.rules for each in rule.expansion if each.is_term and not each.filter_out}
    return {
        "literals": {each.pattern.value: each.name for each in terminals if each.pattern.type == "str"},
        "patterns": {each.name: each.pattern.to_regexp() for each in terminals if each.pattern.type == "re"},
        "kept_terminals": sorted(kept),
        "rules": [_rule(rule) for rule in lark.rules],
        "accepted": states.index(automaton.end_state),
        "actions": actions,
    }


def _rule(rule: Rule) -> dict[str, Any]:
    """Its children are shaped as lark would: punctuation is dropped, and helper rules are spliced in."""
    origin = str(rule.origin.name)
    symbols = list(enumerate(rule.expansion))
    kept = [at for at, symbol in symbols if not (symbol.is_term and symbol.filter_out)]
    spliced = [at for at, symbol in symbols if not symbol.is_term and symbol.name.startswith("_")]
    passes_on = rule.options.expand1 and not rule.alias and len(kept) == 1 and not spliced
    node = None if passes_on or origin.startswith("_") else str(rule.alias or origin)
    return {
        "origin": origin,
        "size": len(symbols),
        "kept": kept,
        "spliced": spliced,
        "passes_on": bool(passes_on),
        "node": node,
    }


if __name__ == "__main__":
    (FOLDER / "circ.json").write_text(json.dumps(tables(), separators=(",", ":")) + "\n", encoding="utf-8")
