"""A DNF of prime implicants, none of them redundant, by the algorithm of Minato and Morreale."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ...base import limits
from ...base.errors import LimitError
from ...base.threads import checkpoint
from ...base.trampoline import Steps, run_steps
from ...engine.netlist import Netlist
from ...engine.stacks import with_large_stack
from . import MOST_VARIABLES
from .construction import attempt
from .ordering import candidate_orders

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction

_NODE_LIMITS = (1 << 16, 1 << 22)


class _Cover(NamedTuple):
    """Terms that share their endings. Each branch puts its literals, one or none, before the terms of another cover."""

    function: BCDDFunction
    terms: int
    branches: tuple[tuple[tuple[int, ...], _Cover], ...] = ()


def prime_cover(netlist: Netlist, root: int) -> list[tuple[int, ...]]:
    """The terms, as literals of the netlist's inputs."""
    limits.require_at_most(netlist.inputs, MOST_VARIABLES, "inputs of an output whose terms must be found")
    return with_large_stack(partial(_prime_cover, netlist, root))


def _prime_cover(netlist: Netlist, root: int) -> list[tuple[int, ...]]:
    from oxidd.util import DDMemoryError  # slow to import

    for node_limit in _NODE_LIMITS:
        for order in candidate_orders(netlist, root):
            function = attempt(netlist, root, order, node_limit).function
            if function is not None:
                try:
                    return list(_terms(_irredundant_cover(function, order)))
                except DDMemoryError:
                    break
    raise LimitError("the decision diagram from which this normal form would be read is too large; fix some inputs")


def _irredundant_cover(function: BCDDFunction, order: Sequence[int]) -> _Cover:
    manager = function.manager
    nothing = _Cover(manager.false(), 0)
    everything = _Cover(manager.true(), 1)
    known: dict[tuple[BCDDFunction, BCDDFunction], _Cover] = {}

    def cover(must: BCDDFunction, may: BCDDFunction) -> Steps[_Cover]:
        """Of all points of `must`, and none outside `may`."""
        if not must.satisfiable():
            return nothing
        if may.valid():
            return everything
        if (must, may) not in known:
            checkpoint()
            level = min(must.node_level() or 0, may.node_level() or 0)  # neither is a constant here
            must_true, must_false = _halves(must, level)
            may_true, may_false = _halves(may, level)
            if_true = yield cover(must_true & ~may_false, may_true)
            if_false = yield cover(must_false & ~may_true, may_false)
            left = must_true & ~if_true.function | must_false & ~if_false.function
            either = yield cover(left, may_true & may_false)
            terms = if_true.terms + if_false.terms + either.terms
            if terms > limits.PATHS:
                raise LimitError(f"this normal form has over {limits.PATHS:,} terms or clauses, which is the limit")
            covered = manager.var(level).ite(if_true.function, if_false.function) | either.function
            literal = 2 * (order[level] + 1)
            branches = ((), either), ((literal ^ 1,), if_false), ((literal,), if_true)
            known[must, may] = _Cover(covered, terms, branches)
        return known[must, may]

    return run_steps(cover(function, function))


def _halves(function: BCDDFunction, level: int) -> tuple[BCDDFunction, BCDDFunction]:
    """With the variable of this level true, and false."""
    cofactors = function.cofactors() if function.node_level() == level else None
    return cofactors or (function, function)


def _terms(whole: _Cover) -> Iterator[tuple[int, ...]]:
    pending: list[tuple[tuple[int, ...], _Cover]] = [((), whole)]
    literals = 0
    while pending:
        start, cover = pending.pop()
        if cover.terms and not cover.branches:
            literals += len(start)
            limits.require_at_most(literals, limits.OPERANDS, "literals in all terms")
            yield tuple(sorted(start))
        pending += [(start + more, branch) for more, branch in cover.branches if branch.terms]
