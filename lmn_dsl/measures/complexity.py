"""The query measures of one function, each from its own method and then narrowed by the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import compress
from typing import NamedTuple, TypeAlias

from ..base.budget import DEFAULT_BUDGET, Budget, as_budget
from ..base.caching import cached_property
from ..base.display import Displayed
from ..base.enclosure import SHARP, Enclosure
from ..base.errors import ArgumentError
from ..base.quantity import DEFAULT_CONFIDENCE, Quantity
from ..base.text import counted, quoted
from ..fourier.base import Spectrum
from ..fourier.spectra import spectrum_of
from ..functions.circuit import Circuit
from ..functions.protocol import Function, class_of, cone_of
from ..functions.restriction import Restriction, pattern_of
from ..functions.settings import Settings
from ..network.trees import MOST_LEAVES_COUNTED
from .approximate_degree import DegreeBounds, approximate_degree
from .cheapest_trees import CheapestTrees
from .composition import Composition, Symmetric, composition_of
from .depth import decision_tree_depth
from .depth_reason import DepthReason, explain_depth
from .diagram_certificates import certificate_ceilings
from .hard_inputs import climbed_sides
from .pointwise import Side, composed_sides
from .pointwise_rules import Pointwise
from .relations import INEQUALITIES, Inequality, Interval, Narrowed, Number, narrowed
from .remez import Verdict
from .tree_bounds import least_average_depth
from .tree_rules import Tree, circuit_of_trees
from .witnesses import Approximant, HardInput

Witness: TypeAlias = HardInput | Circuit | Approximant | DepthReason

SYMBOLS = {
    "sensitivity": "s",
    "block_sensitivity": "bs",
    "certificate": "C",
    "certificate_0": "C₀",
    "certificate_1": "C₁",
    "depth": "DT",
    "average_depth": "avg",
    "tree_size": "size",
    "degree": "deg",
    "approximate_degree": "adeg",
    "total_influence": "I",
    "junta_size": "n",
}

_FEW_INPUTS = 12  # beyond, it pays to see first whether the spectrum settles the approximate degree
_ROUNDING = Fraction(SHARP)  # that a quantity's floats may hide
_MOST_TAIL_WEIGHT = Fraction(4, 9)  # above its approximate degree, since the ±1 values are then missed by at most 2/3


class _Found(NamedTuple):
    """What a measure's own method proves."""

    low: Number
    high: Number
    witness: Callable[[], Witness | None] | None = None


class Relation(NamedTuple):
    """An inequality that holds for every Boolean function, in the numbers of one.

    Attributes
    ----------
    statement : str
    left, right : Quantity
        Its two sides.
    source : str
        Who proved it, unless it is elementary.

    Examples
    --------
    >>> c = lmn.complexity(lmn.parse("input x[3]  output f = MAJ(x)"))
    >>> [(each.statement, each.left.value, each.right.value) for each in c.relations if each.source == "Huang"]
    [('deg ≤ s²', 3, 4)]
    """

    statement: str
    left: Quantity
    right: Quantity
    source: str


