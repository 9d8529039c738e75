from .analysis.laws import Law
from .analysis.named_measures import NamedMeasures
from .analysis.output_analysis import OutputAnalysis
from .analysis.outputs import Analysis, analyze
from .analysis.spectrum_summary import Approximation, SpectrumSummary
from .analysis.sweeps import Sweep, sweep
from .analysis.switching_summary import SwitchingSummary
from .base.budget import Budget
from .base.errors import ArgumentError, LimitError, LmnError, ReadError, TimeLimitError
from .base.quantity import Quantity
from .base.stopping import Interrupted, TimeLimit, time_limit
from .base.threads import use_threads
from .explorer.opening import explore
from .fourier.base import Spectrum, Term
from .fourier.comparison import Comparison, compare, disagreement
from .fourier.distance import squared_distance
from .fourier.importance import Importance, InputImportance, importance
from .fourier.noise import majority_noise_limit
from .fourier.paths import Path, tree_paths
from .fourier.power.indices import banzhaf, shapley
from .fourier.spectra import birnbaum, fourier_transform, spectra, spectrum
from .fourier.threshold import ThresholdCurve, threshold_curve
from .functions.circuit import Circuit, Structure
from .functions.distribution import Distribution
from .functions.oracle import Oracle
from .functions.polynomial import Polynomial
from .functions.protocol import Function, TruthTable
from .functions.restriction import Restriction
from .functions.sampling import sample
from .functions.settings import Settings
from .functions.tree_sum import TreeSum
from .io.biases import load_biases
from .io.building import AND, AT_LEAST, IF, MAJ, OR, XOR, build, inputs
from .io.checking import check, check_text
from .io.datasets.encoding import Encoding
from .io.datasets.examples import Examples
from .io.datasets.schema import Layout, Schema
from .io.example_loading import load_examples
from .io.families import random_circuit, random_cnf, random_dnf, random_tree
from .io.from_graph import from_networkx
from .io.from_sklearn import from_sklearn
from .io.loading import load, parse
from .io.saving import save
from .language.diagnostics import Diagnostic, Span
from .learning import estimate_coefficient, learn
from .learning.classes import FunctionClass
from .learning.classifier import FourierClassifier
from .learning.experiment import learn_and_test, learning_curve
from .learning.hypothesis import Hypothesis, load_hypothesis
from .learning.planning import Plan, plan_learning
from .learning.queries import learn_by_queries
from .learning.result import CurvePoint, LearningCurve, LearningResult
from .many.enumeration import FunctionStream, all_functions
from .many.search import SearchResult, search
from .many.tables import TruthTables
from .measures.common_depth import CommonDepth, common_tree_depth
from .measures.common_tree import CommonNode, CommonTree
from .measures.complexity import Complexity, complexity
from .measures.depth import decision_tree_depth
from .measures.depth_reason import DepthReason, explain_depth
from .measures.optimal_tree import optimal_tree
from .measures.statements import Relation
from .measures.witnesses import Approximant, HardInput
from .network.and_or import LayeredForm
from .network.expressions import Expression
from .network.structure import CircuitClass
from .network.trees import TreeSize
from .plots.circuit import plot_circuit
from .plots.complexity import plot_complexity
from .plots.curves import plot_learning, plot_sweep
from .plots.drawings import Picture, draw
from .plots.estimates import plot_estimates
from .plots.histogram import plot_histogram
from .plots.spectrum import plot_influences, plot_levels, plot_noise, plot_tail
from .plots.switching import plot_collapse, plot_depths
from .plots.threshold import plot_threshold
from .report.html_report import html_report
from .report.latex_results import latex_tables
from .restriction.blocks import BlockModel
from .restriction.canonical_tree import canonical_tree
from .restriction.depth_distribution import Doubt, Switching
from .restriction.encoding.code import RestrictionCode, decode_restriction, encode_restriction
from .restriction.encoding.counting import CodeCount, SlackStep, count_codes
from .restriction.encoding.hints import TermHint
from .restriction.encoding.stages import CodeStage
from .restriction.layer_switch import bottom_layer, switch
from .restriction.random import random_restriction
from .restriction.rounds import Round, RoundFailed, Rounds, restrict_in_rounds
from .restriction.switching import switching, switching_sweep
from .structure.likeness import OutputGroup
from .structure.renaming import Renaming
from .theory.bounds import Bound, Check
from .theory.concentration import concentration_bounds
from .theory.fourier_tail import tail_bounds
from .theory.lmn_argument import Argument, lmn_argument
from .theory.switching_lemma import switching_bounds

