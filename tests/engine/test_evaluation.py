import pickle

import numpy as np
import pytest
from generators import circuits, random_circuit, seeds, tables
from hypothesis import given
from hypothesis import strategies as st
from naive import all_rows, width

import lmn_dsl as lmn
from lmn_dsl.engine import bits
from lmn_dsl.engine._kernels.program import compile_program
from lmn_dsl.functions.protocol import cone_of


@given(circuits(13, outputs=3))
def test_truth_tables_match_direct_evaluation(instruction_set, case):
    found = case.circuit.truth_tables()
    assert list(found) == ["f0", "f1", "f2"]
    assert np.array_equal(np.column_stack([np.asarray(table) for table in found.values()]), case.values)
    assert [table.count() for table in found.values()] == case.values.sum(axis=0).tolist()


@given(seeds, st.sampled_from([0, 1, 7, 63, 64, 65, 200]), st.sampled_from([1, 63, 64, 65, 511, 513, 1600, 5000]))
def test_batches_of_any_shape(instruction_set, seed, inputs, count):
    rows = np.random.default_rng(seed).integers(0, 2, (count, inputs))
    case = random_circuit(seed, inputs, gates=15, outputs=2, rows=rows)
    assert np.array_equal(case.circuit.evaluate(rows), case.values)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.int64, np.float32, ">i4"])
def test_rows_may_have_any_dtype_and_layout(dtype):
    f, rows = lmn.parse("input a, b, c output f = a & ~b | c"), all_rows(3).astype(dtype)
    for spelling in (rows, np.asfortranarray(rows), np.repeat(rows, 2, axis=0)[::2], rows.tolist()):
        values = f.evaluate(spelling)
        assert values.dtype == bool
        assert values.tolist() == [0, 1, 0, 0, 1, 1, 1, 1]
    assert f.evaluate(rows[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([0, 1], r"shape \(m, 2\).*not \(2,\)"),
        ([[0, 1, 1]], r"shape \(m, 2\).*not \(1, 3\)"),
        ([[0, 1], [1]], r"X\[1\] has 1 columns, and X\[0\] has 2"),
        ([[0, 1], [2, 0]], r"X\[1, 0\] is 2"),
        (np.array([[1, -1]], np.int8), r"X\[0, 1\] is -1"),
        ([[0, 256]], "is 256"),
        ([[0.5, 1]], "is 0.5"),
        ([[np.nan, 1]], "is nan"),
        ([["0", "1"]], r"X\[0, 0\] is '0', but every value must be a number or a Boolean"),
        ([[None, 1]], r"X\[0, 0\] is None"),
        (np.ma.array([[0, 1]], mask=[[True, False]]), r"X\[0, 0\] is 'missing'"),
    ],
)
def test_bad_rows_are_refused(rows, message):
    with pytest.raises(lmn.LmnError, match=message):
        lmn.parse("input a, b output f = a & b").evaluate(rows)


@pytest.mark.parametrize(("side", "lanes"), [(20, 8), (50, 4), (140, 2), (190, 1)])
def test_many_live_values_shrink_the_block(instruction_set, side, lanes):
    """All side² parities are read again after they have been counted."""
    pairs = f"for i in range({side}) for j in range({side})"
    low = f"low = sum(x[i] ^ y[j] {pairs}) % 7 < 3"
    f = lmn.parse(f"input x[{side}], y[{side}] {low} output f = OR(low & (x[i] ^ y[j]) {pairs})")
    assert cone_of(f)._evaluator._program.lanes_per_block == lanes
    rows = np.random.default_rng(0).integers(0, 2, (5000, 2 * side), dtype=np.uint8)
    x, y = rows.reshape(-1, 2, side).sum(axis=2, dtype=int).T
    count = x * (side - y) + y * (side - x)
    assert np.array_equal(f.evaluate(rows), (count % 7 < 3) & (count > 0))


@pytest.mark.parametrize("seed", range(4))
def test_wide_gates_take_each_operand_as_it_comes(instruction_set, seed):
    random = np.random.default_rng(seed)
    terms = [random.choice(20, 9, replace=False).tolist() for _ in range(600 + seed)]
    weights = random.integers(1, 50, len(terms))
    listed = ", ".join("AND(" + ", ".join(f"x[{at}]" for at in term) + ")" for term in terms)
    weighted = " + ".join(f"{weight} * t[{at}]" for at, weight in enumerate(weights))
    outputs = f"output some = OR(t) output odd = XOR(t) output heavy = {weighted} >= 40"
    f = lmn.parse(f"input x[20] t = [{listed}] {outputs}")
    rows = random.integers(0, 2, (3000, 20), dtype=np.uint8)
    true = np.array([rows[:, term].all(axis=1) for term in terms])
    expected = np.array([true.any(axis=0), true.sum(axis=0) % 2, weights @ true >= 40])
    assert np.array_equal(bits.unpack(f._evaluator.evaluate(bits.pack(rows)), len(rows)), expected.T)
    for name in ("some", "odd"):  # a weighted sum reads its operands again for each binary digit
        assert slots_of(f.output_cone(name)._evaluator._program) < 30


@pytest.mark.parametrize("seed", range(4))
def test_a_table_made_in_stages_matches_direct_evaluation(instruction_set, seed):
    numbers = np.arange(seed, 1 << 19, 257)
    case = random_circuit(seed, 19, gates=300, outputs=2, rows=numbers[:, None] >> np.arange(19) & 1)
    tables = np.zeros((2, 1 << 13), np.uint64)
    case.circuit._evaluator._run_in_stages(19, tables)
    assert np.array_equal(bits.unpack(tables, 1 << 19)[numbers], case.values)


