"""`lmndsl search`."""

import pytest
from commands import run, run_json

import lmn_dsl as lmn

KUSHILEVITZ = ["search", "-n", 6, "--where", "degree <= 3", "--maximize", "sensitivity"]


def test_the_saved_function_is_the_one_reported(tmp_path):
    report = run_json(*KUSHILEVITZ, "--save", tmp_path / "best.circ")
    f = lmn.load(tmp_path / "best.circ")
    assert (report["value"], report["is_proved"], report["measures"]) == (6, True, {"degree": 3, "sensitivity": 6})
    assert f.truth_table() == lmn.TruthTable.from_int(int(report["table"], 16), 6)
    assert (lmn.complexity(f).sensitivity, lmn.complexity(f).degree) == (6, 3)


def test_all_conditions_hold_together(tmp_path):
    result = run(
        "search", "-n", 3, "--where", "degree = 1 or degree = 3", "--where", "depth = 2", "--save", tmp_path / "f.circ"
    )
    assert result.stdout == "There is no such function: proved by trying every function.\n"
    assert "--save has no effect" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_time_limit_is_reported():
    report = run_json("search", "-n", 9, "--maximize", "entropy", "--effort", 1000, "--time-limit", 0.3)
    assert (report["interrupted"], report["is_proved"]) == (True, False)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs --where"),
        (["--maximize", "degree", "--maximize", "depth"], "one objective"),
        (["--where", "dept < 2"], "did you mean 'depth'"),
        (["--where", "depth < 2", "--save", "f.txt"], "format must be one of"),
    ],
)
def test_misuse_is_explained(words, message):
    result = run("search", "-n", 3, *words, status=1)
    assert message in result.stderr
