"""What a place in a file refers to, and what could be typed there. This needs a parse, and no build."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..base.errors import LmnError
from ..base.names import element_name, spell
from ..base.source import Source
from ..language import syntax
from ..language.builtins import Builtin, builtin_named
from ..language.diagnostics import Mistake
from ..language.files import CircFile
from ..language.imports import Loader, path_of
from ..language.resolver import references, split_vector
from ..language.syntax import Name, SyntaxNode
from ..language.vocabulary import BUILTINS, KEYWORDS, UNRESERVED_WORDS

_MOST_COMPLETIONS = 1000
_TYPED = re.compile(r"(?P<owners>(?:\w+\.)*)(?P<start>\w*)\Z")


class Symbol(NamedTuple):
    """Something that a file declares or binds, or with no place, that whole file."""

    file: CircFile
    place: Name | None
    declaration: syntax.Declaration | None = None  # None for an argument or a loop variable


class Completion(NamedTuple):
    text: str
    kind: Literal["Keyword", "Function", "Module", "Constant", "Variable"]
    detail: str = ""


def nodes_at(file: CircFile, offset: int) -> list[SyntaxNode]:
    """The nodes around an offset, from its statement inwards."""
    around: list[SyntaxNode] = []
    candidates: Iterable[SyntaxNode] = file.statements
    while inner := [node for node in candidates if node.at <= offset <= node.end]:
        around.append(next((node for node in inner if offset < node.end), inner[0]))
        candidates = syntax.children(around[-1])
    return around


def meaning_at(file: CircFile, offset: int, loader: Loader) -> Symbol | Builtin | None:
    around = nodes_at(file, offset)
    if not around or not isinstance(around[-1], Name):
        return None
    statement, parent, name = around[0], around[-2], around[-1]
    if isinstance(parent, syntax.Member) and name is parent.member:
        return _declared(_file_named(file, parent.owner, loader), name.name)
    if isinstance(statement, syntax.Import):
        if isinstance(parent, syntax.Keyword) and name is parent.keyword:
            return _declared(_imported(file, statement, loader), name.name)
        if parent is statement:
            return _whole_file(file, statement, loader)
    reference = next((each for each in references(statement) if each.name is name), None)
    if reference is None:  # this is where a name is given its meaning
        is_global = isinstance(parent, syntax.Target) or name in syntax.declared_names(statement)
        return _declared(file, name.name) if is_global else Symbol(file, name)

    declaration = file.declarations.get(name.name)
    builtin = builtin_named(name.name)
    if builtin and reference.is_called and not isinstance(declaration, syntax.Def | syntax.Import):
        return builtin
    if name.name in reference.local_names:
        return Symbol(file, reference.local_names[name.name])
    if isinstance(declaration, syntax.Import):
        return _whole_file(file, declaration, loader)
    return _declared(file, indexed_name(around)) or builtin


def indexed_name(around: list[SyntaxNode]) -> str:
    """The innermost name, with the plain numbers that follow it in brackets, as in s[2]."""
    inner = around[-1]
    assert isinstance(inner, Name)
    name = inner.name
    for node in reversed(around[:-1]):
        if isinstance(node, syntax.Subscript) and node.items is inner:
            positions = [node.position]
        elif isinstance(node, syntax.Output) and node.name is inner:
            positions = node.brackets
        else:
            break
        for position in positions:
            if not isinstance(position, syntax.Numeral):
                return name
            name = element_name(name, int(position.value))
        inner = node
    return name


def completions(file: CircFile, offset: int, loader: Loader) -> list[Completion]:
    """Read from the text before the cursor, since the statement around it seldom parses yet."""
    text = file.source.text
    line = text[max(text.rfind("\n", 0, offset) + 1, offset - 200) : offset]
    typed = _TYPED.search(line)
    assert typed
    if "#" in re.sub(r'"[^"]*"', "", line):
        return []
    if typed["owners"]:
        owner: CircFile | None = file
        for name in typed["owners"].split(".")[:-1]:
            owner = _imported(owner, owner.declarations.get(name), loader) if owner else None
        found = _declared_completions(owner) if owner else []
    else:
        around = nodes_at(file, offset)
        local_names = [name for each in references(around[0]) for name in each.local_names] if around else []
        found = [Completion(spell(name), "Variable") for name in local_names]
        found += _declared_completions(file)
        found += [Completion(name, "Function", builtin.signature) for name, builtin in BUILTINS.items()]
        found += [Completion(word, "Keyword") for word in (*sorted(KEYWORDS), *UNRESERVED_WORDS)]
        found += [Completion(spell(name), "Variable") for name in file.skipped if name != typed["start"]]
    by_text: dict[str, Completion] = {}
    for each in found:
        by_text.setdefault(each.text, each)
    start = typed["start"].lower()
    return sorted(by_text.values(), key=lambda each: not each.text.lower().startswith(start))[:_MOST_COMPLETIONS]


def signature(definition: syntax.Def) -> str:
    return f"{spell(definition.name.name)}({', '.join(spell(each.name) for each in definition.parameters)})"


def _declared_completions(file: CircFile) -> list[Completion]:
    found = []
    for name, declaration in file.declarations.items():
        if isinstance(declaration, syntax.Def):
            found.append(Completion(spell(name), "Function", signature(declaration)))
        elif isinstance(declaration, syntax.Import):
            found.append(Completion(spell(name), "Module", declaration.path.name))
        elif isinstance(declaration, syntax.Definition):
            found.append(Completion(spell(name), "Constant" if declaration.kind == "param" else "Variable"))
        else:
            found.append(Completion(spell(name), "Variable", "input"))
    return found


def _declared(file: CircFile | None, name: str) -> Symbol | None:
    """The declaration of a name, or of the vector that holds it."""
    element = split_vector(name, file.declarations) if file else None
    if not file or not element:
        return None
    return Symbol(file, file.declared_at(element.vector), file.declarations[element.vector])


def _whole_file(file: CircFile, statement: syntax.Import, loader: Loader) -> Symbol:
    imported = _imported(file, statement, loader)
    return Symbol(imported, None) if imported else Symbol(file, statement.name, statement)


def _file_named(file: CircFile, owner: SyntaxNode, loader: Loader) -> CircFile | None:
    """The file that `a` or `a.b` stands for."""
    names = []
    while isinstance(owner, syntax.Member):
        names.append(owner.member.name)
        owner = owner.owner
    if not isinstance(owner, Name):
        return None
    found: CircFile | None = file
    for name in (owner.name, *reversed(names)):
        found = _imported(found, found.declarations.get(name), loader) if found else None
    return found


def _imported(file: CircFile, statement: SyntaxNode | None, loader: Loader) -> CircFile | None:
    """None for a netlist, and for a file that cannot be read, which the build reports."""
    if not isinstance(statement, syntax.Import):
        return None
    try:
        path = path_of(statement, file.folder)
        read = loader(path)
    except (Mistake, LmnError):
        return None
    return CircFile(read, path.parent) if isinstance(read, Source) else None