def test_the_table_of_a_product_bit():
    """Its stages pass many values on to each other."""
    terms = "2**(i + j) * (a[i] & b[j]) for i in range(10) for j in range(10)"
    f = lmn.parse(f"input a[10], b[10] output f = sum({terms}) % 4096 >= 2048")
    b, a = np.divmod(np.arange(1 << 20), 1 << 10)
    assert np.array_equal(f.truth_table(), a * b % 4096 >= 2048)


def test_a_comparator_with_128_bit_weights():
    f = lmn.parse(
        "input a[128], b[128] def value(v) = sum(2**i * v[i] for i in range(128)) output f = value(a) > value(b)"
    )
    rng = np.random.default_rng(0)
    a = rng.integers(0, 2, (600, 128))
    b = a ^ (rng.random(a.shape) < 0.01)
    assert f.size == 1
    assert f.evaluate(np.hstack([a, b])).tolist() == [
        x[::-1] > y[::-1] for x, y in zip(a.tolist(), b.tolist(), strict=True)
    ]


def test_a_table_of_32_inputs():
    table = lmn.parse("input x[32] output f = x[31] & ~x[17] & (x[0] ^ x[30])").truth_table()
    assert (len(table), table.count()) == (2**32, 2**29)
    assert [table[row] for row in (1, 2**31 + 1, 2**31 + 2**30, 2**31 + 2**17 + 1, -1)] == [0, 1, 1, 0, 0]


def test_tables_too_large_are_refused():
    with pytest.raises(lmn.LmnError, match="33 inputs is past the limit of 32"):
        lmn.parse("input x[33] output f = x[0]").truth_table()
    with pytest.raises(lmn.LmnError, match="GB of memory"):
        lmn.parse("input x[32] output f = [x[i % 32] for i in range(100000)]").truth_tables()
    with pytest.raises(lmn.LmnError, match="GB of memory"):
        lmn.sample(lmn.parse("input x[1000] output f = x[0]"), 10**12)


def test_the_cone_drops_unread_inputs():
    f = lmn.parse("input x[500] output f = x[400] & ~x[3]").cone()
    assert f.inputs == ("x[3]", "x[400]")
    assert np.asarray(f.truth_table()).tolist() == [0, 0, 1, 0]


@given(tables(11))
def test_truth_table_round_trip(instruction_set, values):
    table = lmn.TruthTable(values)
    assert np.array_equal(table, values)
    assert list(table) == values.tolist()
    with pytest.raises(lmn.LmnError, match="one row number"):
        table[len(values)]
    assert np.array_equal(table.packed, np.packbits(values, bitorder="little"))
    assert np.array_equal(table.evaluate(all_rows(width(values))[::-1]), values[::-1])
    assert table == lmn.TruthTable(values.astype(int)) != lmn.TruthTable(~values)


@pytest.mark.parametrize("values", [[], [0, 1, 1], [[0, 1], [1, 0]], [1, -1], "01", 1])
def test_bad_tables_are_refused(values):
    with pytest.raises(lmn.LmnError):
        lmn.TruthTable(values)


@given(seeds, st.integers(0, 1100), st.integers(0, 130))
def test_packing_puts_example_j_at_bit_j(instruction_set, seed, count, columns):
    rows = np.random.default_rng(seed).integers(0, 2, (count, columns), dtype=np.uint8)
    unpacked = np.unpackbits(bits.pack(rows).view(np.uint8), axis=1, bitorder="little")
    assert np.array_equal(unpacked[:, :count], rows.T)
    assert not unpacked[:, count:].any()


def test_samples_are_labelled_uniform_and_seeded(instruction_set, examples):
    f = lmn.load(examples / "tribes.circ", width=3, count=30)
    X, y = lmn.sample(f, 100_001, seed=3)
    assert (X.shape, y.shape) == ((100_001, 90), (100_001,))
    assert np.array_equal(y, X.reshape(-1, 30, 3).all(axis=2).any(axis=1))
    signs = np.column_stack([1 - 2 * X, np.ones(len(X))])
    assert np.abs(signs.T @ signs / len(X) - np.eye(91)).max() < 5 / len(X) ** 0.5
    assert np.array_equal(lmn.sample(f, 700, seed=3)[0], X[:700])
    assert not np.array_equal(lmn.sample(f, 700, seed=4)[0], X[:700])


@pytest.mark.parametrize("noise", [0, 0.003, 0.1, 0.5, 1])
def test_label_noise(noise):
    f = lmn.parse("input a, b output f = a ^ b output g = a")
    X, y = lmn.sample(f, 200_000, noise=noise)
    flipped = y != f.evaluate(X)
    assert flipped.mean(axis=0) == pytest.approx([noise] * 2, abs=4 * (noise * (1 - noise) / len(X)) ** 0.5)
    assert flipped.all(axis=1).mean() == pytest.approx(noise**2, abs=0.005)


def test_a_used_circuit_can_be_pickled(examples):
    f = lmn.load(examples / "adder.circ")["overflow"]
    table = f.truth_table()
    assert pickle.loads(pickle.dumps(f)).truth_table() == table


@pytest.mark.parametrize(("terms", "is_staged"), [(2000, True), (60_000, False)])
def test_stages_are_dropped_if_they_would_keep_too_many_values(terms, is_staged):
    f = lmn.random_dnf(18, terms, 16)
    cone = cone_of(f)._evaluator
    program = compile_program(cone._subcircuit.netlist, cone._subcircuit.roots, cone._rows, 18)
    assert (slots_of(program) > 100) == is_staged
    numbers = np.arange(0, 1 << 18, 257)
    assert np.array_equal(np.asarray(f.truth_table())[numbers], f.evaluate(numbers[:, None] >> np.arange(18) & 1))


def slots_of(program):
    return program.listing()[:, 1].max() + 1
