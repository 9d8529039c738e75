"""Bulk measures equal those of single functions, and canonical forms equal brute force."""

import itertools
import pickle
import re
from fractions import Fraction

import numpy as np
import pytest
from conftest import ROOT

import lmn_dsl as lmn
from lmn_dsl.many.measures import MEASURES, of_one
from lmn_dsl.many.tables import checked_arguments

ARGUMENTS = {
    "weight_above": (1,),
    "concentration_degree": (0.25,),
    "noise_stability": (-0.3,),
    "noise_sensitivity": (0.1,),
    "tail": (2, 0.3),
}
KERNELS = ["sensitivity", "depth", "entropy", "level_weights", "influences", "is_unate", "block_sensitivity"]


def varied(inputs, count, seed=0):
    """Random tables would all be alike, so these have every density, and most are decision trees of some depth."""
    random = np.random.default_rng([seed, inputs])
    rows = np.arange(1 << inputs)

    def tree(depth):
        if not depth:
            return np.full(len(rows), random.integers(2))
        return np.where(rows >> random.integers(inputs) & 1, tree(depth - 1), tree(depth - 1))

    def table(number):
        return tree(random.integers(min(inputs, 6) + 1)) if number % 3 else random.random(len(rows)) < random.random()

    return lmn.TruthTables(np.array([table(number) for number in range(count)]))


def in_bulk(fs, name):
    member = getattr(fs, name)
    return member(*ARGUMENTS.get(name, ())) if callable(member) else member


def assert_agree(fs, name):
    arguments = checked_arguments(name, *ARGUMENTS.get(name, ()))
    expected = np.array([np.array(of_one(name, f, *arguments), float) for f in fs])
    exactness = MEASURES[name].exactness
    np.testing.assert_allclose(in_bulk(fs, name), expected, rtol=0, atol=exactness.error if exactness else 0)


@pytest.mark.parametrize("name", MEASURES)
def test_bulk_values_equal_those_of_single_functions(name):
    for inputs in (0, 1, 4, 7):
        is_slow = MEASURES[name].work(inputs) > 10**6
        if inputs <= 4 or not is_slow:
            assert_agree(varied(inputs, 3 if is_slow or inputs < 3 else 6), name)


@pytest.mark.slow
@pytest.mark.parametrize("inputs", [2, 5, 6, 8, 9, 12, 16])
def test_also_on_more_functions_and_inputs(inputs):
    fs = varied(inputs, 40 if inputs < 10 else 3, seed=1)
    for name in [*KERNELS, "certificate_1", "algebraic_degree"]:
        assert_agree(fs, name)


