"""Examples in, hypotheses out and in again, and the two commands."""

import json
import os
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import run, run_json
from conftest import ROOT

import lmn_dsl as lmn

CLEAN = "a,b,out\n0,0,0\n1,0,1\n0,1,1\n1,1,0\n"
BITS = [[0, 0, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]]
STORED = ROOT / "tests" / "stored" / "hypothesis_1.json"


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="data.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write_file


def contents(examples):
    return examples.inputs, examples.label, np.column_stack([examples.rows, examples.labels]).tolist()


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", " ", ", ", "   ", " ; ")),
        "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
        CLEAN.replace("\n", "\r"),
        "Survey of 2024\n\n" + CLEAN.replace("\n", "\n\n,,\n"),
        "My data,,\n" + CLEAN + "# the end\n",
        "sep=;\n" + CLEAN.replace(",", ";").replace("0", "0,00").replace("1", "1,00"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("0,", '"0",').replace("1", "1.0"),
        CLEAN.replace("1", "TRUE").replace("0", "false"),
        CLEAN.replace("1", "-1").replace("0", "+1"),
        "a,b,out\n1,1,no\n−1,1,yes\n1,-1,yes\n-1,-1,no\n",
        ",a,b,out\n0,0,0,0\n1,1,0,1\n2,0,1,1\n3,1,1,0\n",
        "# " + CLEAN.replace("1", "1.000000000000000000e+00"),
        "# " + CLEAN.replace(",", " "),
        "a,b,out\nF,F,F\nT,F,T\nF,T,T\nT,T,F\n",
        "a,b,out\nN,N,N\nY,N,Y\n0,1,1\n1,1,0\n",
        CLEAN.replace("1", "WAHR").replace("0", "FALSCH").replace(",", ";"),
        '"a" "b" "out"\n"1" 0 0 0\n"2" 1 0 1\n"3" 0 1 1\n"4" 1 1 0\n',
        "a,b,,out\n0,0,,0\n1,0,,1\n0,1,,1\n1,1,,0\n",
        "# A table\n\na b | out\n~~~~~~~\n0 0 | 0\n1 0 | 1\n0 1 | 1\n1 1 | 0\n",
        "| a | b | out |\n|---|:-:|---|\n| 0 | 0 | 0 |\n| 1 | 0 | 1 |\n| 0 | 1 | 1 |\n| 1 | 1 | 0 |\n",
        "Run 1\n" + CLEAN.replace(",", " "),
        "```csv\n" + CLEAN + "```\n",
        "Survey, spring, final\nRun 1\n" + CLEAN.replace("1,0,1\n", "1,0,1\n# checked, twice, today\n"),
    ],
)
def test_files_as_people_save_them(write, text):
    assert contents(lmn.load_examples(write(text, "data.TXT"))) == (("a", "b"), "out", BITS)


def test_headers_that_are_missing_numeric_or_repeated(write):
    rows = CLEAN.partition("\n")[2]
    assert contents(lmn.load_examples(write(rows))) == (("col1", "col2"), None, BITS)
    assert contents(lmn.load_examples(write("A title\n" + rows))) == (("col1", "col2"), None, BITS)
    assert contents(lmn.load_examples(write("0,1,2\n" + rows))) == (("0", "1"), "2", BITS)
    assert lmn.load_examples(write("a,a,'=b\n" + rows), label="a_2").inputs == ("a", "=b")
    assert lmn.load_examples(write(rows), label="1", ignore="3").labels.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("header", ["t,f,y", "No,a,t", "x,y,n", "0,1,y", "1,2,3", "Bit 0,Bit 1,class", "#,a,y"])
def test_names_that_look_like_values(write, header):
    *inputs, label = header.split(",")
    for separator in ",\t":
        text = CLEAN.replace("a,b,out", header).replace(",", separator)
        assert contents(lmn.load_examples(write(text))) == (tuple(inputs), label, BITS)


