"""A search's result, as text and as JSON."""

from ..many.search import SearchResult
from .json_values import Json

_MOST_SHOWN_INPUTS = 10


def search_json(found: SearchResult) -> Json:
    return {
        "table": _table_text(found),
        "value": found.value,
        "is_proved": found.is_proved,
        "method": found.method,
        "measures": dict(found.measures),
    }


def search_lines(found: SearchResult) -> list[str]:
    if found.function is None:
        return [found.statement]
    shown = {**found.measures, **({} if found.value is None else {"best value": found.value})}
    rows = {name: f"{value:.10g}" if isinstance(value, float) else str(value).lower() for name, value in shown.items()}
    is_short = len(found.function.inputs) <= _MOST_SHOWN_INPUTS
    rows["truth table"] = str(_table_text(found)) if is_short else "too long to show; use --save or --json"
    width = max(map(len, rows))
    return [found.statement, *(f"  {name:{width}}  {text}" for name, text in rows.items())]


def _table_text(found: SearchResult) -> str | None:
    """In hexadecimal, with row r as bit r."""
    return None if found.function is None else f"0x{found.function.to_int():0{len(found.function) // 4}x}"
