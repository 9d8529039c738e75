import naive
import numpy as np
import pytest
from generators import random_table, random_tree, seeds, single_outputs, tables
from hypothesis import given, settings
from hypothesis import strategies as st

import lmn_dsl as lmn

exact = lmn.Quantity.exact


def depth_of_table(values, **options):
    return lmn.decision_tree_depth(lmn.TruthTable(values), **options)


def test_every_function_of_up_to_three_inputs(instruction_set):
    for n in range(4):
        for values in naive.all_rows(2**n):
            assert depth_of_table(values) == exact(naive.depth(values))


@settings(max_examples=150)
@given(tables(9))
def test_tables_match_brute_force(instruction_set, values):
    assert depth_of_table(values) == exact(naive.depth(values))


@settings(max_examples=400)
@given(single_outputs(8))
def test_circuits_match_brute_force(instruction_set, case):
    assert lmn.decision_tree_depth(case.circuit) == exact(naive.depth(case.table))


@settings(max_examples=25)
@given(seeds, st.integers(10, 13), st.integers(5, 9))
def test_wider_trees_match_brute_force(instruction_set, seed, inputs, levels):
    case = random_tree(seed, inputs, levels)
    assert depth_of_table(case.table) == lmn.decision_tree_depth(case.circuit) == exact(naive.depth(case.table))


def test_eighteen_inputs_without_structure_are_exact():
    # A selector between two functions that each miss an input: depth 17, and no coefficient of full degree.
    rows = np.arange(2**18)
    first, second = random_table(1, 16), random_table(2, 16)
    assert depth_of_table(first).value == 16
    values = np.where(rows >> 17, first[rows & 0xFFFF], second[rows >> 1 & 0xFFFF])
    assert depth_of_table(values) == exact(17)


@pytest.mark.parametrize(
    ("name", "parameters", "depth"),
    [
        ("majority", {"n": 3}, 3),
        ("majority", {"n": 1001}, 1001),
        ("parity", {"n": 64}, 64),
        ("recursive_majority", {"levels": 2}, 9),
        ("recursive_majority", {"levels": 6}, 729),
        ("tribes", {"width": 10, "count": 1024}, 10240),
        ("sipser", {"top": 16, "middle": 64, "bottom": 4}, 4096),
        ("kushilevitz", {"levels": 1}, 6),
        ("kushilevitz", {"levels": 2}, 36),
        ("kushilevitz", {"levels": 4}, 1296),
        ("sortedness", {"levels": 1}, 3),
        ("sortedness", {"levels": 3}, 27),
        ("sortedness", {"levels": 5}, 243),
        *(("address", {"k": k}, k + 1) for k in range(12)),
    ],
)
def test_known_depths(examples, name, parameters, depth):
    assert lmn.decision_tree_depth(lmn.load(examples / f"{name}.circ", **parameters)) == exact(depth)


def test_recursive_majority_from_its_table(examples):
    assert lmn.decision_tree_depth(lmn.load(examples / "recursive_majority.circ").truth_table()) == exact(9)


@pytest.mark.parametrize(
    ("body", "depth"),
    [
        ("if x[0] then x[1] else x[2]", 2),
        ("AND(x[2:]) & never", 0),
        ("AND(x[2:]) | never", 98),
        ("XOR(x[2:]) ^ never", 98),
        ("MAJ(AND(x[2:5]), OR(x[5:8]), never)", 6),
        ("AND(x[2:]) & ~(never ^ 1)", 0),
    ],
)
def test_a_part_that_is_constant_in_disguise(body, depth):
    f = lmn.parse(f"input x[100] never = (x[0] ^ x[1]) & x[0] & x[1] output f = {body}")
    assert lmn.decision_tree_depth(f) == exact(depth)


@pytest.mark.slow
def test_a_tournament_has_a_sink():
    beats = "(if i < j then e[j*(j-1)//2 + i] else ~e[i*(i-1)//2 + j])"
    f = lmn.parse(f"input e[28] output f = OR(AND({beats} for i in range(8) if i != j) for j in range(8))")
    assert lmn.decision_tree_depth(f) == exact(11)


def test_iterated_not_all_equal():
    f = lmn.parse(
        "input x[27] def nae(v) = ~((v[0] == v[1]) & (v[1] == v[2])) "
        "def level(v) = [nae(v[i : i+3]) for i in range(0, len(v), 3)] output f = level(level(level(x)))[0]"
    )
    assert lmn.decision_tree_depth(f) == exact(27)


