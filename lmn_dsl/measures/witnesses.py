"""The evidence for a complexity measure, in the function's own names."""

from dataclasses import dataclass
from fractions import Fraction

from ..functions.restriction import Restriction


@dataclass(frozen=True)
class HardInput:
    """An input at which a sensitivity or a certificate is large.

    Attributes
    ----------
    input : Restriction
        It fixes every input.
    value : bool
        The function's value there.
    blocks : tuple of tuple of str, or None
        Disjoint sets of inputs, each of which changes the value when it is flipped. They are None where `certificate`
        is given.
    certificate : tuple of str, or None
        A smallest set of inputs whose values here settle the function's.

    Examples
    --------
    >>> hard = lmn.complexity(lmn.parse("input a, b  output f = a & b")).witness("sensitivity")
    >>> hard.input.pattern, hard.value, hard.blocks
    ('11', True, (('a',), ('b',)))
    """

    input: Restriction
    value: bool
    blocks: tuple[tuple[str, ...], ...] | None = None
    certificate: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Approximant:
    """A polynomial within ε of a function's 0/1 values, and a dual polynomial that rules out lower degrees.

    Both are given by their values, for each row of the truth table over `inputs`. For a symmetric function they are
    given for each number of true inputs, where those in `negated` count when false.

    Attributes
    ----------
    inputs : tuple of str
        Those that the function depends on. The first changes fastest from row to row.
    negated : tuple of str, or None
        None where the values are by row.
    degree : int
        No less than the polynomial's.
    values : tuple of Fraction
        The polynomial's.
    dual_degree : int
        The dual is orthogonal to every polynomial of a degree below this.
    dual : tuple of Fraction
        Its magnitudes add up to 1, and its sum over the true rows, or counts, exceeds ε. So no polynomial to which it
        is orthogonal is within ε. It is empty where `dual_degree` is 0.
    epsilon : Fraction

    Examples
    --------
    >>> found = lmn.complexity(lmn.parse("input x[3]  output f = AND(x)")).witness("approximate_degree")
    >>> found.degree, [str(value) for value in found.values]
    (1, ['-1/3', '0', '1/3', '2/3'])
    """

    inputs: tuple[str, ...]
    negated: tuple[str, ...] | None
    degree: int
    values: tuple[Fraction, ...]
    dual_degree: int
    dual: tuple[Fraction, ...]
    epsilon: Fraction
