"""A theorem with its hypotheses, and the one place where it becomes a `Bound`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from ..base.quantity import Quantity
from ..base.stopping import until_stopped
from ..functions.protocol import Function, class_of
from ..functions.settings import Settings
from ..network.and_or import LayeredForm
from ..network.structure import CircuitClass, unmet
from .bounds import Bound, Check, kept_positive


class _HasSettings(Protocol):
    @property
    def settings(self) -> Settings: ...


Subject = TypeVar("Subject", bound=_HasSettings)


@dataclass(frozen=True)
class Claim:
    """What a theorem says of one subject. Without a formula, `reason` names the hypothesis that fails."""

    reason: str
    formula: Callable[[int], float | None] | None = None  # it gives None at a depth or level that it does not cover
    fitted_constant: Quantity | None = None

    def at(self, point: int) -> float | None:
        value = None if self.formula is None else self.formula(point)
        return kept_positive(value) if value else value


@dataclass(frozen=True)
class Theorem(Generic[Subject]):
    name: str
    statement: str
    hypotheses: Callable[[Subject], Claim]  # all but the one on the distribution
    holds_under_bias: bool = False

    def claim(self, subject: Subject) -> Claim:
        if not subject.settings.distribution.is_uniform and not self.holds_under_bias:
            return Claim("it is about uniform inputs, and these are biased")
        return self.hypotheses(subject)

    def bound(
        self, subject: Subject, points: Iterable[int], measure: Callable[[int], Quantity], trivial: float = 1.0
    ) -> Bound:
        """The claim at each of `points` that it covers, beside what `measure` gives there."""
        claim = self.claim(subject)
        checks = []
        for point in points:
            value = claim.at(point)
            if value is not None:
                checks.append(Check(point, measure(point), value, trivial))
        applies = claim.formula is not None
        return Bound(self.name, self.statement, applies, claim.reason, tuple(checks), claim.fitted_constant)


# Hypotheses on the circuit that several theorems share. Each takes what follows if it is met.


def for_width(f: Function, formula: Callable[[int, int], float]) -> Claim:
    """`formula` takes the width, and the depth or the level."""
    kind = class_of(f)
    if kind is None or kind.width is None:
        return Claim(unmet("a DNF or a CNF", kind))
    width = kind.width
    return Claim(f"{_as_normal_form(kind)} of width w = {width:,}", lambda point: formula(width, point))


def for_tree(f: Function, symbol: str, formula: Callable[[int, int], float]) -> Claim:
    """`formula` takes the tree's depth, which the statement calls `symbol`, and the depth or the level."""
    kind = class_of(f)
    if kind is None or kind.tree is None:
        return Claim(unmet("a decision tree", kind))
    depth = kind.tree.depth
    return Claim(f"a decision tree of depth {symbol} = {depth:,}", lambda point: formula(depth, point))


def for_layers(f: Function, claim: Callable[[LayeredForm, str], Claim]) -> Claim:
    """`claim` takes the layered form and its description."""
    circuit = f.as_circuit()
    with until_stopped(overtime=True) as stop:
        form = None if circuit is None else circuit.layered_form
    if stop.interrupted:
        return Claim("it needs the circuit's size in layers, which there was no time to count")
    if form is not None:
        sizes = f"depth d = {form.depth:,}, size s = {form.size:,} and bottom fan-in w = {form.bottom_fan_in:,}"
        return claim(form, f"in layers, {sizes}")
    kind = class_of(f)
    if kind and kind.layers:
        return Claim("it needs the circuit's size in layers, and its trees have too many leaves to count")
    return Claim(unmet("an AND/OR circuit", kind))


def _as_normal_form(kind: CircuitClass) -> str:
    return "a decision tree, and so a DNF," if kind.tree else f"a {kind.name}"
