"""Flat netlists, truth tables and bit-sliced examples. This package alone imports the compiled kernels."""

import os
import pkgutil

import lazy_loader

__path__ = pkgutil.extend_path(__path__, __name__)  # see lmn_dsl/__init__.py

from .instruction_sets import use_instruction_set

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

use_instruction_set(os.environ.get("LMNDSL_INSTRUCTION_SET") or "avx512")
