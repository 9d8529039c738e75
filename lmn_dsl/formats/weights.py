"""The weights that model counters give to the literals of a DIMACS file."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..base.errors import ReadError
from ..base.fraction_text import number_in
from ..base.source import Source
from ..base.text import quoted

WEIGHT_LINE = re.compile(r"(c\s+p\s+weight|c\s+weights|w)\s+(?=[-+.0-9])(.*)", re.IGNORECASE)
_HEADER = re.compile(r"^[^\S\n]*p\s+[cd]nf\s+[0-9]", re.IGNORECASE | re.MULTILINE)
_CACHET_LINE = re.compile(r"^[^\S\n]*w[ \t]+\S+[ \t]+\S+[ \t]*$", re.IGNORECASE | re.MULTILINE)
_LITERAL = re.compile(r"[-+]?0*[1-9][0-9]{0,17}")


class LiteralWeights(NamedTuple):
    biases: dict[str, Fraction]
    total: Fraction  # of all assignments. The weighted count is Pr[true] times this


def is_dimacs(source: Source) -> bool:
    return _HEADER.search(source.text) is not None


def read_weights(source: Source, inputs: Sequence[str]) -> LiteralWeights:
    """A variable's bias is its positive literal's share of both weights. A lone weight w leaves 1 - w to the other."""
    known = set(inputs)
    weights: dict[int, Fraction] = {}
    places: dict[int, int] = {}
    for literal, text, at in _written_weights(source):
        weight = number_in(text)
        if weight is None or weight < 0:
            raise source.error(at, f"a weight is a number of at least 0, and not {quoted(text)}")
        if f"x{abs(literal)}" not in known:
            raise source.error(at, f"variable {abs(literal)} has a weight, and there is no input x{abs(literal)}")
        if weights.setdefault(literal, weight) != weight:
            raise source.error(at, f"literal {literal} has two different weights")
        places[abs(literal)] = at
    if not weights:
        raise ReadError(f"{source.name}: there are no weights here: no line such as `c p weight 1 0.9 0`")
    biases = {}
    sums = []
    for variable, at in places.items():
        if_true = weights[variable] if variable in weights else 1 - weights[-variable]
        if_false = weights.get(-variable, 1 - if_true)
        if min(if_true, if_false) < 0 or not if_true + if_false:
            raise source.error(at, f"variable {variable} needs one weight of at most 1, or two that are not both 0")
        biases[f"x{variable}"] = if_true / (if_true + if_false)
        sums.append(if_true + if_false)
    # Each literal of any other variable weighs 1/2 for Cachet, and 1 for the other counters.
    others = 1 if _CACHET_LINE.search(source.text) else 2 ** (len(inputs) - len(places))
    return LiteralWeights(biases, math.prod(sums, start=Fraction(others)))


def _written_weights(source: Source) -> Iterator[tuple[int, str, int]]:
    """Each literal, its weight, and the offset of its line."""
    for line in source.lines():
        found = WEIGHT_LINE.match(line[1])
        if not found:
            continue
        keyword = found[1].lower()
        words = found[2].split()
        at = line.start(1)
        if keyword.endswith("weights"):  # those of 1, -1, 2, -2 and so on
            yield from (((place // 2 + 1) * (-1) ** place, word, at) for place, word in enumerate(words))
        elif len(words) < 2 or words[2:] not in ([], ["0"]) or not _LITERAL.fullmatch(words[0]):
            raise source.error(at, "a weight is written as `c p weight LITERAL WEIGHT 0` or `w VARIABLE WEIGHT`")
        elif keyword == "w" and number_in(words[1]) == -1:  # Cachet's mark for a variable with no weight
            yield from ((sign * int(words[0]), "1", at) for sign in (1, -1))
        else:
            yield int(words[0]), words[1], at
