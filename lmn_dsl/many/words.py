"""Truth tables as rows of words, where one of fewer than six inputs repeats to fill its word."""

import numpy as np
from numpy.typing import NDArray

from ..base.names import input_names
from ..engine.bits import LANE_WORDS, Bytes, Words, counting_examples
from ..functions.protocol import TruthTable

WORD_INPUTS = 6


def words_per_table(inputs: int) -> int:
    return 1 << max(inputs - WORD_INPUTS, 0)


def packed(bits: Bytes | NDArray[np.bool_]) -> Words:
    count, rows = bits.shape
    if rows < 8:
        return packed(np.tile(bits.astype(np.uint8), 8 // rows))
    data = np.packbits(bits.ravel(), bitorder="little")
    if rows >= 64:
        return data.view(np.uint64).reshape(count, rows // 64)
    return repeated(data.view(f"u{rows // 8}"), rows)


def repeated(numbers: NDArray[np.integer], rows: int) -> Words:
    """The tables of at most 64 rows that these numbers spell."""
    return (numbers.astype(np.uint64) * np.uint64((2**64 - 1) // (2**rows - 1)))[:, None]


def unpacked(tables: Words, inputs: int) -> Bytes:
    return np.unpackbits(tables.view(np.uint8), axis=1, count=1 << inputs, bitorder="little")


def single(table: Words, inputs: int) -> TruthTable:
    return TruthTable.of_words(np.resize(table, max(len(table), LANE_WORDS)), input_names(None, inputs))


def true_rows(tables: Words, inputs: int) -> NDArray[np.int64]:
    ones: NDArray[np.int64] = np.bitwise_count(tables).sum(axis=1, dtype=np.int64)
    return ones >> max(WORD_INPUTS - inputs, 0)


def input_table(position: int, inputs: int) -> Words:
    return counting_examples(inputs, 0, 1 << inputs)[position, : words_per_table(inputs)]


def with_negated_input(tables: Words, position: int) -> Words:
    if position >= WORD_INPUTS:
        return tables.take(np.arange(tables.shape[1]) ^ 1 << (position - WORD_INPUTS), axis=1)
    where_true, distance = input_table(position, WORD_INPUTS), np.uint64(1 << position)
    return np.asarray((tables & where_true) >> distance | (tables & ~where_true) << distance, np.uint64)


def joined(lowers: Words, uppers: Words, half_inputs: int) -> Words:
    """The tables with one more input, which are `lowers` where it is false. Each half is one word."""
    if half_inputs == WORD_INPUTS:
        return np.stack(np.broadcast_arrays(lowers, uppers), axis=1)
    where_true = input_table(half_inputs, WORD_INPUTS)
    return (lowers & ~where_true | uppers & where_true)[:, None]


def first_of_each(rows: NDArray[np.generic]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first place of each different row, in rising order from the last column; and which of those each row is."""
    order = np.lexsort(rows.T) if rows.shape[1] else np.arange(len(rows))
    ordered = rows[order]
    is_new = np.ones(len(rows), np.bool_)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    kinds = np.empty(len(rows), np.intp)
    kinds[order] = np.cumsum(is_new) - 1
    return order[is_new], kinds


def distinct(tables: Words) -> Words:
    return tables[first_of_each(tables)[0]]


def moved_rows(places: NDArray[np.integer]) -> NDArray[np.intp]:
    """What each row's number becomes when input i moves to places[..., i]."""
    inputs = places.shape[-1]
    rows: NDArray[np.intp] = (1 << places) @ (np.arange(1 << inputs) >> np.arange(inputs)[:, None] & 1)
    return rows
