"""Names of inputs, wires and outputs: spelling them safely, keeping them distinct, and looking them up."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from .errors import ArgumentError

T = TypeVar("T")

KEYWORDS = frozenset(
    (
        "param",
        "input",
        "output",
        "tree",
        "def",
        "if",
        "then",
        "else",
        "for",
        "in",
        "not",
        "and",
        "or",
        "true",
        "false",
    )
)
FORMULA_STARTS = ("=", "+", "-", "@")  # a spreadsheet runs a cell that starts so
_INDEX = r"\[(0|[1-9][0-9]{0,17})\]"
_BARE = re.compile(rf"([^\W\d]\w*)(?:{_INDEX})*")
_ELEMENT = re.compile(rf"(.+){_INDEX}", re.DOTALL)
_MOST_SUGGESTION_CANDIDATES = 20_000


def element_name(vector: str, index: int) -> str:
    return f"{vector}[{index}]"


def split_element(name: str) -> tuple[str, int] | None:
    """("x", 3) for `x[3]`, and None for a name that is not an element's."""
    match = _ELEMENT.fullmatch(name) if name.endswith("]") else None
    return (match[1], int(match[2])) if match else None


def printable(text: str) -> str:
    """The text with line breaks, terminal controls and other invisible characters as JSON escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def spell(name: str) -> str:
    """The name as a `.circ` file writes it."""
    match = _BARE.fullmatch(name)
    return name if match and match[1] not in KEYWORDS else printable(json.dumps(name, ensure_ascii=False))


def shorten(text: str, length: int = 60) -> str:
    return printable(text if len(text) <= length else text[:length] + "...")


def quoted(text: str, length: int = 60) -> str:
    """A user's text, made safe and short for a message."""
    return f"'{shorten(text, length)}'"


def listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(map(shorten, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def show_cycle(names: Sequence[str]) -> str:
    shown = names if len(names) <= 12 else [*names[:8], f"({len(names) - 11:,} more)", *names[-3:]]
    return " -> ".join(map(shorten, shown))


def nearest(name: str, known: Iterable[str]) -> str:
    """The end of a message that suggests the closest known name, or nothing."""
    by_lower_case = {other[:60].lower(): other for other in islice(known, _MOST_SUGGESTION_CANDIDATES)}
    typed = name[:60].lower()
    close = difflib.get_close_matches(typed, by_lower_case, cutoff=0.5)
    close.sort(key=lambda other: sorted(other) != sorted(typed))  # swapped letters are the likeliest slip
    return f"; did you mean {quoted(by_lower_case[close[0]])}?" if close else ""


def look_up(name: object, known: Mapping[str, T], what: str) -> T:
    if isinstance(name, str) and name in known:
        return known[name]
    hint = nearest(name, known) if isinstance(name, str) else ""
    choices = f"; the {what}s are {listed(list(known))}" if known else f"; there are no {what}s"
    raise ArgumentError(f"there is no {what} named {quoted(str(name))}{hint or choices}")


def input_names(names: Iterable[str] | None, count: int | None = None) -> tuple[str, ...]:
    """The names that a user gave, checked, or x[0], x[1], ... for `count` inputs."""
    if names is None and count is not None:
        return tuple(element_name("x", index) for index in range(count))
    given = tuple(names) if isinstance(names, Iterable) else (names,)
    strings = tuple(dict.fromkeys(name for name in given if isinstance(name, str)))
    if len(strings) != len(given) or count not in (None, len(given)):
        raise ArgumentError(
            f"inputs must be {'' if count is None else f'{count} '}different strings, one for each input"
        )
    return strings


class FreshNames:
    """Hands out names that are not taken yet, by adding _2, _3, ... where needed."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._repeats: Counter[str] = Counter()

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._repeats[wanted] += 1
            name = f"{wanted}_{self._repeats[wanted] + 1}"
        self._taken.add(name)
        return name


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with a suffix on each repeat."""
    fresh, first = FreshNames(names), {name: at for at, name in reversed(list(enumerate(names)))}
    return [name if first[name] == at else fresh.claim(name) for at, name in enumerate(names)]
