"""The multilinear polynomial that users hold: any real function of bits."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ..base import limits
from ..base.arguments import as_fraction, correlation, exact_number, several, whole_number
from ..base.budget import Budget
from ..base.caching import cached_property
from ..base.enclosure import Enclosure
from ..base.errors import ArgumentError
from ..base.lookup import look_up
from ..base.names import input_names, spell
from ..base.number_text import computed_text
from ..base.text import shorten
from ..engine.bits import Bytes
from ..engine.queries import table_batches, table_rows
from ..engine.terms import WHOLE, Number, Reals, Terms, padded_rows
from ..engine.walsh import real_walsh_sums
from ..network.builder import NetworkBuilder
from ..network.gates import Kind
from .circuit import Circuit
from .frames import LARGEST_VALUE, as_numbers, as_reals
from .protocol import Function
from .restriction import Fixing, Restriction

_TERMS_IN_REPR = 12
_TABULATED = "_tabulated_polynomial"  # where a function keeps it


class Polynomial(Function):
    """A sum of coefficients times products of inputs, where bit 0 stands for +1 and bit 1 for -1.

    Polynomials add, subtract and multiply, with each other and with numbers. The coefficients are fractions while their
    common denominator fits 53 bits, and otherwise floats; `is_rational` says which.

    Parameters
    ----------
    coefficients : mapping
        The coefficient of each set of names. A float stands for its simplest spelling, so 0.1 is 1/10.
    inputs : iterable of str, optional
        All the inputs, in order. By default they are those that the sets name.

    Raises
    ------
    ArgumentError
        If a coefficient is not a number, or a set has a name that is not among `inputs`.

    Examples
    --------
    >>> p = lmn.Polynomial({(): 1, ("a", "b"): 0.5})
    >>> print((p - 2).text(rational=True))
    −1 + 1/2·a·b
    >>> p.evaluate([[0, 0], [0, 1]]).tolist()
    [1.5, 0.5]
    """

    terms: Terms
    _inputs: tuple[str, ...]
    _margin: float
    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operation to the polynomial

    def __init__(
        self, coefficients: Mapping[str | tuple[str, ...], Number], inputs: Iterable[str] | None = None
    ) -> None:
        if not isinstance(coefficients, Mapping):
            raise ArgumentError(
                "a polynomial takes a mapping from sets of names to numbers; for a table, use from_table"
            )
        sets = [input_names(several(names)) for names in coefficients]
        self._inputs = input_names(dict.fromkeys(name for each in sets for name in each) if inputs is None else inputs)
        positions = {name: position for position, name in enumerate(self._inputs)}
        rows = padded_rows([[look_up(name, positions, "input") for name in names] for names in sets])
        numbers = list(map(_checked_coefficient, coefficients.values()))
        scale = math.lcm(*(number.denominator for number in numbers))
        is_rational = scale * max(sum(map(abs, numbers)), 1) < WHOLE
        scale = scale if is_rational else 1
        weights = np.array([float(number * scale) for number in numbers])
        self.terms = Terms.of_rows(rows, weights, scale, is_rational)
        self._margin = 0.0

    @staticmethod
    def from_table(values: ArrayLike, inputs: Iterable[str] | None = None) -> Polynomial:
        """The polynomial that takes these 2**n real values. Row r is where input i equals bit i of r.

        Examples
        --------
        >>> print(lmn.Polynomial.from_table([0, 1, 1, 2], inputs=["a", "b"]))
        1 − 0.5·a − 0.5·b
        """
        array = as_numbers(values, "values")
        if array.ndim != 1 or array.size.bit_count() != 1:
            raise ArgumentError(f"a table is a flat array of 2**n values, not one of shape {array.shape}")
        count = array.size.bit_length() - 1
        limits.require_at_most(count, limits.REAL_TABLE_INPUTS, "inputs in a table of real values")
        names = input_names(inputs, count)
        reals = as_reals(array, "values")
        denominator = _common_denominator(reals)
        is_rational = denominator is not None
        sums = real_walsh_sums(reals if denominator is None else np.rint(reals * denominator), is_rational)
        terms = Terms.of_transform(sums, count, is_rational)
        return Polynomial.of_terms(replace(terms, scale=terms.scale * (denominator or 1)), names)

    @staticmethod
    def of_terms(terms: Terms, inputs: tuple[str, ...], margin: float = 0.0) -> Polynomial:
        """From terms whose inputs are numbered as in `inputs`."""
        polynomial = Polynomial.__new__(Polynomial)
        vars(polynomial).update(terms=terms, _inputs=inputs, _margin=margin)
        return polynomial

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._inputs

    @property
    def degree(self) -> int:
        """The most inputs in a term."""
        return self.terms.degree

    @property
    def term_count(self) -> int:
        """The number of terms, the constant included."""
        return self.terms.term_count

    @property
    def margin(self) -> float:
        """How far, rounding aside, a coefficient may be from the function's: by sampling or by underflow; else 0."""
        return self._margin

    @property
    def is_rational(self) -> bool:
        """Whether the coefficients are held as fractions, with no rounding."""
        return self.terms.is_rational

    @cached_property
    def coefficients(self) -> dict[tuple[str, ...], float]:
        """By the names of their inputs, smaller sets first."""
        return {
            tuple(self._inputs[position] for position in members): weight
            for sets, weights in self.terms.levels
            for members, weight in zip(sets.tolist(), (weights / self.terms.scale).tolist(), strict=True)
        }

    def up_to(self, degree: int) -> Polynomial:
        """The terms of at most this degree, which are the best approximation of that degree."""
        return Polynomial.of_terms(self.terms.up_to(whole_number("degree", degree)), self._inputs, self._margin)

    @property
    def is_real(self) -> bool:
        return True

    def as_polynomial(self) -> Polynomial:
        return self

    def evaluate_rows(self, rows: Bytes) -> Reals:
        return self.terms.evaluate(rows)

    def sign(self) -> Circuit:
        """The circuit that is true where the polynomial is negative: a threshold of parities."""
        builder = NetworkBuilder(self._inputs)
        ports = builder.first_inputs
        weights = [Fraction(weight) for weight in self.terms.weights.tolist()]
        scale = max((each.denominator for each in weights), default=1)
        sets = ([ports[position] for position in row] for level in self.terms.levels for row in level.sets.tolist())
        parities = [builder.join(Kind.XOR, each) for each in sets]
        whole = [int(weight * scale) for weight in weights]
        # The sum of w (1 - 2 parity) is negative where that of w parity passes half of all w.
        root = builder.count(zip(parities, whole, strict=True), sum(whole) // 2 + 1, None)
        return Circuit(builder.finish({self.only_output(): root}, self.outputs))

    def text(self, *, rational: bool = False, most: int | None = None) -> str:
        """As in `1/2·a − 1/2·a·b·c`. Given `most`, only so many of the largest terms, and a count of the others."""
        if rational and not self.is_rational:
            raise ArgumentError("these coefficients were rounded; fractions need a spectrum that came from a table")
        shown = self.terms.largest(self.term_count if most is None else whole_number("most", most, 1))
        pieces = []
        for members, weight in sorted(shown, key=lambda term: (len(term[0]), term[0])):
            if weight:
                pieces += ["−" if weight < 0 else "+", self._term_text(members, abs(weight), rational)]
        text = pieces[0].strip("+") + " ".join(pieces[1:]) if pieces else "0"
        others = self.term_count - len(shown)
        return f"{text} + ({others:,} more)" if others else text

    def _term_text(self, members: tuple[int, ...], weight: float, rational: bool) -> str:
        size = self.terms.number(weight)
        factors = [spell(self._inputs[position]) for position in members]
        if size != 1 or not members:
            digits = str(size) if rational else computed_text(Enclosure(Fraction(size)))
            factors.insert(0, f"({digits})" if " " in digits else digits)
        return "·".join(factors)

    def restrict(self, fixed: Fixing) -> Polynomial:
        """The polynomial over the inputs that a restriction leaves free. See `Restriction` for `fixed`.

        Examples
        --------
        >>> print(lmn.Polynomial({"a": 1, ("a", "b"): 3}).restrict({"b": 1}))
        −2·a
        """
        restriction = Restriction(self, fixed)
        merged = min(1 << len(restriction), self.term_count)  # the most coefficients that fall together
        return Polynomial.of_terms(self.terms.restricted(restriction.codes), restriction.free, self._margin * merged)

    def derivative(self, name: str) -> Polynomial:
        """Half of the value with this input at +1 (bit 0) less that with it at -1: its terms, with it taken out.

        Examples
        --------
        >>> print(lmn.Polynomial({"a": 1, "b": 2, ("a", "b"): 3}).derivative("b"))
        2 + 3·a
        """
        position = look_up(name, {each: at for at, each in enumerate(self._inputs)}, "input")
        return Polynomial.of_terms(self.terms.derivative(position), self._inputs, self._margin)

    def noise(self, rho: Number) -> Polynomial:
        """The noise operator: the mean over inputs that have correlation `rho`, so a term of k inputs gets rho^k.

        Examples
        --------
        >>> print(lmn.Polynomial({(): 1, ("a", "b"): 1}).noise(0.5))
        1 + 0.25·a·b
        """
        factor = correlation("rho", rho)
        terms = self.terms.times_by_level([factor**size for size in range(len(self.terms.levels))])
        return Polynomial.of_terms(terms, self._inputs, self._margin)

    def _aligned(self, other: Polynomial | Number) -> Polynomial:
        """The other operand, over this polynomial's inputs followed by any that only it has."""
        operand = other if isinstance(other, Polynomial) else Polynomial({(): other})
        positions = {name: at for at, name in enumerate(dict.fromkeys(self._inputs + operand.inputs))}
        terms = operand.terms.renumbered(np.array([positions[name] for name in operand.inputs], int))
        return Polynomial.of_terms(terms, tuple(positions), operand.margin)

    def __mul__(self, other: Polynomial | Number) -> Polynomial:
        factor = self._aligned(other)
        my_norm = float(np.abs(self.terms.coefficients).sum())
        its_norm = float(np.abs(factor.terms.coefficients).sum())
        if my_norm * its_norm > LARGEST_VALUE:
            raise ArgumentError(f"the coefficients of this product may pass the limit of {LARGEST_VALUE}")
        both_off = self._margin * factor.margin * max(self.term_count, factor.term_count)
        margin = self._margin * its_norm + factor.margin * my_norm + both_off
        return Polynomial.of_terms(self.terms.times(factor.terms), factor.inputs, margin)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Number) -> Polynomial:
        number = _checked_coefficient(divisor)
        if not number:
            raise ArgumentError("a polynomial cannot be divided by 0")
        return self * (1 / number)

    def __add__(self, other: Polynomial | Number) -> Polynomial:
        addend = self._aligned(other)
        return Polynomial.of_terms(Terms.total([self.terms, addend.terms]), addend.inputs, self._margin + addend.margin)

    __radd__ = __add__

    def __neg__(self) -> Polynomial:
        return Polynomial.of_terms(self.terms.negated(), self._inputs, self._margin)

    def __sub__(self, other: Polynomial | Number) -> Polynomial:
        return -(-self + other)

    def __rsub__(self, other: Number) -> Polynomial:
        return -self + other

    def __eq__(self, other: object) -> bool:
        """Polynomials are equal when their coefficients are, whatever the order of their inputs."""
        return (self - other).term_count == 0 if isinstance(other, Polynomial) else NotImplemented

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Polynomial: {self.text(most=_TERMS_IN_REPR)}>"


