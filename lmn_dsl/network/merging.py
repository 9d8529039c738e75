"""Merges a gate into the like gate above it, which is how a restricted circuit loses layers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from .gates import Gates, Kind, Network

# The kind that a gate must have to merge into one of the given kind, when it is read plain and when negated.
_MERGES_INTO = {Kind.AND: (Kind.AND, Kind.OR), Kind.OR: (Kind.OR, Kind.AND), Kind.XOR: (Kind.XOR, None)}


def _merging_gates(gates: Gates, readers: list[int]) -> list[int]:
    """The gates that are read and have an operand to merge, in order."""
    like_kinds = np.full((max(Kind) + 1, 2), -1)
    for kind, both in _MERGES_INTO.items():
        like_kinds[kind] = [-1 if each is None else each for each in both]
    counts = np.array(readers)
    outer = np.repeat(np.arange(len(counts)), np.diff(gates.starts))
    inner, negated = np.divmod(gates.operands, 2)
    is_like = gates.kinds[inner] == like_kinds[gates.kinds[outer], negated]
    return list(dict.fromkeys(outer[is_like & (counts[inner] == 1) & (counts[outer] > 0)].tolist()))


def merge_like_gates(network: Network) -> Network:
    """Merges gates that have one reader and no name, leaving them in place, unread. Returns `network` if none."""
    readers = network.count_readers()
    for literal in network.wires.values():
        readers[literal >> 1] += 2
    merging = _merging_gates(network.gates, readers)
    if not merging:
        return network
    kinds = network.gates.kinds.tolist()
    operands_of: list[Sequence[int]] = [()] * network.first_gate
    operands_of += (operands for _, _, operands in network.gates.rows())
    merged = set()
    for node in reversed(merging):
        if node in merged:
            continue
        like_kinds = _MERGES_INTO[kinds[node]]
        pending = list(reversed(operands_of[node]))
        operands = []
        while pending:
            literal = pending.pop()
            inner, negated = divmod(literal, 2)
            if readers[inner] == 1 and kinds[inner] == like_kinds[negated]:
                merged.add(inner)
                pending += [operand ^ negated for operand in reversed(operands_of[inner])]
            else:
                operands.append(literal)
        operands_of[node] = operands
    starts = np.cumsum([0, *map(len, operands_of)], dtype=np.int32)
    all_operands = np.fromiter(chain.from_iterable(operands_of), np.int32, starts[-1])
    return replace(network, gates=replace(network.gates, starts=starts, operands=all_operands))
