"""An analysis as one JSON object, with the keys that docs/commands.md lists."""

from typing import Any

from ..analysis import Analysis, OutputAnalysis, SpectrumSummary, SwitchingSummary
from ..circuit import Structure
from ..fourier.base import ZERO
from ..learning.experiment import TEST_SAMPLES, LearningResult
from ..learning.planning import DELTA
from ..network.trees import MOST_LEAVES_COUNTED, TreeSize
from ..quantity import DEFAULT_CONFIDENCE, Quantity
from ..restriction.survey import hastad_bound
from ..restriction.switching import Switching

FORMAT = 1
Json = dict[str, Any]

_LEAST_TAILS = 6


def analysis_json(analysis: Analysis) -> Json:
    return {
        "format": FORMAT,
        "seed": analysis.seed,
        "epsilon": analysis.epsilon,
        "confidence": DEFAULT_CONFIDENCE,
        "notes": list(analysis.notes),
        "inputs": list(analysis.inputs),
        "outputs": {name: _output(output, analysis) for name, output in analysis.outputs.items()},
    }


def _quantity(quantity: Quantity) -> Json:
    return {"value": quantity.value, "low": quantity.low, "high": quantity.high, "method": quantity.method}


def _output(output: OutputAnalysis, analysis: Analysis) -> Json:
    return {
        **(_structure(output.structure) if output.structure else {}),
        **(_spectrum(output.spectrum, analysis.inputs) if output.spectrum else {}),
        **(_switching(output.switching) if output.switching else {}),
        **({"learning": _learning(output.learning, analysis.epsilon)} if output.learning else {}),
    }


def _tree(tree: TreeSize) -> Json:
    return {"depth": tree.depth, "leaves": tree.leaves if tree.leaves < MOST_LEAVES_COUNTED else None}


def _structure(structure: Structure) -> Json:
    kind = structure.circuit_class
    return {
        "inputs": list(structure.inputs),
        "size": structure.size,
        "depth": structure.depth,
        "class": kind.name,
        "width": kind.width,
        "terms": kind.terms,
        "layers": kind.layers,
        "tree": _tree(kind.tree) if kind.tree else None,
        "declared_trees": {name: _tree(tree) for name, tree in structure.trees.items()},
    }


def _spectrum(spectrum: SpectrumSummary, inputs: tuple[str, ...]) -> Json:
    terms, zero = spectrum.largest_coefficients, _quantity(ZERO)
    return {
        "probability_true": _quantity(spectrum.probability_true),
        "degree": _quantity(spectrum.degree),
        "level_weights": [_quantity(weight) for weight in spectrum.level_weights],
        "weights_above": [_quantity(weight) for weight in spectrum.weights_above],
        "concentration_degree": _quantity(spectrum.concentration_degree),
        "largest_coefficients": None
        if terms is None
        else [{"inputs": list(term.inputs), "coefficient": _quantity(term.coefficient)} for term in terms],
        "influences": dict.fromkeys(inputs, zero)
        | {name: _quantity(each) for name, each in spectrum.influences.items()},
        "total_influence": _quantity(spectrum.total_influence),
        "noise_sensitivity": {str(delta): _quantity(each) for delta, each in spectrum.noise_sensitivity.items()},
    }


def _switching(switching: SwitchingSummary) -> Json:
    return {
        "decision_tree_depth": _quantity(switching.decision_tree_depth),
        "switching": [_experiment(experiment, switching.width) for experiment in switching.experiments],
    }


def _experiment(experiment: Switching, width: int | None) -> Json:
    depths = range(max(int(experiment.deepest.high) + 1, _LEAST_TAILS) + 1)
    return {
        "p": experiment.p,
        "trials": experiment.trials,
        "bracketed": experiment.bracketed,
        "tail": [_quantity(experiment.tail(t)) for t in depths],
        "hastad_bound": None if width is None else [hastad_bound(experiment.p, width, t) for t in depths],
    }


def _learning(learning: LearningResult, epsilon: float) -> Json:
    return {
        "method": "lmn",
        "epsilon": epsilon,
        "delta": DELTA,
        "degree": learning.plan.degree,
        "coefficients": learning.plan.coefficients,
        "samples": learning.plan.samples,
        "theorem_samples": learning.plan.theorem_samples,
        "weight_left_out": _quantity(learning.weight_left_out),
        "guaranteed_error": learning.guaranteed_error,
        "test_samples": TEST_SAMPLES,
        "test_error": _quantity(learning.test_error),
    }
