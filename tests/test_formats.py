import csv
import random
import re

import numpy as np
import pytest
from naive import all_rows

import lmn_dsl as lmn

BENCH = """# every form at once
INPUT(1)
INPUT(b.x)
input( c )
OUTPUT(late)
OUTPUT(1)
OUTPUT(late)
OUTPUT(three)
OUTPUT(cut)
OUTPUT(high)

late = nand(n, n, vdd)   # used before it is defined
n = BUFF(m)
m = NOR(1, b.x)
three = XOR(1, b.x, c)
cut = LUT 0x2 (1, c)
zero = gnd
high = LUT 0x1 (zero)
harmless = AND(undriven, harmless)
"""
HALF_ADDER = b"aag 7 2 0 2 3\n2\n4\n6\n12\n6 13 15\n12 2 4\n14 3 5\ni0 x\no1 carry out\nc\nfree text\n"
BINARY_HALF_ADDER = b"aig 5 2 0 2 3\n10\n6\n\x02\x02\x03\x02\x01\x02i0 x\no1 carry out\nc\n\xff\x00"


@pytest.fixture
def load(tmp_path):
    def load(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return lmn.load(tmp_path / name)

    return load


def columns(f):
    return {name: np.asarray(table).astype(int).tolist() for name, table in f.truth_tables().items()}


def test_bench(load):
    f = load("f.bench", BENCH)
    a, b, c = all_rows(3).T
    expected = {"late": a | b, "1": a, "late_2": a | b, "three": a ^ b ^ c, "cut": a & ~c & 1, "high": a | 1}
    assert f.inputs == ("1", "b.x", "c")
    assert columns(f) == columns(lmn.parse(f.to_circ())) == {name: values.tolist() for name, values in expected.items()}
    assert (f.size, f.depth) == (4, 2)


def test_bench_lookup_tables(load):
    rng = random.Random(0)
    for inputs in (0, 1, 1, 1, 1, 2, 3, 6, 9):
        table, names = rng.getrandbits(2**inputs), [f"x{i}" for i in range(inputs)]
        text = "".join(f"INPUT({name})\n" for name in names) + f"OUTPUT(f)\nf = LUT {table:#x} ({', '.join(names)})"
        assert columns(load("f.bench", text)) == {"f": [table >> row & 1 for row in range(2**inputs)]}


def test_latches_are_cut(load):
    bench = load("f.bench", "INPUT(a)\nOUTPUT(q)\nq = DFF(d)\nd = NAND(a, q)\n")
    aiger = load("f.aag", "aag 3 1 1 1 1\n2\n4 7 4\n4\n6 2 4\ni0 a\nl0 q\no0 q\n")
    for f in (bench, aiger):
        assert f.inputs == ("a", "q")
        assert columns(f) == {"q": [0, 0, 1, 1], "q_next": [1, 1, 1, 0]}
        assert "latches cut: 1" in f.notes[0]


@pytest.mark.parametrize("content", [HALF_ADDER, BINARY_HALF_ADDER])
@pytest.mark.parametrize("name", ["f.aag", "F.AIG"])
def test_aiger(load, name, content):
    f = load(name, content)
    assert (f.inputs, f.size) == (("x", "i1"), 3)
    assert columns(f) == {"o0": [0, 1, 1, 0], "carry out": [0, 0, 0, 1]}


def test_aiger_constants_and_clashing_names(load):
    f = load("f.aag", "aag 3 3 0 4 0\n2\n4\n6\n0\n1\n3\n2\ni0 a\ni1 a\ni2 a_2\no0 z\no1 z\no2 a\no3 a\n")
    assert f.inputs == ("a", "a_3", "a_2")
    assert columns(f) == {"z": [0] * 8, "z_2": [1] * 8, "a_4": [1, 0] * 4, "a": [0, 1] * 4}


def test_aiger_properties_become_outputs(load):
    f = load("f.aag", "aag 1 1 0 0 0 1 1 1 1\n2\n2\n3\n2\n0\n1\n2\nb0 never\nc0 always\nc\n")
    assert columns(f) == {"never": [0, 1], "always": [1, 0], "j0[0]": [0, 0], "j0[1]": [1, 1], "f0": [0, 1]}


def test_a_long_binary_difference(load):
    f = load("f.aig", b"aig 101 100 0 1 1\n202\n\x02\xc5\x01")
    assert f.cone().to_circ() == "input i0, i99\noutput o0 = i99 & ~i0\n"


def test_no_outputs_loads_but_is_not_analysed(load):
    f = load("f.aag", "aag 0 0 0 0 0\n")
    assert (f.inputs, f.outputs, f.size, f.truth_tables()) == ((), (), 0, {})
    for call in (lmn.spectrum, lmn.analyze, lmn.Circuit.to_circ):
        with pytest.raises(lmn.LmnError, match="no outputs"):
            call(f)


@pytest.mark.parametrize(("name", "clean"), [("f.bench", BENCH), ("f.aag", HALF_ADDER.decode())])
@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.strip(),
        lambda text: "\n" + text.replace("\n", " \n\n\t"),
        lambda text: re.sub(r"(?<=[\d,=]) ", "\t", text),
        lambda text: text.replace("aag", "AAG").replace("OUTPUT", "Output").replace("LUT 0x", "lut 0X"),
    ],
)
def test_files_as_people_save_them(load, name, clean, respell):
    assert load(name, respell(clean)).to_circ() == load(name, clean).to_circ()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.bench", "", "1:1: there is no INPUT"),
        ("f.bench", "<html>\n", "1:1: found '<html>'"),
        ("f.bench", "INPUT(a)\nOUTPUT(f)\nf = AND(a, g)\n", "3:9: nothing drives 'g'"),
        ("f.bench", "INPUT(a)\nOUTPUT(f)\n", "2:8: nothing drives 'f'"),
        ("f.bench", "INPUT(a)\nOUTPUT(f)\nf = AND(a, g)\ng = NOT(f)\n", "4:9: .*cycle: f -> g -> f"),
        ("f.bench", "INPUT(a)\nOUTPUT(f)\nf = AND(a, ", r"3:8: found '\(a,'"),
        ("f.bench", "INPUT(a)\nOUTPUT(f)\nf = AND", "3:5: AND takes operands"),
        ("f.bench", "INPUT(a)\nOUTPUT(f)\nf = NOT(a)i", "3:11: found 'i'"),
        ("f.bench", "INPUT(a)\nf = NOT(a, a)", "2:5: NOT takes one operand"),
        ("f.bench", "INPUT(a)\nf = AND(a,, a)", "2:9: operands are names"),
        ("f.bench", "INPUT(a)\nf = NANDD(a)", "2:5: unknown gate 'NANDD'; did you mean 'NAND'"),
        ("f.bench", "INPUT(a)\na = NOT(a)", "2:1: 'a' is defined twice"),
        ("f.bench", "INPUT(a)\nf = LUT 0x1f (a, a)", "2:9: .*at most 4 bits"),
        ("f.bench", "INPUT(a)\nf = LUT 1000 (a, a)", "2:9: .*must be 0x"),
        ("f.bench", b"INPUT(a)\n\xff\xfe", "2: this is a binary file"),
        ("f.circ", b"\x7fELF\x02\x01\xf0\x9f", "1: this is a binary file"),
        ("f.circ", "input a".encode("utf-16-le"), "1:2: .*binary file"),
        ("f.circ", "", "1:1: there is no output"),
        ("f.blif", ".model m", " .blif files are not read"),
        ("f.aag", "", "1: the file is truncated"),
        ("f.aag", "hello", "1: found 'hello' where an AIGER header"),
        ("f.aag", "aag 3 2 0 1 1\n2\n4\n6\n", "5: the file is truncated: it ends where an AND gate"),
        ("f.aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2", "5: found '6 2' where an AND gate"),
        ("f.aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 8\n", "5: literal 8 is past 7"),
        ("f.aag", "aag 4 2 0 1 1\n2\n4\n6\n6 2 8\n", "5: nothing drives 'literal 8'"),
        ("f.aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 7\n", "5: .*cycle"),
        ("f.aag", "aag 3 2 0 1 1\n2\n2\n", "3: literal 2 is defined twice"),
        ("f.aag", "aag 3 2 0 1 1\n3\n", "2: literal 3 cannot be defined"),
        ("f.aag", "aag 3 2 0 1 0\n2\n4\n2\n6 2 4\n", "5: found '6 2 4' where a symbol"),
        ("f.aag", "aag 1 1 0 1 0\n2\n2\ni1 a\n", "4: symbol i1"),
        ("f.aig", "aig 9 2 0 1 1\n", "1: the header gives M = 9"),
        ("f.aig", BINARY_HALF_ADDER[:22], " byte 22: the file is truncated"),
        ("f.aig", b"aig 3 2 0 1 1\n6\n\x02\x09", " byte 16: AND gate 6 reads"),
        ("f.aig", BINARY_HALF_ADDER.replace(b"\n", b"\r\n"), "1: .*line endings"),
        ("f.aig", "aig 99999999999 99999999999 0 0 0\n", " .*past the limit"),
    ],
)
def test_bad_files_are_refused_with_the_place_and_the_cause(load, name, content, message):
    with pytest.raises(lmn.LmnError, match=f"{name}:{message}"):
        load(name, content)


