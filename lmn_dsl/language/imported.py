"""An imported file as a value, and how a call's arguments are connected to its inputs."""

from collections.abc import Callable, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

from ..base.text import listed, quoted
from ..network.builder import NetworkBuilder
from ..network.gates import Network
from ..network.instances import add_instance
from .diagnostics import Mistake
from .session import Session
from .syntax import Call, Name
from .values import Items, Routine, Value, Wire, as_literal, as_literals, named_elements

_STEPS_TO_COPY_A_GATE = 4


class InputFamily(NamedTuple):
    """The inputs that one name stands for after `input ... for`."""

    name: str
    elements: Set[str]


class BuiltFile(NamedTuple):
    network: Network
    families: Mapping[int, InputFamily]  # each under the number of inputs that earlier names declare


class ImportedFile(Routine):
    """A call copies its gates. `member` gives what a `.circ` file declares, and is None for a netlist."""

    __slots__ = ("_builder", "_file", "_name", "_results", "_session", "description", "member")

    def __init__(
        self,
        session: Session,
        builder: NetworkBuilder,
        name: str,
        file: BuiltFile,
        member: Callable[[Name], Value] | None,
    ) -> None:
        self.description = f"the imported file {quoted(name)}"
        self.member = member
        self._name = name
        self._session = session
        self._builder = builder
        self._file = file
        self._results: dict[tuple[int, ...], Value] = {}

    def apply(self, arguments: tuple[Value, ...], call: Call) -> Value:
        network = self._file.network
        self._session.place = call
        if not network.outputs:
            raise Mistake(f"{self.description} has no output; call one of its defs, as in {self._name}.f(x)")
        given = [as_literals([argument], place) for argument, place in zip(arguments, call.arguments, strict=True)]
        count = sum(map(len, given))
        if count != len(network.inputs):
            raise Mistake(
                f"{self.description} takes one wire for each of its {len(network.inputs):,} inputs "
                f"({listed(network.inputs, 4)}), but is given {count:,}"
            )
        self._session.spend(count)
        literals = self._connected(arguments, given)
        if literals not in self._results:
            self._session.spend(_STEPS_TO_COPY_A_GATE * len(network.gates) + len(network.outputs))
            outputs = [Wire(literal) for literal in add_instance(network, self._builder, literals)]
            self._results[literals] = outputs[0] if len(outputs) == 1 else Items.of(outputs)
        return self._results[literals]

    def _connected(self, arguments: Sequence[Value], given: Sequence[list[int]]) -> tuple[int, ...]:
        """The literal for each input, from the arguments and the literals of each.

        A list that stands in the place of a family, and has its indices, is connected index by index. The other wires
        go to the other inputs in order.
        """
        inputs = self._file.network.inputs
        as_listed = tuple(chain.from_iterable(given))
        by_name: dict[str, Value] = {}
        others: list[int] = []
        for argument, literals in zip(arguments, given, strict=True):
            family = self._file.families.get(len(by_name) + len(others))
            elements = dict(named_elements(family.name, argument)) if family else {}
            if family and elements.keys() == family.elements:
                by_name |= elements
            else:
                others += literals
        if not by_name:
            return as_listed

        unnamed = iter(others)
        connected = tuple(as_literal(by_name[name]) if name in by_name else next(unnamed) for name in inputs)
        if connected != as_listed:
            order = f"the order of its inputs ({listed(inputs, 4)})"
            self._session.notes[f"lists are connected to {quoted(self._name)} by index, and not in {order}"] = None
        return connected
