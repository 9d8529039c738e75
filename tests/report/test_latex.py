"""TikZ and LaTeX tables, and that names stay text in them."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from commands import run

import lmn_dsl as lmn
from lmn_dsl.base.latex import latex_text
from lmn_dsl.cli import main

NAMES = [r"\input{x}", "50% & $5 #1", "}a_b^c~", "[<i>]", "é ß α 中", "^^M--*"]
needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex with TikZ, and pdftotext"
)


def oddly_named():
    x = lmn.inputs(NAMES)
    return lmn.build(x[0] & ~x[1] | x[2] & x[3] | x[4] & ~x[5], x)


def compiled(folder, name):
    """The text of each page."""
    done = subprocess.run(["pdflatex", "-halt-on-error", "-no-shell-escape", name], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]
    pdf = (folder / name).with_suffix(".pdf")
    return subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout.split("\f")[:-1]


def test_text_is_escaped():
    assert latex_text("a_1 & 50% -- é 中") == r"a\_1 \& 50\% -{}- \'{e} \ensuremath{<}U+4E2D\ensuremath{>}"


def test_names_stay_text_in_svg():
    svg = ElementTree.fromstring(lmn.draw(lmn.canonical_tree(oddly_named())).svg())
    assert {each.text for each in svg.iter("{http://www.w3.org/2000/svg}text")} >= set(NAMES)


def test_a_command_prints_its_tables_as_latex(examples):
    text = run("threshold", examples / "majority.circ", "--set", "n=3", "-q", "1/4", "--rational", "--latex").stdout
    assert "q & Pr[true] & slope \\\\\n\\hline\n0.25 & 5/32 & 9/8 \\\\" in text
    assert all(line.startswith(("%", "\\")) or line.endswith("\\\\") for line in text.splitlines() if line)


@pytest.mark.parametrize(
    ("options", "message"), [(["--latex", "--json"], "exclude each other"), (["--plot", "f.tex"], "as PDF")]
)
def test_what_cannot_be_latex_is_refused(options, message, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["threshold", str(examples / "and.circ"), *options])
    assert (result.exit_code != 0, message in result.stderr, list(tmp_path.iterdir())) == (True, True, [])


def test_tables_from_python():
    f = lmn.parse("input a, b  output f = a & b")
    assert "0 & 1/4 \\\\\n1 & 1/2 \\\\\n2 & 1/4 \\\\" in lmn.latex_tables(lmn.spectrum(f), rational=True)
    assert "n & gap \\\\\n\\hline\n3 &  \\\\\n5 & 0.5 \\\\" in lmn.latex_tables([{"n": 3}, {"n": 5, "gap": 0.5}])
    with pytest.raises(lmn.ArgumentError, match="has no table"):
        lmn.latex_tables(f)


@pytest.mark.slow
@needs_tex
def test_tikz_compiles_as_it_is(examples, tmp_path):
    run("restrict", examples / "dnf.circ", "--pattern", "1**0***1**", "--canonical", "--plot", tmp_path / "tree.tex")
    (page,) = compiled(tmp_path, "tree.tex")
    assert ("alarm" in page, page.count("T5")) == (True, 6)


@pytest.mark.slow
@needs_tex
def test_a_paper_inputs_pictures_and_tables(examples, tmp_path):
    f = oddly_named()
    results = [lmn.analyze(f, only="spectrum"), lmn.spectrum(f).influences, lmn.switching(f, p=0.2), lmn.complexity(f)]
    pieces = [
        lmn.draw(f, "1*0***").tikz(),
        lmn.draw(lmn.parse("input x[6]  output f = sum(x) >= 3").to_dnf(), "1*0***").tikz(),
        run(
            "analyze", examples / "adder.circ", "--only", "structure", "--plot", tmp_path / "adder.tex", "--latex"
        ).stdout,
        (tmp_path / "adder.tex").read_text(encoding="utf-8"),
        *map(lmn.latex_tables, results),
    ]
    for number, piece in enumerate(pieces):
        (tmp_path / f"piece{number}.tex").write_text(piece, encoding="utf-8")
    body = "".join(f"\\input{{piece{number}}}\\newpage\n" for number in range(len(pieces)))
    paper = rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{body} Last words\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper)
    pages = compiled(tmp_path, "paper.tex")
    assert "Last words" in pages[-1]
    for page in (pages[0], pages[5]):
        assert all(name in page for name in (r"\input{x}", "50% & $5 #1", "<U+4E2D>"))