@pytest.mark.parametrize(
    ("title", "separator"),
    [
        *((title, " ") for title in ("My truth table", "Results of 2024:", "NAND gate outputs", "odd truth table")),
        ("Survey, spring, final", ","),
        ("Export, May 3, Lab 2", ","),
    ],
)
def test_a_title_as_wide_as_the_table_is_not_taken_for_names(write, title, separator):
    rows = CLEAN.partition("\n")[2].replace(",", separator)
    with pytest.raises(lmn.ReadError, match=r"data\.csv:1: .* may be a title or the names"):
        lmn.load_examples(write(f"{title}\n{rows}"))
    assert contents(lmn.load_examples(write(f"# {title}\n{rows}"))) == (("col1", "col2"), None, BITS)


@pytest.mark.parametrize("header", ['Fever cough "sick"', "Fever Cough Sick", "fever cough sick", "Cin a sum"])
def test_words_that_are_no_sentence_are_names(write, header):
    *inputs, label = header.replace('"', "").split()
    text = CLEAN.replace("a,b,out", header).replace(",", " ")
    assert contents(lmn.load_examples(write(text))) == (tuple(inputs), label, BITS)


@pytest.mark.parametrize("separator", [", ", "; ", "\t", " | ", ","])
@pytest.mark.parametrize("names", [["Case 1", "Case 2", "Case 3", "Case 4"], ["Arm 0", "Arm 1", "Arm 0", "Arm 1"]])
def test_a_space_inside_a_cell_divides_nothing(write, separator, names):
    rows = [["who", "a", "b", "out"], *([name, *map(str, bits)] for name, bits in zip(names, BITS, strict=True))]
    path = write("\n".join(map(separator.join, rows)))
    assert contents(lmn.load_examples(path, ignore="who")) == (("a", "b"), "out", BITS)


@pytest.mark.parametrize(
    ("separator", "labels", "expected"),
    [
        (";", "3.400 720", None),
        (";", "3.400 1.250", None),
        (";", "3,400 720", None),
        (",", "3.400 0", None),
        (";", "3.5 7,5", None),
        (",", "3.400 1.250", [3.4, 1.25]),
        (";", "3.400 0.125", [3.4, 0.125]),
        (";", "3.4000 720", [3.4, 720]),
        (";", "3,125 7200", [3.125, 7200]),
        (" ", "3,5 720", [3.5, 720]),
    ],
)
def test_a_mark_that_may_divide_thousands_is_refused(write, separator, labels, expected):
    path = write("a b cost\n0 1 {}\n1 1 {}\n".format(*labels.split()).replace(" ", separator))
    if expected:
        assert lmn.load_examples(path, real=True).labels.tolist() == expected
    else:
        with pytest.raises(lmn.ReadError, match="decimals or thousands"):
            lmn.load_examples(path, real=True)


def test_a_first_row_of_numbers_above_real_labels(write):
    assert lmn.load_examples(write("0,1,7\n1,1,2.5\n1,0,1\n"), real=True).labels.tolist() == [7, 2.5, 1]
    assert lmn.load_examples(write("0,1,cost\n1,1,2.5\n1,0,4\n"), real=True).label == "cost"
    with pytest.raises(lmn.ReadError, match="may be an example or the names"):
        lmn.load_examples(write("0,1,2\n1,1,2.5\n1,0,4\n"), real=True)


def test_names_that_cannot_be_opened_are_not_replaced_by_positions(tmp_path):
    np.savez(tmp_path / "a.npz", X=[[1, 0]], y=[1], columns=np.array(["b", "a"], object))
    with pytest.raises(lmn.ReadError, match="names as Python objects"):
        lmn.load_examples(tmp_path / "a.npz", like=lmn.parse("input a, b  output y = a"))


def test_quoted_cells_hold_anything(write):
    text = 'note,"a ""1""",out\n"one,\ntwo",0,1\n#17,1,0\n5" wide,1,1\n'
    assert contents(lmn.load_examples(write(text), ignore="note")) == (('a "1"',), "out", [[0, 1], [1, 0], [1, 1]])


def test_npz_with_unit_axes_and_objects_that_are_not_needed(tmp_path):
    X, y = np.array(BITS)[:, :2], np.array(BITS)[:, 2]
    np.savez(tmp_path / "a.npz", challenges=X, responses=y.reshape(4, 1, 1), information=np.array([{}]))
    assert contents(lmn.load_examples(tmp_path / "a.npz")) == (("x[0]", "x[1]"), "responses", BITS)


