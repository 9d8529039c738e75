"""Conditions and objectives on many functions: first as intervals of floats, and exactly where those do not decide."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import ArgumentError
from ..engine.bits import Words
from .exact import ExactReal, Undefined
from .formulas import CONNECTIVES, RELATIONS, Formula, MeasureCall, Operation, exact_value, readings_of
from .measures import MEASURES, Array, Invariance
from .tables import TruthTables

_SLACK = 2.0**-48  # relative; several times what NumPy's power and logarithm may be off by
_TINY = sys.float_info.min
_SAFE_WHOLE = 2.0**52
_LEAST_MISS = 1e-6


class Ends(NamedTuple):
    """For each function, floats around a number. They are NaN where it may be undefined, or a truth is unknown."""

    low: Array
    high: Array
    is_whole: bool = False  # all are known exactly, and are whole numbers


class Criterion(ABC):
    """A condition, whose truth is 0 or 1, or an objective."""

    readings: tuple[MeasureCall, ...] = ()

    @property
    @abstractmethod
    def invariance(self) -> Invariance: ...

    @abstractmethod
    def work(self, inputs: int) -> int: ...

    @abstractmethod
    def ends(self, fs: TruthTables) -> Ends: ...

    @abstractmethod
    def evidence(self, fs: TruthTables) -> Array:
        """A row for each function, on which alone the number depends."""

    @abstractmethod
    def exact(self, evidence: Array, inputs: int) -> ExactReal:
        """Of one such row. It may raise `Undefined` or `Undecided`."""

    def miss(self, fs: TruthTables) -> Array:
        """How far each function is from meeting this condition, as a guide to a local search."""
        return np.asarray(self.ends(fs).high == 0, float)


class Stated(Criterion):
    """A formula. In place of tables it also takes a record array that has the measures which it reads."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.readings = tuple(dict.fromkeys(readings_of(formula)))

    @property
    def invariance(self) -> Invariance:
        return min((MEASURES[each.name].invariance for each in self.readings), default=Invariance.NEGATING_OUTPUT)

    def work(self, inputs: int) -> int:
        return 10 + sum(MEASURES[each.name].work(inputs) for each in self.readings)

    def ends(self, fs: TruthTables) -> Ends:
        with np.errstate(all="ignore"):
            low, high, is_whole = _ends(self.formula, {each: _read_ends(each, fs) for each in self.readings})
        return Ends(np.broadcast_to(low, len(fs)), np.broadcast_to(high, len(fs)), is_whole)

    def evidence(self, fs: TruthTables) -> Array:
        return np.column_stack([np.zeros(len(fs), np.int64), *(_evidence(each, fs) for each in self.readings)])

    def exact(self, evidence: Array, inputs: int) -> ExactReal:
        values, rest = {}, evidence[1:]
        for reading in self.readings:
            width, rest = rest[0], rest[1:]
            own, rest = rest[:width], rest[width:]
            exactness = MEASURES[reading.name].exactness
            number = exactness.exact(own.tolist(), inputs, *reading.arguments) if exactness else own.view(float).item()
            values[reading] = ExactReal.of(number)
        return exact_value(self.formula, values)

    def miss(self, fs: TruthTables) -> Array:
        with np.errstate(all="ignore"):
            miss = _miss(self.formula, {each: _read_ends(each, fs) for each in self.readings})
        return np.broadcast_to(miss, len(fs))


class Programmed(Criterion):
    """A user's function of a `TruthTables`. Its floats count as they are, and it is as invariant as what it reads."""

    def __init__(self, function: Callable[[TruthTables], Any], is_condition: bool, sign: int = 1) -> None:
        self._function = function
        self._is_condition = is_condition
        self._sign = sign
        self.seen: set[str] = set()  # the measures that it has read, and "words" once it has looked at anything else

    @property
    def invariance(self) -> Invariance:
        each = (MEASURES[name].invariance if name in MEASURES else Invariance.NONE for name in set(self.seen))
        return min(each, default=Invariance.NEGATING_OUTPUT)

    def work(self, inputs: int) -> int:
        return 10 + sum(MEASURES[name].work(inputs) if name in MEASURES else 1 << inputs for name in set(self.seen))

    def ends(self, fs: TruthTables) -> Ends:
        with np.errstate(all="ignore"):
            found = np.asarray(self._function(_Watched(fs, self.seen)))
        if found.shape != (len(fs),) or found.dtype.kind not in ("b" if self._is_condition else "biuf"):
            wanted = "a condition must give a Boolean" if self._is_condition else "an objective must give a number"
            raise ArgumentError(
                f"{wanted} for each of the {len(fs):,} functions, and not {found.dtype} values of shape {found.shape}"
            )
        values = np.where(np.isfinite(found), self._sign * found.astype(float), np.nan)
        return Ends(values, values)

    def evidence(self, fs: TruthTables) -> Array:
        return self.ends(fs).low.view(np.int64)[:, None]

    def exact(self, evidence: Array, inputs: int) -> ExactReal:
        value = evidence.view(float).item()
        if np.isnan(value):
            raise Undefined
        return ExactReal.of(value)


class _Watched(TruthTables):
    """Records what is read of some tables."""

    def __init__(self, tables: TruthTables, seen: set[str]) -> None:
        vars(self).update(_tables=tables, _seen=seen, _input_count=tables.input_count, _class_size=None)

    @property
    def words(self) -> Words:  # type: ignore[override]
        self._seen.add("words")
        return self._tables.words  # type: ignore[no-any-return]

    def __getattr__(self, name: str) -> Any:
        if name in MEASURES:
            self._seen.add(name)
        return getattr(self._tables, name)

    def __len__(self) -> int:
        return len(self._tables)


