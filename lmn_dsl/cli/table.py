"""`lmndsl table`."""

import json
import sys
from collections.abc import Iterator, Mapping

import click
import numpy as np

from ..engine.bits import Bytes
from ..functions.protocol import TruthTable
from ..report.rows import bit_lines, csv_header
from .notes import note_idle, print_notes
from .options import Job, circuit_command, print_json

_VALUES_PER_CHUNK = 1 << 21


@click.command("table")
@circuit_command
@click.option("--cone", is_flag=True, help="Leave out the inputs that the outputs do not read.")
def table_command(job: Job, cone: bool) -> None:
    """Print the truth table, as CSV. The first input changes fastest.

    \b
    Example:
      lmndsl table examples/adder.circ --output 's[1]' --cone
    """
    note_idle("--seed", since="nothing is drawn at random")
    circuit = job.circuit.cone() if cone else job.circuit
    tables = circuit.truth_tables()
    print_notes(*job.circuit.notes)
    if job.as_json:
        print_json({"inputs": circuit.inputs}, "outputs", _json_pieces(tables))
        return
    first = tables[circuit.outputs[0]]
    could_be_input = len(tables) > 1 and first.count() in (0, len(first))  # of a larger table, which was cut in half
    sys.stdout.write(csv_header(circuit.inputs, circuit.outputs, marks_outputs=could_be_input))
    inputs = len(circuit.inputs)
    for rows in _chunks(1 << inputs, inputs + len(tables)):
        # A row's inputs are the bits of its number.
        number_bytes = np.arange(rows.start, rows.stop, dtype="<u4").view(np.uint8).reshape(-1, 4)
        input_columns = np.unpackbits(number_bytes, axis=1, count=inputs, bitorder="little")
        output_columns = [_values(table, rows) for table in tables.values()]
        sys.stdout.write(bit_lines(np.column_stack([input_columns, *output_columns])))


def _chunks(rows: int, width: int) -> Iterator[range]:
    """Runs of rows, each of which starts at a whole byte of a packed table."""
    step = 8 * max(_VALUES_PER_CHUNK // (8 * width), 1)
    return (range(first, min(first + step, rows)) for first in range(0, rows, step))


def _values(table: TruthTable, rows: range) -> Bytes:
    return np.unpackbits(table.packed[rows.start // 8 :], count=len(rows), bitorder="little")


def _json_pieces(tables: Mapping[str, TruthTable]) -> Iterator[str]:
    for number, (name, table) in enumerate(tables.items()):
        yield ", " if number else "{"
        yield f'{json.dumps(name)}: "'
        for rows in _chunks(len(table), 1):
            digits = _values(table, rows) + ord("0")
            yield digits.tobytes().decode()
        yield '"'
    yield "}"
