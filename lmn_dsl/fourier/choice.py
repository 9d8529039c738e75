"""Chooses the method for each output's spectrum, and lets the outputs of one circuit share their work."""

import threading
from collections.abc import Hashable, Iterator
from dataclasses import replace
from weakref import WeakValueDictionary

from ..base import limits
from ..base.caching import cached_property
from ..base.meter import TooCostly
from ..base.threads import checkpoint
from ..engine.cones import Cone
from ..functions.polynomial import has_polynomial
from ..functions.protocol import Function, as_function, cone_of
from ..functions.settings import Settings
from .advice import why_inexact
from .base import Spectrum
from .counted import CountedSpectrum, VoteSpectrum
from .exact import ExactSpectrum, RealSpectrum
from .keeping import KeptSpectrum, may_be_large
from .parts.base import Part
from .parts.biased_table import table_part
from .parts.decomposition import QUICK_OPERANDS, Decomposer
from .real_sampled import SampledRealSpectrum
from .relatives import Relative, smaller_relatives
from .sampled import SampledSpectrum
from .sampler import Sampler, SampleSizes
from .votes import Vote, is_vote_worth_a_table

_NODES_AFTER_FAILURE = 1 << 13
_NODES_PER_OPERAND = 2
_MOST_OUTPUTS_IF_THOROUGH = 32  # a diagram of several wide words takes far longer than sampling does
_MOST_SHARED_COUNTS = 1 << 20  # outputs times inputs, in one sampler

_SamplerKind = tuple[bytes, SampleSizes]  # outputs of one kind read the same inputs and get as many samples

# A spectrum holds its function, so an identity in a key cannot pass to another object.
_in_use: WeakValueDictionary[Hashable, Spectrum] = WeakValueDictionary()


def spectrum_of(f: Function, settings: Settings) -> Spectrum:
    """The best spectrum within the budget: the one computed before, if someone still holds it.

    A function holds the latest, unless that may take hundreds of megabytes.
    """
    key = as_function(f).identity, settings
    known = _in_use.get(key)
    if known is None:
        KeptSpectrum.release_latest()  # so that two never take memory at once
        known = _real_spectrum(f, settings) if f.is_real else SpectrumChooser(f, settings).best(f.only_output())
        _in_use[key] = known
    if not may_be_large(known):
        vars(f)["_kept_spectrum"] = KeptSpectrum(known)
    return known


def _real_spectrum(f: Function, settings: Settings) -> Spectrum:
    return RealSpectrum(f, settings) if has_polynomial(f, settings.budget) else SampledRealSpectrum(f, settings)


def _finished(spectrum: Spectrum) -> Spectrum:
    spectrum.find_another = spectrum_of
    return spectrum