def test_unreadable_paths(tmp_path):
    for path, reason in [(tmp_path / "absent.circ", "No such file"), (tmp_path, "directory"), ("a\0b", "null")]:
        with pytest.raises(lmn.ReadError, match=f"cannot read .*{reason}"):
            lmn.load(path)


@pytest.mark.parametrize(
    ("name", "clean"), [("f.bench", BENCH.encode()), ("f.aag", HALF_ADDER), ("f.aig", BINARY_HALF_ADDER)]
)
def test_mutated_files_give_a_circuit_or_an_error_that_names_the_file(load, name, clean):
    rng = random.Random(0)
    for _ in range(600):
        content, at = bytearray(clean), rng.randrange(len(clean))
        content[at : at + rng.choice([0, 1, 1, 3, 999])] = rng.choices(clean + b"\x80\x00", k=rng.randint(0, 2))
        try:
            f = load(name, bytes(content))
        except lmn.LmnError as error:
            assert f"{name}:" in str(error)
        else:
            assert not f.outputs or lmn.parse(f.to_circ()).truth_tables() == f.truth_tables()


def test_corpus_netlists_load_and_write_back(corpus):
    paths = [path for folder in ("bench", "aiger") for path in sorted((corpus / folder).iterdir())]
    for path in (path for path in paths if path.stat().st_size < 40_000):
        f = lmn.load(path)
        if f.outputs:
            X, y = lmn.sample(f, 600)
            g = lmn.parse(f.to_circ())
            assert (g.inputs, g.outputs) == (f.inputs, f.outputs), path
            assert np.array_equal(g.evaluate(X), y), path


