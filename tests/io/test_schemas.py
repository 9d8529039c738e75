"""The training data fixes one schema, and every later file is read against it."""

import json
import random

import numpy as np
import pytest
from commands import run, run_json
from conftest import ROOT

import lmn_dsl as lmn

F = lmn.parse("input a, t, n, d output y = a & ~t | n & ~d & t")
STORED = ROOT / "tests" / "stored" / "hypothesis_2.json"
BITS, SIGNS = ("0", "1"), ("1", "-1")
SPELLINGS = [BITS, BITS, SIGNS, ("0.0", "1.0"), ("FALSE", "TRUE"), ("F", "T"), ("n", "y"), ("No", "Yes")]
USUAL = ["a", "t", "n", "d", "y"]


def write(path, columns=USUAL, *, count=200, seed=0, spelling=BITS, header=True, separator=",", quote="", title=""):
    """Returns the labels. The column `id` is text, and `extra` is random bits."""
    X, y = lmn.sample(F, count, seed)
    bits = dict(zip(F.inputs, X.T, strict=True)) | {"y": y, "extra": np.random.default_rng(seed).integers(0, 2, count)}
    rows = [
        [f"p{row}" if name == "id" else spelling[bits[name.lower()][row]] for name in columns] for row in range(count)
    ]
    lines = [separator.join(quote + cell + quote for cell in row) for row in ([columns, *rows] if header else rows)]
    path.write_text(title + "\n".join(lines) + "\n")
    return y


@pytest.fixture
def files(tmp_path):
    return tmp_path / "train.csv", tmp_path / "later.csv", tmp_path / "h.json"


@pytest.mark.parametrize(("trained", "later"), [(BITS, SIGNS), (SIGNS, BITS), (SIGNS, ("no", "yes"))])
def test_another_spelling_is_refused(files, trained, later):
    training, test, saved = files
    write(training, spelling=trained)
    write(test, spelling=later)
    run("learn", training, "--save", saved)
    assert "1 and -1" in run("learn", training, "--test", test, status=1).stderr
    assert "training used" in run("predict", saved, test, status=1).stderr
    with pytest.raises(lmn.ArgumentError, match="those in training were"):
        lmn.load_hypothesis(saved).error(lmn.load_examples(test))


def test_the_label_goes_by_name_and_is_never_replaced(files):
    training, test, saved = files
    write(training)
    write(test, ["A", "T", "N", "D", "Y", "extra"])
    assert run_json("learn", training, "--test", test, "--save", saved)["test_error"]["value"] == 0
    h = lmn.load_hypothesis(saved)
    assert h.error(lmn.load_examples(test, like=h)).value == 0
    write(test, ["a", "t", "n", "d", "extra"])
    assert "no column for 'y'" in run("learn", training, "--test", test, status=1).stderr
    with pytest.raises(lmn.ArgumentError, match="their last column, 'extra'"):
        h.error(lmn.load_examples(test))


def test_the_layout_of_a_file_with_no_header_is_remembered(files):
    training, test, saved = files
    columns = ["y", "a", "extra", "t", "n", "d"]
    write(training, columns, header=False)
    labels = write(test, columns, header=False, seed=1)
    result = run_json("learn", training, "--label", 1, "--ignore", "col3", "--test", test, "--save", saved)
    assert result["test_error"]["value"] == 0
    assert lmn.load_hypothesis(saved).inputs == ("col2", "col4", "col5", "col6")
    with pytest.raises(lmn.ArgumentError, match="other columns as inputs"):
        lmn.load_hypothesis(saved).error(lmn.load_examples(test))
    for later in (columns, columns[1:], F.inputs):
        write(test, later, header=False, seed=1)
        assert run_json("predict", saved, test)["predictions"] == labels.tolist()


def test_predictions_line_up_with_rows(files):
    _, path, _ = files
    path.write_text("a,b,c\n1,1,0\n,,\n0,0,0\n")
    assert "later.csv:3: this row is empty" in run("predict", STORED, path, status=1).stderr
    path.write_text(".i 3\n.o 1\n1-0 1\n")
    assert "several rows" in run("predict", STORED, path, "--format", "pla", status=1).stderr


def test_a_stored_hypothesis_of_version_2_opens(files):
    _, path, later = files
    path.write_text("No,first,1,1,0\nNo,second,0,0,1\n,,,,\n")
    assert run("predict", STORED, path).stdout == "Yes\nNo\n"
    fields = json.loads(STORED.read_text())
    for change, message in [
        ({"model": {"kind": "of the future"}}, "upgrade lmndsl"),
        ({"layout": {"width": 5, "inputs": [2, 3, 5], "label": 0}}, "damaged: its layout"),
    ]:
        later.write_text(json.dumps(fields | change))
        with pytest.raises(lmn.ReadError, match=message):
            lmn.load_hypothesis(later)


@pytest.mark.slow
def test_random_layouts_give_the_same_predictions_or_a_refusal(files):
    training, later, saved = files

    def style(rng):
        return {
            "spelling": rng.choice(SPELLINGS),
            "header": rng.random() < 0.6,
            "separator": rng.choice([",", ";", "\t", " ", " | ", ", "]),
            "quote": rng.choice(["", "", '"']),
            "title": rng.choice(["", "", "Results\n\n", "# a remark\n"]),
        }

    for seed in range(50):
        rng = random.Random(seed)
        ignored = rng.sample(["id", "extra"], rng.randint(0, 2))
        columns = rng.sample(USUAL + ignored, len(USUAL + ignored))
        first = style(rng)
        write(training, columns, **first)
        name = {each: each if first["header"] else str(at) for at, each in enumerate(columns, 1)}
        examples = lmn.load_examples(training, name["y"], ignore=[name[each] for each in ignored])
        lmn.learn(examples, method="tree").save(saved)
        for _ in range(4):
            second = style(rng)
            kept = rng.choice([columns, [each for each in columns if each != "y"]])
            if first["header"] and second["header"]:
                kept = rng.sample(kept, len(kept))
            is_spelled_alike = (first["spelling"] == SIGNS) == (second["spelling"] == SIGNS)
            count = rng.choice([1, 2, 40]) if is_spelled_alike else 40  # a few ones fit either spelling
            labels = write(later, kept, count=count, seed=seed + 1, **second)
            result = run("predict", saved, later, status=0 if is_spelled_alike else 1)
            if is_spelled_alike:
                assert result.stdout.split() == [first["spelling"][bit] for bit in labels], (seed, first, second)
