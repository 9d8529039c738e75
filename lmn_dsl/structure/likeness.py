"""Groups outputs that are one function, up to renaming and negating inputs and negating the output (NPN equivalence).

`labelling` proposes how the inputs correspond. Equal truth tables prove it for a narrow output. For a wide one, the
proof is a miter that simplifies to a constant, or that the SAT solver shows to be one. `slices` then matches some that
are built of different gates. So every group is right, but two wide outputs may be alike and still stand apart.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine.cones import Cone, NetlistCone, TableCone
from ..engine.netlist import Netlist
from ..network.gates import Network
from ..network.merging import merge_like_gates
from .labelling import Literals, canonical_literals, gate_refinement, table_refinement
from .renaming import Groups, Labelled, Renaming, as_declared, composed, gates_of, miter_of, renaming_between
from .sat import find_row
from .slices import like_slices

_TABLE_INPUTS = 12
_BATCH_SIZE = 1 << 16  # the total size of the cones that are coloured at once
_MOST_COLOURED = 1 << 20  # the total size of similar cones. Past it, colouring would take longer than analysing
_PROOF_WORK = 10**8


class OutputGroup(NamedTuple):
    """Outputs that are proved to be one function, up to renaming and negation.

    Attributes
    ----------
    members : mapping from str to Renaming
        The outputs in order, each with how it is made from the first.
    first_value : bool
        The value of the first output where all inputs are 0.

    Examples
    --------
    >>> f = lmn.parse("input a, b, c  output f = a & b  output g = b | c  output h = ~a")
    >>> [(list(group.members), group.kind) for group in lmn.analyze(f, only="structure").groups]
    [(['f', 'g'], 'logic'), (['h'], 'wire')]
    """

    members: Mapping[str, Renaming]
    first_value: bool

    @property
    def first(self) -> str:
        """The output that stands for the group."""
        return next(iter(self.members))

    @property
    def kind(self) -> str:
        """One of "constant", "wire" (an input or its negation) and "logic"."""
        return {0: "constant", 1: "wire"}.get(len(self.members[self.first].inputs), "logic")


def rivals(cones: Mapping[str, Cone]) -> list[list[str]]:
    """Sets of outputs, the largest gates first, such that no group would reach from one into another."""
    by_width: dict[int, list[str]] = defaultdict(list)
    for name, cone in cones.items():
        by_width[max(len(cone.inputs), _TABLE_INPUTS)].append(name)  # a table may show that fewer inputs matter
    return sorted(by_width.values(), key=lambda names: -sum(cones[name].size for name in names))


def group_outputs(cones: Mapping[str, Cone]) -> Groups:
    """Every output is in one group."""
    labelled = dict(_label_all(cones))
    firsts: dict[Hashable, str] = {}
    groups: Groups = {}
    for name in cones:
        checkpoint()
        own = labelled[name]
        first = firsts.setdefault(own.key, name)
        is_negated = None if first == name else _proved_negation(labelled[first], own)
        if is_negated is None:
            groups[name] = {name: renaming_between(own, own, False)}
        else:
            groups[first][name] = renaming_between(labelled[first], own, is_negated)
    places = {name: place for place, name in enumerate(cones)}
    wide = {name: cones[name] for name in groups if len(cones[name].inputs) > _TABLE_INPUTS}
    for similar in _sharing(wide, lambda cone: len(cone.inputs)):
        for first, name, renaming in like_slices(similar):
            moved = {member: composed(renaming, each) for member, each in groups.pop(name).items()}
            groups[first] = dict(sorted((groups[first] | moved).items(), key=lambda item: places[item[0]]))
    return groups


def _label_all(cones: Mapping[str, Cone]) -> Iterator[tuple[str, Labelled]]:
    """Only outputs of one shape can be matched, so an output that is alone with its shape is spared the work."""
    tables = {
        name: TableCone(cone.table(), cone.inputs)  # which drops the inputs that it ignores
        for name, cone in cones.items()
        if len(cone.inputs) <= min(_TABLE_INPUTS, cone.allowance.table_inputs)
    }
    for name, cone in {**cones, **tables}.items():
        yield name, as_declared(cone, name)  # until a later label replaces it
    for alike in _sharing(tables, lambda cone: len(cone.inputs)):
        yield from _in_batches(alike, _label_tables)
    wide = {name: cone for name, cone in cones.items() if name not in tables and cone.subcircuit is not None}
    # Merging a gate into another takes away one gate and one wire.
    for similar in _sharing(wide, lambda cone: (len(cone.inputs), cone.size - gates_of(cone).netlist.gate_count)):
        if sum(cone.size for cone in similar.values()) > _MOST_COLOURED:
            yield from ((name, _as_written(cone)) for name, cone in similar.items())
            continue
        merged = {name: _merged(cone) for name, cone in similar.items()}
        for alike in _sharing(merged, lambda cone: cone.size):
            yield from _in_batches(alike, _label_gates)


def _sharing(cones: Mapping[str, Cone], shape: Callable[[Cone], Hashable]) -> list[dict[str, Cone]]:
    """Each set of two or more with the same shape."""
    by_shape: dict[Hashable, dict[str, Cone]] = defaultdict(dict)
    for name, cone in cones.items():
        by_shape[shape(cone)][name] = cone
    return [alike for alike in by_shape.values() if len(alike) > 1]


def _in_batches(
    cones: Mapping[str, Cone], label: Callable[[list[Cone]], Iterator[Labelled]]
) -> Iterator[tuple[str, Labelled]]:
    batch_size = 1 + _BATCH_SIZE // next(iter(cones.values())).size
    waiting = iter(cones.items())
    while batch := dict(islice(waiting, batch_size)):
        yield from zip(batch, label(list(batch.values())), strict=True)


def _merged(cone: Cone) -> Cone:
    """With each tree of like gates as one gate, since a netlist brackets a wide AND in any way."""
    checkpoint()
    netlist, roots, _ = gates_of(cone)
    gates = netlist.gates(2 * np.arange(len(netlist.kinds), dtype=np.int32), netlist.inputs)
    network = merge_like_gates(Network(cone.inputs, gates, {}, {"": int(roots[0])}))
    return NetlistCone(Netlist.of(network.gates).cone(roots), cone.inputs)


def _as_written(cone: Cone) -> Labelled:
    """Its key is shared by copies with the same gates in the same order."""
    netlist = gates_of(cone).netlist
    return as_declared(cone, (zlib.crc32(netlist.operands.tobytes()), netlist.inputs))


def _label_tables(cones: list[Cone]) -> Iterator[Labelled]:
    """The key is the lesser of two tables in canonical order: the function's, and its negation's."""
    inputs = len(cones[0].inputs)
    words = np.stack([cone.table() for cone in cones])
    tables = np.unpackbits(words.view(np.uint8), axis=1, count=1 << inputs, bitorder="little").view(np.bool_)
    both = np.concatenate([tables, ~tables])
    literals, _ = canonical_literals(table_refinement(both), len(both), inputs)
    keys = [table.tobytes() for table in _reordered(both, literals)]
    for number, cone in enumerate(cones):
        lesser = min(number, number + len(cones), key=keys.__getitem__)
        yield Labelled(cone, literals[lesser], keys[lesser], lesser != number)


def _reordered(tables: NDArray[np.bool_], literals: Literals) -> NDArray[np.bool_]:
    """Each table as a function of its literals."""
    bits = 1 << (literals >> 1)
    rows = (bits * (literals & 1)).sum(axis=1, keepdims=True)
    for bit in bits.T:
        rows = np.hstack([rows, rows ^ bit[:, None]])
    return np.take_along_axis(tables, rows, axis=1)


def _label_gates(cones: list[Cone]) -> Iterator[Labelled]:
    inputs = len(cones[0].inputs)
    literals, hashes = canonical_literals(gate_refinement(list(map(gates_of, cones))), len(cones), inputs)
    for cone, own_literals, own_hash in zip(cones, literals, hashes.tolist(), strict=True):
        yield Labelled(cone, own_literals, (inputs, own_hash), None)


def _proved_negation(first: Labelled, other: Labelled) -> bool | None:
    """With their literals lined up, whether one is the other's negation or its equal. None if neither is proved."""
    if first.is_negated is not None:
        return first.is_negated != other.is_negated
    difference = miter_of(first, other)
    value = bool(NetlistCone(difference, first.cone.inputs).first_value())
    if not difference.netlist.inputs:
        return value
    verdict = find_row(difference, not value, Meter(_PROOF_WORK))
    return value if verdict.is_settled and verdict.row is None else None
