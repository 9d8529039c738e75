"""What a model is called. A decision tree tests single inputs, so trees with other tests have other names."""

from ..network.gates import Kind
from .model import Model

DECISION_TREE = "a decision tree"
SUM_OF_TREES = "a sum of trees"
VOTE_OF_TREES = "a vote of trees"
_WITH_COMPOUND_TESTS = {
    DECISION_TREE: "a tree with AND or XOR tests",
    SUM_OF_TREES: "a sum of trees with AND or XOR tests",
    VOTE_OF_TREES: "a vote of trees with AND or XOR tests",
}


def kind_of(model: Model, learner: str) -> str:
    """The name of the learner that made it, unless that would pass compound tests off as single inputs."""
    return _WITH_COMPOUND_TESTS[learner] if learner in _WITH_COMPOUND_TESTS and _has_compound_tests(model) else learner


def _has_compound_tests(model: Model) -> bool:
    """Trees with Boolean leaves are made of decision nodes, and others of an AND for each path."""

    def is_gate(literal: int) -> bool:
        return literal >> 1 > model.inputs

    gates = list(model.gates.rows())
    if any(kind == Kind.MUX for _, kind, _ in gates):
        return any(kind != Kind.MUX or is_gate(operands[0]) for _, kind, operands in gates)
    for _, kind, operands in gates:
        earlier = list(filter(is_gate, operands))
        is_path = kind == Kind.AND and len(earlier) <= 1 and not any(literal & 1 for literal in earlier)
        if not is_path:
            return True
    return False
