"""Lines up the inputs of two outputs, to prove that they are alike and to say how."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.cones import Cone
from ..engine.netlist import Subcircuit, miter
from .labelling import Literals


class Renaming(NamedTuple):
    """How an output is made from the first of its group.

    Attributes
    ----------
    inputs : mapping from str to str
        For each input of the first output, the input that takes its place. One that it ignores may be left out.
    negated_inputs : frozenset of str
        The inputs of the first output whose replacements are negated.
    is_negated : bool
        Whether the result is then negated.

    Examples
    --------
    >>> f = lmn.parse("input a, b, c  output f = a & b  output g = ~c | ~b")
    >>> lmn.analyze(f, only="structure").groups[0].members["g"].is_negated
    True
    """

    inputs: Mapping[str, str]
    negated_inputs: frozenset[str]
    is_negated: bool


Groups = dict[str, dict[str, Renaming]]  # for the first output of each group, all its members in order


class Labelled(NamedTuple):
    cone: Cone
    literals: Literals
    key: Hashable  # shared by those that may be alike
    is_negated: bool | None  # whether the key is the table of its negation. None if the key is only a hash


def as_declared(cone: Cone, key: Hashable) -> Labelled:
    return Labelled(cone, 2 * np.arange(len(cone.inputs)), key, None)


def gates_of(cone: Cone) -> Subcircuit:
    assert cone.subcircuit is not None
    return cone.subcircuit


def miter_of(first: Labelled, other: Labelled) -> Subcircuit:
    return miter(len(first.literals), _over_literals(first), _over_literals(other))


def _over_literals(labelled: Labelled) -> tuple[Subcircuit, NDArray[np.int32]]:
    """A side of a miter, whose input i is the output's literal i."""
    subcircuit = gates_of(labelled.cone)
    netlist = subcircuit.netlist
    flips = np.zeros(len(netlist.kinds), np.int32)
    flips[1 + (labelled.literals >> 1)] = labelled.literals & 1
    flipped = netlist._replace(operands=netlist.operands ^ flips[netlist.operands >> 1])
    return subcircuit._replace(netlist=flipped), np.argsort(labelled.literals).astype(np.int32)


def renaming_between(first: Labelled, other: Labelled, is_negated: bool) -> Renaming:
    pairs = sorted(zip(first.literals.tolist(), other.literals.tolist(), strict=True))
    inputs = {first.cone.inputs[old >> 1]: other.cone.inputs[new >> 1] for old, new in pairs}
    negated = frozenset(first.cone.inputs[old >> 1] for old, new in pairs if (old ^ new) & 1)
    return Renaming(inputs, negated, is_negated)


def composed(first: Renaming, second: Renaming) -> Renaming:
    inputs = {old: second.inputs[between] for old, between in first.inputs.items()}
    negated_later = {old for old, between in first.inputs.items() if between in second.negated_inputs}
    return Renaming(inputs, first.negated_inputs ^ negated_later, first.is_negated != second.is_negated)
