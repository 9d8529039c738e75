"""Says in plain words what is wrong with text that does not parse, and what would be right."""

from collections.abc import Callable, Sequence

from ..base.text import quoted
from .diagnostics import Mistake
from .syntax import END, STRAY, SyntaxNode, Token
from .vocabulary import KEYWORDS, STATEMENT_WORDS

_CLOSING = {"(": ")", "[": "]"}
_IMPORT_FORM = 'an import is written: import "file.circ" as name, or import "file.circ"(n=3) as name'
_CHARACTER_HINTS = {
    "/": "divide whole numbers with //, and write a fraction as a decimal or multiply it out",
    '"': "a quoted name must end on the line where it starts",
    "?": "write 'if test then u else v'",
    "\0": "this looks like a binary file, or text that was not saved as UTF-8",
    **dict.fromkeys("{}", "use round brackets for grouping and square ones for lists"),
    **dict.fromkeys("'`“”‘’", "negation is ~, and a quoted name takes straight double quotes"),
    **{symbol: f"write {meant}" for symbol, meant in zip("∧∨⊕¬−×", "&|^~-*", strict=True)},
    **{symbol: f"write {meant}" for symbol, meant in zip("≤≥≠", ("<=", ">=", "!="), strict=True)},
}
_WORD_HINTS = {
    "&&": "write a single &",
    "||": "write a single |",
    "->": "write an implication as ~a | b",
    "lambda": "give the function a name with def, and pass that name",
    "elif": "write 'else if'",
    "return": "a definition is written 'def name(arguments) = expression'",
}
_TERMINAL_WORDS = {
    "NAME": "a name",
    "EQUAL": "'='",
    "THEN": "'then'",
    "IN": "'in'",
    "AS": "'as'",
    "COMMA": "','",
    "LPAR": "'('",
}


def unexpected_character(char: str) -> str:
    hint = _CHARACTER_HINTS.get(char, "a name with such characters goes in double quotes")
    return f"unexpected character {quoted(char)}; {hint}"


def explain_syntax_error(
    token: Token, expected: set[str], before: Sequence[Token], line_of: Callable[[SyntaxNode], int]
) -> Mistake:
    """`token` was found where one of the `expected` kinds should be. `before` holds its statement's earlier tokens."""
    if token.kind == STRAY:
        return Mistake(unexpected_character(token.text), token)
    previous = before[-1] if before else None
    ended = token.kind == END
    place = SyntaxNode(previous.end, previous.end) if ended and previous else token
    found = "the end of the text" if ended else quoted(token.text)
    unfinished = _unfinished(before)
    opened = unfinished[-1] if unfinished else None
    words = [each.text for each in before if each.text != ";"]

    hint = _hint_from_statement(words, token, expected, opened)
    if previous and not hint:
        hint = _hint_from_neighbours(previous, token, expected, inside=bool(opened))
    if hint:
        return Mistake(f"found {found}; {hint}", place)
    if previous and previous.kind == "NAME" and expected <= {"EQUAL", "LSQB"} and len(words) == 1:
        return Mistake(
            f"{quoted(previous.text)} starts a statement, but no '=' follows it. If it belongs to the statement "
            "before, a comma or an operator (&, |, ^) is missing; if it is a comment, start it with #",
            previous,
        )
    if token.text == "//" and "PARAM" in expected:
        return Mistake("found '//'; comments start with #", place)
    if token.text in (")", "]") and not any(each.text in _CLOSING for each in unfinished):
        return Mistake(f"unbalanced bracket: this '{token.text}' closes nothing", place)
    if "NUMBER" in expected:
        return Mistake(f"found {found} where a value should be, such as a name, a number or a bracket", place)
    if opened and opened.text == "then":
        return Mistake(
            f"missing 'else': found {found}, but the 'then' on line {line_of(opened)} needs an 'else'", place
        )
    if opened and {"RPAR", "RSQB"} & expected:
        closing = _CLOSING[opened.text]
        if ended or token.text in (")", "]", ";", *STATEMENT_WORDS) or line_of(token) != line_of(before[-1]):
            return Mistake(f"unbalanced bracket: this '{opened.text}' has no '{closing}' before {found}", opened)
        comma = ", a comma" if "COMMA" in expected else ""
        return Mistake(f"found {found} where an operator{comma} or '{closing}' should be", place)
    if "PARAM" in expected:
        starts = ", ".join(STATEMENT_WORDS)
        return Mistake(f"found {found} where a statement should start: {starts}, or name = value", place)
    wanted = " or ".join(word for name, word in _TERMINAL_WORDS.items() if name in expected) or "an operator"
    return Mistake(f"found {found} where {wanted} should be", place)


def _hint_from_statement(words: Sequence[str], token: Token, expected: set[str], opened: Token | None) -> str | None:
    first = words[0] if words else None
    is_assignment = "=" in words[:2]
    if first == "import" and not is_assignment and not (opened and "=" in words):
        return _IMPORT_FORM
    if first == "from" and len(words) == 1:
        return f"{_IMPORT_FORM}, and its defs are then called as name.f(x)"
    if first == "assert" and words[-1] == "," and not opened:
        return "the message of an assertion goes in double quotes"
    if token.text == "for" and not opened and "PARAM" in expected:
        return "only 'input' takes a 'for' of its own; elsewhere write a list, as in s = [~w for w in x]"
    if token.text == "," and opened and opened.text == "[" and "COMMA" not in expected and "COLON" in expected:
        return "each index has its own brackets, as in e[i][j]"
    if token.text == "." or words[-1:] == ["."]:
        return "a dot takes a name from an imported file; a decimal is written 1.0, and a name with a dot is quoted"
    return None


def _hint_from_neighbours(previous: Token, token: Token, expected: set[str], inside: bool) -> str | None:
    for word in (previous.text + token.text, previous.text, token.text):
        if word in _WORD_HINTS:
            return _WORD_HINTS[word]
    for each in (previous, token):
        if each.kind == "NAME" and each.text.lower() in KEYWORDS and each.text not in ("AND", "OR", "NOT"):
            return f"keywords are in lower case, so write '{each.text.lower()}'"
    if token.text == "not" and "NUMBER" in expected:
        return f"brackets are required where 'not' meets '{previous.text}': write ~ or (not ...)"
    if token.text == "if" and "NUMBER" in expected:
        return f"an 'if' after '{previous.text}' needs brackets: (if test then u else v)"
    if token.text == "if" and previous.text != ";" and not inside:
        return "a choice is written 'if test then u else v'"
    if token.text == "=" and previous.text in KEYWORDS:
        return f"'{previous.text}' is a keyword; as a name it goes in double quotes"
    if token.text in KEYWORDS and "NAME" in expected and not expected & {"NUMBER", "PARAM"}:
        return f"it is a keyword, and a name should follow '{previous.text}'; a keyword as a name goes in double quotes"
    if token.text == "=" and expected & {"COMPARE", "THEN", "PARAM"} and not inside:
        return "equality is written ==, and each statement defines one name"
    return None


def _unfinished(tokens: Sequence[Token]) -> list[Token]:
    """The open brackets, and each `then` that still waits for its `else`."""
    unfinished = []
    for token in tokens:
        if token.text in _CLOSING or token.text == "then":
            unfinished.append(token)
        elif token.text in (")", "]", "else"):
            unfinished.pop()
    return unfinished
