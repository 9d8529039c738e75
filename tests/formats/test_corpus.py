"""The public circuits, read as their publishers and ABC read them."""

import csv

import numpy as np
import pytest
from conftest import circuits_of

import lmn_dsl as lmn


@pytest.mark.slow
def test_every_circuit_loads_and_is_written_back(corpus):
    for path in circuits_of(corpus, 10**9):
        f = lmn.load(path)
        if f.outputs and f.size < 2000 and path.stat().st_size < 30_000:
            X, y = lmn.sample(f, 600)
            g = lmn.parse(f.to_circ())
            assert (g.inputs, g.outputs) == (f.inputs, f.outputs), path
            assert np.array_equal(g.evaluate(X), y), path


@pytest.mark.slow
def test_pairs_agree_where_they_are_equivalent(corpus):
    _, *pairs = csv.reader((corpus / "PAIRS.tsv").read_text().splitlines(), delimiter="\t")
    assert pairs
    for first, second, verdict in pairs:
        f, g = lmn.load(corpus / first), lmn.load(corpus / second)
        outputs = zip(f.outputs, g.outputs, strict=True)
        distances = [lmn.disagreement(f[mine], g[theirs], match="position") for mine, theirs in outputs]
        assert all(each.high == 0 for each in distances) == (verdict == "are equivalent"), second


def test_tables_equal_their_netlists(corpus):
    paths = sorted((corpus / "truth").glob("*.aig"))
    assert paths
    for path in paths:
        published = [[bit == "1" for bit in reversed(line)] for line in path.with_suffix(".truth").read_text().split()]
        for f in (lmn.load(path), lmn.load(path.with_suffix(".truth"))):
            assert [np.asarray(table).tolist() for table in f.truth_tables().values()] == published, path


def test_satlib_formulas_keep_their_solutions_and_their_width(corpus):
    for name, solutions in (("uf20-01", 8), ("uf20-02", 29)):
        f = lmn.load(corpus / "cnf" / f"{name}.cnf")
        kind = f.structure.circuit_class
        assert (f.truth_table().count(), kind.name, kind.width, kind.terms) == (solutions, "CNF", 3, 91)


def test_voter_is_majority(corpus):
    X, y = lmn.sample(lmn.load(corpus / "aiger" / "voter.aig"), 3000)
    assert np.array_equal(y, X.sum(axis=1) > 500)


def test_malformed_files(corpus):
    for name, message in [
        ("c7552_typo.bench", "found 'i'"),
        ("s208.1.bench", "found '<!DOCTYPE"),
        ("s953.blif", "nothing drives"),
        ("mult32b.blif", "nothing drives '96'"),
    ]:
        with pytest.raises(lmn.ReadError, match=message):
            lmn.sample(lmn.load(corpus / "malformed" / name), 1)
    # No output reads its undriven signal.
    assert len(lmn.load(corpus / "malformed" / "s400.bench").outputs) == 27
