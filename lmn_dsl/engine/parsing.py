"""The compiled part of the parser of `.circ`."""

from ._kernels.lalr import Rule, Terminal, run_parser

__all__ = ["Rule", "Terminal", "run_parser"]
