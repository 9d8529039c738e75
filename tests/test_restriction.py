import random

import naive
import numpy as np
import pytest
from generators import circuits, seeds
from hypothesis import given, settings

import lmn_dsl as lmn


@settings(max_examples=300)
@given(circuits(8, outputs=2), seeds)
def test_restriction_matches_the_table(instruction_set, case, seed):
    f, rng = case.circuit, random.Random(seed)
    values = [rng.choice([0, 1, None, None]) for _ in f.inputs]
    fixed = {name: value for name, value in zip(f.inputs, values, strict=True) if value is not None}
    g = f.restrict(fixed)
    assert g.inputs == tuple(name for name in f.inputs if name not in fixed)
    assert g.outputs == f.outputs
    for name, table in zip(f.outputs, case.values.T, strict=True):
        expected = lmn.TruthTable(naive.restrict(table, values))
        assert g[name].truth_table() == expected
        assert lmn.parse(g.to_circ())[name].truth_table() == expected
        assert lmn.TruthTable(table).restrict(fixed) == expected


@pytest.mark.parametrize(
    ("body", "fixed", "left"),
    [
        ("a & b | c & d", {"a": 1, "c": 0}, "b"),
        ("a & b | c & d", {"a": 1, "b": 1}, "1"),
        ("a & b & c | b & d & a", {"c": 1, "d": 1}, "a & b"),
        ("a & b & (c | ~a)", {"c": 0}, "0"),
        ("a ^ b ^ c ^ a", {"b": 1}, "~c"),
        ("MAJ(a, b, c)", {"c": 0}, "a & b"),
        ("MAJ(a, b, c)", {"c": 1}, "a | b"),
        ("MAJ(a, a, b)", {"c": 1}, "2*a + b >= 2"),
        ("3*a + 2*b + 2*c + 2*d >= 6", {"a": 1}, "MAJ(b, c, d)"),
        ("(a + b + c) % 2 == 0", {"a": 1}, "b ^ c"),
        ("if a then (if b then c else 0) else d", {"a": 1}, "if b then c else 0"),
    ],
)
def test_restriction_simplifies(body, fixed, left):
    g = lmn.parse(f"input a, b, c, d output f = {body}").restrict(fixed)
    assert g.to_circ().splitlines()[1:] == [f"output f = {left}"]


def test_names_are_kept():
    f = lmn.parse("input x[4] both = x[0] & x[1] & x[2] gone = x[0] & ~x[3] output f = both | x[3] | gone")
    assert f.restrict({"x[0]": 1, "x[3]": 0}).to_circ() == 'input "x[1]", "x[2]"\noutput f = 1\n'
    assert f.restrict({"x[2]": 1}).to_circ().splitlines()[:2] == ['input x[2], "x[3]"', "both = x[0] & x[1]"]


def test_an_input_that_is_an_output():
    f = lmn.parse("input a, b output a, b")
    assert f.restrict({"a": 1}).to_circ() == "input b\noutput a = 1\noutput b\n"


def test_a_restricted_tree_is_a_tree(examples):
    structure = lmn.load(examples / "address.circ").restrict({"a[1]": 1, "y[2]": 0}).structure
    assert structure.circuit_class.name == "decision tree"
    assert structure.trees == {"address": (3, 7)}


@pytest.mark.parametrize("p", [0, 0.001, 0.3, 0.5, 1])
def test_random_restrictions_have_the_stated_distribution(p):
    f = lmn.parse("input x[50000] output f = x[0]")
    rho = lmn.random_restriction(f, p=p, seed=1)
    assert sorted([*rho, *rho.free]) == sorted(f.inputs)
    assert f.restrict(rho).inputs == rho.free
    assert len(rho.free) == pytest.approx(50000 * p, abs=4 * np.sqrt(50000 * p * (1 - p)))
    assert sum(rho.values()) == pytest.approx(len(rho) / 2, abs=2 * np.sqrt(len(rho)))
    assert rho == lmn.random_restriction(f, p=p, seed=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: f.restrict({"bussy": 1}), "no input named 'bussy'; did you mean 'busy'"),
        (lambda f: f.restrict({"busy": 2}), "0 or 1, not 2"),
        (lambda f: f.restrict({"busy": "1"}), "0 or 1, not '1'"),
        (lambda f: f.restrict(["busy"]), "mapping"),
        (lambda f: lmn.random_restriction(f, p=-0.1), "p must be a number from 0 to 1"),
        (lambda f: lmn.random_restriction(f, p=0.1, seed=1.5), "seed must be a whole number"),
        (lambda f: lmn.switching(f, p=1.5), "p must be a number from 0 to 1"),
        (lambda f: lmn.switching(f, p=0.5, trials=0), "trials must be a whole number of at least 1"),
        (lambda f: lmn.switching(f, p=0.5, trials=10**30), "past the limit"),
        (lambda f: f["g"], "no output named 'g'"),
        (lambda f: f[0], "no output named '0'"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(lmn.LmnError, match=message):
        call(lmn.parse("input busy output f = ~busy"))
