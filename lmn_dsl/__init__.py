"""Fourier spectra, random restrictions and learnability of Boolean circuits. See docs/api.md."""

import importlib.util
import pkgutil

# Python started in a checkout imports this folder even after `pip install .`. The compiled kernels and the
# grammar are then found in the installed copy.
__path__ = pkgutil.extend_path(__path__, __name__)
if not importlib.util.find_spec(f"{__name__}._kernels"):
    raise ImportError("lmn_dsl's kernels are not compiled for this Python; run `make install` or `pip install .`")

from .analysis import Analysis, analyze
from .circuit import Circuit
from .errors import ArgumentError, LimitError, LmnError, ReadError
from .evaluation.parallel import use_threads
from .fourier import fourier_transform, spectrum
from .fourier.base import Spectrum
from .learning import learn
from .learning.hypothesis import Hypothesis
from .loading import load, parse
from .quantity import Quantity
from .restriction.depth import decision_tree_depth
from .restriction.optimal_tree import optimal_tree
from .restriction.random import Restriction, random_restriction
from .restriction.switching import Switching, switching
from .sampling import sample
from .truth_table import TruthTable

__all__ = [
    "Analysis",
    "ArgumentError",
    "Circuit",
    "Hypothesis",
    "LimitError",
    "LmnError",
    "Quantity",
    "ReadError",
    "Restriction",
    "Spectrum",
    "Switching",
    "TruthTable",
    "analyze",
    "decision_tree_depth",
    "fourier_transform",
    "learn",
    "load",
    "optimal_tree",
    "parse",
    "random_restriction",
    "sample",
    "spectrum",
    "switching",
    "use_threads",
]
