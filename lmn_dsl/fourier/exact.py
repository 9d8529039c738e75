"""The spectrum of a function that has an exact representation."""

import math
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from ..base.caching import cached_property
from ..base.enclosure import UP, Enclosure
from ..base.errors import ArgumentError
from ..base.quantity import Method, Quantity
from ..engine.netlist import Indices
from ..engine.sets import coefficient_count, highest_degree
from ..engine.terms import Terms
from ..functions.polynomial import polynomial_of
from ..functions.protocol import Function
from ..functions.settings import Settings
from .base import NEITHER_TRUE_NOR_FALSE, NO_NOISE_SENSITIVITY, Largest, Spectrum
from .basis import square_root
from .parts.base import FALLS, RISES, TIE_BREAK, Members, Part, SpectrumSource, map_distinct, scaled_to_floats, total_of
from .parts.biased_table import BiasedTablePart
from .parts.centred import expansion_part
from .parts.expansion import ExpansionPart
from .weights import LevelWeights

_CHEAP_EXPANSION = 1 << 23  # nodes times prefixes
_LOW_COEFFICIENTS = 1 << 16  # so many narrow the bounds on norms
_SETS_PER_LOOKUP = 10  # so many coefficients cost less, in one expansion, than looking up one
_COEFFICIENT_ERROR = 4e-15  # of one from a diagram's expansion in floats, for each input and each node of a layer
_WORK_PER_NODE = 200  # of looking up one coefficient
_WORK_PER_LAYER = 15_000
_MOST_INPUTS_CHECKED = 20  # of a polynomial, to see whether its values are all ±1


