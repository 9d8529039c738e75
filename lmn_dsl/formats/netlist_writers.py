"""Writes BLIF, `.bench` and AIGER."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import limits
from ..base.names import FreshNames
from ..base.text import listed, printable
from ..network.gates import TRUE, Kind, Network, image_of
from .plain import balanced, plain_gates, with_fan_in_at_most


class Written(NamedTuple):
    data: bytes
    notes: tuple[str, ...] = ()


# What a format, or ABC's or Yosys's reader of it, would take for syntax.
# It becomes an underscore, and a letter its code point.
_BLIF_SYNTAX = re.compile(r"[\s#\\]|^(?=\.|\$(?:true|false|undef)$)|^$")
_BENCH_SYNTAX = re.compile(r"[#(),=]|[^!-~]|^(?=INPUT|OUTPUT|gnd$|vdd$)|^$")
_AIGER_SYNTAX = re.compile(r"^\s|\s$|^$")

_COVER_INPUTS = 12  # Yosys reads no wider cover


def _escaped(match: re.Match[str]) -> str:
    return f"u{ord(match[0]):04x}" if match[0].isalpha() else "_"


class _WrittenNames:
    """Ports keep their names wherever the format allows. An inner gate gets a name that no port has."""

    def __init__(self, plain: Network, syntax: re.Pattern[str]) -> None:
        ports = dict.fromkeys((*plain.inputs, *plain.outputs))
        wanted = {name: syntax.sub(_escaped, printable(name)) for name in ports}
        self._fresh = FreshNames(name for name in ports if wanted[name] == name)
        changed = {name: self._fresh.claim(safe) for name, safe in wanted.items() if safe != name}
        self.inputs = [changed.get(name, name) for name in plain.inputs]
        self.outputs = {changed.get(name, name): literal for name, literal in plain.outputs.items()}
        gates = (self.claim(f"n{node}") for node in range(plain.first_gate, plain.node_count))
        self.nodes = ["", *self.inputs, *gates]  # nothing reads the constant
        note = f"names that this format cannot hold were changed, to {listed(list(changed.values()))}"
        self.notes = (note,) if changed else ()

    def claim(self, wanted: str) -> str:
        return self._fresh.claim(wanted)

    def outputs_to_define(self) -> Iterator[tuple[str, int]]:
        """Those that are not simply an input under its own name."""
        inputs = set(self.inputs)
        return ((name, literal) for name, literal in self.outputs.items() if name not in inputs)


def write_blif(network: Network) -> Written:
    plain = with_fan_in_at_most(plain_gates(network), _COVER_INPUTS)
    names = _WrittenNames(plain, _BLIF_SYNTAX)
    lines = [".model circuit"]

    def directive(*words: str) -> None:
        wrapped = " ".join(words)
        if len(wrapped) > 100:
            wrapped = " \\\n ".join(textwrap.wrap(wrapped, 100, break_long_words=False, break_on_hyphens=False))
        lines.append(wrapped)

    cover_rows = cache(_cover_rows)

    def cover(operands: tuple[int, ...], name: str, kind: int) -> None:
        directive(".names", *[names.nodes[operand >> 1] for operand in operands], name)
        lines.append(cover_rows(kind, tuple([operand & 1 for operand in operands])))

    for keyword, ports in ((".inputs", names.inputs), (".outputs", names.outputs)):
        if ports:
            directive(keyword, *ports)
    for node, kind, operands in plain.gates.rows():
        cover(operands, names.nodes[node], kind)
    for name, literal in names.outputs_to_define():
        if literal > TRUE:
            cover((literal,), name, Kind.AND)
        else:
            lines.append(f".names {name}\n1" if literal == TRUE else f".names {name}")
    return Written("\n".join([*lines, ".end\n"]).encode(), names.notes)


def _cover_rows(kind: int, negations: tuple[int, ...]) -> str:
    all_true = "".join("0" if is_negated else "1" for is_negated in negations)
    all_false = "".join(map(str, negations))
    if kind == Kind.AND:
        return f"{all_true} 1"
    if kind == Kind.OR:
        return f"{all_false} 0"
    return f"{all_true} 0\n{all_false} 0"  # an XOR of two


def write_bench(network: Network) -> Written:
    plain = plain_gates(network)
    names = _WrittenNames(plain, _BENCH_SYNTAX)
    signals: dict[int, str] = {}
    lines = [*(f"INPUT({name})" for name in names.inputs), *(f"OUTPUT({name})" for name in names.outputs), ""]

    def definition(literal: int) -> str:
        if literal <= TRUE:
            return "vdd" if literal == TRUE else "gnd"
        return f"{'NOT' if literal & 1 else 'BUFF'}({names.nodes[literal >> 1]})"

    def signal(literal: int) -> str:
        if not literal & 1:
            return names.nodes[literal >> 1]
        if literal not in signals:
            signals[literal] = names.claim(f"not{literal >> 1}")
            lines.append(f"{signals[literal]} = {definition(literal)}")
        return signals[literal]

    kind_names = {kind.value: kind.name for kind in Kind}
    for node, kind, operands in plain.gates.rows():
        listed_operands = ", ".join(map(signal, operands))
        lines.append(f"{names.nodes[node]} = {kind_names[kind]}({listed_operands})")
    lines += (f"{name} = {definition(literal)}" for name, literal in names.outputs_to_define())
    return Written("\n".join([*lines, ""]).encode(), names.notes)


def count_and_gates(network: Network) -> int:
    """As many as its AIGER file has."""
    return len(_and_gates(plain_gates(network))[0])


def _and_gates(plain: Network) -> tuple[dict[tuple[int, int], int], list[int]]:
    """The literal of the AND of each pair of operands, and the literal that each node became."""
    inputs = len(plain.inputs)
    image = list(range(0, 2 * inputs + 2, 2))
    gates: dict[tuple[int, int], int] = {}

    def both(first: int, second: int) -> int:
        pair = (first, second) if first > second else (second, first)
        return gates.setdefault(pair, 2 * (inputs + 1 + len(gates)))

    xor_kind = int(Kind.XOR)  # reading a member of an enum is slow
    or_kind = int(Kind.OR)
    for _, kind, written in plain.gates.rows():
        negated = kind == or_kind
        operands = [image[operand >> 1] ^ operand & 1 ^ negated for operand in written]
        if kind == xor_kind:
            image.append(both(both(*operands) ^ 1, both(operands[0] ^ 1, operands[1] ^ 1) ^ 1))
        else:
            image.append((both(*operands) if len(operands) == 2 else balanced(both, operands)) ^ negated)
        limits.require_at_most(len(gates), limits.GATES, "AND gates")
    return gates, image


def write_aiger(network: Network, is_binary: bool) -> Written:
    plain = plain_gates(network)
    names = _WrittenNames(plain, _AIGER_SYNTAX)
    inputs = len(network.inputs)
    gates, image = _and_gates(plain)
    header = f"{'aig' if is_binary else 'aag'} {inputs + len(gates)} {inputs} 0 {len(names.outputs)} {len(gates)}"
    ports = [*(() if is_binary else image[1 : inputs + 1]), *(image_of(each, image) for each in names.outputs.values())]
    if is_binary:
        left, right = np.fromiter(chain.from_iterable(gates), np.int32).reshape(-1, 2).T
        own = np.fromiter(gates.values(), np.int32)
        body = _seven_bits(np.column_stack([own - left, left - right]).ravel())
    else:
        body = "".join(f"{own} {left} {right}\n" for (left, right), own in gates.items()).encode()
    symbols = (
        f"{kind}{at} {name}\n"
        for kind, each in (("i", names.inputs), ("o", names.outputs))
        for at, name in enumerate(each)
    )
    head = "".join(f"{line}\n" for line in (header, *ports))
    return Written(head.encode() + body + "".join(symbols).encode(), names.notes)


def _seven_bits(numbers: NDArray[np.int32]) -> bytes:
    """Each number from its lowest seven bits on, with the eighth bit set in all its bytes but the last."""
    rests = numbers[:, None] >> np.arange(0, 32, 7, dtype=np.int32)
    is_written = rests > 0
    is_written[:, 0] = True
    digits = (rests & 0x7F).astype(np.uint8)
    digits[rests > 0x7F] |= 0x80
    return digits[is_written].tobytes()
