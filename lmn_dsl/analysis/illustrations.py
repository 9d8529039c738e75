"""What only pictures need. Each part is computed when first drawn, and once, however many pictures show it."""

from dataclasses import dataclass, replace
from functools import partial

from ..base.caching import cached_property
from ..base.stopping import has_time_limit, in_full, until_stopped
from ..functions.circuit import Circuit, as_circuit
from ..functions.cone_function import ConeFunction
from ..functions.distribution import Distribution
from ..functions.protocol import Function, cone_of
from ..learning.experiment import learning_curve
from ..learning.result import CurvePoint, LearningCurve
from ..restriction.depth_distribution import Switching
from ..restriction.switching import switching
from ..theory.bounds import Bound
from ..theory.switching_lemma import switching_bounds
from .example_restriction import ExampleRestriction, example_restriction
from .output_analysis import OutputAnalysis
from .outputs import Analysis

MOST_OUTPUTS_SHOWN = 6
_LEAST_EXAMPLES = 20
_LEAST_STEP = 2
_EARLIER_POINTS = 3  # each is a run and a test, which can cost more than all the rest of a page


@dataclass(frozen=True)
class Illustration:
    """One output that is shown in full."""

    function: Function
    analysis: OutputAnalysis
    seed: int
    distribution: Distribution
    has_extras: bool = True  # whether there was time for the parts that take runs of their own

    @property
    def circuit(self) -> Circuit:
        """For the pictures that need gates."""
        return as_circuit(self.function)

    @property
    def is_trivial(self) -> bool:
        """Whether it is a constant or follows one input, so that no plot would say anything."""
        spectrum = self.analysis.spectrum
        if spectrum and not spectrum.is_real:
            return spectrum.junta_size.high <= 1
        return not self.function.is_real and len(cone_of(self.function).inputs) <= 1

    @cached_property
    def example(self) -> ExampleRestriction:
        assert self.analysis.switching
        rates = [run.model.rate for run in self.analysis.switching.experiments]
        return example_restriction(self.circuit, rates, self.seed, self.distribution)

    @cached_property
    def exactly_k(self) -> tuple[Switching, Bound] | None:
        """A run with as many free inputs as keep Beame's bound at 2^-t or less, and that bound. None if none do."""
        assert self.analysis.switching
        width = self.analysis.switching.width
        inputs = len(self.function.inputs)
        k = inputs // (14 * width) if width and self.circuit.structure.inputs else 0
        if not k or not self.distribution.is_uniform:
            return None
        common = self.analysis.switching.common  # what it could afford, this run can
        run = switching(self.circuit, None, common.trials, self.seed, k=k, budget=common.settings.budget)
        bound = switching_bounds(self.circuit, run)[-1]
        return (run, bound) if bound.applies else None

    @cached_property
    def learning_curves(self) -> dict[str, LearningCurve]:
        """For the low-degree algorithm, up to the examples that it had in the analysis."""
        result = self.analysis.learning
        assert result
        degree = result.hypothesis.degree
        step = max((result.samples / _LEAST_EXAMPLES) ** (1 / (_EARLIER_POINTS + 1)), _LEAST_STEP)
        sizes = sorted({max(int(result.samples / step**back), 1) for back in range(1, _EARLIER_POINTS + 1)})
        cone = ConeFunction(cone_of(self.function), self.function.only_output())
        curve = learning_curve(cone, sizes, "lmn", degree=degree, bias=self.distribution, seed=self.seed)
        points = [*curve, CurvePoint(result.samples, result.test_error)]
        return {f"all coefficients up to degree {degree}": LearningCurve.of(points, result.baseline_error)}


def illustrate(f: Function, analysis: Analysis) -> dict[str, Illustration]:
    """For the outputs that a page shows in full, from an analysis of `f`."""
    outputs = analysis.overview.most_telling(MOST_OUTPUTS_SHOWN) if len(f.outputs) > 1 else f.outputs
    shown = {
        name: Illustration(f.select(name), analysis.outputs[name], analysis.seed, analysis.settings.distribution)
        for name in outputs
    }
    if not (analysis.interrupted or has_time_limit()):
        return shown
    in_time = {name: replace(each, has_extras=False) for name, each in shown.items()}
    with until_stopped():
        for name, each in () if analysis.interrupted else shown.items():
            in_time[name] = in_full(partial(_with_extras, each))
    return in_time


def _with_extras(shown: Illustration) -> Illustration:
    if shown.analysis.switching:
        _ = shown.exactly_k, shown.function.as_circuit() and not shown.is_trivial and shown.example
    if shown.analysis.learning and not shown.is_trivial:
        _ = shown.learning_curves
    return shown
