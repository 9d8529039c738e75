"""Keeps the latest spectrum for a later call, but no longer than the function or result that it was computed for."""

from __future__ import annotations

import threading
from typing import Any
from weakref import WeakSet

from .base import Spectrum

_MOST_INPUTS_IF_SMALL = 20  # whose coefficients take some megabytes
_lock = threading.Lock()
_keepers: WeakSet[KeptSpectrum] = WeakSet()  # of the latest spectrum, which a circuit and its selections may share


class KeptSpectrum:
    """Holds a spectrum for its owner, until another is kept. A pickled one holds none."""

    def __init__(self, spectrum: Spectrum) -> None:
        self.spectrum: Spectrum | None = spectrum
        self.release_latest(unless=spectrum)
        with _lock:
            _keepers.add(self)

    @staticmethod
    def release_latest(unless: Spectrum | None = None) -> None:
        with _lock:
            for kept in [each for each in _keepers if each.spectrum is not unless]:
                kept.spectrum = None
                _keepers.discard(kept)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


def may_be_large(spectrum: Spectrum) -> bool:
    return spectrum.method == "exact" and len(spectrum.cone_inputs) > _MOST_INPUTS_IF_SMALL
