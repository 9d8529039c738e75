"""Finds the function that meets a condition and is best by an objective, and says whether that is proved."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, Literal

import numpy as np

from ..base.arguments import whole_number
from ..base.budget import DEFAULT_BUDGET, Budget, as_budget
from ..base.errors import ArgumentError
from ..base.lookup import look_up
from ..base.meter import Meter, TooCostly
from ..base.stopping import Interruptible, long_job, unhurried, until_stopped
from ..engine.seeds import stream_key
from ..functions.protocol import TruthTable
from ..restriction.remote import checked_executor
from .contest import Contest, Problem, Shortlist
from .criteria import Criterion, Programmed, Stated, read
from .enumeration import FunctionKind, FunctionStream, all_functions, can_list, checked_kind, size_of
from .formulas import MeasureCall, Operation, conjuncts, parse_formula
from .measures import MEASURES, Invariance, of_one
from .solving import RowSolver, has_encoding, suits_solver
from .tables import Equivalence, TruthTables, require_few_inputs
from .walks import walk
from .words import words_per_table

Asked = str | Callable[[TruthTables], Any] | None
SearchMethod = Literal["exhaustive", "solver", "local"]
METHODS = ("exhaustive", "solver", "local")

_EXHAUSTIVE_WORK = 5 * 10**10
_SOLVER_WORK = 6 * 10**10
_PARTIAL_SOLVER_WORK = 10**10  # where it knows only some of the problem, and must go through the functions that fit
_LOCAL_WORK = 4 * 10**9
_SEEDS_WORK = 10**8
_UNLIMITED = 1 << 62
_WORK_PER_CLASS = 500
_SEED_INPUTS = 4


@dataclass(frozen=True)
class SearchResult(Interruptible):
    """What `search` found.

    Attributes
    ----------
    function : TruthTable or None
        It meets the condition. None if no such function was found.
    value : int, float or None
        The objective on that function.
    is_proved : bool
        Whether it is proved that no function is better or, if there is none, that none meets the condition.
        With no objective, a function is its own proof.
    method : {"exhaustive", "solver", "local"}
        The method that gave the proof, or else the last one that ran.
    measures : mapping
        Each measure that the formulas name, as the ordinary code for one function finds it.

    Examples
    --------
    >>> print(lmn.search(4, where="degree == 2", maximize="sensitivity").statement)
    Proved best, by trying every function.
    """

    function: TruthTable | None
    value: int | float | None
    is_proved: bool
    method: SearchMethod
    measures: Mapping[str, bool | int | float]

    @property
    def statement(self) -> str:
        """A sentence that says what is proved."""
        means = "by trying every function" if self.method == "exhaustive" else "by a SAT solver and known inequalities"
        if self.function is None:
            return f"There is no such function: proved {means}." if self.is_proved else _NONE_FOUND
        if self.value is None:
            return "This function meets the condition."
        return f"Proved best, {means}." if self.is_proved else "The best found. It is not proved that none is better."

    def __repr__(self) -> str:
        value = "" if self.value is None else f" Value {self.value:.6g}."
        return f"<SearchResult:{value} {self.statement}>"


_NONE_FOUND = "No such function was found. It is not proved that there is none."


@long_job
def search(
    n: int,
    where: Asked = None,
    *,
    maximize: Asked = None,
    minimize: Asked = None,
    kind: FunctionKind | None = None,
    method: SearchMethod | None = None,
    seed: int = 0,
    budget: Budget = DEFAULT_BUDGET,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> SearchResult:
    """Find a function of n inputs that meets a condition, and the best one if there is an objective.

    It tries every function where they are few enough, asks a SAT solver where the measures have an encoding, and
    otherwise climbs from random starts. At a time limit it gives its best so far.

    Parameters
    ----------
    n : int
        The number of inputs, at most 16. A function need not depend on them all.
    where : str or callable, optional
        A condition on the measures of `TruthTables`, such as "degree <= 3 and junta_size == n", which is decided
        exactly. Or a function that takes a `TruthTables` and gives a Boolean for each.
    maximize, minimize : str or callable, optional
        The objective, in the same way. A function on which it is undefined is left out. A callable must judge each
        function by itself, and its floats are compared as they are.
    kind : {"monotone", "symmetric", "threshold"}, optional
        Only functions of this kind.
    method : {"exhaustive", "solver", "local"}, optional
        Use just this method. An exhaustive search then has no budget.
    seed : int
        Fixes the local search.
    budget : Budget
        Its `effort` scales the work of each method.
    executor : concurrent.futures.Executor, optional
        Runs the chunks of an exhaustive search.
    progress : callable, optional
        An exhaustive search calls it with the number of chunks that are finished, and their number in all.

    Returns
    -------
    SearchResult

    Raises
    ------
    ArgumentError
        If a formula cannot be read, or the method does not suit it.

    Examples
    --------
    >>> found = lmn.search(6, where="degree <= 3", maximize="sensitivity")
    >>> found.value, found.is_proved
    (6, True)
    >>> lmn.search(4, where="depth > degree**2").statement
    'There is no such function: proved by trying every function.'
    """
    problem = _problem(whole_number("n", n), where, maximize, minimize, checked_kind(kind))
    if method is not None:
        look_up(method, dict.fromkeys(METHODS), "method")
    if method == "solver" and not suits_solver(problem):
        raise ArgumentError("the solver has no encoding for this problem; leave the choice of method to the search")
    if progress is not None and not callable(progress):
        raise ArgumentError("progress must be a function")
    run = _Run(Contest(problem), as_budget(budget), stream_key(seed, "search"), checked_executor(executor), progress)
    is_proved = False
    with until_stopped():
        is_proved = run.by_any_method(method)
    with unhurried():
        return _result(run.contest, is_proved, run.method, is_minimum=minimize is not None)


def _problem(inputs: int, where: Asked, maximize: Asked, minimize: Asked, kind: str) -> Problem:
    require_few_inputs(inputs)
    if maximize is not None and minimize is not None:
        raise ArgumentError("a search has one objective; give maximize or minimize, and not both")
    if where is None and maximize is None and minimize is None:
        raise ArgumentError("a search needs a condition (where), an objective (maximize or minimize), or both")
    if not all(each is None or isinstance(each, str) or callable(each) for each in (where, maximize, minimize)):
        raise ArgumentError("a condition or an objective must be text, or a function of a TruthTables")
    conditions: list[Criterion] = []
    if isinstance(where, str):
        parts = conjuncts(parse_formula(where, inputs, is_condition=True))
        if kind == "any" and MeasureCall("is_monotone") in parts:
            kind = "monotone"
        conditions = sorted(map(Stated, parts), key=lambda each: each.work(inputs))
    elif where is not None:
        conditions = [Programmed(where, is_condition=True)]
    goal, sign = (maximize, 1) if minimize is None else (minimize, -1)
    objective: Criterion | None = None
    if isinstance(goal, str):
        formula = parse_formula(goal, inputs, is_condition=False)
        objective = Stated(formula if sign > 0 else Operation("-", (Fraction(0), formula)))
    elif goal is not None:
        objective = Programmed(goal, is_condition=False, sign=sign)
    problem = Problem(inputs, kind, tuple(conditions), objective)
    for each in problem.criteria:
        if isinstance(each, Programmed):
            each.ends(_padded(all_functions(min(inputs, 1)), inputs))  # which shows what it reads
    return problem


@dataclass
class _Run:
    contest: Contest
    budget: Budget
    key: int
    executor: Executor | None
    progress: Callable[[int, int], None] | None
    method: SearchMethod = "exhaustive"

    def by_any_method(self, only: SearchMethod | None) -> bool:
        """Says whether one of them proved the outcome."""
        assumed = self.contest.problem.invariance
        is_proved = self._try_methods(only)
        if is_proved and self.contest.problem.invariance < assumed:  # a user's function read more than at first
            return self.contest.is_over or self.by_any_method(only)
        return is_proved

    def _try_methods(self, only: SearchMethod | None) -> bool:
        problem = self.contest.problem
        is_encoded = all(map(has_encoding, problem.criteria))
        if only == "exhaustive":
            return self._exhaust(Meter(_UNLIMITED))
        if only is None and _listing_work(problem) <= self.budget.scaled(_EXHAUSTIVE_WORK):
            with suppress(TooCostly):
                return self._exhaust(self._meter(_EXHAUSTIVE_WORK))
        if only is None:
            self.method = "local"
            _offer_seeds(self.contest, self.budget.scaled(_SEEDS_WORK))
        if only != "local" and suits_solver(problem) and not self.contest.is_over:
            self.method = "solver"
            with suppress(TooCostly):
                if RowSolver(self.contest).run(self._meter(_SOLVER_WORK if is_encoded else _PARTIAL_SOLVER_WORK)):
                    return True
        if only != "solver" and not self.contest.is_over:
            self.method = "local"
            with suppress(TooCostly):
                walk(self.contest, self.key, self._meter(_LOCAL_WORK))
        return False

    def _meter(self, work: int) -> Meter:
        return Meter(self.budget.scaled(work))

    def _exhaust(self, meter: Meter) -> bool:
        problem = self.contest.problem
        up_to = _equivalence(problem)
        adds_negations = up_to == "npn" and problem.invariance < Invariance.NEGATING_OUTPUT
        stream = FunctionStream(problem.inputs, up_to, kind=problem.kind)  # type: ignore[arg-type]
        task = partial(_shortlist, problem, adds_negations, meter.left)
        results: Any = stream.map(task, executor=self.executor, progress=self.progress)
        with closing(results):
            for shortlist in results:
                self.contest.admit(shortlist)
                if self.contest.is_over:
                    break
                meter.spend(shortlist.work)
        return True


def _shortlist(problem: Problem, adds_negations: bool, most_work: int, fs: TruthTables) -> Shortlist:
    if adds_negations:
        fs = TruthTables.of_words(np.concatenate([fs.words, ~fs.words]), fs.input_count)
    return problem.shortlist(fs, most_work)


def _equivalence(problem: Problem) -> Equivalence | None:
    """The coarsest whose classes the problem cannot tell apart, but perhaps for negating the output."""
    if problem.invariance == Invariance.NONE or problem.kind == "symmetric":
        return None
    return "permutation" if problem.invariance == Invariance.PERMUTING or problem.kind == "monotone" else "npn"


def _listing_work(problem: Problem) -> float:
    """That of listing the functions and applying the first criterion, which may leave few for the others."""
    up_to = _equivalence(problem)
    if not can_list(problem.inputs, problem.kind, up_to):
        return math.inf
    listing = _WORK_PER_CLASS if up_to else 10 * words_per_table(problem.inputs)
    return size_of(problem.inputs, problem.kind, up_to).least * (listing + problem.criteria[0].work(problem.inputs))


def _padded(fs: TruthTables, inputs: int) -> TruthTables:
    return TruthTables.of_words(np.tile(fs.words, words_per_table(inputs)), inputs)


def _offer_seeds(contest: Contest, work: int) -> None:
    """Functions of a few inputs, and symmetric ones, are often extreme and are hard to stumble on."""
    problem = contest.problem
    kind: Any = problem.kind
    affordable = max(work // problem.work, 1)
    if kind != "symmetric":
        few = all_functions(min(problem.inputs, _SEED_INPUTS), _equivalence(problem) or "permutation", kind=kind)
        contest.offer(_padded(few[:: -math.ceil(len(few) / affordable)][::-1], problem.inputs), Meter(_UNLIMITED))
    if kind == "any" and 2 << problem.inputs <= affordable:
        for chunk in FunctionStream(problem.inputs, kind="symmetric"):
            contest.offer(chunk, Meter(_UNLIMITED))


def _result(contest: Contest, is_exhausted: bool, method: SearchMethod, is_minimum: bool) -> SearchResult:
    is_proved = contest.is_over or (is_exhausted and contest.is_decided)
    if contest.leader is None:
        return SearchResult(None, None, is_proved, method, {})
    readings = dict.fromkeys(reading for each in contest.problem.criteria for reading in each.readings)
    measures = {str(reading): _checked_again(reading, contest.leader) for reading in readings}
    value = None
    if contest.problem.objective:
        exact = -contest.value if is_minimum else contest.value
        number = exact.ends()[0] if exact.fraction is None else exact.fraction
        value = int(number) if number.denominator == 1 else float(number)
    return SearchResult(contest.leader[0], value, is_proved, method, measures)


def _checked_again(reading: MeasureCall, leader: TruthTables) -> Any:
    """The measure in bulk, which the code for one function must confirm."""
    value = read(reading, leader).item()
    ordinary = of_one(reading.name, leader[0], *reading.arguments)
    ordinary = ordinary if reading.entry is None else ordinary[reading.entry]
    exactness = MEASURES[reading.name].exactness
    error = 2 * exactness.error if exactness else 0
    if ordinary is not None:
        low, high = getattr(ordinary, "low", ordinary), getattr(ordinary, "high", ordinary)
        if not low - error <= value <= high + error:
            raise AssertionError(f"{reading} of {leader[0].to_int():#x} is {value} in bulk, and {ordinary} alone")
    return value
