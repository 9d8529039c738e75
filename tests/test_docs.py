"""Every snippet in the manual runs."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from conftest import ROOT

import lmn_dsl as lmn
from lmn_dsl.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NETLIST = "c432.bench"


def snippets(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def in_a_copy_of_the_clone(monkeypatch, tmp_path):
    """Snippets write files."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples", copy_function=shutil.copy)  # Wine 8 lacks copy2's call
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


def provide_netlist(request, snippet):
    if NETLIST in snippet and not Path(NETLIST).exists():
        shutil.copy(request.getfixturevalue("corpus") / "bench" / NETLIST, NETLIST)


def output_of(command):
    result = CliRunner().invoke(main, shlex.split(command, comments=True), catch_exceptions=False)
    assert (result.exit_code, bool(result.output) or command.startswith("convert")) == (0, True), result.output
    return result.stdout


@pytest.mark.parametrize(
    "program", [program for page in PAGES for program in snippets(page, "circ")], ids=lambda text: text[:30]
)
def test_programs(program):
    f = lmn.parse(program, folder=".")
    assert lmn.parse(f.to_circ()).truth_tables() == f.truth_tables()


@pytest.mark.slow
@pytest.mark.parametrize(
    "script", [text for page in PAGES for text in snippets(page, "sh") if "lmndsl " in text], ids=lambda text: text[:60]
)
def test_commands(request, script):
    provide_netlist(request, script)
    for command in re.findall("^lmndsl (.*)", script, re.MULTILINE):
        output_of(command)


@pytest.mark.parametrize(
    "session", [text for page in PAGES for text in snippets(page, "console")], ids=lambda text: text[:60]
)
@pytest.mark.slow
def test_the_output_shown_is_real(request, session):
    """A line of three dots stands for lines that are left out."""
    provide_netlist(request, session)
    command, shown = session.removeprefix("$ lmndsl ").split("\n", 1)
    pattern = "(?:.*\n)*?".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    assert re.fullmatch(pattern, output_of(command))


def test_the_picture_in_the_readme_is_current():
    output_of("analyze examples/tribes.circ --plot tribes.svg")
    fresh, kept = (path.read_text(encoding="utf-8") for path in (Path("tribes.svg"), ROOT / "docs" / "tribes.svg"))
    labels = [
        {text for text in re.findall(">([^<>]+)</text>", svg) if re.search("[a-z]{2}", text)} for svg in (fresh, kept)
    ]
    assert labels[0] == labels[1] != set()


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall("^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor


@pytest.mark.parametrize("page", [page for page in PAGES if snippets(page, "python")], ids=lambda page: page.name)
@pytest.mark.slow
def test_python_prints_what_its_comments_say(request, page, capsys):
    code = "\n".join(snippets(page, "python"))
    provide_netlist(request, code)
    exec(code, {})
    printed = capsys.readouterr().out.splitlines()
    assert printed
    assert set(re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)) <= set(printed)


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize(
    "command",
    ["analyze --bias 0.3", "switching -p 0.1", "restrict -k 2 -k 1", "threshold -q 0.2", "learn --samples 50 --curve"],
)
def test_the_json_page_has_every_key(command):
    Path("two.circ").write_text("input x[3]  output f = x[0] & x[1] | x[2]  output g = x[1] & x[2] | x[0]")
    chosen = "--output f" if command.startswith("learn") else ""
    keys = keys_in(json.loads(output_of(f"{command} two.circ {chosen} --json")))
    prose = re.sub(r"(?s)```.*?```", "", (ROOT / "docs" / "json.md").read_text(encoding="utf-8"))
    listed = set(re.findall(r"[\w.]+", " ".join(re.findall("`([^`]+)`", prose))))
    assert keys - listed - {"f", "g", "x[0]", "x[1]", "x[2]"} == set()
