"""A circuit as it was written: its gates and names, its structure, its graph and its `.circ` text."""
