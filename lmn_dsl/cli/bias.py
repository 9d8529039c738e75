"""The options that give the inputs biases."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import click

from ..base.errors import ArgumentError
from ..base.files import InputFile
from ..base.fraction_text import number_in
from ..base.text import quoted
from ..formats.weights import LiteralWeights, read_weights
from ..functions.distribution import Distribution, members_by_name
from ..io.biases import read_biases
from .options import Command

BIAS_FLAGS = ("--bias", "--bias-file", "--weights")

# A comma after a number starts another item if an equals sign follows, and it is not a decimal comma.
_ITEMS = re.compile(r"(?<=[0-9%])\s*,\s*(?![0-9.eE%+-]*(?:,|$))(?=[^=]*=)")


@dataclass(frozen=True)
class Biases:
    """As the command line gave them."""

    options: tuple[str, ...]
    path: str | None
    uses_weights: bool

    def mapping(self, inputs: Sequence[str], circuit_file: InputFile) -> dict[Any, Fraction]:
        """For a `bias` argument. An option overrides a table, and a table the weights."""
        biases: dict[Any, Fraction] = {}
        if self.uses_weights:
            biases |= _weights_in(circuit_file, inputs).biases
        if self.path is not None:
            biases |= read_biases(InputFile.at(self.path), inputs)
        typed = self._typed()
        vectors = members_by_name(inputs) if biases else {}
        overridden = {member for name in typed for member in vectors.get(name, ())}
        return {name: bias for name, bias in biases.items() if name not in overridden} | typed

    def distribution(self, inputs: Sequence[str], circuit_file: InputFile) -> Distribution:
        if self.uses_weights and self.path is None and not self.options:
            weights = _weights_in(circuit_file, inputs)
            return replace(Distribution.of(weights.biases, inputs), total_weight=weights.total)
        return Distribution.of(self.mapping(inputs, circuit_file) or None, inputs)

    def _typed(self) -> dict[Any, Fraction]:
        typed: dict[Any, Fraction] = {}
        for option in self.options:
            for item in _ITEMS.split(option.strip()):
                name, has_name, text = item.rpartition("=")
                bias = number_in(text)
                if bias is None or not 0 <= bias <= 1:
                    raise ArgumentError(f"--bias takes Q or NAME=Q, for a Q from 0 to 1, and not {quoted(item)}")
                key = name.strip().removeprefix('"').removesuffix('"') if has_name else ...
                if typed.setdefault(key, bias) != bias:
                    raise ArgumentError(
                        f"--bias gives {quoted(name) if has_name else 'all inputs'} two different values"
                    )
        return typed


def _weights_in(file: InputFile, inputs: Sequence[str]) -> LiteralWeights:
    if file.format not in ("cnf", "dnf", "dimacs"):
        raise ArgumentError("--weights reads the `c p weight` lines of a DIMACS file, and this is none")
    return read_weights(file.source, inputs)


def bias_options(command: Command) -> Command:
    """Passes the command `biases` in their place."""

    @click.option("--bias", multiple=True, metavar="[NAME=]Q", help="Pr[input is 1], for all or one; may be repeated.")
    @click.option(
        "--bias-file", type=click.Path(readable=False), metavar="TABLE", help="Names and their biases, as CSV."
    )
    @click.option("--weights", is_flag=True, help="Take biases from the `c p weight` lines of a DIMACS FILE.")
    @functools.wraps(command)
    def run(*given: Any, bias: tuple[str, ...], bias_file: str | None, weights: bool, **own: Any) -> None:
        command(*given, biases=Biases(bias, bias_file, weights), **own)

    return run
