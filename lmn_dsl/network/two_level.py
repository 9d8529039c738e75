"""Builds the bottom gates of DNFs and CNFs from lists of terms."""

from collections.abc import Iterable

from .builder import NetworkBuilder
from .gates import FALSE, TRUE, Kind

Conjunction = tuple[int, ...]  # literals of inputs, or constants


class TermBuilder(NetworkBuilder):
    """A builder that starts with its inputs, and makes each term or clause once."""

    def __init__(self, inputs: Iterable[str]) -> None:
        super().__init__(inputs)
        self._made: dict[tuple[Kind, frozenset[int]], int] = {}

    def operands_for(self, reader: Kind, terms: Iterable[Conjunction]) -> list[int]:
        """For an OR, these terms. For an AND, they are terms of its negation, and each gives the opposite clause."""
        is_dual = reader == Kind.AND
        kind = Kind.OR if is_dual else Kind.AND
        operands: dict[int, None] = {}
        for term in terms:
            literals = [literal for literal in dict.fromkeys(term) if literal != TRUE]
            members = frozenset(literals)
            if FALSE in members or any(literal ^ 1 in members for literal in members):
                continue
            if (kind, members) not in self._made:
                self._made[kind, members] = self.join(kind, [literal ^ is_dual for literal in literals])
            operands[self._made[kind, members]] = None
        return list(operands)

    def folded(self, kind: Kind, operands: Iterable[int]) -> int:
        """An AND or an OR, with constants and repeated operands taken out."""
        neutral = TRUE if kind == Kind.AND else FALSE
        distinct = [operand for operand in dict.fromkeys(operands) if operand != neutral]
        return neutral ^ 1 if neutral ^ 1 in distinct else self.join(kind, distinct)
