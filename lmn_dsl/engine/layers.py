"""Work on the layers of a decision diagram: exchanging two, and the recurrences over nodes and over their pairs."""

from ._kernels.diagram import advance_states, pair_rows, residue_layer, swap_layers
from ._kernels.simd import PAIR_HEADER

__all__ = ["PAIR_HEADER", "advance_states", "pair_rows", "residue_layer", "swap_layers"]
