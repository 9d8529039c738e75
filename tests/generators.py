"""Seeded random circuits, each as `.circ` text together with an evaluation that shares no code with the product."""

import operator
import random
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from naive import all_rows

import lmn_dsl as lmn

COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge}
KINDS = ("AND", "OR", "XOR", "NAND", "NOR", "XNOR", "MAJ", "if", "count", "between", "mod")
seeds = st.integers(0, 2**32)


@dataclass
class Case:
    text: str
    rows: np.ndarray
    values: np.ndarray  # one column for each output

    @property
    def circuit(self):
        return lmn.parse(self.text)

    @property
    def table(self):
        return self.values[:, 0]

    def __repr__(self):
        return self.text


def random_gate(rng, kind, operands):
    """The text and the values of one gate over (text, values) operands."""
    texts, values = zip(*operands, strict=True)
    ones = sum(value.astype(int) for value in values)
    if kind == "if":
        return f"(if {texts[0]} then {texts[1]} else {texts[2]})", np.where(*values)
    if kind.isupper():
        results = {"AND": ones == len(values), "OR": ones > 0, "XOR": ones % 2 == 1, "MAJ": 2 * ones > len(values)}
        results |= {"NAND": ~results["AND"], "NOR": ~results["OR"], "XNOR": ~results["XOR"]}
        return f"{kind}({', '.join(texts)})", results[kind]
    scale = rng.choice([1, 1, 1, 3, 20, 2**40, 2**61, 2**130])
    weights = [rng.randint(-scale, scale) for _ in values] if rng.random() < 0.6 else [scale] * len(values)
    text = " + ".join(f"{weight}*{each}" for weight, each in zip(weights, texts, strict=True))
    total = sum(weight * value.astype(object) for weight, value in zip(weights, values, strict=True))
    if kind == "mod":
        modulus = rng.choice([1, 2, 3, 4, 5, 7, 8, 12, 1000, 2**38 - 5])
        text, total = f"({text} - 2) % {modulus}", (total - 2) % modulus
    first, second = sorted(rng.choice(total) + rng.choice([0, 0, 0, 1, -1]) for _ in range(2))
    if kind == "between" or rng.random() < 0.2:
        return f"({first} <= {text} <= {second})", (first <= total) & (total <= second)
    symbol = rng.choice(list(COMPARISONS))
    return f"({text} {symbol} {first})", COMPARISONS[symbol](total, first)


def negated_at_random(rng, signal):
    return (f"~{signal[0]}", ~signal[1]) if rng.random() < 0.4 else signal


def input_signals(rows):
    return [(f"x[{position}]", column.astype(bool)) for position, column in enumerate(rows.T)]


def random_circuit(seed, inputs, gates=None, outputs=1, rows=None, kinds=KINDS):
    """Any gate may read anything before it, constants and repeats included."""
    rng, rows = random.Random(seed), all_rows(inputs) if rows is None else rows
    signals, lines = [("0", np.zeros(len(rows), bool)), *input_signals(rows)], [f"input x[{inputs}]"]
    for number in range(rng.randint(0, 12) if gates is None else gates):
        kind = rng.choice(kinds)
        picks = [
            rng.choice(signals[-3:] if rng.random() < 0.3 else signals)
            for _ in range(3 if kind == "if" else rng.randint(1, 5))
        ]
        text, values = random_gate(rng, kind, [negated_at_random(rng, pick) for pick in picks])
        lines.append(f"w{number} = {text}")
        signals.append((f"w{number}", values))
    chosen = [negated_at_random(rng, rng.choice(signals) if number else signals[-1]) for number in range(outputs)]
    rng.shuffle(lines)
    lines += [f"output f{number} = {text}" for number, (text, _) in enumerate(chosen)]
    return Case("\n".join(lines), rows, np.column_stack([values for _, values in chosen]))


def random_formula(seed, inputs, kinds=KINDS):
    """Mostly read-once, with an input repeated here and there: what the depth solver takes apart."""
    rng, rows = random.Random(seed), all_rows(inputs)
    signals = input_signals(rows)
    parts = list(signals)
    for _ in range(rng.randint(0, 4)):
        at = rng.randrange(len(parts))
        parts.insert(at, parts[at] if rng.random() < 0.7 else rng.choice(signals))
    while len(parts) > 1:
        size = min(rng.randint(2, 4), len(parts))
        at, kind = rng.randint(0, len(parts) - size), rng.choice([kind for kind in kinds if kind != "if" or size == 3])
        parts[at : at + size] = [
            random_gate(rng, kind, [negated_at_random(rng, each) for each in parts[at : at + size]])
        ]
    return Case(f"input x[{inputs}]\noutput f0 = {parts[0][0]}", rows, parts[0][1][:, None])


def random_tree(seed, inputs, depth):
    rng, rows = random.Random(seed), all_rows(inputs)
    signals = input_signals(rows)

    def grow(levels):
        if levels == 0 or not signals:
            bit = rng.randint(0, 1)
            return str(bit), np.full(len(rows), bool(bit))
        return random_gate(rng, "if", [rng.choice(signals), grow(levels - 1), grow(rng.randint(0, levels - 1))])

    text, values = grow(depth)
    return Case(f"input x[{inputs}]\ntree f0 = {text}\noutput f0", rows, values[:, None])


