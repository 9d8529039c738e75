"""Circuits from files and from text."""

import gc
import reprlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path

from . import limits
from .circuit import Circuit
from .errors import ArgumentError, LimitError, ReadError
from .files import FilePath, decode, path_text, read_bytes
from .formats.aiger import read_aiger
from .formats.bench import read_bench
from .language import read_circ
from .names import printable, quoted
from .source import Source

_NETLIST_SUFFIXES = (".bench", ".aag", ".aig")
_UNREAD_SUFFIXES = (".blif", ".pla", ".cnf", ".truth", ".v", ".gz")


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Reading makes millions of objects that stay alive. Scanning them again and again takes up to half the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def parse(text: str, /, **parameters: int) -> Circuit:
    """The circuit that `.circ` text describes. Keywords replace the values of its `param`s."""
    if not isinstance(text, str):
        raise ArgumentError(f"parse takes text, not a {type(text).__name__}; use load for a file")
    limits.require_at_most(len(text), limits.FILE_BYTES, "characters")
    return read_circ(Source(text, "<text>"), _integers(parameters))


@_without_cycle_collection()
def load(path: FilePath, /, **parameters: int) -> Circuit:
    """Reads ISCAS `.bench` or AIGER (`.aag`, `.aig`) by the extension, and anything else as `.circ`."""
    name = path_text(path)
    suffix, data = Path(name).suffix.lower(), read_bytes(name)
    if suffix in _UNREAD_SUFFIXES:
        raise ReadError(f"{printable(name)}: {suffix} files are not read; the formats are .circ, .bench, .aag and .aig")
    if suffix not in _NETLIST_SUFFIXES:
        return read_circ(decode(data, name), _integers(parameters))
    if parameters:
        raise ArgumentError(
            f"{printable(name)} has no parameter named {quoted(next(iter(parameters)))}; it is a netlist"
        )
    try:
        return read_bench(decode(data, name)) if suffix == ".bench" else read_aiger(data, name)
    except LimitError as error:
        raise LimitError(f"{printable(name)}: {error}") from None


def _integers(parameters: Mapping[str, object]) -> dict[str, int]:
    values = {}
    for name, value in parameters.items():
        if not isinstance(value, Integral):
            raise ArgumentError(f"parameter {quoted(name)} must be a whole number, not {reprlib.repr(value)}")
        values[name] = int(value)
        limits.require_at_most(values[name].bit_length(), limits.INTEGER_BITS, f"bits in parameter {quoted(name)}")
    return values