class ExactSpectrum(Spectrum):
    method: Method = "exact"
    _part: Part

    def __init__(self, f: Function, settings: Settings, positions: Indices, part: Part, is_quick: bool = False) -> None:
        """If it `is_quick`, it has the part's `quick_levels`."""
        super().__init__(f, settings, positions)
        self._part = part
        self.exact_part = part if self._coins.is_fair else None
        self._weights = LevelWeights(part, settings.budget, not f.is_real, is_quick)
        self._rounded_tails: dict[int, Quantity] = {}  # several theorems ask for every one

    @property
    def source(self) -> SpectrumSource:
        return self._part.source

    @property
    def probability_true(self) -> Quantity:
        return Quantity.exact((1 - self._part.mean) / 2)

    @property
    def degree(self) -> Quantity:
        return Quantity.exact(self._part.degree)

    @property
    def junta_size(self) -> Quantity:
        return Quantity.exact(int(np.count_nonzero(self._part.directions)))

    @property
    def is_monotone(self) -> bool | None:
        return not (self._part.directions & FALLS).any()

    @property
    def is_unate(self) -> bool | None:
        return not (self._part.directions == RISES | FALLS).any()

    @cached_property
    def total_influence(self) -> Quantity:
        return self._weight(total_of(self._influences))

    @cached_property
    def mean_degree(self) -> Quantity:
        return self.total_influence if self._coins.is_fair else self._weight(total_of(self._weights_by_input))

    @property
    def _influences(self) -> Sequence[Enclosure]:
        return self._part.influences

    @cached_property
    def _weights_by_input(self) -> Sequence[Enclosure]:
        """For each input, the weight of the sets that contain it."""
        if self._coins.is_fair:
            return self._part.influences
        pairs = list(zip(self._part.influences, self._coins.biases, strict=True))
        shared = {(id(influence), bias): influence for influence, bias in pairs}
        weights = {(key, bias): influence * (4 * bias * (1 - bias)) for (key, bias), influence in shared.items()}
        return [weights[id(influence), bias] for influence, bias in pairs]

    def _cone_level_weights(self) -> list[Quantity]:
        return map_distinct(self._weight, self._weights.levels)

    def _cone_influences(self) -> list[Quantity]:
        return map_distinct(self._weight, self._influences)

    def _cone_slopes(self) -> list[Quantity]:
        return map_distinct(Quantity.exact, self._part.derivatives)

    def _coefficient(self, positions: list[int]) -> Quantity:
        return self._as_quantity(self._in_basis(positions, self._part.coefficient(positions)))

    def _weight_above(self, degree: int) -> Quantity:
        tails = self._weights.tails
        degree = min(degree, len(tails) - 1)
        if degree not in self._rounded_tails:
            self._rounded_tails[degree] = self._weight(tails[degree])
        return self._rounded_tails[degree]

    def _concentration_degree(self, epsilon: Fraction) -> Quantity:
        return self._weights.concentration_degree(epsilon) if epsilon else self.degree

    def _noise_sensitivity(self, delta: Fraction) -> Quantity:
        return Quantity.exact(self._weights.noise_sensitivity(delta))

    def _noise_stability(self, rho: Fraction) -> Quantity:
        return self._weight(self._weights.noise_stability(rho))

    def _largest(self, count: int) -> Largest:
        ranked = self._part.largest(count + 1)
        candidates = [(), *(members for _, members in ranked.sets)]
        centred = dict(zip(candidates, self._part.coefficients(candidates), strict=True))
        squares = {members: each**2 * self._coins.variance(members) for members, each in centred.items()}
        places = {square: place for place, square in enumerate(sorted(set(squares.values()), reverse=True))}
        found = [members for members, square in squares.items() if square]
        found.sort(key=lambda members: (places[squares[members]], len(members), sorted(members, reverse=True)))
        if len(found) > count:
            following = Quantity.exact(self._in_basis(found[count], abs(centred[found[count]]))).high
        else:
            following = self._unfound_magnitude(sum(squares.values(), Fraction(0)))
        listed = [(members, self._as_quantity(self._in_basis(members, centred[members]))) for members in found[:count]]
        return Largest(listed, max(following, ranked.missed / TIE_BREAK**self._width))

    def _unfound_magnitude(self, found_weight: Fraction) -> float:
        """The search works in floats, and may lose tiny coefficients. By Parseval, they are no larger than this."""
        _, left_over = Enclosure(1 - found_weight).ends
        return Enclosure.between(0, UP.sqrt(left_over)).float_ends[1]

    def _in_basis(self, members: Sequence[int], centred: Fraction) -> Enclosure:
        """The Fourier coefficient of a set, from its `Part.coefficient`."""
        if self._coins.is_fair or not centred:
            return Enclosure(centred)
        return square_root(Enclosure(self._coins.variance(members))) * centred

    def _close_coefficient(self, members: Sequence[int]) -> Fraction:
        """The Fourier coefficient, to 38 digits if it is irrational."""
        coefficient = self._in_basis(members, self._part.coefficient(members))
        return coefficient.anchor + Fraction(coefficient.below)

    def _as_quantity(self, coefficient: Enclosure) -> Quantity:
        return Quantity.exact(coefficient)

    def _weight(self, squares: Enclosure) -> Quantity:
        return Quantity.exact(squares)

    def _low_coefficients(self) -> tuple[Terms, float]:
        most = highest_degree(self._width, self.settings.budget.scaled(_LOW_COEFFICIENTS))
        degree = max(filter(self.expands_cheaply, range(1, most + 1)), default=0)
        return self._part.terms(degree), self._coefficient_error

    @property
    def _coefficient_error(self) -> float:
        return _COEFFICIENT_ERROR * (self._width + math.sqrt(self._part.nodes))

    def doubling_sum(self) -> Fraction | None:
        return self._part.doubling_sum(self.settings.budget.rounding_work)

    def expands_cheaply(self, degree: int) -> bool:
        return self._part.nodes * coefficient_count(self._width, degree - 1) <= _CHEAP_EXPANSION

    def cone_terms(self, degree: int, precise: bool = False) -> tuple[Terms, float]:
        terms = self._part.terms(degree, precise)
        return terms, sys.float_info.min if self._may_have_underflowed(terms, degree) else 0.0

    def _may_have_underflowed(self, terms: Terms, degree: int) -> bool:
        """Whether some coefficient that is missing from the terms may be too small for a float, rather than 0."""
        if terms.is_rational or self.function.is_real:
            return False
        # A Boolean function's coefficients are sums of the rows' chances, which have this many binary places.
        places = sum(math.log2(bias.denominator) for bias in self._coins.biases)
        if places < -sys.float_info.min_exp:
            return False
        found = [np.count_nonzero(np.abs(level.weights) >= sys.float_info.min) for level in terms.levels]
        sizes = range(min(degree, self._part.degree) + 1)
        incomplete = (size for size in sizes if size >= len(found) or found[size] < math.comb(self._width, size))
        return any(self.level_weights[size].high for size in incomplete)

    def distance_to_cone_terms(self, terms: Terms) -> Quantity:
        """By Parseval, it is 1 + the sum of w (w - 2c), where a term has the coefficient w and the function has c."""
        part = self._part
        rows = 1 << self._width if isinstance(part, BiasedTablePart) else 0  # which one lookup counts
        if (part.nodes or rows) and terms.degree <= highest_degree(self._width, _SETS_PER_LOOKUP * terms.term_count):
            expansion = ExpansionPart(part.terms(terms.degree), self._width)
            error = self._coefficient_error * np.abs(terms.weights).sum() / terms.scale
            distance = Enclosure.around(0, 2 * error) + _distance(expansion.coefficient, terms)
            lookup_work = terms.term_count * (_WORK_PER_NODE * part.nodes + _WORK_PER_LAYER * self._width + rows)
            if distance.is_sharp or lookup_work > self.settings.budget.rounding_work:
                return Quantity.exact(distance.at_least(0))
        return Quantity.exact(_distance(self._close_coefficient, terms))

    def _draw(self, random: np.random.Generator, count: int) -> list[Members]:
        is_empty = random.random(count) < self._chance_of_empty_set()
        others = iter(self._part.draw(random, int((~is_empty).sum())) if not is_empty.all() else ())
        return [() if each else next(others) for each in is_empty.tolist()]

    def _chance_of_empty_set(self) -> float:
        return float(self._part.mean) ** 2


