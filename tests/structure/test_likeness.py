"""Groups of outputs that are one function up to renaming and negation."""

import random

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.analysis.overview import groups_of


def checked_groups(f):
    """The members of each group, once every renaming has been tried on rows."""
    groups = groups_of(f)
    column = {name: at for at, name in enumerate(f.inputs)}
    rng = np.random.default_rng(0)
    rows = (rng.random((1000, len(f.inputs))) < rng.random((1000, 1))).astype(np.uint8)
    for group in groups:
        for name, renaming in group.members.items():
            assert len(set(renaming.inputs.values())) == len(renaming.inputs)
            renamed = np.zeros_like(rows)
            for old, new in renaming.inputs.items():
                renamed[:, column[old]] = rows[:, column[new]] ^ (old in renaming.negated_inputs)
            assert np.array_equal(f[group.first].evaluate(renamed) ^ renaming.is_negated, f[name].evaluate(rows))
    return [list(group.members) for group in groups]


def test_the_functions_of_three_inputs_fall_into_fourteen_classes():
    minterms = [" & ".join(f"{'' if row >> at & 1 else '~'}x[{at}]" for at in range(3)) for row in range(8)]
    tables = [" | ".join(["false", *(minterms[row] for row in range(8) if table >> row & 1)]) for table in range(256)]
    f = lmn.parse("input x[3]\n" + "\n".join(f"output f{at} = {text}" for at, text in enumerate(tables)))
    assert sorted(map(len, checked_groups(f))) == [2, 2, 6, 6, 8, 8, 16, 16, 24, 24, 24, 24, 48, 48]


@pytest.mark.parametrize("inputs", [6, 11, 30])
@pytest.mark.parametrize("seed", range(4))
def test_scrambled_copies_are_found_and_a_near_copy_is_not(inputs, seed):
    rng = random.Random(seed)
    terms = [[(at, rng.random() < 0.5) for at in rng.sample(range(inputs), 4)] for _ in range(inputs // 2)]

    def copy():
        places = rng.sample(range(inputs + 5), inputs)
        signs = [rng.random() < 0.5 for _ in places]
        texts = [" & ".join(f"{'~' if sign != signs[at] else ''}x[{places[at]}]" for at, sign in t) for t in terms]
        return f"{rng.choice(['', '~'])}({' | '.join(rng.sample(texts, len(texts)))})"

    copies = "\n".join(f"output f{number} = {copy()}" for number in range(4))
    f = lmn.parse(f"input x[{inputs + 5}], extra\n{copies}\noutput g = {copy()} ^ extra")
    assert checked_groups(f) == [["f0", "f1", "f2", "f3"], ["g"]]


def test_equal_numbers_do_not_make_a_group():
    # One ring of 16 and two rings of 8 have the same gates and degrees, so refinement alone cannot tell them apart.
    one = " ^ ".join(f"(x[{at}] & x[{(at + 1) % 16}])" for at in range(16))
    two = " ^ ".join(f"(x[{at}] & x[{at // 8 * 8 + (at + 1) % 8}])" for at in range(16))
    assert checked_groups(lmn.parse(f"input x[16] output one = {one} output two = {two}")) == [["one"], ["two"]]


def test_a_proposal_that_is_wrong_is_refused(monkeypatch):
    def all_alike(refine, functions, inputs):
        return np.tile(2 * np.arange(inputs), (functions, 1)), np.zeros(functions, np.uint64)

    monkeypatch.setattr("lmn_dsl.structure.likeness.canonical_literals", all_alike)
    f = lmn.parse("input x[20], a, b  output f = AND(x) & (a | b)  output g = AND(x) & (a ^ b)")
    assert checked_groups(f) == [["f"], ["g"]]


def test_wide_gates_wires_and_constants():
    f = lmn.parse(
        "input x[200], y[200], a, b  output all = AND(x)  output any = OR(y)  output m = MAJ(x)  output n = MAJ(y)\n"
        "output wire = ~a  output hidden = a & b | ~a & b  output yes = true  output no = a & b & ~(a | b)"
    )
    assert checked_groups(f) == [["all", "any"], ["m", "n"], ["wire", "hidden"], ["yes", "no"]]


@pytest.mark.parametrize(("name", "size"), [("bar", 128), ("dec", 256)])
def test_a_shifter_and_a_decoder_are_each_one_function(corpus, name, size):
    assert list(map(len, checked_groups(lmn.load(corpus / "aiger" / f"{name}.aig")))) == [size]


def test_many_wide_copies_are_coloured_at_once():
    f = lmn.parse("input x[200]  output f = [x[i] & ~OR(x[:i] + x[i + 1:]) for i in range(200)]")
    assert len(groups_of(f)) == 1


# The same choice between a[i] and b[i] in five ways. One flips both, one its result, and one is wrong on a rare row.
SLICES = """
input c[40], a[6], b[6]
def picks() = OR(c[i] & c[i + 1] & c[i + 2] for i in range(0, 38, 5)) | AND(c)
def skips() = AND(~c[i] | ~c[i + 1] | ~c[i + 2] for i in range(0, 38, 5)) & NAND(c)
output plain = if picks() then a[0] else b[0] & c[3]
output in_terms = picks() & a[1] | skips() & b[1] & c[3]
output nearly = (picks() & a[2] | skips() & b[2] & c[3]) ^ AND(~each for each in c)
output flipped = (skips() | ~a[3]) & (picks() | ~b[3]) & (picks() | c[3])
output negated = ~(picks() & a[4]) & ~(skips() & b[4] & c[3]) & ~(a[4] & b[4] & c[3])
output copy = ~((skips() | a[5]) & (picks() | ~b[5]) & (picks() | c[3]))
"""


def test_slices_with_different_gates_are_one_group_and_a_near_miss_is_not():
    assert checked_groups(lmn.parse(SLICES)) == [["plain", "in_terms", "flipped", "negated", "copy"], ["nearly"]]
