"""Theorems' bounds, beside what they bound, for the terminal."""

from collections.abc import Sequence

from rich.console import RenderableType

from ..analysis.facts.wording import bound_text
from ..theory.bounds import Bound, Check
from .layout import Blocks, listing, table

_SHOWN_LEVELS = (1, 2, 4, 6, 8, 12, *(2**power for power in range(4, 20)))


def hypotheses(bounds: Sequence[Bound]) -> RenderableType:
    return listing(hypothesis_rows(bounds))


def hypothesis_rows(bounds: Sequence[Bound]) -> list[tuple[str, str]]:
    rows = []
    for bound in bounds:
        rows += [
            (bound.name, bound.statement),
            ("", f"{'applies' if bound.applies else 'does not apply'}: {bound.reason}"),
        ]
        if bound.fitted_constant is not None:
            rows.append(("", f"c is left open; the least that fits this circuit is {bound.fitted_constant}"))
    return rows


def check_text(check: Check | None) -> str:
    if check is None:
        return "-"
    if check.is_vacuous or not check.slack:
        return bound_text(check.bound, trivial=check.trivial)
    at_least = "" if check.measured.method == "exact" else ">"
    return f"{bound_text(check.bound, trivial=check.trivial)} ({at_least}{float(f'{check.slack:.3g}'):,g}x)"


def checks_by_bound(bounds: Sequence[Bound]) -> dict[str, dict[int, Check]]:
    """By the title of each bound's column, and then by depth or level."""
    columns = {}
    for bound in bounds:
        if bound.checks:
            title = f"{bound.name} (slack)" if bound.fitted_constant is None else f"{bound.name} fit (slack)"
            columns[title] = {check.at: check for check in bound.checks}
    return columns


def telling_on_tail(bounds: Sequence[Bound]) -> list[Bound]:
    """Those that say something at some level of `tail_table`."""
    return [
        bound for bound in bounds if any(check.at in _SHOWN_LEVELS and not check.is_vacuous for check in bound.checks)
    ]


def tail_table(bounds: Sequence[Bound]) -> Blocks:
    columns = checks_by_bound(bounds)
    first = next(iter(columns.values()), {})
    levels = [k for k in _SHOWN_LEVELS if k in first]
    if levels:
        rows = ((k, first[k].measured, *(check_text(checks.get(k)) for checks in columns.values())) for k in levels)
        yield table(("k", "weight above k", *columns), rows)
