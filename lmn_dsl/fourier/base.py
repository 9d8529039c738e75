"""What every spectrum answers, however it was obtained."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from ..arguments import probability, whole_number
from ..errors import ArgumentError
from ..evaluation.cones import Cone
from ..names import look_up
from ..quantity import Method, Quantity

ZERO = Quantity.exact(0.0)


class Term(NamedTuple):
    inputs: tuple[str, ...]
    coefficient: Quantity


class Spectrum(ABC):
    """The Fourier spectrum of one output. Subclasses see only the cone; all else has no weight."""

    def __init__(self, inputs: tuple[str, ...], cone: Cone) -> None:
        self._inputs, self._cone = inputs, cone

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._inputs

    @property
    def cone_inputs(self) -> tuple[str, ...]:
        """The inputs that the simplified output reads."""
        return self._cone.inputs

    @property
    @abstractmethod
    def method(self) -> Method: ...

    @property
    @abstractmethod
    def probability_true(self) -> Quantity: ...

    @property
    @abstractmethod
    def degree(self) -> Quantity: ...

    @property
    @abstractmethod
    def total_influence(self) -> Quantity: ...

    @property
    def level_weights(self) -> tuple[Quantity, ...]:
        """Entry k is the sum of the squared coefficients of the sets of k inputs, for k from 0 to n."""
        return (*self._cone_level_weights, *[ZERO] * (len(self._inputs) - len(self._cone.inputs)))

    @property
    def influences(self) -> Mapping[str, Quantity]:
        """For each input, the probability that flipping it flips the output."""
        return self._influences

    def coefficient(self, inputs: str | Iterable[str]) -> Quantity:
        """The coefficient of a set of inputs, given by name."""
        names = list(inputs) if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]
        positions = [look_up(name, self._cone_positions, "input") for name in names]
        if len(set(names)) < len(names):
            raise ArgumentError("a coefficient belongs to a set of inputs, so no name may be repeated")
        return ZERO if -1 in positions else self._coefficient(positions)

    def weight_above(self, degree: int) -> Quantity:
        """The weight of all levels above `degree`: the squared error of the best polynomial of that degree."""
        return self._weight_above(degree) if whole_number("degree", degree) < len(self._cone.inputs) else ZERO

    def concentration_degree(self, epsilon: float = 0.1) -> Quantity:
        """The least degree that leaves at most `epsilon` of the weight above it."""
        return self._concentration_degree(probability("epsilon", epsilon))

    def noise_sensitivity(self, delta: float) -> Quantity:
        """The probability that the output changes when each input flips with probability `delta`."""
        return self._noise_sensitivity(probability("delta", delta))

    def largest_coefficients(self, count: int = 10) -> tuple[Term, ...]:
        """Up to `count` non-zero coefficients, by magnitude and then by degree. Needs an exact spectrum."""
        return self._largest_coefficients(whole_number("count", count))

    def __repr__(self) -> str:
        return f"<Spectrum: {self.method}, over {len(self._cone.inputs):,} inputs>"

    @cached_property
    def _cone_positions(self) -> dict[str, int]:
        return dict.fromkeys(self._inputs, -1) | {name: at for at, name in enumerate(self._cone.inputs)}

    @cached_property
    def _influences(self) -> Mapping[str, Quantity]:
        in_cone = dict(zip(self._cone.inputs, self._cone_influences(), strict=True))
        return MappingProxyType(dict.fromkeys(self._inputs, ZERO) | in_cone)

    @property
    @abstractmethod
    def _cone_level_weights(self) -> Sequence[Quantity]: ...

    @abstractmethod
    def _cone_influences(self) -> Sequence[Quantity]: ...

    @abstractmethod
    def _coefficient(self, positions: list[int]) -> Quantity: ...

    @abstractmethod
    def _weight_above(self, degree: int) -> Quantity: ...

    @abstractmethod
    def _concentration_degree(self, epsilon: float) -> Quantity: ...

    @abstractmethod
    def _noise_sensitivity(self, delta: float) -> Quantity: ...

    @abstractmethod
    def _largest_coefficients(self, count: int) -> tuple[Term, ...]: ...
