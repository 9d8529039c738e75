"""One function, presented through every route, gives one answer or a refusal."""

import random
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lmn_dsl as lmn

NAMES = ["pump", "b", "y", "t", "x1"]
FRAMES = [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch]
SPELLINGS = [(False, True), (0, 1), (0.0, 1.0), (1, -1), (1.0, -1.0)]  # of false and true
TEXTS = [("0", "1"), ("1", "-1"), ("no", "yes"), ("F", "T")]


class Case:
    """A random function as a list of values, in which input i is bit i of the row's number."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.names = rng.sample(NAMES, rng.randint(3, 5))
        size = 1 << len(self.names)
        self.rows = np.arange(size)[:, None] >> np.arange(len(self.names)) & 1
        count = [0, 1, size - 1, size][seed] if seed < 4 else rng.randrange(2, size - 1)  # constant, or nearly
        self.values = np.isin(np.arange(size), rng.sample(range(size), count))
        self.biases = {name: Fraction(rng.randint(1, 19), 20) for name in self.shuffled(self.names)}
        self.is_constant = count in (0, size)

    def shuffled(self, items):
        return self.rng.sample(list(items), len(items))

    def chance(self):
        biases = np.array([self.biases[name] for name in self.names])
        return sum(np.where(row, biases, 1 - biases).prod() for row in self.rows[self.values])

    def columns(self):
        return {name: self.rows[:, self.names.index(name)] for name in self.shuffled(self.names)}

    def program(self):
        terms = (
            " & ".join("~" * (1 - bit) + name for name, bit in zip(self.names, row, strict=True))
            for row in self.rows[self.values]
        )
        return f"input {', '.join(self.names)}\noutput f = {' | '.join(terms) or 'false'}\n"

    def oracle(self, spelling, **options):
        answers = np.array(spelling)[self.values.astype(int)]
        return lmn.Oracle(lambda X: answers[X @ (1 << np.arange(X.shape[1]))], self.names, **options)

    def table_text(self, texts):
        columns = self.columns() | {"f": self.values.astype(int)}
        rows = [[texts[bit] for bit in row] for row in zip(*columns.values(), strict=True)]
        return "\n".join(map(self.rng.choice([",", "; ", "\t", " "]).join, [list(columns), *self.shuffled(rows)]))


def presentations(case, folder):
    """Each route's name, and its function."""
    circuit = lmn.parse(case.program())
    yield "circuit", circuit
    yield "table", lmn.TruthTable(case.values, case.names)
    for spelling in SPELLINGS:
        is_open = case.is_constant and spelling[int(case.values[0])] == 1 and spelling[1] is not True
        if is_open:
            with pytest.raises(lmn.ArgumentError, match="signed"):
                lmn.spectrum(case.oracle(spelling))
        yield f"oracle {spelling}", case.oracle(spelling, **({"signed": -1 in spelling} if is_open else {}))
    for texts in TEXTS:
        yield f"text {texts}", lmn.parse(case.table_text(texts), "csv")
    for make in FRAMES:
        examples = {name: np.tile(column, 8) for name, column in ({"f": case.values} | case.columns()).items()}
        yield f"learned from {make}", lmn.learn(make(examples), "f", method="lmn", degree=len(case.names))
    for format in ("circ", "blif", "bench", "aig"):
        lmn.save(circuit, folder / f"part.{format}")
        ports = f"input {', '.join(case.shuffled(case.names))}  output f = part({', '.join(case.names)})"
        yield f"import of {format}", lmn.parse(f'import "part.{format}" as part  {ports}', folder=folder)


@pytest.mark.parametrize("seed", range(8))
def test_every_route_gives_one_answer(tmp_path, seed):
    case = Case(seed)
    rates = tmp_path / "rates.csv"
    rates.write_text("part,percent\n" + "".join(f"{name},{100 * bias}\n" for name, bias in case.biases.items()))
    for route, f in presentations(case, tmp_path):
        for make in FRAMES:
            assert f.evaluate(make(case.columns())).tolist() == case.values.tolist(), (route, make)
        bias = case.rng.choice([case.biases, pd.Series(case.biases), lmn.load_biases(rates, f)])
        assert lmn.spectrum(f, bias=bias).probability_true.fraction == case.chance(), route
    for make in FRAMES:
        with pytest.raises(lmn.ArgumentError, match="cannot be matched by name"):
            lmn.TruthTable(case.values).evaluate(make(case.columns()))


@pytest.mark.parametrize("seed", range(4, 8))
def test_an_import_gives_one_answer_whatever_the_order_of_the_loops(tmp_path, seed):
    case = Case(seed)
    count = len(case.names)
    case.names = [f"v[{at}]" for at in range(count)]
    inner, outer = (f"input v[i] for i in {case.shuffled(range(count))}\n" for _ in range(2))
    (tmp_path / "part.circ").write_text(inner + case.program().partition("\n")[2])
    f = lmn.parse(f'import "part.circ" as part\n{outer}output f = part(v)', folder=tmp_path)
    assert f.evaluate(pd.DataFrame(case.columns())).tolist() == case.values.tolist()
