"""What the training data fixes, and all later data is read against."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ...functions.frames import as_reals, shares_a_name
from .encoding import BITS, Encoding


class Layout(NamedTuple):
    """Where the columns stood in a table, counting from 0. Any that is neither an input nor the label was ignored.

    Attributes
    ----------
    width : int
        The number of columns.
    inputs : tuple of int
        The position of each input.
    label : int
        The position of the label.

    Examples
    --------
    >>> lmn.learn([[0, 1], [1, 0]], [0, 1]).schema.positions
    Layout(width=3, inputs=(0, 1), label=2)
    """

    width: int
    inputs: tuple[int, ...]
    label: int


class Schema(NamedTuple):
    """The columns of training data, and how it spelled its values. Examples and hypotheses have one.

    Attributes
    ----------
    inputs : tuple of str
    label : str or None
        The label's name, where it had one.
    has_names : bool
        Whether the names of the inputs are the user's own.
    row_encoding, label_encoding : Encoding
        How the inputs and the label were spelled.
    layout : Layout or None
        Where the columns stood in the table. None for arrays and functions.
    is_real : bool
        Whether the label is a real number, which has no encoding.

    Examples
    --------
    >>> schema = lmn.learn([[1, -1], [-1, 1]], [0, 1], inputs=["a", "b"]).schema
    >>> schema.inputs, schema.row_encoding.is_signed
    (('a', 'b'), True)
    """

    inputs: tuple[str, ...]
    label: str | None
    has_names: bool = True
    row_encoding: Encoding = BITS
    label_encoding: Encoding = BITS
    layout: Layout | None = None
    is_real: bool = False

    def decode_labels(self, labels: NDArray[Any], name: str) -> NDArray[Any]:
        """As bits, or as floats if the label is real."""
        return as_reals(labels, name) if self.is_real else self.label_encoding.decode(labels, name)

    def goes_by_name(self, columns: Sequence[str]) -> bool:
        """Whether columns with these names are matched by name, and not by position."""
        return self.has_names or shares_a_name(self.inputs, columns)

    @property
    def positions(self) -> Layout:
        """The layout, or where there was no table, the inputs and then the label."""
        count = len(self.inputs)
        return self.layout or Layout(count + 1, tuple(range(count)), count)
