"""Multiplies gates out into polynomials, one after another. Only halves come in, so floats round nothing."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..base.threads import checkpoint
from ..network.gates import Kind
from .netlist import Indices
from .sets import members_of
from .terms import Reals, padded_rows

SparseSum = dict[int, float]  # the coefficient of each set, which is a mask


def signs_of_nodes(inputs: Iterable[int], gates: Iterable[tuple[int, int, Sequence[int]]]) -> dict[int, SparseSum]:
    """Each node's value as ±1. The nodes in `inputs` are a mask's bits, and a gate is its node, kind and operands."""
    signs: dict[int, SparseSum] = {0: {0: 1.0}}
    for bit, node in enumerate(inputs):
        signs[node] = {1 << bit: 1.0}
    for node, kind, operands in gates:
        checkpoint()
        signs[node] = _sign_of_gate(kind, operands, signs)
    return signs


def rows_and_weights(total: SparseSum) -> tuple[Indices, Reals]:
    """As `Terms.of_rows` takes them."""
    return padded_rows(list(map(members_of, total))), np.array(list(total.values()))


def add_to(total: SparseSum, addend: SparseSum, factor: float) -> SparseSum:
    """In place."""
    for mask, weight in addend.items():
        weight = total.get(mask, 0.0) + factor * weight
        if weight:
            total[mask] = weight
        else:
            total.pop(mask, None)
    return total


def product_of(factors: Sequence[SparseSum]) -> SparseSum:
    product = factors[0] if factors else {0: 1.0}
    for factor in factors[1:]:
        fewer, more = sorted((product, factor), key=len)
        product = {}
        for own, weight in fewer.items():
            addend = {own ^ mask: weight * each for mask, each in more.items()}
            product = add_to(product, addend, 1) if product else addend
    return product


def _sign_of_gate(kind: int, operands: Sequence[int], signs: Mapping[int, SparseSum]) -> SparseSum:
    """Of an AND, an XOR or a decision."""

    def scaled(literal: int, factor: float) -> SparseSum:
        signed = -factor if literal & 1 else factor
        return {mask: signed * weight for mask, weight in signs[literal >> 1].items()}

    if kind == Kind.AND:
        indicators = [add_to(scaled(literal, -0.5), {0: 0.5}, 1) for literal in operands]
        return add_to({0: 1.0}, product_of(indicators), -2)
    if kind == Kind.XOR:
        return product_of([scaled(literal, 1) for literal in operands])
    test, if_true, if_false = operands
    half_if_true = scaled(if_true, 0.5)
    mean = add_to(scaled(if_false, 0.5), half_if_true, 1)
    change = add_to(scaled(if_false, 0.5), half_if_true, -1)
    return add_to(mean, product_of([scaled(test, 1), change]), 1)
