"""Many small truth tables, whose measures are arrays."""

from __future__ import annotations

import inspect
import math
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..base import limits
from ..base.errors import ArgumentError, LimitError
from ..base.lookup import look_up, nearest
from ..base.text import counted, quoted
from ..base.threads import checkpoint
from ..engine.bits import Words, allocate, as_bits
from ..engine.many import least_tables
from ..functions.frames import as_numbers
from ..functions.protocol import Function, TruthTable, as_boolean
from .measures import MEASURES, Array, in_bulk
from .words import packed, single, unpacked, words_per_table

Equivalence = Literal["npn", "permutation"]


class TruthTables:
    """Many Boolean functions of the same few inputs, whose measures are NumPy arrays with an entry for each.

    The measures have the names that they have for one function, such as `degree`, `entropy`, `sensitivity`, `depth` and
    `noise_stability(rho)`, and are computed on first use. `tail(t, p)` is the probability that a random restriction
    leaves a depth of at least t. The manual's page on many functions lists them all.

    ``fs[7]`` is a `TruthTable`. A slice, a mask or a list of places gives a `TruthTables`. ``np.asarray(fs)`` has all
    the rows.

    Parameters
    ----------
    bits : array of shape (m, 2**n), or a list of Function
        Zeros and ones, in the order of a `TruthTable`.

    Raises
    ------
    ArgumentError
        If the shape is another, or a value is not 0 or 1.
    LimitError
        If there are more than 16 inputs.

    Examples
    --------
    >>> fs = lmn.TruthTables([[0, 0, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1]])
    >>> fs.total_influence.tolist(), fs.depth.tolist()
    ([1.0, 2.0, 1.0], [2, 2, 1])
    >>> len(fs[fs.degree == 2]), list(fs[1])
    (2, [False, True, True, False])
    """

    def __init__(self, bits: ArrayLike | Iterable[Function]) -> None:
        if isinstance(bits, list | tuple):
            bits = [_rows_of(each) if isinstance(each, Function) else each for each in bits]
        array = as_numbers(bits, "bits")
        if array.ndim != 2 or array.shape[1].bit_count() != 1:
            raise ArgumentError(f"truth tables are an array of shape (m, 2**n), not one of shape {array.shape}")
        self._input_count: int = array.shape[1].bit_length() - 1
        require_few_inputs(self._input_count)
        self.words: Words = packed(as_bits(array, "bits"))
        self._class_size: NDArray[np.int64] | None = None
        self._known: dict[str, Array] = {}

    @staticmethod
    def of_words(words: Words, inputs: int, class_size: NDArray[np.int64] | None = None) -> TruthTables:
        tables = TruthTables.__new__(TruthTables)
        vars(tables).update(words=np.ascontiguousarray(words), _input_count=inputs, _class_size=class_size, _known={})
        return tables

    @property
    def input_count(self) -> int:
        """The number of inputs of each function."""
        return self._input_count

    @property
    def class_size(self) -> NDArray[np.int64]:
        """How many functions each stands for. It is 1 unless they were listed up to an equivalence."""
        return np.ones(len(self.words), np.int64) if self._class_size is None else self._class_size

    def representatives(self, up_to: Equivalence = "npn") -> TruthTables:
        """The canonical form of each function: the least table of its class, as the number of `TruthTable.from_int`.

        Parameters
        ----------
        up_to : {"npn", "permutation"}
            Whether the inputs and the output may be negated, or the inputs only permuted.

        Returns
        -------
        TruthTables
            In the same order. Its `class_size` counts each whole class.

        Raises
        ------
        LimitError
            If a function of more than 8 inputs takes too long, as one with very few true or false rows can.

        Examples
        --------
        >>> least = lmn.TruthTables([[0, 0, 0, 1], [0, 1, 1, 1]]).representatives("npn")
        >>> least[0] == least[1], least.class_size.tolist()
        (True, [8, 8])
        """
        negates = has_negations(up_to)
        inputs = self._input_count

        def compute(tables: Words, inputs: int) -> Words:
            least, symmetries = least_tables(tables, inputs, negates, checkpoint, limits.CANONICAL_WORK)
            if not symmetries.all():
                raise LimitError("one of these functions has too many orders of its inputs that tie, to find the least")
            return np.column_stack([least, symmetries.view(np.uint64)])

        found = in_bulk(compute, 200 << inputs, self.words, inputs)
        return TruthTables.of_words(found[:, :-1], inputs, group_order(inputs, negates) // found[:, -1].view(np.int64))

    def __getattr__(self, name: str) -> Any:
        if name not in MEASURES:
            hint = "" if name.startswith("_") else nearest(name, MEASURES)  # NumPy and pickle probe for such names
            raise AttributeError(f"TruthTables has no measure named {quoted(name)}{hint}")
        if MEASURES[name].arguments:
            return partial(self._measure, name)
        if name not in self._known:
            self._known[name] = self._measure(name)
            self._known[name].flags.writeable = False
        return self._known[name]

    def _measure(self, name: str, /, *arguments: Any, **keywords: Any) -> Array:
        measure, inputs = MEASURES[name], self._input_count
        checked = checked_arguments(name, *arguments, **keywords)
        return measure.run(measure.compute, self.words, inputs, *checked)

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *MEASURES]

    def __len__(self) -> int:
        return len(self.words)

    @overload
    def __getitem__(self, chosen: int | np.integer) -> TruthTable: ...
    @overload
    def __getitem__(self, chosen: slice | list[int] | Array) -> TruthTables: ...
    def __getitem__(self, chosen: Any) -> TruthTable | TruthTables:
        if np.ndim(chosen) == 0 and isinstance(chosen, SupportsIndex) and not isinstance(chosen, bool):
            if not -len(self) <= chosen.__index__() < len(self):
                raise _NoSuchFunction(f"there is no function number {chosen} among {len(self):,}")
            return single(self.words[chosen], self._input_count)
        if not isinstance(chosen, slice) and (isinstance(chosen, tuple) or np.ndim(chosen) != 1):
            raise ArgumentError("choose functions by a number, a slice, a list of numbers or a mask")
        try:
            words = self.words[chosen]
        except IndexError as error:
            raise _NoSuchFunction(f"cannot choose these from {counted(len(self), 'function')}: {error}") from None
        sizes = None if self._class_size is None else self._class_size[chosen]
        return TruthTables.of_words(words, self._input_count, sizes)

    def __iter__(self) -> Iterator[TruthTable]:
        return (single(table, self._input_count) for table in self.words)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ArgumentError("truth tables are packed, so they cannot be unpacked without a copy")
        return np.asarray(in_bulk(unpacked, 1 << self._input_count, self.words, self._input_count).view(bool), dtype)

    def __repr__(self) -> str:
        return f"<TruthTables: {counted(len(self), 'function')} of {counted(self._input_count, 'input')}>"


