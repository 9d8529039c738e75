"""Values as short text, for every kind of report."""

from ...base.quantity import Quantity
from ...base.text import listed
from ...functions.polynomial import Polynomial
from ...theory.bounds import LEAST_BOUND

_FRACTION_BITS = 64


def quantity_text(quantity: Quantity, rational: bool) -> str:
    fraction = quantity.fraction
    if rational and fraction is not None and max(map(int.bit_length, fraction.as_integer_ratio())) <= _FRACTION_BITS:
        return str(fraction)
    return str(quantity)


def set_text(names: tuple[str, ...], most: int = 26) -> str:
    return f"{{{listed(names, most)}}}"


def polynomial_text(polynomial: Polynomial, rational: bool, most: int | None = None) -> str:
    return polynomial.text(rational=rational and polynomial.is_rational and not polynomial.margin, most=most)


def bound_text(bound: float, digits: int = 4, trivial: float = 1) -> str:
    if 0 < bound <= LEAST_BOUND:
        return f"below {LEAST_BOUND:g}"
    return f"{bound:.{digits}g}" if bound < trivial else "vacuous"
