"""A diagram's level weights and influences, by the recurrence on pairs of nodes in cython_ext/vectors/loops/pairs.h.

It runs in floats. Influences are sums of positive terms, so their error has a simple bound. Level weights may cancel,
so theirs is measured, by Monte Carlo arithmetic: a second run has random errors far larger than rounding makes.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...base.enclosure import ROUNDOFF, UNDERFLOW, Enclosure
from ...base.threads import for_each
from ...engine import PAIR_HEADER, pair_rows, reach_nodes
from ...engine.bits import allocate
from ...engine.terms import Reals
from ...structure.diagrams.layered import Diagram
from ...structure.diagrams.ordering import WORK_PER_PAIR
from .base import FALLS, RISES, UNAFFORDABLE, Part, reversed_directions
from .composite import Composite, PartLayer

_MOST_NUMBERS = 1 << 26  # in a layer's entries. Two layers are held at once, so 1 GB in all
_WORK_PER_TASK = 1 << 22
_INJECTED_ERROR = 2**14 * ROUNDOFF
_AGREEING = 0b1001  # among a pair's outcomes: both false, and both true
_ROUNDINGS_PER_LAYER = 8


class Recurrence(NamedTuple):
    levels: Reals  # from level 1 on
    pivotal: list[Enclosure]  # for each layer, the probability that its part decides the output
    directions: list[int]


def recurrence_work(diagram: Diagram, degrees: Sequence[int]) -> int:
    heights = diagram.heights(degrees)
    if _most_numbers(diagram, heights) > _MOST_NUMBERS:
        return UNAFFORDABLE
    work = 0
    for layer, variable, height_below in zip(diagram.layers, diagram.variables, heights[1:], strict=True):
        work += pair_count(len(layer)) * (WORK_PER_PAIR + (height_below + 1) * degrees[variable])
    return work


def run_recurrence(composite: Composite) -> Recurrence:
    levels, halves = _sweep(composite, None)
    diagram = composite.diagram
    branch_chances = ((stage.chance_false, stage.chance_true) for stage in composite.stages)
    reach, signs = reach_nodes(diagram.layers, diagram.root, branch_chances)
    starts = np.cumsum([0, *map(len, diagram.layers[:-1])])
    differ, agree = np.add.reduceat(reach * halves.T[:2], starts, axis=1).tolist()
    outcomes = halves[:, 2].astype(np.uint8)
    may_agree = np.logical_or.reduceat(outcomes & _AGREEING, starts).tolist()
    if_plain = (outcomes >> 1 & (RISES | FALLS)).astype(np.uint8)
    directions = signs[:, 0] * if_plain | signs[:, 1] * reversed_directions(if_plain)
    pivotal = list(_pivotal(composite, differ, agree, may_agree))
    return Recurrence(levels, pivotal, np.bitwise_or.reduceat(directions, starts).tolist())


def level_errors(composite: Composite, levels: Reals) -> Reals:
    """How far the levels that `run_recurrence` gave may be from the truth, apart from underflow."""
    perturbed, _ = _sweep(composite, np.random.default_rng(0))
    return np.asarray(np.abs(perturbed - levels) + _INJECTED_ERROR * np.abs(levels))


def pair_count(width: int) -> int:
    return width * (width + 1) // 2


def _sweep(composite: Composite, random: np.random.Generator | None) -> tuple[Reals, Reals]:
    """The root's levels and, for each node from the top, how its two children compare: the header of their entry.

    With `random`, errors are injected all along.
    """
    diagram = composite.diagram
    of_parts = {part: _float_levels(part) for part in {child.part for child in composite.children}}
    lengths = [0] * (max(diagram.variables) + 1)
    for variable, child in zip(diagram.variables, composite.children, strict=True):
        lengths[variable] = len(of_parts[child.part][0])
    heights = diagram.heights(lengths)
    buffers = allocate((2, _most_numbers(diagram, heights)), np.float64, "the pairs of a decision diagram")
    below = np.array([[0.0, 1.0, 1.0]])  # the constant always agrees with itself, and is false
    halves = []
    for at, stage in reversed(list(enumerate(composite.stages))):
        stride = PAIR_HEADER + heights[at]
        entries = buffers[at % 2, : pair_count(len(stage.layer)) * stride].reshape(-1, stride)
        tested, errors = of_parts[stage.child.part]
        key = None
        if random is not None:
            stage = _with_uncertain_bias(stage)
            tested = tested + errors * (random.random(len(errors)) * 4 - 2)
            key = int(random.bit_generator.random_raw())
        halves.append(_fill_layer(stage, tested, below, entries, key))
        below = entries
    return below[0, PAIR_HEADER:].copy(), np.concatenate(halves[::-1])


def _float_levels(part: Part) -> tuple[Reals, Reals]:
    """A part's levels from 1 on, and their errors. Those at the top whose weight underflows are left out."""
    levels = part.float_levels[1:]
    errors = np.array([float(level.width) / 2 for level in part.levels[1:]])
    count = int(np.flatnonzero(levels + errors > 2 * UNDERFLOW * part.inputs).max(initial=-1)) + 1
    return levels[:count], errors[:count]


