"""Keeps the latest spectrum for a later call, but no longer than the function or result that it was computed for."""

from __future__ import annotations

from collections import deque
from typing import Any
from weakref import ref

from .base import Spectrum

_MOST_INPUTS_IF_SMALL = 20  # whose coefficients take some megabytes


class KeptSpectrum:
    """Holds a spectrum for its owner, until another is kept. A pickled one holds none."""

    _latest: deque[ref[KeptSpectrum]] = deque(maxlen=1)  # noqa: RUF012 - one for all

    def __init__(self, spectrum: Spectrum) -> None:
        self.spectrum: Spectrum | None = spectrum
        self.release_latest()
        self._latest.append(ref(self))

    @classmethod
    def release_latest(cls) -> None:
        for reference in list(cls._latest):
            if kept := reference():
                kept.spectrum = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


def may_be_large(spectrum: Spectrum) -> bool:
    return spectrum.method == "exact" and len(spectrum.cone_inputs) > _MOST_INPUTS_IF_SMALL
