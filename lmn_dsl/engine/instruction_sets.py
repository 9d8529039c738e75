"""Which compiled copy of the vector loops runs. Results are the same on all of them."""

from ..base.lookup import look_up
from ._kernels.simd import select_instruction_set, supports_instruction_set

_WIDTHS = {"baseline": 128, "avx2": 256, "avx512": 512}
AVAILABLE = tuple(name for name in _WIDTHS if supports_instruction_set(name))
_selected = "baseline"


def use_instruction_set(widest: str) -> str:
    """Selects the widest set, up to the named one, that this processor runs, and returns its name."""
    global _selected
    width = look_up(widest, _WIDTHS, "instruction set")
    _selected = [name for name in AVAILABLE if _WIDTHS[name] <= width][-1]
    select_instruction_set(_selected)
    return _selected


def vector_width() -> int:
    """In bits."""
    return _WIDTHS[_selected]
