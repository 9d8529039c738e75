"""What default reports leave out, and `--full` and JSON keep."""

import json

import pytest
from click.testing import CliRunner
from conftest import ROOT

import lmn_dsl as lmn
from lmn_dsl.analysis import switching_study
from lmn_dsl.cli import main

CHAIN = "The LMN argument at"
TRIBES = ("tribes", "--set", "count=4")


def report(command, example, *options):
    arguments = [command, str(ROOT / "examples" / f"{example}.circ"), *options]
    return CliRunner().invoke(main, arguments, catch_exceptions=False).stdout


def test_switching_shows_one_chain_and_only_bounds_that_say_something():
    brief, full = report("switching", *TRIBES), report("switching", *TRIBES, "--full")
    assert len(brief.splitlines()) <= 55
    assert (brief.count(CHAIN), full.count(CHAIN)) == (1, 5)
    assert "Depth at p = 0.03333" in brief  # the largest p with a bound below 1
    for needless in ("LMN (slack)", "does not apply", "Depth at p = 0.5"):
        assert (needless in brief, needless in full) == (False, True)


def test_runs_that_were_asked_for_keep_their_tables():
    text = report("switching", *TRIBES, "-p", "0.3", "-p", "0.5")
    assert (text.count("Depth at p"), text.count(CHAIN), text.count("Håstad bound")) == (2, 1, 0)


def test_a_chain_that_is_not_shown_is_not_computed(monkeypatch):
    calls = []
    argument_of = switching_study.argument_of
    monkeypatch.setattr(switching_study, "argument_of", lambda *given: calls.append(1) or argument_of(*given))
    report("switching", *TRIBES)
    report("switching", "adder", "-p", "0.1")
    assert len(calls) == 1
    runs = json.loads(report("switching", *TRIBES, "--json"))["outputs"]["f"]["switching"]
    assert [run["argument"]["t"] for run in runs] == [2] * 5


def test_sets_are_drawn_only_where_they_are_shown(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(lmn.Spectrum, "draw_sets", lambda *_: pytest.fail("sets were drawn"))
        assert "draws" not in report("analyze", *TRIBES, "--only", "structure,spectrum")
    assert "Draws from the spectral sample" in report("analyze", *TRIBES, "--only", "structure,spectrum", "--full")


def test_analyze_leaves_out_what_says_nothing():
    sections = ("--only", "spectrum,switching", "-p", "0.5")
    rare, balanced = report("analyze", "and", *sections), report("analyze", *TRIBES, *sections)
    assert ("majority's limit" in rare, "majority's limit" in balanced) == (False, True)
    assert "vacuous" not in rare + balanced
    assert "majority's limit" in report("analyze", "and", *sections, "--full")


def test_complexity_lists_trivial_relations_on_request():
    brief, full = (report("complexity", "majority", "--set", "n=3", *more) for more in ([], ["--full"]))
    assert ("Huang" in brief, "s ≤ bs" in brief, "s ≤ bs" in full) == (True, False, True)
