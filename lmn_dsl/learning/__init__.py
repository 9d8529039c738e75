"""Learning a function from labelled examples."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from ..arguments import whole_number
from ..errors import ArgumentError
from ..evaluation.bits import as_array
from ..fourier.low_degree import fit_rows
from ..fourier.polynomial import Polynomial
from ..names import input_names, look_up
from .encoding import Encoding
from .hypothesis import Hypothesis
from .selection import fit_by_validation

_METHODS = dict.fromkeys(("auto", "lmn"))


def learn(
    X: ArrayLike,
    y: ArrayLike,
    method: str = "auto",
    degree: int | None = None,
    *,
    inputs: Iterable[str] | None = None,
    seed: int = 0,
) -> Hypothesis:
    """Learns from uniform examples: rows X of shape (m, n) and m labels, each as 0/1 or as ±1 with -1 true.

    `lmn` estimates every coefficient up to `degree` by a plain mean. `auto` lets held-out examples choose the
    degree, up to `degree` if given, and whether to drop the estimates that chance could explain.
    """
    look_up(method, _METHODS, "method")
    rows, labels = as_array(X, "X"), as_array(y, "y")
    if rows.ndim != 2 or labels.shape != rows.shape[:1] or not len(labels):
        raise ArgumentError(
            f"X must have shape (m, n) and y shape (m,), with m at least 1, not {rows.shape} and {labels.shape}"
        )
    names = input_names(inputs, rows.shape[1])
    most = None if degree is None else min(whole_number("degree", degree), len(names))
    row_encoding, label_encoding = Encoding.of(rows), Encoding.of(labels)
    bits, label_bits = row_encoding.decode(rows, "X"), label_encoding.decode(labels, "y")
    if method == "auto":
        polynomial = fit_by_validation(bits, label_bits, most, seed)
    elif most is None:
        raise ArgumentError("method 'lmn' needs a degree, as in learn(X, y, method='lmn', degree=3)")
    else:
        polynomial = fit_rows(bits, label_bits, most)
    return Hypothesis(Polynomial._wrap(polynomial, names), row_encoding, label_encoding)
