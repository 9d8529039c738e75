"""The query measures of one function, each from its own method and then narrowed by the others."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from ..base.arguments import exact_number
from ..base.budget import DEFAULT_BUDGET, Budget, as_budget
from ..base.display import Displayed
from ..base.errors import ArgumentError
from ..base.ladder import within_time
from ..base.quantity import DEFAULT_CONFIDENCE, Quantity
from ..base.stopping import Interruptible, long_job, unhurried, until_stopped
from ..base.text import counted, quoted
from ..functions.protocol import Function
from ..functions.settings import Settings
from .methods import Found, MeasureMethods, Witness
from .relations import SYMBOLS, USUAL_EPSILON, inequalities
from .statements import Relation, quantity_of, relation_of, statement_of

Answer = TypeVar("Answer")


class Complexity(Interruptible, Displayed):
    """The query measures of a Boolean function. `complexity` returns one.

    Each is a `Quantity`, computed on first use: exact where the budget suffices, and otherwise a proved interval.

    Attributes
    ----------
    function : Function
    settings : Settings
    epsilon : Fraction
        The error that the approximate degree allows.

    Examples
    --------
    >>> c = lmn.complexity(lmn.parse("input x[101]  output f = MAJ(x)"))
    >>> print(c.sensitivity, c.depth)
    51 101
    """

    def __init__(self, f: Function, settings: Settings, epsilon: Fraction = USUAL_EPSILON) -> None:
        self.function = f
        self.settings = settings
        self.epsilon = epsilon
        self._methods = MeasureMethods(f, settings, epsilon)
        self._at_rung = {settings.budget: self._methods}

    @property
    def sensitivity(self) -> Quantity:
        """The most inputs that each change the value when flipped, at any one point."""
        return self._measure("sensitivity")

    @property
    def sensitivity_0(self) -> Quantity:
        """The same over the points where the function is false, and 0 if there are none."""
        return self._measure("sensitivity_0")

    @property
    def sensitivity_1(self) -> Quantity:
        """The same over the points where the function is true, and 0 if there are none."""
        return self._measure("sensitivity_1")

    @property
    @long_job
    def spectral_sensitivity(self) -> Quantity:
        """The largest eigenvalue of the graph of the cube's edges on which the function changes."""
        return self._measure("spectral_square").sqrt()

    @property
    def block_sensitivity(self) -> Quantity:
        """The most disjoint sets of inputs that each change the value when flipped, at any one point."""
        return self._measure("block_sensitivity")

    @property
    def fractional_block_sensitivity(self) -> Quantity:
        """The most weight on such sets, which may overlap, with at most 1 on each input."""
        return self._measure("fractional_block_sensitivity")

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
    def randomized_depth(self) -> Quantity:
        """The fewest inputs that a random, always correct tree is expected to ask, at its worst point."""
        return self._measure("randomized_depth")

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
        """The least degree of a real polynomial that is everywhere within `epsilon` of the function's 0/1 values."""
        return self._measure("approximate_degree")

    @property
    def threshold_degree(self) -> Quantity:
        """The least degree of a real polynomial that is positive where the function is true, and negative elsewhere."""
        return self._measure("threshold_degree")

    @property
    @long_job
    def relations(self) -> tuple[Relation, ...]:
        """The known inequalities among the measures, in this function's numbers. They rest on what `compacted` has."""
        intervals = self._in_time(MeasureMethods.all_intervals)
        return tuple(relation_of(each, intervals) for each in inequalities(self.epsilon))

    @long_job
    def witness(self, measure: str) -> Witness | None:
        """The evidence for a measure, as far as its own method took it. See also `narrowed_by`.

        Parameters
        ----------
        measure : str
            The name of a member, such as "block_sensitivity".

        Returns
        -------
        HardInput, Circuit, Approximant, DepthReason or None
            A `HardInput` for s, bs and the certificates, a decision tree for `tree_size` and `average_depth`,
            an `Approximant` for `approximate_degree`, and a `DepthReason` for `depth`. It is None for the other
            measures, and where none was found.

        Raises
        ------
        LimitError
            If the tree has too many different subtrees to build.
        """
        make = self._in_time(lambda methods: methods.own(_checked(measure)).witness)
        return make and make()

    @long_job
    def narrowed_by(self, measure: str) -> tuple[str | None, str | None]:
        """The relations that give a measure's lower and upper end. Each is None where its own method does."""
        below, above = self._in_time(lambda methods: methods.narrowed_by(_checked(measure)))
        return below and statement_of(below), above and statement_of(above)

    @long_job
    def compacted(self, *measures: str) -> Complexity:
        """A copy with these measures computed, and without the tables behind them. Its witnesses are found anew.

        With none named, it has them all. Spectral sensitivity, fractional block sensitivity, threshold degree and
        randomised depth then get only a fiftieth of their work, unless they have been asked for already.
        """

        def witness(name: str) -> Witness | None:
            return Complexity(copy.function, copy.settings, copy.epsilon).witness(name)

        def computed(methods: MeasureMethods) -> dict[str, Found]:
            for name in map(_checked, measures):
                methods.interval(name)
            return methods.found if measures else {name: methods.glance(name) for name in SYMBOLS}

        copy = Complexity(self.function, self.settings, self.epsilon)
        found = self._in_time(computed)
        for name, each in found.items():
            copy._methods.found[name] = each._replace(witness=each.witness and partial(witness, name))
        return copy

    def __repr__(self) -> str:
        return f"<Complexity of {quoted(self.function.outputs[0])}, {counted(len(self.function.inputs), 'input')}>"

    def __copy__(self) -> Complexity:
        """It shares what has been computed, which a pickle leaves behind."""
        copy = object.__new__(Complexity)
        vars(copy).update(vars(self))
        return copy

    def __reduce__(self) -> tuple[type[Complexity], tuple[Function, Settings, Fraction]]:
        return Complexity, (self.function, self.settings, self.epsilon)

    @long_job
    def _measure(self, name: str) -> Quantity:
        return quantity_of(name, self._in_time(lambda methods: methods.interval(name)))

    def _in_time(self, ask: Callable[[MeasureMethods], Answer]) -> Answer:
        """After a stop, the answer rests on each measure at the greatest effort for which there was time."""

        def ask_at(rung: Budget) -> Answer:
            if rung not in self._at_rung:
                self._at_rung[rung] = MeasureMethods(self.function, replace(self.settings, budget=rung), self.epsilon)
            return ask(self._at_rung[rung])

        with until_stopped() as stop:
            answer = within_time(ask_at, self.settings.budget)
        if not stop.interrupted:
            return answer
        so_far = self._methods.without_work()
        for rung in sorted(self._at_rung, key=lambda rung: rung.effort):
            so_far.found |= self._at_rung[rung].glances | self._at_rung[rung].found
        with unhurried():
            return ask(so_far)