def read(reading: MeasureCall, fs: TruthTables) -> Array:
    member = getattr(fs, reading.name)
    values: Array = member(*reading.arguments) if callable(member) else member
    return values if reading.entry is None else values[:, reading.entry]


def _evidence(reading: MeasureCall, fs: TruthTables) -> Array:
    """Each row starts with the number of its other entries."""
    measure = MEASURES[reading.name]
    if measure.exactness:
        rows = measure.run(measure.exactness.evidence, fs.words, fs.input_count, *reading.arguments).astype(np.int64)
    else:
        rows = read(reading, fs).astype(float).view(np.int64)[:, None]
    return np.column_stack([np.full(len(fs), rows.shape[1]), rows])


def _read_ends(reading: MeasureCall, fs: TruthTables) -> Ends:
    found, exactness = read(reading, fs), MEASURES[reading.name].exactness
    values = found.astype(float, copy=False)
    if exactness:
        return Ends(values - exactness.error, values + exactness.error)
    return Ends(values, values, found.dtype.kind != "f")


def _widened(low: Array, high: Array) -> Ends:
    """An infinite end makes its interval unknown."""
    margin = np.maximum(np.abs(low), np.abs(high)) * _SLACK + _TINY
    margin += 0 * margin
    return Ends(low - margin, high + margin)


def _constant_ends(number: Fraction) -> Ends:
    if abs(number) > sys.float_info.max:
        return Ends(np.array(np.nan), np.array(np.nan))
    nearest = np.array(float(number))
    if Fraction(float(number)) != number:
        return _widened(nearest, nearest)
    return Ends(nearest, nearest, number.denominator == 1)


def _truth(is_true: Array, is_false: Array) -> Ends:
    truth = np.where(is_true, 1.0, np.where(is_false, 0.0, np.nan))
    return Ends(truth, truth)


def _ends(formula: Formula, known: dict[MeasureCall, Ends]) -> Ends:
    if isinstance(formula, MeasureCall):
        return known[formula]
    if not isinstance(formula, Operation):
        return _constant_ends(Fraction(formula))
    operands = [_ends(operand, known) for operand in formula.operands]
    if formula.symbol in RELATIONS:
        return _compared(formula.symbol, *operands)
    if formula.symbol in CONNECTIVES:
        return _connected(formula.symbol, [each.low for each in operands])
    are_whole = all(each.is_whole for each in operands)
    if formula.symbol in ("max", "min"):
        pick = np.maximum if formula.symbol == "max" else np.minimum
        return Ends(
            reduce(pick, (each.low for each in operands)), reduce(pick, (each.high for each in operands)), are_whole
        )
    if formula.symbol == "abs":
        low, high, _ = operands[0]
        return Ends(np.maximum(np.maximum(low, -high), 0), np.maximum(high, -low), are_whole)
    if formula.symbol == "log2":
        return _widened(np.log2(operands[0].low), np.log2(operands[0].high))
    return _combined(formula.symbol, *operands)


def _compared(symbol: str, left: Ends, right: Ends) -> Ends:
    if symbol == "<":
        return _truth(left.high < right.low, left.low >= right.high)
    if symbol == "<=":
        return _truth(left.high <= right.low, left.low > right.high)
    are_equal = (left.high <= right.low) & (right.high <= left.low)
    differ = (left.high < right.low) | (right.high < left.low)
    return _truth(are_equal, differ) if symbol == "==" else _truth(differ, are_equal)


def _connected(symbol: str, truths: list[Array]) -> Ends:
    true, false = [each == 1 for each in truths], [each == 0 for each in truths]
    if symbol == "and":
        return _truth(reduce(np.logical_and, true), reduce(np.logical_or, false))
    if symbol == "or":
        return _truth(reduce(np.logical_or, true), reduce(np.logical_and, false))
    return _truth(false[0], true[0])


def _combined(symbol: str, left: Ends, right: Ends) -> Ends:
    """Each operation is monotone in each operand, where it is defined, and so is extreme at the corners."""
    operation = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power}[symbol]
    corners = [operation(one, other) for one in _different_ends(left) for other in _different_ends(right)]
    low, high = reduce(np.minimum, corners), reduce(np.maximum, corners)
    if left.is_whole and right.is_whole and symbol != "/" and (np.abs(low) < _SAFE_WHOLE).all():
        if symbol != "**":
            return Ends(low, low, True)
        if (right.low >= 0).all():
            powers = np.asarray(
                left.low.astype(np.int64) ** np.minimum(right.low, 64 + right.low % 2).astype(int), float
            )
            return Ends(powers, powers, True)
    if symbol == "/":
        low = np.where((right.low <= 0) & (right.high >= 0), np.nan, low)
    if symbol == "**":
        is_monotone = (left.low > 0) | (right.low == right.high) & ((left.high < 0) | (left.low >= 0))
        low = np.where(is_monotone & ~np.isnan(right.low), low, np.nan)
    return _widened(low, high)


def _different_ends(ends: Ends) -> tuple[Array, ...]:
    return (ends.low,) if ends.low is ends.high else (ends.low, ends.high)


def _miss(formula: Formula, known: dict[MeasureCall, Ends]) -> Array:
    if isinstance(formula, Operation) and formula.symbol in ("and", "or"):
        misses = (_miss(operand, known) for operand in formula.operands)
        return np.asarray(reduce(np.add if formula.symbol == "and" else np.minimum, misses))
    fails = _ends(formula, known).high == 0
    if not (isinstance(formula, Operation) and formula.symbol in RELATIONS):
        return np.asarray(fails, float)
    left, right = (_ends(operand, known) for operand in formula.operands)
    gap = np.abs(left.low - right.low)
    return np.where(np.isnan(gap), np.inf, fails * (gap + _LEAST_MISS))
