"""Reads and writes `.truth` files: one line for each output, whose rightmost character is row 0."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..base import limits
from ..base.names import element_name, input_names
from ..base.source import Source
from ..base.text import quoted
from ..engine.bits import unpack_row
from ..engine.compiled import CompiledNetwork
from ..engine.evaluator import Evaluator
from ..network.builder import NetworkBuilder
from ..network.gates import Network
from .recognition import format_hint
from .signals import assemble

_NOT_BINARY = re.compile("[^01]")
_NOT_HEX = re.compile("[^0-9a-fA-F]")


def read_truth(source: Source, *, all_hex: bool = False) -> Network:
    """A table with no 0x is binary, or with `all_hex` is hex, as ABC writes it."""
    tables: list[int] = []
    rows = 0
    for line in source.lines():
        text, at = line[1].rstrip(), line.start(1)
        prefix = 2 if text[:2].lower() == "0x" else 0
        is_hex = all_hex or prefix > 0
        digits = text[prefix:]
        _require_digits(source, digits, at + prefix, is_hex)
        length = len(digits) * (4 if is_hex else 1)
        if length.bit_count() != 1 or (tables and length != rows):
            wanted = f"{rows:,} rows, as the first has" if tables else "a power of two rows"
            raise source.error(at, f"this table has {length:,} rows, and needs {wanted}")
        rows = length
        limits.require_at_most(rows.bit_length() - 1, limits.TRUTH_FILE_INPUTS, "inputs in a .truth file")
        limits.require_at_most(len(tables) + 1, limits.OUTPUTS, "outputs")
        tables.append(int(digits, 16 if is_hex else 2))
    if not tables:
        raise source.error(0, "there is no truth table in this file")
    inputs = rows.bit_length() - 1
    notes = []
    if len(tables) == 1 and not is_hex:  # ABC's write_truth writes one table, and its hex may have only 0s and 1s
        notes.append(
            f"the table was read as binary; if it is hex, as ABC writes it, it has {inputs + 2} inputs "
            f"and needs {format_hint('hex')}"
        )
    names = ["f"] if len(tables) == 1 else [element_name("y", at) for at in range(len(tables))]
    return network_of_tables(input_names(None, inputs), dict(zip(names, tables, strict=True)), notes)


def _require_digits(source: Source, digits: str, at: int, is_hex: bool) -> None:
    wrong = (_NOT_HEX if is_hex else _NOT_BINARY).search(digits)
    if not wrong:
        return
    if is_hex:
        message = f"found {quoted(wrong[0])}, which is not a hex digit"
    else:
        message = f"found {quoted(wrong[0])}, but a table is written in binary, or in hex after 0x"
        if not _NOT_HEX.search(digits):
            message += f"; for hex with no 0x, as ABC writes it, use {format_hint('hex')}"
    raise source.error(at + wrong.start(), message)


def network_of_tables(inputs: Sequence[str], tables: Mapping[str, int], notes: Sequence[str] = ()) -> Network:
    builder = NetworkBuilder(inputs)
    outputs = [(name, builder.lookup(builder.first_inputs, table)) for name, table in tables.items()]
    return assemble(builder, {}, outputs, notes)


def write_truth(network: Network) -> bytes:
    inputs = len(network.inputs)
    limits.require_at_most(inputs, limits.TRUTH_FILE_INPUTS, "inputs in a .truth file")
    limits.require_at_most(len(network.outputs) << inputs, limits.FILE_BYTES, "bytes in a file")
    subcircuit = CompiledNetwork(network).simplified_cone(list(network.outputs.values()))
    tables = Evaluator(subcircuit, subcircuit.input_positions).tabulate(inputs)
    rows = (unpack_row(table, 1 << inputs)[::-1] + np.uint8(ord("0")) for table in tables)
    return b"".join(row.tobytes() + b"\n" for row in rows)
