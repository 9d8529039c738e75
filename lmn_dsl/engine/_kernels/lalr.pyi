import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Token = TypeVar("_Token")

class Rule:
    """Of its `size` values, those at `kept` are its children, and those at `spliced` are lists of children.

    Its value is the only child if it `passes_on`, or else what `build` makes of the children and the offset at which
    they end. Without `build`, it is their list.
    """

    origin: int
    size: int
    def __init__(
        self,
        origin: int,
        size: int,
        kept: list[int],
        spliced: list[int],
        passes_on: bool,
        build: Callable[[list[Any], int], Any] | None,
    ) -> None: ...

class Terminal:
    """`stands_for` may put another in its place, given the state, the text and the offset at which the token ends."""

    symbol: int
    name: str
    def __init__(
        self,
        symbol: int,
        name: str,
        is_name: bool,
        is_kept: bool,
        stands_for: Callable[[Terminal, int, str, int], Terminal] | None = None,
    ) -> None: ...

def run_parser(
    actions: NDArray[np.int32],
    rules: list[Rule],
    accepted: int,
    literals: dict[str, Terminal],
    patterns: dict[str, Terminal],
    text: str,
    matches: Iterable[re.Match[str]],
    base: int,
    build_name: Callable[[int, int, str], Any],
    build_token: Callable[[int, int, str, str], _Token],
    values: list[Any],
) -> tuple[_Token, list[int]] | None:
    """None once the text is accepted, or else the token that has no action, and the stack of states.

    `actions` has a row for each state and a column for each symbol. A token starts where group 1 of its match ends,
    and its terminal is that of its text in `literals`, or else that of its last group in `patterns`.
    """
