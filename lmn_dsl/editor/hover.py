"""What the editor says about a name: a wire's size, depth and Pr[true], a value, or a function's signature."""

from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from ..base.budget import Budget
from ..base.errors import LimitError
from ..base.names import spell
from ..base.text import shorten
from ..fourier.spectra import spectrum
from ..functions.circuit import Circuit
from ..language import syntax
from ..language.build import Build
from ..language.builtins import Builtin
from ..language.values import Items, Value, describe, is_constant
from ..network.gates import Network
from .navigation import Symbol, signature

# A hover must be quick, so it turns to sampling much sooner than an analysis would.
_QUICK = Budget(table_inputs=18, structured_inputs=2048, diagram_nodes=1 << 16, pair_work=10**8, estimate_work=10**7)
_MOST_ITEMS_SHOWN = 12


def without_a_build(meaning: Symbol | Builtin) -> list[str] | None:
    """The lines about something whose value does not matter, or None if it does."""
    if isinstance(meaning, Builtin):
        return [meaning.signature, meaning.summary]
    file, place, declaration = meaning
    if place is None:
        lines = takewhile(lambda line: line.startswith("#"), file.source.text[:2000].splitlines())
        return [file.source.name, *(line.lstrip("# ") for line in lines)]
    if declaration is None:
        return [f"{spell(place.name)}: an argument or a loop variable"]
    if isinstance(declaration, syntax.Def):
        above = file.source.text[max(0, place.at - 2000) : place.at].split("\n")[-2::-1]
        comment = list(takewhile(lambda line: line.startswith("#"), above))
        return [f"def {signature(declaration)}", *(line.lstrip("# ") for line in reversed(comment))]
    return None


def about_value(build: Build, name: str, symbol: Symbol) -> list[str]:
    """`name` may be that of an element of the symbol. The build must have run."""
    assert symbol.place
    network = build.program.network()
    if name in network.wires:
        return [f"{spell(name)}: a wire", _about_wire(network, name)]
    if name in network.inputs:
        return [f"{spell(name)}: an input", "size 0, depth 0, Pr[true] 0.5"]
    name = symbol.place.name
    value = build.program.namespace.values.get(name)
    if value is None:
        return [f"{spell(name)}: not built, because of an error"]
    if is_constant(value):
        return [f"{spell(name)} = {_constant_text(value)}"]
    lines = [f"{spell(name)}: {describe(value)}"]
    elements = {other: literal for other, literal in network.wires.items() if other.startswith(f"{name}[")}
    if elements:
        together = Circuit(replace(network, outputs=elements))
        lines.append(f"size {together.size:,}, depth {together.depth:,}")
    return lines


def _about_wire(network: Network, name: str) -> str:
    wire = Circuit(replace(network, outputs={name: network.wires[name]}))
    structure = f"size {wire.size:,}, depth {wire.depth:,}"
    try:
        return f"{structure}, Pr[true] {spectrum(wire, budget=_QUICK).probability_true}"
    except LimitError as error:
        return f"{structure}; no Pr[true], since {error}"


def _constant_text(value: Value) -> str:
    if not isinstance(value, Items):
        is_decimal = isinstance(value, Fraction)
        return describe(value).removeprefix("the decimal " if is_decimal else "the number ")
    shown = [_constant_text(item) for item in value.sequence()[:_MOST_ITEMS_SHOWN]]
    if len(value) > _MOST_ITEMS_SHOWN:
        shown.append(f"and {len(value) - _MOST_ITEMS_SHOWN:,} more")
    return f"[{shorten(', '.join(shown), 200)}]"
