"""Learning a function from labelled examples."""

import math
from collections.abc import Iterable
from typing import Any

from ..base.arguments import draw_count, proper_fraction, several, whole_number
from ..base.budget import DEFAULT_BUDGET, Budget, as_budget
from ..base.errors import ArgumentError
from ..base.ladder import samples_at, within_time
from ..base.lookup import look_up
from ..base.names import input_names
from ..base.quantity import Quantity
from ..base.stopping import long_job
from ..fourier.choice import SpectrumChooser
from ..fourier.low_degree import fit_rows
from ..functions.protocol import Function, as_boolean
from ..functions.settings import Settings
from ..io.datasets.examples import Examples, as_examples
from .fitting import Rules, fit
from .hypothesis import Hypothesis
from .learners import LEARNERS
from .model import Model
from .planning import DELTA


@long_job
def learn(
    X: Any,
    y: Any = None,
    method: str = "auto",
    degree: int | None = None,
    *,
    inputs: Iterable[str] | None = None,
    seed: int = 0,
    real: bool = False,
    max_gates: int | None = None,
    budget: Budget = DEFAULT_BUDGET,
) -> Hypothesis:
    """Learns a function from labelled examples.

    Parameters
    ----------
    X : array of shape (m, n), data frame or Examples
        The rows, as 0/1, as Booleans, or as ±1 with -1 true.
    y : array of m labels, or str
        The labels, in any of those spellings, or the name of a data frame's column. `Examples` bring their own.
    method : {"auto", "tree", "lmn"}
        `auto` lets polynomials, trees, sums of trees and functions of a count compete on held-out examples. `tree`
        gives one tree, which also tests ANDs and XORs of inputs where that clearly helps and there is no `degree`.
        `lmn` estimates every coefficient up to `degree` by a plain mean, which needs uniform examples and Boolean
        labels.
    degree : int, optional
        The degree for `lmn`, or the highest for the others. That of a tree is its depth.
    inputs : iterable of str, optional
        Names for the columns.
    seed : int
        Fixes which examples are held out.
    real : bool
        Whether the labels are real numbers.
    max_gates : int, optional
        The most two-input AND gates that the hypothesis's circuit may have, once saved as AIGER.
    budget : Budget
        Its `effort` scales how far `auto` and `tree` search, and on how many examples.

    Returns
    -------
    Hypothesis

    Raises
    ------
    ArgumentError
        If a value is missing or is no bit. The message gives its place.

    Examples
    --------
    >>> X, y = lmn.sample(lmn.parse("input x[20]  output f = x[3] ^ x[7]"), 300)
    >>> lmn.learn(X, y).coefficients
    {('x[3]', 'x[7]'): 1.0}
    """
    if method == "queries":
        raise ArgumentError("method 'queries' needs a circuit or an oracle to ask, not examples; see learn_by_queries")
    look_up(method, dict.fromkeys((*LEARNERS, "lmn")), "method")
    examples = as_examples(X, y, inputs, real)
    seed = whole_number("seed", seed)
    width = len(examples.inputs)
    degree = None if degree is None else min(whole_number("degree", degree), width)
    max_gates = checked_max_gates(max_gates, method, examples.schema.is_real)
    if method in LEARNERS:
        found = fit(examples, Rules(LEARNERS[method], seed, degree, max_gates, budget=as_budget(budget)))
        return Hypothesis(found.model, method, examples.schema, None, found.learners, found.stand_in)
    if examples.schema.is_real:
        raise ArgumentError("method 'lmn' is for Boolean labels; 'auto' takes real ones, and a highest degree")
    if degree is None:
        raise ArgumentError("method 'lmn' needs a degree, as in learn(X, y, method='lmn', degree=3)")
    return Hypothesis(Model(width, fit_rows(examples.rows, examples.labels, degree)), method, examples.schema)


def checked_max_gates(max_gates: int | None, method: str, is_real: bool) -> int | None:
    if max_gates is None:
        return None
    if is_real or method not in LEARNERS:
        raise ArgumentError("a limit on gates goes with Boolean labels, and the method 'auto' or 'tree'")
    return whole_number("max_gates", max_gates)


@long_job
def estimate_coefficient(
    f: Function | Examples, inputs: str | Iterable[str], accuracy: float, delta: float = DELTA, seed: int = 0
) -> Quantity:
    """Estimates one Fourier coefficient, as the mean of f times a parity over uniform examples.

    Parameters
    ----------
    f : Function or Examples
        A function to draw 2 ln(2/delta) / accuracy^2 examples from, or at least so many uniform ones.
    inputs : str or iterable of str
        The set, by name.
    accuracy, delta : float
        The estimate is within `accuracy` of the coefficient with probability 1 - delta.
    seed : int
        Fixes every random draw.

    Returns
    -------
    Quantity

    Raises
    ------
    ArgumentError
        If too few examples are given.

    Examples
    --------
    >>> f = lmn.parse("input a, b, c  output f = MAJ(a, b, c)")
    >>> round(lmn.estimate_coefficient(f, "a", accuracy=0.01).value, 1)
    0.5
    """
    accuracy = proper_fraction("accuracy", accuracy)
    delta = proper_fraction("delta", delta)
    needed = draw_count("examples", math.ceil(min(2 * (math.log(2) - math.log(delta)) / accuracy / accuracy, 1e300)))
    confidence = 1 - max(delta, 1e-15)
    if not isinstance(f, Examples):
        chooser = SpectrumChooser(as_boolean(f), Settings.checked(seed, confidence))
        names = several(inputs)
        return within_time(
            lambda rung: chooser.sampled(samples_at(rung, DEFAULT_BUDGET, needed)).coefficient(names),
            DEFAULT_BUDGET,
            needed,
        )
    if len(f) < needed:
        raise ArgumentError(f"that accuracy and delta need {needed:,} examples, and there are {len(f):,}")
    places = {name: at for at, name in enumerate(f.inputs)}
    members = [look_up(name, places, "input") for name in input_names(several(inputs))]
    disagreements = int(((f.rows[:, members].sum(axis=1) + f.labels) & 1).sum())
    return Quantity.proportion(disagreements, len(f), confidence).scaled(-2, 1)
