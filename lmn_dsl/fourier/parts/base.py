"""What every exact representation of a function answers."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...base.caching import cached_property
from ...base.enclosure import UP, Enclosure
from ...base.meter import TooCostly
from ...engine.bits import Bytes
from ...engine.netlist import Indices, Subcircuit
from ...engine.terms import Reals, Terms
from .magnitudes import Magnitudes

SpectrumSource = Literal["table", "symmetry", "expansion", "diagram", "parts", "samples"]
Members = tuple[int, ...]  # a set of inputs, by position
Precise = TypeVar("Precise", Fraction, Enclosure)
Result = TypeVar("Result")

RISES, FALLS = 1, 2  # what setting an input can do to the output
TURNED = (0, FALLS, RISES, RISES | FALLS)  # what each combination of those becomes under a negation
TIE_BREAK = 1 - 1e-11  # for each input in a set, so that among equal coefficients the smaller sets rank first

DIGIT_BITS = 30  # of Python's integers, in which the work on them is counted
UNAFFORDABLE = 1 << 62
_MOST_FRACTION_BITS = 1 << 13  # reducing longer fractions takes more time than finding them


class Ratios(NamedTuple):
    """Exact numbers over one denominator."""

    numerators: list[int]
    denominator: int

    @staticmethod
    def reduced(numerators: list[int], denominator: int) -> Ratios:
        """Without a common factor, or zeros at the end."""
        count = max((at for at, numerator in enumerate(numerators) if numerator), default=0) + 1
        common = math.gcd(denominator, *numerators)
        return Ratios([numerator // common for numerator in numerators[:count]], denominator // common)

    def enclosures(self) -> list[Enclosure]:
        """Equal numbers share one, so that what follows from them is computed once."""
        return list(map(cache(self._enclosure), self.numerators))

    def _enclosure(self, numerator: int) -> Enclosure:
        if self.denominator.bit_length() <= _MOST_FRACTION_BITS:
            return Enclosure(Fraction(numerator, self.denominator))
        nearest = (2 * numerator + self.denominator) // (2 * self.denominator)  # a whole number
        return nearest + Enclosure.of_ratio(numerator - nearest * self.denominator, self.denominator)


class Ranked(NamedTuple):
    """Non-empty sets, best first. A rank is the coefficient's magnitude, times TIE_BREAK for each input."""

    sets: list[tuple[float, Members]]
    missed: float = 0.0  # if the search was cut short, a bound on the rank of any set that it did not reach


