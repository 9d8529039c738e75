"""What the outputs of a circuit come to together: which inputs matter, which outputs are alike, and which stand out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.caching import cached_property
from ..base.quantity import Quantity
from ..base.threads import checkpoint
from ..engine.cones import Cone
from ..functions.protocol import Function, as_boolean
from ..restriction.remote import results_in_order
from ..structure.likeness import OutputGroup, group_outputs, rivals
from ..structure.renaming import Groups
from .ranking import Lead, lead_of
from .spectrum_summary import ranked_influences

if TYPE_CHECKING:
    from .output_analysis import OutputAnalysis

NEARLY_CONSTANT = 0.01  # the most that the rarer value's chance may be

MOST_SENSITIVE = "the most sensitive"
LEAST_COLLAPSING = "the least often made constant"

# What an output may stand out by, the most telling first: a section, and a score from its summary.
_DISTINCTIONS: dict[str, tuple[str, Callable[[Any], Quantity]]] = {
    MOST_SENSITIVE: ("spectrum", lambda spectrum: spectrum.total_influence),
    LEAST_COLLAPSING: ("switching", lambda switching: -switching.common.probability_constant),
    "the hardest for the low-degree learner": ("learning", lambda learning: learning.test_error),
    "the largest": ("structure", lambda structure: Quantity.exact(structure.size)),
}


@dataclass(frozen=True)
class Overview:
    function: Function
    outputs: Mapping[str, OutputAnalysis]
    is_uniform: bool  # under a bias, outputs that are alike may still have different numbers
    known_groups: tuple[OutputGroup, ...] | None = None

    @cached_property
    def groups(self) -> tuple[OutputGroup, ...]:
        return self.known_groups or groups_of(as_boolean(self.function))

    @cached_property
    def group_of(self) -> dict[str, OutputGroup]:
        return {name: group for group in self.groups for name in group.members}

    def of_kind(self, kind: str) -> list[str]:
        return [name for name in self.outputs if self.group_of[name].kind == kind]

    @cached_property
    def representatives(self) -> list[str]:
        """The outputs whose numbers stand for all. Wires and constants are left out, if there is anything else."""
        names = self.of_kind("logic") or self.of_kind("wire") or self.of_kind("constant")
        return [name for name in names if not self.is_uniform or self.group_of[name].first == name]

    @cached_property
    def nearly_constant(self) -> list[str]:
        """Those that are not known to be constant, and whose whole interval lies near 0 or 1."""
        found = []
        for name, output in self.outputs.items():
            true = output.spectrum.probability_true if output.spectrum and output.spectrum.junta_size.high else None
            if true is not None and min(true.high, 1 - true.low) < NEARLY_CONSTANT:
                found.append(name)
        return found

    @cached_property
    def influences(self) -> dict[str, dict[str, Quantity]]:
        """For each input that may matter, its influence on each output on which it may have any."""
        by_input: dict[str, dict[str, Quantity]] = defaultdict(dict)
        for output_name, output in self.outputs.items():
            for name, influence in output.spectrum.influences.items() if output.spectrum else ():
                if influence.high:
                    by_input[name][output_name] = influence
        return dict(by_input)

    @cached_property
    def ranked_inputs(self) -> dict[str, Quantity]:
        """From the largest down, each input's summed influence: the mean number of outputs that flip with it."""
        return dict(ranked_influences({name: Quantity.total(each.values()) for name, each in self.influences.items()}))

    def lead(self, distinction: str) -> Lead | None:
        """The outputs that it may fit best, with their copies. None if its section is missing."""
        scores = self._scores(distinction)
        if not scores:
            return None
        names, is_proved = lead_of(scores)
        if self.is_uniform:
            names = [copy for name in names for copy in self.group_of[name].members]
        return Lead(names, is_proved)

    def most_telling(self, count: int) -> dict[str, list[str]]:
        """So many outputs, with what each is proved to stand out by. Those that may come first, and then the rest."""
        leads = {each: lead for each in _DISTINCTIONS if (lead := self.lead(each))}
        chosen: dict[str, list[str]] = {}
        for distinction, lead in leads.items():
            chosen.setdefault(lead.names[0], []).extend([distinction] if lead.is_proved else [])
        ranked = ranked_influences(self._scores(next(iter(leads)))) if leads else []
        for name in [name for name, _ in ranked] or self.representatives:
            chosen.setdefault(name, [])
        return dict(list(chosen.items())[:count])

    def _scores(self, distinction: str) -> dict[str, Quantity]:
        section, score = _DISTINCTIONS[distinction]
        summaries = {name: getattr(self.outputs[name], section) for name in self.representatives}
        return {name: score(summary) for name, summary in summaries.items() if summary}


def groups_of(f: Function, compares: bool = True, executor: Executor | None = None) -> tuple[OutputGroup, ...]:
    """In the order of the outputs. Unless it `compares` them, each is a group of its own."""
    cones = _cones_of(f, f.outputs)
    sets = rivals(cones) if compares else [[name] for name in cones]
    task = partial(_groups_among, f)
    with results_in_order(task, zip(sets), executor) if executor else nullcontext(map(task, sets)) as results:
        groups = {first: members for found in results for first, members in found.items()}
    first_values = f.evaluate_rows(np.zeros((1, len(f.inputs)), np.uint8)).ravel().tolist()
    values = dict(zip(cones, first_values, strict=True))
    return tuple(OutputGroup(groups[name], values[name]) for name in cones if name in groups)


def _groups_among(f: Function, outputs: list[str]) -> Groups:
    return group_outputs(_cones_of(f, outputs))


def _cones_of(f: Function, outputs: Iterable[str]) -> dict[str, Cone]:
    cones = {}
    for name in outputs:
        checkpoint()
        cones[name] = f.output_cone(name)
    return cones