def test_an_unsatisfiable_cnf_is_constant(corpus):
    assert lmn.decision_tree_depth(lmn.load(corpus / "cnf" / "ssa0432-003.cnf")) == exact(0)


def test_a_constant_with_no_diagram():
    pigeons = "AND(OR(x[6*i : 6*i + 6]) for i in range(7))"
    holes = "AND(sum(x[6*i + hole] for i in range(7)) <= 1 for hole in range(6))"
    f = lmn.parse(f"input x[42] output f = {pigeons} & {holes}")
    assert lmn.decision_tree_depth(f, budget=lmn.Budget(diagram_nodes=0)) == exact(0)


def test_a_hard_function_gets_a_proved_interval():
    f = lmn.random_dnf(200, 100, 5)
    depth = lmn.decision_tree_depth(f, budget=10**7)
    assert depth.method == "bounded"
    assert depth.value is None
    assert 5 <= depth.low < depth.high <= 200


@pytest.mark.slow
def test_no_tree_is_called_optimal_for_an_interval():
    f = lmn.random_dnf(200, 100, 5)
    with pytest.raises(lmn.LmnError, match="only known to lie"):
        lmn.optimal_tree(f)


@given(single_outputs(9))
def test_optimal_trees_are_optimal(case):
    for f in (case.circuit, lmn.TruthTable(case.table)):
        tree = lmn.parse(lmn.optimal_tree(f).to_circ())
        assert tree.inputs == f.inputs
        assert np.array_equal(tree.truth_table(), case.table)
        assert tree.structure.circuit_class.tree.depth == naive.depth(case.table)


@pytest.mark.parametrize(
    ("name", "parameters", "depth"),
    [
        ("address", {"k": 5}, 6),
        ("parity", {"n": 1500}, 1500),
        ("tribes", {"width": 4, "count": 16}, 64),
        ("majority", {"n": 31}, 31),
        ("sortedness", {"levels": 3}, 27),
    ],
)
def test_optimal_trees_of_wide_functions(examples, name, parameters, depth):
    f = lmn.load(examples / f"{name}.circ", **parameters)
    tree, (X, y) = lmn.optimal_tree(f), lmn.sample(f, 2000)
    assert tree.structure.circuit_class.tree.depth == depth
    assert np.array_equal(tree.evaluate(X), y)


def address_as_dnf(k):
    return lmn.parse(
        f"param k = {k} input y[2**k], a[k] "
        "output f = OR(AND(y[row], a[i] == row // 2**i % 2 for i in range(k)) for row in range(2**k))"
    )


@pytest.mark.parametrize("k", [5, 7])
def test_search_finds_the_tree_that_a_dnf_hides(k):
    f = address_as_dnf(k)
    tree, (X, y) = lmn.optimal_tree(f), lmn.sample(f, 2000)
    assert lmn.decision_tree_depth(f) == exact(k + 1)
    assert tree.structure.trees["f"].depth == k + 1
    assert np.array_equal(tree.evaluate(X), y)


@pytest.mark.parametrize("seed", range(3))
def test_deep_trees_over_many_inputs_are_exact(seed):
    assert lmn.decision_tree_depth(lmn.random_tree(200, 11, seed)) == exact(11)


@pytest.mark.parametrize("inputs", [7, 9])
def test_a_degree_of_one_less_than_the_inputs_leaves_two_depths(instruction_set, inputs):
    rng = np.random.default_rng(inputs)
    rows = naive.all_rows(inputs)
    depths = set()
    for trial in range(6):
        if trial % 2:  # a tree that leaves out some input on each path
            first, second = rng.integers(0, 2, (2, *[2] * (inputs - 2)))
            order = rng.permutation(inputs)
            test, *rest = np.array(rows).T[order]
            values = np.where(test, first[tuple(rest[1:])], second[tuple(rest[:-1])])
        else:  # as often true on the even rows as on the odd ones
            values = np.empty(2**inputs, int)
            for parity in (0, 1):
                values[np.sum(rows, axis=1) % 2 == parity] = rng.permutation(2 ** (inputs - 1)) < 3 * inputs
        depth = depth_of_table(values)
        assert depth == exact(naive.depth(values))
        depths.add(depth.value)
    assert depths == {inputs - 1, inputs}
