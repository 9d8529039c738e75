"""The one table of measures, from which `TruthTables` takes its members and a search its vocabulary."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arguments import correlation, exact_probability, whole_number
from ..base.threads import checkpoint, for_each
from ..engine import CheapestTree
from ..engine import many as kernels
from ..engine.bits import Words, allocate
from ..functions.protocol import TruthTable
from .exact import ExactReal
from .words import first_of_each, input_table, packed, true_rows, unpacked, with_negated_input

Array = NDArray[Any]
Compute = Callable[..., Array]  # of some tables' words, their number of inputs, and the measure's own arguments

_WORK_PER_TASK = 5_000_000
_MOST_TABLES_PER_TASK = 1 << 16
_MOST_CLASSIFIED_INPUTS = 7  # beyond, the canonical form of a table with many symmetries costs more than it saves
_ENTROPY_UNIT = 2.0**-58  # terms are added as whole numbers, so that their order cannot break a tie


class Invariance(IntEnum):
    """What leaves a measure as it is. Each includes those before it."""

    NONE = 0
    PERMUTING = 1
    NEGATING_INPUTS = 2
    NEGATING_OUTPUT = 3


class Exactness(NamedTuple):
    """How to get behind floats that are rounded, where they come too close to decide."""

    evidence: Compute  # a row of whole numbers for each table, on which alone the measure depends
    exact: Callable[..., Fraction | ExactReal]  # of such a row as a list, the number of inputs, and the arguments
    error: float = 1e-12  # no float is further than this from the measure


@dataclass(frozen=True)
class Measure:
    compute: Compute
    work: Callable[[int], int]  # for one table with so many inputs
    invariance: Invariance = Invariance.NEGATING_OUTPUT
    arguments: Callable[..., tuple[Any, ...]] | None = None  # checks them, and gives them their names
    exactness: Exactness | None = None  # None where the array holds the numbers exactly
    of_one: Callable[..., Any] | None = None  # the ordinary code, unless `Complexity` or `Spectrum` has this name
    by_class: bool = False  # whether it costs so much that each NPN class is solved only once

    def run(self, compute: Compute, tables: Words, inputs: int, *arguments: Any) -> Array:
        """Its own `compute`, or its evidence."""
        if not self.by_class or inputs > _MOST_CLASSIFIED_INPUTS:
            return in_bulk(compute, self.work(inputs), tables, inputs, *arguments)
        least = in_bulk(_least_of_class, 200 << inputs, tables, inputs)
        firsts, classes = first_of_each(least)
        return in_bulk(compute, self.work(inputs), least[firsts], inputs, *arguments)[classes]


def in_bulk(compute: Compute, work: int, tables: Words, inputs: int, *arguments: Any) -> Array:
    """Runs on threads, in pieces of some milliseconds."""
    step = min(max(_WORK_PER_TASK // work, 1), _MOST_TABLES_PER_TASK)
    if len(tables) <= step:
        checkpoint()
        return compute(tables, inputs, *arguments)
    form = compute(tables[:0], inputs, *arguments)
    result = allocate((len(tables), *form.shape[1:]), form.dtype.type, "the measure of these functions")

    def fill(first: int) -> None:
        result[first : first + step] = compute(tables[first : first + step], inputs, *arguments)

    for_each(fill, range(0, len(tables), step))
    return result


def of_one(name: str, f: TruthTable, *arguments: Any) -> Any:
    """The measure of one function, by the ordinary code."""
    from ..fourier.spectra import spectrum  # slow to import, as the next is
    from ..measures.complexity import Complexity, complexity

    if own := MEASURES[name].of_one:
        return own(f, *arguments)
    member = getattr(complexity(f) if hasattr(Complexity, name) else spectrum(f), name)
    return member(*arguments) if callable(member) else member


def _least_of_class(tables: Words, inputs: int) -> Words:
    return kernels.least_tables(tables, inputs, True, checkpoint)[0]


def _programmes(name: str) -> Callable[..., Any]:
    """A function of that module, which is slow to import."""
    return lambda *arguments: getattr(import_module(".programmes", __package__), name)(*arguments)


def _rational(ratios: Compute, work: Callable[[int], int]) -> Measure:
    def compute(tables: Words, inputs: int) -> Array:
        numerators, denominators = ratios(tables, inputs).T
        return np.asarray(numerators / denominators)

    return Measure(compute, work, exactness=Exactness(ratios, lambda ratio, _: Fraction(*ratio)), by_class=True)


def _edges(tables: Words, inputs: int) -> Array:
    return kernels.edge_counts(tables, inputs, False)


def _is_unate(tables: Words, inputs: int) -> Array:
    falling = kernels.edge_counts(tables, inputs, True)
    return np.asarray(((falling == 0) | (falling == _edges(tables, inputs))).all(axis=0))


def _squares(coefficients: Array, inputs: int) -> Array:
    return coefficients**2


def _magnitudes(coefficients: Array, inputs: int) -> Array:
    return np.abs(coefficients)


def _ones(coefficients: Array, inputs: int) -> Array:
    return np.minimum(np.abs(coefficients), 1)


def _entropies(coefficients: Array, inputs: int) -> Array:
    # NumPy's logarithm would round as the instruction set has it.
    terms = (each * math.log2(each) if each else 0 for each in (coefficients**2 / 4**inputs).tolist())
    return np.array([round(-each / _ENTROPY_UNIT) for each in terms])


@lru_cache(maxsize=8)
def _terms(term: Callable[[Array, int], Array], inputs: int) -> Array:
    return term(np.arange(-(1 << inputs), (1 << inputs) + 1), inputs)


def _sum_of(term: Callable[[Array, int], Array], tables: Words, inputs: int) -> Array:
    """The sum of a function of 2^n times each coefficient."""
    return kernels.sum_over_spectra(tables, inputs, _terms(term, inputs), False)[:, 0]


def _levels(tables: Words, inputs: int, *_: object) -> Array:
    """4^n times the weight of each level."""
    return kernels.sum_over_spectra(tables, inputs, _terms(_squares, inputs), True)


def _degree(tables: Words, inputs: int) -> Array:
    return np.asarray(inputs - np.argmax(_levels(tables, inputs)[:, ::-1] > 0, axis=1))


def _sorted_magnitudes(tables: Words, inputs: int) -> Array:
    return np.sort(np.abs(kernels.walsh_transforms(tables, inputs)), axis=1)


def _exact_entropy(magnitudes: list[int], inputs: int) -> ExactReal:
    weights = Counter(Fraction(each**2, 4**inputs) for each in magnitudes if each)
    terms = (ExactReal.of(-count * weight) * ExactReal.of(weight).log2() for weight, count in weights.items())
    return sum(terms, ExactReal.of(0))


def _nonlinearity(tables: Words, inputs: int) -> Array:
    largest = np.abs(kernels.walsh_transforms(tables, inputs)).max(axis=1).astype(np.int64)
    return np.asarray(((1 << inputs) - largest) // 2)


def _weight_from(tables: Words, inputs: int) -> Array:
    """4^n times the weight of each level and all higher ones."""
    return np.cumsum(_levels(tables, inputs)[:, ::-1], axis=1)[:, ::-1]


def _concentration_degree(tables: Words, inputs: int, epsilon: Fraction) -> Array:
    return np.asarray((_weight_from(tables, inputs)[:, 1:] > math.floor(epsilon * 4**inputs)).sum(axis=1))


def _algebraic_degree(tables: Words, inputs: int) -> Array:
    """By the Möbius transform."""
    for position in range(inputs):
        tables = tables ^ with_negated_input(tables, position) & input_table(position, inputs)
    is_above = packed(np.bitwise_count(np.arange(1 << inputs)) > np.arange(inputs)[:, None])
    return np.asarray((tables[:, None] & is_above).any(axis=2).sum(axis=1))


def _best_trees(tables: Words, inputs: int, for_average: bool) -> Array:
    from ..measures.tree_rules import Tree  # slow to import

    scratch = allocate((3**inputs,), np.int32, "the search for the best tree")
    costs = np.empty(len(tables), np.float64 if for_average else np.int64)
    for place, values in enumerate(unpacked(tables, inputs)):
        tests = CheapestTree(values, inputs, for_average, scratch, checkpoint).nodes.tolist()
        costs[place] = float(Tree(tests, len(tests) + 1).costs(inputs).of(for_average))
    return costs


def _deep_restrictions(tables: Words, inputs: int, t: int, p: Fraction) -> Array:
    """By their number of free inputs, the restrictions that leave a depth of at least t."""
    from ..restriction.census import all_restrictions  # slow to import

    if t == 0:
        return np.tile(np.array(all_restrictions(inputs)), (len(tables), 1))
    return kernels.deep_restrictions(tables, inputs, checkpoint)[:, min(t - 1, inputs)]


def _chances_of_one(inputs: int, t: int, p: Fraction) -> list[Fraction]:
    return [p**free * ((1 - p) / 2) ** (inputs - free) for free in range(inputs + 1)]


def _influences_of_one(f: TruthTable) -> Any:
    from ..fourier.spectra import spectrum  # slow to import

    return tuple(spectrum(f).influences.values())


def _tail_of_one(f: TruthTable, t: int, p: Fraction) -> Any:
    from ..restriction.switching import switching  # slow to import

    return switching(f, p, exact=True).tail(t)  # type: ignore[arg-type]


def _weighted_sum(
    counts: Compute,
    weights: Callable[..., Sequence[Fraction]],
    work: Callable[[int], int],
    arguments: Callable[..., tuple[Any, ...]],
    of_one: Callable[..., Any] | None = None,
) -> Measure:
    def compute(tables: Words, inputs: int, *given: Any) -> Array:
        total = np.zeros(len(tables))
        # A matrix product would round equal rows differently.
        for column, weight in zip(counts(tables, inputs, *given).T, weights(inputs, *given), strict=True):
            total += column * float(weight)
        return total

    def exact(row: list[int], inputs: int, *given: Any) -> Fraction:
        return sum((count * weight for count, weight in zip(row, weights(inputs, *given), strict=True)), Fraction(0))

    return Measure(compute, work, arguments=arguments, exactness=Exactness(counts, exact), of_one=of_one)


def word_work(inputs: int) -> int:
    return 10 + (inputs << inputs) // 128


def row_work(inputs: int) -> int:
    return 20 + (2 << inputs)


def subcube_work(inputs: int) -> int:
    return 200 + 4 * int(3**inputs)


def _depth_work(inputs: int) -> int:
    return 10 + int(3**inputs) // (50 if inputs <= 8 else 4)


def _interior_point_work(inputs: int) -> int:
    return 1_500_000 + 50 * int(4**inputs)


def _tree_work(inputs: int) -> int:
    return 30_000 + 2 * inputs * int(3**inputs)


_BY_VALUE = Invariance.NEGATING_INPUTS

MEASURES: dict[str, Measure] = {
    "probability_true": Measure(lambda tables, n: true_rows(tables, n) / 2**n, word_work, _BY_VALUE),
    "is_monotone": Measure(
        lambda tables, n: kernels.edge_counts(tables, n, True).sum(axis=0) == 0, word_work, Invariance.PERMUTING
    ),
    "is_unate": Measure(_is_unate, word_work),
    "junta_size": Measure(lambda tables, n: np.count_nonzero(_edges(tables, n), axis=0), word_work),
    "influences": Measure(
        lambda tables, n: _edges(tables, n).T * 2.0 ** (1 - n),
        word_work,
        Invariance.NONE,
        of_one=_influences_of_one,
    ),
    "max_influence": Measure(
        lambda tables, n: _edges(tables, n).max(axis=0, initial=0) * 2.0 ** (1 - n),
        word_work,
        of_one=lambda f: max(of_one("influences", f), default=0),
    ),
    "total_influence": Measure(
        lambda tables, n: _edges(tables, n).sum(axis=0, dtype=np.int32) * 2.0 ** (1 - n), word_work
    ),
    "degree": Measure(_degree, row_work),
    "level_weights": Measure(lambda tables, n: _levels(tables, n) / 4**n, row_work),
    "weight_above": Measure(
        lambda tables, n, degree: _levels(tables, n)[:, min(degree, n) + 1 :].sum(axis=1) / 4**n,
        row_work,
        arguments=lambda degree: (whole_number("degree", degree),),
    ),
    "concentration_degree": Measure(
        _concentration_degree, row_work, arguments=lambda epsilon=0.1: (exact_probability("epsilon", epsilon),)
    ),
    "noise_stability": _weighted_sum(
        _levels,
        lambda n, rho: [rho**level / 4**n for level in range(n + 1)],
        row_work,
        arguments=lambda rho: (correlation("rho", rho),),
    ),
    "noise_sensitivity": _weighted_sum(
        _levels,
        lambda n, delta: [(1 - (1 - 2 * delta) ** level) / 2 / 4**n for level in range(n + 1)],
        row_work,
        arguments=lambda delta: (exact_probability("delta", delta),),
    ),
    "entropy": Measure(
        lambda tables, n: _sum_of(_entropies, tables, n) * _ENTROPY_UNIT,
        row_work,
        exactness=Exactness(_sorted_magnitudes, _exact_entropy),
    ),
    "spectral_norm": Measure(lambda tables, n: _sum_of(_magnitudes, tables, n) / 2**n, row_work),
    "sparsity": Measure(lambda tables, n: _sum_of(_ones, tables, n), row_work),
    "nonlinearity": Measure(_nonlinearity, row_work),
    "algebraic_degree": Measure(_algebraic_degree, row_work),
    "sensitivity": Measure(lambda tables, n: kernels.sensitivities(tables, n, 0b11), word_work),
    "sensitivity_0": Measure(lambda tables, n: kernels.sensitivities(tables, n, 0b01), word_work, _BY_VALUE),
    "sensitivity_1": Measure(lambda tables, n: kernels.sensitivities(tables, n, 0b10), word_work, _BY_VALUE),
    "spectral_sensitivity": Measure(
        _programmes("spectral_sensitivities"),
        lambda n: 2000 + min(20 * 4**n, 10**7 + (5000 << n)),
        exactness=Exactness(unpacked, _programmes("exact_spectral_sensitivity"), error=1e-8),
        by_class=True,
    ),
    "block_sensitivity": Measure(lambda tables, n: kernels.block_sensitivities(tables, n, checkpoint), subcube_work),
    "fractional_block_sensitivity": _rational(_programmes("fractional_blocks"), lambda n: 10 * subcube_work(n)),
    "certificate": Measure(lambda tables, n: kernels.certificates(tables, n, checkpoint).max(axis=1), subcube_work),
    "certificate_0": Measure(
        lambda tables, n: kernels.certificates(tables, n, checkpoint)[:, 0], subcube_work, _BY_VALUE
    ),
    "certificate_1": Measure(
        lambda tables, n: kernels.certificates(tables, n, checkpoint)[:, 1], subcube_work, _BY_VALUE
    ),
    "depth": Measure(lambda tables, n: kernels.depths(tables, n, checkpoint), _depth_work),
    "randomized_depth": _rational(_programmes("randomized_depths"), lambda n: 500_000 + 20 * 10**n),
    "tree_size": Measure(lambda tables, n: _best_trees(tables, n, for_average=False), _tree_work),
    "average_depth": Measure(lambda tables, n: _best_trees(tables, n, for_average=True), _tree_work),
    "approximate_degree": Measure(_programmes("approximate_degrees"), _interior_point_work, by_class=True),
    "threshold_degree": Measure(_programmes("threshold_degrees"), _interior_point_work, by_class=True),
    "tail": _weighted_sum(
        _deep_restrictions,
        _chances_of_one,
        lambda n: 1000 * n + 3**n,
        arguments=lambda t, p: (whole_number("t", t), exact_probability("p", p)),
        of_one=_tail_of_one,
    ),
}
