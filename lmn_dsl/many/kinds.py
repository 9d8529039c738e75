"""Lists each kind of function, outright or by classes, in numbered chunks."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

import numpy as np

from ..base.threads import checkpoint
from ..engine.bits import Bytes, Words
from ..engine.many import Halves
from .tables import Equivalence, TruthTables, concatenated, group_order
from .words import (
    distinct,
    first_of_each,
    joined,
    moved_rows,
    packed,
    repeated,
    true_rows,
    unpacked,
    with_negated_input,
    words_per_table,
)

_WORDS_PER_CHUNK = 1 << 20
_LARGEST_WEIGHT = (0, 1, 1, 2, 3, 5, 9, 18)  # that a threshold function needs; the tests count the functions found
_CANONISING_COST = 256  # beside that of listing a table
_WEIGHTS_AT_ONCE = 1 << 12
MOST_THRESHOLD_INPUTS = len(_LARGEST_WEIGHT) - 1


class Chunks(NamedTuple):
    total: int
    make: Callable[[int], TruthTables]

    def whole(self, inputs: int) -> TruthTables:
        return concatenated(map(self.make, range(self.total)), inputs)


def any_functions(inputs: int, up_to: Equivalence | None) -> Chunks:
    count = 1 << (1 << inputs)

    def numbered(chunk: int) -> TruthTables:
        numbers = np.arange(chunk * _WORDS_PER_CHUNK, min((chunk + 1) * _WORDS_PER_CHUNK, count), dtype=np.uint64)
        return TruthTables.of_words(repeated(numbers, 1 << inputs), inputs)

    if up_to == "npn" and inputs == 0:
        return Chunks(1, lambda _: numbered(0)[:1].representatives("npn"))
    if up_to and inputs:
        return _classes(any_functions, inputs, up_to)
    return Chunks(-(-count // _WORDS_PER_CHUNK), numbered)


def monotone_functions(inputs: int, up_to: Equivalence | None) -> Chunks:
    if up_to == "npn":
        classes = monotone_functions(inputs, "permutation")
        return Chunks(classes.total, lambda chunk: _without_duals(classes.make(chunk)))
    if inputs == 0:
        return any_functions(0, None)
    if up_to:
        return _classes(monotone_functions, inputs, up_to)
    halves = _all_halves(monotone_functions, inputs)
    step = max(_WORDS_PER_CHUNK // len(halves), 1)

    def pairs(chunk: int) -> TruthTables:
        uppers = halves[chunk * step : (chunk + 1) * step]
        upper, lower = np.nonzero(halves & ~uppers[:, None] == 0)
        return TruthTables.of_words(joined(halves[lower], uppers[upper], inputs - 1), inputs)

    return Chunks(-(-len(halves) // step), pairs)


def symmetric_functions(inputs: int, up_to: Equivalence | None) -> Chunks:
    """Each is numbered by its values on the n + 1 levels. Its NPN class has at most three other symmetric members."""
    levels = np.arange(inputs + 1)
    numbers = np.arange(2 << inputs)
    sizes = None
    if up_to == "npn":
        reversed_numbers = (numbers[:, None] >> levels & 1) @ (1 << levels[::-1])
        least = np.minimum(numbers, reversed_numbers)
        least = np.minimum(least, least[::-1])
        numbers, sizes = np.unique(least, return_counts=True)
    level_tables = packed(np.bitwise_count(np.arange(1 << inputs)) == levels[:, None])
    step = _WORDS_PER_CHUNK // words_per_table(inputs)

    def make(chunk: int) -> TruthTables:
        chosen = slice(chunk * step, (chunk + 1) * step)
        words = np.zeros((len(numbers[chosen]), words_per_table(inputs)), np.uint64)
        for level, table in enumerate(level_tables):
            words[numbers[chosen] >> level & 1 == 1] |= table
        return TruthTables.of_words(words, inputs, None if sizes is None else sizes[chosen])

    return Chunks(-(-len(numbers) // step), make)


def threshold_functions(inputs: int, up_to: Equivalence | None) -> Chunks:
    """Each comes from just one regular function, by permuting and negating inputs."""
    regular = _regular_threshold_functions(inputs)
    if up_to == "npn":
        positive = _without_duals(TruthTables.of_words(regular, inputs).representatives("permutation"))
        return Chunks(
            1, lambda _: TruthTables.of_words(positive.words, inputs, positive.class_size << positive.junta_size)
        )
    rearrangements = moved_rows(np.array(list(permutations(range(inputs))), np.intp))
    step = max((_WORDS_PER_CHUNK >> inputs) // (_CANONISING_COST if up_to else len(rearrangements)), 1)

    def make(chunk: int) -> TruthTables:
        words = regular[chunk * step : (chunk + 1) * step]
        if not up_to:
            words = distinct(packed(unpacked(words, inputs)[:, rearrangements].reshape(-1, 1 << inputs)))
        for position in range(inputs):
            negated = with_negated_input(words, position)
            words = np.concatenate([words, negated[(negated != words).any(axis=1)]])
        tables = TruthTables.of_words(words, inputs)
        return _distinct_classes(tables) if up_to else tables

    return Chunks(-(-len(regular) // step), make)


Lister = Callable[[int, Equivalence | None], Chunks]


def _all_halves(kind: Lister, inputs: int) -> Words:
    """In rising order."""
    return kind(inputs - 1, None).whole(inputs - 1).words[:, 0]


def _classes(kind: Lister, inputs: int, up_to: Equivalence) -> Chunks:
    """One chunk for each class of upper halves."""
    negates, is_monotone = up_to == "npn", kind is monotone_functions
    uppers = kind(inputs - 1, up_to).whole(inputs - 1).words[:, 0]

    def prepare() -> tuple[Words, Halves]:
        lowers = _all_halves(kind, inputs)
        return lowers, Halves(uppers, len(lowers), inputs - 1, negates, checkpoint)

    prepared, lock = cache(prepare), threading.Lock()

    def make(chunk: int) -> TruthTables:
        with lock:  # so that threads share one look-up table, and counting the chunks needs none
            lowers, halves = prepared()
        upper = uppers[chunk : chunk + 1]
        if is_monotone:
            lowers = lowers[: np.searchsorted(lowers, upper[0], "right")]
        kept, symmetries = halves.extend(chunk, lowers, is_monotone, checkpoint)
        return TruthTables.of_words(joined(kept, upper, inputs - 1), inputs, group_order(inputs, negates) // symmetries)

    return Chunks(len(uppers), make)


def _duals(tables: Words, inputs: int) -> Words:
    return packed(1 - unpacked(tables, inputs)[:, ::-1])


def _without_duals(classes: TruthTables) -> TruthTables:
    """A monotone function's NPN class has no other monotone members than those that permute it or its dual."""
    inputs = classes.input_count
    surplus = 2 * true_rows(classes.words, inputs) - (1 << inputs)
    is_kept, sizes = surplus < 0, 2 * classes.class_size
    balanced = classes.words[surplus == 0]
    duals = TruthTables.of_words(_duals(balanced, inputs), inputs).representatives("permutation")
    own_ranks, dual_ranks = first_of_each(np.concatenate([balanced, duals.words]))[1].reshape(2, -1)
    is_kept[surplus == 0] = own_ranks <= dual_ranks
    sizes[surplus == 0] >>= own_ranks == dual_ranks
    return TruthTables.of_words(classes.words[is_kept], inputs, sizes[is_kept])


