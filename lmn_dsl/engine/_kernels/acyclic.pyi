def untrack_tree(root: object, node_type: type) -> None:
    """Hides from the collector the nodes and lists of a finished tree. Reference counts still free them."""
