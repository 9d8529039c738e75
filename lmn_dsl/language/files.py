"""A parsed `.circ` file, with the names that it declares."""

from pathlib import Path

from ..base.names import split_element
from ..base.source import Source
from ..base.text import quoted
from .diagnostics import Mistake
from .syntax import Assertion, Declaration, Definition, Name, Output, declared_names


class CircFile:
    """Its offsets start at `base`. Without a `folder`, it imports nothing."""

    def __init__(self, source: Source, folder: Path | None, base: int = 0) -> None:
        from .parser import parse_statements  # lark is slow to import, and a netlist never needs it

        self.source = source
        self.folder = folder
        self.base = base
        parsed = parse_statements(source, base)
        self.statements = parsed.statements
        self.mistakes = parsed.mistakes
        self.has_parsed = not parsed.mistakes
        self.mentioned = set(parsed.names.values())
        self.skipped = parsed.skipped
        self.declarations: dict[str, Declaration] = {}
        self.repeats: set[Declaration] = set()  # those of a name that is taken, which are not built
        self.element_roots: set[str] = set()  # x, where "x[1]" is declared on its own
        for statement in self.statements:
            if not isinstance(statement, Output | Assertion):
                for name in declared_names(statement):
                    self._declare(name, statement)

    @property
    def parameters(self) -> dict[str, Definition]:
        return {
            name: each
            for name, each in self.declarations.items()
            if isinstance(each, Definition) and each.kind == "param"
        }

    def declared_at(self, name: str) -> Name:
        return next(each for each in declared_names(self.declarations[name]) if each.name == name)

    def defined_twice(self, name: str, *places: Name) -> Mistake:
        first, second = sorted(places, key=lambda place: place.at)
        line = self.source.line_of(first.at - self.base)
        return Mistake(f"{quoted(name)} is defined twice; the first is on line {line}", second)

    def _declare(self, place: Name, declaration: Declaration) -> None:
        name = place.name
        if name in self.declarations:
            self.mistakes.append(self.defined_twice(name, self.declared_at(name), place))
            self.repeats.add(declaration)
            return
        self.declarations[name] = declaration
        while element := split_element(name):
            name = element[0]
            self.element_roots.add(name)
