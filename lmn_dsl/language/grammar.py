"""lark's parser for grammar/circ.lark. Making its tables takes longer than most commands do, so they are cached."""

from __future__ import annotations

import fcntl
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache
from importlib import resources
from pathlib import Path

import lark
from platformdirs import user_cache_path

from .syntax import STRAY
from .syntax_builder import SyntaxBuilder


class _KeepingStrays(lark.lark.PostLex):
    """No rule takes a stray character. As a token it is still refused, and the text after it can be read."""

    always_accept = (STRAY,)

    def process(self, stream: Iterator[lark.Token]) -> Iterator[lark.Token]:
        return stream


@cache
def circ_parser() -> lark.Lark:
    grammar = resources.files("lmn_dsl.grammar").joinpath("circ.lark").read_text(encoding="utf-8")
    with ExitStack() as locks:
        cache_file: str | bool = False
        with suppress(OSError):  # as where the home is read-only, or another process has the lock
            folder = _private_folder()
            lock = os.open(folder, os.O_RDONLY)
            locks.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # lark writes the file in place
            versions = f"{grammar} {lark.__version__} {sys.version}"  # so that installations keep their own
            cache_file = str(folder / f"circ-{zlib.crc32(versions.encode()):08x}.pickle")
        return lark.Lark(
            grammar,
            parser="lalr",
            lexer="basic",
            postlex=_KeepingStrays(),
            transformer=SyntaxBuilder(),
            cache=cache_file,
        )


def _private_folder() -> Path:
    """The cache is a pickle, which can run code. So no other user may write to its folder, or put another there."""
    folder = user_cache_path("lmndsl").resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for each in (folder, *folder.parents):
        status = each.stat()
        is_writable_by_others = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        protects_entries = each != folder and status.st_mode & stat.S_ISVTX  # as /tmp does
        if status.st_uid not in (0, os.geteuid()) or (is_writable_by_others and not protects_entries):
            raise PermissionError(each)
    return folder
