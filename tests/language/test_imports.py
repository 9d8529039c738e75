import shutil
from pathlib import Path

import pytest
from naive import all_rows

import lmn_dsl as lmn

GADGETS = """
param width = 4
triples = combinations(range(width), 3)
def sorted4(v) = AND(v[i] <= v[i + 1] for i in range(width - 1))
def twice(g, v) = g(v) & g(~v)
def past_the_end(v) = v[width]
"""


@pytest.fixture
def write(tmp_path, examples):
    shutil.copy(examples / "tribes.circ", tmp_path)
    (tmp_path / "gadgets.circ").write_text(GADGETS)
    (tmp_path / "half.bench").write_text("INPUT(a)\nINPUT(b)\nOUTPUT(s)\nOUTPUT(c)\ns = XOR(a, b)\nc = AND(a, b)\n")

    def write(text, name="main.circ"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_programs_netlists_and_definitions(write):
    f = lmn.load(
        write("""
        import "tribes.circ"(width=2, count=n) as tribes
        import "half.bench" as half
        import "gadgets.circ" as gadgets
        param n = 3
        input x[6], y[2]
        output f = tribes(x) ^ half(y)[1] ^ gadgets.sorted4(x[:4])
        output g = gadgets.twice(OR, y) & (len(gadgets.triples) == 2 * tribes.width)
        """)
    )
    rows = all_rows(8).tolist()
    expected = [
        [bool((x[0] & x[1] | x[2] & x[3] | x[4] & x[5]) ^ x[6] & x[7] ^ (x[:4] == sorted(x[:4]))), x[6] != x[7]]
        for x in rows
    ]
    assert f.evaluate(rows).tolist() == expected
    assert lmn.parse(f.to_circ()).evaluate(rows).tolist() == expected


def test_a_circuit_applied_to_its_own_inputs_is_a_module(write):
    f = lmn.load(write('import "tribes.circ" as t input x[18][18] output f = t(t(row) for row in x)'))
    one = lmn.spectrum(lmn.load(write('import "tribes.circ" as t input x[18] output f = t(x)'))).probability_true.value
    spectrum = lmn.spectrum(f, exact=True)
    assert f.size == 19 * 7
    assert spectrum.probability_true.value == pytest.approx(1 - (1 - one**3) ** 6)


def test_a_path_starts_at_the_importing_file(write, monkeypatch, tmp_path):
    write('import "../gadgets.circ"(width=2) as g input v[2] output f = g.sorted4(v)', "lib/inner.circ")
    main = write('import "lib/inner.circ" as inner input x[2] output f = inner(x) & inner.g.sorted4(~x)')
    monkeypatch.chdir(tmp_path / "lib")
    assert list(lmn.load(main).truth_table()) == [True, False, False, True]
    assert list(lmn.parse(main.read_text(), folder="..").truth_table()) == [True, False, False, True]


def test_edges_are_spliced_in_the_order_in_which_they_were_declared(write):
    edges = "input e[i][j] for j in range(4) for i in range(j)"
    write(f"{edges} output f = e[1][2]", "edge.circ")
    f = lmn.load(write(f'import "edge.circ" as edge {edges} output f = edge(e)'))
    assert f.structure.inputs == ("e[1][2]",)


@pytest.mark.parametrize("name", ["table.csv", "table.txt"])
def test_a_truth_table(write, name):
    assert lmn.check(write("a,b,f\n0,0,0\n1,0,1\n0,1,0\n1,1,0\n", name)) == []
    f = lmn.load(write(f'import "{name}" as t input x[2] output f = t(reversed(x))'))
    assert list(f.truth_table()) == [False, False, True, False]


def test_folder_can_still_be_a_param():
    assert len(lmn.parse("param folder = 1 input x[folder] output x", folder=3).inputs) == 3


def test_a_file_that_many_paths_lead_to_is_built_once(write):
    write("input a output f = ~a", "0.circ")
    for level in range(1, 40):
        path = write(
            f'import "{level - 1}.circ" as p import "{level - 1}.circ" as q input a output f = ~q(a)', f"{level}.circ"
        )
    assert list(lmn.load(path).truth_table()) == [False, True]


def test_what_reading_an_import_changed_is_noted(write):
    write("INPUT(a)\nOUTPUT(y)\nq = DFF(y)\ny = AND(a, q)\n", "latch.bench")
    f = lmn.load(write('import "latch.bench" as latch input x[2] output f = latch(x)'))
    assert f.notes[0].startswith("in 'latch.bench', ")


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ('import @"absent.circ" as g', "does not exist"),
        ('import @"." as g', "not a regular file"),
        ('import @"a\\u0000" as g', "does not exist"),
        ('import "tribes.circ"(@widht=2) as g', "no parameter named 'widht'; did you mean 'width'"),
        ('import "tribes.circ"(width=@x[0]) as g', "a param must be a number"),
        ('import "half.bench"(@n=2) as g', "is a netlist, and has no params"),
        ('import "half.bench" as g y = @g(x)', r"one wire for each of its 2 inputs \(a, b\), but is given 4"),
        ('import "half.bench" as g y = @g.s', "is a netlist; call it"),
        ('import "half.bench" as g output y = @g', "the imported file 'g' where a wire should be"),
        ('import "gadgets.circ" as g y = @g(x)', "has no output; call one of its defs"),
        ('import "gadgets.circ" as g y = g.@sorted(x)', "does not define 'sorted'; did you mean 'sorted4'"),
        ('import "tribes.circ" as g y = g.@x', "is an input of .*tribes.circ"),
        ('import @"main.circ" as g', "these imports form a cycle: main.circ -> main.circ"),
    ],
)
def test_mistakes(write, marked, message):
    path = write("input x[4] output x\n" + marked.replace("@", ""))
    with pytest.raises(lmn.ReadError, match=message) as raised:
        lmn.load(path)
    assert str(raised.value).startswith(f"{path}:2:{marked.index('@') + 1}: ")


