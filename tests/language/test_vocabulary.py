"""The grammars, the lexer and the manual all know the words of the vocabulary."""

import json
import re
import tomllib
from importlib.metadata import EntryPoint

import pytest
from conftest import ROOT
from pygments.token import Token

from lmn_dsl.language.grammar import circ_parser
from lmn_dsl.language.highlighting import CircLexer
from lmn_dsl.language.vocabulary import BUILTINS, KEYWORDS, STATEMENT_WORDS, UNRESERVED_WORDS

ALL_KEYWORDS = {*KEYWORDS, *UNRESERVED_WORDS}


def test_the_lark_grammar():
    assert {each.pattern.value for each in circ_parser().terminals if each.pattern.value.isalpha()} == ALL_KEYWORDS
    assert set(STATEMENT_WORDS) <= ALL_KEYWORDS


@pytest.mark.parametrize(("scope", "words"), [("keyword.", ALL_KEYWORDS), ("support.function", set(BUILTINS))])
def test_the_textmate_grammar(scope, words):
    folder = ROOT / "editors" / "vscode"
    (grammar,) = json.loads((folder / "package.json").read_text())["contributes"]["grammars"]
    rules = json.loads((folder / grammar["path"]).read_text())["patterns"]
    patterns = [rule["match"] for rule in rules if rule["name"].startswith(scope)]
    listed = [word for each in patterns for group in re.findall(r"\(\?:([\w|]+)\)", each) for word in group.split("|")]
    assert sorted(listed) == sorted(words)
    assert [word for word in words if not any(re.match(each, f"{word} (x)") for each in patterns)] == []


def kinds(text):
    return [kind for kind, word in CircLexer().get_tokens(text) if word.strip()]


def test_the_pygments_lexer(examples):
    assert {kinds(f"{word} x")[0] for word in ALL_KEYWORDS} == {Token.Keyword}
    assert {kinds(f"{name}(x)")[0] for name in BUILTINS} == {Token.Name.Builtin}
    assert kinds("import = sum & 2nd") == [Token.Name, Token.Operator, Token.Name, Token.Operator, Token.Name]
    for path in examples.glob("*.circ"):
        assert not {Token.Error, Token.Text} & set(kinds(path.read_text(encoding="utf-8")))


def test_the_lexer_is_registered():
    points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["pygments.lexers"]
    assert EntryPoint("circ", points["circ"], "pygments.lexers").load() is CircLexer


def test_the_manual():
    prose = re.sub(r"(?s)```.*?```", "", (ROOT / "docs" / "language.md").read_text(encoding="utf-8"))
    code = " ".join(re.findall(r"`([^`]+)`", prose))
    assert {*ALL_KEYWORDS, *BUILTINS} - set(re.findall(r"\w+", code)) == set()
