"""Real numbers whose ties can be proved: quotients of polynomials in logarithms and roots.

Two are equal if the polynomials say so, and different if their digits do. Where neither does, nothing is claimed.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from ..base import limits
from ..base.threads import checkpoint

_DIGITS = 60
_MOST_POWER_BITS = 1 << 20
_MOST_POWER_OF_A_SUM = 16
_MOST_ROOT = 1000
_MOST_FACTORED_BITS = 128


class Undefined(ArithmeticError):
    """As a division by zero is."""


class Undecided(ArithmeticError):
    """A number is 0 in all the digits that are known, and yet is not 0 by its form."""


@dataclass(frozen=True)
class _Atom:
    """An irrational number. If it is known to be algebraic, its power len(relation) is Σ relation[i] · its power i."""

    name: Hashable
    ends: tuple[Fraction, Fraction] = field(compare=False)
    relation: tuple[Fraction, ...] = field(default=(), compare=False)


_Monomial = frozenset[tuple[_Atom, int]]
_Sum = dict[_Monomial, Fraction]
_ONE: _Monomial = frozenset()


@dataclass(frozen=True, eq=False)
class ExactReal:
    numerator: _Sum
    denominator: _Sum = field(default_factory=lambda: {_ONE: Fraction(1)})

    @staticmethod
    def of(number: ExactReal | float | Fraction) -> ExactReal:
        return number if isinstance(number, ExactReal) else ExactReal({_ONE: Fraction(number)} if number else {})

    def __add__(self, other: ExactReal) -> ExactReal:
        total = defaultdict(Fraction, _product(self.numerator, other.denominator))
        for monomial, factor in _product(other.numerator, self.denominator).items():
            total[monomial] += factor
        return ExactReal(_nonzero(total), _product(self.denominator, other.denominator))

    def __neg__(self) -> ExactReal:
        return ExactReal({monomial: -factor for monomial, factor in self.numerator.items()}, self.denominator)

    def __sub__(self, other: ExactReal) -> ExactReal:
        return self + -other

    def __mul__(self, other: ExactReal) -> ExactReal:
        return ExactReal(_product(self.numerator, other.numerator), _product(self.denominator, other.denominator))

    def __truediv__(self, other: ExactReal) -> ExactReal:
        if not other.sign():
            raise Undefined
        return self * ExactReal(other.denominator, other.numerator)

    def __abs__(self) -> ExactReal:
        return -self if self.sign() < 0 else self

    def __lt__(self, other: ExactReal) -> bool:
        return (self - other).sign() < 0

    def __pow__(self, exponent: ExactReal) -> ExactReal:
        times, base = exponent.fraction, self.fraction
        if times is not None and times.denominator == 1:
            return self._whole_power(int(times))
        if self.sign() < 0 or (base == 0 and exponent.sign() < 0):
            raise Undefined
        if base in (0, 1):
            return self
        if times is None or base is None or times.denominator > _MOST_ROOT or not _is_factorable(base):
            return _power_of_two(exponent * self.log2())
        result = ExactReal.of(1)
        for prime, count in _prime_factors(base).items():
            whole, rest = divmod(count * times, 1)
            result *= ExactReal.of(prime) ** ExactReal.of(whole)
            if rest:
                result *= ExactReal({frozenset({(_root_of(prime, rest.denominator), rest.numerator)}): Fraction(1)})
        return result

    def log2(self) -> ExactReal:
        if self.sign() <= 0:
            raise Undefined
        number = self.fraction
        if number is None or not _is_factorable(number):
            return _mapped("log2", self, _decimal_log2)
        terms = (ExactReal.of(count) * _log2_of(prime) for prime, count in _prime_factors(number).items())
        return sum(terms, ExactReal.of(0))

    def sign(self) -> int:
        if not self.numerator:
            return 0
        low, high = self.ends()
        if low <= 0 <= high:
            raise Undecided
        return 1 if low > 0 else -1

    @property
    def fraction(self) -> Fraction | None:
        """The number, if its form shows it to be rational."""
        if not self.numerator:
            return Fraction(0)
        if self.numerator.keys() != self.denominator.keys():
            return None
        ratios = {factor / self.denominator[monomial] for monomial, factor in self.numerator.items()}
        return ratios.pop() if len(ratios) == 1 else None

    def ends(self) -> tuple[Fraction, Fraction]:
        low, high = _ends_of(self.denominator)
        if low <= 0 <= high:
            raise Undecided
        return _product_of_ends(_ends_of(self.numerator), (1 / high, 1 / low))

    def _whole_power(self, times: int) -> ExactReal:
        base = self if times >= 0 else ExactReal.of(1) / self
        number = base.fraction
        if number is not None:
            size = max(abs(number.numerator), number.denominator).bit_length() - 1
            limits.require_at_most(size * abs(times), _MOST_POWER_BITS, "bits in a power")
            return ExactReal.of(number ** abs(times))
        limits.require_at_most(abs(times), _MOST_POWER_OF_A_SUM, "factors in a power of an irrational number")
        return math.prod([base] * abs(times), start=ExactReal.of(1))


def largest_root(coefficients: Sequence[int]) -> ExactReal:
    """Of a polynomial whose roots are all real, such as a symmetric matrix's. The constant coefficient comes first."""
    from flint import fmpz_poly  # slow to import

    return max(_largest_simple_root(tuple(map(int, each.coeffs()))) for each, _ in fmpz_poly(coefficients).factor()[1])


