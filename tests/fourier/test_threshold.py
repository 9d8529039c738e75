"""Threshold curves against brute force and closed forms."""

from fractions import Fraction

import naive_bias
import pytest
from generators import single_outputs
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_bias import holds

import lmn_dsl as lmn

NO_TABLE = lmn.Budget(table_inputs=0)
ONLY_SAMPLES = lmn.Budget(table_inputs=0, structured_inputs=0, estimate_work=10**5)


@settings(max_examples=60)
@given(
    single_outputs(6),
    st.sampled_from([0, Fraction(1, 3), Fraction(1, 2), 1]),
    st.sampled_from([lmn.Budget(), NO_TABLE]),
)
def test_values_and_slopes_match_the_definitions(case, q, budget):
    n = len(case.circuit.inputs)
    curve = lmn.threshold_curve(case.circuit, budget=budget)
    assert curve.probability(q).fraction == naive_bias.chance(case.table, [q] * n)
    chances = [
        [naive_bias.chance(case.table, [q] * at + [bit] + [q] * (n - 1 - at)) for at in range(n)] for bit in (0, 1)
    ]
    assert curve.slope(q).fraction == sum(chances[1]) - sum(chances[0])


@pytest.mark.parametrize(("width", "count"), [(1, 1), (3, 4), (5, 40), (1, 3000), (300, 1)])
@pytest.mark.parametrize("negation", ["", "~"])
def test_the_critical_point_of_tribes(width, count, negation):
    f = lmn.parse(f"input x[{count}][{width}]  output f = {negation}OR(AND(term) for term in x)")
    curve = lmn.threshold_curve(f)
    q = (1 - 0.5 ** (1 / count)) ** (1 / width)
    assert curve.critical.method == "exact"
    assert curve.critical.value == pytest.approx(q, rel=1e-11)
    slope = count * width * q ** (width - 1) * (1 - q**width) ** (count - 1)
    assert curve.critical_slope.value == pytest.approx(-slope if negation else slope)


def test_a_level_may_be_smaller_than_the_rounding_of_the_search():
    curve = lmn.threshold_curve(lmn.parse("input x[30][30]  output f = OR(AND(term) for term in x)"))
    assert curve.crossing(1e-90).value == pytest.approx((1e-90 / 30) ** (1 / 30), rel=1e-7)


def test_the_slope_of_a_monotone_function_is_its_total_influence():
    f = lmn.parse("input x[101]  output f = MAJ(x)")
    curve = lmn.threshold_curve(f)
    assert curve.slope(0.4) == lmn.spectrum(f, bias=0.4).total_influence
    assert curve.critical.fraction == Fraction(1, 2)
    assert float(sum(curve.window)) == pytest.approx(1)


@pytest.mark.parametrize("text", ["false", "XOR(x)", "sum(x) == 2", "1 <= sum(x) <= 3"])
def test_a_curve_that_does_not_cross_once_has_no_critical_point(text):
    curve = lmn.threshold_curve(lmn.parse(f"input x[4]  output f = {text}"))
    assert curve.critical is None
    assert curve.critical_slope is None


def test_a_vote_with_large_weights_is_exact():
    f = lmn.parse(f"input x[12]  output f = {' + '.join(f'{10**6 + 7**i}*x[{i}]' for i in range(12))} >= {3 * 10**8}")
    by_votes = lmn.threshold_curve(f, budget=lmn.Budget(table_inputs=0, structured_inputs=0))
    assert by_votes.probability(0.3).fraction == lmn.threshold_curve(f).probability(0.3).fraction


def test_sampled_intervals_cover():
    f = lmn.parse("input x[8][3]  output f = OR(AND(term) for term in x)")
    exact = lmn.threshold_curve(f)
    sampled = lmn.threshold_curve(f, budget=ONLY_SAMPLES, confidence=0.999)
    assert sampled.method == "sampled"
    for read in (lambda c: c.critical, lambda c: c.window[0], lambda c: c.probability(0.3), lambda c: c.slope(0.3)):
        assert holds(read(sampled), read(exact).value)
    assert sampled.critical.high - sampled.critical.low < 0.03
