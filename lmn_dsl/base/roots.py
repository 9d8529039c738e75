"""Roots that are fractions themselves."""

from fractions import Fraction

_MOST_DEGREE = 64


def rational_root(number: Fraction, degree: int) -> Fraction | None:
    """None if it is irrational, or of a degree that is not worth trying."""
    if degree == 1:
        return number
    if degree > _MOST_DEGREE:
        return None
    parts = number.as_integer_ratio()
    root = Fraction(*(_whole_root(part, degree) for part in parts))
    return root if root**degree == number else None


def _whole_root(number: int, degree: int) -> int:
    """Rounded down, by Newton's method."""
    root = 1 << -(-number.bit_length() // degree)
    while root**degree > number:
        root = ((degree - 1) * root + number // root ** (degree - 1)) // degree
    return root
