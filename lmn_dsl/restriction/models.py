"""The models of random restriction. A method that needs more of a model than they all offer asks for its type."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.arguments import argument_text, as_fraction, probability, whole_number
from ..base.errors import ArgumentError
from ..engine import FixedCountRestrictions, IndependentRestrictions, Restrictions
from ..engine.netlist import Indices
from ..engine.seeds import stream_key
from ..engine.terms import Reals
from ..functions.distribution import UNIFORM, Coins, Distribution


class InputChances(NamedTuple):
    """The probabilities that a restriction makes one input false, makes it true, and leaves it free."""

    false: Fraction
    true: Fraction
    free: Fraction

    @property
    def logs(self) -> tuple[float, ...]:
        return tuple(map(log_of, self))

    def biased(self, bias: Fraction) -> InputChances:
        """Those of an input whose own coin fixes it."""
        return InputChances((1 - self.free) * (1 - bias), (1 - self.free) * bias, self.free)


def log_of(chance: Fraction | int) -> float:
    """Also of a fraction that is too small for a float."""
    if not chance:
        return -math.inf
    halvings = chance.denominator.bit_length() - chance.numerator.bit_length()
    return math.log(chance * 2**halvings) - halvings * math.log(2)


@dataclass(frozen=True)
class RestrictionModel(ABC):
    """Treats all inputs alike in choosing the free ones, and fixes the others by their coins."""

    inputs: int
    _: KW_ONLY
    coins: Coins | None = field(default=None, repr=False)  # unless all are fair

    @staticmethod
    def of(inputs: int, p: object, k: object) -> RestrictionModel:
        """From a user's `p` and `k`, of which one is None."""
        if (p is None) == (k is None):
            raise ArgumentError("give either p, the probability that an input stays free, or k, the number that do")
        if k is None:
            return IndependentModel(inputs, probability("p", p))
        free = whole_number("k", k)
        if free > inputs:
            raise ArgumentError(f"k cannot be more than the number of inputs, {inputs:,}")
        return FixedCountModel(inputs, free)

    @staticmethod
    def over(inputs: tuple[str, ...], p: object, k: object, distribution: Distribution = UNIFORM) -> RestrictionModel:
        """The same for named inputs, which their own coins fix."""
        coins = distribution.coins(inputs)
        return replace(RestrictionModel.of(len(inputs), p, k), coins=None if coins.is_fair else coins)

    def at(self, p: object, k: object) -> RestrictionModel:
        """With the same coins, and another p or k."""
        return replace(RestrictionModel.of(self.inputs, p, k), coins=self.coins)

    def coins_at(self, positions: Indices) -> Coins:
        return Coins.fair(len(positions)) if self.coins is None else self.coins.at(positions)

    @property
    def input_chances(self) -> InputChances:
        """Under a fair coin."""
        free = as_fraction(self.rate)
        return InputChances((1 - free) / 2, (1 - free) / 2, free)

    def key(self, seed: int, purpose: str = "restrictions") -> int:
        """The key of the random stream that the restrictions are drawn from."""
        # With the number of inputs in it, rounds of restriction are independent even under one seed.
        return stream_key(seed, f"{purpose} of {self.inputs}")

    def restrictions(self, key: int, positions: Indices) -> Restrictions:
        """The numbered restrictions of a stream, as they fall on the inputs at `positions`."""
        return self._stream(key, positions, None if self.coins is None else self.coins.chances_true[positions])

    @property
    @abstractmethod
    def rate(self) -> float:
        """The chance that one given input stays free."""

    @property
    @abstractmethod
    def most_free(self) -> int: ...

    @abstractmethod
    def label(self, digits: int = 4) -> str:
        """As in `p = 0.1`."""

    @property
    @abstractmethod
    def option(self) -> str:
        """What gives this model to a command."""

    @abstractmethod
    def with_free(self, free: float) -> RestrictionModel:
        """The model of this type with so many free inputs on average, or the nearest with more."""

    @abstractmethod
    def chances_of_one(self, among: int) -> tuple[list[int], int]:
        """Entry j is the probability of one given restriction of `among` inputs that leaves j of them free.

        They are for fair coins, and exact: whole numbers, over the denominator that comes with them.
        """

    @abstractmethod
    def chance_of_at_least(self, free: int, among: ArrayLike) -> Reals:
        """The probability that at least `free` of `among` given inputs stay free, for a positive `free`."""

    @abstractmethod
    def _stream(self, key: int, positions: Indices, biases: Reals | None) -> Restrictions: ...


@dataclass(frozen=True)
class IndependentModel(RestrictionModel):
    """Each input stays free with probability p."""

    p: float

    @property
    def rate(self) -> float:
        return self.p

    @property
    def most_free(self) -> int:
        return self.inputs if self.p else 0

    def label(self, digits: int = 4) -> str:
        return f"p = {self.p:.{digits}g}"

    @property
    def option(self) -> str:
        return f"-p {argument_text(self.p)}"

    def with_free(self, free: float) -> RestrictionModel:
        return replace(self, p=free / self.inputs if self.inputs else 1.0)

    def chances_of_one(self, among: int) -> tuple[list[int], int]:
        stays, whole = as_fraction(self.p).as_integer_ratio()
        chances = [(2 * stays) ** free * (whole - stays) ** (among - free) for free in range(among + 1)]
        return chances, (2 * whole) ** among

    def chance_of_at_least(self, free: int, among: ArrayLike) -> Reals:
        from scipy.special import betainc  # slow to import

        counts = np.asarray(among)
        return np.where(counts < free, 0.0, betainc(free, np.maximum(counts - free + 1, 1), self.p))

    def _stream(self, key: int, positions: Indices, biases: Reals | None) -> Restrictions:
        return IndependentRestrictions(self.p, key, self.inputs, positions, biases)


@dataclass(frozen=True)
class FixedCountModel(RestrictionModel):
    """Exactly k inputs stay free."""

    k: int

    @property
    def rate(self) -> float:
        return self.k / max(self.inputs, 1)

    @property
    def most_free(self) -> int:
        return self.k

    def label(self, digits: int = 4) -> str:
        return f"k = {self.k:,}"

    @property
    def option(self) -> str:
        return f"-k {self.k}"

    def with_free(self, free: float) -> RestrictionModel:
        return replace(self, k=math.ceil(round(free, 6)))  # rounding may have left a whole number just above itself

    def chances_of_one(self, among: int) -> tuple[list[int], int]:
        fixed = self.inputs - self.k
        placements = [math.perm(self.k, free) * math.perm(fixed, among - free) for free in range(among + 1)]
        return [each << free for free, each in enumerate(placements)], math.perm(self.inputs, among) << among

    def chance_of_at_least(self, free: int, among: ArrayLike) -> Reals:
        from scipy.stats import hypergeom  # very slow to import

        return np.asarray(hypergeom.sf(free - 1, max(self.inputs, 1), self.k, among))

    def _stream(self, key: int, positions: Indices, biases: Reals | None) -> Restrictions:
        return FixedCountRestrictions(self.k, key, self.inputs, positions, biases)