class SpectrumChooser:
    """No output's numbers depend on the order in which outputs are asked about, so threads may share it."""

    def __init__(self, f: Function, settings: Settings) -> None:
        self._f = f
        self._settings = settings
        self._budget = settings.budget
        self._of_thread = threading.local()
        self._sharing = threading.Lock()
        self._searching = {output: threading.Lock() for output in f.outputs}  # so that no search fails twice
        self._has_part: dict[str, bool] = {}
        self._sampler_rows: dict[str, tuple[Sampler, int]] = {}

    def best(self, output: str) -> Spectrum:
        """Exact where that fits the budget, and else sampled."""
        return _finished(self._best(output))

    def _best(self, output: str) -> Spectrum:
        selected = self._f.select(output)
        cone = cone_of(selected)
        self._settle_relatives(output)
        with self._searching[output]:
            part = self._exact_part(output, cone) if self._has_part.get(output, True) else None
        if part and part.work <= self._budget.pair_work:
            return ExactSpectrum(selected, self._settings, cone.positions, part)
        coins = self._settings.distribution.coins(cone.inputs)
        if is_vote_worth_a_table(cone, coins, self._budget):
            table = table_part(cone.table(), coins, self._budget)
            return ExactSpectrum(selected, self._settings, cone.positions, table)
        with self._sharing:
            sampler, row = self._shared_sampler(output, cone)
        if part:
            return CountedSpectrum(selected, self._settings, sampler, row, part)
        is_quick = self._budget.effort >= 1 or cone.size <= QUICK_OPERANDS  # a wide vote has very long fractions
        vote = Vote.of(cone.subcircuit) if is_quick and len(set(coins.biases)) == 1 else None
        marginals = vote.marginals(self._budget.vote_work) if vote else None
        if marginals is not None:
            return VoteSpectrum(selected, self._settings, sampler, row, marginals)
        return SampledSpectrum(selected, self._settings, sampler, row)

    def exact(self) -> Spectrum:
        """That of the only output, by a table past the budget if nothing else works."""
        cone = cone_of(self._f)
        part = self._decomposer.exact_part(cone)
        if not part or part.work > self._budget.pair_work:
            if len(cone.inputs) > limits.TRANSFORM_INPUTS:
                raise TooCostly(
                    f"this function's {len(cone.inputs):,} inputs are past a table's limit of "
                    f"{limits.TRANSFORM_INPUTS}, and {why_inexact(cone, part, self._budget)}; "
                    "drop `exact` for a sampled spectrum"
                )
            part = table_part(cone.table(), self._settings.distribution.coins(cone.inputs), self._budget)
        return _finished(ExactSpectrum(self._f, self._settings, cone.positions, part))

    def sampled(self, samples: int) -> Spectrum:
        """That of the only output, from so many examples for each estimate."""
        sampler = self._lone_sampler(cone_of(self._f), SampleSizes(samples, samples))
        return _finished(SampledSpectrum(self._f, self._settings, sampler, 0))

    def _exact_part(self, output: str, cone: Cone) -> Part | None:
        """Where a smaller relative has no diagram, only an order that suits far better can help, and it would need few
        nodes. A twin has no other orders.
        """
        decomposer = self._decomposer
        relative = self._relatives.get(output)
        if relative and not self._has_part[relative.output]:
            nodes = (
                0 if relative.is_twin else self._budget.scaled(_NODES_AFTER_FAILURE + _NODES_PER_OPERAND * cone.size)
            )
            budget = replace(self._budget, diagram_nodes=min(nodes, self._budget.diagram_nodes))
            decomposer = Decomposer(replace(self._settings, budget=budget), is_thorough=False)
        part = decomposer.exact_part(cone)
        self._has_part[output] = part is not None
        return part

    def _settle_relatives(self, output: str) -> None:
        """Finds out, from the smallest up, which of those below an output have an exact part."""
        unsettled = []
        while (relative := self._relatives.get(output)) and relative.output not in self._has_part:
            output = relative.output
            unsettled.append(output)
        for name in reversed(unsettled):
            checkpoint()
            with self._searching[name]:
                if name not in self._has_part:  # another thread may have got there
                    self._exact_part(name, cone_of(self._f.select(name)))

    @cached_property
    def _relatives(self) -> dict[str, Relative]:
        """Among the outputs that are too wide for a table."""
        if len(self._f.outputs) == 1:
            return {}
        subcircuits = ((name, cone.subcircuit) for name, cone in self._cones())
        widest_table = self._budget.table_inputs
        return smaller_relatives(
            {name: each.origins for name, each in subcircuits if each and each.netlist.inputs > widest_table}
        )

    @property
    def _decomposer(self) -> Decomposer:
        """Each thread has its own, so that no two work on one part."""
        is_thorough = len(self._f.outputs) <= self._budget.scaled(_MOST_OUTPUTS_IF_THOROUGH)
        fresh = Decomposer(self._settings, is_thorough)
        decomposer: Decomposer = vars(self._of_thread).setdefault("decomposer", fresh)
        return decomposer

    def _lone_sampler(self, cone: Cone, sizes: SampleSizes) -> Sampler:
        return Sampler(cone.evaluate, 1, cone.inputs, cone.work_per_lane, sizes, self._settings)

    def _shared_sampler(self, output: str, cone: Cone) -> tuple[Sampler, int]:
        """A sampler for this output and others of its kind that have none yet, and this output's row in it."""
        kind = self._kind_of(cone)
        sizes = kind[1]
        circuit = self._f.as_circuit()
        if circuit is None or len(circuit.outputs) == 1:
            return self._lone_sampler(cone, sizes), 0
        if output not in self._sampler_rows:
            width = len(cone.inputs)
            alike = self._outputs_by_kind[kind]
            names = [output, *(name for name in alike if name != output)][: 1 + _MOST_SHARED_COUNTS // width]
            self._outputs_by_kind[kind] = [name for name in alike if name not in names]
            evaluator = circuit.compiled.cone_evaluator([circuit.network.outputs[name] for name in names])
            sampler = Sampler(
                evaluator.evaluate, len(names), cone.inputs, evaluator.work_per_lane, sizes, self._settings
            )
            self._sampler_rows |= {name: (sampler, row) for row, name in enumerate(names)}
        return self._sampler_rows.pop(output)

    @cached_property
    def _outputs_by_kind(self) -> dict[_SamplerKind, list[str]]:
        groups: dict[_SamplerKind, list[str]] = {}
        for name, cone in self._cones():
            if len(cone.inputs) > self._budget.table_inputs:
                groups.setdefault(self._kind_of(cone), []).append(name)
        return groups

    def _cones(self) -> Iterator[tuple[str, Cone]]:
        for name in self._f.outputs:
            checkpoint()
            yield name, cone_of(self._f.select(name))  # of a selection, so that it is not kept

    def _kind_of(self, cone: Cone) -> _SamplerKind:
        sizes = SampleSizes.affordable(cone.work_per_lane, len(cone.inputs), self._budget, cone.allowance)
        return cone.positions.tobytes(), sizes
