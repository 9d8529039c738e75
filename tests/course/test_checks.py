"""Whatever a student answers, a check says something useful and raises nothing."""

from fractions import Fraction

import pytest

import lmn_dsl as lmn
from lmn_dsl.course import check

AND = lmn.parse("input a, b  output f = a & b")
XOR = lmn.parse("input a, b  output f = a ^ b")
QUESTIONS = {"expansion": {"f": AND}, "pivotal": {"f": AND}, "flat": {"n": 2}, "silence": {"f": AND, "free": 1}}


@pytest.mark.parametrize("name", [*QUESTIONS, "noise"])
@pytest.mark.parametrize("answer", ["a &", [], 7, float("nan"), 1j, {"z": 1}, {"a": "x"}, {3: 1}, XOR, print, object()])
def test_an_answer_of_the_wrong_kind_is_told_so(name, answer, capsys):
    check(name, answer, **QUESTIONS.get(name, {}))
    assert "Not right yet." in capsys.readouterr().out


@pytest.mark.parametrize("half", [0.5, Fraction(1, 2), 0.501, lmn.Quantity.exact(0.5)])
def test_the_truth_follows_the_function_that_is_given(half, capsys):
    check("pivotal", half, f=AND)
    check("pivotal", half, f=XOR)
    first, second, _ = capsys.readouterr().out.splitlines()
    assert first.startswith("Right!") and second.startswith("Not right yet.")


def test_an_error_in_a_students_code_is_shown_with_its_case(capsys):
    check("survival", lambda w, p: p / (w - 1))
    assert "For w = 1 and p = 0.1, your code raised ZeroDivisionError" in capsys.readouterr().out


def test_one_blank_that_is_left_gets_the_hint(capsys):
    check("expansion", {(): 0.5, ("a",): ...}, f=AND)
    assert capsys.readouterr().out.startswith("Not answered yet.")
