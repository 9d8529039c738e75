"""Finds coefficients of a diagram from the top down.

Once it is settled which of the upper inputs a set has, what is left of the function is a weighted sum of one layer's
nodes. A column of `states` holds those weights for one such prefix.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...base.enclosure import UNDERFLOW
from ...base.errors import LimitError
from ...base.threads import checkpoint
from ...engine import advance_states, weigh_states
from ...engine.netlist import Indices
from ...engine.sets import members_of
from ...engine.terms import ABSENT, Reals, Terms
from ...structure.diagrams.layered import with_negations
from .base import Members, Ranked
from .composite import Composite, LongIntegers, PartLayer, shares

_FIRST_BEAM = 64
_BEAM_GROWTH = 16
_MOST_STATES = 1 << 25  # numbers held for one layer
_ROUNDING = 1e-13
_ROUNDED_BITS = 9  # the last of a float's, which are about that share of it
_TOP_LAYERS = 32  # over so few, the weights of fair inputs are not rounded

_Advance = tuple[Reals, NDArray[Any], NDArray[Any]]  # what `_completed` and `_advance` give


def _advance(stage: PartLayer, states: Reals) -> Reals:
    """The states on the next layer, for sets without and with some of this layer's inputs, along the middle axis."""
    checkpoint()
    states = np.ascontiguousarray(states)
    return advance_states(stage.layer, stage.chance_false, stage.chance_true, states, stage.width_below)


def _completed(stage: PartLayer, states: Reals) -> Reals:
    """Each prefix's coefficient if this layer's part is the last in the set, with 0 for what is only rounding."""
    values, magnitudes = weigh_states(stage.slopes, np.ascontiguousarray(states))
    return np.where(np.abs(values) > _ROUNDING * magnitudes, values, 0)


def largest_of(composite: Composite, count: int, work_per_pass: int) -> Ranked:
    """Finds the best sets of layers, and then the best sets of each one's parts."""
    stages = composite.stages
    by_part = {part: part.largest(count) for part in {stage.child.part for stage in stages}}
    inner = [by_part[stage.child.part] for stage in stages]
    bests = [each.sets[0][0] if each.sets else 0.0 for each in inner]
    found, missed = _best_layers(composite, bests, count, work_per_pass)
    if any(each.missed for each in inner):
        most = [max(best, each.missed) for best, each in zip(bests, inner, strict=True)]
        missed = float(_ceilings(stages, most)[0][0])
    choices = [_Choices(each.sets, stage.child.positions.tolist()) for each, stage in zip(inner, stages, strict=True)]
    streams = (_best_unions(rank, [choices[at] for at in members_of(layers)]) for layers, rank in found.items())
    return Ranked(list(itertools.islice(heapq.merge(*streams, key=lambda each: -each[0]), count)), missed)


class _Choices(NamedTuple):
    """The best sets of one layer's part."""

    ranked: list[tuple[float, Members]]
    positions: list[int]

    def share(self, pick: int) -> float:
        """Of the best rank."""
        return self.ranked[pick][0] / self.ranked[0][0] if pick < len(self.ranked) else 0.0

    def members(self, pick: int) -> list[int]:
        return [self.positions[member] for member in self.ranked[pick][1]]


def _best_unions(best_rank: float, layers: list[_Choices]) -> Iterator[tuple[float, Members]]:
    """The unions of one set from each layer, best first. Each is made only when it is drawn.

    A union is known by the layers in which it does not take the best set. Those that lose least by that come first, so
    every union follows from one that is no worse: the last of those layers takes its next set, or the layer after it
    takes its second, in its place or beside it.
    """
    layers = sorted(layers, key=lambda layer: -layer.share(1))
    turns = itertools.count()
    queue: list[tuple[float, int, dict[int, int]]] = [(-best_rank, next(turns), {})]
    while queue:
        checkpoint()
        loss, _, picks = heapq.heappop(queue)
        yield -loss, tuple(member for at, layer in enumerate(layers) for member in layer.members(picks.get(at, 0)))
        last = max(picks, default=-1)
        successors = [picks | {last: picks[last] + 1}] if picks else []
        if last + 1 < len(layers):
            if picks.get(last) == 1:
                successors.append({at: pick for at, pick in picks.items() if at != last} | {last + 1: 1})
            successors.append(picks | {last + 1: 1})
        for each in successors:
            if all(pick < len(layers[at].ranked) for at, pick in each.items()):
                rank = math.prod((layers[at].share(pick) for at, pick in each.items()), start=best_rank)
                heapq.heappush(queue, (-rank, next(turns), each))


