"""Vectors, words, tables, decimals, indexed inputs, functions as values and random families."""

import hashlib
import itertools
import random
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from naive import all_rows

import lmn_dsl as lmn


def assert_computes(f, reference, rows=None):
    rows = all_rows(len(f.inputs)).tolist() if rows is None else rows
    expected = np.array([reference(row) for row in rows], bool).tolist()
    assert f.evaluate(rows).tolist() == expected
    assert lmn.parse(f.to_circ()).evaluate(rows).tolist() == expected


def number(v):
    return sum(bit << place for place, bit in enumerate(v))


def bits(n, k):
    return [n >> place & 1 for place in range(k)]


def majority(v):
    return 2 * sum(v) > len(v)


@pytest.mark.parametrize(
    ("expression", "reference"),
    [
        ("~a", lambda a, b: [1 - u for u in a]),
        ("a & b | ~a & ~b", lambda a, b: [u == v for u, v in zip(a, b, strict=True)]),
        ("a ^ b[0] ^ [0, 1, 1]", lambda a, b: [a[0] ^ b[0], a[1] == b[0], a[2] == b[0]]),
        ("([a, b] & [b[0], a])[1] | 0", lambda a, b: [u & v for u, v in zip(a, b, strict=True)]),
        ("a == b", lambda a, b: a == b),
        ("a != [1, 0, b[0]]", lambda a, b: a != [1, 0, b[0]]),
        ("[a, b] == [b, reversed(a)]", lambda a, b: a == b == a[::-1]),
        ("[] == [] and [1] != [1, 2] and a[0]", lambda a, b: a[0]),
        ("number(a) < number(b)", lambda a, b: number(a) < number(b)),
        ("number(a) * number(b) == 6", lambda a, b: number(a) * number(b) == 6),
        ("(number(a) - 3) * (2 - sum(b)) * ~a[0] > 0", lambda a, b: (number(a) - 3) * (2 - sum(b)) * (1 - a[0]) > 0),
        ("(number(a) - b[0]) ** 2 % 7 == 2", lambda a, b: (number(a) - b[0]) ** 2 % 7 == 2),
        ("(a[0] << 2) + number([1, b[0]]) == 7", lambda a, b: a[0] and b[0]),
        ("bits(number(a) + number(b), 5)", lambda a, b: bits(number(a) + number(b), 5)),
        ("bits(number(a) - number(b) - 1, 30)", lambda a, b: bits(number(a) - number(b) - 1, 30)),
        ("bits(number(a + b) % 5, 4)", lambda a, b: bits(number(a + b) % 5, 4)),
        ("bits(abs(number(a) - number(b)), 4)", lambda a, b: bits(abs(number(a) - number(b)), 4)),
        ("bits(-3, 3) == a", lambda a, b: a == [1, 0, 1]),
        ("abs(sum(a) - sum(b)) <= 1", lambda a, b: abs(sum(a) - sum(b)) <= 1),
        ("abs(number(a) - 4) > 0", lambda a, b: number(a) != 4),
        ("1 <= abs(number(a) - number(b)) < 3", lambda a, b: abs(number(a) - number(b)) in (1, 2)),
        ("abs(sum(a) - 1.5) + abs(sum(b) - 2) < 1", lambda a, b: sum(a) in (1, 2) and sum(b) == 2),
        ("abs(sum(a) - 2) % 2 == 1", lambda a, b: sum(a) % 2),
        ("abs(sum(a) - sum(b)) in [0, 3]", lambda a, b: abs(sum(a) - sum(b)) in (0, 3)),
        ("sum(a, b) in [0, 4, 5, 99]", lambda a, b: sum(a + b) in (0, 4, 5)),
        ("sum(a, b) % 4 not in range(1, 3)", lambda a, b: sum(a + b) % 4 in (0, 3)),
        ("0.5 * sum(a) in [0, 1, 1.5]", lambda a, b: sum(a) != 1),
        ("sum(a) in [sum(b), 0]", lambda a, b: sum(a) in (sum(b), 0)),
        ("a in [b, [1, 1, 1]]", lambda a, b: a in (b, [1, 1, 1])),
        ("(a + b + [0, 1])[number(a)]", lambda a, b: [*a, *b, 0, 1][number(a)]),
        ("(b + [1])[3 - sum(a)]", lambda a, b: [*b, 1][3 - sum(a)]),
        ("b[number(a) % 3]", lambda a, b: b[number(a) % 3]),
        ("b[abs(a[0] - 2*a[1])]", lambda a, b: b[abs(a[0] - 2 * a[1])]),
        ("b[a[0] + ~a[0] + a[1]]", lambda a, b: b[1 + a[1]]),
        ("[a, b][a[0]]", lambda a, b: b if a[0] else a),
        ("[5, 0, 2, 7][number(a[:2])] > number(b)", lambda a, b: [5, 0, 2, 7][number(a[:2])] > number(b)),
        ("LUT(0xe8, a)", lambda a, b: majority(a)),
        ("LUT(0b0010, a[:2])", lambda a, b: a[0] and not a[1]),
        ("lut([0, 0, 1, 0], a[0], b[0])", lambda a, b: b[0] and not a[0]),
        ("LUT(0x02, [a[0], 0, a[1]]) | LUT(2, [0])", lambda a, b: a[0] and not a[1]),
        ("0.1*a[0] + 0.2*a[1] > 0.3", lambda a, b: 0),
        ("0.1*a[0] + .2*a[1] == 0.3", lambda a, b: a[0] and a[1]),
        ("sum(a) >= 1.5", lambda a, b: sum(a) >= 2),
        ("sum(a) == 1.5", lambda a, b: 0),
        ("sum(0.5**i * w for i, w in enumerate(a, start=1)) < 6.25e-1", lambda a, b: number(a[::-1]) < 5),
        ("[AND, OR][1](a) & (if 1 then XOR else MAJ)(b)", lambda a, b: any(a) and sum(b) % 2),
        ("XOR(u & v for t, (u, v) in enumerate(zip(a, b)) if t != 1)", lambda a, b: a[0] & b[0] ^ a[2] & b[2]),
        (
            "OR(a[i] & b[j] for i, j in permutations(range(3), 2) if (i, j) not in [(0, 1)])",
            lambda a, b: any(a[i] & b[j] for i, j in itertools.permutations(range(3), 2) if (i, j) != (0, 1)),
        ),
        ("OR(a == v for v in product([0, 1], repeat=3) if sum(v) == 2)", lambda a, b: sum(a) == 2),
    ],
)
def test_expressions(expression, reference):
    assert_computes(lmn.parse(f"input a[3], b[3] output f = {expression}"), lambda x: reference(x[:3], x[3:]))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 << 2 + 1", 8),
        ("-9 >> 1", -5),
        ("[comb(6, 2), comb(2, 6), comb(10**30, 1) - 10**30]", [15, 0, 0]),
        ("[isqrt(n) for n in (0, 15, 16)]", [0, 3, 4]),
        ("[floor_log2(n) for n in (1, 7, 8)]", [0, 2, 3]),
        ("[ceil_log2(n) for n in (1, 8, 9)]", [0, 3, 4]),
        ("permutations(range(3))", [list(each) for each in itertools.permutations(range(3))]),
        ("product(range(2), [7], (8, 9))", [[0, 7, 8], [0, 7, 9], [1, 7, 8], [1, 7, 9]]),
        ("[len(()), len((1,)), len(product([], range(9)))]", [0, 1, 0]),
        ("[2 in range(0, 9, 2), 2 not in [2], 0.5 in [0.50]]", [1, 0, 1]),
        ("[max(0.5, 0.25), abs(-0.5), number([1, 0, 1])]", [0.5, 0.5, 5]),
    ],
)
def test_numbers(expression, value):
    assert lmn.parse(f"output f = ({expression}) == {value}").truth_table().count() == 1


