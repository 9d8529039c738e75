"""Reads Berkeley PLA files: as two matrices of characters, and from those as one two-level circuit for each output."""

import re
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.names import distinct, element_name
from ..base.source import Source
from ..base.text import listed, quoted
from ..engine import Recipe
from ..engine.bits import Bytes
from ..engine.netlist import Indices
from ..network.gates import Gates, Kind, Network
from .cubes import EITHER, NOTHING, ONE, ZERO, overlapping_pair
from .signals import Drivers, build_in_turn, input_drivers, network_of

_NOT_CUBE = re.compile(r"[^01234~|\s-]")
_CUBE_LINES = re.compile(r"(?:[01234~| \n-]++|\s++|#[^\n]*+)*+")
_COMMENT = re.compile(r"#[^\n]*")
_BLANKS = bytes(set(range(128)) - set(b"01234~-\n"))
_CODES = bytes.maketrans(b"01-~234", bytes([ZERO, ONE, EITHER, NOTHING, EITHER, NOTHING, ONE]))
_TYPES = ("f", "fd", "fr", "fdr", "r", "dr", "esop")
_WITHOUT_EFFECT = (".phase", ".pair", ".model", ".name")  # hints for a minimiser, and titles
_COUNT_OF = {".ilb": ".i", ".ob": ".o"}
_PHASE_COMMENT = re.compile(r"#[ \t]*\.phase[ \t]+([01]+)", re.IGNORECASE)
_TYPE_COMMENT = re.compile(r"#[ \t]*\.type[ \t]+(esop|r|dr)\b", re.IGNORECASE)