def test_a_pla_keeps_both_sides_of_a_conflict(write):
    path = write(".i 2\n.o 1\n.type fr\n1- 1\n11 0\n", "a.pla")
    assert contents(lmn.load_examples(path))[2] == [[1, 0, 1], [1, 1, 1], [1, 1, 0]]


def test_npz_and_pla(write, tmp_path):
    X, y = np.array(BITS)[:, :2], np.array(BITS)[:, 2]
    np.savez(tmp_path / "a.npz", X=1.0 - 2 * X, y=y == 1, inputs=["a", "b"])
    np.savez_compressed(tmp_path / "b.npz", X, y)
    assert contents(lmn.load_examples(tmp_path / "a.npz")) == (("a", "b"), "y", BITS)
    assert contents(lmn.load_examples(tmp_path / "b.npz"))[2] == BITS
    text = "title\n.i 2\n.o 2\n.ilb a b\n.ob p out\n.TYPE fr\n00 ~0\n1 0|~1 # why\n01\n~1\n11 ~0\n-1 1~\n1- 1~\n.e\n"
    assert contents(lmn.load_examples(write(text, "c.pla"), "out")) == (("a", "b"), "out", BITS)
    assert contents(lmn.load_examples(tmp_path / "c.pla", "p"))[2] == [[0, 1, 1], [1, 1, 1], [1, 0, 1]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", CLEAN.replace("0,1,1", "0,2,1"), r"a.csv:4: row 3, column 2 \('b'\) is '2'"),
        ("a.csv", CLEAN.replace("0,0,0", "0,0.5,2"), r"a.csv:2: row 1, column 2 \('b'\) is '0.5'"),
        ("a.csv", CLEAN.replace("0,1,1", "0,,1"), r"a.csv:4: row 3, column 2 \('b'\) is empty"),
        (
            "a.csv",
            CLEAN.replace("0,1,1", "0,1"),
            "a.csv:4: row 3 has 2 columns and the header has 3; column 3 is missing",
        ),
        ("a.txt", "a b y\n0 0 0\n1 0 1\n0 1 \n", "a.txt:4: row 3 has 2 columns and the header has 3"),
        ("a.csv", CLEAN.replace("0,1,1", "0,1,1,1"), "column 4 is extra"),
        ("a.csv", CLEAN.replace("0,1,1", "0,-1,1"), r"is '-1', but a?.*row 1, column 1 \('a'\) is '0'"),
        ("a.csv", "0,1,?,1\n1,1,0,0\n", r"a.csv:1: row 1, column 3 is '\?'"),
        ("a.csv", "0,?,1\n1,1,0\n", r"a.csv:1: row 1, column 2 is '\?'"),
        ("a.csv", "a,b,y\nNA,NA,NA\n0,1,1\n", r"a.csv:2: row 1, column 1 \('a'\) is 'NA'"),
        ("a.csv", "NA,NA,NA\n0,1,1\n1,1,0\n", r"a.csv:1: row 1, column 1 is 'NA'"),
        ("a.csv", "a,b,y\n0,1,oops\n0,1,1\n", r"row 1, column 3 \('y'\) is 'oops'"),
        ("a.csv", "a,b,y\n0,1,2\n0,1,1\n", r"row 1, column 3 \('y'\) is '2'"),
        ("a.csv", "a,b,y\n1,1,1\n#N/A,0,1\n0,1,1\n", r"row 2, column 1 \('a'\) is '#N/A'"),
        ("a.csv", "a,b,y\nja,ja,nein\nnein,ja,ja\n", "a.csv:2: row 1 starts with 'ja'.*yes or no"),
        ("a.csv", "yes,no,oops\nno,no,yes\n", "a.csv:1: row 1, column 3 is 'oops'"),
        ("a.csv", ",b,y\n0,1,1\n1,1,0\n?,0,1\n1,0,0\n", r"row 3, column 1 is '\?'"),
        ("a.csv", "a,b\n0,1,1\n1,1,0\n", "row 1 has 3 columns and the header has 2"),
        ("a.csv", 'a,b,y\n0,"1,1\n0,1,1\n', "row 1, column 2"),
        ("a.txt", "1 0 1 0 0\n0 1 0 1 0\n1 1 0 0 1\n" * 4, "one-hot group.*--label 1"),
        ("a.csv", "id,a,y\np,0,1\nq,1,0\n", "is 'p'.*--ignore"),
        ("a.csv", "Dear reader,\nthis is prose.\n", "no examples here"),
        ("a.csv", "", "no examples here"),
        ("a.npz", "text", "not a readable .npz"),
        ("a.circ", "input a output a", "is a circuit"),
        ("a.pla", ".i 1\n.o 1\n1 1\n", "type fd is a circuit"),
        ("a.pla", ".i 2\n.o 1\n.type fr\n10 1\n1 1\n", "a.pla:5:1: this cube does not have 2"),
        ("a.pla", ".i 2\n.o 1\n.type fr\n1x 1\n", "a.pla:4:2: a cube has only"),
        ("a.pla", ".i 60\n.o 1\n.type fr\n" + "-" * 60 + " 1\n", "past the limit"),
    ],
)
def test_bad_files_name_the_place(write, name, text, message):
    with pytest.raises(lmn.LmnError, match=message):
        lmn.load_examples(write(text, name))


