"""Reads a student's answer as a number, a function, a restriction or code, and says kindly what is wrong with it."""

import math
import reprlib
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, SupportsFloat

import lmn_dsl as lmn

_THREE_DIGITS = 5e-3
_ROUNDING = 1e-9


class Unanswered(Exception):
    """The blank is still there."""


class WrongAnswer(Exception):
    """Its message tells the student what is wrong, in a sentence."""


class Trial(NamedTuple):
    """One call of a student's code."""

    description: str
    arguments: tuple[object, ...]
    truth: SupportsFloat


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise WrongAnswer(complaint)


def require_answer(answer: object) -> None:
    parts = answer.values() if isinstance(answer, Mapping) else [answer]
    if any(part is ... or part is None for part in parts):
        raise Unanswered


def number_in(answer: Any) -> float:
    complaint = f"This needs a number, such as 0.25 or 1 / 4, and got {reprlib.repr(answer)}."
    require(not isinstance(answer, str), complaint)
    try:
        return float(answer)
    except (TypeError, ValueError, OverflowError):
        raise WrongAnswer(complaint) from None


def require_number(answer: object, truth: SupportsFloat) -> None:
    """Three significant digits are enough. A wrong answer does not give the right one away."""
    number = number_in(answer)
    require(math.isclose(number, truth, rel_tol=_THREE_DIGITS), f"It is not {number:.4g}.")


def require_code(answer: object, trials: Iterable[Trial]) -> None:
    if not callable(answer):
        raise WrongAnswer("This needs a Python function. Pass its name, with no brackets after it.")
    for trial in trials:
        try:
            result = answer(*trial.arguments)
        except Exception as error:  # noqa: BLE001 - the student's own, which is shown to them
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise WrongAnswer(f"For {trial.description}, your code raised {error!r} in {place.name}.") from None
        if result is ...:
            raise Unanswered
        require(result is not None, "Your function returned nothing. Does it end with `return`?")
        number, truth = number_in(result), float(trial.truth)
        is_right = math.isclose(number, truth, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
        require(is_right, f"For {trial.description}, your function gives {number:.10g}, and should give {truth:.10g}.")


def table_in(answer: object, most_inputs: int) -> lmn.TruthTable:
    """The answer is .circ text, or any Boolean function of the library."""
    with as_feedback():
        f = lmn.parse(answer) if isinstance(answer, str) else answer
        if not isinstance(f, lmn.Function) or f.is_real:
            raise WrongAnswer('This needs a Boolean function, or its text, such as "input a, b  output f = a & b".')
        require(len(f.inputs) <= most_inputs, f"It has {len(f.inputs)} inputs, and may have {most_inputs} at most.")
        return f.truth_table()


def restriction_in(answer: Any, f: lmn.Function) -> lmn.Restriction:
    with as_feedback():
        return lmn.Restriction(f, answer)


@contextmanager
def as_feedback() -> Iterator[None]:
    """Where the library refuses an answer, its message is the feedback."""
    try:
        yield
    except lmn.LmnError as error:
        raise WrongAnswer(f"That could not be read: {error}") from None
