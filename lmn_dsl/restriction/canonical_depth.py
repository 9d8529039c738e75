"""The distribution of the canonical tree's depth, which is what the proof of the switching lemma bounds."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.quantity import Quantity
from .depth_distribution import SampledSwitching, Switching, TreeKind


@dataclass(frozen=True, repr=False)
class CanonicalSwitching(SampledSwitching):
    @property
    def tree(self) -> TreeKind:
        return "canonical"

    def given_depth(self, depth: Quantity) -> Switching:
        return self  # a canonical tree may be deeper than the function
