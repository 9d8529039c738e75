"""The values of params: whole numbers, decimals, and lists of them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..base import limits
from ..base.arguments import exact_number
from ..base.errors import ArgumentError
from ..base.lookup import nearest
from ..base.text import listed, quoted
from . import syntax
from .files import CircFile
from .values import Items, Value, as_number, require_list_size, spliced


def as_parameter(value: Value, place: syntax.SyntaxNode) -> Value:
    """A value that a program works out for a param."""
    for item in spliced([value]):
        as_number(item, "each item of a param" if isinstance(value, Items) else "a param", place)
    return value


def from_python(name: str, given: object, nesting: int = 0) -> Value:
    what = f"parameter {quoted(name)}"
    limits.require_at_most(nesting, limits.LIST_NESTING, f"lists inside each other in {what}")
    is_list = isinstance(given, Sequence) and not isinstance(given, str | bytes)
    if is_list or (isinstance(given, np.ndarray) and given.ndim):
        assert isinstance(given, Sequence | np.ndarray)
        require_list_size(len(given))
        return Items.of([from_python(name, item, nesting + 1) for item in given])
    number = int(given) if isinstance(given, np.bool_) else exact_number(what, given)
    bits = max(abs(number.numerator), number.denominator).bit_length()
    limits.require_at_most(bits, limits.INTEGER_BITS, f"bits in {what}")
    return number


def require_parameters(file: CircFile, values: Mapping[str, Value]) -> None:
    """Refuses a name that is no param of the file, and a list in place of a number or the reverse."""
    known = file.parameters if values else {}
    for name, value in values.items():
        if name not in known:
            hint = nearest(name, known) or (f"; it has {listed(list(known))}" if known else "; it has none")
            raise ArgumentError(f"{file.source.name} has no parameter named {quoted(name)}{hint}")
        default = known[name].value
        if isinstance(default, syntax.Numeral) and isinstance(value, Items):
            raise ArgumentError(f"parameter {quoted(name)} of {file.source.name} is a number, but is given a list")
        if isinstance(default, syntax.ListDisplay | syntax.Comprehension) and not isinstance(value, Items):
            raise ArgumentError(
                f"parameter {quoted(name)} of {file.source.name} is a list, such as [1, 2], but is given a number"
            )
