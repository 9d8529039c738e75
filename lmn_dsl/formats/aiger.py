"""Reads AIGER up to version 1.9, ASCII (`aag`) or binary (`aig`), as its header says."""

import re
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.errors import ReadError
from ..base.files import InputFile, decoded
from ..base.names import distinct, element_name
from ..base.text import printable, quoted
from ..engine import Recipe, read_binary_gates, read_number_lines
from ..engine.netlist import Indices, translate
from ..network.gates import FALSE, Gates, Kind, Network
from .signals import Drivers, Resolver, input_drivers, network_of, next_value_name, renaming_note

_HEADER_START = re.compile(rb"\s*a[ai]g", re.IGNORECASE)
_SYMBOL = re.compile(rb"([ilobcjf])(\d{1,18})[ \t]+(.+)", re.IGNORECASE)
_LINE = re.compile(rb"\s*+([^\r\n]*)(?:\r?\n|\r|\Z)")
_SECTIONS = {
    "o": "an output",
    "b": "a bad state",
    "c": "a constraint",
    "j": "a justice property",
    "f": "a fairness constraint",
}
_FileLiterals = NDArray[np.int64]
_Port = tuple[int, int]  # a literal of the file, and the offset where it stands


def read_aiger(file: InputFile) -> Network:
    # Gates and comments may be binary, so bytes are read as they are wherever the header can be seen in them.
    data = file.data if _HEADER_START.match(file.data) else file.source.text.encode()
    return _AigerReader(data, printable(file.name)).read()


