"""Which inputs matter most: as a sentence, and as a table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ..analysis.facts.fact import Cell, Style, SummaryRow
from ..analysis.ranking import gaps
from ..analysis.spectrum_summary import SpectrumSummary, ranked_influences, ranking_size
from ..base.quantity import Quantity
from ..base.text import shorten
from ..functions.distribution import Distribution, bias_text

_NAMED = 3
_NAME_LENGTH = 24


def names_text(names: Sequence[str], most: int = _NAMED) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    words = [shorten(name, _NAME_LENGTH) for name in names[:most]]
    if len(names) > most:
        words[-1] = f"{len(names) - most + 1:,} more"
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def are_equal(influences: Mapping[str, Quantity]) -> bool:
    return all(each.method == "exact" for each in influences.values()) and len(_tiers(influences)) <= 1


def influence_sentences(influences: Mapping[str, Quantity], measure: str = "influence") -> Iterator[str]:
    idle = [name for name, each in influences.items() if not each.high]
    live = {name: each for name, each in influences.items() if each.high}
    if len(live) == 1:
        yield f"Only input {names_text(list(live))} matters."
    elif live and are_equal(live):
        count = "Both" if len(live) == 2 and not idle else f"{'' if idle else 'All '}{len(live):,}"
        yield f"{count} inputs have the same {measure}, {next(iter(live.values()))}."
    elif live and all(each.method == "exact" for each in live.values()):
        yield _proved_leaders(live, measure)
    elif live:
        yield _sampled_leaders(live, measure)
    if idle and len(live) > 1:
        subject = f"Input {names_text(idle)} has" if len(idle) == 1 else f"Inputs {names_text(idle)} have"
        yield f"{subject} no influence."


def influence_table(spectrum: SpectrumSummary, distribution: Distribution, style: Style, most: int) -> list[SummaryRow]:
    measures = spectrum.measures
    coins = "" if distribution.is_uniform else "\n(fair coins)"
    columns = {
        "influence": spectrum.influences,
        f"Banzhaf{coins}": None if measures.banzhaf == spectrum.influences else measures.banzhaf,  # as if monotone
        f"Shapley{coins}": measures.shapley,
    }
    rows = []
    for name, _ in ranked_influences(spectrum.influences)[:most]:
        row = {"input": Cell("input", name, name)}
        if not distribution.is_uniform:
            bias = distribution.bias_of(name)
            row["Pr[it is 1]"] = Cell("bias", float(bias), bias_text(bias))
        rows.append(
            row | {title: Cell(title, each[name], style.show(each[name])) for title, each in columns.items() if each}
        )
    return rows


def _tiers(influences: Mapping[str, Quantity]) -> list[list[str]]:
    """The inputs whose influences are equal, from the largest down."""
    ranked = groupby(ranked_influences(influences), key=lambda item: ranking_size(item[1]))
    return [[name for name, _ in tier] for _, tier in ranked]


def _proved_leaders(influences: Mapping[str, Quantity], measure: str) -> str:
    first, second, *_ = _tiers(influences)

    def amount(tier: list[str]) -> str:
        return f"{influences[tier[0]]}{' each' if len(tier) > 1 else ''}"

    subject = f"Inputs {names_text(first)} matter" if len(first) > 1 else f"Input {names_text(first)} matters"
    return f"{subject} most ({measure} {amount(first)}), then {names_text(second)} ({amount(second)})."


def _sampled_leaders(influences: Mapping[str, Quantity], measure: str) -> str:
    """It names the fewest inputs that the intervals set above all the others."""
    ranked = ranked_influences(influences)
    counts = [count for count in gaps([each for _, each in ranked]) if ranked[count - 1][1].low > ranked[count][1].high]
    if not counts:
        return f"The samples single out no input by its {measure}."
    leaders = dict(ranked[: counts[0]])
    first = ranked[0][1]
    if len(leaders) == 1:
        return f"Input {names_text(list(leaders))} matters most ({measure} {first})."
    last = ranked[counts[0] - 1][1]
    amount = f"{first} each" if str(last) == str(first) else f"from {last} to {first}"
    return f"Inputs {names_text(list(leaders))} matter most ({measure} {amount})."