class Part(ABC):
    """A function of `inputs` numbered inputs with their biases. Each number is exact, or encloses the truth."""

    source: SpectrumSource
    inputs: int
    bits: int  # about the length of its mean's denominator: one for each fair input
    gates: Subcircuit | None = None  # what it was found from, if anything
    nodes: int = 0  # of its diagrams, those of inner parts included
    work: int = 0  # what `levels` and `influences` will cost, those of inner parts included

    @abstractmethod
    def coefficient(self, members: Sequence[int]) -> Fraction:
        """That of the product of x_i - μ_i. Times the inputs' deviations, it is the Fourier coefficient."""

    def coefficients(self, sets: Sequence[Sequence[int]]) -> list[Fraction]:
        """Those of many sets, which may share their work."""
        return list(map(self.coefficient, sets))

    @cached_property
    def derivatives(self) -> Sequence[Fraction]:
        """Each single input's `coefficient`: Pr[true] where it is 1, less Pr[true] where it is 0."""
        return [self.coefficient([position]) for position in range(self.inputs)]

    @cached_property
    def is_constant(self) -> bool:
        """On every row, even those that have probability 0. A part that may have fixed inputs must override this."""
        return not self.degree

    @cached_property
    def mean(self) -> Fraction:
        return self.coefficient(())

    @cached_property
    def levels(self) -> Sequence[Enclosure]:
        """The weight of each level up to the degree, as precisely as is affordable."""
        return self.exact_levels.enclosures()

    @cached_property
    def quick_levels(self) -> Sequence[Enclosure]:
        """The same, with no further work on those that rounding leaves in doubt."""
        return self.levels

    @cached_property
    def float_levels(self) -> Reals:
        """The best float for each of them."""
        return np.array([float(level) for level in self.levels])

    @cached_property
    @abstractmethod
    def exact_levels(self) -> Ratios:
        """The levels in whole numbers, whatever that costs."""

    @cached_property
    def exact_work(self) -> int:
        """What `exact_levels` will cost."""
        return 0

    def doubling_sum(self, allowed: int) -> Fraction | None:
        """The sum of 2^k W^k, or None if that takes more work than is allowed."""
        if self.exact_work > allowed:
            return None
        numerators, denominator = self.exact_levels
        return Fraction(sum(numerator << level for level, numerator in enumerate(numerators)), denominator)

    @cached_property
    def degree(self) -> int:
        return len(self.exact_levels.numerators) - 1

    @cached_property
    @abstractmethod
    def influences(self) -> Sequence[Enclosure]:
        """The mean square of each input's derivative, which for a Boolean function is the chance of a flip."""

    @cached_property
    def directions(self) -> Bytes:
        """RISES, FALLS, both or neither for each input. It goes one way only if its coefficient is its influence.

        A part whose influences may be rounded, or whose inputs may be fixed, must override this.
        """
        directions = np.zeros(self.inputs, np.uint8)
        for position, influence in enumerate(self.influences):
            coefficient = self.coefficient([position])
            if influence.anchor != -coefficient:
                directions[position] |= RISES
            if influence.anchor != coefficient:
                directions[position] |= FALLS
        return directions

    def magnitudes(self) -> Magnitudes:
        """Those of all its coefficients. It raises `TooCostly` if they cannot be listed."""
        raise TooCostly

    @abstractmethod
    def largest(self, count: int) -> Ranked: ...

    @abstractmethod
    def terms(self, degree: int, precise: bool = False) -> Terms:
        """In the basis φ. Each is off by rounding relative to 1, or if `precise` is affordable, relative to itself."""

    @abstractmethod
    def draw(self, random: np.random.Generator, count: int) -> list[Members]:
        """Non-empty sets, each with a probability in proportion to its squared coefficient."""

    @abstractmethod
    def example(self, value: bool) -> Bytes:
        """A row of inputs on which the function has this value. It must have one."""


class Child(NamedTuple):
    """A part that has some of a larger one's inputs to itself."""

    part: Part
    positions: Indices


def distinct(numbers: Sequence[Precise]) -> dict[int, Precise]:
    """By identity. The inputs of a symmetric part share their numbers, and work on long fractions is slow."""
    return {id(number): number for number in numbers}


def map_distinct(function: Callable[[Precise], Result], numbers: Sequence[Precise]) -> list[Result]:
    """Like `map`, with one call for each of the `distinct` numbers."""
    results = {key: function(number) for key, number in distinct(numbers).items()}
    return [results[id(number)] for number in numbers]


def total_of(numbers: Sequence[Precise]) -> Enclosure:
    repeats = Counter(map(id, numbers))
    total = Enclosure()
    for key, number in distinct(numbers).items():
        total += number * repeats[key]
    return total


def binomials(n: int) -> Iterator[int]:
    """C(n, k), for k from 0 to n."""
    binomial = 1
    for k in range(n + 1):
        yield binomial
        binomial = binomial * (n - k) // (k + 1)


def reversed_directions(directions: Bytes) -> Bytes:
    return np.array(TURNED, np.uint8)[directions]


def scaled_to_floats(weights: Sequence[Enclosure]) -> tuple[Reals, Decimal]:
    """The two ends of each weight in units of the heaviest, so that floats hold them, and that unit."""
    ends = [weight.ends for weight in weights]
    unit = max((high for _, high in ends), default=Decimal(0))
    scaled = [[float(UP.divide(end, unit or 1)) for end in pair] for pair in ends]
    return np.array(scaled).reshape(-1, 2), unit


def draw_indices(random: np.random.Generator, weights: ArrayLike, count: int) -> NDArray[np.intp]:
    """Only uniform numbers are taken from NumPy, since its other draws may change between versions."""
    totals = np.cumsum(np.asarray(weights, np.float64))
    return np.searchsorted(totals / totals[-1], random.random(count), side="right")
