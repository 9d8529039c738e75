"""Finds the heavy coefficients, of any degree, of a function that can be asked for its values.

This is a sparse Walsh-Hadamard transform with peeling. When peeling stalls, one of three hashes doubles its bins.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base import limits
from ..base.arguments import draw_count, proper_fraction, whole_number
from ..base.errors import ArgumentError
from ..base.names import input_names
from ..base.stopping import long_job, until_stopped
from ..engine.bits import Bytes
from ..engine.seeds import stream_key
from ..engine.terms import ABSENT, Reals, Terms
from ..engine.walsh import real_walsh_sums
from ..functions.oracle import ONLY_ONES
from ..functions.protocol import Function
from ..io.datasets.encoding import BITS
from ..io.datasets.examples import Examples
from ..io.datasets.schema import Schema
from .fitting import Rules, fit
from .hashing import LEAST_OFFSETS, Hash, Questioner
from .hypothesis import Hypothesis
from .learners import LEARNERS
from .learners.rival import rival
from .model import Model
from .peeling import CLEAR, PRECISION, NoisyDecoder, peel_exactly

DEFAULT_THRESHOLD = 1 / 32
DEFAULT_MOST_QUERIES = 10**7
_HASHES = 3
_MOST_EXTRA_HASHES = 8
_FIRST_WIDTH = 32
_FIRST_REAL_WIDTH = 1
_SPARSE_SHARE = 16  # a residual that fills one bin in so many is a few sets that keep colliding


@long_job
def learn_by_queries(
    oracle: Function | Callable[[NDArray[np.int8]], ArrayLike],
    n: int | None = None,
    seed: int = 0,
    *,
    inputs: Iterable[str] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    most_queries: int = DEFAULT_MOST_QUERIES,
    real: bool = False,
    signed: bool | None = None,
) -> Hypothesis:
    """Finds the heavy coefficients, of any degree, of a function that can be asked about any row.

    Parameters
    ----------
    oracle : Function or callable
        A callable maps 0/1 rows of shape (m, n) to m labels, which are 0/1, Boolean or ±1. A function, such as an
        `Oracle`, brings its own inputs, its kind of values and its limit on queries.
    n : int, optional
        The number of inputs, unless they are named.
    seed : int
        Fixes every random draw.
    inputs : iterable of str, optional
        The names of the inputs.
    threshold : float
        Unless the answers are explained exactly sooner, it asks until any coefficient this large would have shown.
    most_queries : int
        The most rows to ask about. If that cuts the search for a real function short, the learners of `learn` get the
        answers too, and compete with what it found.
    real : bool
        Whether the answers are real numbers. `threshold` is then a share of about their standard deviation.
    signed : bool, optional
        Whether a callable's labels are ±1. By default a 0 or a -1 among the answers tells.

    Returns
    -------
    Hypothesis

    Raises
    ------
    ArgumentError
        If the oracle's answer is not one label for each row, or is always 1 and `signed` is not given.

    Examples
    --------
    >>> lmn.learn_by_queries(lambda X: X[:, 3] ^ X[:, 40], n=50).coefficients
    {('x[3]', 'x[40]'): 1.0}
    """
    if signed is not None and (real or isinstance(oracle, Function)):
        raise ArgumentError("`signed` is only for a plain callable that answers with labels")
    if isinstance(oracle, Function):
        oracle.only_output()
        n = len(oracle.inputs) if n is None else n
        inputs = oracle.inputs if inputs is None and oracle.has_input_names else inputs
        real = real or oracle.is_real
        most_queries = min(draw_count("most_queries", most_queries), oracle.allowance.queries)
        oracle = oracle.evaluate
    if not callable(oracle) or (n is None and inputs is None):
        raise ArgumentError(
            "learn_by_queries takes a function of rows, such as f.evaluate, and n, the number of inputs"
        )
    if n is not None:
        n = whole_number("n", n)
        limits.require_at_most(n, limits.QUERY_INPUTS, "inputs for learning by queries")
    names = input_names(inputs, n)
    threshold = proper_fraction("threshold", threshold)
    limits.require_at_most(len(names), limits.QUERY_INPUTS, "inputs for learning by queries")
    questioner = Questioner(oracle, len(names), real, signed)
    random = np.random.default_rng(stream_key(seed, "queries"))
    most_queries = draw_count("most_queries", most_queries)
    terms, is_cut_short = _heavy_terms(questioner, random, threshold, most_queries)
    if questioner.is_spelling_open:
        raise ArgumentError(ONLY_ONES)
    model = Model(len(names), terms.negated() if questioner.encoding.is_signed else terms)
    schema = Schema(names, None, inputs is not None, BITS, questioner.encoding, is_real=real)
    if not (real and is_cut_short):
        return Hypothesis(model, "queries", schema, questioner.count)
    # Too few bins show no coefficient of a dense function, though the same answers may well suffice as examples.
    examples = Examples(schema, *questioner.examples(random, most_queries))
    found = fit(examples, Rules((rival(model), *LEARNERS["auto"]), seed))
    return Hypothesis(found.model, "queries", schema, questioner.count, found.learners, found.stand_in)


class _Search(NamedTuple):
    terms: Terms
    is_cut_short: bool = False  # by the limit on queries


def _heavy_terms(questioner: Questioner, random: np.random.Generator, threshold: float, most: int) -> _Search:
    n = questioner.inputs
    first_width = _FIRST_REAL_WIDTH if questioner.is_real else _FIRST_WIDTH
    first = _HASHES * max(n + 1, LEAST_OFFSETS) * first_width
    if min(first, 1 << n) > most:
        if questioner.is_real:
            return _Search(_terms(questioner, np.zeros((0, n), np.uint8), np.zeros(0)), is_cut_short=True)
        raise ArgumentError(f"most_queries must be at least {min(first, 1 << n):,} for {n:,} inputs")
    if 1 << n <= first:
        return _Search(_whole_table(questioner))
    hashes = [Hash(questioner, random, first_width) for _ in range(_HASHES)]
    decoder = NoisyDecoder(hashes, n)
    history = [math.inf] * _HASHES  # what was unexplained before each doubling
    found = _terms(questioner, decoder.sets, decoder.weights)
    with until_stopped():
        while True:
            exact = peel_exactly(hashes) if questioner.is_real else None
            # A few answers that are all equal prove little.
            if exact is not None and (exact[0].any() or hashes[-1].width >= _FIRST_WIDTH):
                return _Search(_terms(questioner, *exact))
            decoder.peel()
            found = _terms(questioner, decoder.sets, decoder.weights)
            narrowest = min(hashes[:_HASHES], key=lambda each: each.width)
            is_wide = narrowest.width >= _FIRST_WIDTH
            if is_wide and decoder.unexplained < PRECISION**2:
                break
            occupied = decoder.occupied_bins() if is_wide else math.inf
            # Doubling would undo only half of a few collisions, and at a far higher price than a fresh, narrow hash.
            is_knot = occupied * _SPARSE_SHARE < hashes[0].width and len(hashes) < _HASHES + _MOST_EXTRA_HASHES
            new_bins = max(2 << int(occupied).bit_length(), _FIRST_WIDTH) if is_knot else narrowest.width
            total = questioner.count + len(narrowest.offsets) * new_bins
            if n <= limits.REAL_TABLE_INPUTS and 1 << n <= min(2 * total, most - questioner.count):
                return _Search(_whole_table(questioner))
            would_show = is_wide and narrowest.width * threshold**2 >= CLEAR**2 * decoder.unexplained
            is_stalled = decoder.unexplained > history[-_HASHES] / 2
            if would_show and is_stalled and not is_knot:
                break
            if total > most:
                return _Search(found, is_cut_short=True)
            if is_knot:
                hashes.append(Hash(questioner, random, new_bins))
            else:
                history.append(decoder.unexplained)
                narrowest.double()
    return _Search(found)


def _terms(questioner: Questioner, sets: Bytes, weights: Reals) -> Terms:
    positions = np.sort(np.where(sets, np.arange(sets.shape[1], dtype=np.int32), ABSENT), axis=1)
    rows = positions[:, : sets.sum(axis=1).max(initial=0)]
    if questioner.is_real:
        return Terms.of_rows(rows, weights * questioner.unit, 1, is_rational=False)
    return Terms.of_rows(rows, np.rint(weights / PRECISION), round(1 / PRECISION), is_rational=True)


def _whole_table(questioner: Questioner) -> Terms:
    positions = np.arange(questioner.inputs)
    values = questioner.ask(1 << len(positions), lambda numbers: (numbers[:, None] >> positions & 1).astype(np.uint8))
    is_whole = not questioner.is_real
    return Terms.of_transform(real_walsh_sums(values * questioner.unit, is_whole), len(positions), is_whole)