def _with_uncertain_bias(stage: PartLayer) -> PartLayer:
    """A node with opposite children scales one entry by the squared mean of the part, as (p^2 + q^2) - 2pq.

    That cancels where the part is nearly balanced, and no error in the entry would show it.
    """
    mean = stage.child.part.mean
    if not 0 < abs(mean) < 0.5 or not (stage.layer[:, 0] == stage.layer[:, 1] ^ 1).any():
        return stage
    widened = math.copysign(math.sqrt(float(mean) ** 2 + _INJECTED_ERROR / 2**6), mean)
    return stage._replace(chance_false=(1 + widened) / 2, chance_true=(1 - widened) / 2)


def _fill_layer(stage: PartLayer, tested: Reals, below: Reals, entries: Reals, key: int | None) -> Reals:
    """With the key of a random stream, each entry's levels get an error."""
    layer = stage.layer
    width = len(layer)
    halves = np.empty((width, PAIR_HEADER))
    tasks = min(1 + len(entries) * (WORK_PER_PAIR + below.shape[1] * len(tested)) // _WORK_PER_TASK, width)
    ends = [math.isqrt(width**2 * task // tasks) for task in range(tasks + 1)]  # equal areas of the triangle
    chances = stage.chance_false, stage.chance_true
    errors = (0.0, 0) if key is None else (2 * _INJECTED_ERROR, key)

    def fill(task: int) -> None:
        first, last = ends[task : task + 2]
        pair_rows(layer, stage.slopes, tested, *chances, *errors, below, entries, halves, first, last)

    for_each(fill, range(tasks))
    return halves


def _pivotal(
    composite: Composite, differ: Sequence[float], agree: Sequence[float], may_agree: Sequence[bool]
) -> Iterator[Enclosure]:
    """From each layer's chances that the children of the node that is reached differ, and that they agree."""
    denominator = math.prod(((1 - child.part.mean) / 2).denominator for child in composite.children)
    is_unrounded = denominator.bit_count() == 1 and denominator <= 2**53
    error = ROUNDOFF * (_ROUNDINGS_PER_LAYER * len(differ) + 2 * composite.diagram.size)
    for if_differ, if_agree, is_open in zip(differ, agree, may_agree, strict=True):
        if not is_open:
            yield Enclosure(Fraction(1))
        elif is_unrounded:
            yield Enclosure(Fraction(if_differ))
        elif if_differ <= if_agree:
            yield Enclosure.around(if_differ, error * if_differ + UNDERFLOW).at_least(0)
        else:
            yield 1 - Enclosure.around(if_agree, error * if_agree + UNDERFLOW).at_least(0)


def _most_numbers(diagram: Diagram, heights: Sequence[int]) -> int:
    layers = zip(diagram.layers, heights, strict=False)
    return max(pair_count(len(layer)) * (PAIR_HEADER + height) for layer, height in layers)
