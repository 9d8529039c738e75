"""Grows and prunes decision trees on binary columns."""

from ._kernels.growing import LEAF, TreeGrower, prune

__all__ = ["LEAF", "TreeGrower", "prune"]
