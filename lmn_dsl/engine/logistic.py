"""Logistic regression on a few scores."""

from ._kernels.logistic import platt_scaling

__all__ = ["platt_scaling"]
