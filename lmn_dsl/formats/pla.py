"""The text of a Berkeley PLA file, as two matrices of characters."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..evaluation.bits import Bytes
from ..names import distinct, element_name, quoted
from ..source import Source

ZERO, ONE, EITHER, NOTHING = range(4)  # `0`, `1`, `-` and `~`

_LINE = re.compile(r"^[^\S\n]*([^\s#][^\n#]*)", re.MULTILINE)
_NOT_CUBE = re.compile(r"[^01234~|\s-]")
_CODES = bytes.maketrans(b"01-~234", bytes([ZERO, ONE, EITHER, NOTHING, EITHER, NOTHING, ONE]))
_TYPES = ("f", "fd", "fr", "fdr", "r", "dr")
_WITHOUT_EFFECT = (".p", ".phase", ".pair", ".model", ".name")  # hints for a minimiser, and titles


class Cover(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    has_input_names: bool
    type: str  # which of the on-set (f), the don't-cares (d) and the off-set (r) the cubes give
    cubes: Bytes  # one row for each, and one column for each input
    marks: Bytes  # what each cube says of each output
    offsets: NDArray[np.int64]  # where in the text each cube starts


def parse_pla(source: Source) -> Cover:
    counts: dict[str, int] = {}
    names: dict[str, list[str]] = {}
    kind, pieces, offsets, filled = "fd", list[bytes](), list[int](), 0
    for line in _LINE.finditer(source.text):
        text, at = line[1], line.start(1)
        if text.startswith("."):
            keyword, *words = text.split()
            if (keyword := keyword.lower()) in (".e", ".end"):
                break
            if keyword in (".i", ".o"):
                if pieces or len(words) != 1 or not re.fullmatch("[0-9]{1,18}", words[0]):
                    raise source.error(at, f"{keyword} takes one whole number, and comes before the cubes")
                counts[keyword] = int(words[0])
                limits.require_at_most(counts[keyword], limits.INPUTS, "inputs" if keyword == ".i" else "outputs")
            elif keyword in (".ilb", ".ob"):
                names.setdefault(keyword, []).extend(words)
                if len(names[keyword]) > counts.get(".i" if keyword == ".ilb" else ".o", limits.INPUTS):
                    raise source.error(at, f"{keyword} has more names than were declared")
            elif keyword == ".type":
                if (kind := " ".join(words).lower()) not in _TYPES:
                    raise source.error(at, f"the type must be one of {', '.join(_TYPES)}, not {quoted(kind)}")
            elif keyword not in _WITHOUT_EFFECT:
                raise source.error(at, f"{quoted(keyword)} is not read; only binary-valued PLA files are")
        elif len(counts) == 2:
            if wrong := _NOT_CUBE.search(text):
                raise source.error(at + wrong.start(), f"a cube has only 0, 1, - and ~, not {quoted(wrong[0])}")
            piece, width = "".join(text.replace("|", " ").split()).encode().translate(_CODES), sum(counts.values())
            if piece and not filled:
                offsets.append(at)
            if filled + len(piece) > width:
                raise source.error(offsets[-1], _wrong_length(counts))
            pieces.append(piece)
            filled = (filled + len(piece)) % max(width, 1)
        elif counts or not _NOT_CUBE.search(text):  # anything else, before the header, is a title
            raise source.error(at, "the numbers of inputs and outputs, .i and .o, must come before the cubes")
    if len(counts) < 2:
        raise source.error(0, "this is not a PLA file: it needs the numbers of inputs and outputs, .i and .o")
    if filled:
        raise source.error(offsets[-1], _wrong_length(counts))
    matrix = np.frombuffer(b"".join(pieces), np.uint8).reshape(len(offsets), sum(counts.values()))
    cubes, marks = np.hsplit(matrix, [counts[".i"]])
    if (is_wrong := (cubes == NOTHING).any(axis=1)).any():
        raise source.error(offsets[is_wrong.argmax()], "an input of a cube is 0, 1 or -, never ~")
    inputs, outputs = (
        [*names.get(key, []), *(element_name(stem, at) for at in range(len(names.get(key, [])), counts[count]))][
            : counts[count]
        ]
        for key, stem, count in ((".ilb", "x", ".i"), (".ob", "y", ".o"))
    )
    every = tuple(distinct(inputs + outputs))
    return Cover(every[: len(inputs)], every[len(inputs) :], ".ilb" in names, kind, cubes, marks, np.array(offsets))


def _wrong_length(counts: dict[str, int]) -> str:
    return f"this cube does not have {counts['.i']:,} characters for the inputs and {counts['.o']:,} for the outputs"
