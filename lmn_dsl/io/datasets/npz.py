"""Examples as NumPy arrays in one `.npz` file, which is never unpickled."""

import io
import zipfile
import zlib
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ...base import limits
from ...base.errors import ReadError
from ...base.lookup import look_up
from ...base.names import distinct, input_names
from ...base.text import listed, printable
from ...engine.bits import Bytes
from .cells import FALSE, NUMBERS, OTHER, TRUE, Cells

_NAME_ARRAYS = ("inputs", "names", "feature_names", "columns")


def read_npz(data: bytes, name: str, label: str | None, needs_label: bool, needs_names: bool) -> Cells:
    arrays, unopened = _arrays(data, name)
    numeric = {key: array for key, array in arrays.items() if array.dtype.kind in "biuf"}

    def find(usual: str, dimensions: int, taken: str | None = None) -> str:
        """The array with the usual name, or else the only one with so many dimensions."""
        found = [key for key in (*arrays, *unopened) if key.lower() == usual]
        if not found:
            found = [key for key, array in numeric.items() if np.squeeze(array).ndim == dimensions and key != taken]
        if len(found) != 1 or found[0] not in numeric:
            objects = f"; Python objects, as in {listed(unopened)}, are never unpickled" if unopened else ""
            raise ReadError(
                f"{name} needs the numeric arrays X and y, and it has {listed(list(numeric)) or 'none'}{objects}"
            )
        return found[0]

    rows_name = find("x", 2)
    X = _without_unit_axes(numeric[rows_name], 2)
    if X.ndim != 2 or not len(X):
        raise ReadError(f"{name}: X must have shape (m, n), with m at least 1, not {X.shape}")
    given = next((arrays[key] for key in _NAME_ARRAYS if key in arrays and arrays[key].dtype.kind in "US"), None)
    if given is None and needs_names and not set(unopened).isdisjoint(_NAME_ARRAYS):
        raise ReadError(f"{name} has its names as Python objects, which are never unpickled; save np.array(names, str)")
    if given is not None and given.shape != X.shape[1:]:
        raise ReadError(f"{name} has {given.size:,} names for {X.shape[1]:,} columns")
    limits.require_at_most(X.shape[1], limits.INPUTS, "inputs")
    names = list(input_names(None, X.shape[1]) if given is None else map(_text, given.tolist()))
    codes = _codes(X)
    if needs_label:
        label = find("y", 1, rows_name) if label is None else label
        y = _without_unit_axes(look_up(label, numeric, "array"), 1)
        if y.shape != X.shape[:1]:
            raise ReadError(f"{name}: X must have shape (m, n) and y shape (m,), not {X.shape} and {y.shape}")
        names.append(label)
        codes = np.column_stack([codes, _codes(y)])

    def locate(row: int, column: int) -> tuple[str, str]:
        return f"{name}: row {row + 1:,}", str(X[row, column] if column < X.shape[1] else y[row])

    return Cells(
        name,
        tuple(distinct(names)),
        given is not None,
        codes,
        locate,
        X.shape[1] if needs_label else None,
        is_label_apart=True,
        numbers=lambda _: y.astype(np.float64),
    )


def _arrays(data: bytes, name: str) -> tuple[dict[str, NDArray[Any]], list[str]]:
    """The arrays by name, and the names of those that hold Python objects."""
    arrays = {}
    unopened = []
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        limits.require_at_most(sum(member.file_size for member in members), 8 * limits.FILE_BYTES, "unpacked bytes")
        if len({member.header_offset for member in archive.infolist()}) < len(archive.infolist()):
            raise zipfile.BadZipFile("its entries overlap")  # of which newer Pythons only warn
        for member in members:
            key = member.filename.removesuffix(".npy")
            with archive.open(member) as file:
                is_first_version = npy.read_magic(file) == (1, 0)
                dtype = (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)[2]
                if dtype.hasobject:
                    unopened.append(key)
                else:
                    file.seek(0)
                    arrays[key] = npy.read_array(file)
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, MemoryError, RuntimeError) as error:
        raise ReadError(f"{name} is not a readable .npz file: {printable(str(error))}") from None
    return arrays, unopened


def _without_unit_axes(array: NDArray[Any], dimensions: int) -> NDArray[Any]:
    """Where all axes after so many have length 1, as in labels of shape (m, 1, 1)."""
    return array.reshape(array.shape[:dimensions]) if set(array.shape[dimensions:]) == {1} else array


def _text(name: str | bytes) -> str:
    return name if isinstance(name, str) else name.decode(errors="backslashreplace")


def _codes(array: NDArray[Any]) -> Bytes:
    codes = np.full(array.shape, OTHER, np.uint8)
    for value, code in ({False: FALSE, True: TRUE} if array.dtype.kind == "b" else NUMBERS).items():
        codes[array == value] = code
    return codes
