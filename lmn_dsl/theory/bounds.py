"""A theorem's bound beside what is true of a function."""

import math
from dataclasses import dataclass, field
from decimal import Decimal

from ..base.enclosure import SHARP, UNDERFLOW, UP
from ..base.quantity import Method, Quantity

LEAST_BOUND = 1e-307  # below this a float loses digits, and at last becomes 0


def kept_positive(bound: float) -> float:
    """A bound whose true value is positive, raised to `LEAST_BOUND` where it may have underflowed."""
    return max(bound, LEAST_BOUND)


def log2_of(chance: Decimal) -> float:
    """For an end of an enclosure. A fit must use these, since a tail's floats may have underflowed."""
    if chance <= 0:
        return -math.inf
    exponent = chance.adjusted()
    return math.log2(UP.scaleb(chance, -exponent)) + exponent * math.log2(10)


def fitted(low: float, high: float, method: Method) -> Quantity:
    """A constant, from its fits to the low and the high ends of some tails. Rounding alone may keep those apart."""
    if method != "exact":
        return Quantity(None, low, high, method)
    return Quantity.proved(high if high - low <= float(SHARP) * high else low, high)


@dataclass(frozen=True)
class Check:
    """A bound at one depth or level, beside the probability or the weight that it bounds.

    Attributes
    ----------
    at : int
        The depth t, or the level k.
    measured : Quantity
        Pr[depth >= t], or the weight above level k. The theorem itself plays no part in it.
    bound : float
        A positive bound that is too small for a float is raised to 1e-307.
    trivial : float
        What holds without any theorem: 1, or a real function's variance.

    Examples
    --------
    >>> check = lmn.concentration_bounds(lmn.parse("input a, b, c  output f = MAJ(a, b, c)"))[0].checks[2]
    >>> check.at, check.measured.value, check.bound, check.slack
    (2, 0.25, 0.5, 2.0)
    """

    at: int
    measured: Quantity
    bound: float
    trivial: float = field(default=1.0, repr=False)

    @property
    def is_vacuous(self) -> bool:
        """Whether the bound is no better than the trivial one, and so says nothing."""
        return self.bound >= self.trivial

    @property
    def slack(self) -> float | None:
        """The bound over the top of the measured interval. None where that is 0, or too few samples to tell."""
        ratio = self.bound / self.measured.high if self.measured.high > UNDERFLOW else math.inf
        is_telling = ratio >= 1 or self.measured.method == "exact"
        return ratio if is_telling and math.isfinite(ratio) else None


@dataclass(frozen=True)
class Bound:
    """What one theorem says about one function.

    Attributes
    ----------
    name, statement : str
    applies : bool
        Whether the function meets the theorem's hypotheses.
    reason : str
        How they are met, or which one fails.
    checks : tuple of Check
        The bound at each depth or level, where it applies.
    fitted_constant : Quantity or None
        For a theorem that leaves its constant open, the least one that fits this function.

    Examples
    --------
    >>> bound = lmn.tail_bounds(lmn.parse("input a, b  output f = a ^ b"))[0]
    >>> bound.name, bound.applies, bound.reason
    ('Håstad', False, 'it needs a DNF or a CNF, and this has XOR gates')
    """

    name: str
    statement: str
    applies: bool
    reason: str
    checks: tuple[Check, ...] = ()
    fitted_constant: Quantity | None = None
