"""Carries one output's analysis over to another that is the same function, up to renaming and negation.

Under fair coins, renaming and negating inputs changes neither the distribution of examples nor that of restrictions.
So a sample for one output is, once renamed, a sample for the other.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace

import numpy as np
from numpy.typing import NDArray

from ..engine.netlist import translate
from ..engine.terms import Level, Terms
from ..fourier.base import Term
from ..functions.polynomial import Polynomial
from ..functions.protocol import Function, class_of, cone_of
from ..functions.restriction import Restriction
from ..learning.hypothesis import Hypothesis
from ..learning.model import Model
from ..learning.result import LearningResult
from ..network.structure import CircuitClass
from ..restriction.depth_distribution import SampledSwitching, Switching
from ..structure.renaming import Renaming
from ..theory.concentration import with_reasons_for
from .output_analysis import OutputAnalysis, with_function
from .spectrum_summary import SpectrumSummary


@dataclass(frozen=True, repr=False)
class BorrowedSwitching(SampledSwitching):
    """The trials of another output. Renamed, they are not among this one's own numbered restrictions."""

    renaming: Renaming = field(kw_only=True)

    @property
    def deepest_trial(self) -> None:
        return None

    @property
    def deepest_restriction(self) -> Restriction:
        """Inputs that the output does not read are fixed to 0."""
        drawn = super().deepest_restriction
        assert drawn is not None
        fixed = dict.fromkeys(self.function.inputs, 0)
        for old, new in self.renaming.inputs.items():
            if old in drawn:
                fixed[new] = drawn[old] ^ (old in self.renaming.negated_inputs)
            else:
                del fixed[new]
        return Restriction(self.function.inputs, fixed)


def _class_but_for_layers(f: Function) -> CircuitClass | None:
    kind = class_of(f)
    return kind and replace(kind, layers=None)


class Likeness:
    """How `other` is made from `first`. Both have one output, and the same inputs."""

    def __init__(self, first: Function, other: Function, renaming: Renaming) -> None:
        self._first = first
        self._other = other
        self._renaming = renaming
        self._first_cone = cone_of(first)
        self._other_cone = cone_of(other)

    def carries(self, analysis: OutputAnalysis) -> bool:
        """Whether nothing in the analysis depends on what the two may differ in: their gates, and their directions."""
        renaming = self._renaming
        if not len(renaming.inputs) == len(self._first_cone.inputs) == len(self._other_cone.inputs):
            return False
        if _class_but_for_layers(self._first) != _class_but_for_layers(self._other):
            return False
        spectrum = analysis.spectrum
        if spectrum is None:
            return True
        keeps_directions = not renaming.is_negated and not renaming.negated_inputs
        return spectrum.paths is None and (keeps_directions or spectrum.is_unate is False)

    def carried(self, analysis: OutputAnalysis) -> OutputAnalysis:
        circuit = self._other.as_circuit()
        switching = analysis.switching
        if switching:
            switching = replace(switching, experiments=tuple(map(self._run, switching.experiments)))
        carried = OutputAnalysis(
            structure=circuit.structure if circuit and analysis.structure else None,
            spectrum=self._spectrum(analysis.spectrum) if analysis.spectrum else None,
            switching=switching,
            learning=self._learning(analysis.learning) if analysis.learning else None,
        )
        return with_function(carried, self._other)

    def _run(self, run: Switching) -> Switching:
        if run.method == "exact":
            return run
        return BorrowedSwitching(
            **{each.name: getattr(run, each.name) for each in fields(run)}, renaming=self._renaming
        )

    def _spectrum(self, summary: SpectrumSummary) -> SpectrumSummary:
        true = summary.probability_true
        assert true is not None
        influences = {self._renaming.inputs[name]: influence for name, influence in summary.influences.items()}
        draws = tuple(map(self._set, summary.spectral_sample or ()))
        approximation = summary.approximation
        return replace(
            summary.with_draws(draws),
            probability_true=1 - true if self._renaming.is_negated else true,
            influences={name: influences[name] for name in self._other_cone.inputs},
            concentration_bounds=with_reasons_for(self._other, summary.concentration_bounds),
            largest_coefficients=tuple(map(self._term, summary.largest_coefficients)),
            expansion=None if summary.expansion is None else self._polynomial(summary.expansion),
            approximation=replace(approximation, polynomial=self._polynomial(approximation.polynomial)),
        )

    def _learning(self, result: LearningResult) -> LearningResult:
        practical = result.practical and self._learning(result.practical)
        return replace(result, hypothesis=self._hypothesis(result.hypothesis), practical=practical)

    def _hypothesis(self, hypothesis: Hypothesis) -> Hypothesis:
        inputs = self._other_cone.inputs
        model = hypothesis.model
        literals = self._literals(hypothesis.inputs, inputs)
        # A model numbers its gates after its inputs, and they stay where they are.
        literals = np.concatenate([literals, 2 * np.arange(len(inputs), len(inputs) + len(model.gates))])
        gates = replace(
            model.gates, operands=translate(model.gates.operands, np.append(0, literals + 2).astype(np.int32))
        )
        return replace(
            hypothesis,
            model=Model(len(inputs), self._terms(model.terms, literals), gates),
            schema=hypothesis.schema._replace(inputs=inputs, label=self._other.only_output()),
            stand_in_terms=hypothesis.stand_in_terms and self._terms(hypothesis.stand_in_terms, literals),
        )

    def _set(self, names: tuple[str, ...]) -> tuple[str, ...]:
        renamed = (self._renaming.inputs[name] for name in names)
        return tuple(sorted(renamed, key=self._other_cone.inputs.index))

    def _term(self, term: Term) -> Term:
        negations = len(self._renaming.negated_inputs.intersection(term.inputs)) + self._renaming.is_negated
        return Term(self._set(term.inputs), -term.coefficient if negations % 2 else term.coefficient)

    def _polynomial(self, polynomial: Polynomial) -> Polynomial:
        terms = self._terms(polynomial.terms, self._literals(polynomial.inputs, polynomial.inputs))
        return Polynomial.of_terms(terms, polynomial.inputs, polynomial.margin)

    def _literals(self, old_inputs: tuple[str, ...], new_inputs: tuple[str, ...]) -> NDArray[np.intp]:
        """For each old input, twice its place among the new ones, plus 1 if it is negated. Unread ones get 0."""
        renaming = self._renaming
        place_of = {name: place for place, name in enumerate(new_inputs)}
        literal_of = {old: 2 * place_of[new] + (old in renaming.negated_inputs) for old, new in renaming.inputs.items()}
        return np.array([literal_of.get(name, 0) for name in old_inputs], np.intp)

    def _terms(self, terms: Terms, literals: NDArray[np.intp]) -> Terms:
        signs = 1 - 2 * (literals & 1)
        levels = tuple(Level(sets, weights * signs[sets].prod(axis=1)) for sets, weights in terms.levels)
        moved = replace(terms, levels=levels).renumbered(literals >> 1)
        return moved.negated() if self._renaming.is_negated else moved