def test_a_pickle_is_never_opened(tmp_path):
    np.savez(tmp_path / "a.npz", X=np.array([[{}]]), y=[1])
    with pytest.raises(lmn.ReadError, match="as in X, are never unpickled"):
        lmn.load_examples(tmp_path / "a.npz")


def test_the_public_tables(corpus):
    with pytest.raises(lmn.ReadError, match="adoption of the budget resolution"):
        lmn.load_examples(corpus / "csv" / "vote.tsv")
    for name in ("mux6_2016.csv", "parity5+5.tsv", "xd6.tsv"):
        assert run_json("learn", corpus / "csv" / name)["test_error"]["value"] == 0


def predict_once(path):
    h = lmn.load_hypothesis(path)
    return h.predict([[1] * len(h.inputs)])


def test_mutated_files_give_a_result_or_an_error(tmp_path):
    rng = random.Random(0)
    np.savez_compressed(tmp_path / "a.npz", X=np.array(BITS), y=[0, 1, 1, 0])
    originals = {
        "a.pla": (b".i 2\n.o 1\n.ilb a b\n.type fr\n0- 1\n11 0\n.e\n", lmn.load_examples),
        "a.npz": ((tmp_path / "a.npz").read_bytes(), lmn.load_examples),
        "a.json": (STORED.read_bytes(), predict_once),
        "b.json": (STORED.with_name("hypothesis_2.json").read_bytes(), predict_once),
        "b.csv": (CLEAN.encode(), lmn.load),
    }
    for name, (original, load) in originals.items():
        refused = 0
        for _ in range(400):
            data = bytearray(original)
            for _ in range(rng.randint(1, 3)):
                at = rng.randrange(len(data))
                data[at : at + rng.randint(0, 3)] = rng.choices(b'0129-,;"#~.[] \t\n\0e\xff', k=rng.randint(0, 2))
            (tmp_path / name).write_bytes(data)
            try:
                load(tmp_path / name)
            except lmn.LmnError:
                refused += 1
        assert refused > 60


def test_data_frames_go_by_name():
    frame = pd.DataFrame(BITS * 9, columns=["a", "b", "out"]).astype({"a": bool, "b": "Int64"})
    frame["out"] = frame.a & (frame.b == 0)
    h = lmn.learn(frame, "out")
    assert (h.inputs, h.label) == (("a", "b"), "out")
    assert h.predict(frame[["out", "b", "a"]].assign(remark="text")).tolist() == frame.out.tolist()
    with pytest.raises(lmn.ArgumentError, match="no column for 'b'"):
        h.predict(frame[["a", "out"]])
    frame.loc[2, "b"] = pd.NA
    with pytest.raises(lmn.ArgumentError, match=r"\[2(, 1)?\] is .*"):
        lmn.learn(frame, "out")


