"""The least depth of any decision tree for a function."""

from collections.abc import Callable
from dataclasses import replace

from ..base.budget import DEFAULT_BUDGET, Budget, as_budget, effort_advice
from ..base.caching import cached_property
from ..base.ladder import within_time
from ..base.meter import Meter
from ..base.quantity import Quantity
from ..base.stopping import long_job, until_stopped
from ..engine.cones import Cone, NetlistCone, TableCone
from ..fourier.parts.base import Part
from ..fourier.parts.decomposition import Decomposer
from ..fourier.parts.diagram import DiagramPart
from ..functions.protocol import Function, class_of, cone_of
from ..functions.settings import Settings
from ..structure.sat import find_row
from .adversary import HardRow, deepest_subcube, hardest_row
from .diagram_search import DiagramSearch
from .search import DEEPEST_SEARCHED, Bounds, DepthSearch, Known, kernel_depth
from .tree_rules import MOST_TABLE_INPUTS

_INSTANT_INPUTS = 12  # the kernel settles such a table in about the time that a search takes to set up
_INSTANT_OPERANDS = 1000  # and likewise such a circuit, if it has no more than these
_WORK_PER_DIAGRAM_NODE = 400
_WORK_PER_TABLE_ROW = 8  # of its transform
_WORK_PER_SUBCUBE_INPUT = 2  # with room for the tree, which is searched again as it is written out
_ROWS_PER_WORK = 64
_LEAST_ADVISED_WORK = 10**9
_GLANCE_WORK = 2 * 10**7
_SAT_SHARE = 1 / 3
_PART_SHARE = 1 / 2
_HARD_ROW_SHARE = 0.08
_LEAST_HARD_ROW_WORK = 8 * 10**7  # of a small budget it gets more, since it proves the most for its work
SUBCUBE_SHARE = 1 / 10


@long_job
def decision_tree_depth(f: Function, *, budget: Budget | int = DEFAULT_BUDGET) -> Quantity:
    """The least depth of any decision tree for a function with one output.

    Parameters
    ----------
    f : Function
        A Boolean function.
    budget : Budget or int
        A number stands for `Budget(depth_work=...)`.

    Returns
    -------
    Quantity
        Exact where the budget suffices, and otherwise a proved interval.

    Examples
    --------
    >>> f = lmn.parse("input x[30]  output f = OR(x[i] & x[i+1] for i in range(29))")
    >>> print(lmn.decision_tree_depth(f))
    30
    """
    budget, cone = as_budget(budget, "depth_work"), cone_of(f)
    is_plain = isinstance(cone, TableCone) or (isinstance(cone, NetlistCone) and cone.size <= _INSTANT_OPERANDS)
    if is_plain and len(cone.inputs) <= _INSTANT_INPUTS:
        low, high = cone.solver().depth(budget.depth_work)
        if low == high:
            return Quantity.exact(low)
    known = Known(0, len(cone.inputs))

    def depth_at(rung: Budget) -> Quantity:
        if not known.is_open:
            return Quantity.exact(known.low)
        finder = DepthFinder(f, rung)
        try:
            return finder.depth()
        finally:  # what a stop cuts short has still proved its bounds
            known.tighten(finder.known.low, finder.known.high)

    with until_stopped() as stop:
        depth = within_time(depth_at, budget)
    return Quantity.proved(known.low, known.high) if stop.interrupted else depth


def searched_depth(f: Function, budget: Budget) -> Quantity:
    """What the work of one trial proves, with no large diagram."""
    finder = DepthFinder(f, replace(budget, depth_work=budget.trial_work))
    finder.search_gates()
    return Quantity.proved(finder.known.low, finder.known.high)


