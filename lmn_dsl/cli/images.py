"""Plots as the bytes of a file. This changes matplotlib's settings, which only a command may do."""

import io
import math
import warnings
from collections.abc import Sequence

from ..plots.canvas import PANEL_INCHES, Drawing, import_matplotlib

IMAGE_FORMATS = ("svg", "pdf", "png")
# Metadata to leave out, so that the same panels give the same bytes.
_UNDATED = {"svg": dict.fromkeys(("Date", "Creator", "Format", "Type")), "pdf": {"CreationDate": None}}


def image(panels: Sequence[Drawing], format: str) -> bytes:
    """The panels, two abreast, as the bytes of a file. They are the same whatever the user's matplotlib settings."""
    matplotlib = import_matplotlib()
    from matplotlib.figure import Figure

    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    width, height = PANEL_INCHES
    data = io.BytesIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "lmndsl"})
        if format == "svg":  # its text is set by the viewer, in any font that has the characters
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((width * columns, height * rows), layout="constrained")
        for number, draw in enumerate(panels, 1):
            draw(figure.add_subplot(rows, columns, number))
        figure.savefig(data, format=format, dpi=200, metadata=_UNDATED.get(format))
    return data.getvalue()
