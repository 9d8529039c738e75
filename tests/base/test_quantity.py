import math
import operator
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binom

from lmn_dsl import LmnError, Quantity
from lmn_dsl.base.arguments import as_fraction
from lmn_dsl.base.enclosure import Enclosure

TINY = Fraction(1, 2**1100)


@pytest.mark.parametrize("trials", [1, 7, 60])
def test_an_interval_covers_every_probability_as_often_as_it_claims(trials):
    intervals = [Quantity.proportion(hits, trials, 0.95) for hits in range(trials + 1)]
    for p in np.linspace(0, 1, 201):
        covering = [hits for hits, interval in enumerate(intervals) if interval.low <= p <= interval.high]
        assert binom.pmf(covering, trials, p).sum() >= 0.95


@given(st.integers(1, 10**9), st.floats(0, 1), st.sampled_from([0, 0, 1]), st.sampled_from([1, -2, 1000]))
def test_the_printed_interval_holds_the_real_one(trials, share, undecided, factor):
    quantity = Quantity.proportion(round(share * (trials - undecided)), trials, 0.95, undecided).scaled(factor)
    text = str(quantity)
    numbers = [float(number) for number in re.findall(r"-?[\d.]+(?:e[-+]\d+)?", text)]
    low, high = (0, *numbers) if "<" in text else numbers if "[" in text else (numbers[0] - numbers[1], sum(numbers))
    assert low - 1e-12 <= quantity.low <= quantity.high <= high + 1e-12
    assert min(factor, 0) - 1e-12 <= low
    assert high <= (1 if factor == 1 else 0 if factor < 0 else math.inf) + 1e-12


@pytest.mark.parametrize(
    ("quantity", "text"),
    [
        (Quantity.proportion(200, 200, 0.95), "[0.98, 1]"),
        (Quantity.proportion(10**5 - 1, 10**5, 0.95), "[0.999944, 0.99999975]"),
        (Quantity.proportion(1, 1000, 0.95), "[2.5e-05, 0.0056]"),
        (Quantity.estimated(0.0, 0.0, 0.0), "0"),
        (Quantity.estimated(3e-12, 1e-12, 1e-3), "3e-12 [1e-12, 0.001]"),
    ],
)
def test_a_printed_probability_stays_between_zero_and_one(quantity, text):
    assert str(quantity) == text


def test_text():
    found = Quantity.exact(3), Quantity.exact(0.25), Quantity.proved(2, 9), Quantity.proportion(500, 1000, 0.95)
    assert list(map(str, found)) == ["3", "0.25", "[2, 9]", "0.50 ±0.04"]


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1 - 2**-15, "0.9999695"),
        (2**-15 - 1, "-0.9999695"),
        (1.0003, "1.0003"),
        (0.123456, "0.1235"),
        (1 - 2**-45, "1 − 2.8e-14"),
        (TINY, "7.4e-332"),
        (-(TINY**100), "-5e-33114"),
        (1 - TINY, "1 − 7.4e-332"),
        (TINY - 1, "-1 + 7.4e-332"),
        (Fraction(0), "0"),
        (Fraction(1), "1"),
        (Enclosure.between(0, 9.95e-18), "<1e-17"),
        (Enclosure.between(1.01e-20, 2.99e-20), "[1e-20, 3e-20]"),
        (Enclosure.around(0.3, 1e-7), "0.3"),
        (Enclosure.around(1, 2.99e-16), "1 ±3e-16"),
        (1 - Enclosure.between(0, 9.95e-18), ">1 − 1e-17"),
    ],
)
def test_a_bare_zero_or_one_is_exactly_that(number, text):
    assert str(Quantity.exact(number)) == text


def test_a_tiny_estimate_has_an_exponent():
    assert str(Quantity.estimated(3.1e-20, 2.81e-20, 3.39e-20)) == "3.1e-20 ±0.3e-20"


@pytest.mark.parametrize(
    "number", [TINY, -TINY, 1 - TINY, 1 + TINY, TINY - 1, 1 - Fraction(1, 3**30), TINY * 2**40 / 3]
)
def test_floats_enclose_what_they_cannot_hold(number):
    quantity = Quantity.exact(number)
    assert quantity.low < number < quantity.high
    assert quantity.low <= quantity.value <= quantity.high
    assert quantity.value not in (-1, 0, 1)


@pytest.mark.parametrize("hits", [998, 999, 1000, 1001])
@pytest.mark.parametrize("trials", [10**7, 10**9, 10**12])
def test_intervals_near_a_thousand_hits(hits, trials):
    interval = Quantity.proportion(hits, trials, 0.95)
    assert binom.sf(hits - 1, trials, interval.low) == pytest.approx(0.025, rel=1e-4)
    assert binom.cdf(hits, trials, interval.high) == pytest.approx(0.025, rel=1e-4)


@st.composite
def known_numbers(draw):
    """A fraction, and a quantity of any method that holds it."""
    truth = draw(st.fractions(-3, 3, max_denominator=50)) + draw(st.sampled_from([0, TINY, -TINY]))
    near = float(truth)
    quantities = [
        Quantity.exact(truth),
        Quantity.exact(Enclosure.of_ratio(*truth.as_integer_ratio())),
        Quantity.proved(near - 0.25, near + 0.5),
        Quantity(near, near - 0.5, near + 0.25, "sampled"),
    ]
    return truth, draw(st.sampled_from(quantities))


def encloses(quantity, truth):
    low, high = (quantity.enclosure - truth).ends
    return low <= 0 <= high and quantity.fraction in (None, truth)


DIVISIONS = [operator.truediv, operator.floordiv, operator.mod]


