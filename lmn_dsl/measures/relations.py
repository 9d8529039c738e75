"""The inequalities that hold among the measures of every Boolean function, and how they narrow each other."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..base.threads import checkpoint

MeasureValue: TypeAlias = int | Fraction

SYMBOLS = {
    "sensitivity": "s",
    "sensitivity_0": "s₀",
    "sensitivity_1": "s₁",
    "spectral_square": "λ²",  # which is often whole where λ is not, so that ties stay exact
    "block_sensitivity": "bs",
    "fractional_block_sensitivity": "fbs",
    "certificate": "C",
    "certificate_0": "C₀",
    "certificate_1": "C₁",
    "depth": "DT",
    "randomized_depth": "R₀",
    "average_depth": "avg",
    "tree_size": "size",
    "degree": "deg",
    "approximate_degree": "adeg",
    "threshold_degree": "tdeg",
    "total_influence": "I",
    "influence_square": "I²",
    "junta_size": "n",
}
USUAL_EPSILON = Fraction(1, 3)

_FRACTIONAL = (
    "average_depth",
    "total_influence",
    "influence_square",
    "spectral_square",
    "fractional_block_sensitivity",
    "randomized_depth",
)
_EIGENVALUE_WIDTH = Fraction(1, 10**9)
_LOGARITHM_SLACK = 1 + Fraction(1, 10**12)


class Interval(NamedTuple):
    low: MeasureValue
    high: MeasureValue

    def meet(self, other: "Interval") -> "Interval":
        """Of two intervals that hold one number."""
        return Interval(max(self.low, other.low), min(self.high, other.high))


def is_settled(name: str, interval: Interval) -> bool:
    """Whether a measure counts as exact. An irrational eigenvalue does so once nine digits are proved."""
    return interval.high - interval.low <= (interval.low * _EIGENVALUE_WIDTH if name == "spectral_square" else 0)


class Inequality(NamedTuple):
    """The measure `left` is at most `bound` of the measures `right`. That never falls as they grow."""

    left: str
    right: tuple[str, ...]
    formula: str  # of the right side, with {0} and {1} for its measures
    source: str = ""
    bound: Callable[..., MeasureValue] | None = None  # None where the right side is just one measure
    inverse: Callable[[MeasureValue], int] | None = None  # where bisection would take too many steps

    def limit(self, *arguments: MeasureValue) -> MeasureValue:
        return arguments[0] if self.bound is None else self.bound(*arguments)


def _log2(size: int) -> MeasureValue:
    """Rounded up, unless it is whole."""
    return size.bit_length() - 1 if size.bit_count() == 1 else Fraction(math.log2(size)) * _LOGARITHM_SLACK


def _power_of_two(exponent: MeasureValue) -> int:
    """No more than the least whole number with this logarithm or a greater one."""
    whole, rest = divmod(exponent, 1)
    factor = Fraction(2 ** float(rest)) / _LOGARITHM_SLACK if rest else 1
    return math.ceil(factor * (1 << int(whole)))


def _order(left: str, right: str, source: str = "") -> Inequality:
    return Inequality(left, (right,), "{0}", source)


def _product(left: str, first: str, second: str, source: str) -> Inequality:
    return Inequality(left, (first, second), "{0}·{1}", source, operator.mul)


_INEQUALITIES = (
    _order("total_influence", "sensitivity"),
    _order("sensitivity", "block_sensitivity"),
    _order("block_sensitivity", "certificate"),
    _order("certificate", "depth"),
    _order("depth", "junta_size"),
    _order("approximate_degree", "degree"),
    _order("degree", "depth"),
    _order("total_influence", "average_depth"),
    _order("average_depth", "depth"),
    Inequality("average_depth", ("tree_size",), "log₂ {0}", "Shannon", _log2, _power_of_two),
    Inequality("tree_size", ("depth",), "2^{0}", "", lambda depth: 1 << depth),
    Inequality("junta_size", ("tree_size",), "{0} − 1", "", lambda size: size - 1),
    _product("certificate", "sensitivity", "block_sensitivity", "Nisan"),
    _product("depth", "certificate_0", "certificate_1", "Blum and Impagliazzo"),
    _product("depth", "certificate_0", "block_sensitivity", "Beals et al."),
    _product("depth", "certificate_1", "block_sensitivity", "Beals et al."),
    _product("depth", "block_sensitivity", "degree", "Midrijānis"),
    Inequality("degree", ("sensitivity",), "{0}²", "Huang", lambda each: each**2),
    Inequality("block_sensitivity", ("degree",), "{0}²", "Tal", lambda each: each**2),
    _order("sensitivity_0", "certificate_0"),
    _order("sensitivity_1", "certificate_1"),
    _order("influence_square", "spectral_square"),
    _order("sensitivity", "spectral_square"),
    _order("degree", "spectral_square", "Huang"),
    _product("spectral_square", "sensitivity_0", "sensitivity_1", ""),
    Inequality("spectral_square", ("degree",), "{0}²", "Aaronson et al.", lambda each: each**2),
    _order("block_sensitivity", "fractional_block_sensitivity"),
    _order("fractional_block_sensitivity", "certificate"),
    _order("certificate", "randomized_depth"),
    _order("average_depth", "randomized_depth"),
    _order("randomized_depth", "depth"),
    _order("threshold_degree", "approximate_degree"),
)

_UP_TO_A_THIRD = (
    Inequality("block_sensitivity", ("approximate_degree",), "6·{0}²", "Nisan and Szegedy", lambda each: 6 * each**2),
    # Their constant is 9 for a polynomial that stays from 0 to 1. Ours may range over 5/3 as much.
    Inequality("degree", ("approximate_degree",), "25·{0}²", "Aaronson et al.", lambda each: 25 * each**2),
)

_DEFINITIONS = (
    _order("sensitivity_0", "sensitivity"),
    _order("sensitivity_1", "sensitivity"),
    Inequality("sensitivity", ("sensitivity_0", "sensitivity_1"), "max({0}, {1})", "", max),
    _order("certificate_0", "certificate"),
    _order("certificate_1", "certificate"),
    Inequality("certificate", ("certificate_0", "certificate_1"), "max({0}, {1})", "", max),
)


def inequalities(epsilon: Fraction) -> tuple[Inequality, ...]:
    """Those that hold where the approximate degree allows this error."""
    return _INEQUALITIES + _UP_TO_A_THIRD if epsilon <= USUAL_EPSILON else _INEQUALITIES


class Narrowed(NamedTuple):
    intervals: dict[str, Interval]
    raised_by: dict[str, Inequality]  # what last moved each lower end
    lowered_by: dict[str, Inequality]


def narrowed(given: Mapping[str, Interval], epsilon: Fraction) -> Narrowed:
    """Applies every inequality among the given measures in both directions, until nothing moves."""
    rules = [each for each in (*inequalities(epsilon), *_DEFINITIONS) if {each.left, *each.right} <= given.keys()]
    result = Narrowed(dict(given), {}, {})
    intervals = result.intervals
    before = None
    while intervals != before:
        before = dict(intervals)
        for each in rules:
            high = each.limit(*(intervals[name].high for name in each.right))
            if each.left not in _FRACTIONAL:
                high = math.floor(high)
            if high < intervals[each.left].high:
                intervals[each.left] = intervals[each.left]._replace(high=high)
                result.lowered_by[each.left] = each
            for name in each.right:
                low = _least_possible(each, name, intervals)
                if low > intervals[name].low:
                    intervals[name] = intervals[name]._replace(low=low)
                    result.raised_by[name] = each
        assert all(low <= high for low, high in intervals.values()), "proved bounds contradict each other"
    return result


def _least_possible(inequality: Inequality, name: str, intervals: Mapping[str, Interval]) -> MeasureValue:
    """The least value of one measure on the right at which the inequality can hold."""
    needed = intervals[inequality.left].low
    if inequality.bound is None:
        return needed if name in _FRACTIONAL else math.ceil(needed)
    if inequality.inverse:
        return inequality.inverse(needed)

    def suffices(value: int) -> bool:
        checkpoint()
        return (
            inequality.limit(*(value if each == name else intervals[each].high for each in inequality.right)) >= needed
        )

    low, high = map(int, intervals[name])
    if suffices(low):
        return low
    step = 1
    while low + step < high and not suffices(low + step):
        low += step
        step *= 2
    while step > 1:
        step //= 2
        if low + step < high and not suffices(low + step):
            low += step
    return low + 1
