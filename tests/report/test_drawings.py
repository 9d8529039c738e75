"""Pictures of circuits and trees, read back from their marks and compared with the functions that they show."""

import itertools
import pickle
import random
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from commands import run

import lmn_dsl as lmn
from lmn_dsl.plots.drawings import layout_of
from lmn_dsl.plots.drawings.marks import Box, Label, Lines, Tagged, plain_marks

PATTERN = "1**0***1**"
AS_PYTHON = str.maketrans("¬∧∨⊕", "~&|^")
FORMULAS = {
    "tree": "input a, b, c  output f = if a then (if ~b then c else 0) else ~c",
    "forest": "input a, b, c  output f = if a then b else c  output g = if c then 1 else a",
    "row": "input a, b, c, d  g = a ^ b  output f = MAJ(g, c, ~d) | ~g & (if c then a else 1)  output h = ~g",
    "stacks": "input x[40]  output f = XOR(AND(x[4*i : 4*i + 4]) for i in range(10))",
    "rails": "input x[6]  output f = XOR(x[i] & ~x[j] for i in range(6) for j in range(6) if i != j)",
    "grid": "input x[6]  output f = AND(x[i] | ~x[j] for i in range(6) for j in range(i))",
    "packed": "input x[40]  output f = OR(x[2*i] & x[2*i + 1] for i in range(20))",
    "top": "input x[1400]  output f = XOR(x[2*i] & x[2*i + 1] for i in range(700))",
    "wires": "input a, b  output f = a  output g = ~b  output h = 1",
}


def nodes(picture):
    return [each for each in picture._marks if isinstance(each, Tagged)]


def boxes(picture):
    """The first mark of a node is its outline."""
    return [node.marks[0] for node in nodes(picture) if isinstance(node.marks[0], Box)]


def texts(picture):
    return [each.text for each in plain_marks(picture._marks) if isinstance(each, Label)]


def random_pattern(f, seed):
    return "".join(random.Random(seed).choices("01**", k=len(f.inputs)))


def read_off(picture, values):
    """Follows the dashed and the solid edges from the root, as a reader would."""
    at = {node.marks[0][:2]: node for node in nodes(picture) if isinstance(node.marks[0], Box)}
    lines = [each for each in picture._marks if isinstance(each, Lines)]
    edges = {(start, not each.is_dashed): end for each in lines for start, end in each.pieces}
    place = min(at, key=lambda point: point[1])
    for definition in filter(re.compile(r"g\d+ = ").match, texts(picture)):
        exec(definition.translate(AS_PYTHON), values)
    while (place, False) in edges:
        place = edges[place, bool(eval(at[place].marks[1].text.translate(AS_PYTHON), values) & 1)]
    return int(at[place].marks[1].text)


@pytest.mark.parametrize("how", ["written", "negated", "optimal", "canonical", "learned", "compound"])
def test_a_tree_reads_as_its_function(how, examples):
    dnf = lmn.load(examples / "dnf.circ")
    tree = {
        "written": lambda: lmn.parse(FORMULAS["tree"]),
        "negated": lambda: ~lmn.parse(FORMULAS["tree"]),
        "optimal": lambda: lmn.optimal_tree(dnf.restrict(PATTERN)),
        "canonical": lambda: lmn.canonical_tree(dnf, PATTERN),
        "learned": lambda: lmn.learn(*lmn.sample(dnf, 400), method="tree", inputs=dnf.inputs).circuit(),
        "compound": lambda: lmn.parse("input a, b, c  output f = if ~(a ^ b) then c else ~(a & ~(b | c))"),
    }[how]()
    picture = lmn.draw(tree)
    assert " tree " in picture.title
    rows = np.random.default_rng(0).integers(0, 2, (40, len(tree.inputs)))
    found = [read_off(picture, dict(zip(tree.inputs, row, strict=True))) for row in rows.tolist()]
    assert found == tree.evaluate(rows).ravel().tolist()


def test_the_stages_of_a_canonical_tree(examples):
    dnf = lmn.load(examples / "dnf.circ")
    picture = lmn.draw(pickle.loads(pickle.dumps(lmn.canonical_tree(dnf, PATTERN))))
    stages = [node.data["term"] for node in nodes(picture) if "term" in node.data]
    assert sorted(stages) == [1, 3, 5, 5, 5, 5, 5, 6, 6, 6, 6, 7]
    assert {"T1 = a ∧ b ∧ ¬c", "T7 = ¬i ∧ ¬j"} <= set(texts(picture))
    assert "C1 = ¬a ∨ ¬b ∨ c" in texts(lmn.draw(lmn.canonical_tree(~dnf, PATTERN)))


def test_a_restriction_shows_which_terms_died(examples):
    picture = lmn.draw(lmn.load(examples / "dnf.circ"), PATTERN)
    gates = {node.marks[-1].text: node.data for node in nodes(picture) if "gate" in node.data}
    assert {name: data["value"] for name, data in gates.items() if data["state"] == "dead"} == {"T2": 0, "T4": 0}


@pytest.mark.parametrize("name", ["grid", "packed"])
def test_the_rows_of_a_grid_have_their_values(name):
    f = lmn.parse(FORMULAS[name])
    is_cnf = name == "grid"
    terms = (
        [{i: 0, j: 1} for i in range(6) for j in range(i)] if is_cnf else [{i: 1, i + 1: 1} for i in range(0, 40, 2)]
    )
    for seed in range(10):
        pattern = random_pattern(f, seed)
        rows = [node.data for node in nodes(lmn.draw(f, pattern)) if "term" in node.data]
        for term, row in zip(terms, rows, strict=True):
            is_killed = any(pattern[at] == str(1 - bit) for at, bit in term.items())
            is_met = all(pattern[at] == str(bit) for at, bit in term.items())
            assert row.get("value") == (is_cnf if is_killed else 1 - is_cnf if is_met else None)
            if not is_met and f.restrict(pattern).size:
                assert (row["state"] == "dead") == is_killed


