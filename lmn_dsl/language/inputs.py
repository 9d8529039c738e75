"""Declares inputs: vectors by their sizes, and families by their indices."""

from collections.abc import Sequence
from math import prod
from typing import Any

from ..base import limits
from ..base.names import element_name
from ..base.text import quoted
from ..network.builder import NetworkBuilder
from . import syntax
from .compiler import Compiler
from .diagnostics import Mistake
from .values import Items, SparseItems, Value, Wire, as_integer, describe


def declare_vector(compiler: Compiler, declaration: syntax.PlainInput) -> Value:
    sizes = []
    for written in declaration.brackets:
        sizes.append(as_integer(compiler.evaluate(written), "a vector's size", written))
        if sizes[-1] < 0:
            raise Mistake(f"a vector's size cannot be negative, but this is {describe(sizes[-1])}", written)
        compiler.session.place = written
        limits.require_at_most(len(sizes), limits.LIST_NESTING, "lists inside each other")
        limits.require_at_most(prod(sizes), limits.INPUTS, "inputs")
    return _vector(compiler.builder, declaration.name.name, sizes)


def _vector(builder: NetworkBuilder, name: str, sizes: Sequence[int]) -> Value:
    if not sizes:
        return Wire(builder.add_input(name))
    return Items.of([_vector(builder, element_name(name, position), sizes[1:]) for position in range(sizes[0])])


def declare_indexed(compiler: Compiler, declaration: syntax.IndexedInputs) -> tuple[dict[str, Value], list[str]]:
    """The value of each name that it declares, and the inputs in the order of the loops."""
    at, end = declaration.at, declaration.end
    brackets = [written for target in declaration.targets for written in target.brackets]
    for target in declaration.targets:
        compiler.session.place = target
        limits.require_at_most(len(target.brackets), limits.LIST_NESTING, "lists inside each other")
    rounds = compiler.evaluate(
        syntax.Comprehension(at, end, syntax.ListDisplay(at, end, brackets), declaration.clauses)
    )
    assert isinstance(rounds, Items)
    limits.require_at_most(len(rounds) * len(declaration.targets), limits.INPUTS, "inputs")

    trees: dict[str, dict[int, Any]] = {target.name.name: {} for target in declaration.targets}
    order = []
    for row in rounds:
        assert isinstance(row, Items)
        values = iter(row)
        for target in declaration.targets:
            indices = [_index(next(values), written) for written in target.brackets]
            name = target.name.name
            branch = trees[name]
            for index in indices[:-1]:
                branch = branch.setdefault(index, {})
            for index in indices:
                name = element_name(name, index)
            if indices[-1] in branch:
                raise Mistake(
                    f"{quoted(name)} is declared twice; with 'for', the brackets are indices and not sizes", target
                )
            branch[indices[-1]] = Wire(compiler.builder.add_input(name))
            order.append(name)
    return {name: _indexed(tree) for name, tree in trees.items()}, order


def _index(value: Value, written: syntax.SyntaxNode) -> int:
    index = as_integer(value, "an input's index", written)
    if not 0 <= index < 10**18:
        raise Mistake(f"an input's index must be from 0 to 10^18, but this is {describe(index)}", written)
    return index


def _indexed(tree: dict[int, Any]) -> Items:
    """An ordinary list, unless some indices have gaps."""
    items = {index: _indexed(item) if isinstance(item, dict) else item for index, item in tree.items()}
    if max(items, default=-1) == len(items) - 1 and SparseItems not in map(type, items.values()):
        return Items.of([items[index] for index in range(len(items))])
    return SparseItems(items)
