"""The structure and switching sections of one output's terminal report."""

from collections.abc import Iterable

from ..analysis import SwitchingSummary
from ..circuit import Structure
from ..names import listed, shorten
from ..network.structure import CircuitClass
from ..network.trees import MOST_LEAVES_COUNTED, TreeSize
from ..restriction.bounds import hastad_bound
from ..restriction.distribution import Switching
from .bounds_text import bound_text
from .layout import Blocks, counted, facts, heading, sentence, table

_MOST_TREES = 8
_TAILS = (1, 2, 3)


def structure_section(structure: Structure) -> Blocks:
    yield heading("Structure", "as written")
    inputs = f"{len(structure.inputs):,}" + (f" ({listed(structure.inputs, 6)})" if structure.inputs else "")
    rows = [
        ("inputs", inputs),
        ("size", counted(structure.size, "gate")),
        ("depth", f"{structure.depth:,}"),
        ("class", _class_text(structure.circuit_class)),
    ]
    trees = [(f"tree {shorten(name)}", _tree_text(tree)) for name, tree in structure.trees.items()]
    yield facts(rows + trees[:_MOST_TREES])
    if len(trees) > _MOST_TREES:
        yield sentence(f"and {counted(len(trees) - _MOST_TREES, 'more tree')}, which --json lists")


def switching_section(switching: SwitchingSummary) -> Blocks:
    yield heading("Switching", "decision-tree depth when each input stays free with probability p")
    yield facts([("depth with no restriction", switching.decision_tree_depth)])
    width, rows = switching.width, list[tuple[object, ...]]()
    for run in switching.experiments:
        rows.append((f"{run.p:.4g}", trials_text(run), *map(run.tail, _TAILS), run.deepest))
        if width is not None:
            bounds = [hastad_bound(run.model.rate, width, t) for t in _TAILS]
            rows.append(("", "(5pw)^t", *map(bound_text, bounds), ""))
    yield table(("p", "trials", *(f"Pr[depth >= {t}]" for t in _TAILS), "deepest"), rows)
    if width is None:
        yield sentence("Håstad's bound (5pw)^t does not apply: this is not a DNF, a CNF or a tree.")
    else:
        yield sentence(f"(5pw)^t is Håstad's bound on Pr[depth >= t], here with width w = {width:,}.")
    yield from bracketed_note(switching.experiments)


def bracketed_note(runs: Iterable[Switching]) -> Blocks:
    if bracketed := sum(run.bracketed for run in runs):
        yield sentence(f"In {counted(bracketed, 'trial')} the depth was only bracketed; the intervals allow for that.")


def trials_text(run: Switching) -> str:
    return f"all 3^{run.cone_size}" if run.trials is None else f"{run.trials:,}"


def _class_text(kind: CircuitClass) -> str:
    if kind.tree:
        return f"decision tree, {_tree_text(kind.tree)}"
    if kind.terms is not None:
        return f"{kind.name} of width {kind.width:,}, {counted(kind.terms, 'term' if kind.name == 'DNF' else 'clause')}"
    return f"depth-{kind.layers} AND/OR circuit" if kind.layers else f"other: it has {' and '.join(kind.other_gates)}"


def _tree_text(tree: TreeSize) -> str:
    leaves = (
        f"{tree.leaves:,}"
        if tree.leaves < 10**15
        else f"{'over ' * (tree.leaves == MOST_LEAVES_COUNTED)}{tree.leaves:.3g}"
    )
    return f"depth {tree.depth:,}, {leaves} {'leaf' if tree.leaves == 1 else 'leaves'}"
