"""Any circuit as a DNF or a CNF."""

from ..engine.compiled import CompiledNetwork
from ..network.gates import Kind, Network, image_of
from ..network.structure import Classifier
from ..network.two_level import Conjunction, TermBuilder
from ..structure.diagrams.covers import prime_cover


def normal_form(network: Network, compiled: CompiledNetwork, classifier: Classifier, top: Kind) -> Network:
    """A DNF of each output if `top` is OR, and a CNF if it is AND."""
    builder = TermBuilder(network.inputs)
    wires = {}
    for name, literal in network.outputs.items():
        terms = _terms(compiled, classifier, literal ^ (top == Kind.AND))
        wires[name] = builder.folded(top, builder.operands_for(top, terms))
    return builder.finish(wires, network.outputs)


def _terms(compiled: CompiledNetwork, classifier: Classifier, literal: int) -> list[Conjunction]:
    """Those that are written, if the literal is a DNF or a tree, and otherwise prime implicants."""
    kind = classifier.classify(literal)
    view = classifier.and_or
    if kind.name == "DNF" or kind.tree:
        return view.terms(view.unbuffered(literal))
    if kind.layers == 1:
        return [tuple(view.merged_operands(view.unbuffered(literal)))]
    cone = compiled.simplified_cone([literal])
    root = int(cone.roots[0])
    if not cone.netlist.inputs:
        return [(root,)]
    literals = [0, *(2 * (cone.input_positions + 1)).tolist()]
    return [tuple(image_of(each, literals) for each in term) for term in prime_cover(cone.netlist, root)]
