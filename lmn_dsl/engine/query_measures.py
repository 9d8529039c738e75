"""Sensitivity, certificates, sensitive blocks and cheapest trees of a truth table that has one byte for each row."""

from ._kernels.query_measures import (
    CheapestTree,
    Packing,
    fill_neighbours,
    minimal_blocks,
    row_certificates,
    row_sensitivities,
)

__all__ = ["CheapestTree", "Packing", "fill_neighbours", "minimal_blocks", "row_certificates", "row_sensitivities"]