def places(diagnostic):
    return [(Path(span.file).name, span.line, span.text) for span in (diagnostic.span, *diagnostic.via)]


def test_a_cycle_is_shown(write):
    write('import "b.circ" as b', "a.circ")
    write('import "./a.circ" as a', "b.circ")
    (error,) = lmn.check(write('import "a.circ" as a'))
    assert error.message == "these imports form a cycle: a.circ -> b.circ -> a.circ"
    assert [file for file, _, _ in places(error)] == ["b.circ", "a.circ", "main.circ"]


def test_an_error_inside_an_import_gives_both_places(write):
    write("input a\noutput f = a & nope", "bad.circ")
    path = write(
        'import "bad.circ" as bad\nimport "gadgets.circ" as g\ninput x[4]\noutput f = bad(x[0])\ny = g.past_the_end(x)'
    )
    first, second = lmn.check(path)
    assert places(first) == [("bad.circ", 2, "nope"), ("main.circ", 1, '"bad.circ"')]
    assert places(second) == [("gadgets.circ", 6, "width"), ("main.circ", 5, "g.past_the_end(x)")]
    with pytest.raises(lmn.ReadError, match=r"(?s)bad.circ:2:16: unknown name.*main.circ:1:8: reached from here"):
        lmn.load(path)


def test_an_error_inside_a_netlist_gives_both_places(write):
    write("INPUT(a)\nOUTPUT(y)\ny = FOO(a)\n", "bad.bench")
    with pytest.raises(lmn.ReadError, match=r"main.circ:1:8: cannot import this file: .*bad.bench:3"):
        lmn.load(write('import "bad.bench" as bad'))


def test_a_decimal_param_is_not_taken_for_an_earlier_whole_one(write):
    write("param n = 1 input x[n] output f = OR(x)", "any.circ")
    imports = 'import "any.circ"(n=2) as whole import "any.circ"(n=2.0) as decimal'
    with pytest.raises(lmn.ReadError, match="size must be a whole number"):
        lmn.load(write(f"{imports} input x[2] output f = whole(x) & decimal(x)"))


LOOPS = {
    "backwards": ("v[i] for i in reversed(range(3))", "v[0] & ~v[2]"),
    "by columns": ("v[i][j] for j in range(3) for i in range(2)", "v[0][1] & ~v[1][0]"),
    "from one": ("v[i] for i in range(3, 0, -1)", "v[1] & ~v[3]"),
    "edges": ("v[i][j] for j in range(4) for i in range(j)", "v[0][3] & ~v[1][2]"),
}


@pytest.mark.parametrize(("inputs", "formula"), LOOPS.values(), ids=LOOPS)
@pytest.mark.parametrize("argument", ["v", "~~v", "same(v)"])
def test_the_same_loop_connects_like_to_like(write, inputs, formula, argument):
    program = f"input first  input {inputs}  input last[2]  output f = "
    inner = lmn.load(write(f"{program} first ^ {formula} | last[1]", "inner.circ"))
    outer = lmn.load(write(f'import "inner.circ" as inner  def same(w) = w  {program} inner(first, {argument}, last)'))
    assert list(outer.truth_table()) == list(inner.truth_table())


@pytest.mark.parametrize(
    ("inner", "outer", "call", "meant", "is_noted"),
    [
        ("u[i], v[i] for i in range(3)", "x[i], y[i] for i in range(3)", "x, y", "x[1] & ~y[0]", True),
        ("u[i], v[i] for i in range(3)", "x[3], y[3]", "x ^ y, y", "(x[1] ^ y[1]) & ~y[0]", True),
        ("u[i], v[i] for i in range(3)", "x[3], y[3]", "x, y[0], y[1:]", "x[1] & ~y[0]", True),
        ("u[i], v[i] for i in range(2)", "x[2], y[2]", "zip(x, y)", "x[1] & ~y[0]", False),
        ("u[i], v[i] for i in range(2)", "x[4]", "x", "x[2] & ~x[1]", False),
        ("u[i] for i in [2, 1, 0] input v[1]", "x[3], y", "reversed(x), y", "x[1] & ~y", True),
        ("u[i] for i in [1, 2, 0] input v[1]", "x[3], y", "x, y", "x[1] & ~y", True),
        ("u[i] for i in [1, 2, 0] input v[1]", "x[3], y", "x[0], x[1], x[2], y", "x[0] & ~y", False),
        ("u[i] for i in [3, 1] input v[1]", "x[i] for i in [1, 3] input y", "x, y", "x[1] & ~y", True),
        ('"u[1]", "u[0]", v[1]', "x[2], y", "x, y", "x[0] & ~y", False),
    ],
)
def test_a_list_with_a_familys_indices_goes_by_index_and_all_else_in_order(write, inner, outer, call, meant, is_noted):
    write(f"input {inner}  output f = u[1] & ~v[0]", "inner.circ")
    f = lmn.load(write(f'import "inner.circ" as inner  input {outer}  output f = inner({call}) == ({meant})'))
    assert all(f.truth_table())
    assert ["by index" in note for note in f.notes] == [True] * is_noted


@pytest.mark.parametrize("loop", ["range(3)", "reversed(range(3))", "range(1, 4)", "range(3, 0, -1)", "[4, 1, 9]"])
def test_the_lowest_index_is_a_words_lowest_bit(loop):
    text = f"input v[i] for i in {loop}  output f = bits(number(v), 3)[0] == v[min({loop})]"
    assert all(lmn.parse(text).truth_table())
