"""Each method for depth on its own against brute force, and all of them together under every size of budget."""

import random
from collections import Counter

import naive
import numpy as np
import pytest
from generators import counted_depth, random_composition, seeds, single_outputs, tables, wide_outputs
from hypothesis import given, settings
from hypothesis import strategies as st

import lmn_dsl as lmn
from lmn_dsl.base.meter import Meter
from lmn_dsl.engine import DiagramSolver
from lmn_dsl.functions.protocol import cone_of
from lmn_dsl.measures.adversary import deepest_subcube, hardest_row
from lmn_dsl.measures.depth import DepthFinder
from lmn_dsl.measures.diagram_search import DiagramSearch
from lmn_dsl.measures.search import Bounds, DepthSearch, Known


@settings(max_examples=200)
@given(tables(7), seeds, st.sampled_from([1, 4, 300]))
def test_the_diagram_search_weighs_its_questions(table, seed, most_cost):
    inputs = naive.width(table)
    costs = np.random.default_rng(seed).integers(1, most_cost + 1, inputs, np.int32)
    truth = naive.weighted_depth(table, costs.tolist())
    solver = DiagramSolver(costs[::-1].copy(), lambda: None)
    assert solver.load_table(lmn.TruthTable(table).words, inputs, 10**6)
    for work in (0, 300, 3000, 30_000):  # a search that was cut short leaves nothing false for the next
        low, high = solver.narrow(0, 10**4, 10**6, work)
        assert low <= truth <= high
    assert solver.narrow(0, 10**4, 10**6, 10**9) == (truth, truth)


@given(seeds, st.integers(6, 9))
def test_compositions_with_unequal_parts_match_brute_force(seed, inputs):
    case = random_composition(seed, inputs)
    assert lmn.decision_tree_depth(case.circuit).value == counted_depth(case.table) == naive.depth(case.table)


@settings(max_examples=120)
@given(wide_outputs(10, 16))
def test_every_budget_holds_the_depth(case):
    truth = counted_depth(case.table)
    for f in (case.circuit, lmn.TruthTable(case.table)):
        assert lmn.decision_tree_depth(f) == lmn.Quantity.exact(truth)
        for work in (0, 10**4, 3 * 10**5, 10**7):
            depth = lmn.decision_tree_depth(f, budget=lmn.Budget(depth_work=work, table_inputs=4))
            assert depth.low <= truth <= depth.high


@given(wide_outputs(9, 13), st.sampled_from([3 * 10**4, 10**6, 10**10]))
def test_the_spectrum_s_diagram_alone_holds_the_depth(case, work):
    truth = counted_depth(case.table)
    part = DepthFinder(case.circuit, lmn.Budget(table_inputs=2)).part
    cone = cone_of(case.circuit)
    low, high = DiagramSearch(lmn.Budget(), Meter(work)).narrowed(cone, part, Bounds(0, 99))
    assert low <= truth <= high
    assert low == high or work < 10**10


@settings(max_examples=40)
@given(wide_outputs(8, 12))
def test_the_search_on_gates_alone_holds_the_depth(case):
    truth = counted_depth(case.table)
    for f in (case.circuit, lmn.TruthTable(case.table)):
        cone = cone_of(f)
        known = Known(0, len(cone.inputs))
        DepthSearch(Meter(10**8)).narrow(cone, known)
        low, high = known.low, known.high
        assert low <= truth <= high


@given(single_outputs(6))
def test_a_hard_input_never_proves_too_much(case):
    cone = cone_of(case.circuit)
    row = hardest_row(cone, lambda: None, Meter(10**7), lmn.Budget())
    assert row.depth <= naive.depth(case.table)
    assert deepest_subcube(cone, row.point, 0, Meter(10**7)).depth <= naive.depth(case.table)


@pytest.mark.parametrize(("inputs", "width", "p"), [(13, 3, 0.6), (70, 5, 0.15), (140, 6, 0.08)])
@pytest.mark.parametrize(("outer", "inner"), [("OR", "AND"), ("NAND", "OR")])
def test_trials_of_two_level_circuits_match_their_tables(inputs, width, p, outer, inner):
    rng = random.Random(inputs)

    def term():
        literals = (f"{rng.choice(['', '~'])}x[{i}]" for i in rng.sample(range(inputs), width))
        return f"{inner}({', '.join(literals)})"

    terms = ", ".join(term() for _ in range(inputs // 2))
    f = lmn.parse(f"input x[{inputs}] output f = {outer}({terms})")
    restricted = (f.restrict(lmn.random_restriction(f, p, trial=trial)).cone() for trial in range(100))
    depths = [counted_depth(np.asarray(g.truth_table())) for g in restricted]
    assert lmn.switching(f, p=p, trials=100).counts == Counter((depth, depth) for depth in depths)


def test_few_trials_of_a_wide_dnf_are_bracketed():
    assert lmn.switching(lmn.random_dnf(128, 64, 6), p=0.3, trials=4000).bracketed < 20


def test_trials_use_the_composition_rule(examples):
    assert lmn.switching(lmn.load(examples / "sortedness.circ", levels=4), p=0.8, trials=50).bracketed == 0


def test_analyze_shows_the_depth_that_the_diagram_proves(corpus):
    f = lmn.load(corpus / "bench" / "c499.bench")["725"]
    output = lmn.analyze(f, only=["spectrum", "switching"], p=0.1, trials=10).outputs["725"]
    assert output.spectrum.degree.value == 40
    assert output.switching.decision_tree_depth.value == 41