def test_a_stored_hypothesis_opens(write):
    h = lmn.load_hypothesis(STORED)
    assert str(h) == "sign(0.5·a + 0.5·b + 0.5·c − 0.5·a·b·c)"
    assert h.predict([[1, 1, 0], [0, 0, 1]]).tolist() == [True, False]
    assert run("predict", STORED, write("id,C,b,a\nfirst,0,1,1\nsecond,1,0,0\n")).stdout == "Yes\nNo\n"
    assert run_json("predict", STORED, write("1 1 0\n"))["predictions"] == [True]
    assert run("predict", STORED, write("0,0,1,1\n")).stdout == "No\n"
    assert "no column for 'c'" in run("predict", STORED, write("a,b,d\n0,0,0\n"), status=1).stderr
    assert "does not fit 3 inputs" in run("predict", STORED, write("0,0\n"), status=1).stderr


@pytest.mark.parametrize("method", ["auto", "lmn"])
def test_saving_keeps_everything(tmp_path, method):
    X, y = lmn.sample(lmn.random_dnf(9, 4, 3), 333, noise=0.1)
    h = lmn.learn(1 - 2 * X, 1.0 - 2 * y, method, 3, inputs=[f"é\n{i}" for i in range(9)])
    h.save(tmp_path / "h.json")
    again = lmn.load_hypothesis(tmp_path / "h.json")
    assert (again.coefficients, again.method, again.schema) == (h.coefficients, method, h.schema)
    assert np.array_equal(again.predict(1 - 2 * X), h.predict(1 - 2 * X))


def test_a_failed_save_leaves_the_old_file(write, monkeypatch, tmp_path):
    def fail(_):
        raise OSError(28, "No space left on device")

    path = write("old", "h.json")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(lmn.LmnError, match="No space left"):
        lmn.load_hypothesis(STORED).save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "upgrade lmndsl"),
        ({"kind": "other"}, "not a saved hypothesis"),
        ({"terms": [[1, 3]]}, "term 1 is not"),
        ({"terms": [[1, 1], [1, 1]]}, "repeated"),
        ({"scale": 0}, "impossible"),
        ({"inputs": "abc"}, "'inputs' is missing or of the wrong type"),
    ],
)
def test_damaged_hypotheses(write, change, message):
    with pytest.raises(lmn.ReadError, match=message):
        lmn.load_hypothesis(write(json.dumps(json.loads(STORED.read_text()) | change)))


@pytest.mark.slow
def test_sample_learn_predict(examples, write, tmp_path):
    tree, saved = examples / "decision_tree.circ", tmp_path / "h.json"
    training = write(run("sample", tree, "--count", 900, "--noise", 0.05).stdout)
    fresh = pd.read_csv(write(run("sample", tree, "--count", 200, "--seed", 1).stdout, "fresh.csv"))
    test = write(fresh.iloc[:, ::-1].to_csv(index=False, sep=";"), "test.csv")
    result = run_json("learn", training, "--test", test, "--save", saved, "--curve")
    assert (result["label"], result["samples"], result["test_samples"], result["test_error"]["value"]) == (
        "cycle",
        900,
        200,
        0,
    )
    assert [point["samples"] for point in result["curve"]] == [25, 50, 100, 200, 400, 800, 900]
    assert run("predict", saved, test).stdout.split() == list(map(str, fresh.cycle))
    assert "would overwrite" in run("learn", training, "--save", training, status=1).stderr
    assert "does not exist" in run("learn", training, "--save", Path(tmp_path, "no", "h.json"), status=1).stderr
    assert "the theorem needs degree 3" in run("learn", training, "--tree-depth", 3, status=1).stderr


def test_learning_a_circuit(examples):
    parity = examples / "parity.circ", "--set", "n=40"
    assert "Learning failed" in run("learn", *parity, "--method", "lmn", "--degree", 2).stdout
    assert "That is not feasible" in run("learn", *parity, "--method", "lmn", status=1).stderr
    assert run_json("learn", *parity, "--plan")["coefficients"] == 2**40
    for method in ("auto", "queries"):
        result = run_json("learn", *parity, "--method", method)
        assert (result["degree"], result["coefficients"], result["test_error"]["value"]) == (40, 1, 0)
    tree = examples / "decision_tree.circ"
    alone = run_json("learn", tree, "--method", "lmn")
    within = run_json("analyze", tree, "--only", "learning")["outputs"]["cycle"]["learning"]
    assert within.pop("practical")["test_error"]["value"] == 0  # only the report runs a second learner
    assert within == {key: alone[key] for key in within}
    assert "with --output" in run("learn", examples / "adder.circ", status=1).stderr
