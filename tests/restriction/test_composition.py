"""Exact distributions from modules, against the count of all restrictions and against closed forms."""

import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from commands import run, run_json

import lmn_dsl as lmn

BY_RULES = lmn.Budget(census_inputs=0)
WITH_COUNTED_MODULES = lmn.Budget(census_inputs=5)
MODELS = [{"p": 0}, {"p": 0.003}, {"p": 0.4}, {"p": 1}, {"k": 0}, {"k": 1}, {"k": 5}, {"k": 11}, {"k": 14}]


def modular_expression(rng, names):
    """A random tree of modules: symmetric gates, and small functions that read their children several times."""
    if len(names) == 1:
        return rng.choice(["", "~"]) + names[0]
    if rng.random() < 0.3 and len(names) % 2 == 0 and len(names) > 4:  # alike children
        parts = [f"({a} {'&|^'[len(names) % 3]} {b})" for a, b in zip(names[::2], names[1::2], strict=True)]
    else:
        cuts = sorted(rng.sample(range(1, len(names)), rng.randint(1, min(5, len(names) - 1))))
        parts = [modular_expression(rng, names[a:b]) for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    total = f"sum([{', '.join(parts)}])"
    terms = [" & ".join(rng.choice(["", "~"]) + part for part in rng.sample(parts, 2)) for _ in parts]
    choices = [
        *(f" {operator} ".join(parts) for operator in "&|^"),
        f"{total} >= {rng.randint(1, len(parts))}",
        f"{total} == {rng.randint(1, len(parts))}",
        f"{total} % 3 == {rng.randint(0, 2)}",
        f"{total} + {parts[0]} >= 2",
        " | ".join(terms),
        f"if {parts[0]} then {parts[1]} else ({' ^ '.join(parts[2:]) or '~' + parts[1]})",
    ]
    return f"{rng.choice(['', '~'])}({rng.choice(choices)})"


def assert_encloses(composed, counted):
    low, high = (composed.enclosure - counted.enclosure).ends
    assert composed.method == "exact"
    assert low <= 0 <= high
    assert composed.enclosure.is_sharp or counted == 1


@pytest.mark.parametrize("seed", range(60))
def test_composed_distributions_equal_the_count_of_all_restrictions(seed):
    rng = random.Random(seed)
    f = lmn.parse(f"input x[14]  output f = {modular_expression(rng, [f'x[{i}]' for i in range(12)])}")
    count = lmn.switching(f, p=0.5)
    for model in rng.sample(MODELS, 3):
        counted = count.at(**model)
        composed = lmn.switching(f, budget=rng.choice([BY_RULES, WITH_COUNTED_MODULES]), **model)
        assert composed.deepest == counted.deepest
        assert_encloses(composed.mean, counted.mean)
        for t in range(14):
            assert_encloses(composed.probability(t), counted.probability(t))
            assert_encloses(composed.tail(t), counted.tail(t))
        t = rng.randint(1, 5)
        assert_encloses(composed.degree_tail(t), counted.degree_tail(t))


@pytest.mark.parametrize(
    ("width", "count", "p", "tails"),
    [
        (4, 11, 0.025, {8: 2.2264e-9}),
        (6, 44, Fraction(1, 60), {2: 9.96474e-3, 4: 1.16326e-4, 8: 6.23741e-9, 12: 1.56269e-13}),
    ],
)
def test_known_tails_of_tribes(examples, width, count, p, tails):
    run = lmn.switching(lmn.load(examples / "tribes.circ", width=width, count=count), p=p)
    assert (run.method, run.source, run.trials) == ("exact", "modules", None)
    assert {t: run.tail(t).value for t in tails} == pytest.approx(tails, rel=2e-5, abs=0)


def test_tails_keep_their_digits_below_the_least_float(examples):
    run = lmn.switching(lmn.load(examples / "tribes.circ", width=10, count=1024), p=0.01)
    low, high = run.tail(10_240).enclosure.ends
    assert low < Decimal("1e-20480") < high
    assert str(run.tail(10_240)) == "1e-20480"
    assert run.deepest == 10_240
    assert run.last_listed < 50


def test_a_tail_near_one_keeps_its_distance():
    run = lmn.switching(lmn.parse("input x[2000]  output f = XOR(x)"), p=0.9)
    assert str(run.tail(1)) == "1 − 1e-2000"
    assert run.mean.value == pytest.approx(1800, rel=1e-10)


@pytest.mark.parametrize("bias", [Fraction(1, 2), Fraction(999, 1000), Fraction(1)])
def test_a_wide_and_has_its_closed_form(bias):
    inputs = 400
    p = Fraction(1, 2)
    f = lmn.parse(f"input x[{inputs}], a, b  output f = AND(x) | a & b")
    run = lmn.switching(f, p=0.5, bias={"x": bias, ...: 0})
    by_depth = [math.comb(inputs, d) * p**d * ((1 - p) * bias) ** (inputs - d) for d in range(inputs + 1)]
    # The other term is false, or adds a depth of 2 where both its inputs are free.
    deep = (3 * sum(by_depth[200:]) + sum(by_depth[198:])) / 4
    assert float(run.tail(200)) == pytest.approx(float(deep), rel=1e-9, abs=0)
    assert float(run.tail(1)) == pytest.approx(float((3 * sum(by_depth[1:]) + 1 - by_depth[0]) / 4), rel=1e-9, abs=0)


def test_majority_has_its_closed_form():
    f = lmn.parse("input x[1001]  output f = MAJ(x)")
    run = lmn.switching(f, p=Fraction(1, 10))
    for free in (1, 100, 1001):
        undecided = sum(math.comb(1001 - free, true) for true in range(max(501 - free, 0), 501))
        chance = Fraction(undecided, 2 ** (1001 - free))
        exact = chance * math.comb(1001, free) * Fraction(9 ** (1001 - free), 10**1001)
        assert_encloses(run.probability(free), lmn.Quantity.exact(exact))
        assert lmn.switching(f, k=free).probability(free).value == pytest.approx(float(chance), rel=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "input x[300]  output f = OR(x[i]&x[i+1] | ~x[i+1] & x[i+2] & x[i+3] | x[i+4]&x[i] for i in range(0, 300, 5))",
        "input x[123]  output f = MAJ(AND(x[3*i : 3*i+3]) ^ (i % 2 == 0) for i in range(41))",
        "input x[202]  output f = MAJ(x[:200], x[200] & x[201])",
        "input x[60]  output f = if XOR(x[:20]) then MAJ(x[20:41]) else OR(x[41:])",
    ],
)
@pytest.mark.parametrize("model", [{"p": 0.05}, {"k": 8}])
def test_wide_circuits_agree_with_samples(text, model):
    f = lmn.parse(text)
    exact = lmn.switching(f, **model)
    sampled = lmn.switching(f, trials=5000, confidence=1 - 1e-6, **model)
    assert (exact.source, sampled.source) == ("modules", "trials")
    for t in range(1, 12):
        assert sampled.tail(t).low <= exact.tail(t).value <= sampled.tail(t).high