__all__ = [
    "AND",
    "AT_LEAST",
    "IF",
    "MAJ",
    "OR",
    "XOR",
    "Analysis",
    "Approximant",
    "Approximation",
    "Argument",
    "ArgumentError",
    "BlockModel",
    "Bound",
    "Budget",
    "Check",
    "Circuit",
    "CircuitClass",
    "CodeCount",
    "CodeStage",
    "CommonDepth",
    "CommonNode",
    "CommonTree",
    "Comparison",
    "Complexity",
    "CurvePoint",
    "DepthReason",
    "Diagnostic",
    "Distribution",
    "Doubt",
    "Encoding",
    "Examples",
    "Expression",
    "FourierClassifier",
    "Function",
    "FunctionClass",
    "FunctionStream",
    "HardInput",
    "Hypothesis",
    "Importance",
    "InputImportance",
    "Interrupted",
    "Law",
    "LayeredForm",
    "Layout",
    "LearningCurve",
    "LearningResult",
    "LimitError",
    "LmnError",
    "NamedMeasures",
    "Oracle",
    "OutputAnalysis",
    "OutputGroup",
    "Path",
    "Picture",
    "Plan",
    "Polynomial",
    "Quantity",
    "ReadError",
    "Relation",
    "Renaming",
    "Restriction",
    "RestrictionCode",
    "Round",
    "RoundFailed",
    "Rounds",
    "Schema",
    "SearchResult",
    "Settings",
    "SlackStep",
    "Span",
    "Spectrum",
    "SpectrumSummary",
    "Structure",
    "Sweep",
    "Switching",
    "SwitchingSummary",
    "Term",
    "TermHint",
    "ThresholdCurve",
    "TimeLimit",
    "TimeLimitError",
    "TreeSize",
    "TreeSum",
    "TruthTable",
    "TruthTables",
    "all_functions",
    "analyze",
    "banzhaf",
    "birnbaum",
    "bottom_layer",
    "build",
    "canonical_tree",
    "check",
    "check_text",
    "common_tree_depth",
    "compare",
    "complexity",
    "concentration_bounds",
    "count_codes",
    "decision_tree_depth",
    "decode_restriction",
    "disagreement",
    "draw",
    "encode_restriction",
    "estimate_coefficient",
    "explain_depth",
    "explore",
    "fourier_transform",
    "from_networkx",
    "from_sklearn",
    "html_report",
    "importance",
    "inputs",
    "latex_tables",
    "learn",
    "learn_and_test",
    "learn_by_queries",
    "learning_curve",
    "lmn_argument",
    "load",
    "load_biases",
    "load_examples",
    "load_hypothesis",
    "majority_noise_limit",
    "optimal_tree",
    "parse",
    "plan_learning",
    "plot_circuit",
    "plot_collapse",
    "plot_complexity",
    "plot_depths",
    "plot_estimates",
    "plot_histogram",
    "plot_influences",
    "plot_learning",
    "plot_levels",
    "plot_noise",
    "plot_sweep",
    "plot_tail",
    "plot_threshold",
    "random_circuit",
    "random_cnf",
    "random_dnf",
    "random_restriction",
    "random_tree",
    "restrict_in_rounds",
    "sample",
    "save",
    "search",
    "shapley",
    "spectra",
    "spectrum",
    "squared_distance",
    "sweep",
    "switch",
    "switching",
    "switching_bounds",
    "switching_sweep",
    "tail_bounds",
    "threshold_curve",
    "time_limit",
    "tree_paths",
    "use_threads",
]