class _NoSuchFunction(ArgumentError, IndexError):
    pass


def _rows_of(f: Function) -> Array:
    require_few_inputs(len(f.inputs))
    return np.asarray(as_boolean(f).truth_table())


def require_few_inputs(inputs: int) -> None:
    limits.require_at_most(inputs, limits.BULK_INPUTS, "inputs in each of many functions")


def checked_arguments(name: str, /, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
    check = MEASURES[name].arguments or (lambda: ())
    signature = inspect.signature(check)
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        usage = f"is written as {name}{signature}" if signature.parameters else "takes no arguments"
        raise ArgumentError(f"{name} {usage}") from None
    return check(*arguments, **keywords)


def has_negations(up_to: object) -> bool:
    return look_up(
        up_to.lower() if isinstance(up_to, str) else up_to, {"npn": True, "permutation": False}, "equivalence"
    )


def group_order(inputs: int, negates: bool) -> int:
    return math.factorial(inputs) << (inputs + 1) * negates


def concatenated(parts: Iterable[TruthTables], inputs: int) -> TruthTables:
    listed = list(parts)
    if len(listed) == 1:
        return listed[0]
    words = allocate((sum(map(len, listed)), words_per_table(inputs)), np.uint64, "these functions")
    np.concatenate([each.words for each in listed], out=words)
    has_sizes = any(each._class_size is not None for each in listed)  # noqa: SLF001
    return TruthTables.of_words(
        words, inputs, np.concatenate([each.class_size for each in listed]) if has_sizes else None
    )