class Complexity(Displayed):
    """The query measures of a Boolean function. `complexity` returns one.

    Each is a `Quantity`, computed on first use: exact where the budget suffices, and otherwise a proved interval.

    Attributes
    ----------
    function : Function
    settings : Settings

    Examples
    --------
    >>> c = lmn.complexity(lmn.parse("input x[101]  output f = MAJ(x)"))
    >>> print(c.sensitivity, c.depth)
    51 101
    """

    def __init__(self, f: Function, settings: Settings) -> None:
        self.function = f
        self.settings = settings
        self._cone = cone_of(f)
        self._budget = settings.budget
        self._found: dict[str, _Found] = {}
        self._sides: dict[Pointwise, list[Side]] = {}

    @property
    def sensitivity(self) -> Quantity:
        """The most inputs that each change the value when flipped, at any one point."""
        return self._measure("sensitivity")

    @property
    def block_sensitivity(self) -> Quantity:
        """The most disjoint sets of inputs that each change the value when flipped, at any one point."""
        return self._measure("block_sensitivity")

    @property
    def certificate(self) -> Quantity:
        """The most inputs that must be shown to prove the value, at any one point."""
        return self._measure("certificate")

    @property
    def certificate_0(self) -> Quantity:
        """The same over the points where the function is false, and 0 if there are none."""
        return self._measure("certificate_0")

    @property
    def certificate_1(self) -> Quantity:
        """The same over the points where the function is true, and 0 if there are none."""
        return self._measure("certificate_1")

    @property
    def depth(self) -> Quantity:
        """The least depth of a decision tree."""
        return self._measure("depth")

    @property
    def tree_size(self) -> Quantity:
        """The fewest leaves of a decision tree."""
        return self._measure("tree_size")

    @property
    def average_depth(self) -> Quantity:
        """The fewest inputs that a decision tree asks on average, at a uniformly random point."""
        return self._measure("average_depth")

    @property
    def degree(self) -> Quantity:
        """The degree of the real polynomial that equals the function."""
        return self._measure("degree")

    @property
    def approximate_degree(self) -> Quantity:
        """The least degree of a real polynomial that is everywhere within 1/3 of the function's 0/1 values."""
        return self._measure("approximate_degree")

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        """The known inequalities among the measures, in this function's numbers."""
        intervals = self._narrowed.intervals
        relations = []
        for each in INEQUALITIES:
            right = Interval(
                *(each.limit(*ends) for ends in zip(*(intervals[name] for name in each.right), strict=True))
            )
            relations.append(Relation(_statement(each), _quantity(intervals[each.left]), _quantity(right), each.source))
        return tuple(relations)

    def witness(self, measure: str) -> Witness | None:
        """The evidence for a measure, as far as its own method took it. See also `narrowed_by`.

        Parameters
        ----------
        measure : str
            The name of a member, such as "block_sensitivity".

        Returns
        -------
        HardInput, Circuit, Approximant, DepthReason or None
            A `HardInput` for the sensitivities and certificates, a decision tree for `tree_size` and `average_depth`,
            an `Approximant` for `approximate_degree`, and a `DepthReason` for `depth`. It is None for `degree`, and
            where none was found.

        Raises
        ------
        LimitError
            If the tree has too many different subtrees to build.
        """
        make = self._own(_checked(measure)).witness
        return make and make()

    def narrowed_by(self, measure: str) -> tuple[str | None, str | None]:
        """The relations that give a measure's lower and upper end. Each is None where its own method does."""
        own = self._own(_checked(measure))
        if own.low == own.high:
            return None, None
        below = self._narrowed.raised_by.get(measure)
        above = self._narrowed.lowered_by.get(measure)
        return below and _statement(below), above and _statement(above)

    def compacted(self) -> Complexity:
        """A copy with every measure computed, and without the tables behind them. Its witnesses are found anew."""

        def witness(name: str) -> Witness | None:
            return Complexity(copy.function, copy.settings).witness(name)

        copy = Complexity(self.function, self.settings)
        copy._found = {name: self._own(name)._replace(witness=partial(witness, name)) for name in SYMBOLS}
        return copy

    def __repr__(self) -> str:
        return f"<Complexity of {quoted(self.function.outputs[0])}, {counted(len(self.function.inputs), 'input')}>"

    def __reduce__(self) -> tuple[type[Complexity], tuple[Function, Settings]]:
        return Complexity, (self.function, self.settings)

    def _measure(self, name: str) -> Quantity:
        """An interval is narrowed by all the others, so it does not depend on what was asked before."""
        own = self._own(name)
        return _quantity(Interval(own.low, own.high) if own.low == own.high else self._narrowed.intervals[name])

    @cached_property
    def _narrowed(self) -> Narrowed:
        return narrowed({name: Interval(*self._own(name)[:2]) for name in SYMBOLS})

    def _own(self, name: str) -> _Found:
        methods: dict[str, Callable[[], _Found]] = {
            "sensitivity": partial(self._pointwise, Pointwise.SENSITIVITY),
            "block_sensitivity": partial(self._pointwise, Pointwise.BLOCKS),
            "certificate": partial(self._pointwise, Pointwise.CERTIFICATE),
            "certificate_0": partial(self._pointwise, Pointwise.CERTIFICATE, [0]),
            "certificate_1": partial(self._pointwise, Pointwise.CERTIFICATE, [1]),
            "depth": self._depth,
            "average_depth": self._average_depth,
            "tree_size": self._tree_size,
            "degree": lambda: self._proved(self._spectrum.degree),
            "approximate_degree": self._approximate_degree,
            "total_influence": lambda: self._proved(self._spectrum.total_influence),
            "junta_size": lambda: self._proved(self._spectrum.junta_size),
        }
        if name not in self._found:
            self._found[name] = methods[name]()
        return self._found[name]

    @cached_property
    def _composition(self) -> Composition | None:
        return composition_of(self._cone, self._budget)

    @cached_property
    def _spectrum(self) -> Spectrum:
        return spectrum_of(self.function, self.settings)

    def _proved(self, quantity: Quantity) -> _Found:
        """A number from 0 to the inputs read. What was sampled proves nothing."""
        inputs = len(self._cone.inputs)
        if quantity.method not in ("exact", "bounded"):
            return _Found(0, inputs)
        if isinstance(quantity.low, int):
            return _Found(quantity.low, int(quantity.high))
        if quantity.fraction is not None:
            return _Found(quantity.fraction, quantity.fraction)
        return _Found(Fraction(quantity.low) * (1 - _ROUNDING), Fraction(quantity.high) * (1 + _ROUNDING))

    def _depth(self) -> _Found:
        depth = self._proved(decision_tree_depth(self.function, budget=self._budget))
        return depth._replace(witness=partial(explain_depth, self.function, budget=self._budget))

    def _pointwise(self, measure: Pointwise, values: Sequence[int] = (0, 1)) -> _Found:
        if measure not in self._sides:
            if self._composition:
                self._sides[measure] = composed_sides(measure, self._composition, self._budget.measure_work)
            else:
                self._sides[measure] = self._climbed_sides
        sides = self._sides[measure]
        value = max(values, key=lambda value: (sides[value].low, sides[value].point is not None))
        high = max(min(sides[value].high, self._written_certificate(value)) for value in values)
        if sides[value].low < high:
            high = min(high, max(self._diagram_certificates[value] for value in values))
        witness = partial(self._hard_input, measure, value) if sides[value].point else None
        return _Found(sides[value].low, high, witness)

    @cached_property
    def _climbed_sides(self) -> list[Side]:
        return climbed_sides(self._cone, self.settings)

    @cached_property
    def _diagram_certificates(self) -> list[int]:
        diagram = self._trees.diagram
        if diagram is None:
            return [len(self._cone.inputs)] * 2
        return certificate_ceilings(diagram, self._budget.measure_work)

    def _written_certificate(self, value: int) -> int:
        """One term proves a DNF true, and one input of each term proves it false. A CNF is the other way round."""
        kind = class_of(self.function)
        if kind is None or kind.name not in ("DNF", "CNF"):
            return len(self._cone.inputs)
        most = kind.width if (kind.name == "DNF") == bool(value) else kind.terms
        assert most is not None
        return most

    def _hard_input(self, measure: Pointwise, value: int) -> HardInput:
        side = self._sides[measure][value]
        assert side.point
        point = side.point()
        row = self._cone.among(len(self.function.inputs), point.values)
        where = Restriction(self.function, pattern_of(row))
        if point.blocks is None:
            return HardInput(where, bool(value))
        named = tuple(tuple(self._cone.inputs[at] for at in block) for block in point.blocks)
        if measure is Pointwise.CERTIFICATE and self._composition:
            return HardInput(where, bool(value), certificate=named[0])
        return HardInput(where, bool(value), blocks=named)

    @cached_property
    def _trees(self) -> CheapestTrees:
        return CheapestTrees(self._cone, self._composition, self._budget)

    def _tree_size(self) -> _Found:
        low, high, tree = self._trees.least(for_average=False)
        kind = class_of(self.function)
        if kind and kind.tree and kind.tree.leaves < min(high, MOST_LEAVES_COUNTED):
            circuit = self.function.as_circuit()
            assert circuit
            return _Found(low, kind.tree.leaves, lambda: circuit)
        return _Found(low, high, tree and partial(self._circuit, tree))

    def _average_depth(self) -> _Found:
        low, high, tree = self._trees.least(for_average=True)
        if low < high and self._spectrum.method == "exact":
            if self._composition:
                influences = [Fraction(self._proved(self._spectrum.influences[name]).low) for name in self._cone.inputs]
                low = least_average_depth(self._composition, influences, self._budget.measure_work)
            if self._spectrum.is_unate:
                low = max(low, self._own("total_influence").low ** 2)  # O'Donnell and Servedio
        if low < high:
            low = max(low, 2 - Fraction(2, 1 << int(self._own("depth").low)))  # from a longest path alone
        return _Found(Fraction(low), Fraction(high), tree and partial(self._circuit, tree))

    def _circuit(self, tree: Callable[[], Tree]) -> Circuit:
        f = self.function
        return circuit_of_trees(f.inputs, {f.outputs[0]: tree().renamed(self._cone.positions.tolist())})

    def _approximate_degree(self) -> _Found:
        if len(self._cone.inputs) > _FEW_INPUTS and self._least_by_weight == self._own("degree").high:
            return _Found(self._least_by_weight, self._least_by_weight, self._approximant)
        known = self._degree_search
        low = known.low if known.low == known.high else max(known.low, self._least_by_weight)
        return _Found(low, known.high, self._approximant)

    @cached_property
    def _least_by_weight(self) -> Number:
        return self._proved(self._spectrum.concentration_degree(_MOST_TAIL_WEIGHT)).low

    @cached_property
    def _degree_search(self) -> DegreeBounds:
        return approximate_degree(self._cone, self._composition, self._budget)

    def _approximant(self) -> Approximant | None:
        known = self._degree_search
        if known.gate is None or known.polynomial is None:
            return None
        outer, children = known.gate
        inputs = tuple(self._cone.inputs[child - 1] for child in children)
        negated = tuple(compress(inputs, outer.negated)) if isinstance(outer, Symmetric) else None
        return Approximant(inputs, negated, known.high, _fractions(known.polynomial), known.low, _fractions(known.dual))


