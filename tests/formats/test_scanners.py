"""The compiled readers, on what their loops could get wrong. `make sanitize` runs these under the sanitizers."""

import itertools
import random
import re

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.engine import with_line_feeds

SAMPLES = {
    "bench-abc": (
        "INPUT(a)\ninput ( é ) # note\nOUTPUT(f)\nf = NAND(h, k, q)\nk = MUX(a, m, gnd)\nm = LUT 0x1 ( é )\n"
        "q = DFFRSE(w, gnd, gnd, gnd, gnd)\nh = vdd\nw = LUT 0x1234567890abcdef0011223344556677 (a,é,m,h,k,q,f)\n"
    ),
    "blif": (
        ".model top\n.inputs a \\\n b\n.outputs f\n.latch f q 0\n.subckt part x=a s=t\n.conn b u\n"
        ".names t u q $true f # note\n1-1- 1\n0 1 - 1 1\n.end\n"
        ".model part\n.inputs x\n.outputs s\n.NAMES x k s\n11 0\n.names k\n1\n.end\n"
    ),
    "aag": "aag 9000000000 1 1 1 2 0 0 1\r\n2\r\n4000 66 0\r\n8000000001\r\n1\r\n3\r\n8000000000 2 66\r\n66 3 4001\r\n",
    "aig": "aig 6 2 1 2 3\n12 1\n10\n9\n\x04\x02\x01\x04\x02\x03i0 x\no1 y\n",
    "cnf": "c note\np cnf 4 5\n1 -2 0 3 0\nc note\n+4\n -1 2 0# note\nx1 2 -3 0\nx 0\n%\n0\n",
    "pla": ".i 3\n.o 2\n1-0 11\n--- 01\n-1- 1-\n000 00\n.e\n",
}


def mutated(text, rng):
    pieces = re.split(r"(\w+)", text)
    pieces[rng.randrange(len(pieces))] = rng.choice([*pieces, "\\", "\r", "\u2028", "\U0001f600", "9" * 19])
    return "".join(pieces)


@pytest.mark.parametrize("format", SAMPLES)
def test_cut_and_mutated_files_give_a_circuit_or_a_located_error(format):
    clean = SAMPLES[format]
    lmn.parse(clean, format)
    rng = random.Random(0)
    for text in [*(clean[:end] for end in range(len(clean))), *(mutated(clean, rng) for _ in range(250))]:
        try:
            f = lmn.parse(text, format)
        except lmn.LmnError as error:
            assert re.match(r"<text>:(\d| byte \d| .* past the limit)", str(error))
        else:
            if f.outputs and len(f.inputs) < 12:
                f = f[f.outputs]  # without any that nothing drives
                assert f.evaluate(np.zeros((1, len(f.inputs)), np.uint8)).size == len(f.outputs)


@pytest.mark.parametrize("separator", ",; ")
def test_cut_and_mutated_tables_give_examples_or_a_located_error(tmp_path, separator):
    rng = random.Random(0)
    rows = [[f"x{at}" for at in range(40)], *(rng.choices("01", k=40) for _ in range(3))]  # wide enough for blocks
    rows.append(['"1"', "1.0", "FALSE", *rows[-1][3:]])
    clean = "\r\n".join(map(separator.join, rows)).encode()
    path = tmp_path / "t.csv"
    for _ in range(300):
        content = bytearray(clean)
        at = rng.randrange(len(clean))
        content[at : at + rng.choice([0, 1, 2, 999])] = rng.choices(b'01-,; "#\r\n\0\xff', k=rng.randint(0, 2))
        path.write_bytes(content)
        try:
            examples = lmn.load_examples(path)
        except lmn.ReadError as error:
            assert re.search(r"t\.csv(:\d|: there are no examples)", str(error))
        else:
            assert examples.rows.max(initial=0) <= 1
            assert len(examples) <= len(content.splitlines())


@pytest.mark.parametrize("stem", ["n", "é", "线", "\U0001f600"])
@pytest.mark.parametrize("format", ["bench", "blif"])
def test_a_long_chain_in_any_order_and_alphabet_is_a_parity(format, stem):
    length = 3000
    gate = "{2} = XOR({0}, {1})" if format == "bench" else ".names {0} {1} {2}\n01 1\n10 1"
    lines = [gate.format(f"{stem}{at}", f"x{at % 7}", f"{stem}{at + 1}") for at in range(length)]
    random.Random(0).shuffle(lines)
    inputs = [f"{stem}0", *(f"x{at}" for at in range(7))]
    if format == "bench":
        ports = [*(f"INPUT({name})" for name in inputs), f"OUTPUT({stem}{length})"]
    else:
        ports = [f".inputs {' '.join(inputs)}", f".outputs {stem}{length}"]
    f = lmn.parse("\n".join([*ports, *lines]), format)
    # x0 to x3 are read 429 times, and the others 428 times.
    assert list(f.truth_table()) == [(row & 0b11111).bit_count() % 2 == 1 for row in range(256)]


@pytest.mark.parametrize("inputs", range(2, 11))
def test_a_lookup_table_of_any_width_has_its_own_values(inputs):
    table = random.Random(inputs).getrandbits(1 << inputs)
    names = [f"x{at}" for at in range(inputs)]
    text = "".join(f"INPUT({name})\n" for name in names) + f"OUTPUT(f)\nf = LUT {table:#x} ({', '.join(names)})"
    assert list(lmn.parse(text, "bench").truth_table()) == [table >> row & 1 == 1 for row in range(1 << inputs)]


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("bench", "INPUT(é)\nf = FOO(é)\né = NOT(b)\n???", "2:5: unknown gate"),
        ("bench", "OUTPUT(线)\n线 = AND(a, b) c\nf = FOO(a)", "2:15: found 'c'"),
        ("aag", "aag 4 3 0 0 0\n2\n2\n99\n", "3: literal 2 is defined twice"),
        ("aag", "aag 4 3 0 0 0\n2\n99\n2\n", "3: literal 99 is past 9"),
        ("aag", "aag 4 3 0 0 0\n3\nx\n99\n", "2: literal 3 cannot be defined"),
        ("cnf", "p cnf 2 2\n1 0\n7 two 0\n", "3:3: found 'two'"),
    ],
)
def test_of_several_faults_the_first_is_told(format, text, message):
    with pytest.raises(lmn.ReadError, match=f"<text>:{message}"):
        lmn.parse(text, format)


def test_every_mix_of_line_ends_becomes_line_feeds():
    for length in range(7):
        for text in map(bytes, itertools.product(b"\r\n1", repeat=length)):
            assert with_line_feeds(text) == re.sub(rb"\r\n?", b"\n", text)
