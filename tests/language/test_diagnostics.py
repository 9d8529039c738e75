import re

import pytest

import lmn_dsl as lmn


def found(text):
    return [(each.severity, each.span.line, each.span.text) for each in lmn.check_text(text)]


def test_one_run_reports_every_independent_error():
    text = """input x[4]
p = (x[0] & x[1]
q = x[9]
r = p & q
s = AND(nope, nix for i in range(2))
t = x[0] + x[1] $ 2
q = 1
output f = r | t | s
output g = sum(x)
"""
    errors = [(2, "("), (3, "9"), (5, "nope"), (5, "nix"), (6, "$"), (7, "q"), (9, "sum(x)")]
    assert found(text) == [("error", *each) for each in errors]
    with pytest.raises(lmn.ReadError) as raised:
        lmn.parse(text)
    assert re.findall(r"<text>:(\d+)", str(raised.value)) == [str(line) for line, _ in errors]


def test_an_unknown_name_that_no_build_reaches_is_a_warning():
    text = "input a\ndef unused(v) = v & w\nparam n = 1\noutput f = if n then a else othr(a)"
    assert found(text) == [("warning", 2, "w"), ("warning", 4, "othr")]
    assert lmn.parse(text).outputs == ("f",)
    assert [each.severity for each in lmn.check_text(text, n=0)] == ["warning", "error"]


def test_names_are_resolved_before_a_runaway_is_built():
    text = "input a\ndef g(i) = if i == 0 then a else g(2*i) & g(2*i + 1)\nslow = g(1)\noutput f = slw"
    assert found(text)[-1] == ("error", 4, "slw")
    assert not any("steps" in each.message for each in lmn.check_text(text))


def test_a_file_of_definitions_needs_no_output():
    assert found("param k = 2 def g(v) = AND(v[:k])") == []
    assert found("input a") == [("error", 1, "")]
    assert found("") == [("error", 1, "")]


def test_a_file_of_nothing_but_errors_gives_a_short_message():
    with pytest.raises(lmn.ReadError, match=r"and at least 40 more, which `lmndsl check` lists$"):
        lmn.parse("".join(f"w{i} = ?\n" for i in range(5000)))


@pytest.mark.parametrize(("name", "hint"), [("floor", None), ("order", None), ("nadn", "NAND"), ("rnage", "range")])
def test_a_hint_names_only_a_near_word(name, hint):
    (error,) = lmn.check_text(f"input a output f = {name}(a)")
    assert re.findall("did you mean '(.*)'", error.message) == ([hint] if hint else [])


@pytest.mark.parametrize("value", ["[w for w in x]", "(x[0], x[1])", "x[0:]", "sum(x)", "(x)", "[]"])
def test_a_span_holds_the_closing_bracket(value):
    assert found(f"input x[2]  output f = x[0] and {value}") == [("error", 1, value)]
