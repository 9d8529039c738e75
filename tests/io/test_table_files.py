"""A complete truth table, as CSV or text, is a function."""

import csv
import random

import pytest
from commands import run, run_json

import lmn_dsl as lmn

MAJORITY = ["0 0 0 0", "0 0 1 0", "0 1 0 0", "0 1 1 1", "1 0 0 0", "1 0 1 1", "1 1 0 1", "1 1 1 1"]


def saved(path, lines):
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_our_own_table_reads_back_in_any_row_order(tmp_path, name):
    source = saved(tmp_path / "f.circ", ["input a, b, c", "output s = a ^ b ^ c", "output k = a & ~b | c"])
    header, *rows = run("table", source).stdout.splitlines()
    random.Random(0).shuffle(rows)
    table = lmn.load(saved(tmp_path / name, [header, *rows]))
    assert table.inputs == ("a", "b", "c")
    assert table.truth_tables() == lmn.load(source).truth_tables()
    assert run_json("learn", tmp_path / name, "--output", "k")["test_error"]["value"] == 0
    assert "with --output" in run("learn", tmp_path / name, status=1).stderr


@pytest.mark.parametrize(
    ("inputs", "outputs"),
    [
        ("a b", {"never": 0, "f": None}),
        ("a b", {"always": 1, "never": 0}),
        ("", {"f": 1, "g": 0}),
        ("7 1", {"22": None, "5": 1}),
        ("0", {"1": None}),
        ("t f", {"no": None}),
        ("#a =b", {"c,d": 0, "NA": None}),
    ],
)
def test_our_own_tables_and_samples_read_back_whatever_their_names_and_values(tmp_path, inputs, outputs):
    wires = lmn.inputs(inputs)
    f = lmn.build({name: lmn.XOR(wires) if value is None else value for name, value in outputs.items()}, wires)
    lmn.save(f, tmp_path / "f.circ")
    text = run("table", tmp_path / "f.circ").stdout
    assert next(csv.reader(text.replace("'", "").splitlines())) == [*f.inputs, *f.outputs]
    table = lmn.parse(text, "csv")
    assert table.inputs == f.inputs
    assert table.truth_tables() == f.truth_tables()
    examples = lmn.load_examples(saved(tmp_path / "e.csv", [run("sample", tmp_path / "f.circ", "--count", 9).stdout]))
    assert len(examples) == 9
    assert examples.label == f.outputs[-1]


@pytest.mark.parametrize("method", ["auto", "lmn", "queries"])
def test_a_small_table_is_learned_whole_and_keeps_its_spelling(tmp_path, method):
    rows = [row.replace("0", "no").replace("1", "yes") for row in MAJORITY]
    path = saved(tmp_path / "t.txt", ["p q r m", *rows])
    run("learn", path, "--method", method, "--test", path, "--save", tmp_path / "h.json")
    assert run("predict", tmp_path / "h.json", path).stdout.split() == [row.split()[-1] for row in rows]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (MAJORITY[1:], "it has 7 rows"),
        (MAJORITY * 2, "it has 16 rows"),
        ([MAJORITY[1], *MAJORITY[1:]], "do not give each assignment"),
        (MAJORITY[::2], "'col3' never changes"),
        (["0 0 0 | 0", "0 1 1 | 1", "1 0 1 | 1", "1 1 0 | 1"], "a table of 3 inputs"),
        ([*MAJORITY[:-1], "1 1 1 x"], "row 8, column 4 is 'x'"),
    ],
)
def test_what_is_no_complete_table_is_pointed_to_learn(tmp_path, lines, reason):
    with pytest.raises(lmn.ReadError, match=f"holds examples.*{reason}.*lmndsl learn"):
        lmn.load(saved(tmp_path / "t.txt", lines))


def test_a_bar_says_where_the_outputs_start():
    f = lmn.parse("a | never same\n0 | 0 0\n1 | 0 1\n", "csv")
    assert f.outputs == ("never", "same")


def test_a_program_may_have_any_extension(tmp_path):
    assert lmn.load(saved(tmp_path / "f.txt", ["input a", "output f = ~a"])).outputs == ("f",)
