"""Draws a circuit or a decision tree: in full, in outline, or as a count of its gates by layer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..base.text import shorten
from ..formats.dot import gate_title, operand_roles
from ..fourier.paths import Path, tree_paths
from ..functions.circuit import Circuit, as_circuit
from ..functions.restriction import Fixing, Restriction
from ..network.gates import Kind
from .canvas import BLUE, COLOURS, GREY, RED, legend, prepared, whole_ticks, without_latex

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .outline import Outline

Spot = tuple[float, float]
Key = TypeVar("Key")

_MOST_LEAVES = 20
_MOST_PER_LAYER = 24
_MOST_LAYERS = 8
_MOST_WIRES = 120
_MOST_BARS = 80
_LEVEL_LOAD = 62  # the most characters in a row whose text stays level
_NEGATION = " (a red, dashed wire is negated)"
_GATE = "#DCECF7"
_FREE = "#FFFFFF"
_TRUE = "#FBE3B0"
_FALSE = "#E4E4E4"
_KINDS = {Kind.MUX: "decision", Kind.COUNT: "counting", Kind.LOOKUP: "table"}


@without_latex
def plot_circuit(f: Circuit, restriction: Fixing | None = None, ax: Axes | None = None) -> Axes:
    """Draws a circuit as written.

    An output that is too large for that is drawn as its tree of independent modules, or else as its top layers. A large
    circuit with several outputs has its gates counted by layer.

    Parameters
    ----------
    f : Circuit
    restriction : mapping, str or Restriction, optional
        The inputs that it fixes are shaded, and show their values.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> f = lmn.parse("input a, b  output f = if a then b else 0")
    >>> lmn.plot_circuit(f, ax=Figure().add_subplot()).get_title(loc="left")
    'Decision tree of depth 2'
    """
    f = as_circuit(f)
    fixed = dict(Restriction(f, {} if restriction is None else restriction))
    nodes = f.written_cone.origins[1:].tolist()
    if _is_small_tree(f):
        depth = f.structure.circuit_class.width
        return _tree(
            tree_paths(f), fixed, _blank(prepared(ax, f"Decision tree of depth {depth}" if depth else "A constant"))
        )
    if is_drawn_in_full(f):
        negates = bool((f.written_cone.operands & 1).any() or (f.written_cone.roots & 1).any())
        return _gates(f, nodes, fixed, _blank(prepared(ax, f"Circuit{_NEGATION if negates else ''}")))
    if len(f.outputs) > 1:
        return _layers(
            f, nodes, prepared(ax, f"Gates by layer ({f.size:,} in all)", "layer, from the inputs up", "gates")
        )
    from .outline import layers_of, module_outline, top_outline  # networkx is slow to import

    modules = module_outline(f)
    graph = modules or top_outline(f)
    title = "Tree of independent modules" if modules else f"Top layers of {f.size:,} gates"
    negates = any(edge["is_negated"] for edge in graph.edges.values())
    return _outline(graph, layers_of(graph), _blank(prepared(ax, title + (_NEGATION if negates else ""))))


def is_drawn_in_full(f: Circuit) -> bool:
    if _is_small_tree(f):
        return True
    if f.depth > _MOST_LAYERS or len(f.written_cone.operands) > _MOST_WIRES:
        return False
    widths = np.bincount(f.compiled.written.depths[f.written_cone.origins[1:]], minlength=1)
    return max(int(widths.max()), len(f.outputs)) <= _MOST_PER_LAYER


def _is_small_tree(f: Circuit) -> bool:
    tree = f.structure.circuit_class.tree if len(f.outputs) == 1 else None
    return tree is not None and tree.leaves <= _MOST_LEAVES


def _outline(graph: Outline, layers: Sequence[Sequence[Hashable]], ax: Axes) -> Axes:
    """Each node sits under the nodes that read it."""
    places: dict[Hashable, Spot] = {}
    for depth, layer in enumerate(layers):
        wanted = {node: fmean([places[above][0] for above in graph.predecessors(node)] or [0.5]) for node in layer}
        load = _load(len(layer), (line for node in layer for line in graph.nodes[node]["label"].splitlines()))
        for node, x in _spread(wanted, widest_gap=0.3).items():
            places[node] = x, -depth
            fill = _GATE if graph.nodes[node]["is_gate"] else _FREE
            _node(ax, places[node], graph.nodes[node]["label"], fill, min(load, _LEVEL_LOAD))
    _draw_wires(ax, [(places[low], places[high], edge["is_negated"]) for (high, low), edge in graph.edges.items()])
    ax.set_ylim(0.5 - len(layers), 0.5)
    return ax


def _draw_wires(ax: Axes, wires: Sequence[tuple[Spot, Spot, bool]]) -> None:
    """Each has its lower end, its upper end and whether it is negated. One that skips a layer bends around it."""
    along = np.linspace(0, 1, 9)
    for tail, head, is_negated in wires:
        xs, ys = np.outer(tail, 1 - along) + np.outer(head, along)
        if head[1] - tail[1] > 1:
            xs += (-0.2 if tail[0] < head[0] else 0.2) * along * (1 - along)
        ax.plot(xs, ys, color=RED if is_negated else GREY, linestyle="--" if is_negated else "-", linewidth=0.8)


def _blank(ax: Axes) -> Axes:
    ax.set_axis_off()
    ax.set_xlim(0, 1)
    return ax


def _node(ax: Axes, at: Spot, text: str, fill: str, load: int, is_round: bool = True) -> None:
    """`load` is the characters that its row must hold. As that grows the text shrinks, and then stands upright."""
    rotation = 90 if load > _LEVEL_LOAD else 0
    box = {
        "boxstyle": "round,pad=0.3" if is_round else "square,pad=0.3",
        "facecolor": fill,
        "edgecolor": GREY,
        "linewidth": 0.7,
    }
    size = 9 if load <= 45 else 7
    ax.text(*at, text, ha="center", va="center", fontsize=size, rotation=rotation, bbox=box, parse_math=False)


def _load(across: int, texts: Iterable[str]) -> int:
    return across * (max(map(len, texts), default=0) + 1)


def _label(name: str, fixed: dict[str, int]) -> str:
    return shorten(name, 12) + (f"={fixed[name]}" if name in fixed else "")


def _input(ax: Axes, at: Spot, name: str, fixed: dict[str, int], load: int) -> None:
    _node(ax, at, _label(name, fixed), (_FALSE, _TRUE)[fixed[name]] if name in fixed else _FREE, load)


def _tree(paths: Sequence[Path], fixed: dict[str, int], ax: Axes) -> Axes:
    tests = [list(path.tests.items()) for path in paths]
    widths = Counter(depth for depth, _ in {(at, tuple(each[:at])) for each in tests for at in range(len(each))})
    labels = [_label(name, fixed) for each in tests for name, _ in each]

    def draw(leaves: list[int], depth: int) -> Spot:
        if len(tests[leaves[0]]) == depth:
            at = (leaves[0] + 0.5) / len(paths), -depth
            value = paths[leaves[0]].value
            _node(ax, at, str(value), (_FALSE, _TRUE)[value], 2 * len(paths), is_round=False)
            return at
        below = [draw([leaf for leaf in leaves if tests[leaf][depth][1] == bit], depth + 1) for bit in (0, 1)]
        at = fmean(x for x, _ in below), -depth
        for bit, (x, y) in enumerate(below):
            ax.plot([at[0], x], [at[1], y], color=GREY, linestyle="-" if bit else "--", linewidth=1)
        _input(ax, at, tests[leaves[0]][depth][0], fixed, _load(max(widths[depth], len(paths) // 2), labels))
        return at

    draw(list(range(len(paths))), 0)
    ax.set_ylim(-max(map(len, tests)) - 0.4, 0.4)
    if len(paths) > 1:
        ax.plot([], [], color=GREY, linestyle="--", linewidth=1, label="if 0")
        ax.plot([], [], color=GREY, linewidth=1, label="if 1")
        legend(ax)
    return ax


def _gates(f: Circuit, nodes: list[int], fixed: dict[str, int], ax: Axes) -> Axes:
    network = f.network
    depths = f.compiled.written.depths.tolist()
    places: dict[int, Spot] = {}
    # A depth-first walk keeps each gate's inputs together, and a gate then sits over its operands.
    walked = f.compiled.written.cone(list(f.network.outputs.values()), keep_input_order=False)
    inputs = (walked.input_positions + 1).tolist()
    if 0 in (walked.operands >> 1) or any(root <= 1 for root in f.network.outputs.values()):
        inputs.append(0)

    wires: list[tuple[Spot, Spot, bool]] = []

    def wire(literal: int, head: Spot, label: str = "") -> None:
        x, y = places[literal >> 1]
        wires.append(((x, y), head, bool(literal & 1)))
        if label:
            ax.text(0.3 * x + 0.7 * head[0], 0.3 * y + 0.7 * head[1], label, fontsize=7, color=BLUE, parse_math=False)

    load = _load(len(inputs), (_label(network.inputs[node - 1], fixed) for node in inputs if node))
    for at, node in enumerate(inputs):
        places[node] = (at + 0.5) / len(inputs), 0
        _input(ax, places[node], network.inputs[node - 1] if node else "0", fixed if node else {}, load)
    for depth in range(1, f.depth + 1):
        layer = {node: network.gate(node) for node in nodes if depths[node] == depth}
        centres = {node: fmean(places[each >> 1][0] for each in gate.operands) for node, gate in layer.items()}
        for node, x in _spread(centres).items():
            places[node] = x, depth
            for operand, role in zip(layer[node].operands, operand_roles(layer[node]), strict=True):
                wire(operand, places[node], shorten(role, 8))
            _node(
                ax,
                places[node],
                shorten(gate_title(layer[node]), 22),
                _GATE,
                _load(len(layer), map(gate_title, layer.values())),
            )
    roots = list(f.network.outputs.items())
    for at, x in _spread({at: places[root >> 1][0] for at, (_, root) in enumerate(roots)}).items():
        wire(roots[at][1], (x, f.depth + 0.7))
        _node(ax, (x, f.depth + 0.7), shorten(roots[at][0], 16), _FREE, _load(len(roots), f.outputs), is_round=False)
    _draw_wires(ax, wires)
    ax.set_ylim(-0.15 * (f.depth + 1), f.depth + 1)
    return ax


def _spread(wanted: dict[Key, float], widest_gap: float = 0.16) -> dict[Key, float]:
    """Places from 0 to 1 in the same order, near those wanted but far enough apart."""
    order = sorted(wanted, key=wanted.__getitem__)
    gap = min(1 / len(order), widest_gap)
    places = np.array([wanted[key] for key in order])
    steps = gap * np.arange(len(order))
    pushed = np.maximum.accumulate(places - steps) + np.minimum.accumulate((places - steps)[::-1])[::-1]
    return dict(zip(order, (np.clip(pushed / 2, gap / 2, 1 - gap / 2 - steps[-1]) + steps).tolist(), strict=True))


def _layers(f: Circuit, nodes: list[int], ax: Axes) -> Axes:
    gates = np.array(nodes[f.written_cone.inputs :], np.int64)
    kinds = f.written_cone.kinds[len(nodes) + 1 - len(gates) :]
    depths = f.compiled.written.depths[gates]
    step = -(-max(f.depth, 1) // _MOST_BARS)
    edges = np.arange(0, f.depth + step, step) + 0.5
    below = 0.0
    for kind, colour in zip(Kind, COLOURS, strict=True):
        if (kinds == kind).any():
            counts = np.histogram(depths[kinds == kind], edges)[0] / step
            ax.bar(
                edges[:-1] + step / 2,
                counts,
                0.85 * step,
                bottom=below,
                color=colour,
                label=_KINDS.get(kind, kind.name),
            )
            below = below + counts
    whole_ticks(ax)
    legend(ax, is_beside=True)
    return ax