@given(known_numbers(), known_numbers(), st.sampled_from([operator.add, operator.sub, operator.mul, *DIVISIONS]))
def test_arithmetic_keeps_the_truth_inside(first, second, operation):
    assume(operation not in DIVISIONS or abs(second[0]) > 0.6)
    truth = operation(first[0], second[0])
    for operands in ((first[1], second[1]), (first[0], second[1]), (first[1], second[0])):
        assert encloses(operation(*operands), truth)


@given(known_numbers(), st.integers(-3, 4))
def test_powers_and_their_inverses_keep_the_truth_inside(known, exponent):
    truth, quantity = known
    assume(exponent >= 0 or abs(truth) > 0.6)
    assert encloses(quantity**exponent, truth**exponent)
    assert encloses((quantity**2).sqrt(), abs(truth))
    assert encloses((2**quantity).log2(), truth)
    assert encloses(quantity.exp().log(), truth)


def test_whole_numbers_stay_whole_and_have_fractions():
    three, open_depth = Quantity.exact(3), Quantity.proved(3, 5)
    found = [three, three**2, 2**three, three / 2, three // 2, three % 2, (three + 1) ** 0.5, Quantity.exact(8).log2()]
    assert [each.fraction for each in found] == [3, 9, 8, Fraction(3, 2), 1, 1, 2, 3]
    assert list(map(str, (2**open_depth, (open_depth - 4) ** 2, open_depth // 2))) == ["[8, 32]", "[0, 1]", "[1, 2]"]
    assert (0 * open_depth).fraction == 0
    assert str(2 ** (1000 * three) / 7) == "1.757e+902"
    assert str(0.5 ** (10**12 * three)) == "1.1e-903089986992"


@pytest.mark.parametrize("rounded", [math.sqrt(2), math.pi, 0.1 + 0.2, math.sqrt(0.75) ** 2])
def test_a_rounded_float_leaves_no_fraction(rounded):
    product = Quantity.exact(3) * rounded
    assert (product.fraction, product.value) == (None, pytest.approx(3 * rounded))


def test_what_has_no_value_is_refused():
    with pytest.raises(LmnError, match="may be 0"):
        1 / Quantity.proportion(0, 9, 0.95)
    with pytest.raises(LmnError, match="may be 0"):
        Quantity.proved(-1, 1) ** -2
    with pytest.raises(ZeroDivisionError):
        1 / Quantity.exact(0)
    with pytest.raises(LmnError, match="may be negative"):
        Quantity.proved(-1, 4).sqrt()
    with pytest.raises(LmnError, match="past the limit"):
        2 ** Quantity.exact(2**100)
    with pytest.raises(LmnError, match="only known to lie"):
        int(Quantity.proved(2, 3))
    with pytest.raises(TypeError, match="not one whole number"):
        range(Quantity.exact(Fraction(1, 2)))


def test_a_quantity_rounds_and_formats():
    q = Quantity.exact(Fraction(15, 8))
    assert (int(q), round(q), round(q, 1), math.floor(q), math.ceil(q), math.sqrt(q)) == (1, 2, 1.9, 1, 2, 1.875**0.5)
    assert (int(Quantity.exact(3 - TINY)), math.floor(Quantity.proved(2.1, 2.4))) == (2, 2)
    assert (
        f"{q:.2f} {q:.1%} {q:>6} {Quantity.exact(1234):,d} {Quantity.exact(TINY):.2e}"
        == "1.88 187.5%  1.875 1,234 7.36e-332"
    )
    assert f"{Quantity.proved(0.129, 0.131):.2f} {Quantity.proportion(1, 4, 0.95):.2f}" == "[0.12, 0.14] 0.25"
    assert f"{Quantity.exact(5):03}|{Quantity.exact(5):3}|{Quantity.exact(TINY):g}" == "005|  5|7.36215e-332"
    assert (1 << Quantity.exact(5), divmod(Quantity.exact(5), 2)) == (32, (2, 1))
    assert np.log2(Quantity.exact(TINY)) == -1100
    assert not Quantity.exact(0)
    assert Quantity.exact(TINY)


def test_arithmetic_keeps_fractions_and_takes_the_weaker_method():
    third = Quantity.exact(Fraction(1, 3))
    assert sum([third] * 3).fraction == 1
    assert (0.1 * third / 2).fraction == Fraction(1, 60)
    assert str(2 * Quantity.proved(2, 9) + 1) == "[5, 19]"
    assert (third + Quantity.proportion(1, 9, 0.95)).method == "sampled"
    assert (Quantity.estimated(2, 1.0, 3.0) * Quantity.proportion(1, 9, 0.95)).method == "estimated"


def test_comparisons_are_exact():
    assert 0 < Quantity.exact(TINY / 2) < Quantity.exact(TINY) < 1 - Quantity.exact(TINY) < 1
    assert Quantity.exact(TINY) != 0
    assert Quantity.exact(Fraction(1, 10)) == 0.1
    assert Quantity.proved(2, 9) <= 9
    assert max(Quantity.exact(Enclosure.around(0.3, error)) for error in (1e-15, 1e-14)).value == 0.3


@pytest.mark.parametrize("relation", [operator.lt, operator.le, operator.gt, operator.ge, operator.eq])
@pytest.mark.parametrize("quantity", [Quantity.proved(0, 9), Quantity.exact(Enclosure.around(0.5, 1e-15))])
def test_an_open_comparison_raises(relation, quantity):
    with pytest.raises(LmnError, match="it is open"):
        relation(quantity, 0.5)


@pytest.mark.parametrize(
    "meant", ["1/30", "0.1", "0.123456", "1e-15", "-2/3", "1e30", Fraction(3, 2**70), 1 - TINY * 2**1055]
)
def test_a_float_stands_for_its_simplest_spelling(meant):
    assert as_fraction(float(Fraction(meant))) == Fraction(meant)
