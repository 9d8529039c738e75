"""Circuits from Python: expressions, networkx graphs, and seeded random families."""
