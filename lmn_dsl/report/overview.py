"""Many outputs at a glance: the sentences, the list of groups, the heat map and the JSON."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..analysis.facts.fact import Cell, Style, SummaryRow
from ..analysis.overview import NEARLY_CONSTANT, Overview
from ..analysis.ranking import Lead, lead_of
from ..base.text import counted, listed, shorten
from ..structure.likeness import OutputGroup
from ..structure.renaming import Renaming
from .influences import influence_sentences, names_text

_FAR_AHEAD = 2
_MAP_INPUTS = 24
_MAP_OUTPUTS = 56
_MOST_RENAMED = 8
_MOST_RARE_NAMED = 5


class HeatMap(NamedTuple):
    outputs: list[str]
    rows: dict[str, list[tuple[float, str]]]  # for each input and output, a shade from 0 to 1 and the influence
    caption: str


def input_sentences(overview: Overview) -> Iterator[str]:
    ranked = overview.ranked_inputs
    first = next(iter(ranked), None)
    runner_up = max((total.high for name, total in ranked.items() if name != first), default=0)
    if first is not None and runner_up and ranked[first].low >= _FAR_AHEAD * runner_up:
        yield (
            f"Input {shorten(first)} matters most: its influence, summed over the outputs, is {ranked[first]}, "
            f"at least {ranked[first].low // runner_up:,.0f} times that of any other input."
        )
    else:
        yield from influence_sentences(ranked, "summed influence")


def likeness_sentences(overview: Overview) -> Iterator[str]:
    trivial = [
        counted(len(names), noun)
        for kind, noun in (("wire", "plain wire"), ("constant", "constant"))
        if (names := overview.of_kind(kind))
    ]
    if trivial:
        yield f"The outputs include {' and '.join(trivial)}."
    outputs = len(overview.of_kind("logic"))
    functions = sum(group.kind == "logic" for group in overview.groups)
    if functions < outputs:
        subject = f"The other {outputs:,}" if trivial else f"The {outputs:,} outputs"
        count = "all one function" if functions == 1 else f"copies of {functions:,} functions"
        yield f"{subject} are {count}, up to renaming and negation."
    rare = overview.nearly_constant
    if rare:
        names_of_rare = names_text(rare, _MOST_RARE_NAMED)
        often = f"one value over {1 - NEARLY_CONSTANT:.0%} of the time"
        if len(rare) == 1:
            yield f"Output {names_of_rare} is nearly constant: it has {often}."
        else:
            yield f"Outputs {names_of_rare} are nearly constant: each has {often}."


def input_rows(overview: Overview, style: Style, most: int) -> list[SummaryRow]:
    rows = []
    for name, total in list(overview.ranked_inputs.items())[:most]:
        influences = overview.influences[name]
        strongest = _lead_text(lead_of(influences))
        rows.append(
            {
                "input": Cell("input", name, name),
                "summed influence": Cell("influence", total, style.show(total)),
                "outputs affected": Cell("outputs", len(influences), f"{len(influences):,}"),
                "most of all": Cell("output", strongest, strongest),
            }
        )
    return rows


def _lead_text(lead: Lead) -> str:
    first, *others = lead.names
    return f"{first} {'and' if lead.is_proved else 'or'} {counted(len(others), 'other')}" if others else first


def group_title(group: OutputGroup) -> str:
    return {"wire": "plain wires", "constant": "constants"}.get(group.kind, f"like {shorten(group.first)}")


def listed_groups(overview: Overview) -> list[OutputGroup]:
    """Those that say something, with the largest first."""
    groups = [group for group in overview.groups if len(group.members) > 1 or group.kind != "logic"]
    return sorted(groups, key=lambda group: -len(group.members))


def member_rows(group: OutputGroup) -> list[tuple[str, str]]:
    """Each output, and what it is."""
    if group.kind == "logic":
        return [(name, _copy_text(group.first, each)) for name, each in group.members.items() if name != group.first]
    rows = []
    for name, renaming in group.members.items():
        is_negated = group.first_value ^ renaming.is_negated ^ bool(renaming.negated_inputs)
        if group.kind == "constant":
            rows.append((name, "true" if is_negated else "false"))
        else:
            (source,) = renaming.inputs.values()
            rows.append((name, f"~{source}" if is_negated else source))
    return rows


def heat_map(overview: Overview) -> HeatMap | None:
    """For the inputs that matter most, and the outputs on which those have the most influence, wires aside."""
    wires = set(overview.of_kind("wire"))
    inputs = [name for name in overview.ranked_inputs if not wires.issuperset(overview.influences[name])][:_MAP_INPUTS]
    if len(inputs) < 2:
        return None
    felt: Counter[str] = Counter()
    for name in inputs:
        felt.update(
            {output: each.value or 0 for output, each in overview.influences[name].items() if output not in wires}
        )
    chosen = dict(felt.most_common(_MAP_OUTPUTS))
    outputs = [name for name in overview.outputs if name in chosen]
    cells = {name: [overview.influences[name].get(output) for output in outputs] for name in inputs}
    darkest = max(
        (each for row in cells.values() for each in row if each is not None), key=lambda each: each.value or 0
    )
    rows = {
        name: [
            (((each.value or 0) / (darkest.value or 1)) ** 0.5, str(each)) if each is not None else (0, "")
            for each in row
        ]
        for name, row in cells.items()
    }
    caption = (
        f"The influence of each input (a row) on each output (a column), from none (white) to {darkest} (darkest)."
    )
    if wires:
        caption += " Plain wires are left out."
    if len(inputs) == _MAP_INPUTS < len(overview.ranked_inputs) or len(outputs) < len(felt):
        caption += f" These {len(inputs)} inputs and {counted(len(outputs), 'output')} were chosen by summed influence."
    return HeatMap(outputs, rows, caption)


def overview_record(overview: Overview) -> dict[str, object]:
    return {
        "groups": [_group_record(group) for group in overview.groups],
        "nearly_constant": overview.nearly_constant,
        "ranked_inputs": [{"input": name, "influence": total} for name, total in overview.ranked_inputs.items()],
    }


def _group_record(group: OutputGroup) -> dict[str, object]:
    renamings = {
        name: {"inputs": each.inputs, "negated_inputs": sorted(each.negated_inputs), "negated": each.is_negated}
        for name, each in group.members.items()
        if name != group.first
    }
    return {"kind": group.kind, "outputs": list(group.members), "renamings": renamings}


def _copy_text(first: str, renaming: Renaming) -> str:
    changes = [
        f"{'~' if old in renaming.negated_inputs else ''}{new} for {old}"
        for old, new in renaming.inputs.items()
        if old != new or old in renaming.negated_inputs
    ]
    copy = f"~{shorten(first)}" if renaming.is_negated else shorten(first)
    return f"{copy} with {listed(changes, _MOST_RENAMED)}" if changes else copy