def polynomial_of(f: Function) -> Polynomial:
    """The terms of a real function: those that it offers, or else those of its table, which is made only once."""
    offered = f.as_polynomial()
    if offered is not None:
        return offered
    if _TABULATED not in vars(f):
        inputs = len(f.inputs)
        limits.require_at_most(inputs, limits.REAL_TABLE_INPUTS, "inputs in a table of real values")
        values = [f.evaluate_rows(table_rows(inputs, first)) for first in table_batches(inputs, f.allowance)]
        vars(f)[_TABULATED] = Polynomial.from_table(np.concatenate(values), f.inputs)
    tabulated: Polynomial = vars(f)[_TABULATED]
    return tabulated


def has_polynomial(f: Function, budget: Budget) -> bool:
    """Whether a real function offers its terms, or is small enough for a table."""
    most = min(limits.REAL_TABLE_INPUTS, budget.table_inputs, f.allowance.table_inputs)
    return f.as_polynomial() is not None or len(f.inputs) <= most


def _common_denominator(values: Reals) -> int | None:
    """That of the fractions which the values stand for, if their numerators then add up without rounding."""
    size = float(np.abs(values).sum())
    denominator = 1
    while size * denominator < WHOLE:
        is_off = np.rint(values * denominator) / denominator != values
        if not is_off.any():
            return denominator
        larger = math.lcm(denominator, as_fraction(values[is_off.argmax()]).denominator)
        if larger == denominator or larger * len(values) >= WHOLE:
            break
        denominator = larger
    return None


def _checked_coefficient(number: object) -> Fraction:
    coefficient = Fraction(exact_number("a coefficient", number))
    if abs(coefficient) > LARGEST_VALUE:
        raise ArgumentError(f"a coefficient must be a number of at most {LARGEST_VALUE}, not {shorten(repr(number))}")
    return coefficient
