"""Random restrictions, decision-tree depth, and how the first collapses the second."""