class Pla(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    has_input_names: bool
    type: str  # which of the on-set (f), the don't-cares (d) and the off-set (r) the cubes give, or "esop"
    cubes: Bytes  # one row for each, and one column for each input
    marks: Bytes  # what each cube says of each output
    offsets: NDArray[np.int64]  # where in the text each cube starts
    notes: list[str]
    is_truncated: bool  # it has fewer cubes than .p declares, and no .e


def parse_pla(source: Source) -> Pla:
    return _PlaParser(source).parse()


class _PlaParser:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._counts: dict[str, int] = {}  # under .i and .o
        self._names: dict[str, list[str]] = {}  # under .ilb and .ob
        self._open_list: str | None = None  # the list of names that the last line added to
        self._is_continued = False  # whether that line ended with a backslash
        self._type = "fd"
        self._declared_cubes = 0
        self._pieces: list[bytes] = []
        self._offsets = [np.zeros(0, np.int64)]  # of the cubes, for each run of lines
        self._filled = 0  # characters read so far of a cube that is split over lines

    def parse(self) -> Pla:
        end = 0
        while line := next(self._source.lines(end), None):
            text = line[1]
            at, end = line.span(1)
            if text.startswith("."):
                keyword, *words = text.split()
                if keyword.lower() in (".e", ".end"):
                    return self._finish(has_end=True)
                self._read_directive(keyword.lower(), words, at)
            elif self._open_list and self._continues_names(self._open_list, text.split()):
                self._add_names(self._open_list, text.split(), at)
            elif len(self._counts) == 2:
                end = self._read_cubes(at)
            elif self._counts or not _NOT_CUBE.search(text):  # anything else, before the header, is a title
                raise self._source.error(at, "the numbers of inputs and outputs, .i and .o, must come before the cubes")
        return self._finish(has_end=False)

    def _read_directive(self, keyword: str, words: list[str], at: int) -> None:
        self._open_list = None
        if keyword == ".p":
            self._declared_cubes = self._count(keyword, words, at)
            limits.require_at_most(self._declared_cubes, limits.OPERANDS, "cubes")
        elif keyword in (".i", ".o"):
            if self._pieces:
                raise self._source.error(at, f"{keyword} must come before the cubes")
            self._counts[keyword] = self._count(keyword, words, at)
            limits.require_at_most(self._counts[keyword], limits.INPUTS, "inputs" if keyword == ".i" else "outputs")
        elif keyword in _COUNT_OF:
            self._add_names(keyword, words, at)
        elif keyword == ".type":
            self._type = " ".join(words).lower()
            if self._type not in _TYPES:
                raise self._source.error(at, f"the type must be one of {', '.join(_TYPES)}, not {quoted(self._type)}")
        elif keyword not in _WITHOUT_EFFECT:
            raise self._source.error(at, f"{quoted(keyword)} is not read; only binary-valued PLA files are")

    def _count(self, keyword: str, words: list[str], at: int) -> int:
        if len(words) != 1 or not re.fullmatch("[0-9]{1,18}", words[0]):
            raise self._source.error(at, f"{keyword} takes one whole number")
        return int(words[0])

    def _add_names(self, keyword: str, words: list[str], at: int) -> None:
        self._open_list = keyword
        self._is_continued = words[-1:] == ["\\"]
        names = self._names.setdefault(keyword, [])
        names += words[:-1] if self._is_continued else words
        if len(names) > self._counts.get(_COUNT_OF[keyword], limits.INPUTS):
            raise self._source.error(at, f"{keyword} has more names than were declared")

    def _continues_names(self, keyword: str, words: list[str]) -> bool:
        """Espresso reads names until it has them all. A word that could be part of a cube is never taken for one."""
        if self._is_continued:
            return True
        is_short = len(self._names[keyword]) < self._counts.get(_COUNT_OF[keyword], 0)
        return is_short and all(_NOT_CUBE.match(word) for word in words)

    def _read_cubes(self, start: int) -> int:
        """Reads all lines up to the next directive at once, and returns where they end."""
        self._open_list = None
        text = self._source.text
        match = _CUBE_LINES.match(text, start)
        assert match  # the pattern matches anything
        stop = match.end()
        end = stop if stop == len(text) else max(text.rfind("\n", 0, stop) + 1, start)
        self._add_lines(text[start:end], start)
        if stop < len(text) and (text[stop] != "." or text[end:stop].strip()):
            raise self._source.error(stop, f"a cube has only 0, 1, - and ~, not {quoted(text[stop])}")
        return end

    def _add_lines(self, lines: str, start: int) -> None:
        """A cube may be split over lines, but it ends where a line does."""
        if "#" in lines:
            lines = _COMMENT.sub(lambda comment: " " * len(comment[0]), lines)
        data = f"{lines}\n".encode("ascii", "replace")  # only a blank can be replaced, and it keeps its place
        codes = data.translate(_CODES, _BLANKS)
        sizes = np.diff(_line_feeds(codes), prepend=-1) - 1
        width = self._counts[".i"] + self._counts[".o"]
        filled = (self._filled + np.cumsum(sizes) - sizes) % max(width, 1)  # before each line
        line_starts = start + np.concatenate([[0], _line_feeds(data)[:-1] + 1])
        self._offsets.append(line_starts[(sizes > 0) & (filled == 0)])
        too_long = line_starts[filled + sizes > width]
        if len(too_long):
            offsets = np.concatenate(self._offsets)
            self._refuse_length(offsets[offsets <= too_long[0]].item(-1))
        self._pieces.append(codes.replace(b"\n", b""))
        self._filled = (self._filled + int(sizes.sum())) % max(width, 1)

    def _refuse_length(self, at: int) -> NoReturn:
        wanted = f"{self._counts['.i']:,} characters for the inputs and {self._counts['.o']:,} for the outputs"
        raise self._source.error(at, f"this cube does not have {wanted}")

    def _port_names(self, keyword: str, stem: str) -> list[str]:
        count = self._counts[_COUNT_OF[keyword]]
        given = self._names.get(keyword, [])[:count]
        return given + [element_name(stem, position) for position in range(len(given), count)]

    def _finish(self, has_end: bool) -> Pla:
        if len(self._counts) < 2:
            raise self._source.error(0, "this is not a PLA file: it needs the numbers of inputs and outputs, .i and .o")
        offsets = np.concatenate(self._offsets)
        if self._filled:
            self._refuse_length(offsets.item(-1))
        inputs = self._counts[".i"]
        count = len(offsets)
        matrix = np.frombuffer(b"".join(self._pieces), np.uint8).reshape(count, inputs + self._counts[".o"])
        cubes, marks = np.hsplit(matrix, [inputs])
        if cubes.max(initial=ZERO) == NOTHING:
            first_wrong = (cubes == NOTHING).any(axis=1).argmax()
            raise self._source.error(offsets.item(first_wrong), "an input of a cube is 0, 1 or -, never ~")

        wanted = self._port_names(".ilb", "x") + self._port_names(".ob", "y")
        names = tuple(distinct(wanted))
        notes = self._notes_on_comments(names[inputs:])
        renamed = [name for name, first_choice in zip(names, wanted, strict=True) if name != first_choice]
        if renamed:
            notes.append(f"names that were taken got a suffix: {listed(renamed)}")
        if self._declared_cubes not in (0, count):
            notes.append(f".p declares {self._declared_cubes:,} cubes, and there are {count:,}")
        return Pla(
            inputs=names[:inputs],
            outputs=names[inputs:],
            has_input_names=".ilb" in self._names,
            type=self._type,
            cubes=cubes,
            marks=marks,
            offsets=offsets,
            notes=notes,
            is_truncated=count < self._declared_cubes and not has_end,
        )

    def _notes_on_comments(self, outputs: tuple[str, ...]) -> list[str]:
        notes = []
        phase = _PHASE_COMMENT.search(self._source.text)
        if phase and "0" in phase[1]:
            negated = [name for name, bit in zip(outputs, phase[1], strict=False) if bit == "0"]
            notes.append(
                f"the comment `#.phase` says that the cubes give the complement of {listed(negated)}; "
                "they were read as they stand, so the function that was minimised is the negation"
            )
        kind = _TYPE_COMMENT.search(self._source.text)
        if kind and kind[1].lower() != self._type:
            notes.append(
                f"the comment `#.type {kind[1]}` would give the cubes another meaning; "
                f"they were read as type {self._type}"
            )
        return notes


def _line_feeds(data: bytes) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))


