"""The measures that take a programme or an eigenvalue, where the cheaper measures do not settle them."""

from fractions import Fraction

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.measures import randomized_depth


def test_functions_that_need_a_programme_agree_with_single_ones():
    fs = lmn.all_functions(4, "npn")
    fs = fs[fs.certificate < fs.depth][::8]
    assert fs.randomized_depth.tolist() == [lmn.complexity(f).randomized_depth.value for f in fs]
    counts = np.bitwise_count(np.arange(2**9))
    middle = lmn.TruthTables([(counts >= 4) & (counts <= 5)])
    assert (middle.block_sensitivity, middle.fractional_block_sensitivity) == (6, 6.5)


def test_each_class_is_solved_once(monkeypatch):
    solved = []
    solve = randomized_depth.table_depth
    monkeypatch.setattr(randomized_depth, "table_depth", lambda *arguments: solved.append(1) or solve(*arguments))
    classes = lmn.all_functions(3, "npn")
    assert np.count_nonzero(lmn.all_functions(3).randomized_depth == 8 / 3) == 8  # the majorities
    assert len(solved) == np.count_nonzero(classes.certificate < classes.depth)


def test_threshold_functions_are_counted_by_their_degree():
    fs = lmn.all_functions(4, "npn")
    assert fs.class_size[fs.threshold_degree <= 1].sum() == 1882


def test_past_dense_matrices():
    fs = lmn.TruthTables(np.random.default_rng(0).random((3, 512)) < [[0], [0.01], [0.5]])
    assert fs.spectral_sensitivity == pytest.approx([lmn.complexity(f).spectral_sensitivity.value for f in fs], 1e-9)


def test_a_search_decides_ties_exactly():
    assert lmn.search(3, where="spectral_sensitivity**2 < degree").function is None
    assert lmn.search(3, where="spectral_sensitivity**2 == 3 and degree == 2").function is not None
    found = lmn.search(3, where="3 * randomized_depth == 8", maximize="threshold_degree")
    assert found.is_proved
    assert lmn.complexity(found.function).randomized_depth.fraction == Fraction(8, 3)
