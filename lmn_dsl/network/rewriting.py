"""Rewrites threshold gates as adders, as is needed where the weights are too heavy for the kernels' 64 bits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .adding import LIMB_BITS, sum_digits
from .builder import NetworkBuilder
from .gates import FALSE, Count, Gates, Kind, image_of


def is_heavy(rule: Count) -> bool:
    return sum(rule.weights) >= 2**62


def with_adders(
    gates: Gates, is_rewritten: Callable[[Count], bool], limb_bits: int = LIMB_BITS
) -> tuple[Gates, NDArray[np.int32]]:
    """The rewritten gates, and the literal that each node became."""
    if not any(map(is_rewritten, gates.rules.values())):
        return gates, np.arange(0, 2 * len(gates.kinds), 2, dtype=np.int32)
    builder = NetworkBuilder(map(str, range(1, gates.first)))
    image = [FALSE, *builder.first_inputs]
    for node, kind, written in gates.rows():
        operands = [image_of(operand, image) for operand in written]
        rule = gates.rules.get(node)
        if rule and is_rewritten(rule):
            terms = list(zip(operands, rule.weights, strict=True))
            reached = _at_least(builder, terms, rule.low, limb_bits)
            passed = _at_least(builder, terms, rule.high + 1, limb_bits)
            image.append(builder.gate(Kind.AND, (reached, passed ^ 1)))
        else:
            image.append(builder.append(kind, operands, rule, gates.tables.get(node, 0)))
    return builder.finish({}, ()).gates, np.array(image, np.int32)


def _at_least(builder: NetworkBuilder, terms: list[tuple[int, int]], threshold: int, limb_bits: int) -> int:
    """The sum reaches the threshold where adding 2^width - threshold to it carries out of that width."""
    total = sum(weight for _, weight in terms)
    if not 0 < threshold <= total:
        return int(threshold <= 0)
    width = total.bit_length()
    return sum_digits(builder, terms, (1 << width) - threshold, range(width, width + 1), limb_bits)[0]
