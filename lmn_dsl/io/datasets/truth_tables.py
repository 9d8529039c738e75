"""A complete truth table, as CSV or the like, is a function: its inputs come first, and then its outputs."""

from typing import NamedTuple

import numpy as np

from ...base import limits
from ...base.errors import ReadError
from ...base.text import listed, quoted
from ...engine.bits import Bytes
from ...formats.truth import network_of_tables
from ...network.gates import Network
from .cells import EMPTY, Cells

TAKES_EXAMPLES = "Give examples to `lmndsl learn`, or to `load_examples` in Python"


class CompleteTable(NamedTuple):
    inputs: list[str]
    outputs: dict[str, Bytes]  # the value in each row, where input i is bit i of the row's number

    def network(self) -> Network:
        limits.require_at_most(len(self.inputs), limits.TRUTH_FILE_INPUTS, "inputs in a file of a truth table")
        tables = {
            name: int.from_bytes(np.packbits(values, bitorder="little").tobytes(), "little")
            for name, values in self.outputs.items()
        }
        return network_of_tables(self.inputs, tables)


def read_table(cells: Cells) -> Network:
    table = complete_table(cells)
    if isinstance(table, str):
        raise ReadError(
            f"{cells.file} holds examples, not a circuit or a complete truth table: {table}. {TAKES_EXAMPLES}"
        )
    return table.network()


def complete_table(cells: Cells) -> CompleteTable | str:
    """The table, or why these cells are none. The number of rows says how many of the columns are inputs."""
    rows = len(cells.codes)
    count = rows.bit_length() - 1
    inputs = cells.columns[:count]
    outputs = cells.columns[count:]
    marked = None if cells.first_output is None else sum(at < cells.first_output for at in cells.columns)
    is_lone_example = rows == 1 and len(outputs) > 1 and marked != 0
    if rows != 1 << count or not outputs or is_lone_example or (marked or 0) > count:
        wanted = marked or len(cells.columns) - 1
        return f"it has {rows:,} rows, and a table of {wanted:,} inputs has each of 2^{wanted} once"
    for column in cells.columns:
        if cells.codes[:, column].max() >= EMPTY:
            return cells.describe(int((cells.codes[:, column] >= EMPTY).argmax()), column)
    bits, is_signed = cells.bits(inputs)
    numbers = np.zeros(rows, np.int64)
    for place, byte in enumerate(np.packbits(bits, axis=1, bitorder="little").T):
        numbers |= byte.astype(np.int64) << 8 * place
    if np.bincount(numbers).max() > 1:
        return f"its {rows:,} rows do not give each assignment to {listed([cells.names[at] for at in inputs])} once"
    values = np.empty((rows, len(outputs)), np.uint8)
    values[numbers] = cells.bits(outputs, signed_if_unclear=is_signed)[0]
    if len(outputs) > 1 and marked != count and values[:, 0].min() == values[:, 0].max():
        return (
            f"{quoted(cells.names[outputs[0]])} never changes, so it may be an input whose other rows are missing "
            "(if it is an output, put an empty column before it)"
        )
    return CompleteTable(
        [cells.names[at] for at in inputs], {cells.names[at]: each for at, each in zip(outputs, values.T, strict=True)}
    )
