"""Random circuits whose tails of restricted depth are known, since they are written as independent modules.

Splitting never composes modules, and gets each circuit with its inputs shuffled. The benchmark draws from here too.
"""

import random
from typing import NamedTuple

import lmn_dsl as lmn

GUARDS = ("and", "chain", "count", "exact count", "equal words", "small word", "alternation", "decision list")
SHAPES = ("xor", "or", "choice", "nested", "side by side")


class HiddenCircuit(NamedTuple):
    description: str
    modular: lmn.Circuit
    shuffled: lmn.Circuit
    model: dict
    depth: int


class Writer:
    def __init__(self, seed, is_biased):
        self.random = random.Random(seed)
        self.is_biased = is_biased
        self.biases = {}
        self.words = []

    def word(self, size, biases=(0.5,)):
        bias = self.random.choice(biases) if self.is_biased else 0.5
        names = [f"x{len(self.biases) + at}" for at in range(size)]
        self.biases.update(dict.fromkeys(names, bias))
        return names

    def part(self, size):
        """A function of about so many inputs that a restriction often leaves deep."""
        kind = self.random.choice(("parity", "parity", "majority", "modulo 3", "tribes"))
        self.words.append(f"{kind} of {size}")
        if kind == "majority":
            return f"MAJ({', '.join(self.word(size | 1))})"
        inputs = self.word(size, (0.3, 0.5, 0.7))
        if kind == "parity":
            return f"XOR({', '.join(inputs)})"
        if kind == "modulo 3":
            return f"(sum([{', '.join(inputs)}]) % 3 == 0)"
        terms = (" & ".join(inputs[at : at + 2]) for at in range(0, size, 2))
        return f"XOR({', '.join(terms)})" if size > 24 else f"OR({', '.join(terms)})"

    def formula(self, size):
        """A tree of narrow gates."""
        if size < 2:
            return self.random.choice(("", "~")) + self.word(1, (0.3, 0.5, 0.5, 0.7))[0]
        gate, fan_in = self.random.choice((("AND", 2), ("OR", 2), ("AND", 3), ("OR", 3), ("XOR", 2), ("MAJ", 3)))
        return f"{gate}({', '.join(self.formula(size // fan_in) for _ in range(fan_in))})"

    def guarded(self, inner, width, kind=None):
        """`inner` matters under about one assignment in 2^width."""
        kind = kind or self.random.choice(GUARDS)
        self.words.append(f"behind {kind} of {width}")
        if kind in ("alternation", "decision list"):  # no gate has a rare value, and `inner` is seldom live
            for at, name in enumerate(self.word(width, (0.4, 0.5))):
                choice = f"(if {name} then {inner} else {at % 2})"
                inner = choice if kind == "decision list" else f"({inner} {'&|'[at % 2]} {name})"
            return inner
        return f"({self.condition(width, kind)} & {inner})"

    def condition(self, width, kind):
        if kind in ("and", "chain"):
            literals = [self.random.choice(("", "", "~")) + name for name in self.word(width, (0.1, 0.3, 0.7))]
            return f"AND({', '.join(literals)})" if kind == "and" else "(" * width + ") & ".join(literals) + ")"
        if kind == "equal words":
            return f"([{', '.join(self.word(width, (0.3, 0.5)))}] == [{', '.join(self.word(width, (0.5, 0.8)))}])"
        if kind == "small word":
            low, *high = self.word(width + 1, (0.4, 0.6))
            return f"(NOR({', '.join(high[1:])}) & ~({low} & {high[0]}))"
        slack = self.random.randint(1, 4)
        inputs = self.word(width + 3 * slack, (0.4, 0.6))
        return f"(sum([{', '.join(inputs)}]) {'>=' if kind == 'count' else '=='} {len(inputs) - slack})"

    def with_guards(self, shape=None, kind=None):
        between = self.random.randint
        shape = shape or self.random.choice(SHAPES)
        self.words.append(f"{shape}:")
        base = self.part(between(6, 16))
        deep = self.part(between(48, 160))
        if shape == "nested":
            inner = self.guarded(deep, between(6, 16), kind)
            return f"{base} ^ {self.guarded(f'({inner} ^ {self.part(between(12, 32))})', between(6, 16), kind)}"
        if shape == "side by side":
            first = self.guarded(deep, between(8, 28), kind)
            return f"{base} ^ {first} ^ {self.guarded(self.part(between(24, 96)), between(6, 24), kind)}"
        if shape == "choice":
            width, kind = between(8, 28), kind or self.random.choice(GUARDS[:6])
            self.words.append(f"if {kind} of {width}")
            return f"if {self.condition(width, kind)} then {deep} else {base}"
        return f"{base} {'^' if shape == 'xor' else '|'} {self.guarded(deep, between(8, 28), kind)}"

    def without_guards(self):
        size = self.random.randint(32, 200)
        if self.random.random() < 0.6:
            self.words.append(f"formula of {size}")
            return self.formula(size)
        width = self.random.randint(3, 5)
        self.words.append(f"terms of width {width} and")
        terms = ", ".join(f"AND({', '.join(self.word(width, (0.5, 0.6)))})" for _ in range(size // 2 // width))
        return f"OR({terms}) {self.random.choice('^|&')} {self.part(size // 4)}"


def hidden_circuit(seed, has_guards, shape=None, kind=None):
    writer = Writer(seed, is_biased=random.Random(-1 - seed).random() < 0.3)
    expression = writer.with_guards(shape, kind) if has_guards else writer.without_guards()
    names = list(writer.biases)
    shuffled = writer.random.sample(names, len(names))
    circuits = [lmn.parse(f"input {', '.join(each)}  output f = {expression}") for each in (names, shuffled)]
    depth = writer.random.randint(8, 12)
    has_fixed_count = writer.random.random() < 0.1
    model = {"k": depth + 2} if has_fixed_count else {"p": writer.random.choice((0.005, 0.01, 0.02, 0.03))}
    description = f"{' '.join(writer.words)}; {model}{', biased' * writer.is_biased}"
    return HiddenCircuit(description, *circuits, {**model, "bias": writer.biases}, depth)