@lru_cache(maxsize=1024)
def _largest_simple_root(irreducible: tuple[int, ...]) -> ExactReal:
    relation = tuple(Fraction(-each, irreducible[-1]) for each in irreducible[:-1])
    if len(relation) == 1:
        return ExactReal.of(relation[0])
    if len(relation) == 2:
        middle = relation[1] / 2
        return ExactReal.of(middle) + ExactReal.of(middle**2 + relation[0]) ** ExactReal.of(0.5)

    def is_above_all_roots(point: Fraction) -> bool:
        """Then all the derivatives have one sign there. Horner's rule finds them."""
        shifted = [-each for each in relation] + [Fraction(1)]
        for first in range(len(relation)):
            for at in range(len(relation) - 1, first - 1, -1):
                shifted[at] += point * shifted[at + 1]
        return min(shifted) > 0

    high = 1 + max(map(abs, relation))
    low = -high
    while high - low > Fraction(1, 10**_DIGITS):
        checkpoint()
        middle = (low + high) / 2
        low, high = (low, middle) if is_above_all_roots(middle) else (middle, high)
    return _of_atom(_Atom(irreducible, (low, high), relation))


def _of_atom(atom: _Atom) -> ExactReal:
    return ExactReal({frozenset({(atom, 1)}): Fraction(1)})


def _nonzero(terms: _Sum) -> _Sum:
    return {monomial: factor for monomial, factor in terms.items() if factor}


def _product(first: _Sum, second: _Sum) -> _Sum:
    total: _Sum = defaultdict(Fraction)

    def add(powers: Counter[_Atom], factor: Fraction) -> None:
        atom = next((atom for atom, power in powers.items() if 0 < len(atom.relation) <= power), None)
        if atom is None:
            total[frozenset((+powers).items())] += factor
            return
        for lower, weight in enumerate(atom.relation):
            if weight:
                add(powers - Counter({atom: len(atom.relation) - lower}), factor * weight)

    for one, one_factor in first.items():
        checkpoint()
        for other, other_factor in second.items():
            if one and other:
                add(Counter(dict(one)) + Counter(dict(other)), one_factor * other_factor)
            else:
                total[one or other] += one_factor * other_factor
    return _nonzero(total)


def _product_of_ends(first: tuple[Fraction, Fraction], second: tuple[Fraction, Fraction]) -> tuple[Fraction, Fraction]:
    corners = [one * other for one in set(first) for other in set(second)]
    return min(corners), max(corners)


def _ends_of(terms: _Sum) -> tuple[Fraction, Fraction]:
    low = high = Fraction(0)
    for monomial, factor in terms.items():
        ends = factor, factor
        for atom, power in monomial:
            for _ in range(power):
                ends = _product_of_ends(ends, atom.ends)
        low, high = low + ends[0], high + ends[1]
    return low, high


def _is_factorable(number: Fraction) -> bool:
    odd_parts = (each // (each & -each) for each in number.as_integer_ratio())
    return all(each.bit_length() <= _MOST_FACTORED_BITS for each in odd_parts)


def _prime_factors(number: Fraction) -> dict[int, int]:
    from flint import fmpz  # slow to import

    above, below = (fmpz(each).factor() for each in number.as_integer_ratio())
    return {int(prime): count for prime, count in above} | {int(prime): -count for prime, count in below}


def _decimal_log2(context: Context, number: Decimal) -> Decimal:
    return context.divide(context.ln(number), context.ln(Decimal(2)))


def _mapped_ends(number: ExactReal, rising: Callable[[Context, Decimal], Decimal]) -> tuple[Fraction, Fraction]:
    """The margin is far wider than what rounding to so many more digits can cost."""
    context = Context(prec=_DIGITS + 20)
    low, high = (Fraction(rising(context, context.divide(end.numerator, end.denominator))) for end in number.ends())
    return low - (1 + abs(low)) / 10**_DIGITS, high + (1 + abs(high)) / 10**_DIGITS


def _mapped(name: str, number: ExactReal, rising: Callable[[Context, Decimal], Decimal]) -> ExactReal:
    parts = number.numerator, number.denominator
    scale = max(map(abs, number.denominator.values()))
    form = tuple(frozenset((monomial, factor / scale) for monomial, factor in each.items()) for each in parts)
    return _of_atom(_Atom((name, form), _mapped_ends(number, rising)))


def _power_of_two(exponent: ExactReal) -> ExactReal:
    limits.require_at_most(math.ceil(max(map(abs, exponent.ends()))), _MOST_POWER_BITS, "bits in a power")
    return _mapped("2 **", exponent, lambda context, end: context.power(2, end))


@lru_cache(maxsize=1 << 14)
def _log2_of(prime: int) -> ExactReal:
    return ExactReal.of(1) if prime == 2 else _mapped("log2", ExactReal.of(prime), _decimal_log2)


@lru_cache(maxsize=1024)
def _root_of(prime: int, degree: int) -> _Atom:
    ends = _mapped_ends(ExactReal.of(prime), lambda context, end: context.power(end, context.divide(1, degree)))
    return _Atom(("root", prime, degree), ends, (Fraction(prime), *[Fraction(0)] * (degree - 1)))
