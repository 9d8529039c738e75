"""Measures and classes of many small truth tables, each of which is a row of words."""

from ._kernels.bulk import (
    block_sensitivities,
    certificates,
    deep_restrictions,
    depths,
    edge_counts,
    sensitivities,
    sum_over_spectra,
    walsh_transforms,
)
from ._kernels.classes import Halves, least_tables

__all__ = [
    "Halves",
    "block_sensitivities",
    "certificates",
    "deep_restrictions",
    "depths",
    "edge_counts",
    "least_tables",
    "sensitivities",
    "sum_over_spectra",
    "walsh_transforms",
]
