"""Orders of the variables: guesses from the netlist, and sifting once there is a diagram."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...base.budget import Budget
from ...base.threads import checkpoint
from ...engine import swap_layers
from ...engine.evaluator import Evaluator
from ...engine.netlist import Indices, Netlist
from ...engine.seeds import random_bits
from .layered import Diagram

WORK_PER_PAIR = 24  # beside one unit for each level
_WORK_PER_SWAP = 8000
_WORK_PER_SWAPPED_NODE = 30
_MOST_WORK = 4 * 10**9
_TOLERATED_GROWTH = 1.5
_WORTHWHILE_PASS = 0.8
_SETTINGS = (128, 2048)  # what repeats among the few repeats more often among the many
_HOPELESS_SHARE = 0.9
_MOST_OPERANDS_IF_GREEDY = 30_000
_MOST_RANKED = 100  # operands of one gate, since they are ranked anew after each


def candidate_orders(netlist: Netlist, root: int) -> Iterator[list[int]]:
    """Different orders, the likeliest first. A depth-first walk keeps the inputs of a gate together."""
    depths = netlist.depths()[netlist.operands >> 1]
    owners = np.repeat(np.arange(len(netlist.kinds)), np.diff(netlist.starts))

    def walked(key: Indices) -> list[int]:
        """The inputs as a walk meets them that takes the heaviest operands first, and then those of least key."""
        walk = netlist._replace(operands=netlist.operands[np.lexsort((key, -netlist.weights, owners))])
        return list(walk.cone([root], keep_input_order=False).input_positions.tolist())

    deep_first = walked(-depths)
    yield deep_first
    tried = [deep_first]
    for order in (list(range(netlist.inputs)), deep_first[::-1], walked(depths)):
        if order not in tried:
            tried.append(order)
            yield order


def greedy_orders(netlist: Netlist, root: int) -> Iterator[list[int]]:
    """Depth-first walks that finish what they have begun, for gates that share many inputs, as a fault tree's do.

    One goes next to the operand with the fewest inputs that have no place yet, and one to that with the least share.
    """
    if len(netlist.operands) > _MOST_OPERANDS_IF_GREEDY:
        return
    nodes = (netlist.operands >> 1).tolist()
    operands = [nodes[start:end] for start, end in pairwise(netlist.starts.tolist())]
    supports = [0, *(1 << position for position in range(netlist.inputs))]  # each node's inputs, as a set of bits
    for read in operands[len(supports) :]:
        supports.append(reduce(operator.or_, map(supports.__getitem__, read)))
    sizes = [support.bit_count() or 1 for support in supports]

    def walked(rank: Callable[[int, int], tuple[float, ...]]) -> list[int]:
        """`rank` takes an operand's number of inputs that have no place yet, and that of all its inputs."""
        order = []
        unplaced = supports[root >> 1]
        met = set()
        waiting = [[root >> 1]]  # for each gate on the path, the operands that are left, with the best at the end
        while waiting:
            rest = waiting[-1]
            if not rest:
                waiting.pop()
            elif (node := rest.pop()) not in met and supports[node] & unplaced:
                met.add(node)
                if node <= netlist.inputs:
                    order.append(node - 1)
                    unplaced ^= supports[node]
                else:
                    waiting.append(operands[node][::-1])
            if waiting and len(waiting[-1]) <= _MOST_RANKED:
                waiting[-1].sort(
                    key=lambda each: rank((supports[each] & unplaced).bit_count(), sizes[each]), reverse=True
                )
        return order

    yield walked(lambda new, _: (new,))
    yield walked(lambda new, size: (new / size, size))


def interleaved_words(netlist: Netlist, root: int) -> list[int] | None:
    """Where the inputs seem to be three or more words, their bits side by side, the most significant first.

    A walk keeps two words together, but it meets all of one comparison's words before those of another. It does show
    the length of a word, as the commonest distance between the inputs that it meets one after another.
    """
    walk = next(candidate_orders(netlist, root))
    length = int(np.bincount(np.abs(np.diff(walk)), minlength=1).argmax())
    if length < 2 or netlist.inputs % length or netlist.inputs < 3 * length:
        return None
    return list(np.arange(netlist.inputs).reshape(-1, length).T[::-1].ravel().tolist())


def looks_hopeless(evaluator: Evaluator, order: Sequence[int]) -> bool:
    """Whether nearly all random settings of the upper variables leave different functions, which means a layer of
    some 10,000 nodes or more. Each setting is one word of examples, so this costs far less than an attempt.
    """
    return all(_mostly_differ(evaluator, order, settings) for settings in _SETTINGS)


def _mostly_differ(evaluator: Evaluator, order: Sequence[int], settings: int) -> bool:
    count = len(order)
    upper = -(random_bits(0, count, 0, 64 * settings) & np.uint64(1))
    columns = np.repeat(random_bits(1, count, 0, 64)[:, :1], settings, axis=1)
    for start, cut in pairwise((0, count // 3, count // 2, 2 * count // 3)):
        columns[order[start:cut]] = upper[order[start:cut]]
        functions = evaluator.evaluate(columns)[0]
        if len(np.unique(np.minimum(functions, ~functions))) > _HOPELESS_SHARE * settings:
            return True
    return False


class _Arrangement(NamedTuple):
    variables: list[int]
    layers: list[Indices]
    lengths: list[int]  # for each layer, the sum of the degrees from there down
    work: int  # of the pairwise recurrence


def _layer_work(layer: Indices, length: int) -> int:
    return len(layer) ** 2 * (length + WORK_PER_PAIR) // 2


def sifted(diagram: Diagram, degrees: Sequence[int], budget: Budget) -> Diagram:
    """Rudell's sifting, for the cost of the pairwise recurrence. It stops before it costs more than it can save."""
    lengths = np.cumsum([degrees[variable] for variable in reversed(diagram.variables)])[::-1].tolist()
    work = sum(map(_layer_work, diagram.layers, lengths))
    best = _Arrangement(list(diagram.variables), list(diagram.layers), lengths, work)
    spent = 0

    def slide(start: _Arrangement, places: range) -> None:
        """Exchanges each of these layers in turn with the next."""
        nonlocal best, spent
        variables = list(start.variables)
        layers = list(start.layers)
        lengths = list(start.lengths)
        work = start.work
        for upper in places:
            if work > _TOLERATED_GROWTH * best.work or not is_worthwhile():
                return
            lower = upper + 1
            spent += _WORK_PER_SWAP + _WORK_PER_SWAPPED_NODE * len(layers[upper])
            work -= _layer_work(layers[lower], lengths[lower])
            layers[upper], layers[lower] = swap_layers(layers[upper], layers[lower])
            variables[upper], variables[lower] = variables[lower], variables[upper]
            lengths[lower] = lengths[upper] - degrees[variables[upper]]
            work += _layer_work(layers[lower], lengths[lower])
            if work < best.work:
                best = _Arrangement(list(variables), list(layers), list(lengths), work)

    def is_worthwhile() -> bool:
        return spent < min(best.work // 4, budget.scaled(_MOST_WORK))

    while is_worthwhile():
        before = best
        for place in sorted(range(len(before.layers)), key=lambda place: -len(before.layers[place])):
            checkpoint()
            if not is_worthwhile():
                break
            start = best
            at = best.variables.index(before.variables[place])
            slide(start, range(at, len(start.layers) - 1))
            slide(start, range(at - 1, -1, -1))
        if best.work > _WORTHWHILE_PASS * before.work:
            break
    return Diagram(tuple(best.variables), tuple(best.layers), diagram.root)
