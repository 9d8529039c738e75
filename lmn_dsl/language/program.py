"""Builds the network of one file, statement by statement, and reports each mistake that it meets."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..base import limits
from ..base.errors import LimitError
from ..base.names import element_name
from ..base.text import quoted, shorten
from ..network.builder import NetworkBuilder
from ..network.gates import Network
from ..network.trees import CONSTANT_TREE, INPUT_TREE, TreeSize, tree_size
from . import syntax
from .diagnostics import MOST_DIAGNOSTICS, Consequence, Diagnostic, Mistake
from .files import CircFile
from .imported import InputFamily
from .namespace import Importer, Namespace
from .resolver import unknown_name, unknown_references
from .routines import Runaway
from .session import Halted, Session
from .syntax import Name, Statement, SyntaxNode
from .values import Items, Value, Wire, as_literal, describe, known_truth

# Assertions come first, since they guard the rest. Inputs come before gates, so that those seldom need renumbering.
_ORDER = {syntax.Assertion: 0, syntax.PlainInput: 1, syntax.IndexedInputs: 1}


class CircProgram:
    def __init__(self, session: Session, file: CircFile, parameters: Mapping[str, Value], importer: Importer) -> None:
        self.file = file
        self.namespace = Namespace(session, NetworkBuilder(), file, parameters, importer)
        self.outputs: dict[str, None] = {}
        self.families: dict[int, InputFamily] = {}
        self.has_failed = False
        self._is_finished = False
        self._session = session
        self._inputs: list[str] = []
        self._wires: dict[str, int] = {}
        self._trees: list[str] = []
        self._tree_sizes: list[TreeSize | None] = [CONSTANT_TREE]
        self._doubts: list[tuple[Statement, Mistake]] = []  # unknown names that a build need not reach

    def run(self) -> None:
        session = self._session
        self._resolve()
        depth, calls = len(session.stack), session.calls
        statements = [each for each in self.file.statements if each not in self.file.repeats]
        for statement in sorted(statements, key=lambda each: _ORDER.get(type(each), 2)):
            try:
                self._run_statement(statement)
            except LimitError as error:
                session.is_past_limit = not session.errors
                self._report(Mistake(str(error)))
                raise Halted from None
            except Mistake as mistake:
                self._report(mistake)
                if isinstance(mistake, Runaway) or isinstance(statement, syntax.Assertion):
                    raise Halted from None  # what follows would fail for the same reason
            except Consequence:
                self.has_failed = True
            del session.stack[depth:]
            session.calls = calls
        self._is_finished = True

    def network(self) -> Network:
        """After a mistake, it holds the wires that could be built."""
        order = self._inputs if self._is_finished and not self.has_failed else None
        return self.namespace.builder.finish(
            self._wires, self.outputs, trees=self._trees, input_order=order, notes=self._session.notes
        )

    def unreached_names(self) -> Iterator[Diagnostic]:
        """Each is a warning, unless an error in its statement may have kept the build from reaching it."""
        errors = self._session.errors
        for statement, mistake in self._doubts:
            assert mistake.place
            if mistake.place.at not in errors:
                diagnostic = Diagnostic("warning", mistake.message, self._session.sources.span(mistake.place))
                has_failed = any(statement.at <= at < statement.end for at in errors)
                yield replace(diagnostic, severity="error") if has_failed else diagnostic

    def _report(self, mistake: Mistake) -> None:
        self.has_failed = True
        self._session.report(mistake)

    def _resolve(self) -> None:
        for mistake in self.file.mistakes:
            self._report(mistake)
        for statement, reference in unknown_references(self.file):
            if reference.is_certain or len(self._doubts) < MOST_DIAGNOSTICS:
                message = unknown_name(reference.name.name, self.file, reference.local_names, reference.is_called)
                if reference.is_certain:
                    self._report(Mistake(message, reference.name))
                else:
                    self._doubts.append((statement, Mistake(message, reference.name)))

    def _run_statement(self, statement: Statement) -> None:
        if isinstance(statement, syntax.Definition):
            self._add_wires(statement)
        elif isinstance(statement, syntax.Output):
            self._add_output(statement)
        elif isinstance(statement, syntax.Assertion):
            self._require(statement)
        elif isinstance(statement, syntax.PlainInput):
            self._inputs += self._element_names(statement.name)
        elif isinstance(statement, syntax.IndexedInputs):
            self._add_families(statement)
        else:
            self.namespace.value_of(statement.name)

    def _add_families(self, statement: syntax.IndexedInputs) -> None:
        earlier = len(self._inputs)
        for name in syntax.declared_names(statement):
            family = self.families[earlier] = InputFamily(name.name, set(self._element_names(name)))
            earlier += len(family.elements)
        self._inputs += self.namespace.input_orders.get(statement, [])

    def _element_names(self, name: Name) -> list[str]:
        return [element for element, _ in self._elements(name.name, self.namespace.value_of(name), name)]

    def _require(self, assertion: syntax.Assertion) -> None:
        condition = assertion.condition
        value = self.namespace.evaluate(condition)
        truth = known_truth(value)
        if truth is None:
            hint = "; write 'assert test, \"message\"' without brackets" if isinstance(value, Items) else ""
            raise Mistake(
                f"an assertion must be decided while building, but this is {describe(value)}{hint}", condition
            )
        if not truth:
            reason = assertion.message or " ".join(self._session.sources.span(condition).text.split())
            raise Mistake(f"assertion failed: {shorten(reason, 300)}", condition)

    def _add_wires(self, definition: syntax.Definition) -> None:
        owner = definition.name
        for name, item in self._elements(owner.name, self.namespace.value_of(owner), owner):
            if definition.kind == "tree":
                self._wires[name] = as_literal(item, definition.value)
                self._require_tree(name, definition.value)
                self._trees.append(name)
            elif isinstance(item, Wire):
                self._wires[name] = item.literal

    def _add_output(self, output: syntax.Output) -> None:
        namespace = self.namespace
        owner = namespace.full_name(
            output.name, [namespace.evaluate(each) for each in output.brackets], output.brackets
        )
        value = namespace.value_of(owner)
        declaration = self.file.declarations.get(owner.name)
        place = declaration.value if isinstance(declaration, syntax.Definition) else owner
        for name, item in self._elements(owner.name, value, owner):
            if name in self.outputs:
                raise Mistake(f"{quoted(name)} is listed twice as an output", owner)
            self._wires[name] = as_literal(item, place)
            self.outputs[name] = None
            limits.require_at_most(len(self.outputs), limits.OUTPUTS, "outputs")

    def _elements(self, name: str, value: Value, owner: Name) -> list[tuple[str, Value]]:
        """As `named_elements`, but it counts the steps, and refuses an element that is also declared on its own."""
        if not isinstance(value, Items):
            return [(name, value)]
        self._session.place = owner
        self._session.spend(len(value) // 2)
        elements = []
        for position, item in value.indexed():
            element = element_name(name, position)
            if element in self.file.declarations:
                raise self.file.defined_twice(element, owner, self.file.declared_at(element))
            elements += self._elements(element, item, owner)
        return elements

    def _require_tree(self, name: str, place: SyntaxNode) -> None:
        """Sizes each new node as a tree. If this wire has no size, it walks down to the test or leaf that is a gate."""
        nodes, sizes = self.namespace.builder.nodes, self._tree_sizes
        for gate in map(nodes.gate, range(len(sizes), len(nodes))):
            sizes.append(tree_size(gate, sizes) if gate else INPUT_TREE)
        node = self._wires[name] >> 1
        while sizes[node] is None:
            gate, written = nodes.gate(node), self.namespace.decisions.get(node)
            if not gate or not written:
                raise Mistake(
                    f"a leaf of tree {quoted(name)} must be a constant, an input or a negated input, but this is a "
                    "gate; test its inputs one by one, or drop the word 'tree'",
                    place,
                )
            test, if_true, if_false = (operand >> 1 for operand in gate.operands)
            if sizes[test] is not INPUT_TREE:
                raise Mistake(
                    f"a test in tree {quoted(name)} must be an input, but this is a gate; test its inputs one by "
                    "one, or drop the word 'tree'",
                    written.test,
                )
            node, place = (if_false, written.if_false) if sizes[if_true] else (if_true, written.if_true)