def read_pla(source: Source) -> Network:
    """The on-set. Where a file gives only the off-set, it is all that is left, and so a CNF."""
    pla = parse_pla(source)
    if pla.is_truncated:
        raise source.error(len(source.text), f"{pla.notes[-1]}; is the file truncated?")
    notes = pla.notes
    is_free = (pla.marks == EITHER) & ("d" in pla.type)
    if is_free.any():
        touched = is_free.any(axis=1).sum()
        notes.append(f"cubes with a don't-care output: {touched:,}; it was read as 0, where no other cube gives a 1")
    if pla.type in ("fr", "fdr"):
        _require_consistent(source, pla)
        notes.append(f"the {len(pla.cubes):,} cubes give the on-set and the off-set; any other row was read as 0")

    lists_off_set = pla.type in ("r", "dr")
    is_listed = (pla.marks == ZERO) | is_free if lists_off_set else pla.marks == ONE
    is_used = is_listed.any(axis=1)
    gates, roots = _two_levels(pla.cubes[is_used], is_listed[is_used], Kind.XOR if pla.type == "esop" else Kind.OR)
    outputs = list(zip(pla.outputs, (roots ^ lists_off_set).tolist(), strict=True))
    return network_of(pla.inputs, gates, {}, outputs, 0, notes)


def _two_levels(cubes: Bytes, is_listed: NDArray[np.bool_], top: Kind) -> tuple[Gates, Indices]:
    """An AND for each cube, and a gate for each output over the cubes that are listed for it, with their literals."""
    inputs = cubes.shape[1]
    is_fixed = cubes != EITHER
    term_sizes = is_fixed.sum(axis=1, dtype=np.int32)
    output_sizes = is_listed.sum(axis=0)
    operands = sum(int(sizes[sizes > 1].sum()) for sizes in (term_sizes, output_sizes))
    limits.require_at_most(operands, limits.OPERANDS, "gate operands")  # before they take any memory
    fixed = np.flatnonzero(is_fixed)
    literals = 2 * (fixed % max(inputs, 1)) + (cubes.ravel()[fixed] == ZERO)
    terms = 2 * (inputs + np.nonzero(is_listed.T)[1])
    first_output = inputs + len(cubes)
    drivers = Drivers.joined(
        input_drivers(np.arange(inputs)),
        _joining(inputs, Kind.AND, term_sizes, literals),
        _joining(first_output, top, output_sizes, terms),
    )
    gates, literal_of = build_in_turn(drivers, inputs)
    return gates, literal_of[first_output:]


def _joining(first_signal: int, kind: Kind, fan_ins: NDArray[np.integer], operands: NDArray[np.intp]) -> Drivers:
    """Fewer than two operands take no gate."""
    recipes = np.select([fan_ins == 0, fan_ins == 1], [Recipe.GIVEN, Recipe.WIRE], kind)
    details = (fan_ins == 0) & (kind == Kind.AND)
    return Drivers.of(first_signal + np.arange(len(fan_ins)), recipes, details, 0, fan_ins, operands)


def _require_consistent(source: Source, pla: Pla) -> None:
    for output, marks in zip(pla.outputs, pla.marks.T, strict=True):
        pair = overlapping_pair(pla.cubes, np.flatnonzero(marks == ONE), np.flatnonzero(marks == ZERO))
        if pair:
            earlier, later = sorted(pla.offsets[list(pair)].tolist())
            raise source.error(
                later,
                f"this cube and the one on line {source.line_of(earlier)} share a row, which they put in both the "
                f"on-set and the off-set of {quoted(output)}; that is no function, but `lmndsl learn` reads the "
                "rows as examples",
            )
