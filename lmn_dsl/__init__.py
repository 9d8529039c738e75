"""Fourier spectra, random restrictions and learnability of Boolean circuits. See docs/api.md."""

import importlib.util
import pkgutil

# Python started in a checkout imports this folder even after `pip install .`. The compiled kernels and the
# grammar are then found in the installed copy.
__path__ = pkgutil.extend_path(__path__, __name__)
if not importlib.util.find_spec(f"{__name__}._kernels"):
    raise ImportError("lmn_dsl's kernels are not compiled for this Python; run `make install` or `pip install .`")

from .analysis import Analysis, analyze
from .assignments import Restriction
from .building.expressions import AND, AT_LEAST, IF, MAJ, OR, XOR, build, inputs
from .building.families import random_circuit, random_cnf, random_dnf, random_tree
from .building.from_graph import from_networkx
from .circuit import Circuit
from .errors import ArgumentError, LimitError, LmnError, ReadError
from .evaluation.parallel import use_threads
from .fourier import fourier_transform, spectra, spectrum
from .fourier.base import Spectrum
from .fourier.concentration import concentration_bounds
from .fourier.distance import disagreement, squared_distance
from .fourier.noise import majority_noise_limit
from .fourier.paths import tree_paths
from .fourier.polynomial import Polynomial
from .learning import learn
from .learning.hypothesis import Hypothesis
from .loading import load, parse
from .quantity import Quantity
from .restriction.argument import lmn_argument
from .restriction.bounds import switching_bounds, tail_bounds
from .restriction.canonical_tree import canonical_tree
from .restriction.depth import decision_tree_depth
from .restriction.distribution import Switching
from .restriction.optimal_tree import optimal_tree
from .restriction.random import random_restriction, restrict_in_rounds
from .restriction.switching import Interrupted, switching, switching_sweep
from .sampling import sample
from .truth_table import TruthTable

__all__ = [
    "AND",
    "AT_LEAST",
    "IF",
    "MAJ",
    "OR",
    "XOR",
    "Analysis",
    "ArgumentError",
    "Circuit",
    "Hypothesis",
    "Interrupted",
    "LimitError",
    "LmnError",
    "Polynomial",
    "Quantity",
    "ReadError",
    "Restriction",
    "Spectrum",
    "Switching",
    "TruthTable",
    "analyze",
    "build",
    "canonical_tree",
    "concentration_bounds",
    "decision_tree_depth",
    "disagreement",
    "fourier_transform",
    "from_networkx",
    "inputs",
    "learn",
    "lmn_argument",
    "load",
    "majority_noise_limit",
    "optimal_tree",
    "parse",
    "random_circuit",
    "random_cnf",
    "random_dnf",
    "random_restriction",
    "random_tree",
    "restrict_in_rounds",
    "sample",
    "spectra",
    "spectrum",
    "squared_distance",
    "switching",
    "switching_bounds",
    "switching_sweep",
    "tail_bounds",
    "tree_paths",
    "use_threads",
]