def test_what_is_settled_is_constant_and_what_is_faded_does_not_matter():
    wires = "g = a ^ b  h = MAJ(g, c, ~d)  k = if c then a else e  m = g & k  output f = h | m"
    f = lmn.parse(f"input a, b, c, d, e  {wires}  output g, h, k, m")
    layout = layout_of(f["f"])
    names = {literal >> 1: name for name, literal in f.network.outputs.items()}
    rows = np.array(list(itertools.product((0, 1), repeat=5)))
    values = dict(zip(f.outputs, f.evaluate(rows).T, strict=True))
    for pattern in map("".join, itertools.product("01*", repeat=5)):
        agrees = np.all(
            [(rows[:, at] == int(bit)) if bit != "*" else rows[:, at] < 2 for at, bit in enumerate(pattern)], 0
        )
        drawn = [node.data for node in nodes(layout.picture(pattern))]
        for data in drawn:
            if "gate" in data and ("value" in data or "*" not in pattern):
                assert set(values[names[data["gate"]]][agrees]) == {data["value"]}
        live = {data["input"] for data in drawn if "input" in data and data["state"] == "live"}
        for at in {at for at in range(5) if pattern[at] == "*"} - live:
            assert np.array_equal(*(values["f"][agrees & (rows[:, at] == bit)] for bit in (0, 1)))


@pytest.mark.parametrize("name", FORMULAS)
def test_nothing_moves_and_nothing_overlaps(name):
    f = lmn.parse(FORMULAS[name])
    layout = layout_of(f)
    assert layout.is_whole == (name != "top")
    before = layout.picture()
    for seed in range(3):
        after = layout.picture(random_pattern(f, seed))
        assert (after.width, after.height) == (before.width, before.height)
        assert [box[:4] for box in boxes(after)] == [box[:4] for box in boxes(before)]
    for box in boxes(before):
        assert box.width / 2 <= box.x <= before.width - box.width / 2
        assert box.height / 2 <= box.y <= before.height - box.height / 2
    for one, other in itertools.combinations(boxes(before), 2):
        assert (
            2 * abs(one.x - other.x) >= one.width + other.width or 2 * abs(one.y - other.y) >= one.height + other.height
        )
    tagged = {
        int(each.get("data-input")): each.get("data-name")
        for each in ElementTree.fromstring(before.svg()).findall("*[@data-input]")
    }
    assert tagged == dict(enumerate(f.inputs[: 8 if name == "top" else None]))


def test_every_gate_of_the_parity_circuit_is_drawn(examples):
    f = lmn.load(examples / "parity_depth3.circ")
    heights = [node.marks[0].y for node in nodes(lmn.draw(f)) if "gate" in node.data]
    assert np.unique(heights, return_counts=True)[1].tolist() == [1, 8, 64]


def test_a_folded_tree_counts_all_its_leaves(examples):
    tree = lmn.optimal_tree(lmn.load(examples / "tribes.circ"))
    ends = [node for node in nodes(lmn.draw(tree)) if "input" not in node.data]
    leaves = sum(1 if isinstance(node.marks[0], Box) else int(node.marks[1].text) for node in ends)
    assert (len(ends), leaves) == (48, tree.structure.circuit_class.tree.leaves)


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ([], "DNF of 7 terms and width 3"),
        (["--canonical"], f"Canonical tree of depth 7 under {PATTERN}"),
        (["--tree"], "Decision tree of depth"),
        (["--switch"], "of"),
    ],
)
def test_restrict_draws_what_it_prints(options, title, examples, tmp_path):
    arguments = ["restrict", examples / "dnf.circ", "--pattern", PATTERN, *options]
    printed = run(*arguments, "--plot", tmp_path / "f.svg").stdout
    assert printed == run(*arguments).stdout
    svg = ElementTree.parse(tmp_path / "f.svg").getroot()
    assert title in svg.get("aria-label")
    live = {each.get("data-name") for each in svg.findall("*[@data-input][@data-state='live']")}
    assert live == set(lmn.parse(printed).structure.inputs)


def test_a_wrong_format_is_refused(tmp_path):
    with pytest.raises(lmn.ArgumentError, match="svg, pdf, png, tex"):
        lmn.draw(lmn.parse(FORMULAS["tree"])).save(tmp_path / "f.jpg")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_svg_and_tikz_need_no_matplotlib():
    probe = "import sys, lmn_dsl as lmn; p = lmn.draw(lmn.parse('input a, b output f = a & b'), '1*')"
    command = [sys.executable, "-c", f"{probe}; p.svg(); p.tikz(); print(*sys.modules)"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "lmn_dsl.plots.drawings" in modules
    assert not {"matplotlib", "networkx"} & set(modules)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdffonts"), reason="needs pdffonts, from Poppler")
@pytest.mark.parametrize("command", [["restrict", "--pattern", PATTERN, "--canonical"], ["threshold"]])
def test_a_pdf_embeds_truetype_fonts(command, examples, tmp_path):
    import matplotlib

    run(*command, examples / "dnf.circ", "--plot", tmp_path / "f.pdf")
    fonts = subprocess.run(["pdffonts", tmp_path / "f.pdf"], capture_output=True, text=True, check=True).stdout
    assert {bool(re.search(r"TrueType +\S+ +yes", line)) for line in fonts.splitlines()[2:]} == {True}
    assert matplotlib.rcParams["pdf.fonttype"] == 3
