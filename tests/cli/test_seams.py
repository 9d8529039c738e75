"""Commands on unusual arguments and kinds of function."""

import pytest
from commands import run, run_json

import lmn_dsl as lmn


def test_a_p_too_small_for_a_float_is_printed_as_it_was_given(tmp_path):
    path = tmp_path / "f.circ"
    path.write_text("input x[4] output f = AND(x)")
    words = run("switching", path, "-p", "1e-400").stdout.split()
    assert "1e-400" in words
    assert "4e-400" in words
    assert not [word for word in words if "e-32" in word]
    assert "1e-398%" in run("analyze", path, "--only", "switching", "-p", "1e-400").stdout


def test_every_probability_may_be_a_fraction(examples):
    path = examples / "dnf.circ"
    for command in (["sample", path, "--count", 50, "--noise"], ["learn", path, "--plan", "--epsilon"]):
        assert run_json(*command, "1/10") == run_json(*command, "0.1")


def test_a_saved_real_hypothesis_is_analysed(tmp_path):
    path = tmp_path / "h.json"
    rows = [[0, 0], [0, 1], [1, 0], [1, 1]] * 8
    lmn.learn(rows, [2 * a + 6 * b for a, b in rows], real=True).save(path)
    (output,) = run_json("analyze", path)["outputs"].values()
    assert [each["value"] for each in output["level_weights"][:2]] == pytest.approx([16, 10])
    run("analyze", path, "--html", tmp_path / "h.html")
    assert "Birnbaum" not in run("analyze", path, "--bias", "0.2").stdout
    assert "no output" in run("analyze", path, "--output", "other", status=1).output
    assert "needs a Boolean one" in run("switching", path, status=1).output
