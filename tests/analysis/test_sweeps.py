"""A sweep names a law only where the measure follows it."""

import math
from fractions import Fraction

import pytest

import lmn_dsl as lmn
from lmn_dsl.analysis.laws import find_law
from lmn_dsl.report.findings import sweep_findings

RANGES = [range(3, 102, 2), range(3, 102, 14), range(3, 42, 6), [3, 9, 27, 81, 243]]


def law_of(measure, values):
    return find_law({n: lmn.Quantity.exact(float(measure(n))) for n in values})


@pytest.mark.parametrize("values", RANGES, ids=str)
@pytest.mark.parametrize(
    ("measure", "name", "rate"),
    [
        (lambda n: n * math.comb(n - 1, n // 2) / 2 ** (n - 1), "power", 0.5),
        (lambda n: n, "power", 1),
        (lambda n: 3 / n, "power", -1),
        (lambda n: n / 2 + 1, "affine", 0.5),
        (lambda n: sum(1 / i for i in range(1, n + 1)), "logarithmic", 1),
        (lambda n: 1.5**n, "exponential", 1.5),
        (lambda n: 2 - 1 / n, "bounded", -1),
        (lambda n: 2, "bounded", 0),
    ],
)
def test_known_laws(values, measure, name, rate):
    law = law_of(measure, values)
    assert law.name == name
    assert law.rate == pytest.approx(rate, abs=0.02)
    assert law.predict(values[-1]) == pytest.approx(measure(values[-1]), rel=0.005)


@pytest.mark.parametrize("values", [*RANGES, range(3, 1002, 50)], ids=str)
@pytest.mark.parametrize(
    "measure",
    [
        lambda n: n / math.log(n),
        lambda n: n * math.log(n),
        lambda n: math.sqrt(n) + 3,
        lambda n: math.log(n) ** 2,
        lambda n: 2 + math.sin(n),
        lambda n: n.bit_length(),
    ],
)
def test_other_shapes_get_no_law(values, measure):
    assert law_of(measure, values) is None


def test_few_values_or_wide_intervals_get_no_law():
    assert law_of(math.sqrt, [4, 9, 16, 25]) is None
    assert find_law({n: lmn.Quantity(n**0.5, 0.9 * n**0.5, 1.1 * n**0.5, "sampled") for n in range(5, 50)}) is None


def test_the_address_function_is_affine(examples):
    family = lmn.sweep(examples / "address.circ", "k", range(1, 7), only="spectrum")
    assert family.exponent() is None
    assert sweep_findings(family)[1] == "Over the upper half of that range it follows 1 + 0.5·k, which is affine."
    assert "which is affine" in family._repr_html_()


@pytest.mark.parametrize("base", [Fraction(1, 2), 2])
def test_no_law_is_fitted_to_numbers_that_floats_cannot_hold(base):
    assert find_law({n: lmn.Quantity.exact(base**n) for n in range(10, 40, 3)}).name == "exponential"
    assert find_law({n: lmn.Quantity.exact(base**n) for n in range(1030, 1060, 3)}) is None
