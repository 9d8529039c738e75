"""The public calls for Banzhaf and Shapley values."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from ...base import limits
from ...base.arguments import draw_count, whole_number
from ...base.budget import DEFAULT_BUDGET, Budget
from ...base.enclosure import Enclosure
from ...base.errors import ArgumentError
from ...base.ladder import at_rising_effort
from ...base.quantity import DEFAULT_CONFIDENCE, Quantity
from ...functions.polynomial import has_polynomial, polynomial_of
from ...functions.protocol import Function, as_function, cone_of
from ...functions.settings import Settings
from ...functions.tree_sum import TreeSum
from ..base import ZERO, Spectrum
from ..marginals import Index
from ..parts.base import Members
from . import real
from .exact import ExactPower
from .sampled import sampled_values


@at_rising_effort
def banzhaf(
    f: Function,
    order: int = 1,
    *,
    samples: int | None = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> dict[Any, Quantity]:
    """Each input's Banzhaf value: the mean of v(S + i) - v(S) over all sets S of the other inputs.

    Here v(S) is the value where just the inputs of S are 1, and true counts as 1. The values are signed, and are not
    scaled to add up to 1. For a monotone function they are the influences.

    Parameters
    ----------
    f : Function
        A Boolean or real function with one output.
    order : {1, 2}
        With 2, the interaction of each pair: the mean of v(S + i + j) - v(S + i) - v(S + j) + v(S).
    samples : int, optional
        Sample in any case, with so many coalitions.
    seed, confidence, budget
        As for `spectrum`. Sampled intervals hold all together. Those of a real function with no `value_range` are
        `estimated`: they hold unless a row that was never met has a value far outside those seen.

    Returns
    -------
    dict
        A `Quantity` for each name, or for each pair of names in the order of the inputs.

    Raises
    ------
    LimitError
        If pairs are wanted of more than 1,000 inputs.

    Examples
    --------
    >>> vote = lmn.parse("input a, b, c  output passes = 2*a + b + c >= 3")
    >>> print(*lmn.banzhaf(vote).values())
    0.75 0.25 0.25
    """
    return _power(f, "banzhaf", order, samples, Settings.checked(seed, confidence, budget))


@at_rising_effort
def shapley(
    f: Function,
    order: int = 1,
    *,
    samples: int | None = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> dict[Any, Quantity]:
    """Each input's Shapley value: what it adds on average, when the inputs turn from 0 to 1 in a random order.

    For a vote this is the Shapley–Shubik index. The values add up to f(1, ..., 1) - f(0, ..., 0), where true is 1.

    Parameters
    ----------
    f : Function
        A Boolean or real function with one output.
    order : {1, 2}
        With 2, the Shapley interaction index of each pair. `shap` shows half of it on either side of its diagonal.
    samples, seed, confidence, budget
        As for `banzhaf`.

    Returns
    -------
    dict
        A `Quantity` for each name, or for each pair of names in the order of the inputs.

    Raises
    ------
    LimitError
        If pairs are wanted of more than 1,000 inputs.

    Examples
    --------
    >>> vote = lmn.parse("input a, b, c  output passes = 2*a + b + c >= 3")
    >>> print(*(value.fraction for value in lmn.shapley(vote).values()))
    2/3 1/6 1/6
    >>> print(lmn.shapley(vote, order=2)["b", "c"])
    -0.5
    """
    return _power(f, "shapley", order, samples, Settings.checked(seed, confidence, budget))


def values_beside(spectrum: Spectrum, index: Index) -> dict[str, Quantity]:
    """For the inputs of a spectrum's cone, with no second search for the diagram that it has or lacks."""
    f = spectrum.function
    found = _values(f, index, 1, None, spectrum.settings, spectrum)
    return {name: found.get((at,), ZERO) for at, name in enumerate(spectrum.cone_inputs)}


def _power(f: Function, index: Index, order: int, samples: int | None, settings: Settings) -> dict[Any, Quantity]:
    as_function(f).only_output()
    order = whole_number("order", order, 1)
    if order > 2:
        raise ArgumentError(f"order must be 1 for inputs or 2 for pairs, not {order}")
    if order == 2:
        limits.require_at_most(len(f.inputs), limits.PAIRED_INPUTS, "inputs whose pairs are all listed")
    found = _values(f, index, order, None if samples is None else draw_count("samples", samples), settings)
    read = f.inputs if f.is_real else cone_of(f).inputs
    named = {frozenset(read[at] for at in members): value for members, value in found.items()}
    return {
        names if order == 2 else names[0]: named.get(frozenset(names), ZERO) for names in combinations(f.inputs, order)
    }


def _values(
    f: Function, index: Index, order: int, samples: int | None, settings: Settings, known: Spectrum | None = None
) -> Mapping[Members, Quantity]:
    """By positions in the cone. What is left out is 0."""
    exact = None if samples else _exact_values(f, index, order, settings.budget, known)
    if exact is None:
        return sampled_values(f, index, order, settings, samples)
    return {members: Quantity.exact(value) for members, value in exact.items()}


def _exact_values(
    f: Function, index: Index, order: int, budget: Budget, known: Spectrum | None
) -> Mapping[Members, Enclosure] | None:
    if isinstance(f, TreeSum):
        return real.of_trees(f.trees, f.divisor, len(f.inputs), index, order)
    if f.is_real:
        return real.of_terms(polynomial_of(f).terms, len(f.inputs), index, order) if has_polynomial(f, budget) else None
    power = ExactPower(budget, searches=known is None or not known.settings.distribution.is_uniform)
    if order == 2:
        return power.of_pairs(cone_of(f), index)
    values = power.of_inputs(cone_of(f), index, known.exact_part if known else None)
    return None if values is None else {(at,): value for at, value in enumerate(values)}
