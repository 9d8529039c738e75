"""Names of inputs, wires and outputs: spelling them, and keeping them distinct."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .errors import ArgumentError
from .text import printable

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
_INDEX = r"\[(0|[1-9][0-9]{0,17})\]"
_BARE = re.compile(rf"([^\W\d]\w*)(?:{_INDEX})*")
_ELEMENT = re.compile(rf"(.+){_INDEX}", re.DOTALL)


def element_name(vector: str, index: int) -> str:
    return f"{vector}[{index}]"


def split_element(name: str) -> tuple[str, int] | None:
    """("x", 3) for `x[3]`, and None for a name that is not an element's."""
    match = _ELEMENT.fullmatch(name) if name.endswith("]") else None
    return (match[1], int(match[2])) if match else None


def spell(name: str) -> str:
    """The name as a `.circ` file writes it."""
    match = _BARE.fullmatch(name)
    return name if match and match[1] not in KEYWORDS else printable(json.dumps(name, ensure_ascii=False))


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
    fresh = FreshNames(names)
    first = {name: at for at, name in reversed(list(enumerate(names)))}
    return [name if first[name] == at else fresh.claim(name) for at, name in enumerate(names)]
