from ._types import Int32s, Int64s, Reals

def swap_layers(upper: Int32s, lower: Int32s) -> tuple[Int32s, Int32s]:
    """The two layers with their variables exchanged. The upper one's nodes keep their numbers."""

def advance_states(children: Int32s, chance_false: float, chance_true: float, states: Reals, width: int) -> Reals:
    """From weighted sums of a layer's nodes, one a column, their means over its variable and their slopes by it.

    Both are weighted sums of the `width` nodes below, and stand side by side: the shape is (width, 2, columns).
    """

def weigh_states(weights: Reals, states: Reals) -> Reals:
    """For each column, its weighted sum, and that of the terms' magnitudes.

    They are summed row by row, since a matrix product's rounding depends on the machine.
    """

def residue_layer(
    children: Int32s, below: Int64s, primes: Int64s, means: Int64s, degree: int, levels: Int64s, key: int
) -> Int64s:
    """For each node and each prime below 2^31, the top coefficients of twice its polynomial in t, the highest first.

    The tested variable is its mean, plus a random multiple of t^k for each of `levels`. A residue may be negative.
    """

def pair_rows(
    children: Int32s,
    slopes: Reals,
    variable_levels: Reals,
    chance_false: float,
    chance_true: float,
    injected_error: float,
    key: int,
    below: Reals,
    entries: Reals,
    halves: Reals,
    first: int,
    last: int,
) -> None:
    """Rows `first` to `last` of a PairLayer, which cython_ext/vectors/loops.h describes."""
