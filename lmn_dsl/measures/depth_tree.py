"""Writes out a decision tree that attains a proved upper bound on depth."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..base.budget import Budget
from ..base.meter import Meter, TooCostly
from ..base.threads import checkpoint
from ..base.trampoline import Steps, run_steps
from ..engine import DiagramSolver
from ..engine.cones import Cone, TableCone
from ..fourier.parts.base import Part
from .composition import Symmetric, undivided
from .diagram_search import DiagramSearch, cone_of_module
from .search import Bounds, DepthSearch, Known, kernel_depth
from .tree_rules import SharedTests, Tree, require_small_tree, symmetric_tree

TABULATED_INPUTS = 12  # from here down, equal subfunctions are recognised by their tables, and no diagram is needed
_TIDY_NODES = 200  # while a tree is small enough to read, every test is weighed for the fewest leaves
_WORK_PER_SUBFUNCTION = 50_000  # Python's own
_WORK_PER_NAME = 200
_LEAST_WORK = 10**8  # a bound from the wiring costs nothing to prove, but its tree must still be found
_UNBOUNDED = 1 << 30  # so that the search must find a tree of its own
_ONE_INPUT = Tree([(0, 0, 1)], 2)


class TreeFinder:
    """Remembers the tree of each module, so that equal ones are searched once."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._meter = Meter(max(budget.depth_work, _LEAST_WORK))
        self._diagrams = DiagramSearch(budget, self._meter)
        self._modules: dict[Part, Tree] = {}

    def tree_within(self, cone: Cone, part: Part | None, depth: int) -> Tree:
        """A tree over the cone's inputs. Raises TooCostly if none is found, and a LimitError if it is too large."""
        if depth == 0:
            return Tree([], cone.first_value())
        tree = None
        if part is not None and len(cone.inputs) > TABULATED_INPUTS:
            tree = self._by_counting(cone) if part.source == "symmetry" else self._from_diagram(cone, part, depth)
        return tree or _ShallowTreeGrower(cone, self._meter).tree_within(depth)

    def _by_counting(self, cone: Cone) -> Tree | None:
        """Every order of asking is best for a symmetric function."""
        whole = undivided(cone, self._budget)
        if whole is None or not isinstance(whole.top.outer, Symmetric):
            return None
        return symmetric_tree(whole.top.outer).renamed([child - 1 for child in whole.top.children])

    def _from_diagram(self, cone: Cone, part: Part, depth: int) -> Tree | None:
        outer = self._diagrams.outer_of(cone, part)
        if outer is None:
            return None
        costs = [bounds.high for bounds in self._diagrams.costs_of(outer)]
        found = self._diagrams.search(cone, outer, costs, Bounds(depth, _UNBOUNDED))
        if found is None or found.bounds.high > depth:
            return None
        questions = [
            self._module_tree(question.part, cost).renamed(question.positions)
            for question, cost in zip(outer.questions, costs, strict=True)
        ]
        return _composed(found.solver, questions)

    def _module_tree(self, part: Part | None, depth: int) -> Tree:
        if part is None:
            return _ONE_INPUT
        if part not in self._modules:
            self._modules[part] = self.tree_within(cone_of_module(part), part, depth)
        return self._modules[part]


def _composed(solver: DiagramSolver, questions: Sequence[Tree]) -> Tree:
    """The solver's best tree, with each of its questions answered by a tree of its own."""
    tests = SharedTests()
    grown = {0: 0, 1: 1}

    def grow(literal: int) -> Steps[int]:
        if literal not in grown:
            checkpoint()
            level, if_false, if_true = solver.first_question(literal)
            nodes = [(yield grow(if_false)), (yield grow(if_true))]
            for position, lower, upper in questions[level].tests:
                nodes.append(tests.add(position, nodes[lower], nodes[upper]))
            grown[literal] = nodes[questions[level].root]
        return grown[literal]

    return tests.tree(run_steps(grow(solver.root)))


class _Subfunction(NamedTuple):
    cone: Cone
    known: Known


class _ShallowTreeGrower:
    """At each node, asks an input whose two halves the kernel or the search proves to be shallower."""

    def __init__(self, cone: Cone, meter: Meter) -> None:
        self._cone = cone
        self._search = DepthSearch(meter)
        self._meter = meter
        self._positions = {name: position for position, name in enumerate(cone.inputs)}
        self._tests = SharedTests()
        self._grown: dict[Hashable, int] = {}

    def tree_within(self, depth: int) -> Tree:
        whole = self._subfunction(self._cone)
        if whole.known.high > depth:
            whole = _Subfunction(self._cone, Known(depth, whole.known.high))
            self._search.narrow(*whole)
        if whole.known.high > depth:
            raise TooCostly
        return self._tests.tree(run_steps(self._grow(whole)))

    def _grow(self, function: _Subfunction) -> Steps[int]:
        cone = function.cone
        if function.known.high == 0:
            return cone.first_value()
        key = cone.fingerprint, function.known.high
        if key not in self._grown:
            require_small_tree(len(self._grown))
            position, halves = self._choose_test(function)
            if_false = yield self._grow(halves[0])
            if_true = yield self._grow(halves[1])
            self._grown[key] = self._tests.add(self._positions[cone.inputs[position]], if_false, if_true)
        return self._grown[key]

    def _choose_test(self, function: _Subfunction) -> tuple[int, list[_Subfunction]]:
        cone = function.cone
        choices = []
        weigh_all = len(self._grown) < _TIDY_NODES and len(cone.inputs) <= TABULATED_INPUTS
        for position in cone.likely_tests() if function.known.test is None else [function.known.test]:
            halves: list[_Subfunction] = []
            for value in (0, 1):
                half = self._subfunction(cone.fix(position, value))
                if half.known.high >= function.known.high:
                    break
                halves.append(half)
            else:
                choices.append((position, halves))
                if not weigh_all:
                    break
        if not choices:
            raise TooCostly
        return min(choices, key=lambda choice: sum(1 << len(half.cone.inputs) for half in choice[1]))

    def _subfunction(self, cone: Cone) -> _Subfunction:
        if len(cone.inputs) > TABULATED_INPUTS:
            known = self._search.known.get(cone.fingerprint)
            if known and (known.test is not None or known.low == known.high):
                return _Subfunction(cone, known)
        elif not isinstance(cone, TableCone):
            cone = TableCone(cone.table(), cone.inputs)
        self._meter.spend(_WORK_PER_SUBFUNCTION + _WORK_PER_NAME * len(cone.inputs))
        return _Subfunction(cone, Known(*kernel_depth(cone, self._meter)))
