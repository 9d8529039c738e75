"""Whether two Boolean functions are equivalent, how often they differ, and where."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.budget import DEFAULT_BUDGET, Budget
from ..base.caching import cached_property
from ..base.errors import ArgumentError
from ..base.ladder import at_rising_effort
from ..base.lookup import look_up
from ..base.meter import Meter
from ..base.quantity import DEFAULT_CONFIDENCE, Quantity
from ..base.stopping import Interruptible
from ..base.text import listed
from ..base.threads import add_up, checkpoint, for_each
from ..engine.bits import Bytes, Words, chunk_size, counting_examples, unpack_row, words_for
from ..engine.cones import QueryLimits
from ..engine.netlist import Indices, Subcircuit, miter
from ..functions.distribution import Bias
from ..functions.protocol import Function, as_function, cone_of
from ..functions.settings import Settings
from ..structure.sat import find_row
from .parts.base import Part
from .parts.biased_table import chance_of_true_rows
from .parts.decomposition import Decomposer
from .sampler import SampleSizes

Match = Literal["name", "position"] | None


@dataclass(frozen=True)
class Comparison(Interruptible):
    """What `compare` found out about two functions.

    Attributes
    ----------
    equivalent : bool or None
        Whether they agree on every input, whatever the bias. It is None where they agreed on all samples, and a SAT
        solver could not settle the question within the budget's `measure_work`.
    disagreement : Quantity
        Pr[f != g].
    counterexample : mapping of str to int, or None
        A bit for each input, on which they differ. The inputs have the first function's names, followed by any that
        only the second has.
    samples : int or None
        The number of random inputs that were tried, or None where the result is exact.

    Examples
    --------
    >>> nand = lmn.parse("input a, b  output f = ~(a & b)")
    >>> lmn.compare(nand, lmn.parse("input a, b  output f = ~a | ~b")).equivalent
    True
    """

    equivalent: bool | None
    disagreement: Quantity
    counterexample: Mapping[str, int] | None
    samples: int | None


@at_rising_effort
def compare(
    f: Function,
    g: Function,
    *,
    match: Match = None,
    bias: Bias = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> Comparison:
    """Whether two Boolean functions are equivalent, with an input on which they differ if they are not.

    Parameters
    ----------
    f, g, match, bias, seed, confidence, budget
        As for `disagreement`.

    Returns
    -------
    Comparison

    Raises
    ------
    ArgumentError
        As for `disagreement`.

    Examples
    --------
    >>> found = lmn.compare(lmn.parse("input a, b  output f = a | b"), lmn.parse("input a, b  output f = a ^ b"))
    >>> found.equivalent, found.counterexample
    (False, {'a': 1, 'b': 1})
    """
    match = chosen_match(f, g, match)
    fair_settings = Settings.checked(seed, confidence, budget)
    settings = fair_settings.with_bias(bias, joint_inputs(f, g, match))
    difference = _Difference(f, g, match, fair_settings)
    fair = difference.comparison()
    if fair.equivalent is None:
        fair = difference.searched(fair)
    if settings.distribution.is_uniform or fair.equivalent:
        return fair
    # A bias may hide the rows on which they differ, or show some that fair samples missed.
    biased = _Difference(f, g, match, settings).comparison()
    if fair.equivalent is None and biased.equivalent is False:
        return biased
    return replace(fair, disagreement=biased.disagreement, samples=biased.samples or fair.samples)


@at_rising_effort
def disagreement(
    f: Function,
    g: Function,
    *,
    match: Match = None,
    bias: Bias = None,
    seed: int = 0,
    confidence: float = DEFAULT_CONFIDENCE,
    budget: Budget = DEFAULT_BUDGET,
) -> Quantity:
    """The probability that two Boolean functions differ on a random input.

    Parameters
    ----------
    f, g : Function
        Boolean functions with one output each.
    match : {"name", "position"}, optional
        How the inputs are paired. By default it is by name, if those of one function are among the other's. It is
        by position if they have as many, share no name, and one was given none, like a hypothesis from plain arrays.
    bias, seed, confidence, budget
        As for `spectrum`.

    Returns
    -------
    Quantity
        It is exact where a table or a decision diagram of the difference fits the budget, and else sampled.

    Raises
    ------
    ArgumentError
        If a function is real-valued, or the inputs cannot be paired.

    Examples
    --------
    >>> print(lmn.disagreement(lmn.parse("input x[1100]  output f = AND(x)"), lmn.parse("output f = false")))
    7.4e-332
    """
    match = chosen_match(f, g, match)
    settings = Settings.checked(seed, confidence, budget).with_bias(bias, joint_inputs(f, g, match))
    return _Difference(f, g, match, settings).probability()


def chosen_match(f: Function, g: Function, match: Match) -> Match:
    """Inputs that nobody named can only go by position. Those of a circuit were named, even if as x[0], x[1]."""
    first, second = as_function(f).inputs, as_function(g).inputs
    if match is not None or len(first) != len(second) or not set(first).isdisjoint(second):
        return match
    is_one_unnamed = any(not each.has_input_names and each.as_circuit() is not each for each in (f, g))
    return "position" if is_one_unnamed else None


def joint_inputs(f: Function, g: Function, match: Match) -> tuple[str, ...]:
    """The first function's names, followed by any that only the second has."""
    first = as_function(f).inputs
    return first if match == "position" else tuple(dict.fromkeys(first + as_function(g).inputs))