def complexity(f: Function, *, seed: int = 0, budget: Budget | int = DEFAULT_BUDGET) -> Complexity:
    """Sensitivity, certificates, the best decision trees and the approximate degree of a function with one output.

    Parameters
    ----------
    f : Function
        A Boolean function.
    seed : int
        Fixes the search for sensitive inputs. It can move the end of an interval, and never an exact number.
    budget : Budget or int
        A number stands for `Budget(measure_work=...)`.

    Returns
    -------
    Complexity
        It computes each measure on first use.

    Examples
    --------
    >>> c = lmn.complexity(lmn.parse("input x[9]  output f = MAJ(MAJ(x[3*i + j] for j in range(3)) for i in range(3))"))
    >>> print(c.sensitivity, c.certificate, c.depth, c.tree_size, c.average_depth.fraction)
    4 4 9 116 393/64
    """
    return Complexity(f, Settings.checked(seed, DEFAULT_CONFIDENCE, as_budget(budget, "measure_work")))


def _checked(measure: object) -> str:
    names = [name for name in SYMBOLS if hasattr(Complexity, name)]
    if not isinstance(measure, str) or measure not in names:
        raise ArgumentError(f"measure must be one of {', '.join(names)}; not {quoted(str(measure))}")
    return measure


def _statement(inequality: Inequality) -> str:
    return f"{SYMBOLS[inequality.left]} ≤ {inequality.formula.format(*(SYMBOLS[name] for name in inequality.right))}"


def _quantity(interval: Interval) -> Quantity:
    low, high = interval
    if isinstance(low, int) and isinstance(high, int):
        return Quantity.proved(low, high)
    if low == high:
        return Quantity.exact(Fraction(low))
    least, _ = Enclosure(Fraction(low)).ends
    _, most = Enclosure(Fraction(high)).ends
    return Quantity.bounded(Enclosure.between(least, most))


def _fractions(verdict: Verdict | None) -> tuple[Fraction, ...]:
    return () if verdict is None else tuple(Fraction(each, verdict.denominator) for each in verdict.numerators)