def multiplier(bits):
    """Has no small decision diagram for its middle outputs, in any order."""
    a, b = (lmn.inputs([f"{name}[{i}]" for i in range(bits)]) for name in "ab")
    total = [0] * (2 * bits)
    for shift, factor in enumerate(b):
        carry = 0
        for at, bit in enumerate(a, shift):
            added = total[at], bit & factor, carry
            total[at], carry = lmn.XOR(added), lmn.MAJ(added)
        total[shift + bits] = carry
    return lmn.build({f"p[{at}]": wire for at, wire in enumerate(total)}, [a, b])


def random_table(seed, inputs):
    rng = np.random.default_rng(seed)
    return rng.random(2**inputs) < rng.choice([0.5, 0.5, 0.1, 0.98])


def circuits(most_inputs, **options):
    return st.builds(lambda seed, inputs: random_circuit(seed, inputs, **options), seeds, st.integers(0, most_inputs))


def single_outputs(most_inputs):
    """Every shape of circuit, from 0 inputs upward."""
    return (
        circuits(most_inputs)
        | st.builds(random_formula, seeds, st.integers(1, most_inputs))
        | st.builds(random_tree, seeds, st.integers(0, most_inputs), st.integers(0, 6))
    )


def tables(most_inputs):
    return st.builds(random_table, seeds, st.integers(0, most_inputs)) | single_outputs(most_inputs).map(
        lambda case: case.table
    )


def random_composition(seed, inputs):
    """Arbitrary small functions, nested over parts of unequal sizes. Now and then one is constant."""
    rng, rows = random.Random(seed), all_rows(inputs)
    parts = input_signals(rows)
    lines = [f"input x[{inputs}]"]
    while len(parts) > 1:
        rng.shuffle(parts)
        size = min(rng.randint(2, 5), len(parts))
        operands, parts = parts[:size], parts[size:]

        def grow(levels, operands=operands):
            if levels == 0:
                return negated_at_random(rng, rng.choice(operands))
            return random_gate(rng, "if", [rng.choice(operands), grow(levels - 1), grow(levels - 1)])

        text, values = grow(rng.randint(2, 3))
        name = f"w{len(lines)}"
        lines.append(f"{name} = {text}")
        parts.append((name, values))
    return Case("\n".join([*lines, f"output f0 = {parts[0][0]}"]), rows, parts[0][1][:, None])


def read_once_composition(seed, inputs):
    """Read-once, with unequal parts under thresholds, ranges, parities and tables."""
    rng = random.Random(seed)
    rows = all_rows(inputs)
    parts = input_signals(rows)
    rng.shuffle(parts)
    while len(parts) > 1:
        size = min(rng.randint(2, 5), len(parts))
        at = rng.randint(0, len(parts) - size)
        texts, values = zip(*(negated_at_random(rng, each) for each in parts[at : at + size]), strict=True)
        ones = sum(value.astype(int) for value in values)
        low, high = sorted(rng.choices(range(1, size + 1), k=2))
        total = " + ".join(f"1*{text}" for text in texts)
        gates = [
            (f"AND({', '.join(texts)})", ones == size),
            (f"OR({', '.join(texts)})", ones > 0),
            (f"XOR({', '.join(texts)})", ones % 2 == 1),
            (f"({total} >= {low})", ones >= low),
            (f"({low} <= {total} <= {high})", (low <= ones) & (ones <= high)),
            (f"(({total}) % 3 == 1)", ones % 3 == 1),
        ]
        if size == 3:
            gates += [("(if {} then {} else {})".format(*texts), np.where(*values))] * 3
        parts[at : at + size] = [rng.choice(gates)]
    text, values = negated_at_random(rng, parts[0])
    return Case(f"input x[{inputs}]\noutput f = {text}", rows, values[:, None])


def random_two_level(seed, inputs):
    """A DNF or a CNF, or the negation of one."""
    rng, rows = random.Random(seed), all_rows(inputs)
    signals = input_signals(rows)
    outer, inner = rng.choice([("OR", "AND"), ("AND", "OR"), ("NOR", "AND"), ("NAND", "NAND")])
    terms = [
        random_gate(rng, inner, [negated_at_random(rng, each) for each in rng.sample(signals, rng.randint(2, 5))])
        for _ in range(rng.randint(2, 9))
    ]
    text, values = random_gate(rng, outer, terms)
    return Case(f"input x[{inputs}]\noutput f0 = {text}", rows, values[:, None])


def wide_outputs(least_inputs, most_inputs):
    """Every shape of circuit, with too many inputs for the quickest tables."""
    makers = [
        random_composition,
        random_two_level,
        random_formula,
        lambda seed, inputs: random_circuit(seed, inputs, 25),
        lambda seed, inputs: random_tree(seed, inputs, 9),
    ]
    return st.one_of(st.builds(make, seeds, st.integers(least_inputs, most_inputs)) for make in makers)


def counted_depth(table):
    """From the count of all restrictions, which uses no search and no composition. It reaches further than `naive`."""
    f = lmn.TruthTable(table)
    return lmn.switching(f, k=len(f.inputs), exact=True).deepest.value
