"""Reading a user's file within the size limit, and writing one so that a failure loses nothing."""

import os
import secrets
import shutil
from itertools import islice
from pathlib import Path

from . import limits
from .errors import ArgumentError, LimitError, LmnError, ReadError
from .names import printable, quoted
from .source import Source

FilePath = str | os.PathLike[str]


def path_text(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected a path, not a {type(path).__name__}")
    return os.fsdecode(path)


def read_bytes(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            # In pieces, because a pipe or a device has no size to check first.
            data = b"".join(islice(iter(lambda: file.read(1 << 20), b""), (limits.FILE_BYTES >> 20) + 1))
    except (OSError, ValueError) as error:
        raise ReadError(f"cannot read {quoted(name, 300)}: {_reason(error)}") from None
    if len(data) > limits.FILE_BYTES:
        raise LimitError(f"{printable(name)} is past the limit of {limits.FILE_BYTES >> 20} MiB for a file")
    return data


def decode(data: bytes, name: str) -> Source:
    try:
        return Source(data.decode("utf-8"), name)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ReadError(
            f"{printable(name)}:{line}: this is a binary file, or text that was not saved as UTF-8"
        ) from None


def write_atomically(name: str, data: bytes) -> None:
    """A file that exists is replaced whole or not at all, and keeps its permissions and the links to it."""
    limits.require_at_most(len(data), limits.FILE_BYTES, "bytes in a file that could be read back")
    try:
        if Path(name).exists() and not Path(name).is_file():  # a pipe or a device must not be replaced
            Path(name).write_bytes(data)
            return
        target = Path(os.path.realpath(name))
        draft = target.with_name(f".lmndsl-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise LmnError(f"cannot write {quoted(name, 300)}: {_reason(error)}") from None


def require_writable(name: str) -> None:
    """So that a slip in the path shows before the work is done, and not after."""
    if os.path.isdir(name) or not os.path.isdir(Path(name).parent):  # noqa: PTH112 - which never raises
        raise LmnError(f"cannot write {quoted(name, 300)}: it is a folder, or its folder does not exist")


def _reason(error: OSError | ValueError) -> object:
    return error.strerror if isinstance(error, OSError) else error
