"""The protocol that every function implements. The mathematics asks what a function offers, not what class it is.

Any function can be tabulated and restricted, so the two kinds that the protocol itself makes stand here too.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from operator import index
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..base import limits
from ..base.arguments import whole_number
from ..base.caching import cached_property
from ..base.errors import ArgumentError
from ..base.names import FreshNames, input_names
from ..base.text import listed, shorten
from ..base.threads import add_up, for_each
from ..engine.bits import (
    LANE_BITS,
    Bytes,
    Words,
    allocate,
    as_bits,
    chunk_size,
    count_ones,
    pack,
    unpack_row,
    unpack_rows,
)
from ..engine.cones import Cone, QueryLimits, TableCone, look_up_rows, subtable
from ..engine.queries import QueriedCone, Queries, Subcube, evaluate_by_rows
from .frames import as_numbers, rows_for
from .restriction import Fixing, Restriction

if TYPE_CHECKING:
    from ..network.structure import CircuitClass
    from .circuit import Circuit
    from .polynomial import Polynomial

_WORK_PER_QUERIED_INPUT = 4  # a guess at what Python and NumPy spend on one value of one row
_MOST_INPUTS_COMPARED = 26
_WORK_PER_TABLE = 10**10
_WORDS_PER_TASK = 1 << 18


class Function(ABC):
    """A function of named bits, with Boolean or real values.

    Circuits, truth tables, polynomials and hypotheses are functions. To add a kind of your own, give `inputs` and
    `evaluate_rows`, and set `is_real` if its values are numbers. That is enough for tables and samples. Stronger
    methods are used where it also offers gates, a table or terms, through `as_circuit`, `as_table` or `as_polynomial`.
    A function must never change, since results about it are remembered.

    Examples
    --------
    >>> class AtLeastTwo(lmn.Function):
    ...     inputs = ("a", "b", "c")
    ...
    ...     def evaluate_rows(self, rows):
    ...         return rows.sum(axis=1) >= 2
    >>> print(lmn.spectrum(AtLeastTwo()).total_influence)
    1.5
    """

    @property
    @abstractmethod
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, in the order of a row's columns."""

    @abstractmethod
    def evaluate_rows(self, rows: Bytes) -> NDArray[Any]:
        """The values on a `uint8` array of checked 0/1 rows. Several threads may call this at once."""

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the outputs. Only a circuit can have several."""
        return (FreshNames(self.inputs).claim("f") if "f" in self.inputs else "f",)

    @property
    def is_real(self) -> bool:
        """Whether the values are real numbers, and not true or false."""
        return False

    @property
    def has_input_names(self) -> bool:
        """Whether the inputs were given names, and are not merely numbered x[0], x[1] and so on."""
        return self.inputs != input_names(None, len(self.inputs))

    def evaluate(self, X: Any) -> NDArray[Any]:
        """The values on some rows.

        Parameters
        ----------
        X : array of shape (m, inputs), or data frame
            Zeros and ones. A data frame's columns are matched to the inputs by name, and any others are left out.

        Returns
        -------
        ndarray
            Booleans, or floats for a real function. The shape is (m,) for one output, and else (m, outputs).

        Examples
        --------
        >>> lmn.parse("input a, b  output f = a ^ b").evaluate([[0, 1], [1, 1]]).tolist()
        [True, False]
        """
        rows, columns = rows_for(X, self)
        return self.evaluate_rows(as_bits(rows, "X", columns=columns))

    def truth_table(self) -> TruthTable:
        """The table of the only output, over all inputs."""
        for offered in (self.as_table(), self.as_circuit()):
            if offered is not None:
                return offered.truth_table()
        return TruthTable.of_words(cone_of(self).table(), self.inputs)

    def restrict(self, fixed: Fixing) -> Function:
        """The function of the inputs that a restriction leaves free. See `Restriction` for `fixed`.

        It has gates, a table or terms if this function has.
        """
        restriction = Restriction(self, fixed)
        for offer in (self.as_circuit, self.as_table, self.as_polynomial):
            offered = offer()
            if offered is not None:
                return offered.restrict(restriction)
        return _RestrictedFunction(self, restriction)

    # What a function may offer beyond its values.

    def as_circuit(self) -> Circuit | None:
        """The same function as gates, with the same inputs and outputs, if it has them."""
        return None

    def as_table(self) -> TruthTable | None:
        """Its truth table, if it holds one."""
        return None

    def as_polynomial(self) -> Polynomial | None:
        """The terms of a real function, if it knows them."""
        return None

    @property
    def value_range(self) -> tuple[float, float] | None:
        """Two numbers between which all values provably lie, if any are known. Sampled intervals rest on them."""
        if not self.is_real:
            return -1.0, 1.0
        polynomial = self.as_polynomial()
        if polynomial is None:
            return None
        constant = float(polynomial.terms.up_to(0).coefficients.sum())
        others = float(np.abs(polynomial.terms.coefficients).sum()) - abs(constant)
        return constant - others, constant + others

    # What the mathematics works with. Each follows from the above, and a kind overrides it only to be faster.

    @property
    def identity(self) -> Hashable:
        """While both exist, two objects have the same identity only if they are interchangeable."""
        return id(self)

    @property
    def work_per_lane(self) -> int:
        """The cost of evaluating 512 rows, in a budget's units."""
        return LANE_BITS * _WORK_PER_QUERIED_INPUT * (len(self.inputs) + 1)

    @property
    def allowance(self) -> QueryLimits:
        """How much it may be asked, if it has no gates, table or terms."""
        rows = _WORK_PER_TABLE * LANE_BITS // self.work_per_lane
        return QueryLimits(table_inputs=min(rows.bit_length() - 1, _MOST_INPUTS_COMPARED))

    @property
    def rows_per_task(self) -> int:
        """So many rows take some milliseconds."""
        return chunk_size(self.work_per_lane, len(self.inputs) + len(self.outputs))

    def evaluate_sliced(self, columns: Words) -> Words:
        """Bit-sliced Boolean values: one row of words for each output, from one for each input."""
        return evaluate_by_rows(self.evaluate_rows, columns)

    def output_cone(self, output: str) -> Cone:
        """One Boolean output over the inputs that it reads, in the strongest form that is offered."""
        for offered in (self.as_circuit(), self.as_table()):
            if offered is not None:
                return offered.output_cone(output)
        return self._queried_cone

    @cached_property
    def _queried_cone(self) -> Cone:
        return QueriedCone(
            Queries(self.evaluate_rows, self.work_per_lane, self.allowance), self.inputs, self.evaluate_rows
        )

    def select(self, output: str) -> Function:
        """The function of one output."""
        return self

    def require_outputs(self) -> None:
        """Refuses a circuit that has no outputs."""
        if not self.outputs:
            raise ArgumentError("this circuit has no outputs")

    def only_output(self) -> str:
        """The name of the only output. A circuit with several is refused."""
        self.require_outputs()
        if len(self.outputs) > 1:
            raise ArgumentError(
                f"this needs one output, and the circuit has {len(self.outputs):,} ({listed(self.outputs)}); "
                f"choose one, as in f[{shorten(repr(self.outputs[0]))}]"
            )
        return self.outputs[0]


