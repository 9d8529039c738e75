"""Drawing one p-random restriction."""

from collections.abc import Iterator, Mapping

from .. import _kernels
from ..arguments import probability
from ..evaluation.netlist import FREE
from ..evaluation.seeds import stream_key
from ..function import BooleanFunction, as_function


class Restriction(Mapping[str, int]):
    """A read-only mapping from each fixed input to 0 or 1."""

    def __init__(self, fixed: Mapping[str, int], free: tuple[str, ...]) -> None:
        self._fixed, self._free = dict(fixed), free

    @property
    def free(self) -> tuple[str, ...]:
        return self._free

    def __getitem__(self, name: str) -> int:
        return self._fixed[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fixed)

    def __len__(self) -> int:
        return len(self._fixed)

    def __repr__(self) -> str:
        return f"Restriction({self._fixed!r}, free={self._free!r})"


def restriction_key(seed: int) -> int:
    return stream_key(seed, "restrictions")


def random_restriction(f: BooleanFunction, p: float, seed: int = 0) -> Restriction:
    """Leaves each input free with probability `p`, and otherwise fixes it by a fair coin."""
    inputs = as_function(f).inputs
    drawn = _kernels.draw_restriction(restriction_key(seed), 0, probability("p", p), len(inputs))
    values = dict(zip(inputs, drawn.tolist(), strict=True))
    fixed = {name: value for name, value in values.items() if value != FREE}
    return Restriction(fixed, tuple(name for name in inputs if name not in fixed))
