"""Renderings of results. They format, and compute nothing."""
