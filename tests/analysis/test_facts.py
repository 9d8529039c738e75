"""A fact is declared once, and reports only render."""

import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from commands import run

import lmn_dsl as lmn
from lmn_dsl.analysis import illustrations, output_analysis
from lmn_dsl.analysis.facts.fact import Column, Fact, Row
from lmn_dsl.analysis.facts.sections import SECTIONS
from lmn_dsl.fourier.choice import SpectrumChooser
from lmn_dsl.report.json_report import analysis_json
from lmn_dsl.report.text_report import print_analysis

HALF_ADDER = "input a, b output total = a ^ b output carry = a & b"


def text_of(analysis, full=False):
    stream = io.StringIO()
    print_analysis(analysis, "title", stream, full=full)
    return stream.getvalue()


def test_one_declaration_reaches_every_report(monkeypatch):
    structure, *others = SECTIONS
    added = Fact("pins", lambda each: 1000 + each.size, Row("pins"), brief=Row("pins"), column=Column("pins"))
    monkeypatch.setattr(output_analysis, "SECTIONS", (replace(structure, facts=(*structure.facts, added)), *others))
    f = lmn.parse(HALF_ADDER)
    one = lmn.analyze(f["carry"], only="structure")
    reports = [
        text_of(one),
        text_of(one, full=True),
        text_of(lmn.analyze(f, only="structure")),
        json.dumps(analysis_json(one)),
        lmn.html_report(f["carry"], one),
        one._repr_html_(),
    ]
    for report in reports:
        assert "pins" in report
        assert "1001" in report


def test_keys_do_not_collide():
    keys = [fact.key for section in SECTIONS if not section.is_nested for fact in section.facts]
    assert len(keys) == len(set(keys))


def count_calls(monkeypatch, owner, name):
    calls = []
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **options: calls.append(args) or original(*args, **options))
    return calls


@pytest.mark.slow
def test_a_page_and_a_plot_compute_nothing_twice(monkeypatch, examples, tmp_path):
    spectra = count_calls(monkeypatch, SpectrumChooser, "best")
    curves = count_calls(monkeypatch, illustrations, "learning_curve")
    arguments = "analyze", examples / "majority.circ", "--set", "n=3", "--only"
    run(*arguments, "spectrum", "--html", tmp_path / "f.html", "--plot", tmp_path / "f.svg")
    assert len(spectra) == 1
    run(*arguments, "learning", "--html", tmp_path / "f.html", "--plot", tmp_path / "f.svg")
    assert len(curves) == 1


def test_a_summary_draws_the_same_noise_curve_as_its_spectrum():
    f = lmn.parse("input x[5] output f = MAJ(x) ^ x[0] & x[1]")
    curve = lmn.analyze(f, only="spectrum").outputs["f"].spectrum.noise_curve()
    for delta, sensitivity in curve.items():
        assert sensitivity.value == pytest.approx(lmn.spectrum(f).noise_sensitivity(delta).value)


def test_analyze_imports_plots_only_when_asked(examples):
    probe = (
        "import sys; from lmn_dsl.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "print([name for name in sys.modules if name.startswith(('lmn_dsl.plots', 'matplotlib', 'jinja2'))])"
    )
    command = [sys.executable, "-c", probe, "analyze", examples / "and.circ", "--only", "structure"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1] == "[]"