def test_wide_words_carry_between_limbs():
    f = lmn.parse("input a[40], b[40] output f = bits(number(a) * number(b[:9]) - 3 * number(b) + 12345, 70)")
    rows = np.random.default_rng(0).integers(0, 2, (200, 80)).tolist()
    assert_computes(f, lambda x: bits(number(x[:40]) * number(x[40:49]) - 3 * number(x[40:]) + 12345, 70), rows)


def test_random_sums_compare_as_fractions_do():
    rng = random.Random(0)
    for _ in range(150):
        weights = [Decimal(rng.randint(-12, 12)) / rng.choice([1, 4, 10]) for _ in range(5)]
        symbol = rng.choice(["<", "<=", "==", "!=", ">=", ">"])
        total = " + ".join(f"{weight}*x[{i}]" for i, weight in enumerate(weights[:4]))
        text = f"{rng.choice(['', 'abs'])}({total} - 1) {symbol} {weights[4]}"
        exact = re.sub(r"\d+\.\d+", r"Fraction('\g<0>')", text)
        reference = eval(f"lambda x: {exact}", {"Fraction": Fraction})
        assert_computes(lmn.parse(f"input x[4] output f = {text}"), reference)


@pytest.mark.parametrize(
    ("expression", "size"),
    [
        ("abs(sum(a) - sum(b)) <= 1", 1),
        ("abs(sum(a) - sum(b)) > 1", 1),
        ("0.1*a[0] + 0.25*a[1] - 0.3*b[0] >= 0.05", 1),
        ("sum(a, b) in [2, 3, 4]", 1),
        ("number(a) * number(b) == 6", 10),
        ("bits(number(a), 3)", 0),
        ("bits(number(a) + number(b), 4)", 4),
        ("a ^ [0, 1, 1]", 0),
    ],
)
def test_sizes(expression, size):
    assert lmn.parse(f"input a[3], b[3] output f = {expression}").size == size


