"""The decision tree of a restricted DNF that the proof of the switching lemma uses."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..base import limits
from ..base.errors import ArgumentError
from ..base.threads import checkpoint
from ..base.trampoline import Steps, run_steps
from ..functions.circuit import Circuit, as_circuit
from ..functions.protocol import Function
from ..functions.restriction import Fixing, Restriction
from ..network.builder import NetworkBuilder
from ..network.gates import FALSE, TRUE, Kind, Network, image_of

_OrderedTerm = tuple[int, ...]  # literals of the tree's own network
_OrderedDnf = tuple[_OrderedTerm, ...]


class TermStage(NamedTuple):
    """The part of a canonical tree that asks for the free inputs of one term."""

    term: int  # its place among the terms, from 0
    asked: tuple[str, ...]


class CanonicalTree(Circuit):
    """A canonical tree remembers its terms, so that a drawing can mark its stages."""

    def __init__(self, network: Network, terms: _OrderedDnf, restriction: Restriction, has_clauses: bool) -> None:
        super().__init__(network)
        self._terms = terms
        self.restriction = restriction
        self.has_clauses = has_clauses

    def term(self, number: int) -> dict[str, int]:
        """The values that make a term true, or a clause false."""
        return {self.restriction.inputs[(each >> 1) - 1]: 1 - (each & 1) for each in self._terms[number]}

    def stage(self, answers: Mapping[str, int]) -> TermStage:
        """The one that follows these answers, which must end a stage and reach no leaf."""
        known = {**self.restriction, **answers}
        number, term = next(
            (number, term)
            for number, term in enumerate(map(self.term, range(len(self._terms))))
            if all(known.get(name, bit) == bit for name, bit in term.items())
        )
        return TermStage(number, tuple(name for name in term if name not in known))

    def __reduce__(self) -> tuple[Any, ...]:
        return CanonicalTree, (self.network, self._terms, self.restriction, self.has_clauses)


def canonical_tree(f: Circuit, fixed: Fixing | None = None) -> Circuit:
    """The canonical decision tree of a restricted DNF or CNF, which the proof of the switching lemma bounds.

    It takes the first term that is not yet false, asks for all of its free inputs, and goes on to the next
    term unless they made this one true. So it may ask more than it needs to. For a CNF, read clause for term.
    A decision tree in the circuit stands for its paths, false branches first.

    Parameters
    ----------
    f : Circuit
        A DNF, a CNF or a decision tree, with one output.
    fixed : mapping, str or Restriction, optional
        The inputs to fix first, as for `Circuit.restrict`.

    Returns
    -------
    Circuit
        A decision tree over the free inputs. `draw` marks its stages by term.

    Raises
    ------
    ArgumentError
        If the circuit is of another class.
    LimitError
        If the tree would be too large.

    Examples
    --------
    >>> f = lmn.parse("input s, a, b  output f = a & s | b & ~s")
    >>> lmn.canonical_tree(f).structure.trees["f"].depth, lmn.decision_tree_depth(f).value
    (3, 2)
    """
    f = as_circuit(f)
    written = written_terms(f)
    name = f.only_output()
    restriction = Restriction(f, {} if fixed is None else fixed)
    builder = NetworkBuilder()
    image = [FALSE, *(restriction[each] if each in restriction else builder.add_input(each) for each in f.inputs)]
    is_dual = f.structure.circuit_class.name == "CNF"  # its tree has the opposite leaves to that of its negation
    live = _live_terms(written, image)
    grown: dict[tuple[_OrderedTerm, _OrderedDnf], int] = {}
    held = 0

    def grow(to_ask: _OrderedTerm, terms: _OrderedDnf) -> Steps[int]:
        nonlocal held
        if not to_ask:
            if not terms or not terms[0]:
                return (TRUE if terms else FALSE) ^ is_dual
            to_ask = terms[0]
        if (to_ask, terms) not in grown:
            checkpoint()
            held += len(terms)
            limits.require_at_most(len(grown), limits.TREE_NODES, "different subtrees")
            limits.require_at_most(held, limits.OPERANDS, "terms, over all subtrees,")
            test = to_ask[0] & ~1
            if_true = yield grow(to_ask[1:], _given(terms, test))
            if_false = yield grow(to_ask[1:], _given(terms, test ^ 1))
            grown[to_ask, terms] = builder.gate(Kind.MUX, (test, if_true, if_false))
        return grown[to_ask, terms]

    if name in restriction.free:  # the output is an input, which cannot also name a tree
        return f.restrict(restriction)
    network = builder.finish({name: run_steps(grow((), live))}, [name], trees=[name])
    return CanonicalTree(network, written, restriction, is_dual)


def written_terms(f: Function) -> _OrderedDnf:
    """The terms of a DNF, or of a CNF's negation, in their order. None is false or has an input twice."""
    circuit = as_circuit(f)
    output = circuit.network.outputs[circuit.only_output()]
    kind = circuit.structure.circuit_class
    if kind.width is None:
        raise ArgumentError(f"only a DNF or a CNF has a canonical tree, and the class of this output is '{kind.name}'")
    view = circuit.classifier.and_or
    unchanged = [2 * node for node in range(len(circuit.inputs) + 1)]
    return _live_terms(view.terms(view.unbuffered(output) ^ (kind.name == "CNF")), unchanged)


def _live_terms(written: Iterable[_OrderedTerm], image: list[int]) -> _OrderedDnf:
    """The terms that can still be true, each with just its free literals."""
    live = []
    for term in written:
        literals = dict.fromkeys(image_of(literal, image) for literal in term)
        if FALSE not in literals and not any(literal ^ 1 in literals for literal in literals):
            live.append(tuple(literal for literal in literals if literal != TRUE))
    return tuple(live)


def _given(terms: _OrderedDnf, true: int) -> _OrderedDnf:
    """The terms that are left once a literal is known to be true."""
    return tuple(
        tuple(each for each in term if each != true) if true in term else term for term in terms if true ^ 1 not in term
    )
