import math
import pickle
from fractions import Fraction

import naive_measures
import numpy as np
import pytest
from generators import random_circuit, random_formula, read_once_composition, seeds, tables
from hypothesis import given, settings
from hypothesis import strategies as st

import lmn_dsl as lmn
from lmn_dsl.base.meter import Meter
from lmn_dsl.functions.protocol import cone_of
from lmn_dsl.measures import linear_programmes
from lmn_dsl.measures.composition import composition_of
from lmn_dsl.measures.fractional_blocks import fractional_block_sensitivity
from lmn_dsl.measures.randomized_depth import randomized_depth, table_depth
from lmn_dsl.measures.spectral_sensitivity import spectral_square
from lmn_dsl.measures.threshold_degree import threshold_degree

COSTLY = ("spectral_sensitivity", "fractional_block_sensitivity", "threshold_degree", "randomized_depth")
AMPLE = 10**12


def of(formula, inputs, **options):
    return lmn.complexity(lmn.parse(f"input x[{inputs}]  output f = {formula}"), **options)


def holds(interval, truth):
    return interval.low - 1e-8 <= truth <= interval.high + 1e-8


@pytest.mark.parametrize(
    ("formula", "inputs", "square", "others"),
    [
        ("OR(x)", 4, 4, (4, 1, 4)),
        ("MAJ(x)", 3, 4, (2, 1, Fraction(8, 3))),
        ("AND(x[i] <= x[i+1] for i in range(3)) | AND(x[i] >= x[i+1] for i in range(3))", 4, 4, (3, 2, 3)),
        ("1 <= sum(x) <= 2", 3, 3, (3, 2, 3)),
        ("x[0] & ~x[0]", 2, 0, (0, 0, 0)),
        ("XOR(x)", 500, 500**2, (500, 500, 500)),
        ("MAJ(x)", 1001, 501**2, (501, 1, Fraction(501 * 1002, 502))),
    ],
)
def test_known_values(formula, inputs, square, others):
    c = of(formula, inputs)
    root = math.isqrt(square)
    assert c.spectral_sensitivity.method == "exact"
    assert c.spectral_sensitivity.value == math.sqrt(square)
    assert c.spectral_sensitivity.fraction == (root if root**2 == square else None)
    assert tuple(getattr(c, name).fraction for name in COSTLY[1:]) == others


@settings(max_examples=10)
@given(tables(5))
def test_tables_match_brute_force_and_obey_the_relations(table):
    table = np.asarray(table, bool)
    c = lmn.complexity(lmn.TruthTable(table))
    assert [c.sensitivity_0, c.sensitivity_1] == [naive_measures.sensitivity_at_value(table, b) for b in (0, 1)]
    for name in COSTLY[: 4 if len(table) <= 8 else 3]:
        assert getattr(c, name).method == "exact"
        assert getattr(c, name).value == pytest.approx(getattr(naive_measures, name)(table)), name
    assert c.randomized_depth.fraction is not None
    for relation in c.relations:
        assert relation.left <= relation.right, relation.statement


@pytest.mark.slow
def test_classes_of_four_inputs_match_brute_force_and_obey_the_relations():
    for number, f in enumerate(lmn.all_functions(4, up_to="npn")[::4]):
        c, table = lmn.complexity(f), np.asarray(f, bool)
        truths = {name: getattr(naive_measures, name)(table) for name in COSTLY[: 3 if number % 32 else 4]}
        assert {name: getattr(c, name).value for name in truths} == pytest.approx(truths)
        # The method starts from these two relations, so only the bare programme can refute them.
        assert c.certificate <= table_depth(table.astype(np.uint8), Meter(AMPLE)) <= c.depth
        assert all(each.left <= each.right for each in c.relations)


def check_rules(case, has_depth):
    """The rules alone, without the whole table that a small function falls back on."""
    table = np.asarray(case.table, bool)
    parts = composition_of(cone_of(case.circuit), lmn.Budget(), divides_small=True)
    square = spectral_square(parts, Meter(AMPLE))
    assert [float(end) for end in square] == pytest.approx([naive_measures.spectral_sensitivity(table) ** 2] * 2)
    blocks = fractional_block_sensitivity(parts, 0, Meter(AMPLE))
    assert blocks.low == blocks.high == pytest.approx(naive_measures.fractional_block_sensitivity(table))
    assert holds(threshold_degree(parts, Meter(AMPLE)), naive_measures.threshold_degree(table))
    if has_depth:
        assert holds(randomized_depth(parts, Meter(AMPLE)), table_depth(table.astype(np.uint8), Meter(AMPLE)))


@settings(max_examples=8)
@given(seeds, st.integers(3, 5))
def test_the_rules_for_compositions_hold(seed, inputs):
    check_rules(read_once_composition(seed, inputs), has_depth=True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(14))
def test_the_rules_for_wider_compositions_hold(seed):
    check_rules(read_once_composition(seed, 6 + seed % 2), has_depth=seed % 2 == 0)


@settings(max_examples=12)
@given(st.lists(st.booleans(), min_size=2, max_size=6), seeds)
def test_the_closed_forms_of_symmetric_functions(by_count, negations):
    inputs = len(by_count) - 1
    table = np.array(by_count)[np.bitwise_count(np.arange(2**inputs) ^ negations % 2**inputs)]
    c = lmn.complexity(lmn.TruthTable(table))
    assert c.randomized_depth.fraction == table_depth(table.astype(np.uint8), Meter(AMPLE))
    for name in COSTLY[:3]:
        assert getattr(c, name).value == pytest.approx(getattr(naive_measures, name)(table)), name


