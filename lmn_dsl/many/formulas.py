"""Parses a search's condition or objective into a tree. Nothing in it is ever run as Python."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from importlib import resources
from itertools import pairwise
from typing import Any, NamedTuple

import lark
import numpy as np

from ..base import limits
from ..base.errors import ArgumentError
from ..base.lookup import look_up
from ..base.text import quoted
from .exact import ExactReal, Undecided, Undefined
from .measures import MEASURES, Array
from .tables import checked_arguments
from .words import words_per_table

_MOST_NESTING = 100


class MeasureCall(NamedTuple):
    """A measure, with its arguments, or one entry of a measure that has several."""

    name: str
    arguments: tuple[Any, ...] = ()
    entry: int | None = None

    def __str__(self) -> str:
        called = f"({', '.join(map(str, self.arguments))})" if self.arguments else ""
        return self.name + called + ("" if self.entry is None else f"[{self.entry}]")


class Operation(NamedTuple):
    symbol: str
    operands: tuple[Formula, ...]


Formula = Fraction | bool | MeasureCall | Operation

RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
CONNECTIVES = ("and", "or", "not")
_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*", "^": "**"}
_MIRRORED = {">": "<", ">=": "<="}
_FUNCTIONS = ("abs", "log2", "max", "min", "sqrt")
_EXACTLY: dict[str, Callable[..., ExactReal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "abs": abs,
    "log2": ExactReal.log2,
    "max": max,
    "min": min,
    "not": lambda truth: ExactReal.of(1) - truth,
}


def parse_formula(text: str, inputs: int, is_condition: bool) -> Formula:
    role = "condition" if is_condition else "objective"
    limits.require_at_most(len(text), limits.FORMULA_CHARACTERS, f"characters in the {role}")
    try:
        tree = _parser().parse(text)
    except lark.UnexpectedInput as error:
        has_ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        fault = "it ends too soon" if has_ended else f"{quoted(text[error.pos_in_stream :], 20)} cannot stand there"
        raise ArgumentError(f"cannot read the {role} {quoted(text)}: {fault}") from None
    depths: dict[int, int] = {}
    for branch in tree.iter_subtrees():
        depths[id(branch)] = 1 + max((depths.get(id(child), 0) for child in branch.children), default=0)
    limits.require_at_most(depths[id(tree)], _MOST_NESTING, f"nested operations in the {role}")
    try:
        formula: Formula = _FormulaBuilder(inputs).transform(tree)
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None
    if is_condition and not _is_truth(formula):
        raise ArgumentError(f"the condition {quoted(text)} is a number; compare it with something, as in 'degree <= 3'")
    return formula


def readings_of(formula: Formula) -> Iterator[MeasureCall]:
    if isinstance(formula, MeasureCall):
        yield formula
    elif isinstance(formula, Operation):
        for operand in formula.operands:
            yield from readings_of(operand)


def conjuncts(formula: Formula) -> list[Formula]:
    if isinstance(formula, Operation) and formula.symbol == "and":
        return [each for operand in formula.operands for each in conjuncts(operand)]
    return [formula]


def exact_value(formula: Formula, values: Mapping[MeasureCall, ExactReal]) -> ExactReal:
    """True is 1. An undefined part leaves the whole undefined, unless another part settles an `and` or an `or`."""
    if isinstance(formula, MeasureCall):
        return values[formula]
    if not isinstance(formula, Operation):
        return ExactReal.of(formula)
    if formula.symbol in ("and", "or"):
        return _connected(formula, values)
    operands = [exact_value(operand, values) for operand in formula.operands]
    if formula.symbol in RELATIONS:
        return ExactReal.of(RELATIONS[formula.symbol]((operands[0] - operands[1]).sign(), 0))
    return _EXACTLY[formula.symbol](*operands)


def _connected(formula: Operation, values: Mapping[MeasureCall, ExactReal]) -> ExactReal:
    settling = formula.symbol == "or"
    failure: ArithmeticError | None = None
    for operand in formula.operands:
        try:
            if exact_value(operand, values).sign() == settling:
                return ExactReal.of(settling)
        except (Undefined, Undecided) as error:
            failure = failure if isinstance(failure, Undecided) else error
    if failure:
        raise failure
    return ExactReal.of(not settling)


@cache
def _parser() -> lark.Lark:
    grammar = resources.files("lmn_dsl.grammar").joinpath("formula.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr")


def _form(reading: MeasureCall, inputs: int) -> Array:
    """The measure of no functions, which shows its type and its shape."""
    return MEASURES[reading.name].compute(np.empty((0, words_per_table(inputs)), np.uint64), inputs, *reading.arguments)


def _is_truth(formula: Formula) -> bool:
    if isinstance(formula, Operation):
        return formula.symbol in (*RELATIONS, *CONNECTIVES)
    return _form(formula, 1).dtype == np.bool_ if isinstance(formula, MeasureCall) else isinstance(formula, bool)


def _connective(symbol: str, operands: tuple[Formula, ...]) -> Operation:
    if not all(map(_is_truth, operands)):
        raise ArgumentError(f"'{symbol}' takes conditions, such as 'degree <= 3', and not numbers")
    return Operation(symbol, operands)


def _constant(formula: Formula, owner: str) -> Fraction | int:
    try:
        number = None if any(readings_of(formula)) else exact_value(formula, {}).fraction
    except (Undefined, Undecided):
        number = None
    if number is None:
        raise ArgumentError(f"{owner} takes plain numbers, such as 2, 0.5, 1/3 or n - 1")
    return int(number) if number.denominator == 1 else number


class _NamedArgument(NamedTuple):
    name: str
    value: Formula


@lark.v_args(inline=True)
class _FormulaBuilder(lark.Transformer[lark.Token, Any]):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self._inputs = inputs
        self._constants: dict[str, Formula] = {"n": Fraction(inputs), "true": True, "false": False}

    def disjunction(self, *operands: Formula) -> Formula:
        return _connective("or", operands)

    def conjunction(self, *operands: Formula) -> Formula:
        return _connective("and", operands)

    def negation_of(self, operand: Formula) -> Formula:
        return _connective("not", (operand,))

    def comparison(self, *parts: Any) -> Formula:
        links: list[Formula] = []
        for typed, (left, right) in zip(parts[1::2], pairwise(parts[::2]), strict=True):
            symbol = _SPELLINGS.get(typed, str(typed))
            links.append(
                Operation(_MIRRORED[symbol], (right, left)) if symbol in _MIRRORED else Operation(symbol, (left, right))
            )
        return links[0] if len(links) == 1 else Operation("and", tuple(links))

    def arithmetic(self, left: Formula, symbol: str, right: Formula) -> Formula:
        return Operation(_SPELLINGS.get(symbol, str(symbol)), (left, right))

    def negative(self, _: str, operand: Formula) -> Formula:
        return Operation("-", (Fraction(0), operand))

    def number(self, text: str) -> Formula:
        return Fraction(text)

    def keyword(self, name: str, value: Formula) -> _NamedArgument:
        return _NamedArgument(str(name), value)

    def name(self, typed: str) -> Formula:
        return self._constants[typed.lower()] if typed.lower() in self._constants else self.call(typed)

    def entry(self, typed: str, place: Formula) -> Formula:
        name = self._known(typed)
        shape = (
            _form(MeasureCall(name), self._inputs).shape if name in MEASURES and not MEASURES[name].arguments else ()
        )
        if len(shape) < 2:
            raise ArgumentError(f"{name} has no entries to choose from with [...]")
        number = _constant(place, name)
        if not isinstance(number, int) or not -shape[1] <= number < shape[1]:
            raise ArgumentError(f"{name} has {shape[1]} entries here, counted from 0, and so no entry {number}")
        return MeasureCall(name, entry=number % shape[1])

    def call(self, typed: str, *given: Formula | _NamedArgument) -> Formula:
        name = self._known(typed)
        plain = tuple(each for each in given if not isinstance(each, _NamedArgument))
        if name not in MEASURES:
            return _function(name, plain, has_keywords=len(plain) < len(given))
        keywords = {each.name: _constant(each.value, name) for each in given if isinstance(each, _NamedArgument)}
        reading = MeasureCall(name, checked_arguments(name, *(_constant(each, name) for each in plain), **keywords))
        if _form(reading, self._inputs).ndim > 1:
            raise ArgumentError(f"{name} has several entries; choose one, as in {name}[1]")
        return reading

    def _known(self, typed: str) -> str:
        look_up(typed.lower(), dict.fromkeys([*MEASURES, *_FUNCTIONS]), "measure")
        return typed.lower()


def _function(name: str, operands: tuple[Formula, ...], has_keywords: bool) -> Formula:
    takes_several = name in ("max", "min")
    if has_keywords or (len(operands) < 2 if takes_several else len(operands) != 1):
        raise ArgumentError(f"{name} is written as {name}({'a, b, ...' if takes_several else 'a'})")
    return Operation("**", (*operands, Fraction(1, 2))) if name == "sqrt" else Operation(name, operands)
