"""The methods of search against each other, against brute force, and against known separations."""

import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lmn_dsl as lmn
from lmn_dsl.many.criteria import Stated
from lmn_dsl.many.encodings import ENCODINGS
from lmn_dsl.many.exact import Undecided, Undefined
from lmn_dsl.many.formulas import parse_formula
from lmn_dsl.many.measures import MEASURES
from lmn_dsl.many.symmetries import rotations

ENCODED = [name for name in ENCODINGS if name in MEASURES and name != "is_monotone"]
BRIEFLY = lmn.Budget(effort=0.02)


@st.composite
def questions(draw, inputs):
    names = st.sampled_from(ENCODED)
    relations = st.sampled_from(["<", "<=", "==", ">=", ">", "!="])
    bounds = st.tuples(names, relations, names | st.integers(1, inputs).map(str)).map(" ".join)
    parts = draw(st.lists(bounds | st.sampled_from(["is_monotone", "not is_monotone"]), min_size=1, max_size=3))
    objective = draw(st.sampled_from(["{}", "{} - {}", "{} / {}"])).format(draw(names), draw(names))
    return {
        "where": draw(st.sampled_from([" and ", " and ", " or "])).join(parts),
        draw(st.sampled_from(["maximize", "minimize"])): objective,
        "kind": draw(st.sampled_from([None, None, None, "monotone"])),
    }


def assert_methods_agree(inputs, question):
    solved, tried = (lmn.search(inputs, **question, method=method) for method in ("solver", "exhaustive"))
    assert (solved.value, solved.is_proved) == (tried.value, True)
    assert tried.is_proved


@settings(max_examples=15)
@given(st.integers(1, 4).flatmap(lambda inputs: st.tuples(st.just(inputs), questions(inputs))))
def test_the_solver_equals_trying_every_function(case):
    assert_methods_agree(*case)


@pytest.mark.slow
@settings(max_examples=5)
@given(questions(5).filter(lambda question: "not" not in question["where"] and " or " not in question["where"]))
def test_also_on_five_inputs(question):
    assert_methods_agree(5, question)


@pytest.mark.parametrize("name", ENCODED)
def test_each_encoding_allows_just_the_functions_that_it_should(name):
    """The influence leaves the solver no symmetry to use, and no way but to go through all solutions."""
    fs = lmn.all_functions(3)
    for bound in range(4):
        fitting = fs[getattr(fs, name) == bound]
        expected = max(fitting.influences[:, 2] - fitting.influences[:, 0] + fitting.probability_true, default=None)
        objective = "influences[2] - influences[0] + probability_true"
        found = lmn.search(3, f"{name} == {bound}", maximize=objective, method="solver")
        assert (found.value, found.is_proved) == (expected, True)


@pytest.mark.slow
def test_the_solver_refines_a_ceiling_on_block_sensitivity():
    found = lmn.search(5, "block_sensitivity <= 3", maximize="certificate", method="solver")
    assert (found.value, found.is_proved) == (
        lmn.search(5, "block_sensitivity <= 3", maximize="certificate").value,
        True,
    )


@pytest.mark.parametrize(
    ("inputs", "where", "objective", "value"),
    [
        (6, "degree <= 3", "sensitivity", 6),
        (7, "degree <= 3", "sensitivity", 6),
        pytest.param(9, "sensitivity <= 3", "block_sensitivity", 6, marks=pytest.mark.slow),
        pytest.param(9, "degree <= 4 and sensitivity == n", "sensitivity", 9, marks=pytest.mark.slow),
        pytest.param(10, "degree <= 3 and junta_size == n", "junta_size", 10, marks=pytest.mark.slow),
    ],
)
def test_known_separations(inputs, where, objective, value):
    found = lmn.search(inputs, where, maximize=objective)
    assert (found.value, found.is_proved, found.method) == (value, True, "solver")


def test_majority_is_not_the_least_stable_threshold_function():
    found = lmn.search(5, "probability_true == 1/2", minimize="level_weights[1]", kind="threshold")
    assert (found.value, found.is_proved) == (11 / 16, True)