def _distinct_classes(tables: TruthTables) -> TruthTables:
    least = tables.representatives("permutation")
    return least[first_of_each(least.words)[0]]


@cache
def _regular_threshold_functions(inputs: int) -> Words:
    """Those whose weights are not negative, and rise from input to input."""
    weights = np.array(list(combinations_with_replacement(range(_LARGEST_WEIGHT[inputs] + 1), inputs)), np.float32)
    rows = np.arange(1 << inputs) >> np.arange(inputs)[:, None] & 1
    found = [packed(np.zeros((1, 1 << inputs), np.uint8))]
    for first in range(0, len(weights), _WEIGHTS_AT_ONCE):
        checkpoint()
        sums = weights[first : first + _WEIGHTS_AT_ONCE] @ rows.astype(np.float32)
        found.append(_lighter_upper_sets(sums.astype(np.uint8)))
    lighter = np.concatenate(found)
    return distinct(np.concatenate([lighter, _duals(lighter, inputs)]))


def _lighter_upper_sets(sums: Bytes) -> Words:
    """The different tables, at most half true, that say whether a row's sum reaches a threshold."""
    rows = sums.shape[1]
    one_row = packed(np.eye(rows, dtype=np.uint8))
    order = np.argsort(~sums, axis=1, kind="stable")[:, : rows // 2 + 1]
    is_wanted = np.diff(np.take_along_axis(sums, order, axis=1), axis=1) != 0
    words = [np.bitwise_or.accumulate(column[order[:, :-1]], axis=1) for column in one_row.T]
    # Neighbouring weights mostly give the same tables, and sorting them all would take most of the time.
    is_repeated = np.logical_and.reduce([is_wanted[:-1], *(word[1:] == word[:-1] for word in words)])
    is_wanted[1:] &= ~is_repeated
    return distinct(np.column_stack([word[is_wanted] for word in words]))
