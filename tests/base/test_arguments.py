"""One rule says what a float stands for, wherever a user passes one."""

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.base.arguments import as_fraction

VOTE = "param w = [1] param quota = 1 input x[len(w)] output f = sum(a * b for a, b in zip(w, x)) >= quota"


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (1 / 6, "1/6"),
        (0.1, "1/10"),
        (0.123456789, "0.123456789"),
        (4321 / 65537, "4321/65537"),
        (2.0**-70, Fraction(1, 2**70)),
        (np.float64(2 / 7), "2/7"),
        (np.float32(0.1), "1/10"),
        (np.float32(1 / 6), "1/6"),
        (np.float32(0.12345), "0.12345"),
    ],
)
def test_every_argument_reads_a_float_alike(given, meant):
    meant = Fraction(meant)
    wire = lmn.parse("input a output a")
    assert lmn.parse("param u = 1 param v = 1 input a output f = a & (u == v)", u=given, v=meant).truth_table().count()
    assert lmn.spectrum(wire, bias=given).probability_true.fraction == meant
    assert lmn.spectrum(wire, bias=[given]).probability_true.fraction == meant
    assert lmn.spectrum(wire).noise_stability(given).fraction == meant
    assert lmn.switching(wire, p=given).probability_constant.fraction == 1 - meant
    assert lmn.Polynomial({"a": given}) == lmn.Polynomial({"a": meant})
    x = lmn.inputs(2)
    assert list(lmn.build(lmn.AT_LEAST(0, x, [given, -meant]), x).truth_table()) == [True, True, False, True]
    assert list(lmn.build(lmn.AT_LEAST(0, x, [-given, meant]), x).truth_table()) == [True, False, True, True]


@pytest.mark.parametrize("seats", [[1, 1, 1, 3], [2, 5, 7, 14], [10_007, 20_011, 30_013, 60_031]])
def test_shares_of_the_seats_vote_as_the_seats_do(seats):
    shares = [each / sum(seats) for each in seats]
    x = lmn.inputs(4)
    for vote in (lmn.parse(VOTE, w=shares, quota=1 / 2), lmn.build(lmn.AT_LEAST(1 / 2, x, shares), x)):
        assert [12 * value.fraction for value in lmn.shapley(vote).values()] == [1, 1, 1, 9]


def test_fractions_and_decimals_come_back_from_their_floats():
    rng = random.Random(0)
    for _ in range(1000):
        fraction = Fraction(rng.randrange(-(10**6), 10**6), rng.randrange(1, 10**6))
        decimal = Fraction(rng.randrange(10**9), 10 ** rng.randrange(30))
        assert (as_fraction(float(fraction)), as_fraction(float(decimal))) == (fraction, decimal)
    assert as_fraction(Decimal("0.1666666666666666574")) == Fraction(1666666666666666574, 10**19)