@pytest.mark.slow
def test_block_sensitivity_where_it_passes_sensitivity():
    fs = lmn.all_functions(5, "npn")
    apart = fs[(fs.sensitivity <= 3)]
    apart = apart[apart.block_sensitivity > apart.sensitivity]
    assert len(apart) > 10
    assert_agree(apart[:: len(apart) // 10], "block_sensitivity")


@pytest.mark.parametrize("inputs", [3, 6, 8])
def test_results_depend_on_neither_instruction_set_nor_batch(instruction_set, inputs):
    some = varied(inputs, 19)
    order = np.random.default_rng(0).integers(len(some), size=1100)
    for name in KERNELS[:-1]:
        alone = np.concatenate([in_bulk(some[place : place + 1], name) for place in range(len(some))])
        np.testing.assert_array_equal(in_bulk(some[order], name), alone[order])
    assert_agree(some[:6], "sensitivity")
    assert_agree(some[:6], "depth")


def images(bits, inputs, negates):
    rows = np.arange(1 << inputs)
    for order in itertools.permutations(range(inputs)):
        moved = sum(((rows >> at & 1) << place for at, place in enumerate(order)), 0 * rows)
        for negated in rows if negates else [0]:
            yield bits[moved ^ negated]
            if negates:
                yield ~bits[moved ^ negated]


@pytest.mark.parametrize(("up_to", "inputs"), [("npn", 0), ("npn", 3), ("npn", 4), ("permutation", 6)])
def test_a_representative_is_the_least_of_its_class(up_to, inputs):
    fs = varied(inputs, 9)
    least = fs.representatives(up_to)
    for bits, found, size in zip(np.asarray(fs), np.asarray(least), least.class_size, strict=True):
        members = {image[::-1].tobytes() for image in images(bits, inputs, up_to == "npn")}
        assert (found[::-1].tobytes(), size) == (min(members), len(members))


def test_a_canonical_form_that_takes_too_long_is_refused(monkeypatch):
    bits = np.random.default_rng(0).random((1, 1 << 11))
    dense = lmn.TruthTables(np.vstack([bits < 0.5, bits[:, ::-1] >= 0.5])).representatives("npn")
    assert dense[0] == dense[1]
    monkeypatch.setattr("lmn_dsl.base.limits.CANONICAL_WORK", 10**6)
    with pytest.raises(lmn.LimitError, match="that tie"):
        lmn.TruthTables(bits < 0.005).representatives("npn")


@pytest.mark.parametrize("name", MEASURES)
def test_a_measure_is_as_invariant_as_it_says(name):
    bits = np.asarray(varied(4, 2 if MEASURES[name].work(4) > 10**6 else 30))
    rows = np.arange(16)
    changed = [bits[:, (rows << 1 | rows >> 3) & 15], bits[:, rows ^ 5], ~bits]
    for other in changed[: MEASURES[name].invariance]:
        exactness = MEASURES[name].exactness
        difference = 1.0 * in_bulk(lmn.TruthTables(other), name) - in_bulk(lmn.TruthTables(bits), name)
        assert np.abs(difference).max() <= (exactness.error if exactness else 0)


def test_the_manual_lists_every_measure():
    page = (ROOT / "docs" / "many.md").read_text(encoding="utf-8")
    assert set(MEASURES) - set(re.findall(r"`(\w+)[`(]", page)) == set()


def test_choosing_functions():
    fs = lmn.all_functions(3, "npn")
    chosen = fs[fs.degree == 2]
    assert chosen.class_size.sum() == (lmn.all_functions(3).degree == 2).sum()
    assert fs[-1] == fs[[0, 13]][1] == pickle.loads(pickle.dumps(fs))[np.int64(13)]
    assert np.array_equal(lmn.TruthTables(list(fs)), fs)
    assert fs[:0].level_weights.shape == (0, 4)
    assert fs.tail(1, p=Fraction(1, 3)).tolist() == fs.tail(t=1, p=1 / 3).tolist()


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda fs: lmn.TruthTables([0, 1]), "shape"),
        (lambda fs: lmn.TruthTables([[0, 1, 1]]), "shape"),
        (lambda fs: lmn.TruthTables([[0, 2]]), "must be 0 or 1"),
        (lambda fs: lmn.TruthTables(np.zeros((1, 1 << 17))), "past the limit of 16"),
        (lambda fs: fs[16], "no function number 16"),
        (lambda fs: fs[np.ones(3, bool)], "cannot choose"),
        (lambda fs: fs["depth"], "choose functions by"),
        (lambda fs: fs.noise_stability(2), "from -1 to 1"),
        (lambda fs: fs.tail(2), r"tail\(t, p\)"),
        (lambda fs: fs.representatives("np"), "did you mean 'npn'"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(lmn.LmnError, match=message):
        misuse(lmn.all_functions(2))


def test_a_misspelt_measure_gets_a_hint():
    with pytest.raises(AttributeError, match="did you mean 'sensitivity'"):
        _ = lmn.all_functions(2).sensitivty


def test_a_table_from_a_number():
    assert lmn.TruthTable.from_int(0xE8, 3) == lmn.parse("input x[3] output f = MAJ(x)").truth_table()
    assert [lmn.TruthTable.from_int(number, 2) for number in range(16)] == list(lmn.all_functions(2))
    assert lmn.TruthTable.from_int(1 << 1000, 10).to_int() == 1 << 1000
    with pytest.raises(lmn.ArgumentError, match="8 rows"):
        lmn.TruthTable.from_int(256, 3)