def matched(first: tuple[str, ...], second: tuple[str, ...], match: Match, what: str) -> Indices:
    """Where each of the second names stands among the first. Those that are not there follow them."""
    if match is not None:
        look_up(match, dict.fromkeys(("name", "position")), "match")
    if match == "position":
        if len(first) != len(second):
            raise ArgumentError(f"{len(first):,} {what}s cannot be matched by position with {len(second):,}")
        return np.arange(len(first), dtype=np.int32)
    places = {name: place for place, name in enumerate(dict.fromkeys(first + second))}
    if match is None and len(places) > max(len(first), len(second)):
        theirs = set(second)
        raise ArgumentError(
            f"only one function has the {what}s {listed([name for name in first if name not in theirs], 3)}, and only "
            f"the other has {listed(list(places)[len(first) :], 3)}; say whether to match by 'position' or by 'name'"
        )
    return np.array([places[name] for name in second], np.int32)


@dataclass(frozen=True)
class Event:
    """Something that holds on some rows, tried on so many samples or, if that is None, on every row."""

    holds: Callable[[Words, int], NDArray[np.bool_]]  # for the first so many of some bit-sliced rows
    inputs: tuple[str, ...]
    rows_per_task: int
    samples: int | None
    settings: Settings
    purpose: str

    def probability(self) -> Quantity:
        coins = self.settings.distribution.coins(self.inputs)
        if not self.samples and not coins.is_fair:
            return Quantity.exact(chance_of_true_rows(self._table(), coins))
        hits = add_up(lambda first: int(np.count_nonzero(self.holds(*self._chunk(first)))), self._firsts, 0)
        if self.samples:
            return Quantity.proportion(hits, self.samples, self.settings.confidence)
        return Quantity.exact(Fraction(hits, self._rows))

    def examples(self) -> Iterator[Bytes]:
        """The rows tried on which it holds."""
        for first in self._firsts:
            checkpoint()
            columns, count = self._chunk(first)
            for row in np.flatnonzero(self.holds(columns, count)):
                yield np.asarray(columns[:, row // 64] >> np.uint64(row % 64) & 1, np.uint8)

    def _table(self) -> Words:
        table = np.zeros(words_for(self._rows), np.uint64)

        def fill(first: int) -> None:
            packed = np.packbits(self.holds(*self._chunk(first)), bitorder="little")
            table.view(np.uint8)[first // 8 :][: len(packed)] = packed

        for_each(fill, self._firsts)
        return table

    @property
    def _rows(self) -> int:
        return self.samples or 1 << len(self.inputs)

    @property
    def _firsts(self) -> range:
        return range(0, self._rows, self.rows_per_task)

    def _chunk(self, first: int) -> tuple[Words, int]:
        count = min(self.rows_per_task, self._rows - first)
        if self.samples:
            return self.settings.examples(self.purpose, self.inputs, first, count), count
        return counting_examples(len(self.inputs), first, count), count


class _Difference:
    """The exclusive or of two functions (their miter), over the inputs that either reads."""

    def __init__(self, f: Function, g: Function, match: Match, settings: Settings) -> None:
        self._first = cone_of(f)
        self._second = cone_of(g)
        self._settings = settings
        places = matched(f.inputs, g.inputs, match, "input")
        self._names = joint_inputs(f, g, match)
        read = np.concatenate([self._first.positions, places[self._second.positions]])
        self._used, rows = np.unique(read, return_inverse=True)
        self._used_names = tuple(self._names[at] for at in self._used.tolist())
        self._first_rows, self._second_rows = np.split(rows.astype(np.int32), [len(self._first.inputs)])
        self._allowance = QueryLimits(*map(min, self._first.allowance, self._second.allowance))
        self._is_small = len(self._used) <= min(settings.budget.table_inputs, self._allowance.table_inputs)

    @property
    def samples(self) -> int | None:
        return None if self._solved else self._event.samples

    def probability(self) -> Quantity:
        return Quantity.exact((1 - self._solved[0].mean) / 2) if self._solved else self._event.probability()

    def comparison(self) -> Comparison:
        """On the rows that have a probability above 0."""
        chance = self.probability()
        if chance.value:
            return Comparison(False, chance, self._example(), self.samples)
        return Comparison(True if chance.method == "exact" else None, chance, None, self.samples)

    def searched(self, undecided: Comparison) -> Comparison:
        """What a SAT solver adds where all samples agreed: a proof, a rare input on which they differ, or nothing."""
        if self._miter is None:
            return undecided
        verdict = find_row(self._miter, True, Meter(self._settings.budget.measure_work))
        if verdict.row is not None:
            example = self._assignment(self._miter.input_positions, verdict.row)
            return replace(undecided, equivalent=False, counterexample=example)
        return Comparison(True, Quantity.exact(Fraction(0)), None, None) if verdict.is_settled else undecided

    def _example(self) -> dict[str, int]:
        """An input on which they differ, where `probability` has found that there is one."""
        if self._solved:
            part, positions = self._solved
            return self._assignment(positions, part.example(True))
        return self._assignment(np.arange(len(self._used), dtype=np.int32), next(self._event.examples()))

    def _assignment(self, positions: Indices, bits: ArrayLike) -> dict[str, int]:
        """With these bits for some of the used inputs, and 0 for every other input."""
        row = np.zeros(len(self._names), np.uint8)
        row[self._used[positions]] = bits
        return dict(zip(self._names, row.tolist(), strict=True))

    @cached_property
    def _miter(self) -> Subcircuit | None:
        first, second = self._first.subcircuit, self._second.subcircuit
        if first is None or second is None:
            return None
        return miter(len(self._used), (first, self._first_rows), (second, self._second_rows))

    @cached_property
    def _solved(self) -> tuple[Part, Indices] | None:
        """An exact representation that needs no table, and which of the used inputs it reads."""
        if self._is_small or self._miter is None:
            return None
        difference = self._miter
        coins = self._settings.distribution.coins(self._used_names).at(difference.input_positions)
        part = Decomposer(self._settings).part_of(difference, coins)
        return None if part is None else (part, difference.input_positions)

    @cached_property
    def _event(self) -> Event:
        inputs = len(self._used)
        work = self._first.work_per_lane + self._second.work_per_lane
        sizes = SampleSizes.affordable(work, inputs, self._settings.budget, self._allowance)
        samples = None if self._is_small else sizes.samples
        return Event(self._differs, self._used_names, chunk_size(work, 2 * inputs), samples, self._settings, "distance")

    def _differs(self, columns: Words, count: int) -> NDArray[np.bool_]:
        first = self._first.evaluate(columns[self._first_rows])
        second = self._second.evaluate(columns[self._second_rows])
        return unpack_row(first ^ second, count).view(np.bool_)
