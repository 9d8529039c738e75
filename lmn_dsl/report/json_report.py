"""An analysis as one JSON object, with the keys that docs/commands.md lists."""

from typing import Any

from ..analysis import Analysis, OutputAnalysis, SpectrumSummary, SwitchingSummary
from ..circuit import Structure
from ..fourier.base import ZERO
from ..learning.experiment import TEST_SAMPLES, LearningResult
from ..learning.planning import DELTA
from ..network.trees import MOST_LEAVES_COUNTED, TreeSize
from ..quantity import DEFAULT_CONFIDENCE, Quantity
from ..restriction.bounds import depths_checked, hastad_bound
from ..restriction.distribution import Switching

FORMAT = 1
Json = dict[str, Any]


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


def quantity_json(quantity: Quantity) -> Json:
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
    terms, zero = spectrum.largest_coefficients, quantity_json(ZERO)
    return {
        "probability_true": quantity_json(spectrum.probability_true),
        "degree": quantity_json(spectrum.degree),
        "level_weights": [quantity_json(weight) for weight in spectrum.level_weights],
        "weights_above": [quantity_json(weight) for weight in spectrum.weights_above],
        "concentration_degree": quantity_json(spectrum.concentration_degree),
        "largest_coefficients": None
        if terms is None
        else [{"inputs": list(term.inputs), "coefficient": quantity_json(term.coefficient)} for term in terms],
        "influences": dict.fromkeys(inputs, zero)
        | {name: quantity_json(each) for name, each in spectrum.influences.items()},
        "total_influence": quantity_json(spectrum.total_influence),
        "noise_sensitivity": {str(delta): quantity_json(each) for delta, each in spectrum.noise_sensitivity.items()},
    }


def _switching(switching: SwitchingSummary) -> Json:
    return {
        "decision_tree_depth": quantity_json(switching.decision_tree_depth),
        "switching": [run_json(experiment, switching.width) for experiment in switching.experiments],
    }


def run_json(run: Switching, width: int | None) -> Json:
    depths, p = depths_checked(run), run.p
    return {
        "p": p,
        "k": run.k,
        "trials": run.trials,
        "bracketed": run.bracketed,
        "probability_constant": quantity_json(run.probability_constant),
        "mean": quantity_json(run.mean),
        "deepest": quantity_json(run.deepest),
        "deepest_trial": run.deepest_trial,
        "distribution": [quantity_json(each) for each in run.distribution],
        "tail": [quantity_json(run.tail(t)) for t in depths],
        "hastad_bound": None if width is None or p is None else [hastad_bound(p, width, t) for t in depths],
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
        "weight_left_out": quantity_json(learning.weight_left_out),
        "guaranteed_error": learning.guaranteed_error,
        "test_samples": TEST_SAMPLES,
        "test_error": quantity_json(learning.test_error),
    }
