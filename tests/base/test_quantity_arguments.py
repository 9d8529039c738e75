"""A quantity serves wherever a number is wanted, and gives what the plain number gives."""

from fractions import Fraction

import pytest

import lmn_dsl as lmn
from lmn_dsl import Quantity

F = lmn.parse("input x[5]  output f = x[0] & x[1] | x[2] & ~x[3] | x[4]")
X, Y = lmn.sample(F, 200)
FIFTH = Fraction(1, 5)


def parity(n):
    return lmn.parse(f"input x[{n}]  output f = XOR(x)")


def run():
    return lmn.switching(F, 0.3)


# Each takes the function that makes its numbers.
CALLS = [
    lambda n: lmn.spectrum(F).weight_above(n(2)),
    lambda n: lmn.spectrum(F, samples=n(600), seed=n(3), confidence=n(Fraction(9, 10))).weight_above(n(1)),
    lambda n: lmn.spectrum(F, bias=n(FIFTH)).noise_stability(n(FIFTH)).fraction,
    lambda n: lmn.spectrum(F, bias={"x[0]": n(FIFTH)}).noise_sensitivity(n(FIFTH)).fraction,
    lambda n: lmn.spectrum(F, bias=[n(FIFTH)] * 5).concentration_degree(n(FIFTH)),
    lambda n: lmn.spectrum(F, budget=lmn.Budget(table_inputs=n(3), estimate_work=n(10**6))).settings,
    lambda n: lmn.spectrum(F).polynomial(n(2)).up_to(n(1)).noise(n(FIFTH)).text(most=n(2)),
    lambda n: n(2) * lmn.Polynomial({"a": n(FIFTH)}) / n(3) + n(1),
    lambda n: (lmn.spectrum(F).largest_coefficients(n(2)), lmn.spectrum(F).draw_sets(n(2), n(1))),
    lambda n: (lmn.shapley(F, n(2)), lmn.banzhaf(F, n(1), samples=n(100))),
    lambda n: (lmn.threshold_curve(F).slope(n(FIFTH)), lmn.threshold_curve(F).crossing(n(FIFTH))),
    lambda n: lmn.majority_noise_limit(n(FIFTH)),
    lambda n: lmn.estimate_coefficient(F, ["x[0]"], accuracy=n(FIFTH), delta=n(FIFTH)),
    lambda n: (run().tail(n(2)), run().probability(n(1)), run().probability_between(n(1), n(2))),
    lambda n: lmn.switching(F, n(FIFTH), n(100), n(1)).tail(n(1)),
    lambda n: lmn.switching(F, k=n(2)).tail(n(1)),
    lambda n: lmn.switching_bounds(F, run(), n(2)),
    lambda n: lmn.lmn_argument(F, run(), n(1), level=n(2)),
    lambda n: lmn.random_restriction(F, k=n(2), seed=n(1), trial=n(3)),
    lambda n: lmn.random_dnf(n(6), n(3), n(2), seed=n(1)).truth_table(),
    lambda n: lmn.random_cnf(n(6), n(3), n(2)).truth_table(),
    lambda n: lmn.random_tree(n(6), n(3)).truth_table(),
    lambda n: lmn.random_circuit(n(6), [n(3), n(1)], [n(2), n(3)]).truth_table(),
    lambda n: lmn.decision_tree_depth(F, budget=n(10**6)),
    lambda n: lmn.sample(F, n(5), n(2), noise=n(FIFTH)),
    lambda n: lmn.learn(X, Y, method="lmn", degree=n(2), seed=n(1)).largest_terms(n(2)),
    lambda n: lmn.learn_by_queries(F.evaluate, n(5), n(1), threshold=n(FIFTH), most_queries=n(100)).coefficients,
    lambda n: lmn.plan_learning(n(20), n(FIFTH), n(FIFTH), tree_depth=n(3)),
    lambda n: lmn.plan_learning(n(20), dnf_width=n(3)),
    lambda n: lmn.learn_and_test(F, method="lmn", degree=n(2), samples=n(100), noise=n(FIFTH)).hypothesis.coefficients,
    lambda n: lmn.Oracle(F.evaluate, n(5), most_queries=n(100), batch_size=n(7)).truth_table(),
    lambda n: lmn.parse(
        "param n = 1  param w = 1  input x[n]  output f = w * sum(x) >= 0.4", n=n(3), w=n(FIFTH)
    ).truth_table(),
    lambda n: lmn.build(lmn.AT_LEAST(n(2), x := lmn.inputs(n(3)), weights=[n(1), n(1), n(2)]), x).truth_table(),
    lambda n: lmn.sweep(parity, "n", [n(1), n(2)], only="spectrum").series(),
    lambda n: lmn.analyze(F, epsilon=n(FIFTH), only="spectrum").outputs["f"].spectrum.weight_above(n(1)),
    lambda n: [each.tail(1) for each in lmn.switching_sweep(F, [n(FIFTH)], n(50))],
    lambda n: lmn.switching(F, FIFTH, to_depth=n(2)).tail(2),
    lambda n: lmn.restrict_in_rounds(F, [n(FIFTH)], switch=True, width=n(5)),
    lambda n: lmn.switch(F, width=n(5)),
    lambda n: lmn.complexity(F, budget=n(10**7)).sensitivity,
    lambda n: lmn.learning_curve(F, [n(50)], method="lmn", degree=n(1)),
    lambda n: lmn.learn(X, Y, max_gates=n(5)).coefficients,
    lambda n: lmn.plan_learning(n(20), circuit_size=n(9), circuit_depth=n(2)),
    lambda n: lmn.Budget(effort=n(2)),
    lambda n: lmn.Oracle(sum, 3, real=True, value_range=(n(0), n(FIFTH))).value_range,
    lambda n: F.restrict({"x[0]": n(1)}).truth_table(),
    lambda n: F.truth_table()[n(3)],
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: f"line {call.__code__.co_firstlineno}")
def test_a_quantity_serves_as_an_argument(call):
    assert repr(call(lambda number: Quantity.exact(Fraction(number)))) == repr(call(lambda number: number))


def test_what_is_not_one_number_is_refused():
    with pytest.raises(lmn.LmnError, match="only known to lie from 2 to 3"):
        lmn.spectrum(F).weight_above(Quantity.proved(2, 3))
    with pytest.raises(lmn.ArgumentError, match="whole number"):
        lmn.spectrum(F).weight_above(Quantity.exact(FIFTH))
