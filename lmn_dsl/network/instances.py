"""Copies one network into another that is being built."""

from collections.abc import Sequence

from .builder import NetworkBuilder
from .gates import FALSE, Network, image_of


def add_instance(network: Network, builder: NetworkBuilder, inputs: Sequence[int]) -> list[int]:
    """Adds the gates that the outputs read, with these literals as the inputs. Returns the outputs' literals."""
    readers = network.count_readers()
    image = [FALSE, *inputs]
    for node, gate in network.numbered_gates():
        if readers[node]:
            operands = [image_of(operand, image) for operand in gate.operands]
            image.append(builder.append(gate.kind, operands, gate.rule, gate.table))
        else:
            image.append(FALSE)
    return [image_of(literal, image) for literal in network.outputs.values()]