def test_and_has_the_most_entropy_for_its_influence():
    found = lmn.search(4, maximize="entropy / total_influence")
    assert (found.value, found.is_proved) == (pytest.approx(3.4025, abs=1e-4), True)
    assert found.function.count() in (1, 15)


@pytest.mark.parametrize(
    ("where", "exists"),
    [
        ("entropy > n", False),  # bent functions reach n, and rounding must not pass it
        ("entropy == n", True),
        ("entropy > n - 1e-30", True),
        ("entropy >= n + 1e-30", False),
        ("entropy == 49/64 * log2(64/49) + 15/64 * 6", True),  # that of AND
        ("sqrt(degree)**2 != degree", False),
        ("noise_stability(0.1) == 1/10", True),
        ("noise_stability(1/10) * 3 != 0.3 and junta_size == 1", False),
        ("1 / degree < 0 or not 1 / degree >= 0", False),  # undefined is neither true nor false
        ("degree == 0 or 1 / degree < 0", True),
        ("2 < Degree ≤ 3, sensitivity^2 = 4 && tail(t=1, p=1/2) > 0", True),
        ("depth > degree**2", False),
    ],
)
def test_ties_and_strict_inequalities_are_exact(where, exists):
    found = lmn.search(4, where)
    assert (found.function is not None, found.is_proved) == (exists, True)


def test_an_objective_is_compared_beyond_floats():
    found = lmn.search(3, "degree > 0", maximize="1 + 1e-30 * entropy")
    assert found.measures["entropy"] == lmn.all_functions(3).entropy.max()


def test_a_tie_that_cannot_be_proved_is_not_called_proved():
    found = lmn.search(3, "2 ** log2(degree) > 3")
    assert (found.function, found.is_proved) == (None, False)


FORMULAS = st.recursive(
    st.sampled_from(["degree", "entropy", "total_influence", "0", "2", "0.1", "(-3)"]),
    lambda parts: (
        st.tuples(parts, st.sampled_from(["+", "-", "*", "/", "<", "=="]), parts).map(
            lambda each: f"({' '.join(each)})"
        )
        | st.tuples(
            st.sampled_from(["abs({})", "log2({})", "sqrt({})", "({}**2)", "({}**-1)", "min({}, 1)"]), parts
        ).map(lambda each: each[0].format(each[1]))
    ),
    max_leaves=4,
)


@given(FORMULAS)
def test_the_floats_enclose_the_exact_number(text):
    fs, criterion = lmn.all_functions(3, "npn")[::2], Stated(parse_formula(text, 3, is_condition=False))
    low, high, _ = criterion.ends(fs)
    for least, most, evidence in zip(low, high, criterion.evidence(fs), strict=True):
        if not math.isnan(least):
            try:
                ends = criterion.exact(evidence, 3).ends()
            except Undecided:
                continue
            except Undefined:
                pytest.fail("the floats hid that it is undefined")
            assert Fraction(least) <= ends[1]
            assert ends[0] <= Fraction(most)


@pytest.mark.parametrize("kind", [None, "monotone", "symmetric", "threshold"])
@pytest.mark.parametrize("objective", ["certificate_0 - probability_true", "influences[2] / total_influence + degree"])
def test_classes_give_what_all_functions_do(kind, objective):
    fs = lmn.all_functions(3, kind=kind)
    with np.errstate(all="ignore"):
        values = (
            fs.certificate_0 - fs.probability_true
            if "true" in objective
            else fs.influences[:, 2] / fs.total_influence + fs.degree
        )
    assert lmn.search(3, maximize=objective, kind=kind).value == pytest.approx(np.nanmax(values))
    assert lmn.search(3, minimize=objective, kind=kind).value == pytest.approx(np.nanmin(values))