class _AigerReader:
    def __init__(self, data: bytes, name: str) -> None:
        self._data = data
        self._name = name
        self._at = self._line_start = self._largest_literal = 0
        self._binary_from = len(data) + 1
        self._defined = np.zeros(0, np.int64)  # the literals that lines of text have defined so far

    def read(self) -> Network:
        is_binary, counts = self._read_header()
        inputs = counts["i"]
        latches = counts["l"]
        if is_binary:  # in either form, a latch may end with a reset value
            rows, places = self._literals("a latch", latches, 1, 2)
        else:
            self._literals("an input", inputs, 1, 1, defines=True)
            rows, places = self._literals("a latch", latches, 2, 3, defines=True)
        next_values = list(zip(rows[:, -2].tolist(), places.tolist(), strict=True))
        ports = {section: self._read_ports(section, counts[section]) for section in _SECTIONS}
        roots = [port for groups in ports.values() for group in groups for port in group] + next_values
        if is_binary:
            gates = self._read_binary_gates(inputs + latches + 1, counts["a"])
            symbols = self._read_symbols(counts)
            literals = [literal for literal, _ in roots]
            undriven: dict[int, str] = {}
        else:
            rows, places = self._literals("an AND gate", counts["a"], 3, 3, defines=True)
            symbols = self._read_symbols(counts)
            gates, literals, undriven = self._in_order(counts, rows[:, 1:], places, roots)

        def symbol(section: str, position: int) -> str:
            return symbols.get(f"{section}{position}", f"{section}{position}")

        wanted = [symbol(section, at) for section in "il" for at in range(counts[section])]
        names = distinct(wanted)
        output_names = [
            element_name(symbol(section, at), part) if section == "j" else symbol(section, at)
            for section, groups in ports.items()
            for at, group in enumerate(groups)
            for part in range(len(group))
        ]
        output_names += map(next_value_name, names[inputs:])
        notes = []
        properties = sum(counts[section] for section in "bcjf")
        if properties:
            notes.append(f"model-checking properties and constraints read as plain outputs: {properties:,}")
        outputs = list(zip(output_names, literals, strict=True))
        return network_of(names, gates, {}, outputs, latches, notes + renaming_note(wanted, names), undriven)

    def _in_order(
        self, counts: dict[str, int], operands: _FileLiterals, places: Indices, roots: list[_Port]
    ) -> tuple[Gates, list[int], dict[int, str]]:
        """The gates of the ASCII form, which may come in any order; the roots' literals; and the undriven roots."""
        inputs = counts["i"] + counts["l"]
        written_roots = np.array([literal for literal, _ in roots], np.int64)
        variables, (own, read, root_literals) = _as_signals(counts["m"], self._defined, operands, written_roots)
        drivers = Drivers.joined(
            Drivers.of([0], Recipe.GIVEN, FALSE),
            input_drivers(own[:inputs] >> 1),
            Drivers.of(own[inputs:] >> 1, Kind.AND, 0, places, 2, read),
        )
        resolver = Resolver(drivers, len(variables), lambda signal: f"literal {2 * variables[signal]}", self._error)
        order = resolver.order(list(zip((root_literals >> 1).tolist(), (at for _, at in roots), strict=True)))
        gates, literals = resolver.build(order, inputs)
        return gates, translate(root_literals, literals).tolist(), resolver.undriven

    def _error(self, at: int, message: str) -> ReadError:
        if at >= self._binary_from:
            return ReadError(f"{self._name}: byte {at}: {message}")
        return ReadError(f"{self._name}:{len((self._data[:at] + b'.').splitlines())}: {message}")

    def _next_line(self) -> bytes:
        """The next line that is not blank, or nothing at the end of the file."""
        match = _LINE.match(self._data, self._at)
        assert match  # the pattern matches anything
        self._line_start, self._at = match.start(1), match.end()
        return match[1].rstrip()

    def _unexpected(self, line: bytes, expected: str) -> ReadError:
        if not line:
            return self._error(self._line_start, f"the file is truncated: it ends where {expected} should be")
        return self._error(self._line_start, f"found {quoted(_text(line[:80]))} where {expected} should be")

    def _no_numbers(self, line: bytes, what: str, least: int, most: int) -> ReadError:
        count = str(least) if least == most else f"{least} to {most}"
        return self._unexpected(line, f"{what} ({count} {'number' if most == 1 else 'numbers'})")

    def _literals(
        self, what: str, count: int, least: int, most: int, *, defines: bool = False
    ) -> tuple[_FileLiterals, Indices]:
        """A row for each of `count` lines, and their offsets. Of several faults, that on the earliest line is told."""
        rows, places, self._at = read_number_lines(self._data, self._at, count, least, most)
        too_large = np.flatnonzero(rows.ravel() > self._largest_literal) // most
        sound = int(too_large[0]) if len(too_large) else len(rows)
        if defines:
            self._define(rows[:sound, 0], places)
        if sound < len(rows):
            message = f"literal {rows[sound].max()} is past {self._largest_literal}, the largest that the header allows"
            raise self._error(places.item(sound), message)
        if len(rows) < count:
            raise self._no_numbers(self._next_line(), what, least, most)
        return rows, places

    def _read_header(self) -> tuple[bool, dict[str, int]]:
        line = self._next_line()
        if line[:3].lower() not in (b"aag", b"aig"):
            raise self._unexpected(line, "an AIGER header, 'aag M I L O A' or 'aig M I L O A',")
        is_binary = line[:3].lower() == b"aig"
        rows, _, _ = read_number_lines(line, 3, 1, 5, 9)
        if not len(rows):
            raise self._no_numbers(line[3:].lstrip(), "the header's M I L O A", 5, 9)
        counts = dict(zip("miloabcjf", rows[0].tolist(), strict=True))
        limits.require_at_most(counts["i"] + counts["l"], limits.INPUTS, "inputs and latches")
        limits.require_at_most(sum(counts[section] for section in "lobcjf"), limits.OUTPUTS, "outputs")
        limits.require_at_most(counts["a"], limits.GATES, "gates")
        defined = counts["i"] + counts["l"] + counts["a"]
        if defined > counts["m"] or (is_binary and defined != counts["m"]):
            raise self._error(self._line_start, f"the header gives M = {counts['m']}, but I + L + A = {defined}")
        if is_binary and self._data[: self._at].endswith((b"\r\n", b"\r")):
            raise self._error(self._line_start, "this binary file's line endings were converted, which corrupts it")
        self._largest_literal = 2 * counts["m"] + 1
        return is_binary, counts

    def _read_ports(self, section: str, count: int) -> list[list[_Port]]:
        """The literals of each entry. Only a justice property has several; their numbers come first."""
        what = _SECTIONS[section]
        sizes = [1] * count
        if section == "j":
            rows, _, self._at = read_number_lines(self._data, self._at, count, 1, 1)
            if len(rows) < count:
                raise self._no_numbers(self._next_line(), f"the size of {what}", 1, 1)
            sizes = rows[:, 0].tolist()
        limits.require_at_most(sum(sizes), limits.OUTPUTS, "outputs")
        rows, places = self._literals(what, sum(sizes), 1, 1)
        ports = zip(rows[:, 0].tolist(), places.tolist(), strict=True)
        return [list(islice(ports, size)) for size in sizes]

    def _define(self, literals: _FileLiterals, places: Indices) -> None:
        earlier = len(self._defined)
        self._defined = np.concatenate([self._defined, literals])
        repeat = _first_repeat(self._defined) - earlier
        undefinable = np.flatnonzero(((literals < 2) | (literals & 1 == 1))[:repeat])
        if len(undefinable):
            row = undefinable[0]
            message = f"literal {literals[row]} cannot be defined: it must be even and at least 2"
            raise self._error(places.item(row), message)
        if repeat < len(literals):
            raise self._error(places.item(repeat), f"literal {literals[repeat]} is defined twice")

    def _read_binary_gates(self, first: int, count: int) -> Gates:
        """The binary form numbers its variables as a network does, each gate after its operands."""
        self._binary_from = self._at
        operands, self._at = read_binary_gates(self._data, self._at, first, count, self._error)
        kinds = np.repeat(np.array([0, Kind.AND], np.uint8), [first, count])
        starts = 2 * np.arange(-first, count + 1, dtype=np.int32).clip(min=0)
        return Gates(first, kinds, starts, operands.ravel(), {}, {})

    def _read_symbols(self, counts: dict[str, int]) -> dict[str, str]:
        symbols: dict[str, bytes] = {}
        for line in iter(self._next_line, b""):
            match = _SYMBOL.fullmatch(line)
            if match:
                section, position = match[1].lower().decode(), int(match[2])
                if position >= counts[section] or f"{section}{position}" in symbols:
                    raise self._error(self._line_start, f"symbol {section}{position} is repeated or names nothing")
                symbols[f"{section}{position}"] = match[3]
            elif line[:1].lower() == b"c" and not line[1:2].isdigit():  # ABC puts binary data right after the c
                break
            else:
                raise self._unexpected(line, "a symbol such as 'i0 name', or the 'c' that starts the comments,")
        if not symbols:
            return {}
        names = b"".join(b"\n" + name for name in symbols.values())  # so that no name is taken for a byte-order mark
        text = decoded(names) or _text(names)
        return dict(zip(symbols, text.split("\n")[1:], strict=True))


def _as_signals(largest: int, *literals: NDArray[np.integer]) -> tuple[NDArray[np.integer], list[Indices]]:
    """The variable of each signal, and the literals over signals. They differ where most variables are unused."""
    if largest <= sum(each.size for each in literals):
        return np.arange(largest + 1), [np.asarray(each, np.int32) for each in literals]
    variables = np.unique(np.concatenate([[0], *(each.ravel() >> 1 for each in literals)]))
    return variables, [(2 * np.searchsorted(variables, each >> 1) + (each & 1)).astype(np.int32) for each in literals]


def _first_repeat(numbers: _FileLiterals) -> int:
    """The position of the first number that came before, or the length if all differ."""
    is_first = np.zeros(len(numbers) + 1, np.bool_)
    is_first[np.unique(numbers, return_index=True)[1]] = True
    return int(is_first.argmin())


def _text(data: bytes) -> str:
    return data.decode("utf-8", "backslashreplace")