def _distance(coefficient_of: Callable[[Sequence[int]], Fraction], terms: Terms) -> Fraction:
    total = Fraction(1)
    for sets, weights in terms.levels:
        for members, weight in zip(sets.tolist(), weights.tolist(), strict=True):
            coefficient = Fraction(weight) / terms.scale
            total += coefficient * (coefficient - 2 * coefficient_of(members))
    return total


class RealSpectrum(ExactSpectrum):
    """That of a polynomial. Its weights add up to E[f^2], and influence and stability have their Fourier formulas."""

    is_monotone = None
    is_unate = None

    def __init__(self, f: Function, settings: Settings) -> None:
        self._polynomial = polynomial_of(f)
        part = expansion_part(self._polynomial.terms, settings.distribution.coins(f.inputs))
        super().__init__(f, settings, np.arange(len(f.inputs), dtype=np.int32), part)

    @property
    def _influences(self) -> Sequence[Enclosure]:
        return self._weights_by_input

    @property
    def probability_true(self) -> Quantity:
        raise ArgumentError(NEITHER_TRUE_NOR_FALSE)

    @property
    def junta_size(self) -> Quantity:
        used = [sets[weights != 0].ravel() for sets, weights in self._polynomial.terms.levels]
        return Quantity.exact(len(np.unique(np.concatenate(used))))

    def _noise_sensitivity(self, delta: Fraction) -> Quantity:
        if not self._has_boolean_values:
            raise ArgumentError(NO_NOISE_SENSITIVITY)
        return super()._noise_sensitivity(delta)

    @cached_property
    def _has_boolean_values(self) -> bool:
        terms = self._polynomial.terms
        used = np.unique(np.concatenate([sets.ravel() for sets, _ in terms.levels]))
        if not terms.is_rational or len(used) > _MOST_INPUTS_CHECKED:
            return False
        return bool((np.abs(terms.table_over(used)) == terms.scale).all())

    def _unfound_magnitude(self, found_weight: Fraction) -> float:
        return 0.0  # the search sees every term

    def _as_quantity(self, coefficient: Enclosure) -> Quantity:
        is_exact = self._polynomial.is_rational or coefficient == Enclosure()
        return Quantity.exact(coefficient if is_exact else float(coefficient))

    def _weight(self, squares: Enclosure) -> Quantity:
        weight = Quantity.exact(squares)
        return weight if self._polynomial.is_rational else weight.as_rounded()

    def _chance_of_empty_set(self) -> float:
        ends, unit = scaled_to_floats(self._part.levels)
        if not unit:
            raise ArgumentError("the zero function has no spectral sample")
        return float(ends[0].sum() / ends.sum())
