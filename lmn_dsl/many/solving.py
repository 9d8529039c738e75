"""Searches with a SAT solver on the table's rows.

A profile is a value for each measure that the problem reads. Those that would beat the leader are covered by boxes,
and the solver is asked for a function in each. The leader is proved best once every box is empty.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, product
from typing import Any

import numpy as np

from ..base.meter import Meter, TooCostly
from ..engine.bits import Bytes
from ..structure.sat import solve_clauses
from .contest import Contest, Problem, decided_truths, exact_values
from .criteria import Criterion, Stated
from .encodings import ENCODINGS, Unknown, forbid_blocks
from .measures import Array, Invariance
from .symmetries import Rotation, rotations
from .tables import TruthTables
from .words import first_of_each

ProfileBox = tuple[slice, ...]

_FIRST_ROUND_WORK = 2 * 10**9
_GROWTH_PER_ROUND = 3
_LEAST_SHARE_OF_A_SYMMETRY = 1 / 4
_WORK_PER_MODEL = 500_000
_MOST_PROFILES = 1 << 21
_LINKING_MEASURES = ("spectral_square", "fractional_block_sensitivity", "randomized_depth")  # in chains of inequalities


def has_encoding(criterion: Criterion | None) -> bool:
    return isinstance(criterion, Stated) and all(each.name in ENCODINGS for each in criterion.readings)


def suits_solver(problem: Problem) -> bool:
    return problem.kind in ("any", "monotone") and any(map(has_encoding, problem.criteria))


class RowSolver:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._problem = problem = contest.problem
        encoded = [each for each in problem.criteria if has_encoding(each)]
        read = {reading.name for each in encoded for reading in each.readings}
        self._names = [name for name in ENCODINGS if name in read] or ["junta_size"]
        self._shape = tuple(ENCODINGS[name].greatest(problem.inputs) + 1 for name in self._names)
        if np.prod(self._shape) > _MOST_PROFILES:
            raise TooCostly
        values = np.indices(self._shape, np.int8).reshape(len(self._shape), -1)
        self._profiles: Any = np.rec.fromarrays(list(values), [(name, np.int8) for name in self._names])
        self._is_empty = ~_obeys_relations(self._profiles, problem.inputs)
        self._is_wanted = ~self._is_empty
        for condition in filter(has_encoding, problem.conditions):
            wanted: Any = self._profiles[self._is_wanted]
            self._is_wanted[self._is_wanted] = decided_truths(condition, wanted, problem.inputs) != 0
        is_monotone = problem.kind == "monotone"
        self._invariance = min(problem.invariance, Invariance.PERMUTING) if is_monotone else problem.invariance
        self._rotations = rotations(problem.inputs, may_negate=not is_monotone)
        self._refuted: dict[Rotation, Array] = {}  # the profiles that gave no function with each symmetry

    def run(self, meter: Meter) -> bool:
        """Says whether the contest's outcome is proved."""
        while not self._contest.is_over:
            self._drop_those_no_better()
            if not self._improve(meter):
                return not (self._is_wanted & ~self._is_empty).any()
        return True

    def _drop_those_no_better(self) -> None:
        objective = self._problem.objective
        if objective and has_encoding(objective):
            self._is_wanted &= ~(objective.ends(self._profiles).high < self._contest.floor)
            evidence = objective.evidence(self._profiles[self._is_wanted])
            firsts, kinds = first_of_each(evidence)
            verdicts = map(self._contest.is_better, exact_values(objective, evidence[firsts], 0))
            self._is_wanted[self._is_wanted] = np.array([each is not False for each in verdicts], bool)[kinds]

    def _improve(self, meter: Meter) -> bool:
        """Each round gives every box more work: half without a symmetry, which alone can prove, and half with."""
        for round_ in count():
            boxes = list(self._boxes())
            if not boxes or meter.left < _FIRST_ROUND_WORK // 10:
                break
            work = min(_FIRST_ROUND_WORK * _GROWTH_PER_ROUND**round_, meter.left // 2)
            before = meter.left
            for box in boxes:
                if self._attempt(box, None, Meter(work, meter)):
                    return True
            for box in boxes:
                if self._attempt_symmetries(box, Meter(work, meter)):
                    return True
            if meter.left == before:
                break
        return False

    def _attempt_symmetries(self, box: ProfileBox, meter: Meter) -> bool:
        for rotation in self._rotations:
            is_refuted = self._is_empty | self._refuted.get(rotation, False)
            if meter.left < meter.cap * _LEAST_SHARE_OF_A_SYMMETRY:
                break
            if is_refuted.reshape(self._shape)[box].all():
                continue
            if self._attempt(box, rotation, meter.share(_LEAST_SHARE_OF_A_SYMMETRY)):
                return True
        return False

    def _boxes(self) -> Iterator[ProfileBox]:
        """Each is grown as far as it can be, since every side that reaches the end is one bound less to encode."""
        is_allowed = (self._is_wanted | self._is_empty).reshape(self._shape)
        is_left = (self._is_wanted & ~self._is_empty).reshape(self._shape)
        while is_left.any():
            box = [slice(at, at + 1) for at in np.argwhere(is_left)[0].tolist()]
            for axis, (down, up) in product(range(len(box)), [(1, 0), (0, 1)]):
                while box[axis].start - down >= 0 and box[axis].stop + up <= self._shape[axis]:
                    wider = slice(box[axis].start - down, box[axis].stop + up)
                    if not is_allowed[(*box[:axis], wider, *box[axis + 1 :])].all():
                        break
                    box[axis] = wider
            is_left[tuple(box)] = False
            yield tuple(box)

    def _attempt(self, box: ProfileBox, rotation: Rotation | None, meter: Meter) -> bool:
        """Says whether it found a new leader that makes the boxes out of date."""
        orbits = rotation and rotation.orbits()
        with suppress(TooCostly):
            if rotation is None or orbits:
                is_found = self._solve(box, Unknown(self._problem.inputs, orbits, self._invariance, meter), meter)
                if is_found:
                    return True
            refuted = self._refuted.setdefault(rotation, np.zeros_like(self._is_empty)) if rotation else self._is_empty
            refuted.reshape(self._shape)[box] = True
        return False

    def _solve(self, box: ProfileBox, f: Unknown, meter: Meter) -> bool:
        """Goes through the box's functions until one changes what is wanted, or none is left."""
        sides = dict(zip(self._names, box, strict=True))
        if self._problem.kind == "monotone":
            ENCODINGS["is_monotone"].at_least(f, 1)
        for (name, side), end in zip(sides.items(), self._shape, strict=True):
            if side.start > 0:
                ENCODINGS[name].at_least(f, side.start)
            if side.stop < end:
                ENCODINGS[name].at_most(f, side.stop - 1)
        literals = np.array(f.rows)
        blocks_allowed = sides["block_sensitivity"].stop - 1 if "block_sensitivity" in sides else f.inputs

        def objections(model: Bytes) -> list[list[int]]:
            meter.spend(_WORK_PER_MODEL)
            values = model[np.abs(literals) - 1] ^ (literals < 0)
            found, known = TruthTables(values[None]), len(f.listed)
            if self._contest.offer(found, meter) and (self._contest.is_over or has_encoding(self._problem.objective)):
                return []
            if blocks_allowed < f.inputs and found.block_sensitivity[0] > blocks_allowed:
                forbid_blocks(f, _sensitive_blocks(found)[: blocks_allowed + 1])
            else:
                f.require_any(*np.unique(np.where(values, -literals, literals)).tolist())
            return f.listed[known:]

        verdict = solve_clauses(f.listed, int(np.abs(literals).max()), meter, objections)
        if not verdict.is_settled:
            raise TooCostly
        return verdict.row is not None


def _sensitive_blocks(fs: TruthTables) -> list[int]:
    from ..measures.complexity import complexity  # slow to import

    witness: Any = complexity(fs[0]).witness("block_sensitivity")
    return [sum(1 << fs[0].inputs.index(name) for name in block) for block in witness.blocks]


def _obeys_relations(profiles: Any, inputs: int) -> Array:
    """Whether each profile is within the ceilings that the known inequalities put on its measures."""
    from ..measures.relations import USUAL_EPSILON, inequalities  # slow to import

    names = profiles.dtype.names
    ceilings = dict.fromkeys(ENCODINGS, inputs) | dict.fromkeys(_LINKING_MEASURES, inputs**2)
    ceilings |= {name: profiles[name].astype(np.int32) for name in names}
    usable = [each for each in inequalities(USUAL_EPSILON) if {each.left, *each.right} <= ceilings.keys()]
    for _, each in product(ENCODINGS, usable):
        ceilings[each.left] = np.minimum(ceilings[each.left], each.limit(*(ceilings[name] for name in each.right)))
    return np.asarray(np.logical_and.reduce([profiles[name] <= ceilings[name] for name in names]))
