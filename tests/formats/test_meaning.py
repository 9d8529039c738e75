"""A netlist means what its author meant, or is refused by name."""

import itertools
import subprocess

import numpy as np
import pytest
from commands import run
from conftest import program
from naive import all_rows

import lmn_dsl as lmn
from lmn_dsl.formats.cubes import EITHER, overlapping_pair

A, B, C = all_rows(3).T.astype(bool)
MODELS = {
    "half": ".model half\n.inputs p q\n.outputs r\n.names p q r\n10 1\n.end\n",
    "pair": ".model pair\n.inputs a b c\n.outputs y\n.subckt half p=a q=b r=t\n.subckt half p=c q=t r=y\n.end\n",
    "box": ".model box\n.inputs i\n.outputs o\n.blackbox\n.end\n",
}
SPARE = ".model spare\n.inputs u\n.outputs v\n.names u v\n0 1\n.end\n"
PORTS = "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\n"
MUX = PORTS + "y = mux(a, b, c)\n"


def values(f):
    return np.asarray(f.truth_table()).tolist()


def abc(script, folder):
    subprocess.run([program("berkeley-abc"), "-c", script], cwd=folder, capture_output=True, check=True)


@pytest.mark.parametrize("order", list(itertools.permutations(MODELS)))
def test_the_top_model_is_the_one_that_nothing_instantiates(order):
    f = lmn.parse("".join(MODELS[name] for name in order), "blif")
    assert values(f) == (C & ~(A & ~B)).tolist()
    assert f.notes == ("the top model is 'pair', which no other model instantiates",)


def test_among_several_top_models_only_the_files_first_is_taken():
    f = lmn.parse(MODELS["pair"] + SPARE + MODELS["half"], "blif")
    assert f.notes == ("the top model is 'pair', the first in the file; these were not used: spare",)
    with pytest.raises(lmn.ReadError, match="could be 'spare' or pair"):
        lmn.parse(MODELS["half"] + SPARE + MODELS["pair"], "blif")


def test_the_report_names_the_top_model(tmp_path):
    (tmp_path / "f.blif").write_text(MODELS["half"] + MODELS["pair"])
    assert "top model is 'pair'" in run("analyze", tmp_path / "f.blif", "--only", "spectrum").stdout


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("bench", PORTS + "y = NXOR(a, b, c)", ~(A ^ B ^ C)),
        ("bench", PORTS + "y = INV(b)", ~B),
        ("bench-abc", MUX, np.where(A, B, C)),
        ("bench-locking", MUX, np.where(A, C, B)),
        ("pla", ".i 3\n.o 1\n.type esop\n-1- 1\n-10 1\n0-- 1\n111 0\n", B ^ (B & ~C) ^ ~A),
        ("pla", ".i 3\n.o 1\n.type fr\n1-1 1\n0-- 0\n-10 0\n", A & C),
        ("dnf", "p dnf 3 2\n1 -3 0\n2 0\n", A & ~C | B),
        ("cnf", "p dnf 3 0\n", A & ~A),
        ("hex", "E8", A & B | A & C | B & C),
        ("hex", "01", ~A & ~B & ~C),
        ("hex", "0x01", ~A & ~B & ~C),
    ],
)
def test_gates_and_forms(format, text, expected):
    assert values(lmn.parse(text, format)) == expected.tolist()


@pytest.mark.parametrize("latch", ["DFF0(d)", "DFF1(d)", "DFFRSE( d, gnd, gnd, gnd, gnd )"])
def test_abcs_latches(latch):
    f = lmn.parse(f"INPUT(a)\nOUTPUT(q)\nq = {latch}\nd = NOR(a, q)", "bench")
    assert f.inputs == ("a", "q")
    assert values(f["q_next"]) == [True, False, False, False]


