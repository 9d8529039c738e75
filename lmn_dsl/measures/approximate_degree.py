"""The least degree of a real polynomial that is within ε of a function's 0/1 values everywhere."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

from ..base.budget import Budget
from ..base.meter import Meter
from ..engine.cones import Cone
from . import chebyshev
from .composition import Composition, Outer, OuterGate, Symmetric, undivided
from .remez import DegreeVerdict, decide_symmetric

Decide: TypeAlias = Callable[[int, Meter], DegreeVerdict | None]  # whether one degree suffices

_SLOW_GROWTH = 8  # a higher degree costs much more to try, so each try adds only one part in so many


class DegreeBounds(NamedTuple):
    low: int
    high: int
    gate: OuterGate | None = None  # the whole function, if the two below are about that
    polynomial: DegreeVerdict | None = None  # of degree `high`
    dual: DegreeVerdict | None = None  # rules out every degree below `low`


def approximate_degree(cone: Cone, composition: Composition | None, epsilon: Fraction, budget: Budget) -> DegreeBounds:
    inputs = len(cone.inputs)
    if composition is None:
        return DegreeBounds(0, inputs)
    meter = Meter(budget.measure_work)
    whole = composition if len(composition.gates) == 1 else None
    if whole is None and inputs <= chebyshev.MOST_INPUTS:
        whole = undivided(cone, budget)
    if whole:
        return outer_approximate_degree(whole.top.outer, epsilon, meter)._replace(gate=whole.top)
    # Each outer function is a restriction of the whole, up to negations.
    outers = sorted(dict.fromkeys(gate.outer for gate in composition.gates.values()), key=lambda outer: -outer.arity)
    low = 0
    for outer in outers:
        if outer.arity > low:
            low = max(low, outer_approximate_degree(outer, epsilon, meter).low)
    return DegreeBounds(low, inputs)


def outer_approximate_degree(outer: Outer, epsilon: Fraction, meter: Meter) -> DegreeBounds:
    values = outer.values
    decide: Decide
    if isinstance(outer, Symmetric):
        decide = partial(decide_symmetric, values.tolist(), epsilon)
    elif outer.arity <= chebyshev.MOST_INPUTS:
        decide = partial(chebyshev.decide_table, values, epsilon)
    else:
        return DegreeBounds(1, outer.arity)
    return least_degree(decide, DegreeBounds(0, outer.arity, polynomial=DegreeVerdict(True, values.tolist(), 1)), meter)


def least_degree(decide: Decide, known: DegreeBounds, meter: Meter) -> DegreeBounds:
    while known.low < known.high:
        degree = min(known.low + known.low // _SLOW_GROWTH, (known.low + known.high) // 2)
        verdict = decide(degree, meter)
        if verdict is None:
            break
        if verdict.is_reached:
            known = known._replace(high=degree, polynomial=verdict)
        else:
            known = known._replace(low=degree + 1, dual=verdict)
    return known
