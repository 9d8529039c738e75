"""Chooses the method for each output's spectrum, and lets the outputs of one circuit share their work."""

import threading
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from weakref import WeakValueDictionary

from ..base import limits
from ..base.budget import share_among
from ..base.caching import Memo, cached_property
from ..base.meter import TooCostly
from ..base.threads import checkpoint
from ..engine.cones import Cone
from ..functions.batches import OutputBatch, batches_of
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
from .reliability.spectra import sampled_spectrum
from .sampled import SampledSpectrum
from .sampler import OutputSamples, Sampler, SampleSizes
from .votes import Vote, is_vote_worth_a_table

_NODES_AFTER_FAILURE = 1 << 13
_NODES_PER_OPERAND = 2
_LARGE_OPERANDS = 3000
_QUICK_TABLE_INPUTS = 22
_MOST_NODES_KEPT = 1 << 18
_MOST_OUTPUTS_IF_THOROUGH = 32  # a diagram of several wide words takes far longer than sampling does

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

    def __init__(
        self, f: Function, settings: Settings, sharing: Sequence[str] | None = None, quick_levels: bool = False
    ) -> None:
        """All outputs share their work, or those in `sharing`. `quick_levels` are those that `Part` describes."""
        self._f = f
        self._sharing = f.outputs if sharing is None else sharing
        self._quick_levels = quick_levels
        self._settings = settings
        self._budget = settings.budget
        self._of_thread = threading.local()
        self._searching = {output: threading.Lock() for output in f.outputs}  # so that no search fails twice
        self._has_part: dict[str, bool] = {}
        self._found_early: dict[str, Part] = {}  # for the sake of a larger relative
        self._samplers = Memo[OutputBatch, Sampler]()

    def best(self, output: str) -> Spectrum:
        """Exact where that fits the budget, and else sampled."""
        return _finished(self._best(output))

    def _best(self, output: str) -> Spectrum:
        selected = self._f.select(output)
        cone = cone_of(selected)
        self._settle_relatives(output)
        with self._searching[output]:
            part = self._found_early.pop(output, None)
            if part is None and self._has_part.get(output, True):
                part = self._exact_part(output, cone)
        if part and part.work <= self._budget.pair_work:
            return ExactSpectrum(selected, self._settings, cone.positions, part, self._quick_levels)
        coins = self._settings.distribution.coins(cone.inputs)
        if is_vote_worth_a_table(cone, coins, self._budget):
            table = table_part(cone.table(), coins, self._budget)
            return ExactSpectrum(selected, self._settings, cone.positions, table)
        own = self._samples_of(output, cone)
        if part:
            return CountedSpectrum(selected, self._settings, own, part)
        is_quick = self._budget.effort >= 1 or cone.size <= QUICK_OPERANDS  # a wide vote has very long fractions
        vote = Vote.of(cone.subcircuit) if is_quick and len(set(coins.biases)) == 1 else None
        marginals = vote.marginals(self._budget.vote_work) if vote else None
        if marginals is not None:
            return VoteSpectrum(selected, self._settings, own, marginals)
        return sampled_spectrum(selected, self._settings, own, len(self._f.outputs))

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
        own = OutputSamples.alone(cone_of(self._f), SampleSizes(samples, samples, samples), self._settings)
        return _finished(SampledSpectrum(self._f, self._settings, own))

    def _exact_part(self, output: str, cone: Cone) -> Part | None:
        """Where a smaller relative has no diagram, only an order that suits far better can help, and it would need few
        nodes. A twin has no other orders, and trying those of a large output at the end of a run of failures would take
        longer than sampling it.
        """
        decomposer = self._decomposer
        relative = self._relatives.get(output)
        if relative and not self._has_part[relative.output]:
            before = self._relatives.get(relative.output)
            is_third = before is not None and not self._has_part[before.output]
            is_hopeless = relative.is_twin or (is_third and cone.size > self._budget.scaled(_LARGE_OPERANDS))
            nodes = 0 if is_hopeless else self._budget.scaled(_NODES_AFTER_FAILURE + _NODES_PER_OPERAND * cone.size)
            budget = replace(self._budget, diagram_nodes=min(nodes, self._budget.diagram_nodes))
            decomposer = Decomposer(replace(self._settings, budget=budget), is_thorough=False)
        part = self._in_place_of_table(cone) or decomposer.exact_part(cone)
        self._has_part[output] = part is not None
        return part

    def _in_place_of_table(self, cone: Cone) -> Part | None:
        """One large table is soon made, but many outputs of few gates are better off with small diagrams."""
        inputs = len(cone.inputs)
        is_large = _QUICK_TABLE_INPUTS < inputs <= self._budget.table_inputs
        if not is_large or cone.size > _LARGE_OPERANDS or share_among(len(self._f.outputs)) == 1:
            return None
        nodes = min(_NODES_AFTER_FAILURE, self._budget.diagram_nodes)
        budget = replace(self._budget, table_inputs=_QUICK_TABLE_INPUTS, diagram_nodes=nodes)
        part = Decomposer(replace(self._settings, budget=budget), is_thorough=False).exact_part(cone)
        return part if part and part.work <= min(1 << inputs, self._budget.pair_work) else None

    def _settle_relatives(self, output: str) -> None:
        """Finds out, from the smallest up, which of those below an output have an exact part."""
        unsettled = []
        while (relative := self._relatives.get(output)) and relative.output not in self._has_part:
            output = relative.output
            unsettled.append(output)
        for name in reversed(unsettled):
            checkpoint()
            with self._searching[name]:
                if name in self._has_part:  # another thread has got there
                    continue
                part = self._exact_part(name, cone_of(self._f.select(name)))
                if part and part.source == "diagram" and part.nodes <= _MOST_NODES_KEPT:
                    self._found_early[name] = part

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

    def _samples_of(self, output: str, cone: Cone) -> OutputSamples:
        batch = self._batches.get(output)
        if batch is None:
            sizes = SampleSizes.affordable(cone.work_per_lane, len(cone.inputs), self._budget, cone.allowance)
            return OutputSamples.alone(cone, sizes, self._settings)
        sampler = self._samplers.get(batch, lambda: Sampler.of_batch(batch, self._settings))
        return OutputSamples(sampler, batch.outputs.index(output), batch.columns_of(cone))

    @cached_property
    def _batches(self) -> dict[str, OutputBatch]:
        """Of the outputs that are too wide for a table."""
        circuit = self._f.as_circuit() if len(self._f.outputs) > 1 else None
        return {} if circuit is None else batches_of(circuit, self._sharing, self._budget.table_inputs + 1)

    def _cones(self) -> Iterator[tuple[str, Cone]]:
        for name in self._sharing:
            checkpoint()
            yield name, cone_of(self._f.select(name))  # of a selection, so that it is not kept
