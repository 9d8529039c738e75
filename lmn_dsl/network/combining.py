"""The operators ~ & | ^ on whole networks."""

from collections.abc import Sequence

from ..base.errors import ArgumentError
from ..base.names import FreshNames
from ..base.text import listed
from .expressions import Expression, applied, as_wire, gate_expression, network_of
from .gates import Kind, Network


def negated(network: Network) -> Network:
    outputs = {name: ~wire for name, wire in _outputs(network).items()}
    return _with_outputs(outputs, network.inputs)


def combined(kind: Kind, left: Network, right: Network | int) -> Network:
    """Inputs are matched by name, and so are several outputs. A lone output goes with each of the other's."""
    first = _outputs(left)
    if isinstance(right, Network):
        second = _outputs(right)
        inputs = tuple(dict.fromkeys((*left.inputs, *right.inputs)))
    else:
        second = dict.fromkeys(first, as_wire(right))
        inputs = left.inputs
    if first.keys() != second.keys():
        if len(first) == len(second) == 1:
            first, second = ({"f": wire} for wire in (*first.values(), *second.values()))
        elif len(first) == 1:
            first = dict.fromkeys(second, *first.values())
        elif len(second) == 1:
            second = dict.fromkeys(first, *second.values())
        else:
            raise ArgumentError(
                f"several outputs combine only if they have the same names, not {listed(list(first), 4)} "
                f"beside {listed(list(second), 4)}; to match them by position, call both on the same wires"
            )
    return _with_outputs({name: gate_expression(kind, (first[name], second[name])) for name in first}, inputs)


def _outputs(network: Network) -> dict[str, Expression]:
    network.require_driven()
    inputs = tuple(Expression(input_name=name) for name in network.inputs)
    return dict(zip(network.outputs, applied(network, inputs), strict=True))


def _with_outputs(outputs: dict[str, Expression], inputs: Sequence[str]) -> Network:
    """An output that has an input's name gets a suffix, since it is now another function."""
    taken = set(inputs)
    fresh = FreshNames((*inputs, *outputs))
    return network_of({fresh.claim(name) if name in taken else name: wire for name, wire in outputs.items()}, inputs)