def _best_layers(
    composite: Composite, bests: Sequence[float], count: int, work_per_pass: int
) -> tuple[dict[int, float], float]:
    """A beam search, widened until nothing that it dropped could have ranked, or until the budget is spent."""
    stages = composite.stages
    ceilings = _ceilings(stages, bests)
    widest = max(len(stage.layer) for stage in stages)
    most = max(min(work_per_pass // composite.diagram.size, _MOST_STATES // 4 // widest), count)
    found: dict[int, float] = {}
    beam = min(max(_FIRST_BEAM, count), most)
    missed = _search(stages, bests, ceilings, count, beam, found)
    while missed and beam < most:
        beam = min(beam * _BEAM_GROWTH, most)
        missed = _search(stages, bests, ceilings, count, beam, found)

    # So small a rank may be mere rounding, which has then crowded out true ones up to its own size.
    tiny = {mask: _exact_rank(composite, bests, mask) for mask, rank in found.items() if UNDERFLOW < rank < _ROUNDING}
    false_ranks = [found[mask] for mask, rank in tiny.items() if not math.isclose(found[mask], rank, rel_tol=1e-6)]
    if not false_ranks:
        return found, missed
    at_top: dict[int, float] = {}
    _search(stages[:_TOP_LAYERS], bests, ceilings, count, min(max(_FIRST_BEAM, count), most), at_top)
    return {mask: rank for mask, rank in (at_top | found | tiny).items() if rank}, max(missed, *false_ranks)


def _ceilings(stages: Sequence[PartLayer], bests: Sequence[float]) -> list[Reals]:
    """For each node, a bound on the rank of its non-empty sets."""
    ceilings = [np.zeros(1)]
    for stage, best in zip(reversed(stages), reversed(bests), strict=True):
        if_false, if_true = ceilings[-1][stage.layer.T >> 1]
        changed = np.maximum(np.abs(stage.slopes), (if_false + if_true) / 2 * (stage.layer[:, 0] != stage.layer[:, 1]))
        unchanged = stage.chance_false * if_false + stage.chance_true * if_true
        opposite = stage.layer[:, 0] == stage.layer[:, 1] ^ 1
        unchanged[opposite] = abs(stage.chance_false - stage.chance_true) * if_false[opposite]
        ceilings.append(np.maximum(unchanged, best * changed))
    return ceilings[::-1]


def _search(
    stages: Sequence[PartLayer],
    bests: Sequence[float],
    ceilings: Sequence[Reals],
    count: int,
    beam: int,
    found: dict[int, float],
) -> float:
    """Keeps the best sets of layers in `found`, as bit masks. Returns 0, or a bound on better ones that it missed."""

    def threshold() -> float:
        return min(found.values()) if len(found) == count else 0.0

    states = np.ones((1, 1))
    factors = np.ones(1)  # the best ranks within a prefix's parts. Apart from the states, they add no rounding to those
    masks = np.zeros(1, object)
    missed = 0.0
    for at, stage in enumerate(stages):
        grown = factors * bests[at]
        ranks = np.abs(_completed(stage, states)) * grown
        extended = masks | 1 << at
        better = np.flatnonzero(ranks > threshold())
        if len(better):
            better = better[np.argsort(-ranks[better], kind="stable")[:count]]
            found.update(zip(extended[better].tolist(), ranks[better].tolist(), strict=True))
            for mask in sorted(found, key=lambda mask: -found[mask])[count:]:
                del found[mask]
        states = _advance(stage, states).reshape(stage.width_below, -1)
        factors = np.concatenate([factors, grown])
        masks = np.concatenate([masks, extended])
        hopes = weigh_states(ceilings[at + 1], states)[1] * factors
        kept = np.flatnonzero(hopes > threshold() * (1 + _ROUNDING))
        if len(kept) > beam:
            kept = kept[np.argsort(-hopes[kept], kind="stable")]
            if not missed:  # or else the beam is too narrow even without copies
                kept = _without_surplus_multiples(kept, states, count)
        if len(kept) > beam:
            missed = max(missed, float(hopes[kept[beam]]))
            kept = kept[:beam]
        if not len(kept):
            break
        states = states.take(kept, axis=1)  # indexing would give columns, and the kernels read rows
        factors = factors[kept]
        masks = masks[kept]
    return missed if missed > threshold() * (1 + _ROUNDING) else 0.0


def _without_surplus_multiples(ranked: NDArray[np.intp], states: Reals, count: int) -> NDArray[np.intp]:
    """Prefixes with proportional states have proportional futures, so only the first `count` of them can rank.

    A function of a sum has few states but for a factor, and their multiples would fill any beam. `ranked` is sorted by
    hope. States count as proportional where they differ by no more than rounding.
    """
    columns = states.take(ranked, axis=1)
    pivots = columns[(columns != 0).argmax(axis=0), np.arange(len(ranked))]
    bits = (columns / pivots + 0.0).view(np.uint64)  # with no -0.0
    directions = (bits + (1 << _ROUNDED_BITS) // 2) >> _ROUNDED_BITS
    fingerprints = np.random.default_rng(0).bit_generator.random_raw(len(columns)) @ directions
    order = np.argsort(fingerprints, kind="stable")
    directions = directions.take(order, axis=1)
    is_new = np.any(directions[:, 1:] != directions[:, :-1], axis=0)
    runs = np.concatenate([[0], np.cumsum(is_new)])
    is_surplus = runs[count:] == runs[:-count]
    return np.delete(ranked, order[count:][is_surplus])


def _exact_rank(composite: Composite, bests: Sequence[float], mask: int) -> float:
    return abs(float(composite.joint_coefficient({at: Fraction(bests[at]) for at in members_of(mask)})))


def terms_of(composite: Composite, mean: float, degree: int, in_integers: bool) -> Terms:
    """Here a prefix is a set of inputs, and its weights are its column of `states` times its own factor."""
    by_part = {part: part.terms(degree, in_integers) for part in {child.part for child in composite.children}}
    states = np.array([[1 - 2 * composite.diagram.root]], object if in_integers else np.float64)
    factors = np.ones(1)
    sets = np.full((1, degree), ABSENT, np.int32)
    sizes = np.zeros(1, np.int64)
    found_sets = [sets]
    found_weights = [np.array([mean])]
    count = 1
    steps = _integer_steps(composite) if in_integers else _float_steps(composite)
    for stage, step in zip(composite.stages if degree else (), steps, strict=False):
        inner = by_part[stage.child.part]
        completed, absent, present = step(states)
        goes_on = present.any(axis=0)
        pieces = [(absent, factors, sets, sizes)]
        held = len(sizes)
        for size, level in enumerate(inner.levels[1:], 1):
            own_sets = stage.child.positions[level.sets]
            own_weights = level.weights / inner.scale
            ending = np.flatnonzero((sizes + size <= degree) & (completed != 0))
            count += len(ending) * len(own_sets)
            limits.require_at_most(count, limits.TERMS, "terms of a polynomial")
            found_sets.append(_joined(sets[ending], own_sets))
            found_weights.append(np.multiply.outer(completed[ending] * factors[ending], own_weights).ravel())
            going = np.flatnonzero((sizes + size < degree) & goes_on)
            held += len(going) * len(own_sets)
            if held * (len(present) + degree) > _MOST_STATES:
                raise LimitError(f"a polynomial of degree {degree:,} has too many terms here; choose a lower degree")
            repeated = np.repeat(going, len(own_sets))
            grown = np.multiply.outer(factors[going], own_weights).ravel()
            pieces.append((present[:, repeated], grown, _joined(sets[going], own_sets), sizes[repeated] + size))
        all_states, all_factors, all_sets, all_sizes = zip(*pieces, strict=True)
        states = np.hstack(all_states)
        alive = states.any(axis=0)
        states = states[:, alive]
        factors, sets, sizes = (np.concatenate(each)[alive] for each in (all_factors, all_sets, all_sizes))
    return Terms.of_rows(np.vstack(found_sets), np.concatenate(found_weights), 1, is_rational=False)


def _float_steps(composite: Composite) -> Iterator[Callable[[Reals], _Advance]]:
    return (partial(_float_step, stage) for stage in composite.stages)


def _float_step(stage: PartLayer, states: Reals) -> _Advance:
    absent, present = _advance(stage, states).swapaxes(0, 1)
    return _completed(stage, states), absent, present


def _integer_steps(composite: Composite) -> Iterator[Callable[[LongIntegers], _Advance]]:
    """`_float_step` for each layer, on states that are whole numbers over one denominator."""
    denominator = 1
    for stage, slopes in zip(composite.stages, reversed(list(composite.exact_slopes())), strict=True):
        yield partial(_integer_step, stage, slopes[0], slopes[1] * denominator)
        denominator *= shares(1, stage.child.part.mean)[2]


def _integer_step(stage: PartLayer, slopes: LongIntegers, denominator: int, states: LongIntegers) -> _Advance:
    absent, present = advance_integers(stage.layer, stage.child.part.mean, states, stage.width_below)
    return (slopes @ states / denominator).astype(np.float64), absent, present


def advance_integers(layer: Indices, mean: Fraction, states: LongIntegers, width_below: int) -> LongIntegers:
    """The two halves of `_advance` in whole numbers, past a part with this mean.

    They gain the denominator of its `shares`.
    """
    checkpoint()
    if_false, if_true, whole = shares(1, mean)
    signs = (1 - 2 * (layer & 1)).astype(object)
    both = np.zeros((2, width_below, states.shape[1]), object)
    for advanced, factors in zip(both, ((if_false, if_true), (whole // 2, -whole // 2)), strict=True):
        np.add.at(advanced, layer >> 1, (signs * np.array(factors, object))[:, :, None] * states[:, None])
    return both


def _joined(sets: Indices, others: Indices) -> Indices:
    """Each set with each of the others. Rows are sorted, so the padding that they replace is at the end."""
    joined = np.repeat(sets, len(others), axis=0)
    joined[:, -others.shape[1] :] = np.tile(others, (len(sets), 1))
    return np.sort(joined, axis=1)


def draws_of(composite: Composite, random: np.random.Generator, count: int) -> list[Members]:
    step = max(_MOST_STATES // 8 // composite.diagram.size, 1)
    drawn: list[Members] = []
    for first in range(0, count, step):
        sets: list[list[int]] = [[] for _ in range(min(step, count - first))]
        for child, chosen in zip(composite.children, _draw_layers(composite, random, len(sets)), strict=True):
            if len(chosen):
                for index, members in zip(chosen, child.part.draw(random, len(chosen)), strict=True):
                    sets[index] += child.positions[list(members)].tolist()
        drawn += map(tuple, sets)
    return drawn


def _draw_layers(composite: Composite, random: np.random.Generator, count: int) -> list[NDArray[Any]]:
    """For each layer, the draws whose set has some of its inputs.

    This is the gate-by-gate sampling of Bravyi, Gosset and Liu: draw a point with probability (f - mean)^2, then
    transform one coordinate at a time and redraw only that one. It works on the indicator of the rarer value, one
    row for each literal, so that a nearly constant function loses no digits.
    """
    stages = composite.stages
    layers = [with_negations(layer) for layer in composite.diagram.layers]
    chances = [np.array([0.0, 1.0])]  # that each literal is true
    for stage, layer in zip(reversed(stages), reversed(layers), strict=True):
        chances.append(stage.chance_false * chances[-1][layer[:, 0]] + stage.chance_true * chances[-1][layer[:, 1]])
    chances.reverse()
    rare = int(chances[0].argmin())
    literals = rare ^ (random.random(count) < chances[0][rare])
    point = []
    for at, (stage, layer) in enumerate(zip(stages, layers, strict=True)):
        is_true = random.random(count) * chances[at][literals] < stage.chance_true * chances[at + 1][layer[literals, 1]]
        point.append(is_true)
        literals = layer[literals, is_true.astype(np.intp)]
    values = [np.repeat([[False], [True]], count, axis=1)]
    for layer, is_true in zip(reversed(layers), reversed(point), strict=True):
        values.append(np.where(is_true, values[-1][layer[:, 1]], values[-1][layer[:, 0]]))
    states = np.repeat(np.eye(2)[:, [rare]], count, axis=1)
    offsets = np.full(count, chances[0][rare])
    chosen = []
    for stage, layer, below in zip(stages, layers, values[-2::-1], strict=True):
        absent, present = _advance(stage._replace(layer=2 * layer, width_below=len(below)), states).swapaxes(0, 1)
        without = (absent * below).sum(axis=0) - offsets
        within = (present * below).sum(axis=0) * 2 * np.sqrt(stage.chance_false * stage.chance_true)
        size = np.hypot(without, within)
        is_in = random.random(count) < (within / size) ** 2
        states = np.where(is_in, present, absent)
        scale = np.abs(states).max(axis=0)
        states = states / scale
        offsets = np.where(is_in, 0, offsets) / scale
        chosen.append(np.flatnonzero(is_in))
    return chosen
