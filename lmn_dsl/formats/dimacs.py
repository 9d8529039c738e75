"""Reads DIMACS CNF, with the XOR clauses of CryptoMiniSat, and the DNF that model counters write in the same way."""

import re
from typing import NoReturn

from ..base import limits
from ..base.source import Source
from ..base.text import quoted
from ..engine import ClauseScanner
from ..network.gates import Gates, Network
from .signals import network_of
from .weights import WEIGHT_LINE

_HEADER = re.compile(r"p\s+([cd]nf)\s+([0-9]{1,18})\s+([0-9]{1,18})\s*", re.IGNORECASE)
_REST_OF_LINE = re.compile(r"[^\n#]*")
_PROJECTION = re.compile(r"c\s+(p\s+show|ind)\s+[0-9]", re.IGNORECASE)
UNUSED_WEIGHTS = "the file gives the literals weights; they count only on request, as biases (--weights)"

# Formats that look like this one and state something other than a Boolean function.
_RELATIVES = {
    re.compile(r"p\s+wcnf\b|h\s+-?[0-9]"): "this is a weighted MaxSAT problem (WCNF), not one formula",
    re.compile(r"[aer]\s+[0-9]"): "this line quantifies variables (QDIMACS), and quantifiers are not read",
}


def read_dimacs(source: Source) -> Network:
    return _DimacsReader(source).read()


class _DimacsReader:
    """A clause here is also a DNF's term."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._notes: dict[str, str] = {}  # one for each effect, however many comments have it

    def read(self) -> Network:
        source = self._source
        is_dnf, variables, declared, at = self._read_header()
        clauses = ClauseScanner(source.text, variables, declared, is_dnf, self._refuse_word, source.error)
        while True:
            at = clauses.read_lines(at)
            line = self._rest_of_line(at)
            if not line or line[0] == "%":  # SATLIB's trailer, whose 0 is no empty clause
                break
            if not self._is_comment(line):
                self._refuse_word(at, at)
            at += len(line)
        kinds, starts, operands, root, count = clauses.finish()

        declares = f"the header declares {declared:,} {'terms' if is_dnf else 'clauses'}"
        if count < declared:
            raise source.error(at, f"{declares}, and the file ends after {count:,}; is it truncated?")
        notes = list(self._notes.values())
        if count > declared:
            notes.append(f"{declares}, and all {count:,} were read")
        inputs = [f"x{number}" for number in range(1, variables + 1)]
        return network_of(inputs, Gates(variables + 1, kinds, starts, operands, {}, {}), {}, [("f", root)], 0, notes)

    def _rest_of_line(self, at: int) -> str:
        match = _REST_OF_LINE.match(self._source.text, at)
        assert match  # the pattern matches anything
        return match[0]

    def _is_comment(self, text: str) -> bool:
        """A line of weights counts as one. Those that a model counter would obey get a note."""
        if WEIGHT_LINE.match(text):
            self._notes["weights"] = UNUSED_WEIGHTS
            return True
        if projection := _PROJECTION.match(text):
            self._notes["projection"] = (
                f"the comment `c {' '.join(projection[1].split())}` projects the formula onto some of its variables; "
                "it was read as it stands, over all of them"
            )
        return text[0] in "cC"

    def _read_header(self) -> tuple[bool, int, int, int]:
        """Whether it is a DNF, the numbers of variables and of clauses, and where the header ends."""
        first = next((line for line in self._source.lines() if not self._is_comment(line[1])), None)
        text, at = (first[1], first.start(1)) if first else ("", 0)
        header = _HEADER.fullmatch(text)
        if not header:
            self._refuse_relative(text, at)
            raise self._source.error(at, "this is not DIMACS CNF or DNF, which starts with `p cnf VARIABLES CLAUSES`")
        variables, declared = int(header[2]), int(header[3])
        limits.require_at_most(variables, limits.INPUTS, "variables")
        limits.require_at_most(declared, limits.GATES - 1, "clauses")
        return header[1].lower() == "dnf", variables, declared, at + len(text)

    def _refuse_relative(self, text: str, at: int) -> None:
        for pattern, message in _RELATIVES.items():
            if pattern.match(text):
                raise self._source.error(at, message)

    def _refuse_word(self, line_start: int, at: int) -> NoReturn:
        self._refuse_relative(self._rest_of_line(line_start), line_start)
        found = quoted(self._rest_of_line(at).split()[0])
        raise self._source.error(at, f"found {found}, but a clause is whole numbers that end with 0")
