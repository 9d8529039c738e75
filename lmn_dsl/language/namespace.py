"""What a file's names mean. Each is evaluated once, when first needed, so statements come in any order."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..base.lookup import nearest
from ..base.names import element_name
from ..base.text import quoted
from ..network.builder import NetworkBuilder
from . import syntax
from .builtins import builtin_named
from .compiler import Compiler, Scope
from .diagnostics import Consequence, Mistake
from .files import CircFile
from .imported import ImportedFile
from .indexing import checked_position, item_at
from .inputs import declare_indexed, declare_vector
from .loops import Code, Frame
from .parameters import as_parameter
from .resolver import split_vector, unknown_name
from .routines import BuiltinRoutine, DefRoutine
from .session import Session
from .syntax import Name, Node
from .values import Routine, Value, as_integer, as_items, describe

Importer = Callable[["Namespace", syntax.Import], Value]


class Namespace(Compiler):
    """A library's defs build gates for the file that imports it, where its own inputs do not exist."""

    def __init__(
        self,
        session: Session,
        builder: NetworkBuilder,
        file: CircFile,
        parameters: Mapping[str, Value],
        importer: Importer,
        is_library: bool = False,
    ) -> None:
        super().__init__(session, builder)
        self.file = file
        self.values: dict[str, Any] = dict(parameters)  # a Value, or a Pending entry
        self.input_orders: dict[syntax.IndexedInputs, list[str]] = {}
        self._importer = importer
        self._is_library = is_library
        self._builtins: dict[str, BuiltinRoutine] = {}

    def is_declared(self, name: str) -> bool:
        return name in self.file.declarations

    # Values.

    def value_of(self, name: Name) -> Value:
        if name.name in self.values:
            return self.session.settled(self.values[name.name], name)
        declaration = self.file.declarations.get(name.name)
        if declaration is None:
            return self._undeclared(name)
        entry = self.values[name.name] = (name.name, None, name)
        self.session.stack.append(entry)
        value = self.values[name.name] = self._define(declaration, name)
        self.session.stack.pop()
        return value

    def exported(self, name: Name) -> Value:
        """A value that another file asks for."""
        if not self.is_declared(name.name):
            hint = nearest(name.name, self.file.declarations)
            raise Mistake(f"{self.file.source.name} does not define {quoted(name.name)}{hint}", name)
        return self.value_of(name)

    def full_name(self, root: Name, positions: Sequence[Value], written: Sequence[Node]) -> Name:
        """The name "x[1]" of an element."""
        name = root
        for value, place in zip(positions, written, strict=True):
            position = as_integer(value, "an index", place)
            if position < 0:
                items = as_items(self.value_of(name), "what is indexed", root)
                position = checked_position(position, place, len(items))
            name = Name(root.at, root.end, element_name(name.name, position))
        return name

    def _define(self, declaration: syntax.Declaration, name: Name) -> Value:
        if isinstance(declaration, syntax.Definition):
            value = self.evaluate(declaration.value)
            if declaration.kind == "param":
                return as_parameter(value, declaration.value)
            if type(value) in _ROUTINES and builtin_named(name.name):
                raise Mistake(f"{quoted(name.name)} is a built-in, which only a def can replace", declaration.name)
            return value
        if isinstance(declaration, syntax.Def):
            return DefRoutine(self, declaration)
        if isinstance(declaration, syntax.Import):
            return self._importer(self, declaration)
        if self._is_library:
            raise Mistake(
                f"{quoted(name.name)} is an input of {self.file.source.name}, and exists only when that whole file is "
                "called; a def that another file calls must take its wires as arguments",
                name,
            )
        if isinstance(declaration, syntax.Input):
            return declare_vector(self, declaration)
        values, self.input_orders[declaration] = declare_indexed(self, declaration)
        self.values |= values
        return values[name.name]

    def _undeclared(self, name: Name, scope: Scope | None = None) -> Value:
        if element := split_vector(name.name, self.file.declarations):
            return self._element(self.value_of(Name(name.at, name.end, element[0])), element[1], name)
        if name.name in self.file.skipped:
            raise Consequence
        if builtin := self._builtin(name.name):
            return builtin
        if split_vector(name.name, self.file.skipped):
            raise Consequence
        raise Mistake(unknown_name(name.name, False, scope or (), self.file), name)

    def _element(self, value: Value, positions: Sequence[int], name: Name) -> Value:
        """The name "x[1]" as an index into the list x."""
        for position in positions:
            value = item_at(self.builder, value, position, name, name)
        return value

    def _builtin(self, name: str) -> BuiltinRoutine | None:
        builtin = builtin_named(name)
        if builtin and builtin.name not in self._builtins:
            self._builtins[builtin.name] = BuiltinRoutine(self.session, self.builder, builtin)
        return self._builtins[builtin.name] if builtin else None

    # Code.

    def global_name(self, name: Name, scope: Scope) -> Code:
        known = self.values.get(name.name)
        if known is not None and type(known) is not tuple:
            return lambda _: known
        if self.is_declared(name.name):
            return lambda _: self.value_of(name)
        element = split_vector(name.name, scope, self.file.declarations)
        if element and element[0] in scope:
            slot, positions = scope[element[0]], element[1]
            return lambda frame: self._element(frame[slot], positions, name)
        return lambda _: self._undeclared(name, scope)

    def index(self, index: syntax.Index, scope: Scope) -> Code:
        """`x[1]` is also the name "x[1]", which may be declared without any list x."""
        root: Node = index
        written: list[Node] = []
        while self.file.element_roots and isinstance(root, syntax.Index):
            written.append(root.position)
            root = root.items
        if not isinstance(root, Name) or root.name not in self.file.element_roots or root.name in scope:
            return super().index(index, scope)
        written.reverse()
        codes, vector = self.compile_all(written, scope), root

        def run(frame: Frame) -> Any:
            name = self.full_name(vector, [code(frame) for code in codes], written)
            return self._name(name, scope)(frame)

        return run

    def member(self, member: syntax.Member, scope: Scope) -> Code:
        owner_code = self.compile(member.owner, scope)

        def run(frame: Frame) -> Value:
            owner = owner_code(frame)
            if not isinstance(owner, ImportedFile):
                raise Mistake(
                    f"a dot takes a name from an imported file, but this is {describe(owner)}; a name with a dot goes "
                    "in double quotes",
                    member,
                )
            if owner.member is None:
                raise Mistake(f"{owner.description} is a netlist; call it, and pick an output by its position", member)
            return owner.member(member.member)

        return run

    def call(self, call: syntax.Call, scope: Scope) -> Code:
        function = call.function
        name = function.name if isinstance(function, Name) else ""
        declaration = self.file.declarations.get(name)
        fixed: Routine | None = None
        if isinstance(declaration, syntax.Def):
            fixed = self.values.setdefault(name, DefRoutine(self, declaration))
        elif not isinstance(declaration, syntax.Import) and name not in self.file.skipped:
            fixed = self._builtin(name)
        if fixed and name not in scope:
            return self._fixed_call(fixed, call, scope)

        if name and not split_vector(name, scope, self.file.declarations, self.file.skipped):
            return lambda _: _refuse(unknown_name(name, True, scope, self.file), function)
        callee = self._name(function, scope) if isinstance(function, Name) else self.compile(function, scope)
        codes = self.compile_all(call.arguments, scope)

        def run(frame: Frame) -> Value:
            routine = callee(frame)
            if type(routine) not in _ROUTINES:  # a local wire or number does not hide a function of its name
                routine = fixed or _refuse(_not_a_function(name, routine), function)
            value: Value = routine.apply(tuple([code(frame) for code in codes]), call)
            return value

        return run

    def _fixed_call(self, routine: Routine, call: syntax.Call, scope: Scope) -> Code:
        last = call.arguments[-1] if call.arguments else None
        if (
            isinstance(routine, BuiltinRoutine)
            and isinstance(last, syntax.Keyword)
            and routine.takes(last.keyword.name)
        ):
            *codes, named = self.compile_all([*call.arguments[:-1], last.value], scope)
            return lambda frame: routine.apply(tuple([code(frame) for code in codes]), call, named(frame))
        codes = self.compile_all(call.arguments, scope)
        apply = routine.apply
        if len(codes) == 1:
            only = codes[0]
            return lambda frame: apply((only(frame),), call)
        if len(codes) == 2:
            first, second = codes
            return lambda frame: apply((first(frame), second(frame)), call)
        return lambda frame: apply(tuple([code(frame) for code in codes]), call)


_ROUTINES = frozenset((DefRoutine, BuiltinRoutine, ImportedFile))


def _not_a_function(name: str, value: Value) -> str:
    hint = "a product is written with *" if isinstance(value, int) else "an index goes in square brackets"
    return f"{quoted(name) if name else 'this'} is not a function, but {describe(value)}; {hint}"


def _refuse(message: str, place: Node) -> Any:
    raise Mistake(message, place)
