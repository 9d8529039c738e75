"""A matplotlib figure as the bytes of a file, which are the same whatever the user's settings."""

from __future__ import annotations

import io
import math
import threading
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from .canvas import import_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

IMAGE_FORMATS = ("svg", "pdf", "png", "tex")
# Metadata to leave out, so that the same figure gives the same bytes.
_UNDATED = {"svg": dict.fromkeys(("Date", "Creator", "Format", "Type")), "pdf": {"CreationDate": None}}
_TRUE_TYPE = 42  # publishers refuse matplotlib's default, Type 3
_DOTS_PER_INCH = 200
_MOST_PIXELS = 30_000_000
# Matplotlib reads the kind of font from its global settings alone. They are borrowed for one figure at a time.
_borrowing = threading.Lock()


def exported(fill: Callable[[Figure], None], inches: tuple[float, float], format: str) -> bytes:
    matplotlib = import_matplotlib()
    from matplotlib.figure import Figure

    data = io.BytesIO()
    with _borrowing, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "lmndsl", "pdf.fonttype": _TRUE_TYPE})
        if format == "svg":  # its text is set by the viewer, in any font that has the characters
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(inches)
        fill(figure)
        dpi = min(_DOTS_PER_INCH, math.sqrt(_MOST_PIXELS / math.prod(inches)))
        figure.savefig(data, format=format, dpi=dpi, metadata=_UNDATED.get(format))
    return data.getvalue()
