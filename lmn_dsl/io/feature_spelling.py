"""Whether a fitted model's features were 0/1 or ±1: from its splits, its training data or the caller's word."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.errors import ArgumentError
from ..base.names import input_names
from ..base.text import quoted
from ..engine.bits import as_bits
from ..engine.terms import Reals
from ..functions.frames import rows_for

_PAST_ALL_VALUES = 1e300


class Splits(NamedTuple):
    """Those of all trees. The best split of two values lies half way between them, and a random one anywhere."""

    features: NDArray[np.integer]
    thresholds: Reals
    is_random: bool
    names: tuple[str, ...]  # of all features

    def text(self, which: NDArray[np.bool_]) -> str:
        first = which.argmax()
        return f"{quoted(self.names[self.features[first]])} at {self.thresholds[first]:g}"


class _FittedColumns(NamedTuple):
    inputs: tuple[str, ...]
    has_input_names: bool


def is_signed(splits: Splits, signed: bool | None) -> bool:
    """Whether the features were ±1, given what the caller or the data say. Splits that fit no bits are refused."""
    thresholds = splits.thresholds
    # To part the missing values from all others, scikit-learn splits at infinity, or at random at the largest value.
    parts_missing = (thresholds >= _PAST_ALL_VALUES) | (splits.is_random & (thresholds == 1))
    if parts_missing.any():
        name = quoted(splits.names[splits.features[parts_missing.argmax()]])
        raise ArgumentError(
            f"this model was fitted with missing values (NaN) in {name}, and a bit is never missing; fill them in, "
            "or give them a 0/1 column of their own, and fit it again"
        )
    if splits.is_random:
        fits_bits = (thresholds >= 0) & (thresholds < 1)
        fits_signs = (thresholds >= -1) & (thresholds < 1)
    else:
        fits_bits = thresholds == 0.5
        fits_signs = thresholds == 0
    fits_neither = ~(fits_bits | fits_signs)
    if fits_neither.any():
        raise ArgumentError(
            f"the model splits {splits.text(fits_neither)}, so its features are neither all 0/1 nor all ±1"
        )
    if signed is not None:
        fits = fits_signs if signed else fits_bits
        if not fits.all():
            spelling = "±1" if signed else "0/1"
            raise ArgumentError(f"the model splits {splits.text(~fits)}, so its features are not all {spelling}")
        return signed
    if splits.is_random and len(thresholds):
        raise ArgumentError(
            "this model's thresholds are random, so they do not show that its features were bits; pass its training "
            "data as X, or else signed=False if they were all 0/1, or signed=True for ±1"
        )
    if fits_bits.any() and fits_signs.any():
        raise ArgumentError(
            f"the model splits {splits.text(fits_bits)} and {splits.text(fits_signs)}, so its features are neither "
            "all 0/1 nor all ±1"
        )
    return bool(fits_signs.any())


def is_data_signed(model: Any, X: Any, signed: bool | None) -> bool | None:
    """Whether a model's training data are ±1. None if they are all 1, and `signed` does not tell either."""
    fitted_names = getattr(model, "feature_names_in_", None)
    fitted = _FittedColumns(input_names(fitted_names, model.n_features_in_), fitted_names is not None)
    rows, columns = rows_for(X.toarray() if hasattr(X, "toarray") else X, fitted)
    if signed is None and (rows != 1).any():
        signed = bool((rows == -1).any() and not (rows == 0).any())
    as_bits(rows, "X", *((1, -1) if signed else (0, 1)), columns)
    return signed
