"""Exact spectra, each kind from one representation of a function. `decomposition` chooses among them."""
