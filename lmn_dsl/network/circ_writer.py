"""Writes a network as `.circ` text that reads back as the same function."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ..base import limits
from ..base.names import FreshNames, element_name, spell, split_element
from .gates import Count, Gate, Kind, Network

_LINE_LENGTH = 80
_MOST_NESTING = 12  # a deeper gate gets a name and a statement of its own
_INDENT = "    "
_OPERATORS = {Kind.AND: " & ", Kind.OR: " | ", Kind.XOR: " ^ "}
_NESTING = attrgetter("nesting")


@dataclass(slots=True)
class _Text:
    text: str
    nesting: int = 0
    needs_brackets: bool = False

    def enclosed(self) -> str:
        return f"({self.text})" if self.needs_brackets else self.text

    def negated(self, negate: int) -> "_Text":
        if not negate:
            return self
        return _Text(
            self.text[1:] if self.text[0] == "~" and not self.needs_brackets else "~" + self.enclosed(),
            self.nesting,
        )


def write_circ(network: Network) -> str:
    outputs = network.outputs
    readers = network.count_readers()
    names: dict[int, tuple[str, int]] = {}  # for each gate's node, its first name and whether that is negated
    for name, literal in (*outputs.items(), *network.wires.items()):
        names.setdefault(literal >> 1, (name, literal & 1))
    fresh = FreshNames((*network.inputs, *network.wires))
    texts = {0: _Text("0"), 1: _Text("1")}  # by literal
    texts |= {2 * node: _Text(spell(name)) for node, name in enumerate(network.inputs, 1)}
    definitions: dict[str, str] = {}

    def text_of(literal: int) -> _Text:
        if literal not in texts:
            texts[literal] = texts[literal ^ 1].negated(1)
        return texts[literal]

    for node, gate in network.numbered_gates():
        if readers[node]:
            text = _gate_text(gate, list(map(text_of, gate.operands)))
            if node in names or readers[node] > 1 or text.nesting >= _MOST_NESTING:
                name, negated = names.get(node) or (fresh.claim(f"g{len(definitions) + 1}"), 0)
                definitions[name] = text.negated(negated).text
                text = _Text(spell(name)).negated(negated)
            texts[2 * node] = text

    lines = [_statement("input", _join(list(_declarations(network)), ", "))] if network.inputs else []
    for name, body in definitions.items():
        if name not in outputs:
            lines.append(_statement(f"{'tree ' if name in network.trees else ''}{spell(name)} =", body))
    for name, literal in outputs.items():
        body = definitions.get(name) or text_of(literal).text
        if name in network.trees:
            lines += [_statement(f"tree {spell(name)} =", body), f"output {spell(name)}"]
        else:
            lines.append(_statement(f"output {spell(name)} =", body) if name in network.wires else f"output {body}")
    return "\n".join(lines) + "\n"


def _declarations(network: Network) -> Iterator[str]:
    """The inputs in order, where x[0], x[1], ..., x[n-1] in a row become the vector x[n]."""
    inputs = network.inputs
    at = 0
    taken = {*inputs, *network.wires}
    while at < len(inputs):
        name = inputs[at]
        length = 1
        vector, index = split_element(name) or (name, None)
        if index is None:
            yield spell(name)
        elif index == 0 and vector not in taken and not split_element(vector):
            while at + length < len(inputs) and inputs[at + length] == element_name(vector, length):
                length += 1
            yield element_name(spell(vector), length)
        else:  # unquoted, this would declare a vector
            yield spell(name) if spell(name) != name else f'"{name}"'
        at += length


def _gate_text(gate: Gate, operands: list[_Text]) -> _Text:
    nesting = 1 + max(map(_NESTING, operands))
    if gate.kind in _OPERATORS and len(operands) > 1:
        return _Text(_join(list(map(_Text.enclosed, operands)), _OPERATORS[gate.kind]), nesting, True)
    if gate.kind == Kind.MUX:
        return _Text(_decision(*operands), nesting, True)
    if gate.kind == Kind.LOOKUP:
        arguments = _join([_table(gate), *(operand.text for operand in operands)], ", ")
        return _Text(f"LUT({arguments})", nesting)
    if gate.rule and not gate.rule.is_majority:
        return _Text(_comparison(gate.rule, operands), nesting, True)
    arguments = _join([operand.text for operand in operands], ", ")
    return _Text(f"{'MAJ' if gate.rule else gate.kind.name}({arguments})", nesting)


def _table(lookup: Gate) -> str:
    if lookup.table.bit_length() <= limits.INTEGER_BITS:
        return hex(lookup.table)
    bits = f"{lookup.table:0{1 << len(lookup.operands)}b}"
    return f"[{_join(bits[::-1], ', ')}]"


def _decision(test: _Text, if_true: _Text, if_false: _Text) -> str:
    head = f"if {test.enclosed()} then"
    if not if_true.nesting and not if_false.nesting:
        return f"{head} {if_true.text} else {if_false.text}"
    first = f"{head}\n{_indented(if_true.text)}" if if_true.nesting else f"{head} {if_true.text}"
    return f"{first}\nelse {if_false.text}"


def _comparison(rule: Count, operands: list[_Text]) -> str:
    # A lone wire keeps its weight of 1, or `wire == 1` would not read back as a sum.
    terms = [
        operand.enclosed() if weight == 1 and len(operands) > 1 else f"{weight}*{operand.enclosed()}"
        for weight, operand in zip(rule.weights, operands, strict=True)
    ]
    total = _join(terms, " + ")
    low, high = rule.low, rule.high
    most = sum(rule.weights)
    if rule.modulus:
        most = rule.modulus - 1
        if high > most:  # the accepted remainders wrap around
            total += f" + {rule.modulus - low}"
            low, high = 0, high - low
        total = f"({total}) % {rule.modulus}"
    if low == high:
        return f"{total} == {low}"
    if high == most:
        return f"{total} >= {low}"
    return f"{total} <= {high}" if low == 0 else f"{low} <= {total} <= {high}"


def _join(parts: Sequence[str], separator: str) -> str:
    line = separator.join(parts)
    if len(line) <= _LINE_LENGTH and "\n" not in line:
        return line
    pieces: list[str] = []
    length = 0
    for part in parts:
        if pieces and length + len(part) > _LINE_LENGTH:
            pieces.append(separator.rstrip() + "\n")
            length = 0
        elif pieces:
            pieces.append(separator)
        pieces.append(part.replace("\n", "\n" + _INDENT))
        length += len(part) + len(separator)
    return "".join(pieces)


def _indented(text: str) -> str:
    return _INDENT + text.replace("\n", "\n" + _INDENT)


def _statement(head: str, body: str) -> str:
    return f"{head}\n{_indented(body)}" if "\n" in body else f"{head} {body}"
