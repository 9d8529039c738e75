from ._types import Reals

def platt_scaling(margins: Reals) -> tuple[float, Reals]:
    """The least logistic loss of a weighted sum of the rows, and the weights. A margin is a score times its label."""
