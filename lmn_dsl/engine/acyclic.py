"""Large trees of Python objects, which the cycle collector need not scan."""

from ._kernels.acyclic import untrack_tree

__all__ = ["untrack_tree"]