class DepthFinder:
    """One method after another narrows what is `known`, and all of them spend from one meter."""

    def __init__(self, f: Function, budget: Budget, find_part: Callable[[], Part | None] | None = None) -> None:
        """`find_part` gives the table or the diagram of the function's spectrum, where another job pays for that."""
        self._f = f
        self._budget = budget
        self._find_part = find_part
        self.cone = cone_of(f)
        self.meter = Meter(budget.depth_work)
        self.known = Known(0, len(self.cone.inputs))

    def depth(self) -> Quantity:
        for method in (self.search_gates, self._use_degree, self._use_hard_row, self._search_further):
            if self.known.is_open:
                method()
        return Quantity.proved(self.known.low, self.known.high)

    def glance_at_diagram(self) -> None:
        """For a diagram that is at hand. Where the depth is the degree, as it mostly is, this soon finds a tree."""
        if isinstance(self.part, DiagramPart):
            search = DiagramSearch(self._budget, Meter(self._budget.scaled(_GLANCE_WORK), self.meter))
            found = search.narrowed(self.cone, self.part, Bounds(self.part.degree, self.known.high))
            assert found is not None  # only a table may have too many nodes
            self.known.tighten(*found)

    def depth_if_shallow(self) -> Quantity:
        """For a function with no table or diagram. No search finds a tree as deep as a hard row often proves."""
        self.known.tighten(0, int(written_depth(self._f).high))
        self._use_hard_row()
        return self.depth() if self.known.low <= DEEPEST_SEARCHED else Quantity.proved(self.known.low, self.known.high)

    def search_gates(self) -> None:
        """By the kernel of the trials, mostly."""
        cone, known = self.cone, self.known
        known.tighten(*kernel_depth(cone, self.meter))
        if not known.is_open:
            return
        known.tighten(0, int(written_depth(self._f).high))
        if known.low == 0 and cone.subcircuit is not None:
            verdict = find_row(cone.subcircuit, not cone.first_value(), self.meter.share(_SAT_SHARE))
            if verdict.row is not None:
                known.low = 1
            elif verdict.is_settled:
                known.high = 0
        if known.low < known.high <= DEEPEST_SEARCHED and len(cone.inputs) > self._budget.table_inputs:
            DepthSearch(self.meter).narrow(cone, known)  # a wide, shallow tree may have a huge diagram

    @cached_property
    def part(self) -> Part | None:
        """The table or the diagram of the function's spectrum, as far as the work for its depth pays for it."""
        if self._find_part:
            return self._find_part()
        budget = self._budget
        work = self.meter.share(_PART_SHARE).left
        nodes = min(budget.diagram_nodes, work // _WORK_PER_DIAGRAM_NODE)
        within = replace(
            budget,
            table_inputs=min(budget.table_inputs, (work // _WORK_PER_TABLE_ROW // 2).bit_length()),
            structured_inputs=budget.structured_inputs if nodes else 0,
            diagram_nodes=nodes,
        )
        part = Decomposer(Settings(budget=within)).exact_part(self.cone)
        if part is not None and part.source == "table":
            self.meter.charge(_WORK_PER_TABLE_ROW << part.inputs)
        else:
            self.meter.charge(_WORK_PER_DIAGRAM_NODE * (nodes if part is None else part.nodes))
        return part

    @cached_property
    def hard_row(self) -> HardRow | None:
        work = max(round(_HARD_ROW_SHARE * self.meter.cap), self._budget.scaled(_LEAST_HARD_ROW_WORK))
        return hardest_row(self.cone, lambda: self.part, Meter(work, self.meter), self._budget)

    def _use_degree(self) -> None:
        if self.part is not None:
            self.known.tighten(self.part.degree, self.known.high if self.part.degree else 0)

    def _use_hard_row(self) -> None:
        if self.hard_row is not None:
            self.known.tighten(self.hard_row.depth, self.known.high)

    def _search_further(self) -> None:
        cone, known = self.cone, self.known
        if self.part is not None:
            search = DiagramSearch(self._budget, self.meter)
            found = search.narrowed(cone, self.part, Bounds(known.low, known.high), progress=known)
            if found is not None:
                known.tighten(*found)
                return
        elif self.hard_row is not None:  # with a part, its degree is the better bound
            subcube = deepest_subcube(cone, self.hard_row.point, known.low, self.meter.share(SUBCUBE_SHARE))
            known.tighten(subcube.depth, known.high)
        self.known = Known(known.low, known.high)  # without the tests of an earlier search
        DepthSearch(self.meter).narrow(cone, self.known)


def depth_advice(cone: Cone, budget: Budget) -> str:
    """Which effort to try for a depth that is left open. It is a sure one if the kernel can search all subcubes."""
    inputs = len(cone.inputs)
    if inputs > min(MOST_TABLE_INPUTS, cone.allowance.table_inputs) or not budget.depth_work:
        return effort_advice(budget)
    work = _WORK_PER_SUBCUBE_INPUT * inputs * 3**inputs + (cone.work_per_lane << inputs) // _ROWS_PER_WORK
    return effort_advice(budget, max(work, _LEAST_ADVISED_WORK) / budget.depth_work)


def written_depth(f: Function) -> Quantity:
    """What takes no search: the depth is at most that of a written tree, and at most the inputs read."""
    kind = class_of(f)
    inputs = len(cone_of(f).inputs)
    return Quantity.proved(0, min(kind.tree.depth, inputs) if kind and kind.tree else inputs)
