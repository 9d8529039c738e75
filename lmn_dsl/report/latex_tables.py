"""A report as LaTeX: each of its tables as a tabular, and its other text as comments."""

import io
from collections.abc import Sequence
from typing import TextIO

from ..base.latex import latex_text
from ..base.text import printable

_BAR_CHARACTERS = "█▏▎▍▌▋▊▉"
_LONGEST_UNWRAPPED = 48
_RELATIONS = {">=": "≥", "<=": "≤"}


class LatexReport(io.StringIO):
    """Takes the place of the stream to which a report goes."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.writelines(f"% {printable(line.strip())}\n" for line in text.splitlines() if line.strip())
        return len(text)

    def write_table(self, header: Sequence[str] | None, rows: Sequence[Sequence[str]]) -> None:
        if rows:
            self._stream.write(f"{tabular(header, rows)}\n")


def tabular(header: Sequence[str] | None, rows: Sequence[Sequence[str]]) -> str:
    """It needs no package. A column that holds nothing but a terminal's bars is left out."""
    columns = dict(enumerate(zip(*rows, strict=True)))
    kept = [at for at, cells in columns.items() if any(cell.strip(_BAR_CHARACTERS) for cell in cells)] or [0]
    is_long = [max(map(len, columns[at])) > _LONGEST_UNWRAPPED for at in kept]
    forms = "".join(rf"p{{{0.6 / sum(is_long):.2f}\linewidth}}" if wraps else "l" for wraps in is_long)

    def line(cells: Sequence[str]) -> str:
        text = " & ".join(_cell(cells[at]) for at in kept)
        guard = "{}" if text.lstrip().startswith(("[", "*")) else ""  # which would belong to the last line's end
        return rf"{guard}{text} \\"

    head = [line(header), r"\hline"] if header else []
    lines = [rf"\begin{{tabular}}{{{forms}}}", r"\hline", *head, *map(line, rows), r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    return latex_text(" ".join(_RELATIONS.get(word, word) for word in text.replace("\n", " ").split(" ")))
