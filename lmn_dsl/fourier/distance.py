"""How far a function is from a polynomial."""

import math

import numpy as np
from numpy.typing import NDArray

from ..base.budget import DEFAULT_BUDGET, Budget
from ..base.enclosure import ROUNDOFF, Enclosure
from ..base.ladder import at_rising_effort
from ..base.quantity import DEFAULT_CONFIDENCE, Quantity
from ..engine.bits import Words, unpack_row
from ..engine.cones import Cone
from ..engine.netlist import Indices
from ..engine.terms import Reals, Terms
from ..functions.distribution import Bias
from ..functions.polynomial import Polynomial, has_polynomial, polynomial_of
from ..functions.protocol import Function, as_function, cone_of
from ..functions.settings import Settings
from .choice import spectrum_of
from .comparison import Event, Match, chosen_match, disagreement, joint_inputs, matched
from .differences import Moments, Values
from .parts.centred import CentredPart, in_basis
from .parts.expansion import sum_of_squares
from .spans import ValueSpan

_ROUNDINGS_PER_INPUT = 4


@at_rising_effort
def squared_distance(
    f: Function,
    g: Function,
    *,
    match: Match = None,
    bias: Bias = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> Quantity:
    """E[(f - g)^2], where a Boolean function has the values ±1.

    Parameters
    ----------
    f, g : Function
        Boolean or real functions with one output each.
    match, bias, seed, confidence, budget
        As for `disagreement`.

    Returns
    -------
    Quantity
        Between two Boolean functions it is four times their disagreement. It comes from samples where a real function
        has neither terms nor a small table.

    Raises
    ------
    ArgumentError
        If the inputs cannot be paired.

    Examples
    --------
    >>> majority = lmn.parse("input a, b, c  output f = MAJ(a, b, c)")
    >>> print(lmn.squared_distance(majority, lmn.spectrum(majority).polynomial(1)))
    0.25
    """
    match = chosen_match(f, g, match)
    names = joint_inputs(f, g, match)
    settings = Settings.checked(seed, confidence, budget).with_bias(bias, names)
    if not as_function(g).is_real and not f.is_real:
        return 4 * disagreement(f, g, match=match, bias=bias, seed=seed, confidence=confidence, budget=budget)
    places = matched(f.inputs, g.inputs, match, "input")
    coins = settings.distribution.coins(names)
    if any(each.is_real and not has_polynomial(each, settings.budget) for each in (f, g)):
        return _sampled_distance(f, g, names, places, settings)
    if not g.is_real:
        bias = coins.biases if match == "position" else settings.distribution  # by position, g has other names
        return squared_distance(g, f, match=match, bias=bias, seed=seed, confidence=confidence, budget=budget)
    terms = polynomial_of(g).terms
    if f.is_real:
        first = Polynomial.of_terms(polynomial_of(f).terms, names)
        difference = (first - Polynomial.of_terms(terms.renumbered(places), names)).terms
        if coins.is_fair:
            return _energy(difference)
        distance = Quantity.exact(sum(CentredPart(difference, coins).levels, Enclosure()))
        return distance if difference.is_rational else distance.as_rounded()
    cone = cone_of(f)
    in_cone = np.full(len(names), -1, np.int32)
    in_cone[cone.positions] = np.arange(len(cone.inputs))
    rounded = in_basis(terms, coins.at(places))
    inside, outside = _split(rounded, in_cone[places])
    distance = spectrum_of(f, settings).distance_to_cone_terms(inside) + _energy(outside)
    if not coins.is_fair:
        return _with_rounding(distance, rounded)
    return distance if terms.is_rational else distance.as_rounded()


def sign_error(terms: Terms, cone: Cone, samples: int | None, settings: Settings, purpose: str) -> Quantity:
    """How often the sign of a polynomial is not a function's value: on so many examples, or on all."""

    def is_mistake(columns: Words, count: int) -> NDArray[np.bool_]:
        return np.asarray(terms.is_negative(columns)[:count] != unpack_row(cone.evaluate(columns), count))

    return Event(is_mistake, cone.inputs, terms.chunk_size(len(cone.inputs)), samples, settings, purpose).probability()


def _sampled_distance(
    f: Function, g: Function, names: tuple[str, ...], places: Indices, settings: Settings
) -> Quantity:
    """The first of the names are f's inputs, and g's have these places among them."""
    samples = min(Values.of(each).affordable(settings.budget) for each in (f, g))
    columns = settings.examples("distance", names, 0, samples)
    first, second = _numbers(f, columns[: len(f.inputs)]), _numbers(g, columns[places])
    mine, its = ValueSpan.of(f, first), ValueSpan.of(g, second)
    squares = Moments.of(np.square(first - second))
    risk = 1 - settings.confidence
    if mine.is_proved and its.is_proved:
        return squares.estimate(risk, max(mine.high - its.low, its.high - mine.low) ** 2, "sampled").at_least(0.0)
    # Two functions that agree closely on all rows seen are taken to part by no more than a step or a jump of each.
    furthest = float(np.abs(first - second).max()) + mine.hidden_jump(len(f.inputs)) + its.hidden_jump(len(g.inputs))
    return squares.estimate(risk, furthest**2).at_least(0.0)


def _numbers(f: Function, columns: Words) -> Reals:
    values = Values.of(f)
    return values.on(columns) if f.is_real else 1 - 2 * values.on(columns[cone_of(f).positions])


def _with_rounding(distance: Quantity, rounded: Terms) -> Quantity:
    """Rounding the terms in the basis φ has moved them by a share of their length, and the distance's root as far."""
    if distance.method != "exact":
        return distance
    moved = _ROUNDINGS_PER_INPUT * (rounded.degree + 1) * ROUNDOFF * math.sqrt(_energy(rounded).high)
    error = moved * (2 * math.sqrt(abs(distance.high)) + moved)
    return Quantity.exact((distance.enclosure + Enclosure.around(0, error)).at_least(0))


def _energy(terms: Terms) -> Quantity:
    """The mean square of a polynomial, by Parseval."""
    return Quantity.exact(sum_of_squares(terms.weights, terms))


def _split(terms: Terms, positions: Indices) -> tuple[Terms, Terms]:
    """The terms whose inputs all have a position, renumbered, and the others, which are orthogonal to the cone."""
    is_inside = [positions[sets].min(axis=1, initial=0) >= 0 for sets, _ in terms.levels]
    return terms.selected(is_inside).renumbered(positions), terms.selected([~each for each in is_inside])