@settings(max_examples=12)
@given(
    seeds,
    st.sampled_from([read_once_composition, random_formula, random_circuit]),
    st.sampled_from([0, 4, 26]),
    st.sampled_from([0, 10**5, 10**7]),
)
def test_intervals_past_the_budget_hold_the_truth(seed, make, table_inputs, work):
    case = make(seed, 5)
    truth = lmn.complexity(lmn.TruthTable(case.table))
    c = lmn.complexity(case.circuit, budget=lmn.Budget(table_inputs=table_inputs, measure_work=work))
    for name in (*COSTLY, "sensitivity_0", "sensitivity_1"):
        assert holds(getattr(c, name), getattr(truth, name).value), name


def test_wide_compositions(examples):
    tribes = lmn.complexity(lmn.load(examples / "tribes.circ", width=4, count=25))
    assert (tribes.spectral_sensitivity, tribes.randomized_depth.fraction) == (10, Fraction(125, 2))
    sortedness = lmn.complexity(lmn.load(examples / "sortedness.circ", levels=3))
    assert [getattr(sortedness, name) for name in COSTLY[:3]] == [8, 27, 8]
    # Saks and Wigderson's recurrence, for a tree of NANDs
    wires = x = lmn.inputs([f"x[{at}]" for at in range(64)])
    if_false = if_true = Fraction(1)
    while len(wires) > 1:
        wires = [~(a & b) for a, b in zip(wires[::2], wires[1::2], strict=True)]
        if_false, if_true = 2 * if_true, if_false + if_true / 2
    assert lmn.complexity(lmn.build({"f": wires[0]}, x)).randomized_depth.fraction == max(if_false, if_true)


def test_fractional_blocks_can_beat_whole_ones():
    c = of("4 <= sum(x) <= 5", 9)
    assert (c.block_sensitivity, c.fractional_block_sensitivity.fraction, c.certificate) == (6, Fraction(13, 2), 8)


def test_a_weighted_vote_has_threshold_degree_one():
    assert of("3*sum(x[:10]) + sum(x[10:]) >= 12", 40).threshold_degree == 1


def test_lanczos_agrees_with_a_dense_matrix():
    table = np.random.default_rng(0).random(512) < 0.3
    found = lmn.complexity(lmn.TruthTable(table)).spectral_sensitivity
    assert (found.method, found.value) == ("exact", pytest.approx(naive_measures.spectral_sensitivity(table), 1e-10))


def test_a_long_symmetric_graph_has_a_sharp_eigenvalue():
    """Its pieces are paths of two edges, around the counts that 3 divides."""
    found = of("sum(x) % 3 == 0", 1000).spectral_sensitivity
    square = max(count * (1001 - count) + (count + 1) * (1000 - count) for count in range(3, 1000, 3))
    assert (found.method, found.value) == ("exact", pytest.approx(math.sqrt(square), 1e-10))


@pytest.mark.slow
def test_symmetry_makes_nine_inputs_affordable(examples):
    """Finishing one majority at a time would take (8/3)²."""
    depth = lmn.complexity(lmn.load(examples / "recursive_majority.circ")).randomized_depth
    assert depth.fraction == Fraction(571, 81) < Fraction(64, 9)


def test_a_short_budget_still_narrows_an_eigenvalue():
    table = np.random.default_rng(0).random(512) < 0.3
    found = lmn.complexity(lmn.TruthTable(table), budget=5 * 10**6).spectral_sensitivity
    assert found.method == "bounded"
    assert holds(found, naive_measures.spectral_sensitivity(table))
    assert found.high < 1.05 * found.low


@pytest.mark.slow
def test_a_time_limit_stops_a_programme_and_leaves_an_interval():
    f = lmn.random_dnf(9, 9, 3, seed=1)
    with lmn.time_limit(0.5):
        found = lmn.complexity(f, budget=lmn.Budget(effort=100)).randomized_depth
    assert (found.interrupted, found.method) == (True, "bounded")
    assert 1 <= found.low <= lmn.decision_tree_depth(f)


def test_an_optimum_is_exact_and_a_wrong_proposal_is_refused(monkeypatch):
    import scipy.optimize

    matrix = linear_programmes.SparseMatrix.of(np.array([[1009, 2], [3, 1013]]))
    assert linear_programmes.maximum(matrix, [1, 1], [1, 1], Meter(AMPLE)) == Fraction(2017, 1009 * 1013 - 6)

    def halved(*arguments, solve=scipy.optimize.linprog, **options):
        result = solve(*arguments, **options)
        result.x /= 2
        return result

    monkeypatch.setattr(scipy.optimize, "linprog", halved)
    assert linear_programmes.maximum(matrix, [1, 1], [1, 1], Meter(AMPLE)) is None


def test_a_report_only_glances_at_what_was_not_asked_for():
    c = of("3*x[0] + 2*x[1] + sum(x[2:]) >= 4", 5, budget=10**8)
    assert c.compacted().randomized_depth.method == "bounded"
    assert c.randomized_depth.method == c.compacted().randomized_depth.method == "exact"


@settings(max_examples=10)
@given(tables(5), st.sampled_from([0, Fraction(1, 100), Fraction(1, 8), Fraction(1, 4), 0.4, 0.49]))
def test_approximate_degree_takes_an_epsilon(table, epsilon):
    c = pickle.loads(pickle.dumps(lmn.complexity(lmn.TruthTable(table), epsilon=epsilon)))
    assert c.approximate_degree == naive_measures.approximate_degree(np.asarray(table, bool), epsilon)
    assert all(each.left.low <= each.right.high for each in c.relations)


@pytest.mark.parametrize("epsilon", [0.5, -0.1, math.nan, "0.1", 10**400])
def test_a_bad_epsilon_is_refused(epsilon):
    with pytest.raises(lmn.ArgumentError, match="epsilon"):
        of("OR(x)", 3, epsilon=epsilon)
