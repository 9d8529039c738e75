"""A model's values, circuit, polynomial and file are one function."""

import json
import pickle

import numpy as np
import pytest
from commands import run, run_json
from naive import all_rows

import lmn_dsl as lmn
from lmn_dsl.io.datasets.schema import Schema
from lmn_dsl.learning.expansion import Expansion
from lmn_dsl.learning.features import Features
from lmn_dsl.learning.model import Model

INPUTS = 7
ROWS = all_rows(INPUTS).astype(np.uint8)


def random_hypothesis(seed, has_count):
    random = np.random.default_rng(seed)
    features = Features(INPUTS)
    literals = list(features.input_literals)
    for _ in range(10):
        a, b, c = (random.choice(literals, 3, replace=False) ^ random.integers(2, size=3)).tolist()
        made = [features.both(a, b), features.parity([a, b, c]), features.decision(a, b, c)]
        made += [features.count([a, b, c], 1, 2, 3 * (seed % 2))] if has_count else []
        literals = sorted({*literals, int(random.choice(made)) & ~1})
    model = features.sum_of([1, *literals[-6:]], random.integers(-9, 10, 7) / 4, is_real=False)
    return lmn.Hypothesis(model, "auto", Schema(tuple("abcdefg"), "y"))


@pytest.mark.parametrize("has_count", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_every_form_agrees(seed, has_count, tmp_path):
    h = random_hypothesis(seed, has_count)
    values = h.model.evaluate(ROWS)
    assert np.array_equal(h.circuit().evaluate(ROWS), values < 0)
    assert np.array_equal(h.polynomial.evaluate(ROWS), values)
    h.save(tmp_path / "h.json")
    for copy in (lmn.load_hypothesis(tmp_path / "h.json"), pickle.loads(pickle.dumps(h))):
        assert np.array_equal(copy.model.evaluate(ROWS), values)


@pytest.mark.parametrize("seed", range(8))
def test_gates_multiply_out_to_the_table(seed):
    expansion = Expansion(random_hypothesis(seed, False).model)
    by_gates, by_table = expansion._from_gates(), expansion._from_table()
    assert np.array_equal(by_gates.rows(INPUTS), by_table.rows(INPUTS))
    assert np.array_equal(by_gates.coefficients, by_table.coefficients)


@pytest.mark.parametrize("seed", range(8))
def test_the_negation_differs_on_every_row(seed, tmp_path):
    h = random_hypothesis(seed, has_count=True)
    (~h).save(tmp_path / "h.json")
    for negation in (~h, (~h).circuit(), lmn.load_hypothesis(tmp_path / "h.json")):
        assert np.array_equal(negation.evaluate(ROWS), ~h.evaluate(ROWS))
    assert (h ^ ~h).truth_table().count() == len(ROWS)


@pytest.mark.parametrize("weight", [1, 2**-60, 0])
@pytest.mark.parametrize("inputs", [2, 30])
def test_the_negation_turns_ties_too(inputs, weight):
    p = lmn.Polynomial({f"x{i}": weight for i in range(inputs)})
    h = lmn.Hypothesis(Model(inputs, p.terms), "lmn", Schema(p.inputs, "y"))
    rows = np.random.default_rng(0).integers(2, size=(200, inputs))
    assert (2 * rows.sum(axis=1) == inputs).any()
    assert np.array_equal((~h).predict(rows), 1 - h.predict(rows))


def test_the_negation_keeps_the_spelling_and_negates_the_coefficients():
    rows = 1 - 2 * all_rows(3).astype(int)
    majority = np.sign(rows.sum(axis=1))
    h = lmn.learn(rows, majority)
    assert (~h).predict(rows).tolist() == (-majority).tolist()
    assert (~h).polynomial == -h.polynomial
    with pytest.raises(lmn.ArgumentError, match="real values"):
        _ = ~lmn.learn(rows, rows.sum(axis=1), real=True)


def test_a_hypothesis_with_too_many_terms_has_only_a_stand_in(tmp_path):
    (tmp_path / "f.circ").write_text("input x[40] output f = sum(x) % 3 == 1")
    report = run_json("learn", tmp_path / "f.circ", "--samples", 2000, "--save", tmp_path / "h.json")
    h = lmn.load_hypothesis(tmp_path / "h.json")
    assert not h.is_expanded
    for member in ("polynomial", "degree", "coefficients", "largest_terms"):
        with pytest.raises(lmn.LimitError, match=r"too many terms.*stand_in"):
            getattr(h, member)()
        assert report.get(member) is None
    assert report["stand_in"]["degree"] == h.stand_in.degree
    assert report["stand_in"]["coefficients"] == h.stand_in.term_count
    assert lmn.disagreement(lmn.load(tmp_path / "f.circ"), h).value == 0
    assert "count" in str(h)


def test_a_hypothesis_that_was_learned_under_a_bias_reads_back(tmp_path):
    f = lmn.parse("input x[7] output f = MAJ(x)")
    h = lmn.learn_and_test(f, "lmn", degree=1, samples=500, bias=0.3).hypothesis
    h.save(tmp_path / "h.json")
    assert lmn.load_hypothesis(tmp_path / "h.json").coefficients == h.coefficients


@pytest.mark.parametrize("weight", [1e308, -1e155, float("nan"), float("inf"), 10**400, "1", True, None])
@pytest.mark.parametrize("place", ["model", "stand_in"])
@pytest.mark.parametrize("real", [False, True])
def test_an_impossible_weight_is_refused(weight, place, real, tmp_path):
    path = tmp_path / "h.json"
    lmn.learn([[0], [1]], [0, 1], real=real).save(path)
    fields = json.loads(path.read_text())
    path.write_text(json.dumps(fields | {place: fields["model"] | {"terms": [[weight, 0]]}}))
    with pytest.raises(lmn.ReadError, match=r"damaged: .*term 1"):
        lmn.load_hypothesis(path)


@pytest.mark.parametrize("size", [1e100, 1e-200])
def test_extreme_labels_read_back_and_are_drawn(size, tmp_path):
    labels = size * (2.0 * ROWS[:, 0] * ROWS[:, 1] - 1)
    lmn.learn(ROWS, labels, real=True).save(tmp_path / "h.json")
    assert lmn.load_hypothesis(tmp_path / "h.json").predict(ROWS) == pytest.approx(labels, rel=1e-9, abs=0)
    run("analyze", tmp_path / "h.json", "--html", tmp_path / "page.html")


@pytest.mark.parametrize("gate", [["and", [2, 99]], ["mux", [2, 4]], ["count", [2, 4], 2, 1, 0], ["or", [2, 4]], 7])
def test_a_damaged_gate_is_refused(gate, tmp_path):
    path = tmp_path / "h.json"
    random_hypothesis(0, False).save(path)
    fields = json.loads(path.read_text())
    fields["model"]["gates"][0] = gate
    path.write_text(json.dumps(fields))
    with pytest.raises(lmn.ReadError, match="damaged: its node 8"):
        lmn.load_hypothesis(path)