def complexity(
    f: Function, *, epsilon: float | Fraction = USUAL_EPSILON, seed: int = 0, budget: Budget | int = DEFAULT_BUDGET
) -> Complexity:
    """The sensitivities, certificates, best decision trees and degrees of a function with one output.

    Parameters
    ----------
    f : Function
        A Boolean function.
    epsilon : float or Fraction
        The error that the approximate degree allows, from 0 to below 1/2.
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
    settings = Settings.checked(seed, DEFAULT_CONFIDENCE, as_budget(budget, "measure_work"))
    return Complexity(f, settings, checked_epsilon(epsilon))


def checked_epsilon(epsilon: object) -> Fraction:
    exact = exact_number("epsilon", epsilon)
    if not 0 <= exact < Fraction(1, 2):
        raise ArgumentError(
            f"epsilon must be at least 0 and below 1/2, which a constant attains; not {reprlib.repr(epsilon)}"
        )
    return Fraction(exact)


def _checked(measure: object) -> str:
    """The name under which the methods know a member."""
    names = {name: name for name in SYMBOLS if hasattr(Complexity, name)} | {"spectral_sensitivity": "spectral_square"}
    if not isinstance(measure, str) or measure not in names:
        raise ArgumentError(f"measure must be one of {', '.join(names)}; not {quoted(str(measure))}")
    return names[measure]
