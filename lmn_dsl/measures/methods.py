"""What each query measure's own method proves of one function, within one budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import compress
from typing import NamedTuple, TypeAlias

from ..base.caching import cached_property
from ..base.enclosure import SHARP
from ..base.meter import Meter
from ..base.quantity import Quantity
from ..fourier.base import Spectrum
from ..fourier.choice import spectrum_of
from ..functions.circuit import Circuit
from ..functions.protocol import Function, class_of, cone_of
from ..functions.restriction import Restriction, pattern_of
from ..functions.settings import Settings
from ..network.trees import MOST_LEAVES_COUNTED
from .approximate_degree import DegreeBounds, approximate_degree
from .cheapest_trees import CheapestTrees
from .composition import Composition, Symmetric, composition_of
from .costly import CostlyMethods
from .depth import decision_tree_depth
from .depth_reason import DepthReason, explain_depth
from .diagram_certificates import certificate_ceilings
from .hard_inputs import climbed_sides
from .pointwise import Side, composed_sides
from .pointwise_rules import Pointwise
from .relations import SYMBOLS, Inequality, Interval, MeasureValue, Narrowed, is_settled, narrowed
from .remez import DegreeVerdict
from .tree_bounds import least_average_depth
from .tree_rules import Tree, circuit_of_trees
from .witnesses import Approximant, HardInput

Witness: TypeAlias = HardInput | Circuit | Approximant | DepthReason

# These run only when they are asked for, so they narrow no other measure.
COSTLY = ("spectral_square", "fractional_block_sensitivity", "threshold_degree", "randomized_depth")

_GLANCE_SHARE = 1 / 50  # of the work, for a costly measure that a report shows unasked
_FEW_INPUTS = 12  # beyond, it pays to see first whether the spectrum settles the approximate degree
_ROUNDING = Fraction(SHARP)  # that a quantity's floats may hide


class Found(NamedTuple):
    """What a measure's own method proves."""

    low: MeasureValue
    high: MeasureValue
    witness: Callable[[], Witness | None] | None = None

    @property
    def interval(self) -> Interval:
        return Interval(self.low, self.high)