@pytest.mark.parametrize("names", [".ilb a b\n c\n.ob f\ng\n", ".ilb a \\\n b c\n.ob\nf g\n"])
def test_a_plas_names_may_wrap(names):
    f = lmn.parse(f".i 3\n.o 2\n{names}1-0 01\n", "pla")
    assert f.inputs + f.outputs == ("a", "b", "c", "f", "g")
    assert values(f["g"]) == (A & ~C).tolist()


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("bench", MUX, "--format bench-abc .* s \\? a : b.* --format bench-locking .* s \\? b : a"),
        ("bench-abc", PORTS + "y = MUX(a, b)", "MUX takes three operands"),
        ("bench", PORTS + "y = DFFRSE(a, b, gnd, gnd, gnd)", "last four operands are gnd"),
        ("truth", "8E", "--format hex"),
        ("hex", "8G", "not a hex digit"),
        ("blif", ".model m\n.inputs d e\n.outputs q\n.subckt $_DFFE_PP_ D=d E=e Q=q\n.end", "dffunmap"),
        ("pla", ".i 2\n.o 2\n.type fr\n-1 11\n00 00\n1- 10\n", "6:1: .* line 4 .* off-set of 'y\\[1\\]'"),
        ("pla", ".i 2\n.o 3\n.ob f\n1x 100\n", "not 'x'"),
        ("cnf", "p wcnf 2 1 9\n9 1 2 0\n", "MaxSAT"),
        ("cnf", "p cnf 2 1\na 1 0\n1 2 0\n", "QDIMACS"),
        ("cnf", "p cnf 2 1\nwhy 1 0\n1 2 0\n", "found 'why'"),
    ],
)
def test_what_is_ambiguous_or_no_function_is_refused(format, text, message):
    with pytest.raises(lmn.ReadError, match=message):
        lmn.parse(text, format)


@pytest.mark.parametrize(
    ("format", "plain", "marked", "note"),
    [
        ("blif", SPARE, SPARE.removesuffix(".end\n"), "without .end"),
        ("cnf", "c shown\np cnf 2 1\n1 2 0", "p cnf 2 1\n1 2 0\nc p show 1 0", "projects"),
        ("cnf", "c index 1\np cnf 2 1\n1 2 0", "c ind 1 0\nc ind 2 0\np cnf 2 1\n1 2 0", "projects"),
        ("cnf", "c weights vary\np cnf 1 1\n1 0", "p cnf 1 1\nc p weight -1 0.2 0\n1 0", "weights"),
        ("pla", ".i 1\n.o 2\n#.phase 11\n1 11", ".i 1\n.o 2\n#.phase 10\n1 11", "complement of y[1];"),
        ("pla", ".i 1\n.o 1\n1 1", ".i 1\n.o 1\n# .type esop\n1 1", "read as type fd"),
        ("truth", "0x1", "0001", "it has 4 inputs and needs --format hex"),
    ],
)
def test_what_could_change_the_meaning_gets_a_note(format, plain, marked, note):
    f, g = lmn.parse(plain, format), lmn.parse(marked, format)
    assert g.to_circ() == f.to_circ()
    assert f.notes == ()
    assert [note in each for each in g.notes] == [True]


def test_abc_means_what_our_options_say(tmp_path):
    (tmp_path / "mux.bench").write_text(MUX.replace("mux", "MUX"))
    abc("read mux.bench; strash; write_blif mux.blif", tmp_path)
    expected = values(lmn.load(tmp_path / "mux.bench", format="bench-abc"))
    assert values(lmn.load(tmp_path / "mux.blif")) == expected
    abc("read_truth 1E80; write_blif table.blif", tmp_path)
    assert values(lmn.load(tmp_path / "table.blif")) == values(lmn.parse("1E80", "hex"))


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("f.circ", '<?xml version="1.0"?>\n<project source="3.8.0" version="1.0">\n</project>', "a Logisim project"),
        ("f.blif", '<?xml version="1.0"?>\n<svg/>', "an XML document"),
        ("f.json", '{\n  "creator": "Yosys 0.23"}', "Yosys's JSON"),
        ("f.aig", "version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        ("f.dot", "digraph circuit {\n}", "a Graphviz drawing"),
        ("f.txt", SPARE, "BLIF; read it with --format blif"),
        ("f.blif", MUX, "an ISCAS netlist"),
        ("f.esop", ".i 1\n.o 1\n.type esop\n1 1\n", "a PLA"),
        ("f.bench", "c sat\np cnf 1 1\n1 0\n", "DIMACS"),
        ("f", "aig 3 2 0 1 1\n6\n\x02\x02", "AIGER"),
        ("f.txt", "module f(input a, output y);\nendmodule", "Verilog"),
    ],
)
def test_a_file_of_another_kind_is_called_what_it_is(tmp_path, name, content, kind):
    (tmp_path / name).write_text(content)
    with pytest.raises(lmn.ReadError, match=f"{name}: this is {kind}"):
        lmn.load(tmp_path / name)


@pytest.mark.parametrize("format", [None, "aig", "pla"])
def test_a_saved_hypothesis_is_pointed_to_predict(tmp_path, format):
    lmn.learn(all_rows(3), A & B).save(tmp_path / "h.json")
    with pytest.raises(lmn.ReadError, match=r"a saved hypothesis.*lmndsl predict"):
        lmn.load(tmp_path / "h.json", format)


