"""The commands and the Python that give a view's results again."""

import keyword
import shlex
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ..formats.recognition import is_saved_hypothesis
from .sources import CircuitSource, Reading


class ViewRecipe(NamedTuple):
    command: str | None  # None for a circuit that has no file
    python: str


class RecipeWriter:
    """Starts each recipe with what names the file, its params and the output. In Python, that output is `g`."""

    def __init__(self, source: CircuitSource, reading: Reading, output: str) -> None:
        assert reading.circuit is not None
        self._source = source
        self._reading = reading
        self._output = output if len(reading.circuit.outputs) > 1 else None

    def command(self, name: str, *options: str) -> str:
        path = self._source.path or ""
        words = ["lmndsl", name, f"./{path}" if path.startswith("-") else path]
        words += [f"--format={self._source.format}"] if self._source.format else []
        words += [f"--set={param}={value}" for param, value in self._reading.params.items()]
        words += [] if self._output is None else [f"--output={self._output}"]
        return shlex.join([*words, *options])

    def recipe(self, commands: Iterable[str], statements: Iterable[str]) -> ViewRecipe:
        loading = self._loading()
        lines = ["from fractions import Fraction"] if "Fraction(" in loading else []
        lines += ["import lmn_dsl as lmn", ""]
        lines.append(f"g = {loading}" if self._output is None else f"g = {loading}[{self._output!r}]")
        return ViewRecipe("\n".join(commands) if self._source.path else None, "\n".join([*lines, *statements]))

    def _loading(self) -> str:
        source, file = self._source, self._reading.file
        if file is None:
            return source.name
        if is_saved_hypothesis(file):
            return f"lmn.load_hypothesis({source.path!r}).circuit()"
        arguments = [repr(source.path), *([repr(source.format)] if source.format else [])]
        for name, value in self._reading.values.items():
            is_plain = name.isidentifier() and not keyword.iskeyword(name)
            arguments.append(f"{name}={_literal(value)}" if is_plain else f"**{{{name!r}: {_literal(value)}}}")
        return f"lmn.load({', '.join(arguments)})"


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return f"Fraction({str(value)!r})" if isinstance(value, Decimal | Fraction) else repr(value)
