"""Narrows a depth on the decision diagram that a spectrum is computed from, with the composition rule for its parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.budget import Budget
from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine import DiagramSolver
from ..engine.cones import Cone, NetlistCone
from ..engine.stacks import with_large_stack
from ..fourier.parts.base import Part
from ..fourier.parts.diagram import DiagramPart
from ..structure.diagrams import find_diagram
from ..structure.diagrams.layered import Diagram
from .search import Bounds, Known, kernel_depth

_MOST_NODES = 2_000_000  # which take about 500 MB
_WORK_PER_BUILT_NODE = 100_000  # where the spectrum needed no diagram, only a small one is worth building
_LEAST_BUILT_NODES = 1 << 13
_MOST_TABULATED_INPUTS = 20
_GAP_WORTH_ALL_WORK = 4  # there is less to gain in a narrower one, and it is the hardest to close
_SEARCH_SHARE = 1 / 20


class Question(NamedTuple):
    """A variable of a diagram: an input or, if it has a part, a module."""

    positions: Sequence[int]
    part: Part | None = None


class OuterDiagram(NamedTuple):
    """A function as a diagram over questions, from the top level down. With no diagram, it is the cone's table."""

    questions: list[Question]
    diagram: Diagram | None


class Searched(NamedTuple):
    bounds: Bounds
    solver: DiagramSolver  # holds a tree for the upper bound, if the search has lowered that


class DiagramSearch:
    """Remembers the depth of each module, so that equal ones are solved once."""

    def __init__(self, budget: Budget, meter: Meter) -> None:
        self._budget = budget
        self._meter = meter
        self._node_limit = min(_MOST_NODES, budget.diagram_nodes)
        self._modules: dict[Part, Bounds] = {}

    def narrowed(
        self, cone: Cone, part: Part, known: Bounds, share: int = 1, progress: Known | None = None
    ) -> Bounds | None:
        """Bounds within those that are known, for one part in `share` of the work. None if there is no diagram.

        If the search is stopped, `progress` has what it proved until then.
        """
        outer = self.outer_of(cone, part)
        if outer is None:
            return None
        costs = self.costs_of(outer, share)
        least_costs = [cost.low for cost in costs]
        most_costs = [cost.high for cost in costs]
        if least_costs == most_costs:
            found = self.search(cone, outer, least_costs, known, share, progress)
            return None if found is None else found.bounds
        # Depth grows with each module's depth, so its two ends are those of two searches.
        cheapest = self.search(cone, outer, least_costs, known, 2 * share)
        dearest = self.search(cone, outer, most_costs, known, 2 * share)
        return None if cheapest is None or dearest is None else Bounds(cheapest.bounds.low, dearest.bounds.high)

    def outer_of(self, cone: Cone, part: Part) -> OuterDiagram | None:
        if isinstance(part, DiagramPart):
            questions = [
                Question(positions.tolist(), inner if inner.inputs > 1 else None)
                for inner, positions in part.composite.children
            ]
            return OuterDiagram(questions, part.composite.diagram)
        inputs = len(cone.inputs)
        if cone.subcircuit is not None:
            nodes = max(self._meter.cap // _WORK_PER_BUILT_NODE, _LEAST_BUILT_NODES)
            diagram = find_diagram(cone.subcircuit, self._budget, min(nodes, self._node_limit))
            if diagram is not None:
                return OuterDiagram([Question([position]) for position in diagram.variables], diagram)
            if inputs > _MOST_TABULATED_INPUTS:
                return None
        return OuterDiagram([Question([position]) for position in reversed(range(inputs))], None)

    def costs_of(self, outer: OuterDiagram, share: int = 1) -> list[Bounds]:
        """The depth of each question. The modules get equal shares of the work."""
        parts = dict.fromkeys(question.part for question in outer.questions)
        unsolved = [part for part in parts if part and part not in self._modules]
        for part in unsolved:
            self._modules[part] = self._solve_module(part, share * len(unsolved))
        return [self._modules[question.part] if question.part else Bounds(1, 1) for question in outer.questions]

    def search(
        self,
        cone: Cone,
        outer: OuterDiagram,
        costs: Sequence[int],
        known: Bounds,
        share: int = 1,
        progress: Known | None = None,
    ) -> Searched | None:
        """None if the cone's table has too many nodes."""
        solver = DiagramSolver(np.array(costs, np.int32), checkpoint)
        if outer.diagram is not None:
            solver.load_layers(outer.diagram.layers, outer.diagram.root)
        elif not solver.load_table(cone.table(), len(cone.inputs), self._node_limit):
            return None
        gap = min(known.high - known.low, _GAP_WORTH_ALL_WORK)
        work = self._meter.share(_SEARCH_SHARE * gap / (_GAP_WORTH_ALL_WORK * share)).left
        try:
            low, high = with_large_stack(lambda: solver.narrow(*known, self._node_limit, work))
        finally:
            if progress:
                progress.tighten(*solver.bounds)
        self._meter.charge(solver.work)
        return Searched(Bounds(low, high), solver)

    def _solve_module(self, part: Part, share: int) -> Bounds:
        if part.degree == part.inputs:
            return Bounds(part.inputs, part.inputs)
        cone = cone_of_module(part)
        low, high = kernel_depth(cone, self._meter.share(1 / share))
        known = Bounds(max(low, part.degree), high)
        if known.low == known.high:
            return known
        return self.narrowed(cone, part, known, share) or known


def cone_of_module(part: Part) -> Cone:
    assert part.gates is not None
    return NetlistCone.detached(part.gates)