def test_both_files_of_a_comparison_take_a_format(tmp_path):
    path = tmp_path / "mux.bench"
    path.write_text(MUX)
    command = ("compare", path, path, "--format", "bench-abc")
    assert "--format-other bench-abc" in run(*command, status=1).stderr
    assert "0.5" in run(*command, "--format-other", "bench-locking").stdout


def test_overlapping_cubes_against_all_pairs():
    rng = np.random.default_rng(0)
    outcomes = set()
    for _ in range(300):
        free = rng.choice([0, 0.1, 0.5])
        cubes = rng.choice(3, (22, rng.integers(13)), p=[(1 - free) / 2, (1 - free) / 2, free]).astype(np.uint8)
        first, second = np.split(np.arange(22), [rng.integers(23)])
        left, right = cubes[:, None], cubes[None, :]
        overlaps = ((left == right) | (left == EITHER) | (right == EITHER)).all(axis=2)
        pair = overlapping_pair(cubes, first, second)
        assert (pair is not None) == overlaps[np.ix_(first, second)].any()
        if pair:
            assert overlaps[pair]
            assert min(pair) in first
            assert max(pair) in second
        outcomes.add(pair is None)
    assert outcomes == {True, False}


BLIF_PORTS = ".model m\n.inputs a b c\n.outputs y\n"
BLIF_GATE = ".model g\n.inputs p q\n.outputs r\n.names p q r\n10 1\n.end\n"


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("blif", BLIF_PORTS + ".names a b y\n10 1\n.names b a y\n01 1\n.end"),
        ("blif", BLIF_PORTS + ".subckt g p=a q=b r=y\n" * 2 + ".end\n" + BLIF_GATE),
        ("bench", PORTS + "INPUT(a)\nn = NOT(b)\ny = AND(a, n)\nn = INV(b)\ny = and(n, a)"),
    ],
)
def test_a_definition_may_be_repeated(format, text):
    assert values(lmn.parse(text, format)) == (A & ~B).tolist()


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("blif", BLIF_PORTS + ".names a b y\n10 1\n.names b a y\n10 1\n.end"),
        ("blif", BLIF_PORTS + ".names a y\n1 1\n.names a y\n1 0\n.names a y\n1 1\n.end"),
        ("bench", PORTS + "y = AND(a, b)\ny = NAND(a, b)"),
        ("bench", PORTS + "y = DFF(a)\ny = DFF(b)"),
        ("bench-abc", PORTS + "y = MUX(a, b, c)\ny = MUX(a, c, b)"),
    ],
)
def test_two_definitions_that_differ_are_refused(format, text):
    with pytest.raises(lmn.ReadError, match="'y' is defined twice"):
        lmn.parse(text, format)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("blif", ".inputs a b c\n.outputs idle y\n.names a b y\n10 1\n.end"),
        ("bench", "OUTPUT(idle)\n" + PORTS + "idle = OR(t, y)\nt = NOT(open)\nn = NOT(b)\ny = AND(a, n)"),
        ("aag", "aag 5 3 0 2 1\n2\n4\n6\n11\n8\n8 2 5\no0 idle\no1 y\n"),
    ],
)
def test_an_undriven_output_matters_only_where_it_is_asked_for(tmp_path, format, text):
    f = lmn.parse(text, format)
    assert values(f["y"]) == (A & ~B).tolist()
    assert "idle" in f.notes[-1]
    uses = [
        lambda: f["idle"],
        f.truth_tables,
        lambda: f.evaluate([[0, 0, 0]]),
        lambda: lmn.spectrum(f),
        lambda: lmn.spectrum(~f.cone()),
        lambda: lmn.spectrum(f.restrict("0**")),
        lambda: lmn.save(f, tmp_path / "f.blif"),
    ]
    for use in uses:
        with pytest.raises(lmn.ReadError, match=r"nothing drives .* 'idle' has no value"):
            use()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cells.txt", "# a model\nTargets, Factors\nu, v & !u\nv, 1\n", "BoolNet's format, which is not read"),
        ("f.smt2", "(declare-const p Bool)\n(assert p)\n", "the format '.smt2' is not read"),
        ("f.eqn", "INORDER = p q;\nOUTORDER = r;\nr = p * !q;\n", "the format '.eqn' is not read"),
        ("f.mine", "input p\noutput r = q\n", "unknown name 'q'"),
    ],
)
def test_a_format_that_is_not_read_is_called_so(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(lmn.ReadError, match=message):
        lmn.load(tmp_path / name)
    with pytest.raises(lmn.ReadError, match=message):
        lmn.parse(f'import "{name}" as g  input x[1]  output y = g(x)', folder=tmp_path)
