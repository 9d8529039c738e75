"""Every snippet in the manual runs."""

import re
import shlex

import pytest
from click.testing import CliRunner
from conftest import ROOT

import lmn_dsl as lmn
from lmn_dsl.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def at_the_top_of_the_clone(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(
    "program", [program for page in PAGES for program in snippets(page, "circ")], ids=lambda text: text[:30]
)
def test_programs(program):
    f = lmn.parse(program)
    assert lmn.parse(f.to_circ()).truth_tables() == f.truth_tables()


@pytest.mark.parametrize(
    "command",
    [line for page in PAGES for text in snippets(page, "sh") for line in re.findall("^lmndsl (.*)", text, re.M)],
)
def test_commands(command):
    result = CliRunner().invoke(main, shlex.split(command, comments=True), catch_exceptions=False)
    assert (result.exit_code, bool(result.stdout)) == (0, True), result.output


@pytest.mark.parametrize("page", [page for page in PAGES if snippets(page, "python")], ids=lambda page: page.name)
def test_python_prints_what_its_comments_say(page, capsys):
    code = "\n".join(snippets(page, "python"))
    exec(code, {})
    printed = capsys.readouterr().out.splitlines()
    assert printed
    assert set(re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)) <= set(printed)
