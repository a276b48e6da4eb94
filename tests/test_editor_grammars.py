"""The editors' grammars keep in step with the two languages."""

import json
import re
import tomllib

import pytest

from cadsl.language.layout import BLOCK_MARK, chunks
from cadsl.language.parser import GRAMMAR
from cadsl.logs.given import GIVEN
from cadsl.logs.play import CLAIM
from cadsl_engine.inputs import DECLINES, ROLLS
from cadsl_engine.rulings import REWINDS, RULING, SETS, STANDS
from support import ROOT

EXTENSION = ROOT / "editors/vscode"


def load(name):
    return json.loads((EXTENSION / name).read_text(encoding="utf-8"))


RULES, LOGS = load("syntaxes/cadsl.tmLanguage.json"), load("syntaxes/match.tmLanguage.json")


def values(tree, *keys):
    for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if isinstance(branch, dict | list):
            yield from values(branch, *keys)
        elif key in keys:
            yield branch


def keywords(grammar):
    """Each stands in a group of plain alternatives, such as `(yes|no)`."""
    patterns = " ".join(values(grammar, "match", "begin"))
    return {word for group in re.findall(r"\(([a-z|]+)\)", patterns) for word in group.split("|")}


def test_the_rule_grammar_has_the_languages_keywords_and_no_others():
    assert keywords(RULES) == set(re.findall(r'"([a-z]+)"', GRAMMAR.read_text(encoding="utf-8")))


def test_the_log_grammar_has_the_notations_words_and_no_games():
    own = {CLAIM, GIVEN, RULING, STANDS, SETS, REWINDS, ROLLS, DECLINES}
    assert keywords(LOGS) == own | {"yes", "no", "none", "illegal"}


def test_prose_and_examples_begin_where_the_parser_finds_them():
    openings = [re.compile(RULES["repository"][kind]["begin"]) for kind in ("prose", "log")]
    lines = [
        line
        for path in ROOT.glob("rules/**/*.cadsl")
        for chunk in chunks(path.read_text(encoding="utf-8"))
        for line in chunk.code.split("\n")
    ]
    blocks = [line for line in lines if BLOCK_MARK in line]
    assert blocks
    assert [line for line in lines if any(each.match(line) for each in openings)] == blocks


@pytest.mark.parametrize("grammar", [RULES, LOGS], ids=["rules", "logs"])
def test_every_part_of_a_grammar_is_used_and_exists(grammar):
    included = set(values(grammar, "include")) - {LOGS["scopeName"]}
    assert included == {f"#{name}" for name in grammar["repository"]}
    for pattern in values(grammar, "match", "begin"):
        re.compile(pattern)


def test_the_extension_names_its_files_and_cadsls_version():
    manifest = load("package.json")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert manifest["version"] == project["version"]
    languages = {each["id"]: each for each in manifest["contributes"]["languages"]}
    for entry in manifest["contributes"]["grammars"]:
        grammar, language = load(entry["path"]), languages.pop(entry["language"])
        assert grammar["scopeName"] == entry["scopeName"]
        assert language["extensions"] == [f".{each}" for each in grammar["fileTypes"]]
        assert load(language["configuration"])["comments"] == {"lineComment": "#"}
    assert not languages