def test_a_list_that_a_word_indexes_is_a_decision_tree():
    f = lmn.parse("input a[3], y[8] tree t = y[number(a)] output t")
    assert_computes(f, lambda x: x[3 + number(x[:3])])
    assert f.structure.trees["t"].depth == 4


@pytest.mark.parametrize("inputs", [3, 13])
def test_a_table_is_written_back_as_one_gate(inputs):
    table = np.random.default_rng(0).integers(0, 2, 2**inputs).tolist()
    f = lmn.parse(lmn.parse(f"input x[{inputs}] output f = LUT({table}, x)").to_circ())
    assert f.size == 1
    assert list(f.truth_table()) == table


def test_a_def_or_a_gate_is_a_value():
    f = lmn.parse(
        """
        input x[9]
        def compose(outer, inner, v, k) = outer([inner(v[i*k : (i+1)*k]) for i in range(len(v) // k)])
        def inner(v) = 0
        def first(v) = v[0]
        vote = maj
        output f = compose(XOR, MAJ, x, 3)
        output g = compose(vote, first, x, 3)
        """
    )
    assert_computes(f, lambda x: [sum(majority(x[i : i + 3]) for i in (0, 3, 6)) % 2, majority(x[::3])])


def test_indexed_inputs():
    f = lmn.parse(
        """
        input e[i][j] for i, j in combinations(range(3), 2)
        input p[i], q[i] for i in [1, 0]
        input z[i] for i in range(5) if i % 2
        output edges = sum(e) == 2  output row = AND(e[0])  output none = AND(~e)  output same = p == q
        output last = z[3] & "e[1][2]" & p[-1]  output z
        """
    )
    assert f.inputs == ("e[0][1]", "e[0][2]", "e[1][2]", "p[1]", "q[1]", "p[0]", "q[0]", "z[1]", "z[3]")
    assert f.outputs[-2:] == ("z[1]", "z[3]")
    assert_computes(
        f, lambda x: [sum(x[:3]) == 2, all(x[:2]), not any(x[:3]), x[3:7:2] == x[4:7:2], x[8] & x[2] & x[3], *x[7:]]
    )


VOTE = """
    param weights = [1, 1, 1]  param quota = 2  input x[len(weights)]
    output f = sum(w * v for w, v in zip(weights, x)) > quota
"""


@pytest.mark.parametrize(
    ("weights", "quota"),
    [
        ([0.1, 0.2], 0.3),
        ((Fraction(1, 10), Decimal("0.2")), np.float64(0.3)),
        (np.array([0.1, 0.2], np.float32), Fraction(3, 10)),
        (range(1, 3), 3),
    ],
)
def test_lists_and_decimals_as_parameters_are_exact(weights, quota):
    assert lmn.parse(VOTE, weights=weights, quota=quota).truth_table().count() == 0
    assert lmn.parse(VOTE, weights=weights, quota=quota / 3).truth_table().count() >= 2


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"weights": 3}, "is a list"),
        ({"quota": [3]}, "is a number"),
        ({"quota": "3"}, "must be a number"),
        ({"quota": float("nan")}, "must be a number"),
        ({"weights": {1, 2}}, "must be a number"),
        ({"quota": Decimal("1e999999999")}, "past the limit"),
    ],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(lmn.LmnError, match=message):
        lmn.parse(VOTE, **parameters)


def draw(word, key, step):
    """As the manual specifies it."""
    return int(hashlib.sha256(f"{word} {','.join(map(str, key))} {step}".encode()).hexdigest(), 16)


def sample(items, k, key):
    items = list(items)
    for i in range(k):
        j = i + draw("sample", key, i) % (len(items) - i)
        items[i], items[j] = items[j], items[i]
    return items[:k]


@pytest.mark.parametrize("seed", [0, -7])
def test_a_random_dnf_is_the_one_that_the_manual_specifies(seed):
    f = lmn.parse(
        "param seed = 0 input x[40] output f = "
        "OR(AND(v ^ coin([seed, t, i]) for i, v in enumerate(sample(x, 3, [seed, t]))) for t in range(20))",
        seed=seed,
    )
    terms = [
        [(v, draw("coin", [seed, t, i], 0) % 2) for i, v in enumerate(sample(range(40), 3, [seed, t]))]
        for t in range(20)
    ]
    rows = np.random.default_rng(0).integers(0, 2, (300, 40)).tolist()
    assert_computes(f, lambda x: any(all(x[v] ^ sign for v, sign in term) for term in terms), rows)
    assert f.size == 21
    assert f.layered_form.depth == 2


def test_a_whole_shuffle_and_coins_as_numbers():
    shuffled = sample(range(9), 9, [5])
    coins = [draw("coin", [key], 0) % 2 for key in range(12)]
    text = f"output f = sample(range(9), 9, 5) == {shuffled} and [[0, 1][coin(k)] + 0 for k in range(12)] == {coins}"
    assert lmn.parse(text).truth_table().count() == 1
