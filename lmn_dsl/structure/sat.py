"""Finds an input on which a circuit has a given value, or proves that there is none, with the SAT solver CaDiCaL."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..base.meter import Meter
from ..base.threads import checkpoint
from ..engine.bits import Bytes
from ..engine.evaluator import Evaluator, Opcode
from ..engine.netlist import Subcircuit
from ..engine.stacks import with_large_stack

WORK_PER_CLAUSE = 3000  # of writing it down, in Python
_CLAUSES_PER_INSTRUCTION = 4
_WORK_PER_CONFLICT = 30_000
_CONFLICT_WORK_PER_CLAUSE = 10  # a conflict takes longer in a larger formula
_CONFLICTS_BETWEEN_CHECKPOINTS = 2000
_CLAUSES_BETWEEN_CHECKPOINTS = 100_000
_WORK_BETWEEN_CHECKPOINTS = 3 * 10**8


class Verdict(NamedTuple):
    row: Bytes | None  # a value for each input of the subcircuit, or for each variable that is shown
    is_settled: bool  # with no row, whether it is proved that there is none


def find_row(subcircuit: Subcircuit, value: bool, meter: Meter) -> Verdict:
    """An input on which the subcircuit's only root has this value.

    The work is turned into a number of conflicts, so the verdict is the same on every machine.
    """
    inputs = subcircuit.netlist.inputs
    evaluator = Evaluator(subcircuit)
    size = _CLAUSES_PER_INSTRUCTION * evaluator.work_per_lane
    if meter.left < WORK_PER_CLAUSE * size + _conflict_work(size):
        return Verdict(None, False)
    meter.spend(WORK_PER_CLAUSE * size)
    clauses, root = _tseitin(evaluator.listing(), inputs)
    clauses.append([root if value else -root])
    return solve_clauses(clauses, inputs, meter)


def solve_clauses(
    clauses: list[list[int]], shown: int, meter: Meter, objections: Callable[[Bytes], list[list[int]]] | None = None
) -> Verdict:
    """A solution's first `shown` variables. One stands unless `objections` gives further clauses against it."""

    def solve() -> Verdict:
        from pysat.solvers import Cadical195  # slow to import

        conflict_work = _conflict_work(len(clauses))
        step = min(_CONFLICTS_BETWEEN_CHECKPOINTS, 1 + _WORK_BETWEEN_CHECKPOINTS // conflict_work)
        charged = 0
        with Cadical195() as solver:
            for first in range(0, len(clauses), _CLAUSES_BETWEEN_CHECKPOINTS):
                checkpoint()
                solver.append_formula(clauses[first : first + _CLAUSES_BETWEEN_CHECKPOINTS])
            solver.add_clause([shown, -shown] if shown else [1, -1])  # or the solution might stop short
            while conflicts := min(meter.left // conflict_work, step):
                checkpoint()
                solver.conf_budget(conflicts)
                is_satisfiable = solver.solve_limited()
                so_far = max(solver.accum_stats()["conflicts"], charged + 1)
                meter.charge((so_far - charged) * conflict_work)
                charged = so_far
                if is_satisfiable is False:
                    return Verdict(None, True)
                if is_satisfiable:
                    row = (np.array(solver.get_model()[:shown]) > 0).astype(np.uint8)
                    if not (further := objections and objections(row)):
                        return Verdict(row, True)
                    solver.append_formula(further)
        return Verdict(None, False)

    return with_large_stack(solve)  # on the main thread, the library would turn Ctrl-C into an error of its own


def _conflict_work(clauses: int) -> int:
    return _WORK_PER_CONFLICT + _CONFLICT_WORK_PER_CLAUSE * clauses


def _tseitin(instructions: list[list[int]], inputs: int) -> tuple[list[list[int]], int]:
    """Clauses that tie a new variable to each instruction, and the output's literal. Input i is variable i + 1."""
    false = inputs + 1
    clauses = [[-false]]
    slots: dict[int, int] = {}
    *steps, (store, _, stored, *_) = instructions
    for result, (op, target, *read, row) in enumerate(steps, false + 1):
        if op in (Opcode.OP_ZERO, Opcode.OP_LOAD):
            slots[target] = false if op == Opcode.OP_ZERO else row + 1
        else:
            clauses += _definition(op, result, *(slots[slot] for slot in read))
            slots[target] = result
    return clauses, -slots[stored] if store == Opcode.OP_STORE_NOT else slots[stored]


def _definition(op: int, result: int, a: int, b: int, c: int) -> list[list[int]]:
    if op == Opcode.OP_AND_NOT:
        b = -b
    if op in (Opcode.OP_MUX_NOT, Opcode.OP_MAJ_NOT):
        c = -c
    if op in (Opcode.OP_AND, Opcode.OP_AND_NOT):
        return [[-result, a], [-result, b], [result, -a, -b]]
    if op == Opcode.OP_OR:
        return [[result, -a], [result, -b], [-result, a, b]]
    if op == Opcode.OP_XOR:
        return [[-result, a, b], [-result, -a, -b], [result, -a, b], [result, a, -b]]
    if op in (Opcode.OP_MUX, Opcode.OP_MUX_NOT):
        return [[-result, -a, b], [result, -a, -b], [-result, a, c], [result, a, -c]]
    pairs = ((a, b), (a, c), (b, c))  # of a majority
    return [[-result, x, y] for x, y in pairs] + [[result, -x, -y] for x, y in pairs]
