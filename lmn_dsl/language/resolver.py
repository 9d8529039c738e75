"""Finds what each name refers to, without building anything."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from ..base import limits
from ..base.lookup import nearest
from ..base.names import split_element
from ..base.text import quoted
from . import syntax
from .builtins import BUILTINS, builtin_named
from .files import CircFile
from .syntax import Name, Statement, SyntaxNode

_MOST_NAMES_SUGGESTED = 2000  # a netlist has many more, and no use for a hint
# What other languages call things that are spelled otherwise here.
_OTHER_WORDS = {
    **dict.fromkeys(("floor", "ceil", "round"), "// rounds down, and there are floor_log2, ceil_log2 and isqrt"),
    **dict.fromkeys(("log", "log2"), "write floor_log2 or ceil_log2"),
    **dict.fromkeys(("mux", "ite"), "write 'if test then u else v'"),
    **dict.fromkeys(("random", "randint", "choice", "shuffle"), "write coin(key) or sample(list, k, key)"),
    **dict.fromkeys(("list", "tuple"), "a list is written in square brackets"),
    "int": "read a list as a word with number(v)",
    "parity": "write XOR",
    "majority": "write MAJ",
}


class Reference(NamedTuple):
    name: Name
    local_names: Mapping[str, Name]  # the arguments and loop variables in sight, each where it is bound
    is_called: bool
    is_certain: bool  # whether every build of the file evaluates it


def references(statement: SyntaxNode) -> Iterator[Reference]:
    """The names that a statement reads."""
    pending: list[tuple[SyntaxNode, Mapping[str, Name], bool]] = []

    def visit(nodes: Iterable[SyntaxNode], names: Mapping[str, Name], is_certain: bool) -> None:
        pending.extend((node, names, is_certain) for node in nodes)

    def visit_clauses(
        clauses: list[SyntaxNode], body: list[SyntaxNode], names: Mapping[str, Name], is_certain: bool
    ) -> None:
        for clause in clauses:
            if isinstance(clause, syntax.Loop):
                visit([clause.items], names, is_certain)
                names = {**names, **{each.name: each for each in syntax.bound_names(clause.pattern)}}
            else:
                visit([clause], names, is_certain)
            is_certain = False
        visit(body, names, False)

    visit([statement], {}, True)
    while pending:
        node, names, is_certain = pending.pop()
        match node:
            case Name():
                yield Reference(node, names, False, is_certain)
            case syntax.Call(function=Name() as function):
                yield Reference(function, names, True, is_certain)
                visit(node.arguments, names, is_certain)
            case syntax.Definition():
                visit([node.value], names, node.kind != "param")  # a param may be replaced
            case syntax.Def():
                visit([node.body], {each.name: each for each in node.parameters}, False)
            case syntax.PlainInput():
                visit(node.brackets, names, True)
            case syntax.IndexedInputs():
                visit_clauses(node.clauses, [each for target in node.targets for each in target.brackets], names, True)
            case syntax.Import():
                visit(node.parameters, names, True)
            case syntax.Comprehension():
                visit_clauses(node.clauses, [node.element], names, is_certain)
            case syntax.Keyword():
                visit([node.value], names, is_certain)
            case syntax.Member():
                visit([node.owner], names, is_certain)
            case syntax.Conditional() | syntax.WordChain() | syntax.ComparisonChain():  # which may stop early
                children = list(syntax.children(node))
                certain = 2 if isinstance(node, syntax.ComparisonChain) else 1
                visit(children[:certain], names, is_certain)
                visit(children[certain:], names, False)
            case _:
                visit(syntax.children(node), names, is_certain)


def unknown_references(file: CircFile) -> Iterator[tuple[Statement, Reference]]:
    doubtful = {name for name in file.mentioned.difference(file.declarations) if not _is_global(name, file)}
    if not doubtful:  # as in a netlist, which may be too large to walk twice
        return
    for statement in file.statements:
        unknown = [
            each
            for each in references(statement)
            if each.name.name in doubtful and not split_vector(each.name.name, each.local_names)
        ]
        for reference in sorted(unknown, key=lambda each: each.name.at):
            yield statement, reference


def _is_global(name: str, file: CircFile) -> bool:
    return (
        name in file.element_roots
        or name in file.skipped
        or bool(builtin_named(name) or split_vector(name, file.declarations))
    )


class ElementPath(NamedTuple):
    vector: str
    positions: list[int]


def split_vector(name: str, *known: Container[str]) -> ElementPath | None:
    """m and [1, 0] for the name "m[1][0]", where m is the longest start of it that is known."""
    positions: list[int] = []
    while not any(name in each for each in known):
        element = split_element(name)
        if not element or len(positions) > limits.LIST_NESTING:
            return None
        name = element[0]
        positions.insert(0, element[1])
    return ElementPath(name, positions)


def unknown_name(name: str, file: CircFile, local_names: Iterable[str], is_called: bool) -> str:
    """The message about it."""
    if is_called:
        defs = [other for other, each in file.declarations.items() if isinstance(each, syntax.Def | syntax.Import)]
        hint = nearest(name, [*local_names, *defs, *BUILTINS])
        if name.lower() in _OTHER_WORDS:
            hint = f"; {_OTHER_WORDS[name.lower()]}"
        return f"unknown function {quoted(name)}{hint}"
    if re.fullmatch(r"[0-9]+[eE][0-9]*", name):
        return f"unknown name {quoted(name)}; a number with an exponent needs its point, as in 1.0e-3"
    known = [*local_names, "true", "false", *islice(file.declarations, _MOST_NAMES_SUGGESTED)]
    return f"unknown name {quoted(name)}{nearest(name, known)}"
