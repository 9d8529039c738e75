from ._types import Bytes, Int32s, Reals

def add_trees(rows: Bytes, roots: Int32s, tests: Int32s, children: Int32s, values: Reals, totals: Reals) -> None:
    """Adds to each row's total the leaf that it reaches in each tree, one tree after another."""

def add_leaf_shares(
    roots: Int32s, tests: Int32s, children: Int32s, values: Reals, inputs: int, order: int, is_fair: bool, sums: Reals
) -> int:
    """Adds what each leaf gives to the power of each input, or pair, on its path. Returns the longest path's length.

    That is the derivative of the chance of reaching the leaf, at the bias 1/2 if `is_fair` and else averaged over all
    biases. The rows of `sums` take the shares, their magnitudes and their number.
    """