def test_past_the_budget_it_samples_and_a_far_tail_is_bounded(examples):
    f = lmn.load(examples / "tribes.circ", width=4, count=500)
    assert lmn.switching(f, p=0.01, budget=lmn.Budget(composition_work=0)).method == "sampled"
    assert lmn.switching(f, p=0.01, budget=lmn.Budget(composition_work=0), exact=True).method == "exact"
    f = lmn.parse("input x[20000]  output f = AND(XOR(x[i : i + 1000]) for i in range(0, 20000, 1000))")
    far = lmn.switching(f, p=0.001, budget=lmn.Budget(composition_work=10**7)).tail(15_000)
    assert far.method == "bounded"
    assert far.low == 0 < far.high < 1e-20


def test_the_outputs_of_an_analysis_share_the_budget():
    counted = "OR(x[i] & x[i + 1] for i in range(13)) & XOR(x[14:])"
    others = "".join(f"  output g{i} = x[{i}]" for i in range(19))
    f = lmn.parse(f"input x[30]  output wide = AND(x)  output costly = {counted}{others}")
    budget = lmn.Budget(composition_work=10**8)

    def sources(circuit):
        outputs = lmn.analyze(circuit, only="switching", p=0.1, budget=budget).outputs
        return {name: output.switching.common.source for name, output in outputs.items()}

    assert sources(f["costly"]) == {"costly": "modules"}
    assert sources(f).items() >= {("wide", "modules"), ("costly", "trials")}


def test_a_run_is_pickled_and_gives_other_models(examples):
    f = lmn.load(examples / "sipser.circ", top=4, middle=8, bottom=3)
    run = pickle.loads(pickle.dumps(lmn.switching(f, p=0.1)))
    assert run.at(k=7).distribution == lmn.switching(f, k=7).distribution
    assert run.at(0.3).mean == lmn.switching(f, p=0.3).mean


def test_the_lmn_chain_is_exact_link_by_link(examples):
    f = lmn.load(examples / "recursive_majority.circ", levels=4)
    argument = lmn.lmn_argument(f, lmn.switching(f, p=0.05), t=3)
    links = [argument.surviving_tail, argument.high_weight, argument.high_degree, argument.high_depth]
    assert [link.method for link in links] == ["exact"] * 4
    assert links[0] < links[1] < links[2] <= links[3]


def test_a_link_that_the_modules_do_not_give_is_sampled():
    f = lmn.parse("input x[40]  output f = sum(x) % 3 == 0")
    argument = lmn.lmn_argument(f, lmn.switching(f, p=0.05), t=3)
    assert (argument.high_degree.method, argument.high_depth.method) == ("sampled", "exact")


def test_reports_say_how_the_distribution_was_found(examples):
    tribes = (examples / "tribes.circ", "--set", "width=6,count=44", "-p", "1/60")
    assert "all, by modules" in run("switching", *tribes).stdout
    (found,) = run_json("analyze", *tribes, "--only", "switching")["outputs"]["f"]["switching"]
    assert (found["source"], found["trials"]) == ("modules", None)
    assert found["tail"][12]["value"] == pytest.approx(1.56269e-13, rel=1e-5, abs=0)
