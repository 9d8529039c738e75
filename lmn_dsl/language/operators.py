"""The closures for the operators."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..base import limits
from ..network.builder import NetworkBuilder
from ..network.gates import TRUE, Kind
from .arithmetic import ON_NUMBERS, calculate, weighted_sum
from .comparisons import COMPARISONS, compare, compare_between
from .logic import combine, gate, negate
from .loops import CallFrame, Closure
from .session import Session
from .syntax import Token, Unary, WireChain
from .values import Items, Remainder, Value, Wire, WireSum, as_literal, is_number, size_of

GATE_KINDS = {"&": Kind.AND, "|": Kind.OR, "^": Kind.XOR, "and": Kind.AND, "or": Kind.OR}

_STEPS_FOR_A_DECIMAL = 30
_STEPS_FOR_AN_ELEMENT = 4  # of a list that is combined or compared
_STEPS_FOR_A_PRODUCT = 5  # of two terms of sums

_new_tuple = tuple.__new__  # makes a Wire without the call through Python that a named tuple's constructor takes


def unary(session: Session, written: Unary, operand: Closure) -> Closure:
    def run(frame: CallFrame) -> Value:
        value = operand(frame)
        session.place = written
        if written.operator in "+-":
            sign = 1 if written.operator == "+" else -1
            return sign * value if type(value) is int else weighted_sum([(sign, value)])
        if type(value) is Wire:
            return _new_tuple(Wire, (value.literal ^ 1,))
        if written.operator == "not":
            return int(not value) if isinstance(value, int) else Wire(as_literal(value, written.operand) ^ 1)
        if isinstance(value, Items):
            session.spend(_STEPS_FOR_AN_ELEMENT * value.size)
        return negate(value, written.operand)

    return run


def wire_chain(session: Session, builder: NetworkBuilder, chain: WireChain, codes: list[Closure]) -> Closure:
    kind = GATE_KINDS[chain.operators[0].text]
    left, right, *others = codes

    def run(frame: CallFrame) -> Value:
        first = left(frame)
        second = right(frame)
        is_pair_of_wires = not others and type(first) is Wire and type(second) is Wire
        if is_pair_of_wires and (first.literal > TRUE or second.literal > TRUE):  # two constants make no gate
            session.place = chain
            return _new_tuple(Wire, (builder.append(kind, (first.literal, second.literal)),))
        values = [first, second]
        for code in others:
            values.append(code(frame))
        session.place = chain.operators[0]
        if set(map(type, values)) == {Wire}:
            return Wire(gate(builder, kind, [value.literal for value in values]))
        longest = max([value.size for value in values if isinstance(value, Items)], default=0)
        session.spend(_STEPS_FOR_AN_ELEMENT * longest * len(values))
        return combine(builder, kind, values, chain.operands)

    return run


def arithmetic(session: Session, builder: NetworkBuilder, left: Closure, operator: Token, right: Closure) -> Closure:
    symbol = operator.text
    on_numbers = ON_NUMBERS[symbol]
    takes_any_number = symbol in ("+", "-", "*")
    most_bits = limits.INTEGER_BITS

    def run(frame: CallFrame) -> Any:
        first = left(frame)
        second = right(frame)
        session.place = operator
        if type(first) is int and type(second) is int and (takes_any_number or second > 0):
            result = on_numbers(first, second)
            if result.bit_length() <= most_bits:
                return result
        if type(first) is Fraction or type(second) is Fraction:
            session.spend(_STEPS_FOR_A_DECIMAL)
        elif symbol == "*" and isinstance(first, Wire | WireSum) and isinstance(second, Wire | WireSum):
            session.spend(_STEPS_FOR_A_PRODUCT * size_of(first) * size_of(second))
        result = calculate(builder, symbol, first, second)
        if isinstance(result, Items):
            session.spend(len(result.span) // 4)
        elif symbol == "**" and isinstance(result, WireSum):
            session.spend(_STEPS_FOR_A_PRODUCT * result.size * second)
        return result

    return run


def comparison(session: Session, builder: NetworkBuilder, left: Closure, operator: Token, right: Closure) -> Closure:
    on_numbers = COMPARISONS[operator.text]

    def run(frame: CallFrame) -> Value:
        first = left(frame)
        second = right(frame)
        if type(first) is int and type(second) is int:
            return 1 if on_numbers(first, second) else 0
        _spend_on_reading(session, operator, first, second)
        return compare(builder, first, operator.text, second)

    return run


def comparison_chain(
    session: Session,
    builder: NetworkBuilder,
    left: Closure,
    operators: list[Token],
    later: Sequence[tuple[Closure, int]],
) -> Closure:
    """`later` has the code and the steps of each further operand. Two numbers that compare false end the chain."""
    symbols = [operator.text for operator in operators]
    links = list(zip(operators, later, strict=True))

    def run(frame: CallFrame) -> Value:
        values = [left(frame)]
        undecided = []
        for operator, (code, steps) in links:
            session.steps += steps
            first, second = values[-1], code(frame)
            values.append(second)
            if not (is_number(first) and is_number(second)):
                _spend_on_reading(session, operator, first, second)
                undecided.append((first, operator, second))
            elif not COMPARISONS[operator.text](first, second):
                return 0
        if not undecided:
            return 1
        session.place = operators[0]
        is_between = len(values) == 3 and is_number(values[0]) and is_number(values[2]) and "!=" not in symbols
        if is_between and isinstance(values[1], Wire | WireSum | Remainder):
            return compare_between(builder, values[0], symbols, values[1], values[2])
        literals = []
        for first, operator, second in undecided:
            session.place = operator
            literals.append(as_literal(compare(builder, first, operator.text, second)))
        return Wire(gate(builder, Kind.AND, literals) if len(literals) > 1 else literals[0])

    return run


def _spend_on_reading(session: Session, place: Token, *values: Value) -> None:
    session.place = place
    for value in values:
        if isinstance(value, WireSum):
            session.spend(value.size)
        elif isinstance(value, Items):
            session.spend(_STEPS_FOR_AN_ELEMENT * value.size)
        elif type(value) is Fraction:
            session.spend(_STEPS_FOR_A_DECIMAL)
