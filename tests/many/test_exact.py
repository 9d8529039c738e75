"""Ties and near ties among irrational numbers."""

from fractions import Fraction

import pytest

from lmn_dsl.many.exact import ExactReal, Undecided, Undefined, largest_root

of = ExactReal.of
HALF = of(0.5)


def test_ties_are_proved():
    cubic = largest_root([1, -3, 0, 1])
    for difference in (
        of(45).log2() / of(9).log2() - of(1) - of(5).log2() / (of(2) * of(3).log2()),
        of(6) ** HALF - of(2) ** HALF * of(3) ** HALF,
        of(8) ** of(Fraction(2, 3)) - of(4),
        largest_root([0, -3, 0, 1]) - of(3) ** HALF,
        largest_root([-1, -1, 1]) * of(2) - of(1) - of(5) ** HALF,
        cubic ** of(3) - of(3) * cubic + of(1),
    ):
        assert difference.sign() == 0
    assert float(cubic.ends()[0]) == pytest.approx(1.532088886237956)


def test_what_floats_would_call_a_tie_is_decided():
    assert of(3).log2() < (of(3) + of(Fraction(1, 10**30))).log2()
    assert of(2) ** HALF < of(2**0.5)
    assert of(2.99) < of(2) ** of(3).log2() < of(3.01)


def test_nothing_is_claimed_of_a_tie_that_has_no_proof():
    with pytest.raises(Undecided):
        (of(2) ** of(3).log2() - of(3)).sign()


@pytest.mark.parametrize(
    "number", [lambda: of(1) / of(0), lambda: of(0).log2(), lambda: of(-1) ** HALF, lambda: of(0) ** of(-1)]
)
def test_undefined_numbers(number):
    with pytest.raises(Undefined):
        number()
