"""The cubes of a PLA of type fr, as examples."""

import re

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import ArgumentError, ReadError
from ...base.lookup import look_up
from ...base.source import Source
from ...base.text import listed
from ...engine.bits import Bytes
from ...formats.cubes import EITHER, ONE
from ...formats.pla import parse_pla
from .cells import Cells

_LISTS_BOTH_SETS = re.compile(r"\.type[^\S\n]+fd?r\b", re.IGNORECASE)


def pla_holds_examples(source: Source) -> bool:
    """Whether its type is fr or fdr, without reading its cubes."""
    for match in _LISTS_BOTH_SETS.finditer(source.text):
        line_start = source.text.rfind("\n", 0, match.start()) + 1
        if not source.text[line_start : match.start()].strip():
            return True
    return False


def read_pla_rows(source: Source, label: str | None, needs_label: bool) -> Cells:
    cover = parse_pla(source)
    rows = cover.cubes
    offsets = cover.offsets
    names = cover.inputs
    if needs_label:
        if cover.type not in ("fr", "fdr"):
            raise ReadError(f"{source.name}: a PLA of type {cover.type} is a circuit; examples need `.type fr`")
        if label is None and len(cover.outputs) != 1:
            raise ArgumentError(f"{source.name} has the outputs {listed(cover.outputs)}; name one as the label")
        label = cover.outputs[0] if label is None else label
        marks = cover.marks[:, look_up(label, {name: at for at, name in enumerate(cover.outputs)}, "output")]
        is_known = marks <= ONE
        names = (*names, label)
        rows = np.column_stack([rows, marks])[is_known]
        offsets = offsets[is_known]
    if not len(rows):
        raise ReadError(f"{source.name}: there are no examples here")
    free_counts = (rows == EITHER).sum(axis=1)
    if free_counts.any():
        if not needs_label:
            message = "this cube stands for several rows, so predictions would not line up with the file"
            raise source.error(offsets[free_counts.argmax()], message)
        rows, cubes = _expand(rows, free_counts)
        offsets = offsets[cubes]

    def locate(row: int, column: int) -> tuple[str, str]:
        return f"{source.name}:{source.line_of(offsets[row])}", str(rows[row, column])

    return Cells(
        source.name,
        names,
        cover.has_input_names,
        rows,
        locate,
        len(cover.inputs) if needs_label else None,
        is_label_apart=True,
    )


def _expand(cubes: Bytes, free_counts: NDArray[np.int64]) -> tuple[Bytes, NDArray[np.intp]]:
    """Every row of the cubes, once where they overlap, and the cube that each came from."""
    sizes = np.exp2(np.minimum(free_counts, 64))
    limits.require_at_most(int(sizes.sum()) * cubes.shape[1], limits.FILE_BYTES, "values in the cubes' rows")
    owners = np.repeat(np.arange(len(cubes)), sizes.astype(np.int64))
    numbers = np.arange(len(owners)) - np.searchsorted(owners, owners)  # of each row within its cube
    rows = cubes[owners]
    for column in rows.T:
        is_free = column == EITHER
        column[is_free] = numbers[is_free] & 1
        numbers[is_free] >>= 1
    firsts = np.sort(np.unique(rows, axis=0, return_index=True)[1])
    return rows[firsts], owners[firsts]