@pytest.mark.slow
def test_a_callable_is_as_invariant_as_what_it_reads():
    found = lmn.search(5, lambda fs: fs.degree > 0, maximize=lambda fs: fs.entropy / fs.total_influence)
    assert (found.value, found.is_proved) == (pytest.approx(3.62374, abs=1e-5), True)
    wanted = lmn.TruthTable.from_int(0xB7, 3)
    assert lmn.search(3, lambda fs: (np.asarray(fs) == np.asarray(wanted)).all(axis=1)).function == wanted
    assert lmn.search(3, lambda fs: np.array([f == wanted for f in fs])).function == wanted


def test_a_callable_that_reads_more_later_proves_nothing_false():
    def late(fs):
        return (fs.degree == 3) & (fs.probability_true == 7 / 8) if fs.degree.max() == 3 else fs.degree == 3

    found = lmn.search(3, late)
    assert found.function.count() == 7


@pytest.mark.parametrize("kind", [None, "monotone", "symmetric", "threshold"])
def test_local_search_reaches_small_optima_and_stays_in_its_kind(kind):
    question = {"where": "sensitivity < 4", "maximize": "entropy", "kind": kind}
    found = lmn.search(4, **question, method="local", budget=BRIEFLY)
    assert (found.value, found.is_proved) == (lmn.search(4, **question).value, False)
    assert found.function in list(lmn.all_functions(4, kind=kind)) if kind else True
    with lmn.use_threads(1):
        assert lmn.search(4, **question, method="local", budget=BRIEFLY).function == found.function


def test_each_symmetry_has_its_functions():
    for rotation in rotations(6, may_negate=True):
        if orbits := rotation.orbits():
            bits = np.random.default_rng(0).random(64)[orbits.leaders] < 0.5
            least = lmn.TruthTables([bits ^ orbits.is_opposite]).representatives("npn")
            assert least.class_size[0] <= 2 * 64 * 720 // rotation.cycles[0]


@pytest.mark.slow
def test_a_time_limit_keeps_the_best_so_far():
    with lmn.time_limit(0.2):
        found = lmn.search(8, maximize="entropy / total_influence", budget=lmn.Budget(effort=1000))
    assert (found.interrupted, found.is_proved) == (True, False)
    assert found.value > 3.4


def test_an_executor_gives_the_same():
    with ThreadPoolExecutor(2) as pool:
        found = lmn.search(4, lambda fs: fs.depth < 4, maximize="entropy", executor=pool)
    assert found == lmn.search(4, lambda fs: fs.depth < 4, maximize="entropy")


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"where": "sensitivty <= 3"}, "did you mean 'sensitivity'"),
        ({"where": "degree <="}, "ends too soon"),
        ({"where": "__import__('os').getcwd()"}, "cannot stand there"),
        ({"where": "degree"}, "is a number"),
        ({"where": "degree and depth"}, "takes conditions"),
        ({"maximize": "level_weights"}, r"as in level_weights\[1\]"),
        ({"maximize": "level_weights[4]"}, "no entry 4"),
        ({"maximize": "degree[0]"}, "has no entries"),
        ({"maximize": "noise_stability"}, r"noise_stability\(rho\)"),
        ({"maximize": "noise_stability(degree)"}, "plain numbers"),
        ({"maximize": "degree(2)"}, "takes no arguments"),
        ({"maximize": "max(degree)"}, r"max\(a, b"),
        ({"maximize": "9**9**9**degree"}, "bits in a power"),
        ({"maximize": "-" * 500 + "degree"}, "nested operations"),
        ({"maximize": "degree", "minimize": "depth"}, "not both"),
        ({}, "needs a condition"),
        ({"where": 3}, "must be text"),
        ({"where": lambda fs: fs.degree}, "must give a Boolean"),
        ({"maximize": "entropy", "method": "solver"}, "no encoding"),
        ({"maximize": "entropy", "method": "sat"}, "no method named"),
    ],
)
def test_misuse_is_explained(question, message):
    with pytest.raises(lmn.LmnError, match=message):
        lmn.search(3, **question)