class MeasureMethods:
    """Each method runs when its measure is first asked for."""

    def __init__(self, f: Function, settings: Settings, epsilon: Fraction) -> None:
        self.function = f
        self.settings = settings
        self.found: dict[str, Found] = {}
        self.glances: dict[str, Found] = {}
        self._epsilon = epsilon
        self._cone = cone_of(f)
        self._budget = settings.budget
        self._sides: dict[Pointwise, list[Side]] = {}

    def interval(self, name: str) -> Interval:
        """One that is open is narrowed by the others, so it does not depend on what was asked before."""
        own = self.own(name).interval
        return own if is_settled(name, own) else self._narrowed_with(name, own).intervals[name]

    def narrowed_by(self, name: str) -> tuple[Inequality | None, Inequality | None]:
        own = self.own(name).interval
        if is_settled(name, own):
            return None, None
        result = self._narrowed_with(name, own)
        return result.raised_by.get(name), result.lowered_by.get(name)

    def all_intervals(self) -> dict[str, Interval]:
        """Of the costly measures too, each at a glance unless it has been asked for."""
        return {name: self._narrowed_with(name, self.glance(name).interval).intervals[name] for name in SYMBOLS}

    def glance(self, name: str) -> Found:
        if name in self.found or name not in COSTLY:
            return self.own(name)
        if name not in self.glances:
            self.glances[name] = self._costly(name, _GLANCE_SHARE)
        return self.glances[name]

    def without_work(self) -> MeasureMethods:
        """The same function, with only what holds of every function that reads so many inputs."""
        inputs = len(self._cone.inputs)
        idle = MeasureMethods(self.function, self.settings, self._epsilon)
        idle.found = dict.fromkeys(SYMBOLS, Found(0, inputs))
        idle.found |= {"tree_size": Found(1, 1 << inputs), "average_depth": Found(Fraction(0), Fraction(inputs))}
        idle.found |= dict.fromkeys(("spectral_square", "influence_square"), Found(0, inputs**2))
        return idle

    @cached_property
    def _narrowed(self) -> Narrowed:
        return narrowed({name: self.own(name).interval for name in SYMBOLS if name not in COSTLY}, self._epsilon)

    def _narrowed_with(self, name: str, own: Interval) -> Narrowed:
        return narrowed(self._narrowed.intervals | {name: own}, self._epsilon) if name in COSTLY else self._narrowed

    def own(self, name: str) -> Found:
        methods: dict[str, Callable[[], Found]] = {
            "sensitivity": partial(self._pointwise, Pointwise.SENSITIVITY),
            "sensitivity_0": partial(self._pointwise, Pointwise.SENSITIVITY, [0]),
            "sensitivity_1": partial(self._pointwise, Pointwise.SENSITIVITY, [1]),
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
            "influence_square": lambda: Found(
                self.own("total_influence").low ** 2, self.own("total_influence").high ** 2
            ),
            "junta_size": lambda: self._proved(self._spectrum.junta_size),
        }
        if name not in self.found:
            self.found[name] = self._costly(name) if name in COSTLY else methods[name]()
        return self.found[name]

    def _costly(self, name: str, share: float = 1) -> Found:
        methods = CostlyMethods(
            self.function, self.settings, self._composition, lambda cheaper: self.own(cheaper).interval
        )
        return Found(*methods.find(name, Meter(self._budget.measure_work).share(share)))

    @cached_property
    def _composition(self) -> Composition | None:
        return composition_of(self._cone, self._budget)

    @cached_property
    def _spectrum(self) -> Spectrum:
        return spectrum_of(self.function, self.settings)

    def _proved(self, quantity: Quantity) -> Found:
        """A number from 0 to the inputs read. What was sampled proves nothing."""
        inputs = len(self._cone.inputs)
        if quantity.method not in ("exact", "bounded"):
            return Found(0, inputs)
        if isinstance(quantity.low, int):
            return Found(quantity.low, int(quantity.high))
        if quantity.fraction is not None:
            return Found(quantity.fraction, quantity.fraction)
        return Found(Fraction(quantity.low) * (1 - _ROUNDING), Fraction(quantity.high) * (1 + _ROUNDING))

    def _depth(self) -> Found:
        depth = self._proved(decision_tree_depth(self.function, budget=self._budget))
        return depth._replace(witness=partial(explain_depth, self.function, budget=self._budget))

    def _pointwise(self, measure: Pointwise, values: Sequence[int] = (0, 1)) -> Found:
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
        return Found(sides[value].low, high, witness)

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

    def _tree_size(self) -> Found:
        low, high, tree = self._trees.least(for_average=False)
        kind = class_of(self.function)
        if kind and kind.tree and kind.tree.leaves < min(high, MOST_LEAVES_COUNTED):
            circuit = self.function.as_circuit()
            assert circuit
            return Found(low, kind.tree.leaves, lambda: circuit)
        return Found(low, high, tree and partial(self._circuit, tree))

    def _average_depth(self) -> Found:
        low, high, tree = self._trees.least(for_average=True)
        if low < high and self._spectrum.method == "exact":
            if self._composition:
                influences = [Fraction(self._proved(self._spectrum.influences[name]).low) for name in self._cone.inputs]
                low = least_average_depth(self._composition, influences, self._budget.measure_work)
            if self._spectrum.is_unate:
                low = max(low, self.own("total_influence").low ** 2)  # O'Donnell and Servedio
        if low < high:
            low = max(low, 2 - Fraction(2, 1 << int(self.own("depth").low)))  # from a longest path alone
        return Found(Fraction(low), Fraction(high), tree and partial(self._circuit, tree))

    def _circuit(self, tree: Callable[[], Tree]) -> Circuit:
        f = self.function
        return circuit_of_trees(f.inputs, {f.outputs[0]: tree().renamed(self._cone.positions.tolist())})

    def _approximate_degree(self) -> Found:
        if not self._epsilon:
            return self.own("degree")
        if len(self._cone.inputs) > _FEW_INPUTS and self._least_by_weight == self.own("degree").high:
            return Found(self._least_by_weight, self._least_by_weight, self._approximant)
        known = self._degree_search
        low = known.low if known.low == known.high else max(known.low, self._least_by_weight)
        return Found(low, known.high, self._approximant)

    @cached_property
    def _least_by_weight(self) -> MeasureValue:
        """The ±1 values are missed by at most 2ε, so no more than its square lies above the approximate degree."""
        return self._proved(self._spectrum.concentration_degree(4 * self._epsilon**2)).low

    @cached_property
    def _degree_search(self) -> DegreeBounds:
        return approximate_degree(self._cone, self._composition, self._epsilon, self._budget)

    def _approximant(self) -> Approximant | None:
        known = self._degree_search
        if known.gate is None or known.polynomial is None:
            return None
        outer, children = known.gate
        inputs = tuple(self._cone.inputs[child - 1] for child in children)
        negated = tuple(compress(inputs, outer.negated)) if isinstance(outer, Symmetric) else None
        values, dual = _fractions(known.polynomial), _fractions(known.dual)
        return Approximant(inputs, negated, known.high, values, known.low, dual, self._epsilon)


def _fractions(verdict: DegreeVerdict | None) -> tuple[Fraction, ...]:
    return () if verdict is None else tuple(Fraction(each, verdict.denominator) for each in verdict.numerators)
