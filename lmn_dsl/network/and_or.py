"""An AND/OR circuit as the theorems see it: negations pushed to the inputs, like gates merged, layers filled."""

from functools import cached_property
from typing import NamedTuple

from .gates import Kind, Network, image_of


class LayeredForm(NamedTuple):
    """Alternating layers of AND and OR over literals, in which every wire goes to the very next layer."""

    depth: int  # at least 2
    size: int  # all gates, the output's and those of one operand that fill gaps included
    bottom_fan_in: int


class AndOrView:
    """Methods take literals whose cones have no gates but AND and OR."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def unbuffered(self, literal: int) -> int:
        """The literal left after skipping AND and OR gates of one operand."""
        return image_of(literal, self._unbuffered)

    def acts_as(self, literal: int) -> Kind | None:
        """The kind of a literal's gate once its negation is pushed down, or None for an input or a constant."""
        if literal >> 1 < self._network.first_gate:
            return None
        kind = self._network.gate(literal >> 1).kind
        return (Kind.OR if kind == Kind.AND else Kind.AND) if literal & 1 else kind

    def layers(self, literal: int) -> int:
        return self._layers[literal >> 1]

    def merged_operands(self, literal: int) -> list[int]:
        """The distinct operands, in the order written, with like gates opened up. An input is its own operand."""
        kind, pending, seen, merged = self.acts_as(literal), [literal], set(), []
        while pending:
            if (literal := pending.pop()) in seen:
                continue
            seen.add(literal)
            if kind is None or self.acts_as(literal) != kind:
                merged.append(literal)
            else:
                pending += reversed(self._operands(literal))
        return merged

    def terms(self, literal: int) -> list[list[int]]:
        """The literals of each term of a DNF, or clause of a CNF."""
        return [self.merged_operands(term) for term in self.merged_operands(literal)]

    def layered_form(self, output: int) -> LayeredForm:
        """Each gate sits as low as its kind allows, and a signal that skips layers gets one chain of fillers."""
        depth, top_kind = max(self.layers(output), 2), self.acts_as(output)

        def layer_of(literal: int) -> int:
            if not (kind := self.acts_as(literal)):
                return 0
            height = self.layers(literal)
            return height + ((kind == top_kind) != ((depth - height) % 2 == 0))

        highest_reader, pending, bottom_fan_in = {output: depth + 1}, [output], 1
        while pending:
            gate = pending.pop()
            layer, operands = layer_of(gate), self.merged_operands(gate)
            if layer == 1:
                bottom_fan_in = max(bottom_fan_in, len(operands))
            for operand in operands:
                if operand not in highest_reader and self.acts_as(operand):
                    pending.append(operand)
                highest_reader[operand] = max(highest_reader.get(operand, 0), layer)
        size = sum(reader - 1 - layer_of(each) + bool(self.acts_as(each)) for each, reader in highest_reader.items())
        return LayeredForm(depth, size, bottom_fan_in)

    def _operands(self, literal: int) -> list[int]:
        return [self.unbuffered(each ^ literal & 1) for each in self._network.gate(literal >> 1).operands]

    @cached_property
    def _unbuffered(self) -> list[int]:
        literals = list(range(0, 2 * self._network.first_gate, 2))
        for node, (kind, operands, *_) in self._network.numbered_gates():
            is_buffer = kind in (Kind.AND, Kind.OR) and len(operands) == 1
            literals.append(image_of(operands[0], literals) if is_buffer else 2 * node)
        return literals

    @cached_property
    def _layers(self) -> list[int]:
        layers = [0] * self._network.first_gate
        for node, gate in self._network.numbered_gates():
            below = self._operands(2 * node)
            layers.append(max([layers[operand >> 1] + (self.acts_as(operand) != gate.kind) for operand in below]))
        return layers
