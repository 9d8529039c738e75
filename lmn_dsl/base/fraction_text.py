"""Reads an exact number as people write it."""

import re
from fractions import Fraction

_FRACTION = r"[0-9]{1,99}/[1-9][0-9]{0,99}"
_DECIMAL = r"(?=\.?[0-9])[0-9]{0,99}(?:\.[0-9]{0,99})?(?:[eE][-+]?[0-9]{1,3})?"
_NUMBER = re.compile(f"[-+]?(?:{_FRACTION}|{_DECIMAL})")


def number_in(text: str) -> Fraction | None:
    """A decimal with a point or a comma, a fraction or a percentage."""
    digits = re.sub(r"\s*([/%])\s*", r"\1", text.strip()).replace("−", "-").replace(",", ".")
    number = digits.removesuffix("%")
    return Fraction(number) / (1 if number == digits else 100) if _NUMBER.fullmatch(number) else None