class TruthTable(Function):
    """A Boolean function as one bit for each row. Row r is the value where input i equals bit i of r.

    ``table[r]`` is one row, and ``np.asarray(table)`` gives them all as Booleans. Two tables are equal when their rows
    are, whatever their inputs are called.

    Parameters
    ----------
    values : array of shape (2**n,)
        Zeros and ones.
    inputs : iterable of str, optional
        The names of the n inputs. The default is x[0], x[1], ...

    Raises
    ------
    ArgumentError
        If the length is not a power of two, a value is not 0 or 1, or the names do not fit.
    LimitError
        If there are more than 32 inputs.

    Examples
    --------
    >>> table = lmn.TruthTable([0, 1, 0, 0], inputs=["a", "b"])
    >>> table == lmn.parse("input a, b  output f = a & ~b").truth_table()
    True
    >>> table[1], table.count(), len(table)
    (True, 1, 4)
    """

    def __init__(self, values: ArrayLike, inputs: Iterable[str] | None = None) -> None:
        array = as_numbers(values, "values")
        if array.ndim != 1 or array.size.bit_count() != 1:
            raise ArgumentError(f"a truth table is a flat array of 2**n values, not one of shape {array.shape}")
        count = array.size.bit_length() - 1
        limits.require_at_most(count, limits.TABLE_INPUTS, "inputs in a truth table")
        bits = array.view(np.uint8) if array.dtype == np.bool_ else as_bits(array, "values")
        self._inputs = input_names(inputs, count)
        lane = bits if bits.size >= LANE_BITS else np.resize(bits, LANE_BITS)
        self.words: Words = np.packbits(lane, bitorder="little").view(np.uint64)

    @staticmethod
    def from_int(number: int, n: int) -> TruthTable:
        """The table of n inputs whose row r is bit r of a number.

        Examples
        --------
        >>> list(lmn.TruthTable.from_int(0b1000, 2)), hex(lmn.TruthTable.from_int(0xe8, 3).to_int())
        ([False, False, False, True], '0xe8')
        """
        number, n = whole_number("number", number), whole_number("n", n)
        limits.require_at_most(n, limits.TABLE_INPUTS, "inputs in a truth table")
        rows = 1 << n
        if number.bit_length() > rows:
            raise ArgumentError(f"the number has {number.bit_length():,} bits, and the table only {rows:,} rows")
        for copied in range(n, LANE_BITS.bit_length() - 1):
            number |= number << (1 << copied)
        data = bytearray(number.to_bytes(max(rows, LANE_BITS) // 8, "little"))
        return TruthTable.of_words(np.frombuffer(data, np.uint64), input_names(None, n))

    def to_int(self) -> int:
        """The number whose bit r is row r."""
        return int.from_bytes(self.packed.tobytes(), "little")

    @staticmethod
    def of_words(words: Words, inputs: tuple[str, ...]) -> TruthTable:
        """Takes over words as the kernels make them, where a short table repeats to fill a lane."""
        table = TruthTable.__new__(TruthTable)
        vars(table).update(words=words, _inputs=inputs)
        return table

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, from the lowest bit of a row's number to the highest."""
        return self._inputs

    @property
    def packed(self) -> Bytes:
        """The rows as read-only bytes: row r is bit r % 8 of byte r // 8.

        Examples
        --------
        >>> lmn.TruthTable([0, 1, 1, 0]).packed.tolist()
        [6]
        """
        data = self.words.view(np.uint8)[: -(-len(self) // 8)]
        if len(self) < 8:
            data = data & np.uint8((1 << len(self)) - 1)
        data.flags.writeable = False
        return data

    def count(self) -> int:
        """The number of true rows."""
        starts = range(0, len(self.words), _WORDS_PER_TASK)
        ones = add_up(lambda first: count_ones(self.words[first : first + _WORDS_PER_TASK]), starts, 0)
        return ones * len(self) // (64 * len(self.words))

    def truth_table(self) -> TruthTable:
        return self

    def as_table(self) -> TruthTable:
        return self

    def evaluate_rows(self, rows: Bytes) -> NDArray[np.bool_]:
        return evaluate_in_slices(self, rows)

    def restrict(self, fixed: Fixing) -> TruthTable:
        """The table over the inputs that a restriction leaves free.

        Parameters
        ----------
        fixed : mapping or str
            Values by name, or a pattern such as "01*". See `Restriction`.

        Returns
        -------
        TruthTable

        Examples
        --------
        >>> list(lmn.TruthTable([0, 1, 1, 0]).restrict("1*"))
        [True, False]
        """
        restriction = Restriction(self, fixed)
        return TruthTable.of_words(subtable(self.words, restriction.codes), restriction.free)

    def __len__(self) -> int:
        return 1 << len(self._inputs)

    def __getitem__(self, row: int) -> bool:
        if not isinstance(row, SupportsIndex) or np.ndim(row) or not -len(self) <= index(row) < len(self):
            raise ArgumentError(f"a table takes one row number below {len(self):,}; for a slice, use np.asarray(table)")
        row = index(row) % len(self)
        return bool(int(self.words[row >> 6]) >> (row & 63) & 1)

    def __iter__(self) -> Iterator[bool]:
        return map(bool, np.asarray(self))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ArgumentError("a truth table is packed, so it cannot be unpacked without a copy")
        rows = allocate((len(self),), np.uint8, "the unpacked table")

        def unpack_chunk(first: int) -> None:
            chunk = rows[64 * first : 64 * (first + _WORDS_PER_TASK)]
            chunk[:] = unpack_row(self.words[first:], len(chunk))

        for_each(unpack_chunk, range(0, len(self.words), _WORDS_PER_TASK))
        return np.asarray(rows.view(np.bool_), dtype)

    def __eq__(self, other: object) -> bool:
        """Tables are equal when their rows are, whatever their inputs are called."""
        if not isinstance(other, TruthTable):
            return NotImplemented
        return len(self) == len(other) and np.array_equal(self.words, other.words)

    def __hash__(self) -> int:
        return hash((len(self), self.words[:1024].tobytes()))

    def __repr__(self) -> str:
        return f"<TruthTable: {len(self._inputs)} inputs, {self.count():,} of {len(self):,} rows true>"

    @cached_property
    def _cone(self) -> Cone:
        return TableCone(self.words, self._inputs)

    @property
    def work_per_lane(self) -> int:
        return self._cone.work_per_lane

    def evaluate_sliced(self, columns: Words) -> Words:
        return look_up_rows(self.words, columns)[None, :]

    def output_cone(self, output: str) -> Cone:
        return self._cone


class _RestrictedFunction(Function):
    """For a function that offers nothing but its values: fills in the fixed inputs, and asks the whole."""

    def __init__(self, whole: Function, restriction: Restriction) -> None:
        self._whole = whole
        self._inputs = restriction.free
        self._subcube = Subcube(whole.evaluate_rows, restriction.codes)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return self._whole.outputs

    @property
    def is_real(self) -> bool:
        return self._whole.is_real

    @property
    def value_range(self) -> tuple[float, float] | None:
        return self._whole.value_range

    @property
    def work_per_lane(self) -> int:
        return self._whole.work_per_lane

    def evaluate_rows(self, rows: Bytes) -> NDArray[Any]:
        return self._subcube(rows)

    def __repr__(self) -> str:
        return f"<{self._whole!r}, with {len(self._inputs):,} of its inputs free>"


def evaluate_in_slices(f: Function, rows: Bytes) -> NDArray[np.bool_]:
    """`evaluate_rows`, for a function that has an `evaluate_sliced` of its own."""
    values = allocate((len(rows), len(f.outputs)), np.uint8, "the results")
    step = f.rows_per_task

    def evaluate_chunk(first: int) -> None:
        chunk = slice(first, first + step)
        unpack_rows(f.evaluate_sliced(pack(rows[chunk])), values[chunk])

    for_each(evaluate_chunk, range(0, len(rows), step))
    return (values[:, 0] if len(f.outputs) == 1 else values).view(np.bool_)


def as_function(f: object) -> Function:
    if not isinstance(f, Function):
        raise ArgumentError(
            f"expected a Circuit (from load or parse), a TruthTable or another Function, not a {type(f).__name__}"
        )
    return f


def as_boolean(f: object) -> Function:
    function = as_function(f)
    if function.is_real:
        raise ArgumentError(
            f"this needs a Boolean function, and this {type(f).__name__} has real values; take its sign"
        )
    return function


def cone_of(f: Function) -> Cone:
    """The cone of a Boolean function's only output."""
    return as_boolean(f).output_cone(f.only_output())


def class_of(f: Function) -> CircuitClass | None:
    """What kind of circuit the only output is, or None if the function offers no gates."""
    circuit = f.as_circuit()
    return None if circuit is None else circuit.structure.circuit_class


def is_same_function(f: Function, g: Function) -> bool:
    """Whether two Boolean functions of one output provably agree, with inputs matched by position."""
    if f.identity == g.identity:
        return True
    if len(f.inputs) != len(g.inputs):
        return False
    first, second = cone_of(f), cone_of(g)
    if first.fingerprint == second.fingerprint and np.array_equal(first.positions, second.positions):
        return True
    most = min(_MOST_INPUTS_COMPARED, first.allowance.table_inputs, second.allowance.table_inputs)
    return len(f.inputs) <= most and f.truth_table() == g.truth_table()