def test_corpus_pairs_agree_where_they_are_equivalent(corpus):
    rows = csv.reader((corpus / "PAIRS.tsv").read_text().splitlines(), delimiter="\t")
    pairs = [row for row in rows if row[0].endswith(".bench") and row[1].endswith(".bench")]
    assert pairs
    for first, second, verdict in pairs:
        X, y = lmn.sample(lmn.load(corpus / first), 50_000)
        assert np.array_equal(lmn.load(corpus / second).evaluate(X), y) == (verdict == "are equivalent"), second


def test_corpus_tables_equal_their_netlists(corpus):
    paths = sorted((corpus / "truth").glob("*.aig"))
    assert paths
    for path in paths:
        published = [[int(bit) for bit in reversed(line)] for line in path.with_suffix(".truth").read_text().split()]
        assert list(columns(lmn.load(path)).values()) == published, path


def test_corpus_voter_is_majority(corpus):
    X, y = lmn.sample(lmn.load(corpus / "aiger" / "voter.aig"), 3000)
    assert np.array_equal(y, X.sum(axis=1) > 500)


def test_corpus_malformed_files(corpus):
    for name, message in [("c7552_typo", "found 'i'"), ("s208.1", "found '<!DOCTYPE")]:
        with pytest.raises(lmn.ReadError, match=message):
            lmn.load(corpus / "malformed" / f"{name}.bench")
    assert len(lmn.load(corpus / "malformed" / "s400.bench").outputs) == 27  # no output reads its undriven signal
